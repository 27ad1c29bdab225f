//! What a caller needs to know of each tor's body, found in one reading of it.

use super::exprs::borrows_temporary;
use super::usage::is_loop;
use crate::ir::{CallGraph, Callee, Child, Expr, ExprKind, Linkage, Op, Program, Step, StepKind, TorId};

#[derive(Clone, Default)]
pub struct Survey {
    /// Steps and expressions.
    pub size: usize,
    pub loops: bool,
    /// It calls some tor.
    pub calls: bool,
    pub recursive: bool,
    /// It, or a tor that it reaches, loops or recurs.
    pub costly: bool,
    /// It, or a tor that it reaches, may unwrap null, which is no arithmetic fault.
    pub unwraps: bool,
    /// A loop calls it, directly or not.
    pub hot: bool,
    pub holds_rust: bool,
    /// It means something only in its own block: it touches a store, or calls a tor that has no path.
    pub needs_home: bool,
    /// Some call in it has steps for when it is abandoned.
    pub cleans_up: bool,
    /// Some fire lends a temporary.
    pub lends_temporary: bool,
    /// The effect of each fire.
    pub fires: Vec<usize>,
}

/// By tor id.
pub struct Surveys(Vec<Survey>);

impl Surveys {
    /// `order` has callees before their callers.
    pub fn of(program: &Program, graph: &CallGraph, order: &[TorId]) -> Surveys {
        let mut surveys = Surveys(vec![Survey::default(); program.tors.len()]);
        for &tor in order.iter().rev() {
            let (mut survey, callees) = read(program, graph, tor);
            survey.hot = surveys.get(tor).hot;
            for (callee, in_loop) in callees {
                surveys.0[callee.0 as usize].hot |= in_loop || survey.hot;
            }
            surveys.0[tor.0 as usize] = survey;
        }
        let costly = graph.reaching(|tor| surveys.get(tor).loops || surveys.get(tor).recursive);
        let unwraps = graph.reaching(|tor| surveys.get(tor).unwraps);
        for (survey, facts) in surveys.0.iter_mut().zip(costly.into_iter().zip(unwraps)) {
            (survey.costly, survey.unwraps) = facts;
        }
        surveys
    }

    pub fn get(&self, tor: TorId) -> &Survey {
        &self.0[tor.0 as usize]
    }

    /// Reads the body of `tor` again.
    pub fn update(&mut self, program: &Program, graph: &CallGraph, tor: TorId) {
        let Survey { costly, unwraps, hot, .. } = *self.get(tor);
        self.0[tor.0 as usize] = Survey { costly, unwraps, hot, ..read(program, graph, tor).0 };
    }

    /// Gives the newest tor the facts of `original`, whose body it took over.
    pub fn add_like(&mut self, original: TorId) {
        self.0.push(self.get(original).clone());
    }
}

/// Also gives each call, and whether it stands in a loop.
fn read(program: &Program, graph: &CallGraph, tor: TorId) -> (Survey, Vec<(TorId, bool)>) {
    let mut reader = Reader { survey: Survey::default(), callees: Vec::new() };
    reader.block(program[tor].flow().map_or(&[], |flow| &flow.steps), false);
    let Reader { mut survey, callees } = reader;
    survey.calls = !callees.is_empty();
    survey.recursive = callees.iter().any(|&(callee, _)| graph.together(tor, callee));
    survey.needs_home |= callees.iter().any(|&(callee, _)| matches!(program[callee].linkage, Linkage::Foreign(None)));
    (survey, callees)
}

/// Whether the blocks of `step` may run many times.
pub fn repeats(step: &Step) -> bool {
    is_loop(step) || matches!(&step.kind, StepKind::Call(call) if call.pulses.iter().any(Option::is_some))
}

struct Reader {
    survey: Survey,
    callees: Vec<(TorId, bool)>,
}

impl Reader {
    fn block(&mut self, block: &[Step], in_loop: bool) {
        for step in block {
            self.step(step, in_loop);
            let in_loop = in_loop || repeats(step);
            step.children(&mut |child| match child {
                Child::Block(inner) => self.block(inner, in_loop),
                Child::Expr(expr) => self.expr(expr),
            });
        }
    }

    fn step(&mut self, step: &Step, in_loop: bool) {
        let survey = &mut self.survey;
        survey.size += 1;
        survey.loops |= is_loop(step);
        survey.holds_rust |= matches!(step.kind, StepKind::Match { .. } | StepKind::Destructure { .. });
        let StepKind::Call(call) = &step.kind else { return };
        survey.cleans_up |= !call.abandoned.is_empty();
        self.callees.extend(call.tor().map(|callee| (callee, in_loop)));
        if let Callee::Fire(effect) = call.callee {
            survey.fires.push(effect);
            survey.lends_temporary |= call.args.iter().any(|arg| borrows_temporary(&arg.value));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.survey.size += 1;
        self.survey.holds_rust |= !expr.ty.is_scalar() && expr.ty.has_host();
        match expr.kind {
            ExprKind::Host(..) => self.survey.holds_rust = true,
            ExprKind::Global(_) => self.survey.needs_home = true,
            ExprKind::Op(Op::Unwrap, _) => self.survey.unwraps = true,
            ExprKind::Op(Op::Source(tor), _) => self.callees.push((tor, false)),
            _ => {}
        }
        for operand in expr.operands() {
            self.expr(operand);
        }
    }
}
