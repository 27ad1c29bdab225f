//! Zig text while it is being written.

use std::collections::HashSet;
use std::fmt;

use crate::ir::TorId;

/// Deeper code is not indented further, so that the size of the text stays linear.
const DEEPEST_INDENT: usize = 32;

/// Statements or declarations.
#[derive(Default)]
pub struct Code(Vec<Node>);

enum Node {
    Line(String),
    /// Zig refuses a name that is never used, so this line stands only if `name` turns out to be one.
    Discard {
        name: String,
        line: String,
    },
    Indented(Code),
    /// The tokens of the body of a proc, which keep their layout.
    Verbatim(TorId, Vec<String>),
}

#[derive(Default)]
pub struct Rendered {
    pub text: String,
    /// For each proc, where each token of its body starts, and where the last one ends.
    pub bodies: Vec<(TorId, Vec<usize>)>,
}

impl Code {
    pub fn line(&mut self, line: impl Into<String>) {
        self.0.push(Node::Line(line.into()));
    }

    pub fn discard(&mut self, name: &str, is_variable: bool) {
        let line = format!("_ = {}{name};", if is_variable { "&" } else { "" });
        self.0.push(Node::Discard { name: name.into(), line });
    }

    pub fn verbatim(&mut self, tor: TorId, tokens: Vec<String>) {
        self.0.push(Node::Verbatim(tor, tokens));
    }

    pub fn indented(&mut self, inner: Code) {
        self.0.push(Node::Indented(inner));
    }

    /// `head {`, then `inner`, then `}tail`.
    pub fn braced(&mut self, head: &str, inner: Code, tail: &str) {
        let head = if head.is_empty() { "{".into() } else { format!("{head} {{") };
        if inner.is_empty() {
            return self.line(format!("{head}}}{tail}"));
        }
        self.line(head);
        self.indented(inner);
        self.line(format!("}}{tail}"));
    }

    pub fn append(&mut self, more: Code) {
        self.0.extend(more.0);
    }

    /// Appends `more` after a blank line.
    pub fn paragraph(&mut self, more: Code) {
        if !self.is_empty() && !more.is_empty() {
            self.line("");
        }
        self.append(more);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops the discards of the names in `used`, and keeps the others for good.
    pub fn settle(&mut self, used: &HashSet<String>) {
        self.0.retain_mut(|node| {
            match node {
                Node::Discard { name, .. } if used.contains(name) => return false,
                Node::Discard { line, .. } => *node = Node::Line(std::mem::take(line)),
                Node::Indented(inner) => inner.settle(used),
                Node::Line(_) | Node::Verbatim(..) => {}
            }
            true
        });
    }

    pub fn render(&self, depth: usize, out: &mut Rendered) {
        for node in &self.0 {
            match node {
                Node::Line(line) | Node::Discard { line, .. } => {
                    let indent = if line.is_empty() { 0 } else { depth.min(DEEPEST_INDENT) };
                    out.text.extend(std::iter::repeat_n("    ", indent).chain([&**line, "\n"]));
                }
                Node::Indented(inner) => inner.render(depth + 1, out),
                Node::Verbatim(tor, tokens) => {
                    let mut starts = vec![out.text.len()];
                    for token in tokens {
                        out.text.push_str(token);
                        starts.push(out.text.len());
                    }
                    out.text.push('\n');
                    out.bodies.push((*tor, starts));
                }
            }
        }
    }
}

/// A Zig expression.
#[derive(Clone)]
pub struct Term {
    text: String,
    binding: Binding,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Binary,
    Prefix,
    Postfix,
}

impl Term {
    /// A name, a call or anything else that a suffix may follow.
    pub fn atom(text: impl Into<String>) -> Term {
        Term { text: text.into(), binding: Binding::Postfix }
    }

    /// It starts with an operator or `try`, or is a braced literal.
    pub fn prefixed(text: impl Into<String>) -> Term {
        Term { text: text.into(), binding: Binding::Prefix }
    }

    pub fn unary(operator: &str, operand: &Term) -> Term {
        Term::prefixed(format!("{operator}{}", operand.at(Binding::Postfix)))
    }

    pub fn binary(left: &Term, operator: &str, right: &Term) -> Term {
        let text = format!("{} {operator} {}", left.at(Binding::Prefix), right.at(Binding::Prefix));
        Term { text, binding: Binding::Binary }
    }

    pub fn conditional(condition: &Term, then: &Term, otherwise: &Term) -> Term {
        let text = format!("if ({condition}) {} else {otherwise}", then.at(Binding::Prefix));
        Term { text, binding: Binding::Binary }
    }

    pub fn suffixed(&self, suffix: &str) -> Term {
        Term::atom(self.at(Binding::Postfix) + suffix)
    }

    pub fn address(&self) -> Term {
        match self.text.strip_suffix(".*") {
            Some(pointer) if self.binding == Binding::Postfix => Term::atom(pointer),
            _ => Term::unary("&", self),
        }
    }

    fn at(&self, needed: Binding) -> String {
        if self.binding >= needed { self.text.clone() } else { format!("({})", self.text) }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn commas<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `{ a, b }`, or `{}`.
pub fn braces<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let list = commas(items);
    if list.is_empty() { "{}".into() } else { format!("{{ {list} }}") }
}

/// A string literal. Whatever is not printable ASCII is escaped, so it cannot end the line or the literal.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' | '\n' | '\r' | '\t' => letter.escape_default().to_string(),
        ' '..='~' => letter.to_string(),
        _ => letter.escape_unicode().to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
