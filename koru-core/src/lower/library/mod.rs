//! What the standard library has: modules, handle types, and the calls that lowering writes out itself.

mod assertions;

use super::Lowerer;
use super::forms::{Form, Site};
use crate::diagnostic::nearest;
use crate::ir::{Block, Callee, Expr, Sink};
use crate::library::HANDLES;
pub use crate::library::{module_names, source};
use crate::name::Name;

pub fn is_handle(name: &Name) -> bool {
    HANDLES.contains(&&*name.key)
}

/// The calls that are forms: their module, their key, and whether they work without the module's prefix.
const FORMS: &[(&str, &str, bool, Form)] = &[
    ("std/io", "print", true, |lowerer, site, out| lowerer.print(site, Sink::Stdout, "", out)),
    ("std/io", "print.ln", true, |lowerer, site, out| lowerer.print(site, Sink::Stdout, "\n", out)),
    ("std/io", "eprint", true, |lowerer, site, out| lowerer.print(site, Sink::Stderr, "", out)),
    ("std/io", "eprint.ln", true, |lowerer, site, out| lowerer.print(site, Sink::Stderr, "\n", out)),
    ("std/io", "print.blk", false, |lowerer, site, out| lowerer.print_block(site, out)),
    ("std/fmt", "ln", false, |lowerer, site, out| lowerer.format_line(site, out)),
    ("std/fmt", "fmt.blk", false, |lowerer, site, out| lowerer.format_block(site, out)),
    ("std/list", "new", false, |lowerer, site, out| lowerer.new_list(site, out)),
    ("std/testing", "assert", true, |lowerer, site, out| lowerer.assert(site, out)),
    ("std/testing", "assert.eq", true, |lowerer, site, out| lowerer.assert_equal(site, out)),
    ("std/testing", "assert.fail", true, |lowerer, site, out| lowerer.assert_fail(site, out)),
    ("std/testing", "assert.ok", true, |lowerer, site, _| lowerer.assert_ok(site)),
];

pub fn form(module: &str, name: &str) -> Option<Form> {
    FORMS.iter().find(|entry| (entry.0, entry.1) == (module, name)).map(|entry| entry.3)
}

/// A form that needs no prefix, and the module that must be imported for it.
pub fn bare_form(name: &str) -> Option<(&'static str, Form)> {
    FORMS.iter().find(|entry| entry.2 && entry.1 == name).map(|entry| (entry.0, entry.3))
}

/// The forms of `module`, for a suggestion.
pub fn form_names(module: &str) -> impl Iterator<Item = &'static str> {
    FORMS.iter().filter(move |entry| entry.0 == module).map(|entry| entry.1)
}

/// What to write in place of an unknown step, which may be meant for a form.
pub fn advice_on_unknown(name: &Name) -> String {
    match FORMS.iter().find(|entry| entry.1.contains('.') && entry.1 == &*name.key) {
        Some((module, ..)) => format!("write `{module}:{name}`"),
        None => {
            let bare = FORMS.iter().filter(|entry| entry.2).map(|entry| entry.1);
            nearest(&name.text, bare, format!("declare it with `tor {name} {{ }}`"))
        }
    }
}

impl Lowerer<'_> {
    /// `std/list:new(i64)`, which is a call of `new-i64`.
    fn new_list(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.refuse_block(site);
        let element = self.bare_operand(site, &[], "std/list:new(i64)").map(|operand| operand.tokens.text());
        if let Some(element) = element.filter(|element| element != "i64") {
            let help = "write `new(i64)`; keep other rows in a store";
            self.error("KORU173", site.span(), format!("a list holds `i64`, not `{element}`"), help);
        }
        let module = self.library_module("std/list")?;
        let tor = *self.namespace(module).tors.get("new_i64")?;
        self.invoke(site, Callee::Tor(tor), &self.program[tor].contract.clone(), Vec::new(), out)
    }
}
