//! Calls of tors that take or give sources, and the copy of such a tor for each set of argument shapes.

use std::collections::HashMap;
use std::rc::Rc;

use super::Fuser;
use super::joins::{Holder, MOST_GROWTH, built_from_itself};
use super::packing::Fit;
use super::reuse::{self, Reuse};
use super::shapes::Shape;
use crate::ir::{self, Block, Body, Call, Callee, Contract, Flow, Linkage, Mark, Slot, StepKind, TorId};
use crate::pipelines::holds_source;
use crate::pipelines::operators::is_operator;
use crate::source::Span;

#[derive(Default)]
pub struct Instances {
    /// Those of each written tor, oldest first.
    of: HashMap<TorId, Vec<Instance>>,
}

struct Instance {
    tor: TorId,
    params: Vec<Shape>,
    /// In the order of [`outputs`].
    outputs: Vec<Shape>,
    /// Its flow is being rewritten, so `outputs` is a guess.
    is_open: bool,
    /// Some call has relied on that guess.
    is_recursive: bool,
}

pub fn passes_sources(contract: &Contract) -> bool {
    let params = contract.params.iter().map(|param| &param.slot.ty);
    let pulses = contract.effects.iter().filter_map(|effect| effect.pulse.ty());
    params.chain(pulses).chain(contract.ending.types()).any(holds_source) || resumes_with_sources(contract)
}

fn resumes_with_sources(contract: &Contract) -> bool {
    contract.effects.iter().flat_map(|effect| effect.resume.types()).any(holds_source)
}

/// The slots in which a tor gives values: its pulses, then its terminals, then its result.
fn outputs(contract: &mut Contract, label: ir::LabelId) -> Vec<(Holder, &mut Slot)> {
    let pulses =
        contract.effects.iter_mut().enumerate().map(|(at, effect)| (Holder::Pulse(at), &mut effect.pulse.payload));
    let branches = contract.ending.branches.iter_mut().enumerate();
    let terminals = branches.map(|(at, branch)| (Holder::Exit(label, Some(at)), &mut branch.payload));
    let all = pulses.chain(terminals).chain([(Holder::Exit(label, None), &mut contract.ending.result)]);
    all.filter_map(|(holder, slot)| Some((holder, slot.as_mut()?))).collect()
}

fn output_shapes(contract: &Contract, shape: fn(&ir::Type) -> Shape) -> Vec<Shape> {
    outputs(&mut contract.clone(), ir::LabelId(0)).into_iter().map(|(_, slot)| shape(&slot.ty)).collect()
}

