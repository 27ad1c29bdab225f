//! Flows whose columns say nothing. The parser reads all their arms as siblings, and contracts tell where that may
//! not be what was meant. A build then asks for parentheses, and an editor guesses.

use std::borrow::Cow;

use super::Lowerer;
use super::scope::Scope;
use super::targets::Target;
use crate::ir::Ending;
use crate::syntax::Placement;
use crate::syntax::ast::{Arm, Call, Callee, Chain, Head, Marker, StepKind};

/// The arms that a call can have.
#[derive(Default)]
struct Takes {
    branches: Vec<(Marker, String)>,
    /// It gives a value, which Rust patterns can match.
    patterns: bool,
    /// Its branches depend on its operands.
    unknown: bool,
}

impl Takes {
    fn ending(ending: &Ending) -> Takes {
        let branches = ending.branches.iter().map(|branch| (Marker::Terminal, branch.name.key.to_string())).collect();
        Takes { branches, patterns: ending.result.is_some(), unknown: false }
    }

    fn names(&self, arm: &Arm) -> bool {
        let fits = |name: &str| matches!(arm.head, Head::CatchAll) || arm.name().is_some_and(|own| own.is(name));
        self.branches.iter().any(|(marker, name)| *marker == arm.marker && fits(name))
    }

    fn allows(&self, arm: &Arm) -> bool {
        self.names(arm) || self.patterns && family(arm).is_some() || self.unknown && arm.name().is_some()
    }
}

/// What the type that a Rust pattern matches looks like, as far as its first token tells. It is empty for any type.
fn family(arm: &Arm) -> Option<String> {
    let first = &*arm.tokens.list().first().filter(|_| arm.marker == Marker::Terminal)?.text;
    Some(match (first, &arm.head) {
        ("ok" | "err" | "Ok" | "Err", _) => "Result".into(),
        ("some" | "none" | "Some" | "None", _) => "Option".into(),
        ("true" | "false", _) => "bool".into(),
        ("_" | "(", _) => String::new(),
        _ if first.starts_with(|c: char| c.is_ascii_digit() || c == '-') => "number".into(),
        _ if first.starts_with(['"', '\'', '[']) => first[..1].into(),
        _ if first.starts_with(char::is_uppercase) => first.into(),
        (_, Head::Rust) => String::new(),
        _ => return None,
    })
}

/// Whether `earlier` leaves nothing for `arm`.
fn covers(earlier: &Arm, arm: &Arm) -> bool {
    let is_total = !earlier.may_not_fit();
    let is_same =
        earlier.name().is_some() && earlier.name() == arm.name() || earlier.tokens.text() == arm.tokens.text();
    earlier.guard.is_none() && earlier.marker == arm.marker && (is_total && is_same || earlier.tokens.text() == "_")
}

/// The call of the body of `arm` that a deeper arm would belong to.
fn open_call(arm: &Arm) -> Option<&Call> {
    let is_last = arm.body.steps.last().is_some_and(|step| step.call().is_some());
    arm.body.last_call().filter(|call| is_last || !matches!(call.callee, Callee::Rust(_)))
}

