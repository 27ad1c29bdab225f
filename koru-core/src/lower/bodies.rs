//! The flows of a unit: implementations, top-level statements and tests.

use std::collections::HashSet;
use std::rc::Rc;

use super::modules::MAIN;
use super::scope::{OwnerKind, Role, Scope, Within};
use super::targets::Target;
use super::{Lowerer, Placed};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    self, Block, Body, CallGraph, Contract, Ending, Flow, LabelId, Linkage, Step, StepKind, Test, TorId, Type,
};
use crate::name::Name;
use crate::syntax::ast::{self, ItemKind};
use crate::syntax::{Parser, Snippet};

/// A flow that is lowered when it is first needed.
pub struct Pending {
    pub implementation: Rc<ast::Implementation>,
    pub scope: Scope,
}

impl Lowerer<'_> {
    /// Lowers all that the unit's own modules hold, and the flows of libraries and other blocks that those call.
    pub fn lower_bodies(&mut self) {
        for placed in self.state.items.clone() {
            match &placed.item.kind {
                ItemKind::Tap(tap) if !self.program[placed.module].foreign => self.lower_tap(tap, &placed),
                ItemKind::Test { name, body } => self.lower_test(name, body, &placed),
                _ => {}
            }
        }
        self.lower_statements();
        // The library's flows wait for a call, but the call of a discharger is inserted after lowering.
        let is_wanted = |tor: &TorId| match self.program.is_library(*tor) {
            true => self.program[*tor].mark("!").is_some(),
            false => !self.program[self.program[*tor].module].foreign,
        };
        let wanted: Vec<_> = self.program.tor_ids().filter(is_wanted).collect();
        wanted.into_iter().for_each(|tor| self.ensure_body(tor));
    }

    /// Lowers the flows that calls have asked for, then settles what depends on all calls being known.
    pub fn finish_bodies(&mut self) {
        self.lower_needed();
        if self.state.embedded && self.program.main.is_none() {
            for tor in self.namespace(MAIN).tors.values().copied().collect::<Vec<_>>() {
                let entry = &mut self.program[tor];
                let takes_syntax = entry.contract.params.iter().any(|param| matches!(param.slot.ty, Type::Fragment(_)));
                if entry.mark("comptime").is_none()
                    && !takes_syntax
                    && (self.state.broken || !self.state.lost.is_empty() || !matches!(entry.body, Body::Missing))
                {
                    entry.linkage = Linkage::Exported;
                }
            }
        }
        // A test may mock what has no implementation, so only the calls that the program can reach count then.
        let mut unimplemented = std::mem::take(&mut self.state.unimplemented);
        if !self.program.tests.is_empty() && !unimplemented.is_empty() {
            let mut entries = self.program.entries();
            entries.retain(|&entry| self.program.tests.iter().all(|test| test.tor != entry));
            entries.extend(self.program.observers.iter().map(|observer| observer.body));
            let reached: HashSet<_> = CallGraph::of(&self.program).reachable(entries, |_| true).into_iter().collect();
            unimplemented.retain(|(caller, fault)| {
                fault.code != "KORU047" || caller.is_none_or(|caller| reached.contains(&caller))
            });
        }
        self.faults.extend(unimplemented.into_iter().map(|(_, fault)| fault));
    }

    /// Asks for the flow of `tor`, which a call will run.
    pub fn needed(&mut self, tor: TorId) -> TorId {
        self.state.needed.extend([tor].into_iter().chain(self.program[tor].walked));
        tor
    }

    /// Lowers each flow that a call has asked for, and those that they ask for in turn.
    pub fn lower_needed(&mut self) {
        while let Some(tor) = self.state.needed.pop() {
            self.ensure_body(tor);
        }
    }

    /// Lowers the flow of `tor` now, if it is still pending.
    pub fn ensure_body(&mut self, tor: TorId) {
        let Some(Pending { implementation, scope }) = self.state.pending.remove(&tor) else { return };
        let ast::Body::Flow(chain) = &implementation.body else { return };
        let (known, unimplemented, span) =
            (self.faults.len(), self.state.unimplemented.len(), implementation.tor.span());
        let (contract, title) = (self.program[tor].contract.clone(), format!("`{}`", self.program[tor].name));
        self.define(tor, span, |this, flow| {
            let mut scope = scope.owned_by(flow.label, OwnerKind::Tor, title.clone(), contract.ending.clone());
            (scope.within, scope.opaque) = (Within::Tor(tor, flow.label), this.program[tor].mark("opaque").is_some());
            for (param, &local) in contract.params.iter().zip(&flow.params) {
                scope = scope.binding(param.name.clone(), this.program.read(local, span), Role::Parameter);
            }
            flow.steps = this.item(|this| {
                let steps = this.item_chain(chain, &scope);
                this.check_ends(&steps, &contract.ending, &title, span);
                steps
            });
        });
        // Another block reports its own faults. Here its flow is only a chance to inline or fold.
        if self.program[self.program[tor].module].foreign {
            let is_whole = self.faults.drain(known..).all(|fault| !fault.is_error())
                & self.state.unimplemented.drain(unimplemented..).next().is_none();
            if !is_whole {
                self.program[tor].body = Body::Missing;
            }
        }
    }

    /// Gives `tor` the flow that `write` fills in.
    pub fn define(&mut self, tor: TorId, span: crate::source::Span, write: impl FnOnce(&mut Self, &mut Flow)) {
        let (outer, known) = (self.state.current.replace(tor), self.faults.len());
        let mut flow = self.program.empty_flow(tor, span);
        write(self, &mut flow);
        if self.faults[known..].iter().any(Diagnostic::is_error) {
            self.state.faulty.insert(tor);
        }
        (self.program[tor].body, self.state.current) = (Body::Flow(flow), outer);
    }

    fn lower_statements(&mut self) {
        let is_statement = |placed: &&Placed| {
            matches!(placed.item.kind, ItemKind::Flow(_))
                && self.variants_block(placed).is_none()
                && !self.program[placed.module].foreign
        };
        let mut statements: Vec<_> = self.state.items.iter().filter(is_statement).cloned().collect();
        statements.sort_by_key(|placed| self.state.finished.iter().position(|&module| module == placed.module));
        let last = statements.last().filter(|placed| placed.module == MAIN);
        if self.state.embedded && last.is_none() {
            if let Some(first) = statements.first() {
                self.error(
                    "PARSE003",
                    first.item.tokens.span(),
                    "this statement would never run, since the block that imports it has no flow",
                    "move it into a tor",
                );
            }
            return;
        }
        let span = last.map_or_else(Default::default, |placed| placed.item.tokens.span());
        let gives = self.state.embedded
            && last.is_some_and(|placed| matches!(&placed.item.kind, ItemKind::Flow(chain) if self.gives_value(chain)));
        let ending = if gives { Ending::result(Type::Inferred) } else { Ending::default() };
        let main = self.program.declare(
            Name::new("main", span),
            MAIN,
            Rc::new(Contract { ending: ending.clone(), ..Contract::default() }),
        );
        self.program.main = Some(main);
        self.define(main, span, |this, flow| {
            for (at, placed) in statements.iter().enumerate() {
                let owner = (gives && at + 1 == statements.len()).then_some((flow.label, &ending));
                flow.steps.extend(this.statement(placed, Within::Statement, owner));
            }
            own_texts_alike(flow);
        });
    }

    /// Whether a path through `chain` has a `->` that answers the statement itself.
    fn gives_value(&self, chain: &ast::Chain) -> bool {
        chain.steps.iter().any(|step| match &step.kind {
            ast::StepKind::Return(_) => true,
            ast::StepKind::Group(inner) => self.gives_value(inner),
            ast::StepKind::Call(call) => {
                let is_builtin = matches!(&call.callee, ast::Callee::Named(name) if name.module.as_ref().map_or(super::builtins::form(&name.name.key).is_some(), |module| module.is("std/store") || module.is("std/grid")));
                let answers_here = |arm: &&ast::Arm| (is_builtin || arm.marker == ast::Marker::Terminal) && self.is_configured(&arm.attributes);
                call.returned.is_some() || call.arms.iter().filter(answers_here).any(|arm| self.gives_value(&arm.body))
            }
            ast::StepKind::Jump { .. } | ast::StepKind::Discard | ast::StepKind::Finish { .. } => false,
        })
    }

    /// One top-level flow. `owner` is there if it gives the value of the block.
    fn statement(&mut self, placed: &Placed, within: Within, owner: Option<(LabelId, &Ending)>) -> Block {
        let ItemKind::Flow(chain) = &placed.item.kind else { return Block::new() };
        let (span, title) = (placed.item.tokens.span(), "this flow");
        let (label, ending) =
            owner.map_or_else(|| (self.program.label(), Ending::default()), |(label, ending)| (label, ending.clone()));
        let mut scope = placed.scope.owned_by(label, OwnerKind::Statement, title.into(), ending.clone());
        (scope.within, scope.opaque) =
            (within, placed.item.annotations.iter().any(|annotation| annotation.name.is("opaque")));
        self.item(|this| {
            let steps = this.item_chain(chain, &scope);
            this.check_ends(&steps, &ending, title, span);
            if owner.is_some() { steps } else { vec![Step::scope(label, steps, span)] }
        })
    }

    fn lower_test(&mut self, name: &Name, body: &Snippet, placed: &Placed) {
        if self.find_module(&Name::new("std/testing", name.span), placed.module).is_none() {
            return self.error("KORU040", name.span, "`test` is part of `std/testing`", "add `import std/testing`");
        }
        let tor = self.program.declare(Name::new("test", name.span), placed.module, Rc::default());
        let attributes = placed.item.attributes.clone();
        self.program[tor].rust = Rc::new(ir::RustFacts { attributes, ..ir::RustFacts::default() });
        let mut mocks: Vec<(TorId, TorId)> = Vec::new();
        let unit = Parser::unit(body, self.faults);
        self.define(tor, name.span, |this, flow| {
            for item in unit.items {
                let placed = Placed { item: Rc::new(item), ..placed.clone() };
                match &placed.item.kind {
                    ItemKind::Flow(_) => flow.steps.extend(this.statement(&placed, Within::Test, None)),
                    ItemKind::Implementation(mock) => {
                        let made = this.mock(mock, &placed);
                        if made.is_some_and(|(mocked, _)| mocks.iter().any(|(other, _)| *other == mocked)) {
                            this.error(
                                "KORU113",
                                mock.tor.span(),
                                format!("`{}` is mocked twice in this test", mock.tor),
                                "remove one of the mocks",
                            );
                        }
                        mocks.extend(made);
                    }
                    _ => this.error(
                        "PARSE003",
                        placed.item.tokens.span(),
                        "a test holds only mocks and flows",
                        "move this out of the test",
                    ),
                }
            }
        });
        self.program.tests.push(Test { name: name.to_string(), span: name.span, tor, mocks, copies: Vec::new() });
    }

    fn mock(&mut self, mock: &Rc<ast::Implementation>, placed: &Placed) -> Option<(TorId, TorId)> {
        let mut scope = placed.scope.clone();
        scope.within = Within::Test;
        match self.target(&ast::Callee::Named(mock.tor.clone()), &scope) {
            Target::Tor(mocked) if self.is_transform(mocked) => self.error(
                "KORU314",
                mock.tor.span(),
                format!("`{}` is a transform, so it cannot be mocked", mock.tor),
                "mock the tors that its code calls",
            ),
            Target::Tor(mocked) => {
                let stand_in = self.program.variant_of(mocked);
                let entry = &mut self.program[stand_in];
                entry.marks.retain(|mark| mark.name.is("opaque"));
                (entry.module, entry.linkage, entry.walked) = (placed.module, Linkage::Internal, None);
                self.implement(stand_in, mock, placed, false);
                return Some((self.by_any_path(mocked), stand_in));
            }
            Target::Unknown(fault) => self.faults.extend(fault.map(|fault| *fault)),
            _ => self.error(
                "KORU040",
                mock.tor.span(),
                format!("`{}` is built in, so it cannot be mocked", mock.tor),
                "mock the tor that calls it",
            ),
        }
        None
    }
}

/// A block's value has one Rust type, so if one path gives a text that it built, every text is a `koru::Str`.
fn own_texts_alike(flow: &mut Flow) {
    let builds = |step: &Step| matches!(&step.kind, StepKind::Leave { label, value: Some(value), .. } if *label == flow.label && value.ty == Type::OWNED_TEXT);
    if ir::any_step(&flow.steps, builds) {
        ir::each_step_mut(&mut flow.steps, &mut |step| match &mut step.kind {
            StepKind::Leave { label, value: Some(value), .. }
                if *label == flow.label && value.ty == Type::LENT_TEXT =>
            {
                *value = value.clone().converted(&Type::OWNED_TEXT)
            }
            _ => {}
        });
    }
}
