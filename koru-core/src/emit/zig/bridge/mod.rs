//! The Rust that calls a unit's Zig. The Rust back end writes each signature as it always does, and asks here for the
//! body:
//!
//! ```text
//! fn evens(n: usize, mut handler: impl FnMut(i64) -> Resumed<i64>) -> Resumed<i64> {
//!     wire.put(n);
//!     let arms = RustArms::new(|effect, wire| { let resumed = handler(wire.take())?; wire.put(resumed); .. });
//!     arms.call(EVENS, wire, &[])?;
//!     Continue(wire.take())
//! }
//! ```

mod packing;
mod services;

use proc_macro2::{Ident, Literal, TokenStream};
use quote::format_ident;

use super::Unit;
use super::facts::Facts;
use super::functions::{DROP_STATE, NEW_STATE};
use super::services::Service;
use super::value::UNTYPED;
use crate::emit::rust;
use crate::ir::{Linkage, Program, TorId, Type};
use packing::{WORD, largest, largest_ending};

/// What the Rust of a unit needs to know of its Zig.
pub struct Bridge {
    /// The unit's name, which starts its symbols.
    name: String,
    /// One for each entry, then those of the state.
    functions: Vec<String>,
    services: Vec<Service>,
    facts: Facts,
}

impl Bridge {
    pub(super) fn new(unit: &Unit, written: super::Written, facts: Facts) -> Bridge {
        let functions = written.exports.into_iter().map(|export| export.function).collect();
        Bridge { name: unit.name.clone(), functions, services: written.services, facts }
    }

    fn takes_stores(&self, program: &Program, tor: TorId) -> bool {
        self.facts.is_stateful(tor) && matches!(program[tor].linkage, Linkage::Exported)
    }
}

