//! Where a contract may write which kind of state.

use crate::diagnostic::Diagnostic;
use crate::ir::{Contract, Ending, Program, Slot, States, Tor, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Parameter,
    Output,
    Pulse { optional: bool },
    Resume,
}

pub fn check_contracts(program: &Program, faults: &mut Vec<Diagnostic>) {
    for id in program.tor_ids().filter(|&id| program[id].declared == id && !program[program[id].module].foreign) {
        let is_observer = program.observers.iter().any(|observer| observer.body == id);
        if is_observer || program.is_library(id) {
            continue;
        }
        let contract = &*program[id].contract;
        each_states(contract, &mut |states, position| faults.extend(misplaced(states, position, contract)));
        faults.extend(misplaced_preference(&program[id]));
    }
}

/// Whether `contract` has a state anywhere.
pub fn has_states(contract: &Contract) -> bool {
    let mut found = false;
    each_states(contract, &mut |_, _| found = true);
    found
}

/// Whether a call with this contract consumes or issues anything.
pub fn moves_obligations(contract: &Contract) -> bool {
    let mut moves = false;
    each_states(contract, &mut |states, _| moves |= states.members.iter().any(|state| state.consumes || state.issues));
    moves
}

/// Visits the states of a slot and of its fields.
pub fn each_in_slot(slot: &Slot, visit: &mut impl FnMut(&States)) {
    slot.states.iter().for_each(|states| visit(states));
    fields(&slot.ty).for_each(|field| each_in_slot(&field, visit));
}

/// The fields of a record, and nothing for any other type.
pub fn fields(ty: &Type) -> impl Iterator<Item = Slot> {
    let fields = if let Type::Record(record) = ty { &record.fields[..] } else { &[] };
    fields.iter().map(|field| Slot { ty: field.ty.clone(), states: field.states.clone() })
}

fn each_states(contract: &Contract, visit: &mut impl FnMut(&States, Position)) {
    fn slots(ending: &Ending) -> impl Iterator<Item = &Slot> {
        ending.result.iter().chain(ending.branches.iter().filter_map(|branch| branch.payload.as_ref()))
    }
    let mut visit = |slot: &Slot, position| each_in_slot(slot, &mut |states| visit(states, position));
    contract.params.iter().for_each(|param| visit(&param.slot, Position::Parameter));
    slots(&contract.ending).for_each(|slot| visit(slot, Position::Output));
    for effect in &contract.effects {
        effect.pulse.payload.iter().for_each(|slot| visit(slot, Position::Pulse { optional: effect.is_optional() }));
        slots(&effect.resume).for_each(|slot| visit(slot, Position::Resume));
    }
}

fn misplaced(states: &States, position: Position, contract: &Contract) -> Option<Diagnostic> {
    let fault = |code, message: &str, help: String| Some(Diagnostic::error(code, states.span, message, help));
    let issued = states.members.iter().find(|state| state.issues).map(|state| &state.name);
    let consumed = states.members.iter().find(|state| state.consumes).map(|state| &state.name);
    match (position, issued, consumed, &states.variable) {
        (_, Some(state), _, Some(_)) | (_, _, Some(state), Some(_)) => {
            fault("KORU033", "a state variable only borrows", format!("write `{state}` without its `!`"))
        }
        (Position::Parameter, Some(state), ..) => fault(
            "KORU033",
            "a parameter cannot issue an obligation",
            format!("write `<!{state}>` to consume the value, or `<{state}>` to borrow it"),
        ),
        (Position::Parameter, ..) => None,
        (Position::Output, _, Some(state), _) => {
            fault("KORU033", "an output cannot consume", format!("write `<{state}!>` to hand the caller an obligation"))
        }
        (Position::Pulse { .. }, _, Some(state), _) => fault(
            "KORU027",
            "a pulse cannot consume",
            format!("write `<{state}!>` to hand the arm an obligation, or `<{state}>` to lend it the value"),
        ),
        (Position::Pulse { optional: true }, Some(state), ..) => fault(
            "KORU027",
            "an optional effect cannot issue an obligation, since nobody may be there to owe it",
            format!("make the effect required, or write `<{state}>` to lend the value"),
        ),
        (Position::Resume, Some(state), ..) => fault(
            "KORU027",
            "a resume value cannot issue an obligation",
            format!("write `<!{state}>` to take the obligation from the arm"),
        ),
        (.., Some(variable)) => {
            let mut is_bound = false;
            for param in &contract.params {
                each_in_slot(&param.slot, &mut |other| is_bound |= other.variable.as_ref() == Some(variable));
            }
            let (message, help) = ("no parameter binds this state variable", "give a parameter the state");
            fault("KORU033", message, format!("{help} `<{variable}: _>`")).filter(|_| !is_bound)
        }
        (Position::Output | Position::Pulse { .. }, ..) if states.members.len() > 1 => {
            fault("KORU033", "an output has exactly one state", "declare one branch for each state".into())
        }
        _ => None,
    }
}

fn misplaced_preference(tor: &Tor) -> Option<Diagnostic> {
    let mark = tor.mark("!").filter(|_| !tor.contract.ending.is_void() || !tor.contract.effects.is_empty())?;
    let message = format!("`{}` has a result or branches, so it can never be inserted to discharge a value", tor.name);
    Some(Diagnostic::error("KORU083", mark.name.span, message, "put `[!]` on a tor that only consumes the value"))
}
