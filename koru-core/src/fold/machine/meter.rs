//! The limits on memory, and on work that steps do not count.
//!
//! Nothing tracks frees. Each allocation adds to an upper bound, and when that passes the limit a census of the
//! stack finds what is really held.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Machine, Ran};
use crate::fold::failure::{Failure, MEMORY, STEPS};
use crate::ir::Value;

/// What an element, a field or a register counts for, whatever its type.
const ELEMENT_BYTES: usize = 8;
/// What a list or a text counts for besides its content.
const HEADER_BYTES: usize = 32;
/// Copying this much text takes about as long as copying one element.
const TEXT_PER_ELEMENT: usize = 64;
/// An evaluation may copy this many elements for each step of its limit. Without such a bound, a loop that copies
/// a large array in each round would take hours to reach the limit of steps.
const COPIES_PER_STEP: u64 = 10;
/// The cost of a step covers copying this many.
const FREE_COPIES: usize = 64;

pub struct Meter {
    /// Where the frames start.
    base: usize,
    /// At least the bytes that are held.
    held: usize,
    /// The elements that may still be copied.
    work: u64,
}

impl Meter {
    pub fn new(base: usize, steps: u64) -> Meter {
        Meter { base, held: 0, work: steps.max(STEPS).saturating_mul(COPIES_PER_STEP) }
    }
}

impl Machine<'_> {
    pub fn charge_list(&mut self, len: usize) -> Ran {
        self.charge(if len < MEMORY { len * ELEMENT_BYTES } else { MEMORY }, len)
    }

    pub fn charge_text(&mut self, len: usize) -> Ran {
        self.charge(len, len / TEXT_PER_ELEMENT)
    }

    /// Pays for comparing or hashing `value`.
    pub fn charge_reading(&mut self, value: &Value) -> Ran {
        if let Value::Text(text) = value { self.charge_work(text.len() / TEXT_PER_ELEMENT) } else { Ok(()) }
    }

    pub fn charge_work(&mut self, elements: usize) -> Ran {
        if elements > FREE_COPIES {
            self.meter.work = self.meter.work.checked_sub(elements as u64).ok_or(Failure::Copying)?;
        }
        Ok(())
    }

    fn charge(&mut self, content: usize, elements: usize) -> Ran {
        let bytes = content + HEADER_BYTES;
        if self.meter.held + bytes > MEMORY {
            let (held, visited) = census(&self.stack[self.meter.base..]);
            let printing: usize = self.prints.iter().map(|print| print.text.len()).sum();
            self.meter.held = held + printing + self.deferred_bytes;
            if self.meter.held + bytes > MEMORY {
                return Err(Failure::Memory);
            }
            self.charge_work(visited)?;
        }
        self.meter.held += bytes;
        self.charge_work(elements)
    }
}

/// The bytes that `values` hold, and the number of elements in them. What is shared counts once.
pub fn census(values: &[Value]) -> (usize, usize) {
    let (mut bytes, mut elements) = (0, 0);
    let (mut seen, mut pending) = (HashSet::<*const u8>::new(), vec![values]);
    while let Some(values) = pending.pop() {
        elements += values.len();
        bytes += HEADER_BYTES + values.len() * ELEMENT_BYTES;
        let mut is_new = |count: usize, address: *const u8| count == 1 || seen.insert(address);
        let mut next = 0;
        while next < values.len() {
            match &values[next] {
                Value::Text(text) if is_new(Rc::strong_count(text), text.as_ptr()) => {
                    bytes += HEADER_BYTES + text.len()
                }
                Value::List(items) | Value::Source(_, items)
                    if is_new(Rc::strong_count(items), Rc::as_ptr(items).cast()) =>
                {
                    pending.push(items);
                }
                Value::Fragment(fragment) if is_new(Rc::strong_count(fragment), Rc::as_ptr(fragment).cast()) => {
                    pending.push(&fragment.inserts);
                }
                _ => {}
            }
            next += 1;
        }
    }
    (bytes, elements)
}
