//! Operations on values. A list is shared until it is written, so passing an array costs nothing.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Machine, Ran, tables};
use crate::fold::FRAGMENT_DEPTH;
use crate::fold::code::{Collecting, Operation, Place, Slot, position};
use crate::fold::failure::Failure;
use crate::ir::{self, Fault, Fragment, Op, Type, Value};

impl Machine<'_> {
    pub fn apply(&mut self, operation: &Operation) -> Ran<Value> {
        let Operation { op, inputs, operands, ty, .. } = operation;
        let values: Vec<Value> = inputs.iter().map(|&input| self.fetch(input)).collect();
        match (op, values.as_slice()) {
            (Op::Find, [Value::List(table), key]) => {
                return self.charge_reading(key).map(|()| tables::find(table, key));
            }
            (Op::Len, [Value::List(table)]) if matches!(operands[0].ty, Type::Table(_)) => {
                return Ok(tables::len(table));
            }
            (Op::Quote(quote), _) => return self.fragment(*quote, values),
            (Op::FragmentLine, [Value::Fragment(fragment)]) => {
                return Ok(Value::Int(self.world.quotes.line(fragment, self.world.sources).into()));
            }
            (Op::FragmentText, [Value::Fragment(fragment)]) => {
                let text = self.world.quotes.text(fragment).ok_or(Failure::FragmentText)?;
                self.charge_work(text.len())?;
                return self.text(&text);
            }
            // These two can ask for far more than there is, so they pay first.
            (Op::Repeat, _) => self.charge_list(if let Type::Array(_, len) = ty { *len } else { 0 })?,
            (Op::Concat, [Value::Text(a), Value::Text(b)]) => self.charge_text(a.len() + b.len())?,
            (Op::Compare(_), [a, _]) => self.charge_reading(a)?,
            _ => {}
        }
        let value = ir::apply(op, operands, &values, ty)?;
        match (op, &value) {
            (Op::Slice, Value::Text(text)) => self.charge_text(text.len())?,
            (Op::Slice | Op::Convert | Op::Source(_), Value::List(items) | Value::Source(_, items)) => {
                self.charge_list(items.len())?
            }
            _ => {}
        }
        Ok(value)
    }

    pub fn text(&mut self, text: &str) -> Ran<Value> {
        self.charge_text(text.len()).map(|()| Value::Text(text.into()))
    }

    fn fragment(&mut self, quote: usize, inserts: Vec<Value>) -> Ran<Value> {
        self.charge_list(inserts.len())?;
        let fragment = Fragment::new(quote, inserts);
        if fragment.depth > FRAGMENT_DEPTH {
            Err(Failure::FragmentDepth)
        } else {
            Ok(Value::Fragment(Rc::new(fragment)))
        }
    }

    pub fn pack(&mut self, parts: &[Slot]) -> Ran<Value> {
        self.charge_list(parts.len())?;
        let (mut values, mut next) = (Vec::with_capacity(parts.len()), 0);
        while next < parts.len() {
            values.push(self.fetch(parts[next]));
            next += 1;
        }
        Ok(Value::list(values))
    }

    pub fn read(&mut self, place: &Place) -> Ran<Value> {
        let mut value = self.fetch(place.root);
        for &index in &place.path {
            let at = self.index(index);
            value = match &value {
                Value::List(items) => items.get(at).cloned(),
                Value::Text(text) => text.as_bytes().get(at).map(|&byte| Value::Int(byte.into())),
                _ => return Err(Fault::NotStatic.into()),
            }
            .ok_or(Fault::OutOfRange)?;
        }
        Ok(value)
    }

    fn index(&self, slot: Slot) -> usize {
        if let Value::Int(index) = self.stack.as_slice()[position!(slot, self.now.base)] {
            index as usize
        } else {
            usize::MAX
        }
    }

    /// The value at `place`, after copying each list on the way there that is shared.
    pub fn reach(&mut self, place: &Place) -> Ran<&mut Value> {
        let root = position!(place.root, self.now.base);
        let (path, mut indices, mut shared) = (place.path.as_slice(), Vec::with_capacity(place.path.len()), 0);
        let (mut value, mut next) = (&self.stack.as_slice()[root], 0);
        while next < path.len() {
            let (Value::List(items), at) = (value, self.index(path[next])) else { return Err(Fault::NotStatic.into()) };
            if shared > 0 || Rc::strong_count(items) > 1 {
                shared += items.len();
            }
            let Some(item) = items.as_slice().get(at) else { return Err(Fault::OutOfRange.into()) };
            value = item;
            indices.push(at);
            next += 1;
        }
        if shared > 0 {
            self.charge_list(shared)?;
        }
        let (mut value, indices, mut next) = (&mut self.stack.as_mut_slice()[root], indices.as_slice(), 0);
        while next < indices.len() {
            let Value::List(items) = value else { unreachable!("the path was just read") };
            value = &mut Rc::make_mut(items).as_mut_slice()[indices[next]];
            next += 1;
        }
        Ok(value)
    }

    pub fn collect(&mut self, place: &Place, change: &Collecting) -> Ran {
        let (len, shared) = match self.reach(place)? {
            Value::List(items) => (items.len(), Rc::strong_count(items) > 1),
            _ => return Err(Fault::NotStatic.into()),
        };
        self.charge_list(if shared { len } else { 0 })?;
        match change {
            Collecting::Push(value) => {
                let value = self.fetch(*value);
                self.items(place)?.push(value);
            }
            Collecting::Sort { descending, key } => {
                self.charge_work(len * (len + 1).ilog2() as usize)?;
                self.items(place)?.sort_by(|a, b| if *descending { by_key(b, a, key) } else { by_key(a, b, key) });
            }
            Collecting::Intern { key, number } => {
                let key = self.fetch(*key);
                self.charge_reading(&key)?;
                let value = tables::intern(self.items(place)?, key);
                self.stack[position!(number, self.now.base)] = value;
            }
        }
        Ok(())
    }

    fn items(&mut self, place: &Place) -> Ran<&mut Vec<Value>> {
        if let Value::List(items) = self.reach(place)? { Ok(Rc::make_mut(items)) } else { Err(Fault::NotStatic.into()) }
    }
}

/// The order of two records by their first field, which is a `key`.
fn by_key(a: &Value, b: &Value, key: &Type) -> Ordering {
    let (Value::List(a), Value::List(b)) = (a, b) else { return Ordering::Equal };
    match (&a[0], &b[0]) {
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (a, b) => ir::order(a, key, b, key).unwrap_or(Ordering::Equal),
    }
}
