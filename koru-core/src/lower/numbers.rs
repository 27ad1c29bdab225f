//! Numbers that have no type yet. Arithmetic on them is exact, and the context gives the type.

use std::rc::Rc;

use super::Lowerer;
use super::constants::Constant;
use super::scope::Scope;
use crate::ir::{self, Expr, Fault, Float, Int, Op, Type, Value};
use crate::source::Span;
use crate::syntax::Number;
use crate::syntax::ast::{self, ExprKind, Unary};

#[derive(Clone)]
pub enum Exact {
    Int(i128),
    /// Above `i128::MAX`.
    Huge(u128),
    /// With its digits, if it is a literal.
    Float(f64, Option<Rc<str>>),
    Faulty(Fault),
}

impl Exact {
    fn unsigned(value: u128) -> Exact {
        i128::try_from(value).map_or(Exact::Huge(value), Exact::Int)
    }

    fn real(&self) -> f64 {
        match *self {
            Exact::Int(value) => value as f64,
            Exact::Huge(value) => value as f64,
            Exact::Float(value, _) => value,
            Exact::Faulty(_) => f64::NAN,
        }
    }

    fn bits(&self) -> Option<i128> {
        match *self {
            Exact::Int(value) => (value >= 0).then_some(value),
            Exact::Huge(value) => Some(value as i128),
            _ => None,
        }
    }

    fn negated(self) -> Exact {
        match self {
            Exact::Int(value) => value.checked_neg().map_or(Exact::Huge(value.unsigned_abs()), Exact::Int),
            Exact::Huge(value) if value == i128::MIN.unsigned_abs() => Exact::Int(i128::MIN),
            Exact::Huge(_) => Exact::Faulty(Fault::Overflow),
            Exact::Float(value, digits) => {
                Exact::Float(-value, digits.filter(|_| value > 0.0).map(|digits| format!("-{digits}").into()))
            }
            faulty => faulty,
        }
    }

    fn combined(self, op: &Op, other: Exact) -> Option<Exact> {
        let (a, b) = (self.real(), other.real());
        let wide = |a: i128, b: i128, signed: bool| {
            let int = Int::fixed(signed, 128);
            let value = ir::integer(op, a, b, int)?;
            let lost = matches!(op, Op::Shl) && ir::integer(&Op::Shr, value, b, int) != Ok(a);
            if lost { Err(Fault::Overflow) } else { Ok(value) }
        };
        Some(match (&self, &other, op) {
            (Exact::Faulty(_), ..) => self,
            (_, Exact::Faulty(_), _) => other,
            (Exact::Float(..), ..) | (_, Exact::Float(..), _) => {
                let results =
                    [(Op::Add, a + b), (Op::Sub, a - b), (Op::Mul, a * b), (Op::Div, a / b), (Op::Rem, a % b)];
                let same = |(other, _): &(Op, f64)| std::mem::discriminant(op) == std::mem::discriminant(other);
                Exact::Float(results.into_iter().find(same)?.1, None)
            }
            _ => {
                let signed = if let (Exact::Int(a), Exact::Int(b)) = (&self, &other) {
                    wide(*a, *b, true).map(Exact::Int)
                } else {
                    Err(Fault::Overflow)
                };
                let unsigned = |fault| {
                    self.bits()
                        .zip(other.bits())
                        .map_or(Err(fault), |(a, b)| wide(a, b, false).map(|bits| Exact::unsigned(bits as u128)))
                };
                signed.or_else(unsigned).unwrap_or_else(Exact::Faulty)
            }
        })
    }
}

