//! What the names of stores and rows mean in an expression, and in a `stored` block.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::Formula;
use super::layout::{Holds, Kind, Store};
use crate::diagnostic::{listed, nearest};
use crate::ir::{Expr, Field, LocalId, Op, Step, Type, any_step};
use crate::lower::Lowerer;
use crate::lower::scope::Scope;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

/// A row or a cell that an arm binds.
pub struct Row {
    pub store: Rc<Store>,
    /// Where it is when its visit begins.
    pub position: Expr,
    pub reading: Reading,
    /// The columns that are read as the visit found them, and the locals that hold those values.
    pub snapshots: BTreeMap<usize, LocalId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// It cannot have moved: it is a grid's cell, or its guard is being tested.
    InPlace,
    /// It is looked up by its handle.
    Live,
    /// As the visit found it, except in a `stored` block.
    Found,
}

pub struct Place {
    pub store: Rc<Store>,
    pub column: usize,
    pub position: Option<Expr>,
    /// The binding of the row that it is named through.
    row: Option<LocalId>,
}

pub enum Meaning {
    /// It has nothing to do with stores.
    Other,
    Place(Place),
    Length(Expr),
    Refused,
}

/// What a name stands for.
enum Subject {
    Store(Rc<Store>),
    Row(LocalId),
    Faulty,
}

