//! Programs of any size.

/// A way in which a program can grow, and the smaller of the two sizes that are compared.
pub struct Shape {
    pub name: &'static str,
    pub size: usize,
    pub program: fn(usize) -> String,
}

pub const SHAPES: [Shape; 6] = [
    Shape { name: "tors", size: 200, program: called_tors },
    Shape { name: "arms of one call", size: 200, program: arms },
    Shape { name: "joins", size: 200, program: joins },
    Shape { name: "nested pulse arms", size: 12, program: nested_arms },
    Shape { name: "nested shared arms", size: 10, program: shared_arms },
    Shape { name: "tors that call the next twice", size: 100, program: doubling },
];

const PRINT: &str = "std/io:print.ln(\"{{ v:d }}\")";
const PRELUDE: &str = "import std/io
tor split { n: i64 }
| even i64
| odd i64
split = if(n % 2 == 0)
| then => even n
| else => odd n
tor count { n: i64 }
! item i64
count = for(0..n)
! each i |> item(@intCast(i))
";

/// Public tors of four kinds in turn: a choice, a producer, a fold over that producer, and a label loop.
pub fn library(tors: usize) -> String {
    repeated(tors / 4, |at| {
        format!(
            "pub tor grade{at} {{ n: i64 }}
| high i64
| low
grade{at} = if(n % 7 > {at} % 5)
| then => high n - 1
| else => low

pub tor scan{at} {{ values: []i64 }}
! hit i64
| done usize
scan{at} = for(values)
! each v when v > {at} |> hit(v * 2)
| done => done values.len

pub tor total{at} {{ values: []i64 }} -> i64
total{at} = capture {{ sum: 0 }}
! as t |> scan{at}(values)
    ! hit v |> captured {{ sum: t.sum + v }}
    | done _ |> _
| captured t -> t.sum

pub tor settle{at} {{ n: i64 }} -> i64
settle{at} = #again grade{at}(n)
| high next |> @again(n: next)
| low -> again.n

"
        )
    })
}

fn called_tors(tors: usize) -> String {
    let call = |at| format!("total{at}(values: [1, 500]): n |> settle{at}(n): v |> {PRINT}\n");
    [PRELUDE, &library(tors), &repeated(tors / 4, call)].concat()
}

fn arms(count: usize) -> String {
    let terminals = repeated(count, |at| format!("| case{at} i64\n"));
    let choices = repeated(count, |at| format!("| c v when v == {at} => case{at} v\n"));
    let arms = repeated(count, |at| format!("    | case{at} v |> {PRINT}\n"));
    let pick = format!("tor pick {{ n: i64 }}\n{terminals}pick = cond(n)\n{choices}| c v => case0 v\n");
    format!("{PRELUDE}{pick}count(n: 9)\n! item n |> pick(n)\n{arms}")
}

fn joins(count: usize) -> String {
    let join = |at| format!("    |> split(n: n + {at})\n        | even v |> {PRINT}\n        | odd _ |> _\n");
    format!("{PRELUDE}count(n: 9)\n! item n\n{}", repeated(count, join))
}

fn nested_arms(depth: usize) -> String {
    nest(depth, |n| format!("count(n: {n})"))
}

fn shared_arms(depth: usize) -> String {
    nest(depth, |n| format!("count(n: {n}) |> count(n: 1)"))
}

fn nest(depth: usize, calls: fn(&str) -> String) -> String {
    let arms = repeated(depth, |at| format!("{:at$}! item n{at} |> {}\n", "", calls(&format!("n{at}"))));
    format!("{PRELUDE}{}\n{arms}{:depth$}! item v |> {PRINT}\n", calls("2"), "")
}

fn doubling(count: usize) -> String {
    let tor = |at: usize| {
        let next = format!("step{}", at + 1);
        format!("tor step{at} {{ n: i64 }} -> i64\nstep{at} = {next}(n): a |> {next}(n: a): b -> a + b\n")
    };
    let last = format!("tor step{count} {{ n: i64 }} -> i64\nstep{count} -> n % 9\n");
    format!("{PRELUDE}{}{last}count(n: 9)\n! item n |> step0(n): v |> {PRINT}\n", repeated(count, tor))
}

fn repeated(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}
