//! Arguments: labels, puns, defaults, and the threading that fills what is left.

use super::Lowerer;
use super::forms::Site;
use super::scope::{Role, Scope};
use crate::diagnostic::{listed, nearest};
use crate::ir::{Arg, Expr, FragmentKind, Param, Type, Value};
use crate::syntax::ast;

impl Lowerer<'_> {
    /// One argument for each of `params`, in the order of evaluation.
    pub fn arguments(&mut self, site: &mut Site<'_>, written: &[ast::Arg], params: &[Param]) -> Vec<Arg> {
        let (span, scope) = (site.span(), site.scope.clone());
        let (mut args, mut faulty) = self.written_arguments(written, params, &site.title(), false, &scope);
        let takes_block = params
            .iter()
            .position(|param| param.name.is("source") && param.slot.ty == Type::Fragment(FragmentKind::Source));
        match (takes_block, &site.call.block) {
            (Some(param), Some(block)) => {
                args.push(Arg { param, value: self.captured_syntax(block, FragmentKind::Source, &scope) })
            }
            (_, block) => {
                faulty |= block.is_some();
                self.refuse_block(site);
            }
        }
        let mut given = vec![false; params.len()];
        args.iter().for_each(|arg| given[arg.param] = true);
        let mut open = Vec::new();
        for (param, Param { default, slot, .. }) in params.iter().enumerate().filter(|(at, _)| !given[*at]) {
            match (default, &slot.ty) {
                (Some(default), _) => args.push(Arg { param, value: default.clone() }),
                (None, Type::Optional(_)) => {
                    args.push(Arg { param, value: Expr::constant(Value::Null, slot.ty.clone(), span) })
                }
                (None, _) => open.push(param),
            }
        }
        let arrived = site.arriving.as_ref().map(|value| value.ty.clone());
        let fitting: Vec<_> = open
            .iter()
            .copied()
            .filter(|&param| arrived.as_ref().is_some_and(|ty| threads(ty, &params[param].slot.ty)))
            .collect();
        if let Some(value) = site.arriving.take_if(|_| !fitting.is_empty()) {
            if fitting.len() > 1 && !faulty {
                let names = listed(fitting.iter().map(|&param| &params[param].name));
                self.error(
                    "KORU093",
                    span,
                    format!("the arriving `{}` fits {names}", value.ty),
                    "bind it with `: name` and pass it by its label",
                );
                faulty = true;
            }
            open.retain(|&param| param != fitting[0]);
            args.push(Arg { param: fitting[0], value: Expr { span, ..value }.converted(&params[fitting[0]].slot.ty) });
        }
        let mut missing = Vec::new();
        for param in open {
            let value = from_scope(&params[param], &scope)
                .map(|value| Expr { span, ..value.clone() }.converted(&params[param].slot.ty));
            missing.extend(value.is_none().then_some(&params[param]));
            args.push(Arg { param, value: value.unwrap_or(Expr::error(span)) });
        }
        if faulty || !missing.is_empty() {
            let untaken = site.arriving.take().map(|value| value.ty);
            if !faulty
                && untaken != Some(Type::Error)
                && !scope.bindings().any(|binding| binding.value.ty == Type::Error)
            {
                self.report_open(site, &missing, untaken);
            }
        }
        args
    }

    fn report_open(&mut self, site: &Site<'_>, missing: &[&Param], untaken: Option<Type>) {
        let needs = listed(missing.iter().map(|param| format!("{}: {}", param.name, param.slot.ty)));
        let help = format!("pass it by its label, as in `{}: value`", missing[0].name);
        match untaken {
            Some(ty) => self.error(
                "KORU092",
                site.span(),
                format!("a value of type `{ty}` arrives at {}, which needs {needs}", site.title()),
                help,
            ),
            None => self.error("KORU080", site.span(), format!("{} needs {needs}", site.title()), help),
        }
    }

    /// The arguments that are written, and whether one of them was refused.
    pub(super) fn written_arguments(
        &mut self,
        written: &[ast::Arg],
        params: &[Param],
        title: &str,
        in_jump: bool,
        scope: &Scope,
    ) -> (Vec<Arg>, bool) {
        let (mut args, mut given) = (Vec::new(), vec![false; params.len()]);
        let takes_syntax = params
            .iter()
            .position(|param| param.name.is("expr") && param.slot.ty == Type::Fragment(FragmentKind::Expression));
        let names = || params.iter().map(|param| &param.name);
        for arg in written {
            let name = arg.label.as_ref().or(arg.value.pun());
            let named = name.and_then(|name| names().position(|other| other == name));
            let bare_syntax = takes_syntax.filter(|&param| {
                arg.label.is_none()
                    && !given[param]
                    && (named.is_none() || written.iter().filter(|arg| arg.label.is_none()).count() == 1)
            });
            let span = arg.label.as_ref().map_or(arg.value.span, |label| label.span);
            match (bare_syntax.or(named), name) {
                (Some(param), _) if given[param] => self.error(
                    "PARSE009",
                    span,
                    format!("`{}` is given twice", params[param].name),
                    "remove one of them",
                ),
                (Some(param), _) => {
                    given[param] = true;
                    let value = match params[param].slot.ty {
                        Type::Fragment(kind) => self.captured_syntax(&arg.tokens, kind, scope),
                        ref ty => self.punned(&arg.value, arg.label.is_none(), ty, scope),
                    };
                    args.push(Arg { param, value });
                }
                (None, Some(name)) if arg.label.is_some() || in_jump => {
                    let help = nearest(&name.text, names(), format!("its parameters are {}", listed(names())));
                    self.error(
                        if in_jump { "KORU043" } else { "KORU081" },
                        span,
                        format!("{title} has no parameter `{name}`"),
                        help,
                    );
                }
                (None, _) => {
                    let free = names().zip(&given).find(|(_, given)| !**given);
                    let help = free.map_or("remove it".into(), |(name, _)| {
                        format!("position never counts, so label it: `{name}: {}`", arg.tokens.text())
                    });
                    self.error("PARSE006", span, format!("this bare argument names no parameter of {title}"), help);
                }
            }
        }
        let faulty = args.len() < written.len();
        (args, faulty)
    }
}

/// Threading compares types exactly, and never guesses at one that only rustc knows.
fn threads(value: &Type, param: &Type) -> bool {
    match (value, param) {
        // A chain over Rust values is still a source, and rustc checks its elements.
        (Type::Source(item), Type::Source(_)) if **item == Type::Inferred => true,
        _ => *value != Type::Inferred && value.same(param),
    }
}

/// The nearest whole value of the parameter's type, or else the parameter of that name of the tor being implemented.
fn from_scope<'s>(param: &Param, scope: &'s Scope) -> Option<&'s Expr> {
    let fitting = || scope.bindings().filter(|binding| threads(&binding.value.ty, &param.slot.ty));
    let whole = fitting().find(|binding| binding.role == Role::Whole);
    whole
        .or_else(|| fitting().find(|binding| binding.role == Role::Parameter && binding.name == param.name))
        .map(|binding| &binding.value)
}
