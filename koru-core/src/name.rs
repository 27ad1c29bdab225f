//! Koru names, in which `-` and `_` are the same character.

use std::fmt;
use std::rc::Rc;

use crate::source::Span;

/// A name as it was written. Two names are equal when their keys are.
#[derive(Clone, Debug)]
pub struct Name {
    /// The spelling with `_` for each `-`.
    pub key: Rc<str>,
    pub text: Rc<str>,
    pub span: Span,
}

impl Name {
    pub fn new(text: &str, span: Span) -> Name {
        let text: Rc<str> = text.into();
        let key = if text.contains('-') { text.replace('-', "_").into() } else { text.clone() };
        Name { key, text, span }
    }

    /// Whether this is `word`, which is spelled with `_`.
    pub fn is(&self, word: &str) -> bool {
        &*self.key == word
    }

    /// The spelling of full names: `-` for each `_`.
    pub fn dashed(&self) -> String {
        self.key.replace('_', "-")
    }

    /// `read-log` gives `ReadLog`.
    pub fn camel(&self) -> String {
        let capital = |word: &str| {
            let mut letters = word.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
        };
        self.key.split(['_', '.']).map(capital).collect()
    }

    /// [`Name::camel`], with a number after it if one of `list` could be taken for it, as `a-b` for `aB`.
    pub fn camel_among<'n>(&self, list: impl IntoIterator<Item = &'n Name>) -> String {
        let is_word = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_lowercase()) && !word.contains(|c: char| c == '.' || c.is_uppercase())
        };
        let camel = self.camel();
        if self.key.split('_').all(is_word) {
            return camel;
        }
        let alike: Vec<_> = list.into_iter().filter(|other| other.camel() == camel).collect();
        match alike.iter().position(|other| *other == self) {
            Some(place) if alike.len() > 1 => format!("{camel}_{}", place + 1),
            _ => camel,
        }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
