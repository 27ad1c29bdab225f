//! Zig's errors in the body of a proc, put back where the user wrote it.

use std::ops::Range;

use proc_macro2::{LineColumn, TokenStream, TokenTree};

use super::Unit;
use crate::diagnostic::Diagnostic;
use crate::source::{Content, Sources, Span};

/// A proc in the text of a unit.
#[derive(Clone, Debug)]
pub struct Origin {
    pub tor: String,
    /// The body as it was written, with its brackets or quotes.
    pub span: Span,
    /// What stands between those.
    pub body: String,
    /// The bytes of its whole function in the unit.
    pub function: Range<usize>,
    /// Where each token starts, in the unit and in `body`.
    pub tokens: Vec<(usize, usize)>,
}

/// One error of Zig's. Without an `offset` in the body, it is about the proc as a whole.
struct Complaint<'u> {
    origin: &'u Origin,
    offset: Option<usize>,
    message: &'u str,
    notes: Vec<&'u str>,
}

impl Unit {
    /// Whether Zig's `log` has an error in one of the procs.
    pub fn is_blamed(&self, log: &str) -> bool {
        !self.complaints(log).is_empty()
    }

    /// The errors that Zig's `log` has in the procs. `block` is the tokens of the `koru!`, if there is one.
    pub fn diagnostics(&self, log: &str, sources: &mut Sources, block: &TokenStream) -> Vec<Diagnostic> {
        let diagnose = |Complaint { origin, offset, message, notes }: Complaint<'_>| {
            let span = offset.map_or(origin.span, |offset| origin.span_at(offset, sources, block));
            let line = offset.map(|offset| sources.position(origin.span).line + origin.body[..offset].matches('\n').count());
            // Rust cannot point into a raw string.
            let place = line.filter(|_| span == origin.span).map_or(String::new(), |line| format!(", on line {line}"));
            let help = if notes.is_empty() { format!("correct the Zig of `{}`", origin.tor) } else { notes.join("; ") };
            Diagnostic::error("KORU332", span, format!("Zig refuses this{place}: {message}"), help)
        };
        self.complaints(log).into_iter().map(diagnose).collect()
    }

    /// An error is a line `file:line:column: error: message`. Its notes, and the calls that led to it, follow.
    fn complaints<'u>(&'u self, log: &'u str) -> Vec<Complaint<'u>> {
        let lines: Vec<_> = log.lines().collect();
        let errors = lines.chunk_by(|_, next| said(next, "error").is_none());
        let complaint = |error: &[&'u str]| {
            let (origin, offset) = error.iter().find_map(|line| self.locate(line))?;
            let notes = error.iter().filter_map(|line| said(line, "note")).filter(|note| !note.ends_with(" here"));
            Some(Complaint { origin, offset, message: said(error[0], "error")?, notes: notes.collect() })
        };
        errors.filter_map(complaint).collect()
    }

    fn locate(&self, line: &str) -> Option<(&Origin, Option<usize>)> {
        let (_, position) = line.split_once(&format!("{}:", self.file_name()))?;
        let mut numbers = position.split(':').map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1));
        let (line, column) = (numbers.next()??, numbers.next()??);
        let at = self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
        let origin = self.procs.iter().find(|origin| origin.function.contains(&at))?;
        let token = origin.tokens.windows(2).find(|pair| (pair[0].0..pair[1].0).contains(&at));
        Some((origin, token.map(|pair| pair[0].1)))
    }
}

/// The message of a line that reports an error or a note. Zig also quotes source lines, which may look like one.
fn said<'l>(line: &'l str, kind: &str) -> Option<&'l str> {
    let (place, message) = line.split_once(&format!(": {kind}: "))?;
    (place.contains(".zig:") && place.ends_with(|last: char| last.is_ascii_digit())).then_some(message)
}

impl Origin {
    /// The token that starts at `offset` of the body, or else the whole body.
    fn span_at(&self, offset: usize, sources: &mut Sources, block: &TokenStream) -> Span {
        let before = &self.body[..offset];
        let (lines, last_line) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap_or_default());
        if let Content::Text { text, .. } = &sources.get(self.span.source).content {
            let written = &text[self.span.range()];
            let inside = written.find(['{', '"']).map_or(0, |bracket| bracket + 1);
            // The body has lost its carriage returns.
            let skipped: usize = written[inside..].split_inclusive('\n').take(lines).map(str::len).sum();
            let start = self.span.start + (inside + skipped + last_line.len()) as u32;
            let end = self.tokens.iter().map(|token| token.1).find(|&next| next > offset).unwrap_or(offset);
            let token = Span { start, end: start + (end - offset) as u32, ..self.span };
            return if text.get(token.range()).is_some() { token } else { self.span };
        }
        let bracket = sources.position(self.span);
        let column = last_line.chars().count() + if lines == 0 { bracket.column } else { 0 };
        let token = token_at(block.clone(), LineColumn { line: bracket.line + lines, column });
        token.map_or(self.span, |token| sources.add_token(token, self.span))
    }
}

fn token_at(mut tokens: TokenStream, at: LineColumn) -> Option<proc_macro2::Span> {
    loop {
        match tokens.into_iter().find(|tree| tree.span().start() <= at && at < tree.span().end())? {
            TokenTree::Group(group) if group.span_open().start() == at => return Some(group.span_open()),
            TokenTree::Group(group) if group.span_close().start() == at => return Some(group.span_close()),
            TokenTree::Group(group) => tokens = group.stream(),
            TokenTree::Literal(text) if text.span().start() != at => return None,
            leaf => return Some(leaf.span()),
        }
    }
}
