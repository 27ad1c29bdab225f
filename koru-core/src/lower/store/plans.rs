//! Chooses how each sweep of a container finds its rows, once all that its body can do is known. The same choice
//! rewrites the sweep and is reported by `koru explain`.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Stores;
use super::code::{Code, Formula};
use super::layout::Store;
use super::queries::mentions;
use super::reach::{Change, Changes, Counting, Reach, global_of};
use super::walks::Walk;
use crate::ir::{self, Block, Call, Expr, ExprKind, For, LabelId, LocalId, Op, Remark, Step, StepKind, TorId, Type};
use crate::lower::Lowerer;
use crate::name::Name;
use crate::source::Span;

/// A scope whose first step is a plain loop over the rows of `store`.
pub struct Sweep {
    pub store: Rc<Store>,
    /// The locals that hold the handle of the row being visited.
    pub handles: Vec<LocalId>,
    pub query: Option<Query>,
    /// The rule that its body calls, if it is a pass.
    pub rule: Option<TorId>,
}

pub struct Query {
    pub name: Name,
    pub is_first: bool,
    pub key: Option<Key>,
    pub span: Span,
}

/// The whole guard says that the indexed `column` equals `value`.
pub struct Key {
    pub column: usize,
    pub value: Expr,
}

/// Which rows a visit can remove.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Removes {
    None,
    /// Only the visited one, and it adds none.
    Own,
    Any,
}

#[derive(Clone, Copy)]
struct Plan {
    removes: Removes,
    by_index: bool,
}

impl Lowerer<'_> {
    pub(super) fn plan_sweeps(&mut self) {
        let (stores, program) = (&self.state.stores, &self.program);
        let (mut plans, mut rules, mut sweeping) = (HashMap::new(), HashMap::new(), Vec::new());
        if !stores.sweeps.is_empty() {
            let planner = Planner { stores, reach: Reach::new(program, stores, Counting::Possible) };
            for rule in stores.rules.iter().filter_map(|rule| rule.declared.as_ref()) {
                let steps = program[rule.tor].flow().map_or(&[][..], |flow| &flow.steps);
                rules.insert(rule.tor, planner.removes(steps, rule.tor, &rule.store, &rule.handles).0);
            }
            for tor in program.tor_ids() {
                ir::each_step(program[tor].flow().map_or(&[], |flow| &flow.steps), &mut |step| {
                    if let Some((label, sweep, each)) = stores.sweep_at(step) {
                        let of_rule = sweep.rule.map(|rule| Plan { removes: rules[&rule], by_index: false });
                        plans.insert(label, of_rule.unwrap_or_else(|| planner.plan(sweep, each, tor)));
                        sweeping.push(tor);
                    }
                });
            }
        }
        self.explain_stores(&plans);

        let stores = &self.state.stores;
        for rule in stores.rules.iter().filter_map(|rule| rule.declared.as_ref()) {
            self.program.rewrite(rule.tor, |program, flow| {
                let (position, removes) = (program.read(flow.params[0], flow.span), rules[&rule.tor]);
                pin(&mut flow.steps, &rule.store, &rule.handles, &position, removes);
                drop_unread(&mut flow.steps);
            });
        }
        sweeping.dedup();
        for tor in sweeping {
            self.program.rewrite(tor, |program, flow| {
                ir::replace_steps(&mut flow.steps, &mut |mut step, out| {
                    if let StepKind::Scope { label, body, .. } = &mut step.kind
                        && let Some((sweep, &plan)) = stores.sweeps.get(label).zip(plans.get(label))
                        && let Step { kind: StepKind::For(each), span } = body.remove(0)
                    {
                        body.splice(0..0, Code::write(program, span, |code| follow(code, sweep, plan, *each)));
                    }
                    out.push(step);
                });
            });
        }
    }

    fn explain_stores(&mut self, plans: &HashMap<LabelId, Plan>) {
        let stores = &self.state.stores;
        // A site that several calls share is lowered once for each, and listed once.
        let mut sites = vec![BTreeMap::new(); stores.all.len()];
        for (label, plan) in plans.iter().collect::<BTreeMap<_, _>>() {
            let Sweep { store, query: Some(query), .. } = &stores.sweeps[label] else { continue };
            let how = match (query.key.as_ref().filter(|_| plan.by_index), query.is_first) {
                (Some(key), true) => format!("index lookup on {}", store.columns[key.column].name),
                (Some(key), false) => format!("index membership on {}", store.columns[key.column].name),
                (None, true) => "sweep, stops at first match".into(),
                (None, false) => "sweep".into(),
            };
            let arm = if query.is_first { "first" } else { "query" };
            sites[store.number]
                .insert((stores.item_at(query.span), query.span), format!("! {arm} {} — {how}", query.name));
        }
        for &(span, store) in &stores.stripes {
            sites[store].insert((stores.item_at(span), span), "stripe — sweep".into());
        }
        for (store, sites) in stores.all.iter().zip(sites).filter(|(store, _)| !store.is_grid()) {
            let mut lines = vec![format!("capacity = {}", store.size), format!("columns = {}", store.columns.len())];
            let index = store.container().and_then(|rows| rows.index.as_ref());
            lines.extend(index.map(|index| format!("index = {}", store.columns[index.column].name)));
            for (at, ((_, span), plan)) in sites.into_iter().enumerate() {
                lines.push(format!("query[{at}] = {plan} (line {})", self.sources.position(span).line));
            }
            let heading = format!("store {}", store.name);
            self.program.remarks.extend(lines.into_iter().map(|text| Remark { heading: heading.clone(), text }));
        }
    }
}

