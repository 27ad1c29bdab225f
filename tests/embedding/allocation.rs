//! No pulse allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use koru::koru;
use koru_example_logs::{Budget, read_log};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: each call goes to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

fn sum(input: &str) -> Result<usize, std::num::ParseIntError> {
    let mut sum = 0;
    koru! {
        read-log(input: input.as_bytes())
        ! row r |> { sum += r.text.parse::<usize>()? } -> true
        | done _ -> Ok(sum)
        | stopped _ -> Ok(0)
        | failed _ -> Ok(0)
    }
}

#[test]
fn only_the_line_buffer_is_allocated() {
    let (input, bad) = ("INFO,1\njunk\n".repeat(1000), "INFO,1\n".repeat(1000) + "INFO,x\n");
    assert_eq!(allocations(|| assert_eq!(sum(&input), Ok(1000))), 1);
    assert_eq!(allocations(|| assert!(sum(&bad).is_err())), 1);
    assert_eq!(
        allocations(|| assert!(matches!(read_log(input.as_bytes(), &mut Budget(1)), read_log::Outcome::Done(2000)))),
        1
    );
}

koru! {
    tor label { n: usize } -> string
    label -> if (n % 2 == 0) "even" else "odd"

    async tor count { n: usize }
    ! tick usize
    count = for(0..std::hint::black_box(n)) ! each i |> tick(i)
}

#[test]
fn literal_text_and_async_pulses_allocate_nothing() {
    let mut length = 0;
    let work = async {
        koru! { count(n: 1000).await ! tick n |> label(n: std::future::ready(n).await): l |> { length += l.len() } }
    };
    assert_eq!(allocations(|| assert!(futures::FutureExt::now_or_never(work).is_some())), 0);
    assert_eq!(length, 3500);
}
