//! Forms: calls that lowering writes out itself, such as `if`, `print.ln` and a store's `query`.
//!
//! A form reads its own operands from `site.call`, pushes steps, and gives its result if it has one. If it has
//! branches, it states them as a [`Contract`] and then does one of two things, so that one coverage rule serves all:
//!
//! - It writes a tor in the IR, and calls it with [`Lowerer::invoke`].
//! - It has the arms counted by [`Lowerer::cover`], and puts each where it belongs, once, with
//!   [`Lowerer::inline_terminal`] and [`Lowerer::element_arm`]. Those `!` arms are not owners.

use std::collections::HashMap;
use std::rc::Rc;

use super::repeated_arms::Repeated;
use super::scope::Scope;
use super::shared_arms::{Exit, Served};
use super::{Lowerer, library, seq, store};
use crate::ir::{Block, Expr, LabelId, LocalId, TorId, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, Marker};

pub type Form = fn(&mut Lowerer<'_>, &mut Site<'_>, &mut Block) -> Option<Expr>;

/// The form that a library module has under the key `name`.
pub fn library_form(module: &str, name: &str) -> Option<Form> {
    match module {
        "std/store" | "std/grid" | "std/indexes" => store::form(module, name),
        "std/seq" => seq::form(name),
        _ => library::form(module, name),
    }
}

/// One call, and the run that it is part of.
pub struct Site<'s> {
    pub call: &'s ast::Call,
    /// The scope of its arguments.
    pub scope: Scope,
    /// A form that threads this value takes it.
    pub arriving: Option<Expr>,
    /// The arms of the run that exist.
    pub arms: Vec<&'s ast::Arm>,
    /// Running out of steps after the run ends the owner.
    pub tail: bool,
    pub is_last: bool,
    pub(super) kind: SiteKind,
    /// The tor called, if taps may observe this call.
    pub(super) observed: Option<TorId>,
    /// The tor that the next step of the chain calls.
    pub(super) destination: Option<TorId>,
    /// The compiler evaluates this call, so its terminal arms are residue.
    pub(super) early: bool,
    /// The label of this call's loop, and its variables once the arguments are known.
    pub(super) label: Option<(LabelId, Vec<(LocalId, Expr)>)>,
    /// The scope that the call's survivor leaves, with its payload.
    pub(super) survivor: Option<(LabelId, Option<Type>)>,
    /// The chain's running name, and whether this call passes it on.
    pub(super) running: Option<(LocalId, bool)>,
    pub(super) run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SiteKind {
    Builtin,
    Rust,
    Declared,
}

/// What the calls of a run have made of its arms so far.
#[derive(Default)]
pub(super) struct Run {
    /// The arms under each marker and branch name. A catch-all has no name.
    pub heads: HashMap<(Marker, Option<Rc<str>>), Vec<usize>>,
    /// The `!` arms that stand at more than one place.
    pub repeated: Repeated,
    /// For each arm, how the first call that it serves sees it.
    pub served: Vec<Option<Served>>,
    /// Every branch that a call of the run declares.
    pub declared: Vec<(Name, Marker)>,
    /// The terminal arms that more than one place leads to, outermost first.
    pub exits: Vec<Exit>,
    pub has_stage: bool,
    /// A callee is unknown, so nothing can be said about the arms.
    pub is_blind: bool,
}

impl Run {
    pub fn of(arms: &[&ast::Arm]) -> Run {
        let mut run = Run { served: vec![None; arms.len()], ..Run::default() };
        for (at, arm) in arms.iter().enumerate().filter(|(_, arm)| !matches!(arm.head, ast::Head::Rust)) {
            run.heads.entry((arm.marker, arm.name().map(|name| name.key.clone()))).or_default().push(at);
        }
        run
    }
}

impl<'s> Site<'s> {
    /// The last call of a run, at which nothing arrives.
    pub fn new(call: &'s ast::Call, arms: Vec<&'s ast::Arm>, scope: &Scope) -> Site<'s> {
        Site {
            call,
            scope: scope.clone(),
            arriving: None,
            run: Run::of(&arms),
            arms,
            tail: false,
            is_last: true,
            kind: SiteKind::Declared,
            observed: None,
            destination: None,
            early: false,
            label: None,
            survivor: None,
            running: None,
        }
    }

    pub(super) fn arms_for(&self, name: &Name, marker: Marker) -> Vec<usize> {
        self.run.heads.get(&(marker, Some(name.key.clone()))).cloned().unwrap_or_default()
    }

    pub(super) fn catch_all(&self, marker: Marker) -> Option<usize> {
        self.run.heads.get(&(marker, None)).map(|arms| arms[0])
    }

    pub fn span(&self) -> Span {
        self.call.span
    }

    /// The callee as written, in backticks.
    pub fn title(&self) -> String {
        match &self.call.callee {
            ast::Callee::Named(name) => format!("`{name}`"),
            ast::Callee::Path(_, name) => format!("`{name}`"),
            ast::Callee::Rust(_) => "this Rust step".into(),
        }
    }

    pub fn is_parallel(&self) -> bool {
        self.call.annotations.iter().any(|annotation| annotation.name.is("parallel"))
    }

    /// Keeps the arms from being reported, once the call itself has been.
    pub fn give_up(&mut self) {
        self.run.is_blind = true;
    }
}

impl Lowerer<'_> {
    /// The one bare operand of a form. `labels` are the other arguments that it takes, and `usage` shows a call.
    pub fn bare_operand<'s>(&mut self, site: &Site<'s>, labels: &[&str], usage: &str) -> Option<&'s ast::Arg> {
        let mut operand = None;
        let mut faulty = false;
        for (at, arg) in site.call.args.iter().enumerate() {
            let (code, span, message) = match &arg.label {
                None if operand.is_none() => {
                    operand = Some(arg);
                    continue;
                }
                None => ("PARSE006", arg.value.span, format!("{} takes one bare operand", site.title())),
                Some(label) if !labels.iter().any(|known| label.is(known)) => {
                    ("KORU081", label.span, format!("{} has no parameter `{label}`", site.title()))
                }
                Some(label) if site.call.args[..at].iter().any(|other| other.label.as_ref() == Some(label)) => {
                    ("PARSE009", label.span, format!("`{label}` is given twice"))
                }
                Some(_) => continue,
            };
            self.error(code, span, message, format!("write `{usage}`"));
            faulty = true;
        }
        if operand.is_none() && !faulty {
            self.error(
                "KORU080",
                site.span(),
                format!("{} needs an operand", site.title()),
                format!("write `{usage}`"),
            );
        }
        operand
    }

    /// Reports a block after a call that takes none.
    pub fn refuse_block(&mut self, site: &Site<'_>) {
        if let Some(block) = &site.call.block {
            self.error(
                "PARSE003",
                block.span(),
                format!("{} takes no block", site.title()),
                "pass arguments in parentheses, as in `f(n: 1)`",
            );
        }
    }
}
