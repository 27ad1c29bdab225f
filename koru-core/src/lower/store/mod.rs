//! Stores and grids, as globals and plain steps, so that no later pass and no emitter knows of them.
//!
//! They are lowered in three rounds. Declarations come before any flow, so a site knows every observer. Each site is
//! then written where it stands, a query as a plain sweep. Once all flows are known, each sweep gets the plan that
//! its body allows.

mod code;
mod declarations;
mod grids;
mod index;
mod layout;
mod observers;
mod places;
mod plans;
mod queries;
mod reach;
mod routines;
mod rows;
mod rules;
mod values;
mod walks;
mod writes;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::forms::{Form, Site};
use super::modules::MAIN;
use super::targets::Target;
use super::{Lowerer, Placed};
use crate::ir::{Block, Expr, LabelId, LocalId, Step, TorId};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, ItemKind};
use layout::Store;

/// The code of every rule of stores and grids.
const RULE: &str = "KORU161";

#[derive(Default)]
pub struct Stores {
    /// In source order.
    all: Vec<Rc<Store>>,
    numbers: HashMap<Rc<str>, usize>,
    /// The names of those whose declarations were refused.
    faulty: HashSet<Rc<str>>,
    /// In source order.
    observers: Vec<observers::Observer>,
    rules: Vec<rules::Rule>,
    /// Every item of the unit, with an imported file standing at its `import`.
    order: Vec<Span>,
    /// By the local that the row's name is bound to.
    rows: HashMap<LocalId, places::Row>,
    /// By the label of the scope around them.
    sweeps: HashMap<LabelId, plans::Sweep>,
    /// Each `stripe` call, and its store.
    stripes: Vec<(Span, usize)>,
    /// For each `take` whose handle is a local: the local that holds its position, and that one.
    takes: HashMap<LocalId, LocalId>,
    /// The tor that takes over the obligation of a string.
    adopt: Option<TorId>,
    /// A `stored` block is being lowered, in which every row is read live.
    writing: bool,
}

impl Stores {
    fn named(&self, name: &Name) -> Option<Rc<Store>> {
        self.numbers.get(&name.key).map(|&number| self.all[number].clone())
    }
}

