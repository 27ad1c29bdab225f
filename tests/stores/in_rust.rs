//! Stores among Rust's names, values and exits.

use std::panic::{AssertUnwindSafe, catch_unwind};

use koru::koru;

koru! {
    import std/store
    import std/indexes

    state Library

    std/store:new(books, capacity: 4) { isbn: u64, title: char[16], r#type: 0[u8] }
    std/indexes:store(books, isbn)

    [name(shelve)]std/store:rule(books)
    ! row book when book.r#type == 0 |> std/store:stored { book.r#type: 1 }

    tor add { isbn: u64, title: string } -> i64
    add = std/store:insert(books) { isbn, title }
    | row handle -> handle
    | full -> 0

    tor title { handle: i64 } -> string
    title -> books[handle].title

    tor withdraw { handle: i64 } -> bool
    withdraw = std/store:take(books[handle])
    | item _ -> true
    | empty -> false

    tor titled { wanted: &[u64] } -> Vec<String>
    titled = { Vec::new() }: mut found |> for(wanted)
    ! each isbn |> std/store:query(books)
        ! query book when book.isbn == *isbn |> { found.push(format!("{} ({} of {})", book.title, book.r#type, books.len)) }
    -> found

    async tor count-later {} -> usize
    count-later = capture { n: 0usize }
    ! as cell |> std/store:query(books)
        ! query book |> { std::future::ready(()).await } |> std/store:take(books[book])
            | item _ |> captured { n: cell.n + 1 }
    | captured last -> last.n
}

mod other {
    koru::koru! {
        import std/store

        pub state Archive

        std/store:new(scrolls, capacity: 4) { u64 }

        pub tor keep { n: u64 } -> i64
        keep = std/store:insert(scrolls) { n }
        | row handle -> handle
        | full -> 0
    }
}

#[test]
fn rust_steps_read_rows_and_lengths() {
    let mut library = Library::new();
    add(&mut library, 7, "Emma");
    add(&mut library, 9, "Ulysses");
    assert_eq!(titled(&mut library, &[9, 8, 7]), ["Ulysses (1 of 2)", "Emma (1 of 2)"]);
}

#[test]
fn a_text_outlives_its_row_and_its_state() {
    let mut library = Library::default();
    let handle = add(&mut library, 1, &String::from("Middlemarch"));
    let kept = title(&mut library, handle);
    drop(library);
    assert_eq!(&*kept, "Middlemarch");
}

#[test]
fn a_handle_of_another_block_names_no_row() {
    let mut library = Library::new();
    let (own, foreign) = (add(&mut library, 1, "Emma"), other::keep(&mut other::Archive::new(), 1));
    assert_eq!((withdraw(&mut library, foreign), withdraw(&mut library, own)), (false, true));
}

#[test]
fn a_trap_names_the_store_and_leaves_it_whole() {
    let mut library = Library::new();
    let handle = add(&mut library, 1, "Emma");
    let fault = catch_unwind(AssertUnwindSafe(|| add(&mut library, 2, "The Life and Opinions of Tristram Shandy")));
    assert!(fault.unwrap_err().downcast_ref::<String>().unwrap().contains("the store `books`"));
    assert_eq!(titled(&mut library, &[1, 2]), ["Emma (1 of 1)"]);
    assert!(withdraw(&mut library, handle));
}

#[test]
fn a_state_moves_between_threads_and_a_query_can_await() {
    let mut library = Library::new();
    add(&mut library, 1, "Emma");
    add(&mut library, 2, "Ulysses");
    let mut counting = Box::pin(async move { count_later(&mut library).await });
    let poll = move || counting.as_mut().poll(&mut std::task::Context::from_waker(std::task::Waker::noop()));
    assert_eq!(std::thread::spawn(poll).join().unwrap(), std::task::Poll::Ready(2));
}

fn total(lines: &[&str]) -> Result<i64, std::num::ParseIntError> {
    let (offset, mut seen) = (1_i32, Vec::new());
    let total = koru! {
        import std/store
        import std/grid

        std/store:new(sum) { 0[i64] }
        std/store:new(pending, capacity: 8) { at: usize }
        std/grid:new(weights, size: 9) { factor: 10[i64] }

        std/store(sum)
        ! sum n when n < 0 |> panic!("negative: {n}")

        for(0..lines.len())
        ! each at |> std/store:insert(pending) { at }

        std/store:query(pending)
        ! query p |> std/store:stored { sum: sum + lines[p.at].parse::<i64>()? * weights[offset].factor } |> { seen.push(sum) }
        -> sum
    };
    assert_eq!(seen.last().copied().unwrap_or(0), total);
    Ok(total)
}

#[test]
fn an_expression_block_starts_afresh_and_can_be_left_by_a_question_mark() {
    assert_eq!(total(&["1", "2"]), Ok(30));
    assert!(total(&["1", "x"]).is_err());
    assert_eq!(total(&["4"]), Ok(40));
}
