//! The one traversal. A pass matches the steps that it cares about, and reaches the rest through these.

use super::{Block, Callee, Change, Expr, ExprKind, LocalId, Op, Over, Pattern, Program, Sink, Step, StepKind};

/// An expression or a block directly under a step.
pub enum Child<E, B> {
    Expr(E),
    Block(B),
}

macro_rules! children {
    ($name:ident, $iter:ident $(, $mutable:tt)?) => {
        /// Visits the expressions and blocks directly under this step, in written order.
        pub fn $name<'a>(&'a $($mutable)? self, visit: &mut impl FnMut(Child<&'a $($mutable)? Expr, &'a $($mutable)? Block>)) {
            use Child::{Block as B, Expr as E};
            match & $($mutable)? self.kind {
                StepKind::Let { value, .. }
                | StepKind::Destructure { value, .. }
                | StepKind::Eval(value)
                | StepKind::Diverge(value)
                | StepKind::Put { value, .. }
                | StepKind::Trap(value) => visit(E(value)),
                StepKind::Set { place, value } => {
                    visit(E(value));
                    visit(E(place));
                }
                StepKind::If { cases, otherwise } => {
                    for case in cases {
                        visit(E(& $($mutable)? case.condition));
                        visit(B(& $($mutable)? case.body));
                    }
                    visit(B(otherwise));
                }
                StepKind::Match { value, arms } => {
                    visit(E(value));
                    for arm in arms {
                        arm.guard.$iter().for_each(|guard| visit(E(guard)));
                        visit(B(& $($mutable)? arm.body));
                    }
                }
                StepKind::Scope { body, then, .. } => {
                    visit(B(body));
                    then.arms.$iter().for_each(|arm| visit(B(& $($mutable)? arm.body)));
                }
                StepKind::Leave { value, .. } => value.$iter().for_each(|value| visit(E(value))),
                StepKind::Loop { vars, body, .. } => {
                    vars.$iter().for_each(|(_, value)| visit(E(value)));
                    visit(B(body));
                }
                StepKind::Again { values, .. } => values.$iter().for_each(|(_, value)| visit(E(value))),
                StepKind::For(each) => {
                    match & $($mutable)? each.over {
                        Over::Range(start, end) => [start, end].into_iter().for_each(|bound| visit(E(bound))),
                        Over::Items(items) | Over::Iterator(items) => visit(E(items)),
                    }
                    each.keep.$iter().for_each(|keep| visit(E(keep)));
                    visit(B(& $($mutable)? each.body));
                }
                StepKind::Call(call) => {
                    if let Callee::Source(value) | Callee::Stateful(_, value) = & $($mutable)? call.callee {
                        visit(E(value));
                    }
                    call.args.$iter().for_each(|arg| visit(E(& $($mutable)? arg.value)));
                    call.pulses.$iter().flatten().for_each(|arm| visit(B(& $($mutable)? arm.body)));
                    visit(B(& $($mutable)? call.abandoned));
                    call.then.arms.$iter().for_each(|arm| visit(B(& $($mutable)? arm.body)));
                }
                StepKind::Collect { place, change } => {
                    if let Change::Push(value) | Change::Intern { key: value, .. } = change {
                        visit(E(value));
                    }
                    visit(E(place));
                }
                StepKind::Parallel(parallel) => {
                    visit(E(& $($mutable)? parallel.count));
                    visit(B(& $($mutable)? parallel.body));
                    visit(E(& $($mutable)? parallel.value));
                }
                StepKind::Transition(transition) => transition.payload.$iter().for_each(|payload| visit(E(payload))),
                StepKind::Print { body, .. }
                | StepKind::Dispatch(body)
                | StepKind::Comptime { body, .. }
                | StepKind::Residue(body) => visit(B(body)),
            }
        }
    };
}

macro_rules! declared {
    ($name:ident, $iter:ident $(, $mutable:tt)?) => {
        /// Visits the locals that this step itself declares, for its blocks or for the steps after it.
        pub fn $name(&$($mutable)? self, visit: &mut impl FnMut(&$($mutable)? LocalId)) {
            fn bound(pattern: &$($mutable)? Pattern, visit: &mut impl FnMut(&$($mutable)? LocalId)) {
                match pattern {
                    Pattern::Ignore => {}
                    Pattern::Bind(local) => visit(local),
                    Pattern::Fields(fields) => fields.$iter().for_each(|(_, inner)| bound(inner, visit)),
                    Pattern::Host(_, locals) => locals.$iter().for_each(visit),
                }
            }
            let then = match &$($mutable)? self.kind {
                StepKind::Let { local, .. }
                | StepKind::Print { sink: Sink::Text(local), .. }
                | StepKind::Collect { change: Change::Intern { number: local, .. }, .. } => return visit(local),
                StepKind::Destructure { pattern, .. } => return bound(pattern, visit),
                StepKind::Match { arms, .. } => return arms.$iter().for_each(|arm| bound(&$($mutable)? arm.pattern, visit)),
                StepKind::Loop { vars, .. } => return vars.$iter().for_each(|(local, _)| visit(local)),
                StepKind::For(each) => return visit(&$($mutable)? each.item),
                StepKind::Parallel(parallel) => {
                    visit(&$($mutable)? parallel.index);
                    return visit(&$($mutable)? parallel.results);
                }
                StepKind::Scope { then, .. } => then,
                StepKind::Call(call) => {
                    call.pulses.$iter().flatten().flat_map(|arm| &$($mutable)? arm.payload).for_each(&mut *visit);
                    &$($mutable)? call.then
                }
                _ => return,
            };
            then.arms.$iter().flat_map(|arm| &$($mutable)? arm.payload).chain(&$($mutable)? then.result).for_each(visit);
        }
    };
}

