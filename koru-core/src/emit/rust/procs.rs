//! Tors whose body is Rust.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::Unit;
use super::exits::TargetKind;
use super::types::Position;
use super::writer::Writer;
use crate::ir::{Body, HostExit, LabelId, Proc, ProcCode, TorId, Type};
use crate::rust_code::{has_ident, map_tokens};

impl Unit<'_> {
    /// Whether the function of `tor` takes this parameter by reference. The library's procs take handles so, since
    /// counting one costs more than most of them do.
    pub(in crate::emit) fn borrows_param(&self, tor: TorId, param: usize) -> bool {
        let entry = &self.program[tor];
        self.program.is_library(tor)
            && matches!((&entry.body, &entry.contract.params[param].slot.ty), (Body::Proc(_), Type::Handle(_)))
    }
}

impl Writer<'_> {
    pub fn proc(&mut self, proc: &Proc) -> TokenStream {
        let (k, unit, entry) = (self.k(), self.unit, &self.program[self.tor]);
        let ProcCode::Rust(written) = &proc.code else { return rust!(self, { #k::unreachable() }) };
        let mut body = written.clone();
        let mut before = TokenStream::new();
        if self.program.is_library(self.tor) {
            let runtime = unit.runtime(self.at);
            let named = |tree: TokenTree| match &tree {
                TokenTree::Ident(word) if word == "koru" => runtime.clone(),
                _ => tree.into_token_stream(),
            };
            body = map_tokens(body, &|trees| trees.into_iter().flat_map(named).collect());
        }
        // A parameter that the body does not use is part of the contract all the same.
        let names = entry.contract.params.iter().map(|param| unit.visible(&param.name));
        before.extend(rust!(self, #(let _ = &#names;)*));
        if !entry.contract.ending.branches.is_empty() && has_ident(&body, |word| word == "Outcome") {
            let outcome = unit.member(self.tor, "Outcome", Position::Body, self.at);
            before.extend(rust!(self, use #outcome;));
        }
        let name = unit.rust_name(entry.declared);
        if !unit.is_public(self.tor) && has_ident(&body, |word| name == word) {
            let module = unit.module(self.tor, self.at);
            before.extend(rust!(self, use #module as #name;));
        }
        before.extend(self.hand_over());
        let from = entry.contract.ending.branches.iter().position(|branch| branch.from);
        if entry.contract.effects.is_empty() && from.is_none() {
            return rust!(self, { #before { #body } });
        }
        let label = LabelId(0);
        self.target(label, TargetKind::Function);
        let body = self.leaving(rust!(self, { #body }), Some(HostExit::Tor(label, from)));
        if entry.contract.effects.is_empty() {
            return rust!(self, { #before #body });
        }
        let body = self.with_fires(body);
        rust!(self, { #before #k::Continue(#body) })
    }

    /// A statement that writes a whole program's buffered output, where this proc may print or exit by itself.
    fn hand_over(&self) -> Option<TokenStream> {
        let (k, is_pure) = (self.k(), matches!(&self.program[self.tor].body, Body::Proc(proc) if proc.pure));
        (self.unit.whole_program && !is_pure && !self.program.is_library(self.tor))
            .then(|| rust!(self, #k::print::hand_over();))
    }

    /// Writes out each `effect!(payload)` and `present!(effect)`.
    fn with_fires(&mut self, body: TokenStream) -> TokenStream {
        let writer = RefCell::new(self);
        map_tokens(body, &|trees| {
            let (mut out, mut rest) = (Vec::new(), &trees[..]);
            while let [first, after @ ..] = rest {
                let in_path = matches!(&out[..], [.., TokenTree::Punct(a), TokenTree::Punct(b)] if a.as_char() == ':' && b.as_char() == ':');
                if let (TokenTree::Ident(name), [TokenTree::Punct(bang), TokenTree::Group(group), after @ ..]) =
                    (first, after)
                    && bang.as_char() == '!'
                    && group.delimiter() != Delimiter::None
                    && !in_path
                    && let Some(written) = writer.borrow_mut().macro_call(name, group.stream())
                {
                    out.extend(quote_spanned!(Span::mixed_site().located_at(name.span())=> (#written)));
                    rest = after;
                } else {
                    out.push(first.clone());
                    rest = after;
                }
            }
            out
        })
    }

    fn macro_call(&mut self, name: &Ident, inside: TokenStream) -> Option<TokenStream> {
        let effects = &self.program[self.tor].contract.effects;
        let find = |word: String| {
            let key = word.replace([' '], "").replace('-', "_");
            effects.iter().position(|effect| effect.pulse.name.is(key.trim_start_matches("r#")))
        };
        self.at = self.unit.at.located_at(name.span());
        let Some(effect) = find(name.to_string()) else {
            let effect = find(inside.to_string()).filter(|_| name == "present")?;
            return Some(if effects[effect].is_optional() { rust!(self, present[#effect]) } else { rust!(self, true) });
        };
        let names_fields = {
            let start: Vec<_> = inside.clone().into_iter().take(3).map(|tree| tree.to_string()).collect();
            matches!(&start[..], [_, mark, next] if mark == "," || mark == ":" && next != ":")
        };
        let payload = match effects[effect].pulse.ty() {
            Some(Type::Record(record))
                if names_fields || matches!(&record.fields[..], [only] if only.name.is(&inside.to_string())) =>
            {
                let path = self.unit.record_path(record, Position::Body, self.at);
                Some(rust!(self, #path { #inside }))
            }
            Some(_) => Some(inside),
            None => (!inside.is_empty()).then_some(inside),
        };
        let fired = self.fired(effect, payload, TokenStream::new());
        let Some(hand_over) = self.hand_over() else { return Some(fired) };
        let resumed = self.fresh("resumed");
        Some(rust!(self, { let #resumed = #fired; #hand_over #resumed }))
    }
}
