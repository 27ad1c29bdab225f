//! What all functions of one unit share: their names, and the items that they turn out to need.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use proc_macro2::{Ident, Punct, Spacing, Span, TokenStream};
use quote::{ToTokens, TokenStreamExt};

use super::constants::Constants;
use super::shapes::Shapes;
use super::types::Homes;
use super::writer::Writer;
use crate::Compilation;
use crate::emit::rust_ident;
use crate::ir::{self, Body, CallGraph, ExprKind, Linkage, Program, TorId, Type};
use crate::name::Name;

pub struct Unit<'c> {
    pub(in crate::emit) compilation: &'c Compilation,
    pub(in crate::emit) program: &'c Program,
    /// The span of tokens that belong to no token of the user's.
    pub(in crate::emit) at: Span,
    pub(in crate::emit) whole_program: bool,
    pub(in crate::emit) graph: CallGraph,
    /// `None` if there are no errors.
    pub(super) blamed: Option<BTreeSet<crate::source::Span>>,
    pub(super) places: Option<RefCell<super::places::Places>>,
    /// An editor expands the block, so its layout is a guess.
    pub is_guessed: bool,
    /// The macro call that reports the block's first error.
    pub first_error: Option<TokenStream>,
    /// With it, the flows and the stores are in Zig.
    pub bridge: Option<crate::emit::zig::Bridge>,
    /// The name of the `koru` crate.
    runtime: Ident,
    /// Starts each private name, since several blocks may share a module.
    pub(in crate::emit) prefix: String,
    /// The tors that have a Rust module under their own name.
    pub(super) declared: Vec<TorId>,
    public: HashSet<TorId>,
    stateful: Vec<bool>,
    pub(super) homes: Homes,
    pub(super) shapes: RefCell<Shapes>,
    pub(super) aliases: RefCell<Vec<TokenStream>>,
    pub(super) constants: RefCell<Constants>,
    /// How many templates have been written out in line.
    pub(super) inlined_templates: Cell<usize>,
    functions: RefCell<Functions>,
    taken: RefCell<Taken>,
}

/// A path into the `koru` crate. It is the most common thing written, so it costs nothing until it is.
#[derive(Clone, Copy)]
pub struct Support<'u> {
    runtime: &'u Ident,
    at: Span,
    is_private: bool,
}

impl ToTokens for Support<'_> {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        for mut name in
            [self.runtime.clone()].into_iter().chain(self.is_private.then(|| Ident::new("__private", self.at)))
        {
            for mut colon in [Spacing::Joint, Spacing::Alone].map(|spacing| Punct::new(':', spacing)) {
                colon.set_span(self.at);
                tokens.append(colon);
            }
            name.set_span(self.at);
            tokens.append(name);
        }
    }
}

/// The functions that have been named.
#[derive(Default)]
struct Functions {
    names: HashMap<TorId, String>,
    unwritten: VecDeque<TorId>,
}

/// Gives out names that differ.
#[derive(Default)]
pub(super) struct Taken(HashMap<String, usize>);

