//! Values that the compiler holds. A value means something only beside its [`super::Type`].

use std::rc::Rc;

use super::TorId;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An empty optional. A full one is just its content.
    Null,
    Bool(bool),
    /// A `u128` is held as its bit pattern.
    Int(i128),
    /// An `f32` is held exactly.
    Float(f64),
    Text(Rc<str>),
    /// The elements of an array, slice or buffer, or the fields of a record in declared order.
    List(Rc<Vec<Value>>),
    Source(TorId, Rc<Vec<Value>>),
    Fragment(Rc<Fragment>),
}

/// Syntax as a value. Only lowering can look inside the syntax that `quote` numbers.
#[derive(Debug, PartialEq)]
pub struct Fragment {
    pub quote: usize,
    /// The value of each `$name` in it.
    pub inserts: Vec<Value>,
    /// How deep fragments nest in it.
    pub depth: usize,
}

impl Fragment {
    pub fn new(quote: usize, inserts: Vec<Value>) -> Fragment {
        fn depth(value: &Value) -> usize {
            match value {
                Value::Fragment(fragment) => fragment.depth,
                Value::List(items) => items.iter().map(depth).max().unwrap_or(0),
                _ => 0,
            }
        }
        Fragment { quote, depth: 1 + inserts.iter().map(depth).max().unwrap_or(0), inserts }
    }
}

impl Value {
    pub fn list(items: Vec<Value>) -> Value {
        Value::List(Rc::new(items))
    }
}
