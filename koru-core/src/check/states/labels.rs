//! What happens to obligations when control leaves a construct or starts a loop again.

use std::rc::Rc;

use super::Walker;
use super::facts::{Fact, Facts, Member, Own, Standing, Tick, Tracking};
use super::gaps::{Crossing, End};
use super::passing::{Leaving, referent};
use super::spelling::each_in_slot;
use super::values::{path, unconverted};
use super::walk::After;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Block, Callee, Ending, Expr, LabelId, LocalId, Slot, StepKind};
use crate::source::Span;

pub const PULSE_ARM: &str = "a `!` arm, which may run any number of times";

pub struct Frame {
    label: LabelId,
    /// What was received since then dies with the construct.
    floor: Tick,
    kind: Kind,
}

enum Kind {
    Tor(Ending),
    /// A pulse arm or an observer, with the obligations at its start.
    Resuming(Ending, Facts, Option<Crossing>),
    Scope(Vec<Arrival>),
    Loop(Rc<Round>),
}

/// A path that leaves a scope.
pub struct Arrival {
    pub branch: Option<usize>,
    pub value: Tracking,
    pub end: End,
}

struct Round {
    /// The variables whose parameters have states.
    stated: Vec<(LocalId, Slot)>,
    /// The obligations at the start of a round, without those that the variables carry.
    entry: Facts,
    carried: Vec<Tick>,
}

impl Frame {
    pub fn owning(label: LabelId, floor: Tick, ending: Ending) -> Frame {
        Frame { label, floor, kind: Kind::Tor(ending) }
    }

    pub fn resuming(label: LabelId, floor: Tick, resume: Ending, entry: Facts, call: Option<Crossing>) -> Frame {
        Frame { label, floor, kind: Kind::Resuming(resume, entry, call) }
    }
}

pub fn slot_of(ending: &Ending, branch: Option<usize>) -> Option<&Slot> {
    branch.map_or(ending.result.as_ref(), |branch| ending.branches.get(branch)?.payload.as_ref())
}

impl Walker<'_, '_> {
    /// The calls whose arms are the frames from number `first` on.
    pub(super) fn crossed(&self, first: usize) -> Vec<Crossing> {
        let call = |frame: &Frame| if let Kind::Resuming(.., call) = frame.kind { call } else { None };
        self.frames[first..].iter().filter_map(call).collect()
    }

    pub(super) fn leave(
        &mut self,
        label: LabelId,
        branch: Option<usize>,
        value: Option<&Expr>,
        mut facts: Facts,
        done: &mut Block,
        span: Span,
    ) -> After {
        let Some(at) = self.frames.iter().rposition(|frame| frame.label == label) else {
            return After::Open(Vec::new());
        };
        let floor = self.frames[at].floor;
        let slot = match &self.frames[at].kind {
            // What Rust gets back is its own to settle.
            Kind::Tor(_) if self.program.main == Some(self.tor) => None,
            Kind::Tor(ending) | Kind::Resuming(ending, ..) => slot_of(ending, branch).cloned(),
            Kind::Scope(_) | Kind::Loop(_) => None,
        };
        let mut carried = Tracking::default();
        match (value, slot) {
            (Some(value), Some(slot)) => self.give(value, &slot, Leaving::Since(floor), span, &mut facts),
            (Some(value), None) => {
                self.mention_whole(value, &mut facts);
                carried = self.tracking(value);
            }
            (None, _) => {}
        }
        let mut end = self.end(facts, self.crossed(at + 1), done, span);
        self.close(&mut end, floor, &carried.obligations());
        match &mut self.frames[at].kind {
            Kind::Scope(arrivals) => arrivals.push(Arrival { branch, value: carried, end }),
            Kind::Resuming(_, entry, _) => {
                let entry = entry.clone();
                self.check_unchanged(&entry, &end.facts, PULSE_ARM);
            }
            Kind::Tor(_) | Kind::Loop(_) => {}
        }
        After::Open(Vec::new())
    }

    /// Walks the body of a scope, and gives every path out of it.
    pub(super) fn arrivals(&mut self, label: LabelId, body: &mut Block, facts: Facts, span: Span) -> Vec<Arrival> {
        let floor = self.tick();
        self.frames.push(Frame { label, floor, kind: Kind::Scope(Vec::new()) });
        let ends = self.block(body, facts, floor, span);
        let Some(Frame { kind: Kind::Scope(mut arrivals), .. }) = self.frames.pop() else { return Vec::new() };
        arrivals.extend(ends.into_iter().map(|end| Arrival { branch: None, value: Tracking::default(), end }));
        arrivals
    }

