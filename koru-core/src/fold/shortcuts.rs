//! The inner loop: the instructions that need only registers.
//!
//! It is written with indexing and operators alone, since an unoptimized build pays for every call. Whatever is
//! unusual, a fault included, it leaves undone for the machine, which asks `ir::apply`.

use super::code::{Instruction, Shortcut, position};
use crate::ir::{Comparison, Expr, Float, Op, Type, Value};

/// Runs from the instruction `at` in the frame at `base`, and gives the first instruction that it cannot run.
pub fn run(
    instructions: &[Instruction],
    targets: &[usize],
    stack: &mut [Value],
    base: usize,
    mut at: usize,
    fuel: &mut u64,
) -> usize {
    macro_rules! slot {
        ($slot:expr) => {
            stack[position!($slot, base)]
        };
    }
    // Most writes replace a scalar by one of its kind, which needs no drop.
    macro_rules! put {
        ($slot:expr, $kind:path, $value:expr) => {{
            let value = $value;
            match &mut slot!($slot) {
                $kind(old) => *old = value,
                other => *other = $kind(value),
            }
        }};
    }
    macro_rules! put_scalar {
        ($slot:expr, $from:expr) => {
            match $from {
                Value::Int(value) => put!($slot, Value::Int, value),
                Value::Bool(value) => put!($slot, Value::Bool, value),
                Value::Float(value) => put!($slot, Value::Float, value),
                _ => return at,
            }
        };
    }
    macro_rules! compared {
        ($a:ident, $b:ident, $less:ident, $equal:ident, $greater:ident) => {
            if $a < $b {
                $less
            } else if $a > $b {
                $greater
            } else if $a == $b {
                $equal
            } else {
                return at;
            }
        };
    }
    loop {
        match &instructions[at] {
            Instruction::Apply(operation) => match (&slot!(operation.left), &slot!(operation.right)) {
                (&Value::Int(a), &Value::Int(b)) => {
                    let (min, max) = (operation.min, operation.max);
                    macro_rules! wrapped {
                        ($value:expr) => {
                            ($value.wrapping_sub(min) & (max - min)) + min
                        };
                    }
                    let result = match operation.shortcut {
                        Shortcut::Compare { less, equal, greater } => {
                            put!(operation.to, Value::Bool, compared!(a, b, less, equal, greater));
                            at += 1;
                            continue;
                        }
                        Shortcut::Add => a + b,
                        Shortcut::Sub => a - b,
                        // A product of two `u64` that wraps here is negative, and so out of range.
                        Shortcut::Mul => a.wrapping_mul(b),
                        Shortcut::Div if b != 0 => a / b,
                        Shortcut::Rem if b != 0 => a % b,
                        Shortcut::NaturalDiv if a >= 0 && b > 0 => a / b,
                        Shortcut::NaturalRem if a >= 0 && b > 0 => a % b,
                        Shortcut::WrapAdd => wrapped!(a + b),
                        Shortcut::WrapSub => wrapped!(a - b),
                        Shortcut::WrapMul => wrapped!(a.wrapping_mul(b)),
                        Shortcut::Shl { bits } if b >= 0 && b < bits as i128 => wrapped!(a << b),
                        Shortcut::Shr { bits } if b >= 0 && b < bits as i128 => a >> b,
                        Shortcut::And => a & b,
                        Shortcut::Or => a | b,
                        Shortcut::Xor => a ^ b,
                        Shortcut::Min if a < b => a,
                        Shortcut::Max if a > b => a,
                        Shortcut::Min | Shortcut::Max => b,
                        _ => return at,
                    };
                    if result < min || result > max {
                        return at;
                    }
                    put!(operation.to, Value::Int, result);
                }
                (&Value::Float(a), &Value::Float(b)) => match operation.shortcut {
                    Shortcut::Compare { less, equal, greater } => {
                        put!(operation.to, Value::Bool, compared!(a, b, less, equal, greater));
                    }
                    Shortcut::Add => put!(operation.to, Value::Float, a + b),
                    Shortcut::Sub => put!(operation.to, Value::Float, a - b),
                    Shortcut::Mul => put!(operation.to, Value::Float, a * b),
                    Shortcut::Div => put!(operation.to, Value::Float, a / b),
                    _ => return at,
                },
                (sequence, _) if matches!(operation.shortcut, Shortcut::Len) && !operation.left.temporary => {
                    let len = match sequence {
                        Value::Text(text) => text.len(),
                        Value::List(items) => items.len(),
                        _ => return at,
                    };
                    put!(operation.to, Value::Int, len as i128);
                }
                _ => return at,
            },
            Instruction::Copy { to, from } => put_scalar!(to, slot!(from)),
            Instruction::Read { to, place } if !place.root.temporary => {
                let (mut value, path, mut next) = (&slot!(place.root), place.path.as_slice(), 0);
                let byte;
                while next < path.len() {
                    let Value::Int(index) = slot!(path[next]) else { return at };
                    next += 1;
                    match value {
                        Value::List(items) => {
                            let items = items.as_slice();
                            if index >= items.len() as i128 {
                                return at;
                            }
                            value = &items[index as usize];
                        }
                        Value::Text(text) if index < text.len() as i128 => {
                            byte = Value::Int(text.as_bytes()[index as usize] as i128);
                            value = &byte;
                            break;
                        }
                        _ => return at,
                    }
                }
                put_scalar!(to, *value);
            }
            Instruction::Jump(target) => {
                at = targets[target.0];
                continue;
            }
            Instruction::JumpIf { condition, is, target } => {
                if matches!(slot!(condition), Value::Bool(true)) == *is {
                    at = targets[target.0];
                    continue;
                }
            }
            Instruction::JumpIfNull { value, target } => {
                if matches!(slot!(value), Value::Null) {
                    at = targets[target.0];
                    continue;
                }
            }
            Instruction::Repeat(target) if *fuel > 0 => {
                *fuel -= 1;
                at = targets[target.0];
                continue;
            }
            Instruction::Next { start, end, reverse, item, done } => {
                let (&Value::Int(first), &Value::Int(after)) = (&slot!(start), &slot!(end)) else { return at };
                if first >= after {
                    at = targets[done.0];
                    continue;
                }
                if *fuel == 0 {
                    return at;
                }
                *fuel -= 1;
                if *reverse {
                    put!(end, Value::Int, after - 1);
                    put!(item, Value::Int, after - 1);
                } else {
                    put!(start, Value::Int, first + 1);
                    put!(item, Value::Int, first);
                }
            }
            _ => return at,
        }
        at += 1;
    }
}

