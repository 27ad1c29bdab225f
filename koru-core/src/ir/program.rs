//! A whole unit: a `.k` program with its imports, or one `koru!` block.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use proc_macro2::TokenStream;

use super::{Block, Contract, Ending, Expr, ExprKind, Param, Type};
use crate::name::Name;
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Program {
    pub modules: Vec<Module>,
    pub tors: Vec<Tor>,
    pub locals: Vec<Local>,
    pub globals: Vec<Global>,
    labels: u32,
    /// The top-level flows, as a tor without parameters. An item block has none.
    pub main: Option<TorId>,
    /// The name after `state`, and its visibility: the Rust type that holds the globals.
    pub state: Option<(Name, TokenStream)>,
    /// In declared order.
    pub observers: Vec<Observer>,
    pub tests: Vec<Test>,
    /// For each of the unit's own tors that has several usable variants: the name and the entry of each.
    pub variants: Vec<Vec<(String, TorId)>>,
    /// What passes decided, for `koru explain`.
    pub remarks: Vec<Remark>,
    /// Tors of other blocks whose flows the fold needed, and which were not carried here.
    pub wanted: Vec<TorId>,
}

macro_rules! ids {
    ($($id:ident names $item:ident in $list:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ModuleId names Module in modules;
    TorId names Tor in tors;
    LocalId names Local in locals;
    GlobalId names Global in globals;
}

/// Names a tor's body, a pulse arm, a scope or a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LabelId(pub u32);

#[derive(Clone, Debug)]
pub struct Module {
    /// `main`, `app/db` or `std/io`.
    pub name: String,
    pub imports: Vec<ModuleId>,
    /// Another `koru!` block, or a module that one imports.
    pub foreign: bool,
    /// Its block has taps, which must see each call, so its tors are never inlined.
    pub tapped: bool,
}

/// One implementation of a contract. A declaration's own entry holds the implementation that calls get by default;
/// each other variant, override or mock has an entry that points back through `declared`.
#[derive(Clone, Debug)]
pub struct Tor {
    pub name: Name,
    pub module: ModuleId,
    pub declared: TorId,
    pub contract: Rc<Contract>,
    pub body: Body,
    /// The tag of this variant.
    pub tag: Option<Name>,
    /// What the fold walks where `body` is a proc: the untagged Koru implementation.
    pub walked: Option<TorId>,
    pub public: bool,
    pub marks: Vec<Mark>,
    pub rust: Rc<RustFacts>,
    pub linkage: Linkage,
}

#[derive(Clone, Debug)]
pub enum Body {
    Flow(Flow),
    Proc(Proc),
    /// There is none here: it is another block's, the compiler answers it, or nobody wrote one.
    Missing,
}

#[derive(Clone, Debug)]
pub struct Flow {
    pub label: LabelId,
    pub params: Vec<LocalId>,
    pub steps: Block,
    /// The implementation's name.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Proc {
    pub code: ProcCode,
    /// Marked `[pure]`, which is trusted.
    pub pure: bool,
    /// The body.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ProcCode {
    Rust(TokenStream),
    Zig(Rc<str>),
}

/// An annotation on a tor or on its implementation: `[memo(off)]` has the name `memo` and the argument `off`.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: Name,
    pub argument: String,
}

/// What a declaration in a block says to Rust.
#[derive(Clone, Debug, Default)]
pub struct RustFacts {
    pub visibility: TokenStream,
    /// Each attribute, with its `#[..]`.
    pub attributes: Vec<TokenStream>,
    /// What stands between `<` and `>` after the name.
    pub generics: TokenStream,
    /// What follows `where`.
    pub predicates: TokenStream,
    pub is_async: bool,
}

#[derive(Clone, Debug)]
pub enum Linkage {
    /// Only generated code calls it, so it is emitted only if that does.
    Internal,
    /// It is part of an item block's Rust API.
    Exported,
    /// Another block emits it, under this path. One without a path can be folded or inlined, but not called.
    Foreign(Option<TokenStream>),
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Type,
    /// Rust code mentions it, so it keeps its name and its hygiene.
    pub named: bool,
    /// It is the cell of a `capture`.
    pub cell: bool,
    /// A parameter declared `mut`, which Rust code may change.
    pub mutable: bool,
}

/// State that outlives calls: a store's or a grid's. An array is kept on the heap.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub ty: Type,
    pub initial: Expr,
}

