//! The limits on types and constants. One binding can double the last, so the size of the source does not bound them.

use super::Lowerer;
use crate::ir::Type;
use crate::limits;
use crate::source::Span;

#[derive(Clone, Copy, Default)]
pub struct Size {
    /// About how much memory a value takes.
    bytes: usize,
    /// The numbers, booleans and texts in a value.
    pub parts: usize,
    fields: usize,
    depth: usize,
}

impl Size {
    /// The parts of `ty` must have been [bounded](Lowerer::bounded).
    pub fn of(ty: &Type) -> Size {
        let leaf = |bytes| Size { bytes, parts: 1, ..Size::default() };
        let size = match (ty, ty.inner()) {
            (Type::Array(element, length), _) => {
                let element = Size::of(element);
                let times = |one: usize| one.max(1).saturating_mul(*length);
                Size { bytes: times(element.bytes), parts: times(element.parts), ..element }
            }
            (Type::Record(record), _) => record.fields.iter().fold(Size::default(), |sum, field| {
                let field = Size::of(&field.ty);
                Size {
                    bytes: sum.bytes.saturating_add(field.bytes),
                    parts: sum.parts.saturating_add(field.parts),
                    fields: sum.fields + field.fields + 1,
                    depth: sum.depth.max(field.depth),
                }
            }),
            (_, Some(inner)) => Size::of(inner),
            (Type::Int(int), _) => return leaf(int.bits as usize / 8),
            (Type::Bool, _) => return leaf(1),
            _ => return leaf(8),
        };
        Size { depth: size.depth + 1, ..size }
    }
}

impl Lowerer<'_> {
    /// `ty`, unless it is past a limit.
    pub fn bounded(&mut self, ty: Type, span: Span) -> Type {
        let (message, help) = match Size::of(&ty) {
            size if size.bytes > limits::VALUE_BYTES => (
                format!("a value of this type is larger than {} MiB", limits::VALUE_BYTES >> 20),
                "keep large tables in a `std/grid`",
            ),
            size if size.depth > limits::TYPE_NESTING => {
                (format!("this type is nested more than {} levels deep", limits::TYPE_NESTING), "make it flatter")
            }
            size if size.fields > limits::TYPE_FIELDS => {
                (format!("this type has more than {} fields in all", limits::TYPE_FIELDS), "use an array")
            }
            _ => return ty,
        };
        self.report(limits::exceeded(span, message, help));
        Type::Error
    }

    pub fn array_type(&mut self, element: Type, length: usize, span: Span) -> Type {
        if element == Type::Error { element } else { self.bounded(Type::Array(element.into(), length), span) }
    }
}
