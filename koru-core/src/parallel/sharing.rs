//! What the items of a parallel loop may not do to the things that they share (KORU402).

use std::collections::HashSet;

use super::stays_on_its_thread;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Call, CallGraph, Callee, Expr, ExprKind, LocalId, Program, Step, StepKind, TorId, Type};
use crate::ir::{any_step, called, each_step};

/// Facts about each tor, which count all that it calls.
pub struct Sharing {
    writes_store: Vec<bool>,
    reads_input: Vec<bool>,
    /// It runs something that cannot be seen from here: a source, or another block's tor that has stores.
    runs_unknown: Vec<bool>,
    /// The parameters whose handles it changes.
    changed: HashSet<(TorId, usize)>,
}

impl Sharing {
    pub fn of(program: &Program) -> Sharing {
        let graph = CallGraph::of(program);
        let having = |test: fn(&Step) -> bool| {
            graph.reaching(|tor| program[tor].flow().is_some_and(|flow| any_step(&flow.steps, test)))
        };
        let reads_input = graph.reaching(|tor| program.is_library(tor) && program[tor].mark("input").is_some());
        let mut sharing = Sharing {
            writes_store: having(writes_store),
            reads_input,
            runs_unknown: having(runs_unknown),
            changed: HashSet::new(),
        };
        let has_handle = |&(tor, param): &(TorId, usize)| holds_handle(&program[tor].contract.params[param].slot.ty);
        let params = graph
            .bottom_up()
            .into_iter()
            .flat_map(|tor| (0..program[tor].contract.params.len()).map(move |param| (tor, param)));
        let mut open: Vec<_> = params.filter(has_handle).collect();
        // Callees come first, so only recursion takes a further round.
        loop {
            let known = open.len();
            open.retain(|&(tor, param)| {
                !(sharing.changes_param(program, tor, param) && sharing.changed.insert((tor, param)))
            });
            if open.len() == known {
                return sharing;
            }
        }
    }

    fn changes_param(&self, program: &Program, tor: TorId, param: usize) -> bool {
        program.is_library(tor) && program[tor].mark("changes").is_some()
            || program[tor].flow().is_some_and(|flow| {
                let aliases = Aliases::of(&flow.steps, |local| local == flow.params[param]);
                any_step(
                    &flow.steps,
                    |step| matches!(&step.kind, StepKind::Call(call) if self.changes_handle(call, &aliases)),
                )
            })
    }

    fn changes_handle(&self, call: &Call, aliases: &Aliases<impl Fn(LocalId) -> bool>) -> bool {
        call.tor().is_some_and(|tor| {
            call.args.iter().any(|arg| self.changed.contains(&(tor, arg.param)) && aliases.shares(&arg.value))
        })
    }

    /// Reports the steps of `body` that touch what is not among its `inner` locals.
    pub fn check(&self, program: &Program, body: &[Step], inner: &HashSet<LocalId>, faults: &mut Vec<Diagnostic>) {
        let aliases = Aliases::of(body, |local| !inner.contains(&local));
        let mut reported = HashSet::new();
        each_step(body, &mut |step| {
            let mut tors = Vec::new();
            step.each_root(|expr| tors.extend(called(&[StepKind::Eval(expr.clone()).at(step.span)])));
            let call = if let StepKind::Call(call) = &step.kind { Some(call) } else { None };
            tors.extend(call.and_then(|call| call.tor()));
            let reaches = |facts: &[bool]| tors.iter().any(|tor| facts[tor.0 as usize]);
            let (deed, help) = match call {
                _ if writes_store(step) || reaches(&self.writes_store) => {
                    ("changes a store or a grid", "fold into a cell and write the store afterwards")
                }
                _ if reaches(&self.reads_input) => ("reads standard input", "read it beforehand"),
                Some(call) if call.is_fire() => {
                    ("fires an effect of the enclosing tor", "fold into a cell and fire afterwards")
                }
                Some(call) if self.changes_handle(call, &aliases) => {
                    ("changes a handle that was made outside", "make the handle inside, or change it afterwards")
                }
                _ => return,
            };
            if reported.insert(step.span) {
                let name = call
                    .and_then(|call| call.tor())
                    .map_or("this step".into(), |tor| format!("`{}`", program[tor].name));
                let message = format!("{name} {deed}, so it cannot run in parallel");
                faults.push(Diagnostic::error(
                    "KORU402",
                    step.span,
                    message,
                    format!("{help}, or remove `[parallel]`"),
                ));
            }
        });
    }

    /// Why the items of a legal `body` may still meet in something that they share.
    pub fn obstacle(&self, program: &Program, body: &Block) -> Option<&'static str> {
        let changes = |tor: TorId| {
            [&self.writes_store, &self.reads_input, &self.runs_unknown].iter().any(|facts| facts[tor.0 as usize])
        };
        if any_step(body, runs_unknown) || called(body).into_iter().any(changes) {
            Some("it runs a source, or a tor of another block that has stores")
        } else if program.observers.iter().any(|observer| changes(observer.body)) {
            Some("a tap changes a store or reads input")
        } else {
            program.globals.iter().any(|global| stays_on_its_thread(&global.ty)).then_some("a store holds handles")
        }
    }
}

fn writes_store(step: &Step) -> bool {
    let is_global = |place: &Expr| place.root().is_some_and(|root| matches!(root.kind, ExprKind::Global(_)));
    matches!(&step.kind, StepKind::Set { place, .. } | StepKind::Collect { place, .. } if is_global(place))
}

fn runs_unknown(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Call(call) if matches!(call.callee, Callee::Source(_) | Callee::Stateful(..)))
}

fn holds_handle(ty: &Type) -> bool {
    ty.any(&|part| matches!(part, Type::Handle(_)))
}

/// The locals that hold one of some handles: those that `is_origin`, and those that take their value from one.
struct Aliases<F> {
    is_origin: F,
    copies: HashSet<LocalId>,
}

impl<F: Fn(LocalId) -> bool> Aliases<F> {
    fn of(block: &[Step], is_origin: F) -> Aliases<F> {
        let mut aliases = Aliases { is_origin, copies: HashSet::new() };
        each_step(block, &mut |step| match &step.kind {
            StepKind::Let { local, value } => aliases.copy(*local, value),
            StepKind::Loop { vars, .. } | StepKind::Again { values: vars, .. } => {
                vars.iter().for_each(|(local, value)| aliases.copy(*local, value))
            }
            _ => {}
        });
        aliases
    }

    fn copy(&mut self, local: LocalId, value: &Expr) {
        if self.shares(value) {
            self.copies.insert(local);
        }
    }

    fn shares(&self, value: &Expr) -> bool {
        holds_handle(&value.ty)
            && match &value.kind {
                ExprKind::Local(local) => (self.is_origin)(*local) || self.copies.contains(local),
                ExprKind::Global(_) => true,
                _ => value.operands().iter().any(|operand| self.shares(operand)),
            }
    }
}
