//! Lets a panic in a whole program name its Koru line.
//!
//! Outside rustc a span can point only into text that was lexed. So each token gets the span of a string literal that
//! holds its place. The code is then printed with a new line wherever the place changes, beside a table of them.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Literal, Spacing, Span, TokenStream, TokenTree};

use crate::source::{SourceId, Sources};

#[derive(Default)]
pub struct Places(HashMap<(SourceId, usize), Span>);

impl Places {
    pub fn span(&mut self, span: crate::source::Span, sources: &Sources) -> Span {
        let line = sources.line(span);
        *self.0.entry((span.source, line)).or_insert_with(|| {
            let place = Literal::string(&format!("{}:{line}", sources.get(span.source).path.display()));
            crate::rust_code::lex(&place.to_string())
                .into_iter()
                .flatten()
                .next()
                .map_or_else(Span::call_site, |tree| tree.span())
        })
    }
}

/// `code` as text, and after it the constant `table`, which has the place of each line that has one.
pub fn with_table(code: TokenStream, table: &str) -> String {
    let mut printer = Printer::default();
    printer.stream(code);
    format!("{}\nconst {table}: &[(u32, &str)] = &[{}];\n", printer.text, printer.rows)
}

#[derive(Default)]
struct Printer {
    text: String,
    rows: String,
    /// How many line breaks `text` has.
    breaks: usize,
    place: Option<String>,
    is_joined: bool,
}

impl Printer {
    fn stream(&mut self, tokens: TokenStream) {
        for tree in tokens {
            if !self.is_joined {
                self.separate(&tree);
            }
            self.is_joined = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
            match tree {
                TokenTree::Group(group) => {
                    let [open, close] = match group.delimiter() {
                        Delimiter::Parenthesis => ["(", ")"],
                        Delimiter::Brace => ["{", "}"],
                        Delimiter::Bracket => ["[", "]"],
                        Delimiter::None => ["", ""],
                    };
                    self.text.push_str(open);
                    self.stream(group.stream());
                    self.text.push_str(close);
                    self.is_joined = false;
                }
                leaf => {
                    let leaf = leaf.to_string();
                    self.breaks += leaf.matches('\n').count();
                    self.text.push_str(&leaf);
                }
            }
        }
    }

    fn separate(&mut self, next: &TokenTree) {
        // The tokens of a proc were lexed too, and there a string is its own text.
        let is_place = |text: &String| {
            text.starts_with('"') && !matches!(next, TokenTree::Literal(own) if own.to_string() == *text)
        };
        let place = next.span().source_text().filter(is_place);
        if place == self.place {
            return self.text.push(' ');
        }
        self.text.push('\n');
        self.breaks += 1;
        self.rows.extend(place.iter().map(|place| format!("({}, {place}),", self.breaks + 1)));
        self.place = place;
    }
}
