//! The Rust that answers Zig's requests. Each takes its arguments from `__wire`, and puts its result in their place.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;

use super::packing::{largest, largest_ending};
use crate::emit::rust::{self, Door, Position, template_writer};
use crate::emit::zig::services::{Piece, Service, printed_type};
use crate::ir::{Format, Sink, TorId, Type};

impl rust::Unit<'_> {
    pub(super) fn service(&self, service: &Service) -> TokenStream {
        let (k, runtime, writer) = (self.support(self.at), self.runtime(self.at), Ident::new("__writer", self.at));
        let template = |sink: Sink| {
            let ty = template_writer(&runtime, sink, self.owns_output()).ty;
            rust!(self, let __template = __wire.take_handle::<#k::zig::Shared<#ty>>(); let #writer = &mut *__template.borrow_mut();)
        };
        let answer = |ty: &Type, value: TokenStream| {
            let put = self.put(ty, rust!(self, &__answer));
            rust!(self, let __answer = #value; __wire.rewind(); #put)
        };
        let new_handle = |content: TokenStream| rust!(self, __wire.put_handle(#k::zig::share(#content)););
        match service {
            Service::Proc { tor, present } => self.proc_service(*tor, present),
            Service::Print(sink, pieces) => {
                let body = self.pieces(pieces, &writer);
                answer(&printed_type(*sink), rust::print(&runtime, *sink, self.owns_output(), &writer, body))
            }
            Service::StartTemplate(sink) => new_handle(template_writer(&runtime, *sink, self.owns_output()).begin),
            Service::Gather(sink, pieces) => [template(*sink), self.pieces(pieces, &writer)].into_iter().collect(),
            Service::FinishTemplate(sink) => {
                let finish = template_writer(&runtime, *sink, self.owns_output()).finish;
                [template(*sink), answer(&printed_type(*sink), rust!(self, #writer.#finish()))].into_iter().collect()
            }
            Service::HandleText(handle) => {
                let handle = self.take(handle);
                answer(&Type::OWNED_TEXT, rust!(self, #handle.text()))
            }
            Service::NewTable(table) => {
                let table = self.table_type(table);
                let handle = new_handle(rust!(self, <#table>::new()));
                rust!(self, __wire.put(true); #handle)
            }
            Service::Intern { table, key } => {
                let (table, value) = (self.take_table(table), self.take(key));
                let intern = match key {
                    Type::Text(_) => rust!(self, intern_with(#value, |__key: &str| #runtime::Str::from(__key))),
                    _ => rust!(self, intern(#value)),
                };
                answer(&Type::USIZE, rust!(self, #table.map_or(0, |__table| __table.borrow_mut().#intern)))
            }
            Service::Find { table, key } => {
                let (table, value) = (self.take_table(table), self.take(key));
                let key = if matches!(key, Type::Text(_)) { value } else { rust!(self, &#value) };
                let found = rust!(self, #table.and_then(|__table| __table.borrow().find(#key)));
                answer(&Type::Optional(Type::USIZE.into()), found)
            }
            Service::TableLength(table) => {
                let table = self.take_table(table);
                answer(&Type::USIZE, rust!(self, #table.map_or(0, |__table| __table.borrow().len())))
            }
        }
    }

    fn proc_service(&self, tor: TorId, present: &[bool]) -> TokenStream {
        let (contract, k) = (&self.program[tor].contract, self.support(self.at));
        let names: Vec<_> =
            (0..contract.params.len()).map(|at| format_ident!("__argument_{at}", span = self.at)).collect();
        let values = contract.params.iter().enumerate().map(|(at, param)| {
            let (shared, value) = (self.borrows_param(tor, at).then(|| rust!(self, &)), self.take(&param.slot.ty));
            rust!(self, #shared #value)
        });
        let callee = self.callee(tor, Door::Front, self.at);
        let call = if contract.effects.is_empty() {
            rust!(self, let __ended = #callee(#(#names),*);)
        } else {
            let present = self.has_presence(tor).then(|| rust!(self, [#(#present),*],));
            let arms = (0..contract.effects.len()).map(|effect| self.zig_arm(tor, effect));
            rust!(self,
                let mut __arms = __wire.take_arms(__cx);
                let __ended = #callee(#(#names,)* #present |__pulse| #k::Continue(match __pulse { #(#arms)* }));
                let __ended = __arms.ended(__ended)?;
            )
        };
        let ended = self.put_ending(tor, None, rust!(self, &__ended));
        rust!(self, #(let #names = #values;)* #call __wire.rewind(); #ended)
    }

    /// The match arm that hands one pulse of a Rust proc to its arm in Zig.
    fn zig_arm(&self, tor: TorId, effect: usize) -> TokenStream {
        let (declared, k) = (&self.program[tor].contract.effects[effect], self.support(self.at));
        let pulse = self.pulse(tor, effect, declared.pulse.ty().map(|_| rust!(self, __payload)), self.at);
        let request = self.request(declared.pulse.ty().map_or(0, largest).max(largest_ending(&declared.resume)));
        let payload = declared.pulse.ty().map(|ty| self.put(ty, rust!(self, &__payload)));
        let (number, reply) =
            (self.number(effect), self.reply(tor, Some((effect, self.take_ending(tor, Some(effect)))), self.at));
        rust!(self, #pulse => { #request #payload if !__arms.fire(#number, __wire) { return #k::Break(#k::Stop); } #reply })
    }

    fn pieces(&self, pieces: &[Piece], writer: &Ident) -> TokenStream {
        let runtime = self.runtime(self.at);
        let put = |piece: &Piece| match piece {
            Piece::Text(text) => {
                let text = &**text;
                rust::put(&runtime, writer, rust!(self, #text), &Type::LENT_TEXT, &Format::default())
            }
            Piece::Hole(ty, format) => rust::put(&runtime, writer, self.take(ty), ty, format),
        };
        pieces.iter().map(put).collect()
    }

    /// A table that has had no key yet is null.
    fn take_table(&self, table: &Type) -> TokenStream {
        let (k, table) = (self.support(self.at), self.table_type(table));
        rust!(self, __wire.take::<bool>().then(|| __wire.take_handle::<#k::zig::Shared<#table>>()))
    }

    /// It owns its texts, whatever they are where they come from.
    fn table_type(&self, table: &Type) -> TokenStream {
        let owning = matches!(table.inner(), Some(Type::Text(_))).then(|| Type::Table(Type::OWNED_TEXT.into()));
        self.spell(owning.as_ref().unwrap_or(table), Position::Body, self.at)
    }
}
