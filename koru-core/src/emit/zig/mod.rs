//! The Zig back end: the Zig of a unit, and the Rust that calls it.
//!
//! The macro and `build.rs` each compile a block, and never meet. A unit is named after a hash of its Zig, so they
//! agree on a name exactly when they agree on the code.

mod arms;
mod bridge;
mod calls;
mod check;
mod code;
mod constants;
mod errors;
mod expressions;
mod facts;
mod frame;
mod functions;
mod handshake;
mod lending;
mod loops;
mod names;
mod numbers;
mod procs;
mod services;
mod steps;
mod tokens;
mod types;
mod value;

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

pub use bridge::Bridge;
pub use check::{check, check_written};
use code::{Code, Rendered};
use errors::Origin;
use facts::Facts;
use frame::{Frame, Slot, Variable};
use functions::Export;
pub use handshake::{BUILD_VARIABLE, Built, link, salt};
use names::Names;
use proc_macro2::TokenStream;
use services::Service;

use super::rust;
use crate::Compilation;
use crate::ir::{Program, Record, Sink, Step, TorId, Value};

/// The files that every unit imports from its own folder, by name.
pub const SUPPORT: [(&str, &str); 8] = [
    ("koru.zig", include_str!("support/koru.zig")),
    ("boundary.zig", include_str!("support/boundary.zig")),
    ("counting.zig", include_str!("support/counting.zig")),
    ("numbers.zig", include_str!("support/numbers.zig")),
    ("procs.zig", include_str!("support/procs.zig")),
    ("sequences.zig", include_str!("support/sequences.zig")),
    ("values.zig", include_str!("support/values.zig")),
    ("wire.zig", include_str!("support/wire.zig")),
];

/// The Zig of one block or program.
#[derive(Clone, Debug)]
pub struct Unit {
    /// It starts each exported symbol, and names the library of a block.
    pub name: String,
    pub text: String,
    /// It has loops that gain from wider vectors.
    pub dispatches: bool,
    procs: Vec<Origin>,
}

impl Unit {
    pub fn file_name(&self) -> String {
        format!("{}.zig", self.name)
    }

    pub fn has_procs(&self) -> bool {
        !self.procs.is_empty()
    }
}

/// The Zig of a `compilation` that has no errors, unless nothing in it runs in Zig.
pub fn unit(compilation: &Compilation, salt: &str, overflow_checks: bool) -> Option<Unit> {
    both_sides(&compilation.program, salt, overflow_checks).map(|(unit, _)| unit)
}

/// The `main.rs` of a whole program, and the Zig that it links.
pub fn program(compilation: &Compilation, overflow_checks: bool) -> (TokenStream, Option<Unit>) {
    let (unit, bridge) = both_sides(&compilation.program, "", overflow_checks).unzip();
    let mut rust = rust::Unit::new(compilation, quote::format_ident!("koru"), true);
    rust.bridge = bridge;
    (rust.program(), unit)
}

fn both_sides(program: &Program, salt: &str, overflow_checks: bool) -> Option<(Unit, Bridge)> {
    let facts = Some(Facts::of(program)).filter(|facts| !facts.entries.is_empty())?;
    let written = Written::of(program, &facts, overflow_checks);
    let mut unit = written.unit(program, &facts, salt);
    // A loop that checks each sum is not vectorized.
    unit.dispatches &= !overflow_checks;
    let bridge = Bridge::new(&unit, written, facts);
    Some((unit, bridge))
}

/// A unit before it has a name.
struct Written {
    rendered: Rendered,
    /// One for each entry, then those of the state.
    exports: Vec<Export>,
    services: Vec<Service>,
}

