//! The places where taps may observe a call.

use super::Lowerer;
use super::forms::{Site, library_form};
use super::scope::{Scope, Within};
use crate::ir::{Block, Comparison, Contract, Event, Expr, LocalId, Op, Step, StepKind, TorId, Transition, Type};
use crate::source::Span;

/// The calls whose transitions lead to one group of arms.
#[derive(Clone, Default)]
pub(super) struct Watch {
    pub sources: Vec<(TorId, Event)>,
    /// Holds the position in `sources`, from 1, of the call that has ended.
    pub tag: Option<LocalId>,
}

impl Site<'_> {
    pub(super) fn watch(&self, event: Event) -> Watch {
        Watch { sources: self.observed.iter().map(|&tor| (tor, event)).collect(), tag: None }
    }
}

impl Lowerer<'_> {
    /// Whether `tor` only stands for a library call that lowering writes out, whose branches may differ at each call.
    pub(super) fn is_form(&self, tor: TorId) -> bool {
        library_form(&self.program[self.program[tor].module].name, &self.program[tor].name.key).is_some()
    }

    /// Tells taps the contract that a form has at `site`.
    pub(super) fn observe_as(&mut self, site: &mut Site<'_>, contract: &Contract) {
        if let Some(form) = site.observed.filter(|&tor| self.is_form(tor)) {
            let here = self.program.declare(
                self.program[form].name.clone(),
                self.program[form].module,
                contract.clone().into(),
            );
            site.observed = Some(here);
        }
    }

    /// Where taps see the end of a call that has no terminals.
    pub(super) fn return_transition(
        &mut self,
        site: &Site<'_>,
        result: Option<&Expr>,
        destination: Option<TorId>,
    ) -> Block {
        self.transitions(&site.watch(Event::Return), result, destination, &site.scope, site.span())
    }

    pub(super) fn transitions(
        &self,
        watch: &Watch,
        payload: Option<&Expr>,
        destination: Option<TorId>,
        scope: &Scope,
        span: Span,
    ) -> Block {
        let in_observer = scope.within == Within::Observer;
        let step = |(at, &(source, event)): (usize, &(TorId, Event))| {
            let step =
                StepKind::Transition(Transition { source, event, payload: payload.cloned(), destination, in_observer })
                    .at(span);
            let Some(tag) = watch.tag else { return step };
            let ended = self
                .program
                .read(tag, span)
                .binary(Op::Compare(Comparison::Eq), Expr::int(at as i128 + 1, Type::USIZE, span));
            Step::branch(ended, vec![step], Block::new())
        };
        watch.sources.iter().enumerate().map(step).collect()
    }
}
