//! From syntax to the IR. Names become ids, types are checked, arms are counted, and all sugar ends here.

mod arguments;
mod arms;
mod bodies;
mod builtins;
mod calls;
mod captures;
mod chains;
mod constants;
mod contracts;
mod conversions;
mod coverage;
mod coverage_faults;
mod echoes;
mod endings;
mod expressions;
mod fires;
mod foreign;
mod forms;
mod fragments;
mod functions;
mod host;
mod labels;
mod library;
mod literals;
mod modules;
mod names;
mod numbers;
mod operators;
mod outlining;
mod patterns;
mod printing;
mod repeated_arms;
mod results;
mod scope;
mod seq;
mod shared_arms;
mod sizes;
mod store;
mod taps;
mod targets;
mod templates;
mod transitions;
mod types;
mod unplaced;
mod variants;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::carrier::Exports;
use crate::diagnostic::Diagnostic;
use crate::environment::{Backend, Environment, Input};
use crate::ir::{self, Expr, ModuleId, Program, TorId};
use crate::source::{Sources, Span};
use crate::syntax::{Parsed, ast};

/// What lowering knows beyond the program.
pub struct Lowered {
    pub program: Program,
    pub backend: Backend,
    /// It calls a tor of another block that the environment did not have, so it is neither checked nor whole.
    pub incomplete: bool,
    pub exports: Exports,
    /// What the fold needs to look inside fragments.
    pub quotes: fragments::Quotes,
}

pub(crate) use conversions::wider;
pub use fragments::Quotes;

/// `deep` asks other blocks for all that they hold, which the fold may need.
pub fn lower(
    input: &Input,
    backend: Backend,
    deep: bool,
    environment: &dyn Environment,
    sources: &mut Sources,
    faults: &mut Vec<Diagnostic>,
) -> Lowered {
    fragments::until_answered(environment, sources, faults, |answers, sources, faults| {
        lower_once(input, backend, deep, environment, answers, sources, faults)
    })
}

fn lower_once(
    input: &Input,
    backend: Backend,
    deep: bool,
    environment: &dyn Environment,
    answers: fragments::Answers,
    sources: &mut Sources,
    faults: &mut Vec<Diagnostic>,
) -> (Lowered, fragments::Answers) {
    let mut lowerer =
        Lowerer { environment, sources, faults, backend, program: Program::default(), state: State::default() };
    lowerer.state.foreign.deep = deep;
    lowerer.state.fragments.answers = answers;
    lowerer.load_root(input);
    lowerer.declare_items(0);
    lowerer.choose_implementations(0);
    lowerer.expand_item_transforms(0);
    lowerer.declare_stores();
    lowerer.check_constants();
    lowerer.lower_bodies();
    lowerer.finish_stores();
    lowerer.finish_bodies();
    lowerer.finish_fragments();
    lowerer.hide_echoes();
    let exports = lowerer.exports();
    let Lowerer { program, backend, state, .. } = lowerer;
    let fragments::Fragments { quotes, answers, .. } = state.fragments;
    (Lowered { program, backend, incomplete: state.incomplete, exports, quotes }, answers)
}

struct Lowerer<'a> {
    environment: &'a dyn Environment,
    sources: &'a mut Sources,
    faults: &'a mut Vec<Diagnostic>,
    backend: Backend,
    program: Program,
    state: State,
}

#[derive(Default)]
struct State {
    /// The folder that imports start from.
    root: std::path::PathBuf,
    /// The unit is a block or an included file, not a whole program.
    embedded: bool,
    /// By module id.
    modules: Vec<modules::Namespace>,
    /// Every item that exists, with an imported module's items standing at its first `import`.
    items: Vec<Placed>,
    /// The top-level flows of the block that only declared things: transforms that gave items.
    declaring: Vec<Placed>,
    /// The modules in the order in which their statements run.
    finished: Vec<ModuleId>,
    implementations: HashMap<TorId, variants::Implementations>,
    /// Bodies that are not lowered yet.
    pending: HashMap<TorId, bodies::Pending>,
    /// The tors that calls run, whose flows may still be pending.
    needed: Vec<TorId>,
    /// The tor whose flow is being lowered.
    current: Option<TorId>,
    /// Each call that has no implementation to run, and the tor that makes it.
    unimplemented: Vec<(Option<TorId>, Diagnostic)>,
    /// The one struct of each shape of record that is an element, since a slice cannot be converted.
    elements: Vec<Rc<ir::Record>>,
    /// The key of every field name so far, which tells `r.max-len` from a subtraction.
    field_names: HashSet<Rc<str>>,
    coverage: coverage_faults::Held,
    /// The number of each effect of each declared tor.
    effects: HashMap<(TorId, Rc<str>), usize>,
    /// The arms being lowered are part of a `[parallel]` call.
    in_parallel: bool,
    exits: ir::KnownExits,
    foreign: foreign::Blocks,
    stores: store::Stores,
    fragments: fragments::Fragments,
    /// Something could not be read, so any name may be missing through no fault of its users.
    broken: bool,
    /// The words of the items that did not parse and the imports that were not found. Only those names may be missing.
    lost: HashSet<String>,
    incomplete: bool,
    /// The tors whose flows had faults, which must not be evaluated.
    faulty: HashSet<TorId>,
    /// The tors that name a store. Their flows may not show it while another block has not been heard from.
    naming_stores: HashSet<TorId>,
    tapped: bool,
    /// Steps and expressions lowered so far, and how deep lowering is in itself.
    nodes: usize,
    depth: usize,
    /// How many of those nodes are further copies of an arm.
    copied: usize,
}

/// An item, and the module that it belongs to.
#[derive(Clone)]
struct Placed {
    module: ModuleId,
    item: Rc<ast::Item>,
    /// What the quote that made it inserts.
    scope: scope::Scope,
    /// A transform made it.
    generated: bool,
}

impl Lowerer<'_> {
    fn report(&mut self, fault: Diagnostic) {
        self.faults.push(fault);
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message, help));
    }

    /// Reports an error, and gives the expression that stands in for the faulty one.
    fn refuse(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) -> Expr {
        self.error(code, span, message, help);
        Expr::error(span)
    }

    /// Whether to look for the name that was meant. That reads every name, so only the first faults get it.
    fn suggests(&self) -> bool {
        self.faults.len() < 50
    }

    /// Reports the fault of something that is parsed only now.
    fn parsed<T>(&mut self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|fault| self.report(*fault)).ok()
    }

    /// Counts one more step or expression. Past the limit it reports once, and says that lowering must stop.
    fn exhausted(&mut self, span: Span) -> bool {
        self.state.nodes += 1;
        if self.state.nodes == crate::limits::NODES {
            let message = format!("this unit grows past {} steps and expressions", crate::limits::NODES);
            self.report(crate::limits::exceeded(
                span,
                message,
                "split it, or move the body of a shared arm into a tor",
            ));
        }
        self.state.nodes >= crate::limits::NODES
    }
}