impl Taken {
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_string();
        while self.0.contains_key(&name) {
            let count = self.0.entry(wanted.into()).or_default();
            *count += 1;
            name = format!("{wanted}_{count}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

impl<'c> Unit<'c> {
    pub fn new(compilation: &'c Compilation, runtime: Ident, whole_program: bool) -> Self {
        let (program, exports) = (&compilation.program, &compilation.exports);
        let graph = CallGraph::of(program);
        let is_exported = |tor: TorId| matches!(program[tor].linkage, Linkage::Exported);
        let declared = &exports.tors;
        let is_static = |tor: &TorId| {
            program[*tor].mark("comptime").is_some()
                || program[*tor].contract.params.iter().any(|param| matches!(param.slot.ty, Type::Fragment(_)))
        };
        let public: Vec<_> = declared.iter().copied().filter(|tor| !is_static(tor)).collect();
        let touches = |flow: &ir::Flow| ir::any_expr(&flow.steps, |expr| matches!(expr.kind, ExprKind::Global(_)));
        let promised = |tor: TorId| is_exported(tor) && exports.stateful.iter().any(|name| program[tor].name.is(name));
        let stateful = graph
            .reaching(|tor| !program.globals.is_empty() && (promised(tor) || program[tor].flow().is_some_and(touches)));
        let first = declared.first().map(|&tor| rust_key(program, tor));
        let owner = first.or(program.state.as_ref().map(|state| state.0.key.to_string()));
        let owner = owner.or(program.tests.first().map(|test| word(&test.name))).filter(|_| program.main.is_none());
        Unit {
            compilation,
            program,
            at: Span::mixed_site(),
            whole_program,
            graph,
            blamed: super::stubs::blamed_flows(compilation),
            places: None,
            is_guessed: false,
            first_error: None,
            bridge: None,
            inlined_templates: Cell::new(0),
            runtime,
            prefix: owner.map_or("__".into(), |owner| format!("__{}_", word(&owner))),
            declared: declared.clone(),
            homes: Homes::of(program, &public),
            public: public.into_iter().collect(),
            stateful,
            shapes: RefCell::default(),
            aliases: RefCell::default(),
            constants: RefCell::default(),
            functions: RefCell::default(),
            taken: RefCell::default(),
        }
    }

    /// The path of the `koru` crate, as if it were written at `at`.
    pub(in crate::emit) fn runtime(&self, at: Span) -> TokenStream {
        Support { runtime: &self.runtime, at, is_private: false }.into_token_stream()
    }

    /// The path of what generated code calls.
    pub(in crate::emit) fn support(&self, at: Span) -> Support<'_> {
        Support { runtime: &self.runtime, at, is_private: true }
    }

    /// The span of generated tokens that stand for `span`.
    pub(in crate::emit) fn span(&self, span: crate::source::Span) -> Span {
        let sources = &self.compilation.sources;
        match &self.places {
            Some(places) => places.borrow_mut().span(span, sources),
            None => sources.rust_spans(span).map_or(self.at, |(first, _)| self.at.located_at(first)),
        }
    }

    /// A name that Rust code can use.
    pub(super) fn visible(&self, name: &Name) -> Ident {
        rust_ident(&name.key, self.compilation.sources.rust_span(name.span))
    }

    /// The name of a field, a method or a parameter that no lint should judge.
    pub(in crate::emit) fn quiet(&self, name: &Name) -> Ident {
        rust_ident(&name.key, self.span(name.span))
    }

    /// A new name for a private item.
    pub(in crate::emit) fn private_name(&self, hint: &str) -> String {
        self.taken.borrow_mut().claim(&format!("{}{}", self.prefix, word(hint)))
    }

    /// The name of a declared tor's function and module.
    pub(in crate::emit) fn rust_name(&self, tor: TorId) -> Ident {
        rust_ident(&rust_key(self.program, tor), self.span(self.program[tor].name.span))
    }

    /// Whether the types of `tor` are part of this block's API.
    pub(in crate::emit) fn is_public(&self, tor: TorId) -> bool {
        self.public.contains(&self.program[tor].declared)
    }

    pub(in crate::emit) fn takes_state(&self, tor: TorId) -> bool {
        self.stateful[tor.0 as usize]
    }

    /// The private name of the function of `tor`, which is now emitted.
    pub(in crate::emit) fn function_name(&self, tor: TorId) -> String {
        let Functions { names, unwritten } = &mut *self.functions.borrow_mut();
        let name = names.entry(tor).or_insert_with(|| {
            unwritten.push_back(tor);
            self.private_name(&self.program[tor].name.key)
        });
        name.clone()
    }

    /// Whether standard output is the program's alone, so that it may be held back in a buffer.
    pub(in crate::emit) fn owns_output(&self) -> bool {
        self.whole_program
    }

    pub(in crate::emit) fn program(&self) -> TokenStream {
        let k = self.support(self.at);
        let main = self.program.main.map(|main| Writer::new(self, main).entry());
        let items = self.needed_items();
        let places = if self.places.is_some() { rust!(self, __PLACES) } else { rust!(self, &[]) };
        rust!(self, fn main() { #k::run_program(#places, || #main) } #items)
    }

    /// All that is not in the outline.
    pub fn bodies(&self) -> TokenStream {
        if let Some(main) = self.program.main {
            let (value, items, lints) = (Writer::new(self, main).entry(), self.needed_items(), self.lints());
            return rust!(self, { #items #lints #value });
        }
        for &tor in &self.declared {
            if matches!(self.program[tor].linkage, Linkage::Exported) {
                self.function_name(tor);
            }
        }
        let mut functions = self.named_functions();
        functions
            .extend(self.declared.iter().filter(|&&tor| self.is_public(tor)).map(|&tor| self.default_functions(tor)));
        if !self.program.tests.is_empty() {
            // What only tests reach may name a dev-dependency.
            let tests: TokenStream = self.program.tests.iter().map(|test| self.test(test)).collect();
            let (k, reached) = (self.support(self.at), self.named_functions());
            functions.extend(rust!(self, #k::only_in_tests! { #tests #reached }));
        }
        let items = self.needed_items();
        rust!(self, #functions #items)
    }

    /// The functions that have been named and those that they call, and the types and constants of them all.
    pub(in crate::emit) fn needed_items(&self) -> TokenStream {
        let mut items = self.state();
        items.extend([self.bridge_items(), self.named_functions()]);
        items.extend(self.constants.take().items);
        items.extend(self.private_types());
        items
    }

    /// The functions that have been named since the last call of this, and those that they call.
    fn named_functions(&self) -> TokenStream {
        let next = || self.functions.borrow_mut().unwritten.pop_front();
        std::iter::from_fn(next).map(|tor| self.function(tor)).collect()
    }

    /// Koru has judged these itself: a fault in arithmetic happens at run time, a flow may hold steps that never run or
    /// never end, its calls name their arguments, and it has no range to test with.
    pub(super) fn lints(&self) -> TokenStream {
        rust!(self, #[allow(unreachable_code, arithmetic_overflow, unconditional_panic, clippy::diverging_sub_expression, clippy::manual_range_contains, clippy::too_many_arguments)])
    }

    fn test(&self, test: &ir::Test) -> TokenStream {
        let name = self.taken.borrow_mut().claim(&word(&test.name.to_lowercase()));
        let (name, lints) = (rust_ident(&name, self.span(test.span)), self.lints());
        let body = matches!(self.program[test.tor].body, Body::Flow(_)).then(|| Writer::new(self, test.tor).entry());
        let attributes = &self.program[test.tor].rust.attributes;
        rust!(self, #[::core::prelude::v1::test] #(#attributes)* #lints fn #name() { #body })
    }
}

/// The name of the function and the module of a declared tor.
pub fn rust_key(program: &Program, tor: TorId) -> String {
    let renamed = program[tor].mark("rename").map(|mark| word(mark.argument.trim_start_matches("r#")));
    renamed.unwrap_or_else(|| program[tor].name.key.to_string())
}

/// `text` with `_` for all that cannot stand in a name.
pub(super) fn word(text: &str) -> String {
    let word: String = text.chars().map(|c| if unicode_ident::is_xid_continue(c) { c } else { '_' }).collect();
    if word.starts_with(|c: char| c == '_' || unicode_ident::is_xid_start(c)) { word } else { format!("_{word}") }
}
