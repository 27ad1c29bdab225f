//! Walks a run-time flow, and replaces each evaluated call by its residue.
//!
//! ```text
//! [comptime] split(minutes: 205)
//! | long { hours } when hours > 8 |> too-long()                      show(hours: 3, rest: 25)
//! | long { hours, rest } |> show(hours, rest)
//! | short m |> show(hours: 0, rest: m)
//! ```
//!
//! Steps are met in written order, so a call sees the results of those before it, and a call in a dropped arm is
//! never met.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::remainder::{Remainder, enclosed, mark_residue, runs_out};
use super::statics::{self, Statics};
use super::{Evaluator, Failed, Failure, World, is_comptime, patterns, step_limit};
use crate::diagnostic::Diagnostic;
use crate::environment::Environment;
use crate::ir::{
    Block, Case, Child, Exits, Expr, Flow, LabelId, LocalId, MatchArm, Pattern, Program, States, Step, StepKind, Then,
    TorId, Value, any_expr, each_step, each_step_mut,
};
use crate::lower::Quotes;
use crate::source::{Sources, Span};

pub struct Folder<'a> {
    quotes: &'a Quotes,
    environment: &'a dyn Environment,
    sources: &'a Sources,
    evaluator: Evaluator,
    /// An evaluation ran into a limit. That takes seconds, so no other is tried.
    exhausted: bool,
}

struct Walk<'a, 'f> {
    folder: &'a mut Folder<'f>,
    program: &'a mut Program,
    statics: Statics,
    /// The locals that a failed evaluation did not give. What reads them is dropped, so one fault gives one error.
    lost: HashSet<LocalId>,
    /// How many steps were replaced so far.
    changes: usize,
    faults: Vec<Diagnostic>,
}

/// What becomes of one step.
#[expect(clippy::large_enum_variant, reason = "it is only returned, and most steps are kept")]
enum Folded {
    Kept(Step),
    /// Steps that are done, and steps that are still to be walked.
    Replaced(Block, Block),
}