    /// Joins `arrivals`, of which there is at least one, and lets `local` take over the value that they carry.
    pub(super) fn arrive(
        &mut self,
        mut arrivals: Vec<Arrival>,
        local: Option<LocalId>,
        started: Tick,
        span: Span,
    ) -> Facts {
        let values: Vec<_> = arrivals.iter().map(|arrival| arrival.value.clone()).collect();
        let mut issued = span;
        let merged = self.merge(&values, &mut arrivals, started, &mut issued);
        arrivals.iter_mut().for_each(|arrival| arrival.end.facts.retain(|id, _| *id < started));
        let mut facts = self.join(arrivals.into_iter().map(|arrival| arrival.end).collect(), span);
        if let Some(local) = local {
            let tracking = self.adopt(merged, &self.program.read(local, issued), &mut facts);
            self.bindings.insert(local, tracking);
        }
        facts
    }

    /// The states of a value that is one of `values`. An obligation among them is to be issued again.
    fn merge(&mut self, values: &[Tracking], arrivals: &mut [Arrival], started: Tick, issued: &mut Span) -> Tracking {
        let is_common = values.iter().all(|value| value.own == values[0].own);
        let own = match values[0].own {
            Own::Obligation(id) if is_common && id < started => Own::Obligation(id),
            _ => self.merge_own(values, arrivals, issued),
        };
        let width = values.iter().map(|value| value.fields.len()).max().unwrap_or(0);
        let mut field =
            |at| self.merge(&values.iter().map(|value| value.field(at)).collect::<Vec<_>>(), arrivals, started, issued);
        Tracking {
            own,
            fields: (0..width).map(&mut field).collect(),
            leans_on: values.iter().flat_map(|value| value.leans_on.clone()).collect(),
        }
    }

    fn merge_own(&mut self, values: &[Tracking], arrivals: &mut [Arrival], issued: &mut Span) -> Own {
        let mut standings = Vec::new();
        for (value, arrival) in values.iter().zip(arrivals) {
            standings.push(self.standing(&value.own, &arrival.end.facts));
            if let Own::Obligation(id) = value.own {
                *issued = arrival.end.facts.get(&id).map_or(*issued, |fact| fact.changed.1);
                self.spend(id, *issued, &mut arrival.end.facts);
            }
        }
        let is_owed = |standing: &Option<Rc<Standing>>| standing.as_ref().is_some_and(|standing| standing.is_owed());
        if standings.iter().any(is_owed) && !standings.iter().all(is_owed) {
            let message = "this obligation goes to an arm that also takes values which are not owed";
            self.report(Diagnostic::error("KORU030", *issued, message, "give this call an arm of its own"));
        }
        let Some(standings) = standings.into_iter().collect::<Option<Vec<_>>>() else { return Own::Stateless };
        if standings.iter().all(|standing| *standing == standings[0]) {
            return Own::Plain(standings[0].clone());
        }
        let mut members: Vec<Member> = Vec::new();
        for member in standings.iter().flat_map(|standing| &standing.members) {
            if !members.contains(member) {
                members.push(member.clone());
            }
        }
        let is_bounded = standings.iter().all(|standing| !standing.members.is_empty());
        if is_bounded { Own::Plain(Rc::new(Standing { members, variable: None })) } else { Own::Stateless }
    }

    pub(super) fn label_loop(
        &mut self,
        label: LabelId,
        vars: &[(LocalId, Expr)],
        body: &mut Block,
        mut facts: Facts,
        span: Span,
    ) -> After {
        let (floor, mut stated, mut carried) = (self.tick(), Vec::new(), Vec::new());
        for (var, first) in vars {
            let slot = self.parameter_fed_by(*var, body);
            let is_set = |step: &ir::Step| matches!(&step.kind, StepKind::Again { values, .. } if values.iter().any(|(other, _)| other == var));
            let changes = ir::any_step(body, is_set);
            let mut tracking = self.tracking(referent(first).unwrap_or(first));
            self.mention_whole(first, &mut facts);
            match slot {
                Some(slot) if consumes(&slot) => {
                    carried.extend(self.carry(&slot, first, *var, &mut facts));
                    stated.push((*var, slot));
                }
                Some(slot) if changes => {
                    let variables = self.pass([(first, &slot, "this loop".to_string())], span, &mut facts).variables;
                    let (leans_on, place) = (tracking.obligations(), self.program.read(*var, span));
                    tracking = Tracking { leans_on, ..self.receive(&slot, &place, &variables, &mut facts) };
                    stated.push((*var, slot));
                }
                None if changes => tracking = Tracking::default(),
                Some(_) | None => {}
            }
            self.bindings.insert(*var, tracking);
        }
        let mut entry = facts.clone();
        entry.retain(|id, _| !carried.contains(id));
        self.frames.push(Frame { label, floor, kind: Kind::Loop(Rc::new(Round { stated, entry, carried })) });
        let ends = self.block(body, facts, floor, span);
        self.frames.pop();
        After::Open(ends)
    }

