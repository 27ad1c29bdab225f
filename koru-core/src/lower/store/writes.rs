//! `stored`: every position and value is evaluated, then all are written, and then their observers run.

use super::code::Code;
use super::places::{Meaning, Place};
use super::reach::Change;
use crate::ir::{Block, Expr, TorId};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::optimize::exprs::same;
use crate::syntax::ast::{self, Entry, ExprKind};

struct Write {
    /// Its position is a local by now.
    place: Place,
    /// The position as it was written.
    written: Option<Expr>,
    value: Expr,
    observers: Vec<TorId>,
}

impl Lowerer<'_> {
    pub(super) fn stored(&mut self, site: &mut Site<'_>, in_grid: bool, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let usage = if in_grid {
                "std/grid:stored { grid[i].column: value }"
            } else {
                "std/store:stored { store.column: value }"
            };
            this.declared_names(site.call, 0, &[], usage)?;
            let entries = this.store_entries(site, usage)?;
            if entries.is_empty() {
                return this.against_rule(site.span(), "this block writes nothing", format!("write `{usage}`"));
            }
            let (mut steps, mut writes) = (Block::new(), Vec::new());
            this.state.stores.writing = true;
            for entry in &entries {
                let write = this.evaluate_write(entry, in_grid, &writes, site, &mut steps);
                writes.extend(write);
            }
            this.state.stores.writing = false;
            steps.extend(Code::write(&mut this.program, site.span(), |code| perform(code, &writes)));
            (writes.len() == entries.len()).then_some(steps)
        })
    }

    fn evaluate_write(
        &mut self,
        entry: &Entry,
        in_grid: bool,
        earlier: &[Write],
        site: &Site<'_>,
        out: &mut Block,
    ) -> Option<Write> {
        let Some(target) = &entry.place else {
            return self.against_rule(
                entry.value.span,
                "this entry does not say what it writes",
                "write `place: value`",
            );
        };
        let mut place = self.written_place(target, in_grid, site)?;
        let (store, written) = (place.store.clone(), place.position.clone());
        let is_same = |other: &Write| {
            (other.place.store.number, other.place.column) == (store.number, place.column)
                && other.written.as_ref().zip(written.as_ref()).is_none_or(|(a, b)| same(a, b))
        };
        if earlier.iter().any(is_same) {
            return self.against_rule(
                target.span,
                "this place is written twice",
                "write it once, or chain two `stored` calls",
            );
        }
        place.position = place.position.map(|position| self.program.keep("position", position, out));
        let value = self.column_value(&entry.value, (&store, &store.columns[place.column]), site, out)?;
        let observers = self.state.stores.observing(Change::Write(store.number, place.column));
        Some(Write { place, written, value, observers })
    }

    fn written_place(&mut self, target: &ast::Expr, in_grid: bool, site: &Site<'_>) -> Option<Place> {
        let mut root = target;
        while let ExprKind::Field(base, _) | ExprKind::Index(base, _) = &root.kind {
            root = base;
        }
        match self.meaning(target, &site.scope) {
            Meaning::Place(place) if place.store.is_grid() == in_grid => Some(place),
            Meaning::Place(place) => {
                let help = format!("write it with `std/{}:stored`", if in_grid { "store" } else { "grid" });
                self.against_rule(target.span, format!("{} cannot write {}", site.title(), place.store.title()), help)
            }
            Meaning::Length(_) => {
                self.against_rule(target.span, "`len` is read-only", "change it with `insert`, `take` or `clear`")
            }
            Meaning::Other if self.is_store_name(root.name()?, &site.scope) => self.against_rule(
                target.span,
                "this is not a column",
                "write one whole column, as in `row.column: value`",
            ),
            Meaning::Other => self.declared_store(root.name()?, in_grid, &site.scope).and(None),
            Meaning::Refused => None,
        }
    }
}

fn perform(code: &mut Code<'_>, writes: &[Write]) {
    let mut olds = Vec::new();
    for Write { place: Place { store, column, position, .. }, value, observers, .. } in writes {
        let index = store.container().and_then(|rows| rows.index.as_ref()).filter(|index| index.column == *column);
        let (column, position) = (&store.columns[*column], position.as_ref());
        let wants_old = observers.iter().any(|&observer| code.program[observer].contract.params.len() == 2);
        olds.push(wants_old.then(|| code.keep("old", column.plain(position, code.span))));
        index.zip(position).inspect(|(index, position)| index.unlink(code, position));
        code.set(&column.cell(position, code.span), value);
        index.zip(position).inspect(|(index, position)| index.link(code, position));
    }
    for (write, old) in writes.iter().zip(olds) {
        for &observer in &write.observers {
            // An observer takes nothing, the new value, or the new and the old one.
            let count = code.program[observer].contract.params.len();
            code.call(observer, [&write.value].into_iter().chain(&old).take(count).cloned().collect());
        }
    }
}
