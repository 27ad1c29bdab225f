//! Running a source that is a Rust value uses it up, so one that is needed again is cloned.

use std::collections::HashMap;

use super::shapes::Shape;
use crate::emit::rust::is_copy;
use crate::ir::{self, Child, Expr, Flow, LocalId, Mark, Program, Step, StepKind, Tor, Type};
use crate::name::Name;
use crate::pipelines::rust;

const CLONES_PARAMETER: &str = "clones_source";
const RESULT: &str = "gives_source";

/// How a source that is a Rust value can be run again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    Once,
    /// Once, and its type has a name. A tor that calls itself, or has effects, cannot return any other.
    Boxed,
    Cloned,
    Copied,
}

impl Reuse {
    /// What the source that `tor` returns allows.
    pub fn of_result(tor: &Tor) -> Reuse {
        match tor.mark(RESULT).map(|mark| &*mark.argument) {
            Some("Boxed") => Reuse::Boxed,
            Some("Cloned") => Reuse::Cloned,
            Some("Copied") => Reuse::Copied,
            _ => Reuse::Once,
        }
    }

    /// What `tor` needs of the source in parameter `at`.
    pub fn of_parameter(tor: &Tor, at: usize) -> Reuse {
        let is_cloned = tor.marks.iter().any(|mark| mark.name.is(CLONES_PARAMETER) && mark.argument == at.to_string());
        if is_cloned { Reuse::Cloned } else { Reuse::Once }
    }

    pub(super) fn of(shape: &Shape) -> Reuse {
        let moves = |ty: &Type| ty.has_host() && !is_copy(ty);
        let is_single = |shape: &Shape| {
            matches!(shape, Shape::Plain(ty) if moves(ty)) || matches!(shape, Shape::Source(makers) if makers.foreign)
        };
        match shape.any(&|shape| matches!(shape, Shape::Plain(ty) if ty.is_counted())) {
            _ if shape.any(&is_single) => Reuse::Once,
            true => Reuse::Cloned,
            false => Reuse::Copied,
        }
    }
}

/// The marks that [`Reuse`] reads. A source that was made from the parameters may hold any of them.
pub fn marks(program: &Program, flow: &Flow, cloned: &[LocalId], result: Reuse) -> Vec<Mark> {
    let mark = |name, argument| Mark { name: Name::new(name, flow.span), argument };
    let hands_to_cloner = |step: &Step| matches!(&step.kind, StepKind::Call(call) if call.tor().is_some_and(|tor| program[tor].mark(CLONES_PARAMETER).is_some()));
    let clones_inside = |expr: &Expr| matches!(expr.kind, ir::ExprKind::Op(ir::Op::Source(tor), _) if program[tor].flow().is_some_and(|flow| ir::any_expr(&flow.steps, rust::is_cloned_source)));
    let all = cloned.iter().any(|local| !flow.params.contains(local))
        || ir::any_step(&flow.steps, hands_to_cloner)
        || ir::any_expr(&flow.steps, clones_inside);
    let params = flow
        .params
        .iter()
        .enumerate()
        .filter(|(_, local)| is_source(program, **local) && (all || cloned.contains(local)));
    let params = params.map(|(at, _)| mark(CLONES_PARAMETER, at.to_string()));
    params.chain((result != Reuse::Once).then(|| mark(RESULT, format!("{result:?}")))).collect()
}

fn is_source(program: &Program, local: LocalId) -> bool {
    matches!(program[local].ty, Type::Source(_))
}

/// Clones each read of a source that some path reads more than once, and gives those sources.
pub fn clone_reused(program: &Program, flow: &mut Flow) -> Vec<LocalId> {
    let mut reused = Vec::new();
    let outer = reads(program, &flow.steps, &mut reused);
    reused.extend(outer.into_iter().filter(|(_, count)| *count > 1).map(|(local, _)| local));
    ir::each_expr_mut(&mut flow.steps, &mut |expr| {
        if expr.as_local().is_some_and(|local| reused.contains(&local)) {
            *expr = rust::cloned_source(expr.clone());
        }
    });
    reused
}

/// The most reads of each source on one path through `steps`. Those that it declares are settled in `reused`.
fn reads(program: &Program, steps: &[Step], reused: &mut Vec<LocalId>) -> HashMap<LocalId, usize> {
    let mut total: HashMap<LocalId, usize> = HashMap::new();
    for step in steps.iter().rev() {
        let mut own = Vec::new();
        step.declared(&mut |local| own.push(*local));
        let mut chosen: HashMap<LocalId, usize> = HashMap::new();
        step.children(&mut |child| match child {
            Child::Expr(expr) => {
                expr.any(&mut |part| {
                    part.as_local()
                        .filter(|&local| is_source(program, local))
                        .into_iter()
                        .for_each(|local| *total.entry(local).or_default() += 1);
                    false
                });
            }
            Child::Block(block) => {
                for (local, count) in reads(program, block, reused) {
                    match runs(step, block) {
                        Runs::Repeatedly if !own.contains(&local) => *total.entry(local).or_default() += 2,
                        Runs::Instead => {
                            *chosen.entry(local).or_default() =
                                chosen.get(&local).map_or(count, |most| count.max(*most))
                        }
                        Runs::Repeatedly | Runs::Once => *total.entry(local).or_default() += count,
                    }
                }
            }
        });
        chosen.into_iter().for_each(|(local, count)| *total.entry(local).or_default() += count);
        reused.extend(own.into_iter().filter(|local| total.remove(local).is_some_and(|count| count > 1)));
    }
    total
}

enum Runs {
    Once,
    /// Instead of the others of its kind.
    Instead,
    Repeatedly,
}

fn runs(step: &Step, block: &ir::Block) -> Runs {
    let is_arm = |then: &ir::Then| then.arms.iter().any(|arm| std::ptr::eq(&arm.body, block));
    match &step.kind {
        StepKind::If { .. } | StepKind::Match { .. } => Runs::Instead,
        StepKind::Scope { then, .. } if is_arm(then) => Runs::Instead,
        StepKind::Call(call) if is_arm(&call.then) => Runs::Instead,
        StepKind::Call(_) | StepKind::For(_) | StepKind::Loop { .. } => Runs::Repeatedly,
        _ => Runs::Once,
    }
}
