//! Sources and the operators of `std/seq`, with Rust values and across the Rust boundary.
#![deny(warnings)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::num::ParseIntError;

use koru::{BoxedSource, IntoSource, SharedSource, Source, koru};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[derive(Clone, Debug, PartialEq)]
struct Tree {
    kind: String,
    plot: u32,
    height: u32,
}

fn orchard() -> Vec<Tree> {
    let trees = [("pear", 1, 5), ("fig", 2, 3), ("pear", 2, 7), ("plum", 3, 3)];
    trees.map(|(kind, plot, height)| Tree { kind: kind.into(), plot, height }).into()
}

mod shapes {
    koru::koru! {
        import std/seq

        pub tor above { xs: []const i64, floor: i64 } -> source<i64>
        above = std/seq:where(from: xs, x => x > floor) |> std/seq:select(x => x * 3)

        pub tor total { from: source<i64> } -> i64
        total = std/seq:sum(from)

        pub tor mean { from: source<i64> } -> i64
        mean = std/seq:sum(from): sum |> std/seq:count(from): n -> sum / n as i64

        pub tor negated { from: source<i64> } -> source<i64>
        negated = std/seq:select(from, x => -x)

        pub tor powers { n: usize } -> source<usize>
        powers = std/seq:of(0..n) |> std/seq:where(i => i.is_power_of_two())

        pub tor either { up: bool, n: usize } -> source<usize>
        either = if(up)
        | then -> 0..n
        | else |> powers(n) |> std/seq:reverse()

        pub tor tagged { tag: string } -> source<string>
        tagged = std/seq:of(["a", "b"]) |> std/seq:select(s => tag ++ s)

        pub tor numbered { words: []const string } -> source<{ index: usize, item: string }>
        numbered = std/seq:enumerate(from: words)

        pub tor upto { n: usize }
        | some source<usize>
        | empty
        upto = if(n == 0)
        | then => empty
        | else => some 0..n

        pub tor rows { n: usize }
        ! row source<usize>
        rows = for(0..n)
        ! each i |> std/seq:of(0..i): s |> row(s)

        pub tor longer<'w, T> { words: &'w [T], than: usize } -> source<&'w T> where T: AsRef<str>
        longer = std/seq:of(words) |> std/seq:where(w => w.as_ref().len() > than)

        pub tor parities { n: usize } -> source<{ key: usize, items: []const usize }>
        parities = std/seq:of(0..n) |> std/seq:group-by(i => i % 2)

        pub tor turned<T> { from: source<T> } -> source<T>
        turned = std/seq:skip(from, n: 1) |> std/seq:reverse()

        pub tor mean-of-rest { from: source<i64> } -> i64
        mean-of-rest = std/seq:skip(from, n: 1) |> mean()

        pub async tor paced { n: usize } -> usize
        paced = std/seq:of(0..n): s |> for(s)
            ! each i |> { std::future::ready(i).await }
        |> std/seq:sum(from: s)

        pub tor around { n: i64 } -> []const i64
        around -> [n - 1, n + 1]

        pub tor ends { n: i64 } -> { both: []const i64, n: i64 }
        ends -> { both: [0, n], n }
    }
}

use shapes::{above, either, longer, mean, negated, numbered, powers, rows, tagged, total, upto};

#[test]
fn rust_reads_a_returned_source_many_times() {
    let source = above(&[1, 5, 9], 2);
    assert_eq!(source.collect::<Vec<_>>(), [15, 27]);
    assert_eq!(source.fold(1, |product, x| product * x), 405);
    assert_eq!(source.try_for_each(|x| (x < 20).then_some(())), None);
    let names = tagged(&String::from("x")).collect::<Vec<_>>();
    assert_eq!(names, ["xa", "xb"]);
    let words = ["one".into(), "two".into()];
    assert_eq!(numbered(&words).fold(0, |sum, entry| sum + entry.index + entry.item.len()), 7);
}

