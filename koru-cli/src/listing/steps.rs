//! Lists steps, one on a line, with their blocks indented under them.

use koru_core::ir::{
    Branch, Call, Callee, Case, Change, Effect, Ending, Expr, For, Format, LabelId, LocalId, Over, Parallel, Pattern,
    Sink, Step, StepKind, Then, Transition,
};

use super::{Lister, commas, tor_name};

impl Lister<'_> {
    pub(super) fn block(&mut self, steps: &[Step]) {
        self.depth += 1;
        steps.iter().for_each(|step| self.step(step));
        self.depth -= 1;
    }

    fn section(&mut self, head: String, steps: &[Step]) {
        self.line(head);
        self.block(steps);
    }

    fn step(&mut self, step: &Step) {
        let (head, body): (String, &[Step]) = match &step.kind {
            StepKind::Let { local, value } => (format!("let {}", self.assignment(*local, value)), &[]),
            StepKind::Destructure { pattern, value } => {
                (format!("let {} = {}", self.pattern(pattern), self.expression(value)), &[])
            }
            StepKind::Set { place, value } => (format!("{} = {}", self.expression(place), self.expression(value)), &[]),
            StepKind::Eval(value) => (self.expression(value), &[]),
            StepKind::Diverge(value) => (format!("diverge {}", self.expression(value)), &[]),
            StepKind::Trap(message) => (format!("trap {}", self.expression(message)), &[]),
            StepKind::If { cases, otherwise } => return self.choice(cases, otherwise),
            StepKind::Match { value, arms } => {
                let value = self.expression(value);
                self.line(format!("match {value}"));
                for arm in arms {
                    let head = format!("| {}{}", self.pattern(&arm.pattern), self.suffix(" when ", &arm.guard));
                    self.section(head, &arm.body);
                }
                return;
            }
            StepKind::Scope { label, body, then } => {
                let head = format!("{} scope{}", self.label(*label, &[]), self.bound(": ", then.result));
                self.section(head, body);
                return self.arms(then, &[]);
            }
            StepKind::Leave { label, branch, value } => (self.leave(*label, *branch, value), &[]),
            StepKind::Loop { label, vars, body } => {
                (format!("{} loop({})", self.label(*label, &[]), self.assignments(vars)), body)
            }
            StepKind::Again { label, values } => {
                (format!("again {}({})", self.label(*label, &[]), self.assignments(values)), &[])
            }
            StepKind::For(each) => (self.each(each), &each.body),
            StepKind::Call(call) => return self.call(call),
            StepKind::Print { sink: Sink::Stdout, body } => ("print".into(), body),
            StepKind::Print { sink: Sink::Stderr, body } => ("eprint".into(), body),
            StepKind::Print { sink: Sink::Text(local), body } => (format!("let {} = text", self.local(*local)), body),
            StepKind::Put { value, format } => (format!("put {}{}", self.expression(value), spec(format)), &[]),
            StepKind::Collect { place, change } => (self.collect(place, change), &[]),
            StepKind::Dispatch(body) => ("for the widest vector unit".into(), body),
            StepKind::Parallel(parallel) => return self.parallel(parallel),
            StepKind::Transition(Transition { source, .. }) => {
                (format!("// taps see {} here", tor_name(self.program, *source)), &[])
            }
            StepKind::Comptime { body, .. } => ("comptime".into(), body),
            StepKind::Residue(body) => ("residue".into(), body),
        };
        self.section(head, body);
    }

    fn choice(&mut self, cases: &[Case], otherwise: &[Step]) {
        for (number, case) in cases.iter().enumerate() {
            let head = format!("{}if {}", if number == 0 { "" } else { "else " }, self.expression(&case.condition));
            self.section(head, &case.body);
        }
        if !otherwise.is_empty() {
            self.section("else".into(), otherwise);
        }
    }

    fn leave(&mut self, label: LabelId, branch: Option<usize>, value: &Option<Expr>) -> String {
        let target = self.label(label, &[]);
        let ending = match (branch, value) {
            (Some(branch), _) => format!("=> {}", branch_name(&self.labels[&label].1, branch)),
            (None, Some(_)) => "->".into(),
            (None, None) => "leave".into(),
        };
        format!("{target} {ending}{}", self.suffix(" ", value)).trim_start().into()
    }

    fn each(&mut self, each: &For) -> String {
        let over = match &each.over {
            Over::Range(start, end) => format!("{}..{}", self.operand(start), self.operand(end)),
            Over::Items(items) | Over::Iterator(items) => self.expression(items),
        };
        let (mark, order) =
            (if each.parallel { "[parallel] " } else { "" }, if each.reverse { " reversed" } else { "" });
        format!("{mark}for {} in {over}{order}{}", self.local(each.item), self.suffix(" while ", &each.keep))
    }

    fn parallel(&mut self, Parallel { index, count, body, value, results }: &Parallel) {
        let (results, index) = (self.local(*results), self.local(*index));
        let head = format!("let {results} = in parallel, for {index} in 0..{}", self.operand(count));
        self.section(head, body);
        let value = self.expression(value);
        self.line(format!("    give {value}"));
    }

    fn collect(&mut self, place: &Expr, change: &Change) -> String {
        let place = self.expression(place);
        match change {
            Change::Push(value) => format!("{place}.push({})", self.expression(value)),
            Change::Sort { descending } => format!("{place}.sort({})", if *descending { "descending" } else { "" }),
            Change::Intern { key, number } => {
                format!("let {} = {place}.intern({})", self.local(*number), self.expression(key))
            }
        }
    }

    fn call(&mut self, call: &Call) {
        let (own, none) = (self.contract.clone(), Ending::default());
        let (name, params, effects, ending) = match &call.callee {
            Callee::Tor(tor) | Callee::Stateful(tor, _) => {
                let contract = &self.program[*tor].contract;
                (tor_name(self.program, *tor), &contract.params[..], &contract.effects[..], &contract.ending)
            }
            Callee::Fire(effect) => {
                let Effect { pulse, resume } = &own.effects[*effect];
                (format!("fire {}", pulse.name), &[][..], &[][..], resume)
            }
            Callee::Source(source) => (format!("run {}", self.operand(source)), &[][..], &[][..], &none),
        };
        let args = commas(call.args.iter().map(|arg| {
            let label = params.get(arg.param).map_or(String::new(), |param| format!("{}: ", param.name));
            label + &self.expression(&arg.value)
        }));
        let result = self.bound(": ", call.then.result);
        self.line(format!("{name}({args}){result}"));
        for (number, arm) in call.pulses.iter().enumerate().filter_map(|(number, arm)| Some((number, arm.as_ref()?))) {
            let effect = effects.get(number);
            let label = self.label(arm.label, effect.map_or(&[], |effect| &effect.resume.branches));
            let name = effect.map_or("item", |effect| &effect.pulse.name.text);
            let head = format!("! {name}{} {label}", self.bound(" ", arm.payload));
            self.section(head, &arm.body);
        }
        if !call.abandoned.is_empty() {
            self.section("if abandoned".into(), &call.abandoned);
        }
        self.arms(&call.then, &ending.branches);
    }

    fn arms(&mut self, then: &Then, branches: &[Branch]) {
        for (number, arm) in then.arms.iter().enumerate() {
            let head = format!("| {}{}", branch_name(branches, number), self.bound(" ", arm.payload));
            self.section(head, &arm.body);
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Ignore => "_".into(),
            Pattern::Bind(local) => self.local(*local),
            Pattern::Fields(fields) => {
                format!("{{ {} }}", commas(fields.iter().map(|(at, inner)| format!("{at}: {}", self.pattern(inner)))))
            }
            Pattern::Host(tokens, _) => tokens.to_string(),
        }
    }

    fn assignment(&mut self, local: LocalId, value: &Expr) -> String {
        format!("{} = {}", self.local(local), self.expression(value))
    }

    fn assignments(&mut self, values: &[(LocalId, Expr)]) -> String {
        commas(values.iter().map(|(local, value)| self.assignment(*local, value)))
    }

    fn bound(&mut self, before: &str, local: Option<LocalId>) -> String {
        local.map_or(String::new(), |local| format!("{before}{}", self.local(local)))
    }

    fn suffix(&mut self, before: &str, value: &Option<Expr>) -> String {
        value.as_ref().map_or(String::new(), |value| format!("{before}{}", self.expression(value)))
    }
}

/// A scope's branches have lost their names.
fn branch_name(branches: &[Branch], number: usize) -> String {
    branches.get(number).map_or_else(|| format!("exit-{number}"), |branch| branch.name.to_string())
}

fn spec(format: &Format) -> String {
    if *format == Format::default() {
        return String::new();
    }
    let padding = format.padding.map(|padding| format!("{:?} in {} {:?}", padding.align, padding.width, padding.fill));
    let digits = format.digits.map(|digits| format!("{digits} digits"));
    format!(" as {}", commas([format!("{:?}", format.style)].into_iter().chain(padding).chain(digits)))
}
