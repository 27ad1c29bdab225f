//! A transform whose argument is the result of an evaluated call.
//!
//! ```text
//! std/comptime:read(path: "sizes.txt")
//! | ok text |> table(text)
//! ```
//!
//! Lowering needs the value of `text`, which only the fold of the lowered flow can give. So lowering leaves a
//! question in the place of such a call: an evaluated call of a tor without a body. The fold defers that call with
//! its arguments as literals, and the unit is lowered again with those answers.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::diagnostic::Diagnostic;
use crate::environment::Environment;
use crate::fold::{Failed, Failure, fold};
use crate::ir::{
    Arg, Block, Call, Callee, Contract, Expr, ExprKind, Param, Program, StepKind, TorId, Type, Value, each_step,
    evaluate,
};
use crate::lower::forms::Site;
use crate::lower::{Lowered, Lowerer};
use crate::source::{Sources, Span};

/// Names one call from one lowering to the next: where it and the transform around it are written, and how many
/// calls were met there before it.
type Key = (Place, usize);
type Place = [(PathBuf, u32); 2];

#[derive(Clone, Default)]
pub struct Answers {
    known: HashMap<Key, Vec<Value>>,
    met: HashMap<Place, usize>,
    questions: Vec<Question>,
    /// A transform generates a tap: as an earlier lowering found, and as this one has.
    pub(super) has_taps: bool,
    pub(super) found_taps: bool,
}

#[derive(Clone)]
struct Question {
    key: Key,
    /// The tor without a body, and the tor whose flow calls it.
    stand_in: TorId,
    asker: Option<TorId>,
}

/// Runs `lower` until it has no question that the fold can answer.
pub fn until_answered(
    environment: &dyn Environment,
    sources: &mut Sources,
    faults: &mut Vec<Diagnostic>,
    lower: impl Fn(Answers, &mut Sources, &mut Vec<Diagnostic>) -> (Lowered, Answers),
) -> Lowered {
    let (known, mut answers) = (faults.len(), Answers::default());
    loop {
        let (mut lowered, mut asked) = lower(answers, sources, faults);
        let is_sound = !lowered.incomplete && !faults.iter().any(Diagnostic::is_error);
        if !is_sound || !asked.found_taps && !asked.learn(&mut lowered, environment, sources, faults) {
            return lowered;
        }
        faults.truncate(known);
        answers = Answers { known: asked.known, has_taps: asked.has_taps || asked.found_taps, ..Answers::default() };
    }
}

impl Answers {
    /// Folds a copy of the program, and tells whether that answered a question. If not, it reports why.
    fn learn(
        &mut self,
        lowered: &mut Lowered,
        environment: &dyn Environment,
        sources: &Sources,
        faults: &mut Vec<Diagnostic>,
    ) -> bool {
        if self.questions.is_empty() {
            return false;
        }
        let (mut folded, mut found, known) = (lowered.program.clone(), Vec::new(), self.known.len());
        fold(&mut folded, &lowered.quotes, environment, sources, &mut found);
        let calls = calls_by_callee(&folded);
        for Question { key, stand_in, asker } in &self.questions {
            let literals = |call: &Call| {
                call.args.iter().map(|arg| evaluate(&arg.value, &|_| None).ok()).collect::<Option<Vec<_>>>()
            };
            // A question that is gone stood in a dropped arm.
            let Some(calls) = calls.get(stand_in) else { continue };
            match (&calls[..], literals(calls[0].1)) {
                ([(caller, _)], Some(values)) if Some(*caller) == *asker => _ = self.known.insert(key.clone(), values),
                _ => {
                    let (name, failure) = (&folded[*stand_in].name, Failure::NotStatic("an argument".into()));
                    found.push(Failed { failure, step: name.span }.diagnostic(&format!("`{name}`"), name.span));
                }
            }
        }
        if self.known.len() == known {
            faults.append(&mut found);
            lowered.program.wanted = folded.wanted;
        }
        self.known.len() > known
    }
}

fn calls_by_callee(program: &Program) -> HashMap<TorId, Vec<(TorId, &Call)>> {
    let mut calls: HashMap<_, Vec<_>> = HashMap::new();
    for (caller, flow) in program.tor_ids().filter_map(|tor| Some((tor, program[tor].flow()?))) {
        each_step(&flow.steps, &mut |step| {
            if let StepKind::Call(call) = &step.kind
                && let Some(callee) = call.tor()
            {
                calls.entry(callee).or_default().push((caller, &**call));
            }
        });
    }
    calls
}

impl Lowerer<'_> {
    /// `args` with a literal for each that reads a binding. `None` if those are not known yet, and asked for in `out`.
    pub(super) fn answered(
        &mut self,
        site: &Site<'_>,
        tor: TorId,
        mut args: Vec<Arg>,
        out: &mut Block,
    ) -> Option<Vec<Arg>> {
        let is_plain = |ty: &Type| !ty.any(&|part| matches!(part, Type::Fragment(_) | Type::Source(_) | Type::Error));
        let is_open = |value: &Expr| is_plain(&value.ty) && value.any(&mut |part| part.as_local().is_some());
        let open: Vec<_> = args.iter_mut().map(|arg| &mut arg.value).filter(|value| is_open(value)).collect();
        if open.is_empty() {
            return Some(args);
        }
        let span = site.span();
        let written = |span: Span| (self.sources.get(span.source).path.clone(), span.start);
        let place = [written(span), written(site.scope.expansion.as_ref().map_or(span, |expansion| expansion.call))];
        let answers = &mut self.state.fragments.answers;
        let key = (place.clone(), *answers.met.entry(place).and_modify(|count| *count += 1).or_default());
        if let Some(values) = answers.known.get(&key) {
            open.into_iter().zip(values).for_each(|(arg, value)| arg.kind = ExprKind::Const(value.clone()));
            return Some(args);
        }
        let name = crate::name::Name { span, ..self.program[tor].name.clone() };
        let params = open.iter().map(|value| Param::new(name.clone(), value.ty.clone())).collect();
        let stand_in =
            self.program.declare(name, site.scope.module, Rc::new(Contract { params, ..Contract::default() }));
        answers.questions.push(Question { key, stand_in, asker: self.state.current });
        let question = Call::new(Callee::Tor(stand_in), open.into_iter().map(|value| value.clone()).collect());
        out.push(StepKind::Comptime { body: vec![question.at(span)], steps: None }.at(span));
        None
    }
}
