//! Keeps Rust names apart after steps or expressions have been moved into a flow.
//!
//! Koru's own bindings are ids, but one that Rust code mentions keeps its name, and Rust resolves names by nesting:
//!
//! ```text
//! | heavy count |> { log(count) }        the caller's arm
//! | heavy _ |> { count += 1 }            an observer in front of it, which means a Rust variable
//! ```
//!
//! A binding that would catch a name meant for something else is renamed, here to `count_7`.

use std::collections::BTreeSet;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, TokenStream, TokenTree};

use crate::ir::{
    Child, Expr, ExprKind, Flow, HostCode, HostPart, LocalId, Pattern, Program, Step, StepKind, Then, each_expr_mut,
    each_step_mut,
};
use crate::name::Name;
use crate::rust_code::mentions;

pub fn separate_names(program: &mut Program, flow: &mut Flow) {
    let mut finder = Finder { program, scope: flow.params.clone(), catching: BTreeSet::new() };
    finder.block(&[], &flow.steps);
    for local in finder.catching {
        let old = program[local].name.clone();
        let renaming = Renaming { new: format!("{}_{}", old.key, local.0), old: old.key };
        program[local].name = Name::new(&renaming.new, old.span);
        renaming.flow(flow, local);
    }
}

struct Finder<'p> {
    program: &'p Program,
    /// Innermost last.
    scope: Vec<LocalId>,
    catching: BTreeSet<LocalId>,
}

impl Finder<'_> {
    fn block(&mut self, bound: &[LocalId], block: &[Step]) {
        let outer = self.scope.len();
        self.scope.extend(bound);
        block.iter().for_each(|step| self.step(step));
        self.scope.truncate(outer);
    }

    fn step(&mut self, step: &Step) {
        match &step.kind {
            StepKind::Match { value, arms } => {
                self.expr(value);
                for arm in arms {
                    let outer = self.scope.len();
                    arm.pattern.clone().locals_mut(&mut |local| self.scope.push(*local));
                    arm.guard.iter().for_each(|guard| self.expr(guard));
                    self.block(&[], &arm.body);
                    self.scope.truncate(outer);
                }
            }
            StepKind::Scope { body, then, .. } => {
                self.block(&[], body);
                self.then(then);
            }
            StepKind::Call(call) => {
                call.args.iter().for_each(|arg| self.expr(&arg.value));
                call.pulses.iter().flatten().for_each(|arm| self.block(arm.payload.as_slice(), &arm.body));
                self.block(&[], &call.abandoned);
                self.then(&call.then);
            }
            _ => {
                let mut declared = Vec::new();
                step.declared(&mut |local| declared.push(*local));
                step.children(&mut |child| match child {
                    Child::Expr(expr) => self.expr(expr),
                    Child::Block(block) => self.block(&declared, block),
                });
                if !matches!(step.kind, StepKind::For(_) | StepKind::Loop { .. }) {
                    self.scope.append(&mut declared);
                }
            }
        }
    }

    fn then(&mut self, then: &Then) {
        then.arms.iter().for_each(|arm| self.block(arm.payload.as_slice(), &arm.body));
        self.scope.extend(then.result);
    }

    fn expr(&mut self, expr: &Expr) {
        expr.operands().iter().for_each(|operand| self.expr(operand));
        if let Some(read) = expr.as_local().filter(|&read| self.program[read].named && self.scope.contains(&read)) {
            let hides = |local: &&LocalId| {
                self.program[**local].named && self.program[**local].name.is(&self.program[read].name.key)
            };
            self.catching.extend(self.scope.iter().rev().take_while(|&&local| local != read).filter(hides));
        }
        let ExprKind::Host(code, _) = &expr.kind else { return };
        each_mention(&code.parts, &mut |word, _| {
            let is_alias = code.aliases.iter().any(|(name, _)| name.is(word));
            let alike = self
                .scope
                .iter()
                .rev()
                .filter(|&&local| self.program[local].named && self.program[local].name.is(word));
            self.catching.extend(alike.take_while(|local| !is_alias && !code.mentions.contains(local)));
        });
    }
}

/// Visits each name in `parts` that may be a variable, with the field that follows it if one does.
pub fn each_mention(parts: &[HostPart], visit: &mut impl FnMut(&str, Option<&Ident>)) {
    for part in parts {
        match part {
            HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => {
                mentions(tokens.clone(), &mut |word, _, field| visit(word, field))
            }
            HostPart::Group(_, _, inner) => each_mention(inner, visit),
            HostPart::Runtime | HostPart::Value(_) | HostPart::Place(_) | HostPart::Try(..) => {}
        }
    }
}

