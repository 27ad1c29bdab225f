//! Calls that are not walked: the services of `std/comptime`, and the calls and prints that wait for run time.

use std::path::Path;

use super::{Machine, Ran, meter};
use crate::fold::code::Slot;
use crate::fold::failure::Failure;
use crate::ir::{
    Block, Body, Call, Callee, Expr, ExprKind, Format, Linkage, Sink, Step, StepKind, Style, TorId, Type, Value,
};
use crate::library::render;
use crate::source::Span;

/// What a question to the world or to the parser costs, in copied elements.
const SERVICE_WORK: usize = 1000;

/// What a `Print` has gathered.
#[derive(Default)]
pub struct Printing {
    pub text: String,
    /// Each byte that is no character on its own, and where in `text` it stands.
    raw: Vec<(usize, u8, Format)>,
}

pub fn text_of(value: &Value) -> &str {
    if let Value::Text(text) = value { text } else { "" }
}

impl Machine<'_> {
    pub fn bridge(&mut self, id: TorId) -> Ran {
        let program = self.world.program;
        let (tor, span) = (&program[id], self.code.sites[self.now.site].span);
        let args = self.stack[self.now.base..][..tor.contract.params.len()].to_vec();
        if program[tor.module].name == "std/comptime" {
            self.charge_work(SERVICE_WORK)?;
            let (branch, value) = self.service(&tor.name.key, &args[0], span)?;
            let named = |name| tor.contract.ending.branches.iter().position(|branch| branch.name.is(name));
            return self.finish(branch.and_then(named), value);
        }
        let title = format!("`{}`", tor.name);
        match (&tor.body, &tor.linkage) {
            (Body::Missing, Linkage::Foreign(_)) if tor.mark(crate::fold::FOREIGN_PROC).is_none() => {
                Err(Failure::NotCarried(id, title))
            }
            (_, Linkage::Foreign(None)) => {
                Err(Failure::NeedsRunTime(format!("{title}, a proc that only its own block reaches,")))
            }
            _ if tor.mark("diverges").is_some() => Err(Failure::Trap(args.first().map_or("", text_of).into())),
            _ if !tor.contract.ending.is_void() || !tor.contract.effects.is_empty() || tor.rust.is_async => {
                Err(Failure::NeedsRunTime(format!("{title}, which has no Koru implementation,")))
            }
            _ => {
                let typed = args.into_iter().zip(&tor.contract.params);
                let literals = typed.map(|(value, param)| Expr::constant(value, param.slot.ty.clone(), span)).collect();
                self.defer_call(Callee::Tor(id), literals, span)?;
                self.finish(None, Value::Null)
            }
        }
    }

    /// The branch that the service `name` ends in, and its value.
    fn service(&mut self, name: &str, argument: &Value, call: Span) -> Ran<(Option<&'static str>, Value)> {
        let (world, text) = (self.world, text_of(argument));
        Ok(match (name, argument) {
            ("flag", _) => (None, Value::Bool(world.environment.is_set(text))),
            ("env", _) => match world.environment.variable(text) {
                Some(value) => (Some("found"), self.text(&value)?),
                None => (Some("missing"), Value::Null),
            },
            ("read", _) => {
                let folder = world.sources.get(call.source).path.parent().unwrap_or(Path::new(""));
                match world.environment.read(&folder.join(text)) {
                    Ok(content) => (Some("ok"), self.text(&content)?),
                    Err(error) => (Some("failed"), self.text(&why_unreadable(&error))?),
                }
            }
            ("inspect", Value::Fragment(fragment)) => {
                let (branch, value) = world.quotes.inspect(fragment);
                (Some(branch), value)
            }
            _ => return Err(Failure::Refused(text.into())),
        })
    }

    pub fn defer_fire(&mut self, effect: usize, payload: Option<&(Slot, Type)>) -> Ran {
        let span = self.code.spans[self.at - 1];
        let payload = payload.map(|(slot, ty)| Expr::constant(self.fetch(*slot), ty.clone(), span));
        self.defer_call(Callee::Fire(effect), payload.into_iter().collect(), span)
    }

    pub fn defer_write(&mut self, place: &Expr, indices: &[Slot], from: Slot) -> Ran {
        let (mut place, mut indices, value) = (place.clone(), indices.iter(), self.fetch(from));
        place.rewrite(&mut |part| {
            if let ExprKind::Const(index) = &mut part.kind {
                *index = indices.next().map_or(Value::Null, |&slot| self.fetch(slot));
            }
        });
        let (bytes, _) = meter::census(std::slice::from_ref(&value));
        let value = Expr::constant(value, place.ty.clone(), place.span);
        self.defer(Step::set(place, value), bytes)
    }

    fn defer_call(&mut self, callee: Callee, literals: Vec<Expr>, span: Span) -> Ran {
        let values: Vec<_> =
            literals.iter().filter_map(|literal| crate::ir::evaluate(literal, &|_| None).ok()).collect();
        let (bytes, elements) = meter::census(&values);
        self.charge_work(elements)?;
        self.defer(Call::new(callee, literals).at(span), bytes)
    }

    fn defer(&mut self, step: Step, bytes: usize) -> Ran {
        if self.deferred.len() >= self.limits.deferred {
            return Err(Failure::Deferred);
        }
        self.charge_text(bytes)?;
        self.deferred_bytes += bytes;
        self.deferred.push(step);
        Ok(())
    }

    pub fn open_print(&mut self) -> Ran {
        self.charge_text(0).map(|()| self.prints.push(Printing::default()))
    }

    pub fn put(&mut self, value: Slot, ty: &Type, format: &Format) -> Ran {
        if ty.is_opaque() {
            return Err(Failure::NeedsRunTime("printing a Rust value".into()));
        }
        let value = self.fetch(value);
        let padding = format.padding.map_or(0, |padding| padding.width) + format.digits.unwrap_or(0);
        self.charge_text(text_of(&value).len() + padding)?;
        let Some(print) = self.prints.last_mut() else { unreachable!("a put stands in a print") };
        match value {
            Value::Int(byte @ 128..) if format.style == Style::Byte => {
                print.raw.push((print.text.len(), byte as u8, *format))
            }
            _ => render(&value, ty, format, &mut print.text),
        }
        Ok(())
    }

    pub fn printed_text(&mut self) -> Ran<Value> {
        let mut text = String::new();
        for (value, ty, format) in self.prints.pop().unwrap_or_default().pieces() {
            render(&value, &ty, &format, &mut text);
        }
        self.text(&text)
    }

    pub fn defer_print(&mut self, sink: Sink) -> Ran {
        let (print, span) = (self.prints.pop().unwrap_or_default(), self.code.spans[self.at - 1]);
        let put = |(value, ty, format)| StepKind::Put { value: Expr::constant(value, ty, span), format }.at(span);
        let body: Block = print.pieces().into_iter().map(put).collect();
        self.defer(StepKind::Print { sink, body }.at(span), print.text.len())
    }
}

impl Printing {
    fn pieces(&self) -> Vec<(Value, Type, Format)> {
        let text = |text: &str| (Value::Text(text.into()), Type::LENT_TEXT, Format::default());
        let (mut pieces, mut start) = (Vec::new(), 0);
        for &(at, byte, format) in &self.raw {
            pieces.extend([text(&self.text[start..at]), (Value::Int(byte.into()), Type::U8, format)]);
            start = at;
        }
        pieces.push(text(&self.text[start..]));
        pieces
    }
}

/// In the words that `std/fs` uses at run time.
fn why_unreadable(error: &std::io::Error) -> String {
    match error.kind() {
        std::io::ErrorKind::NotFound => "File not found".into(),
        std::io::ErrorKind::PermissionDenied => "Access denied".into(),
        std::io::ErrorKind::IsADirectory => "Path is a directory".into(),
        _ => error.to_string(),
    }
}
