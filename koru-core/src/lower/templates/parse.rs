//! Finds the holes and tags of a template.
//!
//! `<{% for r in rows %}{{ r:d:>3 }}{% endfor %}>` is `Literal("<")`, a `For` whose body is one `Hole`, and `Literal(">")`.

use std::ops::Range;

use super::specs::Spec;
use super::text::Text;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::{self, Dialect, Parsed, Parser, ast};

pub enum Part {
    Literal(String),
    Hole { value: ast::Expr, spec: Option<Spec>, span: Span },
    If { condition: ast::Expr, then: Vec<Part>, otherwise: Vec<Part> },
    For { item: Name, source: ast::Expr, body: Vec<Part> },
}

pub fn parse(text: &Text) -> Parsed<Vec<Part>> {
    match (Reader { text, at: 0, depth: 0 }).parts()? {
        (parts, None) => Ok(parts),
        (_, Some(stray)) => {
            let opener = if stray.word == "endfor" { "for x in items" } else { "if condition" };
            let help = format!("remove it, or write `{{% {opener} %}}` before it");
            malformed(stray.span, format!("this `{}` belongs to no open tag", stray.word), help)
        }
    }
}

pub fn malformed<T>(span: Span, message: impl Into<String>, help: impl Into<String>) -> Parsed<T> {
    Err(Diagnostic::error("KORU168", span, message, help).into())
}

struct Tag {
    word: String,
    /// The letters after the word.
    rest: Range<usize>,
    span: Span,
}

struct Reader<'t> {
    text: &'t Text,
    at: usize,
    depth: usize,
}

