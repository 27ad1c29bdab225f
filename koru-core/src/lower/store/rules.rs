//! Rules: standing queries that run where they stand, on later inserts, and on `stripe`.

use std::rc::Rc;

use super::code::Code;
use super::layout::Store;
use super::observers::{Observer, Sees};
use super::places::Reading;
use super::plans::Sweep;
use super::queries::sweep;
use super::reach::Change;
use super::{Item, RULE};
use crate::diagnostic::{Diagnostic, nearest};
use crate::ir::{Block, Expr, LocalId, Step, TorId, Type};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::lower::scope::Scope;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::Parser;
use crate::syntax::ast::{self, Marker};

#[derive(Clone)]
pub struct Rule {
    /// Its call.
    span: Span,
    /// `None` if it was refused.
    pub declared: Option<Declared>,
}

#[derive(Clone)]
pub struct Declared {
    pub store: Rc<Store>,
    /// Visits the row at a position.
    pub tor: TorId,
    name: Option<Name>,
    after: Vec<Name>,
    /// The locals of its body that hold the row's handle.
    pub handles: Vec<LocalId>,
    /// Some `insert` is written after it.
    pub sees_inserts: bool,
}

impl Lowerer<'_> {
    pub(super) fn declare_rule(&mut self, item: &Item) {
        let declared = self.checked_rule(item);
        self.state.stores.rules.push(Rule { span: item.call().span, declared });
    }

    fn checked_rule(&mut self, item: &Item) -> Option<Declared> {
        let (call, usage) = (item.call(), "write one arm, `! row r |> ...`");
        let operand = self.declared_names(call, 1, &[], "std/store:rule(store)")?.pop()?;
        self.refuse_extras(call, false);
        let store = self.declared_store(&operand, false, &item.placed.scope)?;
        if store.container().is_none() {
            return self.not_a_container(&store, operand.span, "a rule");
        }
        let is_row = |arm: &ast::Arm| arm.marker == Marker::Effect && arm.name().is_some_and(|name| name.is("row"));
        let arm = match self.configured_arms(item)[..] {
            [] => return self.against_rule(call.span, "this rule has no arm", usage),
            [only] if is_row(&call.arms[only]) => only,
            [wrong] | [_, wrong, ..] => {
                return self.against_rule(call.arms[wrong].span, "a rule cannot have this arm", usage);
            }
        };
        let (mut names, after) = (self.annotated_names(item, "name")?, self.annotated_names(item, "depends_on")?);
        if let [_, second, ..] = &names[..] {
            return self.against_rule(second.span, "a rule has at most one name", "remove this one");
        }
        let name = names.pop();
        let taken =
            self.rules_of(&store).into_iter().find_map(|rule| rule.name.filter(|other| Some(other) == name.as_ref()));
        if let Some((name, first)) = name.as_ref().zip(taken) {
            let message = format!("two rules of {} are named `{name}`", store.title());
            self.report(
                Diagnostic::error(RULE, name.span, message, "rename one of them").note(first.span, "first named here"),
            );
        }
        let triggers = vec![Change::Stripe(store.number)];
        let tor = self.declare_observer((item, arm), &store, Sees::Rule, &[("position", Type::USIZE)], triggers);
        Some(Declared { store, tor, name, after, handles: Vec::new(), sees_inserts: false })
    }

    /// The names in each annotation `word(a, b)` of `item`.
    fn annotated_names(&mut self, item: &Item, word: &str) -> Option<Vec<Name>> {
        let mut names = Vec::new();
        for annotation in item.annotations(word) {
            let list = |parser: &mut Parser| parser.list(false, |parser| parser.name("the name of a rule"));
            match annotation.argument.as_ref().and_then(|argument| Parser::all(argument, list).ok()) {
                Some(listed) if !listed.is_empty() => names.extend(listed),
                _ => {
                    return self.against_rule(
                        annotation.name.span,
                        format!("`{word}` takes the name of a rule"),
                        format!("write `[{word}(dry)]`"),
                    );
                }
            }
        }
        Some(names)
    }

    fn rules_of(&self, store: &Store) -> Vec<Declared> {
        let declared = self.state.stores.rules.iter().filter_map(|rule| rule.declared.as_ref());
        declared.filter(|rule| rule.store.number == store.number).cloned().collect()
    }

    /// The rules that an `insert` at `site` runs. One in a rule's own body comes after that rule.
    pub(super) fn rules_before(&mut self, site: Span, store: &Store) -> Vec<TorId> {
        let stores = &self.state.stores;
        let is_earlier = |rule: &Rule| {
            rule.declared.as_ref().is_some_and(|rule| rule.store.number == store.number)
                && (stores.item_at(rule.span), rule.span) < (stores.item_at(site), site)
        };
        let earlier: Vec<_> = (0..stores.rules.len()).filter(|&at| is_earlier(&stores.rules[at])).collect();
        let mut tors = Vec::new();
        for at in earlier {
            if let Some(rule) = &mut self.state.stores.rules[at].declared {
                rule.sees_inserts = true;
                tors.push(rule.tor);
            }
        }
        tors
    }

    pub(super) fn rule_body(
        &mut self,
        observer: &Observer,
        arm: &ast::Arm,
        position: LocalId,
        scope: &Scope,
    ) -> Option<Block> {
        let visit = self.visit(arm, &observer.store, (position, Reading::Live), None, scope, None)?;
        let mut rules = self.state.stores.rules.iter_mut().filter_map(|rule| rule.declared.as_mut());
        rules.find(|rule| rule.tor == observer.tor)?.handles = visit.handles;
        Some(visit.steps)
    }

    /// The pass that a rule makes when execution reaches it.
    pub(super) fn reach_rule(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        site.give_up();
        self.store_form(site, out, |this, site| {
            match this.state.stores.rules.iter().find(|rule| rule.span == site.span()).cloned() {
                Some(rule) => Some(vec![this.pass(&rule.declared?, rule.span)]),
                None => this.against_rule(
                    site.span(),
                    "a rule stands at top level, or is the whole body of a subflow",
                    "move it there, or write a `std/store:query` here",
                ),
            }
        })
    }

    fn pass(&mut self, rule: &Declared, span: Span) -> Step {
        let (label, position) = (self.program.label(), self.program.temporary("position", Type::USIZE, span));
        let visit = Code::write(&mut self.program, span, |code| {
            _ = code.call(rule.tor, vec![code.program.read(position, span)])
        });
        let pass = Sweep { store: rule.store.clone(), handles: Vec::new(), query: None, rule: Some(rule.tor) };
        self.state.stores.sweeps.insert(label, pass);
        Step::scope(label, vec![sweep(&rule.store, position, visit, span)], span)
    }

    pub(super) fn stripe(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let (store, rows) = this.container_operand(site, "std/store:stripe(store)")?;
            this.refuse_extras(site.call, false);
            this.state.stores.stripes.push((site.span(), store.number));
            Some(Code::write(&mut this.program, site.span(), |code| _ = code.call(rows.stripe, Vec::new())))
        })
    }

    pub(super) fn define_stripes(&mut self) {
        for store in self.state.stores.all.clone() {
            let Some(rows) = store.container() else { continue };
            let rules = self.in_stripe_order(self.rules_of(&store));
            let passes: Block = rules.iter().map(|rule| self.pass(rule, self.program[rule.tor].name.span)).collect();
            self.define(rows.stripe, store.name.span, |_, flow| flow.steps = passes);
        }
    }

    /// Each time, the earliest of `waiting` whose dependencies have finished.
    fn in_stripe_order(&mut self, mut waiting: Vec<Declared>) -> Vec<Declared> {
        let names: Vec<_> = waiting.iter().filter_map(|rule| rule.name.clone()).collect();
        let is_whole = self.state.stores.rules.iter().all(|rule| rule.declared.is_some());
        for unknown in waiting.iter().flat_map(|rule| &rule.after).filter(|name| is_whole && !names.contains(name)) {
            let help = nearest(&unknown.text, &names, format!("name one with `[name({unknown})]`"));
            self.error(RULE, unknown.span, format!("this store has no rule named `{unknown}`"), help);
        }
        let awaited = |rule: &Declared, waiting: &[Declared]| {
            rule.after.iter().find_map(|name| {
                Some((waiting.iter().position(|other| other.name.as_ref() == Some(name))?, name.clone()))
            })
        };
        let mut ordered = Vec::new();
        while let Some(ready) = waiting.iter().position(|rule| awaited(rule, &waiting).is_none()) {
            ordered.push(waiting.remove(ready));
        }
        // Each rule that is left awaits another, so a walk as long as their number ends on a cycle.
        let path =
            std::iter::successors((!waiting.is_empty()).then_some(0), |&at| Some(awaited(&waiting[at], &waiting)?.0));
        let first = path.skip(waiting.len()).take(waiting.len()).min();
        if let Some((_, name)) = first.and_then(|first| awaited(&waiting[first], &waiting)) {
            self.error(
                RULE,
                name.span,
                format!("this rule waits for itself, through `{name}`"),
                "remove one dependency of the cycle",
            );
        }
        ordered
    }
}
