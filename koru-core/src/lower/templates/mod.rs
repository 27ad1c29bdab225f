//! Templates become `Put` steps, under an `If` or a `For` for each tag.

mod parse;
mod specs;
mod text;

use super::Lowerer;
use super::scope::{Role, Scope};
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Expr, For, Format, Op, Step, StepKind, Style, Type};
use crate::source::Span;
use crate::syntax::{Parsed, ast};
use parse::{Part, malformed};
use specs::Spec;
pub use specs::usual_spec;
pub use text::Text;

/// What a hole without a spec means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoSpec {
    Malformed,
    Any,
}

/// Adds `value` as it is.
pub fn put(value: Expr) -> Step {
    let span = value.span;
    StepKind::Put { value, format: Format::default() }.at(span)
}

impl Lowerer<'_> {
    /// The steps that put `text`, which is the template of the call at `call`.
    pub fn template(&mut self, text: &Text, no_spec: NoSpec, call: Span, scope: &Scope) -> Block {
        let known = self.faults.len();
        let parts = self.parsed(parse::parse(text)).unwrap_or_default();
        let steps = self.template_parts(&parts, no_spec, call, scope);
        let line = |span| self.sources.position(span).line;
        for fault in &mut self.faults[known..] {
            if fault.code == "KORU104" {
                *fault = Diagnostic::error(
                    "KORU168",
                    fault.span,
                    "a template cannot call a tor",
                    "bind the result first, as in `f(): r |> ...`",
                );
            }
            if fault.code == "KORU168" && line(fault.span) != line(call) {
                fault.notes.push((std::mem::replace(&mut fault.span, call), "here in its template".into()));
            }
        }
        steps
    }

    fn template_parts(&mut self, parts: &[Part], no_spec: NoSpec, call: Span, scope: &Scope) -> Block {
        let mut steps = Block::new();
        for part in parts {
            match part {
                Part::Literal(text) => steps.push(put(Expr::text(text, call))),
                Part::Hole { value, spec, span } => {
                    let hole = self.hole(value, spec.or((no_spec == NoSpec::Any).then_some(Spec::ANY)), *span, scope);
                    steps.extend(self.parsed(hole));
                }
                Part::If { condition, then, otherwise } => {
                    let condition = self.value(condition, &Type::Bool, scope);
                    let [then, otherwise] =
                        [then, otherwise].map(|body| self.template_parts(body, no_spec, call, scope));
                    steps.push(Step::branch(condition, then, otherwise));
                }
                Part::For { item, source, body } => {
                    let ((over, ty), mut scope) = (self.over(source, scope), scope.clone());
                    let item = match item.is("_") {
                        true => self.program.local(item.clone(), ty),
                        false => self.declare_binding(item, ty, Role::Plain, &mut scope),
                    };
                    let body = self.template_parts(body, no_spec, call, &scope);
                    steps.push(
                        self.each(For { item, over, reverse: false, keep: None, body, parallel: false }, source.span),
                    );
                }
            }
        }
        steps
    }

    fn hole(&mut self, written: &ast::Expr, spec: Option<Spec>, span: Span, scope: &Scope) -> Parsed<Step> {
        let is_byte = spec.is_some_and(|spec| spec.format.style == Style::Byte);
        let mut value = self.expr(written, is_byte.then_some(&Type::U8), scope);
        let spec = match spec {
            _ if value.ty == Type::Error => return Ok(put(value)),
            Some(spec) => spec,
            None => return malformed(span, "this hole has no spec", specs::advice(&value.ty)),
        };
        if scope.in_rust && spec.is_any() && is_rust_collection(&value.ty) {
            value = self.rust_borrow(value, span);
        }
        spec.check(&value.ty, span)?;
        let style = if spec.is_any() && value.ty.has_host() { Style::Debug } else { spec.format.style };
        if matches!(value.ty, Type::Handle(_)) {
            value = value.unary(Op::Convert, Type::OWNED_TEXT);
        }
        Ok(StepKind::Put { value, format: Format { style, ..spec.format } }.at(span))
    }
}

/// Whether it is an array, a slice or an optional that Rust's `Debug` can show.
fn is_rust_collection(ty: &Type) -> bool {
    ty.inner().is_some()
        && !ty.any(&|part| matches!(part, Type::Record(_) | Type::Handle(_) | Type::Source(_) | Type::Fragment(_)))
}
