//! What a block with errors still expands to, so that its callers get no errors of their own.

use super::Unit;
use crate::ir::{self, ExprKind, Flow, Op, StepKind, Type};
use crate::source::Span;

impl Unit<'_> {
    /// Leaves out each flow in which rustc would find what is only an echo of a Koru error. An editor gets those with
    /// faults too, since it completes code from them.
    pub fn stub_faulty(&mut self, in_editor: bool) {
        let compilation = self.compilation;
        if !compilation.has_errors() {
            return;
        }
        let faults: Vec<Span> =
            compilation.diagnostics.iter().filter(|fault| fault.is_error()).map(|fault| fault.span).collect();
        let is_faulty = |name: &str| {
            let mut items =
                compilation.exports.items.iter().filter(|item| item.names.iter().any(|other| other == name)).peekable();
            let holds = |item: Span, fault: &Span| {
                fault.source != item.source || (item.start..=item.end).contains(&fault.start)
            };
            items.peek().is_none() || items.any(|item| faults.iter().any(|fault| holds(item.tokens.span(), fault)))
        };
        for tor in self.program.tor_ids().filter(|&tor| !self.program.is_library(tor)) {
            let entry = &self.program[tor];
            if entry.flow().is_some_and(needs_passes) || !in_editor && is_faulty(&entry.name.key) {
                self.stubs.insert(tor);
            }
        }
    }
}

/// The passes after an error did not run.
fn needs_passes(flow: &Flow) -> bool {
    ir::any_step(&flow.steps, |step| matches!(step.kind, StepKind::Comptime { .. }))
        || ir::any_expr(&flow.steps, |expr| {
            matches!(expr.kind, ExprKind::Op(Op::Quote(_), _)) || matches!(expr.ty, Type::Source(_) | Type::Fragment(_))
        })
}
