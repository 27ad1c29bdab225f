//! Runs IR directly, at any stage after the taps. It shares no control logic with the fold or the back ends, so it can
//! judge them, and unlike the fold it can wrap on overflow. It knows only what generated programs need.

use std::collections::BTreeMap;
use std::rc::Rc;

use koru_core::ir::{
    Call, Callee, Change, Expr, ExprKind, Fault, For, LabelId, LocalId, Op, Over, Program, Step, StepKind, Then, TorId,
    Type, Value, apply,
};

/// What the build does when arithmetic overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    Faults,
    Wraps,
}

/// All that can be seen of one run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub output: String,
    pub fault: Option<Fault>,
}

/// # Panics
/// On a step that no generated program has, and on IR that is malformed.
pub fn interpret(program: &Program, overflow: Overflow) -> Behaviour {
    let mut machine = Machine { program, overflow, frames: Vec::new(), at: 0, output: String::new() };
    let fault = match machine.enter(program.main.expect("a program has top-level flows"), Vec::new(), None) {
        Err(Jump::Fault(fault)) => Some(fault),
        _ => None,
    };
    Behaviour { output: machine.output, fault }
}

struct Machine<'p> {
    program: &'p Program,
    overflow: Overflow,
    frames: Vec<Frame<'p>>,
    /// The frame whose steps are running. While a pulse arm runs, that is not the last.
    at: usize,
    output: String,
}

struct Frame<'p> {
    locals: BTreeMap<LocalId, Value>,
    /// The call that made it, and that call's frame.
    caller: Option<(&'p Call, usize)>,
}

#[derive(Default)]
struct Outcome {
    branch: Option<usize>,
    value: Option<Value>,
}

enum Jump {
    Leave(usize, LabelId, Outcome),
    Again(usize, LabelId),
    Fault(Fault),
}

type Run<T = ()> = Result<T, Jump>;

impl<'p> Machine<'p> {
    fn bind(&mut self, local: Option<LocalId>, value: Option<Value>) {
        self.frames[self.at].locals.extend(local.zip(value));
    }

    fn block(&mut self, block: &'p [Step]) -> Run {
        block.iter().try_for_each(|step| self.step(step))
    }

    fn labelled(&mut self, label: LabelId, block: &'p [Step]) -> Run<Outcome> {
        match self.block(block) {
            Err(Jump::Leave(frame, left, outcome)) if (frame, left) == (self.at, label) => Ok(outcome),
            other => other.map(|()| Outcome::default()),
        }
    }

    fn step(&mut self, step: &'p Step) -> Run {
        match &step.kind {
            StepKind::Let { local, value } => self.value(value).map(|value| self.bind(Some(*local), Some(value))),
            StepKind::Set { place, value } => {
                let value = self.value(value)?;
                self.place(place).map(|place| *place = value)
            }
            StepKind::Eval(value) => self.value(value).map(drop),
            StepKind::If { cases, otherwise } => {
                for case in cases {
                    if self.holds(&case.condition)? {
                        return self.block(&case.body);
                    }
                }
                self.block(otherwise)
            }
            StepKind::Scope { label, body, then } => self.labelled(*label, body).and_then(|end| self.then(then, end)),
            StepKind::Leave { label, branch, value } => {
                let value = value.as_ref().map(|value| self.value(value)).transpose()?;
                Err(Jump::Leave(self.at, *label, Outcome { branch: *branch, value }))
            }
            StepKind::Loop { label, vars, body } => {
                self.assign(vars)?;
                loop {
                    match self.block(body) {
                        Err(Jump::Again(frame, target)) if (frame, target) == (self.at, *label) => {}
                        other => return other,
                    }
                }
            }
            StepKind::Again { label, values } => self.assign(values).and(Err(Jump::Again(self.at, *label))),
            StepKind::For(each) => self.each(each),
            StepKind::Call(call) => self.call(call).and_then(|end| self.then(&call.then, end)),
            StepKind::Print { body, .. } => {
                let length = self.output.len();
                self.block(body).inspect_err(|_| self.output.truncate(length))
            }
            StepKind::Put { value, .. } => self.value(value).map(|value| self.output += &printed(&value)),
            StepKind::Collect { place, change: Change::Push(value) } => {
                let value = self.value(value)?;
                self.place(place).map(|buffer| items_mut(buffer).push(value))
            }
            StepKind::Dispatch(body) => self.block(body),
            other => panic!("cannot interpret {other:?}"),
        }
    }

    fn assign(&mut self, values: &[(LocalId, Expr)]) -> Run {
        let values = values.iter().map(|(var, value)| Ok((*var, self.value(value)?))).collect::<Run<Vec<_>>>()?;
        self.frames[self.at].locals.extend(values);
        Ok(())
    }

    fn then(&mut self, then: &'p Then, Outcome { branch, value }: Outcome) -> Run {
        let arm = branch.map(|branch| &then.arms[branch]);
        self.bind(arm.map_or(then.result, |arm| arm.payload), value);
        arm.map_or(Ok(()), |arm| self.block(&arm.body))
    }

    fn each(&mut self, each: &'p For) -> Run {
        let mut items: Box<dyn DoubleEndedIterator<Item = Value>> = match &each.over {
            Over::Range(start, end) => Box::new((self.whole(start)?..self.whole(end)?).map(Value::Int)),
            Over::Items(items) | Over::Iterator(items) => {
                Box::new(items_mut(&mut self.value(items)?).clone().into_iter())
            }
        };
        while let Some(item) = if each.reverse { items.next_back() } else { items.next() } {
            if !each.keep.as_ref().map_or(Ok(true), |keep| self.holds(keep))? {
                break;
            }
            self.bind(Some(each.item), Some(item));
            self.block(&each.body)?;
        }
        Ok(())
    }

