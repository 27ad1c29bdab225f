//! Finds and parses the modules of a unit, and decides which of their items exist.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::quote;

use super::constants::Constant;
use super::scope::Scope;
use super::{Lowerer, Placed, library};
use crate::diagnostic::{Diagnostic, nearest};
use crate::environment::{Backend, Input};
use crate::ir::{Module, ModuleId, TorId};
use crate::limits;
use crate::name::Name;
use crate::rust_code::attribute_named;
use crate::source::Span;
use crate::syntax::ast::{Annotation, Item, ItemKind, Unit};
use crate::syntax::{self, Dialect, Parser, Placement, Snippet};

pub const MAIN: ModuleId = ModuleId(0);

#[derive(Default)]
pub struct Namespace {
    pub tors: HashMap<Rc<str>, TorId>,
    pub constants: HashMap<Rc<str>, Constant>,
    /// By the name that the `import` spells.
    pub imports: HashMap<Rc<str>, ModuleId>,
    pub prototype: bool,
    pub placement: Option<Placement>,
    pub in_rust: bool,
    /// The file that it was read from, and its text.
    pub file: Option<(PathBuf, Rc<str>)>,
}

impl Lowerer<'_> {
    pub fn load_root(&mut self, input: &Input) {
        let main = self.add_module("main", false);
        self.state.embedded = !matches!(input, Input::Program(_));
        self.state.root = match input {
            Input::Program(path) => path.parent().unwrap_or(Path::new("")).into(),
            Input::Included { root, .. } | Input::Block { root, .. } => root.clone(),
        };
        match input {
            Input::Block { block, .. } => {
                let tokens = syntax::read_block(block, self.sources);
                self.load_tokens(main, tokens);
            }
            Input::Program(path) | Input::Included { path, .. } => match self.environment.read(path) {
                Ok(text) => self.load_text(main, path.clone(), text.into()),
                Err(error) => {
                    let source = self.sources.add_text(path.clone(), "".into());
                    self.unreadable(path, &error, Span { source, start: 0, end: 0 });
                }
            },
        }
    }

    pub fn add_module(&mut self, name: &str, foreign: bool) -> ModuleId {
        self.program.modules.push(Module { name: name.into(), imports: Vec::new(), foreign, tapped: false });
        self.state.modules.push(Namespace::default());
        ModuleId(self.state.modules.len() as u32 - 1)
    }

    pub fn namespace(&self, module: ModuleId) -> &Namespace {
        &self.state.modules[module.0 as usize]
    }

    pub fn namespace_mut(&mut self, module: ModuleId) -> &mut Namespace {
        &mut self.state.modules[module.0 as usize]
    }

    pub fn module_scope(&self, module: ModuleId) -> Scope {
        Scope::new(module, self.namespace(module).in_rust)
    }

    fn unreadable(&mut self, path: &Path, error: &std::io::Error, span: Span) {
        let help = if error.kind() == ErrorKind::InvalidData {
            "save it as UTF-8"
        } else {
            "check the path and its permissions"
        };
        self.error("KORU002", span, format!("cannot read `{}`: {error}", path.display()), help);
        self.state.broken = true;
    }

    pub fn load_text(&mut self, module: ModuleId, path: PathBuf, text: Rc<str>) {
        let source = self.sources.add_text(path.clone(), text.clone());
        self.namespace_mut(module).file = Some((path, text.clone()));
        self.load_tokens(module, syntax::lex(&text, source, Dialect::File, Placement::Trusted));
    }

    pub fn load_tokens(&mut self, module: ModuleId, tokens: syntax::Parsed<Snippet>) {
        let tokens = self.parsed(tokens);
        let unit = tokens.as_ref().map(|tokens| Parser::unit(tokens, self.faults)).unwrap_or_default();
        self.state.broken |=
            tokens.as_ref().is_none_or(|all| all.tokens.dialect == Dialect::Rust && !unit.lost.is_empty());
        unit.lost.iter().for_each(|item| self.lose(&item.text()));
        if let Some(Snippet { tokens, .. }) = tokens {
            let namespace = self.namespace_mut(module);
            (namespace.in_rust, namespace.placement) = (tokens.dialect == Dialect::Rust, Some(tokens.placement));
        }
        self.add_items(unit, &self.module_scope(module), false);
        self.state.finished.push(module);
    }

    /// Adds the items of `unit` that exist to the module of `scope`, and loads what they import.
    pub fn add_items(&mut self, unit: Unit, scope: &Scope, generated: bool) {
        let module = scope.module;
        unit.annotations.iter().for_each(|annotation| self.annotate_module(module, annotation));
        let (mut dropped, mut items) = (Vec::new(), Vec::new());
        for item in unit.items {
            match (self.exists(&item), &item.kind) {
                (true, _) => items.push(item),
                (false, ItemKind::Declaration(declaration)) => dropped.push(declaration.name.clone()),
                (false, _) => {}
            }
        }
        dropped.retain(|name| {
            !items.iter().any(|item| matches!(&item.kind, ItemKind::Declaration(other) if other.name == *name))
        });
        for item in items {
            match &item.kind {
                ItemKind::Import(name) => self.import(module, name),
                ItemKind::Implementation(body) if body.tor.module.is_none() && dropped.contains(&body.tor.name) => {
                    continue;
                }
                _ => {}
            }
            self.state.items.push(Placed { module, item: Rc::new(item), scope: scope.clone(), generated });
        }
    }

    fn annotate_module(&mut self, module: ModuleId, annotation: &Annotation) {
        let span = annotation.name.span;
        if annotation.name.is("prototype") {
            self.namespace_mut(module).prototype = true;
            if !self.environment.cfg(&quote!(debug_assertions)) {
                self.error(
                    "KORU029",
                    span,
                    "a release build cannot hold `[prototype]`",
                    "write the missing arms, and remove this line",
                );
            }
        } else if annotation.name.is("backend") && module == MAIN {
            match annotation.argument.as_ref().map(Snippet::text).as_deref() {
                Some("zig") => self.backend = Backend::Zig,
                Some("rust") => self.backend = Backend::Rust,
                _ => self.error(
                    "PARSE003",
                    span,
                    "there is no such back end",
                    "write `[backend(zig)]`, or leave the line out",
                ),
            }
        } else if ["comptime", "opaque", "abstract", "pure", "memo"].iter().any(|word| annotation.name.is(word))
            || self.gate(annotation, false).is_some()
        {
            let message = format!("alone on its line, `{}` annotates the module, and does nothing", annotation.name);
            self.report(Diagnostic::warning(
                "PARSE003",
                span,
                message,
                "put it on the line of the item that it is for",
            ));
        }
    }

    /// Whether each `#[cfg]` among `attributes` holds.
    pub fn is_configured(&self, attributes: &[TokenStream]) -> bool {
        attributes
            .iter()
            .filter_map(|attribute| attribute_named(attribute, "cfg"))
            .all(|predicate| predicate.to_string() != "false" && self.environment.cfg(&predicate))
    }

    fn exists(&mut self, item: &Item) -> bool {
        let on_import = matches!(item.kind, ItemKind::Import(_));
        let gates: Vec<bool> =
            item.annotations.iter().filter_map(|annotation| self.gate(annotation, on_import)).collect();
        self.is_configured(&item.attributes) && (gates.is_empty() || gates.contains(&true))
    }

    /// Whether `annotation` holds, if it is a gate.
    pub fn gate(&mut self, annotation: &Annotation, on_import: bool) -> Option<bool> {
        let holds = match (&*annotation.name.key, &annotation.argument) {
            ("flag" | "build", Some(name)) => self.environment.is_set(name.text().trim_matches('"')),
            (name @ ("debug" | "release" | "profile"), None) => self.environment.is_set(name),
            (name, None) if on_import && !name.is_empty() => self.environment.is_set(name),
            _ if on_import => {
                let help = "write a flag such as `[profile]`, `[flag(name)]` or `[!debug]`";
                self.error("KORU150", annotation.name.span, "an import takes only gates", help);
                return None;
            }
            _ => return None,
        };
        Some(holds != annotation.negated)
    }

    fn import(&mut self, into: ModuleId, name: &Name) {
        self.state.depth += 1;
        let module = if self.state.depth > limits::NESTING {
            self.report(limits::exceeded(
                name.span,
                format!("imports are nested more than {} deep", limits::NESTING),
                "import the inner modules directly",
            ));
            None
        } else if name.key.starts_with("std/") {
            self.library_module(&name.dashed()).or_else(|| {
                let help = nearest(
                    &name.dashed(),
                    library::module_names(),
                    format!("the library has {}", library::module_names().collect::<Vec<_>>().join(", ")),
                );
                self.error("KORU002", name.span, format!("there is no module `{name}`"), help);
                None
            })
        } else if self.program[into].foreign {
            self.carried_module(into, name)
        } else {
            self.file_module(name)
        };
        self.state.depth -= 1;
        if module.is_none() && !self.program[into].foreign {
            self.lose(&name.text);
        }
        if let Some(module) = module {
            self.namespace_mut(into).imports.insert(module_key(name), module);
            self.program[into].imports.push(module);
        }
    }

    /// Loads a module such as `std/io`, once.
    pub fn library_module(&mut self, name: &str) -> Option<ModuleId> {
        if let Some(loaded) = self.program.modules.iter().position(|module| module.name == name) {
            return Some(ModuleId(loaded as u32));
        }
        let text = library::source(name)?;
        let module = self.add_module(name, false);
        self.load_text(module, format!("{name}.k").into(), text.into());
        Some(module)
    }

    fn file_module(&mut self, name: &Name) -> Option<ModuleId> {
        let relative = name.text.strip_prefix("app/").unwrap_or(&name.text);
        let mut spellings = vec![relative.to_string(), relative.replace('_', "-"), relative.replace('-', "_")];
        spellings.sort();
        spellings.dedup();
        let paths = spellings
            .iter()
            .flat_map(|stem| [format!("{stem}.k"), format!("{stem}/index.k")])
            .map(|file| self.state.root.join(file));
        let absent = |error: &std::io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        let mut found: Vec<_> = paths
            .map(|path| (self.environment.read(&path), path))
            .filter(|(read, _)| !read.as_ref().is_err_and(absent))
            .collect();
        let fault = match (found.pop(), found.pop()) {
            (Some((Ok(text), path)), None) => {
                let loaded = self
                    .state
                    .modules
                    .iter()
                    .position(|module| module.file.as_ref().is_some_and(|(other, _)| *other == path));
                return Some(loaded.map(|index| ModuleId(index as u32)).unwrap_or_else(|| {
                    let module = self.add_module(&format!("app/{}", relative.replace('_', "-")), false);
                    self.load_text(module, path, text.into());
                    module
                }));
            }
            (Some((Err(error), path)), None) => {
                self.unreadable(&path, &error, name.span);
                return None;
            }
            (Some((_, a)), Some((_, b))) => {
                let message = format!("`{name}` is both `{}` and `{}`", self.shown(&b), self.shown(&a));
                Diagnostic::error("KORU200", name.span, message, "remove or rename one of them")
            }
            (None, _) => {
                let place = if self.state.embedded { "in the package root" } else { "beside the entry file" };
                Diagnostic::error(
                    "KORU002",
                    name.span,
                    format!("there is no module `{name}`"),
                    format!("create `{relative}.k` or `{relative}/index.k` {place}"),
                )
            }
        };
        self.report(fault);
        None
    }

    fn shown<'p>(&self, path: &'p Path) -> std::path::Display<'p> {
        path.strip_prefix(&self.state.root).unwrap_or(path).display()
    }

    /// The module that `name` means in `from`: an import, or `from` itself.
    pub fn find_module(&self, name: &Name, from: ModuleId) -> Option<ModuleId> {
        let own = module_key(&Name::new(&self.program[from].name, name.span));
        self.namespace(from).imports.get(&module_key(name)).copied().or((own == module_key(name)).then_some(from))
    }

    pub fn imported(&mut self, name: &Name, from: ModuleId) -> Option<ModuleId> {
        let module = self.find_module(name, from);
        if module.is_none() {
            self.error(
                "KORU040",
                name.span,
                format!("the module `{name}` is not imported"),
                format!("add `import {name}`"),
            );
        }
        module
    }
}

/// `app/x` and `x` are one module.
pub fn module_key(name: &Name) -> Rc<str> {
    name.key.strip_prefix("app/").map_or_else(|| name.key.clone(), Rc::from)
}
