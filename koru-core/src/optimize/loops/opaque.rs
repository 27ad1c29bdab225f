//! Loops over values whose types only rustc knows. The runtime's `seek` module finds out whether they are plain numbers.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenTree};
use quote::quote;

use super::only_case;
use crate::ir::{Expr, ExprKind, For, HostCode, HostPart, LocalId, Op, Over, StepKind, Type, Value, each_expr};
use crate::optimize::exprs::{as_op, is_total, is_total_itself};
use crate::optimize::usage::{declared_in, escapes, reads};

/// A loop that does nothing until a guard over Rust's values holds, and may then end.
pub struct Seek<'a> {
    pub guard: &'a Expr,
    /// The item, and its other names.
    pub items: Vec<LocalId>,
}

impl<'a> Seek<'a> {
    pub fn of(each: &'a For) -> Option<Seek<'a>> {
        let (last, lets) = each.body.split_last()?;
        let case = only_case(last)?;
        let mut seek = Seek { guard: &case.condition, items: vec![each.item] };
        for step in lets {
            let StepKind::Let { local, value } = &step.kind else { return None };
            seek.is_item(value).then(|| seek.items.push(*local))?;
        }
        let is_ranged = matches!(each.over, Over::Range(..));
        let is_opaque =
            matches!(each.over, Over::Iterator(_)) || is_ranged && seek.guard.any(&mut |part| part.ty.is_opaque());
        let waits = || each.keep.as_ref().map_or_else(|| escapes(&case.body, None), is_total);
        (is_opaque && !each.reverse && seek.is_harmless(seek.guard, is_ranged) && waits()).then_some(seek)
    }

    pub fn is_item(&self, expr: &Expr) -> bool {
        expr.as_local().is_some_and(|local| self.items.contains(&local))
    }

    /// Whether `expr` cannot fault or be seen, given that its Rust values are plain.
    fn is_harmless(&self, expr: &Expr, is_ranged: bool) -> bool {
        let all = |operands: &[Expr]| operands.iter().all(|operand| self.is_harmless(operand, is_ranged));
        match &expr.kind {
            _ if self.is_item(expr) || is_name(expr) || literal(expr).is_some() => true,
            ExprKind::Host(code, operands) => is_dereference(code) && self.is_item(&operands[0]),
            ExprKind::Op(Op::Index, parts) if expr.ty.is_opaque() => {
                is_ranged && is_name(&parts[0]) && parts[0].ty.is_opaque() && self.is_item(&parts[1])
            }
            ExprKind::Op(Op::Neg, parts) if literal(&parts[0]).is_some() => true,
            ExprKind::Op(Op::Rem | Op::Div, parts) if literal(&parts[1]).is_some_and(|by| by > 0.0) => all(parts),
            ExprKind::Op(Op::BitAnd | Op::BitOr | Op::BitXor | Op::Not | Op::Compare(_), parts) => all(parts),
            ExprKind::Op(_, parts) => is_total_itself(expr) && expr.ty.is_scalar() && all(parts),
            _ => expr.ty.is_scalar(),
        }
    }
}

fn is_dereference(code: &HostCode) -> bool {
    matches!(&code.parts[..], [HostPart::Tokens(star), HostPart::Place(_)] if star.to_string() == "*")
}

/// The tokens of Rust that has nothing of Koru's in it.
fn tokens(expr: &Expr) -> Option<Vec<TokenTree>> {
    let ExprKind::Host(code, _) = &expr.kind else { return None };
    let [HostPart::Tokens(tokens)] = &code.parts[..] else { return None };
    code.mentions.is_empty().then(|| tokens.clone().into_iter().collect())
}

/// A literal's value, or 0 if that is no simple number.
fn literal(expr: &Expr) -> Option<f64> {
    match (&expr.kind, tokens(expr).as_deref()) {
        (ExprKind::Const(Value::Int(value)), _) => Some(*value as f64),
        (ExprKind::Const(Value::Float(value)), _) => Some(*value),
        (_, Some([TokenTree::Literal(literal)])) if !literal.to_string().ends_with(['"', '#']) => {
            Some(literal.to_string().parse().unwrap_or(0.0))
        }
        _ => None,
    }
}

/// Whether `expr` is a Rust value that can be borrowed early without running anything: a name, or a field of `self`.
pub fn is_name(expr: &Expr) -> bool {
    let is_self = |base: &Expr| matches!(tokens(base).as_deref(), Some([TokenTree::Ident(name)]) if name == "self");
    match &expr.kind {
        ExprKind::Local(_) => expr.ty.is_opaque(),
        ExprKind::Host(code, operands) => match (&code.parts[..], &operands[..]) {
            ([HostPart::Place(_), HostPart::Tokens(field)], [base]) => {
                code.inert
                    && is_self(base)
                    && matches!(field.clone().into_iter().last(), Some(TokenTree::Ident(name)) if name != "await")
            }
            _ => matches!(tokens(expr).as_deref(), Some([TokenTree::Ident(_)])),
        },
        _ => false,
    }
}

/// The length of each Rust sequence that `each` indexes with its item, or 0 for one that is no slice of numbers.
/// A loop that is known to end within them has no bounds checks.
pub fn extents(each: &For) -> Vec<Expr> {
    let (mut extents, declared) = (Vec::new(), declared_in(&each.body));
    each_expr(&each.body, &mut |expr| {
        if let Some((Op::Index, [whole, index])) = as_op(expr)
            && index.as_local() == Some(each.item)
            && is_name(whole)
            && !reads(whole, |local| declared.contains(&local))
        {
            extents.push(extent(whole));
        }
    });
    extents
}

fn extent(sequence: &Expr) -> Expr {
    let borrowed = vec![HostPart::Tokens(quote!(&)), HostPart::Place(0)];
    let parts = vec![
        HostPart::Runtime,
        HostPart::Tokens(quote!(::__private::seek::Seen::of)),
        HostPart::Group(Delimiter::Parenthesis, proc_macro2::Span::mixed_site(), borrowed),
        HostPart::Tokens(quote!(.extent())),
    ];
    let code = HostCode { parts, inert: true, ..HostCode::default() };
    Expr { kind: ExprKind::Host(Rc::new(code), vec![sequence.clone()]), ty: Type::USIZE, span: sequence.span }
}
