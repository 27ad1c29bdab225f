//! Seeded values of any plain type, and the simpler values that each can shrink to.

use std::iter;

use koru_core::ir::{Float, Format, Int, Type, Value};
use koru_core::library::render;
use koru_core::testing::Input;

/// No `/`, `\` or `.`, so that a text which a variant takes for a path stays in its folder.
const LETTERS: &[char] = &['a', 'b', 'c', 'z', 'A', 'Z', '0', '1', '9', ' ', ',', '-', '_', '\n', 'é', '語'];
const LONGEST: f64 = 70.0;

pub struct Maker<'a> {
    /// The state of a SplitMix64, which gives the same inputs on every system and in every version.
    state: u64,
    literals: &'a [Value],
}

impl<'a> Maker<'a> {
    pub fn new(literals: &'a [Value]) -> Maker<'a> {
        Maker { state: 0, literals }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, end: usize) -> usize {
        (self.bits() % end.max(1) as u64) as usize
    }

    /// Now and then, one of the variants' own literals that `fit` accepts.
    fn literal<T>(&mut self, fit: impl Fn(&Value) -> Option<T>) -> Option<T> {
        let mut fitting: Vec<_> = self.literals.iter().filter_map(fit).collect();
        (!fitting.is_empty() && self.below(3) == 0).then(|| fitting.swap_remove(self.below(fitting.len())))
    }

    /// `size` goes from 0 to 1. Values stay small for the first half, and reach the ends of their types in the last fifth.
    pub fn value(&mut self, ty: &Type, size: f64) -> Value {
        match ty {
            Type::Bool => Value::Bool(size > 0.0 && self.below(2) == 1),
            Type::Int(int) => Value::Int(self.integer(*int, size)),
            Type::Float(width) => {
                let literal = self.literal(|value| if let Value::Float(value) = value { Some(*value) } else { None });
                let made = self.integer(Int::fixed(true, 32), size) as f64 / [1.0, 2.0, 8.0, 10.0][self.below(4)];
                rounded(literal.unwrap_or(made), *width)
            }
            Type::Text(_) => {
                let is_safe =
                    |text: &str| !text.contains(['/', '\\', '\0']) && !text.contains("..") && text.len() < 256;
                let literal =
                    self.literal(|value| matches!(value, Value::Text(text) if is_safe(text)).then(|| value.clone()));
                let letters = (0..self.length(size)).map(|_| LETTERS[self.below(LETTERS.len())]);
                let made = Value::Text(letters.collect::<String>().into());
                literal.unwrap_or(made)
            }
            Type::Optional(_) if size == 0.0 || self.below(4) == 0 => Value::Null,
            Type::Optional(inner) => self.value(inner, size),
            Type::Slice(inner, _) => {
                // Slices of slices would grow with the product of their lengths.
                let size = if inner.any(&|part| matches!(part, Type::Slice(..) | Type::Array(..))) {
                    size / 4.0
                } else {
                    size
                };
                Value::list((0..self.length(size)).map(|_| self.value(inner, size)).collect())
            }
            Type::Array(inner, len) => Value::list((0..*len).map(|_| self.value(inner, size)).collect()),
            Type::Record(record) => {
                Value::list(record.fields.iter().map(|field| self.value(&field.ty, size)).collect())
            }
            _ => Value::Null,
        }
    }

    fn length(&mut self, size: f64) -> usize {
        self.below(((size * size * LONGEST).ceil() + (size * 8.0).ceil()) as usize + 1)
    }

    fn integer(&mut self, int: Int, size: f64) -> i128 {
        let (near, sign) = (self.below(3) as i128 - 1, if int.signed && self.below(4) == 0 { -1 } else { 1 });
        let reach = 1 + (size * size * 1e4) as i128;
        let literal = self.literal(|value| match value {
            Value::Int(value) if size >= 0.5 || value.unsigned_abs() <= reach as u128 => Some(*value),
            _ => None,
        });
        let wide = u128::from(self.bits()) << 64 | u128::from(self.bits());
        let value = match literal {
            _ if size == 0.0 => 0,
            Some(literal) => literal.saturating_add(near),
            None if size < 0.5 || self.below(3) == 0 => sign * self.below(2 + (size * 60.0) as usize) as i128,
            None if size < 0.8 => sign * (wide >> (127 - self.below(((size - 0.3) * 40.0) as usize))) as i128,
            None if self.below(3) == 0 => return if sign < 0 { int.min() } else { int.max() as i128 },
            None => return int.wrap(wide as i128) >> self.below(int.bits as usize / 2),
        };
        int.wrap(if int.signed { value } else { value.saturating_abs() })
    }
}

fn simplest(ty: &Type) -> Value {
    Maker::new(&[]).value(ty, 0.0)
}

fn rounded(value: f64, width: Float) -> Value {
    Value::Float(if width == Float::F32 { f64::from(value as f32) } else { value })
}

type Values<'a, T = Value> = Box<dyn Iterator<Item = T> + 'a>;

/// `parts` with one of them made simpler, in each way.
pub fn simpler_parts<'a>(parts: &'a [Value], ty: &dyn Fn(usize) -> &'a Type) -> Values<'a, Vec<Value>> {
    let types: Vec<_> = (0..parts.len()).map(ty).collect();
    Box::new(types.into_iter().enumerate().flat_map(move |(at, ty)| {
        simpler(&parts[at], ty).map(move |part| [&parts[..at], &[part], &parts[at + 1..]].concat())
    }))
}

/// `parts` with two of them made simpler at once, which keeps up a relation such as `a == b`.
pub fn simpler_pairs<'a>(parts: &'a [Value], types: &'a [&'a Type]) -> impl Iterator<Item = Vec<Value>> + 'a {
    const EACH: usize = 14;
    const ALL: usize = 400;
    let changes = move |at: usize| simpler(&parts[at], types[at]).take(EACH).map(move |part| (at, part));
    let pairs = (0..parts.len())
        .flat_map(changes)
        .flat_map(move |first| (first.0 + 1..parts.len()).flat_map(changes).map(move |second| [first.clone(), second]));
    pairs.take(ALL).map(move |pair| {
        let mut changed = parts.to_vec();
        pair.into_iter().for_each(|(at, part)| changed[at] = part);
        changed
    })
}

