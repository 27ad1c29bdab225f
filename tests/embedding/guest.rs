//! Blocks among other macros, attributes and names.

use koru::koru;

macro_rules! limit {
    ($name:ident, $limit:expr) => {
        koru! {
            tor $name { n: i64 }
            | under i64
            | over
            $name = if(n < $limit) | then => under n | else => over
        }
    };
}

mod small {
    use super::koru;
    limit!(check, 2 + 3);

    #[test]
    fn a_macro_stamps_out_a_tor() {
        assert!(matches!((check(4), check(5)), (check::Outcome::Under(4), check::Outcome::Over)));
    }
}

mod same_again {
    use super::koru;
    limit!(check, 2 + 3);

    #[test]
    fn the_same_text_twice_is_two_tors() {
        assert_eq!(koru! { check(n: 9) | under n -> n | over -> -1 }, -1);
    }
}

macro_rules! chooser {
    ($name:ident) => {
        koru! {
            tor $name { n: i64 }
            ! pick i64 | keep | drop
            | kept i64
            | ?!dropped
            $name = pick(n) | keep => kept n | drop => dropped
        }
    };
}

chooser!(choose);

#[test]
fn a_stamped_tor_keeps_its_answers_apart_from_its_terminals() {
    assert_eq!(koru! { choose(n: 3) ! pick _ => keep | kept n -> n }, 3);
}

#[test]
fn tokens_keep_their_hygiene_through_a_macro() {
    macro_rules! sum_of {
        ($items:expr, $scale:expr) => {{
            let mut total = 0;
            koru! { for($items) ! each item |> { total += item * $scale } }
            total
        }};
    }
    macro_rules! pass {
        ($($flow:tt)*) => { koru! { $($flow)* } };
    }
    let (total, item) = (2, 10);
    assert_eq!(sum_of!([1, 2], total + item), 36);
    let passed = pass! {
        if(total == 2)
        | then |> if(item == 0)
            | then -> "inner then"
            | else -> "inner else"
        | else -> "outer else"
    };
    assert_eq!(passed, "inner else");
}

koru! {
    #[cfg(test)]
    tor mode {} -> string
    #[cfg(not(test))]
    tor mode {} -> i64
    mode -> "test"

    #[cfg(any())]
    tor absent { x: NoSuchType } -> i64
    absent -> no_such_function(x)

    #[cfg_attr(test, derive(Debug, PartialEq), inline)]
    #[cfg_attr(not(test), derive(NoSuchMacro))]
    tor either { first: Option<i64>, second: ?i64 }
    | got ?i64
    either => got first orelse second

    #[inline(never)]
    #[must_use]
    #[allow(clippy::identity_op)]
    tor sign { n: i64 } -> i64
    sign = cond(n)
    #[cfg(debug_assertions)]
    | c v when v == 0 -> 99
    #[cfg(not(debug_assertions))]
    | c v when v == 0 -> 98
    | c v -> v
}

#[test]
fn cfg_is_decided_before_any_check() {
    assert_eq!((mode(), sign(0)), ("test".into(), if cfg!(debug_assertions) { 99 } else { 98 }));
    assert_eq!(either(None, Some(2)), either::Outcome::Got(Some(2)));
    let value = koru! {
        if(true)
        #[cfg(test)]
        | then -> 1
        #[cfg(not(test))]
        | then -> "other"
        | else -> 2
    };
    assert_eq!(value, 1);
}

#[test]
fn generated_code_is_not_misled_by_the_users_names() {
    #[allow(dead_code, non_camel_case_types)]
    mod hostile {

        struct Option;
        struct Some;
        struct Clone;
        struct Vec;
        mod core {}
        mod koru {}

        ::koru::koru! {
            pub tor find { xs: []i64, name: ?string }
            ! ?miss { at: usize }
            | ?hit { at: usize, name: string }

            find = for(0..xs.len)
            ! each at when xs[at] == 0 => hit { at, name: name orelse "zero" }
            ! each at |> miss(at)
        }
    }
    let at = koru! {
        hostile::find(xs: &[3, 0])
        | hit h -> h.at
        -> 9
    };
    assert_eq!(at, 1);
}

#[test]
fn a_block_stands_inside_a_rust_step_of_another() {
    let value = koru! {
        { 3 }: outer |> { koru! { if(outer > 2) | then -> outer * 2 | else -> 0 } }: inner -> inner + 1
    };
    assert_eq!(value, 7);
}

macro_rules! passing_on {
    ($($(#[$attribute:meta])* $name:ident<$life:lifetime> = $skipped:literal;)*) => {$(
        koru::koru! {
            $(#[$attribute])*
            tor $name<$life> { text: &$life str }
            | rest &$life str
            $name => rest &text[$skipped..]
        }
    )*};
}

passing_on! {
    #[cfg(any())]
    tail<'a> = 2;
    /// All but the first byte.
    #[derive(Debug, PartialEq)]
    tail<'a> = 1;
}

#[test]
fn a_macro_passes_on_attributes_and_lifetimes() {
    assert_eq!(tail("abc"), tail::Outcome::Rest("bc"));
}

koru::koru! {
    tor sparse { n: i64, #[cfg(any())] trace: Missing } -> { n: i64, #[cfg(any())] trace: Missing }
    sparse -> { n }
}

#[test]
fn cfg_takes_out_a_parameter_or_a_field() {
    let sparse::Output { n } = sparse(1);
    assert_eq!([n, koru::koru! { sparse(n: 2): { n } -> n }], [1, 2]);
}

macro_rules! plus_own {
    ($tor:path, $value:expr) => {
        koru::koru! { $tor(n: 1): { n } -> n + $value }
    };
}

macro_rules! typed {
    ($visibility:vis, $ty:ty, $text:ident, $body:block) => {
        koru::koru! {
            $visibility tor first { items: []$ty, pair: [2]$ty, $text: &str } -> $ty
            proc first $body
        }
    };
}

typed!(pub(crate), u8, text, { text.as_bytes()[0] });

#[test]
fn a_macro_passes_on_paths_types_and_bodies() {
    assert_eq!(first(&[], [0, 0], "a"), b'a');
}

#[test]
fn a_binding_in_a_macro_does_not_capture_its_callers_name() {
    let n = 10;
    assert_eq!(plus_own!(self::sparse, n), 11);
}

#[test]
fn arithmetic_from_a_macro_is_folded_as_one_operand() {
    macro_rules! doubled {
        ($n:expr) => {
            koru::koru! { [comptime] sparse(n: $n * 2): { n } -> n }
        };
    }
    const FOLDED: [i64; 2] = [doubled!(-3), doubled!(1 + 2)];
    assert_eq!(FOLDED, [-6, 6]);
}