/// One arm of a tap.
#[derive(Clone, Debug)]
pub struct Observer {
    pub source: TorPattern,
    /// `None` takes any destination, and none.
    pub destination: Option<TorPattern>,
    pub sees: Sees,
    /// Its guard and body, as a tor. That takes the payload or the metatype, if there is one, and is only spliced.
    pub body: TorId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TorPattern {
    Exact(TorId),
    /// The two halves of a full name, in which `*` matches any run of characters.
    Glob {
        module: String,
        name: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sees {
    One(super::Event),
    Outcomes,
    Pulses,
}

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub span: Span,
    /// Its flows, as a tor without parameters.
    pub tor: TorId,
    /// Each mocked declaration, and the tor that stands in for it.
    pub mocks: Vec<(TorId, TorId)>,
    /// Each tor on the way to a mock, and this test's copy of it.
    pub copies: Vec<(TorId, TorId)>,
}

impl Test {
    pub fn stand_ins(&self) -> impl Iterator<Item = TorId> {
        self.mocks.iter().chain(&self.copies).map(|&(_, stand_in)| stand_in)
    }
}

/// One line of `koru explain`, under a heading such as `store crates`.
#[derive(Clone, Debug)]
pub struct Remark {
    pub heading: String,
    pub text: String,
}

impl Program {
    pub fn label(&mut self) -> LabelId {
        self.labels += 1;
        LabelId(self.labels)
    }

    pub fn local(&mut self, name: Name, ty: Type) -> LocalId {
        self.locals.push(Local { name, ty, named: false, cell: false, mutable: false });
        LocalId(self.locals.len() as u32 - 1)
    }

    /// A new local with the name and type of `local`, which Rust code may mention in its place.
    pub fn local_like(&mut self, local: LocalId) -> LocalId {
        self.locals.push(Local { cell: false, ..self[local].clone() });
        LocalId(self.locals.len() as u32 - 1)
    }

    /// A local that the user did not name.
    pub fn temporary(&mut self, hint: &str, ty: Type, span: Span) -> LocalId {
        self.local(Name::new(hint, span), ty)
    }

    pub fn read(&self, local: LocalId, span: Span) -> Expr {
        Expr { kind: ExprKind::Local(local), ty: self[local].ty.clone(), span }
    }

    /// Evaluates `value` once at the end of `block`, and gives an expression that reads it.
    pub fn keep(&mut self, hint: &str, value: Expr, block: &mut Block) -> Expr {
        let (local, span) = (self.temporary(hint, value.ty.clone(), value.span), value.span);
        block.push(super::Step::bind(local, value));
        self.read(local, span)
    }

    /// Declares an internal tor that has no body yet.
    pub fn declare(&mut self, name: Name, module: ModuleId, contract: Rc<Contract>) -> TorId {
        let declared = TorId(self.tors.len() as u32);
        self.tors.push(Tor {
            name,
            module,
            declared,
            contract,
            body: Body::Missing,
            tag: None,
            walked: None,
            public: false,
            marks: Vec::new(),
            rust: Rc::default(),
            linkage: Linkage::Internal,
        });
        declared
    }

    /// The tor that stands for `koru:start` or `koru:end`. Nothing calls it.
    pub fn lifecycle(&mut self, name: &str) -> TorId {
        self.built_in("koru", name, Contract::default())
    }

    /// A library proc that a pass calls. `code` names the runtime `koru`.
    pub fn service(&mut self, name: &str, params: Vec<(&str, Type)>, result: Type, code: TokenStream) -> TorId {
        let params = params.into_iter().map(|(name, ty)| Param::new(Name::new(name, Span::default()), ty)).collect();
        let tor = self.built_in(
            "std/runtime",
            name,
            Contract { params, ending: Ending::result(result), ..Contract::default() },
        );
        self[tor].body = Body::Proc(Proc { code: ProcCode::Rust(code), pure: false, span: Span::default() });
        tor
    }

    fn built_in(&mut self, module: &str, name: &str, contract: Contract) -> TorId {
        let name = Name::new(name, Span::default());
        let known = self.tor_ids().find(|&tor| self[self[tor].module].name == module && self[tor].name == name);
        known.unwrap_or_else(|| {
            self.modules.push(Module { name: module.into(), imports: Vec::new(), foreign: false, tapped: false });
            self.declare(name, ModuleId(self.modules.len() as u32 - 1), Rc::new(contract))
        })
    }

    /// Adds another implementation of the contract of `tor`, which has no body yet.
    pub fn variant_of(&mut self, tor: TorId) -> TorId {
        let body = std::mem::replace(&mut self[tor].body, Body::Missing);
        let mut variant = self[tor].clone();
        self[tor].body = body;
        variant.linkage = if self[variant.module].foreign { Linkage::Foreign(None) } else { Linkage::Internal };
        self.tors.push(variant);
        TorId(self.tors.len() as u32 - 1)
    }

    /// An empty body for `tor`, with fresh parameters.
    pub fn empty_flow(&mut self, tor: TorId, span: Span) -> Flow {
        let contract = self[tor].contract.clone();
        let mut params = Vec::new();
        for param in &contract.params {
            let local = self.local(param.name.clone(), param.slot.ty.clone());
            self[local].mutable = param.mutable;
            params.push(local);
        }
        Flow { label: self.label(), params, steps: Block::new(), span }
    }

    pub fn tor_ids(&self) -> impl Iterator<Item = TorId> + use<> {
        (0..self.tors.len() as u32).map(TorId)
    }

    /// Such as `app/db:row.get-all`.
    pub fn full_name(&self, tor: TorId) -> String {
        format!("{}:{}", self[self[tor].module].name, self[tor].name.dashed())
    }

    pub fn is_library(&self, tor: TorId) -> bool {
        self[self[tor].module].name.starts_with("std/")
    }

    /// The tors that something other than a call in this unit starts.
    pub fn entries(&self) -> Vec<TorId> {
        let exported = self.tor_ids().filter(|&tor| matches!(self[tor].linkage, Linkage::Exported));
        exported.chain(self.main).chain(self.tests.iter().map(|test| test.tor)).collect()
    }

    /// Lets `change` rewrite the flow of `tor`, if it has one. Meanwhile the tor's body is missing.
    pub fn rewrite(&mut self, tor: TorId, change: impl FnOnce(&mut Program, &mut Flow)) {
        let mut body = std::mem::replace(&mut self[tor].body, Body::Missing);
        if let Body::Flow(flow) = &mut body {
            change(self, flow);
        }
        self[tor].body = body;
    }
}

impl Tor {
    pub fn flow(&self) -> Option<&Flow> {
        if let Body::Flow(flow) = &self.body { Some(flow) } else { None }
    }

    pub fn mark(&self, name: &str) -> Option<&Mark> {
        self.marks.iter().find(|mark| mark.name.is(name))
    }

    pub fn is_generic(&self) -> bool {
        !self.rust.generics.is_empty()
    }
}
