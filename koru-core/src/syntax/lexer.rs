//! The front end for text.

use proc_macro2::Delimiter;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Dialect, Gap, Kind, Number, Parsed, Placement, Quoted, Snippet, Token, Tokens};
use crate::carrier::ATTRIBUTE_MARK;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{SourceId, Span};

/// Lexes a whole file, or the text that another block carries.
pub fn lex(text: &str, source: SourceId, dialect: Dialect, placement: Placement) -> Parsed<Snippet> {
    let locate = |start: usize, end: usize| Span { source, start: start as u32, end: end as u32 };
    if text.len() > limits::FILE_BYTES {
        let message = format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20);
        return Err(limits::exceeded(locate(0, 0), message, "split it into modules").into());
    }
    // An editor shows it as a line end, so a comment would swallow what looks like code.
    if let Some((at, _)) = text.match_indices('\r').find(|(at, _)| !text[at + 1..].starts_with('\n')) {
        let (message, help) = ("this line ends in a lone carriage return", "save the file with LF or CRLF line ends");
        return Err(Diagnostic::error("PARSE001", locate(at, at + 1), message, help).into());
    }
    Ok(Snippet::whole(Tokens::new(Lexer::run(text, dialect, &locate)?, dialect, placement)?))
}

/// Lexes part of a template. `locate` turns a byte range of `text` into a span, and Rust names get `hygiene`.
pub fn lex_inside(
    text: &str,
    dialect: Dialect,
    hygiene: proc_macro2::Span,
    locate: &dyn Fn(usize, usize) -> Span,
) -> Parsed<Snippet> {
    let tokens = Tokens::new(Lexer::run(text, dialect, locate)?, dialect, Placement::Trusted)?;
    let snippet = Snippet::whole(Tokens { inside: Some(hygiene), ..tokens });
    snippet.check_tokens().map(|()| snippet)
}

struct Lexer<'t> {
    text: &'t str,
    dialect: Dialect,
    locate: &'t dyn Fn(usize, usize) -> Span,
    at: usize,
    position: (u32, u32),
    /// The line on which the last token ended.
    last_line: u32,
    /// The first token of the line.
    line_start: usize,
    tokens: Vec<Token>,
}

