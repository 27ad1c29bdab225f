//! Sources, and the calls of `std/seq`. What each operator does is written in `pipelines::operators`.

mod inputs;
mod sources;

use super::Lowerer;
use super::builtins::contract;
use super::forms::{Form, Site};
use crate::ir::{Block, Expr, Need, Over, StepKind, Then, Type};
use crate::pipelines::operators::{Lambda, Operator, Search, Writer, item_of, kept};
use inputs::{Compared, Gives, Inputs, Usage};

const PLAIN: Usage = Usage { values: &["from"], lambdas: &[], example: "" };
const TESTED: Usage = Usage { values: &["from"], lambdas: &[""], example: "x => x > 0" };
const MAPPED: Usage = Usage { values: &["from"], lambdas: &[""], example: "x => x.field" };
const COUNTED: Usage = Usage { values: &["from", "n"], lambdas: &[], example: "n: 3" };
const PAIRED: Usage = Usage { values: &["from", "with"], lambdas: &[], example: "with: other" };
const JOINED: Usage = Usage {
    values: &["from", "with"],
    lambdas: &["left", "right"],
    example: "with: other, left: a => a.id, right: b => b.id",
};

pub fn form(name: &str) -> Option<Form> {
    Some(match name {
        "of" => |lowerer, site, _| Some(lowerer.of(site)),
        "where" => |lowerer, site, _| lowerer.tested(site, |operator, from, test| operator.filter(from, test)),
        "take_while" => |lowerer, site, _| lowerer.tested(site, |operator, from, test| operator.take_while(from, test)),
        "skip_while" => |lowerer, site, _| lowerer.tested(site, |operator, from, test| operator.skip_while(from, test)),
        "select" => {
            |lowerer, site, _| lowerer.mapped(site, Gives::Element, |operator, from, map| operator.select(from, map))
        }
        "select_many" => |lowerer, site, _| {
            lowerer.mapped(site, Gives::Source, |operator, from, map| operator.select_many(from, map))
        },
        "take" => |lowerer, site, _| lowerer.counted(site, |operator, from, limit| operator.take(from, limit)),
        "skip" => |lowerer, site, _| lowerer.counted(site, |operator, from, limit| operator.skip(from, limit)),
        "enumerate" => |lowerer, site, _| lowerer.plain(site, None, |operator, from| operator.enumerate(from)),
        "reverse" => |lowerer, site, _| lowerer.plain(site, None, |operator, from| operator.reverse(from)),
        "distinct" => {
            |lowerer, site, _| lowerer.plain(site, Some(Compared::Equal), |operator, from| operator.distinct(from))
        }
        "order_by" => |lowerer, site, _| {
            lowerer
                .mapped(site, Gives::Key(Compared::Ordered), |operator, from, key| operator.order_by(from, key, false))
        },
        "order_by_descending" => |lowerer, site, _| {
            lowerer
                .mapped(site, Gives::Key(Compared::Ordered), |operator, from, key| operator.order_by(from, key, true))
        },
        "group_by" => |lowerer, site, _| {
            lowerer.mapped(site, Gives::Key(Compared::Equal), |operator, from, key| operator.group_by(from, key))
        },
        "concat" => |lowerer, site, _| or_error(lowerer.concat(site), site),
        "zip" => |lowerer, site, _| or_error(lowerer.zip(site), site),
        "join" => |lowerer, site, _| or_error(lowerer.join(site), site),
        "sum" => |lowerer, site, out| or_error(lowerer.sum(site, out), site),
        "count" => |lowerer, site, out| {
            let count = lowerer.inputs(site, &PLAIN).map(|inputs| lowerer.writer(site).length(&inputs.from, out));
            or_error(count, site)
        },
        "any" => |lowerer, site, out| or_error(lowerer.quantify(site, true, out), site),
        "all" => |lowerer, site, out| or_error(lowerer.quantify(site, false, out), site),
        "first" => |lowerer, site, out| lowerer.search(site, Search::First, out),
        "last" => |lowerer, site, out| lowerer.search(site, Search::Last, out),
        "min" => |lowerer, site, out| lowerer.search(site, Search::Min, out),
        "max" => |lowerer, site, out| lowerer.search(site, Search::Max, out),
        _ => return None,
    })
}

/// A call that was refused still has a result, so that the steps after it add no errors.
fn or_error(result: Option<Expr>, site: &Site<'_>) -> Option<Expr> {
    result.or(Some(Expr::error(site.span())))
}

