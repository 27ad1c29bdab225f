//! How Koru's types are spelled and laid out in Zig.

use std::rc::Rc;

use super::code::{Code, braces};
use super::{Emitter, names};
use crate::ir::{Ending, Field, Float, Hold, Record, Type};

impl Emitter<'_> {
    pub(super) fn ty(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => "bool".into(),
            Type::Int(int) => int.to_string(),
            Type::Float(Float::F32) => "f32".into(),
            Type::Float(Float::F64) => "f64".into(),
            Type::Text(Hold::Lent) => "[]const u8".into(),
            Type::Text(Hold::Owned) => "koru.Text".into(),
            Type::Slice(item, Hold::Lent) => format!("[]const {}", self.ty(item)),
            Type::Slice(item, Hold::Owned) | Type::Buffer(item) => format!("koru.List({})", self.ty(item)),
            Type::Array(item, length) => format!("[{length}]{}", self.ty(item)),
            Type::Record(record) => self.record(record),
            Type::Optional(inner) => format!("?{}", self.ty(inner)),
            Type::Handle(_) => "koru.Handle".into(),
            Type::Table(_) => "?koru.Handle".into(),
            // The check refuses the last five, or an earlier pass removes them.
            Type::Unit | Type::Source(_) | Type::Fragment(_) | Type::Host(_) | Type::Inferred | Type::Error => {
                "void".into()
            }
        }
    }

    pub(super) fn payload_type(&mut self, ty: Option<&Type>) -> String {
        self.ty(ty.unwrap_or(&Type::Unit))
    }

    /// What a function that ends this way returns. `name` is for the union of its branches.
    pub(super) fn ending_type(&mut self, ending: &Ending, name: &str) -> String {
        if ending.branches.is_empty() {
            return self.payload_type(ending.result.as_ref().map(|slot| &slot.ty));
        }
        let variants: Vec<_> = (ending.branches.iter())
            .map(|branch| match branch.ty() {
                Some(ty) => format!("{}: {}", names::exact(&branch.name), self.ty(ty)),
                None => names::exact(&branch.name),
            })
            .collect();
        let union = self.named_type(name, format!("union(enum) {}", braces(variants)));
        if ending.may_run_out() { format!("?{union}") } else { union }
    }

    fn record(&mut self, record: &Rc<Record>) -> String {
        if let Some((_, name)) = self.declarations.records.get(&Rc::as_ptr(record)) {
            return name.clone();
        }
        let fields: Vec<_> = record
            .fields
            .iter()
            .map(|field| format!("{}: {}", names::exact(&field.name), self.ty(&field.ty)))
            .collect();
        let layout = if record.fields.iter().all(|field| is_laid_out_alike(&field.ty)) { "extern " } else { "" };
        let wish = record
            .home
            .as_ref()
            .map_or("Record".into(), |(tor, name)| format!("{}{name}", self.program[*tor].name.camel()));
        let name = self.named_type(&wish, format!("{layout}struct {}", braces(fields)));
        self.declarations.records.insert(Rc::as_ptr(record), (record.clone(), name.clone()));
        name
    }

    /// Types that read the same are one type, under the name that the first wished for.
    fn named_type(&mut self, wish: &str, definition: String) -> String {
        let declarations = &mut self.declarations;
        let name = declarations.by_definition.entry(definition).or_insert_with_key(|definition| {
            let name = declarations.names.type_name(wish);
            declarations.types.line(format!("const {name} = {definition};"));
            name
        });
        name.clone()
    }

    /// `fn name(comptime parameter: type) type`, which gives a struct of `members`.
    pub(super) fn generic_struct(name: &str, parameter: &str, members: Code) -> Code {
        let (mut inner, mut code) = (Code::default(), Code::default());
        inner.braced("return struct", members, ";");
        code.braced(&format!("fn {name}(comptime {parameter}: type) type"), inner, "");
        code
    }
}

/// Whether a value holds references that must be counted.
pub fn is_counted(ty: &Type) -> bool {
    holds(ty, &|part| {
        matches!(
            part,
            Type::Buffer(_) | Type::Table(_) | Type::Handle(_) | Type::Text(Hold::Owned) | Type::Slice(_, Hold::Owned)
        )
    })
}

/// Whether Rust and Zig give a value the same bytes, so that a slice of them crosses with no copy.
pub fn is_laid_out_alike(ty: &Type) -> bool {
    !holds(ty, &|part| {
        !(part.is_scalar() || matches!(part, Type::Text(Hold::Owned) | Type::Array(..) | Type::Record(_)))
    })
}

/// Whether `test` holds for `ty`, or for a type that lies in its own bytes.
pub fn holds(ty: &Type, test: &impl Fn(&Type) -> bool) -> bool {
    test(ty)
        || match ty {
            Type::Array(inner, _) | Type::Optional(inner) => holds(inner, test),
            Type::Record(record) => record.fields.iter().any(|field| holds(&field.ty, test)),
            _ => false,
        }
}

/// The type as a Zig proc sees it, in which all text and every slice is lent.
pub fn plain(ty: &Type) -> Type {
    match ty {
        _ if !ty.any(&|part| matches!(part, Type::Text(Hold::Owned) | Type::Slice(_, Hold::Owned))) => ty.clone(),
        Type::Slice(item, _) => Type::Slice(plain(item).into(), Hold::Lent),
        Type::Array(item, length) => Type::Array(plain(item).into(), *length),
        Type::Optional(inner) => Type::Optional(plain(inner).into()),
        Type::Record(record) => {
            let fields = record.fields.iter().map(|field| Field { ty: plain(&field.ty), ..field.clone() }).collect();
            Type::Record(Rc::new(Record { fields, home: record.home.clone() }))
        }
        _ => Type::LENT_TEXT,
    }
}
