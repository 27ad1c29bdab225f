//! The state of writing one function: its names, and where control and values stand.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use super::Unit;
use super::exits::{Closure, Target, TargetKind};
use super::types::Position;
use super::unit::{Support, Taken, word};
use super::usage::Usage;
use crate::emit::rust_ident;
use crate::ir::{Body, Flow, GlobalId, LabelId, LocalId, Program, TorId, Type};
use crate::rust_code::has_ident;

pub struct Writer<'u> {
    pub unit: &'u Unit<'u>,
    pub program: &'u Program,
    pub tor: TorId,
    /// The span of what is being written.
    pub at: Span,
    /// The flow stands where it was written, and not in a function of its own.
    pub is_entry: bool,
    /// Its function is async, and may be given a `Handler` to await.
    pub is_hosted: bool,
    pub usage: Usage,
    /// What stands for each local.
    pub locals: HashMap<LocalId, TokenStream>,
    /// What stands for a global where that is not its field of the state.
    pub globals: HashMap<GlobalId, TokenStream>,
    /// How many loops and closures are around the declaration of each local that owns its value, and around this point.
    pub declared_in: HashMap<LocalId, usize>,
    pub repeats: usize,
    pub targets: HashMap<LabelId, Target>,
    /// The branches in which each scope has been left so far.
    pub left: HashSet<(LabelId, Option<usize>)>,
    pub closures: Vec<Closure>,
    /// Declarations that go to the top of the innermost loop, closure or function, since something borrows from them.
    pub anchors: TokenStream,
    pub output: Option<Ident>,
    /// This is a loop whose checks could not be settled.
    pub is_aside: bool,
    taken: Taken,
}

/// Statements, and whether rustc can tell that control never passes them.
#[derive(Default)]
pub struct Code {
    pub tokens: TokenStream,
    pub diverges: bool,
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl From<TokenStream> for Code {
    fn from(tokens: TokenStream) -> Code {
        Code { tokens, diverges: false }
    }
}

impl<'u> Writer<'u> {
    pub fn new(unit: &'u Unit<'u>, tor: TorId) -> Self {
        let (program, mut taken) = (unit.program, Taken::default());
        for name in ["state", "present", "handler", "host"] {
            taken.claim(name);
        }
        let entry = program.tors.get(tor.0 as usize);
        Writer {
            unit,
            program,
            tor,
            at: entry.map_or(unit.at, |entry| unit.span(entry.name.span)),
            is_entry: false,
            is_hosted: entry.is_some() && unit.takes_host(tor),
            usage: entry
                .and_then(|entry| entry.flow())
                .map_or_else(Usage::default, |flow| Usage::of(program, &flow.steps)),
            locals: HashMap::new(),
            globals: HashMap::new(),
            declared_in: HashMap::new(),
            repeats: 0,
            targets: HashMap::new(),
            left: HashSet::new(),
            closures: Vec::new(),
            anchors: TokenStream::new(),
            output: None,
            is_aside: false,
            taken,
        }
    }

    /// The path of what generated code calls.
    pub fn k(&self) -> Support<'u> {
        self.unit.support(self.at)
    }

    pub fn spell(&self, ty: &Type) -> TokenStream {
        self.unit.spell(ty, Position::Body, self.at)
    }

