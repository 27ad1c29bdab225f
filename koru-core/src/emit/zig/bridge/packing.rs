//! Rust that puts values on `__wire` and takes them off, as the table in `wire.zig` says.

use proc_macro2::TokenStream;

use crate::emit::rust::{self, Position};
use crate::emit::zig::types::is_laid_out_alike;
use crate::ir::{Ending, Hold, TorId, Type};

/// The most bytes in a pointer.
pub const WORD: usize = 8;

/// The most bytes that a value of `ty` takes on a wire.
pub fn largest(ty: &Type) -> usize {
    match ty {
        Type::Bool => 1,
        Type::Int(int) => int.bits as usize / 8,
        Type::Float(_) => size_of::<f64>(),
        Type::Array(item, length) => largest(item).saturating_mul(*length),
        Type::Optional(inner) => largest(inner).saturating_add(1),
        Type::Record(record) => record.fields.iter().map(|field| largest(&field.ty)).fold(0, usize::saturating_add),
        _ => 3 * WORD,
    }
}

pub fn largest_ending(ending: &Ending) -> usize {
    ending.types().map(largest).max().unwrap_or(0).saturating_add(1 + size_of::<u32>())
}

/// Whether the bytes of a value are all that there is to it.
fn is_bare(ty: &Type) -> bool {
    if let Type::Array(item, _) = ty { is_bare(item) } else { ty.is_scalar() }
}

impl rust::Unit<'_> {
    /// Statements that put what the reference `value` points to.
    pub(super) fn put(&self, ty: &Type, value: TokenStream) -> TokenStream {
        let k = self.support(self.at);
        let item = |ty: &Type| self.put(ty, rust!(self, __item));
        match ty {
            _ if is_bare(ty) => rust!(self, __wire.put(*#value);),
            Type::Text(Hold::Lent) => rust!(self, __wire.put_slice((#value).as_bytes());),
            Type::Text(Hold::Owned) => rust!(self, __wire.put(#k::Clone::clone(#value));),
            Type::Handle(_) => rust!(self, __wire.put_handle(#k::Clone::clone(#value));),
            Type::Slice(inner, Hold::Lent) if is_laid_out_alike(inner) => rust!(self, __wire.put_slice(*#value);),
            Type::Slice(inner, _) | Type::Buffer(inner) => {
                let (size, item) = (largest(inner), item(inner));
                rust!(self, __wire.put_packed(&(#value)[..], #size, |__wire, __item| { #item });)
            }
            Type::Array(inner, _) => {
                let item = item(inner);
                rust!(self, for __item in #value { #item })
            }
            Type::Optional(inner) => {
                let item = item(inner);
                rust!(self, __wire.put((#value).is_some()); if let #k::Some(__item) = #value { #item })
            }
            Type::Record(record) => {
                let fields = record.fields.iter().map(|field| (self.quiet(&field.name), &field.ty));
                fields.map(|(name, ty)| self.put(ty, rust!(self, &(#value).#name))).collect()
            }
            // A unit has no bytes, and the check refuses the rest.
            _ => TokenStream::new(),
        }
    }

    /// An expression that takes a `ty`.
    pub(super) fn take(&self, ty: &Type) -> TokenStream {
        let (k, spelled) = (self.support(self.at), |ty: &Type| self.spell(ty, Position::Body, self.at));
        match ty {
            _ if is_bare(ty) || *ty == Type::OWNED_TEXT => {
                let ty = spelled(ty);
                rust!(self, __wire.take::<#ty>())
            }
            Type::Text(_) => rust!(self, __wire.take_text()),
            Type::Handle(_) => {
                let ty = spelled(ty);
                rust!(self, __wire.take_handle::<#ty>())
            }
            Type::Slice(inner, Hold::Lent) if is_laid_out_alike(inner) => {
                let inner = spelled(inner);
                rust!(self, __wire.take_slice::<#inner>())
            }
            Type::Slice(inner, _) | Type::Buffer(inner) => {
                let (item, whole) = (self.take(inner), spelled(ty));
                let items = rust!(self, __wire.take_packed(|__wire| #item));
                match ty {
                    Type::Slice(_, Hold::Lent) => rust!(self, { let __items = #items; __wire.keep(__items) }),
                    _ => rust!(self, <#whole as ::core::convert::From<_>>::from(#items)),
                }
            }
            Type::Array(inner, length) => {
                let item = self.take(inner);
                rust!(self, ::core::array::from_fn::<_, #length, _>(|_| #item))
            }
            Type::Optional(inner) => {
                let content = self.take(inner);
                rust!(self, if __wire.take::<bool>() { #k::Some(#content) } else { #k::None })
            }
            Type::Record(record) => {
                let names = record.fields.iter().map(|field| self.quiet(&field.name));
                let values = record.fields.iter().map(|field| self.take(&field.ty));
                let path = self.record_path(record, Position::Body, self.at);
                rust!(self, #path { #(#names: #values),* })
            }
            _ => rust!(self, ()),
        }
    }

    /// Like [`Self::put`], for how `tor` has ended, or how the arm of one of its effects has.
    pub(super) fn put_ending(&self, tor: TorId, effect: Option<usize>, value: TokenStream) -> TokenStream {
        let (ending, k) = (self.ending(tor, effect), self.support(self.at));
        if ending.branches.is_empty() {
            return ending.result.as_ref().map(|slot| self.put(&slot.ty, value)).unwrap_or_default();
        }
        let taken = ending.may_run_out().then(|| rust!(self, __wire.put(true);));
        let arms = ending.branches.iter().enumerate().map(|(number, branch)| {
            let pattern = self.ended((tor, effect), Some(number), branch.ty().map(|_| rust!(self, __payload)), self.at);
            let (number, payload) = (self.number(number), branch.ty().map(|ty| self.put(ty, rust!(self, __payload))));
            rust!(self, #pattern => { #taken __wire.put(#number); #payload })
        });
        let none = ending.may_run_out().then(|| rust!(self, #k::None => __wire.put(false),));
        rust!(self, match #value { #(#arms)* #none })
    }

    pub(super) fn take_ending(&self, tor: TorId, effect: Option<usize>) -> TokenStream {
        let (ending, k) = (self.ending(tor, effect), self.support(self.at));
        if ending.branches.is_empty() {
            return self.take(ending.result.as_ref().map_or(&Type::Unit, |slot| &slot.ty));
        }
        let arms = ending.branches.iter().enumerate().map(|(number, branch)| {
            let pattern = if number + 1 < ending.branches.len() { self.number(number) } else { rust!(self, _) };
            let ended = self.ended((tor, effect), Some(number), branch.ty().map(|ty| self.take(ty)), self.at);
            rust!(self, #pattern => #ended,)
        });
        let taken = rust!(self, match __wire.take::<u32>() { #(#arms)* });
        if ending.may_run_out() { rust!(self, if __wire.take::<bool>() { #taken } else { #k::None }) } else { taken }
    }
}
