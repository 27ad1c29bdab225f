//! Chains, and the runs of calls that they are made of.
//!
//! The arms that a run shares stand once, after a scope that each stage leaves. The terminal that survives a stage
//! leaves a scope of its own, so a long chain stays flat:
//!
//! ```text
//! open(path) |> read()          scope run {
//! | bad why |> warn(why)            let file = scope next { open(path) | ok f: leave next f | bad e: leave run e }
//! | text t |> show(t)               read(file) | text t: show(t) | bad e: leave run e
//!                               } | why: warn(why)
//! ```

use super::Lowerer;
use super::forms::Site;
use super::scope::{Binding, Entry, Role, Scope};
use crate::ir::{Arm, Block, Expr, LabelId, LocalId, Step, StepKind, Then, Type};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast;

/// A chain that is being lowered.
struct Writer {
    scope: Scope,
    arriving: Option<Expr>,
    /// The binding of an item's first step, which later calls may replace.
    running: Option<LocalId>,
    steps: Block,
    /// The constructs around `steps` that are not closed yet, outermost first.
    open: Vec<Open>,
}

struct Open {
    before: Block,
    kind: OpenKind,
    span: Span,
    /// How many bindings the run had made.
    bound: usize,
}

enum OpenKind {
    Exits(LabelId, Vec<Arm>),
    Loop { label: LabelId, vars: Vec<(LocalId, Expr)>, early: Option<Option<u64>> },
}

impl Writer {
    fn new(scope: &Scope, arriving: Option<Expr>) -> Writer {
        Writer { scope: scope.clone(), arriving, running: None, steps: Block::new(), open: Vec::new() }
    }

    fn open(&mut self, kind: OpenKind, span: Span, bound: usize) {
        self.open.push(Open { before: std::mem::take(&mut self.steps), kind, span, bound });
    }
}