/// The simplest come first.
fn simpler<'a>(value: &'a Value, ty: &'a Type) -> Values<'a> {
    match (value, ty) {
        (Value::Null, _) => Box::new(iter::empty()),
        (_, Type::Optional(inner)) => Box::new(iter::once(Value::Null).chain(simpler(value, inner))),
        (Value::Bool(value), _) => Box::new(value.then_some(Value::Bool(false)).into_iter()),
        (&Value::Int(value), Type::Int(int)) => {
            let sign = if int.signed && value < 0 { -1 } else { 1 };
            let size = if int.signed { value.unsigned_abs() } else { value as u128 };
            let positive = (sign < 0 && size <= int.max()).then_some(size as i128);
            Box::new(smaller(size).map(move |size| sign * size as i128).chain(positive).map(Value::Int))
        }
        (&Value::Float(value), Type::Float(width)) => {
            let whole = smaller(value.abs() as u128).map(move |size| (size as f64).copysign(value) + 0.0);
            let plainer = [value.trunc() + 0.0, value.abs(), (value * 2.0).trunc() / 2.0];
            Box::new(
                whole
                    .chain(plainer)
                    .map(|value| rounded(value, *width))
                    .filter(move |other| *other != Value::Float(value)),
            )
        }
        (Value::Text(text), _) => {
            let letters: Vec<char> = text.chars().collect();
            let plain = (0..letters.len()).filter(|&at| letters[at] != 'a');
            let plain: Vec<_> = plain.map(|at| [&letters[..at], &['a'], &letters[at + 1..]].concat()).collect();
            Box::new(shorter(letters).chain(plain).map(|letters| Value::Text(String::from_iter(letters).into())))
        }
        (Value::List(items), Type::Slice(inner, _)) => {
            Box::new(shorter(items.to_vec()).chain(simpler_parts(items, &|_| inner)).map(Value::list))
        }
        (Value::List(items), Type::Array(inner, _)) => {
            let shifted = items.iter().skip(1).cloned().chain([simplest(inner)]).take(items.len()).collect();
            let shifted = Some(shifted).filter(|shifted| *shifted != **items);
            Box::new(shifted.into_iter().chain(simpler_parts(items, &|_| inner)).map(Value::list))
        }
        (Value::List(items), Type::Record(record)) => {
            Box::new(simpler_parts(items, &|at| &record.fields[at].ty).map(Value::list))
        }
        _ => Box::new(iter::empty()),
    }
}

