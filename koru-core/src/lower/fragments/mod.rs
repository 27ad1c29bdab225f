//! Syntax as a value: quotes, captured arguments and transforms.
//!
//! A fragment is the number of a quote, which keeps tokens and the scope that they were written in, and a value for
//! each `$name` in it. No token is ever rewritten. A fragment is inserted by lowering its tokens in their own scope,
//! so a name means what it meant where it was written, and each insertion makes fresh bindings.
//!
//! ```text
//! drill -> quote { for(0..$reps) ! each n |> $source }       for(0..2) ! each n₂ |> lift(n₁)
//! weight(): n |> drill(reps: 2) { lift(n) }
//! ```

mod answers;
mod capturing;
mod in_rust;
mod inline;
mod inserting;
mod items;
mod quotes;
mod transforms;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use answers::{Answers, until_answered};
pub use in_rust::{with_inserts, with_variables};
pub use inline::Given;
pub use quotes::Quotes;

use super::Lowerer;
use crate::ir::{Expr, LabelId, Mark, ModuleId, TorId, Type};
use crate::name::Name;
use crate::source::Span;

/// How many transforms may lie in the results of one another.
const LEVELS: usize = 64;

/// What inserted code knows of the call that it stands for.
#[derive(Clone)]
pub struct Expansion {
    call: Span,
    /// The module of that call, which owns the tors that the code declares.
    caller: ModuleId,
    /// How many transforms lie around the code.
    level: usize,
    /// How deep the fragments around the code nest their steps, together.
    nesting: usize,
    /// The literal of each `$name`.
    inserts: Vec<(Name, Expr)>,
}

/// What lowering keeps about fragments.
#[derive(Default)]
pub struct Fragments {
    pub quotes: Quotes,
    pub answers: Answers,
    /// The exits of each `Source` that is being lowered as an inline subflow.
    inline: HashMap<LabelId, Vec<inline::Exit>>,
    /// The top-level call that declared each generated tor.
    generated: HashMap<(ModuleId, Rc<str>), Span>,
    top_level: items::TopLevel,
    /// The tors that hold inserted code.
    expanded: HashSet<TorId>,
}

impl Lowerer<'_> {
    /// Settles what needs every flow to be lowered.
    pub fn finish_fragments(&mut self) {
        for tor in self.program.tor_ids() {
            if let Some(mark) = self.program[tor].mark("transform").filter(|_| !self.is_transform(tor)) {
                let message = format!("`{}` is not a transform", self.program[tor].name);
                let help = "a transform is `[comptime]` and gives `-> Expression` or `-> Source`";
                self.error("KORU314", mark.name.span, message, help);
            }
            if let Some(mark) = self.program[tor].mark("comptime").cloned() {
                self.written_limit(&mark);
            }
            if self.state.fragments.expanded.contains(&tor) {
                self.program.rewrite(tor, crate::hygiene::separate_names);
            }
        }
        self.note_generating_calls();
    }

    /// The limit of steps that a `comptime` mark gives, if it gives one.
    pub fn written_limit(&mut self, mark: &Mark) -> Option<u64> {
        let limit = crate::fold::step_limit(std::slice::from_ref(mark));
        if limit.is_none() && !mark.argument.is_empty() {
            let help = "write `[comptime(steps: 50_000_000)]`";
            self.error("PARSE003", mark.name.span, "`comptime` takes only a step limit", help);
        }
        limit
    }

    /// `value`, unless it is a fragment: here the running program needs a value.
    pub fn without_syntax(&mut self, value: Expr) -> Expr {
        let Type::Fragment(_) = value.ty else { return value };
        let help = "read its `.text` or `.line`, or insert it with `$name` in the quote of a transform";
        self.refuse("KORU314", value.span, "this is syntax, and a value is needed here", help)
    }
}
