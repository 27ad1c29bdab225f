//! `zip` without a buffer: the loop of `with` is turned inside out, to give one element each time it is entered.
//!
//! ```text
//! for i in a..b {          if at == 0 { next = a }
//!     item(i * i)          loop {
//! }                            if at == 0 { if next >= b { the end }; i = next; next += 1 }
//!                              if at == 0 { element = i * i; at = 1; go on with `element` }
//!                              at = 0
//!                          }
//! ```
//!
//! `at` numbers the fire that gave the last element, and steps are skipped until that fire is reached again. Locals
//! that must survive in between are declared in front. A call cannot be entered in the middle, which is why a source
//! that a tor feeds is buffered instead.

use super::Fuser;
use super::packing::Fit;
use super::shapes::Shape;
use super::values::Value;
use crate::ir::{
    self, Block, Call, Callee, Case, Change, Comparison, Expr, Flow, For, LabelId, LocalId, Op, Over, Step, StepKind,
    TorId, Type,
};
use crate::pipelines::operators::{Writer, compare, is_some, item_of, not, null, yielded};
use crate::pipelines::rust;
use crate::source::Span;

/// The effect that stands for handing over an element of `with`.
const HANDED: usize = usize::MAX;

/// The steps that put the next element of `with` into `element`, or else leave the zip.
struct Pull {
    advance: Block,
    element: Expr,
}

impl Fuser<'_> {
    /// Replaces `flow`, a copy of that of the zip `tor`, by one that does not buffer `with`, if it can.
    pub(super) fn spare_buffer(&mut self, tor: TorId, with: &Value, flow: &mut Flow, out: &mut Block) {
        let (span, stop, pair) = (flow.span, flow.label, yielded(self.program, tor));
        let [from, source] = [0, 1].map(|at| self.program.read(flow.params[at], span));
        let item = item_of(&source.ty);
        let mut steps = Block::new();
        let arm = self
            .writer(span)
            .arm(item.clone(), |_, element| vec![Call::new(Callee::Fire(HANDED), vec![element]).at(span)]);
        self.run(with.clone(), arm, span, &mut steps);
        let shape = self.shape(with);
        let pull = match Stepper::pull(self.writer(span), steps, &item, stop) {
            Some((setup, pull)) => {
                out.extend(setup);
                pull
            }
            None if shape.holds_rust() => {
                let source =
                    self.pack(with.clone(), &Shape::foreign(&source.ty), Fit { boxed: false, lends: true }, span);
                let iterator = self.program.keep("partners", rust::pulled(source), out);
                iterator.as_local().into_iter().for_each(|local| self.program[local].mutable = true);
                let mut advance = Block::new();
                let next = self.program.keep("partner", rust::next(iterator, &item), &mut advance);
                advance.push(self.writer(span).leave_if(not(is_some(&next)), stop));
                Pull { advance, element: next.unary(Op::Unwrap, item) }
            }
            None => return,
        };
        flow.steps = vec![self.writer(span).run(&from, |writer, left| {
            let pair = writer.record(vec![("left", left), ("right", pull.element)]).converted(&pair);
            pull.advance.into_iter().chain([writer.fire(pair)]).collect()
        })];
    }
}

struct Stepper<'p> {
    writer: Writer<'p>,
    setup: Block,
    at: Expr,
    element: Expr,
    /// Left once `element` is set.
    ready: LabelId,
    fires: usize,
}

fn is_handing(step: &Step) -> bool {
    matches!(&step.kind, StepKind::Call(call) if matches!(call.callee, Callee::Fire(HANDED)))
}

fn hands_over(steps: &[Step]) -> bool {
    ir::any_step(steps, is_handing)
}

