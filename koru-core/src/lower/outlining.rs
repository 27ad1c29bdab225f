//! Makes a tor of some steps. The locals that they use become parameters, their ways out terminals, and their fires
//! effects that the call passes on:
//!
//! ```text
//! set cell.n = v; fire seen(v); leave load 0        arm(&cell, v) ! seen x: fire seen(x) | exit-0: leave load 0
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use crate::ir::{
    self, Arm, Block, Body, Branch, Call, Callee, Contract, Effect, Ending, Exits, Expr, ExprKind, Flow, LabelId,
    LocalId, ModuleId, Need, Op, Param, Program, PulseArm, Slot, Step, StepKind, Then, TorId, Type,
};
use crate::name::Name;
use crate::source::Span;

/// A label, and the branch in which it is left.
type Way = (LabelId, Option<usize>);

pub struct Outlined {
    tor: TorId,
    needs: Needs,
    /// The last step of a path that runs out, if there is one.
    runs_out: Option<Span>,
    span: Span,
}

/// What some steps need from the tor around them.
#[derive(Default)]
struct Needs {
    locals: BTreeSet<LocalId>,
    written: HashSet<LocalId>,
    /// With the type of the value that goes out.
    ways: BTreeMap<Way, Option<Type>>,
    effects: BTreeSet<usize>,
}

impl Needs {
    fn of(program: &Program, steps: &[Step]) -> Needs {
        let (mut needs, mut declared, mut labels) = (Needs::default(), HashSet::new(), HashSet::new());
        let root = |place: &Expr| place.root().and_then(Expr::as_local);
        ir::each_step(steps, &mut |step| {
            step.declared(&mut |local| _ = declared.insert(*local));
            match &step.kind {
                StepKind::Scope { label, .. } | StepKind::Loop { label, .. } => _ = labels.insert(*label),
                StepKind::Leave { label, branch, value } if !labels.contains(label) => {
                    needs.ways.insert((*label, *branch), value.as_ref().map(|value| value.ty.clone()));
                }
                StepKind::Set { place, .. } | StepKind::Collect { place, .. } => needs.written.extend(root(place)),
                StepKind::Call(call) => {
                    labels.extend(call.pulses.iter().flatten().map(|arm| arm.label));
                    if let Callee::Fire(effect) = call.callee {
                        needs.effects.insert(effect);
                    }
                    let params = call.tor().map_or(&[][..], |tor| &program[tor].contract.params);
                    let lent = call.args.iter().filter(|arg| params.get(arg.param).is_some_and(|param| param.in_place));
                    needs.written.extend(lent.filter_map(|arg| root(&arg.value)));
                }
                _ => {}
            }
        });
        ir::each_expr(steps, &mut |expr| match expr.kind {
            ExprKind::Local(local) if !declared.contains(&local) => _ = needs.locals.insert(local),
            ExprKind::Present(effect) => _ = needs.effects.insert(effect),
            _ => {}
        });
        needs
    }
}

impl Outlined {
    /// Whether `steps`, which stand in `parent`, can stand in another function.
    pub fn is_possible(program: &Program, steps: &[Step], parent: Option<TorId>) -> bool {
        let needs = Needs::of(program, steps);
        let is_plain = |ty: &Type| {
            !ty.any(&|part| {
                part.is_opaque()
                    || matches!(part, Type::Handle(_) | Type::Buffer(_) | Type::Table(_) | Type::Fragment(_))
            })
        };
        let can_pass = |local: &LocalId| {
            is_plain(&program[*local].ty) && !(needs.written.contains(local) && program[*local].ty.borrows())
        };
        let is_special = |tor: TorId| program[tor].rust.is_async || has_states(&program[tor].contract);
        let stays = |step: &Step| match &step.kind {
            StepKind::Comptime { .. } => true,
            StepKind::Call(call) => call.tor().is_some_and(is_special),
            _ => false,
        };
        needs.locals.iter().all(can_pass)
            && needs.ways.values().flatten().all(|ty| is_plain(ty) && !ty.borrows())
            && !parent.is_some_and(|tor| is_special(tor) || program[tor].is_generic())
            && !ir::holds_rust(steps)
            && !ir::any_step(steps, stays)
            && !ir::any_expr(steps, |expr| matches!(expr.kind, ExprKind::Op(Op::Stated(_) | Op::Quote(_), _)))
    }

    pub fn of(
        program: &mut Program,
        mut steps: Block,
        module: ModuleId,
        parent: Option<TorId>,
        span: Span,
    ) -> Outlined {
        let (needs, runs_out) = (Needs::of(program, &steps), Exits::of(&steps, span).runs_out);
        let outer = parent.map(|tor| program[tor].contract.clone()).unwrap_or_default();
        let effects: Vec<_> = needs.effects.iter().map(|&effect| outer.effects[effect].clone()).collect();
        let mut params: Vec<_> = needs.locals.iter().copied().collect();
        // Every effect of the new tor is armed, so whether the outer one is comes as an argument.
        let present: HashMap<_, _> = (needs.effects.iter().filter(|&&effect| outer.effects[effect].is_optional()))
            .map(|&effect| {
                params.push(program.temporary("present", Type::Bool, span));
                (effect, program.read(params[params.len() - 1], span))
            })
            .collect();
        ir::each_expr_mut(&mut steps, &mut |expr| {
            if let ExprKind::Present(effect) = expr.kind {
                *expr = present[&effect].clone();
            }
        });
        let own = program.label();
        let places: HashMap<_, _> = needs.ways.keys().zip(0..).collect();
        let numbers: HashMap<_, _> = needs.effects.iter().copied().zip(0..).collect();
        ir::replace_steps(&mut steps, &mut |mut step, out| {
            match &mut step.kind {
                StepKind::Leave { label, branch, .. } => {
                    if let Some(&place) = places.get(&(*label, *branch)) {
                        (*label, *branch) = (own, Some(place));
                    }
                }
                StepKind::Call(call) => {
                    if let Callee::Fire(effect) = call.callee {
                        call.callee = Callee::Fire(numbers[&effect]);
                        if let Some(test) = present.get(&effect).filter(|_| outer.effects[effect].resume.is_void()) {
                            step = Step::branch(test.clone(), vec![step], Block::new());
                        }
                    }
                }
                _ => {}
            }
            out.push(step);
        });
        let contract = contract(program, &params, &needs, effects, runs_out.is_some(), span);
        let name = Name::new(&format!("shared-arm-{}", program.tors.len()), span);
        let tor = program.declare(name, module, Rc::new(contract));
        program[tor].marks = parent.and_then(|tor| program[tor].mark("comptime").cloned()).into_iter().collect();
        program[tor].body = Body::Flow(ir::fresh_flow(program, &Flow { label: own, params, steps, span }));
        Outlined { tor, needs, runs_out, span }
    }

