//! Transforms at the top level, whose code may hold any items.

use std::collections::HashMap;
use std::rc::Rc;

use super::inserting::as_one_flow;
use super::transforms::note_call;
use crate::ir::{Block, Fragment, FragmentKind, Type};
use crate::lower::scope::{OwnerKind, Scope, Within};
use crate::lower::{Lowerer, Placed};
use crate::source::Span;
use crate::syntax::Parser;
use crate::syntax::ast::{self, ItemKind, Qualified};

/// Calls are told apart by their address, which is never read.
#[derive(Default)]
pub(super) struct TopLevel {
    /// The call whose fragment is to be caught instead of inserted.
    pub wanted: Option<*const ast::Call>,
    /// That fragment, its scope, and the calls that the transform deferred.
    pub caught: Option<(Rc<Fragment>, Scope, Block)>,
    /// The calls that stay as statements only to run what they deferred.
    pub deferred: HashMap<*const ast::Call, Block>,
    /// The tokens of each fragment that gave items, and its call.
    origins: Vec<(Span, Span)>,
}

impl Lowerer<'_> {
    /// Expands the top-level transforms among the items from number `first` on.
    pub fn expand_item_transforms(&mut self, first: usize) {
        self.state.tapped |= self.state.fragments.answers.has_taps;
        let (was_tapped, mut at) = (self.state.tapped, first);
        while let Some(placed) = self.state.items.get(at).cloned() {
            let Some(call) = lone_call(&placed.item).filter(|call| self.gives_source(call, &placed.scope)) else {
                at += 1;
                continue;
            };
            let (fragment, around, deferred) = match self.catch(&placed, call) {
                Some((fragment, around, _)) if !self.holds_items(&fragment, &around, call.span) => {
                    at += 1;
                    continue;
                }
                Some(caught) => caught,
                None => {
                    // It may have been meant to declare tors.
                    self.state.broken = true;
                    self.state.items.remove(at);
                    continue;
                }
            };
            let count = self.add_generated(&fragment, &around, call.span);
            if deferred.is_empty() {
                self.state.items.remove(at);
                self.state.declaring.extend((!placed.generated).then(|| placed.clone()));
            } else {
                self.state.fragments.top_level.deferred.insert(call, deferred);
                at += 1;
            }
            self.state.items[at..].rotate_right(count);
        }
        // The flows that the transforms reached were lowered without places for taps.
        self.state.fragments.answers.found_taps |= self.state.tapped && !was_tapped;
    }

    /// Whether `call` is that of a transform of this unit which gives a `Source`.
    fn gives_source(&mut self, call: &ast::Call, scope: &Scope) -> bool {
        let ast::Callee::Named(callee @ Qualified { module, name }) = &call.callee else { return false };
        let home = module.as_ref().map_or(Some(scope.module), |module| self.find_module(module, scope.module));
        let tor = match self.inserted_target(callee, scope) {
            Some(crate::lower::targets::Target::Tor(tor)) => Some(tor),
            _ => home.and_then(|home| self.namespace(home).tors.get(&name.key).copied()),
        };
        let gives = |tor: crate::ir::TorId| {
            self.program[tor].contract.ending.types().any(|ty| *ty == Type::Fragment(FragmentKind::Source))
        };
        tor.is_some_and(|tor| self.is_transform(tor) && gives(tor))
    }

    /// Evaluates the transform that `placed` calls.
    fn catch(&mut self, placed: &Placed, call: &ast::Call) -> Option<(Rc<Fragment>, Scope, Block)> {
        let ItemKind::Flow(chain) = &placed.item.kind else { return None };
        let mut scope =
            placed.scope.owned_by(self.program.label(), OwnerKind::Statement, "this flow".into(), Default::default());
        scope.within = Within::Statement;
        let outer = self.state.fragments.top_level.wanted.replace(call);
        self.item(|this| this.item_chain(chain, &scope));
        self.state.fragments.top_level.wanted = outer;
        self.state.fragments.top_level.caught.take()
    }

    /// Whether `fragment` is anything but one flow, which is inserted like any other.
    fn holds_items(&mut self, fragment: &Fragment, around: &Scope, span: Span) -> bool {
        let Some((tokens, scope)) = self.enter(fragment, around, span) else { return true };
        let Some(chain) = as_one_flow(&tokens) else { return true };
        let inserted = |step: &ast::Step| self.inserted_source(step.call()?, &scope);
        match &chain.steps[..] {
            [] => true,
            [only] => match inserted(only) {
                Some(inner) => self.holds_items(&inner, &scope, span),
                None => only.call().is_some_and(|call| is_alone(call) && self.gives_source(call, &scope)),
            },
            _ => false,
        }
    }

    /// Declares the items of `fragment`, puts them after all others, and counts them.
    fn add_generated(&mut self, fragment: &Fragment, around: &Scope, call: Span) -> usize {
        let first = self.state.items.len();
        self.inserted_code(call, |this| {
            this.add_fragment(fragment, around, call);
            let tors = this.program.tors.len();
            this.declare_items(first);
            let generator = around.expansion.as_ref().map_or(call, |expansion| expansion.call);
            let declared = this.program.tors[tors..].iter().map(|tor| ((tor.module, tor.name.key.clone()), generator));
            this.state.fragments.generated.extend(declared);
            this.choose_implementations(first);
        });
        self.state.items.len() - first
    }

    fn add_fragment(&mut self, fragment: &Fragment, around: &Scope, call: Span) {
        let Some((tokens, scope)) = self.enter(fragment, around, call) else { return };
        let mut scope = self.without_bindings(&scope);
        scope.within = Within::Declaration;
        let (known, first) = (self.faults.len(), self.state.items.len());
        let unit = Parser::unit(&tokens, self.faults);
        self.state.broken |= self.faults.len() > known;
        self.state.fragments.top_level.origins.push((tokens.span(), call));
        self.add_items(unit, &scope, true);
        for mut placed in self.state.items.split_off(first) {
            if let Some(inner) = lone_call(&placed.item).and_then(|step| self.inserted_source(step, &placed.scope)) {
                self.add_fragment(&inner, &scope, call);
                continue;
            }
            if let Some(expansion) = &placed.scope.expansion {
                placed.module = expansion.caller;
            }
            self.state.items.push(placed);
        }
    }

    /// Ties each fault in a generated item to the calls that generated such items.
    pub(super) fn note_generating_calls(&mut self) {
        for fault in self.faults.iter_mut().filter(|fault| fault.notes.is_empty()) {
            let at = fault.span;
            let origins = self.state.fragments.top_level.origins.iter();
            let holding = origins
                .filter(|(tokens, _)| tokens.source == at.source && tokens.start <= at.start && at.end <= tokens.end);
            holding.for_each(|&(_, call)| note_call(fault, call));
        }
    }
}

/// The call that is all of `item`.
fn lone_call(item: &ast::Item) -> Option<&ast::Call> {
    let ItemKind::Flow(ast::Chain { steps }) = &item.kind else { return None };
    steps.first()?.call().filter(|call| steps.len() == 1 && is_alone(call))
}

fn is_alone(call: &ast::Call) -> bool {
    call.bind.is_none() && call.arms.iter().all(|arm| arm.marker == ast::Marker::Effect)
}
