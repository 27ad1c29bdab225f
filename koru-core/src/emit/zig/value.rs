//! The value of an expression block. The Rust back end leaves its type to rustc, but Zig has to be told.

use std::rc::Rc;

use super::check::refusal;
use super::facts::is_constant;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Contract, Ending, Expr, ExprKind, Flow, Int, Mark, Program, StepKind, Type, Value};
use crate::lower::wider;
use crate::name::Name;

/// Marks a block whose every value is a bare number, so that Rust still chooses the type.
pub const UNTYPED: &str = "untyped value";

/// Gives the top-level flows the result type that holds all their values.
pub fn settle(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    let Some(main) = program.main.filter(|&main| !is_constant(program, main)) else { return };
    program.rewrite(main, |program, flow| {
        let mut values = Vec::new();
        each_value(flow, &mut |value| values.push(value.clone()));
        let Some(first) = values.first().filter(|_| !values.iter().any(Expr::has_host)) else { return };
        let mut known = values.iter().map(|value| value.ty.clone()).filter(|ty| *ty != Type::Inferred);
        let ty = match known.next() {
            Some(ty) => known.fold(ty, |ty, other| wider(&ty, &other).unwrap_or(ty)),
            None => {
                program[main].marks.push(Mark { name: Name::new(UNTYPED, first.span), argument: String::new() });
                let is_real = matches!(first.kind, ExprKind::Const(Value::Float(_)));
                if is_real { Type::F64 } else { Type::Int(Int::fixed(true, 128)) }
            }
        };
        each_value(flow, &mut |value| match typed(value.clone(), &ty) {
            Some(typed) => *value = typed,
            None => {
                let help = "give every path a value of one type, with `as` or `@as(T, ..)`";
                faults.push(refusal(value.span, format!("this value is not a `{ty}`, as the block's is"), help));
            }
        });
        program[main].contract = Rc::new(Contract { ending: Ending::result(ty), ..Contract::default() });
    });
}

fn each_value(flow: &mut Flow, visit: &mut impl FnMut(&mut Expr)) {
    ir::each_step_mut(&mut flow.steps, &mut |step| match &mut step.kind {
        StepKind::Leave { label, value: Some(value), .. } if *label == flow.label => visit(value),
        _ => {}
    });
}

fn typed(value: Expr, ty: &Type) -> Option<Expr> {
    match (&value.kind, &value.ty, ty) {
        (&ExprKind::Const(Value::Int(number)), Type::Inferred, Type::Int(int)) if int.wrap(number) != number => None,
        (ExprKind::Const(Value::Int(_)), Type::Inferred, Type::Int(_))
        | (ExprKind::Const(Value::Float(_)), Type::Inferred, Type::Float(_))
        | (ExprKind::Const(Value::Null), Type::Inferred, Type::Optional(_)) => Some(Expr { ty: ty.clone(), ..value }),
        _ => wider(ty, &value.ty).is_some_and(|wider| wider.same(ty)).then(|| value.converted(ty)),
    }
}