impl Stores {
    pub(super) fn sweep_at<'s>(&'s self, step: &'s Step) -> Option<(LabelId, &'s Sweep, &'s For)> {
        let StepKind::Scope { label, body, .. } = &step.kind else { return None };
        let StepKind::For(each) = &body.first()?.kind else { return None };
        Some((*label, self.sweeps.get(label)?, each))
    }

    /// The number of the item that holds `span`.
    pub(super) fn item_at(&self, span: Span) -> Option<usize> {
        self.order.iter().position(|item| item.source == span.source && (item.start..item.end).contains(&span.start))
    }
}

struct Planner<'p> {
    stores: &'p Stores,
    reach: Reach<'p>,
}

impl Planner<'_> {
    fn plan(&self, sweep: &Sweep, each: &For, tor: TorId) -> Plan {
        let (removes, changes) = self.removes(&each.body, tor, &sweep.store, &sweep.handles);
        let by_index = sweep.query.as_ref().is_some_and(|query| {
            let lasts = |key: &Key| {
                removes == Removes::None
                    && !changes.contains(&Change::Insert(sweep.store.number))
                    && !changes.contains(&Change::Write(sweep.store.number, key.column))
                    && !key.value.any(&mut |part| self.may_change(part, &each.body, &changes))
            };
            query.key.as_ref().is_some_and(|key| query.is_first || lasts(key))
        });
        Plan { removes, by_index }
    }

    /// Which rows of `store` the `visit` of one can remove, and all that it can lead to.
    fn removes(&self, visit: &[Step], tor: TorId, store: &Store, handles: &[LocalId]) -> (Removes, Changes) {
        let takes_own = |call: &Call| {
            let taken = call.args.first().and_then(|position| self.stores.takes.get(&position.value.as_local()?));
            call.tor() == store.container().map(|rows| rows.remove)
                && taken.is_some_and(|handle| handles.contains(handle))
        };
        let changes = self.reach.of_steps(visit, tor, &takes_own);
        let can = |change: fn(usize) -> Change| changes.contains(&change(store.number));
        let removes = match ir::any_step(visit, |step| matches!(&step.kind, StepKind::Call(call) if takes_own(call))) {
            _ if can(Change::Take) || can(Change::Clear) => Removes::Any,
            true if can(Change::Insert) => Removes::Any,
            true => Removes::Own,
            false => Removes::None,
        };
        (removes, changes)
    }

    /// Whether `visit`, which leads to `changes`, can change what `part` itself reads.
    fn may_change(&self, part: &Expr, visit: &[Step], changes: &Changes) -> bool {
        let moves_rows = |store: &Rc<Store>| {
            store.container().is_some_and(|rows| global_of(&rows.len) == global_of(part))
                && [Change::Insert, Change::Take, Change::Clear]
                    .iter()
                    .any(|change| changes.contains(&change(store.number)))
        };
        let is_written = |step: &Step| matches!(&step.kind, StepKind::Set { place, .. } if place.root().and_then(Expr::as_local) == part.as_local());
        let runs_rust = || ir::any_expr(visit, |expr| matches!(&expr.kind, ExprKind::Host(code, _) if !code.inert));
        match &part.kind {
            _ if self.reach.write_to(part).is_some_and(|write| changes.contains(&write)) => true,
            _ if matches!(part.ty, Type::Handle(_)) => {
                ir::any_step(visit, |step| matches!(step.kind, StepKind::Call(_)))
            }
            ExprKind::Global(_) => self.stores.all.iter().any(moves_rows),
            ExprKind::Local(_) => ir::any_step(visit, is_written),
            ExprKind::Host(..) => runs_rust(),
            ExprKind::Const(_) | ExprKind::Present(_) | ExprKind::Op(..) => false,
        }
    }
}

