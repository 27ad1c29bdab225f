//! What is known of a value that holds sources, and the type that stands for it at run time.

use std::rc::Rc;

use crate::ir::{Field, Record, TorId, Type};
use crate::name::Name;
use crate::pipelines::holds_source;
use crate::pipelines::operators::kept;
use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// It holds no source.
    Plain(Type),
    Source(Makers),
    Record(Rc<Record>, Vec<Shape>),
    Optional(Box<Shape>),
}

/// Everything that a source can be. With nothing, no such value is ever made.
#[derive(Clone, Debug, PartialEq)]
pub struct Makers {
    pub ty: Type,
    /// Each operator with the shapes of its arguments, in the order of their ids.
    pub made: Vec<(TorId, Vec<Shape>)>,
    /// It is kept as a Rust value.
    pub rust: bool,
    /// Rust may have made it from something that cannot be copied.
    pub foreign: bool,
}

impl Shape {
    /// The shape of no value at all, which is where a join starts.
    pub fn never(ty: &Type) -> Shape {
        Shape::uniform(ty, false)
    }

    /// The shape of whatever Rust may give.
    pub fn foreign(ty: &Type) -> Shape {
        Shape::uniform(ty, true)
    }

    fn uniform(ty: &Type, foreign: bool) -> Shape {
        match ty {
            Type::Source(_) => Shape::Source(Makers { ty: ty.clone(), made: Vec::new(), rust: foreign, foreign }),
            Type::Record(record) if holds_source(ty) => Shape::Record(
                record.clone(),
                record.fields.iter().map(|field| Shape::uniform(&field.ty, foreign)).collect(),
            ),
            Type::Optional(inner) if holds_source(ty) => Shape::Optional(Shape::uniform(inner, foreign).into()),
            _ => Shape::Plain(ty.clone()),
        }
    }

    /// A shape that both fit.
    pub fn join(self, other: &Shape) -> Shape {
        let join_all = |own: Vec<Shape>, others: &[Shape]| {
            own.into_iter().zip(others).map(|(own, other)| own.join(other)).collect()
        };
        match (self, other) {
            (Shape::Plain(own), Shape::Plain(other)) if own != *other && own.borrows() != other.borrows() => {
                Shape::Plain(kept(&own))
            }
            (Shape::Record(record, own), Shape::Record(_, others)) => Shape::Record(record, join_all(own, others)),
            (Shape::Optional(own), Shape::Optional(other)) => Shape::Optional(own.join(other).into()),
            (Shape::Source(mut own), Shape::Source(other)) => {
                for (tor, args) in &other.made {
                    match own.made.binary_search_by_key(tor, |(known, _)| *known) {
                        Ok(at) => own.made[at].1 = join_all(std::mem::take(&mut own.made[at].1), args),
                        Err(at) => own.made.insert(at, (*tor, args.clone())),
                    }
                }
                Shape::Source(Makers { rust: own.rust || other.rust, foreign: own.foreign || other.foreign, ..own })
            }
            (own, _) => own,
        }
    }

    /// The same, with a copy of whatever it would borrow.
    pub fn owning(mut self) -> Shape {
        self.change(&mut |shape| {
            if let Shape::Plain(ty) = shape {
                *ty = kept(ty);
            }
        });
        self
    }

    fn change(&mut self, change: &mut impl FnMut(&mut Shape)) {
        change(self);
        match self {
            Shape::Plain(_) => {}
            Shape::Source(makers) => {
                makers.made.iter_mut().flat_map(|(_, args)| args).for_each(|arg| arg.change(change))
            }
            Shape::Record(_, fields) => fields.iter_mut().for_each(|field| field.change(change)),
            Shape::Optional(inner) => inner.change(change),
        }
    }

    fn parts(&self) -> Vec<&Shape> {
        match self {
            Shape::Plain(_) => Vec::new(),
            Shape::Source(makers) => makers.made.iter().flat_map(|(_, args)| args).collect(),
            Shape::Record(_, fields) => fields.iter().collect(),
            Shape::Optional(inner) => vec![inner],
        }
    }

    /// Whether `test` holds for this shape or one inside it.
    pub fn any(&self, test: &impl Fn(&Shape) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    pub fn is_rust(&self) -> bool {
        matches!(self, Shape::Source(Makers { rust: true, .. }))
    }

    pub fn holds_rust(&self) -> bool {
        self.any(&|shape| shape.is_rust() || matches!(shape, Shape::Plain(ty) if ty.has_host()))
    }

    pub fn depth(&self) -> usize {
        self.parts().into_iter().map(|part| part.depth() + 1).max().unwrap_or(0)
    }

    pub fn size(&self) -> usize {
        1 + self.parts().into_iter().map(Shape::size).sum::<usize>()
    }

    /// The type that stands for it. A source with one maker is a record of that maker's arguments, and one with
    /// several is a record of optional ones, of which exactly one is there.
    pub fn ty(&self) -> Type {
        match self {
            Shape::Plain(ty) => ty.clone(),
            Shape::Source(makers) if makers.rust => makers.ty.clone(),
            Shape::Source(makers) => match &makers.made[..] {
                [(_, args)] => arguments_type(args),
                made => tuple("case", made.iter().map(|(_, args)| Type::Optional(arguments_type(args).into()))),
            },
            Shape::Record(record, shapes) => {
                let fields: Vec<_> = record
                    .fields
                    .iter()
                    .zip(shapes)
                    .map(|(field, shape)| Field { ty: shape.ty(), ..field.clone() })
                    .collect();
                let is_unchanged = fields.iter().zip(&record.fields).all(|(new, old)| new.ty == old.ty);
                if is_unchanged { Type::Record(record.clone()) } else { Type::record(fields) }
            }
            Shape::Optional(inner) => Type::Optional(inner.ty().into()),
        }
    }
}

pub fn arguments_type(args: &[Shape]) -> Type {
    tuple("input", args.iter().map(Shape::ty))
}

/// A record with numbered fields. A record cannot be empty, so a `bool` stands for that.
fn tuple(hint: &str, types: impl Iterator<Item = Type>) -> Type {
    let field = |(at, ty)| Field::new(Name::new(&format!("{hint}_{at}"), Span::default()), ty);
    let fields: Vec<_> = types.enumerate().map(field).collect();
    if fields.is_empty() { Type::Bool } else { Type::record(fields) }
}
