//! Folding a generated program gives what running it gives: the same output, or a fault where it would have one.

use koru_core::environment::{Options, Stage};
use koru_core::ir::{StepKind, any_step};
use koru_generator::{Overflow, Sample, compile, interpret, seeds};

#[test]
fn folding_agrees_with_running() {
    let options = Options { stop_after: Stage::Taps, verify: true, ..Options::default() };
    let (mut whole, mut faulty) = (0, 0);
    for seed in seeds(200) {
        let sample = Sample::new(seed);
        if sample.has_printing_tap {
            continue;
        }
        let expected = interpret(&compile(&sample.source(), &options).program, Overflow::Faults);
        let folded = compile(&sample.folded_source(), &options);
        let errors: Vec<_> = folded.diagnostics.iter().filter(|fault| fault.is_error()).collect();
        if expected.fault.is_some() {
            faulty += 1;
            assert!(
                errors.first().is_some_and(|fault| fault.code == "KORU312"),
                "seed {seed}: {errors:?}, not {expected:?}"
            );
            continue;
        }
        whole += 1;
        assert!(errors.is_empty(), "seed {seed}: {errors:?}");
        let main = folded.program.main.and_then(|main| folded.program[main].flow()).expect("a program has flows");
        let computes = |kind: &StepKind| matches!(kind, StepKind::Call(_) | StepKind::For(_) | StepKind::Loop { .. });
        assert!(!any_step(&main.steps, |step| computes(&step.kind)), "seed {seed} leaves work for run time");
        assert_eq!(interpret(&folded.program, Overflow::Faults), expected, "seed {seed}");
    }
    println!("{whole} programs ran to their end, and {faulty} faulted");
    assert!(whole > faulty && faulty > 0, "the programs are too tame");
}
