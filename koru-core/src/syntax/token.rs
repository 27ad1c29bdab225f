//! The one token type, which both front ends produce.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, TokenStream, TokenTree};

use super::{Number, Quoted};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// As written. For a [`Kind::Text`], what stands between its braces.
    pub text: Rc<str>,
    pub span: Span,
    pub line: u32,
    pub column: u32,
    pub starts_line: bool,
    /// What lies between it and the token before.
    pub gap: Gap,
    /// For a bracket, the index of the other one.
    pub partner: usize,
    /// The bracketed part of each attribute in front of it.
    pub attributes: Vec<Group>,
    /// The Rust token that it came from. An opening bracket has the whole group.
    pub tree: Option<TokenTree>,
    /// Why the lexer refused it. The rest of the file is still read.
    pub fault: Option<Box<Diagnostic>>,
}

/// Operators stay single characters, and hyphenated names stay apart, because joining depends on where they stand.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Word,
    Punct(char),
    Number(Number),
    Char(char),
    Str(Quoted),
    /// A literal that only Rust has, such as `b"x"`.
    Foreign,
    Open(Delimiter),
    Close,
    /// Free text or a proc's body, in a file.
    Text,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    File,
    Rust,
}

/// How far lines and columns can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Trusted,
    Untrusted,
    /// An editor gave no positions at all.
    Editor,
}

#[derive(Debug)]
pub struct Tokens {
    /// Ends in a [`Kind::End`].
    pub list: Vec<Token>,
    pub dialect: Dialect,
    pub placement: Placement,
    /// The Rust span of tokens that were lexed out of a string literal.
    pub inside: Option<proc_macro2::Span>,
    /// The key of each name that follows `tor` or `event`.
    pub declared: HashSet<String>,
}

/// A run of tokens, kept to be parsed later or handed to rustc.
#[derive(Clone)]
pub struct Snippet {
    pub tokens: Rc<Tokens>,
    pub range: Range<usize>,
}

impl Token {
    pub fn new(kind: Kind, text: &str, span: Span, (line, column): (u32, u32)) -> Token {
        let (attributes, text) = (Vec::new(), text.into());
        Token {
            kind,
            text,
            span,
            line,
            column,
            starts_line: false,
            gap: Gap::Space,
            partner: 0,
            attributes,
            tree: None,
            fault: None,
        }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && &*self.text == word
    }

    pub fn is_punct(&self, punct: char) -> bool {
        self.kind == Kind::Punct(punct)
    }

    pub fn opens(&self, delimiter: Delimiter) -> bool {
        self.kind == Kind::Open(delimiter)
    }

    /// Each attribute in front of it, with its `#`.
    pub fn attribute_tokens(&self) -> Vec<TokenStream> {
        let whole = |group: &Group| {
            let mut pound = Punct::new('#', Spacing::Alone);
            pound.set_span(group.span());
            [TokenTree::Punct(pound), group.clone().into()].into_iter().collect()
        };
        self.attributes.iter().map(whole).collect()
    }
}

impl Tokens {
    /// Pairs the brackets of `list`, which ends in a [`Kind::End`].
    pub fn new(mut list: Vec<Token>, dialect: Dialect, placement: Placement) -> Result<Tokens, Box<Diagnostic>> {
        let mut open: Vec<usize> = Vec::new();
        for index in 0..list.len() {
            let Token { kind, span, text, .. } = &list[index];
            let opener = open.last().map(|&at| &list[at]);
            let wanted = opener.map(|opener| closer(&opener.text));
            match (kind, opener) {
                (Kind::Open(_), _) if open.len() >= limits::NESTING => return Err(limits::too_deep(*span).into()),
                (Kind::Open(_), _) => open.push(index),
                (Kind::Close, Some(_)) if wanted == Some(text) => {
                    let partner = open.pop().unwrap_or(index);
                    (list[partner].partner, list[index].partner) = (index, partner);
                }
                (Kind::Close, None) => {
                    let message = format!("this `{text}` closes nothing");
                    return Err(Diagnostic::error("PARSE004", *span, message, "remove it, or open it first").into());
                }
                (Kind::Close | Kind::End, Some(opener)) => {
                    let help = format!("close it with `{}`", closer(&opener.text));
                    let fault = match kind {
                        Kind::End => Diagnostic::error(
                            "PARSE004",
                            opener.span,
                            format!("this `{}` is never closed", opener.text),
                            help,
                        ),
                        _ => Diagnostic::error(
                            "PARSE004",
                            *span,
                            format!("this `{text}` does not match the open `{}`", opener.text),
                            help,
                        )
                        .note(opener.span, "opened here"),
                    };
                    return Err(fault.into());
                }
                _ => {}
            }
        }
        Ok(Tokens { declared: declared_names(&list), list, dialect, placement, inside: None })
    }
}