    /// Steps that do what the original ones did, with the values `given` for some locals and `label` for each label.
    pub fn call(
        &self,
        program: &mut Program,
        given: &HashMap<LocalId, Expr>,
        label: impl Fn(LabelId) -> LabelId,
    ) -> Block {
        let (contract, span) = (program[self.tor].contract.clone(), self.span);
        let locals = self.needs.locals.iter().map(|local| match given.get(local) {
            Some(value) => value.clone().converted(&program[*local].ty),
            None => program.read(*local, span),
        });
        let optional = self.needs.effects.iter().zip(&contract.effects).filter(|(_, own)| own.is_optional());
        let tests = optional.map(|(&effect, _)| Expr { kind: ExprKind::Present(effect), ty: Type::Bool, span });
        let mut call = Call::new(Callee::Tor(self.tor), locals.chain(tests).collect());
        let effects = self.needs.effects.iter().zip(&contract.effects);
        call.pulses = effects.map(|(&number, effect)| Some(passing_on(program, number, effect, span))).collect();
        let way_out =
            |(&(left, branch), ty): (&Way, &Option<Type>)| leaving(program, (label(left), branch), ty.as_ref(), span);
        call.then.arms = self.needs.ways.iter().map(way_out).collect();
        call.then.may_skip = self.runs_out.is_some() && !self.needs.ways.is_empty();
        let never_ends = self.runs_out.is_none() && self.needs.ways.is_empty();
        let trap = never_ends.then(|| Step::trap("an arm that never ends has ended", span));
        [call.at(self.runs_out.unwrap_or(span))].into_iter().chain(trap).collect()
    }
}

fn contract(
    program: &Program,
    params: &[LocalId],
    needs: &Needs,
    effects: Vec<Effect>,
    runs_out: bool,
    span: Span,
) -> Contract {
    let numbered = |name: &str, at: usize| Name::new(&format!("{name}{at}"), span);
    let param = |(at, local): (usize, &LocalId)| Param {
        in_place: needs.written.contains(local),
        ..Param::new(numbered("value", at), program[*local].ty.clone())
    };
    let need = if runs_out { Need::Optional } else { Need::Required };
    let branch = |(at, ty): (usize, &Option<Type>)| Branch::new(numbered("exit", at), ty.clone(), need);
    Contract {
        params: params.iter().enumerate().map(param).collect(),
        effects,
        ending: Ending::branches(needs.ways.values().enumerate().map(branch).collect()),
        ..Contract::default()
    }
}

/// An arm that goes out by `way` with its payload.
fn leaving(program: &mut Program, (label, branch): Way, ty: Option<&Type>, span: Span) -> Arm {
    let payload = ty.map(|ty| program.temporary("payload", ty.clone(), span));
    let value = payload.map(|local| program.read(local, span));
    Arm { payload, body: vec![StepKind::Leave { label, branch, value }.at(span)] }
}

/// An arm that fires the effect with this number again, and resumes as that does.
fn passing_on(program: &mut Program, number: usize, effect: &Effect, span: Span) -> PulseArm {
    let label = program.label();
    let payload = effect.pulse.ty().map(|ty| program.temporary("payload", ty.clone(), span));
    let mut fire = Call::new(Callee::Fire(number), payload.iter().map(|&local| program.read(local, span)).collect());
    let resumed = effect.resume.result.as_ref().map(|slot| leaving(program, (label, None), Some(&slot.ty), span));
    let Arm { payload: result, body: rest } = resumed.unwrap_or_default();
    let answer = |(at, answer): (usize, &Branch)| leaving(program, (label, Some(at)), answer.ty(), span);
    fire.then = Then { result, arms: effect.resume.branches.iter().enumerate().map(answer).collect(), may_skip: false };
    PulseArm { label, payload, body: [fire.at(span)].into_iter().chain(rest).collect() }
}

fn has_states(contract: &Contract) -> bool {
    let in_field =
        |ty: &Type| matches!(ty, Type::Record(record) if record.fields.iter().any(|field| field.states.is_some()));
    let endings = || contract.effects.iter().map(|effect| &effect.resume).chain([&contract.ending]);
    let branches =
        endings().flat_map(|ending| &ending.branches).chain(contract.effects.iter().map(|effect| &effect.pulse));
    (contract.params.iter().map(|param| &param.slot))
        .chain(endings().flat_map(|ending| &ending.result))
        .chain(branches.flat_map(|branch| &branch.payload))
        .any(|slot: &Slot| slot.states.is_some() || slot.ty.any(&in_field))
}
