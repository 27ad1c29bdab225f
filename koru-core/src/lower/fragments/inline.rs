//! A `Source` in the place of a call. It has no contract, so one is worked out from its endings.
//!
//! ```text
//! cap(value: kg, limit: 23)                scope { if kg > 23 { leave over(kg - 23) } else { leave within } }
//! | over extra |> pay(extra)                   over extra: pay(extra)
//! | within |> _                                within:
//! ```

use crate::ir::{
    Block, Branch, Contract, Ending, Exits, Expr, ExprKind, Fragment, LabelId, Need, Step, StepKind, Then, Type, Value,
    replace_steps,
};
use crate::lower::Lowerer;
use crate::lower::conversions::{owned, wider};
use crate::lower::forms::Site;
use crate::lower::scope::{Owner, OwnerKind, Scope};
use crate::name::Name;
use crate::source::Span;
use crate::syntax::ast::{self, Marker};

/// The value of an ending.
pub enum Given<'a> {
    Nothing,
    Written(&'a ast::Expr),
    Lowered(&'a Expr),
}

/// One `->` or `=>` of an inline subflow.
pub(super) struct Exit {
    branch: Option<Name>,
    payload: Payload,
    span: Span,
}

enum Payload {
    Nothing,
    /// It takes its type from the others, as a bare number does.
    Flexible(ast::Expr, Scope),
    Typed(Expr),
}

const TITLE: &str = "the inserted flow";

impl Lowerer<'_> {
    /// The step for an ending, if `owner` is an inline subflow. Until all are known, it holds just its number.
    pub fn inline_ending(
        &mut self,
        owner: Option<&Owner>,
        branch: Option<&Name>,
        given: Given<'_>,
        span: Span,
        scope: &Scope,
    ) -> Option<Step> {
        let label = owner.map(|owner| owner.label).filter(|label| self.state.fragments.inline.contains_key(label))?;
        let payload = match given {
            Given::Nothing => Payload::Nothing,
            Given::Written(value) if self.is_flexible(value, scope) => Payload::Flexible(value.clone(), scope.clone()),
            Given::Written(value) => Payload::Typed(self.expr(value, None, scope)),
            Given::Lowered(value) => Payload::Typed(value.clone()),
        };
        let exits = self.state.fragments.inline.get_mut(&label)?;
        exits.push(Exit { branch: branch.cloned(), payload, span });
        Some(
            StepKind::Leave { label, branch: None, value: Some(Expr::int(exits.len() as i128 - 1, Type::Error, span)) }
                .at(span),
        )
    }

    /// Puts `fragment` in the place of the call of `site`, and gives its result. `around` is the scope of that call.
    pub(super) fn inline_subflow(
        &mut self,
        site: &mut Site<'_>,
        fragment: &Fragment,
        around: &Scope,
        out: &mut Block,
    ) -> Option<Expr> {
        let (label, span) = (self.program.label(), site.span());
        let owed = site.owed().cloned();
        let ending =
            if site.call.bind.is_some() || owed.is_some() { Ending::result(Type::Inferred) } else { Ending::default() };
        self.state.fragments.inline.insert(label, Vec::new());
        let mut body = self.inserted_code(span, |this| {
            this.steps_of(
                fragment,
                &around.owned_by(label, OwnerKind::Statement, TITLE.into(), ending.clone()),
                true,
                span,
            )
        });
        let mut exits = self.state.fragments.inline.remove(&label).unwrap_or_default();
        let runs_out = Exits::of(&body, span).runs_out.is_some();
        let (gives, finishes) =
            (exits.iter().any(|exit| exit.branch.is_none()), exits.iter().any(|exit| exit.branch.is_some()));
        if let Some(exit) = exits.iter().find(|exit| finishes && exit.branch.is_none()) {
            self.error(
                "KORU102",
                exit.span,
                format!("{TITLE} ends in branches, so it cannot also give a value"),
                "end this path with `=>` too",
            );
        } else if gives && ending.result.is_some() {
            self.inserted_code(span, |this| this.check_ends(&body, &ending, TITLE, span));
        }
        let result = (gives && !finishes).then(|| self.settle(&mut exits, None, owed.as_ref())).flatten();
        let mut branches: Vec<Branch> = Vec::new();
        for name in exits.iter().filter_map(|exit| exit.branch.clone()).collect::<Vec<_>>() {
            if branches.iter().all(|branch| branch.name != name) {
                branches.push(Branch::new(name.clone(), self.settle(&mut exits, Some(&name), None), Need::Required));
            }
        }
        let result = result.filter(|_| !runs_out).map(|ty| self.program.temporary("_", ty, span));
        fill_exits(&mut body, label, &exits, &branches, result.is_some());
        // Where a stage is due, the plain end is the terminal that goes on.
        if finishes && runs_out && !site.is_last {
            body.push(StepKind::Leave { label, branch: Some(branches.len()), value: None }.at(span));
            branches.push(Branch::new(Name::new("(plain end)", span), None, Need::Required));
        }
        let contract = Contract { ending: Ending::branches(branches), ..Contract::default() };
        let cover = self.cover(site, &contract);
        let arms: Vec<_> =
            (0..contract.ending.branches.len()).map(|terminal| self.terminal(site, &cover, terminal)).collect();
        if result.is_none() || !site.scope.in_rust {
            self.drop_unserved(site);
        }
        let then = Then { result, may_skip: runs_out && !arms.is_empty(), arms };
        let never_ends = !runs_out && exits.is_empty();
        out.push(StepKind::Scope { label, body, then }.at(span));
        result
            .map(|local| self.program.read(local, span))
            .or((never_ends && self.faults.iter().any(|fault| fault.is_error())).then(|| Expr::error(span)))
    }

    /// Drops the terminal arms that no call of the run has taken.
    fn drop_unserved(&mut self, site: &mut Site<'_>) {
        for arm in 0..site.arms.len() {
            if site.is_last && site.run.served[arm].is_none() && site.arms[arm].marker == Marker::Terminal {
                self.serve(site, arm, None);
            }
        }
    }

    /// Gives one type to the values of all `exits` in `branch`. `want` helps where none has a type of its own.
    fn settle(&mut self, exits: &mut [Exit], branch: Option<&Name>, want: Option<&Type>) -> Option<Type> {
        let mut own: Vec<_> = exits.iter_mut().filter(|exit| exit.branch.as_ref() == branch).collect();
        let typed = own
            .iter()
            .filter_map(|exit| if let Payload::Typed(value) = &exit.payload { Some(value.ty.clone()) } else { None });
        let mut ty = typed.reduce(|all, ty| wider(&all, &ty).unwrap_or(all));
        for exit in &mut own {
            if let Payload::Flexible(value, scope) = &exit.payload {
                if matches!(value.kind, ast::ExprKind::Null) {
                    ty = ty.map(|ty| if matches!(ty, Type::Optional(_)) { ty } else { Type::Optional(ty.into()) });
                }
                let value = self.expr(value, ty.as_ref().or(want), scope);
                ty.get_or_insert_with(|| value.ty.clone());
                exit.payload = Payload::Typed(value);
            }
        }
        // A text outlives the bindings that it was made from.
        let ty = owned(&ty?);
        for exit in own {
            exit.payload = Payload::Typed(match &exit.payload {
                Payload::Typed(value) => self.coerce(value.clone(), &ty),
                _ => self.refuse(
                    "KORU030",
                    exit.span,
                    format!("this branch carries a `{ty}` elsewhere in {TITLE}"),
                    "give it a value here too",
                ),
            });
        }
        Some(ty)
    }
}

