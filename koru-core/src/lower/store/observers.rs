//! Interceptors and watches. Each arm becomes a tor, which the sites of its changes call.

use std::rc::Rc;

use super::code::{Code, Formula, signature};
use super::layout::{Kind, Store};
use super::plans::Sweep;
use super::queries::sweep;
use super::reach::Change;
use super::{Item, Stores};
use crate::diagnostic::{listed, nearest};
use crate::ir::{Block, Ending, Expr, ExprKind, Field, Op, Pattern, Step, TorId, Type};
use crate::lower::Lowerer;
use crate::lower::scope::{OwnerKind, Role, Scope, Within};
use crate::name::Name;
use crate::syntax::ast::{self, Marker, PatternKind};

#[derive(Clone)]
pub struct Observer {
    pub tor: TorId,
    pub triggers: Vec<Change>,
    pub item: Item,
    pub store: Rc<Store>,
    pub sees: Sees,
    /// Which arm of its item it is.
    pub arm: usize,
}

#[derive(Clone, Copy)]
pub enum Sees {
    /// The value written to this column.
    Value(usize),
    /// The new and the old value, where it binds them.
    Update,
    /// The position of a row that comes or goes.
    Row,
    Count,
    /// Nothing: it gives each current value of this column to a watch, whose guard may have changed.
    Guard(usize, TorId),
    /// The position of a row that a rule visits.
    Rule,
}

impl Stores {
    /// The tors that `change` runs: interceptors and then watches, each in source order.
    pub(super) fn observing(&self, change: Change) -> Vec<TorId> {
        let mut found: Vec<_> = self.observers.iter().filter(|observer| observer.triggers.contains(&change)).collect();
        found.sort_by_key(|observer| observer.item.declares == super::Declares::Watch);
        found.into_iter().map(|observer| observer.tor).collect()
    }
}