impl Reader<'_> {
    /// Reads up to the end, or through the next tag that ends a body.
    fn parts(&mut self) -> Parsed<(Vec<Part>, Option<Tag>)> {
        let mut parts = Vec::new();
        loop {
            let start = self.at;
            self.at = (start..self.text.letters.len()).find(|&at| self.opens(at)).unwrap_or(self.text.letters.len());
            if self.at > start {
                parts.push(Part::Literal(self.text.string(start..self.at)));
            }
            if self.at == self.text.letters.len() {
                return Ok((parts, None));
            } else if self.spells(self.at, "{{") {
                parts.push(self.hole()?);
                continue;
            }
            let tag = self.tag()?;
            match &*tag.word {
                "if" => parts.push(self.choice(&tag)?),
                "for" => parts.push(self.repetition(&tag)?),
                "else" | "endif" | "endfor" if self.text.string(tag.rest.clone()).trim().is_empty() => {
                    return Ok((parts, Some(tag)));
                }
                _ => {
                    let help = "the tags are `{% if c %}`, `{% else %}`, `{% endif %}`, `{% for x in items %}` and `{% endfor %}`";
                    return malformed(tag.span, "there is no such tag", help);
                }
            }
        }
    }

    /// Whether `word` stands here with no letter of it escaped.
    fn spells(&self, at: usize, word: &str) -> bool {
        let letter = |offset| self.text.letters.get(at + offset).filter(|letter: &&syntax::Letter| !letter.escaped);
        word.chars().enumerate().all(|(offset, wanted)| letter(offset).is_some_and(|letter| letter.value == wanted))
    }

    /// In a run of braces, only the last ones open a hole or a tag.
    fn opens(&self, at: usize) -> bool {
        self.spells(at, "{%") || self.spells(at, "{{") && !self.spells(at + 2, "{") && !self.spells(at + 2, "%")
    }

    /// Steps over a hole or a tag, and gives the letters inside it and its span.
    fn enclosed(&mut self, what: &str, closer: &str) -> Parsed<(Range<usize>, Span)> {
        let start = self.at;
        let Some(end) = (start + 2..self.text.letters.len()).find(|&at| self.spells(at, closer)) else {
            let help = format!("end it with `{closer}`; in a quoted template, `\\x7b` is a `{{` that opens nothing");
            return malformed(self.text.span(start..start + 2), format!("this {what} is never closed"), help);
        };
        self.at = end + 2;
        Ok((start + 2..end, self.text.span(start..self.at)))
    }

    fn hole(&mut self) -> Parsed<Part> {
        let (inside, span) = self.enclosed("hole", "}}")?;
        let colon = self.colon(inside.clone());
        let value = self.code(inside.start..colon.unwrap_or(inside.end), span, Parser::expression)?;
        let spec = colon.map(|colon| Spec::read(&self.text.string(colon + 1..inside.end), span)).transpose()?;
        Ok(Part::Hole { value, spec, span })
    }

    /// The `:` that ends an expression: the first outside brackets and literals that is not half of a Rust `::`.
    fn colon(&self, inside: Range<usize>) -> Option<usize> {
        let letter = |at: usize| inside.contains(&at).then(|| self.text.letters[at].value);
        let (mut at, mut depth, mut in_string) = (inside.start, 0, false);
        loop {
            match letter(at)? {
                '\\' if in_string => at += 1,
                '"' => in_string = !in_string,
                _ if in_string => {}
                '\'' if letter(at + 2) == Some('\'') => at += 2,
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth -= 1,
                ':' if self.text.dialect == Dialect::Rust && letter(at + 1) == Some(':') => at += 1,
                ':' if depth == 0 => return Some(at),
                _ => {}
            }
            at += 1;
        }
    }

    /// Runs `parse` on these letters of the hole or tag at `span`.
    fn code<T>(&self, letters: Range<usize>, span: Span, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let code = self.text.string(letters.clone());
        if code.trim().is_empty() {
            return malformed(span, "an expression is missing here", "write it as in `{{ n:d }}` or `{% if n > 0 %}`");
        }
        let starts: Vec<_> = code.char_indices().map(|(start, _)| start).collect();
        let letter = |byte: usize| letters.start + starts.partition_point(|&start| start < byte);
        let locate = |start: usize, end: usize| self.text.span(letter(start)..letter(end));
        let parsed = syntax::lex_inside(&code, self.text.dialect, self.text.hygiene, &locate)
            .and_then(|tokens| Parser::all(&tokens, parse));
        parsed.map_err(
            |fault| if fault.code == "PARSE013" { fault } else { Diagnostic { code: "KORU168", ..*fault }.into() },
        )
    }

    fn tag(&mut self) -> Parsed<Tag> {
        let (inside, span) = self.enclosed("tag", "%}")?;
        let first = |from: usize, test: fn(char) -> bool| {
            (from..inside.end).find(|&at| test(self.text.letters[at].value)).unwrap_or(inside.end)
        };
        let start = first(inside.start, |letter| !letter.is_whitespace());
        let end = first(start, |letter| !letter.is_alphanumeric() && letter != '_');
        Ok(Tag { word: self.text.string(start..end), rest: end..inside.end, span })
    }

    fn choice(&mut self, tag: &Tag) -> Parsed<Part> {
        let condition = self.code(tag.rest.clone(), tag.span, Parser::expression)?;
        let (then, closer) = self.body(tag, &["else", "endif"])?;
        let otherwise = if closer == "else" { self.body(tag, &["endif"])?.0 } else { Vec::new() };
        Ok(Part::If { condition, then, otherwise })
    }

    fn repetition(&mut self, tag: &Tag) -> Parsed<Part> {
        let (item, source) = self.code(tag.rest.clone(), tag.span, |parser| {
            let item = parser.name("a name for each item")?;
            if !parser.eat_word("in") {
                return parser.expected("`in`", "write `{% for x in items %}`");
            }
            Ok((item, parser.expression_or_range()?))
        })?;
        Ok(Part::For { item, source, body: self.body(tag, &["endfor"])?.0 })
    }

    /// The parts up to one of `closers`, and which one that is.
    fn body(&mut self, opener: &Tag, closers: &[&str]) -> Parsed<(Vec<Part>, String)> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(limits::too_deep(opener.span).into());
        }
        let (parts, closer) = self.parts()?;
        self.depth -= 1;
        let help = format!("end the `{0}` with `{{% end{0} %}}`", opener.word);
        match closer {
            Some(closer) if closers.contains(&&*closer.word) => Ok((parts, closer.word)),
            Some(closer) => {
                malformed(closer.span, format!("this `{}` does not fit the open `{}`", closer.word, opener.word), help)
            }
            None => malformed(opener.span, format!("this `{}` is never ended", opener.word), help),
        }
    }
}
