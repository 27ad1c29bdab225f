//! Hands `skip` and `take` to a source that Rust holds. An iterator does both without a test for each element.

use super::Fuser;
use super::values::Value;
use crate::ir::{Expr, TorId};
use crate::pipelines::operators::is_operator;
use crate::pipelines::rust;

/// These give one element for each that they take, so a `take` may as well stand before them.
const ONE_FOR_ONE: [&str; 3] = ["select", "convert", "enumerate"];

impl Fuser<'_> {
    pub(super) fn cut_by_rust(&self, source: Value) -> Value {
        let Value::Made(tor, mut args) = source else { return source };
        if !self.is_one_of(tor, &ONE_FOR_ONE) && !self.is_one_of(tor, &["skip", "take"]) {
            return Value::Made(tor, args);
        }
        let mut from = self.cut_by_rust(args.remove(0));
        let is_cut = match (&mut from, &args[..]) {
            (Value::Packed(held, shape), [Value::Packed(count, _)])
                if shape.is_rust() && self.is_one_of(tor, &["skip"]) =>
            {
                *held = rust::after(held.clone(), count.clone());
                true
            }
            (from, [Value::Packed(count, _)]) if self.is_one_of(tor, &["take"]) => {
                self.held(from).map(|held| *held = rust::first(held.clone(), count.clone())).is_some()
            }
            _ => false,
        };
        if is_cut { from } else { Value::Made(tor, [vec![from], args].concat()) }
    }

    /// The source of Rust's that has an element for each of `source`.
    fn held<'v>(&self, source: &'v mut Value) -> Option<&'v mut Expr> {
        match source {
            Value::Packed(held, shape) => shape.is_rust().then_some(held),
            Value::Made(tor, args) if self.is_one_of(*tor, &ONE_FOR_ONE) => self.held(args.first_mut()?),
            _ => None,
        }
    }

    fn is_one_of(&self, tor: TorId, names: &[&str]) -> bool {
        is_operator(self.program, tor) && names.iter().any(|name| self.program[tor].name.is(name))
    }
}
