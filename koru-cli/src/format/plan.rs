//! Reads from the syntax tree how deep each line of a flow stands, and which gaps have a space.

use std::collections::HashSet;
use std::rc::Rc;

use koru_core::source::Span;
use koru_core::syntax::ast::{
    Annotation, Arm, Body, Branch, Call, Callee, Chain, Declaration, Head, ItemKind, Step, StepKind, TypeKind, Unit,
};
use koru_core::syntax::{Dialect, Kind, Parser, Snippet, Token};
use proc_macro2::Delimiter;

use super::shape::Shape;

pub struct Plan {
    /// One for each token.
    pub marks: Vec<Mark>,
    pub shape: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    /// If it starts a line: the steps of indentation, within the brackets around it.
    pub level: usize,
    /// Otherwise: whether a space stands before it. Where nothing is decided, that stays as written.
    pub space: Option<bool>,
    /// For an opening bracket: what may change inside.
    pub inside: Inside,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Inside {
    #[default]
    Koru,
    /// Rust, or syntax that a tor may read as text. Its lines move only together.
    Kept,
    /// Free text, in which nothing moves.
    Frozen,
}

pub(super) struct Planner<'t> {
    pub(super) tokens: &'t [Token],
    pub(super) marks: Vec<Mark>,
    pub(super) shape: Shape,
    in_rust: bool,
    declared: &'t HashSet<String>,
    /// The tors that take an `Expression` or a `Source`.
    taking_syntax: HashSet<Rc<str>>,
}

impl Plan {
    pub fn of(unit: &Unit, snippet: &Snippet) -> Plan {
        let tokens = &*snippet.tokens;
        let mut planner = Planner {
            tokens: &tokens.list,
            marks: vec![Mark::default(); tokens.list.len()],
            shape: Shape::default(),
            in_rust: tokens.dialect == Dialect::Rust,
            declared: &tokens.declared,
            taking_syntax: HashSet::new(),
        };
        planner.shape.add_tokens(&tokens.list);
        planner.unit(unit);
        Plan { marks: planner.marks, shape: planner.shape.finish() }
    }
}

