//! `insert`, `take` and `clear`.

use std::rc::Rc;

use super::code::{Code, Formula};
use super::layout::{Container, Store};
use super::reach::Change;
use crate::diagnostic::listed;
use crate::ir::{Block, Expr, Need, Step, TorId, Type};
use crate::lower::Lowerer;
use crate::lower::builtins::contract;
use crate::lower::coverage::Cover;
use crate::lower::forms::Site;
use crate::name::Name;
use crate::syntax::ast::{self, Entry, ExprKind};

impl Lowerer<'_> {
    pub(super) fn insert_row(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let (span, usage) = (site.span(), "std/store:insert(store) { column: value }");
            let (store, rows) = this.container_operand(site, usage)?;
            let (entries, mut steps) = (this.store_entries(site, usage)?, Block::new());
            let values = this.row_values(&store, &entries, site, &mut steps)?;

            let rejected = store.owns().then(|| store.row_slot(true).ty);
            let terminals = [("row", Some(Type::I64), Need::Optional), ("full", rejected, Need::Panics)];
            let known = this.faults.len();
            let cover = this.cover(site, &contract(None, &terminals, span));
            let faults = this.faults.split_off(known);
            this.faults.extend(faults.into_iter().filter(|fault| fault.code != "KORU054"));

            let mut observers = this.state.stores.observing(Change::Insert(store.number));
            observers.extend(this.rules_before(span, &store));
            let mut handle = None;
            let mut added = Code::write(&mut this.program, span, |code| {
                let new = code.ask(rows.add, values.clone());
                notify(code, &rows, &observers, &new);
                handle = Some(new);
            });
            added.extend(this.inline_terminal(site, &cover, 0, handle));
            let mut full = Block::new();
            let row = store.owns().then(|| this.released_row(&store, values, span, &mut full)).flatten();
            let why =
                format!("{} is `full` at {} rows, and this `insert` has no arm for that", store.title(), store.size);
            full.extend(this.failure_arm(site, &cover, row, &why));
            steps.push(Step { span, ..Step::branch(rows.len.below(store.size as i128), added, full) });
            Some(steps)
        })
    }

    /// Evaluates `entries` in written order, and gives a value for each column.
    fn row_values(&mut self, store: &Store, entries: &[Entry], site: &Site<'_>, out: &mut Block) -> Option<Vec<Expr>> {
        let mut values: Vec<_> = store.columns.iter().map(|column| column.default.clone()).collect();
        let (mut given, mut is_whole) = (vec![false; values.len()], true);
        for entry in entries {
            let value = self.entry_column(store, entry).and_then(|at| {
                let column = &store.columns[at];
                if std::mem::replace(&mut given[at], true) {
                    return self.against_rule(
                        entry.value.span,
                        format!("`{}` is given twice", column.name),
                        "remove one of them",
                    );
                }
                let written = if entry.place.is_none() && !store.bare { entry.value.joined() } else { &entry.value };
                values[at] = Some(self.column_value(written, (store, column), site, out)?);
                Some(())
            });
            is_whole &= value.is_some();
        }
        let missing =
            store.columns.iter().zip(&values).filter(|(_, value)| value.is_none()).map(|(column, _)| &column.name);
        if is_whole && missing.clone().next().is_some() {
            let help = "give every column that has no default";
            return self.against_rule(site.span(), format!("this row has no value for {}", listed(missing)), help);
        }
        values.into_iter().collect::<Option<_>>().filter(|_| is_whole)
    }

    fn entry_column(&mut self, store: &Store, entry: &Entry) -> Option<usize> {
        match entry.place.as_ref().map_or(entry.value.pun(), ast::Expr::name) {
            _ if store.bare && entry.place.is_none() => Some(0),
            Some(name) => self.column_named(store, name),
            None => {
                let span = entry.place.as_ref().unwrap_or(&entry.value).span;
                self.against_rule(span, "this entry does not name a column", "write `column: value`")
            }
        }
    }

    pub(super) fn take_row(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let span = site.span();
            let (store, rows, written) = this.row_operand(site)?;
            let terminals = [("item", Some(store.row_slot(true).ty), Need::Required), ("empty", None, Need::Panics)];
            let cover = this.cover(site, &contract(None, &terminals, span));

            let observers = this.state.stores.observing(Change::Take(store.number));
            let mut steps = Block::new();
            let handle = this.program.keep("handle", written.clone(), &mut steps);
            steps.extend(Code::write(&mut this.program, span, |code| notify(code, &rows, &observers, &handle)));
            let position = this.program.keep("position", rows.locate(&handle), &mut steps);
            this.state.stores.takes.extend(position.as_local().zip(written.as_local()));

            let mut taken = Block::new();
            let values = store.columns.iter().map(|column| column.plain(Some(&position), span)).collect();
            let item = this.released_row(&store, values, span, &mut taken);
            taken.extend(Code::write(&mut this.program, span, |code| {
                _ = code.call(rows.remove, vec![position.clone()])
            }));
            taken.extend(this.inline_terminal(site, &cover, 0, item));
            let why = format!("{} has no row with this handle, and this `take` has no arm for `empty`", store.title());
            let empty = this.failure_arm(site, &cover, None, &why);
            steps.push(Step { span, ..Step::branch(position.below(&rows.len), taken, empty) });
            Some(steps)
        })
    }

    /// The steps for `full` or `empty`. Without an arm they trap, and say `why`.
    fn failure_arm(&mut self, site: &mut Site<'_>, cover: &Cover, payload: Option<Expr>, why: &str) -> Block {
        let mut steps = self.inline_terminal(site, cover, 1, payload);
        if let Some(trap) = steps.last_mut().filter(|_| !cover.has_terminal(1)) {
            *trap = Step::trap(why, site.span());
        }
        steps
    }

    /// The operand `store[handle]`.
    fn row_operand(&mut self, site: &Site<'_>) -> Option<(Rc<Store>, Rc<Container>, Expr)> {
        self.refuse_extras(site.call, false);
        let operand = match &site.call.args[..] {
            [ast::Arg { label: None, value, .. }] => Some(match &value.kind {
                ExprKind::Hyphenated(joined, names, tokens) => {
                    self.split_hyphens(names, tokens, &site.scope).unwrap_or_else(|| (**joined).clone())
                }
                _ => value.clone(),
            }),
            _ => None,
        };
        if let Some(ExprKind::Index(base, indices)) = operand.as_ref().map(|operand| &operand.kind)
            && let (Some(name), [handle]) = (base.name(), &indices[..])
        {
            let (store, rows) = self.container_named(name, site)?;
            return Some((store, rows, self.handle(handle, &site.scope)?));
        }
        self.against_rule(
            site.span(),
            format!("{} takes one row", site.title()),
            "write `std/store:take(store[handle])`",
        )
    }

    pub(super) fn clear_rows(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let span = site.span();
            let (store, rows) = this.container_operand(site, "std/store:clear(store)")?;
            this.refuse_extras(site.call, false);
            let observers = this.state.stores.observing(Change::Clear(store.number));
            if store.owns() {
                let help = "take each row in a query, which hands its strings back";
                return this.against_rule(
                    span,
                    format!("{} owns strings, so it cannot be cleared", store.title()),
                    help,
                );
            } else if observers.is_empty() && !this.state.stores.observing(Change::Take(store.number)).is_empty() {
                let help = "add a `! cleared n` arm to the store, or take each row in a query";
                return this.against_rule(
                    span,
                    format!("`clear` would pass by the `! removed` arm of {}", store.title()),
                    help,
                );
            }
            Some(Code::write(&mut this.program, span, |code| {
                let count = (!observers.is_empty()).then(|| code.keep("count", rows.len.clone()));
                code.call(rows.clear, Vec::new());
                observers.iter().for_each(|&observer| _ = code.call(observer, count.iter().cloned().collect()));
            }))
        })
    }

    /// The container that is the one operand of `site`.
    pub(super) fn container_operand(&mut self, site: &Site<'_>, usage: &str) -> Option<(Rc<Store>, Rc<Container>)> {
        let name = self.declared_names(site.call, 1, &[], usage)?.pop()?;
        self.container_named(&name, site)
    }

    fn container_named(&mut self, name: &Name, site: &Site<'_>) -> Option<(Rc<Store>, Rc<Container>)> {
        let store = self.declared_store(name, false, &site.scope)?;
        match store.container().cloned() {
            Some(rows) => Some((store, rows)),
            None => self.not_a_container(&store, name.span, &site.title()),
        }
    }
}

/// Gives each of `observers` the position of the row that has `handle`, for as long as there is one.
fn notify(code: &mut Code<'_>, rows: &Container, observers: &[TorId], handle: &Expr) {
    for &observer in observers {
        let position = code.keep("position", rows.locate(handle));
        code.when(position.below(&rows.len), |code| _ = code.call(observer, vec![position.clone()]));
    }
}
