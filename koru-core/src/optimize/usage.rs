//! How steps use their locals.

use std::collections::{BTreeMap, BTreeSet};

use super::exprs::is_plain;
use crate::ir::{Expr, ExprKind, GlobalId, HostPart, LabelId, LocalId, Op, Program, Step, StepKind, each_step};

/// A snapshot of the reads and writes in some steps. A jump does not count as writing its loop's variables: it ends
/// the scope of everything that could have seen them.
#[derive(Default)]
pub struct Usage {
    locals: BTreeMap<LocalId, Use>,
    written_globals: BTreeSet<GlobalId>,
    /// A call may write any global.
    calls: bool,
    /// How many locals the program had. Nothing is known of later ones.
    known: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Use {
    pub reads: u32,
    /// Some `Set` replaces all of it.
    pub replaced: bool,
    /// How many `Set`s write it or a part of it.
    pub writes: u32,
    /// Rust code or a callee is given its place, and may do anything there.
    pub lent: bool,
}

impl Usage {
    pub fn of(program: &Program, steps: &[Step]) -> Usage {
        let mut usage = Usage { known: program.locals.len(), ..Usage::default() };
        each_step(steps, &mut |step| usage.step(program, step));
        usage
    }

    pub fn get(&self, local: LocalId) -> Use {
        self.locals.get(&local).copied().unwrap_or_default()
    }

    /// Whether the optimizer sees all that happens to `local`, and may replace or remove it.
    pub fn is_free(&self, program: &Program, local: LocalId) -> bool {
        (local.0 as usize) < self.known && is_unseen(program, local) && !self.get(local).lent
    }

    pub fn is_changed(&self, local: LocalId) -> bool {
        let usage = self.get(local);
        usage.writes > 0 || usage.lent
    }

    /// Whether `expr` has one value wherever in these steps its locals are in scope.
    pub fn is_stable(&self, expr: &Expr) -> bool {
        !expr.any(&mut |part| match part.kind {
            ExprKind::Local(local) => self.is_changed(local) || !is_plain(&part.ty),
            ExprKind::Global(global) => self.calls || self.written_globals.contains(&global),
            ExprKind::Host(..) => true,
            ExprKind::Const(_) | ExprKind::Present(_) | ExprKind::Op(..) => false,
        })
    }

    /// The locals that a `Set` writes.
    pub fn written(&self) -> impl Iterator<Item = LocalId> {
        self.locals.iter().filter(|(_, usage)| usage.writes > 0).map(|(&local, _)| local)
    }

    /// Takes the reads of `expr`, which is being removed, off the counts.
    pub fn forget(&mut self, expr: &Expr) {
        expr.any(&mut |part| {
            if let Some(local) = part.as_local() {
                self.entry(local).reads -= 1;
            }
            false
        });
    }

    fn entry(&mut self, local: LocalId) -> &mut Use {
        self.locals.entry(local).or_default()
    }

    fn step(&mut self, program: &Program, step: &Step) {
        step.each_root(|expr| self.expr(expr));
        match &step.kind {
            StepKind::Set { place, .. } => {
                self.change(place, |usage| usage.writes += 1);
                if let Some(local) = place.as_local() {
                    self.entry(local).reads -= 1;
                    self.entry(local).replaced = true;
                }
            }
            StepKind::Collect { place, .. } => self.lend(place),
            StepKind::Call(call) => {
                self.calls = true;
                let params = call.tor().map_or(&[][..], |tor| &program[tor].contract.params);
                let in_place = call.args.iter().filter(|arg| params.get(arg.param).is_some_and(|param| param.in_place));
                in_place.for_each(|arg| self.lend(&arg.value));
            }
            _ => {}
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Local(local) => self.entry(*local).reads += 1,
            ExprKind::Op(Op::Drain, operands) => self.lend(&operands[0]),
            ExprKind::Host(code, operands) => {
                code.mentions.iter().for_each(|&local| self.entry(local).lent = true);
                code.aliases.iter().for_each(|&(_, operand)| self.lend(&operands[operand]));
                self.host_parts(&code.parts, operands);
            }
            _ => {}
        }
        for operand in expr.operands() {
            self.expr(operand);
        }
    }

