//! Checks what every pass must keep true, so that a fault in one shows where it was made.

use std::collections::HashSet;

use super::{Callee, Child, Ending, Expr, ExprKind, LabelId, LocalId, Program, Step, StepKind, Then};

/// The first broken rule of `program`, if there is one.
pub fn verify(program: &Program) -> Result<(), String> {
    for tor in program.tor_ids() {
        let Some(flow) = program[tor].flow() else { continue };
        let mut verifier = Verifier {
            program,
            effects: &program[tor].contract.effects,
            locals: flow.params.iter().copied().collect(),
            labels: vec![flow.label],
        };
        verifier.block(&flow.steps).map_err(|fault| format!("in `{}`, {fault}", program.full_name(tor)))?;
    }
    Ok(())
}

struct Verifier<'p> {
    program: &'p Program,
    effects: &'p [super::Effect],
    /// Those declared so far. Whether one is still in scope is left to the back end's compiler.
    locals: HashSet<LocalId>,
    labels: Vec<LabelId>,
}

impl Verifier<'_> {
    fn block(&mut self, block: &[Step]) -> Result<(), String> {
        block.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Result<(), String> {
        let outer = self.labels.len();
        step.declared(&mut |local| _ = self.locals.insert(*local));
        match &step.kind {
            StepKind::Scope { label, .. } | StepKind::Loop { label, .. } => self.labels.push(*label),
            StepKind::Leave { label, .. } | StepKind::Again { label, .. } if !self.labels.contains(label) => {
                return Err(format!("{label:?} is named outside its construct"));
            }
            StepKind::Call(call) => {
                self.labels.extend(call.pulses.iter().flatten().map(|arm| arm.label));
                match call.callee {
                    Callee::Tor(tor) | Callee::Stateful(tor, _) => {
                        let (name, contract) = (&self.program[tor].name, &self.program[tor].contract);
                        let armed = contract.effects.len() == call.pulses.len()
                            && contract
                                .effects
                                .iter()
                                .zip(&call.pulses)
                                .all(|(effect, arm)| arm.is_some() || effect.is_optional());
                        if contract.params.len() != call.args.len() || !armed || !answers(&call.then, &contract.ending)
                        {
                            return Err(format!("a call of `{name}` does not fit its contract"));
                        }
                    }
                    Callee::Fire(effect)
                        if !self.effects.get(effect).is_some_and(|effect| answers(&call.then, &effect.resume)) =>
                    {
                        return Err(format!("a fire of effect {effect} does not fit its contract"));
                    }
                    Callee::Fire(_) | Callee::Source(_) => {}
                }
            }
            _ => {}
        }
        let mut verdict = Ok(());
        step.children(&mut |child| {
            if verdict.is_ok() {
                verdict = match child {
                    Child::Expr(expr) => self.expr(expr),
                    Child::Block(block) => self.block(block),
                };
            }
        });
        self.labels.truncate(outer);
        verdict
    }

    fn expr(&self, expr: &Expr) -> Result<(), String> {
        match expr.kind {
            ExprKind::Local(local) if !self.locals.contains(&local) => {
                Err(format!("`{}` is read but never declared", self.program[local].name))
            }
            _ => expr.operands().iter().try_for_each(|operand| self.expr(operand)),
        }
    }
}

/// Whether no branch has lost its arm.
fn answers(then: &Then, ending: &Ending) -> bool {
    then.result.is_some() == ending.result.is_some()
        && then.arms.len() == ending.branches.len()
        && then.arms.iter().zip(&ending.branches).all(|(arm, branch)| arm.payload.is_some() == branch.payload.is_some())
}
