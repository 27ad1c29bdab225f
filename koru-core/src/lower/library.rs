//! What the standard library has: modules, handle types, and the calls that lowering writes out itself.

use super::forms::Form;
use crate::library::HANDLES;
pub use crate::library::{module_names, source};
use crate::name::Name;

pub fn is_handle(name: &Name) -> bool {
    HANDLES.contains(&&*name.key)
}

/// The calls that are forms: their module, their key, and whether they work without the module's prefix.
const FORMS: &[(&str, &str, bool, Form)] = &[];

pub fn form(module: &str, name: &str) -> Option<Form> {
    FORMS.iter().find(|entry| (entry.0, entry.1) == (module, name)).map(|entry| entry.3)
}

/// A form that needs no prefix, and the module that must be imported for it.
pub fn bare_form(name: &str) -> Option<(&'static str, Form)> {
    FORMS.iter().find(|entry| entry.2 && entry.1 == name).map(|entry| (entry.0, entry.3))
}
