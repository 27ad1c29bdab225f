//! Whatever the columns are, no arm and no step is dropped, and only the order of columns matters.
#![no_main]

use koru_core::source::SourceId;
use koru_core::syntax::ast::{Chain, ItemKind, StepKind};
use koru_core::syntax::{Dialect, Parser, Placement, lex};

/// Each `x` is a call and each `y` an arm.
const LINES: [&str; 12] = [
    "x()",
    "|> x()",
    "|> x() |> x()",
    "| y |> x()",
    "! y |> x()",
    "| y",
    "| y |> _",
    "| y -> 1",
    "=> b",
    "|> x() | y |> x() ! y |> x()",
    "|> (x() | y |> x())",
    "// a comment",
];

libfuzzer_sys::fuzz_target!(|lines: Vec<(u8, u8)>| {
    let text = |step: &str| -> String {
        let line =
            |&(depth, line): &(u8, u8)| step.repeat(depth as usize % 6) + LINES[line as usize % LINES.len()] + "\n";
        "x()\n".to_string() + &lines.iter().map(line).collect::<String>()
    };
    let (narrow, wide) = (text("\t"), text("       "));
    let found = outline(&narrow);
    assert_eq!(found, outline(&wide));
    for letter in ['x', 'y'] {
        assert!(found.as_ref().is_none_or(|found| found.matches(letter).count() == narrow.matches(letter).count()));
    }
});

/// The nesting of calls and arms, if the text parses.
fn outline(text: &str) -> Option<String> {
    let mut faults = Vec::new();
    let unit = Parser::unit(&lex(text, SourceId(0), Dialect::File, Placement::Trusted).ok()?, &mut faults);
    let flows =
        unit.items.iter().map(|item| if let ItemKind::Flow(flow) = &item.kind { chain(flow) } else { "?".into() });
    faults.is_empty().then(|| flows.collect())
}

fn chain(flow: &Chain) -> String {
    let steps = flow.steps.iter().map(|step| match &step.kind {
        StepKind::Call(call) => call.arms.iter().fold("x".to_string(), |text, arm| text + "y" + &chain(&arm.body)),
        StepKind::Group(group) => chain(group),
        _ => "_".into(),
    });
    format!("({})", steps.collect::<String>())
}
