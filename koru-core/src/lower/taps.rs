//! Taps. Each observer is checked once, where it is written, and becomes a tor for the tap pass to splice.

use std::rc::Rc;

use super::scope::{OwnerKind, Role, Scope, Within};
use super::targets::Target;
use super::{Lowerer, Placed};
use crate::diagnostic::{listed, nearest};
use crate::ir::{
    Block, Contract, Ending, Event, Expr, Field, Observer, Param, Pattern, Sees, Slot, TorId, TorPattern, Type,
};
use crate::name::Name;
use crate::syntax::ast::{self, Head, Marker, PatternKind, Qualified};

/// Each metatype has the fields of the one before it, and these.
const METATYPES: [(&str, &[&str]); 3] =
    [("Transition", &["source", "branch", "destination"]), ("Profile", &["timestamp_ns"]), ("Audit", &["payload"])];

fn metatype(name: &Name) -> Option<Type> {
    let last = METATYPES.iter().position(|(known, _)| name.is(known))?;
    let field = |field: &&str| {
        Field::new(Name::new(field, name.span), if *field == "timestamp_ns" { Type::I64 } else { Type::LENT_TEXT })
    };
    Some(Type::record(METATYPES[..=last].iter().flat_map(|(_, fields)| *fields).map(field).collect()))
}

