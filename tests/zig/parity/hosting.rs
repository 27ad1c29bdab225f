// What a block offers to Rust besides plain calls.

koru::koru! {
    [backend(zig)]
    import std/fmt
    import std/io
    import std/list
    import std/seq
    import std/testing

    /// It never waits.
    #[non_exhaustive]
    #[derive(Debug, PartialEq)]
    [rename(halve)] pub async tor half { n: u32 }
    | even u32
    | odd

    half = if(n % 2 == 0)
    | then => even n / 2
    | else => odd

    tor around { n: i64 } -> []i64
    around -> [n - 1, n, n + 1]

    tor total { items: source<i64> } -> i64
    total = std/seq:sum(from: items)

    tor kinds { items: []i64 } -> usize
    kinds = std/seq:of(items) |> std/seq:distinct(): all |> total(items: all): sum
        |> std/fmt:ln("{{ sum:d }} of {{ items.len:d }}"): built -> built.text.len

    tor length { xs: *List_i64<std/list:list> } -> usize
    length -> std/list:len(xs)

    tor filled { n: usize } -> usize
    filled = std/list:new(i64)
    | list xs |> for(0..n)
        ! each i |> std/list:push(xs, v: i as i64)
        | done |> length(xs): count |> std/list:free(xs) -> count
    | err _ -> 0

    test("a mock replaces a tor") {
        total -> 7
        kinds(items: [1, 2]): length |> print.ln("{{ length:d }}") |> assert(length == 6)
    }
}

#[test]
fn an_async_tor_is_a_future_that_can_be_sent() {
    fn ready<T>(future: impl Future<Output = T> + Send) -> std::task::Poll<T> {
        std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
    }
    assert_eq!(ready(halve(8)), halve::Outcome::Even(4).into());
}

#[test]
fn owned_slices_tables_and_handles_are_freed() {
    crate::memory::leaks_nothing(|| {
        assert_eq!(around(5)[..], [4, 5, 6]);
        assert_eq!(kinds(&[30, 4, 30]), "34 of 3".len());
        assert_eq!(filled(40), 40);
    });
}
