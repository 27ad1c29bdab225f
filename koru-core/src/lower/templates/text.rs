//! The characters of a template, as a string literal or a block spells them.

use crate::diagnostic::Diagnostic;
use crate::source::{Content, Sources, Span};
use crate::syntax::{Dialect, Kind, Letter, Parsed, Quoted, Snippet};

/// A template before its holes and tags are found.
pub struct Text {
    pub letters: Vec<Letter>,
    pub dialect: Dialect,
    /// The Rust span that names in its holes take.
    pub hygiene: proc_macro2::Span,
    token: Span,
    /// The bytes of the source that [`Letter::at`] counts in, where the source has them.
    bytes: Option<std::ops::Range<usize>>,
}

impl Text {
    /// The template that the string literal at the start of `literal` spells.
    pub fn quoted(quoted: &Quoted, literal: &Snippet, sources: &Sources) -> Text {
        Text {
            letters: quoted.letters().unwrap_or_default(),
            ..Text::empty(&quoted.body, quoted.offset, literal, sources)
        }
    }

    /// The template that `block` spells, and whether it stands on one line. Backslashes count only with `escapes`.
    pub fn block(block: &Snippet, escapes: bool, sources: &Sources) -> Parsed<(Text, bool)> {
        let token = block.first();
        let (body, offset) = match &token.kind {
            Kind::Text => (Some(token.text.to_string()), 1),
            Kind::Str(quoted) => (block.free_text(), quoted.offset),
            _ => (block.free_text(), 1),
        };
        let Some(body) = body else {
            let help = "write the block as a raw string, `r#\"...\"#`";
            return Err(
                Diagnostic::error("PARSE001", token.span, "rustc does not give the text of this block", help).into()
            );
        };
        let mut text = Text::empty(&body, offset, block, sources);
        let below = body.split_once('\n').filter(|(first, _)| first.trim().is_empty()).map(|(_, below)| below);
        match below {
            Some(below) => {
                for line in dedented(below) {
                    text.push(line, &body, escapes)?;
                    let at = offset_in(&body, line) + line.len();
                    text.letters.push(Letter { value: '\n', escaped: false, at });
                }
            }
            None => text.push(body.trim(), &body, escapes)?,
        }
        Ok((text, below.is_none()))
    }

    fn empty(body: &str, offset: usize, written: &Snippet, sources: &Sources) -> Text {
        let token = written.first().span;
        let start = token.start as usize + offset;
        let bytes = Some(start..start + body.len()).filter(|bytes| match &sources.get(token.source).content {
            Content::Text { text, .. } => text.get(bytes.clone()) == Some(body),
            Content::Tokens(_) => false,
        });
        let hygiene = Snippet::rust_span(&written.tokens, written.range.start);
        Text { letters: Vec::new(), dialect: written.tokens.dialect, hygiene, token, bytes }
    }

    /// Adds `part`, which lies in `body`.
    fn push(&mut self, part: &str, body: &str, escapes: bool) -> Parsed<()> {
        let start = offset_in(body, part);
        let letters = Quoted { body: part.into(), raw: !escapes, offset: 0 }.letters().map_err(|at| {
            let help = r"write `\\` for a backslash, or an escape such as `\n`, `\t` or `\u{e9}`";
            Diagnostic::error(
                "PARSE001",
                self.span_of_bytes(start + at, Some(start + at + 1)),
                "this is not an escape",
                help,
            )
        })?;
        self.letters.extend(letters.into_iter().map(|letter| Letter { at: start + letter.at, ..letter }));
        Ok(())
    }

    /// Where these letters are written, or else the whole template.
    pub fn span(&self, letters: std::ops::Range<usize>) -> Span {
        let at = |index: usize| self.letters.get(index).map(|letter| letter.at);
        at(letters.start).map_or(self.token, |start| self.span_of_bytes(start, at(letters.end)))
    }

    fn span_of_bytes(&self, start: usize, end: Option<usize>) -> Span {
        let Some(bytes) = &self.bytes else { return self.token };
        let end = end.map_or(bytes.end, |end| bytes.start + end);
        Span { start: (bytes.start + start) as u32, end: end as u32, ..self.token }
    }

    pub fn string(&self, letters: std::ops::Range<usize>) -> String {
        self.letters[letters].iter().map(|letter| letter.value).collect()
    }
}

/// The lines of a block without their common indentation. What stands before the closing brace is no line.
fn dedented(below: &str) -> impl Iterator<Item = &str> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let is_blank = move |line: &str| indent(line) == line.len();
    let closing = below.rfind('\n').map_or(0, |at| at + 1);
    let lines = if is_blank(&below[closing..]) { &below[..closing] } else { below }.lines();
    let margin = lines.clone().filter(|line| !is_blank(line)).map(indent).min().unwrap_or(0);
    lines.map(move |line| &line[if is_blank(line) { line.len() } else { margin }..])
}

fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}
