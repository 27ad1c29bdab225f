//! Steps. Each function that writes some says whether control can run out of them, since Zig refuses dead code.

use super::Emitter;
use super::code::{Code, Term, quoted};
use super::frame::{Construct, Exit, declaration, scope_label};
use super::types::is_counted;
use crate::ir::{Case, Change, Expr, ExprKind, LabelId, LocalId, Op, Step, StepKind, Then, Type};

impl<'p> Emitter<'p> {
    pub(super) fn block(&mut self, steps: &'p [Step]) -> bool {
        let outer = self.reach;
        let (mut rest, mut runs_out) = (steps, true);
        while let (true, Some(step)) = (runs_out, rest.first()) {
            let puts = rest.iter().take_while(|step| matches!(step.kind, StepKind::Put { .. })).count();
            let (taken, after) = rest.split_at(puts.max(1));
            self.reach = if self.lends_onwards(step) { rest } else { taken };
            if puts > 0 {
                self.gather(taken);
            } else {
                runs_out = self.step(step);
            }
            rest = after;
        }
        self.reach = outer;
        runs_out
    }

    pub(super) fn nested_block(&mut self, steps: &'p [Step]) -> (Code, bool) {
        self.nested(|emitter| emitter.block(steps))
    }

    /// Whether `step` declares something for the steps after it that may point into its operands.
    fn lends_onwards(&self, step: &Step) -> bool {
        let declared = match &step.kind {
            StepKind::Let { local, .. } => Some(*local),
            StepKind::Call(call) => call.then.result,
            _ => None,
        };
        declared.is_some_and(|local| self.program[local].ty.borrows())
    }

    fn step(&mut self, step: &'p Step) -> bool {
        match &step.kind {
            StepKind::Let { local, value } => self.bind(*local, value),
            StepKind::Set { place, value } => self.set(place, value),
            StepKind::Eval(value) => {
                let value = self.expr(value);
                self.frame.line(format!("koru.ignore({value});"));
            }
            StepKind::Collect { place, change } => self.collect(place, change),
            StepKind::For(each) => self.each(each),
            StepKind::Parallel(parallel) => self.parallel(parallel),
            StepKind::If { cases, otherwise } => return self.choice(cases, otherwise),
            StepKind::Scope { label, body, then } => return self.scope(*label, body, then),
            StepKind::Loop { label, vars, body } => return self.label_loop(*label, vars, body),
            StepKind::Call(call) => return self.call(call),
            StepKind::Print { sink, body } => return self.print(*sink, body),
            // The whole entry is compiled once for each vector unit.
            StepKind::Dispatch(body) => return self.block(body),
            StepKind::Leave { label, branch, value } => {
                let value = value.as_ref().map(|value| (self.owned(value), &value.ty));
                self.jump(Exit { label: *label, branch: *branch }, value);
                return false;
            }
            StepKind::Again { label, values } => {
                self.again(*label, values);
                return false;
            }
            StepKind::Trap(message) => {
                let message = self.view(message);
                self.trap(&message);
                return false;
            }
            StepKind::Put { .. } => unreachable!("the block gathers puts"),
            StepKind::Destructure { .. } | StepKind::Diverge(_) | StepKind::Match { .. } => {
                unreachable!("the check refuses Rust")
            }
            StepKind::Transition(_) | StepKind::Comptime { .. } | StepKind::Residue(_) => {
                unreachable!("an earlier pass removes it")
            }
        }
        true
    }

    pub(super) fn trap(&mut self, message: &Term) {
        let trap = self.runtime(format!("trap({message})"));
        self.frame.faults += 1;
        self.frame.line(format!("return {trap};"));
    }

    pub(super) fn bind(&mut self, local: LocalId, value: &Expr) {
        let owns = self.facts.mutable.contains(&local) || self.makes(value) || self.facts.is_changeable(value);
        let term = if owns { self.owned(value) } else { self.loose(value) };
        self.declare(local, &term, owns);
    }

    fn set(&mut self, place: &Expr, value: &Expr) {
        let stored = self.before_place(value, place);
        let target = self.place(place);
        self.store(&target, &stored, &place.ty);
    }