    /// Lets the obligations of `first` stand for those of `var` in every round. The labelled call consumes them at
    /// once, and writes both names if it advances them, so the old value can never be read by mistake.
    fn carry(&mut self, slot: &Slot, first: &Expr, var: LocalId, facts: &mut Facts) -> Vec<Tick> {
        let mut trial = facts.clone();
        let taker = format!("`{}`", self.program[var].name);
        let consumed = self.pass([(first, slot, taker)], first.span, &mut trial).consumed;
        let carried: Vec<_> = consumed.iter().map(|consumed| consumed.id).collect();
        if let (Some(states), [id]) = (&slot.states, &carried[..]) {
            let members = Standing::declared(states).members.into_iter().filter(|member| member.owed).collect();
            let standing = Rc::new(Standing { members, variable: None });
            facts.entry(*id).and_modify(|fact| *fact = Rc::new(Fact { standing, ..(**fact).clone() }));
        }
        carried
    }

    /// The slot, if it has states, of the parameter to which the labelled call passes `var`.
    fn parameter_fed_by(&self, var: LocalId, body: &Block) -> Option<Slot> {
        let mut found = None;
        ir::each_step(body, &mut |step| {
            let StepKind::Call(call) = &step.kind else { return };
            let is_var = |arg: &&ir::Arg| path(unconverted(&arg.value)) == Some((var, Vec::new()));
            let Some(arg) = call.args.iter().find(is_var).filter(|_| found.is_none()) else { return };
            found = Some(match call.callee {
                Callee::Tor(tor) | Callee::Stateful(tor, _) => {
                    Some(self.program[tor].contract.params[arg.param].slot.clone())
                }
                Callee::Fire(effect) => self.program[self.tor].contract.effects[effect].pulse.payload.clone(),
                Callee::Source(_) => None,
            });
        });
        let mut has_states = false;
        let slot = found.flatten()?;
        each_in_slot(&slot, &mut |_| has_states = true);
        has_states.then_some(slot)
    }

    pub(super) fn again(
        &mut self,
        label: LabelId,
        values: &[(LocalId, Expr)],
        mut facts: Facts,
        done: &mut Block,
        span: Span,
    ) -> After {
        let Some(at) = self.frames.iter().rposition(|frame| frame.label == label) else {
            return After::Open(Vec::new());
        };
        let (floor, Kind::Loop(round)) = (self.frames[at].floor, &self.frames[at].kind) else {
            return After::Open(Vec::new());
        };
        let round = round.clone();
        let is_given = |var: &LocalId| values.iter().any(|(given, _)| given == var);
        let kept =
            round.stated.iter().filter(|(var, _)| !is_given(var)).map(|(var, _)| (*var, self.program.read(*var, span)));
        let slot = |(var, value): (LocalId, Expr)| {
            let stated = round.stated.iter().find(|(other, _)| *other == var).map(|(_, slot)| slot.clone());
            (
                stated.unwrap_or_else(|| Slot::of(value.ty.clone())),
                value,
                format!("`{}` of this jump", self.program[var].name),
            )
        };
        let args: Vec<_> = values.iter().cloned().chain(kept).map(slot).collect();
        self.pass(args.iter().map(|(slot, value, taker)| (value, slot, taker.clone())), span, &mut facts);
        for (_, value, _) in args.iter().filter(|(slot, ..)| slot.states.is_some()) {
            self.check_outlives(value, floor, span, &mut facts);
        }
        let mut end = self.end(facts, self.crossed(at + 1), done, span);
        let of_round =
            |(id, fact): (&Tick, &Rc<Fact>)| (fact.held_since >= floor || round.carried.contains(id)).then_some(*id);
        let dying = end.facts.iter().filter_map(of_round).collect();
        self.discharge_all(&mut end, dying);
        self.check_unchanged(&round.entry, &end.facts, "a loop, on a path that jumps back");
        After::Open(Vec::new())
    }
}

fn consumes(slot: &Slot) -> bool {
    let mut consumes = false;
    each_in_slot(slot, &mut |states| consumes |= Standing::declared(states).is_owed());
    consumes
}
