//! The places where sources from several paths meet: the ends of scopes and tors, and the variables of loops.
//!
//! What each path gives is set aside, with a stand-in in its place, until all are known and one shape fits them.

use std::collections::HashMap;

use super::Fuser;
use super::packing::Fit;
use super::shapes::Shape;
use super::values::Value;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Block, Expr, ExprKind, FragmentKind, LabelId, LocalId, Then, Type};
use crate::pipelines::{holds_source, rust};
use crate::source::Span;

/// No fragment is left after the fold, so this type marks a stand-in.
const STAND_IN: Type = Type::Fragment(FragmentKind::Source);

/// How often a shape may get deeper on its way round a loop or a recursion before it is taken to feed itself.
pub const MOST_GROWTH: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Exit(LabelId, Option<usize>),
    Pulse(usize),
    Variable(LocalId),
}

#[derive(Default)]
pub struct Joins {
    feeds: HashMap<Holder, Vec<Feed>>,
    count: i128,
}

struct Feed {
    stand_in: i128,
    value: Value,
    shape: Shape,
    ty: Type,
    span: Span,
}

pub fn built_from_itself(span: Span, through: &str) -> Diagnostic {
    let message = format!("this builds a source from itself through {through}, so it has no fixed set of operators");
    Diagnostic::error(
        "KORU340",
        span,
        message,
        "write a tor that fires the elements, which may call itself, and make a source of that",
    )
}

