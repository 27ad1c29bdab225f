//! What Koru needs to know about Rust code: the names in it, and the ways in which it leaves.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};

/// Visits each name that may be a variable, in format strings too, with the field that follows it if one does.
pub fn mentions(tokens: TokenStream, visit: &mut impl FnMut(&str, Span, Option<&Ident>)) {
    let trees: Vec<_> = tokens.into_iter().collect();
    let is_dot = |at: Option<usize>| matches!(at.and_then(|at| trees.get(at)), Some(TokenTree::Punct(dot)) if dot.as_char() == '.');
    for (at, tree) in trees.iter().enumerate() {
        match tree {
            TokenTree::Group(group) => mentions(group.stream(), visit),
            TokenTree::Ident(_) if is_dot(at.checked_sub(1)) && !is_dot(at.checked_sub(2)) => {}
            TokenTree::Ident(ident) => {
                let field = if let Some(TokenTree::Ident(field)) = trees.get(at + 2) {
                    is_dot(Some(at + 1)).then_some(field)
                } else {
                    None
                };
                visit(ident.to_string().trim_start_matches("r#"), ident.span(), field);
            }
            TokenTree::Literal(literal) => {
                let text = literal.to_string();
                let holes = text.split('{').skip(1).filter_map(|hole| hole.split_once('}'));
                let words = holes.flat_map(|(hole, _)| hole.split(|c: char| !c.is_alphanumeric() && c != '_'));
                words.filter(|word| !word.is_empty()).for_each(|word| visit(word, literal.span(), None));
            }
            TokenTree::Punct(_) => {}
        }
    }
}

/// The tokens of Rust source text.
pub fn lex(text: &str) -> Option<TokenStream> {
    text.parse().ok()
}

/// Whether `test` holds for a token at any depth.
pub fn any_token(tokens: &TokenStream, test: &impl Fn(&TokenTree) -> bool) -> bool {
    tokens
        .clone()
        .into_iter()
        .any(|tree| test(&tree) || matches!(&tree, TokenTree::Group(group) if any_token(&group.stream(), test)))
}

pub fn has_ident(tokens: &TokenStream, test: impl Fn(&str) -> bool) -> bool {
    any_token(tokens, &|tree| matches!(tree, TokenTree::Ident(ident) if test(&ident.to_string())))
}

/// The same tokens after `change` has seen each list of them, inner lists first.
pub fn map_tokens(tokens: TokenStream, change: &impl Fn(Vec<TokenTree>) -> Vec<TokenTree>) -> TokenStream {
    let inner = |tree| match tree {
        TokenTree::Group(group) => {
            let mut mapped = Group::new(group.delimiter(), map_tokens(group.stream(), change));
            mapped.set_span(group.span());
            mapped.into()
        }
        other => other,
    };
    change(tokens.into_iter().map(inner).collect()).into_iter().collect()
}

/// The same tokens, each with the span that `span_of` gives it.
pub fn respan(tokens: TokenStream, span_of: impl Fn(&TokenTree) -> Span) -> TokenStream {
    map_tokens(tokens, &|mut trees| {
        trees.iter_mut().for_each(|tree| tree.set_span(span_of(tree)));
        trees
    })
}

/// Hides from lints the parentheses around `tokens`, which Koru's syntax may have asked for.
pub fn excuse_parentheses(tokens: TokenStream) -> TokenStream {
    let mut trees = tokens.clone().into_iter();
    let (Some(TokenTree::Group(mut group)), None) = (trees.next(), trees.next()) else { return tokens };
    if group.delimiter() == Delimiter::Parenthesis {
        group.set_span(Span::mixed_site().located_at(group.span()));
    }
    group.into_token_stream()
}

/// A place where Rust code suspends, or leaves the code around it.
pub enum Exit {
    /// With the operand of the `?`.
    Try(TokenStream),
    /// With the value, which is `()` if none is written.
    Return(TokenStream),
    /// A `break` or `continue` whose loop is not in the code.
    Break,
    Await,
}

/// Shows `visit` each exit of the Rust expression `tokens`, and puts what it gives in the place of that exit.
/// Closures, async blocks and items keep their own. Code that does not parse is left for rustc to report.
pub fn exits(tokens: TokenStream, visit: &mut dyn FnMut(Exit, Span) -> Option<TokenStream>) -> TokenStream {
    let suspect = |tree: &TokenTree| match tree {
        TokenTree::Punct(punct) => punct.as_char() == '?',
        TokenTree::Ident(word) => {
            ["return", "break", "continue", "await"].iter().chain(&AWAITING_MACROS).any(|known| word == known)
        }
        _ => false,
    };
    if !any_token(&tokens, &suspect) {
        return tokens;
    }
    Exits { visit, loops: 0, labels: Vec::new() }.arguments(tokens)
}

/// Well-known macros that await without saying so.
const AWAITING_MACROS: [&str; 3] = ["select", "join", "try_join"];

struct Exits<'v> {
    visit: &'v mut dyn FnMut(Exit, Span) -> Option<TokenStream>,
    loops: usize,
    labels: Vec<syn::Lifetime>,
}

