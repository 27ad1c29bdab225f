//! The values that are sources: `source f(..)`, and the ranges, arrays and slices that convert to one.

use std::rc::Rc;

use crate::ir::{
    Arm, Block, Call, Callee, Contract, Event, Expr, ExprKind, Hold, ModuleId, Need, Op, Over, PulseArm, Step,
    StepKind, Then, TorId, Transition, Type,
};
use crate::lower::Lowerer;
use crate::lower::builtins::rust_iterator;
use crate::lower::conversions::converts;
use crate::lower::forms::Site;
use crate::lower::scope::{Scope, Within};
use crate::lower::targets::Target;
use crate::name::Name;
use crate::pipelines::operators::{MODULE, Operator, Writer, item_of};
use crate::source::Span;
use crate::syntax::ast;

impl Lowerer<'_> {
    /// Lowers `expr` where the source type `ty` is expected.
    pub fn source_value(&mut self, expr: &ast::Expr, ty: &Type, scope: &Scope) -> Expr {
        let item = item_of(ty);
        let source = self.source(expr, Some(&item), scope);
        match item_of(&source.ty) {
            found if found != item && !found.is_opaque() && found.same(&item) => self.with_items(source, &item),
            _ => self.coerce(source, ty),
        }
    }

    /// Lowers `expr` to a source. `item` only helps elements that have no type of their own.
    pub(super) fn source(&mut self, expr: &ast::Expr, item: Option<&Type>, scope: &Scope) -> Expr {
        self.sequence(expr, item, scope)
            .map_or(Expr::error(expr.span), |(over, element)| self.source_over(over, element, expr.span))
    }

    /// What `expr` runs over, and the type of its elements.
    pub(super) fn sequence(&mut self, expr: &ast::Expr, item: Option<&Type>, scope: &Scope) -> Option<(Over, Type)> {
        if let ast::ExprKind::Range { .. } = expr.joined().kind {
            return Some(self.over(expr, scope));
        }
        let want = item.filter(|item| !item.is_opaque()).map(|item| Type::Source(item.clone().into()));
        let value = match (&expr.kind, &want) {
            // The two sides may be sources of different kinds.
            (ast::ExprKind::If(parts), None) => {
                let [condition, then, otherwise] = &**parts;
                let (condition, then) = (self.value(condition, &Type::Bool, scope), self.source(then, None, scope));
                let (otherwise, ty) = (self.value(otherwise, &then.ty, scope), then.ty.clone());
                Expr::op(Op::If, vec![condition, then, otherwise], ty, expr.span)
            }
            _ => self.expr(expr, want.as_ref(), scope),
        };
        self.elements_of(value)
    }

    fn elements_of(&mut self, value: Expr) -> Option<(Over, Type)> {
        match &value.ty {
            Type::Error => None,
            Type::Source(item) => Some((Over::Items(value.clone()), (**item).clone())),
            ty if ty.is_opaque() => {
                Some((Over::Items(value.unary(Op::Convert, Type::Source(Type::Inferred.into()))), Type::Inferred))
            }
            Type::Array(element, _) | Type::Slice(element, _) if element.has_host() => {
                Some((rust_iterator(value), Type::Inferred))
            }
            Type::Array(element, _) | Type::Slice(element, _) => {
                Some((Over::Items(value.clone()), (**element).clone()))
            }
            ty => {
                let help = if matches!(ty, Type::Int(_)) {
                    "write a range, as in `0..n`"
                } else {
                    "write a range, an array, a slice or `source f(..)`"
                };
                self.error("TYPE003", value.span, format!("expected a source, found `{ty}`"), help);
                None
            }
        }
    }

    pub(super) fn as_source(&mut self, value: Expr) -> Expr {
        let span = value.span;
        self.elements_of(value).map_or(Expr::error(span), |(over, element)| self.source_over(over, element, span))
    }

    pub(super) fn source_over(&mut self, over: Over, element: Type, span: Span) -> Expr {
        match over {
            Over::Items(source @ Expr { ty: Type::Source(_), .. }) => source,
            _ if !self.check_not_nested(&element, span) => Expr::error(span),
            over => self.operator("of", span).of(over, element.clone(), element),
        }
    }

    /// The same source, giving the representation `item` of its elements.
    pub(super) fn with_items(&mut self, source: Expr, item: &Type) -> Expr {
        let found = item_of(&source.ty);
        if found == *item || !converts(&found, item) {
            return source;
        }
        self.operator("convert", source.span).convert(source, item.clone())
    }

    pub(super) fn operator(&mut self, name: &str, span: Span) -> Operator<'_> {
        let known = self.program.modules.iter().position(|module| module.name == MODULE);
        let module = known.map_or_else(|| self.add_module(MODULE, false), |at| ModuleId(at as u32));
        Operator::new(&mut self.program, module, Name::new(name, span))
    }

    pub(super) fn check_not_nested(&mut self, element: &Type, span: Span) -> bool {
        let is_nested = element.any(&|part| matches!(part, Type::Source(_)));
        if is_nested {
            self.error(
                "KORU340",
                span,
                "a source cannot be an element",
                "flatten it with `std/seq:select-many` or `std/seq:concat`",
            );
        }
        !is_nested
    }

    /// `source f(..)`
    pub fn source_of(&mut self, call: &ast::Call, span: Span, scope: &Scope) -> Expr {
        let (declared, is_default) = match self.target(&call.callee, scope) {
            Target::Tor(tor) => (tor, false),
            Target::Default(tor) => (tor, true),
            Target::Unknown(fault) => {
                self.faults.extend(fault.map(|fault| *fault));
                return Expr::error(span);
            }
            _ => {
                return self.refuse(
                    "KORU340",
                    span,
                    "only a declared tor can be a source",
                    "write a tor that fires the elements",
                );
            }
        };
        let contract = self.program[declared].contract.clone();
        let mut site = Site::new(call, Vec::new(), scope);
        let (state, written) = self.state_argument(&site, declared);
        let (effect, element) = match self.pulse_of(declared, state.is_some()) {
            Ok(pulse) => pulse,
            Err((why, help)) => {
                return self.refuse("KORU340", span, format!("{} cannot be a source: {why}", site.title()), help);
            }
        };
        let tor = self.implementation(&site, declared, is_default);
        let args = self.arguments(&mut site, &written, &contract.params);
        let is_observed = self.state.tapped && !scope.opaque && self.tor_of(&Target::Tor(declared)).is_some();
        let watch = is_observed.then_some((declared, scope.within == Within::Observer));
        let (item, name) = (self.as_element(&element), self.program[declared].name.to_string());
        let mut operator = self.operator(&format!("source {name}"), span);
        let mut run = Call::new(Callee::Tor(tor), Vec::new());
        let params: Vec<_> = args.iter().map(|arg| contract.params[arg.param].clone()).collect();
        run.args = args
            .into_iter()
            .map(|arg| crate::ir::Arg { value: operator.input("argument", arg.value), ..arg })
            .collect();
        let steps = Adapter { writer: operator.writer(), watch }.steps(run, &contract, effect, &item);
        let source = operator.finish(item, steps);
        if let ExprKind::Op(Op::Source(adapter), _) = source.kind {
            // With the tor's own parameters, the source is checked for states like a call.
            let marks = self.program[declared].mark("comptime").cloned();
            let adapter = &mut self.program[adapter];
            Rc::make_mut(&mut adapter.contract).params = params;
            adapter.marks.extend(marks);
        }
        source
    }

    /// The effect that gives the elements of a source of `tor` and their type, or why there is none and what to do.
    fn pulse_of(&self, tor: TorId, is_stateful: bool) -> Result<(usize, Type), (&'static str, &'static str)> {
        const WRAP: &str = "write a tor that calls it and fires the elements, and make a source of that";
        let contract = &self.program[tor].contract;
        let mut required = contract.effects.iter().enumerate().filter(|(_, effect)| !effect.is_optional());
        let (Some((at, effect)), None) = (required.next(), required.next()) else {
            return Err((
                "it needs exactly one required effect",
                "declare one, such as `! item i64`, and make any others optional",
            ));
        };
        let is_lent =
            |part: &Type| matches!(part, Type::Slice(_, Hold::Lent)) || matches!(part, Type::Host(host) if host.elides);
        match effect.pulse.ty() {
            None => Err(("its effect has no payload", "give the effect the type of the elements")),
            _ if !effect.resume.is_void() => Err(("its effect resumes with a value", WRAP)),
            _ if contract.ending.branches.iter().any(|branch| branch.need == Need::Required) => {
                Err(("nothing would take its required terminals", WRAP))
            }
            Some(ty) if ty.any(&is_lent) => {
                Err(("its payload is lent for one fire", "fire owned values, or call it and arm its effect"))
            }
            Some(ty) if ty.any(&|part| matches!(part, Type::Source(_))) => Err(("its payload holds a source", WRAP)),
            _ if crate::check::moves_obligations(contract) => {
                Err(("it consumes or issues an obligation", "call it and arm its effect"))
            }
            _ if self.program[tor].rust.is_async => {
                Err(("it is an `async tor`", "call it with `.await` and arm its effect"))
            }
            _ if is_stateful => Err(("it reaches the stores of another block", "call it and arm its effect")),
            Some(ty) => Ok((at, ty.clone())),
        }
    }
}

