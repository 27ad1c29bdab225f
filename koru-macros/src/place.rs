//! Where a macro call stands, which rustc does not tell. It is read off the source file.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

/// Whether the call is an item with only modules around it.
pub fn is_item_of_module(invocation: Span) -> bool {
    const MARK: &str = "__koru_stands_here";
    fn is_reached(tokens: TokenStream) -> bool {
        let trees: Vec<_> = tokens.into_iter().collect();
        let mark = trees.iter().position(|tree| matches!(tree, TokenTree::Ident(word) if word == MARK));
        let ends_item = |tree: &TokenTree| match tree {
            TokenTree::Group(group) => group.delimiter() != Delimiter::Parenthesis,
            _ => tree.to_string() == ";",
        };
        mark.is_some_and(|at| trees[..at].last().is_none_or(ends_item))
            || trees.windows(3).any(|three| {
                matches!(three, [TokenTree::Ident(word), _, TokenTree::Group(body)]
                    if word == "mod" && body.delimiter() == Delimiter::Brace && is_reached(body.stream()))
            })
    }
    let marked = || {
        let path =
            invocation.local_file().filter(|path| path.extension().is_some_and(|extension| extension == "rs"))?;
        let (text, start) = (std::fs::read_to_string(path).ok()?, invocation.start());
        let line: usize = text.split_inclusive('\n').take(start.line.checked_sub(1)?).map(str::len).sum();
        let (before, call) = text.split_at(line + text[line..].char_indices().nth(start.column)?.0);
        let opening = invocation.source_text()?.lines().next()?.to_string();
        call.starts_with(&opening)
            .then(|| format!("{} {MARK} {call}", before.trim_start_matches('\u{feff}')))?
            .parse()
            .ok()
    };
    marked().is_some_and(is_reached)
}
