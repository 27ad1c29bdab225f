//! A hash of what a program says, which its layout does not change.

use std::fmt::{self, Debug, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

use koru_core::syntax::Token;

#[derive(Default)]
pub struct Shape(DefaultHasher);

impl Shape {
    pub fn add_tokens(&mut self, tokens: &[Token]) {
        tokens.iter().for_each(|token| token.text.hash(&mut self.0));
    }

    /// Adds the nesting of a syntax tree. Digits are left out, since positions are among them; the tokens have the rest.
    pub fn add_tree(&mut self, tree: &impl Debug) {
        write!(self, "{tree:?}").expect("hashing cannot fail");
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}

impl Write for Shape {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().filter(|byte| !matches!(byte, b' ' | b'0'..=b'9')).for_each(|byte| self.0.write_u8(byte));
        Ok(())
    }
}