impl<'t> Lexer<'t> {
    fn run(text: &'t str, dialect: Dialect, locate: &'t dyn Fn(usize, usize) -> Span) -> Parsed<Vec<Token>> {
        let at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut lexer =
            Lexer { text, dialect, locate, at, position: (1, 1), last_line: 0, line_start: 0, tokens: Vec::new() };
        loop {
            let before = lexer.at;
            lexer.skip_space();
            let attributes = lexer.attributes();
            let ((kind, length), fault) = match lexer.next_token() {
                Ok(token) => (token, None),
                Err(fault) => ((Kind::Foreign, bad_length(lexer.rest()).ok_or_else(|| fault.clone())?), Some(fault)),
            };
            let (start, ended) = (lexer.at, kind == Kind::End);
            let spelling = &text[start..start + length];
            let content = if kind == Kind::Text { &spelling[1..length - 1] } else { spelling };
            let mut token = Token::new(kind, content, locate(start, start + length), lexer.position);
            token.gap = if before == start && start > at { Gap::None } else { Gap::Space };
            (token.fault, token.attributes) = (fault, attributes);
            token.starts_line = lexer.position.0 > lexer.last_line;
            if token.starts_line {
                lexer.line_start = lexer.tokens.len();
            }
            if lexer.tokens.len() >= limits::TOKENS {
                let message = format!("this file has more than {} tokens", limits::TOKENS);
                return Err(limits::exceeded(token.span, message, "split it into modules").into());
            }
            lexer.tokens.push(token);
            lexer.advance(length);
            lexer.last_line = lexer.position.0;
            if ended {
                return Ok(lexer.tokens);
            }
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn advance(&mut self, length: usize) {
        for letter in self.rest()[..length].chars() {
            self.position =
                if letter == '\n' { (self.position.0 + 1, 1) } else { (self.position.0, self.position.1 + 1) };
        }
        self.at += length;
    }

    /// In carried text, each attribute stands between two of [`ATTRIBUTE_MARK`].
    fn attributes(&mut self) -> Vec<proc_macro2::Group> {
        let mut attributes = Vec::new();
        while self.dialect == Dialect::Rust
            && let Some((inside, _)) =
                self.rest().strip_prefix(ATTRIBUTE_MARK).and_then(|rest| rest.split_once(ATTRIBUTE_MARK))
        {
            attributes.extend(
                crate::rust_code::lex(inside).map(|inside| proc_macro2::Group::new(Delimiter::Bracket, inside)),
            );
            self.at += inside.len() + 2 * ATTRIBUTE_MARK.len_utf8();
        }
        attributes
    }

    fn skip_space(&mut self) {
        loop {
            let rest = self.rest();
            let blank = [' ', '\t', '\n', '\r'];
            match if rest.starts_with("//") {
                line_length(rest)
            } else {
                rest.len() - rest.trim_start_matches(blank).len()
            } {
                0 => return,
                length => self.advance(length),
            }
        }
    }

    fn fault<T>(&self, code: &'static str, bytes: std::ops::Range<usize>, message: &str, help: &str) -> Parsed<T> {
        let span = (self.locate)(self.at + bytes.start, self.at + bytes.end);
        Err(Diagnostic::error(code, span, message, help).into())
    }

    fn next_token(&self) -> Parsed<(Kind, usize)> {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else { return Ok((Kind::End, 0)) };
        if let Some(length) = raw_string_length(rest) {
            let Some(length) = length else {
                let help = "end it with `\"` and as many `#` as it starts with";
                return self.fault("PARSE001", 0..1, "this raw string is never closed", help);
            };
            return Ok((Quoted::read(&rest[..length].replace("\r\n", "\n")).map_or(Kind::Foreign, Kind::Str), length));
        }
        let open = |delimiter| Ok((Kind::Open(delimiter), 1));
        match first {
            '{' if self.follows_block_call() => {
                self.enclosed(free_text_length(rest), "end it with a `}` that is indented less than its first line")
            }
            '{' if self.follows_proc() => self.enclosed(code_length(rest), "close it with `}`"),
            '(' => open(Delimiter::Parenthesis),
            '[' => open(Delimiter::Bracket),
            '{' => open(Delimiter::Brace),
            ')' | ']' | '}' => Ok((Kind::Close, 1)),
            '"' => self.string(),
            '\'' => match quoted_length(rest).and_then(|length| Some((Quoted::character(&rest[..length])?, length))) {
                Some((value, length)) => Ok((Kind::Char(value), length)),
                None if self.dialect == Dialect::Rust => Ok((Kind::Punct('\''), 1)),
                None => self.fault(
                    "PARSE001",
                    0..1,
                    "this is not a character literal",
                    "write one character, as in `'a'`, or a string in double quotes",
                ),
            },
            '0'..='9' => {
                let length = number_length(rest);
                match Number::read(&rest[..length]) {
                    Some(number) => Ok((Kind::Number(number), length)),
                    None => self.fault(
                        "PARSE001",
                        0..length,
                        "this is not a number of at most 128 bits",
                        "write it like `42`, `0xff` or `2.5`",
                    ),
                }
            }
            _ if first == '_' || is_xid_start(first) => Ok((Kind::Word, word_length(rest))),
            _ if "|>-=!<+*/%&^~.,:;?#@$".contains(first) => Ok((Kind::Punct(first), 1)),
            _ => {
                let help = if first.is_whitespace() {
                    "replace it with a plain space"
                } else {
                    "remove it, or put it in a string"
                };
                let message =
                    format!("the character `{}` (U+{:04X}) cannot stand here", first.escape_debug(), first as u32);
                self.fault("PARSE001", 0..first.len_utf8(), &message, help)
            }
        }
    }

    fn string(&self) -> Parsed<(Kind, usize)> {
        let rest = self.rest();
        let Some((length, quoted)) =
            quoted_length(rest).and_then(|length| Some((length, Quoted::read(&rest[..length])?)))
        else {
            return self.fault(
                "PARSE001",
                0..1,
                "this string is not closed on its line",
                "end it with `\"`, and write a line break as `\\n`",
            );
        };
        // `\0` is Rust's alone.
        let nul = |letters: Vec<super::Letter>| {
            letters.into_iter().find(|letter| letter.escaped && quoted.body[letter.at..].starts_with("\\0"))
        };
        match quoted
            .letters()
            .map(nul)
            .map_or_else(Some, |nul| nul.filter(|_| self.dialect == Dialect::File).map(|letter| letter.at))
        {
            Some(at) => self.fault(
                "PARSE001",
                at + 1..at + 2,
                "this is not an escape",
                r#"write `\n`, `\r`, `\t`, `\\`, `\"`, `\'`, `\x00` to `\x7f`, or `\u{e9}`"#,
            ),
            None => Ok((Kind::Str(quoted), length)),
        }
    }

    fn enclosed(&self, length: Option<usize>, help: &str) -> Parsed<(Kind, usize)> {
        length.map_or_else(
            || self.fault("PARSE004", 0..1, "this `{` is never closed", help),
            |length| Ok((Kind::Text, length)),
        )
    }

    fn follows_block_call(&self) -> bool {
        matches!(&self.tokens[..], [.., call, dot, block]
            if block.is_word("blk") && dot.is_punct('.') && (call.is_word("print") || call.is_word("fmt")))
    }

    /// Whether the line so far is `proc name`, perhaps with annotations before it and a variant after it.
    fn follows_proc(&self) -> bool {
        let line = &self.tokens[self.line_start..];
        let header = line
            .iter()
            .rev()
            .take(64)
            .take_while(|token| !matches!(token.kind, Kind::Open(Delimiter::Brace) | Kind::Text))
            .count();
        let header = &line[line.len() - header..];
        let starts = |at: usize| at == 0 || header[at - 1].is_punct('~') || &*header[at - 1].text == "]";
        (1..header.len()).any(|at| header[at - 1].is_word("proc") && header[at].kind == Kind::Word && starts(at - 1))
    }
}

/// How far a refused token reaches, unless it is never closed.
fn bad_length(text: &str) -> Option<usize> {
    match text.chars().next()? {
        '"' | '\'' => quoted_length(text),
        '0'..='9' => Some(number_length(text)),
        'r' | '{' => None,
        first => Some(text.len() - text.trim_start_matches(first).len()),
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let digit_after = |at: usize, signs: &[char]| {
        text[at..].strip_prefix(signs).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut end = word_length(text);
    let decimal = |end: usize| {
        text[..end].trim_end_matches(['e', 'E']).chars().all(|c| c.is_ascii_digit() || c == '_' || c == '.')
    };
    if decimal(end) && digit_after(end, &['.']) {
        end += 1 + word_length(&text[end + 1..]);
    }
    if decimal(end) && text[..end].ends_with(['e', 'E']) && digit_after(end, &['+', '-']) {
        end += 1 + word_length(&text[end + 1..]);
    }
    end
}

/// The length of the literal that the first character of `text` opens, if it closes on its line.
fn quoted_length(text: &str) -> Option<usize> {
    let mut letters = text.char_indices();
    let (_, quote) = letters.next()?;
    // A lifetime's apostrophe must not make us read the rest of a long line.
    let mut letters = letters.take(if quote == '\'' { 12 } else { usize::MAX });
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\n' => return None,
            '\\' => _ = letters.next().filter(|&(_, escaped)| escaped != '\n')?,
            _ if letter == quote => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// If a raw string starts here: its length, unless it is never closed.
fn raw_string_length(text: &str) -> Option<Option<usize>> {
    let hashes = text.strip_prefix('r')?;
    let body = hashes.trim_start_matches('#').strip_prefix('"')?;
    let closer = format!("\"{}", &hashes[..hashes.len() - body.len() - 1]);
    Some(body.find(&closer).map(|end| text.len() - body.len() + end + closer.len()))
}

/// The length of a template block, from its `{` to its `}`.
fn free_text_length(text: &str) -> Option<usize> {
    let first_line = &text[..line_length(text)];
    if !first_line[1..].trim().is_empty() {
        let mut depth = 0;
        return first_line
            .bytes()
            .position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            })
            .map(|at| at + 1);
    }
    let (mut at, mut margin) = (0, None);
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        if at > 0 && content.starts_with('}') && margin.is_none_or(|margin| indent < margin) {
            return Some(at + indent + 1);
        }
        margin = margin.or((at > 0 && !content.is_empty()).then_some(indent));
        at += line.len();
    }
    None
}

/// The length of a body in Rust or Zig, from its `{` to its `}`. Braces in comments and literals do not count.
fn code_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0);
    loop {
        let rest = &text[at..];
        let first = rest.chars().next()?;
        depth += i32::from(first == '{') - i32::from(first == '}');
        at += match first {
            _ if depth == 0 => return Some(at + 1),
            _ if rest.starts_with("//") || rest.starts_with("\\\\") => line_length(rest),
            _ if rest.starts_with("/*") => rest.find("*/")? + 2,
            '"' => {
                let mut escaped = false;
                let closes = |c| {
                    let closes = !escaped && c == '"';
                    escaped = !escaped && c == '\\';
                    closes
                };
                rest[1..].find(closes)? + 2
            }
            '\'' => quoted_length(rest)
                .filter(|&length| rest.starts_with("'\\") || rest[..length].chars().count() == 3)
                .unwrap_or(1),
            _ => raw_string_length(rest).unwrap_or_else(|| Some(word_length(rest).max(first.len_utf8())))?,
        };
    }
}
