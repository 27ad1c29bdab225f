//! The types of values.

use std::fmt;
use std::rc::Rc;

use super::{HostType, States, TorId};
use crate::name::Name;

/// `==` tells whether two types have the same representation; [`Type::same`] whether they are one Koru type.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Unit,
    Bool,
    Int(Int),
    Float(Float),
    Text(Hold),
    Slice(Rc<Type>, Hold),
    Array(Rc<Type>, usize),
    Record(Rc<Record>),
    Optional(Rc<Type>),
    /// A counted reference to a library object, named as in Koru: `String`, `List_i64`.
    Handle(Rc<str>),
    /// A growing list that lowering uses as scratch space. It is moved, never copied.
    Buffer(Rc<Type>),
    /// Numbers the distinct keys that it is shown, from 0. It is moved, never copied.
    Table(Rc<Type>),
    Source(Rc<Type>),
    Fragment(FragmentKind),
    /// A Rust type that a contract spells.
    Host(Rc<HostType>),
    /// A type that only rustc knows.
    Inferred,
    /// The type of something already reported. It fits everywhere, so one fault gives one error.
    Error,
}

/// Whether a text or a slice borrows its content or keeps it alive. Koru programs cannot tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hold {
    Lent,
    Owned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FragmentKind {
    Expression,
    Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    pub signed: bool,
    pub bits: u32,
    /// `usize` or `isize`, which Koru's rules take to be 64 bits wide.
    pub size: bool,
}

#[derive(Debug)]
pub struct Record {
    /// In declared order.
    pub fields: Vec<Field>,
    /// The tor whose Rust module holds the struct, and the struct's name. Other records get a private struct.
    pub home: Option<(TorId, Rc<str>)>,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub states: Option<Rc<States>>,
    pub docs: proc_macro2::TokenStream,
}

impl Field {
    pub fn new(name: Name, ty: Type) -> Field {
        Field { name, ty, states: None, docs: proc_macro2::TokenStream::new() }
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        let alike = |(a, b): (&Field, &Field)| a.name == b.name && a.ty == b.ty;
        std::ptr::eq(self, other)
            || self.home == other.home
                && self.fields.len() == other.fields.len()
                && self.fields.iter().zip(&other.fields).all(alike)
    }
}

impl Record {
    pub fn position(&self, name: &Name) -> Option<usize> {
        self.fields.iter().position(|field| field.name == *name)
    }
}

impl Int {
    pub const U8: Int = Int::fixed(false, 8);
    pub const I64: Int = Int::fixed(true, 64);
    pub const USIZE: Int = Int { signed: false, bits: 64, size: true };

    pub const fn fixed(signed: bool, bits: u32) -> Int {
        Int { signed, bits, size: false }
    }

    pub fn min(self) -> i128 {
        if self.signed { i128::MIN >> (128 - self.bits) } else { 0 }
    }

    pub fn max(self) -> u128 {
        u128::MAX >> (128 - self.bits + u32::from(self.signed))
    }

    /// Whether every value of `other` is a value of `self`.
    pub fn holds(self, other: Int) -> bool {
        self.min() <= other.min() && self.max() >= other.max()
    }

    /// Keeps the low bits of `value`, as `as` does.
    pub fn wrap(self, value: i128) -> i128 {
        let spare = 128 - self.bits;
        if self.signed { (value << spare) >> spare } else { ((value as u128) << spare >> spare) as i128 }
    }
}

impl Type {
    pub const U8: Type = Type::Int(Int::U8);
    pub const I64: Type = Type::Int(Int::I64);
    pub const USIZE: Type = Type::Int(Int::USIZE);
    pub const F64: Type = Type::Float(Float::F64);
    pub const LENT_TEXT: Type = Type::Text(Hold::Lent);
    pub const OWNED_TEXT: Type = Type::Text(Hold::Owned);

    /// The scalar type of this name.
    pub fn scalar(name: &str) -> Option<Type> {
        let int = |signed: bool, width: &str| match width {
            "size" => Some(Int { signed, ..Int::USIZE }),
            "8" | "16" | "32" | "64" | "128" => width.parse().ok().map(|bits| Int::fixed(signed, bits)),
            _ => None,
        };
        match name {
            "bool" => Some(Type::Bool),
            "f32" => Some(Type::Float(Float::F32)),
            "f64" => Some(Type::F64),
            _ => match name.split_at_checked(1)? {
                (sign @ ("i" | "u"), width) => int(sign == "i", width).map(Type::Int),
                _ => None,
            },
        }
    }