#[test]
fn rust_passes_iterators_and_sources() {
    assert_eq!(total(vec![1, 2, 3]), 6);
    assert_eq!(total(negated((1..4).map(|x| x * 2))), -12);
    assert_eq!((mean(above(&[1, 2, 3], 0)), shapes::mean_of_rest(1..5)), (6, 3));
    assert_eq!((1..4).into_source().collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn sources_are_kept_and_erased() {
    struct Report<'a> {
        once: BoxedSource<'a, usize>,
        often: SharedSource<'a, usize>,
    }
    let report = Report { once: Source::boxed(either(true, 3)), often: either(false, 9).shared() };
    assert_eq!(report.often.clone().collect::<Vec<_>>(), [8, 4, 2, 1]);
    assert_eq!(report.often.fold(0, |n, _| n + 1), 4);
    assert_eq!(report.once.collect::<Vec<_>>(), [0, 1, 2]);
}

#[test]
fn outcomes_and_pulses_carry_sources_to_rust() {
    let upto::Outcome::Some(source) = upto(3) else { panic!("3 is not 0") };
    assert_eq!(source.collect::<Vec<_>>(), [0, 1, 2]);
    struct Sums(Vec<usize>);
    impl rows::Handler for Sums {
        fn row(&mut self, row: BoxedSource<'_, usize>) {
            self.0.push(row.fold(0, |sum, i| sum + i));
        }
    }
    let mut sums = Sums(Vec::new());
    rows(4, &mut sums);
    assert_eq!(sums.0, [0, 0, 1, 3]);
}

#[test]
fn generic_sources_lend_their_elements() {
    let words = vec![String::from("oak"), String::from("willow")];
    let long = longer(&words, 3);
    assert_eq!((long.collect::<Vec<_>>(), long.fold(0, |n, _| n + 1)), (vec![&words[1]], 1));
    assert_eq!(shapes::turned(words).collect::<String>(), "willow");
}

#[test]
fn rust_keeps_the_items_of_a_group() {
    let groups: Vec<shapes::parities::Output> = shapes::parities(5).collect();
    assert_eq!((groups[1].key, &groups[1].items[..]), (1, &[1, 3][..]));
}

#[test]
fn the_reader_of_a_fused_source_may_await() {
    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert_eq!(std::pin::pin!(shapes::paced(4)).poll(&mut context), std::task::Poll::Ready(6));
}

#[test]
fn rust_floats_are_keys() {
    let weights = [("b", 1.5), ("a", -0.5), ("c", 0.25)];
    let found = koru! {
        import std/seq

        std/seq:order-by(from: &weights, w => w.1) |> std/seq:take(n: 2) |> std/seq:select(w => w.1) |> std/seq:max()
        | found weight -> Some(weight)
        | none -> None
    };
    assert_eq!(found, Some(0.25));
}

#[test]
fn a_slice_of_a_local_array_is_owned() {
    assert_eq!(shapes::around(5), [4, 6]);
    assert_eq!(shapes::ends(5).both, [0, 5]);
    assert_eq!(koru! { shapes::around(n: 2): xs -> xs[1] }, 3);
}

#[test]
fn lazy_chains_allocate_nothing() {
    let (xs, before) = (vec![4i64, 1, 7, 9], ALLOCATIONS.get());
    let fused = koru! {
        import std/seq

        above(xs: &xs, floor: 2) |> negated(): s |> total(from: s): sum
        |> powers(n: 9): p |> std/seq:of(0..99) |> std/seq:where(i => i % 2 == 1) |> std/seq:skip(n: 1): odd
        |> std/seq:zip(from: p, with: odd) |> std/seq:select(pair => pair.left * pair.right) |> std/seq:sum(): dot
        -> (sum, dot)
    };
    let held = total(negated(above(&xs, 2)));
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!((fused, held), ((-60, 3 + 10 + 28 + 72), -60));
}

#[test]
fn lambdas_see_rust_locals_and_leave_them_usable() {
    let (trees, wanted) = (orchard(), String::from("pear"));
    let height = koru! {
        import std/seq

        std/seq:of(&trees) |> std/seq:where(t => t.kind == wanted) |> std/seq:select(t => t.height) |> std/seq:sum(): h -> h
    };
    assert_eq!((height, wanted.len(), trees.len()), (12, 4, 4));
}

#[test]
fn a_lambda_does_not_capture_the_names_of_its_reader() {
    let (x, mut seen) = (100usize, Vec::new());
    koru! {
        import std/seq

        { vec![5usize, 6] }: table |> std/seq:of(0..2) |> std/seq:select(x => { table[x] }): picked |> for(picked)
            ! each v |> { seen.push(v + x) }
        |> { seen.extend(table) }
    }
    assert_eq!(seen, [105, 106, 5, 6]);
}

#[test]
fn rust_values_are_sorted_grouped_and_joined() {
    let (trees, mut lines) = (orchard(), Vec::new());
    let owners = [(1, "Ada"), (2, "Bo")];
    koru! {
        import std/seq

        std/seq:of(&trees) |> std/seq:order-by-descending(t => t.height) |> std/seq:group-by(t => &t.kind): groups
        |> for(groups)
            ! each g |> { lines.push(format!("{} {} {}", g.key, g.items.len(), g.items[0].height)) }
        |> std/seq:join(from: &trees, with: owners, left: t => t.plot, right: o => o.0): pairs |> for(pairs)
            ! each p |> { lines.push(format!("{} {}", p.left.kind, p.right.1)) }
        |> std/seq:of(&trees) |> std/seq:select(t => t.kind.clone()) |> std/seq:distinct() |> std/seq:reverse(): kinds
        |> for(kinds)
            ! each kind |> { lines.push(kind) }
    }
    let expected = ["pear 2 7", "fig 1 3", "plum 1 3", "pear Ada", "fig Bo", "pear Bo", "plum", "fig", "pear"];
    assert_eq!(lines, expected);
}

#[test]
fn owned_rust_values_move_through() {
    struct Token(u32);
    let tokens = vec![Token(3), Token(1), Token(2)];
    let second = koru! {
        import std/seq

        std/seq:of(tokens) |> std/seq:where(t => t.0 > 0) |> std/seq:order-by(t => t.0) |> std/seq:skip(n: 1) |> std/seq:first()
        | found t -> Some(t)
        | none -> None
    };
    assert_eq!(second.map(|token| token.0), Some(2));
}

#[test]
fn searches_take_rust_values() {
    let trees = orchard();
    let found = koru! {
        import std/seq

        std/seq:any(from: &trees, t => t.height > 6): tall |> std/seq:sum(from: &[1.5, 2.0]): sum
        |> std/seq:of(&trees) |> std/seq:select(t => t.kind.as_str()) |> std/seq:max()
        | found kind -> (tall, sum, kind)
        | none -> (tall, sum, "")
    };
    assert_eq!(found, (true, 3.5, "plum"));
}

#[test]
fn zip_steps_through_an_endless_iterator() {
    let mut pairs = Vec::new();
    koru! {
        import std/seq

        std/seq:zip(from: orchard(), with: std::iter::repeat(7)) |> std/seq:take(n: 2): both |> for(both)
        ! each p |> { pairs.push((p.left.kind, p.right)) }
    }
    assert_eq!(pairs, [("pear".into(), 7), ("fig".into(), 7)]);
}

#[test]
fn a_question_mark_stops_the_source() {
    fn sum(text: &str) -> Result<i32, ParseIntError> {
        let mut sum = 0;
        koru! {
            import std/seq

            std/seq:of(text.split(',')) |> std/seq:select(piece => piece.trim()): pieces |> for(pieces)
            ! each piece |> { sum += piece.parse::<i32>()? }
        }
        Ok(sum)
    }
    assert_eq!(sum("1, 2"), Ok(3));
    assert!(sum("1, x").is_err());
}

#[test]
fn a_block_gives_a_source_and_takes_one() {
    fn multiples(step: usize) -> impl Source<Item = usize> {
        koru! {
            import std/seq

            std/seq:of(0..10) |> std/seq:where(i => i % step == 0): s -> s
        }
    }
    let (values, floor) = (vec![1i64, 5, 9], Box::new(2));
    let found = koru! {
        import std/seq

        tor add { from: source<i64> } -> i64
        add = std/seq:sum(from)

        std/seq:of({ multiples(4) }) |> std/seq:count(): n |> add(from: &values): all
        |> std/seq:of(&values) |> std/seq:where(v => *v > *floor) |> add(): big -> (n, all, big)
    };
    assert_eq!((found, *floor), ((3, 15, 14), 2));
}

#[test]
fn a_tor_with_rust_code_is_a_source() {
    let text = String::from("a bb ccc");
    let longest = koru! {
        import std/seq

        tor words<'t> { text: &'t str }
        ! word &'t str
        words = for(text.split(' '))
        ! each w |> word(w)

        std/seq:select(from: source words(text: &text), w => w.len()): lengths |> std/seq:count(from: lengths): n
        |> std/seq:max(from: lengths)
        | found longest -> (n, longest)
        | none -> (n, 0)
    };
    assert_eq!(longest, (3, 3));
}