fn closer(opener: &str) -> &'static str {
    match opener {
        "(" => ")",
        "[" => "]",
        "{" => "}",
        _ => "",
    }
}

fn declared_names(list: &[Token]) -> HashSet<String> {
    let is_part = |token: &&Token| matches!(token.kind, Kind::Word | Kind::Number(_) | Kind::Punct('-' | '.'));
    let keywords = list.iter().enumerate().filter(|(_, token)| token.is_word("tor") || token.is_word("event"));
    let name =
        |at: usize| list[at + 1..].iter().take_while(is_part).take(64).map(|token| &*token.text).collect::<String>();
    keywords.map(|(at, _)| name(at).replace('-', "_")).collect()
}

impl Snippet {
    pub fn whole(tokens: Tokens) -> Snippet {
        Snippet { range: 0..tokens.list.len() - 1, tokens: Rc::new(tokens) }
    }

    pub fn list(&self) -> &[Token] {
        &self.tokens.list[self.range.clone()]
    }

    pub fn first(&self) -> &Token {
        &self.tokens.list[self.range.start]
    }

    pub(super) fn bad_tokens(&self) -> impl Iterator<Item = &Diagnostic> {
        self.list().iter().filter_map(|token| token.fault.as_deref())
    }

    pub(super) fn check_tokens(&self) -> Result<(), Box<Diagnostic>> {
        self.bad_tokens().next().map_or(Ok(()), |fault| Err(fault.clone().into()))
    }

    /// Without the first `count` tokens.
    pub fn skip(&self, count: usize) -> Snippet {
        Snippet { tokens: self.tokens.clone(), range: self.range.start + count..self.range.end }
    }

    /// Without the brackets that are its first and last token.
    pub fn interior(&self) -> Snippet {
        Snippet { tokens: self.tokens.clone(), range: self.range.start + 1..self.range.end - 1 }
    }

    /// The content of the free-text block or the proc body that this is. rustc may not know the text of braces.
    pub fn free_text(&self) -> Option<String> {
        let text = match (&self.first().kind, &self.first().tree) {
            (Kind::Text, _) => self.first().text.to_string(),
            (Kind::Str(quoted), _) => quoted.value(),
            (_, tree) => tree.as_ref()?.span().source_text()?.strip_prefix('{')?.strip_suffix('}')?.into(),
        };
        Some(text.replace("\r\n", "\n"))
    }

    pub fn span(&self) -> Span {
        self.list().last().map_or(self.first().span, |last| self.first().span.to(last.span))
    }

    /// The tokens, with one space wherever white space lay between two.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for token in self.list() {
            let joins_words = token.kind == Kind::Word && text.ends_with(|last: char| last.is_alphanumeric());
            if !text.is_empty() && (token.gap == Gap::Space || token.gap == Gap::Unknown && joins_words) {
                text.push(' ');
            }
            match token.kind {
                Kind::Text => text.extend(["{", &token.text, "}"]),
                _ => text.push_str(&token.text),
            }
        }
        text
    }

    /// Where rustc points, and whose hygiene counts, for the token at `index` of the whole list.
    pub fn rust_span(tokens: &Tokens, index: usize) -> proc_macro2::Span {
        let own = tokens.list[index].tree.as_ref().map(TokenTree::span);
        own.or(tokens.inside).unwrap_or_else(proc_macro2::Span::call_site)
    }

    /// The same tokens for rustc.
    pub fn to_rust(&self) -> TokenStream {
        let mut trees = Vec::new();
        let mut at = self.range.start;
        while at < self.range.end {
            let token = &self.tokens.list[at];
            if at > self.range.start {
                trees.extend(token.attribute_tokens().into_iter().flatten());
            }
            trees.extend(token.tree.clone().or_else(|| self.synthesize(at)));
            at = if matches!(token.kind, Kind::Open(_)) { token.partner + 1 } else { at + 1 };
        }
        trees.into_iter().collect()
    }

    fn synthesize(&self, at: usize) -> Option<TokenTree> {
        let (token, next) = (&self.tokens.list[at], &self.tokens.list[at + 1]);
        let mut tree: TokenTree = match token.kind {
            Kind::Word => Ident::new(&token.text, proc_macro2::Span::call_site()).into(),
            Kind::Punct(punct) => {
                let joint = punct == '\'' || next.gap == Gap::None && matches!(next.kind, Kind::Punct(_));
                Punct::new(punct, if joint { Spacing::Joint } else { Spacing::Alone }).into()
            }
            Kind::Open(delimiter) => {
                Group::new(delimiter, Snippet { tokens: self.tokens.clone(), range: at + 1..token.partner }.to_rust())
                    .into()
            }
            _ => token.text.parse::<proc_macro2::Literal>().ok()?.into(),
        };
        tree.set_span(Snippet::rust_span(&self.tokens, at));
        Some(tree)
    }
}

impl std::fmt::Debug for Snippet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.text())
    }
}
