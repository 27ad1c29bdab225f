//! From steps to register code.
//!
//! ```text
//! for(0..n) ! each i |> captured { sum: s.sum + i }      top:  Next    i from r2..r3, or go to done
//!                                                              Apply   sum = sum + i
//!                                                              Jump    top
//! ```
//!
//! A tor and all its arms share one frame, whose registers are handed out like a stack. Assembly never fails: what
//! the compiler cannot run becomes an instruction that fails, so it matters only on a path that is taken.

mod calls;
mod expressions;
mod steps;
mod tails;

use std::collections::HashMap;

use super::code::{Code, Instruction, Landing, Routine, Slot, Target};
use super::failure::Failure;
use crate::ir::{Body, LabelId, LocalId, Need, Program, Step, TorId, Value};
use crate::source::Span;

/// The code of one evaluation, apart from the tors that it calls.
pub struct Root {
    pub entry: Target,
    pub size: usize,
    /// The last is the end of the steps.
    pub stops: Vec<Stop>,
}

/// A place where evaluation ends.
pub struct Stop {
    /// The step that is left for run time, as an address that is only compared.
    pub step: Option<*const Step>,
    /// The locals in scope there.
    pub locals: Vec<(LocalId, Home)>,
}

/// Where a local is kept.
#[derive(Clone, Copy)]
pub enum Home {
    Whole(Slot),
    /// A record with this many fields, each in its own register from the first on, so that a cell costs no lookup.
    Spread(usize, usize),
}

/// What assembly adds to.
pub struct Output<'a> {
    pub code: &'a mut Code,
    pub constants: &'a mut Vec<Value>,
    /// By global id. The fold has none, since stores exist only at run time.
    pub globals: &'a [Slot],
}

/// Assembles `steps`, which may read the `known` locals, and every tor that they reach.
pub fn root(program: &Program, steps: &[Step], known: &HashMap<LocalId, Value>, output: Output, end: Span) -> Root {
    let mut assembler = Assembler::new(program, known, output);
    let entry = assembler.here();
    assembler.initialize_globals();
    steps.iter().for_each(|step| assembler.step(step));
    assembler.stop(None, end);
    let root = Root { entry, size: assembler.size, stops: std::mem::take(&mut assembler.stops) };
    while let Some(tor) = assembler.wanted.pop() {
        assembler.routine(tor);
    }
    root
}

struct Assembler<'a> {
    program: &'a Program,
    known: &'a HashMap<LocalId, Value>,
    output: Output<'a>,
    /// Tors that are called, and may have no routine yet.
    wanted: Vec<TorId>,
    stops: Vec<Stop>,
    /// The position of each call of this routine that stands in no pulse arm.
    outer_calls: Vec<usize>,
    /// It is in the evaluated steps themselves, not in a tor that they call.
    in_root: bool,
    homes: HashMap<LocalId, Home>,
    /// The locals in scope, innermost last.
    scope: Vec<LocalId>,
    labels: HashMap<LabelId, Label>,
    /// How many pulse arms lie around the current step.
    arms: usize,
    /// The first free register, and the most that were ever in use.
    free: usize,
    size: usize,
}

#[derive(Clone)]
struct Label {
    /// How many pulse arms lie around its steps.
    arms: usize,
    kind: LabelKind,
}

#[derive(Clone)]
enum LabelKind {
    /// A tor or a pulse arm.
    Returns,
    Scope {
        plain: Landing,
        arms: Vec<Landing>,
    },
    Loop(Target),
}

impl<'a> Assembler<'a> {
    fn new(program: &'a Program, known: &'a HashMap<LocalId, Value>, output: Output<'a>) -> Assembler<'a> {
        let (wanted, stops, outer_calls, homes, scope, labels) = Default::default();
        Assembler {
            program,
            known,
            output,
            wanted,
            stops,
            outer_calls,
            in_root: true,
            homes,
            scope,
            labels,
            arms: 0,
            free: 0,
            size: 0,
        }
    }

    fn routine(&mut self, id: TorId) {
        let (program, index) = (self.program, id.0 as usize);
        let routines = &mut self.output.code.routines;
        routines.resize(routines.len().max(index + 1), None);
        if routines[index].is_some() {
            return;
        }
        let tor = &program[id];
        let params = tor.contract.params.len();
        (self.in_root, self.free, self.size) = (false, params, params);
        self.homes.clear();
        self.labels.clear();
        self.outer_calls.clear();
        let entry = self.here();
        match (&tor.body, tor.walked.map(|walked| &program[walked].body)) {
            (Body::Flow(flow), _) | (_, Some(Body::Flow(flow))) => {
                for (at, &param) in flow.params.iter().enumerate() {
                    self.homes.insert(param, Home::Whole(Slot::of_frame(at)));
                }
                self.labels.insert(flow.label, Label { arms: 0, kind: LabelKind::Returns });
                self.block(&flow.steps);
                self.emit(Instruction::Return { branch: None, value: None }, flow.span);
                self.reuse_frames(id);
            }
            _ => self.emit(Instruction::Bridge(id), tor.name.span),
        }
        let stream = tor.contract.effects.iter().position(|effect| effect.pulse.need == Need::Required).unwrap_or(0);
        self.output.code.routines[index] = Some(Routine { entry, size: self.size, stream });
    }

    fn initialize_globals(&mut self) {
        for (global, &slot) in self.program.globals.iter().zip(self.output.globals) {
            self.store(&global.initial, slot);
        }
    }

    fn stop(&mut self, step: Option<&Step>, span: Span) {
        let locals = self.scope.iter().map(|local| (*local, self.homes[local])).collect();
        self.emit(Instruction::Stop(self.stops.len()), span);
        self.stops.push(Stop { step: step.map(std::ptr::from_ref), locals });
    }

    fn emit(&mut self, instruction: Instruction, span: Span) {
        self.output.code.instructions.push(instruction);
        self.output.code.spans.push(span);
    }

    fn fail(&mut self, failure: Failure, span: Span) {
        self.emit(Instruction::Fail(Box::new(failure)), span);
    }

    /// A target that is placed later.
    fn target(&mut self) -> Target {
        self.output.code.targets.push(usize::MAX);
        Target(self.output.code.targets.len() - 1)
    }

    fn place_target(&mut self, target: Target) {
        self.output.code.targets[target.0] = self.output.code.instructions.len();
    }

    fn here(&mut self) -> Target {
        let target = self.target();
        self.place_target(target);
        target
    }

    fn register(&mut self) -> Slot {
        self.free += 1;
        self.size = self.size.max(self.free);
        Slot::of_frame(self.free - 1)
    }

    fn temporary(&mut self) -> Slot {
        Slot { temporary: true, ..self.register() }
    }

    fn declare(&mut self, local: LocalId, home: Home) {
        self.homes.insert(local, home);
        self.scope.push(local);
    }

    /// Runs `assemble`, and then frees the registers and the locals that it declared.
    fn scoped(&mut self, assemble: impl FnOnce(&mut Self)) {
        let (free, locals) = (self.free, self.scope.len());
        assemble(self);
        self.free = free;
        self.scope.truncate(locals);
    }

    fn block(&mut self, block: &[Step]) {
        self.scoped(|assembler| block.iter().for_each(|step| assembler.step(step)));
    }
}
