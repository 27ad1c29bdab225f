//! The IR as text, for `koru emit --stage`. It reads like Koru with the sugar written out:
//!
//! ```text
//! tor total(n: i64) -> i64
//!     let sum = 0
//!     for i in 0..@intCast(usize, n)
//!         sum = sum + (i as i64)
//!     -> sum
//! ```

mod expressions;
mod steps;

use std::collections::HashMap;
use std::rc::Rc;

use koru_core::ir::{
    Body, Branch, CallGraph, Contract, Ending, LabelId, LocalId, ModuleId, Need, ProcCode, Program, Slot, TorId,
};

/// The globals, and then each tor of the user's that the program can reach.
pub fn program(program: &Program) -> String {
    let mut text = String::new();
    for global in &program.globals {
        let initial = Lister::new(program, Rc::default()).expression(&global.initial);
        text += &format!("global {}: {} = {initial}\n", global.name, global.ty);
    }
    for tor in shown(program) {
        let mut lister = Lister::new(program, program[tor].contract.clone());
        lister.tor(tor);
        text.extend([if text.is_empty() { "" } else { "\n" }, &lister.text]);
    }
    text
}

fn shown(program: &Program) -> Vec<TorId> {
    let public = program.tor_ids().filter(|&tor| program[tor].public && program[tor].module == ModuleId(0));
    let observers = program.observers.iter().map(|observer| observer.body);
    let roots = program.entries().into_iter().chain(public).chain(observers);
    let reached = CallGraph::of(program).reachable(roots, |tor| !program.is_library(tor));
    reached.into_iter().filter(|&tor| !program.is_library(tor)).collect()
}

/// The name by which the entry module would call `tor`.
pub fn tor_name(program: &Program, tor: TorId) -> String {
    let name = if program[tor].module == ModuleId(0) { program[tor].name.dashed() } else { program.full_name(tor) };
    program[tor].tag.as_ref().map_or(name.clone(), |tag| format!("{name}|{tag}"))
}

struct Lister<'p> {
    program: &'p Program,
    /// That of the tor being listed.
    contract: Rc<Contract>,
    text: String,
    depth: usize,
    names: HashMap<LocalId, String>,
    /// How many locals have had each name.
    uses: HashMap<Rc<str>, usize>,
    /// What each label prints as, and the branches of what it ends.
    labels: HashMap<LabelId, (String, Vec<Branch>)>,
}

impl<'p> Lister<'p> {
    fn new(program: &'p Program, contract: Rc<Contract>) -> Self {
        let (names, uses, labels) = Default::default();
        Lister { program, contract, text: String::new(), depth: 0, names, uses, labels }
    }

    fn tor(&mut self, id: TorId) {
        let tor = &self.program[id];
        let params = tor.contract.params.iter().map(|param| format!("{}: {}", param.name, param.slot.ty));
        let header = format!("tor {}({}){}", tor_name(self.program, id), commas(params), result(&tor.contract.ending));
        self.line(if self.program.main == Some(id) { "flows".into() } else { header });
        for effect in &tor.contract.effects {
            let answers: String =
                effect.resume.branches.iter().map(|answer| format!(" | {}", branch(answer))).collect();
            self.line(format!("! {}{}{answers}", branch(&effect.pulse), result(&effect.resume)));
        }
        tor.contract.ending.branches.iter().for_each(|terminal| self.line(format!("| {}", branch(terminal))));
        match &tor.body {
            Body::Flow(flow) => {
                flow.params.iter().for_each(|&param| drop(self.local(param)));
                self.labels.insert(flow.label, (String::new(), tor.contract.ending.branches.clone()));
                self.block(&flow.steps);
            }
            Body::Proc(proc) => match &proc.code {
                ProcCode::Rust(code) => self.line(format!("    rust {code}")),
                ProcCode::Zig(code) => self.line(format!("    zig {{{code}}}")),
            },
            Body::Missing => {}
        }
    }

    fn line(&mut self, line: String) {
        self.text.extend([&"    ".repeat(self.depth), &line, "\n"]);
    }

    /// The second local of a name is `name'2`.
    fn local(&mut self, local: LocalId) -> String {
        let name = &self.program[local].name;
        let number = || {
            let uses = self.uses.entry(name.key.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            if *uses == 1 { name.to_string() } else { format!("{name}'{uses}") }
        };
        self.names.entry(local).or_insert_with(number).clone()
    }

    /// Numbers a label from 1 within its tor.
    fn label(&mut self, label: LabelId, branches: &[Branch]) -> String {
        let name = format!("#{}", self.labels.len());
        self.labels.entry(label).or_insert_with(|| (name, branches.to_vec())).0.clone()
    }
}

fn branch(branch: &Branch) -> String {
    let mark = match branch.need {
        Need::Required => "",
        Need::Optional => "?",
        Need::Panics => "?!",
    };
    format!("{mark}{}{}", branch.name, branch.ty().map_or(String::new(), |ty| format!(" {ty}")))
}

fn result(ending: &Ending) -> String {
    ending.result.as_ref().map_or(String::new(), |Slot { ty, .. }| format!(" -> {ty}"))
}

fn commas(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}