    fn host_parts(&mut self, parts: &[HostPart], operands: &[Expr]) {
        for part in parts {
            match part {
                HostPart::Place(operand) => self.lend(&operands[*operand]),
                HostPart::Group(_, _, inner) => self.host_parts(inner, operands),
                HostPart::Runtime
                | HostPart::Tokens(_)
                | HostPart::Leaving(_)
                | HostPart::Value(_)
                | HostPart::Try(..) => {}
            }
        }
    }

    fn lend(&mut self, place: &Expr) {
        match &place.kind {
            ExprKind::Op(Op::Slice | Op::Unwrap, operands) => self.lend(&operands[0]),
            _ => self.change(place, |usage| usage.lent = true),
        }
    }

    fn change(&mut self, place: &Expr, note: impl FnOnce(&mut Use)) {
        match place.root().map(|root| &root.kind) {
            Some(ExprKind::Local(local)) => note(self.entry(*local)),
            Some(ExprKind::Global(global)) => _ = self.written_globals.insert(*global),
            _ => {}
        }
    }
}

/// What differs from one round of a loop to the next.
pub struct Round {
    pub usage: Usage,
    /// The locals that the loop declares, its item or its variables included.
    pub declared: BTreeSet<LocalId>,
}

impl Round {
    pub fn of(program: &Program, body: &[Step], own: impl IntoIterator<Item = LocalId>) -> Round {
        let mut declared = declared_in(body);
        declared.extend(own);
        Round { usage: Usage::of(program, body), declared }
    }

    /// Whether `expr` has the same value in every round, and means the same before the loop.
    pub fn is_invariant(&self, expr: &Expr) -> bool {
        self.usage.is_stable(expr) && !reads(expr, |local| self.declared.contains(&local))
    }

    /// Whether it carries `local`, and a single `Set` is all that can change it.
    pub fn carries_by_one_write(&self, program: &Program, local: LocalId) -> bool {
        self.carries(local) && self.usage.is_free(program, local) && self.usage.get(local).writes == 1
    }

    /// Whether one round hands the next a value in `local`.
    pub fn carries(&self, local: LocalId) -> bool {
        self.usage.get(local).writes > 0 && !self.declared.contains(&local)
    }
}

pub fn declared_in(steps: &[Step]) -> BTreeSet<LocalId> {
    let mut declared = BTreeSet::new();
    each_step(steps, &mut |step| step.declared(&mut |local| _ = declared.insert(*local)));
    declared
}

/// Whether `expr` reads a local that passes `test`.
pub fn reads(expr: &Expr, test: impl Fn(LocalId) -> bool) -> bool {
    expr.any(&mut |part| match &part.kind {
        ExprKind::Local(local) => test(*local),
        ExprKind::Host(code, _) => code.mentions.iter().any(|&local| test(local)),
        _ => false,
    })
}

/// Whether Rust cannot tell where `local` is in scope: it hides no Rust name and has no `Drop`.
pub fn is_unseen(program: &Program, local: LocalId) -> bool {
    !program[local].named && is_plain(&program[local].ty)
}

/// Whether what `steps` themselves declare may stay in scope longer.
pub fn may_outlast(program: &Program, steps: &[Step]) -> bool {
    let mut may = true;
    for step in steps {
        step.declared(&mut |local| may &= is_unseen(program, *local));
    }
    may
}

pub fn runs_out(steps: &[Step]) -> bool {
    crate::ir::Exits::of(steps, crate::source::Span::default()).runs_out.is_some()
}

/// Whether control can get out of `steps` other than by running out or by leaving `own`.
pub fn escapes(steps: &[Step], own: Option<LabelId>) -> bool {
    let exits = crate::ir::Exits::of(steps, crate::source::Span::default());
    exits.returns || !exits.repeats.is_empty() || exits.leaves.iter().any(|&(label, _)| Some(label) != own)
}

pub fn is_loop(step: &Step) -> bool {
    matches!(step.kind, StepKind::For(_) | StepKind::Loop { .. } | StepKind::Parallel(_))
}
