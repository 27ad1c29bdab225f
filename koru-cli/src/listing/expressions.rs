//! Lists expressions in Koru's spelling. An operation that Koru cannot spell prints as `@name(..)`.

use koru_core::ir::{Expr, ExprKind, Float, HostPart, Op, Type, Value};
use proc_macro2::Delimiter;

use super::{Lister, commas, tor_name};

/// A longer constant list is cut short.
const ELEMENTS: usize = 1024;

impl Lister<'_> {
    pub(super) fn expression(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Const(value) => self.constant(value, &expr.ty),
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(global) => self.program[*global].name.to_string(),
            ExprKind::Present(effect) => format!("@present({})", self.contract.effects[*effect].pulse.name),
            ExprKind::Op(op, operands) => self.operation(op, operands, &expr.ty),
            ExprKind::Host(code, operands) => self.host(&code.parts, operands),
        }
    }

    /// In parentheses, unless it is plainly one thing.
    pub(super) fn operand(&mut self, expr: &Expr) -> String {
        let text = self.expression(expr);
        match &expr.kind {
            ExprKind::Op(op, _) if infix(op).is_some() || matches!(op, Op::If | Op::Cast) => format!("({text})"),
            _ => text,
        }
    }

    fn operation(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> String {
        if let Some(symbol) = infix(op) {
            return operands
                .iter()
                .map(|operand| self.operand(operand))
                .collect::<Vec<_>>()
                .join(&format!(" {symbol} "));
        }
        match (op, operands) {
            (Op::Convert | Op::Stated(_), [value]) => self.operand(value),
            (Op::Neg, [value]) => format!("-{}", self.operand(value)),
            (Op::Not, [value]) => format!("{}{}", if *ty == Type::Bool { '!' } else { '~' }, self.operand(value)),
            (Op::Cast, [value]) => format!("{} as {ty}", self.operand(value)),
            (Op::CheckedCast, [value]) => format!("@intCast({ty}, {})", self.expression(value)),
            (Op::If, [test, yes, no]) => {
                format!("if ({}) {} else {}", self.expression(test), self.operand(yes), self.operand(no))
            }
            (Op::Within(_), _) => format!("@within({})", self.list(operands)),
            (Op::Len, [value]) => format!("{}.len", self.operand(value)),
            (Op::Unwrap, [value]) => format!("{}.?", self.operand(value)),
            (Op::Field(at), [record]) => format!("{}.{}", self.operand(record), field_name(&record.ty, *at)),
            (Op::Index, [items, at]) => format!("{}[{}]", self.operand(items), self.expression(at)),
            (Op::Slice, [items, start, end @ ..]) => {
                format!("{}[{}..{}]", self.operand(items), self.operand(start), self.list(end))
            }
            (Op::Record(order), _) => {
                let entry = |(&at, value)| format!("{}: {}", field_name(ty, at), self.expression(value));
                format!("{{ {} }}", commas(order.iter().zip(operands).map(entry)))
            }
            (Op::Array, _) => format!("[{}]", self.list(operands)),
            (Op::Repeat, _) => format!("{ty}{{ {}, .. }}", self.list(operands)),
            (Op::Source(tor), _) => format!("source {}({})", tor_name(self.program, *tor), self.list(operands)),
            (Op::Math(function), _) => format!("@{}({})", lower_first(function), self.list(operands)),
            _ => format!("@{}({})", lower_first(op), self.list(operands)),
        }
    }

    fn list(&mut self, operands: &[Expr]) -> String {
        commas(operands.iter().map(|operand| self.expression(operand)))
    }

    fn constant(&self, value: &Value, ty: &Type) -> String {
        match (value, ty) {
            (Value::Null, _) => "null".into(),
            (_, Type::Optional(inner)) => self.constant(value, inner),
            (Value::Bool(value), _) => value.to_string(),
            (Value::Int(value), Type::Int(int)) if !int.signed => value.cast_unsigned().to_string(),
            (Value::Int(value), _) => value.to_string(),
            (Value::Float(value), Type::Float(Float::F32)) => format!("{:?}", *value as f32),
            (Value::Float(value), _) => format!("{value:?}"),
            (Value::Text(text), _) => format!("{text:?}"),
            (Value::List(values), Type::Record(record)) => {
                let entries = record.fields.iter().zip(values.iter());
                let entries =
                    entries.map(|(field, value)| format!("{}: {}", field.name, self.constant(value, &field.ty)));
                format!("{{ {} }}", commas(entries))
            }
            (Value::List(values), _) => {
                let shown = values.iter().take(ELEMENTS).map(|value| self.constant(value, ty.inner().unwrap_or(ty)));
                let rest = (values.len() > ELEMENTS).then(|| format!(".. {} more", values.len() - ELEMENTS));
                format!("[{}]", commas(shown.chain(rest)))
            }
            (Value::Source(tor, _), _) => format!("source {}(..)", tor_name(self.program, *tor)),
            (Value::Fragment(_), _) => "quote(..)".into(),
        }
    }

    fn host(&mut self, parts: &[HostPart], operands: &[Expr]) -> String {
        let part = |part: &HostPart| match part {
            HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => tokens.to_string(),
            HostPart::Value(operand) | HostPart::Place(operand) => self.operand(&operands[*operand]),
            HostPart::Try(operand, _) => format!("{}?", self.operand(&operands[*operand])),
            HostPart::Group(Delimiter::Brace, _, inner) => format!("{{ {} }}", self.host(inner, operands)),
            HostPart::Group(Delimiter::Bracket, _, inner) => format!("[{}]", self.host(inner, operands)),
            HostPart::Runtime => "koru".into(),
            HostPart::Group(_, _, inner) => format!("({})", self.host(inner, operands)),
        };
        parts.iter().map(part).collect()
    }
}

fn infix(op: &Op) -> Option<&'static str> {
    Some(match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Rem => "%",
        Op::WrapAdd => "+%",
        Op::WrapSub => "-%",
        Op::WrapMul => "*%",
        Op::Shl => "<<",
        Op::Shr => ">>",
        Op::BitAnd => "&",
        Op::BitOr => "|",
        Op::BitXor => "^",
        Op::Compare(comparison) => comparison.symbol(),
        Op::And => "and",
        Op::Or => "or",
        Op::OrElse => "orelse",
        Op::Concat => "++",
        _ => return None,
    })
}

fn field_name(ty: &Type, at: usize) -> String {
    if let Type::Record(record) = ty { record.fields[at].name.to_string() } else { at.to_string() }
}

/// `DivFloor` gives `divFloor`.
fn lower_first(variant: &impl std::fmt::Debug) -> String {
    let name = format!("{variant:?}");
    name[..1].to_lowercase() + &name[1..]
}
