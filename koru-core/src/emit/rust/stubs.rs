//! What a block with errors still expands to, so that rustc and an editor go on with its Rust and its callers.

use proc_macro2::TokenStream;

use super::Unit;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, ExprKind, Op, StepKind, TorId, Type};

/// Errors about which arms there are. The flow around one still has the types that rustc expects.
const OF_ARMS: [&str; 8] = ["KORU021", "KORU022", "KORU025", "KORU026", "KORU037", "KORU050", "KORU054", "KORU094"];

impl Unit<'_> {
    /// Whether the flow of `tor` is left out: it needs a pass that an error kept from running, or rustc would find an
    /// echo of a Koru error in it. An editor is told of no Koru errors, and completes code from the flow.
    pub(super) fn is_stub(&self, tor: TorId) -> bool {
        let Some(flow) = self.program[tor].flow().filter(|_| self.has_errors) else { return false };
        let is_static = |expr: &ir::Expr| {
            matches!(expr.kind, ExprKind::Op(Op::Quote(_), _)) || matches!(expr.ty, Type::Source(_) | Type::Fragment(_))
        };
        let starts = || self.program.tors.iter().filter_map(|other| Some(other.flow()?.span));
        let is_here = |fault: &Diagnostic| {
            // A tap, a contract or another file may have a part in any flow.
            self.program.main.is_some()
                || !self.program.observers.is_empty()
                || starts()
                    .filter(|start| start.source == fault.span.source && *start <= fault.span)
                    .max()
                    .is_none_or(|last| last == flow.span)
        };
        let mut faults =
            self.compilation.diagnostics.iter().filter(|fault| fault.is_error() && !OF_ARMS.contains(&fault.code));
        let needs_pass = |step: &ir::Step| match &step.kind {
            StepKind::Call(call) => crate::awaits::in_arms(self.program, tor, call).is_some(),
            kind => matches!(kind, StepKind::Comptime { .. }),
        };
        ir::any_step(&flow.steps, needs_pass)
            || ir::any_expr(&flow.steps, is_static)
            || self.first_error.is_some() && faults.any(is_here)
    }

    /// In a body that holds an error, rustc reports no lints, borrows or missing types, which here would be echoes.
    /// It shows the same error only once.
    pub(super) fn tainted(&self, body: TokenStream) -> TokenStream {
        match &self.first_error {
            Some(error) => rust!(self, { let _ = #error; #body }),
            None => body,
        }
    }
}
