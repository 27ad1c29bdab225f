//! Module constants, and the defaults of parameters.

use super::Lowerer;
use super::numbers::Exact;
use super::scope::Scope;
use super::sizes::Size;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Expr, Fault, ModuleId, Type, Value};
use crate::limits;
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, ItemKind};

#[derive(Clone)]
pub enum Constant {
    Written(Name, ast::Expr, Scope),
    /// Its value is being worked out.
    Open,
    /// It stays an untyped number.
    Number(Exact),
    Typed(Expr),
}

impl Lowerer<'_> {
    pub fn declare_constants(&mut self, entries: &[ast::Entry], scope: &Scope) {
        for entry in entries {
            let Some(ExprKind::Name(name)) = entry.place.as_ref().map(|place| &place.kind) else {
                let span = entry.place.as_ref().unwrap_or(&entry.value).span;
                self.error("KORU176", span, "a constant needs a plain name and a value", "write `name: value`");
                continue;
            };
            let constant = Constant::Written(name.clone(), entry.value.clone(), scope.clone());
            if let Some(Constant::Written(first, ..)) =
                self.namespace_mut(scope.module).constants.insert(name.key.clone(), constant)
            {
                let fault = Diagnostic::error(
                    "KORU202",
                    name.span,
                    format!("the constant `{name}` is declared twice"),
                    "give one of them another name",
                );
                self.report(fault.note(first.span, "first declared here"));
            }
        }
    }

    /// Works out every constant in declared order, so that an unused one is checked too.
    pub fn check_constants(&mut self) {
        for placed in self.state.items.clone() {
            let ItemKind::Constants(entries) = &placed.item.kind else { continue };
            if !self.program[placed.module].foreign {
                let names = entries.iter().filter_map(|entry| entry.place.as_ref()?.name());
                for name in names {
                    self.constant(name, placed.module);
                    if let Some(&tor) = self.namespace(placed.module).tors.get(&name.key) {
                        let other = self.program[tor].name.span;
                        let fault = Diagnostic::error(
                            "KORU202",
                            other.max(name.span),
                            format!("`{name}` is both a tor and a constant"),
                            "give one of them another name",
                        );
                        self.report(fault.note(other.min(name.span), "first declared here"));
                    }
                }
            }
        }
    }

    /// The constant `name` of `module`, as a number or a typed value.
    pub fn constant(&mut self, name: &Name, module: ModuleId) -> Option<Constant> {
        match self.namespace(module).constants.get(&name.key)?.clone() {
            Constant::Written(declared, value, scope) => {
                self.namespace_mut(module).constants.insert(name.key.clone(), Constant::Open);
                let constant = self.work_out(&declared, &value, &scope);
                self.namespace_mut(module).constants.insert(name.key.clone(), constant.clone());
                Some(constant)
            }
            Constant::Open => {
                let fault = self.refuse(
                    "KORU176",
                    name.span,
                    format!("the constant `{name}` depends on itself"),
                    "give one constant of the cycle a literal",
                );
                self.namespace_mut(module).constants.insert(name.key.clone(), Constant::Typed(fault.clone()));
                Some(Constant::Typed(fault))
            }
            known => Some(known),
        }
    }

    fn work_out(&mut self, name: &Name, value: &ast::Expr, scope: &Scope) -> Constant {
        if self.state.depth >= limits::NESTING {
            self.report(limits::exceeded(
                name.span,
                "this constant rests on too long a chain of later ones".into(),
                "declare each constant before its uses",
            ));
            return Constant::Typed(Expr::error(name.span));
        }
        self.state.depth += 4;
        let constant = match self.exact(value, scope) {
            Some(Exact::Faulty(fault)) => Constant::Typed(self.refuse_constant(name, fault, value.span)),
            Some(number) => Constant::Number(number),
            None => {
                let value = self.expr(value, None, scope);
                Constant::Typed(self.settled(value, name))
            }
        };
        self.state.depth -= 4;
        constant
    }

    fn settled(&mut self, value: Expr, name: &Name) -> Expr {
        let is_state = |part: &Expr| matches!(part.kind, ir::ExprKind::Global(_));
        match ir::evaluate(&value, &|_| None) {
            _ if value.any(&mut |part| part.ty == Type::Error) => Expr::error(name.span),
            Ok(Value::Text(text)) if text.len() > limits::FILE_BYTES => {
                self.report(limits::exceeded(
                    name.span,
                    format!("the text of `{name}` is longer than a file may be"),
                    "build it at run time",
                ));
                Expr::error(name.span)
            }
            Ok(_) if Size::of(&value.ty).parts > limits::CONSTANT_PARTS => {
                let message = format!("`{name}` holds more than {} values", limits::CONSTANT_PARTS);
                self.report(limits::exceeded(name.span, message, "build it at run time"));
                Expr::error(name.span)
            }
            Ok(known) => Expr::constant(known, value.ty, value.span),
            Err(Fault::NotStatic)
                if !value.any(&mut |part| is_state(part))
                    && ir::size(&[ir::StepKind::Eval(value.clone()).at(name.span)]) < 4096 =>
            {
                value
            }
            Err(fault) => self.refuse_constant(name, fault, value.span),
        }
    }

    fn refuse_constant(&mut self, name: &Name, fault: Fault, span: Span) -> Expr {
        let help = if fault == Fault::NotStatic {
            "build a constant from literals and other constants"
        } else {
            "change one of the values"
        };
        self.refuse("KORU176", span, format!("`{name}` has no value: {fault}"), help)
    }
}
