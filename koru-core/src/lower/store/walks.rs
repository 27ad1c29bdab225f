//! The loops that stand in for a plain sweep: by an index, or while rows leave.

use super::code::{Code, Formula};
use super::layout::{Container, Store, empty_buffer};
use super::plans::Key;
use crate::ir::{Block, Expr, LocalId, Op, Step, Type};

/// After a key's second row, this many positions are tried in turn before the index is asked again.
const NEARBY: i128 = 48;

/// `visit` is to run for rows of `store`, with `position` declared before it.
pub struct Walk<'s> {
    pub store: &'s Store,
    pub rows: &'s Container,
    pub position: LocalId,
    pub visit: Block,
}

impl Walk<'_> {
    fn visit(self, code: &mut Code<'_>, position: &Expr) {
        code.steps.push(Step::bind(self.position, position.clone()));
        code.steps.extend(self.visit);
    }

    /// Runs `search` with the key as a value of its column. As in a sweep, an empty store never evaluates it.
    fn with_key(self, code: &mut Code<'_>, key: &Key, search: impl FnOnce(Self, &mut Code<'_>, &Expr)) {
        let ty = &self.store.columns[key.column].ty;
        code.when(self.rows.len.above(0), |code| {
            if key.value.ty == *ty || key.value.ty.is_opaque() {
                let own = code.keep("key", key.value.cast(ty));
                return search(self, code, &own);
            }
            let wanted = code.keep("wanted", key.value.clone());
            let own = code.keep("key", wanted.cast(ty));
            code.when(own.equals(&wanted), |code| search(self, code, &own));
        });
    }

    pub fn first_with_key(self, code: &mut Code<'_>, key: &Key) {
        let Some(index) = &self.rows.index else { return };
        self.with_key(code, key, |walk, code, key| {
            let found = index.seek(code, key, &code.number(0));
            code.when(found.below(walk.store.size as i128), |code| walk.visit(code, &found));
        });
    }

    /// No visit adds or removes a row, or writes a key. Where the key is common, this turns into a sweep.
    pub fn all_with_key(self, code: &mut Code<'_>, key: &Key) {
        let Some(index) = &self.rows.index else { return };
        let (keys, end) = (&self.store.columns[key.column].global, self.store.extent(code.span));
        self.with_key(code, key, |walk, code, key| {
            let [next, nearby] = ["next", "nearby"].map(|name| code.keep(name, code.number(0)));
            let end = code.keep("end", end);
            code.repeat_while(next.below(&end), |code| {
                let at = code.keep("at", next.clone());
                code.when(at.at_least(&nearby), |code| {
                    let found = index.seek(code, key, &at);
                    code.set(&at, found.with(Op::Min, &end));
                });
                let is_later = code.keep("later", next.above(0));
                code.set(&next, at.plus(1));
                code.when(at.below(&end).and(keys.at(&at).equals(key)), |code| {
                    code.when(is_later, |code| code.set(&nearby, at.plus(NEARBY)));
                    walk.visit(code, &at);
                });
            });
        });
    }

    /// A visit adds no row, and removes at most its own. The row that moves into that place comes next.
    pub fn dropping(self, code: &mut Code<'_>) {
        let (len, next) = (&self.rows.len, code.keep("next", code.number(0)));
        code.repeat_while(next.below(self.store.extent(code.span)), |code| {
            let before = code.keep("before", len.clone());
            self.visit(code, &next);
            code.set(&next, next.plus(len.equals(&before).cast(&Type::USIZE)));
        });
    }

    /// A visit may do anything.
    ///
    /// `due[p]` is the handle of the unvisited row that was last seen at `p`, or else 0. Only the last row of a store
    /// ever moves, so if the highest due row is in its place, none below it has moved. Those that have moved behind
    /// the cursor wait in a heap, since the lowest comes next.
    pub fn changing(self, code: &mut Code<'_>) {
        let (rows, span) = (self.rows, code.span);
        let due = code.keep("due", empty_buffer(Type::I64, span));
        code.count_to(self.store.extent(span), |code, position| code.append(&due, rows.handles.at(position)));
        let (top, next) = (code.keep("top", rows.len.clone()), code.keep("next", code.number(0)));
        let behind = Heap {
            items: code.keep("behind", empty_buffer(Type::USIZE, span)),
            len: code.keep("waiting", code.number(0)),
        };
        let is_there =
            |position: &Expr| position.below(&rows.len).and(rows.handles.at(position).equals(due.at(position)));

        code.repeat_while(behind.len.above(0).or(next.below(&top)), |code| {
            let at = code.keep("at", next.clone());
            code.either(behind.len.above(0), |code| behind.pop(code, &at), |code| code.set(&next, next.plus(1)));
            code.when(is_there(&at), |code| {
                code.set(&due.at(&at), 0);
                code.scope(|code, _| self.visit(code, &at));
                code.repeat_while(top.above(0).and(is_there(&top.minus(1)).unary(Op::Not, Type::Bool)), |code| {
                    code.set(&top, top.minus(1));
                    let handle = code.keep("handle", due.at(&top));
                    let now = code.keep("now", rows.locate(&handle));
                    code.set(&due.at(&top), 0);
                    code.when(now.below(&rows.len), |code| {
                        code.set(&due.at(&now), &handle);
                        code.when(now.below(&next), |code| behind.push(code, &now));
                    });
                });
            });
        });
    }
}

/// A binary heap of positions, lowest first, in the first `len` of `items`.
struct Heap {
    items: Expr,
    len: Expr,
}

impl Heap {
    fn push(&self, code: &mut Code<'_>, item: &Expr) {
        let (items, hole) = (&self.items, code.keep("hole", self.len.clone()));
        code.when(hole.equals(items.clone().unary(Op::Len, Type::USIZE)), |code| code.append(items, item.clone()));
        code.set(&self.len, hole.plus(1));
        let parent = hole.minus(1).with(Op::Shr, 1);
        code.repeat_while(hole.above(0).and(items.at(&parent).above(item)), |code| {
            code.set(&items.at(&hole), items.at(&parent));
            code.set(&hole, &parent);
        });
        code.set(&items.at(&hole), item);
    }

    fn pop(&self, code: &mut Code<'_>, into: &Expr) {
        let (items, len, hole) = (&self.items, &self.len, code.keep("hole", code.number(0)));
        code.set(into, items.at(&hole));
        code.set(len, len.minus(1));
        let (last, left) = (code.keep("last", items.at(len)), hole.times(2).plus(1));
        code.scope(|code, settled| {
            code.repeat_while(left.below(len), |code| {
                let is_right = left.plus(1).below(len).and(items.at(&left.plus(1)).below(items.at(&left)));
                let child = code.keep("child", left.plus(is_right.cast(&Type::USIZE)));
                code.when(items.at(&child).at_least(&last), |code| code.leave(settled));
                code.set(&items.at(&hole), items.at(&child));
                code.set(&hole, &child);
            });
        });
        code.set(&items.at(&hole), &last);
    }
}
