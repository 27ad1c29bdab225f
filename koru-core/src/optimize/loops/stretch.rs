//! Some of the rounds of a loop. Positions count the rounds that have run, from whichever end.

use super::windows::part_of;
use crate::ir::{Block, Expr, For, Op, Over, Program};
use crate::optimize::exprs::{Build, is_atom};

/// The lowest item or index of the `length` rounds after the first `done`. `each` has `total` rounds.
pub fn lowest(each: &For, total: &Expr, done: &Expr, length: &Expr) -> Expr {
    let offset = if each.reverse { total.minus(done).minus(length) } else { done.clone() };
    if let Over::Range(start, _) = &each.over { start.plus(&offset) } else { offset }
}

/// The settled source of those rounds, for which it pushes `steps`.
pub fn part(program: &mut Program, each: &For, total: &Expr, done: &Expr, length: &Expr, steps: &mut Block) -> Over {
    let lowest = lowest(each, total, done, length);
    let lowest = if is_atom(&lowest) { lowest } else { program.keep("lowest", lowest, steps) };
    match &each.over {
        Over::Items(items) => Over::Items(program.keep("items", part_of(items, &lowest, &lowest.plus(length)), steps)),
        // The minimum changes nothing, but lets the back end drop the bounds checks that the loop's own end settles.
        Over::Range(_, end) | Over::Iterator(end) => {
            let end = program.keep("end", lowest.plus(length).with(Op::Min, end), steps);
            Over::Range(lowest, end)
        }
    }
}
