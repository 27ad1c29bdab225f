//! The front end for Rust tokens, which also decides whether their positions can be trusted.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use super::{Dialect, Gap, Kind, Number, Parsed, Placement, Quoted, Snippet, Token, Tokens};
use crate::limits;
use crate::source::{Content, Source, SourceId, Sources, Span};

/// What stands between the braces of one `koru!`.
#[derive(Clone)]
pub struct Block {
    pub tokens: TokenStream,
    /// From the macro's name to its closing brace.
    pub invocation: proc_macro2::Span,
    /// The Rust file.
    pub path: std::path::PathBuf,
    /// An editor is expanding it, and gives no positions.
    pub in_editor: bool,
}

pub fn read_block(block: &Block, sources: &mut Sources) -> Parsed<Snippet> {
    let source = sources.next_id();
    let lines = block.invocation.start().line..=block.invocation.end().line;
    let mut reader = Reader {
        source,
        lines: lines.clone(),
        tokens: Vec::new(),
        spans: Vec::new(),
        attributes: Vec::new(),
        line: None,
        end: (0, 0),
        ordered: true,
        joint: false,
    };
    let read = reader.stream(block.tokens.clone(), 0);
    let placement = if block.in_editor { Placement::Editor } else { reader.placement(block.invocation) };
    reader.push(Kind::End, "", block.invocation, None);
    sources.template = (placement == Placement::Untrusted).then_some(lines);
    let mut spans = reader.spans;
    if let [.., last, end] = &mut spans[..] {
        *end = *last;
    }
    sources.add(Source { path: block.path.clone(), content: Content::Tokens(spans) });
    read?;
    Ok(Snippet::whole(Tokens::new(reader.tokens, Dialect::Rust, placement)?))
}

struct Reader {
    source: SourceId,
    /// Those of the block. A token from elsewhere has been substituted by a macro.
    lines: std::ops::RangeInclusive<usize>,
    tokens: Vec<Token>,
    spans: Vec<proc_macro2::Span>,
    attributes: Vec<Group>,
    /// Where the last attribute that started a line stood.
    line: Option<(u32, u32)>,
    /// Where the last token ended.
    end: (u32, u32),
    /// Each token so far began after the one before it ended.
    ordered: bool,
    joint: bool,
}

fn start_of(span: proc_macro2::Span) -> (u32, u32) {
    let start = span.start();
    (start.line as u32, start.column as u32 + 1)
}

/// The brackets of an attribute, without the invisible ones that `#[$meta]` has inside them.
fn plain_attribute(brackets: &Group) -> Group {
    let mut inside = brackets.stream();
    while let [TokenTree::Group(group)] = &inside.clone().into_iter().collect::<Vec<_>>()[..]
        && group.delimiter() == Delimiter::None
    {
        inside = group.stream();
    }
    let mut plain = Group::new(Delimiter::Bracket, inside);
    plain.set_span(brackets.span());
    plain
}

/// Whether `group` holds at most one token, a lifetime, a visibility or a plain path.
fn is_atom(group: &Group) -> bool {
    let trees: Vec<_> = group.stream().into_iter().collect();
    let is = |tree: &TokenTree, wanted: char| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == wanted);
    let is_name = |trees: &[TokenTree]| matches!(trees, [] | [TokenTree::Ident(_)]);
    let is_prefix = |tree: &TokenTree| is(tree, '\'') || matches!(tree, TokenTree::Ident(word) if word == "pub");
    trees.len() < 2 || trees.len() == 2 && is_prefix(&trees[0]) || trees.split(|tree| is(tree, ':')).all(is_name)
}

