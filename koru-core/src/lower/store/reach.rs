//! Which changes to stores some steps can lead to, and the check that no observer leads to its own trigger.

use std::collections::{BTreeSet, HashMap};

use super::{RULE, Stores};
use crate::ir::{
    self, Call, Callee, Contract, Expr, ExprKind, GlobalId, Op, Program, Slot, Step, StepKind, TorId, TorPattern, Type,
};
use crate::lower::Lowerer;

/// Each has the number of its store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// To this column.
    Write(usize, usize),
    Insert(usize),
    Take(usize),
    Clear(usize),
    Stripe(usize),
}

pub type Changes = BTreeSet<Change>;

/// Code that can run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Runner {
    /// A tor, but not the arms that it fires: those are seen where it is called.
    Tor(TorId),
    /// The `!` arms of every call of this declaration.
    Arms(TorId),
    /// Every tor that is made a source.
    Sources,
    /// The arm of every loop over a source.
    Consumers,
    /// Every tor that can be called to discharge an obligation.
    Dischargers,
}

#[derive(Default)]
struct Direct {
    changes: Changes,
    runs: Vec<Runner>,
}

/// Which code counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// The calls that are written.
    Written,
    /// Also what later passes or a caller can add: taps, mocks, discharges and sources.
    Possible,
}

pub struct Reach<'p> {
    program: &'p Program,
    counting: Counting,
    routines: HashMap<TorId, Change>,
    columns: HashMap<(GlobalId, Option<usize>), Change>,
    reached: HashMap<Runner, Changes>,
}

