//! Runs register code. Calls push frames on a stack of its own, so no Koru program can overflow rustc's.

mod bridge;
mod calls;
mod data;
mod meter;
mod tables;

use super::code::{Code, Instruction, Slot, Target, position};
use super::failure::{Failed, Failure};
use super::{World, shortcuts};
use crate::ir::{Block, Value};
use calls::Activation;
use meter::Meter;

/// How an evaluation ended, and what it left for run time.
pub struct Halt {
    /// The number of the stop.
    pub stop: Result<usize, Failed>,
    pub deferred: Block,
}

pub struct Limits {
    pub steps: u64,
    pub deferred: usize,
}

/// Runs from `entry`, in a frame of `size` registers that it adds to `stack` and leaves there.
pub fn run(world: World, code: &Code, stack: &mut Vec<Value>, entry: Target, size: usize, limits: Limits) -> Halt {
    let base = stack.len();
    stack.resize(base + size, Value::Null);
    let mut machine = Machine {
        world,
        code,
        stack,
        at: code.targets[entry.0],
        now: Activation::root(base, size),
        suspended: Vec::new(),
        unwinding: Vec::new(),
        fuel: limits.steps,
        meter: Meter::new(base, limits.steps),
        limits,
        prints: Vec::new(),
        deferred: Block::new(),
        deferred_bytes: 0,
    };
    let stop = machine.run().map_err(|failure| Failed { failure, step: machine.failing_step() });
    Halt { stop, deferred: machine.deferred }
}

type Ran<T = ()> = Result<T, Failure>;

struct Machine<'a> {
    world: World<'a>,
    code: &'a Code,
    stack: &'a mut Vec<Value>,
    /// The instruction after the one that is running.
    at: usize,
    now: Activation,
    /// Those that wait for `now`, outermost first.
    suspended: Vec<Activation>,
    /// For each abandonment under way: how many activations stay suspended, and the instruction that follows it.
    unwinding: Vec<(usize, usize)>,
    /// The steps that are left.
    fuel: u64,
    meter: Meter,
    limits: Limits,
    prints: Vec<bridge::Printing>,
    deferred: Block,
    /// What the literals in `deferred` hold.
    deferred_bytes: usize,
}

impl Machine<'_> {
    fn run(&mut self) -> Ran<usize> {
        let (instructions, targets) = (self.code.instructions.as_slice(), self.code.targets.as_slice());
        loop {
            let at = shortcuts::run(
                instructions,
                targets,
                self.stack.as_mut_slice(),
                self.now.base,
                self.at,
                &mut self.fuel,
            );
            self.at = at + 1;
            match &instructions[at] {
                Instruction::Stop(stop) => return Ok(*stop),
                instruction => self.execute(instruction)?,
            }
        }
    }

    fn execute(&mut self, instruction: &Instruction) -> Ran {
        let (to, value) = match instruction {
            Instruction::Call { tor, site } => return self.call(*tor, *site),
            Instruction::TailCall { tor, site } => return self.tail_call(*tor, *site),
            Instruction::Fire { effect, site } => return self.fire(*effect, *site),
            Instruction::RunSource { source, site } => return self.run_source(*source, *site),
            Instruction::Return { branch, value } => {
                let value = if let Some(value) = value { self.fetch(*value) } else { Value::Null };
                return self.finish(*branch, value);
            }
            Instruction::Abandon => return self.abandon(),
            Instruction::Unwind => return self.unwind(),
            Instruction::Present { to, effect } => (to, Value::Bool(self.arm_for(*effect).is_some())),
            Instruction::Copy { to, from } => (to, self.fetch(*from)),
            Instruction::Apply(operation) => (&operation.to, self.apply(operation)?),
            Instruction::Pack { to, parts } => (to, self.pack(parts)?),
            Instruction::Read { to, place } => (to, self.read(place)?),
            Instruction::Drain { to, place } => (to, std::mem::replace(self.reach(place)?, Value::list(Vec::new()))),
            Instruction::Write { place, from } => {
                let value = self.fetch(*from);
                return self.reach(place).map(|old| *old = value);
            }
            Instruction::Collect { place, change } => return self.collect(place, change),
            Instruction::OpenPrint => return self.open_print(),
            Instruction::Put { value, ty, format } => return self.put(*value, ty, format),
            Instruction::PrintTo(sink) => return self.defer_print(*sink),
            Instruction::TextTo(to) => (to, self.printed_text()?),
            Instruction::Bridge(tor) => return self.bridge(*tor),
            Instruction::DeferFire { effect, payload } => return self.defer_fire(*effect, payload.as_ref()),
            Instruction::DeferWrite { place, indices, from } => return self.defer_write(place, indices, *from),
            Instruction::Trap(text) => return Err(Failure::Trap(bridge::text_of(&self.fetch(*text)).into())),
            Instruction::Fail(failure) => return Err((**failure).clone()),
            Instruction::Repeat(_) | Instruction::Next { .. } => return Err(Failure::Steps(self.limits.steps)),
            Instruction::Jump(_)
            | Instruction::JumpIf { .. }
            | Instruction::JumpIfNull { .. }
            | Instruction::Stop(_) => {
                unreachable!("the loops around this run it")
            }
        };
        self.stack.as_mut_slice()[position!(to, self.now.base)] = value;
        Ok(())
    }

    /// The value in `slot`, which a temporary gives up.
    fn fetch(&mut self, slot: Slot) -> Value {
        match &mut self.stack.as_mut_slice()[position!(slot, self.now.base)] {
            Value::Int(value) => Value::Int(*value),
            value if slot.temporary => std::mem::replace(value, Value::Null),
            value => value.clone(),
        }
    }

    /// The innermost step in the user's own code. A step inside the library is shown as the call that led there.
    fn failing_step(&self) -> crate::source::Span {
        let is_bridge = matches!(self.code.instructions.get(self.at - 1), Some(Instruction::Bridge(_)));
        let running = (!is_bridge).then(|| self.code.spans[self.at - 1]);
        let callers = self.suspended.iter().skip(1).chain([&self.now]).rev();
        let mut steps =
            running.into_iter().chain(callers.filter_map(|call| Some(self.code.sites.get(call.site)?.span)));
        let in_library = |span: &crate::source::Span| self.world.sources.get(span.source).path.starts_with("std");
        steps.find(|span| !in_library(span)).unwrap_or(self.code.spans[self.at - 1])
    }
}
