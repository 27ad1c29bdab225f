//! Where flows await.

use crate::ir::{self, Call, Callee, ExprKind, Program, Step, StepKind, TorId};

/// Whether `steps`, which belong to `owner`, await.
pub fn in_steps(program: &Program, owner: TorId, steps: &[Step]) -> bool {
    let awaits = |call: &Call| match call.callee {
        Callee::Fire(_) => program[owner].rust.is_async,
        _ => call.tor().is_some_and(|tor| program[tor].rust.is_async),
    };
    ir::any_step(steps, |step| matches!(&step.kind, StepKind::Call(call) if awaits(call)))
        || ir::any_expr(steps, |expr| matches!(&expr.kind, ExprKind::Host(code, _) if code.awaits))
}

/// Whether a pulse arm of `call` awaits.
pub fn in_arms(program: &Program, owner: TorId, call: &Call) -> bool {
    call.pulses.iter().flatten().any(|arm| in_steps(program, owner, &arm.body))
}
