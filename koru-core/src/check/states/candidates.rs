//! Which tor discharges a value.

use std::collections::HashSet;

use super::facts::Fact;
use crate::diagnostic::listed;
use crate::ir::{Arg, Body, Call, Callee, Expr, Linkage, Param, Program, TorId, Type, Value};
use crate::source::Span;

/// Every parameter in the program that consumes something.
pub struct Consumers(Vec<(TorId, usize)>);

/// Why no call can be inserted.
pub struct NoChoice {
    pub reason: String,
    pub help: String,
}

impl Consumers {
    pub fn of(program: &Program) -> Consumers {
        let declarations = program.tor_ids().filter(|&tor| program[tor].declared == tor);
        let params = declarations.flat_map(|tor| (0..program[tor].contract.params.len()).map(move |at| (tor, at)));
        let consumes = |&(tor, at): &(TorId, usize)| {
            let states = &program[tor].contract.params[at].slot.states;
            states.as_ref().is_some_and(|states| states.members.iter().any(|state| state.consumes))
        };
        let mut consumers: Vec<_> = params.filter(consumes).collect();
        // A tor of another block arrives once with each share of that block. One that has a path is the one to keep.
        consumers.sort_by_key(|&(tor, _)| matches!(program[tor].linkage, Linkage::Foreign(None)));
        let mut seen = HashSet::new();
        consumers.retain(|&(tor, at)| {
            let (entry, module) = (&program[tor], &program[program[tor].module]);
            let home = entry.contract.params[at].slot.states.as_ref().map(|states| states.members[0].home);
            !module.foreign || seen.insert((home, &module.name, &entry.name.key, at))
        });
        Consumers(consumers)
    }

    /// The call that discharges the value of `fact` in the flow of `within`.
    pub fn discharge(&self, program: &Program, within: TorId, fact: &Fact) -> Result<Call, NoChoice> {
        let consumes = |&(tor, at): &(TorId, usize)| {
            let slot = &program[tor].contract.params[at].slot;
            slot.ty.same(&fact.place.ty)
                && slot.states.as_ref().is_some_and(|states| fact.standing.is_settled_by(states))
        };
        let consumers: Vec<_> = self.0.iter().copied().filter(consumes).collect();
        let fits =
            |&(tor, at): &(TorId, usize)| is_visible(program, within, tor) && is_insertable(program, within, tor, at);
        let candidates: Vec<_> = consumers.iter().copied().filter(fits).collect();
        let marked: Vec<_> = candidates.iter().copied().filter(|&(tor, _)| program[tor].mark("!").is_some()).collect();
        let names = |tors: &[(TorId, usize)]| listed(tors.iter().map(|&(tor, _)| name(program, within, tor)));
        let (reason, help) = match (&candidates[..], &marked[..]) {
            ([(tor, at)], _) | (_, [(tor, at)]) => return Ok(call(program, *tor, *at, &fact.place, fact.changed.1)),
            ([], _) if consumers.is_empty() => {
                let state = fact.standing.members.first().map(|member| member.name.to_string()).unwrap_or_default();
                let example = format!("tor release {{ value: {}<!{state}> }}", fact.place.ty);
                ("no tor consumes it".into(), format!("declare one, such as `{example}`"))
            }
            ([], _) => (
                format!("only {} can consume it", names(&consumers)),
                "call that on every path; a call is inserted only for a visible tor with no result, no branches and \
                 no other required parameter"
                    .into(),
            ),
            _ => (
                format!("{} all consume it", names(&consumers)),
                format!("call one on every path, or mark exactly one of {} with `[!]`", names(&candidates)),
            ),
        };
        Err(NoChoice { reason, help })
    }
}

/// How the flow of `within` would write `tor`.
pub fn name(program: &Program, within: TorId, tor: TorId) -> String {
    let is_near = program[tor].module == program[within].module || program[program[tor].module].foreign;
    if is_near { program[tor].name.to_string() } else { program.full_name(tor) }
}

/// The library and other blocks need no import, since a value of theirs may arrive through a module that has one.
fn is_visible(program: &Program, within: TorId, tor: TorId) -> bool {
    let (here, home) = (program[within].module, program[tor].module);
    match &program[tor].linkage {
        _ if here == home => true,
        Linkage::Foreign(path) => {
            path.is_some() || program[tor].flow().is_some_and(|flow| !crate::ir::holds_rust(&flow.steps))
        }
        Linkage::Internal | Linkage::Exported => {
            program[tor].public && (program.is_library(tor) || program[here].imports.contains(&home))
        }
    }
}

/// Whether the two are one declaration, perhaps from two shares of another block.
fn is_same(program: &Program, a: TorId, b: TorId) -> bool {
    a == b || [a, b].iter().all(|&tor| program[program[tor].module].foreign) && program[a].name == program[b].name
}

fn is_insertable(program: &Program, within: TorId, id: TorId, consuming: usize) -> bool {
    let tor = &program[id];
    let can_be_omitted = |param: &Param| param.default.is_some() || matches!(param.slot.ty, Type::Optional(_));
    tor.contract.ending.is_void()
        && tor.contract.effects.is_empty()
        && tor.contract.params.iter().enumerate().all(|(at, param)| at == consuming || can_be_omitted(param))
        && !is_same(program, id, program[within].declared)
        && (!matches!(tor.body, Body::Missing) || matches!(tor.linkage, Linkage::Foreign(Some(_))))
        && (!tor.rust.is_async || program[within].rust.is_async)
        && tor.mark("comptime").is_none()
}

fn call(program: &Program, tor: TorId, consuming: usize, value: &Expr, span: Span) -> Call {
    let arg = |(at, param): (usize, &Param)| {
        let value = match &param.default {
            _ if at == consuming => value.clone().converted(&param.slot.ty),
            Some(default) => default.clone(),
            None => Expr::constant(Value::Null, param.slot.ty.clone(), span),
        };
        Arg { param: at, value }
    };
    Call {
        args: program[tor].contract.params.iter().enumerate().map(arg).collect(),
        ..Call::new(Callee::Tor(tor), Vec::new())
    }
}
