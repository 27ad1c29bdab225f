//! Guesses, on the safe side, whether a Rust argument can be carried into the next round of a loop.
//!
//! `f(s: &line[1..])` can if `line` is a borrowed parameter. It cannot if `line` is a `String` of this round, which
//! a call would have kept alive and a jump drops.

use std::collections::BTreeSet;

use crate::ir::{Expr, Flow, LocalId, Program, StepKind, Type, each_step};
use crate::optimize::rust::only_views;
use crate::optimize::usage::reads;

pub struct RustBorrows {
    /// The locals that may own what a reference made from them points to.
    owners: BTreeSet<LocalId>,
}

impl RustBorrows {
    pub fn of(program: &Program, flow: &Flow) -> RustBorrows {
        let may_own = |local: LocalId| !program[local].ty.borrows() && !program[local].ty.is_scalar();
        let mut borrows = RustBorrows { owners: flow.params.iter().copied().filter(|&param| may_own(param)).collect() };
        each_step(&flow.steps, &mut |step| {
            let is_view = match &step.kind {
                StepKind::Let { value, .. } | StepKind::Destructure { value, .. } | StepKind::Match { value, .. } => {
                    !borrows.reads_owner(value) && only_views(value)
                }
                _ => false,
            };
            step.declared(&mut |&local| {
                if !is_view && !program[local].ty.is_scalar() {
                    borrows.owners.insert(local);
                }
            });
        });
        borrows
    }

    /// Whether `value`, as a `ty`, points into nothing that ends with this round. Koru's own borrows are settled later.
    pub fn outlives_round(&self, value: &Expr, ty: &Type) -> bool {
        let is_rusts = value.any(&mut |part| part.ty.has_host());
        !ty.borrows() || !is_rusts || !self.reads_owner(value) && only_views(value)
    }

    fn reads_owner(&self, value: &Expr) -> bool {
        reads(value, |local| self.owners.contains(&local))
    }
}
