//! The chunks of a `[parallel]for`. A handle stays on its thread, so each chunk reads an outer one through a handle of
//! its own, over the same content:
//!
//! ```text
//! { let shared = xs.share(); parallel_map(count, |chunk| { let xs = Handle::sharing(&shared); .. }) }
//! ```

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::writer::Writer;
use crate::ir::{self, LocalId, Parallel, Type};

impl Writer<'_> {
    pub fn parallel(&mut self, parallel: &Parallel) -> TokenStream {
        let (k, count, index) = (self.k(), self.value(&parallel.count), self.declare(parallel.index));
        let (mut shares, mut copies, mut outer) = (TokenStream::new(), TokenStream::new(), Vec::new());
        for local in outer_handles(parallel) {
            let (shared, copy) = (self.fresh("shared"), self.fresh(&self.program[local].name.key));
            let handle = self.locals.insert(local, copy.to_token_stream());
            shares.extend(rust!(self, let #shared = #handle.share();));
            copies.extend(rust!(self, let #copy = #k::handles::Handle::sharing(&#shared);));
            outer.extend(handle.map(|handle| (local, handle)));
        }
        let (body, _) = self.in_closure(rust!(self, #k::unreachable()), |this| {
            this.repeated(|this| {
                let (body, value) = (this.block(&parallel.body), this.value(&parallel.value));
                rust!(this, #body #value).into()
            })
        });
        self.locals.extend(outer);
        let results = rust!(self, #k::parallel_map(#count, |#index: usize| { #copies #body }));
        self.bind(parallel.results, if shares.is_empty() { results } else { rust!(self, { #shares #results }) })
    }
}

fn outer_handles(parallel: &Parallel) -> BTreeSet<LocalId> {
    let mut handles = BTreeSet::new();
    ir::each_expr(&parallel.body, &mut |expr| {
        handles.extend(expr.as_local().filter(|_| matches!(expr.ty, Type::Handle(_))));
    });
    ir::each_step(&parallel.body, &mut |step| step.declared(&mut |local| _ = handles.remove(local)));
    handles
}
