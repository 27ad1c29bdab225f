//! `std/args`.

use std::sync::LazyLock;
use std::vec::Vec;

use super::trap;
use crate::Str;

/// An argument that is not UTF-8 is `None`. No call has a branch for that, so reading one traps.
static ARGUMENTS: LazyLock<Vec<Option<Str>>> =
    LazyLock::new(|| std::env::args_os().map(|argument| argument.into_string().ok().map(Str::from)).collect());

pub fn count() -> usize {
    ARGUMENTS.len()
}

pub fn get(index: usize) -> Option<Str> {
    let argument = ARGUMENTS.get(index)?.clone();
    Some(argument.unwrap_or_else(|| trap(&std::format!("argument {index} is not valid UTF-8"))))
}

pub fn all() -> &'static [Str] {
    static ALL: LazyLock<Vec<Str>> = LazyLock::new(|| (0..).map_while(get).collect());
    &ALL
}

pub fn rest() -> &'static [Str] {
    all().get(1..).unwrap_or_default()
}
