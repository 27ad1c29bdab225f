//! Steps become statements.

use proc_macro2::TokenStream;

use super::exits::TargetKind;
use super::printing;
use super::types::{Position, is_copy};
use super::writer::{Code, Writer};
use crate::ir::{Case, Change, Expr, ExprKind, LabelId, MatchArm, Op, Pattern, Sink, Step, StepKind, Then, Type};

impl Writer<'_> {
    pub fn block(&mut self, steps: &[Step]) -> Code {
        let mut code = Code::default();
        for step in steps {
            let written = self.placed(step.span, |this| this.step(&step.kind));
            code.tokens.extend(written.tokens);
            code.diverges |= written.diverges;
        }
        code
    }

    fn step(&mut self, step: &StepKind) -> Code {
        let diverging = |this: &Self, exit: TokenStream| Code { tokens: rust!(this, #exit;), diverges: true };
        match step {
            StepKind::Let { local, value } => {
                let value = self.coerced(value);
                self.bind(*local, value).into()
            }
            StepKind::Destructure { pattern, value } => {
                let (tokens, pattern) = (self.scrutinee(value), self.pattern(pattern, &value.ty));
                rust!(self, let #pattern = #tokens;).into()
            }
            StepKind::Set { place, value } => self.set(place, value).into(),
            StepKind::Eval(value) => {
                let tokens = self.value(value);
                if matches!(value.kind, ExprKind::Host(..)) {
                    rust!(self, #tokens;)
                } else {
                    rust!(self, let _ = #tokens;)
                }
                .into()
            }
            StepKind::Diverge(value) => {
                let (k, value) = (self.k(), self.value(value));
                diverging(self, rust!(self, match #k::typed::<#k::EndsInNoBranch>(#value) {}))
            }
            StepKind::If { cases, otherwise } => self.conditional(cases, otherwise),
            StepKind::Match { value, arms } => self.matched(value, arms),
            StepKind::Scope { label, body, then } => self.scope(*label, body, then),
            StepKind::Leave { label, branch, value } => {
                let exit = self.leave(*label, *branch, value.as_ref());
                diverging(self, exit)
            }
            StepKind::Again { label, values } => {
                let exit = self.again(*label, values);
                diverging(self, exit)
            }
            StepKind::Loop { label, vars, body } => self.label_loop(*label, vars, body),
            StepKind::For(each) => self.each(each).into(),
            StepKind::Call(call) => self.call(call),
            StepKind::Print { sink, body } => self.print(*sink, body).into(),
            StepKind::Put { value, format } => {
                let (tokens, ty) = if matches!(value.ty, Type::Text(_)) {
                    (self.view(value), &Type::LENT_TEXT)
                } else {
                    (self.place(value), &value.ty)
                };
                let output = self.output.clone().unwrap_or_else(|| self.fresh("output"));
                printing::put(&self.unit.runtime(self.at), &output, tokens, ty, format).into()
            }
            StepKind::Trap(message) => {
                let (k, message) = (self.k(), self.view(message));
                diverging(self, rust!(self, #k::trap(#message)))
            }
            StepKind::Collect { place, change } => self.collect(place, change).into(),
            StepKind::Dispatch(body) => self.dispatch(body),
            StepKind::Parallel(parallel) => self.parallel(parallel).into(),
            StepKind::Transition(_) => Code::default(),
            StepKind::Comptime { body, .. } | StepKind::Residue(body) => self.block(body),
        }
    }

    fn set(&mut self, place: &Expr, value: &Expr) -> TokenStream {
        let is_binary = !value.ty.borrows()
            && value.any(&mut |part| matches!(&part.kind, ExprKind::Op(_, operands) if operands.len() == 2));
        let value = self.coerced(value);
        // Without braces clippy asks for `+=`, even of a macro.
        let value = if is_binary { rust!(self, { #value }) } else { value };
        let mut columns = 0;
        let has_buffer = place.any(&mut |part| {
            columns += usize::from(matches!((&part.kind, &part.ty), (ExprKind::Global(_), Type::Array(..))));
            matches!(part.ty, Type::Buffer(_))
        });
        if !has_buffer && columns < 2 {
            let place = self.place(place);
            return rust!(self, #place = #value;);
        }
        // Indexing a buffer or a column borrows it, before an index that reads it is known.
        let (name, mut before) = (self.fresh("value"), TokenStream::new());
        let place = self.settled_place(place, &mut before);
        rust!(self, let #name = #value; #before #place = #name;)
    }

    /// `place`, with each index evaluated in `before`.
    fn settled_place(&mut self, place: &Expr, before: &mut TokenStream) -> TokenStream {
        match &place.kind {
            ExprKind::Op(Op::Index, operands) => {
                let (base, index, name) =
                    (self.settled_place(&operands[0], before), self.value(&operands[1]), self.fresh("index"));
                before.extend(rust!(self, let #name: usize = #index;));
                rust!(self, #base[#name])
            }
            ExprKind::Op(Op::Field(field), operands) => {
                let base = self.settled_place(&operands[0], before);
                self.field(base, &operands[0].ty, *field)
            }
            _ => self.place(place),
        }
    }

    fn conditional(&mut self, cases: &[Case], otherwise: &[Step]) -> Code {
        let mut code = Code { tokens: TokenStream::new(), diverges: true };
        for case in cases {
            let (condition, body) = (self.condition(&case.condition), self.case_body(case));
            let link = (!code.tokens.is_empty()).then(|| rust!(self, else));
            code.tokens.extend(rust!(self, #link if #condition { #body }));
            code.diverges &= body.diverges;
        }
        let body = self.last_body(cases, otherwise);
        if !otherwise.is_empty() {
            code.tokens.extend(if cases.is_empty() { rust!(self, { #body }) } else { rust!(self, else { #body }) });
        }
        Code { diverges: code.diverges && body.diverges, ..code }
    }

    /// What a pattern is matched against. A Rust value stays in its place, as in a `match` of the user's.
    fn scrutinee(&mut self, value: &Expr) -> TokenStream {
        let tokens = if value.ty.has_host() && matches!(value.kind, ExprKind::Host(..)) {
            self.place(value)
        } else {
            self.value(value)
        };
        self.enclosed(tokens)
    }

    fn matched(&mut self, value: &Expr, arms: &[MatchArm]) -> Code {
        let (scrutinee, mut tokens, mut diverges) = (self.scrutinee(value), TokenStream::new(), true);
        for arm in arms {
            let pattern = self.pattern(&arm.pattern, &value.ty);
            let guard = arm.guard.as_ref().map(|guard| self.condition(guard)).map(|guard| rust!(self, if #guard));
            let body = self.block(&arm.body);
            tokens.extend(rust!(self, #pattern #guard => { #body }));
            diverges &= body.diverges;
        }
        // An editor may have guessed wrongly which arms these are.
        let k = self.k();
        let rest = self.unit.is_guessed.then(|| rust!(self, _ => #k::unreachable(),));
        Code { tokens: rust!(self, match #scrutinee { #tokens #rest };), diverges }
    }

    fn pattern(&mut self, pattern: &Pattern, ty: &Type) -> TokenStream {
        match (pattern, ty) {
            (Pattern::Bind(local), _) => self.declare(*local),
            (Pattern::Host(tokens, locals), _) => {
                for &local in locals {
                    self.locals
                        .insert(local, quote::ToTokens::to_token_stream(&self.unit.visible(&self.program[local].name)));
                }
                tokens.clone()
            }
            (Pattern::Fields(fields), Type::Record(record)) => {
                let names: Vec<_> = fields.iter().map(|(at, _)| self.unit.quiet(&record.fields[*at].name)).collect();
                let inner: Vec<_> =
                    fields.iter().map(|(at, inner)| self.pattern(inner, &record.fields[*at].ty)).collect();
                let path = self.unit.record_path(record, Position::Body, self.at);
                rust!(self, #path { #(#names: #inner,)* .. })
            }
            (Pattern::Ignore | Pattern::Fields(_), _) => rust!(self, _),
        }
    }

    /// Each branch is a labelled block around the body, followed by its arm.
    fn scope(&mut self, label: LabelId, body: &[Step], then: &Then) -> Code {
        let end = self.fresh_label("scope");
        let branches: Vec<_> = then.arms.iter().map(|_| self.fresh_label("branch")).collect();
        self.target(label, TargetKind::Scope { value: end.clone(), branches: branches.clone() });
        if let Some(result) = then.result {
            let body = self.block_with_value(body, label, false);
            let name = self.left.contains(&(label, None)).then(|| rust!(self, #end:));
            return self.bind(result, rust!(self, #name { #body })).into();
        }
        let mut code = if then.arms.is_empty() { self.block_with_value(body, label, true) } else { self.block(body) };
        if !code.diverges && !then.arms.is_empty() && !then.may_skip {
            let k = self.k();
            code = Code { tokens: rust!(self, #code #k::unreachable();), diverges: true };
        }
        let mut is_left = self.left.contains(&(label, None));
        for (branch, (arm, name)) in then.arms.iter().zip(&branches).enumerate() {
            if self.left.contains(&(label, Some(branch))) {
                is_left |= !code.diverges;
                let skip = (!code.diverges).then(|| rust!(self, break #end;));
                let inner = rust!(self, #name: { #code #skip });
                let inner = match arm.payload {
                    Some(payload) => self.bind(payload, inner),
                    None => rust!(self, #inner;),
                };
                let body = self.block(&arm.body);
                code = Code { tokens: rust!(self, #inner #body), diverges: body.diverges };
            }
        }
        let name = is_left.then(|| rust!(self, #end:));
        Code { tokens: rust!(self, #name { #code };), diverges: code.diverges && !is_left }
    }

    fn print(&mut self, sink: Sink, body: &[Step]) -> TokenStream {
        let output = self.fresh("output");
        let outer = self.output.replace(output.clone());
        let body = self.block(body).tokens;
        self.output = outer;
        let printed = self.template(sink, &output, body);
        if let Sink::Text(local) = sink { self.bind(local, printed) } else { rust!(self, #printed;) }
    }

    fn collect(&mut self, place: &Expr, change: &Change) -> TokenStream {
        let (k, target) = (self.k(), self.place(place));
        match change {
            Change::Push(value) => {
                let (value, name) = (self.value(value), self.fresh("element"));
                rust!(self, let #name = #value; #target.push(#name);)
            }
            Change::Intern { key, number } if matches!(key.ty, Type::Text(_)) && !key.has_host() => {
                // A text is copied, or its count raised, only if it is new.
                let (view, key) = (self.view(key), self.place(key));
                self.bind(*number, rust!(self, #target.intern_with(#view, |_| #k::Clone::clone(&#key))))
            }
            Change::Intern { key, number } => {
                let key = self.value(key);
                self.bind(*number, rust!(self, #target.intern(#key)))
            }
            Change::Sort { descending } => {
                let element = place.ty.element().unwrap_or(Type::Inferred);
                let [a, b] = [rust!(self, a), rust!(self, b)].map(|side| self.field(side, &element, 0));
                let key = if let Type::Record(record) = &element { &record.fields[0].ty } else { &element };
                if key.is_scalar() && !matches!(key, Type::Int(int) if int.bits > 64) {
                    let sort = if is_copy(&element) { rust!(self, sort_copies) } else { rust!(self, sort_values) };
                    let flip = descending.then(|| rust!(self, !));
                    return rust!(self, #k::sorting::#sort(&mut #target, |a| #flip #k::sorting::Ranked::rank(#a)););
                }
                let (a, b) = if *descending { (b, a) } else { (a, b) };
                rust!(self, #target.sort_by(|a, b| #k::seq::key(&#a).order(&#b));)
            }
        }
    }
}