impl<'p> Reach<'p> {
    pub fn new(program: &'p Program, stores: &Stores, counting: Counting) -> Reach<'p> {
        let mut reach =
            Reach { program, counting, routines: HashMap::new(), columns: HashMap::new(), reached: HashMap::new() };
        for store in &stores.all {
            let number = store.number;
            if let Some(rows) = store.container() {
                let changes =
                    [Change::Insert, Change::Take, Change::Clear, Change::Stripe].map(|change| change(number));
                reach.routines.extend([rows.add, rows.remove, rows.clear, rows.stripe].into_iter().zip(changes));
            }
            for (at, column) in store.columns.iter().enumerate() {
                reach.columns.extend(
                    global_of(&column.global).map(|global| ((global, column.field), Change::Write(number, at))),
                );
            }
        }
        reach.reached = spread(reach.graph());
        reach
    }

    pub fn of_tor(&self, tor: TorId) -> Changes {
        self.reached.get(&Runner::Tor(tor)).cloned().unwrap_or_default()
    }

    /// What `steps` of the tor `inside` can lead to. The calls that `ignores` do not count.
    pub fn of_steps(&self, steps: &[Step], inside: TorId, ignores: &dyn Fn(&Call) -> bool) -> Changes {
        let Direct { mut changes, runs } = self.direct(steps, Some(inside), ignores);
        changes.extend(runs.iter().filter_map(|runner| self.reached.get(runner)).flatten());
        changes
    }

    /// The write that changes `place`, if that lies in a column.
    pub fn write_to(&self, place: &Expr) -> Option<Change> {
        let field = if let ExprKind::Op(Op::Field(at), _) = place.kind { Some(at) } else { None };
        self.columns.get(&(global_of(place.root()?)?, field)).copied()
    }

    fn graph(&self) -> HashMap<Runner, Direct> {
        let (program, mut graph) = (self.program, HashMap::<Runner, Direct>::new());
        let mut add = |runner: Runner, direct: Direct| {
            let known = graph.entry(runner).or_default();
            known.changes.extend(direct.changes);
            known.runs.extend(direct.runs);
        };
        let runs = |runner: Runner| Direct { runs: vec![runner], ..Direct::default() };
        for tor in program.tor_ids() {
            let Some(flow) = program[tor].flow() else { continue };
            // What a routine writes is part of its own change.
            if self.routines.get(&tor).is_none_or(|change| matches!(change, Change::Stripe(_))) {
                add(Runner::Tor(tor), self.direct(&flow.steps, None, &|_| false));
            }
            if self.counting == Counting::Written {
                continue;
            }
            let contract = &program[tor].contract;
            if contract.params.iter().any(|param| has_obligation(&param.slot)) {
                add(Runner::Tor(tor), runs(Runner::Dischargers));
                if contract.ending.is_void() {
                    add(Runner::Dischargers, runs(Runner::Tor(tor)));
                }
            }
            ir::each_step(&flow.steps, &mut |step| {
                let StepKind::Call(call) = &step.kind else { return };
                let owner = call.tor().map_or(Runner::Consumers, |callee| Runner::Arms(program[callee].declared));
                call.pulses.iter().flatten().for_each(|arm| add(owner, self.direct(&arm.body, Some(tor), &|_| false)));
            });
            ir::each_expr(&flow.steps, &mut |expr| {
                if let ExprKind::Op(Op::Source(source), _) = expr.kind {
                    add(Runner::Sources, runs(Runner::Tor(source)));
                    add(Runner::Arms(program[source].declared), runs(Runner::Consumers));
                }
            });
        }
        graph
    }

    /// With `firing`, the tor that `steps` are part of, their fires count too.
    fn direct(&self, steps: &[Step], firing: Option<TorId>, ignores: &dyn Fn(&Call) -> bool) -> Direct {
        let (mut direct, is_possible) = (Direct::default(), self.counting == Counting::Possible);
        ir::each_step(steps, &mut |step| {
            match &step.kind {
                StepKind::Set { place, .. } => direct.changes.extend(self.write_to(place)),
                StepKind::Call(call) if !ignores(call) => self.call(call, firing, &mut direct),
                StepKind::Transition(transition) if is_possible => {
                    let is_other = |tor: TorId| self.program[tor].name != self.program[transition.source].name;
                    let may_see = |tap: &&ir::Observer| !matches!(tap.source, TorPattern::Exact(tor) if is_other(tor));
                    direct.runs.extend(self.program.observers.iter().filter(may_see).map(|tap| Runner::Tor(tap.body)));
                }
                _ => {}
            }
            // A source that is made here is taken to run here.
            step.each_root(|expr| {
                expr.any(&mut |part| {
                    if let ExprKind::Op(Op::Source(source), _) = part.kind {
                        direct.runs.push(Runner::Tor(source));
                    }
                    false
                });
            });
        });
        direct
    }

    fn call(&self, call: &Call, firing: Option<TorId>, direct: &mut Direct) {
        let (program, is_possible) = (self.program, self.counting == Counting::Possible);
        match call.callee {
            Callee::Tor(tor) | Callee::Stateful(tor, _) => {
                direct.changes.extend(self.routines.get(&tor));
                direct.runs.push(Runner::Tor(tor));
                if is_possible {
                    let mocks = program.tests.iter().flat_map(|test| &test.mocks);
                    let stand_ins = mocks.filter(|(mocked, _)| *mocked == program[tor].declared);
                    direct.runs.extend(stand_ins.map(|(_, stand_in)| Runner::Tor(*stand_in)));
                    direct.runs.extend(issues(&program[tor].contract).then_some(Runner::Dischargers));
                }
            }
            Callee::Fire(_) => direct.runs.extend(firing.map(|tor| Runner::Arms(program[tor].declared))),
            Callee::Source(_) => direct.runs.extend(is_possible.then_some(Runner::Sources)),
        }
    }
}

/// Gives each runner the changes of all that it runs.
fn spread(graph: HashMap<Runner, Direct>) -> HashMap<Runner, Changes> {
    let (mut callers, mut pending) = (HashMap::<Runner, Vec<Runner>>::new(), Vec::new());
    for (&runner, direct) in &graph {
        direct.runs.iter().for_each(|&callee| callers.entry(callee).or_default().push(runner));
        pending.extend(direct.changes.iter().map(|&change| (runner, change)));
    }
    let mut reached = HashMap::<Runner, Changes>::new();
    while let Some((runner, change)) = pending.pop() {
        if reached.entry(runner).or_default().insert(change) {
            pending.extend(callers.get(&runner).into_iter().flatten().map(|&caller| (caller, change)));
        }
    }
    reached
}

pub fn global_of(expr: &Expr) -> Option<GlobalId> {
    if let ExprKind::Global(global) = expr.kind { Some(global) } else { None }
}

/// Whether a caller can come to owe something.
fn issues(contract: &Contract) -> bool {
    let branches = contract.ending.branches.iter().chain(contract.effects.iter().map(|effect| &effect.pulse));
    contract.ending.result.iter().chain(branches.filter_map(|branch| branch.payload.as_ref())).any(has_obligation)
}

fn has_obligation(slot: &Slot) -> bool {
    let binds = |states: &Option<std::rc::Rc<ir::States>>| {
        states.iter().flat_map(|states| &states.members).any(|state| state.issues || state.consumes)
    };
    binds(&slot.states)
        || slot
            .ty
            .any(&|ty| matches!(ty, Type::Record(record) if record.fields.iter().any(|field| binds(&field.states))))
}

impl Lowerer<'_> {
    pub(super) fn refuse_cycles(&mut self) {
        let stores = &self.state.stores;
        if stores.observers.is_empty() {
            return;
        }
        let reach = Reach::new(&self.program, stores, Counting::Written);
        let (mut faults, mut reported) = (Vec::new(), Changes::new());
        for observer in &stores.observers {
            let mut rules = stores.rules.iter().filter_map(|rule| rule.declared.as_ref());
            let on_insert = rules.any(|rule| rule.tor == observer.tor && rule.sees_inserts);
            let mut triggers =
                observer.triggers.iter().copied().chain(on_insert.then_some(Change::Insert(observer.store.number)));
            let reached = reach.of_tor(observer.tor);
            if let Some(again) = triggers.find(|change| reached.contains(change) && !reported.contains(change)) {
                let change = stores.describe(again);
                let message = format!("{change} runs an observer here that can lead to {change} again");
                let help = "guards count as true in this check; make the second change in a step after the first";
                let fault = crate::diagnostic::Diagnostic::error(RULE, observer.item.call().span, message, help);
                faults.push(fault.note(self.program[observer.tor].name.span, "this arm starts the cycle"));
                reported.extend(reached);
            }
        }
        self.faults.extend(faults);
    }
}

impl Stores {
    fn describe(&self, change: Change) -> String {
        let (what, number) = match change {
            Change::Write(number, column) if !self.all[number].bare => {
                return format!("a write to `{}.{}`", self.all[number].name, self.all[number].columns[column].name);
            }
            Change::Write(number, _) => ("a write to", number),
            Change::Insert(number) => ("an insert into", number),
            Change::Take(number) => ("a take from", number),
            Change::Clear(number) => ("a clear of", number),
            Change::Stripe(number) => ("a stripe of", number),
        };
        format!("{what} `{}`", self.all[number].name)
    }
}
