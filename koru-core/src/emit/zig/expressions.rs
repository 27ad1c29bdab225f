//! Expressions. Each only borrows: what it makes is held by a variable that is declared before its statement.
//!
//! ```text
//! (a ++ b).len        var held: ?koru.Text = null;
//!                     defer cx.release(&held);
//!                     ... cx.hold(&held, cx.concat(a, b)).*.len
//! ```
//!
//! So a fault in the middle of an expression leaks nothing.

use super::code::{Term, braces, quoted};
use super::frame::Variable;
use super::services::Service;
use super::types::is_counted;
use super::{Emitter, names};
use crate::ir::{Comparison, Expr, ExprKind, Hold, Op, Type, Value};

impl Emitter<'_> {
    /// `value`, where Zig knows which type it expects.
    pub(super) fn loose(&mut self, value: &Expr) -> Term {
        match &value.kind {
            ExprKind::Const(constant) => self.literal(constant, &value.ty),
            ExprKind::Op(Op::If, operands) => {
                Term::conditional(&self.expr(&operands[0]), &self.loose(&operands[1]), &self.loose(&operands[2]))
            }
            ExprKind::Op(Op::Repeat, operands) => Term::atom(format!("@splat({})", self.loose(&operands[0]))),
            ExprKind::Op(Op::Empty, _) => Term::atom(if matches!(value.ty, Type::Table(_)) { "null" } else { ".{}" }),
            _ => self.expr(value),
        }
    }

    /// `value`, with a reference of its own that the statement must store.
    pub(super) fn owned(&mut self, value: &Expr) -> Term {
        match &value.kind {
            _ if !is_counted(&value.ty) => self.loose(value),
            ExprKind::Const(_) | ExprKind::Op(Op::Empty, _) => self.loose(value),
            ExprKind::Op(op, operands) if self.makes(value) => self.make(op, operands, &value.ty),
            _ => {
                let borrowed = self.expr(value);
                self.runtime(format!("retain({borrowed})"))
            }
        }
    }

    pub(super) fn expr(&mut self, value: &Expr) -> Term {
        match &value.kind {
            ExprKind::Const(constant) => self.typed_literal(constant, &value.ty),
            ExprKind::Local(local) => self.read(Variable::Local(*local)),
            ExprKind::Global(global) => {
                self.read(Variable::State).suffixed(&format!(".{}", self.globals[global.0 as usize]))
            }
            ExprKind::Present(effect) => self.presence(*effect),
            ExprKind::Op(Op::Vectorizes, _) => Term::atom("koru.vectorizes"),
            ExprKind::Op(op, operands) if self.makes(value) => {
                let made = self.make(op, operands, &value.ty);
                self.hold(&made, &value.ty)
            }
            ExprKind::Op(Op::If | Op::Repeat | Op::Empty, _) => {
                let loose = self.loose(value);
                self.typed(&value.ty, &loose)
            }
            ExprKind::Op(op, operands) => self.operation(op, operands, &value.ty),
            ExprKind::Host(..) => Term::atom("@compileError(\"Rust cannot run in Zig\")"),
        }
    }

    /// Whether evaluating `value` gives a reference that somebody must release.
    pub(super) fn makes(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Op(Op::Concat | Op::Drain, _) => true,
            ExprKind::Op(Op::Convert, operands) => {
                is_counted(&value.ty) && !keeps_representation(&operands[0].ty, &value.ty)
            }
            _ => false,
        }
    }

    fn make(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> Term {
        let first = &operands[0];
        let call = match (op, &first.ty) {
            (Op::Drain, _) => return Term::atom(format!("koru.drain({})", self.place(first).address())),
            (Op::Concat, _) => format!("concat({}, {})", self.view(first), self.view(&operands[1])),
            (_, Type::Handle(_)) => {
                let handle = self.expr(first);
                return self.ask_rust(Service::HandleText(first.ty.clone()), ty, vec![handle]);
            }
            _ if ty.borrows() => format!("convert({}, {})", self.ty(ty), self.lasting(first)),
            _ => format!("convert({}, {})", self.ty(ty), self.expr(first)),
        };
        self.runtime(call)
    }

    fn hold(&mut self, owned: &Term, ty: &Type) -> Term {
        let (name, spelled) = (self.locals.local("held"), self.ty(ty));
        self.frame.line(format!("var {name}: ?{spelled} = null;"));
        if is_counted(ty) {
            self.release_later(&name);
        }
        self.runtime(format!("hold(&{name}, {owned})")).suffixed(".*")
    }

    /// `value`, to be pointed into. It is a copy if something writes the original while the pointer lives.
    pub(super) fn lasting(&mut self, value: &Expr) -> Term {
        if !self.facts.may_change(self.program, value, self.reach) {
            return self.expr(value);
        }
        let copy = self.owned(value);
        self.hold(&copy, &value.ty)
    }

    /// The items of a text, slice, array or buffer, for an operation that is done with them at once.
    pub(super) fn view(&mut self, value: &Expr) -> Term {
        match &value.kind {
            ExprKind::Const(Value::Text(text)) => Term::atom(quoted(text)),
            ExprKind::Op(Op::Convert, operands) if operands[0].ty.element().is_some() => self.view(&operands[0]),
            _ => items_of(&self.expr(value), &value.ty),
        }
    }

    /// The target of a write.
    pub(super) fn place(&mut self, place: &Expr) -> Term {
        match &place.kind {
            ExprKind::Local(local) => self.write(Variable::Local(*local)),
            ExprKind::Op(Op::Field(index), operands) => field(&self.place(&operands[0]), &operands[0].ty, *index),
            ExprKind::Op(Op::Index, operands) => {
                let (whole, index) = (self.place(&operands[0]).address(), self.loose(&operands[1]));
                let method = if matches!(operands[0].ty, Type::Array(..)) { "at" } else { "edit" };
                self.attempt(format!("{method}({whole}, {index})")).suffixed(".*")
            }
            _ => self.expr(place),
        }
    }

    fn operation(&mut self, op: &Op, operands: &[Expr], ty: &Type) -> Term {
        match (op, operands) {
            (Op::Compare(comparison), [left, right]) => self.comparison(*comparison, left, right),
            (Op::And, [left, right]) => Term::binary(&self.expr(left), "and", &self.expr(right)),
            (Op::Or, [left, right]) => Term::binary(&self.expr(left), "or", &self.expr(right)),
            (Op::OrElse, [left, right]) => Term::binary(&self.expr(left), "orelse", &self.expr(right)),
            (Op::Select, [condition, a, b]) => Term::atom(format!(
                "koru.select({}, {}, {}, {})",
                self.ty(ty),
                self.expr(condition),
                self.loose(a),
                self.loose(b)
            )),
            (Op::Convert, [value]) => self.conversion(value, ty),
            (Op::Stated(_) | Op::Opaque, [value]) => self.expr(value),
            (Op::Len, [whole]) => self.length(whole),
            (Op::Index, [whole, index]) => {
                let arguments = format!("{}, {}", self.view(whole), self.loose(index));
                if ty.is_scalar() {
                    self.attempt(format!("get({arguments})"))
                } else {
                    self.attempt(format!("at({arguments})")).suffixed(".*")
                }
            }
            (Op::Within(message), [index, bound]) => {
                let arguments = format!("{}, {}, {}", self.expr(index), self.loose(bound), quoted(message));
                self.attempt(format!("within({arguments})"))
            }
            (Op::Locate, [handle, positions, handles]) => Term::atom(format!(
                "koru.locate({}, {}, {})",
                self.loose(handle),
                self.view(positions),
                self.view(handles)
            )),
            (Op::Slice, [whole, start, end @ ..]) => self.part(whole, start, end.first(), ty),
            (Op::Field(index), [record]) => field(&self.expr(record), &record.ty, *index),
            (Op::Unwrap, [optional]) => {
                let optional = self.expr(optional);
                self.attempt(format!("unwrap({optional})"))
            }
            (Op::Record(places), _) => {
                let fields: Vec<_> = places
                    .iter()
                    .zip(operands)
                    .map(|(&place, value)| format!(".{} = {}", field_name(ty, place), self.loose(value)))
                    .collect();
                Term::prefixed(self.ty(ty) + &braces(fields))
            }
            (Op::Array, _) => Term::prefixed(self.ty(ty) + &braces(operands.iter().map(|item| self.loose(item)))),
            (Op::Find, [table, key]) => {
                let (whole, (key, wanted)) = (self.expr(table), self.lent(key));
                self.ask_rust(Service::Find { table: table.ty.clone(), key }, ty, vec![whole, wanted])
            }
            _ => self.arithmetic(op, operands, ty),
        }
    }

    fn length(&mut self, whole: &Expr) -> Term {
        if matches!(whole.ty, Type::Table(_)) {
            let table = self.expr(whole);
            return self.ask_rust(Service::TableLength(whole.ty.clone()), &Type::USIZE, vec![table]);
        }
        self.view(whole).suffixed(".len")
    }

    /// A conversion that makes nothing new.
    fn conversion(&mut self, value: &Expr, to: &Type) -> Term {
        if keeps_representation(&value.ty, to) {
            let same = self.loose(value);
            return self.typed(to, &same);
        }
        let source = if to.borrows() { self.lasting(value) } else { self.expr(value) };
        match &value.ty {
            Type::Array(..) if matches!(to, Type::Slice(..)) => self.typed(to, &source.address()),
            Type::Text(_) | Type::Slice(..) | Type::Buffer(_) if to.element().is_some() => items_of(&source, &value.ty),
            _ => {
                let to = self.ty(to);
                self.runtime(format!("convert({to}, {source})"))
            }
        }
    }

    fn part(&mut self, whole: &Expr, start: &Expr, end: Option<&Expr>, ty: &Type) -> Term {
        let method = if matches!(ty, Type::Text(_)) { "substring" } else { "slice" };
        let whole = if is_counted(ty) { self.expr(whole) } else { self.conversion(whole, ty) };
        let (start, end) = (self.loose(start), end.map_or(Term::atom("null"), |end| self.loose(end)));
        self.attempt(format!("{method}({whole}, {start}, {end})"))
    }

    fn comparison(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Term {
        let is_null = |value: &Expr| matches!(value.kind, ExprKind::Const(Value::Null));
        if is_null(left) && !is_null(right) {
            return self.comparison(comparison, right, left);
        }
        let is_equality = matches!(comparison, Comparison::Eq | Comparison::Ne);
        if left.ty.is_number() && right.ty.is_number()
            || is_equality && (left.ty == Type::Bool && right.ty == Type::Bool || is_null(right))
        {
            let (left, right) = self.pair(left, right);
            return Term::binary(&left, comparison.symbol(), &right);
        }
        let operands = format!("{}, {}", self.expr(left), self.expr(right));
        let ordered = |operator: &str, order: &str| {
            Term::binary(&Term::atom(format!("koru.order({operands})")), operator, &Term::atom(order))
        };
        match comparison {
            Comparison::Eq => Term::atom(format!("koru.equal({operands})")),
            Comparison::Ne => Term::prefixed(format!("!koru.equal({operands})")),
            Comparison::Lt => ordered("==", ".lt"),
            Comparison::Le => ordered("!=", ".gt"),
            Comparison::Gt => ordered("==", ".gt"),
            Comparison::Ge => ordered("!=", ".lt"),
        }
    }

    /// The operands of a Zig operator, of which a literal takes its type from the other.
    pub(super) fn pair(&mut self, left: &Expr, right: &Expr) -> (Term, Term) {
        let is_bare = |value: &Expr| match &value.kind {
            ExprKind::Const(Value::Float(real)) => real.is_finite(),
            ExprKind::Const(_) => true,
            _ => false,
        };
        let left =
            if is_bare(left) && !matches!(right.kind, ExprKind::Const(_)) { self.loose(left) } else { self.expr(left) };
        (left, if is_bare(right) { self.loose(right) } else { self.expr(right) })
    }
}

/// Whether Zig itself coerces a `from` to a `to`.
fn keeps_representation(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::Buffer(_), Type::Slice(_, Hold::Owned)) | (Type::Slice(_, Hold::Owned), Type::Buffer(_)) => true,
        (_, Type::Optional(inner)) if **inner == *from => true,
        _ => from == to,
    }
}

/// A slice, or a pointer to an array.
pub fn items_of(value: &Term, ty: &Type) -> Term {
    match ty {
        Type::Array(..) => value.address(),
        Type::Text(Hold::Lent) | Type::Slice(_, Hold::Lent) => value.clone(),
        _ => value.suffixed(".items()"),
    }
}

fn field(record: &Term, ty: &Type, index: usize) -> Term {
    record.suffixed(&format!(".{}", field_name(ty, index)))
}

fn field_name(ty: &Type, index: usize) -> String {
    if let Type::Record(record) = ty { names::exact(&record.fields[index].name) } else { index.to_string() }
}