    /// `: T`, where Koru can say anything about the type.
    pub fn annotation(&self, ty: &Type) -> Option<TokenStream> {
        let is_known =
            !ty.is_opaque() && !matches!(ty, Type::Source(_)) || matches!(ty, Type::Host(host) if host.nameable);
        is_known.then(|| self.spell(ty)).map(|ty| rust!(self, : #ty))
    }

    /// Runs `write` with tokens placed at `span`.
    pub fn placed<T>(&mut self, span: crate::source::Span, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.at, self.unit.span(span));
        let written = write(self);
        self.at = outer;
        written
    }

    /// Runs `write` for code that may run many times, and puts its anchors before it.
    pub fn repeated(&mut self, write: impl FnOnce(&mut Self) -> Code) -> Code {
        let outer = std::mem::take(&mut self.anchors);
        self.repeats += 1;
        let Code { tokens, diverges } = write(self);
        self.repeats -= 1;
        let mut anchored = std::mem::replace(&mut self.anchors, outer);
        anchored.extend(tokens);
        Code { tokens: anchored, diverges }
    }

    /// A new variable that only generated code can see. The `_` keeps it from being taken for a constant of the user's.
    pub fn fresh(&mut self, hint: &str) -> Ident {
        let hint = word(if hint == "_" { "value" } else { hint });
        Ident::new(&self.taken.claim(&format!("_{hint}")), self.at)
    }

    pub fn fresh_label(&mut self, hint: &str) -> syn::Lifetime {
        syn::Lifetime::new(&self.taken.claim(&format!("'{hint}_")), self.at)
    }

    /// Names `local`, from here on.
    pub fn name(&mut self, local: LocalId) -> Ident {
        let entry = &self.program[local];
        let name = if entry.named { self.unit.visible(&entry.name) } else { self.fresh(&entry.name.key) };
        self.locals.insert(local, name.to_token_stream());
        self.declared_in.insert(local, self.repeats);
        name
    }

    fn mutability(&self, local: LocalId) -> Option<TokenStream> {
        (self.usage.written.contains(&local) || self.program[local].mutable).then(|| rust!(self, mut))
    }

    /// The pattern that declares `local`.
    pub fn declare(&mut self, local: LocalId) -> TokenStream {
        let (mutability, name) = (self.mutability(local), self.name(local));
        rust!(self, #mutability #name)
    }

    /// The statement that declares `local` with a value.
    pub fn bind(&mut self, local: LocalId, value: TokenStream) -> TokenStream {
        let (entry, pattern) = (&self.program[local], self.declare(local));
        let annotation = self.annotation(&entry.ty);
        if self.usage.lent.contains(&local) && !entry.named && !entry.ty.has_host() {
            let name = &self.locals[&local];
            self.anchors.extend(rust!(self, let #pattern #annotation;));
            return rust!(self, #name = #value;);
        }
        rust!(self, let #pattern #annotation = #value;)
    }

    /// The names of the parameters, which rustdoc shows.
    pub fn parameter_names(&mut self) -> Vec<Ident> {
        let (program, unit) = (self.program, self.unit);
        let flow = program[self.tor].flow();
        let mut names = Vec::new();
        for (at, param) in program[self.tor].contract.params.iter().enumerate() {
            let local = flow.map(|flow| flow.params[at]);
            let name = match local {
                // `Some` or `LIMIT` would be taken for a pattern.
                Some(local) if !program[local].named && param.name.key.starts_with(char::is_uppercase) => {
                    self.fresh(&param.name.key)
                }
                // An attribute such as `#[instrument(fields(n))]` may name it.
                Some(_)
                    if program[self.tor]
                        .rust
                        .attributes
                        .iter()
                        .any(|attribute| has_ident(attribute, |word| param.name.is(word))) =>
                {
                    unit.visible(&param.name)
                }
                Some(local) if !program[local].named => {
                    rust_ident(&self.taken.claim(&word(&param.name.key)), unit.span(param.name.span))
                }
                Some(local) => unit.visible(&program[local].name),
                None if unit.whole_program && self.taken.claim(&param.name.key) != *param.name.key => {
                    self.fresh(&param.name.key)
                }
                None if matches!(program[self.tor].body, Body::Missing) => unit.quiet(&param.name),
                None => unit.visible(&param.name),
            };
            if let Some(local) = local {
                self.locals.insert(local, if param.in_place { rust!(self, (*#name)) } else { name.to_token_stream() });
                self.declared_in.extend((!param.in_place).then_some((local, 1)));
            }
            names.push(name);
        }
        names
    }

    pub fn parameter_patterns(&self, names: &[Ident]) -> Vec<TokenStream> {
        let entry = &self.program[self.tor];
        let pattern = |(at, name): (usize, &Ident)| {
            let declared = entry.contract.params[at].mutable.then(|| rust!(self, mut));
            let mutability = declared.or_else(|| self.mutability(entry.flow()?.params[at]));
            rust!(self, #mutability #name)
        };
        names.iter().enumerate().map(pattern).collect()
    }

    /// The block of the function of a flow.
    pub fn flow(&mut self, flow: &Flow) -> TokenStream {
        self.target(flow.label, TargetKind::Function);
        let may_run_out = self.program[self.tor].contract.ending.may_run_out();
        let body = self.repeated(|this| this.block_with_value(&flow.steps, flow.label, may_run_out));
        rust!(self, { #body })
    }

    /// The top-level flows, or those of a test, as one block.
    pub fn entry(mut self) -> TokenStream {
        if let Some(call) = self.unit.bridged(self.tor, &[]) {
            return call;
        }
        let k = self.k();
        let Some(flow) = self.program[self.tor].flow().filter(|_| !self.unit.is_stub(self.tor)) else {
            let gives = self.program[self.tor].contract.ending.result.is_some();
            return if gives { rust!(self, { #k::any() }) } else { rust!(self, {}) };
        };
        self.is_entry = true;
        let name = self.fresh_label("flow");
        self.target(flow.label, TargetKind::Scope { value: name.clone(), branches: Vec::new() });
        let may_run_out = self.program[self.tor].contract.ending.may_run_out();
        let body = self.repeated(|this| this.block_with_value(&flow.steps, flow.label, may_run_out));
        let state = self.unit.takes_state(self.tor).then(|| self.unit.state_type());
        let state = state.map(|state| rust!(self, let state = &mut #state::new();));
        if self.left.contains(&(flow.label, None)) {
            rust!(self, { #state #name: { #body } })
        } else {
            rust!(self, { #state #body })
        }
    }
}
