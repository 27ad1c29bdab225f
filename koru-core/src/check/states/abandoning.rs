//! Refuses to abandon a callee that owes something which no inserted call can discharge.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, Callee, Child, ExprKind, HostExit, LabelId, Op, Program, Step, StepKind, TorId};
use crate::source::Span;

/// A declared tor and one of its effects.
type Pulse = (TorId, usize);

/// For each pulse at which its tor cannot be abandoned: what it owes there in words, and where that is issued.
pub type Stuck = HashMap<Pulse, (String, Span)>;

/// Each place that makes a source, with the source's tor.
pub fn sources(program: &Program) -> Vec<(TorId, Span)> {
    let mut sources = Vec::new();
    for flow in program.tors.iter().filter_map(ir::Tor::flow) {
        ir::each_expr(&flow.steps, &mut |expr| {
            if let ExprKind::Op(Op::Source(tor), _) = expr.kind {
                sources.push((tor, expr.span));
            }
        });
    }
    sources
}

pub fn check(program: &Program, mut stuck: Stuck, faults: &mut Vec<Diagnostic>) {
    if stuck.is_empty() {
        return;
    }
    let mut survey = Survey { program, around: Vec::new(), forwards: HashMap::new(), exits: Vec::new() };
    for tor in program.tor_ids() {
        program[tor].flow().into_iter().for_each(|flow| survey.block(program[tor].declared, &flow.steps));
    }
    let mut pending: Vec<Pulse> = stuck.keys().copied().collect();
    pending.sort();
    while let Some(pulse) = pending.pop() {
        for forwarded in survey.forwards.remove(&pulse).unwrap_or_default() {
            let why = stuck[&pulse].clone();
            stuck.entry(forwarded).or_insert(why);
            pending.push(forwarded);
        }
    }
    // Whoever runs a source may stop it.
    for (tor, span) in sources(program) {
        let required = program[tor].contract.effects.iter().position(|effect| !effect.is_optional());
        survey.exits.extend(required.map(|effect| ((program[tor].declared, effect), span)));
    }
    for (pulse, span) in survey.exits {
        let Some((owed, issued)) = stuck.get(&pulse) else { continue };
        let message = format!("this abandons `{}` while it has {owed}", program[pulse.0].name);
        let help = "let the callee finish, or declare a tor that only consumes the value, which is then inserted";
        faults.push(Diagnostic::error("KORU032", span, message, help).note(*issued, "it is issued here"));
    }
}

struct Survey<'a> {
    program: &'a Program,
    /// The labels around the current step, each with the pulse whose arm it names.
    around: Vec<(LabelId, Option<Pulse>)>,
    /// The pulses that are fired inside the arms of each pulse.
    forwards: HashMap<Pulse, Vec<Pulse>>,
    /// Where the arm of a pulse is left for good.
    exits: Vec<(Pulse, Span)>,
}

impl Survey<'_> {
    fn block(&mut self, tor: TorId, block: &[Step]) {
        for step in block {
            match &step.kind {
                StepKind::Leave { label, .. } | StepKind::Again { label, .. } => self.exit(Some(*label), step.span),
                StepKind::Call(call) => self.fire(tor, &call.callee),
                _ => {}
            }
            step.children(&mut |child| match child {
                Child::Expr(expr) => self.expr(expr),
                Child::Block(inner) => {
                    let depth = self.around.len();
                    self.around.extend(self.label_of(step, inner));
                    self.block(tor, inner);
                    self.around.truncate(depth);
                }
            });
        }
    }

    fn label_of(&self, step: &Step, inner: &ir::Block) -> Option<(LabelId, Option<Pulse>)> {
        match &step.kind {
            StepKind::Scope { label, .. } | StepKind::Loop { label, .. } => Some((*label, None)),
            StepKind::Call(call) => call.pulses.iter().enumerate().find_map(|(effect, arm)| {
                let arm = arm.as_ref().filter(|arm| std::ptr::eq(&arm.body, inner))?;
                Some((arm.label, call.tor().map(|tor| (self.program[tor].declared, effect))))
            }),
            _ => None,
        }
    }

    fn fire(&mut self, tor: TorId, callee: &Callee) {
        let Callee::Fire(effect) = callee else { return };
        for pulse in self.around.iter().filter_map(|(_, pulse)| *pulse) {
            self.forwards.entry(pulse).or_default().push((tor, *effect));
        }
    }

    fn expr(&mut self, expr: &ir::Expr) {
        match if let ExprKind::Host(code, _) = &expr.kind { code.exit } else { None } {
            Some(HostExit::Function) => self.exit(None, expr.span),
            Some(HostExit::Tor(label, _)) => self.exit(Some(label), expr.span),
            None => expr.operands().iter().for_each(|operand| self.expr(operand)),
        }
    }

    fn exit(&mut self, to: Option<LabelId>, span: Span) {
        let left = self.around.iter().rev().take_while(|(label, _)| Some(*label) != to);
        self.exits.extend(left.filter_map(|(_, pulse)| Some(((*pulse)?, span))));
    }
}
