//! Running a source: the flow of each operator is written out, with the arm of its reader at its fires.

use std::collections::HashSet;

use super::Fuser;
use super::closures::substitute;
use super::shapes::Shape;
use super::values::Value;
use crate::ir::{self, Block, Call, Callee, Expr, Flow, LabelId, LocalId, PulseArm, Step, StepKind, TorId, Type};
use crate::limits;
use crate::pipelines::operators::is_buffered_zip;
use crate::pipelines::rust;
use crate::source::Span;

/// Steps and expressions that fusion may write. Each `concat` or choice can double them.
const MOST_NODES: usize = limits::NODES / 4;

impl Fuser<'_> {
    pub(super) fn run_step(&mut self, call: Call, span: Span, out: &mut Block) {
        let (Callee::Source(source), Some(Some(arm))) = (call.callee, call.pulses.into_iter().next()) else { return };
        let mut steps = Block::new();
        let source = self.value(source, &mut steps);
        let source = self.evaluated(source, span, &mut steps);
        self.run(source, arm, span, &mut steps);
        if !call.abandoned.is_empty() {
            let mut inside = HashSet::new();
            ir::each_step(&steps, &mut |step| inside.extend(label_of(step)));
            self.when_abandoned(&mut steps, &call.abandoned, &inside);
        }
        // What the operators hold is freed where the run ends.
        out.push(Step::scope(self.program.label(), steps, span));
    }

    /// `source` is evaluated, and `arm` is still as it was written.
    pub(super) fn run(&mut self, source: Value, mut arm: PulseArm, span: Span, out: &mut Block) {
        match self.cut_by_rust(source.opened()) {
            Value::Made(tor, args) => self.run_operator(tor, args, arm, span, out),
            Value::If(test, sides) => {
                let [then, otherwise] = sides.map(|side| {
                    let (mut steps, arm) = (Block::new(), self.fresh_arm(&arm, span));
                    self.run(side, arm, span, &mut steps);
                    steps
                });
                out.push(Step::branch(test, then, otherwise));
            }
            Value::Packed(source, shape) if shape.is_rust() => {
                if let Some(payload) = arm.payload.as_mut().filter(|_| source.ty.has_host()) {
                    let given = self.program.temporary("item", Type::Inferred, span);
                    arm.body.insert(0, self.bind_as(std::mem::replace(payload, given), self.program.read(given, span)));
                }
                self.block(&mut arm.body);
                out.push(Call { pulses: vec![Some(arm)], ..Call::new(Callee::Source(source), Vec::new()) }.at(span));
            }
            _ => out.push(Step::trap("a source that was never made is run", span)),
        }
    }

    fn run_operator(&mut self, tor: TorId, args: Vec<Value>, arm: PulseArm, span: Span, out: &mut Block) {
        let Some(written) = self.program[tor].flow().cloned() else { return };
        let mut flow = ir::fresh_flow(self.program, &written);
        self.depth += 1;
        if is_buffered_zip(&self.program[tor]) {
            self.spare_buffer(tor, &args[1], &mut flow, out);
        }
        self.note_writes(&flow.steps);
        for (param, arg) in std::mem::take(&mut flow.params).into_iter().zip(args) {
            self.bind_input(param, arg, &mut flow.steps, out);
        }
        ir::replace_steps(&mut flow.steps, &mut |step, steps| match step.kind {
            StepKind::Call(mut fire) if fire.is_fire() => {
                let PulseArm { label, payload, body } = self.fresh_arm(&arm, span);
                let bound = payload.zip(fire.args.pop()).map(|(payload, arg)| self.bind_as(payload, arg.value));
                steps.extend(scoped(label, bound.into_iter().chain(body).collect(), step.span));
            }
            _ => steps.push(step),
        });
        for step in scoped(flow.label, flow.steps, span) {
            self.step(step, out);
        }
        self.depth -= 1;
    }

    fn bind_input(&mut self, param: LocalId, arg: Value, steps: &mut Block, out: &mut Block) {
        let Value::Packed(mut arg, Shape::Plain(_)) = arg else {
            self.values.insert(param, arg);
            return;
        };
        let local = &self.program[param];
        let has_its_name =
            arg.as_local().is_some_and(|arg| self.program[arg].named && self.program[arg].name == local.name);
        if arg.ty == local.ty && self.is_fixed(&arg) && (has_its_name || !local.named) {
            return substitute(steps, param, &arg);
        }
        if arg.ty != local.ty && arg.root().is_none() {
            arg = self.keep(arg, out);
        }
        out.push(self.bind_as(param, arg));
    }

    fn bind_as(&self, local: LocalId, value: Expr) -> Step {
        let ty = &self.program[local].ty;
        match ty {
            _ if ty.is_opaque() => Step::bind(local, value),
            _ if value.ty.is_opaque() => Step::bind(local, rust::element(value, ty)),
            _ => Step::bind(local, value.converted(ty)),
        }
    }

    fn fresh_arm(&mut self, arm: &PulseArm, span: Span) -> PulseArm {
        let steps = if self.spend(&arm.body, span) { arm.body.clone() } else { Block::new() };
        let copy = ir::fresh_flow(
            self.program,
            &Flow { label: arm.label, params: arm.payload.into_iter().collect(), steps, span },
        );
        self.note_writes(&copy.steps);
        PulseArm { label: copy.label, payload: copy.params.first().copied(), body: copy.steps }
    }

    /// Counts a copy of `steps`, and says whether the work may go on.
    pub(super) fn spend(&mut self, steps: &[Step], span: Span) -> bool {
        self.nodes += ir::size(steps);
        if self.depth > 2 * limits::NESTING {
            self.report(limits::too_deep(span));
        } else if self.nodes > MOST_NODES {
            let message =
                format!("written out as loops, the sources here take more than {} steps and expressions", MOST_NODES);
            self.report(limits::exceeded(
                span,
                message,
                "move the arm that reads the source into a tor, or chain fewer operators",
            ));
        }
        self.fault.is_none()
    }

    /// Runs `abandoned` wherever `steps` are left for a label that is not `inside`, after any callee has let go.
    fn when_abandoned(&mut self, steps: &mut Block, abandoned: &Block, inside: &HashSet<LabelId>) {
        for mut step in std::mem::take(steps) {
            match &mut step.kind {
                StepKind::Leave { label, .. } | StepKind::Again { label, .. } if !inside.contains(label) => {
                    steps.extend(ir::fresh_copy(self.program, abandoned));
                }
                StepKind::Call(call) => {
                    if call.is_fire() || call.pulses.iter().any(Option::is_some) {
                        call.abandoned.extend(ir::fresh_copy(self.program, abandoned));
                    }
                    call.then.arms.iter_mut().for_each(|arm| self.when_abandoned(&mut arm.body, abandoned, inside));
                }
                _ => step.each_block_mut(|inner| self.when_abandoned(inner, abandoned, inside)),
            }
            steps.push(step);
        }
    }
}

fn label_of(step: &Step) -> Option<LabelId> {
    if let StepKind::Scope { label, .. } | StepKind::Loop { label, .. } = step.kind { Some(label) } else { None }
}

/// `steps`, in a scope only if they leave it or may end in a jump, after which nothing must follow.
fn scoped(label: LabelId, steps: Block, span: Span) -> Block {
    let exits = ir::Exits::of(&steps, span);
    if exits.leaves.contains(&(label, None)) || exits.runs_out.is_none() {
        vec![Step::scope(label, steps, span)]
    } else {
        steps
    }
}
