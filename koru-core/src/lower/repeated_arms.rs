//! `!` arms that serve several calls or effects. Each call needs its own, so a small arm is copied, and a large one
//! becomes a tor that each copy calls. Such arms can then nest without multiplying.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::Lowerer;
use super::forms::Site;
use super::outlining::Outlined;
use super::scope::{Scope, Within};
use super::targets::Target;
use crate::ir::{self, Block, Ending, Expr, LabelId, LocalId};
use crate::limits;
use crate::syntax::ast::{self, Marker};

/// The most steps and expressions that an arm may have and still be copied.
const LARGEST_COPY: usize = 64;

/// Each repeated arm of a run, by its address.
#[derive(Default)]
pub struct Repeated(RefCell<HashMap<*const ast::Arm, Body>>);

#[derive(Clone)]
enum Body {
    NotLowered,
    Copied,
    Called(Rc<Called>),
}

struct Called {
    tor: Outlined,
    /// What the first copy was given, where each further one has its own.
    given: Vec<LocalId>,
    label: LabelId,
    resume: Ending,
}

impl Lowerer<'_> {
    /// Finds the arms of `site` that `calls` need more than once.
    pub(super) fn repeated_arms(&mut self, site: &Site<'_>, calls: &[&ast::Call]) -> Repeated {
        let catch_all = site.catch_all(Marker::Effect);
        if catch_all.is_none() && (calls.len() == 1 || site.arms.iter().all(|arm| arm.marker != Marker::Effect)) {
            return Repeated::default();
        }
        let mut uses = vec![0; site.arms.len()];
        for call in calls {
            let (Target::Tor(tor) | Target::Default(tor)) = self.target(&call.callee, &site.scope) else { continue };
            for effect in &self.program[tor].contract.effects {
                let arms = site.arms_for(&effect.pulse.name, Marker::Effect);
                let caught = catch_all.filter(|_| arms.is_empty() && effect.is_optional() && effect.resume.is_void());
                arms.into_iter().chain(caught).for_each(|arm| uses[arm] += 1);
            }
        }
        let repeated = site.arms.iter().zip(uses).filter(|(_, uses)| *uses > 1);
        Repeated(RefCell::new(repeated.map(|(&arm, _)| (&raw const *arm, Body::NotLowered)).collect()))
    }

    /// The body of `written`. `outer` is `scope` without what the arm's pattern binds.
    pub(super) fn arm_body(
        &mut self,
        site: &Site<'_>,
        written: &ast::Arm,
        outer: &Scope,
        scope: &Scope,
        arriving: Option<Expr>,
        tail: bool,
    ) -> Block {
        let known = site.run.repeated.0.borrow().get(&(&raw const *written)).cloned();
        let owner = scope.owner.as_ref().filter(|owner| Some(owner.label) != site.scope.owner_label());
        let (Some(known), Some(owner)) = (known, owner) else {
            return self.chain(&written.body, scope, arriving, tail);
        };
        let bound = scope.bindings_since(outer).into_iter().map(|binding| binding.value);
        let given: Vec<_> = bound.chain(arriving.clone()).collect();
        if let Body::Called(called) = &known
            && resumes_alike(&called.resume, &owner.ending)
        {
            let given: HashMap<_, _> = called.given.iter().copied().zip(given).collect();
            let label = |label| if label == called.label { owner.label } else { label };
            return called.tor.call(&mut self.program, &given, label);
        }
        let (nodes, copied, faults) = (self.state.nodes, self.state.copied, self.faults.len());
        let body = self.chain(&written.body, scope, arriving, tail);
        let size = self.state.nodes.saturating_sub(nodes);
        if !matches!(known, Body::NotLowered) {
            self.count_copy(copied, size, written);
            return body;
        }
        let locals: Option<Vec<_>> = given.iter().map(Expr::as_local).collect();
        let is_sound = self.faults[faults..].iter().all(|fault| !fault.is_error());
        let remember = |body| site.run.repeated.0.borrow_mut().insert(written, body);
        match locals.filter(|_| size > LARGEST_COPY && (!is_sound || self.may_move(site, scope, &body))) {
            Some(given) => {
                let tor = Outlined::of(&mut self.program, body, scope.module, scope.tor(), written.span);
                let call = tor.call(&mut self.program, &HashMap::new(), |label| label);
                remember(Body::Called(Rc::new(Called {
                    tor,
                    given,
                    label: owner.label,
                    resume: owner.ending.clone(),
                })));
                call
            }
            None => {
                remember(Body::Copied);
                body
            }
        }
    }

    /// Whether `body` means the same in a tor of its own, to Rust and to the checks that read one tor at a time.
    fn may_move(&self, site: &Site<'_>, scope: &Scope, body: &[ir::Step]) -> bool {
        let is_bound =
            site.early || self.state.in_parallel || self.visits_rows(scope, body) || scope.within == Within::Observer;
        !is_bound && Outlined::is_possible(&self.program, body, scope.tor())
    }

    /// Notes that a copy of `size` nodes was made, after `before` others.
    fn count_copy(&mut self, before: usize, size: usize, written: &ast::Arm) {
        self.state.copied = before + if size > LARGEST_COPY { size } else { 0 };
        if self.state.copied > limits::COPIED_NODES && self.state.nodes < limits::NODES {
            let message = format!("the copies of shared arms grow past {} steps and expressions", limits::COPIED_NODES);
            self.report(limits::exceeded(written.span, message, "move the body of this arm into a tor"));
            self.state.nodes = limits::NODES;
        }
    }
}

fn resumes_alike(a: &Ending, b: &Ending) -> bool {
    let shape = |ending: &Ending| {
        let branches = ending.branches.iter().map(|branch| (branch.name.clone(), branch.ty().cloned()));
        (ending.result.as_ref().map(|slot| slot.ty.clone()), branches.collect::<Vec<_>>())
    };
    shape(a) == shape(b)
}
