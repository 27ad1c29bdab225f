//! From text or Rust tokens to a syntax tree. Nothing here knows what a name means.

pub mod ast;
mod declarations;
mod expressions;
mod flows;
mod habits;
mod host;
mod items;
mod lexer;
mod literal;
mod operators;
mod parser;
mod patterns;
mod rust_tokens;
pub mod stores;
mod taps;
mod token;
mod types;
mod values;

pub use expressions::tor_in_expression;
pub use lexer::{lex, lex_inside};
pub use literal::{Letter, Number, Quoted};
pub use parser::{Parsed, Parser};
pub use rust_tokens::{Block, read_block};
pub use token::{Dialect, Gap, Kind, Placement, Snippet, Token, Tokens};
