//! Programs that nest as deep as they are told to.

use koru_core::limits::{NESTING, TYPE_NESTING};

pub const NESTS: [fn(usize) -> String; 9] = [
    |depth| value(&wrapped(depth, "(", "n", ")")),
    |depth| value(&wrapped(depth, "- ", "n", "")),
    |depth| value(&wrapped(depth, "", "n", " + n")),
    |depth| value(&wrapped(depth, "", "n", " as i64")),
    |depth| value(&wrapped(depth, "if (n > 0) 1 else ", "n", "")),
    |depth| format!("tor f {{ n: {} }}", wrapped(depth.div_ceil(NESTING / TYPE_NESTING), "[1]", "u8", "")),
    |depth| format!("tor {} {{}}", wrapped(depth, "a-", "a", "")),
    |depth| {
        (0..depth.min(2 * NESTING))
            .fold("if(true)".to_string(), |flow, at| flow + "\n" + &" ".repeat(at) + "| then |> if(true)")
            + " | then |> _"
    },
    |depth| format!("import std/io\nstd/io:print(\"{}\")", wrapped(depth, "{% if true %}", "", "{% endif %}")),
];

pub fn wrapped(count: usize, before: &str, middle: &str, after: &str) -> String {
    [&before.repeat(count), middle, &after.repeat(count)].concat()
}

fn value(expression: &str) -> String {
    format!("tor f {{ n: i64 }} -> i64\nf -> {expression}\nf(n: 1)")
}
