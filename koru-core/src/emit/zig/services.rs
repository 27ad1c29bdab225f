//! What Zig asks Rust to do. Each request has a number, and the bridge writes the Rust that answers it.

use std::rc::Rc;

use super::Emitter;
use super::code::{Code, Term, braces, quoted};
use super::frame::{Slot, Variable};
use crate::ir::{Call, Expr, ExprKind, Format, LocalId, Sink, Step, StepKind, TorId, Type, Value};

pub enum Service {
    /// Runs a Rust proc with these of its effects armed.
    Proc {
        tor: TorId,
        present: Vec<bool>,
    },
    /// Prints a whole template.
    Print(Sink, Vec<Piece>),
    /// A template with tags is made, added to and printed in steps.
    StartTemplate(Sink),
    Gather(Sink, Vec<Piece>),
    FinishTemplate(Sink),
    /// The text of a `*String`.
    HandleText(Type),
    NewTable(Type),
    Intern {
        table: Type,
        key: Type,
    },
    Find {
        table: Type,
        key: Type,
    },
    TableLength(Type),
}

pub enum Piece {
    /// It stays in Rust, so it never crosses.
    Text(Rc<str>),
    Hole(Type, Format),
}

pub fn printed_type(sink: Sink) -> Type {
    if matches!(sink, Sink::Text(_)) { Type::OWNED_TEXT } else { Type::Unit }
}

impl<'p> Emitter<'p> {
    /// The caller owns the result.
    pub(super) fn ask_rust(&mut self, service: Service, result: &Type, arguments: Vec<Term>) -> Term {
        let call = format!("callRust({}, {}, .{})", self.ty(result), self.services.len(), braces(arguments));
        self.services.push(service);
        self.attempt(call)
    }

    /// The function that calls the Rust proc `tor` with the arms of `call`, and takes its arguments as a tuple.
    pub(super) fn rust_proc(&mut self, tor: TorId, call: &Call) -> String {
        let key = (tor, call.pulses.iter().map(Option::is_some).collect::<Vec<_>>());
        if let Some(name) = self.declarations.rust_procs.get(&key) {
            return name.clone();
        }
        let (name, result) = (self.fresh_function_name("tor", tor), self.result_type(tor));
        let (mut body, mut code) = (Code::default(), Code::default());
        body.line(format!("return cx.callRust({result}, {}, arguments);", self.services.len()));
        code.braced(&format!("fn {name}(cx: *koru.Cx, arguments: anytype) koru.Error!{result}"), body, "");
        self.declarations.functions.paragraph(code);
        self.services.push(Service::Proc { tor, present: key.1.clone() });
        self.declarations.rust_procs.insert(key, name.clone());
        name
    }

    pub(super) fn print(&mut self, sink: Sink, body: &'p [Step]) -> bool {
        let result = printed_type(sink);
        let printed = if body.iter().all(|step| matches!(step.kind, StepKind::Put { .. })) {
            let (pieces, holes) = self.pieces(body);
            self.ask_rust(Service::Print(sink, pieces), &result, holes)
        } else {
            let template = self.start_template(sink);
            let (code, runs_out) = self.nested_block(body);
            self.templates.pop();
            self.frame.code.braced("", code, "");
            if !runs_out {
                return false;
            }
            self.ask_rust(Service::FinishTemplate(sink), &result, vec![template])
        };
        match sink {
            Sink::Text(local) => self.declare(local, &printed, true),
            Sink::Stdout | Sink::Stderr => self.frame.line(format!("{printed};")),
        }
        true
    }

    fn start_template(&mut self, sink: Sink) -> Term {
        let ty = Type::Handle("Template".into());
        let started = self.ask_rust(Service::StartTemplate(sink), &ty, Vec::new());
        let (template, spelled) = (self.keep("template", &ty, &started), self.ty(&ty));
        self.templates.push(sink);
        self.introduce(Variable::Template(self.templates.len()), Slot::fixed(&template.to_string(), &spelled));
        template
    }

    /// Adds `puts` to the innermost template.
    pub(super) fn gather(&mut self, puts: &[Step]) {
        let (pieces, mut arguments) = self.pieces(puts);
        arguments.insert(0, self.read(Variable::Template(self.templates.len())));
        let gathered =
            self.ask_rust(Service::Gather(self.templates[self.templates.len() - 1], pieces), &Type::Unit, arguments);
        self.frame.line(format!("{gathered};"));
    }

    /// Also writes a comment that shows the template, since its text is not in the Zig.
    fn pieces(&mut self, puts: &[Step]) -> (Vec<Piece>, Vec<Term>) {
        const SHOWN: usize = 100;
        let (mut pieces, mut holes, mut outline) = (Vec::new(), Vec::new(), String::new());
        for put in puts {
            match &put.kind {
                StepKind::Put { value: Expr { kind: ExprKind::Const(Value::Text(text)), .. }, format }
                    if *format == Format::default() =>
                {
                    outline.push_str(text);
                    pieces.push(Piece::Text(text.clone()));
                }
                StepKind::Put { value, format } => {
                    let (ty, hole) = self.lent(value);
                    outline.push_str("{}");
                    pieces.push(Piece::Hole(ty, *format));
                    holes.push(hole);
                }
                _ => {}
            }
        }
        self.frame.line(format!("// {}", quoted(&outline.chars().take(SHOWN).collect::<String>())));
        (pieces, holes)
    }

    /// `value` for Rust to look at. Text is lent, so that no reference is counted.
    pub(super) fn lent(&mut self, value: &Expr) -> (Type, Term) {
        if !matches!(value.ty, Type::Text(_)) {
            return (value.ty.clone(), self.expr(value));
        }
        let text = self.view(value);
        (Type::LENT_TEXT, if text.to_string().starts_with('"') { self.typed(&Type::LENT_TEXT, &text) } else { text })
    }

    pub(super) fn intern(&mut self, place: &Expr, key: &Expr, number: LocalId) {
        let (key, key_term) = self.lent(key);
        let (key_term, table) = (self.keep("key", &key, &key_term), self.place(place));
        let created = self.ask_rust(Service::NewTable(place.ty.clone()), &place.ty, Vec::new());
        self.frame.line(format!("if ({table} == null) {table} = {created};"));
        let service = Service::Intern { table: place.ty.clone(), key };
        let interned = self.ask_rust(service, &Type::USIZE, vec![table, key_term]);
        self.declare(number, &interned, true);
    }
}
