//! `?` and `return`, from pulse arms too.

use std::cell::Cell;
use std::num::ParseIntError;

use koru::koru;

use crate::Noisy;

koru! {
    tor words<'t> { text: &'t str, drops: &Cell<usize> }
    ! word &'t str
    | done

    words = { Noisy(drops) }: guard |> for(text.split(' '))
    ! each w |> word(w)
    | done |> { drop(guard) } => done

    #[derive(Debug, PartialEq)]
    tor sum { text: &str, drops: &Cell<usize> }
    | total i64
    | negative i64
    #[from] | failed Failure

    sum = capture { n: 0[i64] }
    ! as acc |> words(text, drops)
        ! word w |> { w.parse::<i64>()? }
            | (n) when n < 0 => negative n
            | (n) |> captured { n: acc.n + n }
        | done |> _
    | captured c => total c.n

    tor longest { text: &str, drops: &Cell<usize> } -> Result<u8, Failure>
    longest = { 0 }: mut most |> words(text, drops)
    ! word w |> { most = w.parse::<u8>()?.max(most) }
    | done -> Ok(most)

    tor initial { text: &str } -> Option<char>
    initial -> Some(text.chars().next()?.to_ascii_uppercase())

    tor scaled { text: &str }
    ! part u8
    #[from] | bad ParseIntError
    | fine
    scaled = part(text.parse()?) => fine
}

#[derive(Debug, PartialEq)]
struct Failure(String);

impl From<ParseIntError> for Failure {
    fn from(error: ParseIntError) -> Self {
        Failure(error.to_string())
    }
}

impl From<&str> for Failure {
    fn from(why: &str) -> Self {
        Failure(why.into())
    }
}

fn bad_digit() -> Failure {
    "x".parse::<u8>().unwrap_err().into()
}

fn numbers(text: &str, drops: &Cell<usize>) -> Result<Vec<String>, Failure> {
    let mut all = Vec::new();
    koru! {
        words(text, drops)
        ! word w when w == "stop" |> { return Ok(vec![]) }
        ! word w when w.starts_with('#') |> { all.push(format!("{:x}", w.get(2..).ok_or("too short")?.parse::<u8>()?)) }
        ! word w |> words(text: w, drops)
            ! word inner |> { all.push(inner.parse::<u8>()?.to_string()) }
            | done |> _
        | done -> Ok(all)
    }
}

#[test]
fn an_arm_leaves_the_function_and_the_producer_drops_once() {
    let run = |text| {
        let drops = Cell::new(0);
        (numbers(text, &drops), drops.get())
    };
    assert_eq!(run("1 ##255"), (Ok(vec!["1".into(), "ff".into()]), 2));
    assert_eq!(run("stop 1"), (Ok(vec![]), 1));
    assert_eq!(run("# 1"), (Err("too short".into()), 1));
    assert_eq!(run("##x 1"), (Err(bad_digit()), 1));
    assert_eq!(run("x 1"), (Err(bad_digit()), 2));
}

#[test]
fn an_arm_leaves_a_function_that_gives_an_option_or_nothing() {
    fn initials(text: &str) -> Option<String> {
        let mut all = String::new();
        koru! {
            words(text, drops: &Cell::new(0))
            ! word w |> { all.push(w.chars().next()?) }
            | done -> Some(all)
        }
    }
    fn first(text: &str, into: &mut String) {
        koru! {
            words(text, drops: &Cell::new(0))
            ! word w |> { into.push_str(w); return }
            | done |> _
        }
    }
    let mut word = String::new();
    first("to be", &mut word);
    assert_eq!((initials("to be"), initials("to  be"), &*word), (Some("tb".into()), None, "to"));
}

#[test]
fn a_question_mark_in_a_tor_ends_it() {
    let drops = Cell::new(0);
    assert_eq!(sum("1 2", &drops), sum::Outcome::Total(3));
    assert_eq!(sum("1 -2 x", &drops), sum::Outcome::Negative(-2));
    assert_eq!(sum("1 x", &drops), sum::Outcome::Failed(bad_digit()));
    assert_eq!((longest("3 9 4", &drops), longest("3 x", &drops)), (Ok(9), Err(bad_digit())));
    assert_eq!(drops.get(), 5);
    assert_eq!((initial("a"), initial("")), (Some('A'), None));
    assert!(koru! { scaled(text: "300") ! part _ |> _ | bad _ -> true | fine -> false });
}

#[test]
fn closures_and_loops_in_a_step_keep_their_own_exits() {
    let mut seen = Vec::new();
    koru! {
        words(text: "1 x", drops: &Cell::new(0))
        ! word w |> { for n in 0.. { if n > 0 { break } seen.push((|| Some(w.parse::<u8>().ok()? + 1))()) } }
        | done |> _
    }
    assert_eq!(seen, [Some(2), None]);
}

#[test]
fn a_panic_in_an_arm_unwinds_through_the_producer() {
    let drops = Cell::new(0);
    let caught = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        koru! { words(text: "a", drops: &drops) ! word _ |> todo!() | done |> _ }
    }));
    assert!(caught.is_err() && drops.get() == 1);
}