/// Writes the flow of a source that calls a tor of the user's, with its optional branches unarmed.
struct Adapter<'a, 'p> {
    writer: &'a mut Writer<'p>,
    /// The tor that taps observe, and whether the source is written in an observer.
    watch: Option<(TorId, bool)>,
}

impl Adapter<'_, '_> {
    fn steps(mut self, mut call: Call, contract: &Contract, effect: usize, item: &Type) -> Block {
        let (span, ending) = (self.writer.span, &contract.ending);
        let Arm { payload, mut body } = self.arm(contract.effects[effect].pulse.ty(), Event::Pulse(effect));
        body.extend(payload.map(|local| self.writer.fire(self.writer.program.read(local, span).converted(item))));
        call.pulses = vec![None; contract.effects.len()];
        call.pulses[effect] = Some(PulseArm { label: self.writer.program.label(), payload, body });
        let mut arms = Vec::new();
        for (at, branch) in ending.branches.iter().enumerate() {
            let mut arm = self.arm(branch.ty(), Event::Terminal(at));
            let message = format!("a source ended in `{}`, which has no arm", branch.name);
            arm.body.extend((branch.need == Need::Panics).then(|| Step::trap(&message, span)));
            arms.push(arm);
        }
        let Arm { payload: result, body: returned } =
            self.arm(ending.result.as_ref().map(|slot| &slot.ty), Event::Return);
        let returned = if arms.is_empty() { returned } else { Block::new() };
        call.then = Then { result, may_skip: !arms.is_empty(), arms };
        std::iter::once(call.at(span)).chain(returned).collect()
    }

    /// An arm in which only taps see the payload.
    fn arm(&mut self, ty: Option<&Type>, event: Event) -> Arm {
        let (payload, read) = ty.map(|ty| self.writer.local("payload", ty.clone())).unzip();
        let transition =
            |(source, in_observer)| Transition { source, event, payload: read, destination: None, in_observer };
        Arm {
            payload,
            body: self
                .watch
                .map(|watch| StepKind::Transition(transition(watch)).at(self.writer.span))
                .into_iter()
                .collect(),
        }
    }
}
