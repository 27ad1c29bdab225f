//! What number and string literals mean. Both front ends read them from their spelling.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Int {
        value: u128,
        suffix: Rc<str>,
    },
    /// The digits are kept, so that an `f32` is rounded once.
    Float {
        digits: Rc<str>,
        suffix: Rc<str>,
    },
}

impl Number {
    /// `None` if it has no digits or is beyond 128 bits.
    pub fn read(spelling: &str) -> Option<Number> {
        let text = spelling.replace('_', "");
        let (radix, body) = match text.split_at_checked(2) {
            Some(("0x", body)) => (16, body),
            Some(("0o", body)) => (8, body),
            Some(("0b", body)) => (2, body),
            _ => (10, &*text),
        };
        let digits = |from: usize| from + body[from..].find(|c: char| !c.is_digit(radix)).unwrap_or(body.len() - from);
        let whole = digits(0);
        let mut end = if radix == 10 && body[whole..].starts_with('.') { digits(whole + 1) } else { whole };
        if let Some(exponent) = body[end..].strip_prefix(['e', 'E']).filter(|_| radix == 10) {
            let start = body.len() - exponent.strip_prefix(['+', '-']).unwrap_or(exponent).len();
            end = if digits(start) > start { digits(start) } else { end };
        }
        let suffix: Rc<str> = body[end..].into();
        if end > whole || radix == 10 && matches!(&*suffix, "f32" | "f64") {
            return Some(Number::Float { digits: body[..end].into(), suffix });
        }
        u128::from_str_radix(&body[..end], radix).ok().map(|value| Number::Int { value, suffix })
    }

    pub fn suffix(&self) -> &str {
        let (Number::Int { suffix, .. } | Number::Float { suffix, .. }) = self;
        suffix
    }
}

/// What stands between the quotes of a string literal.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted {
    pub body: Rc<str>,
    /// Backslashes mean nothing in it.
    pub raw: bool,
    /// The bytes before `body` in the literal.
    pub offset: usize,
}

/// A character of a string, and where it was written in the body.
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    pub value: char,
    pub escaped: bool,
    pub at: usize,
}

impl Quoted {
    /// Reads `"..."`, `r"..."` or `r#"..."#`.
    pub fn read(spelling: &str) -> Option<Quoted> {
        let raw = spelling.starts_with('r');
        let quoted = spelling[usize::from(raw)..].trim_matches('#');
        let body = quoted.strip_prefix('"')?.strip_suffix('"')?;
        Some(Quoted { body: body.into(), raw, offset: spelling.find('"')? + 1 })
    }

    /// Its characters, or the offset of a bad escape.
    pub fn letters(&self) -> Result<Vec<Letter>, usize> {
        let mut letters = Vec::new();
        let mut rest = &*self.body;
        while let Some(value) = rest.chars().next() {
            let at = self.body.len() - rest.len();
            rest = &rest[value.len_utf8()..];
            if value != '\\' || self.raw {
                letters.push(Letter { value, escaped: false, at });
            } else if rest.starts_with('\n') {
                // Only Rust lets a literal reach a line's end.
                rest = rest.trim_start();
            } else {
                let (value, after) = escape(rest).ok_or(at)?;
                letters.push(Letter { value, escaped: true, at });
                rest = after;
            }
        }
        Ok(letters)
    }

    /// Its text. The lexer has refused bad escapes.
    pub fn value(&self) -> String {
        self.letters().unwrap_or_default().iter().map(|letter| letter.value).collect()
    }

    /// The character that `'...'` spells.
    pub fn character(spelling: &str) -> Option<char> {
        let body = spelling.strip_prefix('\'')?.strip_suffix('\'')?;
        match (Quoted { body: body.into(), raw: false, offset: 1 }).letters().ok()?[..] {
            [letter] => Some(letter.value),
            _ => None,
        }
    }
}

/// Reads the escape that follows a backslash, and gives the text after it.
fn escape(text: &str) -> Option<(char, &str)> {
    let code =
        |digits: &str| u32::from_str_radix(&digits.replace('_', ""), 16).ok().filter(|_| !digits.starts_with('+'));
    let (kind, rest) = text.split_at_checked(1)?;
    match kind {
        "n" => Some(('\n', rest)),
        "r" => Some(('\r', rest)),
        "t" => Some(('\t', rest)),
        "0" => Some(('\0', rest)),
        "\\" | "\"" | "'" => Some((kind.chars().next()?, rest)),
        "x" => {
            let (digits, rest) = rest.split_at_checked(2)?;
            Some((char::from_u32(code(digits)?).filter(char::is_ascii)?, rest))
        }
        "u" => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            Some((char::from_u32(code(digits)?)?, rest))
        }
        _ => None,
    }
}