    /// `value`, owned, to be written after `place`. It is evaluated before that wherever the order can be told.
    fn before_place(&mut self, value: &Expr, place: &Expr) -> Term {
        let is_indexed = place.any(&mut |part| matches!(part.kind, ExprKind::Op(Op::Index, _)));
        if is_counted(&value.ty) && is_indexed {
            let kept = self.temporary("value", value);
            return self.runtime(format!("retain({kept})"));
        }
        let faults = self.frame.faults;
        let term = self.owned(value);
        // Zig builds an aggregate in its target, while later fields may still read the old one.
        let is_aggregate = !value.ty.is_scalar() && !is_counted(&value.ty) && matches!(value.kind, ExprKind::Op(..));
        if is_aggregate || is_indexed && self.frame.faults > faults {
            self.keep("value", &value.ty, &term)
        } else {
            term
        }
    }

    pub(super) fn store(&mut self, target: &Term, owned: &Term, ty: &Type) {
        let statement = match is_counted(ty) {
            true => self.runtime(format!("replace({}, {owned})", target.address())).to_string(),
            false => format!("{target} = {owned}"),
        };
        self.frame.line(format!("{statement};"));
    }

    fn collect(&mut self, place: &Expr, change: &Change) {
        let call = match change {
            Change::Intern { key, number } => return self.intern(place, key, *number),
            Change::Push(value) => {
                let item = self.before_place(value, place);
                format!("push({}, {item})", self.place(place).address())
            }
            Change::Sort { descending } => {
                let Some(Type::Record(record)) = place.ty.inner() else { unreachable!("only records are sorted") };
                let (key, first) = (quoted(&record.fields[0].name.key), if *descending { ".gt" } else { ".lt" });
                format!("sort({}, {key}, {first})", self.place(place).address())
            }
        };
        let call = self.runtime(call);
        self.frame.line(format!("{call};"));
    }

    fn choice(&mut self, cases: &'p [Case], otherwise: &'p [Step]) -> bool {
        let (mut chain, mut runs_out) = (Code::default(), false);
        for (number, case) in cases.iter().enumerate() {
            let condition = self.expr(&case.condition);
            let (body, body_runs_out) = self.nested_block(&case.body);
            chain.line(format!("{}if ({condition}) {{", if number == 0 { "" } else { "} else " }));
            chain.indented(body);
            runs_out |= body_runs_out;
        }
        let (rest, rest_runs_out) = self.nested_block(otherwise);
        if cases.is_empty() {
            chain.braced("", rest, "");
        } else if rest.is_empty() {
            chain.line("}");
        } else {
            chain.braced("} else", rest, "");
        }
        self.frame.code.append(chain);
        runs_out || rest_runs_out
    }

    /// Each branch is a block around the body that its arm follows, so leaving in one is a plain jump:
    ///
    /// ```text
    /// scope: {
    ///     const why: Text = scope_arm_1: {
    ///         const n: i64 = scope_arm_0: { body };
    ///         first arm; break :scope;
    ///     };
    ///     second arm
    /// }
    /// ```
    fn scope(&mut self, label: LabelId, body: &'p [Step], then: &'p Then) -> bool {
        let name = self.locals.fresh("scope");
        self.frame.constructs.insert(label, Construct::Scope(name.clone()));
        let (mut code, mut runs_out) = self.nested_block(body);
        for (branch, arm) in then.arms.iter().enumerate() {
            let arm_label = scope_label(&name, Some(branch));
            if !self.frame.is_used(&arm_label) {
                continue;
            }
            if runs_out {
                code.line(format!("break :{name};"));
                self.frame.mark_used(&name);
            }
            (code, runs_out) = self.nested(|emitter| {
                emitter.labelled(&arm_label, code, arm.payload);
                emitter.block(&arm.body)
            });
        }
        let is_left = self.frame.is_used(&name);
        if then.result.is_some() && runs_out {
            code.line("unreachable;");
        }
        self.labelled(&name, code, then.result.filter(|_| is_left));
        is_left || runs_out && then.result.is_none()
    }

    /// Writes `code` as a block, whose value `local` owns.
    fn labelled(&mut self, label: &str, code: Code, local: Option<LocalId>) {
        let Some(local) = local else {
            let head = self.frame.label_if_used(label);
            return self.frame.code.braced(head.trim_end(), code, "");
        };
        let slot = self.introduce_local(local);
        self.frame.code.braced(&format!("{} = {label}:", declaration(&slot)), code, ";");
        self.follow_declaration(&slot, is_counted(&self.program[local].ty));
    }
}
