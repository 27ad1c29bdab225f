//! A memo table, written as plain IR. Each key has one slot, and a newer entry replaces an older one.
//!
//! A recurrence over one shifted number looks back only as far as its largest shift, so a few slots on the stack make
//! it linear. Any other gets a buffer that starts small and grows with the work done, up to a bound.

use super::overlap::Memo;
use crate::environment::Options;
use crate::ir::{Block, Change, Comparison, Ending, Expr, Field, Int, Op, Over, Program, Step, StepKind, Type};
use crate::name::Name;
use crate::optimize::exprs::{Build, count, null, zero};
use crate::source::Span;

const FEWEST_SLOTS: usize = 8;
const FIRST_GROWING_SLOTS: usize = 64;
const MOST_STACK_BYTES: usize = 96 << 10;
const MOST_HEAP_BYTES: usize = 64 << 20;
const WORD: Type = Type::Int(Int::fixed(false, 64));

/// One way in which a tor can end: in a branch or in none, with a value or without.
pub struct Way {
    pub branch: Option<usize>,
    pub value: Option<Type>,
}

pub fn ways(ending: &Ending) -> Vec<Way> {
    let branches =
        ending.branches.iter().enumerate().map(|(at, branch)| Way { branch: Some(at), value: branch.ty().cloned() });
    let unnamed = Way { branch: None, value: ending.result.as_ref().map(|slot| slot.ty.clone()) };
    branches.chain((ending.result.is_some() || ending.may_run_out()).then_some(unnamed)).collect()
}

/// A slot is a record: the number of the way, from 1, or 0 while it is empty; the keys; the value of each way.
pub struct Layout {
    empty_slot: Expr,
    /// The field of each way's value.
    value_fields: Vec<Option<usize>>,
    /// The first and the largest number of slots, both powers of two.
    slots: (usize, usize),
    is_dense: bool,
}

impl Layout {
    pub fn new(program: &Program, memo: &Memo, options: &Options, span: Span) -> Layout {
        let contract = &program[memo.tor].contract;
        let mut values = vec![zero(&Type::Int(Int::fixed(false, 32)), span)];
        values.extend(memo.keys.iter().map(|&key| zero(&contract.params[key].slot.ty, span)));
        let mut add_field = |ty: Type| {
            values.push(match &ty {
                Type::Optional(inner) => null(inner, span),
                _ if ty.is_scalar() => zero(&ty, span),
                _ => null(&ty, span),
            });
            values.len() - 1
        };
        let value_fields = ways(&contract.ending).into_iter().map(|way| way.value.map(&mut add_field)).collect();
        let field = |(at, value): (usize, &Expr)| Field::new(Name::new(&format!("part{at}"), span), value.ty.clone());
        let ty = Type::record(values.iter().enumerate().map(field).collect());
        let fitting = |bytes: usize| 1 << (bytes / rough_size(&ty)).max(2).ilog2();
        let (on_stack, on_heap): (usize, usize) = (fitting(MOST_STACK_BYTES), fitting(MOST_HEAP_BYTES));
        let needed = memo.reach.filter(|&reach| reach <= on_stack as u128 / 4);
        let needed = needed.map(|reach| (reach as usize * 4).next_power_of_two().max(FEWEST_SLOTS).min(on_stack));
        let slots = match needed.or(options.plain.then_some(on_stack)) {
            Some(slots) => (slots, slots),
            None => (FIRST_GROWING_SLOTS.min(on_heap), on_heap),
        };
        let empty_slot = Expr::op(Op::Record((0..values.len()).collect()), values, ty, span);
        Layout { empty_slot, value_fields, slots, is_dense: needed.is_some() }
    }

    pub fn describe(&self) -> String {
        format!("it is memoized, in a table of {}{} slots", if self.grows() { "up to " } else { "" }, self.slots.1)
    }

    fn grows(&self) -> bool {
        self.slots.0 < self.slots.1
    }

    /// The types of the table and, if it grows, of the number of entries stored since it last did.
    pub fn types(&self) -> Vec<Type> {
        let slot = self.empty_slot.ty.clone().into();
        if self.grows() { vec![Type::Buffer(slot), Type::USIZE] } else { vec![Type::Array(slot, self.slots.0)] }
    }

    /// Declares one local for each of [`Layout::types`].
    pub fn create(&self, program: &mut Program, out: &mut Block) -> Vec<Expr> {
        let (ty, span) = (self.types().remove(0), self.empty_slot.span);
        if !self.grows() {
            return vec![program.keep("memo", Expr::op(Op::Repeat, vec![self.empty_slot.clone()], ty, span), out)];
        }
        let table = program.keep("memo", Expr::op(Op::Empty, Vec::new(), ty, span), out);
        out.push(self.add_slots(program, &table, count(self.slots.0, span)));
        vec![table, program.keep("stored", count(0, span), out)]
    }

