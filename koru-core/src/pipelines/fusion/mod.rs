//! Turns every run of a source into a loop, and every source that must exist at run time into plain data.
//!
//! ```text
//! odd = of(0..n) |> where(i => i % 2 == 1)        odd -> { from: { start: 0, end: n } }
//!
//! odd(n: 9): q |> sum(from: q)                    odd(n: 9): q |> for(q.from.start..q.from.end)
//!                                                 ! each i when i % 2 == 1 |> total += i
//! ```
//!
//! Which operators made a source is known here, as its [`shapes::Shape`]. Only their arguments are left for run time,
//! in a record. A tor that takes sources gets one copy for each set of shapes that it is called with. This is
//! Reynolds's defunctionalization, specialized by call.
//!
//! A source that comes from Rust, goes to Rust, or takes Rust code out of its flow stays a Rust value. Those are the
//! only sources that later passes see.

mod closures;
mod cutting;
mod instances;
mod joins;
mod packing;
mod pulling;
mod reuse;
mod runs;
mod shapes;
mod values;

use std::collections::{HashMap, HashSet};

pub use closures::lends_inputs;
pub use reuse::Reuse;

use super::holds_source;
use super::operators::{Writer, is_operator};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Block, Body, Callee, Child, Expr, Flow, Linkage, LocalId, Program, Step, StepKind, TorId};
use crate::source::Span;
use joins::Holder;
use values::Value;

pub fn fuse(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let (templates, others): (Vec<_>, Vec<_>) = program
        .tor_ids()
        .partition(|&tor| is_operator(program, tor) || instances::passes_sources(&program[tor].contract));
    if templates.is_empty()
        && !program.locals.iter().any(|local| holds_source(&local.ty))
        && !others.iter().any(|&tor| meets_sources(program, tor))
    {
        return;
    }
    let mut fuser = Fuser::new(program);
    for tor in others {
        if let Some(mut flow) = fuser.program[tor].flow().filter(|_| meets_sources(fuser.program, tor)).cloned() {
            fuser.plain_flow(tor, &mut flow);
            fuser.program[tor].body = Body::Flow(flow);
        }
    }
    let is_exported = |tor: &&TorId| {
        matches!(fuser.program[**tor].linkage, Linkage::Exported) && fuser.program[**tor].flow().is_some()
    };
    let exported: Vec<_> = templates.iter().filter(is_exported).copied().collect();
    let faces: Vec<_> = exported.into_iter().map(|tor| (tor, fuser.face(tor))).collect();
    faults.extend(fuser.fault);
    for tor in templates.into_iter().filter(|&tor| program[tor].flow().is_some()).collect::<Vec<_>>() {
        program[tor].body = Body::Missing;
    }
    for (tor, (flow, marks)) in faces {
        program[tor].body = Body::Flow(flow);
        program[tor].marks.extend(marks);
    }
}

fn meets_sources(program: &Program, tor: TorId) -> bool {
    let meets = |flow: &Flow| {
        let mut declares = false;
        ir::each_step(&flow.steps, &mut |step| {
            step.declared(&mut |local| declares |= holds_source(&program[*local].ty))
        });
        declares || ir::any_expr(&flow.steps, |expr| holds_source(&expr.ty))
    };
    program[tor].flow().is_some_and(meets)
}

struct Fuser<'p> {
    program: &'p mut Program,
    graph: ir::CallGraph,
    /// By tor id, for the tors that existed at the start: whether it reaches a store.
    stateful: Vec<bool>,
    /// What each local that holds a source stands for. These locals do not outlast the pass.
    values: HashMap<LocalId, Value>,
    /// The locals that are written after they are declared.
    assigned: HashSet<LocalId>,
    /// The locals that borrow only from the caller or from constants.
    lasting: HashSet<LocalId>,
    joins: joins::Joins,
    instances: instances::Instances,
    /// Steps and expressions written so far, and the operators around the current step.
    nodes: usize,
    depth: usize,
    /// The first one ends the work, since whatever grew without bound would only go on growing.
    fault: Option<Diagnostic>,
}

impl<'p> Fuser<'p> {
    fn new(program: &'p mut Program) -> Self {
        let (graph, stateful) = (ir::CallGraph::of(program), ir::stateful(program));
        let (values, assigned, lasting, joins, instances) = Default::default();
        Fuser { program, graph, stateful, values, assigned, lasting, joins, instances, nodes: 0, depth: 0, fault: None }
    }

