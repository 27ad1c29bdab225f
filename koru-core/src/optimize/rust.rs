//! What the optimizer reads off Rust code. It goes by tokens alone, so every answer errs on the safe side.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::ir::{Expr, ExprKind, HostPart};

/// How the names start of the standard methods that give a view into their receiver, or a number.
const VIEWS: [&str; 11] = ["as_", "get", "split_", "strip_", "trim", "first", "last", "len", "find", "iter", "unwrap"];

/// Whether the Rust in `expr` makes no value of its own that a reference could point into.
pub fn only_views(expr: &Expr) -> bool {
    let words = words(expr);
    let is_view =
        |dot: &str, name: &str| name == "Some" || dot == "." && VIEWS.iter().any(|view| name.starts_with(view));
    let calls_views =
        words.windows(3).all(|three| three[2] != "(" || !is_name(&three[1]) || is_view(&three[0], &three[1]));
    calls_views && !has_macro(&words) && !words.iter().any(|word| word == ">")
}

/// Whether the Rust in `expr` means the same written twice, and inside a closure: it neither leaves nor awaits, hides
/// nothing in a macro, and declares and assigns nothing.
pub fn is_formula(expr: &Expr) -> bool {
    if !expr.has_host() {
        return true;
    }
    let leaves = |part: &Expr| matches!(&part.kind, ExprKind::Host(code, _) if code.awaits || code.exit.is_some());
    let words = words(expr);
    let is_statement = |word: &String| {
        matches!(&**word, ";" | "=" | "mut" | "move" | "unsafe" | "async" | "static" | "struct" | "impl" | "fn")
            || word.ends_with('=') && !matches!(&**word, "==" | "!=" | "<=" | ">=" | "..=")
    };
    !expr.any(&mut |part| leaves(part)) && !has_macro(&words) && !words.iter().any(is_statement)
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn has_macro(words: &[String]) -> bool {
    words.windows(2).any(|two| is_name(&two[0]) && two[1].starts_with('!') && two[1] != "!=")
}

/// Names, operators and opening brackets, in written order. A Koru operand is a `#`, and a closing bracket a `)`.
fn words(expr: &Expr) -> Vec<String> {
    let mut words = vec![")".into()];
    spell(expr, &mut words);
    words
}

fn spell(expr: &Expr, words: &mut Vec<String>) {
    if let ExprKind::Host(code, operands) = &expr.kind {
        return spell_parts(&code.parts, operands, words);
    }
    words.push("#".into());
    for operand in expr.operands() {
        spell(operand, words);
        words.push("#".into());
    }
}

fn spell_parts(parts: &[HostPart], operands: &[Expr], words: &mut Vec<String>) {
    for part in parts {
        match part {
            HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => spell_tokens(tokens.clone(), words),
            HostPart::Runtime => words.push("koru".into()),
            HostPart::Value(at) | HostPart::Place(at) | HostPart::Try(at, _) => spell(&operands[*at], words),
            HostPart::Group(delimiter, _, inner) => {
                bracketed(*delimiter, words, |words| spell_parts(inner, operands, words))
            }
        }
    }
}

fn spell_tokens(tokens: TokenStream, words: &mut Vec<String>) {
    let mut is_joined = false;
    for tree in tokens {
        match (&tree, words.last_mut()) {
            (TokenTree::Group(group), _) => {
                bracketed(group.delimiter(), words, |words| spell_tokens(group.stream(), words))
            }
            (TokenTree::Punct(punct), Some(last))
                if is_joined && !last.ends_with('=') || last == "=" && matches!(punct.as_char(), '=' | '>') =>
            {
                last.push(punct.as_char());
            }
            _ => words.push(tree.to_string()),
        }
        is_joined = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == proc_macro2::Spacing::Joint);
    }
}

fn bracketed(delimiter: Delimiter, words: &mut Vec<String>, inside: impl FnOnce(&mut Vec<String>)) {
    words.push(if delimiter == Delimiter::Parenthesis { "(" } else { "[" }.into());
    inside(words);
    words.push(")".into());
}
