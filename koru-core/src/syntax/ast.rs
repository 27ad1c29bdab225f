//! The syntax tree. Layout is already resolved: every arm hangs on its call.

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream};

use super::{Number, Quoted, Snippet};
use crate::ir::{Comparison, FragmentKind, Need};
use crate::name::Name;
use crate::source::Span;

/// A file, a block, or the inside of a `test` or a `quote`.
#[derive(Debug, Default)]
pub struct Unit {
    pub items: Vec<Item>,
    /// Those that stand alone on a line.
    pub annotations: Vec<Annotation>,
    /// The items that did not parse.
    pub lost: Vec<Snippet>,
}

#[derive(Debug)]
pub struct Item {
    pub attributes: Vec<TokenStream>,
    pub annotations: Vec<Annotation>,
    pub kind: ItemKind,
    /// All of it but its attributes.
    pub tokens: Snippet,
}

#[derive(Debug)]
pub enum ItemKind {
    /// The module's name, spelled with `/`.
    Import(Name),
    Declaration(Rc<Declaration>),
    Constants(Vec<Entry>),
    Implementation(Rc<Implementation>),
    Flow(Chain),
    Tap(Tap),
    Test {
        name: Name,
        body: Snippet,
    },
    State {
        visibility: TokenStream,
        name: Name,
    },
}

#[derive(Clone, Debug)]
pub struct Annotation {
    /// It starts with `!`. The name of `[!]` is empty.
    pub negated: bool,
    pub name: Name,
    pub argument: Option<Snippet>,
}

#[derive(Debug)]
pub struct Declaration {
    pub visibility: TokenStream,
    pub public: bool,
    pub is_async: bool,
    pub name: Name,
    pub generics: TokenStream,
    pub predicates: TokenStream,
    pub params: Vec<Field>,
    pub result: Option<Type>,
    pub effects: Vec<Effect>,
    pub terminals: Vec<Branch>,
}

