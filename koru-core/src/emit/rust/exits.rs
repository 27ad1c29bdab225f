//! Leaving: a label of this function, or one beyond the closure that is being written.
//!
//! To leave a closure, code stores what it carries in a slot outside and stops the closure's caller. After that call,
//! each slot is tested, and the exit goes on from there.

use proc_macro2::{Ident, TokenStream};

use super::types::is_unit;
use super::writer::{Code, Writer};
use crate::ir::{Expr, LabelId, LocalId, Step, StepKind, TorId, Type};

#[derive(Clone)]
pub struct Target {
    /// How many closures are around it.
    depth: usize,
    kind: TargetKind,
}

#[derive(Clone)]
pub enum TargetKind {
    Function,
    /// An arm for this effect of this tor. It is a block whose value is the reply.
    Arm(syn::Lifetime, TorId, usize),
    /// A block for the result or the end, and one for each branch.
    Scope {
        value: syn::Lifetime,
        branches: Vec<syn::Lifetime>,
    },
    Loop(syn::Lifetime),
}

#[derive(Clone, PartialEq)]
pub enum Exit {
    Leave(LabelId, Option<usize>),
    /// Carries a tuple with a value for each of these variables.
    Again(LabelId, Vec<LocalId>),
    /// Out of the Rust function, with its value.
    Return,
    /// Out of the Rust function, with what a `?` found.
    Fail,
}

pub struct Closure {
    /// The expression that stops it.
    stop: TokenStream,
    slots: Vec<(Exit, Ident)>,
    /// It may stop because a caller further out abandons this tor.
    is_abandoned: bool,
}

/// What surrounds the call that a closure is given to.
pub struct Stops {
    /// Declares the slots.
    pub before: TokenStream,
    /// Goes on with the exit that stopped the closure. It never ends.
    pub after: TokenStream,
    pub can_stop: bool,
}

