//! What cannot go to Zig (KORU330).

use super::facts::{Facts, runs_in_zig, zig_body};
use super::types::{holds, is_laid_out_alike, plain};
use super::{lending, procs};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Body, Contract, Expr, ExprKind, Hold, Linkage, Program, Step, StepKind, TorId, Type};
use crate::source::Span;

const OR_STAY_IN_RUST: &str = "or remove `[backend(zig)]`";

pub fn refusal(span: Span, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error("KORU330", span, message, help)
}

/// Checks a unit as it was written, so that what is refused does not depend on the optimizer.
pub fn check_written(program: &mut Program, faults: &mut Vec<Diagnostic>) {
    super::value::settle(program, faults);
    let own: Vec<_> =
        program.tor_ids().filter(|&tor| !program.is_library(tor) && !program[program[tor].module].foreign).collect();
    let called: Vec<_> =
        own.iter().filter_map(|&tor| program[tor].flow()).flat_map(|flow| ir::called(&flow.steps)).collect();
    for tor in own {
        if let Some(fault) = contract_fault(program, tor) {
            faults.push(fault);
            continue;
        }
        if let Some(flow) = program[tor].flow() {
            ir::each_step(&flow.steps, &mut |step| faults.extend(step_fault(program, step)));
        }
        match crossing_fault(program, tor) {
            // A private flow that the block calls itself need not cross. It only loses its Rust function.
            Some(_) if is_private_flow(program, tor) && called.contains(&tor) => {
                program[tor].linkage = Linkage::Internal
            }
            fault => faults.extend(fault),
        }
    }
}

/// Checks the unit that will be emitted.
pub fn check(program: &Program, faults: &mut Vec<Diagnostic>) {
    for flow in Facts::of(program).reached.into_iter().filter_map(|tor| program[tor].flow()) {
        ir::each_step(&flow.steps, &mut |step| faults.extend(step_fault(program, step)));
        lending::check(program, flow, faults);
        let mut untyped = None;
        ir::each_expr(&flow.steps, &mut |expr| untyped = untyped.or(expr.ty.has_host().then_some(expr.span)));
        let help = format!("state it with `@as(T, ..)`, {OR_STAY_IN_RUST}");
        faults.extend(untyped.map(|span| refusal(span, "only rustc knows the type of this", help)));
    }
}

fn is_private_flow(program: &Program, tor: TorId) -> bool {
    program[tor].rust.visibility.is_empty() && program[tor].flow().is_some()
}

/// The types of the parameters, payloads and results.
pub fn crossing_types(contract: &Contract) -> impl Iterator<Item = &Type> {
    lent_types(contract).chain(given_types(contract))
}

/// Parameters and pulse payloads, which are needed only until the call or the fire returns.
fn lent_types(contract: &Contract) -> impl Iterator<Item = &Type> {
    contract
        .params
        .iter()
        .map(|param| &param.slot.ty)
        .chain(contract.effects.iter().filter_map(|effect| effect.pulse.ty()))
}

fn given_types(contract: &Contract) -> impl Iterator<Item = &Type> {
    contract.effects.iter().flat_map(|effect| effect.resume.types()).chain(contract.ending.types())
}

fn contract_fault(program: &Program, tor: TorId) -> Option<Diagnostic> {
    let declared = &program[tor];
    let (name, contract) = (&declared.name, &declared.contract);
    let named_types = contract.params.iter().map(|param| (&param.name, &param.slot.ty));
    let branches = contract
        .effects
        .iter()
        .flat_map(|effect| [&effect.pulse].into_iter().chain(&effect.resume.branches))
        .chain(&contract.ending.branches);
    let named_types = named_types.chain(branches.filter_map(|branch| Some((&branch.name, branch.ty()?))));
    let is_rust = |ty: &Type| ty.any(&|part| matches!(part, Type::Host(_)));
    if let Some((at, ty)) = named_types.chain(given_types(contract).map(|ty| (name, ty))).find(|(_, ty)| is_rust(ty)) {
        let help = format!("write a Koru type such as `i64`, `string`, `[]f64` or `{{ x: f64 }}`, {OR_STAY_IN_RUST}");
        Some(refusal(at.span, format!("`{ty}` holds a Rust type, which Zig cannot have"), help))
    } else if declared.is_generic() {
        Some(refusal(
            name.span,
            format!("`{name}` has Rust generics, which Zig cannot have"),
            format!("remove them, {OR_STAY_IN_RUST}"),
        ))
    } else if declared.rust.is_async && !contract.effects.is_empty() && runs_in_zig(program, tor) {
        Some(refusal(
            name.span,
            format!("`{name}` would await its arms, and Zig cannot suspend"),
            format!("remove `async`, {OR_STAY_IN_RUST}"),
        ))
    } else {
        None
    }
}

