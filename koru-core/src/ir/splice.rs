//! The one way to copy steps, shared by inlining, taps and mocks.

use std::collections::HashMap;
use std::rc::Rc;

use super::{
    Arg, Block, Call, Callee, Expr, ExprKind, Flow, HostExit, LabelId, LocalId, Program, Step, StepKind, each_expr_mut,
    each_step_mut, replace_steps,
};
use crate::source::Span;

/// A copy of `steps` in which every local and label that they declare is fresh.
pub fn fresh_copy(program: &mut Program, steps: &[Step]) -> Block {
    Renaming::default().copy(program, steps)
}

/// A copy of `flow` with fresh parameters, locals and labels.
pub fn fresh_flow(program: &mut Program, flow: &Flow) -> Flow {
    let mut renaming = Renaming::default();
    let (mut label, mut params) = (flow.label, flow.params.clone());
    renaming.label(program, &mut label);
    params.iter_mut().for_each(|param| renaming.local(program, param));
    Flow { label, params, steps: renaming.copy(program, &flow.steps), span: flow.span }
}

/// Replaces `call` by a copy of `callee` in which each fire is a copy of the call's arm.
///
/// ```text
/// ticks(n: 3) ! tick t |> f(t)        scope { let n = 3; for i in 0..n { scope { let t = i; f(t) } } }
/// ```
///
/// The caller decides whether that is wise, and whether Rust code in `callee` may move here. `abandoned` steps are
/// not carried over, so neither `call` nor a call in `callee` may have any if an arm can abandon it.
pub fn splice(program: &mut Program, callee: &Flow, call: Call, span: Span) -> Step {
    let Flow { label, params, mut steps, .. } = fresh_flow(program, callee);
    each_expr_mut(&mut steps, &mut |expr| {
        if let ExprKind::Present(effect) = expr.kind {
            *expr = Expr::bool(call.pulses[effect].is_some(), expr.span);
        }
    });
    replace_steps(&mut steps, &mut |step, out| match step.kind {
        StepKind::Call(fire) if fire.is_fire() => {
            let Callee::Fire(effect) = fire.callee else { return };
            let Some(arm) = &call.pulses[effect] else {
                if fire.then.result.is_some() || !fire.then.arms.is_empty() {
                    // It stands under a presence test that is now false, but later steps name its result.
                    let body = vec![Step::trap("an absent effect was fired", step.span)];
                    out.push(StepKind::Scope { label: program.label(), body, then: fire.then }.at(step.span));
                }
                return;
            };
            let arm =
                Flow { label: arm.label, params: arm.payload.into_iter().collect(), steps: arm.body.clone(), span };
            let arm = fresh_flow(program, &arm);
            let body = bound(&arm.params, fire.args, arm.steps);
            out.push(StepKind::Scope { label: arm.label, body, then: fire.then }.at(step.span));
        }
        _ => out.push(step),
    });
    StepKind::Scope { label, body: bound(&params, call.args, steps), then: call.then }.at(span)
}

fn bound(params: &[LocalId], args: Vec<Arg>, steps: Block) -> Block {
    args.into_iter().map(|arg| Step::bind(params[arg.param], arg.value)).chain(steps).collect()
}

#[derive(Default)]
struct Renaming {
    locals: HashMap<LocalId, LocalId>,
    labels: HashMap<LabelId, LabelId>,
}

impl Renaming {
    fn local(&mut self, program: &mut Program, local: &mut LocalId) {
        let fresh = LocalId(program.locals.len() as u32);
        program.locals.push(program[*local].clone());
        self.locals.insert(std::mem::replace(local, fresh), fresh);
    }

    fn label(&mut self, program: &mut Program, label: &mut LabelId) {
        let fresh = program.label();
        self.labels.insert(std::mem::replace(label, fresh), fresh);
    }

    fn copy(mut self, program: &mut Program, steps: &[Step]) -> Block {
        fn follow<Id: Copy + Eq + std::hash::Hash>(renamed: &HashMap<Id, Id>, id: &mut Id) {
            *id = renamed.get(id).copied().unwrap_or(*id);
        }
        let mut steps = steps.to_vec();
        each_step_mut(&mut steps, &mut |step| {
            step.declared_mut(&mut |local| self.local(program, local));
            match &mut step.kind {
                StepKind::Scope { label, .. } | StepKind::Loop { label, .. } => self.label(program, label),
                StepKind::Call(call) => {
                    call.pulses.iter_mut().flatten().for_each(|arm| self.label(program, &mut arm.label))
                }
                StepKind::Leave { label, .. } => follow(&self.labels, label),
                StepKind::Again { label, values } => {
                    follow(&self.labels, label);
                    values.iter_mut().for_each(|(local, _)| follow(&self.locals, local));
                }
                _ => {}
            }
        });
        each_expr_mut(&mut steps, &mut |expr| match &mut expr.kind {
            ExprKind::Local(local) => follow(&self.locals, local),
            ExprKind::Host(code, _) => {
                let code = Rc::make_mut(code);
                code.mentions.iter_mut().for_each(|local| follow(&self.locals, local));
                if let Some(HostExit::Tor(label, _)) = &mut code.exit {
                    follow(&self.labels, label);
                }
            }
            _ => {}
        });
        steps
    }
}