impl Lowerer<'_> {
    pub(super) fn lower_tap(&mut self, tap: &ast::Tap, placed: &Placed) {
        let annotated = |word: &str| placed.item.annotations.iter().find(|annotation| annotation.name.is(word));
        if let Some(annotation) = annotated("comptime") {
            return self.error(
                "KORU141",
                annotation.name.span,
                "a tap runs when the program does, so it cannot be `[comptime]`",
                "remove the annotation",
            );
        }
        if let Some(keyword) =
            tap.keyword.filter(|&span| self.find_module(&Name::new("std/taps", span), placed.module).is_none())
        {
            return self.error("KORU040", keyword, "`tap` is part of `std/taps`", "add `import std/taps`");
        }
        if tap.observers.is_empty() {
            return self.error(
                "KORU300",
                tap.keyword.unwrap_or(tap.source.span()),
                "this tap has no observer",
                "add an arm under it, such as `| Transition t |> ...`",
            );
        }
        let source = self.tor_pattern(&tap.source, &placed.scope);
        let destination = tap
            .destination
            .as_ref()
            .filter(|pattern| pattern.to_string() != "*")
            .map(|pattern| self.tor_pattern(pattern, &placed.scope));
        let (Some(source), None | Some(Some(_))) = (source, &destination) else { return };
        let mut scope = placed.scope.clone();
        (scope.within, scope.opaque) = (Within::Observer, annotated("opaque").is_some());
        if !self.are_certain(&tap.observers, &scope) {
            return;
        }
        for arm in tap.observers.iter().filter(|arm| self.is_configured(&arm.attributes)).collect::<Vec<_>>() {
            if let Some((sees, slot)) = self.sees(arm, &source) {
                let body = self.observer_body(arm, slot, &scope);
                self.program.observers.push(Observer {
                    source: source.clone(),
                    destination: destination.clone().flatten(),
                    sees,
                    body,
                    span: arm.span,
                });
            }
        }
    }

    fn tor_pattern(&mut self, pattern: &Qualified, scope: &Scope) -> Option<TorPattern> {
        let (text, name) = (pattern.to_string(), &self.inserted_name(&pattern.name, scope));
        if text.contains('*') {
            let own = || if text == "*" { "*".into() } else { self.program[scope.module].name.clone() };
            let full = |written: &Name| match self.find_module(written, scope.module) {
                Some(imported) => self.program[imported].name.clone(),
                None => written.dashed(),
            };
            return Some(TorPattern::Glob {
                module: pattern.module.as_ref().map_or_else(own, full),
                name: name.dashed(),
            });
        }
        if matches!(&*text, "koru:start" | "koru:end") {
            let tor = self.program.lifecycle(&name.key);
            self.state.modules.resize_with(self.program.modules.len(), Default::default);
            return Some(TorPattern::Exact(tor));
        }
        // A test, too, may name a private tor.
        let mut scope = scope.clone();
        scope.within = Within::Test;
        let target = self.target(&ast::Callee::Named(pattern.clone()), &scope);
        match (self.tor_of(&target), target) {
            (Some(tor), _) => return Some(TorPattern::Exact(self.by_any_path(tor))),
            (None, Target::Unknown(fault)) => self.faults.extend(fault.map(|fault| *fault)),
            (None, Target::Tor(_)) => self.error(
                "KORU300",
                pattern.span(),
                format!("`{text}` is `[opaque]`, so no tap sees it"),
                "remove this tap, or that annotation",
            ),
            (None, _) => self.error(
                "KORU040",
                pattern.span(),
                format!("`{text}` is a builtin, and makes no transitions"),
                "name a tor",
            ),
        }
        None
    }

    /// `tor`, under whichever path a call names it. Another block's tor has one id only where that block is read whole.
    pub(super) fn by_any_path(&mut self, tor: TorId) -> TorId {
        self.program.wanted.extend(self.program[self.program[tor].module].foreign.then_some(tor));
        tor
    }

    /// What `arm` observes, and the value that it is given.
    fn sees(&mut self, arm: &ast::Arm, source: &TorPattern) -> Option<(Sees, Option<Slot>)> {
        let all = if arm.marker == Marker::Effect { Sees::Pulses } else { Sees::Outcomes };
        let name = match &arm.head {
            Head::Named(name, _) => name.clone(),
            Head::CatchAll => return Some((all, None)),
            Head::Rust => Name::new(&arm.tokens.text(), arm.span),
        };
        if let Some(ty) = metatype(&name) {
            return Some((all, Some(Slot::of(ty))));
        }
        let TorPattern::Exact(tor) = source else {
            self.error(
                "KORU301",
                arm.span,
                "a tap whose source has a `*` cannot name a branch",
                "observe `| Transition t`, and test `t.branch`",
            );
            return None;
        };
        let (title, contract) = (self.program[*tor].name.clone(), self.program[*tor].contract.clone());
        let Ending { result, branches } = &contract.ending;
        let mut events: Vec<_> = branches
            .iter()
            .enumerate()
            .map(|(at, branch)| (branch.name.clone(), Event::Terminal(at), branch.payload.clone()))
            .collect();
        if branches.is_empty() {
            events.push((
                Name::new(if result.is_some() { "result" } else { "done" }, arm.span),
                Event::Return,
                result.clone(),
            ));
        }
        events.extend(
            contract
                .effects
                .iter()
                .enumerate()
                .map(|(at, effect)| (effect.pulse.name.clone(), Event::Pulse(at), effect.pulse.payload.clone())),
        );
        let marker_of =
            |event: &Event| if matches!(event, Event::Pulse(_)) { Marker::Effect } else { Marker::Terminal };
        match events.iter().find(|(known, ..)| *known == name) {
            Some((_, event, slot)) if marker_of(event) == arm.marker => return Some((Sees::One(*event), slot.clone())),
            Some((_, event, _)) => self.error(
                "KORU025",
                arm.span,
                format!("`{name}` is the other kind of branch of `{title}`"),
                format!("write `{} {name}`", marker_of(event).symbol()),
            ),
            None if self.is_form(*tor) => self.error(
                "KORU021",
                arm.span,
                format!("the branches of `{title}` depend on each call, so a tap cannot name `{name}`"),
                "observe `| Transition t`, and test `t.branch`",
            ),
            None => {
                let names = events.iter().map(|(name, ..)| name);
                self.error(
                    "KORU021",
                    arm.span,
                    format!("`{title}` has no branch `{name}`"),
                    nearest(&name.text, names.clone(), format!("its branches are {}", listed(names))),
                );
            }
        }
        None
    }

    /// A payload that holds Rust is a parameter `in_place`, which the observer only borrows.
    fn observer_body(&mut self, arm: &ast::Arm, slot: Option<Slot>, scope: &Scope) -> TorId {
        let name = Name::new("observer", arm.span);
        let param = |slot: Slot| Param {
            in_place: slot.ty.has_host(),
            slot,
            ..Param::new(Name::new("payload", arm.span), Type::Unit)
        };
        let tor = self.program.declare(
            name,
            scope.module,
            Rc::new(Contract { params: slot.map(param).into_iter().collect(), ..Contract::default() }),
        );
        self.define(tor, arm.span, |this, flow| {
            let mut scope = scope.owned_by(flow.label, OwnerKind::Observer, "an observer".into(), Ending::default());
            let payload = flow.params.first().map(|&local| this.program.read(local, arm.span));
            flow.steps = this.item(|this| {
                let (pattern, value) = this.observed(arm, payload.clone(), &mut scope);
                let arriving = payload.filter(|payload| arm.pattern().is_none() && !payload.ty.has_host());
                let lowered = this.arm(arm, pattern, scope, arriving, false);
                this.first_match(vec![lowered], value, Some(Block::new()), arm.span)
            });
        });
        tor
    }

    /// Binds the payload. Without a pattern it goes by the name of its branch.
    fn observed(&mut self, arm: &ast::Arm, payload: Option<Expr>, scope: &mut Scope) -> (Pattern, Option<Expr>) {
        let borrowed =
            |this: &Self, value: Expr| if value.ty.has_host() { this.rust_borrow(value, arm.span) } else { value };
        if let (Some(PatternKind::Fields(fields)), Some(whole)) =
            (arm.pattern().map(|pattern| &pattern.kind), payload.as_ref().filter(|payload| payload.ty.has_host()))
        {
            for field in fields {
                let value = self.field_of(whole.clone(), &field.name);
                self.name_value(&field.name, borrowed(self, value), Role::Plain, scope);
            }
            return (Pattern::Ignore, None);
        }
        let value = payload.map(|payload| borrowed(self, payload));
        let pattern = match (&arm.head, &value) {
            (Head::Named(name, None), Some(value)) => {
                Pattern::Bind(self.declare_binding(name, value.ty.clone(), Role::Whole, scope))
            }
            _ => self.optional_pattern(arm.pattern(), value.as_ref(), Role::Whole, scope),
        };
        (pattern, value)
    }
}
