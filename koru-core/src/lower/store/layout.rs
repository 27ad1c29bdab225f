//! What a store or a grid is made of, and where each of its values lives.
//!
//! A column is one global: a scalar in a value store, and else an array with an element for each position. A
//! container also keeps `handles`, the handle of the row at each position, and `positions`, which leads back:
//!
//! ```text
//! handle = | 0 | store | generation | slot |        positions[slot] = p  and  handles[p] = handle  and  p < len
//! ```
//!
//! Past `len`, `handles` holds the last handles of the free slots, so an insert finds one without a free list.

use std::rc::Rc;

use super::code::Formula;
use super::index::Index;
use crate::ir::{Expr, ExprKind, Field, Global, GlobalId, Op, Program, Slot, State, States, TorId, Type, Value};
use crate::name::Name;
use crate::source::Span;

#[derive(Clone)]
pub struct Store {
    pub name: Name,
    /// Its place among the unit's stores and grids.
    pub number: usize,
    /// The capacity, or the number of cells.
    pub size: usize,
    pub kind: Kind,
    pub columns: Vec<Column>,
    /// Its one column has no name of its own.
    pub bare: bool,
}

#[derive(Clone)]
pub enum Kind {
    Value,
    Container(Rc<Container>),
    /// `width` is there if it has dimensions.
    Grid {
        width: Option<usize>,
    },
}

#[derive(Clone)]
pub struct Column {
    pub name: Name,
    /// The type of its values.
    pub ty: Type,
    pub holds: Holds,
    pub default: Option<Expr>,
    pub global: Expr,
    /// Its field, where the global is an array of whole rows.
    pub field: Option<usize>,
}

#[derive(Clone)]
pub enum Holds {
    Scalar,
    /// At most this many bytes of text.
    Chars(usize),
    /// Strings in this state, which the store owes.
    Owned(State),
}

pub struct Container {
    pub len: Expr,
    pub handles: Expr,
    pub positions: Expr,
    pub index: Option<Index>,
    /// Takes a value for each column, and gives the new row's handle.
    pub add: TorId,
    /// Takes a position.
    pub remove: TorId,
    pub clear: TorId,
    pub stripe: TorId,
}

impl Store {
    pub fn container(&self) -> Option<&Rc<Container>> {
        if let Kind::Container(container) = &self.kind { Some(container) } else { None }
    }

    pub fn is_grid(&self) -> bool {
        matches!(self.kind, Kind::Grid { .. })
    }

    pub fn owns(&self) -> bool {
        self.columns.iter().any(|column| matches!(column.holds, Holds::Owned(_)))
    }

    /// Such as ``the grid `bins` ``.
    pub fn title(&self) -> String {
        format!("the {} `{}`", if self.is_grid() { "grid" } else { "store" }, self.name)
    }

    /// The number of rows, in a form that shows every position below it to lie in the columns.
    pub fn extent(&self, span: Span) -> Expr {
        let size = Expr::int(self.size as i128, Type::USIZE, span);
        self.container().map_or(size.clone(), |rows| Expr { span, ..rows.len.clone() }.with(Op::Min, size))
    }

    /// What `take` gives. With `owed`, each owned column in it issues its obligation.
    pub fn row_slot(&self, owed: bool) -> Slot {
        let field = |column: &Column| Field {
            states: column.states(|state| state.issues = owed),
            ..Field::new(column.name.clone(), column.ty.clone())
        };
        let mut fields: Vec<_> = self.columns.iter().map(field).collect();
        match fields.pop_if(|_| self.bare) {
            Some(Field { ty, states, .. }) => Slot { ty, states },
            None => Slot::of(Type::record(fields)),
        }
    }

    /// The row of type `ty` that has one of `values` for each column.
    pub fn row(&self, mut values: Vec<Expr>, ty: Type, span: Span) -> Expr {
        values
            .pop_if(|_| self.bare)
            .unwrap_or_else(|| Expr::op(Op::Record((0..values.len()).collect()), values, ty, span))
    }
}

impl Container {
    /// The position of the row that has `handle`, or else a number that is not below `len`.
    pub fn locate(&self, handle: &Expr) -> Expr {
        let operands = vec![handle.clone(), self.positions.clone(), self.handles.clone()];
        Expr::op(Op::Locate, operands, Type::USIZE, handle.span)
    }

    /// The position of the row that has `handle`. It traps if there is none.
    pub fn position(&self, handle: &Expr, store: &Store) -> Expr {
        let message = format!("{} has no row with this handle: it is stale, or not from this store", store.title());
        self.locate(handle).within(self.len.clone(), &message)
    }
}

impl Column {
    /// The place of this column's value. A value store has no `position`.
    pub fn cell(&self, position: Option<&Expr>, span: Span) -> Expr {
        let global = Expr { span, ..self.global.clone() };
        let element = position.map_or(global.clone(), |position| global.index(position.clone()));
        self.field.into_iter().fold(element, Expr::field)
    }

    /// The value in its place, without a state.
    pub fn plain(&self, position: Option<&Expr>, span: Span) -> Expr {
        let cell = self.cell(position, span);
        if matches!(self.holds, Holds::Owned(_)) { cell.unary(Op::Unwrap, self.ty.clone()) } else { cell }
    }

    /// A value of this column as a program sees it: an owned string is borrowed.
    pub fn lend(&self, value: Expr) -> Expr {
        match &self.holds {
            Holds::Owned(state) => value.unary(Op::Stated(state.clone()), self.ty.clone()),
            Holds::Scalar | Holds::Chars(_) => value,
        }
    }

    pub fn read(&self, position: Option<&Expr>, span: Span) -> Expr {
        self.lend(self.plain(position, span))
    }

    /// The state list of an owned column, after `mark` has said whether it issues or consumes.
    pub fn states(&self, mark: impl FnOnce(&mut State)) -> Option<Rc<States>> {
        let Holds::Owned(mut state) = self.holds.clone() else { return None };
        mark(&mut state);
        Some(Rc::new(States { variable: None, members: vec![state], span: self.name.span }))
    }
}

/// Adds the global `part` of `store`, and gives the expression that names it.
pub fn global(program: &mut Program, store: &Name, part: &str, initial: Expr) -> Expr {
    let (ty, span) = (initial.ty.clone(), store.span);
    let name = Name::new(&format!("{}_{part}", store.key), span);
    program.globals.push(Global { name, ty: ty.clone(), initial });
    Expr { kind: ExprKind::Global(GlobalId(program.globals.len() as u32 - 1)), ty, span }
}

pub fn zero(ty: &Type, span: Span) -> Expr {
    let value = match ty {
        Type::Bool => Value::Bool(false),
        Type::Float(_) => Value::Float(0.0),
        Type::Int(_) => Value::Int(0),
        _ => Value::Null,
    };
    Expr::constant(value, ty.clone(), span)
}

pub fn repeated(element: Expr, count: usize) -> Expr {
    let ty = Type::Array(element.ty.clone().into(), count);
    element.unary(Op::Repeat, ty)
}

pub fn empty_buffer(element: Type, span: Span) -> Expr {
    Expr::op(Op::Empty, Vec::new(), Type::Buffer(element.into()), span)
}
