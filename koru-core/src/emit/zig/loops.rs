//! Label loops, `for` and its parallel form.

use super::Emitter;
use super::code::{Code, Term};
use super::expressions::items_of;
use super::frame::{Construct, Exit, Variable};
use super::types::is_counted;
use crate::ir::{Expr, ExprKind, For, LabelId, LocalId, Over, Parallel, Step, Type};

impl<'p> Emitter<'p> {
    pub(super) fn label_loop(&mut self, label: LabelId, vars: &[(LocalId, Expr)], body: &'p [Step]) -> bool {
        for (local, value) in vars {
            self.bind(*local, value);
        }
        let name = self.locals.fresh("round");
        self.frame.constructs.insert(label, Construct::Loop(name.clone()));
        let (mut code, runs_out) = self.nested_block(body);
        if runs_out {
            code.line("break;");
        }
        let head = format!("{}while (true)", self.frame.label_if_used(&name));
        self.frame.code.braced(&head, code, "");
        runs_out
    }

    pub(super) fn again(&mut self, label: LabelId, values: &[(LocalId, Expr)]) {
        let mut next = Vec::new();
        for (local, value) in values {
            next.push(match value.kind {
                ExprKind::Const(_) => self.owned(value),
                _ if values.len() == 1 && value.ty.is_scalar() => self.owned(value),
                _ => {
                    let kept = self.temporary(&format!("next_{}", self.program[*local].name.key), value);
                    if is_counted(&value.ty) { self.runtime(format!("retain({kept})")) } else { kept }
                }
            });
        }
        for ((local, value), next) in values.iter().zip(next) {
            let target = self.write(Variable::Local(*local));
            self.store(&target, &next, &value.ty);
        }
        self.jump(Exit { label, branch: None }, None);
    }

    pub(super) fn each(&mut self, each: &'p For) {
        let body = |emitter: &mut Self, item: &Term| {
            emitter.stop_unless(each.keep.as_ref());
            emitter.declare(each.item, item, false);
            emitter.block(&each.body);
        };
        match &each.over {
            Over::Range(start, end) => {
                let (start, end) = (self.bound("start", start), self.bound("end", end));
                self.count(&start, &end, each.reverse, body);
            }
            Over::Items(items) | Over::Iterator(items) => {
                // The block lets go of a buffer, which can then grow in place again.
                let (code, ()) = self.nested(|emitter| {
                    let (view, name) = (items_of(&emitter.lasting(items), &items.ty), emitter.locals.local("items"));
                    let ty = emitter.payload_type(items.ty.element().as_ref());
                    emitter.frame.line(format!("const {name}: []const {ty} = {view};"));
                    let length = Term::atom(format!("{name}.len"));
                    emitter.count(&Term::atom("0"), &length, each.reverse, |emitter, index| {
                        body(emitter, &Term::atom(format!("{name}[{index}]")))
                    });
                });
                self.frame.code.braced("", code, "");
            }
        }
    }

    /// Runs on one thread, which the language allows.
    pub(super) fn parallel(&mut self, parallel: &'p Parallel) {
        let count = self.bound("count", &parallel.count);
        self.declare(parallel.results, &Term::atom(".{}"), true);
        self.count(&Term::atom("0"), &count, false, |emitter, index| {
            emitter.declare(parallel.index, index, false);
            if emitter.block(&parallel.body) {
                let (value, results) =
                    (emitter.owned(&parallel.value), emitter.write(Variable::Local(parallel.results)));
                let push = emitter.runtime(format!("push({}, {value})", results.address()));
                emitter.frame.line(format!("{push};"));
            }
        });
    }

    /// A `usize` that is evaluated once.
    fn bound(&mut self, hint: &str, value: &Expr) -> Term {
        let term = self.loose(value);
        let is_steady = |local: LocalId| !self.facts.mutable.contains(&local);
        if matches!(value.kind, ExprKind::Const(_)) || value.as_local().is_some_and(is_steady) {
            term
        } else {
            self.keep(hint, &Type::USIZE, &term)
        }
    }

    fn count(&mut self, start: &Term, end: &Term, reverse: bool, body: impl FnOnce(&mut Self, &Term)) {
        let index = self.locals.local("index");
        let mut code = Code::default();
        let (first, head) = if reverse {
            code.line(format!("{index} -= 1;"));
            (end, format!("while ({index} > {start})"))
        } else {
            (start, format!("while ({index} < {end}) : ({index} += 1)"))
        };
        code.append(self.nested(|emitter| body(emitter, &Term::atom(&index))).0);
        self.frame.line(format!("var {index}: usize = {first};"));
        self.frame.code.braced(&head, code, "");
    }

    fn stop_unless(&mut self, keep: Option<&Expr>) {
        if let Some(keep) = keep {
            let stop = Term::unary("!", &self.expr(keep));
            self.frame.line(format!("if ({stop}) break;"));
        }
    }
}
