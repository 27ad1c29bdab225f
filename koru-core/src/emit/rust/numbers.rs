//! Arithmetic, comparisons and casts.

use proc_macro2::{Ident, TokenStream};

use super::writer::Writer;
use crate::ir::{Comparison, Expr, ExprKind, Int, Math, Op, Type, Value};

impl Writer<'_> {
    pub fn arithmetic(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> TokenStream {
        if let (Op::Compare(comparison), [a, b]) = (op, operands) {
            return self.comparison(*comparison, a, b);
        }
        let (k, from) = (self.k(), &operands[0].ty);
        let (a, b) = (self.operand(&operands[0]), operands.get(1).map(|operand| self.operand(operand)));
        let may_be_minus_one = || !matches!(operands[1].kind, ExprKind::Const(Value::Int(divisor)) if divisor != -1);
        let is_signed = matches!(from, Type::Int(Int { signed: true, .. }));
        let method = |this: &Self, name: &str| {
            let (ty, name) = (this.spell(from), Ident::new(name, this.at));
            if from.is_opaque() { rust!(this, #k::Whole::#name(#a, #b)) } else { rust!(this, #ty::#name(#a, #b)) }
        };
        match op {
            Op::Add => rust!(self, #a + #b),
            Op::Sub => rust!(self, #a - #b),
            Op::Mul => rust!(self, #a * #b),
            Op::Neg => rust!(self, -#a),
            // Rust's `MIN / -1` panics even without overflow checks.
            Op::Div if is_signed && may_be_minus_one() => {
                rust!(self, (match (#a, #b) { (a, -1) => -a, (a, b) => a / b }))
            }
            Op::Rem if is_signed && may_be_minus_one() => {
                rust!(self, (match (#a, #b) { (_, -1) => 0, (a, b) => a % b }))
            }
            Op::Div => rust!(self, #a / #b),
            Op::Rem => rust!(self, #a % #b),
            Op::DivFloor if is_signed => {
                rust!(self, (match (#a, #b) { (a, -1) => -a, (a, b) => #k::Number::div_floor(a, b) }))
            }
            Op::DivExact if is_signed => {
                rust!(self, (match (#a, #b) { (a, -1) => -a, (a, b) => #k::Whole::div_exact(a, b) }))
            }
            Op::DivFloor => rust!(self, #k::Number::div_floor(#a, #b)),
            Op::DivExact => rust!(self, #k::Whole::div_exact(#a, #b)),
            Op::Mod => rust!(self, #k::Number::modulo(#a, #b)),
            Op::WrapAdd => method(self, "wrapping_add"),
            Op::WrapSub => method(self, "wrapping_sub"),
            Op::WrapMul => method(self, "wrapping_mul"),
            Op::Shl => rust!(self, #a << #b),
            Op::Shr => rust!(self, #a >> #b),
            Op::BitAnd => rust!(self, #a & #b),
            Op::BitOr => rust!(self, #a | #b),
            Op::BitXor => rust!(self, #a ^ #b),
            Op::Not => rust!(self, !#a),
            Op::Min if ty.is_opaque() => rust!(self, #k::min(#a, #b)),
            Op::Max if ty.is_opaque() => rust!(self, #k::max(#a, #b)),
            Op::Min if matches!(ty, Type::Int(_)) => rust!(self, #k::lesser(#a, #b)),
            Op::Max if matches!(ty, Type::Int(_)) => rust!(self, #k::greater(#a, #b)),
            Op::Min => method(self, "min"),
            Op::Max => method(self, "max"),
            Op::Abs if is_signed => method(self, "unsigned_abs"),
            Op::Abs if matches!(from, Type::Int(_)) => a,
            Op::Abs => rust!(self, #k::Number::abs(#a)),
            Op::Math(function) => {
                let name = if *function == Math::Log { "ln".into() } else { format!("{function:?}").to_lowercase() };
                let name = Ident::new(&name, self.at);
                rust!(self, #a.#name())
            }
            Op::Precedes => rust!(self, #a.total_cmp(&#b).is_lt()),
            Op::CheckedCast if !matches!((from, ty), (Type::Int(from), Type::Int(to)) if to.holds(*from)) => {
                let ty = self.spell(ty);
                rust!(self, #k::Number::fit::<#ty>(#a))
            }
            _ => {
                let ty = self.spell(ty);
                rust!(self, #a as #ty)
            }
        }
    }

    fn comparison(&mut self, comparison: Comparison, a: &Expr, b: &Expr) -> TokenStream {
        let k = self.k();
        let symbol = match comparison {
            Comparison::Eq => rust!(self, ==),
            Comparison::Ne => rust!(self, !=),
            Comparison::Lt => rust!(self, <),
            Comparison::Le => rust!(self, <=),
            Comparison::Gt => rust!(self, >),
            Comparison::Ge => rust!(self, >=),
        };
        let is_null = |side: &Expr| matches!(side.kind, ExprKind::Const(Value::Null)) && side.ty != Type::Error;
        if is_null(a) != is_null(b) {
            let optional = self.place(if is_null(a) { b } else { a });
            return rust!(self, #k::Option::is_none(&#optional) #symbol true);
        }
        let mut side = |side: &Expr| if matches!(side.ty, Type::Text(_)) { self.view(side) } else { self.place(side) };
        let (left, right) = (side(a), side(b));
        let (left, right) = (self.enclosed(left), self.enclosed(right));
        match (&a.ty, &b.ty) {
            (Type::Int(x), Type::Int(y)) if x != y => {
                match [*x, *y, Int::fixed(true, 128)].into_iter().find(|both| both.holds(*x) && both.holds(*y)) {
                    Some(both) => {
                        let both = self.spell(&Type::Int(both));
                        rust!(self, (#left as #both) #symbol (#right as #both))
                    }
                    None if x.signed => rust!(self, #k::order(#left as i128, #right) #symbol 0),
                    None => rust!(self, 0 #symbol #k::order(#right as i128, #left)),
                }
            }
            _ => rust!(self, #left #symbol #right),
        }
    }
}
