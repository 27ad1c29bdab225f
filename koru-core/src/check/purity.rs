//! What running a tor or a block can do besides giving a value.
//!
//! Each flow is read once, for what its own steps do and what they depend on. Facts then spread along those
//! dependencies until nothing changes, so recursion alone spoils nothing.

use std::collections::{HashMap, HashSet};
use std::ops::{BitOr, BitOrAssign};

use super::made_sources::Makers;
use crate::diagnostic::Diagnostic;
use crate::ir::{Body, Callee, Expr, ExprKind, Program, Sink, Step, StepKind, Tor, TorId, Type, each_expr, each_step};
use crate::source::Span;

/// The default is code that only computes, though its arithmetic or its indices may fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conduct {
    /// It runs Rust, does input or output, reads a clock or touches a store.
    pub impure: bool,
    /// It can reach a `Trap`, or a proc, which may hold an assertion. That must never be lost.
    pub traps: bool,
    /// It reads or changes a library object or an in-place parameter, so its place among other steps matters.
    pub shares: bool,
}

impl Conduct {
    const UNKNOWN: Conduct = Conduct { impure: true, traps: true, shares: true };
    const IMPURE: Conduct = Conduct { impure: true, traps: false, shares: false };

    /// Whether equal arguments always give an equal outcome, so that two calls can be merged into one.
    pub fn is_repeatable(self) -> bool {
        !self.impure && !self.shares
    }

    /// Whether it may be dropped when nothing uses its outcome.
    pub fn is_removable(self) -> bool {
        self == Conduct::default()
    }
}

impl BitOr for Conduct {
    type Output = Conduct;

    fn bitor(self, other: Conduct) -> Conduct {
        Conduct {
            impure: self.impure | other.impure,
            traps: self.traps | other.traps,
            shares: self.shares | other.shares,
        }
    }
}

impl BitOrAssign for Conduct {
    fn bitor_assign(&mut self, other: Conduct) {
        *self = *self | other;
    }
}

/// A snapshot of the conduct of every tor. A fire counts as pure: what it does is in the caller's arm.
pub struct Purity {
    /// By tor id: of this one implementation.
    implementations: Vec<Conduct>,
    /// By the id of a declaration: of all its implementations together.
    declarations: Vec<Conduct>,
    declared: Vec<TorId>,
    /// Why each impure implementation is so.
    causes: HashMap<TorId, Cause>,
}

#[derive(Clone, Copy)]
enum Cause {
    Itself(&'static str, Span),
    Calls(TorId),
}

impl Purity {
    pub fn of(program: &Program) -> Purity {
        let mut purity = Purity {
            implementations: vec![Conduct::default(); program.tors.len()],
            declarations: vec![Conduct::default(); program.tors.len()],
            declared: program.tors.iter().map(|tor| tor.declared).collect(),
            causes: HashMap::new(),
        };
        let mut makers = Makers::new(program);
        let mut callers = vec![Vec::new(); program.tors.len()];
        for tor in program.tor_ids() {
            for callee in purity.read(program, tor, &mut makers) {
                callers[program[callee].declared.0 as usize].push(tor);
            }
        }
        purity.spread(program, &callers);
        purity
    }

    /// The conduct of a call of `tor`, apart from its arguments and arms. A tor made after the snapshot is impure.
    pub fn tor(&self, tor: TorId) -> Conduct {
        let at = tor.0 as usize;
        let declaration = self.declared.get(at).map(|declared| self.declarations[declared.0 as usize]);
        declaration.map_or(Conduct::UNKNOWN, |all| all | self.implementations[at])
    }

    /// The conduct of `block` at every depth. Fires, jumps and writes to locals are left for the asker to judge.
    pub fn block(&self, block: &[Step]) -> Conduct {
        let mut conduct = Conduct::default();
        each_deed(block, &mut |deed, _| {
            conduct |= match deed {
                Deed::Direct(conduct, _) => conduct,
                Deed::Calls(tor) => self.tor(tor),
                Deed::Runs(_) => Conduct::UNKNOWN,
            }
        });
        conduct
    }

