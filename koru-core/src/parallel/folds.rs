//! Finds the writes of a parallel loop to outer cells, which must be folds (KORU401).

use std::collections::HashSet;
use std::mem::discriminant;

use crate::diagnostic::Diagnostic;
use crate::ir::{Block, Comparison, Expr, ExprKind, LocalId, Op, Program, Step, StepKind, Type, Value};
use crate::ir::{each_step, replace_steps};
use crate::source::Span;

/// A field that every write changes as `place = place op e`, or as `place = (place op e) % modulus`.
pub struct Fold {
    pub place: Expr,
    pub op: Op,
    pub modulus: Option<Expr>,
    /// Some write takes a term away, as `t.f + a - b` does.
    subtracts: bool,
    path: Path,
}

/// A cell, and the fields that lead to a part of it.
#[derive(PartialEq)]
struct Path(LocalId, Vec<usize>);

pub fn find(program: &Program, body: &Block, inner: &HashSet<LocalId>, faults: &mut Vec<Diagnostic>) -> Vec<Fold> {
    let mut finder = Finder { program, inner, folds: Vec::new(), faults };
    let known = finder.faults.len();
    each_step(body, &mut |step| finder.write(step));
    if finder.faults.len() == known {
        each_step(body, &mut |step| finder.reads(step));
    }
    finder.folds
}

struct Finder<'a> {
    program: &'a Program,
    inner: &'a HashSet<LocalId>,
    folds: Vec<Fold>,
    faults: &'a mut Vec<Diagnostic>,
}

impl Finder<'_> {
    fn write(&mut self, step: &Step) {
        let StepKind::Set { place, value } = &step.kind else { return };
        if place.root().and_then(Expr::as_local).is_none_or(|cell| self.inner.contains(&cell)) {
            return;
        }
        let name = self.spelled(place);
        let Some(fold) = Fold::read(place, value) else {
            let help =
                format!("write `{name} + e` or `{name} * e`, perhaps inside `@rem(.., m)`; or remove `[parallel]`");
            let help = if Path::of(place).is_some() {
                &help
            } else {
                "fold into fields that are numbers, or remove `[parallel]`"
            };
            return self.refuse(
                step.span,
                format!("this write to `{name}` is not a fold, so it depends on the order of the items"),
                help,
            );
        };
        let varies = &mut |part: &Expr| part.as_local().is_some_and(|local| self.inner.contains(&local));
        if fold
            .modulus
            .as_ref()
            .is_some_and(|modulus| modulus.any(varies) || modulus.any(&mut |part| self.mentions_inner(part)))
        {
            return self.refuse(
                step.span,
                format!("the modulus of `{name}` may differ between items"),
                "bind it before the loop",
            );
        }
        match self.folds.iter_mut().find(|first| first.path == fold.path) {
            None => self.folds.push(fold),
            Some(first) if first.has_form_of(&fold) => first.subtracts |= fold.subtracts,
            Some(first) => {
                let message = format!("`{name}` is folded in two different ways");
                let fault = Diagnostic::error("KORU401", step.span, message, "give each fold a field of its own");
                self.faults.push(fault.note(first.place.span, "first folded here"));
            }
        }
    }

    fn mentions_inner(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Host(code, _) if code.mentions.iter().any(|local| self.inner.contains(local)))
    }

    fn reads(&mut self, step: &Step) {
        let mut read = Vec::new();
        match self.folds.iter().find_map(|fold| Some((fold, fold.written_by(step)?))) {
            Some((fold, value)) => {
                let (joined, subtracted) = fold.terms(value);
                read.extend(joined.into_iter().chain(subtracted).filter(|term| !fold.is_place(term)));
                read.extend(fold.modulus.as_ref().and(value.operands().last()));
            }
            None => step.each_root(|expr| read.push(expr)),
        }
        if let Some((fold, span)) = read.into_iter().find_map(|expr| self.folded_in(expr)) {
            let message =
                format!("`{}` has no value here, since the loop folds it in chunks", self.spelled(&fold.place));
            self.refuse(span, message, "read it in `| done` or after the loop, or remove `[parallel]`");
        }
    }

    /// A fold whose field `expr` reads, and where.
    fn folded_in(&self, expr: &Expr) -> Option<(&Fold, Span)> {
        match Path::of(expr) {
            Some(Path(cell, fields)) => self
                .folds
                .iter()
                .find(|fold| fold.path.0 == cell && fold.path.1.starts_with(&fields))
                .zip(Some(expr.span)),
            None => expr.operands().iter().find_map(|operand| self.folded_in(operand)),
        }
    }

    fn spelled(&self, place: &Expr) -> String {
        match (&place.kind, place.operands().first().map(|base| (&base.ty, self.spelled(base)))) {
            (ExprKind::Local(cell), _) => self.program[*cell].name.to_string(),
            (ExprKind::Op(Op::Field(index), _), Some((Type::Record(record), base))) => {
                format!("{base}.{}", record.fields[*index].name)
            }
            (_, base) => format!("{}[..]", base.map(|(_, base)| base).unwrap_or_default()),
        }
    }

    fn refuse(&mut self, span: Span, message: String, help: &str) {
        self.faults.push(Diagnostic::error("KORU401", span, message, help));
    }
}