impl Written {
    /// A function returns an error only if it may fault, which a first writing of the whole unit finds out.
    fn of(program: &Program, facts: &Facts, overflow_checks: bool) -> Written {
        let mut fallible: Vec<_> =
            program.tors.iter().map(|tor| tor.flow().is_none() || !tor.contract.effects.is_empty()).collect();
        let faulting = Emitter::new(program, facts, overflow_checks, fallible.clone()).functions();
        faulting.into_iter().for_each(|tor| fallible[tor.0 as usize] = true);
        let mut emitter =
            Emitter::new(program, facts, overflow_checks, facts.graph.reaching(|tor| fallible[tor.0 as usize]));
        emitter.functions();
        let mut exports: Vec<_> = facts.entries.iter().map(|&entry| emitter.export(entry)).collect();
        if !program.globals.is_empty() {
            exports.extend(emitter.state());
        }
        let mut file = Code::default();
        file.line("const koru = @import(\"koru.zig\");");
        file.paragraph(emitter.declarations.types);
        file.paragraph(emitter.declarations.functions);
        let mut rendered = Rendered::default();
        file.render(0, &mut rendered);
        Written { rendered, exports, services: emitter.services }
    }

    fn unit(&self, program: &Program, facts: &Facts, salt: &str) -> Unit {
        let mut hasher = DefaultHasher::new();
        (&self.rendered.text, self.export_block(""), salt, SUPPORT).hash(&mut hasher);
        let (name, text) = (format!("koru_{:016x}", hasher.finish()), &self.rendered.text);
        Unit {
            procs: self.rendered.bodies.iter().filter_map(|body| procs::origin(program, body, text)).collect(),
            dispatches: facts.entries.iter().any(|entry| facts.reaches_dispatch[entry.0 as usize]),
            text: text.clone() + &self.export_block(&name),
            name,
        }
    }

    fn export_block(&self, name: &str) -> String {
        let line = |Export { function, details }: &Export| {
            format!("    koru.publish(\"{name}_{function}\", {function}, {details});\n")
        };
        format!("\ncomptime {{\n{}}}\n", self.exports.iter().map(line).collect::<String>())
    }
}

struct Emitter<'p> {
    program: &'p Program,
    facts: &'p Facts,
    overflow_checks: bool,
    /// By tor: its function returns an error union.
    fallible: Vec<bool>,
    /// By global: its field of `State`.
    globals: Vec<String>,
    declarations: Declarations,
    services: Vec<Service>,
    /// The tor that is being written, with the names and variables of it and its arms.
    tor: TorId,
    locals: Names,
    slots: HashMap<Variable, Slot>,
    frame: Frame,
    /// The steps during which what the current step borrows must stay as it is.
    reach: &'p [Step],
    /// Where the templates that are being gathered will go.
    templates: Vec<Sink>,
}

/// The top level of the file.
#[derive(Default)]
struct Declarations {
    names: Names,
    /// Types and constant tables.
    types: Code,
    functions: Code,
    by_definition: HashMap<String, String>,
    /// Each entry keeps its record alive, so that the address stays its own.
    records: HashMap<*const Record, (Rc<Record>, String)>,
    tables: HashMap<(*const Vec<Value>, String), String>,
    tors: HashMap<TorId, String>,
    rust_procs: HashMap<(TorId, Vec<bool>), String>,
    linked_arms: HashMap<TorId, String>,
}

impl<'p> Emitter<'p> {
    fn new(program: &'p Program, facts: &'p Facts, overflow_checks: bool, fallible: Vec<bool>) -> Self {
        let (mut fields, mut declarations) = (Names::default(), Declarations::default());
        for taken in ["KoruState", "Outer", "Link", functions::NEW_STATE, functions::DROP_STATE] {
            declarations.names.fresh(taken);
        }
        for name in facts.reached.iter().flat_map(|&tor| procs::names_in(program, tor)) {
            declarations.names.avoid(name);
        }
        Emitter {
            program,
            facts,
            overflow_checks,
            fallible,
            globals: program.globals.iter().map(|global| fields.local(&global.name.key)).collect(),
            declarations,
            services: Vec::new(),
            tor: TorId(0),
            locals: Names::default(),
            slots: HashMap::new(),
            frame: Frame::default(),
            reach: &[],
            templates: Vec::new(),
        }
    }

    /// Writes every tor that Zig runs, and gives the flows that may fault in their own steps.
    fn functions(&mut self) -> Vec<TorId> {
        let (program, mut faulting) = (self.program, Vec::new());
        for &tor in &self.facts.reached {
            if let Some(body) = facts::zig_body(program, tor) {
                self.zig_proc(tor, body);
            } else if program[tor].flow().is_some_and(|flow| self.flow_function(tor, flow)) {
                faulting.push(tor);
            }
        }
        faulting
    }
}
