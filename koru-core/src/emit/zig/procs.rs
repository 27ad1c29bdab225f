//! `proc name|zig { }`. The body keeps its lines, so that Zig's errors can be reported on the user's.
//!
//! Zig has no closures and cannot unwind, so each fire is given the arms and a `try`:
//!
//! ```text
//! sum += item(i);        sum += (try fire_evens_item(koru_call, koru_arms, i));
//! ```
//!
//! An arm that abandons the proc then runs its `defer`s.

use std::collections::HashSet;

use super::code::{Code, Term, braces, commas};
use super::errors::Origin;
use super::facts::{Guard, zig_body};
use super::tokens::{Kind, Token, tokens};
use super::types::{is_counted, plain};
use super::{Emitter, names};
use crate::ir::{Body, Branch, Effect, Ending, Program, Slot, Tor, TorId, Type};

impl Emitter<'_> {
    pub(super) fn zig_proc(&mut self, tor: TorId, body: &str) {
        let contract = &self.program[tor].contract;
        let fires: Vec<_> = (0..contract.effects.len()).map(|effect| self.fire_function(tor, effect)).collect();
        let name = self.proc_function(tor, body, &fires);
        self.start_function(tor);
        let mut parameters = vec![("cx".to_string(), "*koru.Cx".to_string())];
        let mut arguments = vec!["&call".to_string()];
        self.locals.fresh("call");
        for param in &contract.params {
            let name = self.locals.local(&param.name.key);
            arguments.push(self.shown(&name, &param.slot.ty));
            parameters.push((name, self.ty(&param.slot.ty)));
        }
        if !contract.effects.is_empty() {
            arguments.push("arms".into());
            parameters.push(("arms".into(), "anytype".into()));
        }
        parameters.iter().for_each(|(name, _)| self.frame.mark_used(name));
        let (function, result) = (self.function_name(tor), self.result_type(tor));
        self.frame.line("var call: koru.ProcCall = .{ .cx = cx };");
        self.frame.line("defer call.deinit();");
        self.frame.line(format!(
            "return call.run({result}, {}, {name}, .{});",
            self.facts.guard == Guard::AtProc,
            braces(arguments)
        ));
        self.finish_function(&function, &parameters, &format!("koru.Error!{result}"));
    }

    fn shown(&mut self, name: &str, ty: &Type) -> String {
        let plain = plain(ty);
        if plain == *ty { name.into() } else { format!("call.show({}, {name})", self.ty(&plain)) }
    }

    fn proc_function(&mut self, tor: TorId, body: &str, fires: &[String]) -> String {
        let declared = &self.program[tor];
        let mut parameters = vec![("koru_call".to_string(), "*koru.ProcCall".to_string())];
        parameters.extend(
            declared.contract.params.iter().map(|param| (names::exact(&param.name), self.ty(&plain(&param.slot.ty)))),
        );
        parameters.extend((!fires.is_empty()).then(|| ("koru_arms".into(), "anytype".into())));
        let mut inner = Code::default();
        inner.line(format!("_ = .{};", braces(parameters.iter().map(|(name, _)| format!("&{name}")))));
        let free = free_names(declared, body);
        for (name, value) in [("std", "@import(\"std\")"), ("arena", "koru_call.memory.allocator()")] {
            if free.contains(name) {
                inner.line(format!("const {name} = {value};"));
            }
        }
        inner.line("{");
        inner.verbatim(tor, rewritten(body, declared, fires));
        inner.line("}");
        if !declared.contract.ending.is_void() && declared.contract.ending.may_run_out() {
            inner.line("return null;");
        }
        let name = self.fresh_function_name("proc", tor);
        let result = self.plain_ending(&declared.contract.ending, &format!("{}Outcome", declared.name.camel()));
        let mut code = Code::default();
        code.braced(
            &format!(
                "fn {name}({}) anyerror!{result}",
                commas(parameters.iter().map(|(name, ty)| format!("{name}: {ty}")))
            ),
            inner,
            "",
        );
        self.declarations.functions.paragraph(code);
        name
    }

    fn fire_function(&mut self, tor: TorId, effect: usize) -> String {
        let declared = &self.program[tor];
        let Effect { pulse, resume } = &declared.contract.effects[effect];
        self.start_function(tor);
        let mut parameters =
            vec![("call".to_string(), "*koru.ProcCall".to_string()), ("arms".into(), "anytype".into())];
        parameters.extend(pulse.ty().map(|ty| ("payload".into(), self.ty(&plain(ty)))));
        parameters.iter().for_each(|(name, _)| self.frame.mark_used(name));
        if declared.contract.effects[effect].is_optional() && resume.is_void() {
            self.frame.line(format!("if (!arms.{}) return;", names::member("has_", &pulse.name)));
        }
        let payload = pulse.ty().map_or("{}".into(), |ty| self.adopted_payload(ty));
        let fire = format!("arms.{}(call.cx, {payload})", names::member("on_", &pulse.name));
        let result = self.plain_ending(resume, &format!("{}{}Answer", declared.name.camel(), pulse.name.camel()));
        if resume.types().any(|ty| ty.any(&is_counted)) {
            self.frame.line(format!("const resumed = try {fire};"));
            self.frame.line("defer call.cx.release(&resumed);");
            self.frame.line(format!("return call.show({result}, resumed);"));
        } else {
            self.frame.line(format!("return {fire};"));
        }
        let name = self.declarations.names.fresh(&format!("fire_{}_{}", declared.name.key, pulse.name.key));
        self.finish_function(&name, &parameters, &format!("koru.Error!{result}"));
        name
    }

    fn adopted_payload(&mut self, ty: &Type) -> String {
        let mut checks = Code::default();
        check_lent_text(&Term::atom("payload"), ty, 1, &mut checks);
        self.frame.code.append(checks);
        if plain(ty) == *ty {
            return "payload".into();
        }
        self.frame.line("var fire: koru.ProcCall = .{ .cx = call.cx };");
        self.frame.line("defer fire.deinit();");
        format!("try fire.adopt({}, payload)", self.ty(ty))
    }

    fn plain_ending(&mut self, ending: &Ending, name: &str) -> String {
        let plain_slot = |slot: &Slot| Slot::of(plain(&slot.ty));
        let branches = ending
            .branches
            .iter()
            .map(|branch| Branch { payload: branch.payload.as_ref().map(plain_slot), ..branch.clone() });
        self.ending_type(&Ending { result: ending.result.as_ref().map(plain_slot), branches: branches.collect() }, name)
    }
}

