//! Label loops and `for`.

use proc_macro2::{Ident, TokenStream};

use super::exits::TargetKind;
use super::types::is_cloned;
use super::writer::{Code, Writer};
use crate::ir::{self, Expr, ExprKind, For, LabelId, LocalId, Over, Step, StepKind, Type};

impl Writer<'_> {
    pub fn label_loop(&mut self, label: LabelId, variables: &[(LocalId, Expr)], body: &[Step]) -> Code {
        let values: Vec<_> = variables.iter().map(|(_, value)| self.coerced(value)).collect();
        let declared: TokenStream =
            variables.iter().zip(values).map(|((local, _), value)| self.bind(*local, value)).collect();
        let name = self.fresh_label("again");
        self.target(label, TargetKind::Loop(name.clone()));
        let body = self.repeated(|this| this.block(body));
        let end = (!body.diverges).then(|| rust!(self, break #name;));
        let diverges = body.diverges && !self.left.contains(&(label, None));
        Code { tokens: rust!(self, #declared #name: loop { #body #end }), diverges }
    }

    pub fn each(&mut self, each: &For) -> TokenStream {
        match &each.over {
            Over::Range(start, end) => {
                let (start, end) = (self.value(start), self.value(end));
                self.counted(each, start, end, &|index| index)
            }
            Over::Items(items)
                if matches!(items.ty, Type::Buffer(_)) && !self.stays(items, &each.body) && items.root().is_none() =>
            {
                self.iterated(each, items)
            }
            Over::Items(items) => {
                let (k, name) = (self.k(), self.fresh("items"));
                let held = match &items.ty {
                    _ if self.stays(items, &each.body) => self.reference(items),
                    Type::Buffer(_) => {
                        let place = self.place(items);
                        rust!(self, #k::Clone::clone(&#place))
                    }
                    _ => self.value(items),
                };
                let bytes = matches!(items.ty, Type::Text(_)).then(|| rust!(self, let #name = #name.as_bytes();));
                let counted = self.over_elements(each, &name, matches!(items.ty, Type::Array(..)));
                rust!(self, match (#held,) { (#name,) => { #bytes #counted } };)
            }
            Over::Iterator(items) => self.iterated(each, items),
        }
    }

    /// A slice gets the loop that one would write by hand. An array is indexed, which a `const fn` may do too.
    fn over_elements(&mut self, each: &For, items: &Ident, is_array: bool) -> TokenStream {
        let (k, at, clones) = (self.k(), self.at, is_cloned(&self.program[each.item].ty));
        let copied = |place: TokenStream| match clones {
            true => quote::quote_spanned!(at=> #k::Clone::clone(&#place)),
            false => place,
        };
        if is_array {
            let element = |index: TokenStream| copied(quote::quote_spanned!(at=> #items[#index]));
            return self.counted(each, rust!(self, 0), rust!(self, #items.len()), &element);
        }
        let [element, rest, low, high] = ["element", "rest", "low", "high"].map(|hint| self.fresh(hint));
        let (next, bounds, indexed) = match each.reverse {
            true => (
                rust!(self, DoubleEndedIterator::next_back),
                rust!(self, (#low, mut #high)),
                rust!(self, #high -= 1; &#items[#high]),
            ),
            false => (
                rust!(self, Iterator::next),
                rust!(self, (mut #low, #high)),
                rust!(self, let #element = &#items[#low]; #low += 1; #element),
            ),
        };
        let body = self.repeated(|this| {
            let (keep, item) = (this.keep(each), this.bind(each.item, copied(rust!(this, *#element))));
            let body = this.block(&each.body);
            rust!(this, #keep #item #body).into()
        });
        // Unoptimized, the iterator makes calls for each element, so a debug build counts instead.
        rust!(self,
            #[cfg(debug_assertions)] let #bounds = (0, #items.len());
            #[cfg(not(debug_assertions))] let mut #rest = #items.iter();
            loop {
                #[cfg(debug_assertions)] let #element = if #low < #high { #indexed } else { break };
                #[cfg(not(debug_assertions))] let #k::Some(#element) = #k::#next(&mut #rest) else { break };
                #body
            }
        )
    }

    /// Whether `items` can be borrowed while `body` runs.
    fn stays(&self, items: &Expr, body: &[Step]) -> bool {
        let Some(root) = items.root() else { return matches!(items.kind, ExprKind::Const(_)) };
        let mut is_written = false;
        ir::each_written(self.program, body, &mut |written| {
            is_written |= written.as_local() == root.as_local();
        });
        let calls = |step: &Step| matches!(step.kind, StepKind::Call(_) | StepKind::Dispatch(_));
        !is_written && !items.ty.borrows() && (root.as_local().is_some() || !ir::any_step(body, calls))
    }

    /// A `while` loop, which unlike a range needs no optimizer to be fast.
    fn counted(
        &mut self,
        each: &For,
        start: TokenStream,
        end: TokenStream,
        item: &dyn Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let (low, high, k) = (self.fresh("low"), self.fresh("high"), self.k());
        // Otherwise rustc works out how far this loop can run before it knows that it will.
        let start = if self.is_aside { rust!(self, #k::opaque(#start)) } else { start };
        let seek = self.seek_positions(each, &low, &high);
        let body = self.repeated(|this| {
            let keep = this.keep(each);
            let item = this.bind(each.item, item(if each.reverse { rust!(this, #high) } else { rust!(this, #low) }));
            let body = this.block(&each.body);
            if each.reverse {
                rust!(this, #keep #high -= 1; #item #body)
            } else {
                rust!(this, #keep #item #body #low += 1;)
            }
            .into()
        });
        rust!(self, let (mut #low, mut #high): (usize, usize) = (#start, #end); #seek while #low < #high { #body })
    }

    fn keep(&mut self, each: &For) -> Option<TokenStream> {
        let keep = each.keep.as_ref().map(|keep| self.condition(keep))?;
        Some(rust!(self, if #keep {} else { break; }))
    }

    fn iterated(&mut self, each: &For, items: &Expr) -> TokenStream {
        let (made, iterator) = (self.iterator(each, items), self.fresh("iterator"));
        let rounds = self.drain(each, &iterator);
        rust!(self, match #made { mut #iterator => { #rounds } };)
    }

    pub fn iterator(&mut self, each: &For, items: &Expr) -> TokenStream {
        let (k, items) = (self.k(), self.value(items));
        let made = rust!(self, #k::IntoIterator::into_iter(#items));
        if each.reverse { rust!(self, #k::Iterator::rev(#made)) } else { made }
    }

    /// The loop over `iterator`.
    pub fn drain(&mut self, each: &For, iterator: &Ident) -> TokenStream {
        let (k, seek) = (self.k(), self.seek_items(each, iterator));
        let body = self.repeated(|this| {
            let (keep, item, body) = (this.keep(each), this.declare(each.item), this.block(&each.body));
            rust!(this, #keep let #k::Some(#item) = #k::Iterator::next(&mut #iterator) else { break }; #body).into()
        });
        rust!(self, #seek loop { #body })
    }
}
