//! The one coverage rule: which arms serve which branch of a call, and whether that is enough.

use super::Lowerer;
use super::forms::{Site, SiteKind};
use super::scope::Within;
use crate::diagnostic::Diagnostic;
use crate::ir::{Branch, Contract, Effect, LabelId, Need};
use crate::syntax::ast::{self, Marker, PatternKind};

/// Where each branch of one call leads.
pub struct Cover {
    pub(super) effects: Vec<(Effect, Vec<usize>)>,
    pub(super) terminals: Vec<(Branch, Route)>,
}

pub(super) enum Route {
    /// To these arms of the run, which may be none.
    Arms(Vec<usize>),
    /// To an exit of the run, where arms that several calls share stand once.
    Shared(usize),
    /// On to the next call.
    Survives(LabelId),
    /// To this branch of the owner.
    Forwards(LabelId, usize, Branch),
}

impl Cover {
    /// Whether reaching this terminal runs anything.
    pub fn has_terminal(&self, terminal: usize) -> bool {
        !matches!(&self.terminals[terminal].1, Route::Arms(arms) if arms.is_empty())
    }
}

/// Whether rustc, not Koru, judges what the arm matches.
pub fn has_rust_pattern(arm: &ast::Arm) -> bool {
    arm.pattern().is_some_and(|pattern| matches!(pattern.kind, PatternKind::Rust))
}

