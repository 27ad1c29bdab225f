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

/// One error of Zig's. Without the bytes of a `token` of the body, it is about the proc as a whole.
struct Complaint<'u> {
    origin: &'u Origin,
    token: Option<Range<usize>>,
    message: &'u str,
    notes: Vec<&'u str>,
}

impl Unit {
    /// Whether Zig's `log` has an error in one of the procs.
    pub fn is_blamed(&self, log: &str) -> bool {
        !self.complaints(log).is_empty()
    }

    /// The errors that Zig's `log` has in the procs of a program.
    pub fn diagnostics(&self, log: &str, sources: &Sources) -> Vec<Diagnostic> {
        self.complaints(log).iter().map(|complaint| complaint.diagnostic(complaint.in_text(sources), sources)).collect()
    }

    /// The same for a `koru!`, which has the tokens `block`.
    pub(super) fn block_diagnostics(&self, log: &str, sources: &mut Sources, block: &TokenStream) -> Vec<Diagnostic> {
        let diagnose = |complaint: &Complaint<'_>| {
            let token = complaint.in_text(sources).or_else(|| complaint.in_block(sources, block));
            complaint.diagnostic(token, sources)
        };
        self.complaints(log).iter().map(diagnose).collect()
    }

    /// An error is a line `file:line:column: error: message`. Its notes, and the calls that led to it, follow.
    fn complaints<'u>(&'u self, log: &'u str) -> Vec<Complaint<'u>> {
        let lines: Vec<_> = log.lines().collect();
        let errors = lines.chunk_by(|_, next| said(next, "error").is_none());
        let complaint = |error: &[&'u str]| {
            let (origin, token) = error.iter().find_map(|line| self.locate(line))?;
            let notes = error.iter().filter_map(|line| said(line, "note")).filter(|note| !note.ends_with(" here"));
            Some(Complaint { origin, token, message: said(error[0], "error")?, notes: notes.collect() })
        };
        let mut complaints: Vec<_> = errors.filter_map(complaint).collect();
        complaints.sort_by_key(|complaint| (complaint.origin.span, complaint.token.as_ref().map(|token| token.start)));
        complaints
    }

    fn locate(&self, line: &str) -> Option<(&Origin, Option<Range<usize>>)> {
        let (_, position) = line.split_once(&format!("{}:", self.file_name()))?;
        let mut numbers = position.split(':').map(|number| number.trim().parse::<usize>().ok()?.checked_sub(1));
        let (line, column) = (numbers.next()??, numbers.next()??);
        let at = self.text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
        let origin = self.procs.iter().find(|origin| origin.function.contains(&at))?;
        let token = origin.tokens.windows(2).find(|pair| (pair[0].0..pair[1].0).contains(&at));
        Some((origin, token.map(|pair| pair[0].1..pair[1].1)))
    }
}

/// The message of a line that reports an error or a note. Zig also quotes source lines, which may look like one.
fn said<'l>(line: &'l str, kind: &str) -> Option<&'l str> {
    let (place, message) = line.split_once(&format!(": {kind}: "))?;
    (place.contains(".zig:") && place.ends_with(|last: char| last.is_ascii_digit())).then_some(message)
}

impl Complaint<'_> {
    fn diagnostic(&self, token: Option<Span>, sources: &Sources) -> Diagnostic {
        let Complaint { origin, message, notes, .. } = self;
        // The user did not write the error set of the function.
        let message = message.replace("'anyerror!", "'");
        // Rust cannot point into a raw string.
        let line =
            self.position().filter(|_| token.is_none()).map(|(lines, _)| sources.position(origin.span).line + lines);
        let place = line.map_or(String::new(), |line| format!(", on line {line}"));
        let help = if notes.is_empty() { format!("correct the Zig of `{}`", origin.tor) } else { notes.join("; ") };
        Diagnostic::error("KORU332", token.unwrap_or(origin.span), format!("Zig refuses this{place}: {message}"), help)
    }

    /// How many lines of the body come before it, and what stands before it on its own.
    fn position(&self) -> Option<(usize, &str)> {
        let before = &self.origin.body[..self.token.as_ref()?.start];
        Some((before.matches('\n').count(), before.rsplit('\n').next()?))
    }

    fn in_text(&self, sources: &Sources) -> Option<Span> {
        let (body, (lines, before)) = (self.origin.span, self.position()?);
        let Content::Text { text, .. } = &sources.get(body.source).content else { return None };
        let written = text.get(body.range())?;
        let inside = written.find(['{', '"']).map_or(0, |bracket| bracket + 1);
        // The file may have carriage returns, which the body has lost.
        let skipped: usize = written[inside..].split_inclusive('\n').take(lines).map(str::len).sum();
        let start = body.start + (inside + skipped + before.len()) as u32;
        let token = Span { start, end: start + self.token.as_ref()?.len() as u32, ..body };
        text.get(token.range()).map(|_| token)
    }

    fn in_block(&self, sources: &mut Sources, block: &TokenStream) -> Option<Span> {
        let (bracket, (lines, before)) = (sources.position(self.origin.span), self.position()?);
        let column = before.chars().count() + if lines == 0 { bracket.column } else { 0 };
        let token = token_at(block.clone(), LineColumn { line: bracket.line + lines, column })?;
        Some(sources.add_token(token, self.origin.span))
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