/// Rust takes lent text to be UTF-8. Owned text is checked as it is copied.
fn check_lent_text(value: &Term, ty: &Type, depth: usize, code: &mut Code) {
    match ty {
        Type::Text(_) if *ty == Type::LENT_TEXT => code.line(format!("try call.cx.checkText({value});")),
        Type::Record(record) => {
            for field in &record.fields {
                check_lent_text(&value.suffixed(&format!(".{}", names::exact(&field.name))), &field.ty, depth, code);
            }
        }
        Type::Optional(inner) if inner.any(&|part| *part == Type::LENT_TEXT) => {
            let (content, mut inside) = (format!("content_{depth}"), Code::default());
            check_lent_text(&Term::atom(&content), inner, depth + 1, &mut inside);
            code.braced(&format!("if ({value}) |{content}|"), inside, "");
        }
        _ => {}
    }
}

/// Where the proc `tor` stands in the `text` of its unit, given the `starts` of its tokens there.
pub fn origin(program: &Program, (tor, starts): &(TorId, Vec<usize>), text: &str) -> Option<Origin> {
    let (Body::Proc(proc), Some(body)) = (&program[*tor].body, zig_body(program, *tor)) else { return None };
    let (first, last) = (*starts.first()?, *starts.last()?);
    let ends = tokens(body).into_iter().scan(0, |end, token| {
        *end += token.text.len();
        Some(*end)
    });
    Some(Origin {
        tor: program[*tor].name.to_string(),
        span: proc.span,
        body: body.into(),
        function: text[..first].rfind("\nfn ")?..last + text[last..].find("\n}")? + 2,
        tokens: starts.iter().copied().zip([0].into_iter().chain(ends)).collect(),
    })
}

