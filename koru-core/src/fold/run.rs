//! Runs a whole tor in the evaluator, which makes it a reference to test the back ends and the optimizer against.

use std::collections::HashMap;

use super::{Evaluator, World};
use crate::diagnostic::Diagnostic;
use crate::environment::Environment;
use crate::ir::{Arm, Block, Call, Callee, Expr, ExprKind, Program, Sink, StepKind, TorId, Value};
use crate::library::render;
use crate::lower::Quotes;
use crate::source::Sources;

#[derive(Debug, PartialEq)]
pub struct Run {
    /// What it wrote to standard output, up to its end or its fault.
    pub output: String,
    /// The terminal that it ended in, and the payload or the result. A panic is KORU312.
    pub end: Result<(Option<usize>, Option<Value>), Diagnostic>,
}

/// Calls `tor` with `args`, fresh stores and no pulse arms. Overflow is a fault, and procs cannot run.
pub fn run(
    program: &mut Program,
    tor: TorId,
    args: Vec<Value>,
    environment: &dyn Environment,
    sources: &Sources,
) -> Run {
    let (contract, span) = (program[tor].contract.clone(), program[tor].name.span);
    let literals =
        args.into_iter().zip(&contract.params).map(|(value, param)| Expr::constant(value, param.slot.ty.clone(), span));
    let mut call = Call::new(Callee::Tor(tor), literals.collect());
    call.then.result =
        contract.ending.result.as_ref().map(|result| program.temporary("result", result.ty.clone(), span));
    for branch in &contract.ending.branches {
        let payload = branch.ty().map(|ty| program.temporary("payload", ty.clone(), span));
        call.then.arms.push(Arm { payload, body: vec![StepKind::Residue(Block::new()).at(span)] });
    }
    // An arm's steps stay where they are when the call moves.
    let arms: Vec<_> = call.then.arms.iter().map(|arm| arm.body.as_ptr()).collect();
    let world = World { program, quotes: &Quotes::default(), environment, sources };
    let evaluation = Evaluator::for_whole_program(program.globals.len()).evaluate(
        world,
        &[call.at(span)],
        &HashMap::new(),
        None,
        span,
    );
    let end = match evaluation.end {
        Ok(reached) => {
            Ok((arms.iter().position(|&arm| Some(arm) == reached.step), reached.values.into_values().next()))
        }
        Err(failed) => Err(failed.diagnostic(&format!("`{}`", program[tor].name), span)),
    };
    Run { output: standard_output(&evaluation.deferred), end }
}

fn standard_output(deferred: &Block) -> String {
    let mut output = String::new();
    for step in deferred {
        let StepKind::Print { sink: Sink::Stdout, body } = &step.kind else { continue };
        for put in body {
            if let StepKind::Put { value: Expr { kind: ExprKind::Const(value), ty, .. }, format } = &put.kind {
                render(value, ty, format, &mut output);
            }
        }
    }
    output
}