impl Lowerer<'_> {
    /// The value of `expr` if it is arithmetic on untyped numbers alone.
    pub fn exact(&mut self, expr: &ast::Expr, scope: &Scope) -> Option<Exact> {
        match &expr.kind {
            ExprKind::Number(number) if !number.suffix().is_empty() && Type::scalar(number.suffix()).is_none() => None,
            ExprKind::Number(Number::Int { value, .. }) => Some(Exact::unsigned(*value)),
            ExprKind::Number(Number::Float { digits, .. }) => {
                Some(Exact::Float(digits.parse().ok()?, Some(digits.clone())))
            }
            ExprKind::Char(value) => Some(Exact::Int(u32::from(*value).into())),
            ExprKind::Unary(Unary::Neg, operand) => self.exact(operand, scope).map(Exact::negated),
            ExprKind::Hyphenated(inner, ..) => self.exact(inner, scope),
            ExprKind::Name(name) if scope.find(&name.key).is_none() => match self.constant(name, scope.module)? {
                Constant::Number(number) => Some(number),
                _ => None,
            },
            ExprKind::Binary(op, left, right) => {
                let op = super::operators::arithmetic(*op)
                    .filter(|op| !matches!(op, Op::WrapAdd | Op::WrapSub | Op::WrapMul))?;
                // The right side is the short one, so a long sum is given up quickly.
                let right = self.exact(right, scope)?;
                self.exact(left, scope)?.combined(&op, right)
            }
            _ => None,
        }
    }

    /// Whether `expr` takes its type from its context.
    pub fn is_flexible(&mut self, expr: &ast::Expr, scope: &Scope) -> bool {
        match &expr.kind {
            ExprKind::Null => true,
            ExprKind::Unary(Unary::Neg | Unary::Complement, inner)
            | ExprKind::Hyphenated(inner, ..)
            | ExprKind::Stated(inner, _) => self.is_flexible(inner, scope),
            ExprKind::Binary(ast::Binary::Shl | ast::Binary::Shr, left, _) => self.is_flexible(left, scope),
            ExprKind::Binary(op, left, right) => {
                super::operators::arithmetic(*op).is_some()
                    && self.is_flexible(right, scope)
                    && self.is_flexible(left, scope)
            }
            ExprKind::If(parts) => self.is_flexible(&parts[1], scope) && self.is_flexible(&parts[2], scope),
            ExprKind::Builtin(name, operands) => {
                super::functions::takes_context(name) || operands.iter().all(|operand| self.is_flexible(operand, scope))
            }
            _ => self.exact(expr, scope).is_some(),
        }
    }

    /// Gives `number` the type that is wanted if that is a number's, and else `i64` or `f64`.
    pub fn number(&mut self, number: Exact, want: Option<&Type>, span: Span) -> Expr {
        let default = if matches!(number, Exact::Float(..)) { Type::F64 } else { Type::I64 };
        let ty = want
            .filter(|ty| ty.is_number() || ty.is_opaque())
            .map_or(default, |ty| if ty.is_opaque() { Type::Inferred } else { ty.clone() });
        let value = match (&number, &ty) {
            (Exact::Faulty(fault), _) => {
                return self.refuse(
                    "TYPE003",
                    span,
                    format!("this has no value: {fault}"),
                    "change one of the numbers",
                );
            }
            (Exact::Float(_, Some(digits)), Type::Float(Float::F32)) => {
                digits.parse::<f32>().ok().filter(|value| value.is_finite()).map(|value| Value::Float(value.into()))
            }
            (Exact::Float(value, Some(_)), _) if !value.is_finite() => None,
            (_, Type::Float(Float::F32)) => Some(Value::Float((number.real() as f32).into())),
            (_, Type::Float(Float::F64)) | (Exact::Float(..), Type::Inferred) => Some(Value::Float(number.real())),
            (&Exact::Int(value), Type::Inferred) => Some(Value::Int(value)),
            (&Exact::Huge(value), Type::Inferred) => {
                return Expr::int(value as i128, Type::Int(Int::fixed(false, 128)), span);
            }
            (&Exact::Int(value), Type::Int(int)) => {
                (value >= int.min() && (value < 0 || value as u128 <= int.max())).then_some(Value::Int(value))
            }
            (&Exact::Huge(value), Type::Int(int)) => (value <= int.max()).then_some(Value::Int(value as i128)),
            _ => None,
        };
        value.map(|value| Expr::constant(value, ty.clone(), span)).unwrap_or_else(|| {
            let help = match &ty {
                Type::Int(_) if matches!(number, Exact::Float(..)) => "write a whole number".into(),
                Type::Int(int) => {
                    format!("`{int}` holds {} to {}; use a type that holds this number", int.min(), int.max())
                }
                _ => "write a smaller number".into(),
            };
            self.refuse("TYPE003", span, format!("this number does not fit `{ty}`"), help)
        })
    }
}