/// Writes the loop that `plan` calls for, in place of the plain one.
fn follow(code: &mut Code<'_>, sweep: &Sweep, plan: Plan, mut each: For) {
    let (store, is_first) = (&*sweep.store, sweep.query.as_ref().is_some_and(|query| query.is_first));
    let Some(rows) = store.container() else { return };
    pin(&mut each.body, store, &sweep.handles, &code.program.read(each.item, code.span), plan.removes);
    let key = sweep.query.as_ref().and_then(|query| query.key.as_ref()).filter(|_| plan.by_index);
    if let (Some(_), Some(last)) = (key, each.body.last_mut())
        && let StepKind::If { cases, .. } = &mut last.kind
    {
        *last = Step::scope(code.program.label(), std::mem::take(&mut cases[0].body), last.span);
    }
    drop_unread(&mut each.body);
    if key.is_none() && (is_first || plan.removes == Removes::None) {
        return code.push(StepKind::For(each.into()));
    }
    let walk = Walk { store, rows, position: each.item, visit: each.body };
    match key {
        Some(key) if is_first => walk.first_with_key(code, key),
        Some(key) => walk.all_with_key(code, key),
        None if plan.removes == Removes::Own => walk.dropping(code),
        None => walk.changing(code),
    }
}

/// Shortens each lookup of one of the `handles` of the visited row, which was at `position` when its visit began.
fn pin(visit: &mut [Step], store: &Store, handles: &[LocalId], position: &Expr, removes: Removes) {
    let Some(rows) = store.container() else { return };
    let own_handle = |lookup: &Expr| match &lookup.kind {
        ExprKind::Op(Op::Locate, operands) if global_of(&operands[2]) == global_of(&rows.handles) => {
            operands[0].as_local().is_some_and(|local| handles.contains(&local)).then(|| operands[0].clone())
        }
        _ => None,
    };
    ir::each_expr_mut(visit, &mut |expr| {
        let position = Expr { span: expr.span, ..position.clone() };
        if removes != Removes::None {
            if let Some(handle) = own_handle(expr) {
                *expr = position.or_else(&rows.handles.at(&position).equals(handle), &*expr);
            }
        } else if matches!(&expr.kind, ExprKind::Op(Op::Within(_), operands) if own_handle(&operands[0]).is_some()) {
            *expr = position;
        }
    });
}

/// Drops the bindings of a visit that nothing reads.
pub fn drop_unread(visit: &mut Block) {
    let unread = |step: &Step| match step.kind {
        StepKind::Let { local, .. } => !ir::any_expr(visit, |part| mentions(part, &[local])),
        _ => false,
    };
    let mut dropped = visit.iter().map(unread).collect::<Vec<_>>().into_iter();
    visit.retain(|_| dropped.next() != Some(true));
}