impl Path {
    fn of(expr: &Expr) -> Option<Path> {
        match &expr.kind {
            ExprKind::Local(cell) => Some(Path(*cell, Vec::new())),
            ExprKind::Op(Op::Field(index), operands) => {
                Path::of(&operands[0]).map(|Path(cell, fields)| Path(cell, [fields, vec![*index]].concat()))
            }
            _ => None,
        }
    }
}

impl Fold {
    /// The fold that writing `value` to `place` is, if it is one.
    fn read(place: &Expr, value: &Expr) -> Option<Fold> {
        let (combined, modulus) = match &without_conversion(value).kind {
            ExprKind::Op(Op::Rem, operands) => (&operands[0], Some(operands[1].clone())),
            _ => (without_conversion(value), None),
        };
        let op = match &without_subtractions(combined).kind {
            ExprKind::Op(Op::Add, _) => Op::Add,
            ExprKind::Op(Op::Mul, _) => Op::Mul,
            ExprKind::Op(op @ (Op::WrapAdd | Op::WrapMul), _) if modulus.is_none() => op.clone(),
            _ => return None,
        };
        let fold = Fold { place: place.clone(), op, modulus, subtracts: false, path: Path::of(place)? };
        let (joined, subtracted) = fold.terms(without_conversion(value));
        let uses = |terms: &[&Expr]| terms.iter().filter(|term| fold.is_place(term)).count();
        (uses(&joined) == 1 && uses(&subtracted) == 0).then(|| Fold { subtracts: !subtracted.is_empty(), ..fold })
    }

    pub fn cell(&self) -> LocalId {
        self.path.0
    }

    pub fn is_place(&self, expr: &Expr) -> bool {
        Path::of(expr).is_some_and(|path| path == self.path)
    }

