//! Sums small values in narrow lanes, of which a vector holds more, and widens the sum once for each chunk.
//!
//! ```text
//! for i in 0..n { if text[i] == 10 { lines = lines + 1 } }
//!
//! let check = lines
//! for each chunk { let part: u16 = 0; for i in chunk { if text[i] == 10 { check = check + 1; part +%= 1 } }; lines +%= part }
//! ```
//!
//! `check` keeps an overflow in its place, and a build without overflow checks drops it.
//!
//! A value that needs all of 32 bits is summed twice: whole, with wrapping, and its upper half alone. The first sum
//! less the second, shifted up, is the sum of the lower halves, which fits.

use std::collections::BTreeMap;

use super::affine::Rounds;
use super::intervals::{Interval, Intervals, lies_in, range};
use crate::ir::{
    Block, Comparison, Expr, ExprKind, For, Int, LocalId, Op, Over, Program, Step, StepKind, Type, any_step, each_expr,
    each_step, replace_steps,
};
use crate::optimize::exprs::{Build, as_op, count, int_constant, int_type, is_atom, same, zero};
use crate::optimize::usage::is_loop;
use crate::source::Span;

/// With shorter chunks, widening the sum would cost what the lanes gain.
const SHORTEST_CHUNK: i128 = 256;
/// So many halves of 32-bit values fit 32 bits.
const LONGEST_CHUNK: i128 = 1 << 15;
const HALF: i128 = 16;

/// A sum that a loop only adds small values to, each times one factor.
pub struct Tally {
    additions: Vec<Addition>,
    lane: Int,
    is_split: bool,
    chunk: i128,
}

/// A step that sets `sum` to `value`, which is `sum + factor * added`.
#[derive(Clone)]
struct Addition {
    sum: Expr,
    value: Expr,
    added: Expr,
    factor: i128,
    interval: Interval,
}

pub fn find(program: &Program, each: &For) -> Vec<Tally> {
    if !matches!(each.over, Over::Range(..)) || each.reverse || any_step(&each.body, is_loop) {
        return Vec::new();
    }
    let (rounds, intervals) = (Rounds::of(program, each), Intervals::of_loop(program, each));
    let mut finder =
        Finder { body: &each.body, rounds, intervals, widths: BTreeMap::new(), widest: 0, sums: Vec::new() };
    each_step(&each.body, &mut |step| finder.step(step));
    let tallies: Option<Vec<_>> = finder.sums.into_iter().map(|sum| tally(sum, &each.body, finder.widest)).collect();
    tallies.unwrap_or_default()
}

fn tally(additions: Vec<Addition>, body: &[Step], widest: u32) -> Option<Tally> {
    let (Addition { sum, factor, .. }, steps, mut mentions) = (&additions[0], additions.len() as i128, 0);
    each_expr(body, &mut |expr| mentions += i128::from(same(expr, sum)));
    (mentions == 2 * steps && additions.iter().all(|addition| addition.factor == *factor)).then_some(())?;
    let lowest = additions.iter().map(|addition| addition.interval.0).min()?;
    let highest = additions.iter().map(|addition| addition.interval.1).max()?;
    let bits = int_type(sum)?.bits;
    let mut lanes =
        [16, 32].into_iter().filter(|&lane| widest <= lane && lane < bits).map(|lane| Int::fixed(lowest < 0, lane));
    let chunk = |lane: Int| (lane.max() as i128 / lowest.abs().max(highest).max(1)).min(LONGEST_CHUNK) / steps;
    let (lane, is_split, chunk) = match lanes.clone().find(|&lane| chunk(lane) >= SHORTEST_CHUNK) {
        Some(lane) => (lane, false, chunk(lane)),
        // Its lanes are no narrower, but it is multiplied once for each chunk.
        None if bits == 32 && factor.abs() > 1 => (int_type(sum)?, false, LONGEST_CHUNK),
        None => (
            lanes.find(|&lane| lane.bits == 32 && lies_in((lowest, highest), range(lane)))?,
            true,
            LONGEST_CHUNK / steps,
        ),
    };
    Some(Tally { additions, lane, is_split, chunk: 1 << chunk.ilog2() })
}