impl Lowerer<'_> {
    fn writer(&mut self, site: &Site<'_>) -> Writer<'_> {
        Writer { program: &mut self.program, span: site.span() }
    }

    /// The source that `write` makes of the operator that `site` calls, with elements like those of an array.
    fn operated(&mut self, site: &Site<'_>, write: impl FnOnce(Operator<'_>) -> Expr) -> Expr {
        let title = site.title();
        let source = write(self.operator(title.trim_matches('`').rsplit(':').next().unwrap_or_default(), site.span()));
        let item = item_of(&source.ty);
        // An owned slice must not become a lent one, which would then be copied whenever it is kept.
        let shared = if item.any(&|part| matches!(part, Type::Slice(..))) { item } else { self.as_element(&item) };
        self.with_items(source, &shared)
    }

    fn of(&mut self, site: &mut Site<'_>) -> Expr {
        self.refuse_block(site);
        let wanted = site.returned_item();
        match self.bare_operand(site, &[], "std/seq:of(0..n)") {
            Some(operand) => self.source(&operand.value, wanted.as_ref(), &site.scope),
            None => Expr::error(site.span()),
        }
    }

    fn plain(
        &mut self,
        site: &mut Site<'_>,
        compared: Option<Compared>,
        write: fn(Operator<'_>, Expr) -> Expr,
    ) -> Option<Expr> {
        let inputs = self.inputs(site, &PLAIN).filter(|inputs| self.check_elements(site, &inputs.from, compared));
        or_error(inputs.map(|inputs| self.operated(site, |operator| write(operator, inputs.from))), site)
    }

    fn tested(&mut self, site: &mut Site<'_>, write: fn(Operator<'_>, Expr, Lambda) -> Expr) -> Option<Expr> {
        self.mapped(site, Gives::Condition, write)
    }

    fn mapped(
        &mut self,
        site: &mut Site<'_>,
        gives: Gives,
        write: fn(Operator<'_>, Expr, Lambda) -> Expr,
    ) -> Option<Expr> {
        let usage = if matches!(gives, Gives::Condition) { &TESTED } else { &MAPPED };
        let source = self.inputs(site, usage).and_then(|inputs| {
            let lambda = self.lambda(site, inputs.lambdas[0], &inputs.from, gives)?;
            Some(self.operated(site, |operator| write(operator, inputs.from, lambda)))
        });
        or_error(source, site)
    }

    fn counted(&mut self, site: &mut Site<'_>, write: fn(Operator<'_>, Expr, Expr) -> Expr) -> Option<Expr> {
        let source = self.inputs(site, &COUNTED).map(|Inputs { from, others, .. }| {
            let limit = self.value(others[0], &Type::USIZE, &site.scope);
            self.operated(site, |operator| write(operator, from, limit))
        });
        or_error(source, site)
    }

    fn concat(&mut self, site: &mut Site<'_>) -> Option<Expr> {
        let Inputs { from, others, .. } = self.inputs(site, &PAIRED)?;
        let with = self.source_value(others[0], &from.ty, &site.scope);
        Some(self.operated(site, |operator| operator.concat(from, with)))
    }

    fn zip(&mut self, site: &mut Site<'_>) -> Option<Expr> {
        let Inputs { from, others, .. } = self.inputs(site, &PAIRED)?;
        let (over, element) = self.sequence(others[0], None, &site.scope)?;
        if !matches!(&over, Over::Items(items) if matches!(items.ty, Type::Source(_))) && !element.has_host() {
            return Some(self.operated(site, |operator| operator.zip_indexed(from, over)));
        }
        let with = self.source_over(over, element, others[0].span);
        Some(self.operated(site, |operator| operator.zip(from, with)))
    }

    fn join(&mut self, site: &mut Site<'_>) -> Option<Expr> {
        let Inputs { from, others, lambdas } = self.inputs(site, &JOINED)?;
        let with = Some(self.source(others[0], None, &site.scope)).filter(|with| with.ty != Type::Error)?;
        let mut left = self.lambda(site, lambdas[0], &from, Gives::Key(Compared::Equal))?;
        let mut right = self.lambda(site, lambdas[1], &with, Gives::Key(Compared::Equal))?;
        let Some(key) = super::conversions::wider(&left.body.ty, &right.body.ty) else {
            let message = format!("the left key is a `{}`, but the right key is a `{}`", left.body.ty, right.body.ty);
            self.error("TYPE003", right.body.span, message, "give both keys one type");
            return None;
        };
        (left.body, right.body) = (self.coerce(left.body, &key), self.coerce(right.body, &key));
        Some(self.operated(site, |operator| operator.join(from, with, left, right)))
    }

    fn sum(&mut self, site: &mut Site<'_>, out: &mut Block) -> Option<Expr> {
        let from = self.inputs(site, &PLAIN)?.from;
        self.check_elements(site, &from, Some(Compared::Added)).then(|| self.writer(site).sum(&from, out))
    }

    fn quantify(&mut self, site: &mut Site<'_>, wanted: bool, out: &mut Block) -> Option<Expr> {
        let Inputs { from, lambdas, .. } = self.inputs(site, &TESTED)?;
        let test = self.lambda(site, lambdas[0], &from, Gives::Condition)?;
        Some(self.writer(site).quantify(&from, test, wanted, out))
    }

    fn search(&mut self, site: &mut Site<'_>, search: Search, out: &mut Block) -> Option<Expr> {
        let (span, label) = (site.span(), self.program.label());
        let compared = matches!(search, Search::Min | Search::Max).then_some(Compared::Ordered);
        let inputs = self.inputs(site, &PLAIN).filter(|inputs| self.check_elements(site, &inputs.from, compared));
        let from = inputs.map_or(Expr::error(span), |inputs| inputs.from);
        let terminals = [("found", Some(kept(&item_of(&from.ty))), Need::Required), ("none", None, Need::Required)];
        let cover = self.cover(site, &contract(None, &terminals, span));
        let body = self.writer(site).search(&from, search, label);
        let arms = (0..terminals.len()).map(|terminal| self.terminal(site, &cover, terminal)).collect();
        out.push(StepKind::Scope { label, body, then: Then { arms, ..Then::default() } }.at(span));
        None
    }
}
