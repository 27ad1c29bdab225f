//! The optimized IR of each generated program prints and faults as its IR did before, with overflow checks and without.

use std::collections::BTreeMap;

use koru_core::environment::{Options, Stage};
use koru_core::ir::Program;
use koru_generator::{Overflow, Sample, compile, interpret, seeds};

/// What `koru explain` says of each technique. The programs must reach every one.
const TECHNIQUES: [&str; 19] = [
    "narrow lanes",
    "branch-free",
    "divides in 32 bits",
    "is inlined",
    "is dropped",
    "reuses the result",
    "its result is kept",
    "tail calls are a loop",
    "it is memoized",
    "runs under CPU dispatch",
    "scans in chunks",
    "is a stride",
    "is a direct exit",
    "bounds checks are settled",
    "counts its rounds",
    "cut from its range",
    "needs no buffer",
    "samples often pass",
    "made once, around it",
];

#[test]
fn optimizing_changes_no_output_and_no_fault() {
    let mut uses: BTreeMap<&str, usize> = TECHNIQUES.map(|technique| (technique, 0)).into();
    let (mut faulty, mut differing) = (0, Vec::new());
    for seed in seeds(300) {
        let [before, after] = [Stage::Taps, Stage::Optimize].map(|stage| program(seed, stage));
        for overflow in [Overflow::Faults, Overflow::Wraps] {
            let (expected, found) = (interpret(&before, overflow), interpret(&after, overflow));
            faulty += usize::from(overflow == Overflow::Faults && expected.fault.is_some());
            if found != expected {
                println!("seed {seed}, where overflow {overflow:?}:\n{expected:?}\n{found:?}");
                differing.push(seed);
            }
        }
        for (technique, count) in &mut uses {
            *count += usize::from(
                after
                    .remarks
                    .iter()
                    .any(|remark| remark.text.contains(technique) && remark.heading != "tor main:trial"),
            );
        }
    }
    println!("{faulty} programs fault; those that use each technique: {uses:#?}");
    assert_eq!(differing, [0; 0], "these seeds differ");
    assert!(faulty > 0 && uses.values().all(|&count| count > 0), "the programs are too tame");
}

fn program(seed: u64, stop_after: Stage) -> Program {
    let source = Sample::new(seed).source();
    let compilation = compile(&source, &Options { stop_after, verify: true, ..Options::default() });
    if let Some(fault) = compilation.diagnostics.first() {
        let line = compilation.sources.position(fault.span).line;
        panic!("seed {seed}, line {line}: {}\n{}", fault.message, source.lines().nth(line - 1).unwrap_or_default());
    }
    compilation.program
}
