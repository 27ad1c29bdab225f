//! What passes between a tor and the closure that holds its caller's arms.
//!
//! With one effect, that is the payload and the resume value themselves. With more, each is wrapped in an enum.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;

use super::Unit;
use super::generics::{angled, lent};
use super::types::Position;
use crate::emit::rust_ident;
use crate::ir::{Effect, TorId, Type};

impl Unit<'_> {
    fn effects(&self, tor: TorId) -> &[Effect] {
        &self.program[tor].contract.effects
    }

    fn has_reply_enum(&self, tor: TorId) -> bool {
        self.effects(tor).len() > 1 && self.effects(tor).iter().any(|effect| !effect.resume.is_void())
    }

    pub(in crate::emit) fn has_presence(&self, tor: TorId) -> bool {
        self.effects(tor).iter().any(Effect::is_optional)
    }

    pub(super) fn wire_types(&self, tor: TorId) -> TokenStream {
        let (effects, mut items) = (self.effects(tor), TokenStream::new());
        let hidden = rust!(self, #[doc(hidden)]);
        let variant = |effect: usize| (self.program[tor].contract.effect_title(effect), true);
        if effects.len() > 1 {
            let variants = (0..effects.len()).map(variant);
            items.extend([hidden.clone(), self.generic_enum("__Pulse", variants, TokenStream::new())]);
        }
        if self.has_reply_enum(tor) {
            let variants = (0..effects.len()).filter(|&effect| !effects[effect].resume.is_void()).map(variant);
            items.extend([hidden, self.generic_enum("__Reply", variants, rust!(self, __Plain))]);
        }
        items
    }

    /// One fire, as an expression or a pattern.
    pub(in crate::emit) fn pulse(
        &self,
        tor: TorId,
        effect: usize,
        payload: Option<TokenStream>,
        at: Span,
    ) -> TokenStream {
        let payload = payload.unwrap_or_else(|| quote_spanned!(at=> ()));
        if self.effects(tor).len() == 1 {
            return payload;
        }
        let variant = rust_ident(&self.program[tor].contract.effect_title(effect), at);
        let path = self.member(tor, "__Pulse", Position::Body, at);
        quote_spanned!(at=> #path::#variant(#payload))
    }

    /// The reply to one fire, as an expression or a pattern. `None` is the reply to any plain effect.
    pub(in crate::emit) fn reply(&self, tor: TorId, resumed: Option<(usize, TokenStream)>, at: Span) -> TokenStream {
        let path = || self.member(tor, "__Reply", Position::Body, at);
        match resumed.filter(|(effect, _)| !self.effects(tor)[*effect].resume.is_void()) {
            Some((_, value)) if !self.has_reply_enum(tor) => value,
            None if !self.has_reply_enum(tor) => quote_spanned!(at=> ()),
            Some((effect, value)) => {
                let (path, variant) = (path(), rust_ident(&self.program[tor].contract.effect_title(effect), at));
                quote_spanned!(at=> #path::#variant(#value))
            }
            None => {
                let path = path();
                quote_spanned!(at=> #path::__Plain)
            }
        }
    }

    /// The lifetime of what is lent for one fire, or `'static` if nothing is.
    pub(super) fn fire_lifetime(&self, effects: &[Effect]) -> (bool, syn::Lifetime) {
        let lends = effects.iter().any(|effect| effect.pulse.ty().is_some_and(Type::borrows));
        (lends, syn::Lifetime::new(if lends { "'fire" } else { "'static" }, lent().span()))
    }

    /// The bound of the closure that holds the arms of a call of `tor`.
    pub(in crate::emit) fn arms_bound(&self, tor: TorId, at: Span) -> TokenStream {
        let (effects, k) = (self.effects(tor), self.support(at));
        let (lends, lifetime) = self.fire_lifetime(effects);
        let position = Position::Signature(Some(&lifetime));
        let wrapped = |name: &str, is_enum: bool, types: Vec<TokenStream>| {
            let path = is_enum.then(|| self.member(tor, name, position, at));
            let types =
                if is_enum { angled(types) } else { types.into_iter().next().unwrap_or(quote_spanned!(at=> ())) };
            quote_spanned!(at=> #path #types)
        };
        let payloads = effects.iter().map(|effect| self.spell(effect.pulse.ty().unwrap_or(&Type::Unit), position, at));
        let pulse = wrapped("__Pulse", effects.len() > 1, payloads.collect());
        let resuming = (0..effects.len()).filter(|&effect| !effects[effect].resume.is_void());
        let replies = resuming.map(|effect| self.ending_type(tor, Some(effect), position, at));
        let reply = wrapped("__Reply", self.has_reply_enum(tor), replies.collect());
        let binder = lends.then(|| quote_spanned!(at=> for<#lifetime>));
        let state = self.takes_state(tor).then(|| self.state_type()).map(|state| quote_spanned!(at=> &mut #state,));
        if self.program[tor].rust.is_async {
            quote_spanned!(at=> #binder #k::FnMut(#state #k::Option<#pulse>) -> #k::Poll<#k::Resumed<#reply>>)
        } else {
            quote_spanned!(at=> #binder #k::FnMut(#state #pulse) -> #k::Resumed<#reply>)
        }
    }
}