/// Some value of `ty`, for a local that is set before it is read.
fn blank(ty: &Type, span: Span) -> Option<Expr> {
    let constant = |value| Some(Expr::constant(value, ty.clone(), span));
    let built = |op, operands| Some(Expr::op(op, operands, ty.clone(), span));
    match ty {
        _ if ty.has_host() => None,
        Type::Bool => constant(ir::Value::Bool(false)),
        Type::Int(_) => constant(ir::Value::Int(0)),
        Type::Float(_) => constant(ir::Value::Float(0.0)),
        Type::Text(_) => constant(ir::Value::Text("".into())),
        Type::Slice(..) => constant(ir::Value::list(Vec::new())),
        Type::Optional(_) => Some(null(ty, span)),
        Type::Buffer(_) | Type::Table(_) => built(Op::Empty, Vec::new()),
        Type::Array(element, _) => built(Op::Repeat, vec![blank(element, span)?]),
        Type::Record(record) => {
            let fields = record.fields.iter().map(|field| blank(&field.ty, span)).collect::<Option<Vec<_>>>()?;
            built(Op::Record((0..fields.len()).collect()), fields)
        }
        _ => None,
    }
}

impl Stepper<'_> {
    /// Gives the declarations that come before the zip's loop, and what goes into it.
    fn pull(writer: Writer<'_>, steps: Block, item: &Type, stop: LabelId) -> Option<(Block, Pull)> {
        let (span, mut setup) = (writer.span, Block::new());
        let at = writer.program.keep("resumed", writer.count(0), &mut setup);
        let element = writer.program.keep("partner", blank(item, span)?, &mut setup);
        let ready = writer.program.label();
        let mut stepper = Stepper { writer, setup, at, element, ready, fires: 0 };
        let mut body = stepper.block(steps)?;
        body.push(Step::leave(stop, span));
        Some((stepper.setup, Pull { advance: vec![Step::scope(ready, body, span)], element: stepper.element }))
    }

    /// Whether control is on its way, or is to resume at one of the fires met so far.
    fn is_at_most(&self, fire: usize) -> Expr {
        compare(&self.at, if fire == 0 { Comparison::Eq } else { Comparison::Le }, self.writer.count(fire))
    }

    fn unless_resuming(&self, steps: Block) -> Step {
        Step::branch(self.is_at_most(0), steps, Block::new())
    }

    /// Declares `local` in front, and gives the step that sets it.
    fn hoist(&mut self, local: LocalId, value: Expr) -> Option<Step> {
        let place = self.writer.program.read(local, self.writer.span);
        self.setup.push(Step::bind(local, blank(&place.ty, place.span)?));
        Some(Step::set(place, value))
    }

    fn hoisted(&mut self, hint: &str, value: Expr, out: &mut Block) -> Option<Expr> {
        let (local, read) = self.writer.local(hint, value.ty.clone());
        out.push(self.hoist(local, value)?);
        Some(read)
    }

    fn block(&mut self, mut steps: Block) -> Option<Block> {
        let Some(last) = steps.iter().rposition(|step| hands_over(std::slice::from_ref(step))) else {
            return Some(steps);
        };
        let (after, mut out) = (steps.split_off(last + 1), Block::new());
        for (at, step) in steps.into_iter().enumerate() {
            if !hands_over(std::slice::from_ref(&step)) {
                let steps = self.skippable(step)?;
                out.push(self.unless_resuming(steps));
            } else if at == last {
                out.extend(self.resumable(step)?);
            } else {
                let steps = self.resumable(step)?;
                out.push(Step::branch(self.is_at_most(self.fires), steps, Block::new()));
            }
        }
        out.extend(after);
        Some(out)
    }

    /// `step`, with what it declares for later steps declared in front.
    fn skippable(&mut self, mut step: Step) -> Option<Block> {
        match step.kind {
            StepKind::Let { local, value } => Some(vec![self.hoist(local, value)?]),
            StepKind::Collect { change: Change::Intern { ref mut number, .. }, .. } => {
                let (given, read) = self.writer.local("number", Type::USIZE);
                let set = self.hoist(std::mem::replace(number, given), read)?;
                Some(vec![step, set])
            }
            _ if ir::any_step(std::slice::from_ref(&step), |step| matches!(step.kind, StepKind::Call(_))) => None,
            _ => Some(vec![step]),
        }
    }

    fn resumable(&mut self, step: Step) -> Option<Block> {
        let span = step.span;
        match step.kind {
            StepKind::Call(mut fire) if matches!(fire.callee, Callee::Fire(HANDED)) => {
                self.fires += 1;
                let set_at = |fire| Step::set(self.at.clone(), self.writer.count(fire));
                let handing = vec![
                    Step::set(self.element.clone(), fire.args.pop()?.value),
                    set_at(self.fires),
                    Step::leave(self.ready, span),
                ];
                Some(vec![self.unless_resuming(handing), set_at(0)])
            }
            StepKind::If { cases, otherwise } => {
                let mut resumed = Vec::new();
                for Case { condition, body } in cases {
                    let (earlier, body) = (self.fires, self.block(body)?);
                    let is_inside =
                        if self.fires > earlier { self.is_at_most(self.fires) } else { Expr::bool(false, span) };
                    let condition = Expr::op(Op::If, vec![self.is_at_most(0), condition, is_inside], Type::Bool, span);
                    resumed.push(Case { condition, body });
                }
                Some(vec![StepKind::If { cases: resumed, otherwise: self.block(otherwise)? }.at(span)])
            }
            StepKind::Scope { label, body, then } if then.result.is_none() && then.arms.is_empty() => {
                Some(vec![Step::scope(label, self.block(body)?, span)])
            }
            StepKind::Loop { label, vars, mut body } if vars.len() <= 1 => {
                let starting = vars.into_iter().map(|(var, first)| self.hoist(var, first)).collect::<Option<_>>()?;
                ir::replace_steps(&mut body, &mut |mut step, out| {
                    if let StepKind::Again { label: own, values } = &mut step.kind
                        && *own == label
                    {
                        out.extend(
                            values.drain(..).map(|(var, value)| Step::set(self.writer.program.read(var, span), value)),
                        );
                    }
                    out.push(step);
                });
                Some(vec![
                    self.unless_resuming(starting),
                    StepKind::Loop { label, vars: Vec::new(), body: self.block(body)? }.at(span),
                ])
            }
            StepKind::For(each) if each.keep.is_none() => self.counted(*each, span),
            _ => None,
        }
    }

    fn counted(&mut self, each: For, span: Span) -> Option<Block> {
        let mut starting = Block::new();
        let (start, end, items) = match each.over {
            Over::Range(start, end) => (start, end, None),
            Over::Items(items) => {
                let items = if items.root().is_some() { items } else { self.hoisted("items", items, &mut starting)? };
                (self.writer.count(0), items.clone().unary(Op::Len, Type::USIZE), Some(items))
            }
            Over::Iterator(_) => return None,
        };
        let (next, end) = (self.hoisted("next", start, &mut starting)?, self.hoisted("end", end, &mut starting)?);
        let (done, label) = (self.writer.program.label(), self.writer.program.label());
        let position = if each.reverse { end.clone() } else { next.clone() };
        let taking = self.hoist(each.item, items.map_or(position.clone(), |items| items.index(position)))?;
        let mut stepping = vec![self.writer.leave_if(compare(&next, Comparison::Ge, end.clone()), done)];
        stepping.extend(match each.reverse {
            true => [Step::set(end.clone(), end.binary(Op::WrapSub, self.writer.count(1))), taking],
            false => [taking, self.writer.increment(&next)],
        });
        let mut body = vec![self.unless_resuming(stepping)];
        body.extend(self.block(each.body)?);
        body.push(StepKind::Again { label, values: Vec::new() }.at(span));
        let turning = StepKind::Loop { label, vars: Vec::new(), body }.at(span);
        Some(vec![self.unless_resuming(starting), Step::scope(done, vec![turning], span)])
    }
}
