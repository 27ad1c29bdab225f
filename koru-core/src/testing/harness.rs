//! The program that `koru test` runs. Its first argument is the number of a job: a test, or one variant of a tor.
//!
//! A variant gets its input from the other arguments, and writes each pulse and its outcome to standard error, between
//! [`Suite::OPEN`] and [`Suite::CLOSE`]. Each job is a process, so it has fresh stores, and may panic or never end.

use proc_macro2::TokenTree;

use super::values::{Reader, is_plain, put, spell};
use crate::fold::is_comptime;
use crate::ir::{
    self, Arm, Block, Body, Call, CallGraph, Callee, Case, Ending, Expr, ExprKind, Field, Op, ProcCode, Program,
    PulseArm, Sink, Slot, Step, StepKind, TorId, Type, Value, any_step, each_expr,
};
use crate::name::Name;
use crate::source::Span;

#[derive(Debug, Default)]
pub struct Suite {
    /// The name of each test. Its position is its job.
    pub tests: Vec<String>,
    pub comparisons: Vec<Comparison>,
}

/// A tor that has several variants.
#[derive(Debug)]
pub struct Comparison {
    pub tor: String,
    /// How to compare them, or why that cannot be done.
    pub plan: Result<Plan, String>,
}

#[derive(Debug)]
pub struct Plan {
    /// The name and the job of each.
    pub variants: Vec<(String, usize)>,
    /// The parameters, and then the answers to each effect that resumes, which are used in turn.
    pub inputs: Vec<Input>,
    /// The numbers and texts that the variants spell, near which they are likely to differ.
    pub literals: Vec<Value>,
}

#[derive(Debug)]
pub struct Input {
    pub name: String,
    pub ty: Type,
    /// The answers of an effect that has some. Each element of the input is then a record: a number that chooses one of
    /// them, modulo their count, and a payload for each that has one.
    pub answers: Vec<Name>,
}

impl Suite {
    pub const OPEN: char = '\x1e';
    pub const CLOSE: char = '\x1f';
}

/// How many answers an effect has before they repeat.
const ANSWERS: usize = 4;

/// Replaces the top-level flows of a whole program by the choice of a job.
pub fn build_harness(program: &mut Program) -> Suite {
    let Some(main) = program.main else { return Suite::default() };
    let (graph, span, mut suite) = (CallGraph::of(program), program[main].name.span, Suite::default());
    let (mut steps, mut jobs) = (Block::new(), Vec::new());
    let reader = Reader::new(program, span, &mut steps);
    let chosen = reader.value(program, &Type::USIZE, &mut steps);
    for test in std::mem::take(&mut program.tests) {
        jobs.push(vec![Call::new(Callee::Tor(test.tor), Vec::new()).at(span)]);
        suite.tests.push(test.name);
    }
    for variants in program.variants.clone() {
        let declared = program[variants[0].1].declared;
        let reached = graph.reachable(variants.iter().map(|(_, tor)| *tor), |_| true);
        let plan = obstacle(program, declared, &reached).map_or(Ok(()), Err).map(|()| {
            let numbered = variants.iter().zip(jobs.len()..).map(|((name, _), job)| (name.clone(), job)).collect();
            let inputs = inputs(program, declared);
            jobs.extend(variants.iter().map(|&(_, tor)| driver(program, &reader, tor, &inputs)));
            Plan { variants: numbered, inputs, literals: literals(program, &reached) }
        });
        suite.comparisons.push(Comparison { tor: program.full_name(declared), plan });
    }
    steps.push(choice(&chosen, jobs));
    program.rewrite(main, |_, flow| flow.steps = steps);
    suite
}

/// Runs the block whose position is `number`.
fn choice(number: &Expr, blocks: Vec<Block>) -> Step {
    let is = |at| number.clone().binary(Op::Compare(ir::Comparison::Eq), Expr::int(at, number.ty.clone(), number.span));
    let cases = blocks.into_iter().zip(0..).map(|(body, at)| Case { condition: is(at), body }).collect::<Vec<_>>();
    let unknown = Step::trap("there is no such choice", number.span);
    if cases.is_empty() { unknown } else { StepKind::If { cases, otherwise: vec![unknown] }.at(number.span) }
}