/// The shortcut for `op`, which gives a `ty`. A shortcut with one operand takes zero as its right.
pub fn choose(op: &Op, operands: &[Expr], ty: &Type) -> Shortcut {
    let narrow = |ty: &Type| matches!(ty, Type::Int(int) if int.bits <= 64);
    let integers = operands.iter().all(|operand| narrow(&operand.ty));
    let doubles = operands.iter().all(|operand| operand.ty == Type::Float(Float::F64));
    let bits = if let Type::Int(int) = ty { int.bits as u8 } else { 0 };
    match op {
        Op::Len => Shortcut::Len,
        Op::Compare(comparison) if integers || doubles => Shortcut::Compare {
            less: matches!(comparison, Comparison::Lt | Comparison::Le | Comparison::Ne),
            equal: matches!(comparison, Comparison::Eq | Comparison::Le | Comparison::Ge),
            greater: matches!(comparison, Comparison::Gt | Comparison::Ge | Comparison::Ne),
        },
        _ if !(integers && narrow(ty) || doubles && *ty == Type::F64) => Shortcut::None,
        Op::Add => Shortcut::Add,
        Op::Sub => Shortcut::Sub,
        Op::Mul => Shortcut::Mul,
        Op::Div => Shortcut::Div,
        _ if doubles => Shortcut::None,
        Op::Rem => Shortcut::Rem,
        Op::DivFloor => Shortcut::NaturalDiv,
        Op::Mod => Shortcut::NaturalRem,
        Op::CheckedCast => Shortcut::Add,
        Op::WrapAdd | Op::Cast => Shortcut::WrapAdd,
        Op::WrapSub => Shortcut::WrapSub,
        Op::WrapMul => Shortcut::WrapMul,
        Op::Shl => Shortcut::Shl { bits },
        Op::Shr => Shortcut::Shr { bits },
        Op::BitAnd => Shortcut::And,
        Op::BitOr => Shortcut::Or,
        Op::BitXor => Shortcut::Xor,
        Op::Min if operands.len() == 2 => Shortcut::Min,
        Op::Max if operands.len() == 2 => Shortcut::Max,
        _ => Shortcut::None,
    }
}