pub fn form(module: &str, name: &str) -> Option<Form> {
    Some(match (module, name) {
        ("std/store", "stored") => |lowerer, site, out| lowerer.stored(site, false, out),
        ("std/store", "insert") => |lowerer, site, out| lowerer.insert_row(site, out),
        ("std/store", "take") => |lowerer, site, out| lowerer.take_row(site, out),
        ("std/store", "clear") => |lowerer, site, out| lowerer.clear_rows(site, out),
        ("std/store", "query") => |lowerer, site, out| lowerer.query(site, out),
        ("std/store", "stripe") => |lowerer, site, out| lowerer.stripe(site, out),
        ("std/store", "rule") => |lowerer, site, out| lowerer.reach_rule(site, out),
        ("std/grid", "stored") => |lowerer, site, out| lowerer.stored(site, true, out),
        ("std/grid", "sweep") => |lowerer, site, out| lowerer.sweep_grid(site, out),
        ("std/grid", "for") => |lowerer, site, out| lowerer.loop_in_grid(site, out),
        ("std/store", "new" | "watch") | ("std/grid", "new") | ("std/indexes", "store") => |lowerer, site, _| {
            let help = "move it to the top level, and put no step before or after it";
            lowerer.error(RULE, site.span(), format!("{} is a declaration, not a step", site.title()), help);
            site.give_up();
            None
        },
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Declares {
    Store,
    Grid,
    Index,
    Watch,
    Rule,
}

/// An item that is one declaring call.
#[derive(Clone)]
struct Item {
    declares: Declares,
    placed: Placed,
    call: Rc<ast::Call>,
}

impl Item {
    fn call(&self) -> &ast::Call {
        &self.call
    }

    fn argument(&self, label: &str) -> Option<&ast::Arg> {
        self.call.args.iter().find(|arg| arg.label.as_ref().is_some_and(|own| own.is(label)))
    }

    fn annotations<'i>(&'i self, name: &'i str) -> impl Iterator<Item = &'i ast::Annotation> {
        let is_statement = matches!(self.placed.item.kind, ItemKind::Flow(_));
        // The call of a statement has the annotations of its item already.
        let of_subflow = self.placed.item.annotations.iter().filter(move |_| !is_statement);
        of_subflow.chain(&self.call.annotations).filter(move |written| written.name.is(name))
    }
}

impl Lowerer<'_> {
    /// Takes the items that declare stores, grids, indexes, watches and rules out of the unit's items.
    pub fn declare_stores(&mut self) {
        let items = self.take_store_items();
        let mut numbered = Vec::new();
        for item in &items {
            let is_new = matches!(item.declares, Declares::Store | Declares::Grid);
            numbered.push(is_new.then(|| self.declare_store(item, item.declares == Declares::Grid)).flatten());
        }
        let mut indexes = Vec::new();
        for item in items.iter().filter(|item| item.declares == Declares::Index) {
            indexes.extend(self.indexed_column(item, &indexes));
        }
        self.open_containers(&indexes);
        for (item, number) in items.iter().zip(numbered) {
            match (item.declares, number) {
                (Declares::Store, Some(number)) => self.declare_interceptors(item, number),
                (Declares::Grid, _) => self.refuse_arms(item.call(), "a grid has no observers"),
                (Declares::Watch, _) => _ = self.declare_watch(item),
                (Declares::Rule, _) => self.declare_rule(item),
                (Declares::Store | Declares::Index, _) => {}
            }
        }
    }

    /// Runs once the unit's own flows are lowered.
    pub fn finish_stores(&mut self) {
        let Some(first) = self.state.stores.all.first().cloned() else { return };
        if self.state.embedded && self.program.main.is_none() && self.program.state.is_none() {
            let help = "add `state World` to the block; each tor that reaches a store then takes `&mut World`";
            self.error(RULE, first.name.span, format!("nothing holds {}", first.title()), help);
        }
        self.define_observers();
        self.define_stripes();
        self.lower_needed();
        self.refuse_cycles();
        self.plan_sweeps();
    }

    fn take_store_items(&mut self) -> Vec<Item> {
        let placed = std::mem::take(&mut self.state.items);
        let items: Vec<_> = placed.iter().map(|placed| self.store_item(placed)).collect();
        let is_statement = |placed: &Placed| matches!(placed.item.kind, ItemKind::Flow(_));
        // A rule is also a statement, but that alone does not make a block an expression.
        let runs = !self.state.embedded
            || placed.iter().zip(&items).any(|(placed, item)| {
                item.is_none() && placed.module == MAIN && is_statement(placed) && self.variants_block(placed).is_none()
            });
        let stays = |placed: &Placed, item: &Item| !is_statement(placed) || runs && item.declares == Declares::Rule;
        let kept =
            placed.iter().zip(&items).filter(|(placed, item)| item.as_ref().is_none_or(|item| stays(placed, item)));
        self.state.items = kept.map(|(placed, _)| placed.clone()).collect();
        self.state.stores.order = placed.iter().map(|placed| placed.item.tokens.span()).collect();
        items.into_iter().flatten().collect()
    }

    fn store_item(&mut self, placed: &Placed) -> Option<Item> {
        let (chain, is_subflow) = match &placed.item.kind {
            ItemKind::Flow(chain) => (chain, false),
            ItemKind::Implementation(implementation) => match &implementation.body {
                ast::Body::Flow(chain) => (chain, true),
                ast::Body::Proc { .. } => return None,
            },
            _ => return None,
        };
        let [step] = &chain.steps[..] else { return None };
        let call =
            step.call().filter(|call| matches!(&call.callee, ast::Callee::Named(name) if name.module.is_some()))?;
        let Target::Library(module, name, _) = self.target(&call.callee, &placed.scope) else { return None };
        let declares = match (&*self.program[module].name, &*name.key) {
            _ if self.program[placed.module].foreign => return None,
            ("std/store", "rule") => Declares::Rule,
            _ if is_subflow => return None,
            ("std/store", "new") => Declares::Store,
            ("std/store", "watch") => Declares::Watch,
            ("std/grid", "new") => Declares::Grid,
            ("std/indexes", "store") => Declares::Index,
            _ => return None,
        };
        if let Some(span) =
            call.label.as_ref().map(|label| label.span).or(call.bind.as_ref().map(|bind| bind.tokens.span()))
        {
            self.error(RULE, span, "a declaration has no label and gives no value", "remove this");
        }
        Some(Item { declares, placed: placed.clone(), call: Rc::new(call.clone()) })
    }

    /// Reports a broken rule of stores.
    fn against_rule<T>(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        self.error(RULE, span, message, help);
        None
    }

    /// Runs `lower`, whose faults of the kind `code` are broken rules of stores here.
    fn recoded<T>(&mut self, code: &str, lower: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.faults.len();
        let lowered = lower(self);
        self.faults[known..].iter_mut().filter(|fault| fault.code == code).for_each(|fault| fault.code = RULE);
        lowered
    }

    /// Reports a block after `call`, and with `arms`, its arms too.
    fn refuse_extras(&mut self, call: &ast::Call, arms: bool) {
        if let Some(block) = &call.block {
            self.error(RULE, block.span(), "this call takes no block", "remove it");
        }
        if arms {
            self.refuse_arms(call, "this declaration has no branches");
        }
    }

    fn refuse_arms(&mut self, call: &ast::Call, why: &str) {
        if let Some(arm) = call.arms.first() {
            self.error(RULE, arm.span, why, "remove this arm");
        }
    }

    /// Lowers a form by `write`. If that fails, nothing more is said about its arms or about where it ends.
    fn store_form<'s>(
        &mut self,
        site: &mut Site<'s>,
        out: &mut Block,
        write: impl FnOnce(&mut Self, &mut Site<'s>) -> Option<Block>,
    ) -> Option<Expr> {
        let step = match write(self, site) {
            Some(steps) => Step::scope(self.program.label(), steps, site.span()),
            None => {
                site.give_up();
                Step::trap("a refused use of a store", site.span())
            }
        };
        out.push(step);
        None
    }
}
