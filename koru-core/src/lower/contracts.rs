//! Declarations become contracts.

use std::collections::HashSet;
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

use super::modules::MAIN;
use super::scope::Scope;
use super::types::Spelling;
use super::{Lowerer, Placed};
use crate::diagnostic::Diagnostic;
use crate::ir::{Branch, Contract, Effect, Ending, Hold, Linkage, Mark, Param, RustFacts, TorId};
use crate::name::Name;
use crate::rust_code::attribute_named;
use crate::syntax::ast::{self, Annotation, ItemKind};

impl Lowerer<'_> {
    /// Declares the tors and constants among the items from number `first` on.
    pub fn declare_items(&mut self, first: usize) {
        let items = self.state.items[first..].to_vec();
        for placed in &items {
            match &placed.item.kind {
                ItemKind::Constants(entries) => self.declare_constants(entries, &placed.scope),
                ItemKind::State { visibility, name } if self.program.state.is_none() => {
                    self.program.state = Some((name.clone(), visibility.clone()))
                }
                ItemKind::State { name, .. } => {
                    self.error("KORU202", name.span, "this block already names its state", "keep one `state` line")
                }
                ItemKind::Tap(_) => self.state.tapped = true,
                _ => {}
            }
        }
        for placed in &items {
            if let ItemKind::Declaration(declaration) = &placed.item.kind {
                self.declare(declaration, placed);
            }
        }
    }

    fn declare(&mut self, declaration: &ast::Declaration, placed: &Placed) {
        let (module, name) = (placed.module, self.inserted_name(&declaration.name, &placed.scope));
        if let Some(&first) = self.namespace(module).tors.get(&name.key) {
            let fault = Diagnostic::error(
                "KORU202",
                name.span,
                format!("`{name}` is declared twice"),
                "give one of them another name",
            );
            return self.report(fault.note(self.program[first].name.span, "first declared here"));
        }
        let id = self.program.declare(name.clone(), module, Rc::default());
        self.namespace_mut(module).tors.insert(name.key, id);
        let contract = self.contract(id, declaration, &placed.scope);
        let effects = contract.effects.iter().enumerate();
        self.state.effects.extend(effects.map(|(at, effect)| ((id, effect.pulse.name.key.clone()), at)));
        let attributes = self.applied(&placed.item.attributes);
        let from_file = module == MAIN && !placed.scope.in_rust && declaration.public;
        let visibility = if from_file { quote::quote!(pub) } else { declaration.visibility.clone() };
        let (generics, predicates) = (declaration.generics.clone(), declaration.predicates.clone());
        let foreign = self.program[module].foreign;
        let tor = &mut self.program[id];
        tor.rust = Rc::new(RustFacts { visibility, attributes, generics, predicates, is_async: declaration.is_async });
        (tor.contract, tor.public, tor.marks) =
            (Rc::new(contract), declaration.public, marks(&placed.item.annotations));
        if foreign {
            tor.linkage = Linkage::Foreign(None);
        }
    }

    /// `attributes` without each `cfg`, and with each `cfg_attr` decided, since where it goes depends on what it holds.
    fn applied(&self, attributes: &[TokenStream]) -> Vec<TokenStream> {
        let apply = |attribute: &TokenStream| {
            let Some(inside) = attribute_named(attribute, "cfg_attr") else {
                return Vec::from_iter(attribute_named(attribute, "cfg").is_none().then(|| attribute.clone()));
            };
            let trees: Vec<_> = inside.into_iter().collect();
            let parts = trees.split(|tree| matches!(tree, TokenTree::Punct(comma) if comma.as_char() == ','));
            let mut parts =
                parts.filter(|part| !part.is_empty()).map(|part| part.iter().cloned().collect::<TokenStream>());
            let holds = parts.next().is_some_and(|predicate| self.environment.cfg(&predicate));
            self.applied(&parts.filter(|_| holds).map(|part| quote::quote!(#[#part])).collect::<Vec<_>>())
        };
        attributes.iter().flat_map(apply).collect()
    }

    fn contract(&mut self, tor: TorId, declaration: &ast::Declaration, scope: &Scope) -> Contract {
        let mut spelling = Spelling::of(tor, declaration);
        let written: Vec<_> = declaration.params.iter().filter(|param| self.is_configured(&param.attributes)).collect();
        self.check_distinct("parameter", written.iter().map(|param| &param.name));
        let pulses = declaration.effects.iter().map(|effect| &effect.pulse);
        self.check_distinct("branch", pulses.chain(&declaration.terminals).map(|branch| &branch.name));
        let mut params = Vec::new();
        for param in written {
            let slot = self.slot(&param.ty, &param.name.camel(), Hold::Lent, &mut spelling, scope);
            let default = param.default.as_ref().map(|default| self.value(default, &slot.ty, scope));
            params.push(Param { name: param.name.clone(), slot, default, mutable: param.mutable, in_place: false });
        }
        let mut effects = Vec::new();
        for effect in
            declaration.effects.iter().filter(|effect| self.is_configured(&effect.pulse.attributes)).collect::<Vec<_>>()
        {
            self.check_distinct("answer", effect.answers.iter().map(|answer| &answer.name));
            let pulse = self.branch(&effect.pulse, Hold::Lent, &mut spelling, scope);
            let reply = format!("{}Reply", effect.pulse.name.camel());
            effects.push(Effect {
                pulse,
                resume: self.ending(effect.resume.as_ref(), &reply, &effect.answers, &mut spelling, scope),
            });
        }
        let ending = self.ending(declaration.result.as_ref(), "Output", &declaration.terminals, &mut spelling, scope);
        if let Some(second) = ending.branches.iter().filter(|branch| branch.from).nth(1) {
            self.error(
                "PARSE010",
                second.name.span,
                "a second terminal is marked `#[from]`",
                "`?` ends in one terminal; keep one mark",
            );
        }
        Contract { params, effects, ending, records: spelling.records }
    }

    fn ending(
        &mut self,
        result: Option<&ast::Type>,
        name: &str,
        branches: &[ast::Branch],
        spelling: &mut Spelling,
        scope: &Scope,
    ) -> Ending {
        let branches: Vec<_> = branches.iter().filter(|branch| self.is_configured(&branch.attributes)).collect();
        Ending {
            result: result.map(|ty| self.slot(ty, name, Hold::Owned, spelling, scope)),
            branches: branches.into_iter().map(|branch| self.branch(branch, Hold::Owned, spelling, scope)).collect(),
        }
    }

    fn branch(&mut self, branch: &ast::Branch, hold: Hold, spelling: &mut Spelling, scope: &Scope) -> Branch {
        let payload = branch.payload.as_ref().map(|ty| self.slot(ty, &branch.name.camel(), hold, spelling, scope));
        let is = |attribute: &TokenStream, name| attribute_named(attribute, name).is_some();
        let from = branch.attributes.iter().any(|attribute| is(attribute, "from"));
        if from && payload.is_none() {
            self.error(
                "KORU030",
                branch.name.span,
                "a `#[from]` terminal needs a payload for the error",
                format!("write `| {} ErrorType`", branch.name),
            );
        }
        let attributes = branch
            .attributes
            .iter()
            .filter(|attribute| !is(attribute, "from") && !is(attribute, "cfg"))
            .cloned()
            .collect();
        Branch { name: branch.name.clone(), payload, need: branch.need, from, attributes }
    }

    pub fn check_distinct<'n>(&mut self, what: &str, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = HashSet::new();
        for name in names.into_iter().filter(|name| !seen.insert(&name.key)) {
            self.error(
                "PARSE010",
                name.span,
                format!("the {what} `{name}` is in this list twice"),
                "remove one, or give it another name",
            );
        }
    }
}

pub fn marks(annotations: &[Annotation]) -> Vec<Mark> {
    let mark = |annotation: &Annotation| Mark {
        name: if annotation.negated {
            Name::new(&format!("!{}", annotation.name), annotation.name.span)
        } else {
            annotation.name.clone()
        },
        argument: annotation.argument.as_ref().map(crate::syntax::Snippet::text).unwrap_or_default(),
    };
    annotations.iter().map(mark).collect()
}
