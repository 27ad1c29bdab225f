//! `$name` inside the Rust of a quote, as in `println!("{}", $expr)`.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

use crate::lower::scope::Scope;
use crate::name::Name;
use crate::source::{Sources, Span};
use crate::syntax::ast::{self, Part};

/// `code` with a Koru operand for each insert, if it has any.
pub fn with_inserts(code: &TokenStream, scope: &Scope, sources: &mut Sources, span: Span) -> Option<Vec<Part>> {
    scope.expansion.as_ref().filter(|expansion| !expansion.inserts.is_empty())?;
    let trees: Vec<_> = code.clone().into_iter().collect();
    let (mut parts, mut done) = (Vec::new(), 0);
    for (at, tree) in trees.iter().enumerate() {
        let is = |at: Option<usize>, mark: char| matches!(at.and_then(|at| trees.get(at)), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
        let (start, part) = match tree {
            TokenTree::Ident(word) if is(at.checked_sub(1), '$') && scope.inserted(&word.to_string()).is_some() => {
                let span = sources.add_token(word.span(), span);
                let value =
                    Box::new(ast::Expr { kind: ast::ExprKind::Name(Name::new(&format!("${word}"), span)), span });
                let after_mut = at > 1 && matches!(&trees[at - 2], TokenTree::Ident(word) if word == "mut");
                let is_place = after_mut || is(at.checked_sub(2), '&') || is(Some(at + 1), '.');
                (at - 1, if is_place { Part::Place(value) } else { Part::Value(value) })
            }
            TokenTree::Group(group) => match with_inserts(&group.stream(), scope, sources, span) {
                Some(inner) => (at, Part::Group(group.delimiter(), group.span(), inner)),
                None => continue,
            },
            _ => continue,
        };
        parts.extend([Part::Plain(trees[done..start].iter().cloned().collect()), part]);
        done = at + 1;
    }
    (done > 0).then(|| parts.into_iter().chain([Part::Plain(trees[done..].iter().cloned().collect())]).collect())
}

/// Code that has a `?` or a `return` must stay one piece. There each insert becomes a variable, and `found` hears of
/// that and of the `$name`.
pub fn with_variables(code: TokenStream, scope: &Scope, found: &mut impl FnMut(&Ident, String)) -> TokenStream {
    let mut trees: Vec<TokenTree> = Vec::new();
    for tree in code {
        let follows_dollar = matches!(trees.last(), Some(TokenTree::Punct(mark)) if mark.as_char() == '$');
        let tree = match tree {
            TokenTree::Ident(word) if follows_dollar && scope.inserted(&word.to_string()).is_some() => {
                let variable = Ident::new(&format!("inserted_{word}_"), word.span());
                found(&variable, format!("${word}"));
                trees.pop();
                variable.into()
            }
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), with_variables(group.stream(), scope, found));
                copy.set_span(group.span());
                copy.into()
            }
            other => other,
        };
        trees.push(tree);
    }
    trees.into_iter().collect()
}
