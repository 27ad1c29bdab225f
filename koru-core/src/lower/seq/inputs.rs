//! The arguments of an operator: its input, its other values and its lambdas.

use crate::diagnostic::listed;
use crate::ir::{self, Expr, Type};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::lower::scope::Role;
use crate::name::Name;
use crate::pipelines::operators::{Lambda, item_of};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind};

/// What an operator takes.
pub struct Usage {
    /// `from` comes first.
    pub values: &'static [&'static str],
    /// The label of each lambda, which is empty if it has none.
    pub lambdas: &'static [&'static str],
    pub example: &'static str,
}

/// The arguments of a call, in the order of its [`Usage`].
pub struct Inputs<'s> {
    pub from: Expr,
    pub others: Vec<&'s ast::Expr>,
    pub lambdas: Vec<&'s ast::Expr>,
}

#[derive(Clone, Copy)]
pub enum Compared {
    Equal,
    Ordered,
    Added,
}

/// What a lambda must give.
#[derive(Clone, Copy)]
pub enum Gives {
    Condition,
    Element,
    Source,
    Key(Compared),
}

impl Site<'_> {
    /// The type of the elements, if what this call gives is returned as a source.
    pub(super) fn returned_item(&self) -> Option<Type> {
        let result = self.scope.owner.as_ref()?.ending.result.as_ref().filter(|_| self.tail && self.is_last)?;
        Some(item_of(&result.ty)).filter(|item| *item != Type::Error)
    }
}