impl Fuser<'_> {
    pub(super) fn call(&mut self, mut call: Call, span: Span, out: &mut Block) {
        let passing = call.tor().filter(|&tor| passes_sources(&self.program[tor].contract));
        if let Some(callee) = passing.and_then(|tor| self.to_be_spliced(tor, &call)) {
            let scope = ir::splice(self.program, &callee, call, span);
            self.note_writes(std::slice::from_ref(&scope));
            if self.spend(std::slice::from_ref(&scope), span) {
                self.step(scope, out);
            }
            return;
        }
        if let Callee::Stateful(_, state) = &mut call.callee {
            self.plain(state, out);
        }
        let mut shapes = match (passing, &call.callee) {
            (Some(tor), _) => self.pass_sources(tor, &mut call, span, out),
            (None, callee) => {
                for arg in &mut call.args {
                    match callee {
                        Callee::Fire(effect) if holds_source(&arg.value.ty) => {
                            self.feed(Holder::Pulse(*effect), &mut arg.value, out)
                        }
                        _ => self.plain(&mut arg.value, out),
                    }
                }
                Vec::new()
            }
        }
        .into_iter();
        let is_lasting = passing.is_some() && !call.args.iter().any(|arg| self.is_frail(&arg.value));
        let contract = passing.map(|tor| self.program[tor].contract.clone()).unwrap_or_default();
        for (arm, _) in
            call.pulses.iter_mut().zip(&contract.effects).filter(|(_, effect)| effect.pulse.payload.is_some())
        {
            if let Some((shape, payload)) = shapes.next().zip(arm.as_mut().and_then(|arm| arm.payload.as_mut())) {
                self.receive(payload, &shape, span);
            }
        }
        for (local, shape) in
            call.then.arms.iter_mut().filter_map(|arm| arm.payload.as_mut()).chain(&mut call.then.result).zip(shapes)
        {
            self.receive(local, &shape, span);
            self.lasting.extend(is_lasting.then_some(*local));
        }
        for (at, arm) in call.pulses.iter_mut().enumerate() {
            let Some(arm) = arm else { continue };
            self.block(&mut arm.body);
            let answers = contract.effects.get(at).map_or(0, |effect| effect.resume.branches.len());
            for branch in (0..answers).map(Some).chain([None]) {
                self.hand_to_rust(Holder::Exit(arm.label, branch), &mut arm.body, true);
            }
        }
        self.block(&mut call.abandoned);
        call.then.arms.iter_mut().for_each(|arm| self.block(&mut arm.body));
        out.push(call.at(span));
    }

    /// The shape of a source that an arm resumes with depends on the caller, so its tor is written out there.
    fn to_be_spliced(&self, tor: TorId, call: &Call) -> Option<Flow> {
        let flow = self.program[tor].flow().filter(|_| resumes_with_sources(&self.program[tor].contract))?;
        let discharges = |step: &ir::Step| matches!(&step.kind, StepKind::Call(call) if !call.abandoned.is_empty());
        let can_move = self.can_copy(tor) && !self.graph.is_recursive(tor) && !ir::holds_rust(&flow.steps);
        (can_move && call.abandoned.is_empty() && !ir::any_step(&flow.steps, discharges)).then(|| flow.clone())
    }

    /// Whether this unit can hold a copy of the flow of `tor`.
    fn can_copy(&self, tor: TorId) -> bool {
        let program = &*self.program;
        if !program[program[tor].module].foreign {
            return program[tor].flow().is_some();
        }
        let is_copied = |tor: TorId| is_operator(program, tor) || passes_sources(&program[tor].contract);
        let can_come = |other: TorId| match program[other].flow() {
            Some(flow) if is_copied(other) => !ir::holds_rust(&flow.steps) && !self.stateful[other.0 as usize],
            _ => other != tor && !matches!(program[other].linkage, Linkage::Foreign(None)),
        };
        !program[program[tor].module].tapped && self.graph.reachable([tor], is_copied).into_iter().all(can_come)
    }

    /// Packs the arguments, lets `call` go to the right copy of `tor`, and gives the shapes of the outputs.
    fn pass_sources(&mut self, tor: TorId, call: &mut Call, span: Span, out: &mut Block) -> Vec<Shape> {
        let contract = self.program[tor].contract.clone();
        let values: Vec<_> = call.args.iter().map(|arg| self.value(arg.value.clone(), out)).collect();
        let mut params: Vec<_> = contract.params.iter().map(|param| Shape::foreign(&param.slot.ty)).collect();
        let mut outputs = output_shapes(&contract, Shape::foreign);
        if matches!(call.callee, Callee::Tor(_)) && self.can_copy(tor) {
            for (arg, value) in call.args.iter().zip(&values).filter(|(arg, _)| holds_source(&arg.value.ty)) {
                params[arg.param] = Shape::never(&contract.params[arg.param].slot.ty).join(&self.shape(value));
            }
            let instance;
            (instance, outputs) = self.instance(tor, &params, span);
            call.callee = Callee::Tor(instance);
        }
        let fit = Fit { boxed: false, lends: !contract.ending.types().any(holds_source) };
        for (arg, value) in call.args.iter_mut().zip(values) {
            arg.value = self.pack(value, &params[arg.param], fit, arg.value.span);
        }
        outputs
    }

    fn instance(&mut self, written: TorId, params: &[Shape], span: Span) -> (TorId, Vec<Shape>) {
        let known = self.instances.of.entry(written).or_default();
        if let Some(instance) = known.iter_mut().find(|instance| instance.params == params) {
            instance.is_recursive |= instance.is_open;
            return (instance.tor, instance.outputs.clone());
        }
        let depth = |params: &[Shape]| params.iter().map(Shape::depth).sum::<usize>();
        let mut depths: Vec<_> =
            known.iter().filter(|instance| instance.is_open).map(|instance| depth(&instance.params)).collect();
        depths.sort_unstable();
        depths.dedup();
        if depths.len() > MOST_GROWTH * params.len() {
            self.report(built_from_itself(span, "recursion"));
        }
        let (tor, at) = (self.program.variant_of(written), self.instances.of[&written].len());
        let outputs = output_shapes(&self.program[written].contract, Shape::never);
        let instance = Instance { tor, params: params.to_vec(), outputs, is_open: true, is_recursive: false };
        self.instances.of.entry(written).or_default().push(instance);
        let (flow, marks, outputs) = self.fixed_point(written, at, span);
        let mut contract = Contract { records: Vec::new(), ..(*self.program[written].contract).clone() };
        contract
            .params
            .iter_mut()
            .zip(params)
            .for_each(|(param, shape)| (param.slot.ty, param.default) = (shape.ty(), None));
        self::outputs(&mut contract, flow.label)
            .into_iter()
            .zip(&outputs)
            .for_each(|((_, slot), shape)| slot.ty = shape.ty());
        let copy = &mut self.program[tor];
        (copy.declared, copy.contract, copy.linkage, copy.body) =
            (tor, Rc::new(contract), Linkage::Internal, Body::Flow(flow));
        copy.marks.extend(marks);
        (tor, outputs)
    }

    fn open(&mut self, written: TorId, at: usize) -> &mut Instance {
        &mut self.instances.of.entry(written).or_default()[at]
    }

    /// Rewrites the flow of an instance until the shapes that its recursive calls were given are the right ones.
    fn fixed_point(&mut self, written: TorId, at: usize, span: Span) -> (Flow, Vec<Mark>, Vec<Shape>) {
        let (params, first_new) = (self.open(written, at).params.clone(), self.program.tors.len());
        let (outer, mut growth) = (std::mem::take(&mut self.joins), 0);
        loop {
            let guess = self.open(written, at).outputs.clone();
            let (flow, holders) = self.rewritten(written, &params, span);
            let outputs: Vec<_> =
                holders.iter().zip(&guess).map(|(&holder, shape)| self.joined(holder, shape.clone())).collect();
            for (&holder, _) in
                holders.iter().zip(outputs.iter().zip(&guess)).filter(|(_, (new, old))| new.depth() > old.depth())
            {
                growth += 1;
                if growth > MOST_GROWTH * holders.len() {
                    self.report(built_from_itself(self.fed_at(holder).unwrap_or(span), "recursion"));
                }
            }
            let instance = self.open(written, at);
            let is_recursive = instance.is_recursive;
            instance.outputs = outputs.clone();
            if !is_recursive || outputs == guess || self.fault.is_some() {
                self.open(written, at).is_open = false;
                let (flow, marks) = self.closed(written, flow, &holders, &outputs, is_recursive);
                self.joins = outer;
                return (flow, marks, outputs);
            }
            self.joins = Default::default();
            self.instances.of.values_mut().for_each(|all| all.retain(|instance| (instance.tor.0 as usize) < first_new));
        }
    }

    /// A copy of the flow of `written` for these parameters, with stand-ins for the outputs that it also gives.
    fn rewritten(&mut self, written: TorId, params: &[Shape], span: Span) -> (Flow, Vec<Holder>) {
        let flow = self.program[written].flow().cloned().unwrap_or_else(|| self.program.empty_flow(written, span));
        let mut flow = ir::fresh_flow(self.program, &flow);
        flow.params.iter_mut().zip(params).for_each(|(local, shape)| self.receive(local, shape, span));
        self.enter(written, &flow);
        self.depth += 1;
        if self.spend(&flow.steps, span) {
            self.block(&mut flow.steps);
        }
        self.depth -= 1;
        let mut contract = (*self.program[written].contract).clone();
        let holders = outputs(&mut contract, flow.label).into_iter().map(|(holder, _)| holder).collect();
        (flow, holders)
    }

    /// Fills in the outputs, and gives the marks that say which of the tor's Rust sources can be copied.
    fn closed(
        &mut self,
        tor: TorId,
        mut flow: Flow,
        holders: &[Holder],
        outputs: &[Shape],
        is_recursive: bool,
    ) -> (Flow, Vec<Mark>) {
        let (mut result, is_opaque) = (Reuse::Once, !is_recursive && self.program[tor].contract.effects.is_empty());
        for (&holder, shape) in holders.iter().zip(outputs) {
            let is_result = matches!(holder, Holder::Exit(_, None)) && shape.is_rust();
            if is_result {
                result = if is_opaque && self.fed_at(holder).is_some() {
                    Reuse::of(&self.joined(holder, Shape::never(&shape.ty())))
                } else {
                    Reuse::Boxed
                };
            }
            self.fill(holder, shape, !is_result || result == Reuse::Boxed, &mut flow.steps);
        }
        let cloned = self.finish(tor, &mut flow);
        let marks = reuse::marks(self.program, &flow, &cloned, result);
        (flow, marks)
    }

    /// The flow that `tor` has for Rust, where every source is a Rust value.
    pub(super) fn face(&mut self, tor: TorId) -> (Flow, Vec<Mark>) {
        let (contract, span) = (self.program[tor].contract.clone(), self.program[tor].name.span);
        let params: Vec<_> = contract.params.iter().map(|param| Shape::foreign(&param.slot.ty)).collect();
        let (flow, holders) = self.rewritten(tor, &params, span);
        self.closed(tor, flow, &holders, &output_shapes(&contract, Shape::foreign), false)
    }
}
