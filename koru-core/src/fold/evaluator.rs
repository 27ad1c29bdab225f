//! Evaluates steps. One evaluator assembles each tor once, however many evaluations call it.

use std::collections::HashMap;

use super::World;
use super::assemble::{self, Home, Output};
use super::code::{Code, Slot, position};
use super::failure::{DEFERRED, Failed, STEPS};
use super::machine::{self, Limits};
use crate::ir::{Block, LocalId, Step, Value};
use crate::source::Span;

#[derive(Default)]
pub struct Evaluator {
    code: Code,
    stack: Vec<Value>,
    /// Empty unless it runs a whole program.
    globals: Vec<Slot>,
    /// No limit holds on deferred steps, since they are output and not code.
    whole_program: bool,
}

pub struct Evaluation {
    /// The calls and prints that it left for run time, up to its end or its failure.
    pub deferred: Block,
    pub end: Result<Reached, Failed>,
}

pub struct Reached {
    /// The step that is left for run time, unless all steps ran. The address is only compared.
    pub step: Option<*const Step>,
    /// The locals that the steps declared, and that are in scope there.
    pub values: HashMap<LocalId, Value>,
}

impl Evaluator {
    /// An evaluator that holds the stores and grids too. Each evaluation starts them afresh.
    pub fn for_whole_program(globals: usize) -> Evaluator {
        let mut stack = Vec::new();
        let globals = (0..globals).map(|_| Slot::fixed(&mut stack, Value::Null)).collect();
        Evaluator { code: Code::default(), stack, globals, whole_program: true }
    }

    /// Runs `steps`, which stand at `span` and may read the `known` locals, for at most `limit` steps.
    pub fn evaluate(
        &mut self,
        world: World,
        steps: &[Step],
        known: &HashMap<LocalId, Value>,
        limit: Option<u64>,
        span: Span,
    ) -> Evaluation {
        let output = Output { code: &mut self.code, constants: &mut self.stack, globals: &self.globals };
        let root = assemble::root(world.program, steps, known, output, span);
        let base = self.stack.len();
        let limits =
            Limits { steps: limit.unwrap_or(STEPS), deferred: if self.whole_program { usize::MAX } else { DEFERRED } };
        let halt = machine::run(world, &self.code, &mut self.stack, root.entry, root.size, limits);
        let value = |home: Home| match home {
            Home::Whole(slot) => self.stack[position!(slot, base)].clone(),
            Home::Spread(first, count) => Value::list(self.stack[base + first..][..count].to_vec()),
        };
        let end = halt.stop.map(|stop| Reached {
            step: root.stops[stop].step,
            values: root.stops[stop].locals.iter().map(|&(local, home)| (local, value(home))).collect(),
        });
        self.stack.truncate(base);
        Evaluation { deferred: halt.deferred, end }
    }
}
