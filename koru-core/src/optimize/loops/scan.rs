//! Lets a loop that waits for something rare pass over the uneventful stretches with vector instructions.
//!
//! A branch is *loud* if it can end the loop, or sets a new extreme. The loop runs plainly for a short stretch. Then a
//! [`probe`] tests whole chunks for a loud round. A chunk that has none runs as the loop would without its loud
//! branches, which is often nothing at all. At the first chunk that has one, the plain loop takes over again.
//!
//! ```text
//! for i in 0..n { if a[i] == t { leave found i } }
//!
//! for i in 0..(if n is long { 32 } else { n }) { if a[i] == t { leave found i } }
//! if n is long { dispatch { loop (done = 32, stretch = 0) {
//!     for i in done..done + stretch { if a[i] == t { leave found i } }
//!     while a chunk is left and no a[i] in it equals t { skip it }
//! } } }
//! ```
//!
//! Where loud rounds turn out to be common, the plain stretches double, so probing soon costs nothing.

use super::induction::replace_products;
use super::length::is_long;
use super::nest::fits_a_closure;
use super::probe::probe;
use super::proof::{may_fault, settle_checks};
use super::windows::through_windows;
use super::{at, fresh_for, is_copyable, is_indexable, rounds, shell, stretch, vector, vectorizes};
use crate::ir::{
    Block, Comparison, Expr, ExprKind, For, LocalId, Op, Over, Program, Step, StepKind, Type, any_expr, any_step,
    holds_rust, size,
};
use crate::optimize::exprs::{Build, choose, count, same};
use crate::optimize::simplify::remove_dead;
use crate::optimize::usage::{Round, Usage, declared_in, escapes, reads};
use crate::source::Span;

/// An early hit is found before anything is probed.
const FIRST_STRETCH: usize = 32;
/// Among fewer random values, most chunks hold a new extreme.
const SHORTEST_FOR_EXTREME: usize = 256;
const LONGEST_STRETCH: usize = 8192;
const CHUNK: usize = 64;
const LARGEST_QUIET_PART: usize = 400;

/// The steps that replace `each`, whose body they take. Otherwise the reason why not, if it is a scan at all.
/// `known` is a step that may start every round.
pub fn scan_in_chunks(
    program: &mut Program,
    each: &mut For,
    known: Option<Step>,
    span: Span,
) -> Result<Block, Option<&'static str>> {
    let mut splitter = Splitter { loud: program.temporary("loud", Type::Bool, span), program, waits: false };
    let quiet = splitter.quiet(&each.body);
    let (loud, waits) = (splitter.loud, splitter.waits);
    // An inner loop stands behind such a test, and runs on either side of it.
    let holds_loop = |quiet: &Block| any_expr(quiet, |expr| matches!(expr.kind, ExprKind::Op(Op::Vectorizes, _)));
    let quiet = match quiet.filter(|quiet| !holds_loop(quiet)) {
        Some(quiet) if waits && each.keep.is_none() && size(&quiet) <= LARGEST_QUIET_PART => {
            known.into_iter().chain(quiet).collect()
        }
        _ if each.keep.is_some() => return Err(Some("its `keep:` could fault, or holds Rust")),
        _ if !escapes(&each.body, None) => return Err(None),
        _ if holds_rust(&each.body) => {
            return Err(Some("it reads Rust values; a tor with Koru's types for them would do"));
        }
        _ => return Err(Some("every round does more than compute")),
    };
    let total = rounds(each)
        .filter(|_| is_indexable(program, each))
        .ok_or("its source is a Rust iterator, or changes while it runs")?;
    let mut steps = Block::new();
    let scan = Scan { total: program.keep("total", total, &mut steps), shell: shell(each), span };
    let next = program.temporary("next", Type::USIZE, span);
    let skipping = scan.skipping(program, For { body: quiet, ..shell(each) }, loud, next)?;
    let (is_copied, plain) = (is_copyable(program, each), For { body: std::mem::take(&mut each.body), ..shell(each) });
    let dispatched = |step: Step| StepKind::Dispatch(vec![step]).at(span);
    let [zero, stretch] = [0, FIRST_STRETCH].map(|rounds| count(rounds, span));
    if !is_copied {
        steps.push(scan.alternating(program, plain, dispatched(skipping), next, [zero, stretch]));
        return Ok(steps);
    }
    let shortest = if escapes(&plain.body, None) { FIRST_STRETCH + CHUNK } else { SHORTEST_FOR_EXTREME };
    let length = choose(is_long(&scan.total, shortest), stretch.clone(), scan.total.clone());
    let (length, mut first) = (program.keep("length", length, &mut steps), fresh_for(program, &plain, span));
    first.over = stretch::part(program, &scan.shell, &scan.total, &zero, &length, &mut steps);
    steps.extend(without_chunks(program, first, &scan.shell.over, span));
    // Where all the rest is one call, the first stretch saves no registers for it.
    let rest = match fits_a_closure(&plain.body) {
        true => dispatched(scan.alternating(program, plain, skipping, next, [stretch, zero])),
        false => scan.alternating(program, plain, dispatched(skipping), next, [stretch, zero]),
    };
    steps.push(Step::branch(is_long(&scan.total, shortest), vec![rest], Block::new()));
    Ok(steps)
}