/// The names that `tor` may declare if it is a Zig proc. Zig would refuse one that hides a name of the file.
pub fn names_in(program: &Program, tor: TorId) -> Vec<String> {
    let Some(body) = zig_body(program, tor) else { return Vec::new() };
    let params = program[tor].contract.params.iter().map(|param| param.name.key.to_string());
    tokens(body).iter().filter_map(Token::name).chain(params).collect()
}

pub fn uses_arena(tor: &Tor, body: &str) -> bool {
    free_names(tor, body).contains("arena")
}

/// The names that `body` uses, and that neither it nor the contract declares.
fn free_names(tor: &Tor, body: &str) -> HashSet<String> {
    let words: Vec<_> = tokens(body).into_iter().filter(|token| token.kind != Kind::Blank).collect();
    let (mut used, mut declared) = (HashSet::new(), HashSet::new());
    for (at, name) in words.iter().enumerate().filter_map(|(at, word)| Some((at, word.name()?))) {
        match at.checked_sub(1).map(|before| words[before].text) {
            Some("const" | "var" | "fn") => _ = declared.insert(name),
            Some(".") => {}
            _ => _ = used.insert(name),
        }
    }
    declared.extend(tor.contract.params.iter().map(|param| param.name.key.to_string()));
    &used - &declared
}

/// The tokens of `body`, with its fires and presence tests written out, and its quoted names as Koru reads them.
fn rewritten(body: &str, tor: &Tor, fires: &[String]) -> Vec<String> {
    let tokens = tokens(body);
    let words: Vec<_> = (0..tokens.len()).filter(|&at| tokens[at].kind != Kind::Blank).collect();
    let mut texts: Vec<String> = tokens.iter().map(|token| respelled(token, tor)).collect();
    let effects = &tor.contract.effects;
    let word = |number: usize| words.get(number).map_or("", |&at| tokens[at].text);
    let effect_at = |number: usize| {
        let name = tokens[*words.get(number)?].name()?;
        effects.iter().position(|effect| effect.pulse.name.is(&name))
    };
    // For each open parenthesis, whether it is that of a fire.
    let mut open = Vec::new();
    for (number, &at) in words.iter().enumerate() {
        let is_callee = number > 0 && !matches!(number.checked_sub(2).map(word), Some("." | "fn"));
        match word(number) {
            "(" if is_callee && effect_at(number - 1).is_some() => {
                texts[words[number - 1]] =
                    format!("(try {}", effect_at(number - 1).map_or("", |effect| &fires[effect]));
                texts[at] = "(koru_call, koru_arms, ".into();
                open.push(true);
            }
            "(" => {
                if let Some(effect) = effect_at(number + 1)
                    .filter(|_| is_callee && word(number - 1) == "present" && word(number + 2) == ")")
                {
                    let flag = format!("koru_arms.{}", names::member("has_", &effects[effect].pulse.name));
                    texts[words[number - 1]] = String::new();
                    texts[words[number + 1]] = if effects[effect].is_optional() { flag } else { "true".into() };
                }
                open.push(false);
            }
            ")" if open.pop() == Some(true) => texts[at].push(')'),
            _ => {}
        }
    }
    texts
}

/// `.@"not-found"` names the same branch as `.not_found`.
fn respelled(token: &Token<'_>, tor: &Tor) -> String {
    let spells = |name: &String| {
        let contract = &tor.contract;
        let endings = contract.effects.iter().map(|effect| &effect.resume).chain([&contract.ending]);
        let branches = endings.flat_map(|ending| &ending.branches).map(|branch| &branch.name);
        let fields = contract.records.iter().flat_map(|(_, record)| &record.fields).map(|field| &field.name);
        contract.params.iter().map(|param| &param.name).chain(branches).chain(fields).any(|known| known.is(name))
    };
    token
        .name()
        .filter(|name| token.text.contains('-') && spells(name))
        .map_or(token.text.into(), |name| names::identifier(&name))
}