mod cuts {
    koru::koru! {
        import std/seq

        pub tor page { from: source<i64>, first: usize, size: usize } -> i64
        page = std/seq:skip(from, n: first) |> std/seq:select(x => x * 2) |> std/seq:take(n: size) |> std/seq:sum()

        pub tor evens { n: usize } -> source<i64>
        evens = std/seq:of(0..n) |> std/seq:select(i => 2 * i as i64)

        pub tor twice { from: source<i64> } -> i64
        twice = std/seq:take(from, n: 2): two |> std/seq:sum(from: two): a |> std/seq:sum(from: two): b -> a + b

        tor take { from: source<i64>, n: usize }
        ! item i64
        take = for(from)
        ! each x |> item(x + n as i64)

        pub tor shifted { from: source<i64> } -> i64
        shifted = std/seq:sum(from: source take(from, n: 1))
    }
}

struct Unstartable;

impl IntoIterator for Unstartable {
    type Item = i64;
    type IntoIter = std::ops::Range<i64>;

    fn into_iter(self) -> Self::IntoIter {
        panic!("it was started")
    }
}

#[test]
fn skip_and_take_ask_a_rust_source_for_no_more_than_they_need() {
    for (first, size, sum, asked) in [(0, 0, 0, 0), (2, 0, 0, 0), (2, 3, 18, 5), (8, 5, 34, 10), (20, 1, 0, 10)] {
        let count = Cell::new(0);
        assert_eq!(cuts::page((0..10).inspect(|_| count.set(count.get() + 1)), first, size), sum);
        assert_eq!(count.get(), asked);
        assert_eq!(cuts::page(cuts::evens(10), first, size), 2 * sum, "a source that is no iterator");
        assert_eq!(cuts::page(cuts::evens(10).boxed(), first, size), 2 * sum);
    }
    assert_eq!(cuts::page(Unstartable, 2, 0), 0);
    assert_eq!(cuts::twice(5..), 22);
    assert_eq!(cuts::shifted([1, 2, 3]), 9, "a tor of the user's is no operator, whatever its name");
}