/// The first stretch of the range `whole`. A build that does not vectorize runs it all so, and gains only from settled
/// casts.
fn without_chunks(program: &mut Program, each: For, whole: &Over, span: Span) -> Block {
    let (mut lean, plain) = (fresh_for(program, &each, span), vec![at(each, span)]);
    let mut proof = settle_checks(program, &mut lean);
    let is_foreign = |index: &Expr| !ends_with(whole, &index.operands()[0]);
    let (settled, mut steps) = match proof.condition {
        Some(settled) if proof.casts => (settled, Block::new()),
        Some(settled) if proof.indices.iter().any(is_foreign) => {
            (vectorizes(span).and(&settled), through_windows(program, &mut lean, &mut proof.indices))
        }
        _ => return plain,
    };
    steps.push(at(lean, span));
    vec![Step::branch(settled, steps, plain)]
}

/// Whether `over` is a range up to the length of `whole`, so that the back end sees what its indices can be.
fn ends_with(over: &Over, whole: &Expr) -> bool {
    matches!(over, Over::Range(_, end) if same(end, &whole.length()))
}

struct Splitter<'a> {
    program: &'a Program,
    loud: LocalId,
    /// Some loud branch can be expected to be rare.
    waits: bool,
}

impl Splitter<'_> {
    /// `block` with each loud branch replaced by a write to `loud`, unless `block` is itself more than computation.
    fn quiet(&mut self, block: &[Step]) -> Option<Block> {
        let is_koru = |value: &Expr| !value.any(&mut |part| part.ty.has_host());
        let is_computation = |step: &Step| match &step.kind {
            StepKind::Let { value, .. } | StepKind::Eval(value) => is_koru(value),
            StepKind::Set { place, value } => is_koru(place) && is_koru(value),
            StepKind::If { cases, .. } => cases.iter().all(|case| is_koru(&case.condition)),
            _ => false,
        };
        block.iter().all(is_computation).then(|| block.iter().map(|step| self.step(step)).collect())
    }

    fn step(&mut self, step: &Step) -> Step {
        let StepKind::If { cases, otherwise } = &step.kind else { return step.clone() };
        let case = |case: &crate::ir::Case| {
            let is_extreme =
                !Usage::of(self.program, &case.body).is_stable(&case.condition) && is_ordering(&case.condition);
            crate::ir::Case { condition: case.condition.clone(), body: self.branch(&case.body, is_extreme, step.span) }
        };
        let cases = cases.iter().map(case).collect();
        StepKind::If { cases, otherwise: self.branch(otherwise, false, step.span) }.at(step.span)
    }

    fn branch(&mut self, branch: &[Step], is_extreme: bool, span: Span) -> Block {
        (!is_extreme).then(|| self.quiet(branch)).flatten().unwrap_or_else(|| {
            self.waits |= is_extreme || escapes(branch, None);
            vec![Step::set(self.program.read(self.loud, span), Expr::bool(true, span))]
        })
    }
}

/// Whether `condition` compares something with a plain local, as `x > best` does.
fn is_ordering(condition: &Expr) -> bool {
    condition.any(&mut |part| match crate::optimize::exprs::as_op(part) {
        Some((Op::Compare(Comparison::Eq | Comparison::Ne), _)) => false,
        Some((Op::Compare(_), sides)) => {
            sides.iter().any(|side| side.as_local().is_some())
                && sides.iter().all(|side| !matches!(side.kind, ExprKind::Const(_)))
        }
        _ => false,
    })
}

struct Scan {
    total: Expr,
    /// The loop, without its body.
    shell: For,
    span: Span,
}

