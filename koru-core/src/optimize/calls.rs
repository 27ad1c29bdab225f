//! Spares pure calls: drops one whose outcome nothing uses, makes two equal ones once, and takes a costly one out of
//! a loop that does not change its arguments.

use super::Notes;
use super::exprs::{Build, is_plain, null, same};
use super::survey::Surveys;
use super::usage::{Round, Usage, escapes, is_unseen};
use crate::check::Purity;
use crate::ir::{
    Block, Call, Callee, Comparison, Expr, For, LocalId, Op, Over, Program, Step, StepKind, TorId, any_step,
    holds_rust, replace_steps,
};

/// How many of the latest results are remembered, which keeps the search linear.
const REMEMBERED: usize = 32;

/// Tells whether anything changed.
pub fn spare_calls(
    program: &mut Program,
    steps: &mut Block,
    purity: &Purity,
    surveys: &Surveys,
    notes: &mut Notes,
) -> bool {
    if !any_step(steps, |step| matches!(&step.kind, StepKind::Call(call) if pure_callee(call, purity).is_some())) {
        return false;
    }
    let usage = Usage::of(program, steps);
    let mut sparing = Sparing { program, purity, surveys, notes, usage, made: Vec::new(), changed: false };
    sparing.drop_unused(steps);
    sparing.merge(steps);
    sparing.changed
}

struct Sparing<'a> {
    program: &'a mut Program,
    purity: &'a Purity,
    surveys: &'a Surveys,
    notes: &'a mut Notes,
    usage: Usage,
    /// The calls that every path to here has made.
    made: Vec<Call>,
    changed: bool,
}

fn pure_callee(call: &Call, purity: &Purity) -> Option<TorId> {
    let Callee::Tor(tor) = call.callee else { return None };
    let is_koru = |value: &Expr| !value.any(&mut |part| !is_plain(&part.ty));
    (purity.tor(tor).is_repeatable() && call.args.iter().all(|arg| is_koru(&arg.value))).then_some(tor)
}