impl rust::Unit<'_> {
    /// The block of the function of `tor`, whose parameters have these `names`, if Zig does its work.
    pub(in crate::emit) fn bridged(&self, tor: TorId, names: &[Ident]) -> Option<TokenStream> {
        let bridge = self.bridge.as_ref()?;
        let function = &bridge.functions[bridge.facts.entries.iter().position(|&entry| entry == tor)?];
        let callee = self.zig_callee(function, bridge.facts.reaches_dispatch[tor.0 as usize]);
        let (contract, k) = (&self.program[tor].contract, self.support(self.at));
        let stores = bridge.takes_stores(self.program, tor).then(|| rust!(self, state.stores.lend(__wire);));
        let arguments =
            contract.params.iter().zip(names).map(|(param, name)| self.put(&param.slot.ty, rust!(self, &#name)));
        // The stores take one word, and the arms two and their presence.
        let asked = contract.params.iter().map(|param| largest(&param.slot.ty)).sum::<usize>()
            + 3 * WORD
            + contract.effects.len();
        let (request, ended) = (self.request(asked.max(largest_ending(&contract.ending))), self.take_ending(tor, None));
        let call = if self.program[tor].mark(UNTYPED).is_some() {
            // The literal gives the cast a type that rustc may still choose.
            let literal =
                if contract.ending.types().any(|ty| *ty == Type::F64) { rust!(self, 0.0) } else { rust!(self, 0) };
            rust!(self, #callee.call(__wire); if false { #literal } else { #ended as _ })
        } else if contract.effects.is_empty() {
            let ended = (!contract.ending.is_void()).then_some(ended);
            rust!(self, #callee.call(__wire); #ended)
        } else {
            let optional = (0..contract.effects.len()).filter(|&effect| contract.effects[effect].is_optional());
            let arms = self.rust_arms(tor);
            rust!(self, #arms.call(#callee, __wire, &[#(present[#optional]),*])?; #k::Continue(#ended))
        };
        Some(rust!(self, { #request unsafe { #stores #(#arguments)* #call } }))
    }

    /// The caller's arms, as Zig fires them.
    fn rust_arms(&self, tor: TorId) -> TokenStream {
        let (effects, k) = (&self.program[tor].contract.effects, self.support(self.at));
        let state = self.takes_state(tor).then(|| rust!(self, state,));
        let arm = |effect: usize| {
            let number = if effect + 1 < effects.len() { self.number(effect) } else { rust!(self, _) };
            let pulse = self.pulse(tor, effect, effects[effect].pulse.ty().map(|ty| self.take(ty)), self.at);
            let fired = rust!(self, handler(#state #pulse)?);
            if effects[effect].resume.is_void() {
                return rust!(self, #number => { let _ = #fired; });
            }
            let reply = self.reply(tor, Some((effect, rust!(self, __resumed))), self.at);
            let resumed = self.put_ending(tor, Some(effect), rust!(self, &__resumed));
            rust!(self, #number => { let #reply = #fired else { #k::unreachable() }; __wire.rewind(); #resumed })
        };
        let arms = (0..effects.len()).map(arm);
        rust!(self, #k::zig::RustArms::new(#[inline(always)] |__effect, __wire| { match __effect { #(#arms)* } #k::Continue(()) }))
    }

    /// The field of the state's struct and its first value, if the stores live in Zig.
    pub(in crate::emit) fn bridged_state(&self) -> Option<(TokenStream, TokenStream)> {
        self.bridge.as_ref().filter(|_| !self.program.globals.is_empty())?;
        let [make, drop] = [NEW_STATE, DROP_STATE].map(|function| self.zig_callee(function, false));
        let stays = self
            .program
            .globals
            .iter()
            .any(|global| global.ty.any(&|part| matches!(part, Type::Handle(_) | Type::Table(_))));
        let k = self.support(self.at);
        let holds = if stays { rust!(self, #k::zig::Shared<()>) } else { rust!(self, ()) };
        Some((
            rust!(self, stores: #k::zig::State<#holds>),
            rust!(self, stores: unsafe { #k::zig::State::new(#make, #drop) }),
        ))
    }

    /// The declarations of what Zig exports, and the functions that it calls back.
    pub(in crate::emit) fn bridge_items(&self) -> TokenStream {
        let Some(Bridge { name, functions, services, .. }) = &self.bridge else { return TokenStream::new() };
        let (k, table) = (self.support(self.at), self.zig_item("services"));
        // The objects of a whole program are given to the linker directly.
        let link = (!self.whole_program).then(|| rust!(self, #[link(name = #name, kind = "static")]));
        let declared = functions.iter().map(|function| {
            let (symbol, item) = (format!("{name}_{function}"), self.zig_item(function));
            rust!(self, #[link_name = #symbol] fn #item(_: &#k::zig::Cx, _: u8, _: *mut u8) -> #k::zig::Status;)
        });
        let names: Vec<_> = (0..services.len()).map(|number| self.zig_item(&format!("service_{number}"))).collect();
        let (count, bodies) = (services.len(), services.iter().map(|service| self.service(service)));
        rust!(self,
            #link unsafe extern "C" { #(#declared)* }
            static #table: [#k::zig::Service; #count] = [#(#names),*];
            #(unsafe extern "C" fn #names(__cx: &#k::zig::Cx, __bytes: *mut u8) -> #k::zig::Status {
                unsafe { __cx.answer(__bytes, |__wire| { #bodies #k::Continue(()) }) }
            })*
        )
    }

    fn zig_callee(&self, function: &str, dispatched: bool) -> TokenStream {
        let (k, entry, services) = (self.support(self.at), self.zig_item(function), self.zig_item("services"));
        rust!(self, (#k::zig::Callee { entry: #entry, services: &#services, dispatched: #dispatched }))
    }

    fn zig_item(&self, name: &str) -> Ident {
        format_ident!("{}zig_{name}", self.prefix, span = self.at)
    }

    /// Statements that declare `__wire` over at least `size` bytes.
    fn request(&self, size: usize) -> TokenStream {
        let k = self.support(self.at);
        rust!(self, let mut __request = #k::zig::Request::<#size>::new(); let __wire = &mut __request.wire();)
    }

    fn number(&self, number: usize) -> TokenStream {
        let number = Literal::u32_suffixed(number as u32);
        rust!(self, #number)
    }
}
