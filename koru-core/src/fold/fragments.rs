//! A fragment that reaches run time is just its text and its line, so it becomes a record of those two.

use std::rc::Rc;

use super::{Failed, Failure, is_comptime};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Body, Contract, Ending, Expr, ExprKind, Field, Linkage, Op, Program, Record, Step, StepKind, TorId, Type, Value,
    any_step, each_expr_mut, each_step_mut,
};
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
    let takers: Vec<_> = run_time.iter().copied().filter(|&tor| takes_syntax(program, tor)).collect();
    let written: Vec<_> = takers.iter().map(|&tor| (tor, program[tor].contract.clone())).collect();
    for tor in run_time {
        retype_contract(Rc::make_mut(&mut program[tor].contract));
        program
            .rewrite(tor, |_, flow| each_expr_mut(&mut flow.steps, &mut |expr| rewrite(expr, quotes, sources, faults)));
    }
    if !written.is_empty() {
        written.iter().for_each(|(tor, contract)| name_records(program, *tor, contract));
        program.tor_ids().for_each(|tor| convert_arguments(program, tor));
    }
}

/// Whether `tor` has fragment parameters, and may be called from another block.
fn takes_syntax(program: &Program, tor: TorId) -> bool {
    let entry = &program[tor];
    (program.main.is_none() || program[entry.module].foreign)
        && program[program[entry.declared].module].name == "main"
        && entry.contract.params.iter().any(|param| matches!(param.slot.ty, Type::Fragment(_)))
}

/// Gives each fragment parameter a struct in the tor's Rust module, such as `trace::ExprSyntax`, and exports the tor.
fn name_records(program: &mut Program, tor: TorId, written: &Contract) {
    let (declared, mut contract) = (program[tor].declared, Contract::clone(&program[tor].contract));
    for (param, written) in contract.params.iter_mut().zip(&written.params) {
        if let (Type::Fragment(_), Type::Record(shared)) = (&written.slot.ty, &param.slot.ty) {
            let name: Rc<str> = format!("{}Syntax", param.name.camel()).into();
            let record = Rc::new(Record { fields: shared.fields.clone(), home: Some((declared, name.clone())) });
            contract.records.push((name, record.clone()));
            param.slot.ty = Type::Record(record);
        }
    }
    program.rewrite(tor, |program, flow| {
        for (local, param) in flow.params.iter_mut().zip(&contract.params) {
            if program[*local].ty != param.slot.ty {
                let (given, shared) = (program.local(param.name.clone(), param.slot.ty.clone()), &program[*local].ty);
                flow.steps.insert(0, Step::bind(*local, program.read(given, flow.span).converted(shared)));
                *local = given;
            }
        }
    });
    let is_unfolded =
        program[tor].flow().is_some_and(|flow| any_step(&flow.steps, |step| super::is_evaluated(program, step)));
    let entry = &mut program[tor];
    entry.contract = Rc::new(contract);
    if matches!(entry.linkage, Linkage::Internal)
        && tor == declared
        && !is_unfolded
        && !matches!(entry.body, Body::Missing)
    {
        entry.linkage = Linkage::Exported;
    }
}

fn convert_arguments(program: &mut Program, tor: TorId) {
    program.rewrite(tor, |program, flow| {
        each_step_mut(&mut flow.steps, &mut |step| {
            if let StepKind::Call(call) = &mut step.kind
                && let Some(callee) = call.tor()
            {
                for arg in &mut call.args {
                    let ty = &program[callee].contract.params[arg.param].slot.ty;
                    if matches!(ty, Type::Record(_)) && ty.same(&arg.value.ty) {
                        arg.value = arg.value.clone().converted(ty);
                    }
                }
            }
        });
    });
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
