//! A table as a plain list, so that it is moved, metered and dropped like any other value.
//!
//! An empty list is an empty table. Any other holds its length, and then the buckets of an open-addressed hash
//! table. Each bucket is two elements: a key, and its number or null.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::ir::Value;

pub fn len(table: &[Value]) -> Value {
    Value::Int(count(table) as i128)
}

/// The number of `key`, or null.
pub fn find(table: &[Value], key: &Value) -> Value {
    if table.is_empty() { Value::Null } else { table[bucket(table, key) + 1].clone() }
}

/// The number of `key`, which takes the next one if it is new.
pub fn intern(table: &mut Vec<Value>, key: Value) -> Value {
    let count = count(table);
    if count * 4 + 1 >= table.len() {
        grow(table);
    }
    let at = bucket(table, &key);
    if table[at + 1] == Value::Null {
        (table[at], table[at + 1], table[0]) = (key, Value::Int(count as i128), Value::Int(count as i128 + 1));
    }
    table[at + 1].clone()
}

fn count(table: &[Value]) -> usize {
    if let Some(Value::Int(count)) = table.first() { *count as usize } else { 0 }
}

fn grow(table: &mut Vec<Value>) {
    let old = std::mem::replace(table, vec![Value::Null; table.len().max(8) / 2 * 4 + 1]);
    table[0] = len(&old);
    for entry in old.get(1..).unwrap_or_default().chunks(2).filter(|entry| entry[1] != Value::Null) {
        let at = bucket(table, &entry[0]);
        table[at..at + 2].clone_from_slice(entry);
    }
}

/// Where `key` is, or belongs.
fn bucket(table: &[Value], key: &Value) -> usize {
    let mut hasher = DefaultHasher::new();
    hash(key, &mut hasher);
    let buckets = table.len() / 2;
    let mut number = hasher.finish() as usize % buckets;
    while table[number * 2 + 2] != Value::Null && table[number * 2 + 1] != *key {
        number = (number + 1) % buckets;
    }
    number * 2 + 1
}

fn hash(key: &Value, hasher: &mut DefaultHasher) {
    match key {
        Value::Bool(key) => key.hash(hasher),
        Value::Int(key) => key.hash(hasher),
        Value::Text(key) => key.hash(hasher),
        Value::List(parts) => parts.iter().for_each(|part| hash(part, hasher)),
        Value::Null | Value::Float(_) | Value::Source(..) | Value::Fragment(_) => {}
    }
}
