//! The values of `Transition`, `Profile` and `Audit`. The clock is read and the text is built only where they are used.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use quote::quote;

use crate::hygiene::each_mention;
use crate::ir::{
    Block, Call, Callee, Event, Expr, ExprKind, Flow, Format, LocalId, Op, Program, Record, Sees, Sink, StepKind,
    TorId, Transition, Type, each_expr, each_step,
};
use crate::name::Name;
use crate::source::Span;

pub struct Describer {
    /// By observer.
    metatypes: Vec<Option<Metatype>>,
    clock: Option<TorId>,
}

struct Metatype {
    record: Rc<Record>,
    /// The keys of the fields that the observer may read.
    used: HashSet<Rc<str>>,
}

impl Describer {
    pub fn new(program: &Program) -> Describer {
        let metatype = |observer: &crate::ir::Observer| {
            let flow = program[observer.body].flow().filter(|_| !matches!(observer.sees, Sees::One(_)))?;
            let Type::Record(record) = &program[*flow.params.first()?].ty else { return None };
            Some(Metatype { record: record.clone(), used: used_fields(program, flow, record) })
        };
        Describer { metatypes: program.observers.iter().map(metatype).collect(), clock: None }
    }

    pub fn reads_destination(&self, observer: usize) -> bool {
        self.metatypes[observer].as_ref().is_some_and(|metatype| metatype.used.contains("destination"))
    }

    /// The record that `observer` gets. The steps that it needs go to `out`.
    pub fn describe(
        &mut self,
        program: &mut Program,
        observer: usize,
        transition: &Transition,
        span: Span,
        out: &mut Block,
    ) -> Expr {
        let Some(Metatype { record, used }) = &self.metatypes[observer] else { return Expr::error(span) };
        let mut values = Vec::new();
        for field in &record.fields {
            values.push(match (&*field.name.key, used.contains(&field.name.key)) {
                ("timestamp_ns", false) => Expr::int(0, Type::I64, span),
                ("timestamp_ns", true) => {
                    let code = quote!(koru::__private::time::epoch_ns());
                    let clock =
                        *self.clock.get_or_insert_with(|| program.service("epoch-ns", Vec::new(), Type::I64, code));
                    let (mut call, now) =
                        (Call::new(Callee::Tor(clock), Vec::new()), program.temporary("now", Type::I64, span));
                    call.then.result = Some(now);
                    out.push(call.at(span));
                    program.read(now, span)
                }
                ("source", true) => Expr::text(&program.full_name(transition.source), span),
                ("branch", true) => Expr::text(&branch_name(program, transition), span),
                ("destination", true) => {
                    Expr::text(&transition.destination.map(|tor| program.full_name(tor)).unwrap_or_default(), span)
                }
                ("payload", true) => payload_text(program, transition.payload.as_ref(), span, out),
                _ => Expr::text("", span),
            });
        }
        Expr::op(Op::Record((0..values.len()).collect()), values, Type::Record(record.clone()), span)
    }
}

fn branch_name(program: &Program, transition: &Transition) -> String {
    let contract = &program[transition.source].contract;
    match transition.event {
        Event::Terminal(at) => contract.ending.branches[at].name.dashed(),
        Event::Pulse(at) => contract.effects[at].pulse.name.dashed(),
        Event::Return => if contract.ending.result.is_some() { "result" } else { "done" }.into(),
    }
}

fn payload_text(program: &mut Program, payload: Option<&Expr>, span: Span, out: &mut Block) -> Expr {
    let mut pieces = Vec::new();
    match payload {
        None => return Expr::text("", span),
        Some(text) if matches!(text.ty, Type::Text(_)) => return text.clone().converted(&Type::LENT_TEXT),
        Some(payload) => spell(payload.clone(), &mut pieces),
    }
    if let [only @ Expr { ty: Type::Text(_), .. }] = &pieces[..] {
        return only.clone();
    }
    let text = program.temporary("payload", Type::OWNED_TEXT, span);
    let body = pieces.into_iter().map(|value| StepKind::Put { value, format: Format::default() }.at(span)).collect();
    out.push(StepKind::Print { sink: Sink::Text(text), body }.at(span));
    program.read(text, span).converted(&Type::LENT_TEXT)
}

fn spell(value: Expr, pieces: &mut Vec<Expr>) {
    let span = value.span;
    match &value.ty {
        Type::Bool | Type::Int(_) | Type::Float(_) | Type::Text(_) => pieces.push(value),
        Type::Record(record) if record.fields.is_empty() => pieces.push(Expr::text("{}", span)),
        Type::Record(record) => {
            for (at, field) in record.fields.iter().enumerate() {
                pieces.push(Expr::text(&format!("{} {}: ", if at == 0 { "{" } else { "," }, field.name), span));
                spell(value.clone().field(at), pieces);
            }
            pieces.push(Expr::text(" }", span));
        }
        _ => pieces.push(Expr::text("?", span)),
    }
}

/// The fields of its one parameter that `flow` may read: all, if it does anything with the whole but bind it.
fn used_fields(program: &Program, flow: &Flow, record: &Record) -> HashSet<Rc<str>> {
    // For each name of the whole record: its reads, less those that only bind it or take a field.
    let mut wholes: HashMap<LocalId, isize> = flow.params.iter().map(|&param| (param, 0)).collect();
    each_step(&flow.steps, &mut |step| {
        if let StepKind::Let { local, value } = &step.kind
            && let Some(reads) = value.as_local().and_then(|whole| wholes.get_mut(&whole))
        {
            *reads -= 1;
            wholes.insert(*local, 0);
        }
    });
    let mut used = HashSet::new();
    each_expr(&flow.steps, &mut |expr| match &expr.kind {
        ExprKind::Local(local) => _ = wholes.entry(*local).and_modify(|reads| *reads += 1),
        ExprKind::Op(Op::Field(at), operands) => {
            if let Some(reads) = operands[0].as_local().and_then(|whole| wholes.get_mut(&whole)) {
                *reads -= 1;
                used.insert(record.fields[*at].name.key.clone());
            }
        }
        ExprKind::Host(code, _) => each_mention(&code.parts, &mut |word, field| {
            for (_, reads) in wholes.iter_mut().filter(|(whole, _)| program[**whole].name.is(word)) {
                match field.and_then(|field| record.position(&Name::new(&field.to_string(), expr.span))) {
                    Some(at) => _ = used.insert(record.fields[at].name.key.clone()),
                    None => *reads += 1,
                }
            }
        }),
        _ => {}
    });
    if wholes.values().any(|&reads| reads > 0) {
        used.extend(record.fields.iter().map(|field| field.name.key.clone()));
    }
    used
}