impl Planner<'_> {
    fn unit(&mut self, unit: &Unit) {
        self.shape.add_tree(unit);
        self.annotations(&unit.annotations);
        for item in &unit.items {
            if let ItemKind::Declaration(declaration) = &item.kind
                && takes_syntax(declaration)
            {
                self.taking_syntax.insert(declaration.name.key.clone());
            }
        }
        for item in &unit.items {
            self.annotations(&item.annotations);
            let last = item.tokens.range.end - 1;
            match &item.kind {
                ItemKind::Import(_) | ItemKind::State { .. } => {}
                ItemKind::Declaration(declaration) => self.declaration(declaration, last),
                ItemKind::Constants(entries) => {
                    self.marks[self.tokens[last].partner].space = Some(true);
                    self.entries(entries);
                }
                ItemKind::Implementation(implementation) => {
                    let name = implementation.tag.as_ref().unwrap_or(&implementation.tor.name);
                    self.implementation(&implementation.body, self.after(name.span));
                }
                ItemKind::Flow(chain) => self.chain(chain, 0, false),
                ItemKind::Tap(tap) => {
                    if let Some(destination) = &tap.destination {
                        self.spaced(self.first(destination.span()) - 2, 2);
                    }
                    tap.observers.iter().for_each(|observer| self.arm(observer, 0));
                }
                ItemKind::Test { body, .. } => self.test(body),
            }
        }
    }

    fn annotations(&mut self, annotations: &[Annotation]) {
        for argument in annotations.iter().filter_map(|annotation| annotation.argument.as_ref()) {
            self.marks[argument.range.start - 1].inside = Inside::Kept;
        }
    }

    fn test(&mut self, body: &Snippet) {
        let open = body.range.start - 1;
        self.marks[open].space = Some(true);
        self.marks[self.tokens[open - 1].partner].inside = Inside::Kept;
        let mut faults = Vec::new();
        let unit = Parser::unit(body, &mut faults);
        if faults.is_empty() { self.unit(&unit) } else { self.marks[open].inside = Inside::Frozen }
    }

    fn declaration(&mut self, declaration: &Declaration, last: usize) {
        let after_name = self.after(declaration.name.span);
        if let Some(open) = (after_name..=last).find(|&at| self.tokens[at].opens(Delimiter::Brace)) {
            self.marks[open].space = Some(true);
        }
        self.fields(&declaration.params);
        declaration.result.iter().for_each(|result| self.result(result));
        for effect in &declaration.effects {
            self.branch(&effect.pulse, 0);
            effect.resume.iter().for_each(|resume| self.result(resume));
            effect.answers.iter().for_each(|answer| self.branch(answer, 1));
        }
        declaration.terminals.iter().for_each(|terminal| self.branch(terminal, 0));
    }

    fn branch(&mut self, branch: &Branch, level: usize) {
        let name = self.first(branch.name.span);
        let question = (name.saturating_sub(2)..name).find(|&at| self.tokens[at].is_punct('?'));
        let marker = question.unwrap_or(name) - 1;
        self.spaced(marker, 1);
        self.marks[marker].level = level;
        if let Some(payload) = &branch.payload {
            let start = self.after(branch.name.span);
            self.marks[start].space = Some(true);
            self.ty(payload);
        }
    }

    /// `operator` is the token after the name.
    fn implementation(&mut self, body: &Body, operator: usize) {
        match body {
            Body::Proc { code, .. } => {
                self.marks[code.range.start] = Mark { level: 0, space: Some(true), inside: Inside::Kept };
            }
            Body::Flow(chain) if self.spells(operator, "->") || self.spells(operator, "=>") => {
                self.chain(chain, usize::from(self.tokens[operator].starts_line), false);
            }
            Body::Flow(chain) => {
                let mut joins = chain.steps.iter().skip(1).filter_map(|step| self.operator_of(step, true));
                let has_step_line = joins.any(|join| self.tokens[join].starts_line);
                let level = usize::from(has_step_line || self.tokens[operator + 1].starts_line);
                self.spaced(operator, 1);
                self.marks[operator + 1].level = level;
                self.chain(chain, level, false);
            }
        }
    }

    /// Step lines stand at `level`. So do arms, but those of a call on a step line stand one deeper.
    fn chain(&mut self, chain: &Chain, level: usize, is_arm: bool) {
        let mut arm_level = level;
        for (number, step) in chain.steps.iter().enumerate() {
            if let Some(operator) = self.operator_of(step, is_arm || number > 0) {
                self.spaced(operator, 2);
                (self.marks[operator].level, self.marks[operator + 2].level) = (level, level + 1);
                if self.tokens[operator].starts_line || self.tokens[operator + 2].starts_line {
                    arm_level = level + 1;
                }
            }
            self.step(step, arm_level);
        }
    }

    /// The first token of the `|>`, `->` or `=>` in front of a step.
    fn operator_of(&self, step: &Step, follows: bool) -> Option<usize> {
        match (&step.kind, step.call().and_then(|call| call.returned)) {
            (StepKind::Return(_) | StepKind::Finish { .. }, _) => Some(self.first(step.span)),
            (_, Some(arrow)) => Some(self.first(arrow)),
            _ if follows => {
                let mut at = self.first(step.span) - 1;
                // Annotations and a label stand between.
                while !self.spells(at, "|>") {
                    at = if self.tokens[at].kind == Kind::Close { self.tokens[at].partner } else { at } - 1;
                }
                Some(at)
            }
            _ => None,
        }
    }

    fn step(&mut self, step: &Step, arm_level: usize) {
        match &step.kind {
            StepKind::Call(call) => {
                self.call(call);
                call.arms.iter().for_each(|arm| self.arm(arm, arm_level));
            }
            StepKind::Jump { label, args } => self.arguments(self.after(label.span), args),
            StepKind::Group(chain) => self.chain(chain, 0, false),
            StepKind::Return(value) => self.expression(value),
            StepKind::Finish { branch, payload: Some(payload) } => {
                let start = self.after(branch.span);
                self.marks[start].space = Some(true);
                self.expression(payload);
            }
            StepKind::Finish { payload: None, .. } | StepKind::Discard => {}
        }
    }

    pub(super) fn call(&mut self, call: &Call) {
        self.annotations(&call.annotations);
        let last = self.after(call.span) - 1;
        if self.may_read_syntax(&call.callee) {
            self.keep(call.span);
        } else if self.tokens[last].kind == Kind::Close {
            self.arguments(self.tokens[last].partner, &call.args);
        }
        if let Some(block) = &call.block {
            self.block(call, block);
        }
        if let Some(bind) = &call.bind {
            self.colon(bind.tokens.range.start - 1);
        }
    }

    /// Whether spaces in the arguments may count: `.text` of a fragment shows where they stood.
    fn may_read_syntax(&self, callee: &Callee) -> bool {
        const BUILTINS: [&str; 5] = ["if", "for", "cond", "capture", "captured"];
        let Callee::Named(name) = callee else { return true };
        let key = &name.name.key;
        match &name.module {
            Some(module) => !module.text.starts_with("std/"),
            None if self.taking_syntax.contains(key) => true,
            None if self.declared.contains(&**key) || BUILTINS.contains(&&**key) => false,
            // It may be another block's, or come from a transform.
            None => self.in_rust || !self.taking_syntax.is_empty(),
        }
    }

    fn block(&mut self, call: &Call, block: &Snippet) {
        let open = block.range.start;
        let is_text = matches!(&call.callee, Callee::Named(callee) if callee.name.key.ends_with(".blk"));
        let entries = Parser::braces(block, Parser::entries).ok().filter(|_| !self.may_read_syntax(&call.callee));
        self.marks[open].space = Some(true);
        match entries {
            _ if is_text => self.marks[open].inside = Inside::Frozen,
            Some(entries) => {
                self.shape.add_tree(&entries);
                self.entries(&entries);
            }
            None => self.marks[open].inside = Inside::Kept,
        }
    }

    fn arm(&mut self, arm: &Arm, level: usize) {
        let marker = self.first(arm.span);
        // The short forms of a tap have no marker.
        let has_marker = self.tokens[marker].is_punct(arm.marker.symbol());
        if has_marker {
            self.marks[marker] = Mark { level, space: Some(true), inside: Inside::Koru };
            self.marks[marker + 1].space = Some(!matches!(arm.head, Head::CatchAll));
        }
        if let Some(pattern) = arm.pattern().filter(|pattern| pattern.tokens.first().opens(Delimiter::Brace)) {
            self.marks[pattern.tokens.range.start].space = Some(true);
        }
        if let Some(guard) = &arm.guard {
            self.spaced(arm.tokens.range.end, 1);
            self.marks[arm.tokens.range.end].level = level + 1;
            self.expression(guard);
        }
        self.chain(&arm.body, level + usize::from(has_marker), true);
    }

    /// Puts a space on both sides of the `length` tokens from `at`.
    pub(super) fn spaced(&mut self, at: usize, length: usize) {
        (self.marks[at].space, self.marks[at + length].space) = (Some(true), Some(true));
    }

    pub(super) fn spells(&self, at: usize, operator: &str) -> bool {
        let mut letters = operator.chars().zip(at..);
        letters.all(|(letter, at)| self.tokens.get(at).is_some_and(|token| token.is_punct(letter)))
    }

    pub(super) fn first(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| token.span.start < span.start)
    }

    pub(super) fn after(&self, span: Span) -> usize {
        self.tokens.partition_point(|token| token.span.start < span.end)
    }
}

fn takes_syntax(declaration: &Declaration) -> bool {
    let is_fragment =
        |kind: &TypeKind| matches!(kind, TypeKind::Named(name) if name.is("Expression") || name.is("Source"));
    declaration.params.iter().any(|param| is_fragment(&param.ty.kind))
}
