//! Syntax as a value: quotes, captured arguments and transforms.

use super::Lowerer;
use super::forms::Site;
use super::scope::Scope;
use crate::ir::{Arg, Block, Call, Expr, FragmentKind, LocalId, TorId, Type};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::Snippet;

#[derive(Default)]
pub struct Quotes {}

impl Lowerer<'_> {
    fn no_fragments(&mut self, span: Span) -> Expr {
        self.refuse("KORU314", span, "a fragment cannot stand here", "")
    }

    /// The name of a tor, which a quote may have inserted.
    pub fn inserted_name(&mut self, name: &Name, _scope: &Scope) -> Name {
        name.clone()
    }

    /// `$name` as an expression.
    pub fn inserted_value(&mut self, name: &Name, _want: Option<&Type>, _scope: &Scope) -> Expr {
        self.no_fragments(name.span)
    }

    pub fn quote(&mut self, _kind: FragmentKind, _tokens: &Snippet, span: Span, _scope: &Scope) -> Expr {
        self.no_fragments(span)
    }

    /// The argument of a fragment parameter: the tokens of an argument, or a block with its braces.
    pub fn captured_syntax(&mut self, tokens: &Snippet, _kind: FragmentKind, _scope: &Scope) -> Expr {
        self.no_fragments(tokens.span())
    }

    pub fn is_transform(&self, tor: TorId) -> bool {
        let result = self.program[tor].contract.ending.result.as_ref();
        self.program[tor].mark("comptime").is_some() && result.is_some_and(|slot| matches!(slot.ty, Type::Fragment(_)))
    }

    /// Whether the call of a transform at `site` is runtime code, not walked code.
    pub fn expands_here(&self, site: &Site<'_>) -> bool {
        site.scope.tor().is_none_or(|tor| self.program[tor].mark("comptime").is_none())
    }

    /// Puts the fragment that a transform gives in the place of its call.
    pub fn expand(&mut self, site: &mut Site<'_>, _tor: TorId, _args: Vec<Arg>, _out: &mut Block) -> Option<Expr> {
        Some(self.no_fragments(site.span()))
    }

    /// Expands the top-level transforms among the items from number `first` on.
    pub fn expand_item_transforms(&mut self, _first: usize) {}

    /// Hears of an evaluated call before its terminal arms are lowered.
    pub fn note_evaluated(&mut self, _call: &Call) {}

    /// Hears that a pattern binds `local` to `value`.
    pub fn note_let(&mut self, _local: LocalId, _value: &Expr) {}
}
