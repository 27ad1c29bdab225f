//! The inputs of one compilation, and positions in them.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

/// Names one [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(pub u32);

/// A stretch of a source: bytes of a text, or token numbers of a Rust block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        if self.source == last.source { Span { end: last.end.max(self.end), ..self } } else { self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A `.k` file, a library module or a `koru!` block.
pub struct Source {
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    Text {
        text: Rc<str>,
        line_starts: Vec<u32>,
    },
    /// The Rust span of each token of a block.
    Tokens(Vec<proc_macro2::Span>),
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Default)]
pub struct Sources {
    list: Vec<Source>,
    /// The lines of the block, if another macro may have put tokens from elsewhere into it.
    pub template: Option<std::ops::RangeInclusive<usize>>,
}

impl Sources {
    pub fn add_text(&mut self, path: PathBuf, text: Rc<str>) -> SourceId {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.add(Source { path, content: Content::Text { text, line_starts } })
    }

    pub fn add(&mut self, source: Source) -> SourceId {
        self.list.push(source);
        SourceId(self.list.len() as u32 - 1)
    }

    /// A span for a token deep inside Rust code, which stands in the same file as `near`.
    pub fn add_token(&mut self, token: proc_macro2::Span, near: Span) -> Span {
        if self.rust_spans(near).is_none() {
            return near;
        }
        let path = self.get(near.source).path.clone();
        Span { source: self.add(Source { path, content: Content::Tokens(vec![token]) }), start: 0, end: 1 }
    }

    /// The Rust span of the first token of `span`. Text has none of its own.
    pub fn rust_span(&self, span: Span) -> proc_macro2::Span {
        self.rust_spans(span).map_or_else(proc_macro2::Span::call_site, |(first, _)| first)
    }

    /// Whether a macro wrote one of these tokens itself, and was given the other.
    pub fn have_different_authors(&self, a: Span, b: Span) -> bool {
        let is_own = |span| Some(self.template.as_ref()?.contains(&self.rust_spans(span)?.0.start().line));
        self.template.is_some() && is_own(a).zip(is_own(b)).is_some_and(|(a, b)| a != b)
    }

    pub fn next_id(&self) -> SourceId {
        SourceId(self.list.len() as u32)
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.list[id.0 as usize]
    }

    /// Unlike a column, a line is found without reading it.
    pub fn line(&self, span: Span) -> usize {
        match &self.get(span.source).content {
            Content::Text { line_starts, .. } => line_starts.partition_point(|&start| start <= span.start),
            Content::Tokens(_) => self.position(span).line,
        }
    }

    pub fn position(&self, span: Span) -> Position {
        match &self.get(span.source).content {
            Content::Text { text, line_starts } => {
                let line = line_starts.partition_point(|&start| start <= span.start);
                let before = text.get(line_starts[line - 1] as usize..span.start as usize).unwrap_or_default();
                Position { line, column: before.chars().count() + 1 }
            }
            Content::Tokens(_) => {
                let start = self.rust_spans(span).map(|(first, _)| first.start());
                start.map_or(Position { line: 1, column: 1 }, |at| Position { line: at.line, column: at.column + 1 })
            }
        }
    }

    /// The Rust spans of the first and last token, where `span` lies in a block.
    pub fn rust_spans(&self, span: Span) -> Option<(proc_macro2::Span, proc_macro2::Span)> {
        let Content::Tokens(spans) = &self.list.get(span.source.0 as usize)?.content else { return None };
        let first = *spans.get(span.start as usize).or(spans.last())?;
        let last = span.end.checked_sub(1).filter(|&last| last >= span.start).and_then(|last| spans.get(last as usize));
        Some((first, last.copied().unwrap_or(first)))
    }
}
