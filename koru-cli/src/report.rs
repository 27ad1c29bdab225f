//! Prints diagnostics to standard error in rustc's style. Colours reach only a terminal.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use koru_core::diagnostic::Diagnostic;
use koru_core::source::{Content, Sources, Span};

use crate::failure::{Refused, Unparsed};

/// More than this many are only counted.
const SHOWN: usize = 100;
/// A line of more bytes is slow to lay out, so only its place is given.
const LONGEST_LINE: usize = 10_000;

/// `rust_text` is the Rust file that any blocks among `sources` stand in.
pub fn diagnostics(diagnostics: &[Diagnostic], sources: &Sources, rust_text: &str) {
    print(&render_all(diagnostics, sources, rust_text));
}

pub fn render_all(diagnostics: &[Diagnostic], sources: &Sources, rust_text: &str) -> String {
    let shown = diagnostics.iter().take(SHOWN).map(|diagnostic| render(diagnostic, sources, rust_text) + "\n\n");
    let rest = diagnostics.len().saturating_sub(SHOWN);
    shown.chain((rest > 0).then(|| noted(&format!("{rest} more are not shown")))).collect()
}

/// The text of a diagnostic, with colour codes.
fn render(diagnostic: &Diagnostic, sources: &Sources, rust_text: &str) -> String {
    let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
    let at = |span: Span| {
        let source = sources.get(span.source);
        match (&source.content, sources.rust_spans(span)) {
            (Content::Text { text, .. }, _) => excerpt(&source.path, text, span.range()),
            (Content::Tokens(_), ends) => {
                let bytes = ends.map_or(0..0, |(first, last)| first.byte_range().start..last.byte_range().end);
                excerpt(&source.path, rust_text, bytes)
            }
        }
    };
    let help = (!diagnostic.help.is_empty()).then(|| Level::HELP.message(plain(&diagnostic.help)));
    let fault =
        level.primary_title(&diagnostic.message).id(diagnostic.code).element(at(diagnostic.span)).elements(help);
    let notes = diagnostic.notes.iter().map(|(span, text)| Level::NOTE.secondary_title(plain(text)).element(at(*span)));
    Renderer::styled().render(&std::iter::once(fault).chain(notes).collect::<Vec<_>>())
}

/// The fault of a Rust file that is not even a run of tokens.
pub fn unlexable(file: &Path, text: &str, span: proc_macro2::Span) -> Unparsed {
    let title = Level::ERROR.primary_title("Rust cannot split this file into tokens").id("PARSE001");
    let help = Level::HELP.message("close each bracket and quote; put free text in a raw string");
    Unparsed(lines(title.element(excerpt(file, text, span.byte_range())).element(help)))
}

/// Prints whatever has not been said yet about a failure.
pub fn error(error: &anyhow::Error) {
    if let Some(Unparsed(diagnostics)) = error.downcast_ref() {
        print(diagnostics);
    } else if !error.is::<Refused>() {
        print(&lines(Group::with_title(Level::ERROR.secondary_title(format!("{error:#}")))));
    }
}

pub fn note(text: &str) {
    print(&noted(text));
}

fn noted(text: &str) -> String {
    lines(Group::with_title(Level::NOTE.primary_title(text)))
}

fn lines(group: Group<'_>) -> String {
    Renderer::styled().render(&[group]) + "\n"
}

/// If standard error is closed, there is nowhere left to complain.
fn print(text: &str) {
    drop(anstream::stderr().write_all(text.as_bytes()));
}

/// Keeps control characters from the user's text off the terminal.
fn plain(text: &str) -> String {
    annotate_snippets::normalize_untrusted_str(text)
}

/// The line on which `bytes` start, with their part of it underlined.
fn excerpt<'t>(path: &Path, text: &'t str, bytes: Range<usize>) -> Element<'t> {
    let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let (before, after) = text.split_at(boundary(bytes.start));
    let lead = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    let rest = after.lines().next().unwrap_or_default();
    let line = &text[before.len() - lead.len()..before.len() + rest.len()];
    let length = boundary(bytes.end).saturating_sub(before.len()).min(rest.len());
    let (path, number) = (path.display().to_string(), before.matches('\n').count() + 1);
    if line.len() > LONGEST_LINE {
        return Origin::path(path).line(number).char_column(lead.chars().count() + 1).into();
    }
    let fault = AnnotationKind::Primary.span(lead.len()..lead.len() + length);
    Snippet::source(line).path(path).line_start(number).annotation(fault).into()
}