/// Why the variants of `tor`, which reach the tors in `reached`, cannot be compared.
fn obstacle(program: &Program, tor: TorId, reached: &[TorId]) -> Option<String> {
    let contract = &program[tor].contract;
    let is_hard = |slot: &&Slot| slot.states.is_some() || !is_plain(&slot.ty);
    fn slots(ending: &Ending) -> impl Iterator<Item = &Slot> {
        ending.result.iter().chain(ending.branches.iter().flat_map(|branch| &branch.payload))
    }
    let taken = contract.params.iter().map(|param| &param.slot);
    if let Some(slot) = taken.chain(contract.effects.iter().flat_map(|effect| slots(&effect.resume))).find(is_hard) {
        let state = if slot.states.is_some() { " in a given state" } else { "" };
        return Some(format!("cannot make a `{}`{state}", slot.ty));
    }
    let mut given = slots(&contract.ending).chain(contract.effects.iter().flat_map(|effect| &effect.pulse.payload));
    if let Some(slot) = given.find(|slot| !is_plain(&slot.ty)) {
        return Some(format!("cannot compare a `{}`", slot.ty));
    }
    let is_unfolded = |step: &Step| matches!(step.kind, StepKind::Comptime { .. });
    reached.iter().find_map(|&other| {
        let why = match &program[other].body {
            _ if is_comptime(program, other) => "runs only at compile time",
            Body::Flow(flow) if any_step(&flow.steps, is_unfolded) => "runs only at compile time",
            _ if program.is_library(other) && program[other].mark("outside").is_some() => {
                "uses input, a file or a clock"
            }
            Body::Missing => "has no implementation",
            _ => return None,
        };
        Some(format!("`{}` {why}", program.full_name(other)))
    })
}

fn inputs(program: &Program, tor: TorId) -> Vec<Input> {
    let contract = &program[tor].contract;
    let params = contract.params.iter().map(|param| Input {
        name: param.name.to_string(),
        ty: param.slot.ty.clone(),
        answers: Vec::new(),
    });
    let answers = contract.effects.iter().filter(|effect| !effect.resume.is_void()).map(|effect| {
        let name = &effect.pulse.name;
        Input {
            name: format!("answers to `! {name}`"),
            ty: Type::Array(answer_type(&effect.resume, name.span).into(), ANSWERS),
            answers: effect.resume.branches.iter().map(|branch| branch.name.clone()).collect(),
        }
    });
    params.chain(answers).collect()
}

fn answer_type(resume: &Ending, span: Span) -> Type {
    let payloads =
        resume.branches.iter().filter_map(|branch| Some(Field::new(branch.name.clone(), branch.ty()?.clone())));
    let choice =
        || Type::record([Field::new(Name::new("answer-number", span), Type::U8)].into_iter().chain(payloads).collect());
    resume.result.as_ref().map_or_else(choice, |slot| slot.ty.clone())
}