    fn call(&mut self, call: &'p Call) -> Run<Outcome> {
        let here = self.at;
        let outcome = match (&call.callee, self.frames[here].caller) {
            (Callee::Tor(tor), _) => {
                let args = call.args.iter().map(|arg| Ok((arg.param, self.value(&arg.value)?))).collect::<Run<_>>()?;
                self.enter(*tor, args, Some((call, here)))
            }
            (Callee::Source(source), _) => match self.value(source)? {
                Value::Source(tor, args) => {
                    self.enter(tor, args.iter().cloned().enumerate().collect(), Some((call, here)))
                }
                other => panic!("{other:?} is no source"),
            },
            (Callee::Fire(effect), Some((outer, frame))) => {
                let Some(arm) = &outer.pulses[*effect] else { return Ok(Outcome::default()) };
                let payload = call.args.first().map(|arg| self.value(&arg.value)).transpose()?;
                self.at = frame;
                self.bind(arm.payload, payload);
                self.labelled(arm.label, &arm.body)
            }
            (other, _) => panic!("cannot call {other:?}"),
        };
        self.at = here;
        outcome
    }

    fn enter(&mut self, tor: TorId, args: Vec<(usize, Value)>, caller: Option<(&'p Call, usize)>) -> Run<Outcome> {
        let tor = &self.program[tor];
        let flow = tor.flow().unwrap_or_else(|| panic!("`{}` has no flow", tor.name));
        self.at = self.frames.len();
        self.frames.push(Frame {
            locals: args.into_iter().map(|(param, value)| (flow.params[param], value)).collect(),
            caller,
        });
        let outcome = self.labelled(flow.label, &flow.steps);
        let mut ended = self.frames.pop().map(|frame| frame.locals).unwrap_or_default();
        if let Some((call, frame)) = caller {
            self.at = frame;
            for arg in call.args.iter().filter(|arg| tor.contract.params[arg.param].in_place) {
                *self.place(&arg.value)? = ended.remove(&flow.params[arg.param]).expect("a parameter stays bound");
            }
        }
        outcome
    }

    fn place(&mut self, place: &Expr) -> Run<&mut Value> {
        let (whole, at) = match &place.kind {
            ExprKind::Local(local) => return Ok(self.frames[self.at].locals.get_mut(local).expect("it is bound")),
            ExprKind::Op(Op::Field(field), operands) => (&operands[0], *field),
            ExprKind::Op(Op::Index, operands) => (&operands[0], self.whole(&operands[1])? as usize),
            other => panic!("{other:?} is no place"),
        };
        items_mut(self.place(whole)?).get_mut(at).ok_or(Jump::Fault(Fault::OutOfRange))
    }

    fn holds(&self, condition: &Expr) -> Run<bool> {
        Ok(self.value(condition)? == Value::Bool(true))
    }

    fn whole(&self, number: &Expr) -> Run<i128> {
        self.value(number)
            .map(|value| if let Value::Int(whole) = value { whole } else { panic!("{value:?} is no integer") })
    }

    fn value(&self, expr: &Expr) -> Run<Value> {
        let frame = &self.frames[self.at];
        match &expr.kind {
            ExprKind::Const(value) => Ok(value.clone()),
            ExprKind::Local(local) => Ok(frame.locals[local].clone()),
            ExprKind::Present(effect) => {
                Ok(Value::Bool(frame.caller.is_some_and(|(call, _)| call.pulses[*effect].is_some())))
            }
            ExprKind::Op(Op::And, sides) => Ok(Value::Bool(self.holds(&sides[0])? && self.holds(&sides[1])?)),
            ExprKind::Op(Op::Or, sides) => Ok(Value::Bool(self.holds(&sides[0])? || self.holds(&sides[1])?)),
            ExprKind::Op(Op::If, parts) => self.value(&parts[if self.holds(&parts[0])? { 1 } else { 2 }]),
            ExprKind::Op(Op::Empty, _) => Ok(Value::list(Vec::new())),
            ExprKind::Op(op, operands) => {
                let values = operands.iter().map(|operand| self.value(operand)).collect::<Run<Vec<_>>>()?;
                match (apply(op, operands, &values, &expr.ty), self.overflow) {
                    (Err(Fault::Overflow), Overflow::Wraps) => Ok(wrapped(op, &values, &expr.ty)),
                    (result, _) => result.map_err(Jump::Fault),
                }
            }
            other => panic!("cannot evaluate {other:?}"),
        }
    }
}

fn wrapped(op: &Op, values: &[Value], ty: &Type) -> Value {
    let (&Type::Int(int), [Value::Int(a), rest @ ..]) = (ty, values) else { panic!("only integers overflow") };
    let b = if let [Value::Int(b)] = rest { *b } else { -1 };
    let count = b as u32 % int.bits;
    Value::Int(int.wrap(match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Shl => a << count,
        Op::Shr => a >> count,
        // A negation, and a division that overflows, are products with -1.
        _ => a.wrapping_mul(b),
    }))
}

fn items_mut(list: &mut Value) -> &mut Vec<Value> {
    if let Value::List(items) = list { Rc::make_mut(items) } else { panic!("{list:?} has no items") }
}

fn printed(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => value.to_string(),
        Value::Text(text) => text.to_string(),
        other => panic!("cannot print {other:?}"),
    }
}