/// Why the values of `tor` cannot pass between Koru's Zig and Rust, or hand-written Zig, if they have to.
fn crossing_fault(program: &Program, tor: TorId) -> Option<Diagnostic> {
    let declared = &program[tor];
    let (name, contract) = (&declared.name, &declared.contract);
    let is_entry = matches!(declared.linkage, Linkage::Exported) || program.main == Some(tor);
    if !is_entry && !matches!(declared.body, Body::Proc(_)) {
        return None;
    }
    if crossing_types(contract).any(|ty| ty.any(&|part| matches!(part, Type::Source(_)))) {
        let help = format!(
            "fire the elements as pulses, or keep the source among private tors that the block calls, {OR_STAY_IN_RUST}"
        );
        return Some(refusal(name.span, format!("the source of `{name}` cannot pass between Rust and Zig"), help));
    }
    let is_copied = |item: &Type| !is_laid_out_alike(item) || zig_body(program, tor).is_some() && plain(item) != *item;
    let has_slice = |ty: &Type, test: &dyn Fn(&Type) -> bool| {
        ty.any(&|part| matches!(part, Type::Slice(item, Hold::Lent) if test(item)))
    };
    let uses_arena = zig_body(program, tor).is_some_and(|body| procs::uses_arena(declared, body));
    let has_array = |item: &Type| holds(item, &|part| matches!(part, Type::Array(..)));
    let lends_copied_array = lent_types(contract).any(|ty| has_slice(ty, &|item| is_copied(item) && has_array(item)));
    let given =
        given_types(contract).find(|ty| has_slice(ty, &|item| is_copied(item) || lends_copied_array || uses_arena))?;
    let message =
        format!("`{name}` cannot give a `{given}` here: it could point into memory that lasts only for the call");
    Some(refusal(
        name.span,
        message,
        format!("give its start and its length, or fire its elements as pulses, {OR_STAY_IN_RUST}"),
    ))
}

fn step_fault(program: &Program, step: &Step) -> Option<Diagnostic> {
    let mut rust = None;
    step.each_root(|expr| rust = rust.or(first_rust(expr)));
    let into_a_proc = format!("move it into a `proc name|rust {{ .. }}`, which Zig calls back, {OR_STAY_IN_RUST}");
    if let Some(span) = rust {
        return Some(refusal(span, "this is Rust, and the block is compiled to Zig", into_a_proc));
    }
    match &step.kind {
        // A value that only rustc knows comes from Rust that is reported where it is written.
        StepKind::Match { value, .. } | StepKind::Destructure { value, .. } if !value.ty.has_host() => Some(refusal(
            step.span,
            "Rust patterns cannot be matched in Zig",
            format!("use `if` or `cond` with guards, {OR_STAY_IN_RUST}"),
        )),
        StepKind::Call(call) => {
            let callee = &program[call.tor()?];
            let name = &callee.name;
            if program[callee.module].foreign && !program.is_library(call.tor()?) {
                Some(refusal(
                    step.span,
                    format!("`{name}` belongs to another block, which Zig cannot call"),
                    into_a_proc,
                ))
            } else {
                let suspends = callee.rust.is_async && !runs_in_zig(program, call.tor()?);
                suspends.then(|| {
                    refusal(
                        step.span,
                        format!("Zig cannot suspend to await `{name}`"),
                        format!("await it in Rust, {OR_STAY_IN_RUST}"),
                    )
                })
            }
        }
        _ => None,
    }
}

fn first_rust(expr: &Expr) -> Option<Span> {
    if matches!(expr.kind, ExprKind::Host(..)) { Some(expr.span) } else { expr.operands().iter().find_map(first_rust) }
}
