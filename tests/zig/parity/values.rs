use crate::memory::leaks_nothing;

koru::koru! {
    [backend(zig)]

    #[derive(Debug, PartialEq)]
    tor mix { small: i8, wide: u128, flag: bool, real: f32, size: isize }
    | mixed { wide: u128, flag: bool, small: i8, real: f64, size: isize }

    mix => mixed { wide: wide + 1, flag: !flag, small: small - 1, real: real * 2.0, size: -size }

    tor greet { name: string, title: ?string, times: ?u8 } -> string
    greet -> (title orelse "dear") ++ " " ++ name ++ (if (times == null) "" else "!")

    #[derive(Debug, PartialEq)]
    tor split { text: string, at: usize }
    | parts { head: string, tail: ?string }
    | ?short

    split = if(at > text.len)
    | then => short
    | else => parts { head: text[0..at], tail: if (at == text.len) null else text[at..] }

    tor tail { items: []i64 } -> []i64
    tail -> items[1..]

    tor transpose { rows: [2][3]i16 } -> [3][2]i16
    transpose -> [[rows[0][0], rows[1][0]], [rows[0][1], rows[1][1]], [rows[0][2], rows[1][2]]]

    tor heaviest { crates: []{ fragile: bool, kg: f64, label: string, floor: u8 } } -> string
    heaviest = capture { kg: 0.0, label: "none" }
    ! as top |> for(crates)
        ! each c when c.kg > top.kg and !c.fragile and c.floor == 1 |> captured { kg: c.kg, label: c.label }
    | captured found -> found.label

    tor relay { rows: []{ id: ?u16, note: string } }
    ! rest []{ id: ?u16, note: string }

    relay = rest(rows[1..])

    tor nothing {}
    nothing = _

    #[derive(Debug, PartialEq)]
    tor maybe { n: i64 }
    | ?odd i64

    maybe = if(n % 2 == 1)
    | then => odd n

    tor type { fn: i64, error: i64, u8: i64 } -> { test: i64, größe: i64 }
    type -> { test: fn - error, größe: u8 }
}

#[test]
fn numbers_of_every_width_cross() {
    let mixed = mix::Mixed { wide: 1 << 100, flag: false, small: -128, real: 3.0, size: -7 };
    assert_eq!(mix(-127, (1 << 100) - 1, true, 1.5, 7), mix::Outcome::Mixed(mixed));
}

#[test]
fn text_and_optionals_cross() {
    leaks_nothing(|| {
        assert_eq!(greet("Aroha", None, None), "dear Aroha");
        assert_eq!(greet("Tūī", Some("Dr"), Some(0)), "Dr Tūī!");
        let parts = |head: &str, tail: Option<&str>| split::Parts { head: head.into(), tail: tail.map(Into::into) };
        assert_eq!(split("fern", 1), split::Outcome::Parts(parts("f", Some("ern"))));
        assert_eq!(split("", 0), split::Outcome::Parts(parts("", None)));
        assert_eq!(split("fern", 5), split::Outcome::Short);
    });
}

#[test]
fn a_slice_is_lent_and_not_copied() {
    let items = [1, 2, 3];
    assert!(std::ptr::eq(tail(&items), &items[1..]));
    assert!(tail(&items[2..]).is_empty());
}

#[test]
fn arrays_cross_by_value() {
    assert_eq!(transpose([[1, 2, 3], [4, 5, -6]]), [[1, 4], [2, 5], [3, -6]]);
}

#[test]
fn slices_of_records_cross() {
    leaks_nothing(|| {
        let one = |fragile, kg, label: &str| heaviest::Crates { fragile, kg, label: label.into(), floor: 1 };
        let crates = [one(false, 2.0, "figs"), one(true, 9.0, "eggs"), one(false, 4.0, "yams")];
        let label = heaviest(&crates);
        drop(crates);
        assert_eq!((&*label, &*heaviest(&[])), ("yams", "none"));
    });
}

#[test]
fn slices_that_zig_lays_out_otherwise_are_copied_both_ways() {
    struct Seen(String);
    impl relay::Handler for Seen {
        fn rest(&mut self, rows: &[relay::Rest]) {
            self.0.extend(rows.iter().map(|row| format!("{:?} {}; ", row.id, row.note)));
        }
    }
    leaks_nothing(|| {
        let rows =
            [(Some(1), "a"), (None, "b"), (Some(3), "c")].map(|(id, note)| relay::Rows { id, note: note.into() });
        let mut seen = Seen(String::new());
        relay(&rows, &mut seen);
        assert_eq!(seen.0, "None b; Some(3) c; ");
    });
}

#[test]
fn a_tor_may_end_in_no_branch() {
    nothing();
    assert_eq!((maybe(3), maybe(4)), (Some(maybe::Outcome::Odd(3)), None));
}

#[test]
fn names_may_be_keywords_of_either_language() {
    let output = r#type(5, 3, 9);
    assert_eq!((output.test, output.größe), (2, 9));
}

#[test]
fn an_expression_block_gives_its_value() {
    let total: u64 = koru::koru! {
        [backend(zig)]
        capture { sum: 0u64 }
        ! as acc |> for(1..101)
            ! each i |> captured { sum: acc.sum + i as u64 }
        | captured all -> all.sum
    };
    assert_eq!(total, 5050);
    let chosen: u8 = koru::koru! {
        [backend(zig)]
        for(0..9)
        ! each i when i * i > 10 -> 200
        -> 1
    };
    let mixed: usize = koru::koru! {
        [backend(zig)]
        for(0..9)
        ! each i when i * i > 10 -> if (i > 3) i else 7
        -> 0
    };
    const FOLDED: i32 = koru::koru! {
        [backend(zig)]
        [comptime] if(2 > 1)
        | then -> 6 * 7
        | else -> 0
    };
    assert_eq!((chosen, mixed, FOLDED), (200, 4, 42));
}
