//! Arms that serve several calls of a run: what they see, and where a terminal's arms stand so as to stand once.

use super::Lowerer;
use super::coverage::Route;
use super::forms::{Run, Site};
use super::scope::Scope;
use super::transitions::Watch;
use crate::ir::{Branch, Expr, LabelId, LocalId, Type};

/// How the first call that an arm serves sees it.
#[derive(Clone)]
pub(super) struct Served {
    pub scope: Scope,
    payload: Option<Type>,
    exit: Option<usize>,
}

/// Terminal arms that stand once, after a scope that every call which they serve leaves.
pub(super) struct Exit {
    pub label: LabelId,
    /// The branch of that scope that it is.
    pub place: usize,
    pub arms: Vec<usize>,
    /// `None` for the catch-all.
    pub branch: Option<Branch>,
    pub watch: Watch,
}

impl Exit {
    pub fn tag(&self) -> Option<LocalId> {
        self.watch.tag
    }
}

impl Run {
    /// The exit at which the group `arms` stands.
    pub fn exit_of(&self, arms: &[usize]) -> Option<usize> {
        self.served[*arms.first()?].as_ref()?.exit
    }

    fn open_exit(&mut self, label: LabelId, arms: Vec<usize>, branch: Option<Branch>, tag: Option<LocalId>) -> usize {
        let exit = self.exits.len();
        let place = self.exits.last().filter(|last| last.label == label).map_or(0, |last| last.place + 1);
        self.served[arms[0]].iter_mut().for_each(|served| served.exit = Some(exit));
        self.exits.push(Exit { label, place, arms, branch, watch: Watch { sources: Vec::new(), tag } });
        exit
    }
}

impl Lowerer<'_> {
    pub(super) fn serve(&mut self, site: &mut Site<'_>, arm: usize, payload: Option<&Type>) {
        let Some(first) = &site.run.served[arm] else {
            site.run.served[arm] = Some(Served { scope: site.scope.clone(), payload: payload.cloned(), exit: None });
            return;
        };
        let shown = |ty: Option<&Type>| ty.map_or("no payload".into(), |ty| format!("`{ty}`"));
        if !first.payload.as_ref().zip(payload).map_or(first.payload.is_none() && payload.is_none(), |(a, b)| a.same(b))
        {
            let message = format!(
                "this arm gets {} from an earlier call and {} from {}",
                shown(first.payload.as_ref()),
                shown(payload),
                site.title()
            );
            self.error(
                "KORU031",
                site.arms[arm].span,
                message,
                "give each call its own arm, by nesting the later call under the earlier one",
            );
        }
    }

    pub(super) fn open_catch_all(&mut self, site: &mut Site<'_>, arm: usize, is_needed: bool) {
        let is_new = site.run.served[arm].is_none();
        self.serve(site, arm, None);
        if (is_new || is_needed) && site.run.exit_of(&[arm]).is_none() {
            site.run.open_exit(self.program.label(), vec![arm], None, None);
        }
    }

    /// A stage's arms may serve later calls too, so they go to an exit. The exits that one call opens share `label`.
    pub(super) fn route(
        &mut self,
        site: &mut Site<'_>,
        branch: &Branch,
        arms: Vec<usize>,
        is_stage: bool,
        label: &mut Option<LabelId>,
    ) -> Route {
        if let Some(open) = site.run.exit_of(&arms) {
            return Route::Shared(open);
        }
        if !is_stage || arms.is_empty() {
            return Route::Arms(arms);
        }
        let label = *label.get_or_insert_with(|| self.program.label());
        let tag = self.state.tapped.then(|| self.program.temporary("stage", Type::USIZE, site.span()));
        Route::Shared(site.run.open_exit(label, arms, Some(branch.clone()), tag))
    }
}

impl Site<'_> {
    /// Lets the arms named `branch` rely on `condition`.
    pub(super) fn assume_in(&mut self, branch: &str, condition: &Expr) {
        for (arm, served) in self.arms.iter().zip(&mut self.run.served) {
            if let Some(served) = served.as_mut().filter(|_| arm.name().is_some_and(|name| name.is(branch))) {
                served.scope = served.scope.assuming(condition);
            }
        }
    }
}
