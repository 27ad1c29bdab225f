//! Writes a checked loop out as chunks, and the join of their folds.

use super::folds::{Fold, number};
use crate::ir::{Block, Expr, Field, For, Int, Op, Over, Parallel, Program, Step, StepKind, Type, replace_steps};
use crate::name::Name;
use crate::source::Span;

/// Enough to keep many cores busy when items differ in cost. It never depends on the machine, so neither does the
/// rounding of a float fold.
const MOST_CHUNKS: i128 = 256;

/// What one chunk knows of one fold.
struct Share {
    part: Expr,
    /// Under a modulus: whether the chunk wrote at all. If none does, the start is not reduced.
    touched: Option<Expr>,
}

pub fn write(
    program: &mut Program,
    [start, end]: [Expr; 2],
    mut each: For,
    folds: &[Fold],
    span: Span,
    out: &mut Block,
) {
    let start = program.keep("start", start, out);
    let length = program.keep("length", end.binary(Op::Max, start.clone()).binary(Op::Sub, start.clone()), out);
    let count = program.keep("chunks", length.clone().binary(Op::Min, Expr::int(MOST_CHUNKS, Type::USIZE, span)), out);
    let index = program.temporary("chunk", Type::USIZE, span);
    // The first `length % count` chunks take one item more than the others.
    let bound = |chunk: Expr| {
        let longer = length.clone().binary(Op::Rem, count.clone()).binary(Op::Min, chunk.clone());
        length
            .clone()
            .binary(Op::Div, count.clone())
            .binary(Op::Mul, chunk)
            .binary(Op::Add, longer)
            .binary(Op::Add, start.clone())
    };
    let chunk = program.read(index, span);
    each.over = Over::Range(bound(chunk.clone()), bound(chunk.binary(Op::Add, Expr::int(1, Type::USIZE, span))));

    let mut body = Block::new();
    let shares: Vec<_> = folds.iter().map(|fold| share(program, fold, &mut each.body, &mut body)).collect();
    body.push(StepKind::For(each.into()).at(span));
    let value = record_of(&shares, span);
    let result = program.temporary("result", value.ty.clone(), span);
    let results = program.temporary("results", Type::Buffer(value.ty.clone().into()), span);
    out.push(StepKind::Parallel(Parallel { index, count, body, value, results }.into()).at(span));
    if !folds.is_empty() {
        let mut fields = (0..).map(|field| program.read(result, span).field(field));
        let joins = folds.iter().filter_map(|fold| join(fold, &mut fields)).collect();
        out.push(Step::each(result, Over::Items(program.read(results, span)), joins, span));
    }
}

/// Declares a chunk's own part of `fold` in `chunk`, and makes `body` fold into that.
fn share(program: &mut Program, fold: &Fold, body: &mut Block, chunk: &mut Block) -> Share {
    let span = fold.place.span;
    let part = program.keep("part", number(matches!(fold.op, Op::Mul | Op::WrapMul).into(), &fold.place), chunk);
    let touched = fold.modulus.as_ref().map(|_| program.keep("touched", Expr::bool(false, span), chunk));
    replace_steps(body, &mut |step, block| match step.kind {
        StepKind::Set { place, mut value } if fold.is_place(&place) => {
            value.rewrite(&mut |expr| {
                if fold.is_place(expr) {
                    *expr = Expr { span: expr.span, ..part.clone() };
                }
            });
            block.push(StepKind::Set { place: part.clone(), value }.at(step.span));
            block.extend(touched.clone().map(|touched| Step::set(touched, Expr::bool(true, span))));
        }
        _ => block.push(step),
    });
    Share { part, touched }
}

/// What a chunk gives back. A loop without folds gives a flag that nothing reads.
fn record_of(shares: &[Share], span: Span) -> Expr {
    let values: Vec<_> =
        shares.iter().flat_map(|share| std::iter::once(&share.part).chain(&share.touched)).cloned().collect();
    if values.is_empty() {
        return Expr::bool(true, span);
    }
    let field = |(index, value): (usize, &Expr)| Field::new(Name::new(&format!("part{index}"), span), value.ty.clone());
    let ty = Type::record(values.iter().enumerate().map(field).collect());
    Expr::op(Op::Record((0..values.len()).collect()), values, ty, span)
}

/// Adds one chunk's share, which is the next of `fields`, to the cell.
fn join(fold: &Fold, fields: &mut impl Iterator<Item = Expr>) -> Option<Step> {
    let (place, part) = (fold.place.clone(), fields.next()?);
    let Some(modulus) = fold.modulus.clone() else {
        return Some(Step::set(place.clone(), place.binary(fold.op.clone(), part)));
    };
    // Two remainders may overflow together where a remainder and one term never do.
    let wide = if let Type::Int(int) = place.ty { Type::Int(Int::fixed(int.signed, 128)) } else { place.ty.clone() };
    let [cell, part, modulus] = [place.clone(), part, modulus].map(|value| value.converted(&wide));
    let joined = cell.binary(fold.op.clone(), part).binary(Op::Rem, modulus).converted(&place.ty);
    Some(Step::branch(fields.next()?, vec![Step::set(place, joined)], Block::new()))
}
