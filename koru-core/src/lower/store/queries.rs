//! Queries, and the visit of one row that they share with rules and grids.
//!
//! ```text
//! query(crates)                                scope sweep {
//! ! first c when c.code == k |> f(c.kg)            for p in 0..len {
//! | none |> g()                                        let c = handles[p]
//!                                                      if code[p] == k { let kg = kg[p]; f(kg); leave sweep }
//!                                                  }
//!                                                  g()
//!                                              }
//! ```

use std::rc::Rc;

use super::code::Formula;
use super::layout::Store;
use super::places::{Reading, Row};
use super::plans::{Key, Query, Sweep};
use crate::ir::{self, Block, Event, Expr, LabelId, LocalId, Need, Op, Over, Step, Type};
use crate::lower::Lowerer;
use crate::lower::builtins::contract;
use crate::lower::coverage::Cover;
use crate::lower::forms::Site;
use crate::lower::scope::{Role, Scope};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, Binary, ExprKind, Marker, PatternKind};

/// What an arm does with one row.
pub struct Visit {
    /// The locals that hold the row's handle.
    pub handles: Vec<LocalId>,
    /// The row's name, or `_`.
    pub name: Name,
    pub key: Option<Key>,
    /// The bindings of the pattern, and then one step: an `If` on the guard, or a scope if there is none.
    pub steps: Block,
}

/// The names that an arm's pattern gives.
#[derive(Default)]
struct Names {
    row: Option<Name>,
    id: Option<Name>,
    ordinal: Option<Name>,
}

impl Lowerer<'_> {
    pub(super) fn query(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let span = site.span();
            let (store, _) = this.container_operand(site, "std/store:query(store)")?;
            let (arm, cover) = this.row_arm(site, &["query", "first"])?;
            let (label, is_first) = (this.program.label(), arm.name()?.is("first"));
            let position = this.program.temporary("position", Type::USIZE, span);
            let Visit { handles, name, key, steps } = this.visit(
                arm,
                &store,
                (position, Reading::Found),
                is_first.then_some(label),
                &site.scope,
                Some(site),
            )?;
            let mut body = vec![sweep(&store, position, steps, span)];
            if is_first {
                body.extend(this.inline_terminal(site, &cover, 0, None));
            }
            let query = Some(Query { name, is_first, key, span });
            this.state.stores.sweeps.insert(label, Sweep { store, handles, query, rule: None });
            Some(vec![Step::scope(label, body, span)])
        })
    }

    /// The one `!` arm of `site`, which has one of `names`. Only `first` goes with a terminal, `none`.
    pub(super) fn row_arm<'s>(&mut self, site: &mut Site<'s>, names: &[&str]) -> Option<(&'s ast::Arm, Cover)> {
        self.refuse_extras(site.call, false);
        let usage = format!(
            "write {}",
            names.iter().map(|name| format!("`! {name} row |> ...`")).collect::<Vec<_>>().join(" or ")
        );
        let free = site.arms.iter().zip(&site.run.served).filter(|(_, served)| served.is_none() && site.is_last);
        let free: Vec<&ast::Arm> = free.map(|(arm, _)| *arm).collect();
        let is = |arm: &ast::Arm, marker, names: &[&str]| {
            arm.marker == marker && arm.name().is_some_and(|name| names.iter().any(|known| name.is(known)))
        };
        let Some(&arm) = free.iter().find(|arm| is(arm, Marker::Effect, names)) else {
            return match free.first() {
                Some(other) => self.against_rule(other.span, format!("{} has no such arm", site.title()), usage),
                None => self.against_rule(site.span(), format!("{} needs an arm", site.title()), usage),
            };
        };
        let is_first = is(arm, Marker::Effect, &["first"]);
        let fits = |other: &ast::Arm| std::ptr::eq(other, arm) || is_first && is(other, Marker::Terminal, &["none"]);
        if let Some(other) = free.iter().find(|other| !fits(other)) {
            let help = match other.marker {
                Marker::Effect => "it has exactly one `!` arm; choose between cases with `if` in its body",
                Marker::Terminal => "only a `! first` query has a terminal, which is `| none`",
            };
            return self.against_rule(other.span, format!("{} cannot have this arm too", site.title()), help);
        }
        let terminals = [("none", None, Need::Required)];
        let effect = Some((&*arm.name()?.key, Type::I64));
        Some((arm, self.cover(site, &contract(effect, &terminals[..usize::from(is_first)], site.span()))))
    }

    /// Lowers `arm` for the row of `store` at `position`. A match is a pulse of `site` to taps, and ends by leaving `exit`.
    pub(super) fn visit(
        &mut self,
        arm: &ast::Arm,
        store: &Rc<Store>,
        (position, reading): (LocalId, Reading),
        exit: Option<LabelId>,
        scope: &Scope,
        site: Option<&Site<'_>>,
    ) -> Option<Visit> {
        let (span, mut scope, mut steps) = (arm.span, scope.clone(), Block::new());
        let (names, position) = (self.row_names(arm, reading)?, self.program.read(position, span));
        let own = store.container().map_or(position.clone(), |rows| rows.handles.at(&position));
        let mut bind = |name: &Option<Name>, value: &Expr| {
            let local = self.declare_binding(name.as_ref()?, value.ty.clone(), Role::Plain, &mut scope);
            steps.push(Step::bind(local, value.clone()));
            Some(local)
        };
        let [row, id, _] = [bind(&names.row, &own), bind(&names.id, &own), bind(&names.ordinal, &position)];
        let fresh = || Row {
            store: store.clone(),
            position: position.clone(),
            reading: Reading::InPlace,
            snapshots: [].into(),
        };
        self.state.stores.rows.extend(row.map(|row| (row, fresh())));

        let guard = arm.guard.as_ref().map(|guard| self.value(guard, &Type::Bool, &scope));
        let key =
            arm.guard.as_ref().zip(guard.as_ref()).and_then(|(written, guard)| {
                index_key(written, guard, store, names.row.as_ref()?, (&position, &steps))
            });
        guard.iter().for_each(|guard| scope = scope.assuming(guard));
        if let Some(row) = row.and_then(|row| self.state.stores.rows.get_mut(&row)) {
            row.reading = reading;
        }
        let inside = self.chain(&arm.body, &scope, None, false);

        let snapshots = row.iter().flat_map(|row| &self.state.stores.rows[row].snapshots);
        let mut body: Block = snapshots
            .map(|(&column, &local)| Step::bind(local, store.columns[column].read(Some(&position), span)))
            .collect();
        if let Some(site) = site {
            let destination = self.destination(arm.body.steps.first(), &scope);
            let payload = own.cast(&Type::I64);
            body.extend(self.transitions(&site.watch(Event::Pulse(0)), Some(&payload), destination, &scope, span));
        }
        match exit {
            Some(exit) => {
                let runs_out = ir::Exits::of(&inside, span).runs_out.is_some();
                body.push(Step::scope(self.program.label(), inside, span));
                body.extend(runs_out.then(|| Step::leave(exit, span)));
            }
            None => body.extend(inside),
        }
        steps.push(match guard {
            Some(guard) => Step::branch(guard, body, Block::new()),
            None => Step::scope(self.program.label(), body, span),
        });
        let name = names.row.unwrap_or_else(|| Name::new("_", span));
        Some(Visit { handles: row.into_iter().chain(id).collect(), name, key, steps })
    }

    fn row_names(&mut self, arm: &ast::Arm, reading: Reading) -> Option<Names> {
        let (mut names, help) = match reading {
            Reading::InPlace => (Names::default(), "bind the cell with a name, or write `_`"),
            Reading::Live => (Names::default(), "write a name, `_` or `{ [row]r, [id]h }`"),
            Reading::Found => (Names::default(), "write a name, `_` or `{ [row]r, [id]h, [ordinal]n }`"),
        };
        let Some(pattern) = arm.pattern() else { return Some(names) };
        match &pattern.kind {
            PatternKind::Discard => {}
            PatternKind::Name(name) => names.row = Some(name.clone()),
            PatternKind::Fields(fields) if reading != Reading::InPlace => {
                for field in fields {
                    let slot = match field.role.as_ref().map(|role| &*role.key) {
                        _ if field.ty.is_some() || field.inner.is_some() => None,
                        Some("row") => Some(&mut names.row),
                        Some("id") => Some(&mut names.id),
                        Some("ordinal") if reading == Reading::Found => Some(&mut names.ordinal),
                        _ => None,
                    };
                    if slot.is_none_or(|slot| slot.replace(field.name.clone()).is_some()) {
                        return self.against_rule(field.name.span, "this arm cannot bind this entry", help);
                    }
                }
                if names.row.is_none() {
                    return self.against_rule(pattern.tokens.span(), "this pattern has no `[row]`", help);
                }
            }
            PatternKind::Fields(_) | PatternKind::Rust => {
                return self.against_rule(pattern.tokens.span(), "this arm cannot take this pattern", help);
            }
        }
        Some(names)
    }
}

