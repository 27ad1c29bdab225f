//! Memoization. The body of each tor in a cycle moves to a worker that is handed the tables, and the tor itself only
//! makes them, so they live for one outermost call.
//!
//! ```text
//! fib(n)             let table = empty; leave fib-memo(n, table)
//! fib-memo(n, table) if table[n] holds n { leave its value }
//!                    scope { the old body, calling fib-memo }: r; table[n] = (n, r); leave r
//! ```

use std::rc::Rc;

use super::overlap::Memo;
use super::table::{Layout, ways};
use crate::environment::Options;
use crate::ir::{
    Arg, Arm, Block, Body, Call, Callee, Contract, Ending, Expr, Flow, LabelId, Param, Program, Step, StepKind, Then,
    TorId, called, each_step_mut,
};
use crate::name::Name;
use crate::optimize::Notes;
use crate::optimize::survey::Surveys;
use crate::source::Span;

pub fn memoize(program: &mut Program, group: &[TorId], memos: Vec<Memo>, options: &Options, surveys: &mut Surveys) {
    // Tail calls may have left no call that could find an entry.
    let is_called = |tor: TorId| {
        group.iter().filter_map(|&member| program[member].flow()).any(|flow| called(&flow.steps).contains(&tor))
    };
    let table = |memo: Memo| Table { layout: Layout::new(program, &memo, options, program[memo.tor].name.span), memo };
    let tables: Vec<Table> = memos.into_iter().filter(|memo| is_called(memo.tor)).map(table).collect();
    if tables.is_empty() {
        return;
    }
    let workers: Vec<(TorId, TorId)> = group.iter().map(|&tor| (tor, declare_worker(program, tor, &tables))).collect();
    for &(tor, worker) in &workers {
        surveys.add_like(tor);
        let entry = entry_flow(program, tor, worker, &tables);
        if let Body::Flow(flow) = std::mem::replace(&mut program[tor].body, Body::Flow(entry)) {
            program[worker].body = Body::Flow(worker_flow(program, tor, flow, &tables, &workers));
        }
    }
    for table in tables {
        Notes(vec![table.layout.describe()]).file_under(program, table.memo.tor);
    }
}

struct Table {
    memo: Memo,
    layout: Layout,
}

fn declare_worker(program: &mut Program, tor: TorId, tables: &[Table]) -> TorId {
    let (name, original) = (program[tor].name.clone(), program[tor].contract.clone());
    let extra = tables.iter().flat_map(|table| table.layout.types()).enumerate();
    let extra =
        extra.map(|(at, ty)| Param { in_place: true, ..Param::new(Name::new(&format!("__memo{at}"), name.span), ty) });
    let params = original.params.iter().cloned().chain(extra).collect();
    let contract = Contract { params, ending: original.ending.clone(), ..Contract::default() };
    program.declare(Name::new(&format!("{name}-memo"), name.span), program[tor].module, Rc::new(contract))
}

fn entry_flow(program: &mut Program, tor: TorId, worker: TorId, tables: &[Table]) -> Flow {
    let (span, contract) = (program[tor].name.span, program[tor].contract.clone());
    let mut flow = program.empty_flow(tor, span);
    let mut args: Vec<Expr> = flow.params.iter().map(|&param| program.read(param, span)).collect();
    for table in tables {
        args.extend(table.layout.create(program, &mut flow.steps));
    }
    let (then, after) = pass_on(program, &contract.ending, flow.label, span, |_, _, _| Block::new());
    flow.steps.push(Call { then, ..Call::new(Callee::Tor(worker), args) }.at(span));
    flow.steps.extend(after);
    flow
}

fn worker_flow(
    program: &mut Program,
    tor: TorId,
    mut flow: Flow,
    tables: &[Table],
    workers: &[(TorId, TorId)],
) -> Flow {
    let span = flow.span;
    let mut declare = |ty| {
        let local = program.temporary("memo", ty, span);
        flow.params.push(local);
        program.read(local, span)
    };
    let states: Vec<Vec<Expr>> =
        tables.iter().map(|table| table.layout.types().into_iter().map(&mut declare).collect()).collect();
    each_step_mut(&mut flow.steps, &mut |step| {
        if let StepKind::Call(call) = &mut step.kind
            && let Some(&(_, worker)) = workers.iter().find(|(member, _)| call.tor() == Some(*member))
        {
            call.callee = Callee::Tor(worker);
            let numbered = (call.args.len()..).zip(states.iter().flatten());
            call.args.extend(numbered.map(|(param, state)| Arg { param, value: state.clone() }));
        }
    });
    match tables.iter().zip(&states).find(|(table, _)| table.memo.tor == tor) {
        Some((table, state)) => looking_up(program, flow, table, state),
        None => flow,
    }
}

fn looking_up(program: &mut Program, flow: Flow, Table { memo, layout }: &Table, state: &[Expr]) -> Flow {
    let (label, span, contract) = (program.label(), flow.span, program[memo.tor].contract.clone());
    let keys: Vec<Expr> = memo.keys.iter().map(|&key| program.read(flow.params[key], span)).collect();
    let mut steps = Block::new();
    let slot = layout.slot(program, &state[0], &keys, &mut steps);
    for (at, way) in ways(&contract.ending).into_iter().enumerate() {
        let value = way.value.and_then(|ty| layout.value(&slot, at, &ty));
        let leave = StepKind::Leave { label, branch: way.branch, value }.at(span);
        steps.push(Step::branch(layout.holds(&slot, &keys, at), vec![leave], Block::new()));
    }
    let store = |program: &mut Program, way, value: Option<&Expr>| layout.store(program, state, &keys, way, value);
    let (then, after) = pass_on(program, &contract.ending, label, span, store);
    steps.push(StepKind::Scope { label: flow.label, body: flow.steps, then }.at(span));
    steps.extend(after);
    Flow { label, steps, ..flow }
}

/// The arms, and the steps after them, that leave `label` in whichever way something with this `ending` ended.
/// `before` gives the steps that come first, from the index of the way and its value.
fn pass_on(
    program: &mut Program,
    ending: &Ending,
    label: LabelId,
    span: Span,
    mut before: impl FnMut(&mut Program, usize, Option<&Expr>) -> Block,
) -> (Then, Block) {
    let mut then = Then { may_skip: !ending.branches.is_empty() && ending.may_run_out(), ..Then::default() };
    let mut after = Block::new();
    for (at, way) in ways(ending).into_iter().enumerate() {
        let local = way.value.map(|ty| program.temporary("outcome", ty, span));
        let value = local.map(|local| program.read(local, span));
        let mut body = before(program, at, value.as_ref());
        body.push(StepKind::Leave { label, branch: way.branch, value }.at(span));
        match way.branch {
            Some(_) => then.arms.push(Arm { payload: local, body }),
            None => (then.result, after) = (local, body),
        }
    }
    (then, after)
}
