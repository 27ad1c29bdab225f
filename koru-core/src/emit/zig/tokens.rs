//! Just enough of Zig's lexical rules to find the names in the body of a proc.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Name,
    /// White space and comments.
    Blank,
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
}

impl Token<'_> {
    /// The name that this spells, with `_` for each `-` as in Koru.
    pub fn name(&self) -> Option<String> {
        let quoted = self.text.strip_prefix("@\"").map(|rest| rest.trim_end_matches('"'));
        (self.kind == Kind::Name).then(|| quoted.unwrap_or(self.text).replace('-', "_"))
    }
}

/// The tokens, whose texts add up to `text`.
pub fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while !text.is_empty() {
        let (kind, length) = first_token(text);
        tokens.push(Token { kind, text: &text[..length] });
        text = &text[length..];
    }
    tokens
}

fn first_token(text: &str) -> (Kind, usize) {
    let until = |from: usize, ends: fn(char) -> bool| text[from..].find(ends).map_or(text.len(), |at| from + at);
    let word = |from: usize| until(from, |letter| !letter.is_ascii_alphanumeric() && letter != '_');
    match text.as_bytes() {
        [b'/', b'/', ..] => (Kind::Blank, until(0, |letter| letter == '\n')),
        [b'\\', b'\\', ..] => (Kind::Other, until(0, |letter| letter == '\n')),
        [b'@', b'"', ..] => (Kind::Name, 1 + quoted_length(&text[1..])),
        [b'"' | b'\'', ..] => (Kind::Other, quoted_length(text)),
        [b'.', b'.', ..] => (Kind::Other, until(0, |letter| letter != '.')),
        [b'@' | b'0'..=b'9', ..] => (Kind::Other, word(1)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Name, word(1)),
        [b' ' | b'\t' | b'\r' | b'\n', ..] => (Kind::Blank, 1),
        _ => (Kind::Other, text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// A literal that is not closed ends with its line, and Zig reports it.
fn quoted_length(text: &str) -> usize {
    let mut letters = text.char_indices();
    let quote = letters.next().map(|(_, quote)| quote);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '\n' => return at,
            _ if Some(letter) == quote => return at + 1,
            _ => {}
        }
    }
    text.len()
}
