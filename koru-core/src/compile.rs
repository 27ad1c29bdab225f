//! The pipeline. Every caller goes through it.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;

use crate::carrier::Exports;
use crate::diagnostic::Diagnostic;
use crate::environment::{Backend, Environment, Input, Options, Stage};
use crate::ir::{self, Program};
use crate::lower::{Lowered, Quotes, lower};
use crate::source::Sources;
use crate::{check, emit, fold, optimize, parallel, pipelines, taps, testing};

pub struct Compilation {
    /// Ready to emit unless there is an error. Then only its contracts can be trusted.
    pub program: Program,
    pub sources: Sources,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
    pub backend: Backend,
    /// It calls a tor of another block that the environment did not have, so it is neither checked nor whole.
    pub incomplete: bool,
    pub exports: Exports,
    /// The jobs of the program, under [`Options::testing`].
    pub suite: testing::Suite,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub fn compile(input: &Input, options: &Options, environment: &dyn Environment) -> Compilation {
    let shallow = compile_with(input, options, environment, false);
    if shallow.program.wanted.is_empty() { shallow } else { compile_with(input, options, environment, true) }
}

fn compile_with(input: &Input, options: &Options, environment: &dyn Environment, deep: bool) -> Compilation {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let Lowered { program, backend, incomplete, exports, quotes } =
        lower(input, options.backend, deep, environment, &mut sources, &mut diagnostics);
    let mut compilation =
        Compilation { program, sources, diagnostics, backend, incomplete, exports, suite: Default::default() };
    if !incomplete {
        run_passes(&mut compilation, input, &quotes, options, environment);
    }
    // An arm that several calls share is checked once for each.
    let mut seen = HashSet::new();
    compilation.diagnostics.retain(|fault| seen.insert((fault.code, fault.span, fault.message.clone())));
    compilation.diagnostics.sort_by_key(|fault| fault.span);
    compilation
}

fn run_passes(
    compilation: &mut Compilation,
    input: &Input,
    quotes: &Quotes,
    options: &Options,
    environment: &dyn Environment,
) {
    let Compilation { program, sources, diagnostics, backend, suite, exports, .. } = compilation;
    let (suite, stateful) = (Cell::from_mut(suite), RefCell::new(&mut exports.stateful));
    let mut pass = |name: &str, stage: Stage, run: &dyn Fn(&mut Program, &mut Vec<Diagnostic>)| {
        if stage <= options.stop_after && !diagnostics.iter().any(Diagnostic::is_error) {
            run(program, diagnostics);
            if options.verify && !diagnostics.iter().any(Diagnostic::is_error) {
                ir::verify(program).unwrap_or_else(|fault| panic!("after the pass `{name}`: {fault}"));
            }
        }
    };
    pass("lower", Stage::Lower, &|_, _| {});
    pass("mocks", Stage::Fold, &testing::apply_mocks);
    pass("fold", Stage::Fold, &|program, faults| fold::fold(program, quotes, environment, sources, faults));
    if *backend == Backend::Zig {
        pass("zig as written", Stage::Taps, &emit::zig::check_written);
    }
    pass("check", Stage::Taps, &check::check);
    pass("parallel", Stage::Taps, &parallel::split);
    pass("taps", Stage::Taps, &taps::insert);
    pass("state of observers", Stage::Taps, &|program, _| taps::add_stateful(program, &mut stateful.borrow_mut()));
    pass("mocks of inserted calls", Stage::Taps, &testing::apply_mocks);
    pass("unmocked calls", Stage::Taps, &|program, faults| testing::check_mocks(program, faults));
    if options.testing {
        pass("harness", Stage::Taps, &|program, _| suite.set(testing::build_harness(program)));
    } else if matches!(input, Input::Program(_)) {
        pass("tests", Stage::Taps, &|program, _| testing::leave_out(program));
    }
    pass("pipelines", Stage::Optimize, &pipelines::fuse);
    pass("borrows", Stage::Optimize, &check::settle_borrows);
    pass("awaits", Stage::Optimize, &crate::awaits::settle);
    pass("optimize", Stage::Optimize, &|program, _| optimize::calls_and_recursion(program, options));
    pass("borrows", Stage::Optimize, &check::settle_borrows);
    if !options.plain {
        pass("loops", Stage::Optimize, &|program, _| optimize::loops(program, sources));
    }
    if *backend == Backend::Zig {
        pass("zig", Stage::Optimize, &|program, faults| emit::zig::check(program, faults));
    }
}
