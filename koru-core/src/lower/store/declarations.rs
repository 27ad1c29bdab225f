//! The items that declare stores, grids and indexes.

use std::rc::Rc;

use super::index::Index;
use super::layout::{Column, Holds, Kind, Store, empty_buffer, global, repeated, zero};
use super::{Item, RULE, routines};
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Expr, Field, Hold, State, Type, Value};
use crate::limits;
use crate::lower::Lowerer;
use crate::lower::types::Spelling;
use crate::name::Name;
use crate::syntax::ast::{self, ExprKind};
use crate::syntax::stores::{self as written, ColumnType};
use crate::syntax::{Number, Parser};

impl Lowerer<'_> {
    /// Declares the store or the grid of `item`. A container still lacks its bookkeeping.
    pub(super) fn declare_store(&mut self, item: &Item, is_grid: bool) -> Option<usize> {
        let (usage, labels): (_, &[_]) = if is_grid {
            ("std/grid:new(name, size: 16) { load: 0[i64] }", &["size", "dimensions"])
        } else {
            ("std/store:new(name, capacity: 64) { code: i64 }", &["capacity"])
        };
        let name = self.declared_names(item.call(), 1, labels, usage)?.pop()?;
        if let Some(first) = self.state.stores.named(&name) {
            let fault = Diagnostic::error(RULE, name.span, format!("`{name}` is declared twice"), "rename one of them");
            self.report(fault.note(first.name.span, "first declared here"));
            return None;
        }
        // Until it is whole, its uses are not reported.
        self.state.stores.faulty.insert(name.key.clone());
        let (size, kind) = if is_grid { self.grid_shape(item, usage)? } else { (self.capacity(item)?, Kind::Value) };
        let number = self.state.stores.all.len();
        let mut store = Store { name, number, size, kind, columns: Vec::new(), bare: false };
        self.declare_columns(&mut store, item, usage)?;
        self.allocate(&mut store, item);
        self.state.stores.faulty.remove(&store.name.key);
        self.state.stores.numbers.insert(store.name.key.clone(), number);
        self.state.stores.all.push(Rc::new(store));
        Some(number)
    }

    /// The `count` bare operands of `call`, which are names. Its other arguments must have one of `labels`.
    pub(super) fn declared_names(
        &mut self,
        call: &ast::Call,
        count: usize,
        labels: &[&str],
        usage: &str,
    ) -> Option<Vec<Name>> {
        let mut names = Vec::new();
        for (at, arg) in call.args.iter().enumerate() {
            let message = match (&arg.label, arg.value.name()) {
                (None, Some(name)) if names.len() < count => {
                    names.push(name.clone());
                    continue;
                }
                (None, Some(_)) => "this is one operand too many".into(),
                (None, None) => "this is not a plain name".into(),
                (Some(label), _) if !labels.iter().any(|known| label.is(known)) => {
                    format!("there is no argument `{label}` here")
                }
                (Some(label), _) if call.args[..at].iter().any(|other| other.label.as_ref() == Some(label)) => {
                    format!("`{label}` is given twice")
                }
                (Some(_), _) => continue,
            };
            return self.against_rule(arg.value.span, message, format!("write `{usage}`"));
        }
        if names.len() < count {
            return self.against_rule(call.span, "this call lacks an operand", format!("write `{usage}`"));
        }
        Some(names)
    }

    fn capacity(&mut self, item: &Item) -> Option<usize> {
        item.argument("capacity").map_or(Some(1), |capacity| self.count(capacity))
    }

    fn count(&mut self, arg: &ast::Arg) -> Option<usize> {
        match &arg.value.kind {
            ExprKind::Number(number @ Number::Int { value: count @ 1.., .. }) if number.suffix().is_empty() => {
                self.limited(*count, arg)
            }
            _ => self.against_rule(
                arg.value.span,
                "this must be an integer literal of at least 1",
                "write one such as `64`",
            ),
        }
    }

    fn limited(&mut self, count: u128, arg: &ast::Arg) -> Option<usize> {
        let message = format!("a store or a grid holds at most {} rows", limits::ROWS);
        let fitting = usize::try_from(count).ok().filter(|&count| count <= limits::ROWS);
        fitting.or_else(|| self.against_rule(arg.value.span, message, "write a smaller number"))
    }

    fn grid_shape(&mut self, item: &Item, usage: &str) -> Option<(usize, Kind)> {
        let dimensions = match (item.argument("size"), item.argument("dimensions")) {
            (Some(size), None) => return Some((self.count(size)?, Kind::Grid { width: None })),
            (None, Some(dimensions)) => dimensions,
            _ => {
                return self.against_rule(
                    item.call().span,
                    "a grid has either `size` or `dimensions`",
                    format!("write `{usage}`"),
                );
            }
        };
        let text = dimensions.tokens.text().replace('_', "");
        let side = |digits: &str| digits.parse::<u64>().ok().filter(|&side| side > 0);
        match text.split_once('x').and_then(|(rows, columns)| side(rows).zip(side(columns))) {
            Some((rows, columns)) => {
                let size = self.limited(u128::from(rows) * u128::from(columns), dimensions)?;
                Some((size, Kind::Grid { width: Some(columns as usize) }))
            }
            None => self.against_rule(
                dimensions.value.span,
                "dimensions are two literals of at least 1",
                "write rows by columns, as in `3x5`",
            ),
        }
    }

    fn declare_columns(&mut self, store: &mut Store, item: &Item, usage: &str) -> Option<()> {
        let columns = match &item.call().block {
            Some(block) => self.recoded("PARSE003", |this| this.parsed(Parser::braces(block, Parser::columns)))?,
            None => Vec::new(),
        };
        if columns.is_empty() {
            return self.against_rule(
                item.call().span,
                format!("{} has no column", store.title()),
                format!("write `{usage}`"),
            );
        }
        store.bare = matches!(&columns[..], [written::Column { name: None, .. }]);
        let known = self.faults.len();
        for column in &columns {
            let column = self.declare_column(column, store, item);
            store.columns.extend(column);
        }
        (self.faults.len() == known && store.columns.len() == columns.len()).then_some(())
    }

    fn declare_column(&mut self, written: &written::Column, store: &Store, item: &Item) -> Option<Column> {
        let (span, scope) = (written.span, &item.placed.scope);
        let Some(name) = written.name.clone().or(store.bare.then(|| Name { span, ..store.name.clone() })) else {
            return self.against_rule(span, "only a single column can go without a name", "write `name: type`");
        };
        if store.columns.iter().any(|other| other.name == name) {
            return self.against_rule(name.span, format!("the column `{name}` is named twice"), "rename one of them");
        }
        if name.is("len") && !store.bare && !store.is_grid() {
            return self.against_rule(
                name.span,
                "`len` is the number of rows, so no column has that name",
                "rename this column",
            );
        }
        let (ty, holds) = self.column_type(written, item)?;
        if !matches!(holds, Holds::Scalar) && (store.is_grid() || store.size == 1) {
            let help = "keep text in a store that has a `capacity` above 1";
            return self.against_rule(span, format!("{} holds only numbers and booleans", store.title()), help);
        }
        let default = match (&written.default, &holds) {
            (None, _) if store.is_grid() => {
                let help = format!("write `{name}: {}[{ty}]`", if ty == Type::Bool { "false" } else { "0" });
                return self.against_rule(span, "every column of a grid needs a default", help);
            }
            (None, _) => None,
            (Some(default), Holds::Owned(_)) => {
                return self.against_rule(default.span, "an owned column has no default", "remove it");
            }
            (Some(default), _) => {
                let value = self.converted_for_column(default, &ty, scope);
                Some(self.column_default(value, &holds)?)
            }
        };
        self.state.field_names.insert(name.key.clone());
        Some(Column { name, ty, holds, default, global: Expr::error(span), field: None })
    }

    fn column_type(&mut self, written: &written::Column, item: &Item) -> Option<(Type, Holds)> {
        let scope = &item.placed.scope;
        let ty = match &written.ty {
            ColumnType::Other(ty) => ty,
            ColumnType::Chars(length) => {
                return match self.recoded("TYPE003", |this| this.length(length, scope))? {
                    0 => self.against_rule(
                        length.span,
                        "this column has no room for any text",
                        "write at least `char[1]`",
                    ),
                    bytes => Some((Type::OWNED_TEXT, Holds::Chars(bytes))),
                };
            }
        };
        let slot = self.recoded("TYPE003", |this| this.slot(ty, "", Hold::Owned, &mut Spelling::default(), scope));
        let help = match (&slot.ty, slot.states.as_ref().map(|states| &states.members[..])) {
            (Type::Error, _) => return None,
            (scalar, None) if scalar.is_scalar() => return Some((slot.ty, Holds::Scalar)),
            (Type::Handle(handle), Some([state]))
                if &**handle == "String"
                    && state.name.is("instance")
                    && state.issues
                    && self.program[state.home].name == "std/string" =>
            {
                return Some((slot.ty.clone(), Holds::Owned(State { issues: false, ..state.clone() })));
            }
            (Type::Text(_), _) => "write `char[N]` for text of at most N bytes",
            _ => "write a number type, `bool`, `char[N]` or `*std/string:String<instance!>`",
        };
        self.against_rule(ty.span, "a column cannot have this type", help)
    }

    fn column_default(&mut self, value: Expr, holds: &Holds) -> Option<Expr> {
        match ir::evaluate(&value, &|_| None) {
            Ok(known) => self.fitting(Expr::constant(known, value.ty, value.span), holds),
            Err(_) if value.any(&mut |part| part.ty == Type::Error) => None,
            Err(_) => self.against_rule(
                value.span,
                "a default must be a constant",
                "write a literal, or a name from a `const` block",
            ),
        }
    }

    /// Gives each column its global.
    fn allocate(&mut self, store: &mut Store, item: &Item) {
        let (span, size, is_grid) = (store.name.span, store.size, store.is_grid());
        let start = |column: &Column| column.default.clone().unwrap_or_else(|| zero(&column.ty, span));
        if self.has_row_layout(item, is_grid) {
            let fields = store.columns.iter().map(|column| Field::new(column.name.clone(), column.ty.clone()));
            let values =
                store.columns.iter().map(|column| ir::evaluate(&start(column), &|_| None).unwrap_or(Value::Null));
            let cell = Expr::constant(Value::list(values.collect()), Type::record(fields.collect()), span);
            let cells = global(&mut self.program, &store.name, "cells", repeated(cell, size));
            for (at, column) in store.columns.iter_mut().enumerate() {
                (column.global, column.field) = (cells.clone(), Some(at));
            }
            return;
        }
        for column in &mut store.columns {
            let initial = match column.holds {
                Holds::Chars(_) => empty_buffer(column.ty.clone(), span),
                Holds::Owned(_) => empty_buffer(Type::Optional(column.ty.clone().into()), span),
                Holds::Scalar if is_grid => repeated(start(column), size),
                Holds::Scalar if size == 1 => start(column),
                Holds::Scalar => repeated(zero(&column.ty, span), size),
            };
            column.global = global(&mut self.program, &store.name, &column.name.key, initial);
        }
    }

    fn has_row_layout(&mut self, item: &Item, is_grid: bool) -> bool {
        let mut by_rows = false;
        for (at, layout) in item.annotations("layout").enumerate() {
            let argument = layout.argument.as_ref().map(|argument| argument.text()).unwrap_or_default();
            let (message, help) = match &*argument {
                _ if !is_grid => ("only a grid has a choice of layout", "remove it; a store keeps columns"),
                _ if at > 0 => ("the layout is given twice", "remove one"),
                "row" | "column" => {
                    by_rows = argument == "row";
                    continue;
                }
                _ => ("there is no such layout", "write `[layout(column)]` or `[layout(row)]`"),
            };
            self.error(RULE, layout.name.span, message, help);
        }
        by_rows
    }

    /// The store and the column that an index declaration names. `known` are the indexes so far.
    pub(super) fn indexed_column(&mut self, item: &Item, known: &[(usize, usize)]) -> Option<(usize, usize)> {
        let names = self.declared_names(item.call(), 2, &[], "std/indexes:store(store, column)")?;
        self.refuse_extras(item.call(), true);
        let store = self.declared_store(&names[0], false, &item.placed.scope)?;
        if store.size == 1 {
            return self.not_a_container(&store, names[0].span, "an index");
        }
        let column = self.column_named(&store, &names[1])?;
        if !matches!(store.columns[column].ty, Type::Int(_)) {
            return self.against_rule(
                names[1].span,
                format!("`{}` does not hold integers", names[1]),
                "index an integer column",
            );
        }
        if known.iter().any(|(other, _)| *other == store.number) {
            return self.against_rule(
                item.call().span,
                format!("{} has an index already", store.title()),
                "a store has at most one; remove this one",
            );
        }
        Some((store.number, column))
    }

    /// Makes a container of each store that holds more than one row. `indexes` pairs stores with columns.
    pub(super) fn open_containers(&mut self, indexes: &[(usize, usize)]) -> Option<()> {
        let count = self.state.stores.all.len();
        for number in 0..count {
            let store = self.state.stores.all[number].clone();
            if store.size == 1 || store.is_grid() {
                continue;
            }
            let (home, mut index) = (self.library_module("std/store")?, None);
            if let Some(&(_, column)) = indexes.iter().find(|(indexed, _)| *indexed == number) {
                let module = self.library_module("std/indexes")?;
                let seed = *self.namespace(module).tors.get("seed")?;
                index = Some(Index::new(&mut self.program, &store, column, seed, home));
            }
            let kind = Kind::Container(routines::container(&mut self.program, &store, count, index, home).into());
            self.state.stores.all[number] = Rc::new(Store { kind, ..(*store).clone() });
        }
        Some(())
    }
}
