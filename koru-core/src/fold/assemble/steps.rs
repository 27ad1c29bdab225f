//! The code of each step other than a call.

use super::{Assembler, Home, Label, LabelKind};
use crate::fold::code::{Collecting, Instruction, Place, Slot};
use crate::fold::failure::Failure;
use crate::fold::patterns;
use crate::ir::{
    Case, Change, Expr, ExprKind, For, LabelId, LocalId, MatchArm, Op, Over, Parallel, Sink, Step, StepKind, Type,
    Value,
};
use crate::source::Span;

impl Assembler<'_> {
    pub fn step(&mut self, step: &Step) {
        let span = step.span;
        match &step.kind {
            StepKind::Let { local, value } => self.bind(*local, value),
            StepKind::Set { place, value } => self.scoped(|this| this.set(place, value)),
            StepKind::Eval(value) if !matches!(value.kind, ExprKind::Host(..)) => {
                self.scoped(|this| _ = this.value(value))
            }
            StepKind::Eval(_) | StepKind::Diverge(_) => self.fail(Failure::NeedsRunTime("a Rust step".into()), span),
            StepKind::Destructure { .. } => self.fail(Failure::NeedsRunTime("a Rust pattern".into()), span),
            StepKind::If { cases, otherwise } => self.choice(cases, otherwise, span),
            StepKind::Match { value, arms } => self.scoped(|this| this.matching(value, arms, span)),
            StepKind::Scope { label, body, then } => self.inline_scope(*label, body, then, span),
            StepKind::Leave { label, branch, value } => {
                self.scoped(|this| this.leave(step, *label, *branch, value.as_ref()))
            }
            StepKind::Loop { label, vars, body } => self.scoped(|this| this.repeat(*label, vars, body)),
            StepKind::Again { label, values } => self.scoped(|this| this.again(step, *label, values)),
            StepKind::For(each) => self.scoped(|this| this.each(each, span)),
            StepKind::Call(call) => self.call(call, span),
            StepKind::Print { sink, body } => self.print(*sink, body, span),
            StepKind::Put { value, format } => self.scoped(|this| {
                let put = Instruction::Put { value: this.value(value), ty: value.ty.clone(), format: *format };
                this.emit(put, span);
            }),
            StepKind::Trap(text) => self.scoped(|this| {
                let text = this.value(text);
                this.emit(Instruction::Trap(text), span);
            }),
            StepKind::Collect { place, change } => self.collect(place, change, span),
            StepKind::Parallel(parallel) => self.parallel(parallel, span),
            StepKind::Dispatch(body) => self.block(body),
            StepKind::Transition(_) => {}
            StepKind::Residue(_) if self.in_root => self.stop(Some(step), span),
            StepKind::Comptime { body, .. } | StepKind::Residue(body) => body.iter().for_each(|step| self.step(step)),
        }
    }

    fn bind(&mut self, local: LocalId, value: &Expr) {
        let home = match (&value.kind, &value.ty) {
            (ExprKind::Op(Op::Record(_), _) | ExprKind::Const(_), Type::Record(record)) => {
                let first = self.free;
                record.fields.iter().for_each(|_| _ = self.register());
                self.scoped(|this| this.store_fields(value, first, record.fields.len()));
                Home::Spread(first, record.fields.len())
            }
            _ => {
                let slot = self.register();
                self.store(value, slot);
                Home::Whole(slot)
            }
        };
        self.declare(local, home);
    }

    /// Stores the record `value` in the `count` registers from `first` on.
    fn store_fields(&mut self, value: &Expr, first: usize, count: usize) {
        let record = self.value(value);
        for field in 0..count {
            let place = Place { root: Slot { temporary: false, ..record }, path: vec![self.index_constant(field)] };
            self.emit(Instruction::Read { to: Slot::of_frame(first + field), place }, value.span);
        }
        if record.temporary {
            let from = self.constant(Value::Null);
            self.emit(Instruction::Copy { to: record, from }, value.span);
        }
    }

    fn set(&mut self, place: &Expr, value: &Expr) {
        if let Some(Home::Spread(first, count)) = place.as_local().and_then(|local| self.homes.get(&local).copied()) {
            return self.store_fields(value, first, count);
        }
        if let Some(slot) = self.register_of(place) {
            return self.store(value, slot);
        }
        let from = self.value(value);
        if self.output.globals.is_empty() && matches!(place.root(), Some(Expr { kind: ExprKind::Global(_), .. })) {
            let (mut place, mut indices, span) = (Box::new(place.clone()), Vec::new(), place.span);
            self.take_indices(&mut place, &mut indices);
            return self.emit(Instruction::DeferWrite { place, indices, from }, span);
        }
        if let Some(written) = self.writable(place) {
            self.emit(Instruction::Write { place: written, from }, place.span);
        }
    }

    /// Evaluates the indices of `place`, and leaves stand-ins there.
    fn take_indices(&mut self, place: &mut Expr, indices: &mut Vec<Slot>) {
        let Some((base, index)) = place.operands_mut().split_first_mut() else { return };
        self.take_indices(base, indices);
        for index in index {
            indices.push(self.value(index));
            index.kind = ExprKind::Const(Value::Null);
        }
    }

    fn choice(&mut self, cases: &[Case], otherwise: &[Step], span: Span) {
        let end = self.target();
        for case in cases {
            let next = self.target();
            self.jump_if(&case.condition, false, next);
            self.block(&case.body);
            self.emit(Instruction::Jump(end), span);
            self.place_target(next);
        }
        self.block(otherwise);
        self.place_target(end);
    }

    fn matching(&mut self, value: &Expr, arms: &[MatchArm], span: Span) {
        let (subject, end) = (self.register(), self.target());
        self.store(value, subject);
        // No local has this id, so the tests of the patterns can read the subject under it.
        let stand_in = LocalId(u32::MAX);
        let read = Expr { kind: ExprKind::Local(stand_in), ty: value.ty.clone(), span };
        for arm in arms {
            let next = self.target();
            self.homes.insert(stand_in, Home::Whole(subject));
            self.scoped(|this| {
                let Some(test) = patterns::test(&arm.pattern, &read) else {
                    return this.fail(Failure::NeedsRunTime("a Rust pattern".into()), span);
                };
                this.jump_if(&test.condition, false, next);
                test.bindings.iter().for_each(|(local, value)| this.bind(*local, value));
                arm.guard.iter().for_each(|guard| this.jump_if(guard, false, next));
                this.block(&arm.body);
            });
            self.emit(Instruction::Jump(end), span);
            self.place_target(next);
        }
        self.fail(Failure::Trap("no arm matches".into()), span);
        self.place_target(end);
    }

    fn leave(&mut self, step: &Step, label: LabelId, branch: Option<usize>, value: Option<&Expr>) {
        let (span, value) = (step.span, value.map(|value| self.value(value)));
        let Some(label) = self.labels.get(&label).cloned() else { return self.stop(Some(step), span) };
        self.abandon_to(&label, span);
        match label.kind {
            LabelKind::Returns => self.emit(Instruction::Return { branch, value }, span),
            LabelKind::Scope { plain, arms } => {
                let landing = branch.map_or(plain, |branch| arms[branch]);
                if let Some((to, from)) = landing.value.zip(value) {
                    self.emit(Instruction::Copy { to, from }, span);
                }
                self.emit(Instruction::Jump(landing.target), span);
            }
            LabelKind::Loop(_) => unreachable!("a loop is started again, never left"),
        }
    }

    fn abandon_to(&mut self, label: &Label, span: Span) {
        (label.arms..self.arms).for_each(|_| self.emit(Instruction::Abandon, span));
    }

    fn repeat(&mut self, label: LabelId, vars: &[(LocalId, Expr)], body: &[Step]) {
        for (local, value) in vars {
            let slot = self.register();
            self.store(value, slot);
            self.declare(*local, Home::Whole(slot));
        }
        let top = self.here();
        self.labels.insert(label, Label { arms: self.arms, kind: LabelKind::Loop(top) });
        self.block(body);
    }

    fn again(&mut self, step: &Step, label: LabelId, values: &[(LocalId, Expr)]) {
        let mut copies = Vec::new();
        for (local, value) in values {
            let from = self.temporary();
            self.store(value, from);
            copies.push((local, from));
        }
        let Some(label @ Label { kind: LabelKind::Loop(top), .. }) = self.labels.get(&label).cloned() else {
            return self.stop(Some(step), step.span);
        };
        self.abandon_to(&label, step.span);
        for (local, from) in copies {
            if let Home::Whole(to) = self.homes[local] {
                self.emit(Instruction::Copy { to, from }, step.span);
            }
        }
        self.emit(Instruction::Repeat(top), step.span);
    }

    fn each(&mut self, each: &For, span: Span) {
        let (start, end, item) = (self.register(), self.register(), self.register());
        let items = match &each.over {
            Over::Range(first, after) => {
                self.store(first, start);
                self.store(after, end);
                None
            }
            Over::Items(items) => {
                let (kept, zero) = (self.register(), self.index_constant(0));
                self.store(items, kept);
                self.emit(Instruction::Copy { to: start, from: zero }, span);
                self.operation(&Op::Len, std::slice::from_ref(items), vec![kept], &Type::USIZE, end, span);
                Some(kept)
            }
            Over::Iterator(items) => {
                self.value(items);
                return self.fail(Failure::NeedsRunTime("a Rust iterator".into()), items.span);
            }
        };
        let (top, done) = (self.here(), self.target());
        self.emit(Instruction::Next { start, end, reverse: each.reverse, item, done }, span);
        each.keep.iter().for_each(|keep| self.jump_if(keep, false, done));
        if let Some(root) = items {
            self.emit(Instruction::Read { to: item, place: Place { root, path: vec![item] } }, span);
        }
        self.declare(each.item, Home::Whole(item));
        self.block(&each.body);
        self.emit(Instruction::Jump(top), span);
        self.place_target(done);
    }

    fn print(&mut self, sink: Sink, body: &[Step], span: Span) {
        self.emit(Instruction::OpenPrint, span);
        self.block(body);
        let Sink::Text(local) = sink else { return self.emit(Instruction::PrintTo(sink), span) };
        let text = self.register();
        self.emit(Instruction::TextTo(text), span);
        self.declare(local, Home::Whole(text));
    }

    fn collect(&mut self, place: &Expr, change: &Change, span: Span) {
        let number = self.register();
        self.scoped(|this| {
            let change = match change {
                Change::Push(value) => Collecting::Push(this.value(value)),
                Change::Intern { key, .. } => Collecting::Intern { key: this.value(key), number },
                Change::Sort { descending } => {
                    let key = match place.ty.inner() {
                        Some(Type::Record(record)) => record.fields[0].ty.clone(),
                        _ => Type::Error,
                    };
                    Collecting::Sort { descending: *descending, key }
                }
            };
            if let Some(place) = this.writable(place) {
                this.emit(Instruction::Collect { place, change }, span);
            }
        });
        if let Change::Intern { number: local, .. } = change {
            self.declare(*local, Home::Whole(number));
        }
    }

    fn parallel(&mut self, parallel: &Parallel, span: Span) {
        let results = self.program.read(parallel.results, span);
        self.bind(parallel.results, &Expr::op(Op::Empty, Vec::new(), results.ty.clone(), span));
        let push = StepKind::Collect { place: results, change: Change::Push(parallel.value.clone()) }.at(span);
        let body = parallel.body.iter().cloned().chain([push]).collect();
        self.step(&Step::each(
            parallel.index,
            Over::Range(Expr::int(0, Type::USIZE, span), parallel.count.clone()),
            body,
            span,
        ));
    }
}
