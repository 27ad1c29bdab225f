//! What each operation computes. Constants, the fold and the optimizer all ask here.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Comparison, Expr, ExprKind, Float, Int, Math, Op, Type, Value};

/// Why an operation has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Overflow,
    DivisionByZero,
    Remainder,
    OutOfRange,
    SplitCharacter,
    Null,
    DoesNotFit,
    /// It needs something that only the running program, or the fold, has.
    NotStatic,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Fault::Overflow => "the arithmetic overflows",
            Fault::DivisionByZero => "it divides by zero",
            Fault::Remainder => "the exact division leaves a remainder",
            Fault::OutOfRange => "an index is out of range",
            Fault::SplitCharacter => "the slice splits a character",
            Fault::Null => "it unwraps null",
            Fault::DoesNotFit => "the value does not fit the type that it is cast to",
            Fault::NotStatic => "it is not known before the program runs",
        })
    }
}

/// Larger repeated arrays stay expressions in [`evaluate`], where nothing meters memory.
const LARGEST_REPEAT: usize = 4096;

/// The value of `expr`, where `leaf` gives that of each local, global and presence test.
pub fn evaluate(expr: &Expr, leaf: &impl Fn(&Expr) -> Option<Value>) -> Result<Value, Fault> {
    let (op, operands) = match &expr.kind {
        ExprKind::Const(value) if expr.ty != Type::Error => return Ok(value.clone()),
        ExprKind::Op(op, operands) => (op, operands),
        _ => return leaf(expr).ok_or(Fault::NotStatic),
    };
    let operand = |index: usize| evaluate(&operands[index], leaf);
    match (op, &expr.ty) {
        (Op::And | Op::Or, _) => match operand(0)? {
            Value::Bool(first) if first == matches!(op, Op::Or) => Ok(Value::Bool(first)),
            _ => operand(1),
        },
        (Op::If, _) => operand(if operand(0)? == Value::Bool(true) { 1 } else { 2 }),
        (Op::OrElse, _) => operand(0).and_then(|first| if first == Value::Null { operand(1) } else { Ok(first) }),
        (Op::Repeat, Type::Array(_, len)) if *len > LARGEST_REPEAT => Err(Fault::NotStatic),
        _ => apply(op, operands, &(0..operands.len()).map(operand).collect::<Result<Vec<_>, _>>()?, &expr.ty),
    }
}

/// Applies an operation that evaluates all its `operands` to their `values`, giving a `ty`. Overflow is a fault.
pub fn apply(op: &Op, operands: &[Expr], values: &[Value], ty: &Type) -> Result<Value, Fault> {
    use Value::{Bool, Float as Real, Int as Whole, List, Null, Text};
    let from = operands.first().map_or(ty, |first| &first.ty);
    if ty.is_opaque() || operands.iter().any(|operand| operand.ty.is_opaque()) {
        return Err(Fault::NotStatic);
    }
    Ok(match (op, values, from) {
        (Op::Compare(comparison), [a, b], _) => Bool(holds(*comparison, order(a, from, b, &operands[1].ty))),
        (Op::Precedes, [Real(a), Real(b)], _) => Bool(a.total_cmp(b).is_lt()),
        (Op::Cast | Op::CheckedCast, [value], _) => cast(value, from, ty, matches!(op, Op::CheckedCast))?,
        (Op::Convert | Op::Stated(_), [value], _) => convert(value, from, ty),
        (Op::Select, [condition, a, b], _) => if *condition == Bool(true) { a } else { b }.clone(),
        (Op::Record(places), ..) => {
            let mut fields = vec![Null; values.len()];
            places.iter().zip(values).for_each(|(&place, value)| fields[place] = value.clone());
            Value::list(fields)
        }
        (Op::Vectorizes, ..) => Bool(true),
        (Op::Opaque, [value], _) => value.clone(),
        (Op::Array, ..) => Value::list(values.to_vec()),
        (Op::Repeat, [value], _) => {
            Value::list(vec![value.clone(); if let Type::Array(_, len) = ty { *len } else { 0 }])
        }
        (Op::Source(tor), ..) => Value::Source(*tor, Rc::new(values.to_vec())),
        (Op::Unwrap, [Null], _) => return Err(Fault::Null),
        (Op::Unwrap, [value], _) => value.clone(),
        (Op::Field(index), [List(fields)], _) => fields[*index].clone(),
        (Op::Concat, [Text(a), Text(b)], _) => Text([&**a, &**b].concat().into()),
        (Op::Len, [Text(text)], _) => Whole(text.len() as i128),
        (Op::Len, [List(items)], _) => Whole(items.len() as i128),
        (Op::Index, [Text(text), Whole(at)], _) => {
            Whole((*text.as_bytes().get(*at as usize).ok_or(Fault::OutOfRange)?).into())
        }
        (Op::Index, [List(items), Whole(at)], _) => items.get(*at as usize).ok_or(Fault::OutOfRange)?.clone(),
        (Op::Slice, [whole, Whole(start), end @ ..], _) => slice(whole, *start as usize, end.first())?,
        (Op::Not, [Bool(a)], _) => Bool(!a),
        (Op::BitAnd, [Bool(a), Bool(b)], _) => Bool(a & b),
        (Op::BitOr, [Bool(a), Bool(b)], _) => Bool(a | b),
        (Op::BitXor, [Bool(a), Bool(b)], _) => Bool(a ^ b),
        (Op::Not, [Whole(a)], Type::Int(int)) => Whole(int.wrap(!a)),
        (Op::Neg, [Whole(a)], Type::Int(int)) => Whole(integer(&Op::Sub, 0, *a, *int)?),
        (Op::Abs, [Whole(a)], Type::Int(int)) => Whole(if int.signed { a.unsigned_abs() as i128 } else { *a }),
        (_, [Whole(a), Whole(b)], Type::Int(int)) => Whole(integer(op, *a, *b, *int)?),
        (_, [Real(a), rest @ ..], Type::Float(float)) => {
            let b = if let [Real(b)] = rest { *b } else { 0.0 };
            Real(match float {
                Float::F32 => real_f32(op, *a as f32, b as f32)?.into(),
                Float::F64 => real_f64(op, *a, b)?,
            })
        }
        _ => return Err(Fault::NotStatic),
    })
}

