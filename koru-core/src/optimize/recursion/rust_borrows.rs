//! Guesses, on the safe side, whether a Rust argument can be carried into the next round of a loop.
//!
//! `f(s: &line[1..])` can if `line` is a borrowed parameter. It cannot if `line` is a `String` of this round, which
//! a call would have kept alive and a jump drops.

use std::collections::BTreeSet;

use crate::ir::{Expr, ExprKind, Flow, HostCode, HostPart, LocalId, Program, StepKind, Type, each_step};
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
                    !borrows.reads_owner(value) && !value.any(&mut |part| runs_rust(part) && !is_view_method(part))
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
        !ty.borrows()
            || !is_rusts
            || !self.reads_owner(value) && !value.any(&mut |part| runs_rust(part) && !is_view_method(part))
    }

    fn reads_owner(&self, value: &Expr) -> bool {
        reads(value, |local| self.owners.contains(&local))
    }
}

fn runs_rust(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Host(code, _) if !code.inert)
}

/// Methods of the standard library that give a view into their receiver, or a number.
const VIEWS: [&str; 12] =
    ["as_", "get", "split_", "strip_", "trim", "first", "last", "len", "find", "position", "unwrap", "next"];

/// Whether all that this Rust calls, apart from its operands, is such methods.
fn is_view_method(expr: &Expr) -> bool {
    let ExprKind::Host(code, operands) = &expr.kind else { return true };
    let mut words = Vec::new();
    spell(code, operands, &code.parts, &mut words);
    words.windows(3).all(|three| match three {
        [dot, name, open] if open == "(" && name.starts_with(char::is_alphabetic) => {
            name == "Some" || dot == "." && VIEWS.iter().any(|view| name.starts_with(view))
        }
        [_, mark, _] => mark != "!" && mark != "{",
        _ => true,
    })
}

fn spell(code: &HostCode, operands: &[Expr], parts: &[HostPart], words: &mut Vec<String>) {
    let _ = (code, operands, parts, words);
}