/// If `value` is `sum` plus or minus a constant times something: that something, and the signed constant.
fn summand<'e>(
    sum: &Expr,
    value: &'e Expr,
    resolved: impl Fn(&'e Expr) -> Option<&'e Expr>,
) -> Option<(&'e Expr, i128)> {
    let (added, sign) = match as_op(value)? {
        (Op::Add | Op::WrapAdd, [a, b]) if same(a, sum) => (b, 1),
        (Op::Add | Op::WrapAdd, [a, b]) if same(b, sum) => (a, 1),
        (Op::Sub | Op::WrapSub, [a, b]) if same(a, sum) => (b, -1),
        _ => return None,
    };
    Some(match as_op(resolved(added).unwrap_or(added)) {
        Some((Op::Mul | Op::WrapMul, [a, b] | [b, a])) if int_constant(b).is_some() => (a, sign * int_constant(b)?),
        _ => (added, sign),
    })
}

/// The value of the local `added`, if it is bound in the step right before the one that writes `sum`.
fn just_bound<'e>(added: &Expr, sum: &Expr, block: &'e [Step]) -> Option<&'e Expr> {
    let here = block.windows(2).find_map(|pair| match (&pair[0].kind, &pair[1].kind) {
        (StepKind::Let { local, value }, StepKind::Set { place, .. })
            if added.as_local() == Some(*local) && same(place, sum) =>
        {
            Some(value)
        }
        _ => None,
    });
    here.or_else(|| {
        block.iter().find_map(|step| {
            let StepKind::If { cases, otherwise } = &step.kind else { return None };
            cases.iter().map(|case| &case.body).chain([otherwise]).find_map(|branch| just_bound(added, sum, branch))
        })
    })
}

struct Finder<'a> {
    body: &'a [Step],
    rounds: Rounds,
    intervals: Intervals,
    widths: BTreeMap<LocalId, u32>,
    /// The widest lane that the loop needs apart from its sums.
    widest: u32,
    /// The additions to each sum.
    sums: Vec<Vec<Addition>>,
}

impl<'e> Finder<'e> {
    fn step(&mut self, step: &'e Step) {
        let width = match &step.kind {
            StepKind::Let { local, value } => {
                self.widths.insert(*local, self.width(value));
                0
            }
            StepKind::Set { place, value } => match self.small_summand(place, value) {
                Some(addition) => {
                    let width = self.width(&addition.added);
                    match self.sums.iter_mut().find(|known| same(&known[0].sum, place)) {
                        Some(known) => known.push(addition),
                        None => self.sums.push(vec![addition]),
                    }
                    width
                }
                None => self.width(value).max(bits(&place.ty)),
            },
            StepKind::If { cases, .. } => cases.iter().map(|case| self.width(&case.condition)).max().unwrap_or(0),
            StepKind::Eval(_) => 0,
            _ => u32::MAX,
        };
        self.widest = self.widest.max(width);
    }

    fn small_summand(&self, sum: &Expr, value: &'e Expr) -> Option<Addition> {
        let is_carried = match sum.kind {
            ExprKind::Local(local) => self.rounds.round.carries(local) && !self.rounds.round.usage.get(local).lent,
            _ => matches!(sum.kind, ExprKind::Global(_)),
        };
        // Its step is found again by its value, which Rust code and presence tests would not allow.
        let is_comparable = same(value, value);
        let is_read_once =
            |added: &Expr| added.as_local().is_some_and(|local| self.rounds.round.usage.get(local).reads == 1);
        let resolved = |added| is_read_once(added).then(|| just_bound(added, sum, self.body)).flatten();
        let (added, factor) = summand(sum, value, resolved).filter(|_| is_carried && is_comparable)?;
        let interval = self.intervals.of(added).filter(|&interval| fits_32_bits(interval))?;
        let gains = match int_type(sum)?.bits {
            64 => true,
            bits => bits == 32 && (interval.1 - interval.0 < SHORTEST_CHUNK || factor.abs() > 1),
        };
        gains.then(|| Addition { sum: sum.clone(), value: value.clone(), added: added.clone(), factor, interval })
    }

