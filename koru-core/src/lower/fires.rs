//! An implementation fires one of its own effects.

use std::rc::Rc;

use super::Lowerer;
use super::forms::Site;
use super::scope::Scope;
use crate::ir::{Arg, Block, Callee, Contract, Expr, Op, Param, Record, Type};
use crate::name::Name;
use crate::syntax::ast;

impl Lowerer<'_> {
    pub(super) fn fire(&mut self, site: &mut Site<'_>, index: usize, out: &mut Block) -> Option<Expr> {
        let effect = self.program[site.scope.tor()?].contract.effects[index].clone();
        let (name, span) = (&effect.pulse.name, site.span());
        if effect.is_optional() && !effect.resume.is_void() && !site.scope.is_tested(index) {
            let message = format!("`{name}` resumes, and the caller may have no arm for it");
            self.error("KORU130", span, message, format!("fire it under `if({name})`, in `| then`"));
        }
        // A fire takes no arriving value.
        let arriving = site.arriving.take();
        let by_fields = match effect.pulse.ty() {
            Some(Type::Record(record)) if !is_whole(&site.call.args, record, &site.scope) => Some(record),
            _ => None,
        };
        let (params, mut args) = match by_fields {
            Some(record) => {
                let params: Vec<_> =
                    record.fields.iter().map(|field| Param::new(field.name.clone(), field.ty.clone())).collect();
                let args = self.arguments(site, &site.call.args, &params);
                (params, args)
            }
            None => {
                let param = effect.pulse.ty().map(|ty| Param::new(Name::new("expr", span), ty.clone()));
                let arg = self.bare_payload(site, name, effect.pulse.ty()).map(|value| Arg { param: 0, value });
                (Vec::from_iter(param), Vec::from_iter(arg))
            }
        };
        site.arriving = arriving;
        let contract = Rc::new(Contract { params, ending: effect.resume.clone(), ..Contract::default() });
        self.enter_label(site, &contract, None, &mut args);
        if let Some(record) = by_fields {
            let (places, values) = args.into_iter().map(|arg| (arg.param, arg.value)).unzip();
            let value = Expr::op(Op::Record(places), values, Type::Record(record.clone()), span);
            args = vec![Arg { param: 0, value }];
        }
        self.invoke_labelled(site, Callee::Fire(index), &contract, args, out)
    }

    fn bare_payload(&mut self, site: &Site<'_>, name: &Name, ty: Option<&Type>) -> Option<Expr> {
        let span = site.span();
        self.refuse_block(site);
        match (ty, site.call.args.is_empty()) {
            (None, true) => None,
            (None, false) => {
                self.error("KORU030", span, format!("`{name}` carries nothing"), format!("write `{name}()`"));
                None
            }
            (Some(ty), true) => {
                let message = format!("`{name}` carries a value of type `{ty}`");
                Some(self.refuse("KORU030", span, message, format!("write `{name}(value)`")))
            }
            (Some(ty), false) => {
                let operand = self.bare_operand(site, &[], &format!("{name}(value)"));
                Some(operand.map_or(Expr::error(span), |arg| self.value(&arg.value, ty, &site.scope)))
            }
        }
    }
}

/// Whether `written` is one bare operand that is meant as the whole record, and not as a pun that missed.
fn is_whole(written: &[ast::Arg], record: &Record, scope: &Scope) -> bool {
    let [ast::Arg { label: None, value, .. }] = written else { return false };
    let bound = value.name().and_then(|name| scope.find(&name.key)).map(|binding| &binding.value.ty);
    value.pun().is_none_or(|pun| record.position(pun).is_none())
        && bound.is_none_or(|ty| matches!(ty, Type::Record(_)) || ty.is_opaque())
}
