//! States and obligations: who may pass what, and the calls that discharge what nobody consumed.
//!
//! ```text
//! rent(size: 36): a |> rent(size: 44): b |> if(wet)       rent(size: 36): a |> rent(size: 44): b |> if(wet)
//! | then |> give-back(skates: a)                          | then |> give-back(skates: a) |> give-back(skates: b)
//! | else |> lap(skates: a)                                | else |> lap(skates: a) |> give-back(skates: b)
//!                                                                |> give-back(skates: a)
//! ```
//!
//! One walk over each flow keeps [`facts::Facts`] for the path that it is on. A path that runs out of an arm stays
//! *open*, with a gap at its end, until a further step joins it to the others or the block that received a value
//! ends. Either may put calls into the gap. The gaps are filled in once the walk is done.

mod abandoning;
mod calls;
mod candidates;
mod facts;
mod gaps;
mod labels;
mod passing;
mod rust_exits;
mod spelling;
mod values;
mod walk;

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Diagnostic;
use crate::ir::{self, CallGraph, Callee, ExprKind, LocalId, Op, Program, StepKind, TorId};
use facts::{Tick, Tracking};
pub use spelling::moves_obligations;

pub fn check(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let known = faults.len();
    spelling::check_contracts(program, faults);
    let stated: Vec<bool> = program.tors.iter().map(|tor| spelling::has_states(&tor.contract)).collect();
    let walked: Vec<bool> = program.tor_ids().map(|tor| meets_states(program, tor, &stated)).collect();
    if faults.len() > known || !walked.contains(&true) {
        return erase_suffixes(program);
    }
    let holders = CallGraph::of(program).reaching(|tor| walked[tor.0 as usize]);
    let sources_hold = abandoning::sources(program).iter().any(|(tor, _)| holders[tor.0 as usize]);
    let mut unit =
        Unit { consumers: candidates::Consumers::of(program), holders, sources_hold, stuck: HashMap::new(), faults };
    for tor in program.tor_ids().filter(|tor| walked[tor.0 as usize]) {
        let known = unit.faults.len();
        program.rewrite(tor, |program, flow| Walker::new(program, tor, &mut unit).flow(flow));
        // Another block reports its own faults. Its flow is walked for the discharges, since it may be inlined.
        if program[program[tor].module].foreign && unit.faults.drain(known..).len() > 0 {
            program[tor].body = ir::Body::Missing;
        }
    }
    abandoning::check(program, unit.stuck, faults);
    let mut seen = HashSet::new();
    faults.retain(|fault| seen.insert((fault.span, fault.message.clone())));
    erase_suffixes(program);
}

/// What the walks of all flows share.
struct Unit<'a> {
    consumers: candidates::Consumers,
    /// By tor id: whether it may owe something at a fire.
    holders: Vec<bool>,
    /// Whether that holds for the tor of some source.
    sources_hold: bool,
    stuck: abandoning::Stuck,
    faults: &'a mut Vec<Diagnostic>,
}

/// The walk of one flow.
struct Walker<'a, 'u> {
    program: &'a mut Program,
    unit: &'a mut Unit<'u>,
    tor: TorId,
    clock: Tick,
    bindings: HashMap<LocalId, Tracking>,
    /// The constructs around the current step, outermost first.
    frames: Vec<labels::Frame>,
    gaps: gaps::Gaps,
}

impl<'a, 'u> Walker<'a, 'u> {
    fn new(program: &'a mut Program, tor: TorId, unit: &'a mut Unit<'u>) -> Self {
        let (bindings, frames, gaps) = Default::default();
        Walker { program, unit, tor, clock: Tick::default(), bindings, frames, gaps }
    }

    fn tick(&mut self) -> Tick {
        self.clock.0 += 1;
        self.clock
    }

    fn report(&mut self, fault: Diagnostic) {
        self.unit.faults.push(fault);
    }
}

/// Whether the flow of `tor` is to be checked and has anything to do with states. The library is trusted.
fn meets_states(program: &Program, tor: TorId, stated: &[bool]) -> bool {
    let Some(flow) = program[tor].flow() else { return false };
    let is_stated = |tor: TorId| stated[tor.0 as usize];
    let calls_stated = |step: &ir::Step| matches!(&step.kind, StepKind::Call(call) if matches!(call.callee, Callee::Tor(tor) | Callee::Stateful(tor, _) if is_stated(tor)));
    let states_value = |expr: &ir::Expr| match expr.kind {
        ExprKind::Op(Op::Stated(_), _) => true,
        ExprKind::Op(Op::Source(tor), _) => is_stated(tor),
        _ => false,
    };
    let is_trusted = program.is_library(tor) && program[program[tor].module].name != crate::pipelines::MODULE;
    !is_trusted
        && (is_stated(tor) || ir::any_step(&flow.steps, calls_stated) || ir::any_expr(&flow.steps, states_value))
}

fn erase_suffixes(program: &mut Program) {
    let mut erase = |expr: &mut ir::Expr| {
        if let ExprKind::Op(Op::Stated(_), operands) = &mut expr.kind {
            *expr = operands.swap_remove(0);
        }
    };
    for tor in program.tor_ids() {
        program.rewrite(tor, |_, flow| ir::each_expr_mut(&mut flow.steps, &mut erase));
    }
    program.globals.iter_mut().for_each(|global| global.initial.rewrite(&mut erase));
}
