//! `koru fmt`. It changes only white space, and keeps the author's line breaks:
//!
//! ```text
//! weigh( kg:3 )              weigh(kg: 3)
//!   |heavy w|>quote(w)       | heavy w |> quote(w)
//!    |price p->p*2               | price p -> p * 2
//! ```
//!
//! Columns carry meaning, so the result is parsed again and used only if it gives the same tree.

mod expressions;
mod plan;
mod shape;
mod writer;

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use koru_core::diagnostic::Diagnostic;
use koru_core::environment::Input;
use koru_core::source::{Sources, Span};
use koru_core::syntax::{self, Dialect, Parsed, Parser, Placement, Snippet, Token};

use self::plan::Plan;
use self::writer::{Margin, Writer};
use crate::failure::Unparsed;
use crate::{report, units};

/// The standard layout of `text`, which is the content of `path`.
pub fn file(text: &str, path: &Path) -> Result<String> {
    let body = text.trim_start_matches('\u{feff}');
    let pass = if units::is_rust(path) { rust_file } else { koru_file };
    let first = pass(body, path)?;
    ensure!(
        pass(&first.text, path).is_ok_and(|second| first.shapes == second.shapes),
        "`{}` is left as it is: the standard layout would change its meaning",
        path.display()
    );
    first.notes.iter().for_each(|note| report::note(note));
    // Outside its blocks, a Rust file is not ours to change.
    let mark = if units::is_rust(path) { &text[..text.len() - body.len()] } else { "" };
    Ok(format!("{mark}{}", first.text))
}

#[derive(Default)]
struct Formatted {
    text: String,
    /// A hash of the tree of the file, or of each block, before it was formatted.
    shapes: Vec<u64>,
    notes: Vec<String>,
}

fn koru_file(text: &str, path: &Path) -> Result<Formatted> {
    let text = text.replace("\r\n", "\n");
    let mut sources = Sources::default();
    let source = sources.add_text(path.into(), text.as_str().into());
    let (tokens, plan) = planned(syntax::lex(&text, source, Dialect::File, Placement::Trusted), &sources, "")?;
    let places: Vec<_> = tokens.list().iter().map(|token| token.span.range()).collect();
    let margin = Margin { outer: "", inner: String::new(), step: "    ", newline: "\n" };
    let written = Writer::new(&text, tokens.list(), &places, &plan, margin).file();
    Ok(Formatted { text: written, shapes: vec![plan.shape], notes: Vec::new() })
}

fn rust_file(text: &str, path: &Path) -> Result<Formatted> {
    let (mut formatted, mut done) = (Formatted::default(), 0);
    for found in units::rust_blocks(text, path)? {
        let whole = found.group.span().byte_range();
        // A block inside another is part of a Rust step, which stays as it is.
        let Input::Block { block, .. } = &found.input else { continue };
        if found.templated || whole.start < done {
            continue;
        }
        let mut sources = Sources::default();
        let (tokens, plan) = planned(syntax::read_block(block, &mut sources), &sources, text)?;
        formatted.shapes.push(plan.shape);
        if tokens.tokens.placement != Placement::Trusted {
            let place = format!("{}:{}", path.display(), found.group.span().start().line);
            let reason = "it has code on its opening line, or mixes tabs and spaces";
            formatted.notes.push(format!("the block at {place} is left as it is: {reason}"));
            continue;
        }
        let place = |token: &Token| bytes_of(token.span, &sources);
        let places: Vec<_> = tokens.list().iter().map(place).collect();
        let inside = whole.start + 1..whole.end - 1;
        formatted.text += &text[done..inside.start];
        formatted.text +=
            &Writer::new(text, tokens.list(), &places, &plan, margin_of(text, &inside)).block(inside.clone());
        done = inside.end;
    }
    formatted.text += &text[done..];
    Ok(formatted)
}

fn bytes_of(token: Span, sources: &Sources) -> Range<usize> {
    sources.rust_span(token).byte_range()
}

/// A block is indented one step from the line that opens it, with the tabs and line ends that its file uses.
fn margin_of<'t>(text: &'t str, inside: &Range<usize>) -> Margin<'t> {
    let outer = writer::indentation(text[..inside.start].rsplit('\n').next().unwrap_or_default());
    let mut lines = text[inside.clone()].lines().skip(1).filter(|line| !line.trim().is_empty());
    let step = if lines.next().is_some_and(|line| line.starts_with('\t')) { "\t" } else { "    " };
    let newline = if text[inside.clone()].contains("\r\n") { "\r\n" } else { "\n" };
    Margin { outer, inner: format!("{outer}{step}"), step, newline }
}

/// Parses `tokens` and decides their layout, or says why they do not parse.
fn planned(tokens: Parsed<Snippet>, sources: &Sources, rust_text: &str) -> Result<(Snippet, Plan)> {
    let refuse = |faults: &[Diagnostic]| Unparsed(report::render_all(faults, sources, rust_text));
    let tokens = tokens.map_err(|fault| refuse(&[*fault]))?;
    let mut faults = Vec::new();
    let unit = Parser::unit(&tokens, &mut faults);
    if !faults.is_empty() {
        return Err(refuse(&faults).into());
    }
    let plan = Plan::of(&unit, &tokens);
    Ok((tokens, plan))
}