impl Lowerer<'_> {
    /// Shares the arms of the run out among the branches of `contract`, and reports what is missing.
    pub fn cover(&mut self, site: &mut Site<'_>, contract: &Contract) -> Cover {
        self.observe_as(site, contract);
        let branches = &contract.ending.branches;
        let is_stage = !site.is_last && branches.iter().any(|branch| branch.need == Need::Required);
        let takes_effects = site.is_last || site.kind != SiteKind::Builtin;
        let takes_terminals = site.is_last || is_stage && site.kind != SiteKind::Builtin;
        site.run.declared.extend(contract.effects.iter().map(|effect| (effect.pulse.name.clone(), Marker::Effect)));
        site.run
            .declared
            .extend(branches.iter().filter(|_| takes_terminals).map(|branch| (branch.name.clone(), Marker::Terminal)));

        let mut missing = Vec::new();
        let mut effects = Vec::new();
        for effect in &contract.effects {
            let arms = if takes_effects { self.effect_group(site, effect) } else { Vec::new() };
            if arms.is_empty() && !effect.is_optional() {
                missing.push((Marker::Effect, &effect.pulse));
            }
            effects.push((effect.clone(), arms));
        }
        let groups: Vec<_> = branches
            .iter()
            .map(|branch| if takes_terminals { self.terminal_group(site, branch) } else { Vec::new() })
            .collect();
        let catch_all = site.catch_all(Marker::Terminal).filter(|_| takes_terminals && !branches.is_empty());
        let is_caught = |at: usize| catch_all.is_some() && branches[at].need == Need::Optional;
        if let Some(arm) = catch_all {
            let can_miss = |at: usize| {
                is_caught(at)
                    && groups[at].iter().all(|&arm| site.arms[arm].guard.is_some() || has_rust_pattern(site.arms[arm]))
            };
            let is_needed = (0..branches.len()).any(can_miss);
            self.open_catch_all(site, arm, is_needed);
        }
        let unarmed: Vec<_> = (0..branches.len())
            .filter(|&at| groups[at].is_empty() && branches[at].need != Need::Panics && !is_caught(at))
            .collect();
        let onward = self.onward(site, branches, &unarmed, is_stage);
        if is_stage && onward.is_none() {
            self.report_stage(site, branches, &unarmed);
        } else {
            let is_missing = |at: &&usize| {
                branches[**at].need == Need::Required && onward.as_ref().is_none_or(|(taken, _)| taken != *at)
            };
            missing.extend(unarmed.iter().filter(is_missing).map(|&at| (Marker::Terminal, &branches[at])));
        }
        self.report_missing(site, &missing);

        let mut label = None;
        let mut terminals: Vec<_> = branches
            .iter()
            .zip(groups)
            .map(|(branch, arms)| (branch.clone(), self.route(site, branch, arms, is_stage, &mut label)))
            .collect();
        if let Some((at, route)) = onward {
            terminals[at].1 = route;
        }
        site.run.has_stage |= is_stage;
        Cover { effects, terminals }
    }

    /// The one unarmed terminal that goes on to the next call, or to the owner.
    fn onward(
        &mut self,
        site: &mut Site<'_>,
        branches: &[Branch],
        unarmed: &[usize],
        is_stage: bool,
    ) -> Option<(usize, Route)> {
        let required: Vec<_> = unarmed.iter().copied().filter(|&at| branches[at].need == Need::Required).collect();
        let lenient = !is_stage || self.may_omit_arms(site);
        let &[at] = (if lenient && !required.is_empty() { &required[..] } else { unarmed }) else { return None };
        let branch = &branches[at];
        if is_stage {
            let label = self.program.label();
            site.survivor = Some((label, branch.ty().cloned()));
            return Some((at, Route::Survives(label)));
        }
        let owner = site.scope.finishing_owner().filter(|_| site.is_last && site.run.has_stage)?;
        let place = owner.ending.position(&branch.name)?;
        let target = &owner.ending.branches[place];
        let fits = branch
            .ty()
            .zip(target.ty())
            .map_or(branch.payload.is_none() && target.payload.is_none(), |(a, b)| a.same(b));
        fits.then(|| (at, Route::Forwards(owner.label, place, target.clone())))
    }

    pub(super) fn may_omit_arms(&self, site: &Site<'_>) -> bool {
        site.scope.within == Within::Test || self.namespace(site.scope.module).prototype
    }

    fn effect_group(&mut self, site: &mut Site<'_>, effect: &Effect) -> Vec<usize> {
        let arms = site.arms_for(&effect.pulse.name, Marker::Effect);
        let resumes = !effect.resume.is_void();
        self.check_group(
            site,
            &effect.pulse,
            &arms,
            resumes,
            resumes || arms.iter().any(|&arm| site.arms[arm].guard.is_some()),
        );
        let Some(catch_all) = site.catch_all(Marker::Effect) else { return arms };
        self.serve(site, catch_all, None);
        if arms.is_empty() && effect.is_optional() && !resumes { vec![catch_all] } else { arms }
    }

    fn terminal_group(&mut self, site: &mut Site<'_>, branch: &Branch) -> Vec<usize> {
        let arms = site.arms_for(&branch.name, Marker::Terminal);
        self.check_group(site, branch, &arms, branch.need == Need::Required, true);
        arms
    }

    /// `must_match` says that some arm has to run, and `exclusive` that only the first match does.
    fn check_group(&mut self, site: &mut Site<'_>, branch: &Branch, arms: &[usize], must_match: bool, exclusive: bool) {
        arms.iter().for_each(|&arm| self.serve(site, arm, branch.ty()));
        let arms: Vec<_> = arms.iter().map(|&arm| site.arms[arm]).collect();
        let Some(last) = arms.last().filter(|_| !arms.iter().any(|arm| has_rust_pattern(arm))) else { return };
        let head = format!("{} {}", last.marker.symbol(), branch.name);
        let unguarded: Vec<_> = arms.iter().filter(|arm| arm.guard.is_none()).collect();
        match unguarded[..] {
            [] if must_match => self.error(
                "KORU050",
                site.span(),
                format!("every arm for `{head}` has a guard, so none may match"),
                format!("add an unguarded `{head}` arm after them"),
            ),
            [first, second, ..] if exclusive => {
                let code = if last.marker == Marker::Terminal { "KORU028" } else { "KORU051" };
                let fault = Diagnostic::error(
                    code,
                    second.span,
                    format!("this second unguarded arm for `{head}` can never run"),
                    "give one of them a `when` guard, or merge them",
                );
                self.report(fault.note(first.span, "this arm takes everything"));
            }
            [only] if last.guard.is_some() => self.error(
                "KORU053",
                only.span,
                format!("this unguarded arm hides the guarded `{head}` arms after it"),
                "move it below them",
            ),
            _ if last.body.is_discard()
                && branch.need == Need::Optional
                && site.catch_all(last.marker).is_none()
                && !(site.kind == SiteKind::Builtin && branch.name.is("else")) =>
            {
                let code = if last.marker == Marker::Terminal { "KORU054" } else { "KORU037" };
                self.error(
                    code,
                    last.span,
                    format!("`{head}` is optional, and this arm does nothing"),
                    "remove the arm",
                );
            }
            _ => {}
        }
    }
}