/// A parameter, or a field of a record type.
#[derive(Clone, Debug)]
pub struct Field {
    pub attributes: Vec<TokenStream>,
    pub mutable: bool,
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Branch {
    pub attributes: Vec<TokenStream>,
    pub need: Need,
    pub name: Name,
    pub payload: Option<Type>,
}

#[derive(Debug)]
pub struct Effect {
    pub pulse: Branch,
    pub resume: Option<Type>,
    pub answers: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub states: Option<States>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Named(Name),
    Optional(Box<Type>),
    Slice(Box<Type>),
    /// The length, with its tokens, is missing in `[_]T{ .. }`.
    Array(Option<(Box<Expr>, Snippet)>, Box<Type>),
    Record(Vec<Field>),
    Handle(Qualified),
    Source(Box<Type>),
    Rust(Snippet),
}

#[derive(Clone, Debug)]
pub struct States {
    pub variable: Option<Name>,
    pub members: Vec<State>,
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: Qualified,
    pub consumes: bool,
    pub issues: bool,
}

/// `name` or `a/b:name`.
#[derive(Clone, Debug)]
pub struct Qualified {
    pub module: Option<Name>,
    pub name: Name,
}

#[derive(Debug)]
pub struct Implementation {
    pub tor: Qualified,
    pub tag: Option<Name>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Flow(Chain),
    /// `language` is `rust` or `zig`, where one is written. `code` is one token: braces, free text or a raw string.
    Proc {
        language: Option<Name>,
        code: Snippet,
    },
}

#[derive(Debug)]
pub struct Tap {
    /// Written as `tap(..)`.
    pub keyword: Option<Span>,
    pub source: Qualified,
    pub destination: Option<Qualified>,
    pub observers: Vec<Arm>,
}

#[derive(Clone, Debug, Default)]
pub struct Chain {
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// Without its bind and its arms. For an ending, the operator.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Call(Box<Call>),
    Jump {
        label: Name,
        args: Vec<Arg>,
    },
    Discard,
    Group(Chain),
    /// `-> e`
    Return(Expr),
    /// `=> b e`
    Finish {
        branch: Name,
        payload: Option<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Call {
    pub annotations: Vec<Annotation>,
    pub label: Option<Name>,
    pub callee: Callee,
    /// `f|tag(..)`
    pub tag: Option<Name>,
    pub args: Vec<Arg>,
    /// The braces, free text or raw string after it. What is inside depends on the callee.
    pub block: Option<Snippet>,
    pub awaited: Option<Span>,
    pub bind: Option<Pattern>,
    pub arms: Vec<Arm>,
    /// The `->` of `-> f(x)`.
    pub returned: Option<Span>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Callee {
    /// A name that starts with `$` is inserted by a quote.
    Named(Qualified),
    /// `a::b::name`, with `_` for `-`, and its last name.
    Path(TokenStream, Name),
    /// A Rust step.
    Rust(Snippet),
}

#[derive(Clone, Debug)]
pub struct Arg {
    pub label: Option<Name>,
    pub value: Expr,
    pub tokens: Snippet,
}

/// An entry of a record literal, a seed or a write.
#[derive(Clone, Debug)]
pub struct Entry {
    pub place: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Marker {
    Effect,
    Terminal,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub attributes: Vec<TokenStream>,
    pub marker: Marker,
    pub head: Head,
    /// The head again, for where it turns out to be a Rust pattern.
    pub tokens: Snippet,
    pub guard: Option<Expr>,
    pub body: Chain,
    /// The marker and the head.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Head {
    Named(Name, Option<Pattern>),
    CatchAll,
    Rust,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub tokens: Snippet,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Name(Name),
    Discard,
    Fields(Vec<FieldPattern>),
    Rust,
}

#[derive(Clone, Debug)]
pub struct FieldPattern {
    /// `id` in `[id]h`.
    pub role: Option<Name>,
    pub name: Name,
    pub ty: Option<Type>,
    pub inner: Option<Pattern>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Number),
    Char(char),
    /// With the Rust span that names in its holes take.
    Str(Quoted, proc_macro2::Span),
    Bool(bool),
    Null,
    /// A name that starts with `$` is inserted by a quote.
    Name(Name),
    /// `@as(T, e)`, `0[i64]` or `[3]i64{ .. }`
    Typed(Box<Expr>, Box<Type>),
    /// `20.5<celsius>`
    Stated(Box<Expr>, Qualified),
    /// `e as T`
    Cast(Box<Expr>, Box<Type>),
    Builtin(Name, Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    If(Box<[Expr; 3]>),
    Field(Box<Expr>, Name),
    /// A grid takes two indices.
    Index(Box<Expr>, Vec<Expr>),
    Slice(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Unwrap(Box<Expr>),
    Record(Vec<Entry>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
    },
    /// `x => e`, as an argument.
    Lambda(Name, Box<Expr>),
    Source(Box<Call>),
    Quote(FragmentKind, Snippet),
    /// Something with an argument list after it: a Rust call, or KORU104.
    Call(Box<Expr>, Part),
    Rust(Vec<Part>),
    /// An expression in a block with hyphens that join only if Koru knows the name. See `Parser::splitting`.
    Hyphenated(Box<Expr>, Vec<Hyphenated>, Snippet),
}

#[derive(Clone, Debug)]
pub struct Hyphenated {
    pub name: Name,
    /// The index of its first token.
    pub at: usize,
    pub is_field: bool,
}

/// A piece of a Rust expression that has Koru expressions inside.
#[derive(Clone, Debug)]
pub enum Part {
    /// Rust that may mention Koru's bindings, await, or leave.
    Code(TokenStream),
    /// Punctuation, or the name of a field or a method.
    Plain(TokenStream),
    Value(Box<Expr>),
    Place(Box<Expr>),
    /// `e?`, and the `?`.
    Try(Box<Expr>, Span),
    Group(Delimiter, proc_macro2::Span, Vec<Part>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Neg,
    Not,
    Complement,
    Borrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    WrapAdd,
    WrapSub,
    WrapMul,
    Concat,
    Shl,
    Shr,
    BitAnd,
    BitXor,
    BitOr,
    OrElse,
    Compare(Comparison),
    And,
    Or,
}

impl Qualified {
    pub fn span(&self) -> Span {
        self.module.as_ref().map_or(self.name.span, |module| module.span.to(self.name.span))
    }
}

impl std::fmt::Display for Qualified {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.module.iter().try_for_each(|module| write!(f, "{module}:"))?;
        self.name.fmt(f)
    }
}

impl Marker {
    pub fn symbol(self) -> char {
        if self == Marker::Effect { '!' } else { '|' }
    }
}

impl Step {
    pub fn call(&self) -> Option<&Call> {
        if let StepKind::Call(call) = &self.kind { Some(call) } else { None }
    }
}

impl Call {
    /// Whether it is only a name.
    pub fn is_bare(&self) -> bool {
        matches!(&self.callee, Callee::Named(name) if name.span() == self.span)
            && self.block.is_none()
            && self.bind.is_none()
    }
}

impl Chain {
    pub fn last_call(&self) -> Option<&Call> {
        self.steps.iter().rev().find_map(Step::call)
    }

    pub fn last_call_mut(&mut self) -> Option<&mut Call> {
        self.steps
            .iter_mut()
            .rev()
            .find_map(|step| if let StepKind::Call(call) = &mut step.kind { Some(&mut **call) } else { None })
    }

    /// Whether it is only `_`.
    pub fn is_discard(&self) -> bool {
        matches!(&self.steps[..], [Step { kind: StepKind::Discard, .. }])
    }
}

impl Arm {
    /// Whether its pattern is Rust's, and does more than bind names and take tuples and records apart.
    pub fn may_not_fit(&self) -> bool {
        let binds = |token: &super::Token| {
            token.text.starts_with(|c: char| c.is_lowercase() || "(){},:.&_-".contains(c))
                && !matches!(&*token.text, "true" | "false")
        };
        self.pattern().is_some_and(|pattern| {
            matches!(pattern.kind, PatternKind::Rust) && !pattern.tokens.list().iter().all(binds)
        })
    }

    pub fn name(&self) -> Option<&Name> {
        if let Head::Named(name, _) = &self.head { Some(name) } else { None }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        if let Head::Named(_, pattern) = &self.head { pattern.as_ref() } else { None }
    }
}

impl Expr {
    /// The name that it puns: its own, or the last of its path.
    pub fn pun(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Name(name) | ExprKind::Field(_, name) => Some(name),
            ExprKind::Hyphenated(inner, ..) => inner.pun(),
            _ => None,
        }
    }

    /// The name that is all of it.
    pub fn name(&self) -> Option<&Name> {
        if let ExprKind::Name(name) = &self.joined().kind { Some(name) } else { None }
    }

    /// With every hyphen read as part of a name.
    pub fn joined(&self) -> &Expr {
        if let ExprKind::Hyphenated(inner, ..) = &self.kind { inner } else { self }
    }
}
