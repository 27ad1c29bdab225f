//! What may not be kept: a source in a cell, an array or a store, and lent text past the arm or chain that bound it.

use std::collections::HashMap;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, Callee, Expr, ExprKind, Flow, LabelId, LocalId, Op, Program, Step, StepKind, Then, TorId, Type};
use crate::pipelines::holds_source;
use crate::source::Span;

pub fn check(program: &Program, faults: &mut Vec<Diagnostic>) {
    let is_written_here = |tor: &TorId| !program.is_library(*tor) && !program[program[*tor].module].foreign;
    for tor in program.tor_ids().filter(is_written_here) {
        let contract = &program[tor].contract;
        let params = contract.params.iter().map(|param| (&param.slot.ty, param.name.span));
        let outputs = contract.ending.types().chain(contract.effects.iter().filter_map(|effect| effect.pulse.ty()));
        let mut slots = params.chain(outputs.map(|ty| (ty, program[tor].name.span)));
        match (slots.find(|(ty, _)| lists_sources(ty)), program[tor].flow()) {
            (Some((_, span)), _) => faults.push(kept_source(span, "an array")),
            (None, Some(flow)) => {
                faults.extend(first_kept_source(program, flow));
                Lending { program, flow, lent: HashMap::new(), carried: HashMap::new(), printed: None, faults }.check();
            }
            (None, None) => {}
        }
    }
    faults.extend(
        program
            .globals
            .iter()
            .filter(|global| holds_source(&global.ty))
            .map(|global| kept_source(global.name.span, "a store")),
    );
}

fn lists_sources(ty: &Type) -> bool {
    ty.any(&|part| part.element().is_some_and(|element| holds_source(&element)))
}

fn kept_source(span: Span, place: &str) -> Diagnostic {
    let help = "keep what it is made from there instead, and make the source where it is run";
    Diagnostic::error("KORU340", span, format!("a source cannot be kept in {place}"), help)
}

fn first_kept_source(program: &Program, flow: &Flow) -> Option<Diagnostic> {
    let mut fault = None;
    ir::each_step(&flow.steps, &mut |step| match &step.kind {
        StepKind::Let { local, value } if program[*local].cell && holds_source(&value.ty) => {
            fault.get_or_insert_with(|| kept_source(value.span, "a cell"));
        }
        _ => {}
    });
    ir::each_expr(&flow.steps, &mut |expr| {
        if matches!(expr.ty, Type::Array(..) | Type::Slice(..)) && holds_source(&expr.ty) {
            fault.get_or_insert_with(|| kept_source(expr.span, "an array"));
        }
    });
    fault
}

/// Follows lent text through one flow.
struct Lending<'a> {
    program: &'a Program,
    flow: &'a Flow,
    /// Where each local that holds lent text got it.
    lent: HashMap<LocalId, Span>,
    /// The same for what leaves each scope.
    carried: HashMap<(LabelId, Option<usize>), Span>,
    /// The text that was formatted last. `std/fmt:ln` lends it, in a record.
    printed: Option<LocalId>,
    faults: &'a mut Vec<Diagnostic>,
}

impl Lending<'_> {
    fn check(mut self) {
        self.block(&self.flow.steps);
    }

    fn block(&mut self, block: &[Step]) {
        block.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Let { local, value } if self.program[*local].cell => self.refuse(value, "be kept in a cell"),
            StepKind::Let { local, value } => {
                let is_line = matches!(&value.kind, ExprKind::Op(Op::Record(_), fields) if fields.iter().any(|field| field.as_local().is_some_and(|text| self.printed == Some(text))));
                self.lend(*local, self.origin(value).or(is_line.then_some(step.span)));
            }
            StepKind::Print { sink: ir::Sink::Text(text), .. } => self.printed = Some(*text),
            StepKind::Set { place, value }
                if place.root().and_then(Expr::as_local).is_some_and(|root| self.program[root].cell) =>
            {
                self.refuse(value, "be kept in a cell");
            }
            StepKind::Leave { label, value: Some(value), .. } if *label == self.flow.label => {
                self.refuse(value, "leave its tor")
            }
            StepKind::Leave { label, branch, value: Some(value) } => {
                self.carried.extend(self.origin(value).map(|origin| ((*label, *branch), origin)))
            }
            StepKind::Loop { vars, .. } => vars.iter().for_each(|(var, first)| self.lend(*var, self.origin(first))),
            StepKind::Scope { label, body, then } => {
                self.block(body);
                self.receive(then, |lending, branch| lending.carried.get(&(*label, branch)).copied());
                return then.arms.iter().for_each(|arm| self.block(&arm.body));
            }
            StepKind::Call(call) => {
                if let Callee::Tor(tor) = call.callee
                    && let Some(mark) = self.program[tor].mark("lent").filter(|_| self.program.is_library(tor))
                {
                    let contract = &self.program[tor].contract;
                    let is_lent = |branch: &ir::Branch| branch.name.is(&mark.argument);
                    for (arm, _) in
                        call.pulses.iter().zip(&contract.effects).filter(|(_, effect)| is_lent(&effect.pulse))
                    {
                        self.lent.extend(arm.as_ref().and_then(|arm| Some((arm.payload?, step.span))));
                    }
                    self.receive(&call.then, |_, branch| {
                        branch.is_none_or(|at| is_lent(&contract.ending.branches[at])).then_some(step.span)
                    });
                }
            }
            _ => {}
        }
        step.children(&mut |child| {
            if let ir::Child::Block(inner) = child {
                self.block(inner);
            }
        });
    }

    fn receive(&mut self, then: &Then, origin: impl Fn(&Self, Option<usize>) -> Option<Span>) {
        let payloads = then.arms.iter().enumerate().filter_map(|(at, arm)| Some((arm.payload?, Some(at))));
        for (local, branch) in payloads.chain(then.result.map(|result| (result, None))) {
            self.lend(local, origin(self, branch));
        }
    }

    fn lend(&mut self, local: LocalId, origin: Option<Span>) {
        self.lent.extend(origin.map(|origin| (local, origin)));
    }

    /// Where the lent text in `value` comes from, if it has any. A source takes a copy.
    fn origin(&self, value: &Expr) -> Option<Span> {
        match &value.kind {
            _ if !value.ty.any(&|part| matches!(part, Type::Text(_))) => None,
            ExprKind::Local(local) => self.lent.get(local).copied(),
            ExprKind::Op(Op::Concat | Op::Source(_), _) => None,
            ExprKind::Op(Op::Convert, operands) if matches!(operands[0].ty, Type::Handle(_)) => Some(value.span),
            ExprKind::Op(_, operands) => operands.iter().find_map(|operand| self.origin(operand)),
            _ => None,
        }
    }

    fn refuse(&mut self, value: &Expr, deed: &str) {
        let Some(origin) = self.origin(value) else { return };
        let help = "make a copy that can, with `std/string:from-page(text: ..)`";
        let fault = Diagnostic::error("KORU095", value.span, format!("this text is lent, so it cannot {deed}"), help);
        self.faults.push(fault.note(origin, "it is lent here, for the rest of the arm or chain"));
    }
}
