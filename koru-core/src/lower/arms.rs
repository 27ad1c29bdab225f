//! The arms of one branch become steps: patterns, guards and bodies.

use super::Lowerer;
use super::coverage::{Cover, Route};
use super::forms::{Site, SiteKind};
use super::scope::{OwnerKind, Role, Scope};
use super::shared_arms::Exit;
use super::transitions::Watch;
use crate::ir::{
    Arm, Block, Branch, Case, Event, Exits, Expr, LocalId, MatchArm, Need, Pattern, PulseArm, Step, StepKind, Type,
};
use crate::source::Span;
use crate::syntax::ast::{self, Marker};

/// The arms of one call for one branch.
struct Group<'g> {
    arms: Vec<&'g ast::Arm>,
    payload: Option<Type>,

    scope: Scope,
    watch: Watch,
    tail: bool,
    /// Every arm runs, not just the first that matches.
    runs_all: bool,
}

impl Lowerer<'_> {
    /// The steps for a terminal of a form, with `payload` evaluated first.
    pub fn inline_terminal(
        &mut self,
        site: &mut Site<'_>,
        cover: &Cover,
        terminal: usize,
        payload: Option<Expr>,
    ) -> Block {
        let Arm { payload: local, mut body } = self.terminal(site, cover, terminal);
        body.splice(0..0, local.zip(payload).map(|(local, value)| Step::bind(local, value)));
        body
    }

    /// The local for the element of a loop, and the steps of the loop's one effect.
    pub fn element_arm(&mut self, site: &Site<'_>, cover: &Cover) -> (LocalId, Block) {
        let Arm { payload, body } = self.pulse(site, cover, 0, |scope| scope);
        (payload.unwrap_or_else(|| self.program.temporary("_", Type::Error, site.span())), body)
    }

    pub(super) fn pulse_arm(&mut self, site: &Site<'_>, cover: &Cover, index: usize) -> Option<PulseArm> {
        let (effect, arms) = &cover.effects[index];
        let (label, span) = (self.program.label(), arms.first().map_or(site.span(), |&arm| site.arms[arm].span));
        if arms.is_empty() {
            let payload = effect.pulse.ty().map(|ty| self.program.temporary("_", ty.clone(), span));
            return (!effect.is_optional()).then(|| PulseArm {
                label,
                payload,
                body: vec![Step::trap("a pulse has no arm", span)],
            });
        }
        let title = format!("the arm of `! {}`", effect.pulse.name);
        let Arm { payload, body } = self.pulse(site, cover, index, |scope| {
            scope.owned_by(label, OwnerKind::Pulse, title.clone(), effect.resume.clone())
        });
        self.check_ends(&body, &effect.resume, &title, span);
        Some(PulseArm { label, payload, body })
    }

    fn pulse(&mut self, site: &Site<'_>, cover: &Cover, index: usize, extend: impl FnOnce(Scope) -> Scope) -> Arm {
        let (effect, arms) = &cover.effects[index];
        let resumes = !effect.resume.is_void();
        let mut group = site.group(arms, effect.pulse.ty(), site.watch(Event::Pulse(index)));
        group.runs_all = !resumes && group.arms.iter().all(|arm| arm.guard.is_none() && !arm.may_not_fit());
        let group = Group { scope: extend(group.scope), tail: resumes, ..group };
        self.group(site, &group, |this, payload| {
            (!resumes).then(|| this.transitions(&group.watch, payload, None, &group.scope, site.span()))
        })
    }

    pub(super) fn terminal(&mut self, site: &mut Site<'_>, cover: &Cover, index: usize) -> Arm {
        let ((branch, route), span) = (&cover.terminals[index], site.span());
        let watch = site.watch(Event::Terminal(index));
        let (label, place, ty, destination) = match route {
            Route::Arms(arms) => {
                let group = site.group(arms, branch.ty(), watch);
                let arm = self.group(site, &group, |this, payload| this.unmatched(site, branch, &group, payload));
                return if site.label.is_some() { arm } else { Arm { body: site.residue(arm.body), ..arm } };
            }
            Route::Survives(label) => (*label, None, branch.ty().cloned(), site.destination),
            Route::Forwards(label, place, target) => (*label, Some(*place), target.ty().cloned(), None),
            Route::Shared(exit) => (
                site.run.exits[*exit].label,
                Some(site.run.exits[*exit].place),
                site.run.exits[*exit].branch.as_ref().and_then(Branch::ty).cloned(),
                None,
            ),
        };
        let payload = branch.ty().map(|ty| self.program.temporary("payload", ty.clone(), span));
        let value = payload.map(|local| self.program.read(local, span));
        let mut body = match route {
            Route::Shared(exit) => {
                let Watch { sources, tag } = &mut site.run.exits[*exit].watch;
                sources.extend(&watch.sources);
                let number = if watch.sources.is_empty() { 0 } else { sources.len() as i128 };
                tag.iter()
                    .map(|&tag| Step::set(self.program.read(tag, span), Expr::int(number, Type::USIZE, span)))
                    .collect()
            }
            _ => self.transitions(&watch, value.as_ref(), destination, &site.scope, span),
        };
        body.push(
            StepKind::Leave { label, branch: place, value: value.zip(ty).map(|(value, ty)| value.converted(&ty)) }
                .at(span),
        );
        Arm { payload, body: site.residue(body) }
    }

    /// The arms that stand at an exit of the run.
    pub(super) fn exit_arm(&mut self, site: &Site<'_>, exit: &Exit) -> Arm {
        let group = site.group(&exit.arms, exit.branch.as_ref().and_then(Branch::ty), exit.watch.clone());
        self.group(site, &group, |this, payload| match &exit.branch {
            Some(branch) => this.unmatched(site, branch, &group, payload),
            None => Some(Block::new()),
        })
    }

    /// What a terminal does when no arm of `group` takes it. `None` where one must.
    fn unmatched(
        &mut self,
        site: &Site<'_>,
        branch: &Branch,
        group: &Group<'_>,
        payload: Option<&Expr>,
    ) -> Option<Block> {
        let span = site.span();
        let catch_all = site.run.exit_of(site.catch_all(Marker::Terminal).as_slice()).map(|exit| &site.run.exits[exit]);
        let (destination, last) = match (branch.need, catch_all) {
            (Need::Required, _) if !group.arms.is_empty() => return None,
            (Need::Required | Need::Panics, _) => (
                None,
                Some(Step::trap(&format!("{} ended in `{}`, which has no arm here", site.title(), branch.name), span)),
            ),
            (Need::Optional, Some(exit)) if site.is_last || site.survivor.is_some() => {
                let leave = StepKind::Leave { label: exit.label, branch: Some(0), value: None };
                (self.destination(site.arms[exit.arms[0]].body.steps.first(), &site.scope), Some(leave.at(span)))
            }
            (Need::Optional, _) => (site.destination, None),
        };
        let mut steps = self.transitions(&group.watch, payload, destination, &site.scope, span);
        steps.extend(last);
        Some(steps)
    }

    fn group(
        &mut self,
        site: &Site<'_>,
        group: &Group<'_>,
        unmatched: impl FnOnce(&mut Self, Option<&Expr>) -> Option<Block>,
    ) -> Arm {
        let span = group.arms.first().map_or(site.span(), |arm| arm.span);
        let is_named =
            |arm: &&ast::Arm| arm.pattern().is_some_and(|pattern| !matches!(pattern.kind, ast::PatternKind::Discard));
        let hint = if group.arms.iter().any(is_named) { "payload" } else { "_" };
        let local = group.payload.clone().map(|ty| self.program.temporary(hint, ty, span));
        let payload = local.map(|local| self.program.read(local, span));
        let role = if site.kind == SiteKind::Builtin { Role::Plain } else { Role::Whole };
        let (mut before, mut arms) = (Block::new(), Vec::new());
        for (at, written) in group.arms.iter().enumerate() {
            let mut scope = group.scope.clone();
            let pattern = self.optional_pattern(written.pattern(), payload.as_ref(), role, &mut scope);
            let mut observed = Block::new();
            if at == 0 || !group.runs_all {
                let seen = if let Pattern::Bind(whole) = pattern {
                    Some(self.program.read(whole, span))
                } else {
                    payload.clone()
                };
                let destination = self.destination(written.body.steps.first(), &scope);
                observed = self.transitions(&group.watch, seen.as_ref(), destination, &scope, written.span);
            }
            // A pattern that takes a Rust value apart leaves nothing whole to observe.
            if matches!(pattern, Pattern::Fields(_) | Pattern::Host(..))
                && group.payload.as_ref().is_some_and(Type::has_host)
                && group.arms.len() == 1
                && written.guard.is_none()
            {
                before.append(&mut observed);
            }
            let arriving = payload.clone().filter(|_| matches!(written.head, ast::Head::Named(_, None)));
            let guard = self.guard(written, &mut scope);
            let body = self.arm_body(site, written, &group.scope, &scope, arriving, group.tail);
            let mut arm = MatchArm { pattern, guard, body };
            arm.body.splice(0..0, observed);
            if site.early
                && site.label.as_ref().is_some_and(|(label, _)| {
                    written.marker == Marker::Terminal && !Exits::of(&arm.body, span).repeats.contains(label)
                })
            {
                arm.body = site.residue(arm.body);
            }
            arms.push(arm);
        }
        let is_total = arms.last().is_some_and(|arm| arm.guard.is_none() && !matches!(arm.pattern, Pattern::Host(..)));
        let otherwise = if is_total { None } else { unmatched(self, payload.as_ref()) };
        if let [MatchArm { pattern: Pattern::Bind(whole), guard: None, body }] = &mut arms[..] {
            return Arm { payload: Some(*whole), body: std::mem::take(body) };
        }
        if group.runs_all && arms.len() > 1 {
            let last = arms.iter().rposition(|arm| !matches!(arm.pattern, Pattern::Ignore)).unwrap_or(0);
            let each = arms.into_iter().enumerate().map(|(at, mut arm)| {
                if let Some(payload) = payload.clone().filter(|_| at < last) {
                    self.give_back(&arm.pattern, payload, &mut arm.body);
                }
                Step::scope(self.program.label(), self.first_match(vec![arm], payload.clone(), None, span), span)
            });
            before.extend(each.collect::<Vec<_>>());
        } else {
            before.extend(self.first_match(arms, payload, otherwise, span));
        }
        Arm { payload: local, body: before }
    }

    /// Moves the Rust values that `pattern` took back into `place`, for the next arm.
    fn give_back(&self, pattern: &Pattern, place: Expr, out: &mut Block) {
        match pattern {
            Pattern::Bind(local) if place.ty.has_host() => {
                let value = self.program.read(*local, self.program[*local].name.span);
                out.push(Step::set(place, value));
            }
            Pattern::Fields(fields) => {
                fields.iter().for_each(|(at, inner)| self.give_back(inner, place.clone().field(*at), out));
            }
            _ => {}
        }
    }

    /// The guard and the body of an arm whose pattern has been bound in `scope`.
    pub fn arm(
        &mut self,
        written: &ast::Arm,
        pattern: Pattern,
        mut scope: Scope,
        arriving: Option<Expr>,
        tail: bool,
    ) -> MatchArm {
        let guard = self.guard(written, &mut scope);
        MatchArm { pattern, guard, body: self.chain(&written.body, &scope, arriving, tail) }
    }

    fn guard(&mut self, written: &ast::Arm, scope: &mut Scope) -> Option<Expr> {
        let guard = self.value(written.guard.as_ref()?, &Type::Bool, scope);
        *scope = scope.assuming(&guard);
        Some(guard)
    }

    /// Runs the first arm that matches. Only where Rust's names or moves are at stake is that a Rust `match`.
    pub fn first_match(
        &mut self,
        mut arms: Vec<MatchArm>,
        value: Option<Expr>,
        otherwise: Option<Block>,
        span: Span,
    ) -> Block {
        let mut is_rusts = arms.iter().any(|arm| matches!(arm.pattern, Pattern::Host(..)));
        if arms.len() + usize::from(otherwise.as_ref().is_some_and(|steps| !steps.is_empty())) > 1 {
            arms.iter_mut().for_each(|arm| {
                arm.pattern.locals_mut(&mut |local| {
                    is_rusts |= self.program[*local].named || self.program[*local].ty.has_host()
                })
            });
        }
        if let Some(value) = value.clone().filter(|_| is_rusts) {
            arms.extend(otherwise.map(|body| MatchArm { pattern: Pattern::Ignore, guard: None, body }));
            return vec![StepKind::Match { value, arms }.at(span)];
        }
        let (mut steps, mut cases) = (Block::new(), Vec::new());
        let mut last = otherwise.unwrap_or_else(|| vec![Step::trap("no arm matches", span)]);
        for MatchArm { pattern, guard, body } in arms {
            if let Some(value) = &value {
                super::patterns::bind(pattern, value.clone(), &mut steps);
            }
            match guard {
                Some(condition) => cases.push(Case { condition, body }),
                None => last = body,
            }
        }
        if cases.is_empty() {
            steps.append(&mut last);
        } else {
            steps.push(StepKind::If { cases, otherwise: last }.at(span));
        }
        steps
    }
}

impl<'s> Site<'s> {
    fn group(&self, arms: &[usize], payload: Option<&Type>, watch: Watch) -> Group<'s> {
        let served = arms.first().and_then(|&arm| self.run.served[arm].as_ref());
        let scope = served.map_or(&self.scope, |served| &served.scope).clone();
        Group {
            arms: arms.iter().map(|&arm| self.arms[arm]).collect(),
            payload: payload.cloned(),

            scope,
            watch,
            tail: self.tail,
            runs_all: false,
        }
    }

    pub(super) fn residue(&self, steps: Block) -> Block {
        if self.early && !steps.is_empty() { vec![StepKind::Residue(steps).at(self.span())] } else { steps }
    }
}
