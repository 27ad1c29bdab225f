//! Any template, quoted or in a block, compiles or gets a diagnostic.
#![no_main]

const SCOPE: &str =
    "import std/io\nimport std/fmt\ntor show { n: i64, x: f64, s: string, b: bool, c: u8, all: []i64 }\n";

libfuzzer_sys::fuzz_target!(|template: &str| {
    let steps = [
        format!("print.ln(\"{template}\")"),
        format!("std/fmt:ln({template:?}): made"),
        format!("std/io:print.blk {{\n    {}\n}}", template.replace('\n', "\n    ")),
    ];
    for step in steps {
        let text = format!("{SCOPE}show = {step}\nshow(n: 1, x: 2, s: \"s\", b: true, c: 3, all: [4])");
        koru_fuzz::compile(&text);
    }
});
