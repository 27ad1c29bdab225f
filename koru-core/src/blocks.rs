//! Finds the `koru!` and `include_koru!` calls in the text of a Rust file, for tools that run outside rustc.

use std::path::Path;

use proc_macro2::{Delimiter, Group, LexError, TokenStream, TokenTree};

use crate::environment::Input;
use crate::syntax::{Block, Quoted};

/// One macro call.
#[derive(Clone)]
pub struct Found {
    /// An [`Input::Block`] or an [`Input::Included`].
    pub input: Input,
    /// The brackets after the `!`.
    pub group: Group,
    /// It stands in a `macro_rules!`, so its tokens are only a template.
    pub templated: bool,
}

/// The calls in `text`, in written order, at any depth. `path` is the file, and `root` its package's folder.
pub fn find(text: &str, path: &Path, root: &Path) -> Result<Vec<Found>, LexError> {
    let trees = |stream: TokenStream| stream.into_iter().collect::<Vec<_>>();
    let mut found = Vec::new();
    // Brackets may nest deeper than the call stack allows.
    let mut open = vec![(trees(text.parse()?), 0, false)];
    while let Some((list, at, templated)) = open.last_mut() {
        let Some((tree, before)) = list.get(..=*at).and_then(<[_]>::split_last) else {
            open.pop();
            continue;
        };
        *at += 1;
        if let TokenTree::Group(group) = tree {
            let input = input_of(before, group, path, root);
            found.extend(input.map(|input| Found { input, group: group.clone(), templated: *templated }));
            let defines = matches!(before, [.., TokenTree::Ident(word), _, _] if word == "macro_rules");
            let inner = (trees(group.stream()), 0, *templated || defines);
            open.push(inner);
        }
    }
    Ok(found)
}

fn input_of(before: &[TokenTree], group: &Group, path: &Path, root: &Path) -> Option<Input> {
    let [.., TokenTree::Ident(name), TokenTree::Punct(bang)] = before else { return None };
    if bang.as_char() != '!' {
        None
    } else if name == "koru" && group.delimiter() == Delimiter::Brace {
        let invocation = name.span().join(group.span())?;
        let block = Block { tokens: group.stream(), invocation, path: path.into(), in_editor: false };
        Some(Input::Block { block, root: root.into() })
    } else if name == "include_koru" {
        let file = Quoted::read(&group.stream().into_iter().next()?.to_string())?;
        Some(Input::Included { path: root.join(file.value()), root: root.into() })
    } else {
        None
    }
}