impl Scan {
    /// `start` has the rounds that have run, and the length of the first plain stretch.
    fn alternating(
        &self,
        program: &mut Program,
        mut plain: For,
        skipping: Step,
        next: LocalId,
        start: [Expr; 2],
    ) -> Step {
        let (label, span) = (program.label(), self.span);
        let vars = ["done", "stretch"].map(|name| program.temporary(name, Type::USIZE, span));
        let [done, stretch] = vars.map(|var| program.read(var, span));
        let mut body = Block::new();
        let length = program.keep("length", stretch.with(Op::Min, &self.total.minus(&done)), &mut body);
        plain.over = stretch::part(program, &self.shell, &self.total, &done, &length, &mut body);
        body.push(at(plain, span));
        let stop = program.keep("stop", done.plus(&length), &mut body);
        let has_chunk = is_long(&self.total.minus(&stop), CHUNK);
        let skip = Step::branch(has_chunk, vec![skipping], Block::new());
        let doubled = stretch.plus(&stretch).with(Op::Max, &count(CHUNK, span));
        let doubled = doubled.with(Op::Min, &count(LONGEST_STRETCH, span));
        let reached = program.read(next, span);
        let stretch = choose(reached.is(Comparison::Gt, &stop), count(CHUNK, span), doubled);
        let again = StepKind::Again { label, values: vars.into_iter().zip([reached, stretch]).collect() }.at(span);
        let goes_on = vec![Step::bind(next, stop.clone()), skip, again];
        body.push(Step::branch(stop.is(Comparison::Lt, &self.total), goes_on, Block::new()));
        StepKind::Loop { label, vars: vars.into_iter().zip(start).collect(), body }.at(span)
    }

    /// The loop that moves `next` past every chunk without a loud round.
    fn skipping(&self, program: &mut Program, quiet: For, loud: LocalId, next: LocalId) -> Result<Step, &'static str> {
        let (label, span, chunk) = (program.label(), self.span, count(CHUNK, self.span));
        let (next, mut steps) = (program.read(next, span), Block::new());
        let lowest = program.keep("lowest", stretch::lowest(&self.shell, &self.total, &next, &chunk), &mut steps);
        let mut quiet = self.over_chunk(program, &quiet, &lowest);
        let mut proof = settle_checks(program, &mut quiet);
        let mut tested = through_windows(program, &mut quiet, &mut proof.indices);
        let round = Round::of(program, &quiet.body, [quiet.item]);
        let probed =
            For { body: probe(program, &quiet.body, &round, loud, &proof.indices)?, reverse: false, ..shell(&quiet) };
        let mut probed = fresh_for(program, &probed, span);
        tested.extend(replace_products(program, &mut probed));
        let mut passed = replay(program, quiet, &round, loud, &proof.indices, span)?;
        passed.extend([
            Step::set(next.clone(), next.plus(&chunk)),
            StepKind::Again { label, values: Vec::new() }.at(span),
        ]);
        tested.extend([Step::bind(loud, Expr::bool(false, span)), at(probed, span)]);
        // A branch on `x == 1 or x == 2` would become a switch on the last element, and that is not vectorized.
        let seen = program.read(loud, span).cast(&Type::USIZE).unary(Op::Opaque, Type::USIZE);
        tested.push(Step::branch(seen.is(Comparison::Eq, &count(0, span)), passed, Block::new()));
        steps.push(Step::branch(proof.condition.unwrap_or(Expr::bool(true, span)), tested, Block::new()));
        let body = vec![Step::branch(self.total.minus(&next).is(Comparison::Ge, &chunk), steps, Block::new())];
        Ok(StepKind::Loop { label, vars: Vec::new(), body }.at(span))
    }

    /// A fresh copy of `each` that runs over the chunk from `lowest`.
    fn over_chunk(&self, program: &mut Program, each: &For, lowest: &Expr) -> For {
        let (mut copy, span) = (fresh_for(program, each, self.span), self.span);
        let offset = program.temporary("offset", Type::USIZE, span);
        let position = lowest.plus(&program.read(offset, span));
        let item = if let Over::Items(items) = &self.shell.over { items.clone().index(position) } else { position };
        copy.body.insert(0, Step::bind(copy.item, item));
        // Only loud branches can have mentioned them.
        declared_in(&copy.body).into_iter().for_each(|local| program[local].named = false);
        For { item: offset, over: Over::Range(count(0, span), count(CHUNK, span)), ..copy }
    }
}

/// The rounds of a chunk that takes no loud branch: the writes that they make, and the faults that they can have.
fn replay(
    program: &Program,
    mut quiet: For,
    round: &Round,
    loud: LocalId,
    indices: &[Expr],
    span: Span,
) -> Result<Block, &'static str> {
    let carried: Vec<_> = round.usage.written().filter(|&local| round.carries(local) && local != loud).collect();
    remove_dead(program, &mut quiet.body, &carried);
    let writes = any_step(
        &quiet.body,
        |step| matches!(&step.kind, StepKind::Set { place, .. } if !reads(place.root().unwrap_or(place), |local| round.declared.contains(&local))),
    );
    if !writes && !any_expr(&quiet.body, |expr| may_fault(expr, indices)) {
        return Ok(Block::new());
    }
    vector::obstacle(program, &quiet).map_or(Ok(vec![at(quiet, span)]), Err)
}