impl Site<'_> {
    /// The type of the value that the owner takes straight from this call, if it does.
    pub(super) fn owed(&self) -> Option<&Type> {
        let is_returned = self.call.returned.is_some()
            || self.is_last && self.tail && self.call.bind.is_none() && self.arms.is_empty();
        self.scope.owner.as_ref()?.ending.result.as_ref().filter(|_| is_returned).map(|slot| &slot.ty)
    }
}

/// Replaces the number in each `Leave` of `label` by the branch and the value of that exit.
fn fill_exits(body: &mut Block, label: LabelId, exits: &[Exit], branches: &[Branch], has_result: bool) {
    replace_steps(body, &mut |step, out| {
        let exit = match &step.kind {
            StepKind::Leave {
                label: left,
                value: Some(Expr { kind: ExprKind::Const(Value::Int(number)), .. }),
                ..
            } if *left == label => &exits[*number as usize],
            _ => return out.push(step),
        };
        let branch = branches.iter().position(|branch| Some(&branch.name) == exit.branch.as_ref());
        let mut value = if let Payload::Typed(value) = &exit.payload { Some(value.clone()) } else { None };
        out.extend(
            value.take_if(|_| branch.is_none() && !has_result).map(|dropped| StepKind::Eval(dropped).at(step.span)),
        );
        out.push(StepKind::Leave { label, branch, value }.at(step.span));
    });
}
