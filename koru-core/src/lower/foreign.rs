//! The tors of other blocks, which arrive as carried source, and what this block carries to others.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Span as RustSpan, TokenStream};
use quote::{format_ident, quote};

use super::forms::Site;
use super::modules::{MAIN, module_key};
use super::scope::Scope;
use super::targets::Target;
use super::{Lowerer, Placed};
use crate::carrier::{Carried, Exported, Exports, Traits, path_key};
use crate::check::moves_obligations;
use crate::diagnostic::Diagnostic;
use crate::ir::{self, Callee, Expr, ExprKind, Linkage, ModuleId, StepKind, TorId, Type};
use crate::name::Name;
use crate::syntax::ast::{self, ItemKind};
use crate::syntax::{self, Dialect, Placement};

#[derive(Default)]
pub struct Blocks {
    /// Whole blocks are asked for, and their links are followed, because the fold needs more than a call does.
    pub deep: bool,
    /// By the path that a call spells.
    tors: HashMap<String, Option<TorId>>,
    /// What each foreign module came in, and the path of the tor that carried it.
    carriers: HashMap<ModuleId, Rc<(Carried, TokenStream)>>,
    /// The paths that this block's own flows call, in order.
    links: Vec<TokenStream>,
}

impl Lowerer<'_> {
    pub(super) fn foreign_target(&mut self, written: TokenStream, name: &Name, scope: &Scope) -> Target {
        let inside = self.state.foreign.carriers.get(&scope.module).cloned();
        let path = match &inside {
            None => written,
            Some(carrier) => {
                let (carried, path) = &**carrier;
                let link = carried
                    .links
                    .iter()
                    .position(|link| *link == path_key(&written))
                    .filter(|_| self.state.foreign.deep && carried.traits.linked);
                let Some(link) = link.map(|link| format_ident!("d{link}", span = RustSpan::call_site())) else {
                    return Target::Unknown(Some(
                        Diagnostic::error("KORU040", name.span, "this tor is out of reach", "").into(),
                    ));
                };
                quote!(#path::__links::#link)
            }
        };
        let key = path_key(&path);
        if !self.state.foreign.tors.contains_key(&key) {
            let tor = self
                .environment
                .carried(&path, self.state.foreign.deep)
                .and_then(|carried| self.load_carried(carried, &path, inside.is_none()));
            self.state.incomplete |= tor.is_none();
            self.state.foreign.tors.insert(key.clone(), tor);
            self.state.foreign.links.extend(inside.is_none().then_some(path));
        }
        self.state.foreign.tors[&key].map_or(Target::Unknown(None), Target::Tor)
    }

    /// `callable` says that `path` leads to the tor's function too, not only to what it carries.
    fn load_carried(&mut self, carried: Carried, path: &TokenStream, callable: bool) -> Option<TorId> {
        // A whole block is read once, which also ends a cycle of links. Shares of one differ, so each is read apart.
        let is_same = |other: &Carried| {
            self.state.foreign.deep && other.block == carried.block && other.modules.len() == carried.modules.len()
        };
        let known = self
            .state
            .foreign
            .carriers
            .iter()
            .filter(|(module, other)| is_same(&other.0) && self.program[**module].name == "main")
            .map(|(module, _)| *module)
            .min();
        let name = carried.tor.clone();
        let module = known.unwrap_or_else(|| self.read_carried(carried, path));
        let tor = *self.namespace(module).tors.get(name.as_str())?;
        if callable && self.program[tor].mark("comptime").is_none() {
            self.program[tor].linkage = Linkage::Foreign(Some(path.clone()));
            self.call_defaults(tor, path);
            self.link_dischargers(tor, path);
        }
        Some(tor)
    }

    /// The module that stands for all that `module` is one share of, so that a state has one home.
    pub(super) fn first_share(&self, module: ModuleId) -> ModuleId {
        let carriers = &self.state.foreign.carriers;
        let Some(carrier) = carriers.get(&module) else { return module };
        let shares = carriers.iter().filter(|(other, with)| {
            with.0.block == carrier.0.block && self.program[**other].name == self.program[module].name
        });
        shares.map(|(other, _)| *other).min().unwrap_or(module)
    }

    /// Gives a path to each tor that may be inserted to discharge what `issuer` issues. The module of `issuer` has
    /// those beside it, unless its block stands in a function, where they are in scope anyway.
    fn link_dischargers(&mut self, issuer: TorId, path: &TokenStream) {
        if !moves_obligations(&self.program[issuer].contract) {
            return;
        }
        let module = self.program[issuer].module;
        let stateful = self.state.foreign.carriers[&module].0.stateful.clone();
        for tor in self.namespace(module).tors.values().copied().collect::<Vec<_>>() {
            let entry = &self.program[tor];
            let contract = &entry.contract;
            let only_consumes = moves_obligations(contract) && contract.ending.is_void() && contract.effects.is_empty();
            let is_callable = contract.records.is_empty() && !stateful.iter().any(|name| entry.name.is(name));
            if only_consumes
                && is_callable
                && (entry.public || !self.program[issuer].public)
                && matches!(entry.linkage, Linkage::Foreign(None))
            {
                let name =
                    crate::emit::rust_ident(&crate::emit::rust::rust_key(&self.program, tor), RustSpan::call_site());
                self.program[tor].linkage =
                    Linkage::Foreign(Some(quote!(({ #[allow(unused_imports)] use #path::__beside::*; #name }))));
            }
        }
    }

    /// The Rust in a default means what it meant where it was written, so its own block evaluates it.
    fn call_defaults(&mut self, tor: TorId, path: &TokenStream) {
        for at in 0..self.program[tor].contract.params.len() {
            let Some(default) =
                self.program[tor].contract.params[at].default.as_ref().filter(|default| default.has_host())
            else {
                continue;
            };
            let function = crate::emit::rust::default_function(at);
            let called =
                Expr { ty: default.ty.clone(), ..self.rust_leaf(quote!(#path::__Tor::#function()), default.span) };
            Rc::make_mut(&mut self.program[tor].contract).params[at].default = Some(called);
        }
    }

    fn read_carried(&mut self, carried: Carried, path: &TokenStream) -> ModuleId {
        let module = self.add_module("main", true);
        let (known, broken, first) = (self.faults.len(), self.state.broken, self.state.items.len());
        let (text, traits): (Rc<str>, _) =
            (carried.items.values().map(String::as_str).collect::<Vec<_>>().join("\n").into(), carried.traits);
        let source = self.sources.add_text(format!("the block of `{}`", carried.tor).into(), text.clone());
        self.program[module].tapped = traits.tapped;
        self.state.foreign.carriers.insert(module, Rc::new((carried, path.clone())));
        let dialect = if traits.from_file { Dialect::File } else { Dialect::Rust };
        self.load_tokens(
            module,
            syntax::lex(&text, source, dialect, if traits.placed { Placement::Trusted } else { Placement::Untrusted }),
        );
        self.declare_items(first);
        self.choose_implementations(first);
        self.expand_item_transforms(first);
        self.faults.truncate(known);
        self.state.broken = broken;
        module
    }

    /// A `.k` module that another block imports.
    pub(super) fn carried_module(&mut self, into: ModuleId, name: &Name) -> Option<ModuleId> {
        let carrier = self.state.foreign.carriers.get(&into)?.clone();
        let title = format!("app/{}", module_key(name).replace('_', "-"));
        let is_loaded = |(module, other): &(&ModuleId, &Rc<(Carried, TokenStream)>)| {
            Rc::ptr_eq(other, &carrier) && self.program[**module].name == title
        };
        if let Some((module, _)) = self.state.foreign.carriers.iter().find(is_loaded) {
            return Some(*module);
        }
        let text = carrier.0.modules.get(&title)?.as_str().into();
        let module = self.add_module(&title, true);
        self.program[module].tapped = carrier.0.traits.tapped;
        self.state.foreign.carriers.insert(module, carrier);
        self.load_text(module, format!("{title}.k").into(), text);
        Some(module)
    }

    /// Makes this block emit its own copy of another block's `tor`, and of the tors without a path that it calls.
    /// Fails if one of them needs its home.
    pub(super) fn adopt(&mut self, tor: TorId) -> bool {
        let (mut copies, mut pending) = (Vec::new(), vec![tor]);
        while let Some(tor) = pending.pop() {
            if copies.contains(&tor) || !matches!(self.program[tor].linkage, Linkage::Foreign(None)) {
                continue;
            }
            self.ensure_body(tor);
            let entry = &self.program[tor];
            let Some(flow) = entry.flow().filter(|_| !self.program[entry.module].tapped) else { return false };
            let is_rust = |ty: &Type| ty.has_host() || *ty == Type::Inferred;
            let contract = &entry.contract;
            let effects = contract
                .effects
                .iter()
                .flat_map(|effect| effect.resume.types().chain(effect.pulse.payload.as_ref().map(|slot| &slot.ty)));
            let mut types =
                contract.params.iter().map(|param| &param.slot.ty).chain(contract.ending.types()).chain(effects);
            if types.any(is_rust)
                || ir::any_expr(&flow.steps, |expr| {
                    matches!(expr.kind, ExprKind::Host(..) | ExprKind::Global(_) | ExprKind::Op(ir::Op::Source(_), _))
                })
                || ir::any_step(&flow.steps, |step| {
                    matches!(step.kind, StepKind::Match { .. } | StepKind::Destructure { .. })
                })
            {
                return false;
            }
            ir::each_step(&flow.steps, &mut |step| {
                if let StepKind::Call(call) = &step.kind
                    && let Callee::Tor(callee) = call.callee
                {
                    pending.push(callee);
                }
            });
            copies.push(tor);
        }
        copies.into_iter().for_each(|tor| self.program[tor].linkage = Linkage::Internal);
        true
    }

    /// Whether `tor` may have an implementation that was not carried here.
    pub(super) fn is_unseen(&self, tor: TorId) -> bool {
        self.state
            .foreign
            .carriers
            .get(&self.program[tor].module)
            .is_some_and(|carrier| !carrier.0.complete || carrier.0.traits.in_zig)
    }

    /// Takes the argument `state` of another block's tor out of those that are written.
    pub(super) fn state_argument(&mut self, site: &Site<'_>, tor: TorId) -> (Option<Expr>, Vec<ast::Arg>) {
        let mut written = site.call.args.clone();
        let owner = self
            .state
            .foreign
            .carriers
            .get(&self.program[tor].module)
            .filter(|_| !self.program[site.scope.module].foreign);
        if !owner.is_some_and(|carrier| carrier.0.stateful.iter().any(|name| self.program[tor].name.is(name))) {
            return (None, written);
        }
        let given =
            written.iter().position(|arg| arg.label.as_ref().or(arg.value.pun()).is_some_and(|name| name.is("state")));
        let state = match given.map(|at| written.remove(at)) {
            Some(arg) => self.expr(&arg.value, Some(&Type::Inferred), &site.scope),
            None => self.refuse(
                "KORU080",
                site.span(),
                format!("{} reaches stores, so it needs `state`", site.title()),
                "pass the value that holds them, as in `state: &mut world`",
            ),
        };
        (Some(state), written)
    }

    pub(super) fn exports(&self) -> Exports {
        if !self.state.embedded || self.program.main.is_some() {
            return Exports::default();
        }
        let main = self.namespace(MAIN);
        let traits = Traits {
            from_file: !main.in_rust,
            placed: main.placement == Some(Placement::Trusted),
            tapped: self.state.tapped,
            linked: false,
            in_zig: self.backend == crate::environment::Backend::Zig,
        };
        let own_files = self
            .program
            .modules
            .iter()
            .zip(&self.state.modules)
            .filter(|(module, _)| !module.foreign && module.name.starts_with("app/"));
        let stateful = crate::taps::stateful_once_tapped(&self.program, &self.state.naming_stores);
        let mut tors: Vec<_> = main.tors.values().copied().collect();
        tors.sort();
        Exports {
            traits,
            tors,
            items: self
                .state
                .items
                .iter()
                .filter(|placed| !placed.generated)
                .chain(&self.state.declaring)
                .filter_map(|placed| self.exported(placed))
                .collect(),
            modules: own_files
                .filter_map(|(module, space)| Some((module.name.clone(), space.file.as_ref()?.1.to_string())))
                .collect(),
            links: self.state.foreign.links.clone(),
            stateful: self
                .program
                .tor_ids()
                .filter(|&tor| stateful[tor.0 as usize] && matches!(self.program[tor].linkage, Linkage::Exported))
                .map(|tor| self.program[tor].name.key.to_string())
                .collect(),
        }
    }

    fn exported(&self, placed: &Placed) -> Option<Exported> {
        let key = |name: &Name| name.key.to_string();
        let (names, is_body) = match &placed.item.kind {
            _ if placed.module != MAIN => return None,
            ItemKind::Import(_) => (Vec::new(), false),
            ItemKind::Declaration(declaration) => (vec![key(&declaration.name)], false),
            ItemKind::Constants(entries) => {
                (entries.iter().filter_map(|entry| entry.place.as_ref()?.name().map(key)).collect(), false)
            }
            ItemKind::Implementation(implementation) => (vec![key(&implementation.tor.name)], true),
            // A choice of variants, or a transform that declares tors, concerns every tor.
            ItemKind::Flow(chain) => {
                let ast::Callee::Named(callee) = &chain.steps.first()?.call()?.callee else { return None };
                (callee.module.is_none() || self.variants_block(placed).is_some()).then_some((Vec::new(), false))?
            }
            ItemKind::Tap(_) | ItemKind::Test { .. } | ItemKind::State { .. } => return None,
        };
        let tokens = placed.item.tokens.clone();
        let is_disabled = |at: &usize| !self.is_configured(&tokens.list()[*at].attribute_tokens());
        let lines = match &placed.item.kind {
            ItemKind::Declaration(declaration) if tokens.tokens.placement != Placement::Trusted => {
                let is_marker = |token: &syntax::Token| token.is_punct('|') || token.is_punct('!');
                let marker = |branch: &ast::Branch| {
                    tokens.list().iter().rposition(|token| token.span < branch.name.span && is_marker(token))
                };
                let marks = declaration
                    .effects
                    .iter()
                    .map(|effect| &effect.pulse)
                    .chain(&declaration.terminals)
                    .filter_map(marker);
                // The `!` of `| ?!name` is not its marker.
                Some(marks.map(|at| if tokens.list()[at - 1].is_punct('?') { at - 2 } else { at }).collect())
            }
            _ => None,
        };
        Some(Exported {
            disabled: (0..tokens.list().len()).filter(is_disabled).collect(),
            lines,
            tokens,
            names,
            is_body,
        })
    }
}
