//! Tors, the state of their stores, and the entries that Rust calls.

use super::Emitter;
use super::code::{Code, Term, braces, commas};
use super::facts::{Guard, runs_in_zig};
use super::frame::{Construct, Frame, Slot, Variable};
use super::names::Names;
use crate::ir::{Ending, Expr, ExprKind, Flow, Linkage, LocalId, Op, Step, TorId, Type, Value};

/// The functions that make and drop the globals, which are also entries.
pub const NEW_STATE: &str = "enter_new_state";
pub const DROP_STATE: &str = "enter_drop_state";

/// Something that the unit exports.
pub struct Export {
    pub function: String,
    /// What `koru.publish` takes after the function.
    pub details: String,
}

impl<'p> Emitter<'p> {
    /// Writes the function of `tor`, and says whether its own steps may fault.
    pub(super) fn flow_function(&mut self, tor: TorId, flow: &'p Flow) -> bool {
        let contract = &self.program[tor].contract;
        self.start_function(tor);
        let mut parameters = vec![("cx".to_string(), "*koru.Cx".to_string())];
        if self.facts.is_stateful(tor) {
            self.introduce(Variable::State, Slot::fixed("state", "*KoruState"));
            parameters.push(("state".into(), "*KoruState".into()));
        }
        for (param, &local) in contract.params.iter().zip(&flow.params) {
            parameters.push(if param.in_place {
                self.place_parameter(local)
            } else {
                (self.receive(local), self.ty(&param.slot.ty))
            });
        }
        if !contract.effects.is_empty() {
            self.introduce(Variable::Arms, Slot::fixed("arms", "Outer"));
            parameters.push(("arms".into(), "anytype".into()));
        }
        self.frame.constructs.insert(flow.label, Construct::Function(contract.ending.clone()));
        self.function_body(&flow.steps, &contract.ending);
        let (name, result) = (self.function_name(tor), self.result_type(tor));
        let result = if self.is_fallible(tor) { format!("koru.Error!{result}") } else { result };
        self.finish_function(&name, &parameters, &result);
        self.frame.faults > 0
    }

    pub(super) fn start_function(&mut self, tor: TorId) {
        (self.tor, self.frame, self.locals) = (tor, Frame::default(), Names::default());
        self.slots.clear();
    }

    pub(super) fn finish_function(&mut self, name: &str, parameters: &[(String, String)], result: &str) {
        let parameters = commas(parameters.iter().map(|(name, ty)| format!("{}: {ty}", self.frame.name_if_used(name))));
        let mut code = Code::default();
        code.braced(&format!("fn {name}({parameters}) {result}"), self.frame.take_code(), "");
        self.declarations.functions.paragraph(code);
    }

    fn place_parameter(&mut self, local: LocalId) -> (String, String) {
        let slot = Slot { mutable: true, indirect: true, ..self.introduce_local(local) };
        let parameter = (slot.name.clone(), format!("*{}", slot.ty));
        self.introduce(Variable::Local(local), slot);
        parameter
    }

    pub(super) fn function_body(&mut self, steps: &'p [Step], ending: &Ending) {
        if self.block(steps) && !ending.is_void() {
            self.frame.line(if ending.may_run_out() { "return null;" } else { "unreachable;" });
        }
    }

    pub(super) fn is_fallible(&self, tor: TorId) -> bool {
        self.fallible[tor.0 as usize]
    }

    pub(super) fn result_type(&mut self, tor: TorId) -> String {
        self.ending_type(&self.program[tor].contract.ending, &format!("{}Outcome", self.program[tor].name.camel()))
    }

    pub(super) fn function_name(&mut self, tor: TorId) -> String {
        debug_assert!(runs_in_zig(self.program, tor));
        if !self.declarations.tors.contains_key(&tor) {
            let name = self.fresh_function_name("tor", tor);
            self.declarations.tors.insert(tor, name);
        }
        self.declarations.tors[&tor].clone()
    }

    pub(super) fn fresh_function_name(&mut self, kind: &str, tor: TorId) -> String {
        let declared = &self.program[tor];
        let tag = declared.tag.as_ref().map_or(String::new(), |tag| format!("_{}", tag.key));
        self.declarations.names.fresh(&format!("{kind}_{}{tag}", declared.name.key))
    }

