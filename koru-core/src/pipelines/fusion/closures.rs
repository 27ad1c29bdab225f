//! Sources as Rust values. Each is one tor that holds its whole fused loop, which the emitter prints as a closure.

use std::collections::HashMap;
use std::rc::Rc;

use super::Fuser;
use super::packing::Fit;
use super::shapes::{Makers, Shape};
use super::values::Value;
use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Body, Expr, ExprKind, Flow, LocalId, Mark, Op, Tor};
use crate::name::Name;
use crate::pipelines::operators::{declare, item_of, kept};
use crate::pipelines::rust;
use crate::source::Span;

const LENDS: &str = "lends_inputs";

/// Whether the closure for `tor` borrows what it reads, instead of taking it along.
pub fn lends_inputs(tor: &Tor) -> bool {
    tor.mark(LENDS).is_some()
}

#[derive(Default)]
struct Inputs {
    params: Vec<LocalId>,
    args: Vec<Expr>,
    /// The parameter for each local that is passed as it is.
    passed: HashMap<LocalId, LocalId>,
    lends: bool,
}

impl Fuser<'_> {
    pub(super) fn rust_value(&mut self, value: Value, wanted: &Makers, lends: bool, span: Span) -> Expr {
        let item = item_of(&wanted.ty);
        match &value {
            Value::Packed(expr, shape) if shape.is_rust() && (expr.ty == wanted.ty || item.has_host()) => {
                return rust::source(expr.clone(), &wanted.ty);
            }
            Value::Packed(_, shape) if !shape.is_rust() => return rust::never(&wanted.ty, span),
            _ => {}
        }
        let reaches_store = |shape: &Shape| matches!(shape, Shape::Source(makers) if makers.made.iter().any(|(tor, _)| self.stateful[tor.0 as usize]));
        if self.shape(&value).any(&reaches_store) {
            let message = "this source reaches a store, so it cannot be a Rust value";
            self.report(Diagnostic::error(
                "KORU340",
                span,
                message,
                "run it here, and hand over its elements or its result",
            ));
        }
        let lends = lends && value.exprs().into_iter().all(|expr| !expr.has_host());
        let mut inputs = Inputs { lends, ..Inputs::default() };
        let value = self.with_inputs(value, &mut inputs, span);
        let (mut flow, mut writer) =
            (Flow { label: self.program.label(), params: inputs.params, steps: Block::new(), span }, self.writer(span));
        let arm = writer.arm(item.clone(), |writer, element| vec![writer.fire(element)]);
        let outer = std::mem::take(&mut self.joins);
        self.run(value, arm, span, &mut flow.steps);
        self.joins = outer;
        let closure = declare(self.program, Name::new("source", span), crate::ir::ModuleId(0), &flow.params, item);
        self.finish(closure, &mut flow);
        self.program[closure].body = Body::Flow(flow);
        self.program[closure]
            .marks
            .extend(lends.then(|| Mark { name: Name::new(LENDS, span), argument: String::new() }));
        rust::source(Expr::op(Op::Source(closure), inputs.args, wanted.ty.clone(), span), &wanted.ty)
    }

    /// The same value, read from parameters.
    fn with_inputs(&mut self, value: Value, inputs: &mut Inputs, span: Span) -> Value {
        let mut all = |parts: Vec<Value>| parts.into_iter().map(|part| self.with_inputs(part, inputs, span)).collect();
        let (expr, shape) = match value {
            Value::Made(tor, args) => return Value::Made(tor, all(args)),
            Value::Record(record, fields) => return Value::Record(record, all(fields)),
            Value::Packed(expr, Shape::Plain(ty)) if !inputs.lends && self.is_frail(&expr) => {
                (expr.converted(&kept(&ty)), Shape::Plain(kept(&ty)))
            }
            Value::Packed(expr, shape) if shape.holds_rust() || inputs.lends || !self.is_frail(&expr) => (expr, shape),
            value => {
                let shape = self.leaving_shape(&value);
                (self.pack(value, &shape, Fit::EXACT, span), shape)
            }
        };
        let known = expr.as_local().and_then(|local| inputs.passed.get(&local).copied());
        let param = known.unwrap_or_else(|| {
            let param = match expr.kind {
                ExprKind::Local(local) => *inputs.passed.entry(local).or_insert(self.program.local_like(local)),
                _ => self.program.temporary("input", expr.ty.clone(), span),
            };
            inputs.params.push(param);
            inputs.args.push(expr);
            param
        });
        Value::Packed(self.program.read(param, span), shape)
    }
}

/// Lets `steps` read `value` wherever they read `local`. If Rust mentions `local`, `value` is a local of its name.
pub fn substitute(steps: &mut Block, local: LocalId, value: &Expr) {
    crate::ir::each_expr_mut(steps, &mut |expr| match (&mut expr.kind, value.as_local()) {
        (ExprKind::Local(read), _) if *read == local => expr.kind = value.kind.clone(),
        (ExprKind::Host(code, _), Some(other)) if code.mentions.contains(&local) => {
            Rc::make_mut(code)
                .mentions
                .iter_mut()
                .filter(|mention| **mention == local)
                .for_each(|mention| *mention = other);
        }
        _ => {}
    });
}
