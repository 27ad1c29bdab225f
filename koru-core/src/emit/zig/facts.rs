//! What is known about a unit before any of it is written.

use std::collections::HashSet;

use super::procs;
use super::types::is_counted;
use crate::ir::{
    self, Body, Call, CallGraph, Expr, ExprKind, LocalId, Op, ProcCode, Program, Step, StepKind, TorId, Type,
};

pub struct Facts {
    pub graph: CallGraph,
    /// The entries that Zig implements.
    pub entries: Vec<TorId>,
    /// They and all that they call.
    pub reached: Vec<TorId>,
    pub mutable: HashSet<LocalId>,
    pub guard: Guard,
    /// By tor, like the next two.
    pub stateful: Vec<bool>,
    pub reaches_zig_proc: Vec<bool>,
    pub reaches_dispatch: Vec<bool>,
}

/// Where the panic of a Zig proc is caught. It jumps there, and no `defer` runs on the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guard {
    Unneeded,
    /// Where Rust calls Zig. Nothing in between holds memory, and procs can be inlined.
    AtBoundary,
    AtProc,
}

impl Facts {
    pub fn of(program: &Program) -> Facts {
        let graph = CallGraph::of(program);
        let mut entries = program.entries();
        entries.retain(|&tor| runs_in_zig(program, tor) && !(program.main == Some(tor) && is_constant(program, tor)));
        let reached = graph.reachable(entries.iter().copied(), |_| true);
        let dispatches = |tor: TorId| {
            program[tor]
                .flow()
                .is_some_and(|flow| ir::any_step(&flow.steps, |step| matches!(step.kind, StepKind::Dispatch(_))))
        };
        let mut mutable = HashSet::new();
        for flow in reached.iter().filter_map(|&tor| program[tor].flow()) {
            each_written(program, &flow.steps, &mut |root| mutable.extend(root.local()));
        }
        Facts {
            guard: guard(program, &reached),
            stateful: ir::stateful(program),
            reaches_zig_proc: graph.reaching(|tor| zig_body(program, tor).is_some()),
            reaches_dispatch: graph.reaching(dispatches),
            graph,
            entries,
            reached,
            mutable,
        }
    }

    pub fn is_stateful(&self, tor: TorId) -> bool {
        self.stateful[tor.0 as usize]
    }

    /// Whether `value` looks at memory that can be written, other than to copy a number out of it.
    pub fn is_changeable(&self, value: &Expr) -> bool {
        !self.changeable_roots(value).is_empty()
    }

    /// Whether running `steps` can write what `value` looks at.
    pub fn may_change(&self, program: &Program, value: &Expr, steps: &[Step]) -> bool {
        let roots = self.changeable_roots(value);
        if roots.is_empty() {
            return false;
        }
        let mut written = false;
        each_written(program, steps, &mut |root| written |= roots.contains(&root));
        let is_shared = roots.iter().any(|root| root.local().is_none());
        let reaches_it = |call: &Call| call.tor().is_none_or(|tor| is_shared && self.is_stateful(tor));
        written || ir::any_step(steps, |step| matches!(&step.kind, StepKind::Call(call) if reaches_it(call)))
    }

    fn changeable_roots(&self, value: &Expr) -> Vec<Root> {
        match Root::of(value) {
            _ if value.ty.is_scalar() => Vec::new(),
            Some(Root::Local(local)) if !self.mutable.contains(&local) => Vec::new(),
            Some(root) => vec![root],
            None => value.operands().iter().flat_map(|operand| self.changeable_roots(operand)).collect(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Local(LocalId),
    Global(ir::GlobalId),
}

impl Root {
    fn of(place: &Expr) -> Option<Root> {
        match place.root()?.kind {
            ExprKind::Local(local) => Some(Root::Local(local)),
            ExprKind::Global(global) => Some(Root::Global(global)),
            _ => None,
        }
    }

    fn local(self) -> Option<LocalId> {
        if let Root::Local(local) = self { Some(local) } else { None }
    }
}

/// Zig also assigns the variables of a loop, and fills the results of a parallel one in place.
fn each_written(program: &Program, steps: &[Step], visit: &mut impl FnMut(Root)) {
    ir::each_written(program, steps, &mut |root| Root::of(root).into_iter().for_each(&mut *visit));
    ir::each_step(steps, &mut |step| match &step.kind {
        StepKind::Again { values, .. } => values.iter().for_each(|(local, _)| visit(Root::Local(*local))),
        StepKind::Parallel(parallel) => visit(Root::Local(parallel.results)),
        _ => {}
    });
}

/// A block that has folded to a value stays in Rust, where it may fill a `const`.
pub fn is_constant(program: &Program, tor: TorId) -> bool {
    let acts =
        |step: &Step| !matches!(step.kind, StepKind::Let { .. } | StepKind::Scope { .. } | StepKind::Leave { .. });
    let computes =
        |expr: &Expr| !matches!(expr.kind, ExprKind::Const(_) | ExprKind::Local(_) | ExprKind::Op(Op::Field(_), _));
    let flow = program[tor].flow().filter(|_| program[tor].mark(super::value::UNTYPED).is_none());
    flow.is_some_and(|flow| !ir::any_step(&flow.steps, acts) && !ir::any_expr(&flow.steps, computes))
}

/// An entry that is a Rust proc needs no Zig.
pub fn runs_in_zig(program: &Program, tor: TorId) -> bool {
    program[tor].flow().is_some() || zig_body(program, tor).is_some()
}

pub fn zig_body(program: &Program, tor: TorId) -> Option<&str> {
    match &program[tor].body {
        Body::Proc(ir::Proc { code: ProcCode::Zig(body), .. }) => Some(body),
        Body::Proc(_) | Body::Flow(_) | Body::Missing => None,
    }
}

fn guard(program: &Program, reached: &[TorId]) -> Guard {
    let holds_memory = |&tor: &TorId| {
        let is_owning = |ty: &Type| ty.any(&is_counted);
        let gathers = |step: &Step| matches!(step.kind, StepKind::Print { .. } | StepKind::Parallel(_));
        super::check::crossing_types(&program[tor].contract).any(is_owning)
            || zig_body(program, tor).is_some_and(|body| procs::uses_arena(&program[tor], body))
            || program[tor].flow().is_some_and(|flow| {
                ir::any_expr(&flow.steps, |expr| is_owning(&expr.ty)) || ir::any_step(&flow.steps, gathers)
            })
    };
    let owns_state = !program.globals.is_empty() && (program.main.is_some() || !program.tests.is_empty());
    match reached.iter().any(|&tor| zig_body(program, tor).is_some()) {
        false => Guard::Unneeded,
        true if owns_state || reached.iter().any(holds_memory) => Guard::AtProc,
        true => Guard::AtBoundary,
    }
}