struct Renaming {
    old: Rc<str>,
    new: String,
}

impl Renaming {
    fn flow(&self, flow: &mut Flow, local: LocalId) {
        each_expr_mut(&mut flow.steps, &mut |expr| match &mut expr.kind {
            ExprKind::Host(code, _) if code.mentions.contains(&local) => {
                let HostCode { parts, .. } = Rc::make_mut(code);
                self.parts(parts);
            }
            _ => {}
        });
        each_step_mut(&mut flow.steps, &mut |step| match &mut step.kind {
            StepKind::Destructure { pattern, .. } => self.pattern(pattern, local),
            StepKind::Match { arms, .. } => arms.iter_mut().for_each(|arm| self.pattern(&mut arm.pattern, local)),
            _ => {}
        });
    }

    fn pattern(&self, pattern: &mut Pattern, local: LocalId) {
        match pattern {
            Pattern::Host(tokens, locals) if locals.contains(&local) => *tokens = self.tokens(tokens, Within::Code),
            Pattern::Fields(fields) => fields.iter_mut().for_each(|(_, inner)| self.pattern(inner, local)),
            _ => {}
        }
    }

    fn parts(&self, parts: &mut [HostPart]) {
        for part in parts {
            match part {
                HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => *tokens = self.tokens(tokens, Within::Code),
                HostPart::Group(_, _, inner) => self.parts(inner),
                HostPart::Runtime | HostPart::Value(_) | HostPart::Place(_) | HostPart::Try(..) => {}
            }
        }
    }

    fn tokens(&self, tokens: &TokenStream, within: Within) -> TokenStream {
        let trees: Vec<_> = tokens.clone().into_iter().collect();
        let mut renamed = Vec::new();
        for (at, tree) in trees.iter().enumerate() {
            let near = |offset: isize| at.checked_add_signed(offset).and_then(|at| trees.get(at));
            let is = |offset: isize, mark: char| matches!(near(offset), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
            match tree {
                TokenTree::Group(group) => {
                    let follows_type = matches!(near(-1), Some(TokenTree::Ident(name)) if is_type_name(name));
                    let inner = match group.delimiter() {
                        _ if is(-1, '!') => Within::Macro,
                        Delimiter::Brace if follows_type => Within::Fields,
                        _ => Within::Code,
                    };
                    let mut copy = Group::new(group.delimiter(), self.tokens(&group.stream(), inner));
                    copy.set_span(group.span());
                    renamed.push(copy.into());
                }
                TokenTree::Ident(name) if name.to_string().trim_start_matches("r#") == &*self.old => {
                    let is_field = within == Within::Fields && (near(-1).is_none() || is(-1, ','));
                    let is_shorthand = is_field && (near(1).is_none() || is(1, ','));
                    let is_path = is(-1, ':') && is(-2, ':') || is(1, ':') && (is(2, ':') || is_field);
                    let is_macro = is(1, '!') && !is(2, '=');
                    if is_shorthand {
                        renamed.extend([tree.clone(), Punct::new(':', Spacing::Alone).into()]);
                    }
                    let is_variable = !(is_path || is_macro || is(-1, '.') && !is(-2, '.'));
                    renamed.push(if is_variable { Ident::new(&self.new, name.span()).into() } else { tree.clone() });
                }
                TokenTree::Literal(literal) if within == Within::Macro => {
                    renamed.push(self.format_string(literal).into())
                }
                _ => renamed.push(tree.clone()),
            }
        }
        renamed.into_iter().collect()
    }

    fn format_string(&self, literal: &Literal) -> Literal {
        let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return literal.clone() };
        let Renaming { old, new } = self;
        let holes = |part: &str| {
            part.replace(&format!("{{{old}}}"), &format!("{{{new}}}"))
                .replace(&format!("{{{old}:"), &format!("{{{new}:"))
        };
        let mut renamed = Literal::string(&text.value().split("{{").map(holes).collect::<Vec<_>>().join("{{"));
        renamed.set_span(literal.span());
        renamed
    }
}

/// What a group of tokens is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Code,
    /// The braces of a struct literal or pattern.
    Fields,
    /// The arguments of a macro, where a string may be a format string.
    Macro,
}

fn is_type_name(name: &Ident) -> bool {
    let name = name.to_string();
    name.starts_with(char::is_uppercase) && (name.len() == 1 || name.contains(char::is_lowercase))
}