impl Fuser<'_> {
    /// Sets `expr` aside for `holder`.
    pub(super) fn feed(&mut self, holder: Holder, expr: &mut Expr, out: &mut Block) {
        self.joins.count += 1;
        let (stand_in, ty, span) = (self.joins.count, expr.ty.clone(), expr.span);
        let value = self.value(std::mem::replace(expr, Expr::int(stand_in, STAND_IN, span)), out);
        let shape = if matches!(holder, Holder::Pulse(_)) { self.shape(&value) } else { self.leaving_shape(&value) };
        self.joins.feeds.entry(holder).or_default().push(Feed { stand_in, value, shape, ty, span });
    }

    /// The shape of `value` once the locals around it are gone.
    pub(super) fn leaving_shape(&self, value: &Value) -> Shape {
        let shape = self.shape(value);
        if value.exprs().into_iter().any(|expr| self.is_frail(expr)) { shape.owning() } else { shape }
    }

    /// Widens `shape` to all that `holder` is fed.
    pub(super) fn joined(&self, holder: Holder, shape: Shape) -> Shape {
        self.joins.feeds.get(&holder).into_iter().flatten().fold(shape, |shape, feed| shape.join(&feed.shape))
    }

    pub(super) fn fed_at(&self, holder: Holder) -> Option<Span> {
        self.joins.feeds.get(&holder)?.iter().max_by_key(|feed| feed.shape.depth()).map(|feed| feed.span)
    }

    /// Replaces the stand-ins for `holder` in `block`.
    pub(super) fn fill(&mut self, holder: Holder, shape: &Shape, boxed: bool, block: &mut Block) {
        let Some(feeds) = self.joins.feeds.remove(&holder) else { return };
        let (count, mut packed) = (feeds.len(), HashMap::new());
        for (at, feed) in feeds.into_iter().enumerate() {
            let expr = self.pack(feed.value, shape, Fit { boxed, lends: false }, feed.span);
            packed.insert(feed.stand_in, if shape.is_rust() && !boxed { rust::one_of(expr, at, count) } else { expr });
        }
        ir::each_expr_mut(block, &mut |expr| {
            if let (ExprKind::Const(ir::Value::Int(stand_in)), Type::Fragment(_)) = (&expr.kind, &expr.ty)
                && let Some(value) = packed.remove(stand_in)
            {
                *expr = value;
            }
        });
    }

    /// Fills in Rust values for `holder`.
    pub(super) fn hand_to_rust(&mut self, holder: Holder, block: &mut Block, boxed: bool) {
        if let Some(feed) = self.joins.feeds.get(&holder).and_then(|feeds| feeds.first()) {
            self.fill(holder, &Shape::foreign(&feed.ty), boxed, block);
        }
    }

    /// Puts a local for `shape` in the place of `local`, which from now on stands for it.
    pub(super) fn receive(&mut self, local: &mut LocalId, shape: &Shape, span: Span) {
        if holds_source(&self.program[*local].ty) {
            let name = self.program[*local].name.clone();
            let packed = self.program.local(name, shape.ty());
            self.values.insert(
                std::mem::replace(local, packed),
                Value::Packed(self.program.read(packed, span), shape.clone()),
            );
        }
    }

    pub(super) fn scope(&mut self, label: LabelId, body: &mut Block, then: &mut Then, span: Span) {
        self.block(body);
        let payloads = then.arms.iter_mut().enumerate().filter_map(|(at, arm)| Some((Some(at), arm.payload.as_mut()?)));
        for (branch, local) in payloads.chain(then.result.as_mut().map(|result| (None, result))) {
            let (holder, ty) = (Holder::Exit(label, branch), &self.program[*local].ty);
            if holds_source(ty) {
                let shape = self.joined(holder, Shape::never(ty));
                self.fill(holder, &shape, false, body);
                self.receive(local, &shape, span);
                self.lasting.insert(*local);
            }
            self.hand_to_rust(holder, body, false);
        }
        then.arms.iter_mut().for_each(|arm| self.block(&mut arm.body));
    }

    pub(super) fn again(&mut self, values: &mut [(LocalId, Expr)], out: &mut Block) {
        for (var, value) in values {
            match self.values.get(var) {
                Some(Value::Packed(packed, _)) => {
                    *var = packed.as_local().unwrap_or(*var);
                    self.feed(Holder::Variable(*var), value, out);
                }
                _ => self.plain(value, out),
            }
        }
    }

    /// Rewrites the body with wider and wider shapes for the variables, until they fit what the jumps pass.
    pub(super) fn label_loop(&mut self, vars: &mut [(LocalId, Expr)], body: &mut Block, span: Span, out: &mut Block) {
        let mut sources = Vec::new();
        for (at, (var, first)) in vars.iter_mut().enumerate() {
            if holds_source(&self.program[*var].ty) {
                let first = self.value(first.clone(), out);
                sources.push((at, *var, Shape::never(&self.program[*var].ty).join(&self.shape(&first)), first));
            } else {
                self.plain(first, out);
            }
        }
        if sources.is_empty() {
            return self.block(body);
        }
        let (written, mut growth) = (body.clone(), 0);
        loop {
            let earlier = self.joins.count;
            for (at, var, shape, _) in &sources {
                vars[*at].0 = *var;
                self.receive(&mut vars[*at].0, shape, span);
            }
            self.block(body);
            let mut is_stable = true;
            for (at, _, shape, _) in &mut sources {
                let holder = Holder::Variable(vars[*at].0);
                let wider = self.joined(holder, shape.clone());
                growth += usize::from(wider.depth() > shape.depth());
                if growth > MOST_GROWTH * vars.len() {
                    self.report(built_from_itself(self.fed_at(holder).unwrap_or(span), "a jump"));
                }
                is_stable &= wider == *shape;
                *shape = wider;
            }
            if is_stable || !self.spend(&written, span) {
                break;
            }
            self.joins.feeds.values_mut().for_each(|feeds| feeds.retain(|feed| feed.stand_in <= earlier));
            *body = written.clone();
        }
        for (at, _, shape, first) in sources {
            let holder = Holder::Variable(vars[at].0);
            let boxed = self.fed_at(holder).is_some();
            vars[at].1 = self.pack(first, &shape, Fit { boxed, lends: false }, span);
            self.fill(holder, &shape, boxed, body);
        }
    }
}
