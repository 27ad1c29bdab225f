//! Which implementation a call gets: variants, `std/build:variants`, and the overrides of abstract tors.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::Delimiter;

use super::bodies::Pending;
use super::contracts::marks;
use super::forms::Site;
use super::{Lowerer, Placed};
use crate::diagnostic::{Diagnostic, listed};
use crate::environment::Backend;
use crate::ir::{Body, Proc, ProcCode, TorId};
use crate::name::Name;
use crate::syntax::ast::{self, ItemKind};
use crate::syntax::{Kind, Parser, Snippet};

/// The usable implementations of one declaration.
#[derive(Default)]
pub struct Implementations {
    /// Best first.
    usable: Vec<(Option<Name>, TorId)>,
    /// What an override replaces.
    default: Option<TorId>,
    has_choice: bool,
    is_written: bool,
}

/// In the order of preference, where several fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Language {
    Zig,
    Rust,
    Koru,
}

#[derive(Clone)]
struct Written {
    placed: Placed,
    implementation: Rc<ast::Implementation>,
    language: Language,
    overrides: bool,
}

impl Written {
    fn tag(&self) -> Option<&Name> {
        self.implementation.tag.as_ref().filter(|tag| !tag.is("default"))
    }

    /// Its tag, and its language if that is not Koru.
    fn title(&self) -> String {
        let tag = self.tag().map_or("default".into(), Name::to_string);
        match self.language {
            Language::Koru => tag,
            Language::Rust => format!("{tag} (Rust)"),
            Language::Zig => format!("{tag} (Zig)"),
        }
    }
}

fn has_tag(tag: Option<&Name>, wanted: &Name) -> bool {
    tag.map_or(wanted.is("default"), |tag| tag == wanted)
}

