//! Moves a loop's start past the items that its guard refuses, where those turn out to be plain numbers.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::writer::Writer;
use crate::ir::{Expr, ExprKind, For, HostCode, HostPart, Op};
use crate::optimize::{Seek, is_name};

/// What a guard needs from outside. It borrows each Rust value once, so that its closure captures nothing wider.
#[derive(Default)]
struct Reads {
    borrows: TokenStream,
    conditions: TokenStream,
    sequences: Vec<Ident>,
}

impl Writer<'_> {
    /// The statement that advances `iterator`.
    pub fn seek_items(&mut self, each: &For, iterator: &Ident) -> Option<TokenStream> {
        let (seek, k, item) = (Seek::of(each)?, self.k(), self.fresh("item"));
        let (guard, Reads { borrows, conditions, .. }) = self.probed_guard(&seek, &item, &item);
        Some(rust!(self, #[cfg(not(debug_assertions))] {
            #borrows
            if true #conditions { #k::seek::Items::of(&mut #iterator).skip_refused(#[inline(always)] |#item| #guard); }
        }))
    }

    /// The statement that advances `low`.
    pub fn seek_positions(&mut self, each: &For, low: &Ident, high: &Ident) -> Option<TokenStream> {
        let (seek, k) = (Seek::of(each)?, self.k());
        let [item, from, count, at, end] = ["item", "from", "count", "at", "end"].map(|hint| self.fresh(hint));
        let (guard, Reads { borrows, conditions, sequences }) = self.probed_guard(&seek, &item, &at);
        Some(rust!(self, #[cfg(not(debug_assertions))] {
            #borrows
            let #end = #high;
            #(let #end = #k::Ord::min(#end, #k::seek::Seen::of(#sequences).extent());)*
            if true #conditions {
                #low = #k::seek::start(#low, #end, #[inline(always)] |#from, #count| {
                    #(let #sequences = #k::seek::Seen::of(#sequences).window(#from, #count);)*
                    #k::seek::any(#count, #[inline(always)] |#at| { let #item = #from + #at; #guard })
                });
            }
        }))
    }

    /// The guard for `item`, whose elements lie `at` that place in their windows.
    fn probed_guard(&mut self, seek: &Seek<'_>, item: &Ident, at: &Ident) -> (TokenStream, Reads) {
        let (mut guard, mut reads) = (seek.guard.clone(), Reads::default());
        self.redirect(&mut guard, seek, [item, at], &mut reads);
        (self.value(&guard), reads)
    }

    fn redirect(&mut self, expr: &mut Expr, seek: &Seek<'_>, [item, at]: [&Ident; 2], reads: &mut Reads) {
        let tokens = match &expr.kind {
            _ if seek.is_item(expr) => item.to_token_stream(),
            _ if is_name(expr) => {
                let (k, name) = (self.k(), self.borrow_early(expr, reads));
                reads.conditions.extend(rust!(self, && #k::seek::Seen::of(#name).is_plain()));
                rust!(self, *#name)
            }
            ExprKind::Op(Op::Index, parts) if expr.ty.is_opaque() => {
                let name = self.borrow_early(&parts[0], reads);
                reads.sequences.push(name.clone());
                rust!(self, #name[#at])
            }
            _ => return expr.operands_mut().iter_mut().for_each(|part| self.redirect(part, seek, [item, at], reads)),
        };
        let code = HostCode { parts: vec![HostPart::Tokens(tokens)], inert: true, ..HostCode::default() };
        expr.kind = ExprKind::Host(Rc::new(code), Vec::new());
    }

    fn borrow_early(&mut self, value: &Expr, reads: &mut Reads) -> Ident {
        let (name, place) = (self.fresh("seen"), self.place(value));
        reads.borrows.extend(rust!(self, let #name = &#place;));
        name
    }
}
