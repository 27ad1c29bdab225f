//! What each value borrows from, and where that ends or changes too early.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Keeper;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    self, Block, Call, Callee, Expr, ExprKind, Flow, Hold, LabelId, LocalId, Op, Program, Step, StepKind, Then, TorId,
    Type,
};
use crate::pipelines::operators::kept;

/// Steps are numbered in written order, each before those inside it.
type Time = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lender {
    /// A local, or one field of it.
    Local(LocalId, Option<usize>),
    Store,
    /// A value that a step computed. It lasts as long as a local of that step would.
    Temporary(Time),
}

/// A construct that can be left with a value.
struct Target {
    start: Time,
    /// What takes the result or each branch, with its type.
    keepers: HashMap<Option<usize>, (Keeper, Type)>,
}

struct Survey<'a> {
    program: &'a mut Program,
    stateful: &'a [bool],
    now: Time,
    declared: HashMap<LocalId, Time>,
    /// When each local, or one field of it, is written, in order.
    writes: HashMap<LocalId, Vec<(Time, Option<usize>)>>,
    loans: HashMap<LocalId, HashSet<Lender>>,
    targets: HashMap<LabelId, Target>,
    keepers: Vec<Keeper>,
    faults: &'a mut Vec<Diagnostic>,
}

fn is_lent(ty: &Type) -> bool {
    matches!(ty, Type::Text(Hold::Lent) | Type::Slice(_, Hold::Lent))
}

/// Whether making a `to` of a `from` may point into the `from` itself.
pub fn lends(from: &Type, to: &Type) -> bool {
    let holds = |ty: &Type| ty.is_counted() || matches!(ty, Type::Array(..) | Type::Buffer(_));
    !is_lent(from) && to.any(&is_lent) && from.any(&holds)
}

/// The places in `flow` that must own what they get. Arguments that need a copy get one at once.
pub(super) fn keepers(
    program: &mut Program,
    tor: TorId,
    flow: &mut Flow,
    stateful: &[bool],
    faults: &mut Vec<Diagnostic>,
) -> Vec<Keeper> {
    let (mut writes, mut now): (HashMap<_, Vec<_>>, _) = (HashMap::new(), 0);
    ir::each_step(&flow.steps, &mut |step| {
        now += 1;
        if let StepKind::Set { place, .. } | StepKind::Collect { place, .. } = &step.kind
            && let Some(Lender::Local(local, field)) = holder_of(place)
        {
            writes.entry(local).or_default().push((now, field));
        }
    });
    let params = flow.params.iter().zip(&program[tor].contract.params);
    let declared = params.map(|(&local, param)| (local, usize::from(!param.in_place))).collect();
    let (loans, targets, keepers) = Default::default();
    let mut survey = Survey { program, stateful, now: 0, declared, writes, loans, targets, keepers, faults };
    if survey.program.main != Some(tor) {
        survey.contract_target(flow.label, tor, None);
    }
    survey.block(&mut flow.steps);
    survey.keepers
}

/// The local or the store that the path `place` lies in.
fn holder_of(place: &Expr) -> Option<Lender> {
    match &place.kind {
        ExprKind::Local(local) => Some(Lender::Local(*local, None)),
        ExprKind::Global(_) => Some(Lender::Store),
        ExprKind::Op(Op::Field(field), operands) if operands[0].as_local().is_some() => {
            Some(Lender::Local(operands[0].as_local()?, Some(*field)))
        }
        ExprKind::Op(Op::Field(_) | Op::Index, operands) => holder_of(&operands[0]),
        _ => None,
    }
}

fn count_steps(block: &[Step]) -> usize {
    let mut count = 0;
    ir::each_step(block, &mut |_| count += 1);
    count
}