    fn writer(&mut self, span: Span) -> Writer<'_> {
        Writer { program: self.program, span }
    }

    fn report(&mut self, fault: Diagnostic) {
        self.fault.get_or_insert(fault);
    }

    /// Rewrites the flow of a tor whose contract has no source.
    fn plain_flow(&mut self, tor: TorId, flow: &mut Flow) {
        self.enter(tor, flow);
        self.block(&mut flow.steps);
        // An expression block may give a source to the Rust around it.
        self.hand_to_rust(Holder::Exit(flow.label, None), &mut flow.steps, false);
        self.finish(tor, flow);
    }

    fn enter(&mut self, tor: TorId, flow: &Flow) {
        let params = flow.params.iter().zip(&self.program[tor].contract.params);
        self.assigned.extend(params.filter(|(_, param)| param.mutable || param.in_place).map(|(local, _)| local));
        self.lasting.extend(&flow.params);
        self.note_writes(&flow.steps);
    }

    /// Settles what Rust needs in the rewritten flow of `tor`, and gives the sources that it clones.
    fn finish(&mut self, tor: TorId, flow: &mut Flow) -> Vec<LocalId> {
        if self.fault.is_some()
            || !ir::holds_rust(&flow.steps) && !ir::any_expr(&flow.steps, |expr| holds_source(&expr.ty))
        {
            return Vec::new();
        }
        ir::each_step(&flow.steps, &mut |step| match &step.kind {
            StepKind::Call(call)
                if matches!(call.callee, Callee::Source(_))
                    && crate::awaits::in_arms(self.program, tor, call).is_some() =>
            {
                let message =
                    "this source is a Rust value, which hands its elements to a closure, so its reader cannot await";
                let help = "loop over a Rust iterator with `for` itself, or collect the source first";
                self.report(Diagnostic::error("KORU331", step.span, message, help));
            }
            _ => {}
        });
        crate::hygiene::separate_names(self.program, flow);
        reuse::clone_reused(self.program, flow)
    }

    fn note_writes(&mut self, steps: &[Step]) {
        ir::each_step(steps, &mut |step| match &step.kind {
            StepKind::Set { place, .. } | StepKind::Collect { place, .. } => {
                self.assigned.extend(place.root().and_then(Expr::as_local));
            }
            StepKind::Let { local, .. } if self.program[*local].cell => _ = self.assigned.insert(*local),
            _ => {}
        });
    }

    fn block(&mut self, block: &mut Block) {
        for step in std::mem::take(block) {
            self.step(step, block);
        }
    }

    /// Appends to `out` what `step` becomes.
    fn step(&mut self, mut step: Step, out: &mut Block) {
        let span = step.span;
        match step.kind {
            _ if self.fault.is_some() => return,
            StepKind::Let { local, value } if holds_source(&self.program[local].ty) => {
                let value = self.value(value, out);
                let value = self.evaluated(value, span, out);
                self.values.insert(local, value);
                return;
            }
            StepKind::Eval(value) if holds_source(&value.ty) => {
                let value = self.value(value, out);
                self.evaluated(value, span, out);
                return;
            }
            StepKind::Call(call) if matches!(call.callee, Callee::Source(_)) => return self.run_step(*call, span, out),
            StepKind::Call(call) => return self.call(*call, span, out),
            StepKind::Leave { label, branch, value: Some(ref mut value) } if holds_source(&value.ty) => {
                self.feed(Holder::Exit(label, branch), value, out);
            }
            StepKind::Scope { label, ref mut body, ref mut then } => self.scope(label, body, then, span),
            StepKind::Loop { ref mut vars, ref mut body, .. } => self.label_loop(vars, body, span, out),
            StepKind::Again { ref mut values, .. } => self.again(values, out),
            _ => step.children_mut(&mut |child| match child {
                Child::Expr(expr) => self.plain(expr, out),
                Child::Block(block) => self.block(block),
            }),
        }
        if let StepKind::Let { local, value } = &step.kind
            && !self.assigned.contains(local)
            && !self.is_frail(value)
        {
            self.lasting.insert(*local);
        }
        out.push(step);
    }

    /// Whether `expr` may borrow from something that ends before the flow does.
    fn is_frail(&self, expr: &Expr) -> bool {
        expr.ty.borrows()
            && match &expr.kind {
                ir::ExprKind::Const(_) => false,
                ir::ExprKind::Local(local) => !self.lasting.contains(local),
                ir::ExprKind::Op(ir::Op::Convert | ir::Op::Slice, operands) if !operands[0].ty.borrows() => true,
                ir::ExprKind::Op(_, operands) => operands.iter().any(|operand| self.is_frail(operand)),
                ir::ExprKind::Global(_) | ir::ExprKind::Present(_) | ir::ExprKind::Host(..) => true,
            }
    }
}
