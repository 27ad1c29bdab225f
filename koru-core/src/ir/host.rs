//! Rust inside the IR. It stays tokens, with its spans, and rustc judges it.

use proc_macro2::TokenStream;

use super::{LabelId, LocalId};
use crate::name::Name;

#[derive(Debug)]
pub struct HostType {
    pub tokens: TokenStream,
    /// Rust types are compared by this.
    pub spelling: String,
    /// Whether it leaves a lifetime out, as `&str` and `Cow<'_, str>` do.
    pub elides: bool,
    /// It means the same anywhere in this block: it is written here, and has no generic parameter and no `impl`.
    pub nameable: bool,
}

impl PartialEq for HostType {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

/// A Rust expression, with holes for the operands of its [`super::ExprKind::Host`].
#[derive(Clone, Debug, Default)]
pub struct HostCode {
    pub parts: Vec<HostPart>,
    /// The locals that its tokens mention by name.
    pub mentions: Vec<LocalId>,
    /// Names that its tokens use for the value of an operand: constants, and labels.
    pub aliases: Vec<(Name, usize)>,
    pub awaits: bool,
    /// Where a written `?` or `return` in it goes.
    pub exit: Option<HostExit>,
    /// It only reads: a name, a path, a field, a literal, a borrow or a dereference.
    pub inert: bool,
}

#[derive(Clone, Debug)]
pub enum HostPart {
    Tokens(TokenStream),
    /// The path of the `koru` crate.
    Runtime,
    /// A whole Rust expression that has a `?` or a `return` in it.
    Leaving(TokenStream),
    /// An operand, as a value.
    Value(usize),
    /// An operand that is borrowed or is a receiver, so it is not copied.
    Place(usize),
    /// An operand with `?` after it.
    Try(usize, proc_macro2::Span),
    Group(proc_macro2::Delimiter, proc_macro2::Span, Vec<HostPart>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostExit {
    /// Out of the Rust function around the block.
    Function,
    /// Out of the tor with this label: in its `#[from]` terminal, or else as its result.
    Tor(LabelId, Option<usize>),
}

/// What a value is matched against where Rust does the matching.
#[derive(Clone, Debug)]
pub enum Pattern {
    Ignore,
    Bind(LocalId),
    /// Some fields of a record, by position.
    Fields(Vec<(usize, Pattern)>),
    /// A Rust pattern, and the locals that it binds.
    Host(TokenStream, Vec<LocalId>),
}

impl Pattern {
    pub fn locals_mut(&mut self, visit: &mut impl FnMut(&mut LocalId)) {
        match self {
            Pattern::Ignore => {}
            Pattern::Bind(local) => visit(local),
            Pattern::Fields(fields) => fields.iter_mut().for_each(|(_, pattern)| pattern.locals_mut(visit)),
            Pattern::Host(_, locals) => locals.iter_mut().for_each(visit),
        }
    }
}

impl HostPart {
    /// Whether `test` holds for some of the user's tokens in it.
    pub fn any_tokens(&self, test: &impl Fn(&TokenStream) -> bool) -> bool {
        match self {
            HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => test(tokens),
            HostPart::Group(_, _, inner) => inner.iter().any(|part| part.any_tokens(test)),
            _ => false,
        }
    }
}