impl Reader {
    fn stream(&mut self, stream: TokenStream, depth: usize) -> Parsed<()> {
        let mut trees = stream.into_iter().peekable();
        while let Some(tree) = trees.next() {
            match (&tree, trees.peek()) {
                (TokenTree::Punct(pound), Some(TokenTree::Group(group)))
                    if pound.as_char() == '#' && group.delimiter() == Delimiter::Bracket =>
                {
                    let start = start_of(pound.span());
                    if start.0 > self.end.0 && self.line.is_none_or(|line| line.0 != start.0) {
                        self.line = Some(start);
                    }
                    self.attributes.push(plain_attribute(group));
                    trees.next();
                }
                (TokenTree::Group(group), _) => self.group(group, depth)?,
                (TokenTree::Ident(ident), _) => {
                    self.push(Kind::Word, ident.to_string().trim_start_matches("r#"), tree.span(), Some(tree.clone()))
                }
                (TokenTree::Punct(punct), _) => {
                    self.push(
                        Kind::Punct(punct.as_char()),
                        punct.as_char().encode_utf8(&mut [0; 4]),
                        tree.span(),
                        Some(tree.clone()),
                    );
                    self.joint = punct.spacing() == Spacing::Joint;
                }
                (TokenTree::Literal(literal), _) => {
                    let text = literal.to_string();
                    let number = || Number::read(&text).filter(|_| text.starts_with(|c: char| c.is_ascii_digit()));
                    let kind = Quoted::read(&text).map(Kind::Str).or_else(|| Quoted::character(&text).map(Kind::Char));
                    self.push(
                        kind.or_else(|| number().map(Kind::Number)).unwrap_or(Kind::Foreign),
                        &text,
                        tree.span(),
                        Some(tree.clone()),
                    );
                }
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, depth: usize) -> Parsed<()> {
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
            // What `macro_rules!` substitutes needs its invisible brackets only if it can fall apart.
            Delimiter::None if is_atom(group) => {
                return self.stream(group.stream(), depth);
            }
            Delimiter::None => ("", ""),
        };
        self.push(Kind::Open(group.delimiter()), open, group.span_open(), Some(group.clone().into()));
        let here = self.tokens[self.tokens.len() - 1].span;
        if depth >= limits::NESTING {
            return Err(limits::too_deep(here).into());
        }
        if self.tokens.len() > limits::TOKENS {
            let message = format!("this block has more than {} tokens", limits::TOKENS);
            return Err(limits::exceeded(here, message, "split it into several blocks").into());
        }
        self.stream(group.stream(), depth + 1)?;
        self.push(Kind::Close, close, group.span_close(), None);
        Ok(())
    }

    fn push(&mut self, kind: Kind, text: &str, span: proc_macro2::Span, tree: Option<TokenTree>) {
        let (index, start) = (self.tokens.len() as u32, start_of(span));
        let before = self.tokens.last().map(|last| &last.kind);
        // The two tokens of a lifetime share one position.
        let lifetime = before == Some(&Kind::Punct('\''));
        let follows = start >= self.end;
        let gap = match (before, &kind) {
            _ if lifetime => Gap::None,
            (Some(Kind::Punct(_)), Kind::Punct(_)) if self.joint => Gap::None,
            // These are no tokens of Rust's, so a macro that passes them on forgets that they were joined.
            (Some(&Kind::Punct(first)), &Kind::Punct(second))
                if matches!(
                    [first, second],
                    ['|', '>']
                        | ['+', '+']
                        | ['+' | '-' | '*', '%']
                        | ['?', '!']
                        | ['.' | '|' | '!', '?']
                        | ['|' | '!', '*']
                ) && start <= self.end =>
            {
                Gap::None
            }
            (Some(Kind::Punct(_)), Kind::Punct(_)) => Gap::Space,
            _ if start == self.end => Gap::None,
            _ if follows && start.0 == self.end.0 => Gap::Space,
            _ if follows && self.ordered => Gap::Space,
            _ => Gap::Unknown,
        };
        // rustc may give each character of an operator the position of the whole.
        self.ordered &= follows || gap == Gap::None || kind == Kind::End;
        let mut token = Token::new(kind, text, Span { source: self.source, start: index, end: index + 1 }, start);
        // The lines of a macro and those of its caller cannot be compared.
        let is_own = |line: u32| self.lines.contains(&(line as usize));
        let goes_on = before.is_some() && is_own(start.0) != is_own(self.end.0);
        token.starts_line = start.0 > self.end.0 && !goes_on;
        token.column = self.line.take().filter(|line| line.0 == start.0).map_or(start.1, |line| line.1);
        (token.gap, token.attributes) = (gap, std::mem::take(&mut self.attributes));
        self.end = match &tree {
            Some(TokenTree::Literal(_) | TokenTree::Ident(_)) => {
                let end = span.end();
                (end.line as u32, end.column as u32 + 1)
            }
            _ => (start.0, start.1 + text.len() as u32),
        };
        token.tree = tree;
        self.tokens.push(token);
        self.spans.push(span);
    }

    fn placement(&self, invocation: proc_macro2::Span) -> Placement {
        let (Some(first), Some(last)) = (self.tokens.first(), self.tokens.last()) else { return Placement::Trusted };
        let lines = invocation.start().line as u32..=invocation.end().line as u32;
        let partly_substituted = lines.contains(&first.line) != lines.contains(&last.line);
        let later_line = |token: &Token| token.starts_line && token.line > first.line && token.kind != Kind::Close;
        let on_opening_line = first.line == *lines.start() && self.tokens.iter().any(later_line);
        let mixed = invocation.source_text().is_some_and(|text| self.mixes_tabs_and_spaces(&text, *lines.start()));
        if self.ordered && !partly_substituted && !on_opening_line && !mixed {
            Placement::Trusted
        } else {
            Placement::Untrusted
        }
    }

    /// Whether two lines of Koru are indented in ways of which neither is the start of the other.
    fn mixes_tabs_and_spaces(&self, text: &str, first_line: u32) -> bool {
        if !text.contains('\t') {
            return false;
        }
        let lines: Vec<_> = text.lines().map(|line| &line[..line.len() - line.trim_start().len()]).collect();
        let starts = self.tokens.iter().filter(|token| token.starts_line && token.line > first_line);
        let indents: Vec<_> = starts
            .filter(|token| matches!(token.kind, Kind::Punct('|' | '!' | '-' | '=')))
            .filter_map(|token| lines.get((token.line - first_line) as usize))
            .collect();
        let longest = indents.iter().max_by_key(|indent| indent.len());
        longest.is_some_and(|longest| indents.iter().any(|indent| !longest.starts_with(**indent)))
    }
}