impl Sparing<'_> {
    fn note(&mut self, tor: TorId, what: &str) {
        self.changed = true;
        self.notes.add(format!("a call of `{}` {what}", self.program[tor].name));
    }

    /// Goes backwards, so that a whole chain of calls goes once its last one has.
    fn drop_unused(&mut self, block: &mut Block) {
        for mut step in std::mem::take(block).into_iter().rev() {
            step.each_block_mut(|inner| self.drop_unused(inner));
            match step.kind {
                StepKind::Call(call) if self.is_unused(&call) => {
                    call.tor()
                        .into_iter()
                        .for_each(|tor| self.note(tor, "is dropped: it is pure, and nothing uses it"));
                    let Call { args, then, .. } = *call;
                    let only_arm = then.arms.into_iter().map(|arm| arm.body).find(|body| !body.is_empty());
                    block.extend(only_arm.map(|body| Step::scope(self.program.label(), body, step.span)));
                    for arg in args.into_iter().rev() {
                        if super::exprs::is_total(&arg.value) {
                            self.usage.forget(&arg.value);
                        } else {
                            block.push(StepKind::Eval(arg.value).at(step.span));
                        }
                    }
                }
                _ => block.push(step),
            }
        }
        block.reverse();
    }

    fn is_unused(&self, call: &Call) -> bool {
        let Some(tor) = pure_callee(call, self.purity) else { return false };
        let then = &call.then;
        let is_unread = |local: LocalId| self.usage.get(local).reads == 0 && self.usage.is_free(self.program, local);
        let ends_one_way = then.arms.len() == 1 && !then.may_skip || then.arms.iter().all(|arm| arm.body.is_empty());
        ends_one_way
            && then.arms.iter().filter_map(|arm| arm.payload).chain(then.result).all(is_unread)
            && self.purity.tor(tor).is_removable()
            && !self.surveys.get(tor).unwraps
            && call.pulses.iter().flatten().all(|arm| self.only_computes(&arm.body, arm.label))
    }

    fn only_computes(&self, arm: &[Step], label: crate::ir::LabelId) -> bool {
        let round = Round::of(self.program, arm, None);
        let is_seen = |step: &Step| match &step.kind {
            StepKind::Call(call) => call.tor().is_none_or(|tor| self.surveys.get(tor).unwraps),
            StepKind::Collect { .. } => true,
            _ => false,
        };
        self.purity.block(arm).is_removable()
            && !round.usage.written().any(|local| round.carries(local))
            && !holds_rust(arm)
            && !any_step(arm, is_seen)
            && !crate::ir::any_expr(arm, |expr| matches!(super::exprs::as_op(expr), Some((Op::Unwrap | Op::Drain, _))))
            && !escapes(arm, Some(label))
    }

    /// The tor and the result of a call that is as good as an expression.
    fn as_function(&self, call: &Call) -> Option<(TorId, LocalId)> {
        let result =
            call.then.result.filter(|&result| is_plain(&self.program[result].ty) && !self.program[result].ty.borrows());
        pure_callee(call, self.purity).zip(result).filter(|_| call.pulses.iter().all(Option::is_none))
    }

    fn merge(&mut self, block: &mut Block) {
        let outer = self.made.len();
        for mut step in std::mem::take(block) {
            step.each_block_mut(|inner| self.merge(inner));
            match &mut step.kind {
                StepKind::Call(call) => {
                    if let Some((result, earlier)) = self.earlier_result(call) {
                        step = Step::bind(result, self.program.read(earlier, step.span));
                    }
                }
                StepKind::For(each) => {
                    let round = Round::of(self.program, &each.body, [each.item]);
                    let first = self.hoist_first_calls(each, &round);
                    self.remember_in_loop(&mut each.body, &round, block);
                    if let Some((is_entered, mut steps)) = first {
                        steps.push(step);
                        step = Step::branch(is_entered, steps, Block::new());
                    }
                }
                StepKind::Loop { vars, body, .. } => {
                    let round = Round::of(self.program, body, vars.iter().map(|(var, _)| *var));
                    self.remember_in_loop(body, &round, block);
                }
                _ => {}
            }
            block.push(step);
        }
        self.made.truncate(outer);
    }

    /// The result of `call`, and that of an equal call before it. Without one, `call` is remembered.
    fn earlier_result(&mut self, call: &Call) -> Option<(LocalId, LocalId)> {
        let (tor, result) = self.as_function(call)?;
        if !call.args.iter().all(|arg| self.usage.is_stable(&arg.value)) {
            return None;
        }
        let has_arg =
            |made: &Call, param, value| made.args.iter().any(|arg| arg.param == param && same(&arg.value, value));
        let is_equal =
            |made: &&Call| made.tor() == Some(tor) && call.args.iter().all(|arg| has_arg(made, arg.param, &arg.value));
        let earlier = self.made.iter().rev().take(REMEMBERED).find(is_equal).and_then(|made| made.then.result);
        match earlier {
            Some(_) => self.note(tor, "reuses the result of an equal one"),
            None if self.usage.is_free(self.program, result) => self.made.push(call.clone()),
            None => {}
        }
        Some((result, earlier?))
    }

    /// Cheap calls are inlined instead, and rustc hoists what they compute.
    fn as_invariant(&self, step: &Step, round: &Round) -> Option<(TorId, LocalId)> {
        let StepKind::Call(call) = &step.kind else { return None };
        let (tor, result) = self.as_function(call)?;
        let is_invariant = call.args.iter().all(|arg| round.is_invariant(&arg.value));
        let is_optional = matches!(self.program[result].ty, crate::ir::Type::Optional(_));
        (is_invariant && !is_optional && self.surveys.get(tor).costly).then_some((tor, result))
    }

    /// Takes out the invariant calls that start the body. Gives them, and the condition that the body runs at all.
    fn hoist_first_calls(&mut self, each: &mut For, round: &Round) -> Option<(Expr, Block)> {
        let is_entered = match &each.over {
            Over::Range(start, end) => start.is(Comparison::Lt, end),
            Over::Items(items) if items.root().is_some() => {
                items.length().is(Comparison::Gt, &items.length().number(0))
            }
            Over::Items(_) | Over::Iterator(_) => return None,
        };
        if each.keep.is_some() || is_entered.has_host() {
            return None;
        }
        let mut steps = Block::new();
        while let Some((tor, result)) = each.body.first().and_then(|first| self.as_invariant(first, round))
            && is_unseen(self.program, result)
            && !self.usage.is_changed(result)
        {
            self.note(tor, "is made once, before its loop");
            steps.push(each.body.remove(0));
        }
        (!steps.is_empty()).then_some((is_entered, steps))
    }

    /// Lets each other invariant call keep its result from the first round that reaches it.
    fn remember_in_loop(&mut self, body: &mut Block, round: &Round, before: &mut Block) {
        if any_step(body, |step| matches!(step.kind, StepKind::Parallel(_))) {
            return;
        }
        replace_steps(body, &mut |step, out| match (self.as_invariant(&step, round), step.kind) {
            (Some((tor, result)), StepKind::Call(mut call)) => {
                self.note(tor, "is made in the first round that needs it, and its result is kept");
                let (ty, span) = (self.program[result].ty.clone(), step.span);
                let kept = self.program.keep("kept", null(&ty, span), before);
                let fresh = self.program.temporary("result", ty.clone(), span);
                call.then.result = Some(fresh);
                let keep = Step::set(kept.clone(), self.program.read(fresh, span).converted(&kept.ty));
                let is_first = kept.is(Comparison::Eq, &null(&ty, span));
                out.push(Step::branch(is_first, vec![call.at(span), keep], Block::new()));
                out.push(Step::bind(result, kept.unary(Op::Unwrap, ty)));
            }
            (_, kind) => out.push(kind.at(step.span)),
        });
    }
}
