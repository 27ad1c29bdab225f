//! `[parallel]for`: checks that the items are independent, and cuts the range into chunks.
//!
//! ```text
//! for i in lo..hi { t.sum = t.sum + f(i) }
//! ```
//! becomes
//! ```text
//! results = parallel chunk in 0..min(hi - lo, 256) {
//!     part = 0
//!     for i in (the chunk's share of lo..hi) { part = part + f(i) }
//!     { part }
//! }
//! for result in results { t.sum = t.sum + result.part }
//! ```
//!
//! Running a loop in order is always correct, so one that is legal but cannot go to other threads stays as it is.

mod chunks;
mod folds;
mod sharing;

use std::collections::HashSet;

use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Exits, ExprKind, For, HostCode, LocalId, Over, Program, Remark, Step, StepKind, TorId, Type};
use crate::ir::{any_expr, any_step, called, each_step, each_step_mut};
use crate::source::Span;
use folds::Fold;
use sharing::Sharing;

pub fn split(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let marked = |tor: &TorId| {
        program[*tor].flow().is_some_and(|flow| any_step(&flow.steps, |step| is_marked(step) || is_marked_call(step)))
    };
    let tors: Vec<_> = program.tor_ids().filter(marked).collect();
    if tors.is_empty() {
        return;
    }
    let sharing = Sharing::of(program);
    for tor in tors {
        program
            .rewrite(tor, |program, flow| Splitter { program, tor, sharing: &sharing, faults }.block(&mut flow.steps));
    }
}

fn is_marked(step: &Step) -> bool {
    matches!(&step.kind, StepKind::For(each) if each.parallel)
}

fn is_marked_call(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Call(call) if call.parallel)
}

struct Splitter<'a> {
    program: &'a mut Program,
    tor: TorId,
    sharing: &'a Sharing,
    faults: &'a mut Vec<Diagnostic>,
}

impl Splitter<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut step in std::mem::take(block) {
            if is_marked_call(&step) {
                self.check_call(step.clone());
            }
            match step.kind {
                StepKind::For(each) if each.parallel => {
                    self.split_loop(For { parallel: false, ..*each }, step.span, block)
                }
                _ => {
                    step.each_block_mut(|inner| self.block(inner));
                    block.push(step);
                }
            }
        }
    }

    /// A marked call runs in place. Its `!` arms are part of it, and its `|` arms come after it.
    fn check_call(&mut self, mut step: Step) {
        if let StepKind::Call(call) = &mut step.kind {
            call.then.arms.clear();
        }
        let call = std::slice::from_mut(&mut step);
        let inner = declared(call);
        self.sharing.check(self.program, call, &inner, self.faults);
    }

    fn split_loop(&mut self, mut each: For, span: Span, out: &mut Block) {
        let known = self.faults.len();
        self.check_shape(&each, span);
        let mut inner = declared(&mut each.body);
        inner.insert(each.item);
        self.sharing.check(self.program, &each.body, &inner, self.faults);
        let folds = folds::find(self.program, &each.body, &inner, self.faults);
        if self.faults.len() > known {
            return out.push(StepKind::For(each.into()).at(span));
        }
        folds.iter().for_each(|fold| fold.guard_signs(self.program, &mut each.body, out));
        let obstacle = self.obstacle(&each.body, &inner, &folds, span);
        let text =
            obstacle.map_or("runs in chunks on several threads".into(), |why| format!("runs in order, because {why}"));
        let text = format!("the `[parallel]for` over `{}` {text}", self.program[each.item].name);
        self.program.remarks.push(Remark { heading: format!("tor {}", self.program.full_name(self.tor)), text });
        match &each.over {
            Over::Range(start, end) if obstacle.is_none() => {
                chunks::write(self.program, [start.clone(), end.clone()], each, &folds, span, out);
            }
            _ => out.push(StepKind::For(each.into()).at(span)),
        }
    }

    fn check_shape(&mut self, each: &For, span: Span) {
        let mut refuse = |span, message, help| self.faults.push(Diagnostic::error("KORU403", span, message, help));
        if !matches!(each.over, Over::Range(..)) {
            refuse(
                span,
                "a `[parallel]for` runs over a range",
                "write `for(0..items.len)`, and read `items[i]` in the body",
            );
        }
        if each.keep.is_some() {
            refuse(
                span,
                "a `[parallel]for` cannot stop early",
                "remove `keep:` and guard the arm with `when`, or remove `[parallel]`",
            );
        }
        each_step(&each.body, &mut |step| {
            if is_marked(step) {
                refuse(
                    step.span,
                    "this `[parallel]for` stands inside another",
                    "keep the mark on one of the two, usually the outer",
                );
            }
        });
    }

    /// What keeps `body` from running as a function on another thread.
    fn obstacle(&self, body: &Block, inner: &HashSet<LocalId>, folds: &[Fold], span: Span) -> Option<&'static str> {
        let exits = Exits::of(body, span);
        let is_tied = |local: &LocalId| !inner.contains(local) && stays_on_its_thread(&self.program[*local].ty);
        // The emitter gives each chunk a handle of its own for a binding that is just a handle.
        let is_shared = |ty: &Type| matches!(ty, Type::Handle(_));
        let is_folded = |local: &LocalId| folds.iter().any(|fold| fold.cell() == *local);
        let rust = |test: &dyn Fn(&HostCode) -> bool| {
            any_expr(body, |expr| matches!(&expr.kind, ExprKind::Host(code, _) if test(code)))
        };
        if !exits.leaves.is_empty() || !exits.repeats.is_empty() || exits.returns {
            Some("its body can leave it")
        } else if any_expr(body, |expr| expr.as_local().as_ref().is_some_and(is_tied) && !is_shared(&expr.ty))
            || rust(&|code| code.mentions.iter().any(is_tied))
        {
            Some("it reads a source from outside, or a handle through a record, an array or Rust code")
        } else if rust(&|code| code.awaits) || called(body).into_iter().any(|tor| self.program[tor].rust.is_async) {
            Some("it awaits")
        } else if rust(&|code| code.mentions.iter().any(is_folded)) {
            Some("Rust code in it names a folded cell")
        } else {
            folds.iter().find_map(Fold::obstacle).or_else(|| self.sharing.obstacle(self.program, body))
        }
    }
}

/// Whether a value of this type is counted without atomics.
fn stays_on_its_thread(ty: &Type) -> bool {
    ty.any(&|part| matches!(part, Type::Handle(_) | Type::Source(_)))
}

fn declared(steps: &mut [Step]) -> HashSet<LocalId> {
    let mut inner = HashSet::new();
    each_step_mut(steps, &mut |step| step.declared_mut(&mut |local| _ = inner.insert(*local)));
    inner
}
