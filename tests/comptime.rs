//! The fold, transforms and tests in `koru!` blocks, and across them.
#![deny(warnings)]

use koru::koru;

mod units {
    koru::koru! {
        const { mile: 1609 }

        tor factor { unit: string } -> i64
        factor -> if (unit == "mi") mile else 1

        /// Also a Rust function.
        pub tor metres { n: i64, unit: string } -> i64
        metres = factor(unit): f -> n * f

        [comptime] pub tor split { metres: i64 }
        | far { miles: i64, rest: i64 }
        | near
        split = factor(unit: "mi"): f |> if(metres >= f)
        | then => far { miles: metres / f, rest: metres % f }
        | else => near

        [comptime] pub tor twice { source: Source } -> Source
        twice -> quote { for(0..2) ! each n |> $source }

        [comptime] pub tor in-miles { expr: Expression } -> Expression
        in-miles -> quote($expr / mile)
    }
}

mod races {
    use crate::units::metres;

    koru::koru! {
        pub tor marathon {} -> i64
        marathon = metres(n: 26, unit: "mi"): m -> m + 352

        [comptime] tor constant { name: string, value: i64 } -> Source
        constant -> quote {
            pub tor $name {} -> i64
            $name -> $value
        }

        constant(name: "sprint", value: 100)
    }
}

#[test]
fn a_fold_through_other_blocks_is_a_constant() {
    const MARATHON: i64 = koru! { [comptime] races::marathon(): m -> m };
    const REST: (i64, i64) = koru! {
        [comptime] races::marathon(): m |> units::split(metres: m)
            | far { miles, rest } -> (miles, rest)
            | near -> (0, 0)
    };
    assert_eq!((MARATHON, REST), (races::marathon(), (26, 352)));
    assert_eq!(units::metres(2, "mi"), 3218);
}

#[test]
fn every_kind_of_value_is_a_constant() {
    const NAME: koru::Str = koru! {
        [comptime] tor greet { who: string } -> string
        greet -> "hello, " ++ who

        greet(who: "\"{world}\""): text -> text
    };
    const GRID: [[f32; 2]; 2] = koru! {
        [comptime] tor scaled { by: f32 } -> [2][2]f32
        scaled -> [[by, 0], [0, -by]]

        scaled(by: 0.1): m -> m
    };
    const SIGN: Option<i8> = koru! {
        [comptime] tor sign { n: i64 } -> ?i8
        sign -> if (n == 0) null else -1

        sign(n: -4): s -> s
    };
    assert_eq!((&*NAME, GRID, SIGN), ("hello, \"{world}\"", [[0.1, 0.0], [0.0, -0.1]], Some(-1)));
}

#[test]
fn a_transform_of_another_block_keeps_names_apart() {
    let (mut seen, mile) = (Vec::new(), 8045i64);
    koru! {
        for(7..9)
        ! each n |> units::twice { { seen.push(n) } }
    }
    assert_eq!(seen, [7, 7, 8, 8]);
    assert_eq!(koru! { units::in-miles(mile + 1609): m -> m }, 6);
    assert_eq!(races::sprint(), 100);
}

#[test]
fn rust_in_a_quote_is_hygienic() {
    let total = 100;
    let sum = koru! {
        [comptime] tor plus-ten { expr: Expression } -> Source
        plus-ten -> quote { { 10 }: total |> { i32::abs(total) }: size -> $expr + size }

        plus-ten(total + 1): sum -> sum
    };
    assert_eq!(sum, 111);
}

#[test]
fn rust_in_a_quote_takes_inserts() {
    fn described(digits: &str) -> Option<String> {
        koru! {
            [comptime] tor describe { expr: Expression, layout: string } -> Source
            describe = cond(expr.text)
            | c text -> quote { { $expr.parse::<u8>().ok()? }: n |> format!($layout, $text, $expr.len(), n) }

            describe(digits.trim(), layout: "{} has {} digits, and is {}"): line -> Some(line)
        }
    }
    assert_eq!(described(" 042").as_deref(), Some("digits.trim() has 3 digits, and is 42"));
    assert_eq!(described("x"), None);
}

mod notes {
    pub static LAST: std::sync::atomic::AtomicI64 = std::sync::atomic::AtomicI64::new(0);

    koru::koru! {
        pub tor note { n: i64 }
        proc note { LAST.store(n, std::sync::atomic::Ordering::Relaxed) }

        pub tor spelled { expr: Expression } -> String
        spelled = format!("<{}>", expr.text)
    }
}

#[test]
fn another_blocks_proc_is_deferred_and_its_tor_takes_syntax() {
    let text = koru! {
        [comptime] for(0..3)
        ! each i |> notes::note(n: i as i64 * 21)

        notes::spelled(no + such[name]): text -> text
    };
    assert_eq!((notes::LAST.load(std::sync::atomic::Ordering::Relaxed), &*text), (42, "<no + such[name]>"));
}

mod ultra {
    use crate::units::metres;

    koru::koru! {
        import std/testing

        pub tor twice-round {} -> i64
        twice-round = crate::races::marathon(): m |> metres(n: 2, unit: "m"): two -> m * two

        test("a mock holds inside another block") {
            metres -> 3
            twice-round(): m |> assert.eq(expected: 1065, actual: m)
        }
    }

    #[test]
    fn without_the_mock() {
        assert_eq!(twice_round(), 84_372);
    }
}

#[test]
fn the_residue_may_be_rust() {
    let mut said = Vec::new();
    koru! {
        [comptime] tor cube { n: u8 } -> u8
        cube -> n * n * n

        cube(n: 3)
        | 0..=9 |> { said.push("small".to_string()) }
        | (27 | 64) |> cube(n: 2): eight |> { said.push(format!("{eight}")) }
        | _ |> cube(n: 200) |> { said.push("never evaluated".to_string()) }
    }
    assert_eq!(said, ["8"]);
}

/// Each `test` here is a `#[test]`, and the functions stay as they are written.
mod shop {
    koru::koru! {
        import std/testing

        pub tor stock { sku: u32 } -> Option<u32>
        proc stock { std::env::var(format!("STOCK_{sku}")).ok()?.parse().ok() }

        pub tor restock { sku: u32 }
        | ordered u32
        | enough
        restock = stock(sku)
        | some n when n >= 12 => enough
        | some n => ordered 12 - n
        | none => ordered 12

        test("a low shelf reorders") {
            stock -> Some(sku)
            restock(sku: 7)
            | ordered n |> assert.eq(expected: 5, actual: n)
        }

        test(a full shelf does not) {
            stock -> Some(40)
            restock(sku: 7)
            | enough |> assert.ok()
        }

        #[should_panic(expected = "`restock` ended in `enough`")]
        test("an omitted arm fails") {
            stock -> Some(40)
            restock(sku: 7)
            | ordered _ |> assert.ok()
        }
    }

    #[test]
    fn mocks_leave_the_function_alone() {
        assert!(matches!(restock(7), restock::Outcome::Ordered(12)));
    }
}