impl Step {
    children!(children, iter);
    children!(children_mut, iter_mut, mut);

    declared!(declared, iter);
    declared!(declared_mut, iter_mut, mut);

    /// Visits the blocks directly under this step.
    pub fn each_block<'a>(&'a self, mut visit: impl FnMut(&'a Block)) {
        self.children(&mut |child| {
            if let Child::Block(block) = child {
                visit(block);
            }
        });
    }

    pub fn each_block_mut(&mut self, mut visit: impl FnMut(&mut Block)) {
        self.children_mut(&mut |child| {
            if let Child::Block(block) = child {
                visit(block);
            }
        });
    }

    /// Visits the expressions directly under this step.
    pub fn each_root<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        self.children(&mut |child| {
            if let Child::Expr(expr) = child {
                visit(expr);
            }
        });
    }

    pub fn each_root_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        self.children_mut(&mut |child| {
            if let Child::Expr(expr) = child {
                visit(expr);
            }
        });
    }
}

/// Visits every step at any depth, each before those inside it.
pub fn each_step<'a>(block: &'a [Step], visit: &mut impl FnMut(&'a Step)) {
    for step in block {
        visit(step);
        step.each_block(|block| each_step(block, visit));
    }
}

/// Visits every step at any depth, each before those inside it.
pub fn each_step_mut(block: &mut [Step], visit: &mut impl FnMut(&mut Step)) {
    for step in block {
        visit(step);
        step.each_block_mut(|block| each_step_mut(block, visit));
    }
}

/// Replaces every step, inner ones first, by the steps that `change` pushes.
pub fn replace_steps(block: &mut Block, change: &mut impl FnMut(Step, &mut Block)) {
    for mut step in std::mem::take(block) {
        step.each_block_mut(|inner| replace_steps(inner, change));
        change(step, block);
    }
}

/// Visits every expression at any depth, operands too.
pub fn each_expr(block: &[Step], visit: &mut impl FnMut(&Expr)) {
    each_step(block, &mut |step| {
        step.each_root(|expr| {
            expr.any(&mut |expr| {
                visit(expr);
                false
            });
        });
    });
}

/// Calls `change` on every expression at any depth, operands first.
pub fn each_expr_mut(block: &mut [Step], change: &mut impl FnMut(&mut Expr)) {
    each_step_mut(block, &mut |step| {
        step.each_root_mut(|expr| expr.rewrite(change));
    });
}

/// Visits the local or global under each place that `block` changes, loop variables aside.
pub fn each_written(program: &Program, block: &[Step], visit: &mut impl FnMut(&Expr)) {
    each_step(block, &mut |step| match &step.kind {
        StepKind::Set { place, .. } | StepKind::Collect { place, .. } => place.root().into_iter().for_each(&mut *visit),
        StepKind::Call(call) => {
            let is_place = |param: usize| call.tor().is_some_and(|tor| program[tor].contract.params[param].in_place);
            let places = call.args.iter().filter(|arg| is_place(arg.param));
            places.filter_map(|arg| arg.value.root()).for_each(&mut *visit);
        }
        _ => {}
    });
    each_expr(block, &mut |expr| {
        if let ExprKind::Op(Op::Drain, operands) = &expr.kind {
            operands[0].root().into_iter().for_each(&mut *visit);
        }
    });
}

pub fn any_step(block: &[Step], mut test: impl FnMut(&Step) -> bool) -> bool {
    let mut found = false;
    each_step(block, &mut |step| found = found || test(step));
    found
}

pub fn any_expr(block: &[Step], mut test: impl FnMut(&Expr) -> bool) -> bool {
    let mut found = false;
    each_expr(block, &mut |expr| found = found || test(expr));
    found
}

/// Whether Rust code or a value of a Rust type occurs in `block`.
pub fn holds_rust(block: &[Step]) -> bool {
    any_expr(block, |expr| matches!(expr.kind, ExprKind::Host(..)) || expr.ty.has_host())
        || any_step(block, |step| matches!(step.kind, StepKind::Match { .. } | StepKind::Destructure { .. }))
}

/// The number of steps and expressions in `block`.
pub fn size(block: &[Step]) -> usize {
    let mut size = 0;
    each_step(block, &mut |_| size += 1);
    each_expr(block, &mut |_| size += 1);
    size
}