impl<'a> Folder<'a> {
    pub fn new(quotes: &'a Quotes, environment: &'a dyn Environment, sources: &'a Sources) -> Folder<'a> {
        Folder { quotes, environment, sources, evaluator: Evaluator::default(), exhausted: false }
    }

    /// Folds `flow`, and gives its faults.
    pub fn flow(&mut self, program: &mut Program, flow: &mut Flow) -> Vec<Diagnostic> {
        let (statics, lost, faults) = Default::default();
        let mut walk = Walk { folder: self, program, statics, lost, changes: 0, faults };
        walk.statics.note_writes(&flow.steps);
        walk.block(&mut flow.steps);
        walk.statics.tidy(&mut flow.steps);
        statics::check_literals(&flow.steps, &mut walk.faults);
        walk.faults
    }
}

impl Walk<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        let mut pending = std::mem::take(block);
        pending.reverse();
        while let Some(step) = pending.pop() {
            let (changes, start) = (self.changes, block.len());
            let left = match self.step(step) {
                Folded::Kept(step) => {
                    block.push(step);
                    Block::new()
                }
                Folded::Replaced(done, left) => {
                    self.changes += 1;
                    block.extend(done);
                    left
                }
            };
            if changes < self.changes && !(runs_out(&block[start..]) && runs_out(&left)) {
                pending.clear();
            }
            pending.extend(left.into_iter().rev());
        }
    }

    fn step(&mut self, mut step: Step) -> Folded {
        let span = step.span;
        if !self.lost.is_empty()
            && any_expr(std::slice::from_ref(&step), |expr| {
                expr.as_local().is_some_and(|local| self.lost.contains(&local))
            })
        {
            return self.lose(vec![step]);
        }
        if self.head_of(&step).is_some() {
            return self.evaluate(vec![step], None, span);
        }
        match step.kind {
            StepKind::Comptime { body, steps } => return self.evaluate(body, steps, span),
            StepKind::Residue(body) => return Folded::Replaced(Block::new(), body),
            StepKind::If { cases, otherwise } => return self.choice(cases, otherwise, span),
            StepKind::Match { value, arms } => return self.matching(value, arms, span),
            StepKind::Scope { label, body, then } => return self.scope(label, body, then, span),
            StepKind::Let { local, ref mut value } => self.statics.bind(local, value),
            _ => step.children_mut(&mut |child| match child {
                Child::Expr(expr) => self.statics.substitute(expr),
                Child::Block(block) => self.block(block),
            }),
        }
        Folded::Kept(step)
    }

    /// The `[comptime]` tor that `step` calls, with or without a label.
    fn head_of(&self, step: &Step) -> Option<TorId> {
        match &step.kind {
            StepKind::Call(call) => call.tor().filter(|&tor| is_comptime(self.program, tor)),
            StepKind::Loop { body, .. } => {
                self.head_of(body.iter().find(|step| !matches!(step.kind, StepKind::Let { .. }))?)
            }
            _ => None,
        }
    }

    fn evaluate(&mut self, mut body: Block, limit: Option<u64>, span: Span) -> Folded {
        if self.folder.exhausted {
            return self.lose(body);
        }
        let head = body.iter_mut().find(|step| !matches!(step.kind, StepKind::Let { .. }));
        let mut tor = None;
        if let Some(head) = head.filter(|head| matches!(head.kind, StepKind::Call(_) | StepKind::Loop { .. })) {
            mark_residue(head);
            tor = first_callee(head);
        }
        let limit = limit.or_else(|| step_limit(&self.program[tor?].marks));
        let Folder { quotes, environment, sources, .. } = *self.folder;
        let world = World { program: self.program, quotes, environment, sources };
        let evaluation = self.folder.evaluator.evaluate(world, &body, &self.statics.known, limit, span);
        let reached = match evaluation.end {
            Ok(reached) => reached,
            Err(failed) => {
                self.report(&failed, tor, span);
                return self.lose(body);
            }
        };
        let locals: Vec<_> = reached.values.keys().copied().collect();
        let literals = self.literals(&body, reached.values, span);
        let left = Remainder { program: self.program, reached: reached.step, literals }.of(body);
        self.statics.note_evaluated(locals.into_iter(), &left);
        Folded::Replaced(evaluation.deferred, left)
    }

    fn literals(&self, body: &[Step], values: HashMap<LocalId, Value>, span: Span) -> HashMap<LocalId, Expr> {
        let mut states: HashMap<LocalId, Rc<States>> = HashMap::new();
        each_step(body, &mut |step| {
            if let StepKind::Call(call) = &step.kind
                && let Some(ending) = call.tor().map(|tor| &self.program[tor].contract.ending)
            {
                let payloads =
                    call.then.arms.iter().zip(&ending.branches).map(|(arm, branch)| (arm.payload, &branch.payload));
                let outputs = payloads.chain([(call.then.result, &ending.result)]);
                states.extend(outputs.filter_map(|(local, slot)| local.zip(slot.as_ref()?.states.clone())));
            }
        });
        let literal = |(local, value): (LocalId, Value)| {
            let plain = Expr::constant(value, self.program[local].ty.clone(), span);
            (local, statics::stated(plain, states.get(&local).map(Rc::as_ref)))
        };
        values.into_iter().map(literal).collect()
    }

    fn report(&mut self, failed: &Failed, tor: Option<TorId>, span: Span) {
        let title = tor.map_or("this flow".into(), |tor| format!("`{}`", self.program[tor].name));
        let fault = failed.diagnostic(&title, span);
        if let Failure::NotCarried(tor, _) = failed.failure {
            self.program.wanted.push(tor);
        }
        self.folder.exhausted |= fault.code == "KORU313";
        self.faults.push(fault);
    }

    fn lose(&mut self, mut steps: Block) -> Folded {
        each_step_mut(&mut steps, &mut |step| step.declared_mut(&mut |local| _ = self.lost.insert(*local)));
        Folded::Replaced(Block::new(), Block::new())
    }

    /// Drops the cases that static conditions rule out.
    fn choice(&mut self, cases: Vec<Case>, mut otherwise: Block, span: Span) -> Folded {
        let mut open = Vec::new();
        for mut case in cases {
            match self.statics.value_of(&case.condition) {
                Some(Value::Bool(false)) => {}
                Some(_) => {
                    otherwise = case.body;
                    break;
                }
                None => {
                    self.statics.substitute(&mut case.condition);
                    open.push(case);
                }
            }
        }
        if open.is_empty() {
            return Folded::Replaced(Block::new(), enclosed(self.program, otherwise, span));
        }
        open.iter_mut().for_each(|case| self.block(&mut case.body));
        self.block(&mut otherwise);
        Folded::Kept(StepKind::If { cases: open, otherwise }.at(span))
    }

    /// Drops the arms that a static value and static guards rule out.
    fn matching(&mut self, mut value: Expr, arms: Vec<MatchArm>, span: Span) -> Folded {
        let (written, mut open) = (arms.len(), Vec::new());
        for mut arm in arms {
            let test = patterns::test(&arm.pattern, &value).filter(|_| self.statics.reads_folded(&value));
            let matches = test.as_ref().and_then(|test| self.statics.value_of(&test.condition));
            if matches == Some(Value::Bool(false)) {
                continue;
            }
            let mut bindings = test.filter(|_| matches.is_some()).map_or_else(Vec::new, |test| test.bindings);
            bindings.iter_mut().for_each(|(local, value)| self.statics.bind(*local, value));
            let guard = arm.guard.as_ref().map_or(Some(Value::Bool(true)), |guard| self.statics.value_of(guard));
            match matches.and(guard) {
                Some(Value::Bool(false)) => {}
                Some(_) if open.is_empty() => {
                    bindings.iter().for_each(|(local, _)| self.statics.mark_folded(*local));
                    let steps = bindings.into_iter().map(|(local, value)| Step::bind(local, value)).chain(arm.body);
                    return Folded::Replaced(Block::new(), enclosed(self.program, steps.collect(), span));
                }
                decided => {
                    arm.guard.iter_mut().for_each(|guard| self.statics.substitute(guard));
                    self.block(&mut arm.body);
                    open.push(MatchArm { guard: arm.guard.filter(|_| decided.is_none()), ..arm });
                    if decided.is_some() {
                        break;
                    }
                }
            }
        }
        // rustc cannot know that the dropped arms do not match.
        if open.len() < written
            && open.last().is_none_or(|last| last.guard.is_some() || matches!(last.pattern, Pattern::Host(..)))
        {
            open.push(MatchArm {
                pattern: Pattern::Ignore,
                guard: None,
                body: vec![Step::trap("no arm matches", span)],
            });
        }
        self.statics.substitute(&mut value);
        Folded::Kept(StepKind::Match { value, arms: open }.at(span))
    }

    /// Shared arms hang on a scope. If evaluation leaves it one way out, the arm there is residue too.
    fn scope(&mut self, label: LabelId, mut body: Block, mut then: Then, span: Span) -> Folded {
        let changes = self.changes;
        self.block(&mut body);
        if changes < self.changes {
            let leaves = |steps: &[Step]| {
                Exits::of(steps, span).leaves.into_iter().filter(|exit| exit.0 == label).map(|exit| exit.1)
            };
            let taken: Vec<_> = leaves(&body).collect();
            let leaves_last =
                matches!(body.last(), Some(Step { kind: StepKind::Leave { label: left, .. }, .. }) if *left == label);
            if (taken.is_empty() && then.result.is_none()
                || leaves_last && leaves(&body[..body.len() - 1]).count() == 0)
                && !crate::ir::holds_rust(&body)
            {
                let exit = if leaves_last { body.pop() } else { None };
                return Folded::Replaced(body, exit.map_or_else(Block::new, |exit| self.arrival(exit, then)));
            }
            for (_, arm) in then.arms.iter_mut().enumerate().filter(|(branch, _)| !taken.contains(&Some(*branch))) {
                arm.body = vec![Step::trap("no path leads to this arm", span)];
            }
        }
        then.arms.iter_mut().for_each(|arm| self.block(&mut arm.body));
        Folded::Kept(StepKind::Scope { label, body, then }.at(span))
    }

    /// The steps that follow `exit`, the one way out of a scope.
    fn arrival(&mut self, exit: Step, mut then: Then) -> Block {
        let StepKind::Leave { branch, value, .. } = exit.kind else { return Block::new() };
        let arm = branch.map(|branch| then.arms.swap_remove(branch));
        let bound = arm.as_ref().map_or(then.result, |arm| arm.payload).zip(value);
        bound.iter().for_each(|(local, _)| self.statics.mark_folded(*local));
        let binding = bound.map(|(local, value)| Step::bind(local, value)).into_iter();
        match arm {
            Some(arm) => enclosed(self.program, binding.chain(arm.body).collect(), exit.span),
            None => binding.collect(),
        }
    }
}

fn first_callee(head: &Step) -> Option<TorId> {
    match &head.kind {
        StepKind::Call(call) => call.tor(),
        StepKind::Loop { body, .. } => body.iter().find_map(first_callee),
        _ => None,
    }
}