    /// A record that no contract names.
    pub fn record(fields: Vec<Field>) -> Type {
        Type::Record(Rc::new(Record { fields, home: None }))
    }

    /// Whether the two are one type in Koru: field order, struct names and [`Hold`] do not count.
    pub fn same(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Text(_), Type::Text(_)) => true,
            (Type::Array(a, n), Type::Array(b, m)) => n == m && a.same(b),
            (Type::Slice(a, _), Type::Slice(b, _))
            | (Type::Optional(a), Type::Optional(b))
            | (Type::Source(a), Type::Source(b)) => a.same(b),
            (Type::Record(a), Type::Record(b)) => {
                let shared = |field: &Field| b.position(&field.name).is_some_and(|at| b.fields[at].ty.same(&field.ty));
                Rc::ptr_eq(a, b) || a.fields.len() == b.fields.len() && a.fields.iter().all(shared)
            }
            _ => self == other,
        }
    }

    /// Whether `test` holds for this type or one inside it.
    pub fn any(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Record(record) => record.fields.iter().any(|field| field.ty.any(test)),
                _ => self.inner().is_some_and(|inner| inner.any(test)),
            }
    }

    /// The one type that this type is built from.
    pub fn inner(&self) -> Option<&Type> {
        match self {
            Type::Slice(inner, _)
            | Type::Array(inner, _)
            | Type::Optional(inner)
            | Type::Buffer(inner)
            | Type::Table(inner)
            | Type::Source(inner) => Some(inner),
            _ => None,
        }
    }

    /// What indexing gives.
    pub fn element(&self) -> Option<Type> {
        match self {
            Type::Text(_) => Some(Type::U8),
            Type::Slice(element, _) | Type::Array(element, _) | Type::Buffer(element) => Some((**element).clone()),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Type::Int(_) | Type::Float(_))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_number() || *self == Type::Bool
    }

    /// Whether Koru leaves this type's rules to rustc, or has reported it.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Type::Host(_) | Type::Inferred | Type::Error)
    }

    /// Whether a Rust type occurs in it. Such a value moves, as in Rust; any other is copied.
    pub fn has_host(&self) -> bool {
        self.any(&Type::is_opaque)
    }

    /// Whether a value points into memory that it does not keep alive.
    pub fn borrows(&self) -> bool {
        self.any(&|ty| match ty {
            Type::Text(hold) | Type::Slice(_, hold) => *hold == Hold::Lent,
            Type::Host(host) => host.elides,
            Type::Source(_) => true,
            _ => false,
        })
    }

    /// Whether copying a value must count a reference.
    pub fn is_counted(&self) -> bool {
        match self {
            Type::Text(hold) | Type::Slice(_, hold) => *hold == Hold::Owned,
            Type::Handle(_) | Type::Source(_) => true,
            Type::Array(inner, _) | Type::Optional(inner) => inner.is_counted(),
            Type::Record(record) => record.fields.iter().any(|field| field.ty.is_counted()),
            _ => false,
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.signed { 'i' } else { 'u' };
        if self.size { write!(f, "{sign}size") } else { write!(f, "{sign}{}", self.bits) }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Unit => f.write_str("()"),
            Type::Bool => f.write_str("bool"),
            Type::Int(int) => int.fmt(f),
            Type::Float(Float::F32) => f.write_str("f32"),
            Type::Float(Float::F64) => f.write_str("f64"),
            Type::Text(_) => f.write_str("string"),
            Type::Slice(element, _) => write!(f, "[]const {element}"),
            Type::Array(element, len) => write!(f, "[{len}]{element}"),
            Type::Record(record) => {
                let fields: Vec<_> =
                    record.fields.iter().map(|field| format!("{}: {}", field.name, field.ty)).collect();
                write!(f, "{{ {} }}", fields.join(", "))
            }
            Type::Optional(inner) => write!(f, "?{inner}"),
            Type::Handle(name) => write!(f, "*{name}"),
            Type::Buffer(element) => write!(f, "buffer<{element}>"),
            Type::Table(key) => write!(f, "table<{key}>"),
            Type::Source(item) => write!(f, "source<{item}>"),
            Type::Fragment(kind) => write!(f, "{kind:?}"),
            Type::Host(host) => f.write_str(&host.spelling),
            Type::Inferred | Type::Error => f.write_str("_"),
        }
    }
}