impl Lowerer<'_> {
    /// Gives each tor the implementations among the items from number `first` on. Their flows stay pending.
    pub fn choose_implementations(&mut self, first: usize) {
        let mut written: Vec<(TorId, Written)> = Vec::new();
        let items = self.state.items[first..].to_vec();
        for placed in items {
            if let ItemKind::Implementation(implementation) = &placed.item.kind {
                written.extend(self.written(implementation.clone(), placed));
            }
        }
        let requests = self.variant_requests(first);
        written.sort_by_key(|(tor, _)| *tor);
        for group in written.chunk_by(|a, b| a.0 == b.0) {
            self.choose(group[0].0, group.iter().map(|(_, written)| written).collect(), requests.get(&group[0].0));
        }
    }

    fn written(&mut self, implementation: Rc<ast::Implementation>, placed: Placed) -> Option<(TorId, Written)> {
        let (name, qualifier) =
            (self.inserted_name(&implementation.tor.name, &placed.scope), &implementation.tor.module);
        let module = qualifier.as_ref().map_or(Some(placed.module), |module| self.imported(module, placed.module))?;
        let Some(&tor) = self.namespace(module).tors.get(&name.key) else {
            let help = self.suggest_tor(module, &name, &format!("declare it here with `tor {name} {{ }}`"));
            self.error("KORU040", name.span, format!("no tor `{name}` is declared for this to implement"), help);
            return None;
        };
        let is_abstract = self.program[tor].mark("abstract").is_some();
        if module != placed.module && !is_abstract {
            self.error(
                "KORU114",
                implementation.tor.span(),
                format!("`{name}` belongs to another module"),
                "mark its declaration `[abstract]` to let other modules replace it",
            );
            return None;
        }
        let language = match &implementation.body {
            ast::Body::Flow(_) => Language::Koru,
            ast::Body::Proc { language: Some(language), .. } if language.is("zig") => Language::Zig,
            ast::Body::Proc { language: None, .. } if self.backend == Backend::Zig && !self.program.is_library(tor) => {
                Language::Zig
            }
            ast::Body::Proc { .. } => Language::Rust,
        };
        Some((tor, Written { overrides: qualifier.is_some() && is_abstract, placed, implementation, language }))
    }

    fn choose(&mut self, tor: TorId, mut written: Vec<&Written>, request: Option<&Name>) {
        for (at, second) in written.iter().enumerate() {
            let is_twin = |first: &&&Written| {
                first.overrides == second.overrides
                    && (second.overrides || first.language == second.language && first.tag() == second.tag())
            };
            if let Some(first) = written[..at].iter().find(is_twin) {
                let message = format!(
                    "`{}` is {} twice",
                    self.program[tor].name,
                    if second.overrides { "overridden" } else { "implemented" }
                );
                let fault = Diagnostic::error(
                    "KORU113",
                    second.implementation.tor.span(),
                    message,
                    "remove one, or make it a variant with a tag, as in `f|fast = ...`",
                );
                self.report(fault.note(first.implementation.tor.span(), "the first is here"));
            }
        }
        written.retain(|written| written.language != Language::Zig || self.backend == Backend::Zig);
        written.sort_by_key(|written| (!written.overrides, written.language));
        let plain = |written: &[&Written]| {
            written.iter().position(|written| written.tag().is_none()).or((written.len() == 1).then_some(0))
        };
        let overrides = written.iter().take_while(|written| written.overrides).count();
        let requested = request.and_then(|tag| written.iter().position(|written| has_tag(written.tag(), tag)));
        if let Some(tag) = request.filter(|_| requested.is_none()) {
            self.report_no_variant(tor, tag, written.iter().map(|written| written.tag()));
        }
        let default =
            requested.filter(|&at| at >= overrides).or_else(|| plain(&written[overrides..]).map(|at| at + overrides));
        let chosen = if overrides > 0 { Some(0) } else { default };
        let ids: Vec<_> =
            (0..written.len()).map(|at| if chosen == Some(at) { tor } else { self.program.variant_of(tor) }).collect();
        let walked = written
            .iter()
            .position(|written| written.language == Language::Koru && written.tag().is_none())
            .map(|at| ids[at]);
        for (written, &id) in written.iter().zip(&ids) {
            self.program[id].walked = walked.filter(|_| written.language != Language::Koru);
            self.program[id].tag = written.tag().cloned();
            self.implement(id, &written.implementation, &written.placed, written.language == Language::Zig);
        }
        let reach = if overrides > 0 { overrides } else { written.len() };
        if reach > 1 && !self.program[self.program[tor].module].foreign && !self.program.is_library(tor) {
            let mut variants: Vec<_> = written.iter().zip(&ids).take(reach).collect();
            variants.sort_by_key(|(written, _)| (written.tag().is_some(), written.implementation.tor.span()));
            self.program.variants.push(variants.into_iter().map(|(written, &id)| (written.title(), id)).collect());
        }
        let usable = written.iter().zip(&ids).take(reach).map(|(written, &id)| (written.tag().cloned(), id)).collect();
        self.state.implementations.insert(
            tor,
            Implementations {
                usable,
                default: default.map(|at| ids[at]),
                has_choice: chosen.is_some(),
                is_written: true,
            },
        );
    }

    /// Makes `implementation` the body of `tor`.
    pub fn implement(&mut self, tor: TorId, implementation: &Rc<ast::Implementation>, placed: &Placed, in_zig: bool) {
        let marks = marks(&placed.item.annotations);
        let pure = marks.iter().chain(&self.program[tor].marks).any(|mark| mark.name.is("pure"));
        self.program[tor].marks.extend(marks);
        match &implementation.body {
            ast::Body::Flow(_) => {
                _ = self
                    .state
                    .pending
                    .insert(tor, Pending { implementation: implementation.clone(), scope: placed.scope.clone() })
            }
            ast::Body::Proc { code, .. } if self.program[placed.module].foreign => {
                let name = Name::new(crate::fold::FOREIGN_PROC, code.span());
                self.program[tor].marks.push(crate::ir::Mark { name, argument: String::new() });
            }
            ast::Body::Proc { code, .. } => {
                if let Some(code_of) = self.proc_code(code, in_zig) {
                    self.program[tor].body = Body::Proc(Proc { code: code_of, pure, span: code.span() });
                }
            }
        }
    }

    fn proc_code(&mut self, code: &Snippet, in_zig: bool) -> Option<ProcCode> {
        if let Some(proc_macro2::TokenTree::Group(group)) =
            code.first().tree.as_ref().filter(|_| !in_zig && code.first().opens(Delimiter::Brace))
        {
            return Some(ProcCode::Rust(group.stream()));
        }
        let lexed = match code.free_text() {
            Some(text) if in_zig => Ok(ProcCode::Zig(text.into())),
            Some(text) => crate::rust_code::lex(&text)
                .map(ProcCode::Rust)
                .ok_or(("this body does not lex as Rust", "check its quotes and brackets")),
            None => Err(("the text of this body is not available here", "write it as a raw string: `r#\"...\"#`")),
        };
        lexed.map_err(|(message, help)| self.error("PARSE001", code.span(), message, help)).ok()
    }

    /// The implementation that the call of `site` runs.
    pub(super) fn implementation(&mut self, site: &Site<'_>, tor: TorId, default: bool) -> TorId {
        let none = Implementations::default();
        let known = self.state.implementations.get(&tor).unwrap_or(&none);
        let (name, tags) = (&self.program[tor].name, known.usable.iter().map(|(tag, _)| tag.as_ref()));
        let found = match &site.call.tag {
            _ if default => known.default,
            Some(tag) => known.usable.iter().find(|(other, _)| has_tag(other.as_ref(), tag)).map(|(_, id)| *id),
            None => (known.has_choice || self.program.is_library(tor) || self.is_unseen(tor)).then_some(tor),
        };
        let (code, message, help) = match (found, &site.call.tag) {
            (Some(found), Some(tag))
                if found != tor
                    && self.program[self.program[tor].module].foreign
                    && !self.program[site.scope.module].foreign =>
            {
                let message =
                    format!("the variant `{tag}` of `{name}` needs the Rust, the stores or the taps of its own block");
                if self.adopt(found) {
                    return found;
                }
                ("KORU122", message, "call it there, from a tor of its own".into())
            }
            (Some(found), _) => return self.needed(found),
            (None, Some(tag)) if known.is_written => {
                let tags: Vec<_> = tags.map(|tag| tag.cloned()).collect();
                self.report_no_variant(tor, tag, tags.iter().map(Option::as_ref));
                return tor;
            }
            _ if known.is_written && !default && known.usable.is_empty() => (
                "KORU110",
                format!("`{name}` is implemented only in Zig"),
                "use the Zig back end, or add an implementation in Koru or Rust".into(),
            ),
            _ if known.is_written && !default => (
                "KORU110",
                format!("`{name}` has several variants, and none is chosen"),
                format!("write `{name}|tag(..)` with one of {}", listed(tags.flatten())),
            ),
            _ => (
                "KORU047",
                format!("{} has no implementation", site.title()),
                format!("write one, as in `{name} = ...`"),
            ),
        };
        self.state.unimplemented.push((self.state.current, Diagnostic::error(code, site.span(), message, help)));
        tor
    }

    fn report_no_variant<'t>(&mut self, tor: TorId, tag: &Name, tags: impl Iterator<Item = Option<&'t Name>>) {
        let tags = listed(tags.map(|tag| tag.map_or("default".into(), Name::to_string)));
        let message = format!("`{}` has no variant `{tag}` that this back end can use", self.program[tor].name);
        self.error("KORU122", tag.span, message, format!("the usable ones are {tags}"));
    }

    /// The tag that a `std/build:variants` block gives each tor.
    fn variant_requests(&mut self, first: usize) -> HashMap<TorId, Name> {
        let mut requests: HashMap<(TorId, bool), Name> = HashMap::new();
        let items = self.state.items[first..].to_vec();
        for placed in items {
            let Some(block) = self.variants_block(&placed) else { continue };
            let is_gated = placed.item.annotations.iter().any(|annotation| self.gate(annotation, false).is_some());
            for (name, tag) in
                self.parsed(Parser::braces(block, |parser| parser.list(true, request))).unwrap_or_default()
            {
                let full = name.dashed();
                let Some(tor) = self.program.tor_ids().find(|&tor| {
                    self.program.full_name(tor) == full
                        && self.program[self.program[tor].module].foreign == self.program[placed.module].foreign
                }) else {
                    self.error(
                        "KORU040",
                        name.span,
                        format!("there is no tor `{name}`"),
                        "write its full name, such as \"main:f\"",
                    );
                    continue;
                };
                if let Some(other) = requests.insert((tor, is_gated), tag.clone()).filter(|other| *other != tag) {
                    let fault = Diagnostic::error(
                        "KORU321",
                        tag.span,
                        format!("`{name}` is given both `{other}` and `{tag}`"),
                        "keep one, or put a gate on one of the blocks",
                    );
                    self.report(fault.note(other.span, "the first is here"));
                }
            }
        }
        let is_best = |(tor, is_gated): (TorId, bool)| is_gated || !requests.contains_key(&(tor, true));
        requests.iter().filter(|(key, _)| is_best(**key)).map(|((tor, _), tag)| (*tor, tag.clone())).collect()
    }

    /// The block of an item that is `std/build:variants { .. }`.
    pub(super) fn variants_block<'p>(&self, placed: &'p Placed) -> Option<&'p Snippet> {
        let ItemKind::Flow(chain) = &placed.item.kind else { return None };
        let call = chain.steps.first()?.call()?;
        let ast::Callee::Named(ast::Qualified { module: Some(module), name }) = &call.callee else { return None };
        call.block.as_ref().filter(|_| {
            module.is("std/build") && name.is("variants") && self.find_module(module, placed.module).is_some()
        })
    }
}

/// `"main:f": "tag"`
fn request(parser: &mut Parser) -> crate::syntax::Parsed<(Name, Name)> {
    const HELP: &str = "write `\"main:f\": \"tag\"`";
    let string = |parser: &mut Parser| match parser.peek().map(|token| token.kind.clone()) {
        Some(Kind::Str(quoted)) => Ok(Name::new(&quoted.value(), parser.skip().span())),
        _ => parser.expected("a string", HELP),
    };
    let tor = string(parser)?;
    parser.expect(":", HELP)?;
    Ok((tor, string(parser)?))
}
