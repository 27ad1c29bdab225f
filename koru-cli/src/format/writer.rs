//! Writes the tokens out again as planned, with the comments and attributes that lay between them.

use std::ops::Range;

use koru_core::syntax::{Kind, Token};
use proc_macro2::Delimiter;

use super::plan::{Inside, Plan};

/// How lines begin and end.
pub struct Margin<'t> {
    /// Before the closing brace of a block.
    pub outer: &'t str,
    /// Before an item.
    pub inner: String,
    pub step: &'t str,
    pub newline: &'t str,
}

pub struct Writer<'t> {
    text: &'t str,
    tokens: &'t [Token],
    /// The bytes of each token in `text`.
    places: &'t [Range<usize>],
    plan: &'t Plan,
    margin: Margin<'t>,
    out: String,
    /// The indentation of the line being written.
    indent: String,
    /// For each open bracket, the indentation of the line that it stands on.
    open: Vec<String>,
}

impl<'t> Writer<'t> {
    pub fn new(
        text: &'t str,
        tokens: &'t [Token],
        places: &'t [Range<usize>],
        plan: &'t Plan,
        margin: Margin<'t>,
    ) -> Self {
        let indent = margin.outer.into();
        Writer { text, tokens, places, plan, margin, out: String::new(), indent, open: Vec::new() }
    }

    pub fn file(mut self) -> String {
        let lead = match self.places.first() {
            Some(first) => format!("\n{}", &self.text[..first.start]),
            None => format!("\n{}\n", self.text),
        };
        self.line_break(&lead, String::new(), "");
        if let Some(last) = self.places.last() {
            self.all_tokens();
            self.line_break(&format!("{}\n", &self.text[last.end..]), String::new(), "");
        }
        let body = self.out.trim_matches('\n');
        if body.is_empty() { String::new() } else { format!("{body}\n") }
    }

    /// What stands between the braces of a block, which is at `inside`.
    pub fn block(mut self, inside: Range<usize>) -> String {
        let (Some(first), Some(last)) = (self.places.first(), self.places.last()) else {
            return self.text[inside].into();
        };
        let inner = self.margin.inner.clone();
        self.gap(inside.start..first.start, true, inner.clone(), &inner);
        self.all_tokens();
        self.gap(last.end..inside.end, true, self.margin.outer.into(), &inner);
        self.out
    }

    fn all_tokens(&mut self) {
        let mut at = 0;
        while at < self.tokens.len() {
            if at > 0 {
                self.gap_before(at);
            }
            self.out += &self.text[self.places[at].clone()];
            let partner = self.tokens[at].partner;
            at = match (&self.tokens[at].kind, self.plan.marks[at].inside) {
                (Kind::Open(_), Inside::Koru) => {
                    self.open.push(self.indent.clone());
                    at
                }
                (Kind::Open(_), Inside::Kept) => {
                    self.kept(at + 1..partner + 1);
                    partner
                }
                (Kind::Open(_), Inside::Frozen) => {
                    self.out += &self.text[self.places[at].end..self.places[partner].end];
                    partner
                }
                (Kind::Close, _) => {
                    self.indent = self.open.pop().unwrap_or_default();
                    at
                }
                _ => at,
            } + 1;
        }
    }

    fn gap_before(&mut self, at: usize) {
        let Margin { inner, step, .. } = &self.margin;
        let base = self.open.last().map_or(inner.clone(), |outer| format!("{outer}{step}"));
        let inside = base + &step.repeat(self.plan.marks[at].level);
        let closer = self.open.last().filter(|_| self.tokens[at].kind == Kind::Close);
        self.gap(self.between(at), self.wants_space(at), closer.unwrap_or(&inside).clone(), &inside);
    }

    fn between(&self, at: usize) -> Range<usize> {
        self.places[at - 1].end..self.places[at].start
    }

    fn wants_space(&self, at: usize) -> bool {
        let (before, token) = (&self.tokens[at - 1], &self.tokens[at]);
        match (&before.kind, &token.kind) {
            (Kind::Open(_), Kind::Close) | (_, Kind::Punct(',' | ';')) => false,
            (Kind::Open(delimiter), _) => *delimiter == Delimiter::Brace,
            (_, Kind::Close) => &*token.text == "}",
            (Kind::Punct(',' | ';'), _) => true,
            _ => self.plan.marks[at].space.unwrap_or(!self.between(at).is_empty()),
        }
    }

    /// Writes what lies between two tokens. If it breaks the line, the next token gets `indent`.
    fn gap(&mut self, bytes: Range<usize>, space: bool, indent: String, comment_indent: &str) {
        let gap = &self.text[bytes];
        if gap.contains('\n') {
            self.line_break(gap, indent, comment_indent);
        } else if !gap.trim().is_empty() {
            self.out += gap;
        } else if space {
            self.out.push(' ');
        }
    }

    fn line_break(&mut self, gap: &str, indent: String, comment_indent: &str) {
        let newline = self.margin.newline;
        let (trailing, rest) = gap.split_once('\n').unwrap_or((gap, ""));
        let (lines, prefix) = rest.split_at(rest.rfind('\n').map_or(0, |at| at + 1));
        if gap.split('\n').all(is_self_contained) {
            self.out.extend([if trailing.trim().is_empty() { "" } else { " " }, comment(trailing), newline]);
            let mut lines: Vec<_> = lines.lines().map(comment).collect();
            lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
            for line in lines {
                self.out.extend([if line.is_empty() { "" } else { comment_indent }, line, newline]);
            }
            self.out.extend([&indent, prefix.trim_start()]);
        } else if prefix.trim().is_empty() {
            self.out.extend([trailing, "\n", lines, &indent]);
        } else {
            self.out += gap;
        }
        self.indent = indent;
    }

    /// Copies `tokens`, which end in a closing bracket. Their lines keep their order of columns.
    fn kept(&mut self, tokens: Range<usize>) {
        let (outer, closer) = (self.indent.clone(), tokens.end - 1);
        let old_indent = |at: usize| Some(indentation(self.text[self.between(at)].rsplit_once('\n')?.1).len());
        let least = (tokens.start..closer).filter_map(old_indent).min().unwrap_or(usize::MAX);
        for at in tokens {
            let mut lines = self.text[self.between(at)].split('\n').peekable();
            self.out += lines.next().unwrap_or_default();
            while let Some(line) = lines.next() {
                let is_last = lines.peek().is_none();
                self.out.push('\n');
                if line.trim().is_empty() && !is_last {
                    self.out += line.trim_start_matches([' ', '\t']);
                } else if is_last && at == closer {
                    self.out.extend([&outer, line.trim_start()]);
                } else {
                    self.out.extend([&outer, self.margin.step, &line[least.min(indentation(line).len())..]]);
                }
            }
            self.out += &self.text[self.places[at].clone()];
        }
    }
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A line between tokens without the white space around it. In documentation, spaces at the end are Markdown.
fn comment(line: &str) -> &str {
    let line = line.trim_start().trim_end_matches('\r');
    if line.starts_with("///") { line } else { line.trim_end() }
}

/// Whether a line between tokens is no part of a longer comment or attribute, and so can move alone.
fn is_self_contained(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with("//") || line.starts_with("#[") && line.ends_with(']')
}
