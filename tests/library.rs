//! The standard library inside Rust.
#![forbid(unsafe_code)]
#![deny(warnings, clippy::pedantic)]

use std::panic::catch_unwind;

use koru::koru;

koru! {
    import std/fmt
    import std/fs
    import std/list
    import std/panic
    import std/string
    import std/testing

    tor label { name: string, n: i64 } -> string
    label = std/fmt:ln("{{ name:s:_<6 }}{{ n:x:0>4 }}"): line -> "" ++ line.text

    tor fields { line: string }
    ! field string
    | done usize

    fields = std/string:split(s: line, sep: ",")
    ! piece p |> field(p)
    | done n => done n

    tor first-long-line { path: string, least: usize }
    | found String
    | missing
    | failed string

    first-long-line = std/fs:read-lines(path)
    ! line l when l.len >= least => found l.to_owned()
    | done _ => missing
    | failed why => failed why

    tor sum-of-squares { n: usize } -> i64
    sum-of-squares = std/list:new(i64)
    | err why |> std/panic:die(msg: why)
    | list xs |> for(0..n)
        ! each i |> std/list:push(xs, v: @intCast(i))
        | done |> capture { sum: 0 }
            ! as t |> [parallel]for(0..n)
                ! each i |> std/list:get(xs, i)
                    | item v |> captured { sum: t.sum + v * v }
                    | out-of-bounds |> assert.fail()
            | captured all |> std/list:push(xs, v: all.sum) |> std/list:pop(xs)
                | item last -> last
                | empty |> assert.fail()

    tor positive { n: i64 }
    positive = assert(n > 0)
}

#[test]
fn a_built_text_reaches_rust() {
    assert_eq!(label("bay", 171), "bay___00ab");
}

#[test]
fn a_rust_handler_takes_the_pieces_of_a_split() {
    struct Gather(Vec<String>);
    impl fields::Handler for Gather {
        fn field(&mut self, text: &str) {
            self.0.push(text.into());
        }
    }
    let mut gather = Gather(Vec::new());
    assert!(matches!(fields("a,,é", &mut gather), fields::Outcome::Done(3)));
    assert_eq!(gather.0, ["a", "", "é"]);
}

#[test]
fn an_arm_stops_reading_a_file_before_its_bad_bytes() {
    use first_long_line::Outcome;

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"ab\r\nabcd\r\n\xff\n").unwrap();
    let path = file.path().to_str().unwrap();
    assert!(matches!(first_long_line(path, 3), Outcome::Found(line) if line == "abcd"));
    assert!(matches!(first_long_line(path, 5), Outcome::Failed(why) if why == "Not valid UTF-8"));
}

#[test]
fn a_question_mark_leaves_a_split_and_a_template() {
    fn doubled(text: &str) -> Result<Vec<String>, std::num::ParseIntError> {
        let mut all = Vec::new();
        koru! {
            import std/fmt
            import std/string

            std/string:split(s: text, sep: " ")
            ! piece p |> std/fmt:ln("<{{ 2 * p.parse::<i32>()?:d }}>"): line |> { all.push(line.text.to_string()) }
            | done _ |> _
        }
        Ok(all)
    }
    assert!(doubled("1 x").is_err());
    assert_eq!(doubled("1 -4").unwrap(), ["<2>", "<-8>"]);
}

#[test]
fn a_display_that_builds_its_own_text_nests_in_a_hole() {
    struct Bay(i64);
    impl std::fmt::Display for Bay {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str(&label("bay", self.0))
        }
    }
    let text = koru! {
        import std/fmt
        std/fmt:ln("[{{ Bay(1):s }}]"): line -> line.text.to_string()
    };
    assert_eq!(text, "[bay___0001]");
}

#[test]
fn a_failed_assertion_names_its_condition_and_line() {
    positive(1);
    let message = *catch_unwind(|| positive(0)).unwrap_err().downcast::<String>().unwrap();
    assert!(message.starts_with("assertion failed at library.rs:") && message.ends_with(": n > 0"), "{message}");
}

#[test]
fn a_parallel_loop_reads_an_outer_list_while_the_host_holds_standard_output() {
    let _held = std::io::stdout().lock();
    assert_eq!(sum_of_squares(1000), 332_833_500);
}

#[test]
fn a_parallel_loop_borrows_rust_values() {
    let weights: Vec<u64> = (1..=1000).collect();
    let threads = std::sync::Mutex::new(std::collections::HashSet::new());
    let total = koru! {
        capture { sum: 0[u64] }
        ! as t |> [parallel]for(0..weights.len())
            ! each i |> { threads.lock().unwrap().insert(std::thread::current().id()); }
                |> captured { sum: t.sum + weights[i] }
        | captured all -> all.sum
    };
    assert_eq!(total, 500_500);
    assert_eq!(threads.into_inner().unwrap().contains(&std::thread::current().id()), !cfg!(feature = "parallel"));
}