    /// What `step` writes, if it is one of this fold's writes.
    pub fn written_by<'s>(&self, step: &'s Step) -> Option<&'s Expr> {
        match &step.kind {
            StepKind::Set { place, value } if self.is_place(place) => Some(without_conversion(value)),
            _ => None,
        }
    }

    /// The operands of the sum or product in `value`, and what is subtracted from a part of it that holds the field.
    fn terms<'e>(&self, value: &'e Expr) -> (Vec<&'e Expr>, Vec<&'e Expr>) {
        let (mut joined, mut subtracted) = (Vec::new(), Vec::new());
        let mut pending = vec![if self.modulus.is_some() { &value.operands()[0] } else { value }];
        while let Some(expr) = pending.pop() {
            match (&self.op, &expr.kind) {
                _ if self.combines(expr) => pending.extend(expr.operands().iter().rev()),
                (Op::Add, ExprKind::Op(Op::Sub, sides)) if sides[0].any(&mut |part| self.is_place(part)) => {
                    pending.push(&sides[0]);
                    subtracted.push(&sides[1]);
                }
                _ => joined.push(expr),
            }
        }
        (joined, subtracted)
    }

    fn has_form_of(&self, other: &Fold) -> bool {
        discriminant(&self.op) == discriminant(&other.op)
            && match (&self.modulus, &other.modulus) {
                (Some(a), Some(b)) => are_equal(a, b),
                (a, b) => a.is_none() && b.is_none(),
            }
    }

    /// Why the results of chunks cannot be joined.
    pub fn obstacle(&self) -> Option<&'static str> {
        match (&self.place.ty, &self.modulus) {
            (ty, modulus) if !ty.is_number() || modulus.as_ref().is_some_and(|modulus| modulus.ty != *ty) => {
                Some("a fold has a Rust type")
            }
            (Type::Int(int), Some(_)) if int.bits > 64 => Some("no type holds the product of two 128-bit remainders"),
            (ty, modulus) if self.subtracts && (modulus.is_some() || !is_signed(ty)) => {
                Some("a chunk's part of a fold could fall below zero")
            }
            _ => None,
        }
    }

    /// A remainder keeps its sign, so it can be regrouped only while nothing is negative. Traps on a negative start,
    /// at the end of `before`, and on each negative term in `body`.
    pub fn guard_signs(&self, program: &mut Program, body: &mut Block, before: &mut Block) {
        if self.modulus.is_none() || self.subtracts || !is_signed(&self.place.ty) {
            return;
        }
        let guard = |value: Expr, what: &str| {
            let trap = Step::trap(&format!("a `[parallel]for` folds a negative {what} under `@rem`"), value.span);
            let zero = number(0, &value);
            Step::branch(value.binary(Op::Compare(Comparison::Lt), zero), vec![trap], Block::new())
        };
        before.push(guard(self.place.clone(), "start"));
        replace_steps(body, &mut |mut step, block| {
            if self.written_by(&step).is_some()
                && let StepKind::Set { value, .. } = &mut step.kind
                && !value.ty.is_opaque()
                && matches!(value.kind, ExprKind::Op(Op::Rem, _))
            {
                self.each_term(&mut value.operands_mut()[0], &mut |term| {
                    *term = program.keep("term", term.clone(), block);
                    block.push(guard(term.clone(), "term"));
                });
            }
            block.push(step);
        });
    }

    fn each_term(&self, expr: &mut Expr, visit: &mut impl FnMut(&mut Expr)) {
        if self.combines(expr) {
            expr.operands_mut().iter_mut().for_each(|operand| self.each_term(operand, visit));
        } else if !self.is_place(expr) {
            visit(expr);
        }
    }

    fn combines(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Op(op, _) if discriminant(op) == discriminant(&self.op))
    }
}

fn is_signed(ty: &Type) -> bool {
    matches!(ty, Type::Int(int) if int.signed) || matches!(ty, Type::Float(_))
}

/// The `a` of `a - b - c`.
fn without_subtractions(mut value: &Expr) -> &Expr {
    while let ExprKind::Op(Op::Sub, operands) = &value.kind {
        value = &operands[0];
    }
    value
}

/// A sum with a Rust operand has a type that only rustc knows, and is converted to the field's.
fn without_conversion(value: &Expr) -> &Expr {
    match &value.kind {
        ExprKind::Op(Op::Convert, operands) if operands[0].ty.is_opaque() => &operands[0],
        _ => value,
    }
}

/// A constant with the type and the span of `like`.
pub fn number(value: u8, like: &Expr) -> Expr {
    let value = if matches!(like.ty, Type::Float(_)) { Value::Float(value.into()) } else { Value::Int(value.into()) };
    Expr::constant(value, like.ty.clone(), like.span)
}

/// Whether the two are spelled alike.
fn are_equal(a: &Expr, b: &Expr) -> bool {
    let alike = match (&a.kind, &b.kind) {
        (ExprKind::Op(a, _), ExprKind::Op(b, _)) => format!("{a:?}") == format!("{b:?}"),
        (ExprKind::Host(a, _), ExprKind::Host(b, _)) => spelling(&a.parts) == spelling(&b.parts),
        (a, b) => format!("{a:?}") == format!("{b:?}"),
    };
    alike
        && a.operands().len() == b.operands().len()
        && a.operands().iter().zip(b.operands()).all(|(a, b)| are_equal(a, b))
}

fn spelling(parts: &[crate::ir::HostPart]) -> String {
    use crate::ir::HostPart;
    let part = |part: &HostPart| match part {
        HostPart::Tokens(tokens) | HostPart::Leaving(tokens) => tokens.to_string(),
        HostPart::Value(operand) | HostPart::Place(operand) | HostPart::Try(operand, _) => format!("${operand}"),
        HostPart::Runtime => "koru".into(),
        HostPart::Group(_, _, inner) => format!("({})", spelling(inner)),
    };
    parts.iter().map(part).collect()
}
