//! What a block with errors still expands to, so that rustc and an editor go on with its Rust and its callers.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use super::Unit;
use crate::Compilation;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, ExprKind, Op, StepKind, TorId, Type};
use crate::source::Span;

/// Errors about which arms there are. The flow around one still has the types that rustc expects.
const OF_ARMS: [&str; 8] = ["KORU021", "KORU022", "KORU025", "KORU026", "KORU037", "KORU050", "KORU054", "KORU094"];

/// The span of each flow that an error may have a part in, if `compilation` has errors.
pub fn blamed_flows(compilation: &Compilation) -> Option<BTreeSet<Span>> {
    let program = compilation.has_errors().then_some(&compilation.program)?;
    let starts: BTreeSet<Span> = program.tors.iter().filter_map(|tor| Some(tor.flow()?.span)).collect();
    let faults = compilation.diagnostics.iter().filter(|fault| fault.is_error() && !OF_ARMS.contains(&fault.code));
    // A tap, a contract or another file may have a part in any flow.
    let is_local = program.main.is_none() && program.observers.is_empty();
    let flow_around = |fault: &Diagnostic| {
        starts.range(..=fault.span).next_back().filter(|start| is_local && start.source == fault.span.source).copied()
    };
    faults.map(flow_around).collect::<Option<_>>().or(Some(starts))
}

impl Unit<'_> {
    /// Whether the flow of `tor` is left out: it needs a pass that an error kept from running, or rustc would find an
    /// echo of a Koru error in it. An editor is told of no Koru errors, and completes code from the flow.
    pub(super) fn is_stub(&self, tor: TorId) -> bool {
        let (Some(flow), Some(blamed)) = (self.program[tor].flow(), &self.blamed) else { return false };
        let is_static = |expr: &ir::Expr| {
            matches!(expr.kind, ExprKind::Op(Op::Quote(_), _)) || matches!(expr.ty, Type::Source(_) | Type::Fragment(_))
        };
        let needs_pass = |step: &ir::Step| match &step.kind {
            StepKind::Call(call) => crate::awaits::in_arms(self.program, tor, call).is_some(),
            kind => matches!(kind, StepKind::Comptime { .. }),
        };
        ir::any_step(&flow.steps, needs_pass)
            || ir::any_expr(&flow.steps, is_static)
            || self.first_error.is_some() && blamed.contains(&flow.span)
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
