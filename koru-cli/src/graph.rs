//! Draws tors, branches and taps as a Mermaid flowchart.
//!
//! A box is a tor, a hexagon one of its pulses and a pill one of its outcomes. A thick arrow is a call: it starts at
//! the branch whose arm makes the call, or else at the calling tor. A flag is a tap.

use std::collections::HashSet;

use koru_core::ir::{Child, Event, Observer, Op, Program, Sees, Step, StepKind, TorId, TorPattern};
use koru_core::ir::{Expr, ExprKind};

use crate::listing::tor_name;
use crate::units::Unit;

/// `units` are programs as lowering left them. Each block of a Rust file becomes a subgraph.
pub fn mermaid(units: &[Unit]) -> String {
    let mut lines = vec!["flowchart LR".to_string()];
    for (number, unit) in units.iter().enumerate() {
        let prefix = unit.place.as_ref().map_or(String::new(), |_| format!("b{number}"));
        let mut diagram =
            Diagram { program: &unit.compilation.program, prefix, lines: Vec::new(), seen: HashSet::new() };
        diagram.draw();
        match &unit.place {
            Some(place) => {
                lines.push(format!("subgraph b{number} [{}]", quoted(place)));
                lines.extend(diagram.lines.iter().map(|line| format!("    {line}")));
                lines.push("end".into());
            }
            None => lines.append(&mut diagram.lines),
        }
    }
    lines.join("\n    ") + "\n"
}

struct Diagram<'p> {
    program: &'p Program,
    /// Keeps the nodes of different blocks apart.
    prefix: String,
    lines: Vec<String>,
    seen: HashSet<String>,
}

impl Diagram<'_> {
    fn draw(&mut self) {
        let program = self.program;
        let observers = program.observers.iter().map(|observer| observer.body);
        let hidden: HashSet<_> = observers.chain(program.tests.iter().flat_map(testing_tors)).collect();
        let is_drawn = |&tor: &TorId| {
            let module = &program[program[tor].module];
            !hidden.contains(&tor) && !program.is_library(tor) && !module.foreign && module.name != "koru"
        };
        for tor in program.tor_ids().filter(is_drawn) {
            let steps = program[tor].flow().map_or(&[][..], |flow| &flow.steps);
            if program.main != Some(tor) || !steps.is_empty() {
                let node = self.tor(tor);
                self.calls(steps, &node);
            }
        }
        program.observers.iter().enumerate().for_each(|(number, observer)| self.tap(number, observer));
    }

    fn line(&mut self, line: String) {
        if self.seen.insert(line.clone()) {
            self.lines.push(line);
        }
    }

    /// Draws a tor with its branches, once for all its variants, and gives its node.
    fn tor(&mut self, variant: TorId) -> String {
        let (program, tor) = (self.program, self.program[variant].declared);
        let node = self.node(tor, Event::Return);
        if !self.seen.insert(node.clone()) {
            return node;
        }
        if program.main == Some(tor) {
            self.line(format!("{node}((\"start\"))"));
            return node;
        }
        let contract = &program[tor].contract;
        let result = contract.ending.result.as_ref().map_or(String::new(), |slot| format!(" → {}", slot.ty));
        let name = tor_name(program, tor);
        self.line(format!("{node}[{}]", quoted(&format!("{}{result}", name.split('|').next().unwrap_or(&name)))));
        for (number, effect) in contract.effects.iter().enumerate() {
            let label = quoted(&format!("! {}", effect.pulse.name.dashed()));
            self.line(format!("{node} -.-> {}{{{{{label}}}}}", self.node(tor, Event::Pulse(number))));
        }
        for (number, terminal) in contract.ending.branches.iter().enumerate() {
            let label = quoted(&format!("| {}", terminal.name.dashed()));
            self.line(format!("{node} --> {}([{label}])", self.node(tor, Event::Terminal(number))));
        }
        node
    }

    fn node(&self, tor: TorId, event: Event) -> String {
        let tor = format!("{}t{}", self.prefix, self.program[tor].declared.0);
        match event {
            Event::Return => tor,
            Event::Pulse(number) => format!("{tor}p{number}"),
            Event::Terminal(number) => format!("{tor}b{number}"),
        }
    }

    /// Draws an arrow from `origin` for each call in `steps` that is in no arm of another.
    fn calls(&mut self, steps: &[Step], origin: &str) {
        for step in steps {
            let call = if let StepKind::Call(call) = &step.kind { call.tor().zip(Some(call)) } else { None };
            step.children(&mut |child| match child {
                Child::Expr(expr) => self.sources(expr, origin),
                Child::Block(block) if call.is_none() => self.calls(block, origin),
                Child::Block(_) => {}
            });
            let Some((tor, call)) = call else { continue };
            self.arrow(origin, tor);
            for (number, arm) in call.pulses.iter().enumerate() {
                self.calls(arm.as_ref().map_or(&[], |arm| &arm.body), &self.node(tor, Event::Pulse(number)));
            }
            for (number, arm) in call.then.arms.iter().enumerate() {
                self.calls(&arm.body, &self.node(tor, Event::Terminal(number)));
            }
        }
    }

    /// Making a source of a tor counts as calling it.
    fn sources(&mut self, expr: &Expr, origin: &str) {
        if let ExprKind::Op(Op::Source(tor), _) = expr.kind {
            self.arrow(origin, tor);
        }
        expr.operands().iter().for_each(|operand| self.sources(operand, origin));
    }

    fn arrow(&mut self, origin: &str, callee: TorId) {
        let callee = self.tor(callee);
        self.line(format!("{origin} ==> {callee}"));
    }

    fn tap(&mut self, number: usize, observer: &Observer) {
        let node = format!("{}tap{number}", self.prefix);
        let destination = observer.destination.as_ref().map_or("*".into(), |pattern| self.pattern(pattern));
        let label = quoted(&format!("tap {} → {destination}", self.pattern(&observer.source)));
        self.line(format!("{node}>{label}]"));
        if let TorPattern::Exact(tor) = observer.source {
            self.tor(tor);
            let event = if let Sees::One(event) = observer.sees { event } else { Event::Return };
            self.line(format!("{} -.-o {node}", self.node(tor, event)));
        }
        self.calls(self.program[observer.body].flow().map_or(&[], |flow| &flow.steps), &node);
    }

    fn pattern(&self, pattern: &TorPattern) -> String {
        match pattern {
            TorPattern::Exact(tor) => tor_name(self.program, *tor),
            TorPattern::Glob { module, name } => format!("{module}:{name}"),
        }
    }
}

/// A test and its mocks are no part of the program.
fn testing_tors(test: &koru_core::ir::Test) -> impl Iterator<Item = TorId> {
    test.mocks.iter().map(|&(_, mock)| mock).chain([test.tor])
}

/// A label in which Mermaid finds no syntax, HTML or Markdown: all but plain characters become its entity codes.
fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        ' ' | '-' | '.' | '/' | '!' | '|' | ',' | '?' | '→' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
