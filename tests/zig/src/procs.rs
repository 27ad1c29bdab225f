//! Hand-written Zig.

use crate::caught;
use crate::memory::leaks_nothing;

koru::koru! {
    [backend(zig)]

    #[derive(Debug, PartialEq)]
    tor evens { n: usize }
    ! item i64 -> i64
    ! ?odd-one { at: usize, why: string }
    ! ?cleaned-up
    | done { sum: i64, told: bool }
    | not-any

    proc evens|zig {
        if (n == 0) return .@"not-any";
        var sum: i64 = 0;
        for (0..n) |at| {
            if (at % 2 == 0) sum += item(@intCast(at)) else odd_one(.{ .at = at, .why = "odd" });
        }
        cleaned_up();
        return .{ .done = .{ .sum = sum, .told = present(odd_one) } };
    }

    tor doubled { n: usize } -> i64
    doubled = evens(n)
    ! item v -> v * 2
    | done d -> d.sum
    | not-any -> -1

    tor divide { a: i32, b: i32 } -> i32
    proc divide|zig {
        return @divTrunc(a, b);
    }

    tor pick { items: []u8, at: usize } -> u8
    proc pick {
        if (at == 99) @panic("not that one");
        if (at == 98) return error.OutOfIdeas;
        if (at == 97) return error.Abandoned;
        return items[at] + 1;
    }

    tor fast { n: u64 } -> u64
    fast -> n
    proc fast|zig(lean) { return n + 1; }
    proc fast|zig(wide) r#"
        const text =
            \\two
        ;
        return n + text.len;
    "#

    tor variants {} -> [3]u64
    variants = fast(n: 0): a |> fast|lean(n: 0): b |> fast|wide(n: 0): c -> [a, b, c]

    tor clash { state: u8 } -> { kind: u8 }
    proc clash|zig {
        const State = enum { idle, busy };
        const ClashOutput = @as(State, if (state == 0) .idle else .busy);
        return .{ .kind = @intFromEnum(ClashOutput) };
    }
}

koru::koru! {
    [backend(zig)]

    tor shout { text: string, broken: bool } -> string
    proc shout|zig {
        const loud = try std.ascii.allocUpperString(arena, text);
        if (broken) loud[0] = 0xff;
        return loud;
    }

    tor interview { name: string }
    ! ask string -> string
    | said { first: string, second: string }

    proc interview|zig {
        const first = ask(name);
        const second = ask(first);
        if (second.len > 20) @panic("too long");
        return .{ .said = .{ .first = first, .second = second } };
    }

    tor echo { name: string } -> string
    echo = interview(name: name ++ "?")
    ! ask question -> question ++ question
    | said { first, second } -> first ++ " " ++ second
}

struct Squares(Vec<String>);

#[koru::handler]
impl evens::Handler for Squares {
    fn item(&mut self, value: i64) -> i64 {
        assert_eq!(caught(|| divide(1, 0)), Err("attempt to divide by zero".into()));
        if value == 6 { i64::MAX } else { value * value }
    }

    fn odd_one(&mut self, odd: evens::OddOne<'_>) {
        self.0.push(format!("{} {}", odd.at, odd.why));
    }
}

#[test]
fn a_proc_fires_by_name_and_ends_in_a_terminal() {
    let mut squares = Squares(Vec::new());
    assert_eq!(evens(5, &mut squares), evens::Outcome::Done(evens::Done { sum: 20, told: true }));
    assert_eq!(evens(0, &mut squares), evens::Outcome::NotAny);
    assert_eq!(squares.0, ["1 odd", "3 odd"]);
    assert_eq!((doubled(5), doubled(0)), (12, -1));
}

#[test]
fn the_faults_of_a_proc_are_panics() {
    assert_eq!(caught(|| pick(&[1], 0)), Ok(2));
    assert_eq!(caught(|| pick(&[255], 0)), Err("integer overflow".into()));
    assert!(caught(|| pick(&[1], 3)).unwrap_err().starts_with("index out of bounds"));
    assert_eq!(caught(|| pick(&[], 99)), Err("not that one".into()));
    assert_eq!(caught(|| pick(&[], 98)), Err("a Zig proc returned `error.OutOfIdeas`".into()));
    assert!(caught(|| pick(&[], 97)).unwrap_err().contains("error.Abandoned"));
}

#[test]
fn a_fault_goes_to_its_own_call_on_its_own_thread() {
    let overflows = || caught(|| evens(7, &mut Squares(Vec::new())));
    for thread in [(); 4].map(|()| std::thread::spawn(overflows)) {
        assert_eq!(thread.join().unwrap(), Err("integer overflow".into()));
    }
}

#[test]
fn the_example_in_the_manual_holds() {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"))
}

#[test]
fn a_tag_chooses_among_zig_variants() {
    assert_eq!(variants(), [0, 1, 3]);
}

#[test]
fn a_proc_may_use_the_names_of_generated_code() {
    assert_eq!(clash(5).kind, 1);
}

#[test]
fn text_from_a_proc_is_copied_and_checked() {
    leaks_nothing(|| {
        assert_eq!(shout("kia ora", false), "KIA ORA");
        assert_eq!(echo("a"), "a?a? a?a?a?a?");
    });
    assert_eq!(caught(|| shout("kia ora", true)), Err("a Zig proc gave a string that is not UTF-8".into()));
    assert_eq!(caught(|| echo("abcdef")), Err("too long".into()));
}