impl Lowerer<'_> {
    /// The value of `expr`, if it reads a store, a grid or a row.
    pub fn store_read(&mut self, expr: &ast::Expr, scope: &Scope) -> Option<Expr> {
        let span = expr.span;
        match self.meaning(expr, scope) {
            Meaning::Other => None,
            Meaning::Place(place) => Some(self.read_place(&place, span)),
            Meaning::Length(len) => Some(Expr { span, ..len }),
            Meaning::Refused => Some(Expr::error(span)),
        }
    }

    pub fn is_store_name(&self, name: &Name, scope: &Scope) -> bool {
        self.subject(name, scope).is_some()
    }

    /// Whether `steps` stand in the visit of a row, or hold a sweep. Until the sweeps are planned, they must not move.
    pub fn visits_rows(&self, scope: &Scope, steps: &[Step]) -> bool {
        let stores = &self.state.stores;
        let mut locals = scope.bindings().filter_map(|binding| binding.value.as_local());
        !stores.all.is_empty()
            && (locals.any(|local| stores.rows.contains_key(&local))
                || any_step(steps, |step| stores.sweep_at(step).is_some()))
    }

    /// What Rust code sees under `name`, if that is a store or a row: a record of the `fields` that it reads.
    pub fn store_alias(&mut self, name: &Name, fields: &[String], scope: &Scope) -> Option<Expr> {
        let (span, subject) = (name.span, self.subject(name, scope)?);
        let store = match &subject {
            Subject::Store(store) => store.clone(),
            Subject::Row(row) => self.state.stores.rows[row].store.clone(),
            Subject::Faulty => return Some(Expr::error(span)),
        };
        let is_read = |name: &Name| fields.iter().any(|field| name.is(field.trim_start_matches("r#")));
        let mut read = Vec::new();
        match (subject, &store.kind) {
            (Subject::Store(_), Kind::Container(rows)) => {
                read.extend(Some((Name::new("len", span), rows.len.clone())).filter(|(name, _)| is_read(name)));
            }
            (Subject::Store(_), Kind::Grid { .. }) => {}
            (subject, _) => {
                for (at, column) in
                    store.columns.iter().enumerate().filter(|(_, column)| store.bare || is_read(&column.name))
                {
                    let place = match subject {
                        Subject::Row(row) => self.row_place(row, at, span),
                        _ => Place { store: store.clone(), column: at, position: None, row: None },
                    };
                    read.push((column.name.clone(), self.read_place(&place, span)));
                }
                if store.bare {
                    return read.pop().map(|(_, value)| value);
                }
            }
        }
        let (fields, values): (Vec<_>, Vec<_>) =
            read.into_iter().map(|(name, value)| (Field::new(name, value.ty.clone()), value)).unzip();
        (!fields.is_empty())
            .then(|| Expr::op(Op::Record((0..fields.len()).collect()), values, Type::record(fields), span))
    }

    fn read_place(&mut self, place: &Place, span: Span) -> Expr {
        let (column, stores) = (&place.store.columns[place.column], &mut self.state.stores);
        let is_live = stores.writing || matches!(column.holds, Holds::Owned(_));
        match place.row.and_then(|row| stores.rows.get_mut(&row)) {
            Some(row) if row.reading == Reading::Found && !is_live => {
                let fresh = || self.program.temporary(&column.name.key, column.ty.clone(), span);
                let snapshot = *row.snapshots.entry(place.column).or_insert_with(fresh);
                self.program.read(snapshot, span)
            }
            _ => column.read(place.position.as_ref(), span),
        }
    }

    fn subject(&self, name: &Name, scope: &Scope) -> Option<Subject> {
        let stores = &self.state.stores;
        if stores.all.is_empty() && stores.faulty.is_empty() {
            return None;
        }
        if let Some(binding) = scope.find(&name.key) {
            return binding.value.as_local().filter(|local| stores.rows.contains_key(local)).map(Subject::Row);
        }
        if self.program[scope.module].foreign || scope.label(&name.key).is_some() {
            return None;
        }
        stores.named(name).map(Subject::Store).or(stores.faulty.contains(&name.key).then_some(Subject::Faulty))
    }

    pub(super) fn meaning(&mut self, expr: &ast::Expr, scope: &Scope) -> Meaning {
        let (row, field) = match &expr.kind {
            ExprKind::Field(base, field) => (&**base, Some(field)),
            _ => (expr, None),
        };
        let (whole, indices) = match &row.kind {
            ExprKind::Index(base, indices) => (&**base, Some(&indices[..])),
            _ => (row, None),
        };
        let ExprKind::Name(name) = &whole.kind else { return Meaning::Other };
        let meaning = match self.subject(name, scope) {
            None => return Meaning::Other,
            Some(Subject::Faulty) => None,
            Some(Subject::Row(_)) if indices.is_some() => return Meaning::Other,
            Some(Subject::Row(row)) => self.row_meaning(row, field, expr.span),
            Some(Subject::Store(store)) => self.store_meaning(store, indices, field, expr.span, scope),
        };
        meaning.unwrap_or(Meaning::Refused)
    }

    fn row_meaning(&mut self, row: LocalId, field: Option<&Name>, span: Span) -> Option<Meaning> {
        let store = self.state.stores.rows[&row].store.clone();
        if field.is_none() && !store.bare && !store.is_grid() || field.is_some() && has_own_fields(&store) {
            return Some(Meaning::Other);
        }
        let column = self.chosen_column(&store, field, span)?;
        Some(Meaning::Place(self.row_place(row, column, span)))
    }

    fn row_place(&self, binding: LocalId, column: usize, span: Span) -> Place {
        let Row { store, position, reading, .. } = &self.state.stores.rows[&binding];
        let position = match store.container() {
            Some(rows) if *reading != Reading::InPlace => rows.position(&self.program.read(binding, span), store),
            _ => position.clone(),
        };
        Place { store: store.clone(), column, position: Some(position), row: Some(binding) }
    }

    fn store_meaning(
        &mut self,
        store: Rc<Store>,
        indices: Option<&[ast::Expr]>,
        field: Option<&Name>,
        span: Span,
        scope: &Scope,
    ) -> Option<Meaning> {
        let position = match (&store.kind, indices) {
            (Kind::Container(rows), None) if field.is_some_and(|field| field.is("len")) => {
                return Some(Meaning::Length(rows.len.clone()));
            }
            (_, Some(_)) if field.is_some() && has_own_fields(&store) => return Some(Meaning::Other),
            (Kind::Value, None) => None,
            (Kind::Container(rows), Some([handle])) => Some(rows.position(&self.handle(handle, scope)?, &store)),
            (Kind::Grid { width }, Some(indices)) => Some(self.cell_position(&store, *width, indices, span, scope)?),
            _ => return self.against_rule(span, format!("this is not a place in {}", store.title()), usage(&store)),
        };
        let column = self.chosen_column(&store, field, span)?;
        Some(Meaning::Place(Place { store, column, position, row: None }))
    }

    fn chosen_column(&mut self, store: &Store, field: Option<&Name>, span: Span) -> Option<usize> {
        match field {
            None if store.bare => Some(0),
            None => self.against_rule(span, format!("this names no column of {}", store.title()), usage(store)),
            Some(field) if store.bare => {
                self.against_rule(field.span, format!("the column of {} has no name", store.title()), usage(store))
            }
            Some(field) => self.column_named(store, field),
        }
    }

    pub(super) fn column_named(&mut self, store: &Store, name: &Name) -> Option<usize> {
        let names = || store.columns.iter().map(|column| &column.name);
        names().position(|known| known == name).or_else(|| {
            let help = nearest(&name.text, names(), format!("its columns are {}", listed(names())));
            self.against_rule(name.span, format!("{} has no column `{name}`", store.title()), help)
        })
    }

    /// The handle between the brackets of `store[handle]`.
    pub(super) fn handle(&mut self, written: &ast::Expr, scope: &Scope) -> Option<Expr> {
        if let Some(Subject::Row(row)) = written.name().and_then(|name| self.subject(name, scope))
            && !self.state.stores.rows[&row].store.is_grid()
        {
            return Some(self.program.read(row, written.span));
        }
        let literal = if let ExprKind::Typed(inner, _) = &written.kind { inner } else { written };
        if self.exact(literal, scope).is_some() {
            let help = "use the handle that `| row h` or `[id]h` binds; a grid is addressed by position";
            return self.against_rule(written.span, "a literal is never a handle", help);
        }
        Some(self.converted_for_column(written, &Type::I64, scope)).filter(|handle| handle.ty != Type::Error)
    }

    fn cell_position(
        &mut self,
        grid: &Store,
        width: Option<usize>,
        indices: &[ast::Expr],
        span: Span,
        scope: &Scope,
    ) -> Option<Expr> {
        match (indices, width) {
            ([index], _) => self.grid_index(index, "an index", grid.size, grid, scope),
            ([x, y], Some(width)) => {
                let x = self.grid_index(x, "an x", width, grid, scope);
                let y = self.grid_index(y, "a y", grid.size / width, grid, scope);
                Some(x?.plus(y?.times(width as i128)))
            }
            _ => self.against_rule(
                span,
                format!("{} does not take {} indices", grid.title(), indices.len()),
                usage(grid),
            ),
        }
    }

    fn grid_index(
        &mut self,
        written: &ast::Expr,
        what: &str,
        bound: usize,
        grid: &Store,
        scope: &Scope,
    ) -> Option<Expr> {
        // A bare number may be negative, and a cast without a type makes a `usize`.
        let want = self.exact(written, scope).is_none().then_some(&Type::USIZE);
        let index = self.expr(written, want.filter(|_| matches!(written.kind, ExprKind::Builtin(..))), scope);
        match &index.ty {
            Type::Error => None,
            ty if matches!(ty, Type::Int(_)) || ty.is_opaque() => {
                let message = format!("{what} lies outside 0..{bound} in {}", grid.title());
                Some(index.within(Expr::int(bound as i128, Type::USIZE, index.span), &message))
            }
            ty => self.against_rule(
                index.span,
                format!("an index is an integer, not a `{ty}`"),
                "convert it with `as usize`",
            ),
        }
    }

    /// The store, or with `is_grid` the grid, that the operand `name` means.
    pub(super) fn declared_store(&mut self, name: &Name, is_grid: bool, scope: &Scope) -> Option<Rc<Store>> {
        let (kind, other) = if is_grid { ("grid", "store") } else { ("store", "grid") };
        match self.subject(name, scope) {
            Some(Subject::Store(store)) if store.is_grid() == is_grid => Some(store),
            Some(Subject::Store(_)) => self.against_rule(
                name.span,
                format!("`{name}` is a {other}, not a {kind}"),
                format!("use `std/{other}` with it"),
            ),
            Some(Subject::Faulty) => None,
            _ if scope.find(&name.key).is_some() => {
                let help = format!("a {kind} is not a value; name it directly, and give this binding another name");
                self.against_rule(name.span, format!("`{name}` is a binding here, not a {kind}"), help)
            }
            _ if self.state.broken => None,
            _ => {
                let known = self.state.stores.all.iter().map(|store| &store.name);
                let help = nearest(&name.text, known, format!("declare it with `std/{kind}:new({name})`"));
                self.against_rule(name.span, format!("there is no {kind} `{name}`"), help)
            }
        }
    }

    pub(super) fn not_a_container<T>(&mut self, store: &Store, span: Span, what: &str) -> Option<T> {
        let help = "declare it with a `capacity` above 1";
        self.against_rule(span, format!("{what} needs a container, and `{}` is a value store", store.name), help)
    }
}

/// Whether a field after one of its rows belongs to the value of its bare column, as `.len` of a text does.
fn has_own_fields(store: &Store) -> bool {
    store.bare && !store.columns[0].ty.is_scalar()
}

fn usage(store: &Store) -> String {
    let name = &store.name;
    let column = if store.bare { String::new() } else { format!(".{}", store.columns[0].name) };
    match store.kind {
        Kind::Value => format!("write `{name}{column}`"),
        Kind::Container(_) => format!("write `{name}[handle]{column}` or `{name}.len`, or `row{column}` in a query"),
        Kind::Grid { width: None } => format!("write `{name}[i]{column}`, or `cell{column}` in a sweep"),
        Kind::Grid { .. } => {
            format!("write `{name}[i]{column}` or `{name}[x, y]{column}`, or `cell{column}` in a sweep")
        }
    }
}