/// A binary operation on two integers of type `int`.
pub fn integer(op: &Op, a: i128, b: i128, int: Int) -> Result<i128, Fault> {
    let huge = !int.signed && int.bits == 128;
    let (x, y) = (a as u128, b as u128);
    let checked = |signed: Option<i128>, unsigned: Option<u128>| {
        if huge { unsigned.map(|value| value as i128) } else { signed.filter(|&value| int.wrap(value) == value) }
            .ok_or(Fault::Overflow)
    };
    let count = || u32::try_from(b).ok().filter(|&count| count < int.bits).ok_or(Fault::Overflow);
    let remainder = || if huge { (x % y) as i128 } else { a.wrapping_rem(b) };
    let rounds_down = || !huge && remainder() != 0 && (a < 0) != (b < 0);
    let less = if huge { x < y } else { a < b };
    Ok(match op {
        Op::Div | Op::Rem | Op::DivFloor | Op::Mod | Op::DivExact if b == 0 => return Err(Fault::DivisionByZero),
        Op::DivExact if remainder() != 0 => return Err(Fault::Remainder),
        Op::Add => checked(a.checked_add(b), x.checked_add(y))?,
        Op::Sub => checked(a.checked_sub(b), x.checked_sub(y))?,
        Op::Mul => checked(a.checked_mul(b), x.checked_mul(y))?,
        Op::Div | Op::DivExact => checked(a.checked_div(b), x.checked_div(y))?,
        Op::DivFloor => checked(a.checked_div(b), x.checked_div(y))? - i128::from(rounds_down()),
        Op::Rem => remainder(),
        Op::Mod => remainder() + if rounds_down() { b } else { 0 },
        Op::WrapAdd => int.wrap(a.wrapping_add(b)),
        Op::WrapSub => int.wrap(a.wrapping_sub(b)),
        Op::WrapMul => int.wrap(a.wrapping_mul(b)),
        Op::Shl => int.wrap(a << count()?),
        Op::Shr if huge => (x >> count()?) as i128,
        Op::Shr => a >> count()?,
        Op::BitAnd => a & b,
        Op::BitOr => a | b,
        Op::BitXor => a ^ b,
        Op::Min | Op::Max => {
            if less == matches!(op, Op::Min) {
                a
            } else {
                b
            }
        }
        _ => return Err(Fault::NotStatic),
    })
}

macro_rules! real {
    ($name:ident, $float:ty) => {
        fn $name(op: &Op, a: $float, b: $float) -> Result<$float, Fault> {
            Ok(match op {
                Op::Add => a + b,
                Op::Sub => a - b,
                Op::Mul => a * b,
                Op::Div => a / b,
                Op::Rem => a % b,
                Op::DivFloor => (a / b).floor(),
                Op::Mod if a % b != 0.0 && (a < 0.0) != (b < 0.0) => a % b + b,
                Op::Mod => a % b,
                Op::Neg => -a,
                Op::Abs => a.abs(),
                Op::Min => a.min(b),
                Op::Max => a.max(b),
                Op::Math(Math::Sqrt) => a.sqrt(),
                Op::Math(Math::Sin) => a.sin(),
                Op::Math(Math::Cos) => a.cos(),
                Op::Math(Math::Tan) => a.tan(),
                Op::Math(Math::Exp) => a.exp(),
                Op::Math(Math::Log) => a.ln(),
                Op::Math(Math::Floor) => a.floor(),
                Op::Math(Math::Ceil) => a.ceil(),
                Op::Math(Math::Round) => a.round(),
                Op::Math(Math::Trunc) => a.trunc(),
                _ => return Err(Fault::NotStatic),
            })
        }
    };
}

