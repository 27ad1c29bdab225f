//! The loops over a grid.

use super::code::{Code, Formula};
use super::places::Reading;
use super::queries::sweep;
use crate::ir::{self, Block, Expr, Op, Over, Type};
use crate::lower::Lowerer;
use crate::lower::forms::Site;
use crate::syntax::ast::{self, ExprKind};

impl Lowerer<'_> {
    pub(super) fn sweep_grid(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let name = this.declared_names(site.call, 1, &[], "std/grid:sweep(grid)")?.pop()?;
            let grid = this.declared_store(&name, true, &site.scope)?;
            let (arm, _) = this.row_arm(site, &["sweep"])?;
            let position = this.program.temporary("position", Type::USIZE, site.span());
            let mut visit = this.visit(arm, &grid, (position, Reading::InPlace), None, &site.scope, Some(site))?;
            super::plans::drop_unread(&mut visit.steps);
            Some(vec![sweep(&grid, position, visit.steps, site.span())])
        })
    }

    /// `std/grid:for(lo..hi, grid)`
    pub(super) fn loop_in_grid(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        self.store_form(site, out, |this, site| {
            let (span, help) = (site.span(), "write `std/grid:for(lo..hi, grid)`");
            this.refuse_extras(site.call, false);
            let is_operand = |arg: &&ast::Arg| !arg.label.as_ref().is_some_and(|label| label.is("keep"));
            let operands: Vec<_> = site.call.args.iter().filter(is_operand).collect();
            let (range, name) = match operands[..] {
                [range, grid]
                    if matches!(range.value.joined().kind, ExprKind::Range { .. })
                        && range.label.is_none()
                        && grid.label.is_none() =>
                {
                    (Some(&range.value), grid.value.name())
                }
                _ => (None, None),
            };
            let Some((range, name)) = range.zip(name) else {
                return this.against_rule(span, format!("{} takes a range and a grid", site.title()), help);
            };
            let grid = this.declared_store(name, true, &site.scope)?;
            let (Over::Range(start, end), ty) = this.over(range, &site.scope) else {
                return this.against_rule(range.span, "this is not a range", help);
            };

            let message = format!("a range lies outside 0..{} in {}", grid.size, grid.title());
            let mut over = None;
            let mut steps = Code::write(&mut this.program, span, |code| {
                let [start, end] = [start, end].map(|bound| code.keep("bound", natural(bound, &message)));
                code.trap_if(start.below(&end).and(end.above(grid.size as i128)), &message);
                // The same end, in a form that shows each index to lie in the grid.
                over = Some(Over::Range(start, end.with(Op::Min, grid.size as i128)));
            });
            this.loop_with(site, (over?, ty), &mut steps);
            Some(steps)
        })
    }
}

/// `bound`, a `usize`, with the grid named if it comes from a negative number.
fn natural(bound: Expr, message: &str) -> Expr {
    match &bound.kind {
        ir::ExprKind::Op(Op::CheckedCast, operands) => {
            operands[0].within(Expr::int(u32::MAX.into(), Type::USIZE, bound.span), message)
        }
        _ => bound,
    }
}