/// Runs `visit` for each `position` of `store`. That is right as long as no row leaves meanwhile.
pub fn sweep(store: &Store, position: LocalId, visit: Block, span: Span) -> Step {
    Step::each(position, Over::Range(Expr::int(0, Type::USIZE, span), store.extent(span)), visit, span)
}

/// The key, if the whole guard compares the indexed column of `row` with a value that owes nothing to that row.
fn index_key(
    written: &ast::Expr,
    guard: &Expr,
    store: &Store,
    row: &Name,
    (position, bound): (&Expr, &Block),
) -> Option<Key> {
    let column = store.container()?.index.as_ref()?.column;
    let is_column = |side: &ast::Expr| match &side.kind {
        ExprKind::Field(base, field) => base.name() == Some(row) && *field == store.columns[column].name,
        _ => store.bare && side.name() == Some(row),
    };
    let ExprKind::Binary(Binary::Compare(ir::Comparison::Eq), left, right) = &written.joined().kind else {
        return None;
    };
    let ir::ExprKind::Op(Op::Compare(_), operands) = &guard.kind else { return None };
    let value = &operands[[right, left].into_iter().position(|side| is_column(side))?];

    let mut own: Vec<_> = position.as_local().into_iter().collect();
    bound.iter().for_each(|step| step.declared(&mut |local| own.push(*local)));
    let is_usable = matches!(value.ty, Type::Int(_)) || value.ty.is_opaque();
    (is_usable && !value.any(&mut |part| mentions(part, &own))).then(|| Key { column, value: value.clone() })
}

/// Whether `part` itself reads one of `locals`.
pub fn mentions(part: &Expr, locals: &[LocalId]) -> bool {
    match &part.kind {
        ir::ExprKind::Local(local) => locals.contains(local),
        ir::ExprKind::Host(code, _) => code.mentions.iter().any(|local| locals.contains(local)),
        _ => false,
    }
}