/// The steps that read the input, call `tor`, and note what it does.
fn driver(program: &mut Program, reader: &Reader, tor: TorId, inputs: &[Input]) -> Block {
    let (contract, span, mut steps) = (program[tor].contract.clone(), program[tor].name.span, Block::new());
    let mut args: Vec<_> = inputs.iter().map(|input| reader.value(program, &input.ty, &mut steps)).collect();
    let mut answers = args.split_off(contract.params.len()).into_iter();
    let mut call = Call::new(Callee::Tor(tor), args);
    for effect in &contract.effects {
        let Arm { payload, mut body } = noted(program, &format!("! {}", effect.pulse.name), effect.pulse.ty(), span);
        let label = program.label();
        if let Some(answers) = (!effect.resume.is_void()).then(|| answers.next()).flatten() {
            let number = |value: usize| Expr::int(value as i128, Type::USIZE, span);
            let turn = program.keep("turn", number(0), &mut steps);
            let answer = program.keep("answer", answers.index(turn.clone()), &mut body);
            body.push(Step::set(turn.clone(), turn.binary(Op::Add, number(1)).binary(Op::Rem, number(ANSWERS))));
            body.push(resumed(&effect.resume, label, answer));
        }
        call.pulses.push(Some(PulseArm { label, payload, body }));
    }
    let ending = &contract.ending;
    let arms = ending.branches.iter().map(|branch| noted(program, &format!("| {}", branch.name), branch.ty(), span));
    call.then.arms = arms.collect();
    call.then.may_skip = !ending.branches.is_empty() && ending.may_run_out();
    let result = ending.result.as_ref().map(|slot| noted(program, "->", Some(&slot.ty), span)).unwrap_or_default();
    call.then.result = result.payload;
    steps.push(call.at(span));
    steps.extend(result.body);
    steps
}

fn resumed(resume: &Ending, label: ir::LabelId, answer: Expr) -> Step {
    let span = answer.span;
    if resume.result.is_some() {
        return StepKind::Leave { label, branch: None, value: Some(answer) }.at(span);
    }
    let mut fields = 1..;
    let leaves = resume.branches.iter().enumerate().map(|(at, branch)| {
        let value = branch.ty().and_then(|_| fields.next()).map(|field| answer.clone().field(field));
        vec![StepKind::Leave { label, branch: Some(at), value }.at(span)]
    });
    let number = answer.clone().field(0).unary(Op::Cast, Type::USIZE);
    choice(&number.binary(Op::Rem, Expr::int(resume.branches.len() as i128, Type::USIZE, span)), leaves.collect())
}

/// An arm that notes `title` and its payload.
fn noted(program: &mut Program, title: &str, ty: Option<&Type>, span: Span) -> Arm {
    let payload = ty.map(|ty| program.temporary("payload", ty.clone(), span));
    let gap = if ty.is_some() { " " } else { "" };
    let mut body = vec![put(Expr::text(&format!("{}{title}{gap}", Suite::OPEN), span))];
    payload.into_iter().for_each(|local| spell(program, program.read(local, span), &mut body));
    body.push(put(Expr::text(&Suite::CLOSE.to_string(), span)));
    Arm { payload, body: vec![StepKind::Print { sink: Sink::Stderr, body }.at(span)] }
}

fn literals(program: &Program, tors: &[TorId]) -> Vec<Value> {
    const MOST: usize = 64;
    let mut found = Vec::new();
    let mut note = |value: Value| {
        if found.len() < MOST && !found.contains(&value) {
            found.push(value);
        }
    };
    for &tor in tors.iter().filter(|&&tor| !program.is_library(tor)) {
        match &program[tor].body {
            Body::Flow(flow) => each_expr(&flow.steps, &mut |expr| {
                if let ExprKind::Const(value @ (Value::Int(_) | Value::Float(_) | Value::Text(_))) = &expr.kind {
                    note(value.clone());
                }
            }),
            Body::Proc(ir::Proc { code: ProcCode::Rust(code), .. }) => {
                let mut pending: Vec<_> = code.clone().into_iter().collect();
                while let Some(tree) = pending.pop() {
                    match tree {
                        TokenTree::Group(group) => pending.extend(group.stream()),
                        TokenTree::Literal(literal) => match syn::Lit::new(literal) {
                            syn::Lit::Int(number) => {
                                number.base10_parse().into_iter().map(Value::Int).for_each(&mut note)
                            }
                            syn::Lit::Str(text) => note(Value::Text(text.value().into())),
                            _ => {}
                        },
                        TokenTree::Ident(_) | TokenTree::Punct(_) => {}
                    }
                }
            }
            Body::Proc(_) | Body::Missing => {}
        }
    }
    found
}
