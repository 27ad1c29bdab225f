//! The syntax behind fragments, and what `.text`, `.line` and `inspect` say of it.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use proc_macro2::Delimiter;

use crate::ir::{Format, Fragment, FragmentKind, TorId, Type, Value};
use crate::library::render;
use crate::limits;
use crate::lower::scope::Scope;
use crate::name::Name;
use crate::source::Sources;
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::{Kind, Number, Parser, Snippet};

/// Every quote and captured argument. `inspect` adds their parts while the fold runs.
#[derive(Default)]
pub struct Quotes(RefCell<Vec<Rc<Quote>>>);

#[derive(Clone)]
pub(super) struct Quote {
    pub kind: FragmentKind,
    /// Without the brackets of a quote or a block.
    pub tokens: Snippet,
    pub scope: Scope,
    /// The tor that it is written in, to which the bindings of `scope` belong.
    pub home: Option<TorId>,
    /// Each name that it inserts, without the `$`.
    pub inserts: Vec<(Name, Type)>,
    pub node: OnceCell<Node>,
}

/// The outermost node of an expression.
#[derive(Clone)]
pub(super) enum Node {
    Int(i64),
    Name(Rc<str>),
    Insert(usize),
    /// The operator, and the quote of each operand.
    Binary(Rc<str>, [usize; 2]),
    Other,
}

impl Quotes {
    pub(super) fn add(&self, quote: Quote) -> usize {
        let mut quotes = self.0.borrow_mut();
        quotes.push(Rc::new(quote));
        quotes.len() - 1
    }

    pub(super) fn get(&self, fragment: &Fragment) -> Rc<Quote> {
        self.0.borrow()[fragment.quote].clone()
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn line(&self, fragment: &Fragment, sources: &Sources) -> i64 {
        sources.position(self.get(fragment).tokens.first().span).line as i64
    }

    /// Its tokens, with each `$name` filled in. `None` if that is longer than a file may be.
    pub fn text(&self, fragment: &Fragment) -> Option<String> {
        let mut text = String::new();
        self.write(fragment, &mut text, &mut { limits::NODES }).map(|()| text)
    }

    /// `room` counts the fragments that may still be visited, since empty ones add no text.
    fn write(&self, fragment: &Fragment, out: &mut String, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(1).filter(|_| out.len() <= limits::FILE_BYTES)?;
        let quote = self.get(fragment);
        let (text, mut done) = (quote.tokens.text(), 0);
        for (range, at) in inserted_names(&text, |key| quote.position(key)) {
            out.push_str(&text[done..range.start]);
            let is_operand = range.len() < text.len();
            self.write_value(&fragment.inserts[at], &quote.inserts[at].1, is_operand, out, room)?;
            done = range.end;
        }
        out.push_str(&text[done..]);
        Some(())
    }

    fn write_value(
        &self,
        value: &Value,
        ty: &Type,
        is_operand: bool,
        out: &mut String,
        room: &mut usize,
    ) -> Option<()> {
        match (value, ty) {
            (Value::Null, _) => out.push_str("null"),
            (_, Type::Optional(inner)) => self.write_value(value, inner, is_operand, out, room)?,
            (Value::Text(text), _) => out.push_str(&format!("{text:?}")),
            (Value::Fragment(inner), _) => {
                let needs_brackets =
                    is_operand && *ty == Type::Fragment(FragmentKind::Expression) && self.inspect(inner).0 == "binary";
                out.extend(needs_brackets.then_some('('));
                self.write(inner, out, room)?;
                out.extend(needs_brackets.then_some(')'));
            }
            (Value::List(items), _) => {
                let record = if let Type::Record(record) = ty { Some(record) } else { None };
                out.push_str(if record.is_some() { "{ " } else { "[" });
                for (at, item) in items.iter().enumerate() {
                    *room = room.checked_sub(1)?;
                    let field = record.map(|record| &record.fields[at]);
                    out.extend((at > 0).then_some(", "));
                    out.extend(field.map(|field| format!("{}: ", field.name)));
                    self.write_value(item, field.map(|field| &field.ty).or(ty.inner())?, false, out, room)?;
                }
                out.push_str(if record.is_some() { " }" } else { "]" });
            }
            _ => render(value, ty, &Format::default(), out),
        }
        Some(())
    }

    /// The branch of `std/comptime:inspect` for `fragment`, and its payload.
    pub fn inspect(&self, fragment: &Fragment) -> (&'static str, Value) {
        let quote = self.get(fragment);
        match quote.node.get_or_init(|| self.node(&quote).unwrap_or(Node::Other)) {
            Node::Int(value) => ("int", Value::Int((*value).into())),
            Node::Name(name) => ("name", Value::Text(name.clone())),
            Node::Binary(operator, operands) => {
                let operand = |quote| Value::Fragment(Rc::new(Fragment::new(quote, fragment.inserts.clone())));
                ("binary", Value::list(vec![Value::Text(operator.clone()), operand(operands[0]), operand(operands[1])]))
            }
            Node::Insert(at) => match &fragment.inserts[*at] {
                Value::Fragment(inner) => self.inspect(inner),
                Value::Int(value) if i64::try_from(*value).is_ok() => ("int", Value::Int(*value)),
                _ => ("other", Value::Null),
            },
            Node::Other => ("other", Value::Null),
        }
    }

    fn node(&self, quote: &Quote) -> Option<Node> {
        let mut tokens = quote.tokens.clone();
        while is_bracketed(&tokens, Delimiter::Parenthesis) {
            tokens = tokens.interior();
        }
        Some(match &Parser::all(&tokens, Parser::expression).ok()?.joined().kind {
            ExprKind::Number(Number::Int { value, .. }) => Node::Int(i64::try_from(*value).ok()?),
            ExprKind::Char(letter) => Node::Int(u32::from(*letter).into()),
            ExprKind::Name(name) => match name.key.strip_prefix('$') {
                Some(key) => Node::Insert(quote.position(key)?),
                None => Node::Name(name.text.clone()),
            },
            ExprKind::Binary(_, left, right) => {
                let [left, operator, right] = split(&tokens, left, right)?;
                let part = |tokens| self.add(Quote { tokens, node: OnceCell::new(), ..quote.clone() });
                Node::Binary(operator.text().into(), [part(left), part(right)])
            }
            _ => Node::Other,
        })
    }
}

impl Quote {
    fn position(&self, key: &str) -> Option<usize> {
        self.inserts.iter().position(|(name, _)| name.is(key))
    }