impl Lowerer<'_> {
    /// `None` once a fault has been reported.
    pub(super) fn inputs<'s>(&mut self, site: &mut Site<'s>, usage: &Usage) -> Option<Inputs<'s>> {
        self.refuse_block(site);
        let known = self.faults.len();
        let help = format!(
            "write `{}({})`, after a step that gives a source or with `from:`",
            site.title().trim_matches('`'),
            usage.example
        );
        let mut written = self.sorted(site, usage, &help);
        let lambdas = written.split_off(usage.values.len());
        let from = match written[0] {
            Some(from) => Some(self.source(from, None, &site.scope)),
            None => site
                .arriving
                .take_if(|value| is_sequence(&value.ty))
                .map(|value| self.as_source(Expr { span: site.span(), ..value })),
        };
        let given = std::iter::once(from.is_some()).chain(written[1..].iter().chain(&lambdas).map(Option::is_some));
        let names =
            usage.values.iter().chain(usage.lambdas).map(|name| if name.is_empty() { usage.example } else { name });
        let missing: Vec<_> = names.zip(given).filter(|(_, is_given)| !is_given).map(|(name, _)| name).collect();
        if !missing.is_empty() && self.faults.len() == known {
            self.error("KORU080", site.span(), format!("{} needs {}", site.title(), listed(missing)), help);
        }
        Some(Inputs {
            from: from.filter(|from| self.faults.len() == known && !from.ty.any(&|part| *part == Type::Error))?,
            others: written[1..].iter().copied().collect::<Option<_>>()?,
            lambdas: lambdas.into_iter().collect::<Option<_>>()?,
        })
    }

    /// The written argument for each value and then each lambda of `usage`.
    fn sorted<'s>(&mut self, site: &Site<'s>, usage: &Usage, help: &str) -> Vec<Option<&'s ast::Expr>> {
        let mut sorted = vec![None; usage.values.len() + usage.lambdas.len()];
        for ast::Arg { label, value, .. } in &site.call.args {
            let is_lambda = matches!(value.kind, ExprKind::Lambda(..));
            let name = label.as_ref().or(value.pun()).map_or(if is_lambda { "" } else { "?" }, |name| &name.key);
            let span = label.as_ref().map_or(value.span, |label| label.span);
            let (code, message) = match usage.values.iter().chain(usage.lambdas).position(|known| *known == name) {
                Some(at) if sorted[at].is_some() => ("PARSE009", "this argument is given twice".into()),
                Some(at) if at >= usage.values.len() && !is_lambda => {
                    ("PARSE003", format!("`{name}` is written `name => value`"))
                }
                Some(at) => {
                    sorted[at] = Some(if label.is_none() { value.joined() } else { value });
                    continue;
                }
                None if label.is_some() => ("KORU081", format!("{} has no parameter `{name}`", site.title())),
                None => ("PARSE006", format!("this bare argument names no parameter of {}", site.title())),
            };
            self.error(code, span, message, help);
        }
        sorted
    }

    /// Lowers `name => body` over the elements of `from`.
    pub(super) fn lambda(&mut self, site: &Site<'_>, written: &ast::Expr, from: &Expr, gives: Gives) -> Option<Lambda> {
        let ExprKind::Lambda(name, body) = &written.joined().kind else { return None };
        let (mut scope, element) = (site.scope.clone(), item_of(&from.ty));
        let item = match name.is("_") {
            true => self.program.local(Name::new("item", name.span), element),
            false => self.declare_binding(name, element, Role::Plain, &mut scope),
        };
        let wanted = site.returned_item();
        let body = match (gives, &wanted) {
            (Gives::Condition, _) => self.value(body, &Type::Bool, &scope),
            (Gives::Source, _) => self.source(body, wanted.as_ref(), &scope),
            (Gives::Element, Some(wanted)) => self.value(body, wanted, &scope),
            (Gives::Element, None) => {
                let value = self.expr(body, None, &scope);
                let owned = crate::lower::conversions::owned(&value.ty);
                value.converted(&owned)
            }
            (Gives::Key(_), _) => self.expr(body, None, &scope),
        };
        let is_sound = !body.ty.any(&|part| *part == Type::Error)
            && self.check_stays(&body)
            && match gives {
                Gives::Key(compared) => self.check_compared(&body.ty, compared, "key", body.span),
                Gives::Element => self.check_not_nested(&body.ty, body.span),
                Gives::Condition | Gives::Source => true,
            };
        is_sound.then_some(Lambda { item, body })
    }

    /// A lambda runs whenever its source does, so it has no function to leave or to suspend.
    fn check_stays(&mut self, body: &Expr) -> bool {
        let mut found = None;
        body.any(&mut |expr| {
            found = match &expr.kind {
                ir::ExprKind::Host(code, _) if code.exit.is_some() => {
                    Some(("KORU102", "`?` and `return` cannot leave", expr.span))
                }
                ir::ExprKind::Host(code, _) if code.awaits => Some(("KORU331", "`.await` cannot stand in", expr.span)),
                _ => None,
            };
            found.is_some()
        });
        let Some((code, what, span)) = found else { return true };
        self.error(
            code,
            span,
            format!("{what} the expression of an operator"),
            "run the source with `for`, and write it in the `! each` arm",
        );
        false
    }

    pub(super) fn check_elements(&mut self, site: &Site<'_>, from: &Expr, compared: Option<Compared>) -> bool {
        compared.is_none_or(|compared| self.check_compared(&item_of(&from.ty), compared, "element", site.span()))
    }

    fn check_compared(&mut self, ty: &Type, compared: Compared, what: &str, span: Span) -> bool {
        let is_key = matches!(ty, Type::Int(_) | Type::Bool | Type::Text(_));
        let (fits, verb, allowed) = match compared {
            Compared::Equal => (is_key, "compared for equality", "an integer, a `bool` or a `string`"),
            Compared::Ordered => (is_key || ty.is_number(), "ordered", "a number, a `bool` or a `string`"),
            Compared::Added => (ty.is_number(), "added up", "a number"),
        };
        if !fits && !ty.is_opaque() {
            let help = format!("make the {what} {allowed}, for instance by picking one field");
            self.error("TYPE003", span, format!("each {what} is a `{ty}`, which cannot be {verb}"), help);
        }
        fits || ty.is_opaque()
    }
}

/// Whether a value of this type fills `from` when it arrives.
fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::Source(_) | Type::Array(..) | Type::Slice(..)) || ty.is_opaque()
}
