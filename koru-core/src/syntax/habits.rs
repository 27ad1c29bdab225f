//! Advice for a block in which Rust has been written where Koru is due.

use proc_macro2::Delimiter;

use super::{Kind, Parser};

const ITEMS: [&str; 9] = ["fn", "use", "struct", "enum", "impl", "mod", "type", "static", "trait"];
const STATEMENTS: [&str; 10] =
    ["let", "return", "break", "continue", "match", "while", "loop", "unsafe", "async", "move"];

impl Parser {
    /// What to write instead, if the fault at this token looks like Rust.
    pub(super) fn advice_on_habit(&self) -> Option<String> {
        let before = &self.tokens.list[..self.at];
        let (last, token) = (before.last().filter(|_| self.in_rust())?, self.peek()?);
        let after = |words: &[&str]| words.iter().any(|word| last.is_word(word));
        let starts_operand = matches!(token.kind, Kind::Word | Kind::Number(_) | Kind::Open(Delimiter::Brace));
        let follows = |operator: &str| self.at >= 2 && self.operator_at(self.at - 2) == operator;
        let is_shorthand = after(&["ok", "err", "some"]) && (starts_operand || token.is_punct('&'))
            || ["ok", "err", "some"].iter().any(|word| token.is_word(word)) && last.kind == Kind::Word;
        Some(
            if after(&ITEMS) && starts_operand || last.is_word("pub") && ITEMS.iter().any(|word| token.is_word(word)) {
                "a Rust item stands outside the block, where its flows can name it".into()
            } else if after(&STATEMENTS) && starts_operand {
                format!("Rust's `{0}` goes in braces: `{{ {0} .. }}`", last.text)
            } else if last.is_word("if") && !token.opens(Delimiter::Parenthesis) {
                "Koru's condition stands in parentheses; Rust's own `if` goes in braces: `{ if .. }`".into()
            } else if is_shorthand && self.outside && !token.is_word("if") {
                "inside a pattern, write Rust's own `Ok(p)`, `Err(p)` or `Some(p)`".into()
            } else if follows("=>") && token.kind != Kind::Word {
                "`=>` ends in a branch; to give a value, write `->`".into()
            } else if !self.outside {
                return None;
            } else if token.is_word("if") {
                "a guard starts with `when`".into()
            } else if self.at_operator("::") && self.ahead(2).is_some_and(|next| next.is_punct('<')) {
                "the generics of a tor are inferred; give an argument or the result its type in Rust".into()
            } else if self.at_operator(",") || self.at_operator(";") {
                format!("remove the `{}`", token.text)
            } else {
                return None;
            },
        )
    }
}
