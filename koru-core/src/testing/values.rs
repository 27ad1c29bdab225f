//! Steps that read values from the program's arguments, and steps that spell values out.

use std::rc::Rc;

use quote::quote;

use crate::ir::{
    Block, Call, Callee, Change, Comparison, Expr, Format, Int, Op, Over, Program, Step, StepKind, TorId, Type, Value,
};
use crate::source::Span;

/// A value with more parts than this does not fit on a command line.
const MOST_PARTS: usize = 1024;

/// Whether values of `ty` can be made and compared.
pub fn is_plain(ty: &Type) -> bool {
    fn parts(ty: &Type) -> Option<usize> {
        match ty {
            Type::Bool | Type::Int(_) | Type::Float(_) | Type::Text(_) => Some(1),
            Type::Slice(inner, _) => parts(inner).filter(|_| !inner.borrows()),
            Type::Optional(inner) => parts(inner),
            Type::Array(inner, len) => parts(inner)?.checked_mul(*len),
            Type::Record(record) => {
                let stateless = record.fields.iter().map(|field| field.states.is_none().then(|| parts(&field.ty))?);
                stateless.into_iter().try_fold(0usize, |sum, parts| sum.checked_add(parts?))
            }
            _ => None,
        }
    }
    parts(ty).is_some_and(|parts| parts <= MOST_PARTS)
}

/// Reads arguments in turn. A float is its bits, a slice starts with its length, and an optional with whether it is
/// full, after which comes a content even if it is not.
pub struct Reader {
    integer: TorId,
    text: TorId,
    /// The position of the next argument.
    at: Expr,
    span: Span,
}

const I128: Type = Type::Int(Int::fixed(true, 128));

impl Reader {
    pub fn new(program: &mut Program, span: Span, out: &mut Block) -> Reader {
        let word = quote!(koru::__private::arguments::get(at).expect("`koru test` passes every argument"));
        let mut service = |name, ty, code| program.service(name, vec![("at", Type::USIZE)], ty, code);
        let integer = service("integer-argument", I128, quote!(#word.parse().expect("`koru test` passes a number")));
        let text = service("text-argument", Type::OWNED_TEXT, word);
        Reader { integer, text, at: program.keep("at", Expr::int(1, Type::USIZE, span), out), span }
    }

    /// An expression that reads the value, which lives to the end of `out`.
    pub fn value(&self, program: &mut Program, ty: &Type, out: &mut Block) -> Expr {
        self.owned(program, ty, out).converted(ty)
    }

    fn owned(&self, program: &mut Program, ty: &Type, out: &mut Block) -> Expr {
        let span = self.span;
        let value = match ty {
            Type::Text(_) => self.next(program, self.text, Type::OWNED_TEXT, out),
            Type::Int(_) => self.next(program, self.integer, I128, out).unary(Op::Cast, ty.clone()),
            Type::Bool => self
                .next(program, self.integer, I128, out)
                .binary(Op::Compare(Comparison::Ne), Expr::int(0, I128, span)),
            Type::Float(_) => {
                let bits = self.next(program, self.integer, I128, out);
                let code = quote!(::core::primitive::f64::from_bits(bits as u64));
                let float = program.service("float-of-bits", vec![("bits", I128)], Type::F64, code);
                result_of(program, float, bits, Type::F64, out).converted(ty)
            }
            Type::Record(record) => {
                let fields: Vec<_> = record.fields.iter().map(|field| self.value(program, &field.ty, out)).collect();
                Expr::op(Op::Record((0..fields.len()).collect()), fields, ty.clone(), span)
            }
            Type::Array(inner, len) => {
                Expr::op(Op::Array, (0..*len).map(|_| self.value(program, inner, out)).collect(), ty.clone(), span)
            }
            Type::Optional(inner) => {
                let (is_full, content) = (self.value(program, &Type::Bool, out), self.value(program, inner, out));
                let null = Expr::constant(Value::Null, ty.clone(), span);
                Expr::op(Op::If, vec![is_full, content.converted(ty), null], ty.clone(), span)
            }
            Type::Slice(inner, _) => {
                let count = self.owned(program, &Type::USIZE, out);
                return self.items(program, inner, count, out);
            }
            _ => unreachable!("a `{ty}` is not plain"),
        };
        program.keep("input", value, out)
    }

    fn items(&self, program: &mut Program, ty: &Type, count: Expr, out: &mut Block) -> Expr {
        let (span, mut body) = (self.span, Block::new());
        let item = self.value(program, ty, &mut body);
        let empty = Expr::op(Op::Empty, Vec::new(), Type::Buffer(Rc::new(item.ty.clone())), span);
        let items = program.keep("items", empty, out);
        body.push(StepKind::Collect { place: items.clone(), change: Change::Push(item) }.at(span));
        let all = Over::Range(Expr::int(0, Type::USIZE, span), count);
        out.push(Step::each(program.temporary("_", Type::USIZE, span), all, body, span));
        items
    }

    fn next(&self, program: &mut Program, service: TorId, ty: Type, out: &mut Block) -> Expr {
        let value = result_of(program, service, self.at.clone(), ty, out);
        out.push(Step::set(self.at.clone(), self.at.clone().binary(Op::Add, Expr::int(1, Type::USIZE, self.span))));
        value
    }
}

fn result_of(program: &mut Program, service: TorId, argument: Expr, ty: Type, out: &mut Block) -> Expr {
    let span = argument.span;
    let (mut call, result) = (Call::new(Callee::Tor(service), vec![argument]), program.temporary("word", ty, span));
    call.then.result = Some(result);
    out.push(call.at(span));
    program.read(result, span)
}

pub fn put(value: Expr) -> Step {
    let span = value.span;
    StepKind::Put { value, format: Format::default() }.at(span)
}

/// Puts all of `value`, so that two values give one text only if they are equal.
pub fn spell(program: &mut Program, value: Expr, out: &mut Block) {
    let span = value.span;
    let text = |text: &str| put(Expr::text(text, span));
    match value.ty.clone() {
        Type::Text(_) => out.extend([text("\""), put(value), text("\"")]),
        Type::Optional(inner) => {
            let mut content = Block::new();
            spell(program, value.clone().unary(Op::Unwrap, (*inner).clone()), &mut content);
            let null = Expr::constant(Value::Null, value.ty.clone(), span);
            out.push(Step::branch(value.binary(Op::Compare(Comparison::Eq), null), vec![text("null")], content));
        }
        Type::Record(record) => {
            out.push(text("{"));
            for (at, field) in record.fields.iter().enumerate() {
                out.push(text(&format!("{} {}: ", if at == 0 { "" } else { "," }, field.name)));
                spell(program, value.clone().field(at), out);
            }
            out.push(text(" }"));
        }
        Type::Array(..) | Type::Slice(..) => {
            let (at, zero) = (program.temporary("at", Type::USIZE, span), Expr::int(0, Type::USIZE, span));
            let is_later = program.read(at, span).binary(Op::Compare(Comparison::Gt), zero.clone());
            let mut body = vec![Step::branch(is_later, vec![text(", ")], Block::new())];
            spell(program, value.clone().index(program.read(at, span)), &mut body);
            out.extend([
                text("["),
                Step::each(at, Over::Range(zero, value.unary(Op::Len, Type::USIZE)), body, span),
                text("]"),
            ]);
        }
        _ => out.push(put(value)),
    }
}