    /// At least how deep its steps and expressions lie in one another: its brackets, and its levels of arms.
    pub fn nesting(&self) -> usize {
        let (mut open, mut deepest, mut columns) = (0, 0, std::collections::HashSet::new());
        for token in self.tokens.list() {
            open = open + usize::from(matches!(token.kind, Kind::Open(_))) - usize::from(token.kind == Kind::Close);
            deepest = deepest.max(open);
            columns.extend(token.starts_line.then_some(token.column));
        }
        deepest.max(columns.len()).max(1)
    }
}

/// Whether all of `tokens` is one pair of these brackets and what is between them.
pub(super) fn is_bracketed(tokens: &Snippet, delimiter: Delimiter) -> bool {
    tokens.list().first().is_some_and(|first| first.opens(delimiter) && first.partner + 1 == tokens.range.end)
}

/// The tokens of a binary operation as its left operand, its operator and its right operand.
fn split(tokens: &Snippet, left: &ast::Expr, right: &ast::Expr) -> Option<[Snippet; 3]> {
    let list = tokens.list();
    // The span of an operand may leave out the parentheses around it.
    let end = list.iter().position(|token| token.span.start >= left.span.end && token.kind != Kind::Close)?;
    let start =
        list.iter().rposition(|token| token.span.end <= right.span.start && !matches!(token.kind, Kind::Open(_)))? + 1;
    let first = tokens.range.start;
    Some(
        [0..end, end..start, start..list.len()]
            .map(|part| Snippet { tokens: tokens.tokens.clone(), range: first + part.start..first + part.end }),
    )
}

/// Each `$name` in `text`, string literals included, for whose key `find` has something. Of `$a-b` that is the
/// longest name that it knows.
pub(super) fn inserted_names<T>(text: &str, find: impl Fn(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
    let longest = |(start, _): (usize, &str)| {
        let rest = &text[start + 1..];
        let word = &rest
            [..rest.find(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)).unwrap_or(rest.len())];
        let mut ends = std::iter::once(word.len()).chain(word.rmatch_indices('-').map(|(end, _)| end));
        ends.find_map(|end| Some((start..start + 1 + end, find(&word[..end].replace('-', "_"))?)))
    };
    text.match_indices('$').filter_map(longest).collect()
}