real!(real_f32, f32);
real!(real_f64, f64);

/// Whether `value` stands for a `u128` above `i128::MAX`.
fn is_huge(value: i128, ty: &Type) -> bool {
    value < 0 && matches!(ty, Type::Int(Int { signed: false, .. }))
}

/// How two values compare. `None` means unequal and unordered.
pub fn order(a: &Value, a_type: &Type, b: &Value, b_type: &Type) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some((is_huge(*a, a_type), a).cmp(&(is_huge(*b, b_type), b))),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        _ => (a == b).then_some(Ordering::Equal),
    }
}

fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    match comparison {
        Comparison::Eq => order.is_some_and(Ordering::is_eq),
        Comparison::Ne => !order.is_some_and(Ordering::is_eq),
        Comparison::Lt => order.is_some_and(Ordering::is_lt),
        Comparison::Le => order.is_some_and(Ordering::is_le),
        Comparison::Gt => order.is_some_and(Ordering::is_gt),
        Comparison::Ge => order.is_some_and(Ordering::is_ge),
    }
}

fn cast(value: &Value, from: &Type, to: &Type, checked: bool) -> Result<Value, Fault> {
    let (cast, fits) = match (value, to) {
        (Value::Bool(value), _) => return cast(&Value::Int((*value).into()), &Type::U8, to, false),
        (&Value::Int(value), Type::Int(int)) => {
            let cast = int.wrap(value);
            (Value::Int(cast), cast == value && is_huge(value, from) == is_huge(cast, to))
        }
        (&Value::Float(value), Type::Int(int)) => {
            let whole = if int.signed {
                (value as i128).clamp(int.min(), int.max() as i128)
            } else {
                (value as u128).min(int.max()) as i128
            };
            let limit = 2f64.powi((int.bits - u32::from(int.signed)) as i32);
            (Value::Int(whole), value.trunc() >= int.min() as f64 && value < limit)
        }
        (&Value::Int(value), Type::Float(float)) => {
            let real = match (float, is_huge(value, from)) {
                (Float::F32, true) => (value as u128 as f32).into(),
                (Float::F32, false) => (value as f32).into(),
                (Float::F64, true) => value as u128 as f64,
                (Float::F64, false) => value as f64,
            };
            (Value::Float(real), true)
        }
        (&Value::Float(value), Type::Float(Float::F32)) => (Value::Float((value as f32).into()), true),
        _ => (value.clone(), true),
    };
    if fits || !checked { Ok(cast) } else { Err(Fault::DoesNotFit) }
}

/// Only records change their value in a conversion, since their fields may stand in another order.
fn convert(value: &Value, from: &Type, to: &Type) -> Value {
    match (value, from, to) {
        (_, Type::Optional(from), Type::Optional(to)) => convert(value, from, to),
        (_, _, Type::Optional(to)) => convert(value, from, to),
        (Value::List(fields), Type::Record(from), Type::Record(to)) => Value::list(
            to.fields
                .iter()
                .filter_map(|field| {
                    from.position(&field.name).map(|at| convert(&fields[at], &from.fields[at].ty, &field.ty))
                })
                .collect(),
        ),
        (Value::List(items), ..) => match (from.inner(), to.inner()) {
            (Some(from), Some(to)) if from != to => {
                Value::list(items.iter().map(|item| convert(item, from, to)).collect())
            }
            _ => value.clone(),
        },
        _ => value.clone(),
    }
}

fn slice(whole: &Value, start: usize, end: Option<&Value>) -> Result<Value, Fault> {
    let range = |len: usize| {
        let end = if let Some(Value::Int(end)) = end { *end as usize } else { len };
        if start <= end && end <= len { Ok(start..end) } else { Err(Fault::OutOfRange) }
    };
    match whole {
        Value::Text(text) => Ok(Value::Text(text.get(range(text.len())?).ok_or(Fault::SplitCharacter)?.into())),
        Value::List(items) => Ok(Value::list(items[range(items.len())?].to_vec())),
        _ => Err(Fault::NotStatic),
    }
}
