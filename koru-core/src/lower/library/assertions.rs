//! `assert` and its family. Each is a test and a `Trap`, so it holds in every build and in the fold.

use crate::ir::{Block, Comparison, Expr, ExprKind, Format, Op, Param, Step, StepKind, Style, Type, Value};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::lower::scope::Role;
use crate::lower::templates::put;
use crate::name::Name;
use crate::syntax::ast;

const SIDES: [&str; 2] = ["expected", "actual"];

impl Lowerer<'_> {
    pub(super) fn assert(&mut self, site: &Site<'_>, out: &mut Block) -> Option<Expr> {
        self.refuse_block(site);
        let operand = self.bare_operand(site, &[], "assert(condition)")?;
        let holds = self.value(&operand.value, &Type::Bool, &site.scope);
        let trap = Step::trap(&format!("{}: {}", self.failure(site), operand.tokens.text()), site.span());
        out.push(unless(holds, vec![trap], site));
        None
    }

    pub(super) fn assert_ok(&mut self, site: &mut Site<'_>) -> Option<Expr> {
        self.arguments(site, &site.call.args, &[]);
        None
    }

    pub(super) fn assert_fail(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let span = site.span();
        let param = Param {
            default: Some(Expr::text("assert.fail()", span)),
            ..Param::new(Name::new("message", span), Type::LENT_TEXT)
        };
        let message = self.arguments(site, &site.call.args, &[param]).pop()?.value;
        let start = format!("{}: ", self.failure(site));
        out.push(match &message.kind {
            ExprKind::Const(Value::Text(message)) => Step::trap(&(start + message), span),
            _ => StepKind::Trap(Expr::op(Op::Concat, vec![Expr::text(&start, span), message], Type::OWNED_TEXT, span))
                .at(span),
        });
        None
    }

    pub(super) fn assert_equal(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let (span, mut scope) = (site.span(), site.scope.clone());
        let names = SIDES.map(|side| Name::new(side, span));
        let side_of =
            |arg: &ast::Arg| names.iter().position(|name| Some(name) == arg.label.as_ref().or(arg.value.pun()));
        let sides: Vec<_> = site.call.args.iter().map(side_of).collect();
        if !matches!(sides[..], [Some(0), Some(1)] | [Some(1), Some(0)]) {
            self.error(
                "KORU080",
                span,
                "`assert.eq` needs `expected` and `actual`",
                "write `assert.eq(expected: a, actual: b)`",
            );
            return None;
        }
        self.refuse_block(site);
        let written: Vec<_> = site.call.args.iter().map(|arg| &arg.value).collect();
        let values = self.unjoined(&written, None, &scope);
        let is_rust = values.iter().any(|value| value.ty.has_host() && value.ty != Type::Error);
        for (side, value) in sides.into_iter().flatten().zip(values) {
            let value = if is_rust { self.rust_borrow(value, span) } else { value };
            scope = scope.binding(names[side].clone(), self.program.keep(SIDES[side], value, out), Role::Plain);
        }
        let [expected, actual] = names.map(|name| ast::Expr { kind: ast::ExprKind::Name(name), span });
        let equal = self.binary(ast::Binary::Compare(Comparison::Eq), [&expected, &actual], None, span, &scope);
        let mut message = vec![put(Expr::text(&format!("{}: expected ", self.failure(site)), span))];
        message.extend(shown(self.expr(&expected, None, &scope)));
        message.push(put(Expr::text(", found ", span)));
        message.extend(shown(self.expr(&actual, None, &scope)));
        let mut failed = Block::new();
        let message = self.gather(message, span, &mut failed);
        failed.push(StepKind::Trap(message).at(span));
        out.push(unless(self.coerce(equal, &Type::Bool), failed, site));
        None
    }

    fn failure(&self, site: &Site<'_>) -> String {
        let file = self.sources.get(site.span().source).path.file_name().unwrap_or_default().to_string_lossy();
        format!("assertion failed at {file}:{}", self.sources.position(site.span()).line)
    }
}

fn unless(holds: Expr, failed: Block, site: &Site<'_>) -> Step {
    Step { span: site.span(), ..Step::branch(holds.unary(Op::Not, Type::Bool), failed, Block::new()) }
}

/// Puts `value` as a program would spell it.
fn shown(value: Expr) -> Block {
    let span = value.span;
    let text = |text| put(Expr::text(text, span));
    match value.ty.clone() {
        Type::Text(_) => vec![text("\""), put(value), text("\"")],
        Type::Optional(inner) => {
            let is_null =
                value.clone().binary(Op::Compare(Comparison::Eq), Expr::constant(Value::Null, value.ty.clone(), span));
            vec![Step::branch(is_null, vec![text("null")], shown(value.unary(Op::Unwrap, (*inner).clone())))]
        }
        ty if ty.is_opaque() => {
            vec![StepKind::Put { value, format: Format { style: Style::Debug, ..Format::default() } }.at(span)]
        }
        _ => vec![put(value)],
    }
}
