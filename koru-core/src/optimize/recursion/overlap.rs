//! Decides which tors are memoized: those marked `[memo]`, and those whose self calls provably overlap.
//!
//! Two calls on one path that both shift the parameters by constants overlap, because shifts commute: `n - 1` then
//! `n - 2` arrives where `n - 2` then `n - 1` does.

use std::collections::BTreeMap;

use crate::check::Purity;
use crate::ir::{CallGraph, Child, Expr, Flow, LocalId, Op, Program, Step, StepKind, Tor, TorId, each_step};
use crate::optimize::Notes;
use crate::optimize::exprs::{as_op, int_constant, is_plain};
use crate::optimize::usage::runs_out;

pub struct Memo {
    pub tor: TorId,
    /// The parameters that can differ between the calls under one outermost call.
    pub keys: Vec<usize>,
    /// If there is one key and every call shifts it: the largest shift.
    pub reach: Option<u128>,
}

/// `group` is a set of tors that all reach each other.
pub fn plan_memos(program: &mut Program, graph: &CallGraph, purity: &Purity, group: &[TorId]) -> Vec<Memo> {
    let mut memos = Vec::new();
    for &tor in group.iter().filter(|&&tor| graph.is_recursive(tor)) {
        let mut notes = Notes::default();
        match plan(program, purity, group, tor) {
            Ok(memo) => memos.push(memo),
            Err(reason) => notes.add(format!("it is not memoized: {reason}")),
        }
        notes.file_under(program, tor);
    }
    memos
}

fn plan(program: &Program, purity: &Purity, group: &[TorId], id: TorId) -> Result<Memo, &'static str> {
    let tor = &program[id];
    let flow = tor.flow().filter(|_| !program[tor.module].foreign).ok_or("its body is elsewhere")?;
    let mark = tor.mark("memo");
    if mark.is_some_and(|mark| mark.argument == "off") {
        return Err("it is marked `[memo(off)]`");
    }
    if !purity.tor(id).is_repeatable() {
        return Err("it is impure, or a tap with an effect observes its calls");
    }
    if !group.iter().all(|&member| can_take_table(&program[member])) {
        return Err("it, or a tor in its cycle, has effects, or is generic or async");
    }
    if !tor.contract.ending.types().all(|ty| is_plain(ty) && !ty.borrows()) {
        return Err("an outcome holds a handle, a borrow or a Rust value");
    }
    let shifts = Shifts::of(id, flow);
    if mark.is_none() && shifts.most_on_a_path(&flow.steps).1 < 2 {
        return Err("no two self calls on one path shift its arguments by constants; `[memo]` would force it");
    }
    let calls = shifts.of_every_call(flow);
    let varies = |param: &usize| group.len() > 1 || calls.iter().any(|call| call[*param] != Some(0));
    let keys: Vec<usize> = (0..flow.params.len()).filter(varies).collect();
    if !keys.iter().all(|&key| tor.contract.params[key].slot.ty.is_scalar()) {
        return Err("a parameter that changes is not a scalar");
    }
    let reach = match keys[..] {
        [key] if group.len() == 1 => calls.iter().try_fold(0, |most, call| Some(call[key]?.unsigned_abs().max(most))),
        _ => None,
    };
    Ok(Memo { tor: id, keys, reach })
}

fn can_take_table(tor: &Tor) -> bool {
    let has_rust_type = tor.contract.params.iter().any(|param| param.slot.ty.has_host() || param.in_place)
        || tor.contract.ending.types().any(|ty| ty.has_host() || ty.borrows());
    tor.flow().is_some() && tor.contract.effects.is_empty() && !tor.is_generic() && !tor.rust.is_async && !has_rust_type
}

struct Shifts {
    tor: TorId,
    /// Each local that is a parameter plus a constant.
    known: BTreeMap<LocalId, (usize, i128)>,
}

impl Shifts {
    fn of(tor: TorId, flow: &Flow) -> Shifts {
        let known = flow.params.iter().enumerate().map(|(param, &local)| (local, (param, 0))).collect();
        let mut shifts = Shifts { tor, known };
        let mut written = Vec::new();
        each_step(&flow.steps, &mut |step| {
            if let StepKind::Set { place, .. } = &step.kind {
                written.extend(place.root().and_then(Expr::as_local));
            }
        });
        each_step(&flow.steps, &mut |step| {
            if let StepKind::Let { local, value } = &step.kind
                && !written.contains(local)
            {
                shifts.known.extend(shifts.shift(value).map(|shift| (*local, shift)));
            }
        });
        shifts
    }

    fn shift(&self, value: &Expr) -> Option<(usize, i128)> {
        let moved =
            |base: &Expr, by: i128| self.shift(base).and_then(|(param, shift)| Some((param, shift.checked_add(by)?)));
        match as_op(value) {
            None => self.known.get(&value.as_local()?).copied(),
            Some((Op::Add | Op::WrapAdd, [a, b])) => match int_constant(b) {
                Some(by) => moved(a, by),
                None => moved(b, int_constant(a)?),
            },
            Some((Op::Sub | Op::WrapSub, [a, b])) => moved(a, int_constant(b)?.checked_neg()?),
            Some(_) => None,
        }
    }

    /// If `step` is a self call: for each parameter, by how much its argument shifts it.
    fn of_call(&self, step: &Step) -> Option<Vec<Option<i128>>> {
        let StepKind::Call(call) = &step.kind else { return None };
        let mut shifts = (call.tor() == Some(self.tor)).then(|| vec![None; call.args.len()])?;
        for arg in &call.args {
            shifts[arg.param] = self.shift(&arg.value).filter(|(param, _)| *param == arg.param).map(|(_, by)| by);
        }
        Some(shifts)
    }

    fn of_every_call(&self, flow: &Flow) -> Vec<Vec<Option<i128>>> {
        let mut calls = Vec::new();
        each_step(&flow.steps, &mut |step| calls.extend(self.of_call(step)));
        calls
    }

    /// The most shifting calls on a path that runs through `block`, and on any path in it.
    fn most_on_a_path(&self, block: &[Step]) -> (usize, usize) {
        let (mut through, mut most) = (0, 0);
        for step in block {
            through += usize::from(self.of_call(step).is_some_and(|shifts| shifts.iter().all(Option::is_some)));
            let mut before = through;
            let mut body_comes_first = matches!(step.kind, StepKind::Scope { .. });
            step.children(&mut |child| {
                let Child::Block(inner) = child else { return };
                let (inner_through, inner_most) = self.most_on_a_path(inner);
                most = most.max(before + inner_most);
                if std::mem::take(&mut body_comes_first) {
                    before += inner_most;
                    through = before;
                } else if inner_through > 0 && runs_out(inner) {
                    through = through.max(before + inner_through);
                }
            });
            most = most.max(through);
        }
        (through, most)
    }
}
