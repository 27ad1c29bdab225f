//! Writes the test that a scan runs ahead of the program: would this round take a loud branch?
//!
//! The probe runs past the hit, so it has no branch, changes nothing and cannot fault: its arithmetic wraps and its
//! indices are settled. Where the program would have faulted, its answer does not matter: either way the program's own
//! steps run next, and fault.

use std::collections::BTreeMap;

use super::total::{Total, total};
use crate::ir::{Block, Expr, ExprKind, LocalId, Op, Program, Step, StepKind};
use crate::optimize::exprs::{Build, choose, is_atom};
use crate::optimize::usage::{Round, Usage};
use crate::source::Span;

/// `quiet` is a body whose loud branches only set `loud`. `indices` are those that cannot fail.
pub fn probe(
    program: &mut Program,
    quiet: &[Step],
    round: &Round,
    loud: LocalId,
    indices: &[Expr],
) -> Result<Block, &'static str> {
    let mut prober = Prober { program, round, loud, indices, values: BTreeMap::new(), steps: Block::new() };
    prober.block(quiet, None)?;
    Ok(prober.steps)
}

struct Prober<'a> {
    program: &'a mut Program,
    round: &'a Round,
    loud: LocalId,
    indices: &'a [Expr],
    /// What each local of the round holds by now, or why the probe cannot know.
    values: BTreeMap<LocalId, Total>,
    steps: Block,
}

impl Prober<'_> {
    /// `path` is the condition under which `block` runs, if it does not always.
    fn block(&mut self, block: &[Step], path: Option<&Total>) -> Result<(), &'static str> {
        for step in block {
            match &step.kind {
                StepKind::Let { local, value } => self.bind(*local, self.value(value)),
                StepKind::Set { place, .. } if place.as_local() == Some(self.loud) => {
                    let taken = path.cloned().ok_or("every round ends it")??;
                    self.steps.push(Step::set(place.clone(), place.with(Op::BitOr, &taken)));
                }
                StepKind::Set { place, value } => self.set(place, value),
                StepKind::If { cases, otherwise } => {
                    let mut rest = path.cloned();
                    for case in cases {
                        let condition = self.value(&case.condition).map(|condition| self.named(condition));
                        let taken = self.both(rest.as_ref(), condition.clone());
                        rest = Some(self.both(rest.as_ref(), condition.map(|condition| condition.negated())));
                        self.branch(&case.body, &taken)?;
                    }
                    rest.iter().try_for_each(|rest| self.branch(otherwise, rest))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Inside `branch` its writes have happened; after it they have only if it was `taken`.
    fn branch(&mut self, branch: &[Step], taken: &Total) -> Result<(), &'static str> {
        let written = Usage::of(self.program, branch)
            .written()
            .map(|local| self.program.read(local, Span::default()))
            .collect::<Vec<_>>();
        let before: Vec<Total> = written.iter().map(|local| self.value(local)).collect();
        self.block(branch, Some(taken))?;
        for (place, before) in written.iter().zip(before) {
            let after = taken.clone().and_then(|taken| Ok(choose(taken, self.value(place)?, before?)));
            place.as_local().into_iter().for_each(|local| self.bind(local, after.clone()));
        }
        Ok(())
    }

    fn set(&mut self, place: &Expr, value: &Expr) {
        let Some(local) = place.root().and_then(Expr::as_local) else { return };
        self.bind(local, place.as_local().ok_or("its test reads what it writes").and_then(|_| self.value(value)));
    }

    fn both(&mut self, path: Option<&Total>, condition: Total) -> Total {
        match path {
            Some(path) => Ok(self.named(path.clone()?.with(Op::BitAnd, &condition?))),
            None => condition,
        }
    }

    fn bind(&mut self, local: LocalId, value: Total) {
        let value = value.map(|value| self.named(value));
        self.values.insert(local, value);
    }

    fn named(&mut self, value: Expr) -> Expr {
        if is_atom(&value) { value } else { self.program.keep("probed", value, &mut self.steps) }
    }

    fn value(&self, expr: &Expr) -> Total {
        total(expr, self.indices, &|leaf| match &leaf.kind {
            ExprKind::Local(local) if self.values.contains_key(local) => self.values[local].clone(),
            ExprKind::Host(..) => Err("its test holds Rust, which must not run past the hit"),
            _ if self.round.usage.is_stable(leaf) => Ok(leaf.clone()),
            _ => Err("its test depends on earlier rounds"),
        })
    }
}