impl Exits<'_> {
    /// Expressions between commas or, in a macro with a syntax of its own, whatever parts of it are expressions.
    fn arguments(&mut self, tokens: TokenStream) -> TokenStream {
        if let Ok(mut list) = Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated.parse2(tokens.clone()) {
            list.iter_mut().for_each(|expr| self.visit_expr_mut(expr));
            return list.into_token_stream();
        }
        let mut trees = tokens.into_iter().peekable();
        let mut out = TokenStream::new();
        while trees.peek().is_some() {
            let separates = |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ';' | '=' | '>' | '%' | '$'));
            let piece: TokenStream = std::iter::from_fn(|| trees.next_if(|tree| !separates(tree))).collect();
            out.extend(match syn::parse2::<syn::Expr>(piece.clone()) {
                Ok(mut expr) => {
                    self.visit_expr_mut(&mut expr);
                    expr.into_token_stream()
                }
                Err(_) => piece.into_iter().map(|tree| self.loose(tree)).collect(),
            });
            out.extend(trees.next());
        }
        out
    }

    fn loose(&mut self, tree: TokenTree) -> TokenTree {
        match tree {
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), self.arguments(group.stream()));
                inner.set_span(group.span());
                return inner.into();
            }
            TokenTree::Ident(ref word) if word == "await" => _ = (self.visit)(Exit::Await, word.span()),
            _ => {}
        }
        tree
    }
}

impl VisitMut for Exits<'_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        use syn::Expr as E;
        let (label, is_loop) = match expr {
            E::Closure(_) | E::Async(_) | E::Const(_) => return,
            E::Loop(syn::ExprLoop { label, .. })
            | E::While(syn::ExprWhile { label, .. })
            | E::ForLoop(syn::ExprForLoop { label, .. }) => (label.clone(), true),
            E::Block(block) => (block.label.clone(), false),
            _ => (None, false),
        };
        let outer = (self.loops, self.labels.len());
        self.loops += usize::from(is_loop);
        self.labels.extend(label.map(|label| label.name));
        visit_mut::visit_expr_mut(self, expr);
        self.loops = outer.0;
        self.labels.truncate(outer.1);
        let leaves = |label: &Option<syn::Lifetime>| {
            label.as_ref().map_or(self.loops == 0, |label| !self.labels.contains(label))
        };
        let (exit, span) = match expr {
            E::Try(tried) => (Exit::Try(tried.expr.to_token_stream()), tried.question_token.span),
            E::Return(exit) => {
                (Exit::Return(exit.expr.as_ref().map_or(quote!(()), ToTokens::to_token_stream)), exit.return_token.span)
            }
            E::Break(exit) if leaves(&exit.label) => (Exit::Break, exit.break_token.span),
            E::Continue(exit) if leaves(&exit.label) => (Exit::Break, exit.continue_token.span),
            E::Await(awaited) => (Exit::Await, awaited.await_token.span),
            _ => return,
        };
        if let Some(replacement) = (self.visit)(exit, span) {
            let mut group = Group::new(Delimiter::Parenthesis, replacement);
            group.set_span(Span::mixed_site().located_at(span));
            *expr = E::Verbatim(group.into_token_stream());
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let Some(name) = call.path.segments.last().map(|last| last.ident.clone()) else { return };
        if AWAITING_MACROS.iter().any(|known| name == known) {
            (self.visit)(Exit::Await, name.span());
        }
        if name != "stringify" {
            call.tokens = self.arguments(std::mem::take(&mut call.tokens));
        }
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// Writes `lifetime` wherever the type `tokens` leaves one out, or only in its outermost reference.
/// Gives `None` if there is no such place.
pub fn fill_lifetimes(tokens: &TokenStream, lifetime: &syn::Lifetime, outermost: bool) -> Option<TokenStream> {
    struct Fill<'l>(&'l syn::Lifetime, bool);

    impl VisitMut for Fill<'_> {
        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime.get_or_insert_with(|| syn::Lifetime::new("'_", Span::call_site()));
            visit_mut::visit_type_reference_mut(self, reference);
        }

        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            if lifetime.ident == "_" {
                (*lifetime, self.1) = (self.0.clone(), true);
            }
        }

        fn visit_type_fn_ptr_mut(&mut self, _: &mut syn::TypeFnPtr) {}

        fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
    }

    if !any_token(tokens, &|tree| matches!(tree, TokenTree::Punct(punct) if matches!(punct.as_char(), '&' | '\''))) {
        return None;
    }
    let mut ty: syn::Type = syn::parse2(tokens.clone()).ok()?;
    let mut fill = Fill(lifetime, false);
    match &mut ty {
        syn::Type::Reference(reference) if outermost && reference.lifetime.is_none() => {
            (reference.lifetime, fill.1) = (Some(lifetime.clone()), true);
        }
        _ => fill.visit_type_mut(&mut ty),
    }
    fill.1.then(|| ty.into_token_stream())
}

/// What stands in the parentheses of `#[name(..)]`, which is nothing for a bare `#[name]`, if `attribute` is that.
pub fn attribute_named(attribute: &TokenStream, name: &str) -> Option<TokenStream> {
    let TokenTree::Group(brackets) = attribute.clone().into_iter().nth(1)? else { return None };
    let mut trees = brackets.stream().into_iter();
    matches!(trees.next()?, TokenTree::Ident(first) if first == name).then(|| match trees.next() {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    })
}
