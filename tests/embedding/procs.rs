//! Tors whose bodies are Rust.

use koru::koru;

koru! {
    #[derive(Debug, PartialEq)]
    tor scan { text: &str, unused: i64 }
    ! line { number: usize, text: &str } -> bool
    ! ?blank usize
    ! ?ask | yes | no
    | done { lines: usize }
    | stopped

    proc scan {
        let mut lines = 0;
        for (number, text) in text.lines().enumerate() {
            lines += 1;
            if text.is_empty() {
                blank!(number);
            } else if !line!(scan::Line { number, text }) || present!(ask) && ask!() == scan::AskAnswer::No {
                return Outcome::Stopped;
            }
        }
        Outcome::Done(scan::Done { lines })
    }

    tor parse { text: &str } -> Result<u8, std::num::ParseIntError>
    ! digit u8
    proc parse|rust {
        let number = text.parse()?;
        digit!(number % 10);
        Ok(number)
    }
}

#[test]
fn a_proc_fires_and_can_be_abandoned() {
    let run = |text: &str| -> Result<Vec<usize>, usize> {
        let mut seen = Vec::new();
        koru! {
            scan(text, unused: 0)
            ! line l when l.text == "!" |> { return Err(l.number) }
            ! line l -> l.text != "end"
            ! blank n |> { seen.push(n) }
            | done d |> { seen.push(d.lines) } -> Ok(seen)
            | stopped -> Ok(seen)
        }
    };
    assert_eq!([run("a\n\nb"), run("\nend\n\n"), run("a\n!")], [Ok(vec![1, 3]), Ok(vec![0]), Err(1)]);
    assert!(koru! { scan(text: "a", unused: 0) ! line _ -> true ! ask => no | done _ -> false | stopped -> true });
}

#[test]
fn a_question_mark_gives_the_result_of_a_proc() {
    let mut last = 0;
    let mut run = |text| {
        koru! {
            parse(text): result
            ! digit d |> { last = d }
            -> result.is_ok()
        }
    };
    assert!(run("42") && !run("x"));
    assert_eq!(last, 2);
}

#[test]
fn a_local_proc_names_its_types() {
    let sum = koru! {
        tor pair { n: i64 }
        | both { a: i64, b: i64 }
        | ?neither
        proc pair { if n > 0 { Outcome::Both(pair::Both { a: n, b: n * 2 }) } else { Outcome::Neither } }

        pair(n: 2)
        | both p -> p.a + p.b
        | neither -> 0
    };
    assert_eq!(sum, 6);
}

koru! {
    tor parsed { text: &str }
    | number u8
    | blank
    #[from] | bad std::num::ParseIntError

    proc parsed {
        if text.is_empty() {
            return Outcome::Blank;
        }
        Outcome::Number(text.parse()?)
    }

    tor each-parsed { text: &str }
    ! number u8
    #[from] | ?bad Box<dyn std::error::Error>

    proc each-parsed {
        for word in text.split(' ') {
            number!(word.parse()?);
        }
        None
    }
}

#[test]
fn a_question_mark_ends_a_proc_in_the_marked_terminal() {
    use parsed::Outcome;
    assert!(
        matches!(["7", "", "x"].map(parsed), [Outcome::Number(7), Outcome::Blank, Outcome::Bad(why)] if why.to_string().contains("digit"))
    );
    let mut seen = Vec::new();
    koru! {
        each-parsed(text: "1 x 2")
        ! number n |> { seen.push(n.to_string()) }
        | bad why |> { seen.push(why.to_string()) }
    }
    assert_eq!(seen, ["1", "invalid digit found in string"]);
}

#[test]
fn a_fire_takes_any_brackets_and_puns_a_lone_field() {
    let mut seen = Vec::new();
    koru! {
        tor mark { x: u8 }
        ! at { x: u8 }
        proc mark {
            at!(x);
            at! { x: x + 1 }
        }

        mark(x: 1)
        ! at { x } |> { seen.push(x) }
    }
    assert_eq!(seen, [1, 2]);
}
