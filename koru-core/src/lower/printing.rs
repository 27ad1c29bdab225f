//! The print family and `std/fmt`.

use super::Lowerer;
use super::forms::Site;
use super::templates::{NoSpec, Text, put};
use crate::ir::{Block, Expr, ExprKind, Op, Sink, State, Step, StepKind, Type, Value};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::{Kind, ast};

impl Lowerer<'_> {
    /// `print`, `eprint` and their `.ln` forms, which put `end` last.
    pub fn print(&mut self, site: &Site<'_>, sink: Sink, end: &str, out: &mut Block) -> Option<Expr> {
        let body = self.template_operand(site, NoSpec::Malformed);
        out.push(StepKind::Print { sink, body: ended(body, end, site.span()) }.at(site.span()));
        None
    }

    pub fn print_block(&mut self, site: &Site<'_>, out: &mut Block) -> Option<Expr> {
        let (body, one_line) = self.template_block(site, NoSpec::Malformed)?;
        out.push(
            StepKind::Print { sink: Sink::Stdout, body: ended(body, if one_line { "\n" } else { "" }, site.span()) }
                .at(site.span()),
        );
        None
    }

    /// `std/fmt:ln`
    pub fn format_line(&mut self, site: &Site<'_>, out: &mut Block) -> Option<Expr> {
        let body = self.template_operand(site, NoSpec::Any);
        let text = self.formatted(site, body, out);
        let ty = Type::record(self.line_record()?.fields.clone());
        Some(self.program.keep("line", Expr::op(Op::Record(vec![0]), vec![text], ty, site.span()), out))
    }

    /// `std/fmt:fmt.blk`
    pub fn format_block(&mut self, site: &Site<'_>, out: &mut Block) -> Option<Expr> {
        let body = self.template_block(site, NoSpec::Any).map(|(body, _)| body).unwrap_or_default();
        let text = self.formatted(site, body, out);
        let name = Name::new("allocated", site.span());
        let state = State { home: self.library_module("std/io")?, name, consumes: false, issues: true };
        Some(self.program.keep("text", text.unary(Op::Stated(state), Type::OWNED_TEXT), out))
    }

    fn formatted(&mut self, site: &Site<'_>, body: Block, out: &mut Block) -> Expr {
        let is_owed =
            site.tail && site.is_last && site.scope.owner.as_ref().is_some_and(|owner| owner.ending.result.is_some());
        if site.call.bind.is_none() && site.call.returned.is_none() && !is_owed {
            let help = "bind it with `: name` after the call, or print with `std/io:print.ln`";
            self.error("KORU400", site.span(), format!("{} builds a text that nothing takes", site.title()), help);
        }
        self.gather(body, site.span(), out)
    }

    /// The text that `body` puts.
    pub fn gather(&mut self, body: Block, span: Span, out: &mut Block) -> Expr {
        let text = self.program.temporary("text", Type::OWNED_TEXT, span);
        out.push(StepKind::Print { sink: Sink::Text(text), body }.at(span));
        self.program.read(text, span)
    }

    /// The result that `std/fmt` declares for `ln`, if that module is loaded.
    fn line_record(&self) -> Option<&crate::ir::Record> {
        let module = self.program.modules.iter().position(|module| module.name == "std/fmt")?;
        let tor = *self.state.modules[module].tors.get("ln")?;
        match &self.program[tor].contract.ending.result.as_ref()?.ty {
            Type::Record(record) => Some(record),
            _ => None,
        }
    }

    /// Reports `value` if it is the record of `std/fmt:ln` and `to` is a string. A user's record of the same shape is not.
    pub fn refuse_line_record(&mut self, value: &Expr, to: &Type) -> Option<Expr> {
        let (Type::Record(record), Type::Text(_)) = (&value.ty, to) else { return None };
        (record.fields.first()?.name.span == self.line_record()?.fields[0].name.span).then(|| {
            self.refuse(
                "KORU038",
                value.span,
                "this is the record that `std/fmt:ln` gives, not its string",
                "write `.text` after it",
            )
        })
    }

    /// The steps for a quoted template, or for an expression whose text is put as it is.
    fn template_operand(&mut self, site: &Site<'_>, no_spec: NoSpec) -> Block {
        self.refuse_block(site);
        let usage = format!("{}(\"n = {{{{ n:d }}}}\")", site.title().trim_matches('`'));
        let Some(operand) = self.bare_operand(site, &[], &usage) else { return Block::new() };
        let literal = operand.tokens.list().iter().position(|token| matches!(token.kind, Kind::Str(_)));
        if let (ast::ExprKind::Str(quoted, _), Some(literal)) = (&operand.value.kind, literal) {
            let text = Text::quoted(quoted, &operand.tokens.skip(literal), self.sources);
            return self.template(&text, no_spec, site.span(), &site.scope);
        }
        let value = self.expr(&operand.value, None, &site.scope);
        if self.refuse_line_record(&value, &Type::LENT_TEXT).is_none()
            && !value.ty.is_opaque()
            && !matches!(value.ty, Type::Text(_))
        {
            let spec = super::templates::usual_spec(&value.ty);
            let help = spec.map_or(format!("write `{usage}`"), |spec| {
                format!("put it in a template: `\"{{{{ {}:{spec} }}}}\"`", operand.tokens.text())
            });
            self.error(
                "TYPE003",
                value.span,
                format!("{} takes a string, and this is a `{}`", site.title(), value.ty),
                help,
            );
        }
        vec![put(value)]
    }

    /// The steps for the block of `site`, and whether it stands on one line. Only `std/fmt` decodes escapes.
    fn template_block(&mut self, site: &Site<'_>, no_spec: NoSpec) -> Option<(Block, bool)> {
        let Some(block) = site.call.block.as_ref().filter(|_| site.call.args.is_empty()) else {
            let help = format!("write `{} {{ text }}`", site.title().trim_matches('`'));
            self.error("PARSE003", site.span(), format!("{} takes a block and no arguments", site.title()), help);
            return None;
        };
        let (text, one_line) = self.parsed(Text::block(block, no_spec == NoSpec::Any, self.sources))?;
        Some((self.template(&text, no_spec, site.span(), &site.scope), one_line))
    }
}

/// `body` and then `end`, which joins a literal before it so that both are copied at once.
fn ended(mut body: Block, end: &str, span: Span) -> Block {
    match body.last_mut() {
        _ if end.is_empty() => {}
        Some(Step {
            kind: StepKind::Put { value: Expr { kind: ExprKind::Const(Value::Text(text)), .. }, format },
            ..
        }) if format.padding.is_none() => {
            *text = [text, end].concat().into();
        }
        _ => body.push(put(Expr::text(end, span))),
    }
    body
}
