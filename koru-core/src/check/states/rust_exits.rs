//! Discharges at a `?` or a `return` inside Rust code, where no step can be put.
//!
//! The exit is led to a new scope around its step and all that follows, and goes on from there:
//!
//! ```text
//! open(): f |> { parse(text)? }: n |> ..       open(): f |> scope {
//!                                                  { parse(text)? leaves this scope }: n |> ..
//!                                              }: failure |> close(f) |> return failure
//! ```

use std::rc::Rc;

use quote::quote_spanned;

use super::Walker;
use super::facts::{Facts, Tick};
use super::gaps::Gaps;
use crate::ir::{self, Arm, Block, Expr, ExprKind, HostCode, HostExit, HostPart, Program, Step, StepKind, Then, Type};
use crate::source::Span;

/// What runs between one piece of Rust code and where its exits go.
pub struct Detour {
    /// Takes what the exit carries.
    carried: ir::LocalId,
    /// The discharges, and then the exit itself.
    onward: Block,
}

impl Walker<'_, '_> {
    pub(super) fn rust_exit(&mut self, code: &Rc<HostCode>, span: Span, facts: &Facts) {
        let Some(exit) = code.exit.filter(|_| facts.values().any(|fact| fact.is_due())) else { return };
        if self.gaps.detours.contains_key(&Rc::as_ptr(code)) {
            return;
        }
        let carried = self.program.temporary("exit", Type::Inferred, span);
        let (value, mut onward) = (self.program.read(carried, span), Block::new());
        let mut end = self.end(facts.clone(), self.crossed(0), &mut onward, span);
        self.close(&mut end, Tick::default(), &[]);
        onward.push(match exit {
            HostExit::Tor(label, branch) => StepKind::Leave { label, branch, value: Some(value) }.at(span),
            HostExit::Function => StepKind::Diverge(returning(value)).at(span),
        });
        self.gaps.detours.insert(Rc::as_ptr(code), Detour { carried, onward });
    }
}

fn returning(value: Expr) -> Expr {
    let at = proc_macro2::Span::mixed_site();
    let parts = vec![
        HostPart::Tokens(quote_spanned!(at=> let exit =)),
        HostPart::Value(0),
        HostPart::Tokens(quote_spanned!(at=> ;)),
        HostPart::Leaving(quote_spanned!(at=> return exit)),
    ];
    let code = HostCode {
        parts: vec![HostPart::Group(proc_macro2::Delimiter::Brace, at, parts)],
        exit: Some(HostExit::Function),
        ..HostCode::default()
    };
    Expr { span: value.span, ty: Type::Inferred, kind: ExprKind::Host(code.into(), vec![value]) }
}

impl Gaps {
    /// Leads the exits in `block` through their detours, whose gaps are still to be filled.
    pub fn lead_exits(&mut self, program: &mut Program, block: &mut Block) {
        for at in (0..block.len()).rev() {
            let (mut led, span) = (Vec::new(), block[at].span);
            block[at].children_mut(&mut |child| match child {
                ir::Child::Block(inner) => self.lead_exits(program, inner),
                ir::Child::Expr(expr) => expr.rewrite(&mut |expr| {
                    let ExprKind::Host(code, _) = &mut expr.kind else { return };
                    let Some(detour) = self.detours.remove(&Rc::as_ptr(code)) else { return };
                    let (label, has_branch) = (program.label(), matches!(code.exit, Some(HostExit::Tor(_, Some(_)))));
                    Rc::make_mut(code).exit = Some(HostExit::Tor(label, has_branch.then_some(0)));
                    led.push((label, has_branch, detour));
                }),
            });
            for (label, has_branch, Detour { carried, onward }) in led {
                let (mut body, done) = (block.split_off(at), program.label());
                if ir::Exits::of(&body, span).runs_out.is_some() {
                    body.push(Step::leave(done, span));
                }
                let (then, after) = match has_branch {
                    true => (
                        Then { arms: vec![Arm { payload: Some(carried), body: onward }], ..Then::default() },
                        Block::new(),
                    ),
                    false => (Then { result: Some(carried), ..Then::default() }, onward),
                };
                let caught = StepKind::Scope { label, body, then }.at(span);
                block.push(Step::scope(done, std::iter::once(caught).chain(after).collect(), span));
            }
        }
    }
}