    /// Notes what the body of `id` does itself, and gives the tors that it calls or runs as a source.
    fn read<'a>(&mut self, program: &'a Program, id: TorId, makers: &mut Makers<'a>) -> Vec<TorId> {
        let tor = &program[id];
        let mut callees = Vec::new();
        let mut note = |conduct: Conduct, what: &'static str, span: Span| {
            self.implementations[id.0 as usize] |= conduct;
            if conduct.impure {
                self.causes.entry(id).or_insert(Cause::Itself(what, span));
            }
        };
        let trusted = Conduct { impure: false, traps: true, shares: reaches_shared(tor) };
        match &tor.body {
            Body::Proc(proc) if proc.pure => note(trusted, "", proc.span),
            Body::Proc(_) if program.is_library(id) => note(Conduct::UNKNOWN, "has an outside effect", tor.name.span),
            Body::Proc(proc) => note(Conduct::UNKNOWN, "is a proc without `[pure]`", proc.span),
            Body::Missing if tor.mark("pure").is_some() => note(trusted, "", tor.name.span),
            Body::Missing if is_only_declaration(program, id) => {}
            Body::Missing => note(Conduct::UNKNOWN, "has no implementation here", tor.name.span),
            Body::Flow(flow) => {
                let shares = tor.contract.params.iter().any(|param| param.in_place);
                note(Conduct { shares, ..Conduct::default() }, "", flow.span);
                each_deed(&flow.steps, &mut |deed, span| match deed {
                    Deed::Direct(conduct, what) => note(conduct, what, span),
                    Deed::Calls(callee) => callees.push(callee),
                    Deed::Runs(source) => {
                        let made = makers.of(id, source);
                        callees.extend(made.tors);
                        if made.unknown {
                            note(Conduct::UNKNOWN, "runs a source that it was given", span);
                        }
                    }
                });
            }
        }
        callees
    }

    fn spread(&mut self, program: &Program, callers: &[Vec<TorId>]) {
        let mocks: HashSet<TorId> = program.tests.iter().flat_map(crate::ir::Test::stand_ins).collect();
        let mut pending: std::collections::VecDeque<TorId> = program.tor_ids().collect();
        while let Some(tor) = pending.pop_front() {
            let (declared, conduct) = (program[tor].declared.0 as usize, self.implementations[tor.0 as usize]);
            if !mocks.contains(&tor) {
                self.declarations[declared] |= conduct;
            }
            // A mock does not count for its declaration, but a test's own copies of its callers do call it.
            let calls_it = |caller: TorId| {
                !mocks.contains(&tor)
                    || program[caller].flow().is_some_and(|flow| crate::ir::called(&flow.steps).contains(&tor))
            };
            for &caller in &callers[declared] {
                let known = &mut self.implementations[caller.0 as usize];
                if *known | conduct != *known && calls_it(caller) {
                    if conduct.impure && !known.impure {
                        self.causes.insert(caller, Cause::Calls(tor));
                    }
                    *known |= conduct;
                    pending.push_back(caller);
                }
            }
        }
    }

    /// Reports each `[pure]` and `[memo]` that stands on something impure.
    pub(super) fn check_marks(&self, program: &Program, faults: &mut Vec<Diagnostic>) {
        let mocks: HashSet<TorId> = program.tests.iter().flat_map(crate::ir::Test::stand_ins).collect();
        let mut reported = HashSet::new();
        for tor in program.tor_ids().filter(|tor| self.causes.contains_key(tor) && !mocks.contains(tor)) {
            let promises = program[tor]
                .marks
                .iter()
                .filter(|mark| mark.name.is("pure") || mark.name.is("memo") && mark.argument != "off");
            let is_checked = !program[program[tor].module].foreign && !matches!(program[tor].body, Body::Missing);
            for mark in promises.filter(|mark| is_checked && reported.insert(mark.name.span)) {
                let (chain, what, span) = self.chain(program, tor);
                let message = format!("`{}` is marked `[{}]`, but {chain} {what}", program[tor].name, mark.name);
                let help = "remove the mark, or fire a pulse there and let the caller's arm do the impure part";
                let fault = Diagnostic::error("KORU320", mark.name.span, message, help);
                faults.push(fault.note(span, "this is impure"));
            }
        }
    }

    /// The calls from `tor` to the step that makes it impure, in words, and what that step does.
    fn chain(&self, program: &Program, mut tor: TorId) -> (String, &'static str, Span) {
        let mut chain = String::from("it");
        loop {
            match self.causes[&tor] {
                Cause::Itself(what, span) => return (chain, what, span),
                Cause::Calls(callee) => {
                    let near = program[callee].module == program[tor].module;
                    let name = if near { program[callee].name.to_string() } else { program.full_name(callee) };
                    chain.push_str(&format!(" calls `{name}`, which"));
                    tor = callee;
                }
            }
        }
    }
}

/// Whether `tor` has no body of its own because all its implementations are tagged.
fn is_only_declaration(program: &Program, tor: TorId) -> bool {
    let implements = |other: &Tor| other.declared == tor && other.tag.is_some() && !matches!(other.body, Body::Missing);
    !program[program[tor].module].foreign && program.tors[tor.0 as usize..].iter().any(implements)
}

/// Whether a tor that cannot be looked into is handed, or gives, something that others can change.
fn reaches_shared(tor: &Tor) -> bool {
    let is_shared = |ty: &Type| ty.any(&|part| matches!(part, Type::Handle(_) | Type::Host(_) | Type::Inferred));
    tor.contract.params.iter().any(|param| param.in_place || is_shared(&param.slot.ty))
        || tor.contract.ending.types().any(is_shared)
}

enum Deed<'a> {
    /// With the words for it, if it is impure.
    Direct(Conduct, &'static str),
    Calls(TorId),
    Runs(&'a Expr),
}

fn each_deed<'a>(block: &'a [Step], visit: &mut impl FnMut(Deed<'a>, Span)) {
    each_step(block, &mut |step| {
        let deed = match &step.kind {
            StepKind::Print { sink: Sink::Stdout | Sink::Stderr, .. } => Deed::Direct(Conduct::IMPURE, "prints"),
            StepKind::Trap(_) => Deed::Direct(Conduct { traps: true, ..Conduct::default() }, ""),
            StepKind::Call(call) => match &call.callee {
                Callee::Tor(tor) => Deed::Calls(*tor),
                Callee::Stateful(..) => Deed::Direct(Conduct::UNKNOWN, "touches a store"),
                Callee::Source(source) => Deed::Runs(source),
                Callee::Fire(_) => return,
            },
            StepKind::For(each) if matches!(each.over, crate::ir::Over::Iterator(_)) => {
                Deed::Direct(Conduct::UNKNOWN, "runs a Rust iterator")
            }
            _ => return,
        };
        visit(deed, step.span);
    });
    each_expr(block, &mut |expr| {
        let deed = match &expr.kind {
            ExprKind::Host(code, _) if !code.inert => Deed::Direct(Conduct::UNKNOWN, "runs Rust code"),
            ExprKind::Global(_) => Deed::Direct(Conduct::IMPURE, "touches a store"),
            _ if matches!(expr.ty, Type::Handle(_)) => Deed::Direct(Conduct { shares: true, ..Conduct::default() }, ""),
            _ => return,
        };
        visit(deed, expr.span);
    });
}
