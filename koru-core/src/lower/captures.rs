//! `capture`, and the writes to its cell.

use super::Lowerer;
use super::builtins::contract;
use super::conversions::owned;
use super::forms::Site;
use super::scope::{Role, Scope};
use crate::diagnostic::{listed, nearest};
use crate::ir::{self, Block, Expr, Need, Op, Step, Type};
use crate::name::Name;
use crate::syntax::Parser;
use crate::syntax::ast::{self, Entry, ExprKind, Marker, PatternKind};

impl Lowerer<'_> {
    pub(super) fn capture(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let (span, mut scope) = (site.span(), site.scope.clone());
        let seed =
            self.entries(site, "capture { total: 0 }").map_or(Expr::error(span), |entries| self.seed(&entries, site));
        let cover = self.cover(
            site,
            &contract(Some(("as", seed.ty.clone())), &[("captured", Some(seed.ty.clone()), Need::Optional)], span),
        );
        let mut arms = site
            .arms
            .iter()
            .filter(|arm| site.is_last && arm.marker == Marker::Effect && arm.name().is_some_and(|name| name.is("as")));
        let first = *arms.next()?;
        let pattern = first.pattern().map(|pattern| &pattern.kind);
        let malformed = first.guard.is_some() || matches!(pattern, Some(PatternKind::Fields(_) | PatternKind::Rust));
        if let Some(arm) = if malformed { Some(&first) } else { arms.next() } {
            self.error(
                "KORU164",
                arm.span,
                "a `capture` has one unguarded `! as` arm, which names its cell",
                "write `! as cell |> ...` once",
            );
            site.give_up();
            out.push(Step::trap("malformed capture", span));
            return None;
        }
        let cell = if let Some(PatternKind::Name(name)) = pattern {
            self.declare_binding(name, seed.ty.clone(), Role::Cell, &mut scope)
        } else {
            let cell = self.program.temporary("cell", seed.ty.clone(), span);
            scope = scope.binding(Name::new("_", span), self.program.read(cell, span), Role::Cell);
            cell
        };
        self.program[cell].cell = true;
        let inside = self.chain(&first.body, &scope, None, false);
        let last = self.program.read(cell, span);
        let mut body = vec![Step::bind(cell, seed), Step::scope(self.program.label(), inside, span)];
        body.extend(self.inline_terminal(site, &cover, 0, Some(last)));
        out.push(Step::scope(self.program.label(), body, span));
        None
    }

    fn entries(&mut self, site: &Site<'_>, usage: &str) -> Option<Vec<Entry>> {
        match &site.call.block {
            Some(block) if site.call.args.is_empty() => self.parsed(Parser::braces(block, Parser::entries)),
            _ => {
                self.error(
                    "KORU164",
                    site.span(),
                    format!("{} takes its fields in braces", site.title()),
                    format!("write `{usage}`"),
                );
                None
            }
        }
    }

    fn seed(&mut self, entries: &[Entry], site: &Site<'_>) -> Expr {
        if let [Entry { place: None, value }] = entries {
            let known = self.faults.len();
            let whole = self.expr(value, None, &site.scope);
            if matches!(whole.ty, Type::Record(_) | Type::Error) {
                let ty = owned(&whole.ty);
                return whole.converted(&ty);
            }
            self.faults.truncate(known);
        }
        match entries.iter().find(|entry| entry.place.as_ref().map_or(entry.value.pun(), ast::Expr::name).is_none()) {
            Some(entry) => self.refuse(
                "KORU164",
                entry.place.as_ref().unwrap_or(&entry.value).span,
                "this entry does not name a field of the cell",
                "write `field: value`",
            ),
            None => self.free_record(entries, site.span(), &site.scope),
        }
    }

    pub(super) fn write_cells(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let scope = &site.scope;
        for Entry { place, value } in self.entries(site, "captured { total: cell.total + 1 }")? {
            let target = match (&place, value.pun()) {
                (Some(place), _) => self.place(place, scope),
                (None, Some(field)) => self.cell_field(field, scope),
                (None, None) => {
                    self.refuse("KORU164", value.span, "this entry does not say what it writes", "write `field: value`")
                }
            };
            let value = self.punned(&value, place.is_none(), &target.ty, scope);
            out.push(Step::set(target, value));
        }
        None
    }

    fn place(&mut self, place: &ast::Expr, scope: &Scope) -> Expr {
        let written = match &place.joined().kind {
            ExprKind::Name(field) => return self.cell_field(field, scope),
            ExprKind::Field(base, field) => {
                let cell =
                    base.name().and_then(|name| scope.find(&name.key)).filter(|binding| binding.role == Role::Cell);
                match cell.map(|cell| Expr { span: base.span, ..cell.value.clone() }) {
                    Some(Expr { ty: Type::Record(record), .. }) if record.position(field).is_none() => {
                        Expr::bool(false, place.span)
                    }
                    Some(cell) => self.field_of(cell, field),
                    None => {
                        let base = self.place(base, scope);
                        self.field_of(base, field)
                    }
                }
            }
            ExprKind::Index(base, indices) => {
                let base = self.place(base, scope);
                self.index(base, indices, place.span, scope)
            }
            _ => Expr::bool(false, place.span),
        };
        match &written.kind {
            _ if written.ty.is_opaque() => written,
            ir::ExprKind::Op(Op::Field(_), _) => written,
            ir::ExprKind::Op(Op::Index, operands) if matches!(operands[0].ty, Type::Array(..)) => written,
            _ => self.refuse(
                "KORU164",
                place.span,
                "this is not a place in a cell",
                "write to a field of the cell, or to a field or an array element inside one",
            ),
        }
    }

    /// The field of the innermost cell that has it.
    fn cell_field(&mut self, field: &Name, scope: &Scope) -> Expr {
        let mut known = Vec::new();
        for cell in scope.bindings().filter(|binding| binding.role == Role::Cell) {
            let Type::Record(record) = &cell.value.ty else { return Expr::error(field.span) };
            match record.position(field) {
                Some(at) => return Expr { span: field.span, ..cell.value.clone() }.field(at),
                None => known.extend(record.fields.iter().map(|field| field.name.clone())),
            }
        }
        let otherwise = if known.is_empty() {
            "write it inside the `! as` arm of a `capture`".into()
        } else {
            format!("the fields in reach are {}", listed(&known))
        };
        self.refuse(
            "KORU164",
            field.span,
            format!("no cell in scope has a field `{field}`"),
            nearest(&field.text, &known, otherwise),
        )
    }
}
