//! What rustc and Cargo tell the compiler, and what it asked that they have not told yet.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use koru_core::carrier::{Carried, path_key};
use koru_core::environment::Environment;
use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

pub struct Surroundings<'r> {
    answers: &'r BTreeMap<String, String>,
    pub asked: RefCell<Asked>,
}

#[derive(Default)]
pub struct Asked {
    /// The first `cfg` predicate that has no answer, after the text of its question.
    pub predicate: Option<(String, TokenStream)>,
    /// The path of each carrier that has not been heard, by the text of its question.
    pub carriers: BTreeMap<String, TokenStream>,
    files: BTreeSet<PathBuf>,
    variables: BTreeSet<String>,
}

impl<'r> Surroundings<'r> {
    pub fn new(answers: &'r BTreeMap<String, String>) -> Self {
        Surroundings { answers, asked: RefCell::default() }
    }

    /// Stable Rust has no `cfg` for this. But a macro runs inside rustc, which is told if a profile sets it apart.
    pub fn checks_overflow(&self) -> bool {
        let setting = |argument: std::ffi::OsString| {
            let option = argument.to_str()?.replace('_', "-");
            let value =
                option.trim_start_matches("-C").trim_start_matches("--codegen=").strip_prefix("overflow-checks")?;
            Some(!matches!(value, "=n" | "=no" | "=off" | "=false"))
        };
        std::env::args_os().rev().find_map(setting).unwrap_or_else(|| self.cfg(&quote!(debug_assertions)))
    }
}

impl Asked {
    /// Items that make Cargo rebuild when a file or a variable that was read changes.
    pub fn dependencies(&self) -> TokenStream {
        let files = self.files.iter().filter_map(|path| std::path::absolute(path).ok()?.to_str().map(String::from));
        let variables = &self.variables;
        quote!(
            #(const _: &[u8] = ::core::include_bytes!(#files);)*
            #(const _: ::core::option::Option<&str> = ::core::option_env!(#variables);)*
        )
    }
}

impl Environment for Surroundings<'_> {
    fn read(&self, path: &Path) -> std::io::Result<String> {
        let text = std::fs::read_to_string(path);
        self.asked.borrow_mut().files.extend(text.is_ok().then(|| path.into()));
        text
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.asked.borrow_mut().variables.insert(name.into());
        std::env::var(name).ok()
    }

    fn flag(&self, name: &str) -> bool {
        self.variable("KORU_FLAGS")
            .is_some_and(|flags| flags.split(',').any(|flag| flag.trim().replace('-', "_") == name))
    }

    fn cfg(&self, predicate: &TokenStream) -> bool {
        let question = format!("cfg {predicate}");
        match self.answers.get(&question) {
            Some(answer) => answer == "true",
            None => {
                self.asked.borrow_mut().predicate.get_or_insert((question, predicate.clone()));
                true
            }
        }
    }

    fn carried(&self, path: &TokenStream, whole: bool) -> Option<Carried> {
        let hear = |name: &str| {
            let question = format!("{name} {}", path_key(path));
            let answer = self.answers.get(&question).and_then(|text| Carried::decode(text));
            if !self.answers.contains_key(&question) {
                let last = path.clone().into_iter().last().map_or_else(Span::call_site, |last| last.span());
                let name = Ident::new(name, last);
                self.asked
                    .borrow_mut()
                    .carriers
                    .insert(question, quote::quote_spanned!(last=> #path::__carriers::#name));
            }
            answer
        };
        let share = hear("share");
        if whole { hear("whole").zip(share).map(|(all, share)| Carried { tor: share.tor, ..all }) } else { share }
    }
}

pub fn package_root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// The name that the package gives to the `koru` crate.
pub fn runtime() -> Ident {
    // Asking in full starts Cargo, which only a manifest that may rename something is worth.
    let manifest = std::fs::read_to_string(package_root().join("Cargo.toml")).unwrap_or_default();
    let is_plain = manifest.lines().any(|line| line.split([' ', '.', '=']).next() == Some("koru"));
    let renamed = if is_plain || manifest.is_empty() { None } else { crate_name("koru").ok() };
    let name = if let Some(FoundCrate::Name(name)) = &renamed { name } else { "koru" };
    Ident::new(name, Span::mixed_site())
}
