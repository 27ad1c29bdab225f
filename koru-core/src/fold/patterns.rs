//! The patterns that the fold can decide: Koru's, and Rust's over Koru's own integers, booleans, texts and optionals.

use syn::parse::Parser;
use syn::{Lit, Pat, RangeLimits, UnOp};

use crate::ir::{Comparison, Expr, LocalId, Op, Pattern, Type, Value};

/// A pattern as expressions.
pub struct Test {
    pub condition: Expr,
    /// What it binds where the condition holds.
    pub bindings: Vec<(LocalId, Expr)>,
}

/// `None` if only rustc can tell whether `subject` matches `pattern`.
pub fn test(pattern: &Pattern, subject: &Expr) -> Option<Test> {
    let mut test = Test { condition: Expr::bool(true, subject.span), bindings: Vec::new() };
    match pattern {
        Pattern::Ignore => {}
        Pattern::Bind(local) => test.bindings.push((*local, subject.clone())),
        Pattern::Fields(fields) => {
            for (field, inner) in fields {
                let inner = self::test(inner, &subject.clone().field(*field))?;
                test.condition = test.condition.binary(Op::And, inner.condition);
                test.bindings.extend(inner.bindings);
            }
        }
        Pattern::Host(tokens, locals) => {
            let mut bound = Vec::new();
            test.condition = condition(&Pat::parse_multi.parse2(tokens.clone()).ok()?, subject, &mut bound)?;
            if bound.len() != locals.len() {
                return None;
            }
            test.bindings.extend(locals.iter().copied().zip(bound));
        }
    }
    Some(test)
}

/// Adds the value of each name that `pattern` binds to `bound`.
fn condition(pattern: &Pat, subject: &Expr, bound: &mut Vec<Expr>) -> Option<Expr> {
    let compare = |comparison, value: Value| {
        subject.clone().binary(Op::Compare(comparison), Expr::constant(value, subject.ty.clone(), subject.span))
    };
    let join = |op: Op, tests: Vec<Expr>| tests.into_iter().reduce(|all, test| all.binary(op.clone(), test));
    let ends_in = |path: &syn::Path, name| path.segments.last().is_some_and(|last| last.ident == name);
    match (pattern, &subject.ty) {
        (Pat::Wild(_), _) => Some(Expr::bool(true, subject.span)),
        (Pat::Paren(inner), _) => condition(&inner.pat, subject, bound),
        (Pat::Or(or), _) => {
            join(Op::Or, or.cases.iter().map(|case| condition(case, subject, bound)).collect::<Option<_>>()?)
        }
        (Pat::Lit(written), ty) => Some(compare(Comparison::Eq, literal(&written.lit, ty)?)),
        (Pat::Range(range), ty) => {
            let end = if matches!(range.limits, RangeLimits::Closed(_)) { Comparison::Le } else { Comparison::Lt };
            let limits = [(Comparison::Ge, &range.start), (end, &range.end)];
            let given = limits.into_iter().filter_map(|(comparison, limit)| Some((comparison, limit.as_deref()?)));
            let tests = given.map(|(comparison, written)| Some(compare(comparison, limit(written, ty)?)));
            join(Op::And, tests.collect::<Option<_>>()?)
        }
        (Pat::Path(none), Type::Optional(_)) if ends_in(&none.path, "None") => {
            Some(compare(Comparison::Eq, Value::Null))
        }
        (Pat::Ident(none), Type::Optional(_)) if none.ident == "None" => Some(compare(Comparison::Eq, Value::Null)),
        (Pat::TupleStruct(some), Type::Optional(inner)) if ends_in(&some.path, "Some") && some.elems.len() == 1 => {
            let content = subject.clone().unary(Op::Unwrap, (**inner).clone());
            Some(compare(Comparison::Ne, Value::Null).binary(Op::And, condition(&some.elems[0], &content, bound)?))
        }
        (Pat::Ident(name), _) if name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none() => {
            bound.push(subject.clone());
            Some(Expr::bool(true, subject.span))
        }
        _ => None,
    }
}

fn limit(written: &syn::Expr, ty: &Type) -> Option<Value> {
    match written {
        syn::Expr::Lit(written) => literal(&written.lit, ty),
        syn::Expr::Unary(negated) if matches!(negated.op, UnOp::Neg(_)) => match limit(&negated.expr, ty)? {
            Value::Int(value) => value.checked_neg().map(Value::Int),
            _ => None,
        },
        _ => None,
    }
}

fn literal(written: &Lit, ty: &Type) -> Option<Value> {
    match (written, ty) {
        (Lit::Bool(value), Type::Bool) => Some(Value::Bool(value.value)),
        (Lit::Int(value), Type::Int(_)) => value.base10_parse().ok().map(Value::Int),
        (Lit::Byte(value), Type::Int(_)) => Some(Value::Int(value.value().into())),
        (Lit::Str(value), Type::Text(_)) => Some(Value::Text(value.value().into())),
        _ => None,
    }
}