impl Lowerer<'_> {
    pub(super) fn declare_interceptors(&mut self, item: &Item, number: usize) {
        let store = self.state.stores.all[number].clone();
        for at in self.configured_arms(item) {
            if let Some((sees, params, triggers)) = self.interceptor(&item.call().arms[at], &store) {
                self.declare_observer((item, at), &store, sees, &params, triggers);
            }
        }
    }

    fn interceptor(&mut self, arm: &ast::Arm, store: &Store) -> Option<(Sees, Params, Vec<Change>)> {
        let (number, is_container) = (store.number, store.container().is_some());
        let own: Vec<&str> = match is_container {
            true => vec!["inserted", "updated", "removed", "cleared"],
            false => store.columns.iter().map(|column| &*column.name.text).chain(["updated"]).collect(),
        };
        let help = format!("its interceptors are {}", listed(own.iter().map(|name| format!("! {name}"))));
        let Some(name) = arm.name().filter(|_| arm.marker == Marker::Effect) else {
            return self.against_rule(arm.span, "the arms of `new` are named `!` arms", help);
        };
        if let Some(guard) = &arm.guard {
            return self.against_rule(
                guard.span,
                "an interceptor has no guard",
                "test with `if` in its body, or write a watch",
            );
        }
        let (column, position) =
            (store.columns.iter().position(|column| column.name == *name), ("position", Type::USIZE));
        Some(match (&*name.key, column) {
            (_, Some(column)) if !is_container => (
                Sees::Value(column),
                vec![("new", store.columns[column].ty.clone())],
                vec![Change::Write(number, column)],
            ),
            ("updated", _) => {
                let writes = (0..store.columns.len()).map(|column| Change::Write(number, column)).collect();
                (Sees::Update, self.update_params(arm, store)?, writes)
            }
            ("inserted", _) if is_container => (Sees::Row, vec![position], vec![Change::Insert(number)]),
            ("removed", _) if is_container => (Sees::Row, vec![position], vec![Change::Take(number)]),
            ("cleared", _) if is_container => (Sees::Count, vec![("count", Type::USIZE)], vec![Change::Clear(number)]),
            _ => {
                let help = match column {
                    Some(_) => format!("watch a container's column with `std/store:watch({})`", store.name),
                    None => nearest(&name.text, &own, help),
                };
                return self.against_rule(arm.span, format!("{} has no interceptor `{name}`", store.title()), help);
            }
        })
    }

    fn update_params(&mut self, arm: &ast::Arm, store: &Store) -> Option<Params> {
        let ty = &store.columns[0].ty;
        match arm.pattern().filter(|pattern| !matches!(pattern.kind, PatternKind::Discard)) {
            None => Some(Vec::new()),
            Some(_) if store.columns.iter().all(|column| column.ty == *ty) => {
                Some(vec![("new", ty.clone()), ("old", ty.clone())])
            }
            Some(pattern) => self.against_rule(
                pattern.tokens.span(),
                format!("the columns of {} differ in type, so `old` and `new` have none", store.title()),
                "write `! updated _`, or watch each column",
            ),
        }
    }

    pub(super) fn declare_watch(&mut self, item: &Item) -> Option<()> {
        let name = self.declared_names(item.call(), 1, &[], "std/store:watch(store)")?.pop()?;
        self.refuse_extras(item.call(), false);
        let store = self.declared_store(&name, false, &item.placed.scope)?;
        let help = format!("write `! {} value |> ...`", store.columns[0].name);
        if item.call().arms.is_empty() {
            return self.against_rule(item.call().span, "this watch has no arm", help);
        }
        for at in self.configured_arms(item) {
            let arm = &item.call().arms[at];
            let column = match arm.name().filter(|_| arm.marker == Marker::Effect) {
                Some(name) => self.column_named(&store, name),
                None => self.against_rule(arm.span, "each arm of a watch is a `!` arm that names a column", &help),
            };
            let Some(column) = column else { continue };
            let (ty, written) = (store.columns[column].ty.clone(), vec![Change::Write(store.number, column)]);
            let watch = self.declare_observer((item, at), &store, Sees::Value(column), &[("new", ty.clone())], written);
            let others = self.guard_sources(arm, ty, &store, &item.placed.scope);
            if !others.is_empty() {
                self.declare_observer((item, at), &store, Sees::Guard(column, watch), &[], others);
            }
        }
        Some(())
    }

    /// The writes to other value stores that can change the guard of `arm`, whose payload is a `ty`.
    fn guard_sources(&mut self, arm: &ast::Arm, ty: Type, watched: &Store, scope: &Scope) -> Vec<Change> {
        let Some(guard) = &arm.guard else { return Vec::new() };
        let (known, mut scope) = (self.faults.len(), scope.clone());
        let payload = self.program.temporary("new", ty, arm.span);
        self.optional_pattern(arm.pattern(), Some(&self.program.read(payload, arm.span)), Role::Plain, &mut scope);
        let guard = self.value(guard, &Type::Bool, &scope);
        // The guard is lowered again with its arm, and reported then.
        self.faults.truncate(known);
        let is_read = |global: &Expr| {
            guard.any(
                &mut |part| matches!((&part.kind, &global.kind), (ExprKind::Global(a), ExprKind::Global(b)) if a == b),
            )
        };
        let mut writes = Vec::new();
        for store in self
            .state
            .stores
            .all
            .iter()
            .filter(|store| matches!(store.kind, Kind::Value) && store.number != watched.number)
        {
            let read = store.columns.iter().enumerate().filter(|(_, column)| is_read(&column.global));
            writes.extend(read.map(|(at, _)| Change::Write(store.number, at)));
        }
        writes
    }

    pub(super) fn configured_arms(&self, item: &Item) -> Vec<usize> {
        (0..item.call().arms.len()).filter(|&at| self.is_configured(&item.call().arms[at].attributes)).collect()
    }

    pub(super) fn declare_observer(
        &mut self,
        (item, arm): (&Item, usize),
        store: &Rc<Store>,
        sees: Sees,
        params: &[(&str, Type)],
        triggers: Vec<Change>,
    ) -> TorId {
        let written = &item.call().arms[arm];
        let name =
            Name::new(&format!("on-{}-{}", store.name, written.name().map_or("", |name| &name.text)), written.span);
        let tor = self.program.declare(name, item.placed.module, signature(params, None, written.span).into());
        self.state.stores.observers.push(Observer {
            tor,
            triggers,
            item: item.clone(),
            store: store.clone(),
            sees,
            arm,
        });
        tor
    }

    /// Lowers the body of every interceptor, watch and rule.
    pub(super) fn define_observers(&mut self) {
        for observer in self.state.stores.observers.clone() {
            let arm = &observer.item.call().arms[observer.arm];
            self.define(observer.tor, arm.span, |this, flow| {
                let mut scope = observer.item.placed.scope.owned_by(
                    flow.label,
                    OwnerKind::Observer,
                    "an observer".into(),
                    Ending::default(),
                );
                (scope.within, scope.opaque) =
                    (Within::Statement, observer.item.annotations("opaque").next().is_some());
                let params: Vec<_> = flow.params.iter().map(|&param| this.program.read(param, arm.span)).collect();
                let lower =
                    |this: &mut Self| this.item(|this| this.store_observer_body(&observer, arm, &params, scope));
                flow.steps = this.recoded("KORU302", lower).unwrap_or_default();
            });
        }
    }

    fn store_observer_body(
        &mut self,
        observer: &Observer,
        arm: &ast::Arm,
        params: &[Expr],
        mut scope: Scope,
    ) -> Option<Block> {
        let (store, span, mut steps) = (&observer.store, arm.span, Block::new());
        let payload = match (observer.sees, params, arm.pattern().map(|pattern| &pattern.kind)) {
            (Sees::Rule, [position], _) => return self.rule_body(observer, arm, position.as_local()?, &scope),
            (Sees::Guard(column, watch), ..) => return Some(self.retest(store, column, watch, arm)),
            (Sees::Value(column), [new], _) => Some(store.columns[column].lend(new.clone())),
            (Sees::Update, [new, old], _) => {
                let field = |name: &str| Field {
                    states: store.columns[0].states(|_| {}),
                    ..Field::new(Name::new(name, span), new.ty.clone())
                };
                let values = [old, new].map(|value| store.columns[0].lend(value.clone())).into();
                Some(Expr::op(Op::Record(vec![0, 1]), values, Type::record(vec![field("old"), field("new")]), span))
            }
            (Sees::Row, [position], Some(PatternKind::Fields(fields))) => {
                for field in fields {
                    let value = self.row_entry(field, store, position)?;
                    let local = self.declare_binding(&field.name, value.ty.clone(), Role::Plain, &mut scope);
                    steps.push(Step::bind(local, value));
                }
                let lowered = self.arm(arm, Pattern::Ignore, scope, None, false);
                steps.extend(lowered.body);
                return Some(steps);
            }
            (Sees::Row, [position], Some(PatternKind::Name(_) | PatternKind::Rust)) => {
                let values = store.columns.iter().map(|column| column.read(Some(position), span)).collect();
                Some(store.row(values, store.row_slot(false).ty, span))
            }
            (Sees::Count, [count], _) => Some(count.clone()),
            _ => None,
        };
        let payload = payload.map(|value| self.program.keep("payload", value, &mut steps));
        let pattern = self
            .recoded("KORU036", |this| this.optional_pattern(arm.pattern(), payload.as_ref(), Role::Plain, &mut scope));
        let lowered = self.arm(arm, pattern, scope, payload.clone().filter(|_| arm.pattern().is_none()), false);
        steps.extend(self.first_match(vec![lowered], payload, Some(Block::new()), span));
        Some(steps)
    }

    /// What one entry of `{ column, [id]h }` binds.
    fn row_entry(&mut self, entry: &ast::FieldPattern, store: &Store, position: &Expr) -> Option<Expr> {
        match &entry.role {
            _ if entry.inner.is_some() || entry.ty.is_some() => {}
            None => {
                return Some(
                    store.columns[self.column_named(store, &entry.name)?].read(Some(position), entry.name.span),
                );
            }
            Some(role) if role.is("id") => return Some(store.container()?.handles.at(position)),
            Some(_) => {}
        }
        self.against_rule(entry.name.span, "this arm cannot bind this entry", "write the name of a column, or `[id]h`")
    }

    /// Gives `watch` the current value of `column`, once for each row.
    fn retest(&mut self, store: &Rc<Store>, column: usize, watch: TorId, arm: &ast::Arm) -> Block {
        let span = arm.span;
        let position = store.container().map(|_| self.program.temporary("position", Type::USIZE, span));
        let value = store.columns[column].plain(position.map(|local| self.program.read(local, span)).as_ref(), span);
        let call = Code::write(&mut self.program, span, |code| _ = code.call(watch, vec![value]));
        let Some(position) = position else { return call };
        let label = self.program.label();
        self.state
            .stores
            .sweeps
            .insert(label, Sweep { store: store.clone(), handles: Vec::new(), query: None, rule: None });
        vec![Step::scope(label, vec![sweep(store, position, call, span)], span)]
    }
}

type Params = Vec<(&'static str, Type)>;
