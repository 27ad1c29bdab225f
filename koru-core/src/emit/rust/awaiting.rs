//! The effects of an async tor.
//!
//! Its closure is polled: first with the pulse and, if the reply is pending, once more without. Arms that do not await answer at
//! once. Arms that do stay in the caller, which drives the callee's future and takes each pulse from a mailbox. No
//! async closure is involved, since one that borrows makes the future lose `Send`.

use proc_macro2::TokenStream;

use super::functions::Door;
use super::writer::{Code, Writer};
use crate::ir::{Call, TorId};

impl Writer<'_> {
    /// An expression that fires, and gives `Continue(reply)` or `Break`.
    pub fn fired_async(
        &mut self,
        effect: usize,
        payload: Option<TokenStream>,
        state: Option<TokenStream>,
    ) -> TokenStream {
        let (k, tor, unit) = (self.k(), self.tor, self.unit);
        let [name, reply] = ["payload", "reply"].map(|hint| self.fresh(hint));
        let passed = payload.as_ref().map(|_| rust!(self, #name));
        let wrapped = unit.pulse(tor, effect, passed.clone(), self.at);
        // The caller polls again only once the arm has run.
        let resumed = match self.resumes(tor) {
            true => {
                rust!(self, match handler(#state #k::None) { #k::Ready(#reply) => #reply, #k::Pending => #k::unreachable() })
            }
            false => rust!(self, #k::Continue(())),
        };
        let mut fired = rust!(self, match handler(#state #k::Some(#wrapped)) {
            #k::Ready(#reply) => #reply,
            #k::Pending => { <#k::Suspend as #k::Default>::default().await; #resumed }
        });
        if self.is_hosted {
            let called = unit.method_call(tor, effect, &rust!(self, *host), &passed);
            let wrapped = unit.reply(tor, Some((effect, rust!(self, #reply))), self.at);
            fired = rust!(self, match &mut host {
                #k::Some(host) => { let #reply = #called.await; #k::Continue(#wrapped) }
                #k::None => #fired,
            });
        }
        match payload {
            Some(payload) => rust!(self, match (#payload,) { (#name,) => #fired }),
            None => fired,
        }
    }

    /// Whether any reply to `tor` says something.
    fn resumes(&self, tor: TorId) -> bool {
        self.program[tor].contract.effects.iter().any(|effect| !effect.resume.is_void())
    }

    pub fn call_by_mail(&mut self, call: &Call, tor: TorId) -> Code {
        let (k, unit) = (self.k(), self.unit);
        let [mailbox, post, desk, future, pulse, reply, end] =
            ["mailbox", "post", "desk", "future", "pulse", "reply", "end"].map(|hint| self.fresh(hint));
        // An effect without an arm never reaches the mailbox, so what it lends does not count.
        let owned = call.pulses.iter().enumerate().map(|(effect, arm)| {
            let pattern = unit.pulse(tor, effect, Some(rust!(self, payload)), self.at);
            let kept = if arm.is_some() { pattern.clone() } else { unit.pulse(tor, effect, None, self.at) };
            rust!(self, #pattern => #kept)
        });
        let state = self.state_parameter(call, tor).map(|_| rust!(self, _,));
        let arms = rust!(self, |#state #pulse| #post.exchange(#pulse.map(|#pulse| match #pulse { #(#owned),* })));
        let called = self.invoke(call, tor, Door::Front, arms);
        let name = self.fresh_label("call");
        let answer = self.repeated(|this| {
            let arms = this.pulse_arms(call, tor);
            let answered = this.resumes(tor).then(|| rust!(this, #desk.answer(#reply);));
            rust!(this, let #reply = match #pulse { #arms }; #answered).into()
        });
        let driven = rust!(self, {
            let mut #mailbox = <#k::Mailbox<_, _> as #k::Default>::default();
            let (mut #post, mut #desk) = #mailbox.ends();
            match ::core::pin::pin!(#called) {
                mut #future => #name: loop {
                    match #desk.next(#future.as_mut()).await {
                        #k::Continue(#pulse) => { #answer }
                        #k::Break(#end) => break #name #k::finished(#end),
                    }
                },
            }
        });
        self.then((tor, None), rust!(self, (#driven)), &call.then, None)
    }
}
