//! Inlining. Callees are finished first, and one that has grown past a limit is called, so code never compounds.
//!
//! A body that holds Rust is never moved: its names mean what they meant where it was written, and rustc inlines it
//! anyway. Arms that hold Rust do move into their producer, but are neither copied nor dropped.

use proc_macro2::{TokenStream, TokenTree};

use super::Notes;
use super::exprs::{as_op, borrows_temporary};
use super::survey::{Survey, Surveys, repeats};
use super::usage::Usage;
use crate::check::lends;
use crate::ir::{
    Block, Call, Callee, Expr, Op, Program, StepKind, Tor, TorId, Type, any_expr, holds_rust, size, splice,
};

/// The largest callee, in steps and expressions, where a loop makes the call or the callee loops around its arms.
const LARGEST_HOT: usize = 300;
/// Elsewhere rustc does as well, so only what is hardly more than its call is worth our time.
const LARGEST_COLD: usize = 4;
/// How much the copies of a call's arms may add.
const MOST_COPIED: usize = 150;
/// How much inlining may add to one tor.
const MOST_GROWTH: usize = 5_000;

/// Attributes that say nothing of what a call does.
const IDLE_ATTRIBUTES: [&str; 8] = ["doc", "derive", "cfg", "allow", "expect", "must_use", "non_exhaustive", "inline"];

/// Tells whether any call was inlined.
pub fn inline_calls(
    program: &mut Program,
    tor: TorId,
    steps: &mut Block,
    surveys: &Surveys,
    notes: &mut Notes,
) -> bool {
    let usage = if any_expr(steps, is_loan) { Usage::of(program, steps) } else { Usage::default() };
    let mut inliner = Inliner { program, surveys, notes, usage, growth: 0 };
    inliner.block(steps, surveys.get(tor).hot);
    inliner.growth > 0
}

struct Inliner<'a> {
    program: &'a mut Program,
    surveys: &'a Surveys,
    notes: &'a mut Notes,
    /// Empty unless something is lent.
    usage: Usage,
    growth: usize,
}

impl Inliner<'_> {
    fn block(&mut self, block: &mut Block, in_loop: bool) {
        for mut step in std::mem::take(block) {
            let repeats = repeats(&step);
            step.each_block_mut(|inner| self.block(inner, in_loop || repeats));
            block.push(match step.kind {
                StepKind::Call(call) => match self.flow_to_inline(&call, in_loop) {
                    Some(flow) => splice(self.program, &flow, *call, step.span),
                    None => StepKind::Call(call).at(step.span),
                },
                _ => step,
            });
        }
    }

    fn flow_to_inline(&mut self, call: &Call, in_loop: bool) -> Option<crate::ir::Flow> {
        let Callee::Tor(callee) = call.callee else { return None };
        let (tor, survey) = (&self.program[callee], self.surveys.get(callee));
        let is_hot = in_loop || survey.loops && call.pulses.iter().any(Option::is_some);
        let flow = tor.flow().filter(|_| is_hot || survey.size <= LARGEST_COLD)?;
        let refusal = body_refusal(self.program, tor, survey)
            .or_else(|| site_refusal(tor, survey, call))
            .or_else(|| self.lends_changing(call).then_some("an argument borrows from something that changes later"))
            .or((self.growth > MOST_GROWTH).then_some("this tor has grown enough"));
        if is_hot && !self.program.is_library(callee) {
            self.notes.add(match refusal {
                Some(reason) => format!("`{}` is not inlined: {reason}", tor.name),
                None => format!("`{}` is inlined", tor.name),
            });
        }
        refusal.is_none().then(|| {
            self.growth += 1 + survey.size + copied_size(survey, call);
            flow.clone()
        })
    }

    /// A call's loans end with it. Those of an inlined one would seem to last, and be replaced by copies.
    fn lends_changing(&self, call: &Call) -> bool {
        let changes = |root: &Expr| root.as_local().is_none_or(|local| self.usage.is_changed(local));
        call.args
            .iter()
            .any(|arg| arg.value.any(&mut |part| is_loan(part) && part.operands()[0].root().is_some_and(changes)))
    }
}

fn is_loan(expr: &Expr) -> bool {
    matches!(as_op(expr), Some((Op::Convert | Op::Slice, [whole, ..])) if lends(&whole.ty, &expr.ty))
}

/// Why `tor` can be inlined nowhere.
fn body_refusal(program: &Program, tor: &Tor, survey: &Survey) -> Option<&'static str> {
    let (contract, module) = (&tor.contract, &program[tor.module]);
    let resumed = contract.effects.iter().flat_map(|effect| effect.resume.types());
    let mut given = contract.ending.types().chain(resumed);
    let payloads = contract.effects.iter().filter_map(|effect| effect.pulse.ty());
    let mut taken = contract.params.iter().map(|param| &param.slot.ty).chain(payloads);
    Some(if survey.recursive {
        "it is recursive"
    } else if survey.holds_rust || tor.is_generic() || taken.any(Type::has_host) {
        "it holds Rust, and is left to rustc"
    } else if given.any(|ty| ty.has_host() || ty.borrows()) {
        "it gives a borrowed value, or one of Rust"
    } else if tor.rust.is_async {
        "it is async"
    } else if !tor.rust.attributes.iter().all(is_idle) {
        "an attribute applies to its function"
    } else if module.foreign && (module.tapped || survey.needs_home) {
        "it needs the taps, stores or private tors of its own block"
    } else if contract.params.iter().any(|param| param.in_place) {
        "it changes an argument in place"
    } else if survey.size > LARGEST_HOT {
        "it is too large"
    } else {
        return None;
    })
}

fn site_refusal(tor: &Tor, survey: &Survey, call: &Call) -> Option<&'static str> {
    let has_arms = call.pulses.iter().any(Option::is_some);
    // A lent payload must stay one that rustc refuses to let the arm keep.
    let is_pinned = |(effect, arm): (usize, &Option<crate::ir::PulseArm>)| {
        let is_lent = tor.contract.effects[effect].pulse.ty().is_some_and(Type::borrows);
        (fire_count(survey, effect) != 1 || is_lent || !survey.loops) && arm.iter().any(|arm| holds_rust(&arm.body))
    };
    Some(if has_arms && (survey.cleans_up || !call.abandoned.is_empty()) {
        "it has obligations to discharge if an arm abandons it"
    } else if survey.lends_temporary || call.args.iter().any(|arg| borrows_temporary(&arg.value)) {
        "an argument or a payload borrows a temporary"
    } else if call.pulses.iter().enumerate().any(is_pinned) {
        "an arm holds Rust, and is left to rustc"
    } else if copied_size(survey, call) > MOST_COPIED {
        "its arms are too large to copy to each fire"
    } else {
        return None;
    })
}

fn fire_count(survey: &Survey, effect: usize) -> usize {
    survey.fires.iter().filter(|&&fired| fired == effect).count()
}

fn copied_size(survey: &Survey, call: &Call) -> usize {
    let arms =
        call.pulses.iter().enumerate().filter_map(|(effect, arm)| Some((fire_count(survey, effect), arm.as_ref()?)));
    arms.filter(|(fires, _)| *fires > 1).map(|(fires, arm)| (fires - 1) * size(&arm.body)).sum()
}

fn is_idle(attribute: &TokenStream) -> bool {
    let Some(TokenTree::Group(brackets)) = attribute.clone().into_iter().last() else { return false };
    let mut words = brackets.stream().into_iter().map(|tree| tree.to_string());
    words.next().is_some_and(|name| IDLE_ATTRIBUTES.contains(&&*name)) && words.next().as_deref() != Some("(never)")
}