impl Lowerer<'_> {
    /// `chain` as it is to be lowered, or `None` after asking for parentheses.
    pub(super) fn placed<'c>(&mut self, chain: &'c Chain, scope: &Scope) -> Option<Cow<'c, Chain>> {
        let placement = self.namespace(scope.module).placement;
        match placement {
            Some(Placement::Editor) => {
                let mut guessed = chain.clone();
                self.regroup(&mut guessed, scope);
                Some(Cow::Owned(guessed))
            }
            Some(Placement::Untrusted) if !self.is_certain(chain, scope) => None,
            _ => Some(Cow::Borrowed(chain)),
        }
    }

    fn is_certain(&mut self, chain: &Chain, scope: &Scope) -> bool {
        chain.steps.iter().all(|step| match &step.kind {
            StepKind::Group(inner) => self.is_certain(inner, scope),
            StepKind::Call(call) => self.are_certain(&call.arms, scope),
            _ => true,
        })
    }

    /// Reports the first of `arms` that may belong to the arm before it.
    pub(super) fn are_certain(&mut self, arms: &[Arm], scope: &Scope) -> bool {
        if self.namespace(scope.module).placement != Some(Placement::Untrusted) {
            return true;
        }
        for pair in arms.windows(2) {
            if open_call(&pair[0]).is_some_and(|call| self.takes(call, scope).allows(&pair[1])) {
                let message = "this arm may belong to the last call of the arm before it, or stand beside that arm";
                let help = "columns cannot be trusted in this block; put that call, with any arms that are its own, in parentheses";
                self.error("PARSE002", pair[1].span, message, help);
                return false;
            }
        }
        arms.iter().all(|arm| self.is_certain(&arm.body, scope))
    }

    fn takes(&mut self, call: &Call, scope: &Scope) -> Takes {
        let listed = |names: &[&str]| {
            let marker = |name: &str| if name.starts_with('!') { Marker::Effect } else { Marker::Terminal };
            Takes { branches: names.iter().map(|name| (marker(name), name[1..].into())).collect(), ..Takes::default() }
        };
        match (self.target(&call.callee, scope), &call.callee) {
            (Target::Tor(tor) | Target::Default(tor), _) => {
                let contract = &self.program[tor].contract;
                let mut takes = Takes::ending(&contract.ending);
                takes
                    .branches
                    .extend(contract.effects.iter().map(|effect| (Marker::Effect, effect.pulse.name.key.to_string())));
                takes
            }
            (Target::Fire(effect), _) => scope
                .tor()
                .map(|tor| Takes::ending(&self.program[tor].contract.effects[effect].resume))
                .unwrap_or_default(),
            (Target::Builtin(_), Callee::Named(builtin)) => match &*builtin.name.key {
                "if" => listed(&["|then", "|else"]),
                "cond" => listed(&["|c"]),
                "for" => listed(&["!each", "!reverse_each", "|done"]),
                "capture" => listed(&["!as", "|captured"]),
                _ => Takes::default(),
            },
            (Target::Library(module, ..), _) => {
                Takes { unknown: !matches!(&*self.program[module].name, "std/io" | "std/testing"), ..Takes::default() }
            }
            (Target::Rust, _) => Takes { patterns: true, ..Takes::default() },
            _ => Takes::default(),
        }
    }

    /// Gives each arm to the innermost open call that can still take it.
    fn regroup(&mut self, chain: &mut Chain, scope: &Scope) {
        for step in &mut chain.steps {
            match &mut step.kind {
                StepKind::Group(inner) => self.regroup(inner, scope),
                StepKind::Call(call) => {
                    for mut arm in std::mem::take(&mut call.arms) {
                        self.regroup(&mut arm.body, scope);
                        let depth = self.likely_depth(call, &arm, scope);
                        adopt(call, depth, arm);
                    }
                }
                _ => {}
            }
        }
    }

    /// How many last arms below `outermost` the call stands that `arm` most likely belongs to.
    fn likely_depth(&mut self, outermost: &Call, arm: &Arm, scope: &Scope) -> usize {
        let open = std::iter::successors(Some(outermost), |call| call.arms.last().and_then(open_call));
        let likelihood = |call: &Call| {
            let takes = self.takes(call, scope);
            let is_free = !call.arms.iter().any(|earlier| covers(earlier, arm));
            let kinds: Vec<_> = call.arms.iter().filter_map(family).filter(|kind| !kind.is_empty()).collect();
            match family(arm).filter(|_| takes.patterns && is_free) {
                _ if takes.names(arm) => {
                    if is_free {
                        4
                    } else {
                        1
                    }
                }
                Some(kind) if !kinds.is_empty() && (kind.is_empty() || kinds.contains(&kind)) => 3,
                Some(_) if kinds.is_empty() && call.bind.is_none() => 2,
                _ => usize::from(takes.unknown && is_free) * 2,
            }
        };
        let likeliest = open.take(crate::limits::NESTING).map(likelihood).enumerate().max_by_key(|(_, score)| *score);
        likeliest.filter(|(_, score)| *score > 0).map_or(0, |(depth, _)| depth)
    }
}

fn adopt(call: &mut Call, depth: usize, arm: Arm) {
    match call.arms.last_mut().and_then(|last| last.body.last_call_mut()).filter(|_| depth > 0) {
        Some(inner) => adopt(inner, depth - 1, arm),
        None => call.arms.push(arm),
    }
}