/// The first few numbers, and then ones that halve the distance up to `size`.
fn smaller(size: u128) -> impl Iterator<Item = u128> {
    const FEW: u128 = 13;
    let gaps = iter::successors(Some(size / 2), |gap| Some(gap / 2)).take_while(|gap| *gap > 0);
    (0..size.min(FEW)).chain(gaps.map(move |gap| size - gap).filter(|other| *other >= FEW))
}

/// `items` without a run of them: all, then a half, and so on down to one.
fn shorter<T: Clone>(items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let len = items.len();
    let lengths = iter::successors(Some(len), |run| Some(run / 2)).take_while(|run| *run > 0);
    let runs = lengths.flat_map(move |run| (0..len).step_by(run).map(move |start| start..len.min(start + run)));
    runs.map(move |run| [&items[..run.start], &items[run.end..]].concat())
}

/// Adds `value` to the arguments of the harness, as it reads them.
pub fn encode(value: &Value, ty: &Type, words: &mut Vec<String>) {
    match (value, ty) {
        (_, Type::Optional(inner)) => {
            words.push(u8::from(*value != Value::Null).to_string());
            encode(&if *value == Value::Null { simplest(inner) } else { value.clone() }, inner, words);
        }
        (Value::Bool(value), _) => words.push(u8::from(*value).to_string()),
        (Value::Int(value), _) => words.push(value.to_string()),
        (Value::Float(value), _) => words.push(value.to_bits().to_string()),
        (Value::Text(text), _) => words.push(text.to_string()),
        (Value::List(items), _) => {
            words.extend(matches!(ty, Type::Slice(..)).then(|| items.len().to_string()));
            items.iter().enumerate().for_each(|(at, item)| encode(item, part_type(ty, at), words));
        }
        (Value::Null | Value::Source(..) | Value::Fragment(_), _) => {}
    }
}

fn part_type(whole: &Type, at: usize) -> &Type {
    if let Type::Record(record) = whole { &record.fields[at].ty } else { whole.inner().unwrap_or(whole) }
}

/// `value` under the name of its input.
pub fn shown(value: &Value, input: &Input) -> String {
    let (Value::List(turns), Some(Type::Record(record)), [_, ..]) = (value, input.ty.inner(), &input.answers[..])
    else {
        return format!("{}: {}", input.name, spell(value, &input.ty));
    };
    let answer = |turn: &Value| {
        let Value::List(parts) = turn else { return None };
        let Value::Int(number) = parts[0] else { return None };
        let name = &input.answers[number as usize % input.answers.len()];
        let payload = record.position(name).map(|at| format!(" {}", spell(&parts[at], &record.fields[at].ty)));
        Some(format!("{name}{}", payload.unwrap_or_default()))
    };
    format!("{}: [{}]", input.name, turns.iter().filter_map(answer).collect::<Vec<_>>().join(", "))
}

/// As a program would write it.
fn spell(value: &Value, ty: &Type) -> String {
    match (value, ty) {
        (Value::Null, _) => "null".into(),
        (_, Type::Optional(inner)) => spell(value, inner),
        (Value::Text(text), _) => format!("{text:?}"),
        (Value::List(items), _) => {
            let label = |at: usize| {
                if let Type::Record(record) = ty { format!("{}: ", record.fields[at].name) } else { String::new() }
            };
            let parts: Vec<_> =
                items.iter().enumerate().map(|(at, item)| label(at) + &spell(item, part_type(ty, at))).collect();
            if let Type::Record(_) = ty {
                format!("{{ {} }}", parts.join(", "))
            } else {
                format!("[{}]", parts.join(", "))
            }
        }
        _ => {
            let mut text = String::new();
            render(value, ty, &Format::default(), &mut text);
            text
        }
    }
}