    /// The arguments of an entry are its state, those of its contract, and then its arms.
    pub(super) fn export(&mut self, tor: TorId) -> Export {
        let contract = &self.program[tor].contract;
        let owns_state = self.facts.is_stateful(tor) && !matches!(self.program[tor].linkage, Linkage::Exported);
        let function = if owns_state { self.with_own_state(tor) } else { self.function_name(tor) };
        let mut arguments: Vec<_> =
            (self.facts.is_stateful(tor) && !owns_state).then(|| "*KoruState".into()).into_iter().collect();
        arguments.extend(contract.params.iter().map(|param| self.ty(&param.slot.ty)));
        if !contract.effects.is_empty() {
            arguments.push(format!("{}(koru.RustArms)", self.linked_arms(tor)));
        }
        let guarded = self.facts.guard == Guard::AtBoundary && self.facts.reaches_zig_proc[tor.0 as usize];
        let options =
            [(guarded, ".guarded = true"), (self.facts.reaches_dispatch[tor.0 as usize], ".dispatched = true")];
        let options = braces(options.into_iter().filter_map(|(holds, option)| holds.then_some(option)));
        Export { function, details: format!("{}, .{options}", tuple(&arguments)) }
    }

    /// A program, an expression block and a test have stores only while they run.
    fn with_own_state(&mut self, tor: TorId) -> String {
        let (name, result) = (self.fresh_function_name("enter", tor), self.result_type(tor));
        let (mut body, mut code) = (Code::default(), Code::default());
        body.line(format!("const state = try {NEW_STATE}(cx);"));
        body.line("defer cx.destroy(state);");
        body.line(format!("return {}(cx, state);", self.function_name(tor)));
        code.braced(&format!("fn {name}(cx: *koru.Cx) koru.Error!{result}"), body, "");
        self.declarations.functions.paragraph(code);
        name
    }

    /// Declares `KoruState`, with the functions that make and drop one.
    pub(super) fn state(&mut self) -> [Export; 2] {
        let (mut fields, mut code) = (Code::default(), Code::default());
        self.start_function(self.tor);
        let created = self.runtime("create(KoruState)".into());
        self.frame.line(format!("const state = {created};"));
        self.introduce(Variable::State, Slot::fixed("state", "*KoruState"));
        for (global, name) in self.program.globals.iter().zip(self.globals.clone()) {
            // A column that starts on a cache line is loaded without splitting a vector.
            let alignment = if matches!(global.ty, Type::Array(..)) { " align(64)" } else { "" };
            fields.line(format!("{name}: {}{alignment},", self.ty(&global.ty)));
            self.initialize(&Term::atom(format!("state.{name}")), &global.initial);
        }
        self.frame.line("return state;");
        code.braced("const KoruState = struct", fields, ";");
        self.declarations.functions.paragraph(code);
        let cx = ("cx".to_string(), "*koru.Cx".to_string());
        self.finish_function(NEW_STATE, std::slice::from_ref(&cx), "koru.Error!*KoruState");
        self.frame.mark_used("state");
        self.frame.line("cx.destroy(state);");
        self.finish_function(DROP_STATE, &[cx, ("state".into(), "*KoruState".into())], "void");
        [(NEW_STATE, &[][..]), (DROP_STATE, &["*KoruState".into()])].map(|(function, arguments)| Export {
            function: function.into(),
            details: format!("{}, .{{}}", tuple(arguments)),
        })
    }

    fn initialize(&mut self, place: &Term, initial: &Expr) {
        match &initial.kind {
            ExprKind::Op(Op::Repeat, operands) => self.initialize(place, &operands[0]),
            ExprKind::Const(value) if is_zero(value) && initial.ty.is_scalar() => {}
            _ => {
                let value = self.expr(initial);
                self.frame.line(format!("cx.fill({}, {value});", place.address()));
            }
        }
    }
}

/// Whether all the bytes of `value` are zero, as those of a new state are.
fn is_zero(value: &Value) -> bool {
    match value {
        Value::Bool(value) => !value,
        Value::Int(value) => *value == 0,
        Value::Float(value) => value.to_bits() == 0,
        _ => false,
    }
}

/// Zig reads `struct {}` as a struct with no fields, which is no tuple.
fn tuple(types: &[String]) -> String {
    if types.is_empty() { "@TypeOf(.{})".into() } else { format!("struct {}", braces(types)) }
}
