//! A fragment that reaches run time is just its text and its line, so it becomes a record of those two.

use std::rc::Rc;

use super::{Failed, Failure, is_comptime};
use crate::diagnostic::Diagnostic;
use crate::ir::{Contract, Ending, Expr, ExprKind, Field, Op, Program, Record, Type, Value, each_expr_mut};
use crate::lower::Quotes;
use crate::name::Name;
use crate::source::{Sources, Span};

const TEXT: usize = 0;
const LINE: usize = 1;

pub fn to_records(program: &mut Program, quotes: &Quotes, sources: &Sources, faults: &mut Vec<Diagnostic>) {
    let run_time: Vec<_> = program.tor_ids().filter(|&tor| !is_comptime(program, tor)).collect();
    if quotes.is_empty()
        && !run_time.iter().any(|&tor| program[tor].contract.params.iter().any(|param| has_fragment(&param.slot.ty)))
    {
        return;
    }
    program.locals.iter_mut().for_each(|local| retype(&mut local.ty));
    for tor in run_time {
        retype_contract(Rc::make_mut(&mut program[tor].contract));
        program
            .rewrite(tor, |_, flow| each_expr_mut(&mut flow.steps, &mut |expr| rewrite(expr, quotes, sources, faults)));
    }
}

fn rewrite(expr: &mut Expr, quotes: &Quotes, sources: &Sources, faults: &mut Vec<Diagnostic>) {
    match &mut expr.kind {
        ExprKind::Const(value) if has_fragment(&expr.ty) => match record_value(value, quotes, sources) {
            Some(record) => *value = record,
            None => faults.push(
                Failed { failure: Failure::FragmentText, step: expr.span }.diagnostic("this argument", expr.span),
            ),
        },
        ExprKind::Op(Op::FragmentText, operands) => *expr = operands.remove(0).field(TEXT).converted(&expr.ty),
        ExprKind::Op(Op::FragmentLine, operands) => *expr = operands.remove(0).field(LINE),
        _ => {}
    }
    retype(&mut expr.ty);
}

fn record_value(value: &Value, quotes: &Quotes, sources: &Sources) -> Option<Value> {
    Some(Value::list(match value {
        Value::Fragment(fragment) => {
            vec![Value::Text(quotes.text(fragment)?.into()), Value::Int(quotes.line(fragment, sources).into())]
        }
        Value::List(items) => items.iter().map(|item| record_value(item, quotes, sources)).collect::<Option<_>>()?,
        _ => return Some(value.clone()),
    }))
}

fn has_fragment(ty: &Type) -> bool {
    ty.any(&|part| matches!(part, Type::Fragment(_)))
}

fn retype(ty: &mut Type) {
    if !has_fragment(ty) {
        return;
    }
    match ty {
        Type::Record(record) => retype_record(record),
        Type::Slice(inner, _)
        | Type::Array(inner, _)
        | Type::Optional(inner)
        | Type::Buffer(inner)
        | Type::Source(inner) => {
            retype(Rc::make_mut(inner));
        }
        _ => {
            let field = |name, ty| Field::new(Name::new(name, Span::default()), ty);
            *ty = Type::record(vec![field("text", Type::OWNED_TEXT), field("line", Type::I64)]);
        }
    }
}

fn retype_record(record: &mut Rc<Record>) {
    let mut fields = record.fields.clone();
    fields.iter_mut().for_each(|field| retype(&mut field.ty));
    *record = Rc::new(Record { fields, home: record.home.clone() });
}

fn retype_contract(contract: &mut Contract) {
    fn retype_ending(ending: &mut Ending) {
        let payloads = ending.branches.iter_mut().flat_map(|branch| &mut branch.payload);
        payloads.chain(&mut ending.result).for_each(|slot| retype(&mut slot.ty));
    }
    contract.params.iter_mut().for_each(|param| retype(&mut param.slot.ty));
    for effect in &mut contract.effects {
        effect.pulse.payload.iter_mut().for_each(|slot| retype(&mut slot.ty));
        retype_ending(&mut effect.resume);
    }
    retype_ending(&mut contract.ending);
    contract.records.iter_mut().for_each(|(_, record)| retype_record(record));
}
