//! Makes a text or a slice own its content wherever borrowing it would be wrong.
//!
//! To a Koru program both are values. Lowering lends them wherever it can, and this pass takes that back where the
//! lender ends first, or changes while the loan is in use:
//!
//! ```text
//! tor around { n: i64 } -> []const i64        the result becomes an owned slice, and each caller
//! around -> [n - 1, n, n + 1]                 borrows from what it received
//! ```

mod loans;
mod retyping;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use loans::lends;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, CallGraph, ExprKind, Flow, LocalId, Op, Program, Record, TorId, Type};
use crate::pipelines::operators::kept;

/// A place that values are given to, and whose type is to own them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Keeper {
    Local(LocalId),
    /// The result or a branch of a tor, or of the resume of one of its effects.
    Output {
        tor: TorId,
        effect: Option<usize>,
        branch: Option<usize>,
    },
}

pub fn settle_borrows(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let lends = |expr: &ir::Expr| matches!(&expr.kind, ExprKind::Op(Op::Convert | Op::Slice, operands) if loans::lends(&operands[0].ty, &expr.ty));
    let is_lent = |arm: &ir::PulseArm| arm.payload.is_some_and(|payload| program[payload].ty.borrows());
    let is_lent_to =
        |step: &ir::Step| matches!(&step.kind, ir::StepKind::Call(call) if call.pulses.iter().flatten().any(is_lent));
    let lenders: HashSet<_> = program
        .tor_ids()
        .filter(|&tor| {
            program[tor]
                .flow()
                .is_some_and(|flow| ir::any_expr(&flow.steps, lends) || ir::any_step(&flow.steps, is_lent_to))
        })
        .collect();
    if lenders.is_empty() {
        return;
    }
    let (order, stateful) = (CallGraph::of(program).bottom_up(), ir::stateful(program));
    // Once a contract has changed, any flow may have to follow it.
    let (mut is_pending, mut has_changed) = (true, false);
    while std::mem::take(&mut is_pending) {
        for &tor in &order {
            if has_changed || lenders.contains(&tor) {
                program.rewrite(tor, |program, flow| {
                    is_pending |= settle(program, tor, flow, &stateful, has_changed, faults)
                });
                has_changed |= is_pending;
            }
        }
    }
}

/// Tells whether a contract has changed.
fn settle(
    program: &mut Program,
    tor: TorId,
    flow: &mut Flow,
    stateful: &[bool],
    follows: bool,
    faults: &mut Vec<Diagnostic>,
) -> bool {
    let mut has_changed = false;
    if follows {
        retyping::retype(program, tor, flow, HashMap::new());
    }
    loop {
        let (mut locals, keepers) = (HashMap::new(), loans::keepers(program, tor, flow, stateful, faults));
        if keepers.is_empty() {
            return has_changed;
        }
        for keeper in keepers {
            match keeper {
                Keeper::Local(local) => _ = locals.insert(local, kept(&program[local].ty)),
                Keeper::Output { tor, effect, branch } => {
                    own_output(program, flow, tor, effect, branch);
                    has_changed = true;
                }
            }
        }
        retyping::retype(program, tor, flow, locals);
    }
}

/// `flow` is the one that is out of the program while it is being rewritten.
fn own_output(program: &mut Program, flow: &mut Flow, tor: TorId, effect: Option<usize>, branch: Option<usize>) {
    let mut contract = (*program[tor].contract).clone();
    let ending = effect.map_or(&mut contract.ending, |effect| &mut contract.effects[effect].resume);
    let Some(slot) = branch.map_or(ending.result.as_mut(), |branch| ending.branches[branch].payload.as_mut()) else {
        return;
    };
    let lent = std::mem::replace(&mut slot.ty, Type::Unit);
    slot.ty = kept(&lent);
    // The struct that Rust knows by name now owns its fields, so the record that borrows them gets another.
    if let (Type::Record(old), Type::Record(new)) = (&lent, &slot.ty)
        && let Some((_, named)) = contract.records.iter_mut().find(|(_, named)| named == old && lent.borrows())
    {
        *named = Rc::new(Record { fields: new.fields.clone(), home: old.home.clone() });
        slot.ty = Type::Record(named.clone());
        retyping::replace_type(program, flow, &lent, &Type::record(old.fields.clone()));
    }
    let (contract, declared) = (Rc::new(contract), program[tor].declared);
    program
        .tors
        .iter_mut()
        .filter(|other| other.declared == declared)
        .for_each(|other| other.contract = contract.clone());
}
