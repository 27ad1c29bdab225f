//! Zig identifiers. Zig forbids all shadowing, so each is unique in its file or function.

use std::collections::{HashMap, HashSet};

use super::code::quoted;
use crate::name::Name;

const KEYWORDS: &str = "addrspace align allowzero and anyframe anytype asm break callconv catch comptime const continue \
    defer else enum errdefer error export extern fn for if inline linksection noalias noinline nosuspend opaque or orelse \
    packed pub resume return struct suspend switch test threadlocal try union unreachable var volatile while";
const PRIMITIVES: &str = "_ anyerror anyopaque bool comptime_float comptime_int false isize noreturn null true type \
    undefined usize void c_char c_short c_ushort c_int c_uint c_long c_ulong c_longlong c_ulonglong c_longdouble";
/// The names that every function may have.
const FIXED: &str = "arms cx koru self state";
/// How declarations and the members of arm structs start. Types start with a capital.
const DECLARED: [&str; 7] = ["tor_", "proc_", "fire_", "table_", "enter_", "on_", "has_"];

#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number that was put after each wish.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// A name that is as near to `wish` as a plain identifier that is not taken can be.
    pub fn fresh(&mut self, wish: &str) -> String {
        let wish: String =
            wish.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' }).collect();
        let number = self.numbers.entry(wish.clone()).or_insert(1);
        let mut name = wish.clone();
        while is_reserved(&name) || listed(FIXED, &name) || !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wish}_{number}");
        }
        name
    }

    /// Keeps `name` free for a proc to use.
    pub fn avoid(&mut self, name: String) {
        self.taken.insert(name);
    }

    pub fn local(&mut self, wish: &str) -> String {
        let like_declared = DECLARED.iter().any(|start| format!("{wish}_").starts_with(start));
        let plain = wish.starts_with(|first: char| first.is_ascii_lowercase()) && !like_declared;
        if plain { self.fresh(wish) } else { self.fresh(&format!("v_{wish}")) }
    }

    pub fn type_name(&mut self, wish: &str) -> String {
        let plain = wish.starts_with(|first: char| first.is_ascii_uppercase());
        if plain { self.fresh(wish) } else { self.fresh(&format!("T{wish}")) }
    }
}

/// A field, a branch or a parameter of a proc, under the very name that Koru gives it.
pub fn exact(name: &Name) -> String {
    member("", name)
}

/// [`exact`] after a prefix.
pub fn member(prefix: &str, name: &Name) -> String {
    identifier(&format!("{prefix}{}", name.key))
}

pub fn identifier(word: &str) -> String {
    let plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !word.starts_with(|first: char| first.is_ascii_digit());
    if plain && !is_reserved(word) { word.into() } else { format!("@{}", quoted(word)) }
}

fn is_reserved(word: &str) -> bool {
    let width = word.strip_prefix(['i', 'u', 'f']).filter(|width| !width.is_empty());
    listed(KEYWORDS, word)
        || listed(PRIMITIVES, word)
        || width.is_some_and(|width| width.bytes().all(|byte| byte.is_ascii_digit()))
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