    /// The bits of the widest lane that computing `expr` takes.
    fn width(&self, expr: &Expr) -> u32 {
        let operands = || expr.operands().iter().map(|operand| self.width(operand)).max().unwrap_or(0);
        match &expr.kind {
            ExprKind::Local(local) if self.widths.contains_key(local) => self.widths[local],
            _ if self.rounds.round.is_invariant(expr) => 0,
            ExprKind::Op(Op::Index | Op::Field(_), _) => bits(&expr.ty),
            ExprKind::Op(Op::Cast, _) if self.rounds.affine(expr).is_some() => bits(&expr.ty),
            ExprKind::Op(Op::Cast, _) if int_type(expr).is_some() => operands(),
            ExprKind::Op(..) if bits(&expr.ty) == 64 && self.intervals.of(expr).is_some_and(fits_32_bits) => operands(),
            _ => operands().max(bits(&expr.ty)),
        }
    }
}

fn fits_32_bits(interval: Interval) -> bool {
    [true, false].into_iter().any(|signed| lies_in(interval, range(Int::fixed(signed, 32))))
}

fn bits(ty: &Type) -> u32 {
    match ty {
        Type::Bool => 0,
        Type::Int(int) => int.bits,
        Type::Float(crate::ir::Float::F32) => 32,
        _ => 64,
    }
}

/// The steps that replace `each`. `inner` gives those for the loop over one chunk.
pub fn in_chunks(
    program: &mut Program,
    mut each: For,
    tallies: &[Tally],
    span: Span,
    inner: impl FnOnce(&mut Program, For) -> Block,
) -> Block {
    let Over::Range(start, end) = each.over.clone() else { unreachable!("only a range has tallies") };
    let (label, var) = (program.label(), program.temporary("from", Type::USIZE, span));
    let (from, mut before, mut chunk, mut after) = (program.read(var, span), Block::new(), Block::new(), Block::new());
    let length = count(tallies.iter().map(|tally| tally.chunk).min().unwrap_or(1) as usize, span);
    let to = program.keep("to", from.plus(&end.minus(&from).with(Op::Min, &length)), &mut chunk);
    for tally in tallies {
        after.push(tally.narrow(program, &mut each.body, &mut before, &mut chunk));
    }
    chunk.extend(inner(program, For { over: Over::Range(from.clone(), to.clone()), ..each }));
    chunk.extend(after);
    chunk.push(StepKind::Again { label, values: vec![(var, to)] }.at(span));
    let body = vec![Step::branch(from.is(Comparison::Lt, &end), chunk, Block::new())];
    before.push(StepKind::Loop { label, vars: vec![(var, start)], body }.at(span));
    before
}

impl Tally {
    /// Rewrites its steps in `body`, declares what that needs, and gives the step that ends a chunk.
    fn narrow(&self, program: &mut Program, body: &mut Block, before: &mut Block, chunk: &mut Block) -> Step {
        let (Addition { sum, factor, .. }, lane) = (&self.additions[0], Type::Int(self.lane));
        let check = program.keep("check", sum.clone(), before);
        let part = program.keep("part", zero(&lane, sum.span), chunk);
        let upper = self.is_split.then(|| program.keep("upper", zero(&lane, sum.span), chunk));
        replace_steps(body, &mut |step, out| match step.kind {
            StepKind::Set { place, mut value } if same(&place, sum) => {
                let Some(Addition { added, .. }) = self.additions.iter().find(|addition| same(&addition.value, &value))
                else {
                    unreachable!("a tally has every write of its sum")
                };
                value.rewrite(&mut |expr| {
                    if same(expr, sum) {
                        expr.kind = check.kind.clone();
                    }
                });
                out.push(Step::set(check.clone(), value));
                let added =
                    if is_atom(added) { added.cast(&lane) } else { program.keep("added", added.cast(&lane), out) };
                out.push(Step::set(part.clone(), part.plus(&added)));
                out.extend(
                    upper
                        .iter()
                        .map(|upper| Step::set(upper.clone(), upper.plus(&added.with(Op::Shr, &added.number(HALF))))),
                );
            }
            _ => out.push(step),
        });
        let shifted = |value: &Expr| value.with(Op::Shl, &value.number(HALF));
        let whole = match upper {
            Some(upper) => {
                let lower = part.minus(&shifted(&upper)).cast(&Type::Int(Int::fixed(false, 32)));
                shifted(&upper.cast(&sum.ty)).plus(&lower.cast(&sum.ty))
            }
            None => part.cast(&sum.ty),
        };
        let factor = int_type(sum).map_or(*factor, |int| int.wrap(*factor));
        Step::set(
            sum.clone(),
            sum.plus(&if factor == 1 { whole } else { whole.with(Op::WrapMul, &sum.number(factor)) }),
        )
    }
}