impl Survey<'_> {
    fn contract_target(&mut self, label: LabelId, tor: TorId, effect: Option<usize>) {
        let contract = &self.program[tor].contract;
        let ending = effect.map_or(&contract.ending, |effect| &contract.effects[effect].resume);
        let branches = ending.branches.iter().enumerate().map(|(at, branch)| (Some(at), &branch.payload));
        let slots = branches.chain([(None, &ending.result)]);
        let keepers = slots.filter_map(|(branch, slot)| {
            Some((branch, (Keeper::Output { tor, effect, branch }, slot.as_ref()?.ty.clone())))
        });
        // What the arm of an effect resumes with must outlast the whole call.
        self.targets.insert(label, Target { start: self.now.max(1), keepers: keepers.collect() });
    }

    fn block(&mut self, block: &mut Block) {
        for mut step in std::mem::take(block) {
            self.step(&mut step, block);
            block.push(step);
        }
    }

    /// Copies go to the end of `before`.
    fn step(&mut self, step: &mut Step, before: &mut Block) {
        self.now += 1;
        let now = self.now;
        step.declared(&mut |local| _ = self.declared.insert(*local, now));
        match &mut step.kind {
            StepKind::Let { local, value } => self.give_local(*local, value, None),
            StepKind::Set { place, value } => {
                if let Some(Lender::Local(local, _)) = holder_of(place) {
                    self.give_local(local, value, self.declared.get(&local).map(|declared| declared + 1));
                }
            }
            StepKind::Loop { label, vars, .. } => {
                self.targets.insert(*label, Target { start: now, keepers: HashMap::new() });
                vars.iter().for_each(|(var, first)| self.give_local(*var, first, None));
            }
            StepKind::Again { label, values } => {
                let start = self.targets.get(label).map(|target| target.start);
                values.iter().for_each(|(var, value)| self.give_local(*var, value, start));
            }
            StepKind::Scope { label, then, .. } => {
                let keeper =
                    |(branch, local): (_, LocalId)| (branch, (Keeper::Local(local), self.program[local].ty.clone()));
                self.targets.insert(*label, Target { start: now, keepers: received(then).map(keeper).collect() });
            }
            StepKind::Leave { label, branch, value: Some(value) } => {
                if let Some(target) = self.targets.get(label)
                    && let Some((keeper, ty)) = target.keepers.get(branch).cloned()
                {
                    self.give(keeper, &ty, value, Some(target.start));
                }
            }
            StepKind::For(each) => {
                if let ir::Over::Items(items) = &mut each.over
                    && items.ty.borrows()
                {
                    self.copy_if_changed(items, now..now + 1 + count_steps(&each.body), true, before);
                    self.loans.insert(each.item, self.loans_of(items));
                }
            }
            StepKind::Call(call) => self.call(call, before),
            _ => {}
        }
        step.each_block_mut(|inner| self.block(inner));
    }

    fn call(&mut self, call: &mut Call, before: &mut Block) {
        let mut loans = HashSet::new();
        if call.args.iter().any(|arg| arg.value.ty.borrows()) {
            let gives_loan = received(&call.then).any(|(_, local)| self.program[local].ty.borrows());
            let arms: usize = call.pulses.iter().flatten().map(|arm| count_steps(&arm.body)).sum();
            let during = self.now..if gives_loan { Time::MAX } else { self.now + 1 + arms };
            let touches_store = gives_loan || arms > 0 || call.tor().is_none_or(|tor| self.stateful[tor.0 as usize]);
            for arg in &mut call.args {
                if call_lends(self.program, &call.callee, arg.param) {
                    self.copy_if_changed(&mut arg.value, during.clone(), touches_store, before);
                    loans.extend(self.loans_of(&arg.value));
                }
            }
        }
        self.loans.extend(received(&call.then).map(|(_, local)| (local, loans.clone())));
        let tor = call.tor();
        for (effect, arm) in call.pulses.iter().enumerate().filter_map(|(effect, arm)| Some((effect, arm.as_ref()?))) {
            self.loans.extend(arm.payload.map(|payload| (payload, HashSet::from([Lender::Temporary(self.now)]))));
            tor.into_iter().for_each(|tor| self.contract_target(arm.label, tor, Some(effect)));
        }
    }

    /// Lets `value` borrow from a copy, if what it borrows from changes `during` its use.
    fn copy_if_changed(&mut self, value: &mut Expr, during: Range<Time>, touches_store: bool, before: &mut Block) {
        let changes =
            |lender: &Lender| if *lender == Lender::Store { touches_store } else { self.changes(lender, &during) };
        if self.loans_of(value).iter().any(changes) && !kept(&value.ty).borrows() {
            let copy = self.program.keep("copy", super::retyping::owned(value.clone()), before);
            self.declared.extend(copy.as_local().map(|local| (local, self.now)));
            *value = copy.converted(&value.ty);
        }
    }

    fn changes(&self, lender: &Lender, during: &Range<Time>) -> bool {
        let Lender::Local(local, field) = lender else { return *lender == Lender::Store };
        let writes = self
            .writes
            .get(local)
            .map_or(&[][..], |writes| &writes[writes.partition_point(|(time, _)| *time < during.start)..]);
        let mut writes = writes.iter().take_while(|(time, _)| *time < during.end);
        writes.any(|(_, written)| written.zip(*field).is_none_or(|(written, field)| written == field))
    }

    fn give_local(&mut self, local: LocalId, value: &Expr, ends: Option<Time>) {
        if value.ty.borrows() {
            self.give(Keeper::Local(local), &self.program[local].ty.clone(), value, ends);
        }
    }

    /// Notes that `keeper`, of type `ty`, gets `value` and outlasts all that was declared from `ends` on.
    fn give(&mut self, keeper: Keeper, ty: &Type, value: &Expr, ends: Option<Time>) {
        let loans = self.loans_of(value);
        // What outlasts this step may also meet an earlier write, in the next round of a loop.
        let during = ends.unwrap_or(self.now)..Time::MAX;
        let fails = |lender: &Lender| {
            let since = match lender {
                Lender::Local(local, _) => self.declared.get(local).copied().unwrap_or(0),
                Lender::Temporary(time) => *time,
                Lender::Store => 0,
            };
            ends.is_some_and(|ends| since >= ends) || self.changes(lender, &during)
        };
        if loans.iter().any(fails) && kept(ty) != *ty && !kept(ty).borrows() {
            self.keepers.push(keeper);
        } else if let Keeper::Local(local) = keeper {
            self.loans.entry(local).or_default().extend(loans);
        } else if matches!(keeper, Keeper::Output { effect: None, .. })
            && !ty.has_host()
            && !value.has_host()
            && loans.iter().any(fails)
        {
            let message = format!("this `{ty}` has slices inside it, and points into a value that ends with the tor");
            self.faults.push(Diagnostic::error(
                "KORU095",
                value.span,
                message,
                "return an array of arrays, or fire each row as a pulse",
            ));
        }
    }

    fn loans_of(&self, expr: &Expr) -> HashSet<Lender> {
        match &expr.kind {
            _ if !expr.ty.any(&is_lent) => HashSet::new(),
            ExprKind::Local(local) => self.loans.get(local).cloned().unwrap_or_default(),
            ExprKind::Op(op, operands) => {
                let mut loans: HashSet<_> = operands.iter().flat_map(|operand| self.loans_of(operand)).collect();
                if matches!(op, Op::Convert | Op::Slice) && lends(&operands[0].ty, &expr.ty) {
                    loans.extend(self.storage_of(&operands[0]));
                }
                loans
            }
            ExprKind::Const(_) | ExprKind::Global(_) | ExprKind::Present(_) | ExprKind::Host(..) => HashSet::new(),
        }
    }

    /// What keeps the value of `expr` alive.
    fn storage_of(&self, expr: &Expr) -> HashSet<Lender> {
        let mut path = std::iter::successors(Some(expr), |part| {
            matches!(part.kind, ExprKind::Op(Op::Field(_) | Op::Index, _)).then(|| &part.operands()[0])
        });
        match path.find(|part| is_lent(&part.ty) || part.ty.is_opaque() || matches!(part.kind, ExprKind::Const(_))) {
            Some(base) => self.loans_of(base),
            None => HashSet::from([holder_of(expr).unwrap_or(Lender::Temporary(self.now))]),
        }
    }
}

/// Whether the argument for `param` is a value, and not a place that the callee changes.
fn call_lends(program: &Program, callee: &Callee, param: usize) -> bool {
    !matches!(callee, Callee::Tor(tor) | Callee::Stateful(tor, _) if program[*tor].contract.params[param].in_place)
}

/// The local that takes each branch, or the result.
pub(super) fn received(then: &Then) -> impl Iterator<Item = (Option<usize>, LocalId)> {
    let payloads = then.arms.iter().enumerate().filter_map(|(at, arm)| Some((Some(at), arm.payload?)));
    payloads.chain(then.result.map(|result| (None, result)))
}