impl Lowerer<'_> {
    /// Lowers `chain`, at whose first step `arriving` arrives. `tail` says that running out of steps ends the owner.
    pub fn chain(&mut self, chain: &ast::Chain, scope: &Scope, arriving: Option<Expr>, tail: bool) -> Block {
        self.steps(chain, Writer::new(scope, arriving), tail, false)
    }

    /// Lowers the chain of an item, which may have a running name.
    pub fn item_chain(&mut self, chain: &ast::Chain, scope: &Scope) -> Block {
        let Some(chain) = self.placed(chain, scope) else {
            return vec![Step::trap("an ambiguous flow", chain.steps[0].span)];
        };
        self.steps(&chain, Writer::new(scope, None), true, true)
    }

    fn steps(&mut self, chain: &ast::Chain, mut writer: Writer, tail: bool, is_item: bool) -> Block {
        let mut rest = &chain.steps[..];
        while let Some(step) = rest.first().filter(|step| !self.exhausted(step.span)) {
            let armless = rest.iter().take_while(|step| step.call().is_some_and(|call| call.arms.is_empty())).count();
            let length =
                if rest.get(armless).is_some_and(|step| step.call().is_some()) { armless + 1 } else { armless.max(1) };
            let is_first = rest.len() == chain.steps.len();
            let (run, later) = rest.split_at(length);
            let (scope, tail) = (writer.scope.clone(), tail && later.is_empty());
            let arriving = writer.arriving.take();
            match &step.kind {
                ast::StepKind::Call(_) => {
                    self.run(run, later.first(), arriving, tail, is_item && is_first, &mut writer)
                }
                ast::StepKind::Jump { label, args } => writer.steps.push(self.jump(label, args, step.span, &scope)),
                ast::StepKind::Discard => writer.steps.extend(self.discard(step.span, tail, &scope)),
                ast::StepKind::Group(inner) => {
                    let body = self.chain(inner, &scope, arriving, tail);
                    writer.steps.push(Step::scope(self.program.label(), body, step.span));
                }
                ast::StepKind::Return(value) => self.give(value, step.span, &scope, &mut writer.steps),
                ast::StepKind::Finish { branch, payload } => {
                    writer.steps.push(self.finish(branch, payload.as_ref(), step.span, &scope))
                }
            }
            rest = later;
        }
        while !writer.open.is_empty() {
            self.close(&mut writer);
        }
        writer.steps
    }

    fn run(
        &mut self,
        run: &[ast::Step],
        next: Option<&ast::Step>,
        arriving: Option<Expr>,
        tail: bool,
        starts_item: bool,
        writer: &mut Writer,
    ) {
        let calls: Vec<&ast::Call> = run.iter().filter_map(ast::Step::call).collect();
        let Some(&last) = calls.last() else { return };
        let arms: Vec<_> = last.arms.iter().filter(|arm| self.is_configured(&arm.attributes)).collect();
        let mut site = Site { arriving, tail, ..Site::new(last, arms, &writer.scope) };
        site.run.repeated = self.repeated_arms(&site, &calls);
        let (outer, mut bound, mut stage) = (writer.open.len(), Vec::new(), None);
        for (at, &call) in calls.iter().enumerate() {
            if self.exhausted(call.span) {
                return;
            }
            (site.call, site.is_last, site.running) =
                (call, at + 1 == calls.len(), writer.running.map(|local| (local, false)));
            site.destination = self.destination(run.get(at + 1).or(next), &site.scope);
            let result = self.run_call(&mut site, bound.len(), writer);
            if let Some(stage) =
                stage.take().filter(|_| site.arriving.as_ref().is_some_and(|value| value.ty != Type::Error))
            {
                self.report_lost_survivor(stage, &site);
            }
            site.arriving = self.survivor(&mut site, writer);
            if site.arriving.is_some() {
                stage = Some((call.span, site.title()));
            }
            let before = site.scope.clone();
            self.take_result(&mut site, result, &mut writer.steps);
            let made: Vec<Binding> = site.scope.bindings_since(&before);
            if let Some(Binding { value, .. }) = made
                .first()
                .filter(|binding| binding.role == Role::Whole && (starts_item && at == 0 || call.bind.is_none()))
            {
                writer.running = value.as_local();
            }
            bound.extend(made.into_iter().rev());
        }
        (site.early, site.label) = (false, None);
        if !site.run.is_blind {
            self.report_unserved(&site);
        }
        self.end_run(&site, outer, bound, writer);
    }

    /// Lowers one call, and opens what it needs around the rest of the run.
    fn run_call(&mut self, site: &mut Site<'_>, bound: usize, writer: &mut Writer) -> Option<Expr> {
        let (span, known) = (site.span(), site.run.exits.len());
        let mut steps = Block::new();
        let (result, early) = self.call(site, &mut steps);
        if let Some((label, vars)) = &site.label {
            writer.open(OpenKind::Loop { label: *label, vars: vars.clone(), early }, span, bound);
        } else if let Some(limit) = early {
            steps = vec![StepKind::Comptime { body: steps, steps: limit }.at(span)];
        }
        for exits in site.run.exits[known..].chunk_by(|a, b| a.label == b.label) {
            writer.steps.extend(
                exits
                    .iter()
                    .filter_map(super::shared_arms::Exit::tag)
                    .map(|tag| Step::bind(tag, Expr::int(0, Type::USIZE, span))),
            );
            writer.open(OpenKind::Exits(exits[0].label, Vec::new()), span, bound);
        }
        if writer.open.len() == limits::NESTING {
            self.report(limits::too_deep(span));
            self.state.nodes = limits::NODES;
        }
        match site.survivor {
            Some((label, _)) => writer.steps.push(Step::scope(label, steps, span)),
            None => writer.steps.append(&mut steps),
        }
        result
    }

    /// Binds the payload that survives a stage, whose scope is the last step so far.
    fn survivor(&mut self, site: &mut Site<'_>, writer: &mut Writer) -> Option<Expr> {
        let local = self.program.temporary("survivor", site.survivor.take()?.1?, site.span());
        if let Some(Step { kind: StepKind::Scope { then, .. }, .. }) = writer.steps.last_mut() {
            then.result = Some(local);
        }
        Some(self.program.read(local, site.span()))
    }

    fn report_lost_survivor(&mut self, (span, title): (Span, String), site: &Site<'_>) {
        if !site.run.is_blind {
            let message = format!(
                "the terminal of {title} that has no arm gives a payload, and {} has no open parameter for it",
                site.title()
            );
            self.error(
                "KORU022",
                span,
                message,
                "write an arm for that terminal, or leave out the argument that its payload should fill",
            );
        }
    }

    /// Puts the shared arms in place. What they can run on into is closed, and its bindings end there.
    fn end_run(&mut self, site: &Site<'_>, outer: usize, mut bound: Vec<Binding>, writer: &mut Writer) {
        let mut joins = None;
        for (at, open) in writer.open.iter_mut().enumerate().skip(outer) {
            if let OpenKind::Exits(label, arms) = &mut open.kind {
                *arms = site
                    .run
                    .exits
                    .iter()
                    .filter(|exit| exit.label == *label)
                    .map(|exit| self.exit_arm(site, exit))
                    .collect();
                joins = joins.or(arms
                    .iter()
                    .any(|arm| self.state.exits.of(&arm.body, open.span).runs_out.is_some())
                    .then_some(at));
            }
        }
        let is_needed = |open: &Open| bound.len() > open.bound || site.arriving.is_some();
        let unneeded = (outer..writer.open.len()).find(|&at| !is_needed(&writer.open[at]));
        writer.arriving = site.arriving.clone().filter(|_| joins.is_none());
        if let Some(keep) = joins.into_iter().chain(unneeded).min() {
            bound.truncate(writer.open[keep].bound);
            while writer.open.len() > keep {
                self.close(writer);
            }
        }
        writer.scope =
            bound.into_iter().fold(writer.scope.clone(), |scope, binding| scope.with(Entry::Binding(binding)));
    }

    fn close(&mut self, writer: &mut Writer) {
        let Some(Open { before, kind, span, .. }) = writer.open.pop() else { return };
        let body = std::mem::replace(&mut writer.steps, before);
        match kind {
            OpenKind::Exits(label, arms) => writer
                .steps
                .push(StepKind::Scope { label, body, then: Then { result: None, arms, may_skip: true } }.at(span)),
            OpenKind::Loop { label, vars, early } => {
                self.check_loop_exits(label, &body, span);
                let step = StepKind::Loop { label, vars, body }.at(span);
                writer.steps.push(if let Some(steps) = early {
                    StepKind::Comptime { body: vec![step], steps }.at(span)
                } else {
                    step
                });
            }
        }
    }
}
