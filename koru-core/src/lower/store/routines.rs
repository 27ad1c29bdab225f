//! The tors that add and remove a container's rows. They run no observer.

use super::code::{Code, Formula, signature};
use super::index::Index;
use super::layout::{Column, Container, Holds, Store, empty_buffer, global, repeated, zero};
use crate::ir::{Contract, Expr, Int, ModuleId, Op, Param, Program, Type};
use crate::name::Name;

pub const U32: Type = Type::Int(Int::fixed(false, 32));

/// The range of one store's handles. Those of two stores of a unit never meet.
struct Numbering {
    slots: usize,
    first: i128,
    /// A slot whose handle has reached this has no later one.
    last: i128,
}

impl Numbering {
    fn of(store: &Store, stores: usize) -> Numbering {
        let (slots, room) = (store.size.next_power_of_two(), (1_i128 << 63) / stores.next_power_of_two() as i128);
        // Starting where the name says keeps the stores of different blocks apart too, and small numbers invalid.
        let mixed = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let offset = room / 16 + i128::from(store.name.key.bytes().fold(0, mixed)) % (room / 16);
        let base = room * store.number as i128;
        Numbering { slots, first: base + offset - offset % slots as i128, last: base + room - slots as i128 }
    }
}

/// The bookkeeping of `store`, which is one of `stores` in its unit. The body of `stripe` is left to the rules.
pub fn container(
    program: &mut Program,
    store: &Store,
    stores: usize,
    index: Option<Index>,
    home: ModuleId,
) -> Container {
    let (span, numbering) = (store.name.span, Numbering::of(store, stores));
    let params = store.columns.iter().map(|column| Param::new(column.name.clone(), column.ty.clone())).collect();
    let mut declare = |verb: &str, contract: Contract| {
        program.declare(Name::new(&format!("{verb}-{}", store.name), span), home, contract.into())
    };
    let rows = Container {
        add: declare("insert", Contract { params, ..signature(&[], Some(Type::I64), span) }),
        remove: declare("remove", signature(&[("position", Type::USIZE)], None, span)),
        clear: declare("clear", Contract::default()),
        stripe: declare("stripe", Contract::default()),
        len: global(program, &store.name, "len", zero(&Type::USIZE, span)),
        handles: global(program, &store.name, "handles", repeated(zero(&Type::I64, span), store.size)),
        positions: global(program, &store.name, "positions", repeated(zero(&U32, span), numbering.slots)),
        index,
    };
    let routines = Routines { store, rows: &rows, numbering };
    Code::define(program, rows.add, |code, values| Some(routines.add(code, values)));
    Code::define(program, rows.remove, |code, params| {
        routines.remove(code, &params[0]);
        None
    });
    Code::define(program, rows.clear, |code, _| {
        routines.clear(code);
        None
    });
    rows
}

struct Routines<'s> {
    store: &'s Store,
    rows: &'s Container,
    numbering: Numbering,
}

impl Routines<'_> {
    fn add(&self, code: &mut Code<'_>, values: &[Expr]) -> Expr {
        let Numbering { slots, first, last } = self.numbering;
        let position = code.keep("position", self.rows.len.clone());
        let before = code.keep("before", self.rows.handles.at(&position));
        code.trap_if(before.at_least(last), &format!("{} has used up its handles", self.store.title()));
        let fresh = position.cast(&Type::I64).plus(first);
        let handle = code.keep("handle", fresh.or_else(&before.equals(0), before.plus(slots as i128)));
        self.place(code, &handle, &position);
        for (column, value) in self.store.columns.iter().zip(values) {
            write_end(code, column, &position, value);
        }
        code.set(&self.rows.len, position.plus(1));
        if let Some(index) = &self.rows.index {
            index.reserve(code, &position);
            index.link(code, &position);
        }
        handle
    }

    fn place(&self, code: &mut Code<'_>, handle: &Expr, position: &Expr) {
        code.set(&self.rows.handles.at(position), handle);
        code.set(&self.rows.positions.at(&handle.with(Op::BitAnd, self.numbering.slots as i128 - 1)), position);
    }

    fn remove(&self, code: &mut Code<'_>, gap: &Expr) {
        let (rows, span) = (self.rows, code.span);
        let last = code.keep("last", rows.len.minus(1));
        if let Some(index) = &rows.index {
            index.unlink(code, gap);
            code.when(gap.differs(&last), |code| index.unlink(code, &last));
        }
        let (stale, moved) = (code.keep("stale", rows.handles.at(gap)), code.keep("moved", rows.handles.at(&last)));
        code.set(&rows.handles.at(&last), stale);
        self.place(code, &moved, gap);
        for column in &self.store.columns {
            let end = column.cell(Some(&last), span);
            code.set(&column.cell(Some(gap), span), &end);
            if matches!(column.holds, Holds::Owned(_)) {
                code.set(&end, zero(&end.ty, span));
            }
        }
        code.set(&rows.len, &last);
        if let Some(index) = &rows.index {
            code.when(gap.differs(&last), |code| index.link(code, gap));
        }
    }

    fn clear(&self, code: &mut Code<'_>) {
        if let Some(index) = &self.rows.index {
            code.count_to(self.store.extent(code.span), |code, position| index.forget(code, position));
        }
        for column in self.store.columns.iter().filter(|column| matches!(column.holds, Holds::Chars(_))) {
            code.set(&column.global, empty_buffer(column.ty.clone(), code.span));
        }
        code.set(&self.rows.len, 0);
    }
}

/// Writes the last row's `value`. A column of texts or strings grows with the rows, since zeroes are not valid there.
fn write_end(code: &mut Code<'_>, column: &Column, position: &Expr, value: &Expr) {
    let cell = column.cell(Some(position), code.span);
    if matches!(column.holds, Holds::Scalar) {
        return code.set(&cell, value);
    }
    let exists = position.below(column.global.clone().unary(Op::Len, Type::USIZE));
    code.either(exists, |code| code.set(&cell, value), |code| code.append(&column.global, value.cast(&cell.ty)));
}
