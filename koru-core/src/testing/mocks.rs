//! A mock holds for one test, at every depth of call. So the test gets its own copy of each tor on the way to one.
//!
//! ```text
//! test { stock => none; restock() }        test { restock′() }    restock′ = stock′() ..    stock′ => none
//! ```
//!
//! This runs before the fold, which then walks the mocks, and again once taps and discharges have added calls.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::diagnostic::{Diagnostic, listed};
use crate::ir::{Body, CallGraph, Linkage, Program, Test, TorId, called, fresh_flow, holds_rust, redirect};

pub fn apply_mocks(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let mut tests = std::mem::take(&mut program.tests);
    for test in tests.iter_mut().filter(|test| !test.mocks.is_empty()) {
        for original in to_copy(program, test) {
            copy(program, test, original, faults);
        }
        let stand_ins = StandIns::of(program, test);
        for &tor in &stand_ins.own {
            program
                .rewrite(tor, |_, flow| redirect(&mut flow.steps, &|callee| stand_ins.by_callee.get(&callee).copied()));
        }
    }
    program.tests = tests;
}

struct StandIns {
    by_callee: HashMap<TorId, TorId>,
    /// The tors that exist for this test alone.
    own: BTreeSet<TorId>,
}

impl StandIns {
    fn of(program: &Program, test: &Test) -> StandIns {
        let own: BTreeSet<_> = test.stand_ins().chain([test.tor]).collect();
        let mocks: HashMap<_, _> = test.mocks.iter().copied().collect();
        let others = program.tor_ids().filter(|tor| !own.contains(tor));
        let mocked = others.filter_map(|tor| Some((tor, *mocks.get(&program[tor].declared)?)));
        StandIns { by_callee: mocked.chain(test.copies.iter().copied()).collect(), own }
    }
}

/// The shared tors that lie between the test and a stand-in.
fn to_copy(program: &Program, test: &Test) -> BTreeSet<TorId> {
    let StandIns { by_callee, own } = StandIns::of(program, test);
    let mut callers: HashMap<TorId, Vec<TorId>> = HashMap::new();
    let mut pending: Vec<_> = own.iter().copied().collect();
    while let Some(tor) = pending.pop() {
        for callee in program[tor].flow().map(|flow| called(&flow.steps)).unwrap_or_default() {
            if !callers.contains_key(&callee) && !by_callee.contains_key(&callee) && !own.contains(&callee) {
                pending.push(callee);
            }
            callers.entry(callee).or_default().push(tor);
        }
    }
    let (mut found, mut pending) = (BTreeSet::new(), by_callee.into_keys().collect::<Vec<_>>());
    while let Some(tor) = pending.pop() {
        pending
            .extend(callers.remove(&tor).into_iter().flatten().filter(|tor| !own.contains(tor) && found.insert(*tor)));
    }
    found
}

fn copy(program: &mut Program, test: &mut Test, original: TorId, faults: &mut Vec<Diagnostic>) {
    let Some(flow) = program[original].flow().cloned() else { return };
    let is_foreign = program[program[original].module].foreign;
    if is_foreign && holds_rust(&flow.steps) {
        let name = &program[original].name;
        let message =
            format!("a mock of this test would have to reach inside `{name}`, which is another block's and holds Rust");
        return faults.push(Diagnostic::error("KORU322", test.span, message, format!("mock `{name}` itself")));
    }
    let copy = program.variant_of(original);
    program[copy].body = Body::Flow(fresh_flow(program, &flow));
    program[copy].marks.retain(|mark| !mark.name.is("outside") && !mark.name.is("memo"));
    if is_foreign {
        (program[copy].module, program[copy].linkage) = (program[test.tor].module, Linkage::Internal);
    }
    test.copies.push((original, copy));
}

/// Reports each test that can reach the world outside the program.
pub fn check_mocks(program: &Program, faults: &mut Vec<Diagnostic>) {
    if program.tests.is_empty() {
        return;
    }
    let graph = CallGraph::of(program);
    for test in &program.tests {
        let own: HashSet<_> = test.stand_ins().collect();
        let is_open = |tor: TorId| !own.contains(&tor) && needs_mock(program, tor);
        let open = graph.reachable([test.tor], |tor| !is_open(tor)).into_iter().filter(|&tor| is_open(tor));
        let open: BTreeSet<_> = open.map(|tor| program[tor].declared).collect();
        let name = |&tor: &TorId| match program[tor].module == program[test.tor].module {
            true => program[tor].name.to_string(),
            false => program.full_name(tor),
        };
        if let Some(first) = open.first() {
            let message = format!("this test can reach {}, which must be mocked", listed(open.iter().map(name)));
            let help = format!("implement each inside the test, as in `{}`", example(program, *first, &name(first)));
            faults.push(Diagnostic::error("KORU322", test.span, message, help));
        }
    }
}

fn needs_mock(program: &Program, tor: TorId) -> bool {
    match &program[tor].body {
        _ if program.is_library(tor) => program[tor].mark("outside").is_some(),
        Body::Proc(proc) => !proc.pure,
        Body::Missing => !program[program[tor].module].foreign,
        Body::Flow(_) => false,
    }
}

fn example(program: &Program, tor: TorId, name: &str) -> String {
    let ending = &program[tor].contract.ending;
    match ending.branches.first() {
        Some(branch) => format!("{name} => {}{}", branch.name, if branch.payload.is_some() { " ..." } else { "" }),
        None if ending.result.is_some() => format!("{name} -> ..."),
        None => format!("{name} = _"),
    }
}
