//! The values that go into columns, and the rows that come out.

use super::code::{Code, Formula, signature};
use super::layout::{Column, Holds, Store};
use crate::ir::{Block, Contract, Ending, Expr, ExprKind, Op, Param, Step, StepKind, Type, Value};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::lower::scope::{Role, Scope};
use crate::lower::templates::{NoSpec, Text};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::Parser;
use crate::syntax::ast::{self, Entry};

impl Lowerer<'_> {
    /// The entries of the block of `site`.
    pub(super) fn store_entries(&mut self, site: &Site<'_>, usage: &str) -> Option<Vec<Entry>> {
        match &site.call.block {
            Some(block) => self.parsed(Parser::braces(block, Parser::entries)),
            None => {
                self.against_rule(site.span(), format!("{} takes a block", site.title()), format!("write `{usage}`"))
            }
        }
    }

    /// Lowers `written`, which must convert implicitly to `ty`.
    pub(super) fn converted_for_column(&mut self, written: &ast::Expr, ty: &Type, scope: &Scope) -> Expr {
        let is_literal = self.exact(written, scope).is_some() || matches!(written.kind, ast::ExprKind::Null);
        let value = self.recoded(if is_literal { "TYPE003" } else { "" }, |this| this.expr(written, Some(ty), scope));
        self.recoded("TYPE003", |this| this.coerce(value, ty))
    }

    /// Evaluates `written` for `column` at the end of `out`, and gives what holds the value.
    pub(super) fn column_value(
        &mut self,
        written: &ast::Expr,
        (store, column): (&Store, &Column),
        site: &Site<'_>,
        out: &mut Block,
    ) -> Option<Expr> {
        let value = match &column.holds {
            Holds::Chars(_) => self.templated(written, site, out),
            _ => None,
        };
        let value = value.unwrap_or_else(|| self.converted_for_column(written, &column.ty, &site.scope));
        if value.ty == Type::Error {
            return None;
        } else if matches!(value.kind, ExprKind::Const(_)) {
            return self.fitting(value, &column.holds);
        } else if matches!(column.holds, Holds::Owned(_)) {
            return self.adopted(value, column, &site.scope, out);
        }
        let kept = self.program.keep(&column.name.key, value, out);
        if let Holds::Chars(bytes) = column.holds {
            let message = format!("a text is longer than the {bytes} bytes of `{}` in {}", column.name, store.title());
            let too_long = kept.clone().unary(Op::Len, Type::USIZE).above(bytes as i128);
            out.extend(Code::write(&mut self.program, written.span, |code| code.trap_if(too_long, &message)));
        }
        Some(kept)
    }

    /// The constant `value`, unless it is a text that is too long.
    pub(super) fn fitting(&mut self, value: Expr, holds: &Holds) -> Option<Expr> {
        match (&value.kind, holds) {
            (ExprKind::Const(Value::Text(text)), &Holds::Chars(bytes)) if text.len() > bytes => self.against_rule(
                value.span,
                format!("this text has {} bytes, and its column holds {bytes}", text.len()),
                format!("shorten it, or declare the column as `char[{}]`", text.len()),
            ),
            _ => Some(value),
        }
    }

    /// The text of `written`, if it is a quoted template in the block of `site`.
    fn templated(&mut self, written: &ast::Expr, site: &Site<'_>, out: &mut Block) -> Option<Expr> {
        let (ast::ExprKind::Str(quoted, _), Some(block)) = (&written.kind, &site.call.block) else { return None };
        let is_literal = |token: &crate::syntax::Token| {
            matches!(token.kind, crate::syntax::Kind::Str(_)) && token.span.start >= written.span.start
        };
        let text = Text::quoted(quoted, &block.skip(block.list().iter().position(is_literal)?), self.sources);
        let puts = self.template(&text, NoSpec::Malformed, site.span(), &site.scope);
        let literal = |step: &Step| match &step.kind {
            StepKind::Put { value: Expr { kind: ExprKind::Const(Value::Text(text)), .. }, format } => {
                format.padding.is_none().then(|| text.to_string())
            }
            _ => None,
        };
        Some(match puts.iter().map(literal).collect::<Option<String>>() {
            Some(whole) => Expr::text(&whole, written.span).converted(&Type::OWNED_TEXT),
            None => self.gather(puts, written.span, out),
        })
    }

    /// Consumes the obligation of the string `value`. That takes a tor of its home module, which is trusted.
    fn adopted(&mut self, value: Expr, column: &Column, scope: &Scope, out: &mut Block) -> Option<Expr> {
        let span = value.span;
        if self.is_borrowed(&value, scope) {
            let help = "copy it with `std/string:snapshot` and `std/string:take`, or take its row first";
            return self.against_rule(
                span,
                format!("`{}` owns its string, and this one is only borrowed", column.name),
                help,
            );
        }
        let home = self.library_module("std/string")?;
        let adopt = *self.state.stores.adopt.get_or_insert_with(|| {
            let mut contract = signature(&[("s", column.ty.clone())], Some(column.ty.clone()), span);
            contract.params[0].slot.states = column.states(|state| state.consumes = true);
            Code::tor(&mut self.program, (Name::new("owned-column", span), home), contract, |_, params| {
                params.first().cloned()
            })
        });
        let mut adopted = None;
        out.extend(Code::write(&mut self.program, span, |code| adopted = code.call(adopt, vec![value])));
        adopted
    }

    /// Whether `value` is a read of an owned column, or a parameter that only borrows.
    fn is_borrowed(&self, value: &Expr, scope: &Scope) -> bool {
        let is_it = |binding: &&crate::lower::scope::Binding| {
            binding.role == Role::Parameter && binding.value.as_local() == value.as_local()
        };
        let param = scope.bindings().find(is_it).zip(scope.tor()).and_then(|(binding, tor)| {
            self.program[tor].contract.params.iter().find(|param| param.name == binding.name)
        });
        let consumes =
            |param: &Param| param.slot.states.iter().flat_map(|states| &states.members).any(|state| state.consumes);
        matches!(&value.kind, ExprKind::Op(Op::Stated(state), _) if !state.issues)
            || param.is_some_and(|param| !consumes(param))
    }

    /// The row that has `values`, for a program that owes its strings from now on.
    pub(super) fn released_row(
        &mut self,
        store: &Store,
        values: Vec<Expr>,
        span: Span,
        out: &mut Block,
    ) -> Option<Expr> {
        let slot = store.row_slot(true);
        let ty = slot.ty.clone();
        if !store.owns() {
            return Some(self.program.keep("item", store.row(values, ty, span), out));
        }
        let params = store.columns.iter().map(|column| Param::new(column.name.clone(), column.ty.clone())).collect();
        let contract =
            Contract { params, ending: Ending { result: Some(slot), branches: Vec::new() }, ..Contract::default() };
        let name = (Name::new(&format!("row-of-{}", store.name), span), self.library_module("std/string")?);
        let release =
            Code::tor(&mut self.program, name, contract, |_, params| Some(store.row(params.to_vec(), ty, span)));
        let mut row = None;
        out.extend(Code::write(&mut self.program, span, |code| row = code.call(release, values)));
        row
    }
}