impl Writer<'_> {
    pub fn target(&mut self, label: LabelId, kind: TargetKind) {
        self.targets.insert(label, Target { depth: self.closures.len(), kind });
    }

    /// Runs `write` for the body of a closure that the expression `stop` stops.
    pub fn in_closure<T>(&mut self, stop: TokenStream, write: impl FnOnce(&mut Self) -> T) -> (T, Stops) {
        self.closures.push(Closure { stop, slots: Vec::new(), is_abandoned: false });
        let written = write(self);
        let (slots, is_abandoned) =
            self.closures.pop().map(|closure| (closure.slots, closure.is_abandoned)).unwrap_or_default();
        let (k, can_stop) = (self.k(), is_abandoned || !slots.is_empty());
        let (mut before, mut after) = (TokenStream::new(), TokenStream::new());
        for (exit, slot) in slots {
            let carried = self.fresh("carried");
            let onward = self.exit(exit, Some(rust!(self, #carried)));
            before.extend(rust!(self, let mut #slot = #k::None;));
            after.extend(rust!(self, if let #k::Some(#carried) = #slot { #onward }));
        }
        after.extend(if is_abandoned { self.abandon() } else { rust!(self, #k::unreachable()) });
        (written, Stops { before, after, can_stop })
    }

    /// Passes on a stop that came from the arms of this tor's caller.
    pub fn abandon(&mut self) -> TokenStream {
        let k = self.k();
        match self.closures.last_mut() {
            Some(closure) => {
                closure.is_abandoned = true;
                closure.stop.clone()
            }
            None => rust!(self, return #k::Break(#k::Stop)),
        }
    }

    /// Whether `?` and `return` as written go where `label` ends, or else out of the Rust function.
    pub fn is_native_exit(&self, label: Option<LabelId>) -> bool {
        let is_function = |label| matches!(self.targets.get(&label), Some(Target { kind: TargetKind::Function, .. }));
        self.closures.is_empty()
            && label.is_none_or(|label| is_function(label) && self.program[self.tor].contract.effects.is_empty())
    }

    /// An expression that takes `exit`.
    pub fn exit(&mut self, exit: Exit, value: Option<TokenStream>) -> TokenStream {
        let k = self.k();
        let target = match &exit {
            Exit::Leave(label, _) | Exit::Again(label, _) => self.targets.get(label).cloned(),
            Exit::Return | Exit::Fail => None,
        };
        let depth = self.closures.len();
        if target.as_ref().map_or(0, |target| target.depth) < depth {
            let slots = &self.closures[depth - 1].slots;
            // Each `?` may find another type.
            let known =
                slots.iter().find(|(other, _)| *other == exit && exit != Exit::Fail).map(|(_, slot)| slot.clone());
            let slot = known.unwrap_or_else(|| {
                let slot = self.fresh("exit");
                self.closures[depth - 1].slots.push((exit, slot.clone()));
                slot
            });
            let (value, stop) = (value.unwrap_or_else(|| rust!(self, ())), &self.closures[depth - 1].stop);
            return rust!(self, { #slot = #k::Some(#value); #stop });
        }
        match (exit, target.map(|target| target.kind)) {
            (Exit::Return, _) => rust!(self, return #value),
            (Exit::Fail, _) => rust!(self, match #value? {}),
            (Exit::Again(_, variables), Some(TargetKind::Loop(name))) => {
                let places = variables.iter().map(|variable| &self.locals[variable]);
                rust!(self, { (#(#places,)*) = #value; continue #name })
            }
            (Exit::Leave(label, branch), Some(kind)) => {
                self.left.insert((label, branch));
                let value = self.ending_value(&kind, branch, value);
                match kind {
                    TargetKind::Function => rust!(self, return #value),
                    TargetKind::Scope { value: name, branches } => {
                        let name = branch.map_or(&name, |branch| &branches[branch]);
                        rust!(self, break #name #value)
                    }
                    TargetKind::Arm(name, ..) | TargetKind::Loop(name) => rust!(self, break #name #value),
                }
            }
            _ => rust!(self, #k::unreachable()),
        }
    }

    /// The value of the function or the block of `target`, when it ends in this way.
    fn ending_value(
        &self,
        target: &TargetKind,
        branch: Option<usize>,
        value: Option<TokenStream>,
    ) -> Option<TokenStream> {
        let ended = |tor: TorId, effect: Option<usize>| {
            let ending = self.unit.ending(tor, effect);
            // What a proc returns is its whole ending.
            let has_value = matches!(self.program[self.tor].body, crate::ir::Body::Proc(_))
                || branch.map_or(ending.result.is_some(), |branch| ending.branches[branch].payload.is_some());
            self.unit.ended((tor, effect), branch, value.clone().filter(|_| has_value), self.at)
        };
        match *target {
            TargetKind::Function if self.program[self.tor].contract.effects.is_empty() => Some(ended(self.tor, None)),
            TargetKind::Function => {
                let (k, ended) = (self.k(), ended(self.tor, None));
                Some(rust!(self, #k::Continue(#ended)))
            }
            TargetKind::Arm(_, tor, effect) => {
                Some(self.unit.reply(tor, Some((effect, ended(tor, Some(effect)))), self.at))
            }
            TargetKind::Scope { .. } | TargetKind::Loop(_) => value,
        }
    }

    pub fn leave(&mut self, label: LabelId, branch: Option<usize>, value: Option<&Expr>) -> TokenStream {
        let mut tokens = value.map(|value| self.value(value));
        // A slot expects no type, so nothing would be coerced on the way into it.
        if let Some(Target { depth: 0, kind: TargetKind::Function }) =
            self.targets.get(&label).filter(|_| !self.closures.is_empty())
        {
            let ending = &self.program[self.tor].contract.ending;
            let owed =
                branch.map_or(ending.result.as_ref().map(|slot| &slot.ty), |branch| ending.branches[branch].ty());
            if let (Some(owed @ Type::Host(_)), Some(value)) = (owed, &tokens) {
                tokens = Some(self.typed(value.clone(), owed));
            }
        }
        self.exit(Exit::Leave(label, branch), tokens)
    }

    pub fn again(&mut self, label: LabelId, values: &[(LocalId, Expr)]) -> TokenStream {
        let changed: Vec<_> = values.iter().filter(|(variable, value)| value.as_local() != Some(*variable)).collect();
        let (variables, mut tokens): (Vec<_>, Vec<_>) =
            (changed.iter().map(|(variable, _)| *variable).collect(), Vec::new());
        for (variable, value) in changed {
            let (ty, value) = (&self.program[*variable].ty, self.value(value));
            tokens.push(if ty.is_opaque() { self.typed(value, ty) } else { value });
        }
        self.exit(Exit::Again(label, variables), Some(rust!(self, (#(#tokens,)*))))
    }

    /// The inside of the function or block that `label` names, whose value is how it ends.
    pub fn block_with_value(&mut self, steps: &[Step], label: LabelId, may_run_out: bool) -> Code {
        let (k, kind) = (self.k(), self.targets[&label].kind.clone());
        let is_tail = |branch: &Option<usize>| branch.is_none() || !matches!(kind, TargetKind::Scope { .. });
        if let [before @ .., Step { kind: StepKind::Leave { label: left, branch, value }, span }] = steps
            && *left == label
            && is_tail(branch)
        {
            let before = self.block(before);
            return self.placed(*span, |this| {
                let value = value.as_ref().map(|value| this.value(value));
                let value = this.ending_value(&kind, *branch, value).filter(|value| !is_unit(value));
                rust!(this, #before #value).into()
            });
        }
        let body = self.block(steps);
        let end = match body.diverges {
            true => None,
            false if may_run_out => self.ending_value(&kind, None, None).filter(|value| !is_unit(value)),
            false => Some(rust!(self, #k::unreachable())),
        };
        Code { tokens: rust!(self, #body #end), diverges: body.diverges || !may_run_out }
    }
}
