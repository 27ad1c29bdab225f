//! Which tors a source can call, so that running it can be judged like those calls.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::ir::{Expr, ExprKind, LabelId, LocalId, Op, Program, StepKind, Then, TorId, each_step};
use crate::pipelines::holds_source;

/// Answers for any number of expressions, and reads each flow at most once.
pub struct Makers<'a> {
    program: &'a Program,
    read: HashSet<TorId>,
    feeds: HashMap<Holder, Vec<Feed<'a>>>,
}

#[derive(Default)]
pub struct Made {
    pub tors: BTreeSet<TorId>,
    /// It may come from a caller or from Rust.
    pub unknown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Local(LocalId),
    /// What a tor or a scope ends in.
    Label(LabelId),
}

#[derive(Clone, Copy)]
enum Feed<'a> {
    Value(&'a Expr),
    Holder(Holder),
    /// What this tor ends in or fires. Its arguments are feeds of their own.
    Callee(TorId),
    Parameter(TorId),
    Unknown,
}

impl<'a> Makers<'a> {
    pub fn new(program: &'a Program) -> Makers<'a> {
        Makers { program, read: HashSet::new(), feeds: HashMap::new() }
    }

    /// What can have made `source`, which stands in the flow of `within`.
    pub fn of(&mut self, within: TorId, source: &'a Expr) -> Made {
        let (mut made, mut seen) = (Made::default(), HashSet::new());
        let mut pending = vec![Feed::Value(source)];
        self.read(within);
        while let Some(feed) = pending.pop() {
            match feed {
                Feed::Value(value) => made.add(value, &mut pending),
                Feed::Holder(holder) if seen.insert(holder) => {
                    pending.extend(self.feeds.get(&holder).into_iter().flatten());
                }
                Feed::Holder(_) => {}
                Feed::Callee(tor) => {
                    pending.push(self.read(tor).map_or(Feed::Unknown, |label| Feed::Holder(Holder::Label(label))));
                }
                // An operator of `std/seq` is as pure as its input, which counts where the input is made.
                Feed::Parameter(tor) => made.unknown |= tor == within && !self.program.is_library(tor),
                Feed::Unknown => made.unknown = true,
            }
        }
        made
    }

    /// Notes what feeds each holder in the flow of `tor`, and gives that flow's label.
    fn read(&mut self, tor: TorId) -> Option<LabelId> {
        let flow = self.program[tor].flow()?;
        if !self.read.insert(tor) {
            return Some(flow.label);
        }
        flow.params.iter().for_each(|&param| self.feed(Holder::Local(param), Feed::Parameter(tor)));
        each_step(&flow.steps, &mut |step| match &step.kind {
            StepKind::Let { local, value } => self.feed(Holder::Local(*local), Feed::Value(value)),
            StepKind::Loop { vars: values, .. } | StepKind::Again { values, .. } => {
                values.iter().for_each(|(local, value)| self.feed(Holder::Local(*local), Feed::Value(value)));
            }
            StepKind::Leave { label, value: Some(value), .. } => self.feed(Holder::Label(*label), Feed::Value(value)),
            StepKind::Scope { label, then, .. } => {
                outputs(then).for_each(|local| self.feed(Holder::Local(local), Feed::Holder(Holder::Label(*label))));
            }
            StepKind::Call(call) => {
                if call.is_fire() {
                    call.args.iter().for_each(|arg| self.feed(Holder::Label(flow.label), Feed::Value(&arg.value)));
                }
                for local in outputs(&call.then).chain(call.pulses.iter().flatten().filter_map(|arm| arm.payload)) {
                    self.feed(Holder::Local(local), call.tor().map_or(Feed::Unknown, Feed::Callee));
                    call.args.iter().for_each(|arg| self.feed(Holder::Local(local), Feed::Value(&arg.value)));
                }
            }
            _ => {}
        });
        Some(flow.label)
    }

    fn feed(&mut self, holder: Holder, feed: Feed<'a>) {
        self.feeds.entry(holder).or_default().push(feed);
    }
}

fn outputs(then: &Then) -> impl Iterator<Item = LocalId> {
    then.arms.iter().filter_map(|arm| arm.payload).chain(then.result)
}

impl Made {
    fn add<'a>(&mut self, value: &'a Expr, pending: &mut Vec<Feed<'a>>) {
        match &value.kind {
            _ if !holds_source(&value.ty) => {}
            ExprKind::Local(local) => pending.push(Feed::Holder(Holder::Local(*local))),
            ExprKind::Const(_) => {}
            ExprKind::Op(op, operands) => {
                if let Op::Source(tor) = op {
                    self.tors.insert(*tor);
                }
                self.unknown |= matches!(op, Op::Convert) && operands[0].ty.is_opaque();
                pending.extend(operands.iter().map(Feed::Value));
            }
            ExprKind::Global(_) | ExprKind::Present(_) | ExprKind::Host(..) => self.unknown = true,
        }
    }
}
