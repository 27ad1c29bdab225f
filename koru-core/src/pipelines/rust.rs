//! The Rust that operators need for elements whose type only rustc knows.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream};
use quote::quote;

use crate::ir::{Expr, ExprKind, HostCode, HostPart, Type};
use crate::source::Span;

/// How a function takes an operand.
enum Taken {
    Moved(Expr),
    Lent(Expr),
    Changed(Expr),
}

/// A call of the runtime's function at `path`.
fn call(path: TokenStream, args: Vec<Taken>, ty: Type, span: Span) -> Expr {
    let (mut parts, mut operands) = (Vec::new(), Vec::new());
    for (at, arg) in args.into_iter().enumerate() {
        let (prefix, part, operand) = match arg {
            Taken::Moved(operand) => (quote!(), HostPart::Value(at), operand),
            Taken::Lent(operand) => (quote!(&), HostPart::Place(at), operand),
            Taken::Changed(operand) => (quote!(&mut), HostPart::Place(at), operand),
        };
        parts.extend([HostPart::Tokens(prefix), part, HostPart::Tokens(quote!(,))]);
        operands.push(operand);
    }
    let path = HostPart::Tokens(quote!(::__private::seq::#path));
    host(vec![HostPart::Runtime, path, in_parentheses(parts)], operands, ty, span)
}

fn in_parentheses(parts: Vec<HostPart>) -> HostPart {
    HostPart::Group(Delimiter::Parenthesis, proc_macro2::Span::mixed_site(), parts)
}

fn host(parts: Vec<HostPart>, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Host(Rc::new(HostCode { parts, ..HostCode::default() }), operands), ty, span }
}

/// Where a sum starts. Its type follows from the later call of [`add`].
pub fn zero(span: Span) -> Expr {
    call(quote!(zero), Vec::new(), Type::Inferred, span)
}

pub fn add(element: Expr, total: Expr) -> Expr {
    let span = element.span;
    call(quote!(add), vec![Taken::Moved(element), Taken::Moved(total)], Type::Inferred, span)
}

/// Whether `element` is to replace the optional `best`.
pub fn is_better(element: &Expr, best: &Expr, greatest: bool) -> Expr {
    let method = if greatest { quote!(.is_greatest) } else { quote!(.is_least) };
    let key = call(quote!(key), vec![Taken::Lent(element.clone())], Type::Inferred, element.span);
    let best_part = vec![HostPart::Tokens(quote!(&)), HostPart::Place(1)];
    let parts = vec![HostPart::Value(0), HostPart::Tokens(method), in_parentheses(best_part)];
    host(parts, vec![key, best.clone()], Type::Bool, element.span)
}

/// The same value, leaving `place` as it is.
pub fn cloned(place: &Expr) -> Expr {
    match place.ty.has_host() {
        true => call(quote!(cloned), vec![Taken::Lent(place.clone())], place.ty.clone(), place.span),
        false => place.clone(),
    }
}

/// `value`, which converts to a source, as one of type `ty`.
pub fn source(value: Expr, ty: &Type) -> Expr {
    let span = value.span;
    call(quote!(source), vec![Taken::Moved(value)], ty.clone(), span)
}

/// The elements of `source` after the first `count`.
pub fn after(source: Expr, count: Expr) -> Expr {
    let (ty, span) = (source.ty.clone(), source.span);
    call(quote!(After), vec![Taken::Moved(source), Taken::Moved(count)], ty, span)
}

/// The first `count` elements of `source`.
pub fn first(source: Expr, count: Expr) -> Expr {
    let (ty, span) = (source.ty.clone(), source.span);
    call(quote!(First), vec![Taken::Moved(source), Taken::Moved(count)], ty, span)
}

pub fn boxed(source: Expr) -> Expr {
    wrapped(quote!(boxed), source)
}

/// Source number `at` of `count` that must share one Rust type.
pub fn one_of(source: Expr, at: usize, count: usize) -> Expr {
    match count / 2 {
        0 => source,
        half if at < half => wrapped(quote!(Either::Left), one_of(source, at, half)),
        half => wrapped(quote!(Either::Right), one_of(source, at - half, count - half)),
    }
}

fn wrapped(path: TokenStream, source: Expr) -> Expr {
    let (ty, span) = (source.ty.clone(), source.span);
    call(path, vec![Taken::Moved(source)], ty, span)
}

pub fn cloned_source(source: Expr) -> Expr {
    let (ty, span) = (source.ty.clone(), source.span);
    call(quote!(again), vec![Taken::Lent(source)], ty, span)
}

pub fn is_cloned_source(expr: &Expr) -> bool {
    let is_again = |part: &HostPart| matches!(part, HostPart::Tokens(tokens) if tokens.to_string().ends_with("again"));
    matches!((&expr.kind, &expr.ty), (ExprKind::Host(code, _), Type::Source(_)) if code.parts.iter().any(is_again))
}

/// An iterator over the elements of `source`.
pub fn pulled(source: Expr) -> Expr {
    let span = source.span;
    call(quote!(pulled), vec![Taken::Moved(source)], Type::Inferred, span)
}

pub fn next(iterator: Expr, item: &Type) -> Expr {
    let span = iterator.span;
    call(quote!(next), vec![Taken::Changed(iterator)], Type::Optional(item.clone().into()), span)
}

/// A source of type `ty` that stands where control never gets.
pub fn never(ty: &Type, span: Span) -> Expr {
    call(quote!(never), Vec::new(), ty.clone(), span)
}

/// The element `value` from Rust, which may be a reference or any kind of text, as the Koru type `ty`.
pub fn element(value: Expr, ty: &Type) -> Expr {
    let span = value.span;
    call(quote!(element), vec![Taken::Moved(value)], ty.clone(), span)
}