    fn add_slots(&self, program: &mut Program, table: &Expr, slots: Expr) -> Step {
        let span = table.span;
        let push = StepKind::Collect { place: table.clone(), change: Change::Push(self.empty_slot.clone()) };
        Step::each(
            program.temporary("_", Type::USIZE, span),
            Over::Range(count(0, span), slots),
            vec![push.at(span)],
            span,
        )
    }

    /// Pushes the steps that find the slot of `keys`, and gives that slot.
    pub fn slot(&self, program: &mut Program, table: &Expr, keys: &[Expr], out: &mut Block) -> Expr {
        let hash = match keys {
            [only] if self.is_dense => only.cast(&Type::USIZE),
            _ => {
                keys.iter().fold(zero(&WORD, table.span), |hash, key| mix(program, &hash, key, out)).cast(&Type::USIZE)
            }
        };
        let at = hash.with(Op::BitAnd, &table.length().minus(&count(1, table.span)));
        table.clone().index(program.keep("slot", at, out))
    }

    /// Whether `slot` holds `keys`, and says that they end in the way with this index.
    pub fn holds(&self, slot: &Expr, keys: &[Expr], way: usize) -> Expr {
        let number = slot.clone().field(0);
        let is_way = number.is(Comparison::Eq, &number.number(way as i128 + 1));
        keys.iter().enumerate().fold(is_way, |all, (at, key)| all.and(&is_identical(&slot.clone().field(1 + at), key)))
    }

    pub fn value(&self, slot: &Expr, way: usize, ty: &Type) -> Option<Expr> {
        let stored = slot.clone().field(self.value_fields[way]?);
        Some(if stored.ty == *ty { stored } else { stored.unary(Op::Unwrap, ty.clone()) })
    }

    /// The steps that record an outcome. `state` is what [`Layout::create`] gave.
    pub fn store(
        &self,
        program: &mut Program,
        state: &[Expr],
        keys: &[Expr],
        way: usize,
        value: Option<&Expr>,
    ) -> Block {
        let mut steps = Block::new();
        if let [table, stored] = state {
            steps.extend(self.grow_when_busy(program, table, stored));
        }
        let slot = self.slot(program, &state[0], keys, &mut steps);
        let number = slot.clone().field(0).number(way as i128 + 1);
        let fields = [&number].into_iter().chain(keys).enumerate();
        for (at, value) in fields.chain(self.value_fields[way].zip(value)) {
            let place = slot.clone().field(at);
            let value = value.clone().converted(&place.ty);
            steps.push(Step::set(place, value));
        }
        steps
    }

    /// Old entries stay where they are. Most can no longer be found, and are computed once more.
    fn grow_when_busy(&self, program: &mut Program, table: &Expr, stored: &Expr) -> [Step; 2] {
        let (span, slots) = (table.span, table.length());
        let is_busy = stored.is(Comparison::Gt, &slots).and(&slots.is(Comparison::Lt, &count(self.slots.1, span)));
        let added = slots.with(Op::WrapMul, &count(3, span)).with(Op::Min, &count(self.slots.1, span).minus(&slots));
        let grow = vec![self.add_slots(program, table, added), Step::set(stored.clone(), count(0, span))];
        [Step::set(stored.clone(), stored.plus(&count(1, span))), Step::branch(is_busy, grow, Block::new())]
    }
}

/// Multiplies by the golden ratio, and folds the well-mixed high half onto the low one.
fn mix(program: &mut Program, hash: &Expr, key: &Expr, out: &mut Block) -> Expr {
    let word = match key.ty {
        Type::Float(_) => {
            let scale = Expr::constant(crate::ir::Value::Float(65536.0), key.ty.clone(), key.span);
            key.with(Op::Mul, &scale).cast(&Type::I64).cast(&WORD)
        }
        _ => key.cast(&WORD),
    };
    let product = program.keep("hash", hash.plus(&word).with(Op::WrapMul, &word.number(0x9E37_79B9_7F4A_7C15)), out);
    product.with(Op::BitXor, &product.with(Op::Shr, &product.number(32)))
}

/// The two zeros of a float are equal but can give different results. Their reciprocals tell them apart.
fn is_identical(a: &Expr, b: &Expr) -> Expr {
    let is_equal = a.is(Comparison::Eq, b);
    if !matches!(a.ty, Type::Float(_)) {
        return is_equal;
    }
    let one = Expr::constant(crate::ir::Value::Float(1.0), a.ty.clone(), a.span);
    is_equal.and(&one.with(Op::Div, a).is(Comparison::Eq, &one.with(Op::Div, b)))
}

/// Bytes, erring upwards.
fn rough_size(ty: &Type) -> usize {
    match ty {
        Type::Int(int) => (int.bits as usize / 8).max(8),
        Type::Bool | Type::Float(_) => 8,
        Type::Array(element, len) => rough_size(element).saturating_mul(*len),
        Type::Record(record) => record.fields.iter().fold(0, |sum, field| sum.saturating_add(rough_size(&field.ty))),
        Type::Optional(inner) => rough_size(inner).saturating_add(8),
        _ => 32,
    }
}
