//! What is left to put right once observers are in place.

use std::collections::HashSet;
use std::rc::Rc;

use crate::ir::{
    Block, CallGraph, Change, Expr, ExprKind, LocalId, Op, Over, Parallel, Program, Step, StepKind, Transition, Type,
    any_expr, called, each_expr, each_step, replace_steps,
};

/// The transition that `step` is. In an arm that calls share, it stands under a test of which call has ended.
pub fn marked(step: &Step) -> Option<&Transition> {
    let bare = |step: &'_ Step| matches!(step.kind, StepKind::Transition(_));
    match &step.kind {
        StepKind::Transition(transition) => Some(transition),
        StepKind::If { cases, otherwise } => match (&cases[..], &otherwise[..]) {
            ([case], []) if case.body.len() == 1 && bare(&case.body[0]) => marked(&case.body[0]),
            _ => None,
        },
        _ => None,
    }
}

/// The local that `step` compares, if it is a choice of one case.
fn tested(step: &Step) -> Option<LocalId> {
    let StepKind::If { cases, .. } = &step.kind else { return None };
    cases.first()?.condition.operands().first()?.as_local()
}

/// The locals that say which call has led to a shared arm.
pub fn stage_tags(steps: &[Step]) -> HashSet<LocalId> {
    let (mut compared, mut set) = (HashSet::new(), HashSet::new());
    each_step(steps, &mut |step| match &step.kind {
        StepKind::Set { place, value: Expr { kind: ExprKind::Const(_), .. } } => set.extend(place.as_local()),
        _ => compared.extend(marked(step).and(tested(step))),
    });
    &compared & &set
}

/// Drops the tests of `tags` that no observer stands under, and then the tags that nothing tests.
pub fn drop_unread(tags: &HashSet<LocalId>, steps: &mut Block) {
    if tags.is_empty() {
        return;
    }
    replace_steps(steps, &mut |step, out| {
        let is_empty = matches!(&step.kind, StepKind::If { cases, otherwise } if cases.len() == 1 && cases[0].body.is_empty() && otherwise.is_empty());
        if !(is_empty && tested(&step).is_some_and(|tag| tags.contains(&tag))) {
            out.push(step);
        }
    });
    let mut unread = tags.clone();
    each_expr(steps, &mut |expr| {
        expr.operands().iter().filter_map(Expr::as_local).for_each(|local| _ = unread.remove(&local));
    });
    replace_steps(steps, &mut |step, out| match &step.kind {
        StepKind::Let { local, .. } | StepKind::Set { place: Expr { kind: ExprKind::Local(local), .. }, .. }
            if unread.contains(local) => {}
        _ => out.push(step),
    });
}

/// A parallel loop was checked before its observers came. If one of them uses a store, its chunks run in order.
pub fn serialize_loops(program: &mut Program, graph: &CallGraph) {
    let is_global = |expr: &Expr| matches!(expr.kind, ExprKind::Global(_));
    let stateful = graph.reaching(|tor| program[tor].flow().is_some_and(|flow| any_expr(&flow.steps, is_global)));
    let observers: HashSet<_> =
        program.observers.iter().map(|observer| observer.body).filter(|body| stateful[body.0 as usize]).collect();
    let observed = graph.reaching(|tor| observers.contains(&tor));
    for tor in program.tor_ids().filter(|tor| observed[tor.0 as usize]) {
        program.rewrite(tor, |program, flow| {
            replace_steps(&mut flow.steps, &mut |step, out| match step.kind {
                StepKind::Parallel(chunks) if called(&chunks.body).iter().any(|callee| observed[callee.0 as usize]) => {
                    let (Parallel { index, count, mut body, value, results }, span) = (*chunks, step.span);
                    let empty = Expr::op(Op::Empty, Vec::new(), Type::Buffer(Rc::new(value.ty.clone())), span);
                    body.push(
                        StepKind::Collect { place: program.read(results, span), change: Change::Push(value) }.at(span),
                    );
                    let all = Over::Range(Expr::int(0, Type::USIZE, span), count);
                    out.extend([Step::bind(results, empty), Step::each(index, all, body, span)]);
                }
                _ => out.push(step),
            });
        });
    }
}
