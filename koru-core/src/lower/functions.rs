//! The builtin functions, whose names start with `@`.

use super::Lowerer;
use super::operators::Takes;
use super::scope::Scope;
use crate::diagnostic::nearest;
use crate::ir::{Expr, Int, Math, Op, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast;

#[derive(Clone)]
enum Function {
    /// Its operands and its result have one type. `None` takes two or more.
    Uniform(Op, Takes, Option<usize>),
    /// From one kind of value to the type that the context wants, which is an integer if the flag says so.
    Conversion(Op, Takes, bool),
    FromBool,
}

const fn math(function: Math) -> Function {
    Function::Uniform(Op::Math(function), Takes::Floats, Some(1))
}

const FUNCTIONS: [(&str, Function); 24] = [
    ("intCast", Function::Conversion(Op::CheckedCast, Takes::Integers, true)),
    ("truncate", Function::Conversion(Op::Cast, Takes::Integers, true)),
    ("intFromFloat", Function::Conversion(Op::CheckedCast, Takes::Floats, true)),
    ("floatFromInt", Function::Conversion(Op::Cast, Takes::Integers, false)),
    ("floatCast", Function::Conversion(Op::Cast, Takes::Floats, false)),
    ("intFromBool", Function::FromBool),
    ("rem", Function::Uniform(Op::Rem, Takes::Numbers, Some(2))),
    ("divTrunc", Function::Uniform(Op::Div, Takes::Numbers, Some(2))),
    ("mod", Function::Uniform(Op::Mod, Takes::Numbers, Some(2))),
    ("divFloor", Function::Uniform(Op::DivFloor, Takes::Numbers, Some(2))),
    ("divExact", Function::Uniform(Op::DivExact, Takes::Integers, Some(2))),
    ("max", Function::Uniform(Op::Max, Takes::Numbers, None)),
    ("min", Function::Uniform(Op::Min, Takes::Numbers, None)),
    ("abs", Function::Uniform(Op::Abs, Takes::Numbers, Some(1))),
    ("sqrt", math(Math::Sqrt)),
    ("sin", math(Math::Sin)),
    ("cos", math(Math::Cos)),
    ("tan", math(Math::Tan)),
    ("exp", math(Math::Exp)),
    ("log", math(Math::Log)),
    ("floor", math(Math::Floor)),
    ("ceil", math(Math::Ceil)),
    ("round", math(Math::Round)),
    ("trunc", math(Math::Trunc)),
];

fn find(name: &Name) -> Option<Function> {
    FUNCTIONS.into_iter().find(|(known, _)| name.is(known)).map(|(_, function)| function)
}

/// Whether its result has the type that the context wants.
pub fn takes_context(name: &Name) -> bool {
    matches!(find(name), Some(Function::Conversion(..) | Function::FromBool))
}

impl Lowerer<'_> {
    pub fn function(
        &mut self,
        name: &Name,
        written: &[ast::Expr],
        want: Option<&Type>,
        span: Span,
        scope: &Scope,
    ) -> Expr {
        let Some(function) = find(name) else {
            let help = nearest(
                &name.text,
                FUNCTIONS.map(|(name, _)| name),
                "the language reference lists the builtin functions",
            );
            return self.refuse("KORU040", name.span, format!("there is no builtin function `@{name}`"), help);
        };
        let arity = if let Function::Uniform(_, _, arity) = function { arity } else { Some(1) };
        if arity.map_or(!(2..=crate::limits::NESTING).contains(&written.len()), |arity| arity != written.len()) {
            let operands = ["a, b, ..", "a", "a, b"][arity.unwrap_or(0)];
            return self.refuse(
                "PARSE003",
                span,
                format!("`@{name}` does not take {} operands", written.len()),
                format!("write `@{name}({operands})`"),
            );
        }
        match function {
            Function::Uniform(op, takes, _) => {
                let (is_abs, is_division) = (matches!(op, Op::Abs), matches!(op, Op::Div));
                let want = match takes {
                    Takes::Floats => want.filter(|ty| matches!(ty, Type::Float(_))).or(Some(&Type::F64)),
                    _ => want.filter(|ty| !is_abs && !ty.is_opaque()),
                };
                let result = self.uniform(op, &written.iter().collect::<Vec<_>>(), takes, want, span, scope);
                match result.ty.clone() {
                    Type::Int(int) if is_abs => Expr { ty: Type::Int(Int { signed: false, ..int }), ..result },
                    ty @ Type::Float(_) if is_division => result.unary(Op::Math(Math::Trunc), ty),
                    _ => result,
                }
            }
            Function::FromBool => {
                let ty = want.filter(|ty| matches!(ty, Type::Int(_)) || ty.is_opaque()).cloned().unwrap_or(Type::I64);
                Expr::op(Op::Cast, vec![self.value(&written[0], &Type::Bool, scope)], ty, span)
            }
            Function::Conversion(op, takes, to_integer) => {
                let natural = if matches!(takes, Takes::Floats) {
                    Some(Type::F64)
                } else {
                    self.exact(&written[0], scope).map(|_| Type::Int(Int::fixed(true, 128)))
                };
                let operand = self.expr(&written[0], natural.as_ref(), scope);
                let operand = self.admitted(operand, takes);
                match want.filter(|ty| ty.is_opaque() || ty.is_number() && matches!(ty, Type::Int(_)) == to_integer) {
                    Some(ty) => Expr::op(
                        op,
                        vec![operand],
                        if matches!(ty, Type::Host(_)) { Type::Inferred } else { ty.clone() },
                        span,
                    ),
                    None => {
                        let example = if to_integer { "i64" } else { "f64" };
                        let message = want.map_or(format!("`@{name}` does not know which type to give"), |ty| {
                            format!("`@{name}` cannot give `{ty}`")
                        });
                        self.refuse("TYPE003", span, message, format!("name the type: `@as({example}, @{name}(..))`"))
                    }
                }
            }
        }
    }
}
