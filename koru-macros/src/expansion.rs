//! One round of an expansion: compile, then ask rustc what is missing or emit the code.

use koru_core::diagnostic::Diagnostic;
use koru_core::emit::rust::Unit;
use koru_core::emit::zig;
use koru_core::environment::{Backend, Input, Options};
use koru_core::{Compilation, compile, syntax};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use crate::request::{Form, Request};
use crate::surroundings::{Asked, Surroundings, package_root, runtime};
use crate::{carriers, place, report};

pub fn expand(request: Request) -> TokenStream {
    // An editor gives no file names, and no positions either.
    let in_editor = request.invocation.file().is_empty();
    let input = match input(&request, in_editor) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let surroundings = Surroundings::new(&request.answers);
    let mut compilation = compile(&input, &Options::default(), &surroundings);
    let zig_checks_overflow = compilation.backend == Backend::Zig && surroundings.checks_overflow();
    let (runtime, is_value) = (runtime(), compilation.program.main.is_some());
    let resume = quote_spanned!(Span::mixed_site()=> ::#runtime::__private::resume);
    if let Some((question, predicate)) = surroundings.asked.borrow_mut().predicate.take() {
        return decide(&request, question, &predicate, &resume, is_value);
    }
    let bridge = zig::link(&mut compilation, &input, &surroundings, zig_checks_overflow);
    let mut unit = Unit::new(&compilation, runtime, false);
    (unit.bridge, unit.is_guessed) = (bridge, in_editor);
    let outline = (request.rounds == 0).then(|| carriers::outline(&unit, &compilation, request.invocation));
    if !surroundings.asked.borrow().carriers.is_empty() {
        let call = hear(&request, &surroundings.asked.borrow(), resume);
        return quote!(#outline #call);
    }
    let Compilation { diagnostics, sources, .. } = &compilation;
    // An editor has only guessed at the layout, so it is told of no faults.
    let faults = if in_editor { &[] } else { &diagnostics[..] };
    let (errors, warnings) =
        (report::errors(faults, sources, request.invocation), report::warnings(faults, sources, request.invocation));
    if let Some(errors) = errors_alone(&compilation, &errors, request.invocation) {
        return errors;
    }
    let first_error = faults.iter().find(|fault| fault.is_error());
    unit.first_error =
        first_error.map(|fault| report::errors(std::slice::from_ref(fault), sources, request.invocation));
    let (code, dependencies) = (unit.bodies(), surroundings.asked.borrow().dependencies());
    match is_value {
        true if !errors.is_empty() => {
            quote_spanned!(Span::mixed_site()=> { #dependencies #warnings let _ = #code; #errors })
        }
        true if dependencies.is_empty() && warnings.is_empty() => code,
        true => quote_spanned!(Span::mixed_site()=> { #dependencies #warnings #code }),
        false => quote!(#outline #dependencies #warnings #errors #code),
    }
}

/// What to expand to where an expression may stand in the place of items, or the reverse. Errors are well formed in both.
fn errors_alone(compilation: &Compilation, errors: &TokenStream, invocation: Span) -> Option<TokenStream> {
    let Compilation { program, sources, diagnostics, .. } = compilation;
    let Some(main) = program.main else {
        // What could not be parsed may have been a flow.
        let is_unread = diagnostics
            .iter()
            .any(|fault| fault.code.starts_with("PARSE") || matches!(fault.code, "KORU010" | "KORU103" | "KORU105"));
        let may_be_value = compilation.exports.tors.is_empty() || is_unread && !place::is_item_of_module(invocation);
        return (!errors.is_empty() && may_be_value).then(|| errors.clone());
    };
    (invocation.start().column == 0 && place::is_item_of_module(invocation)).then(|| {
        let (message, help) = (
            "this flow would never run, since its block stands among items",
            "move it into a function, or implement a tor with `name = ..`",
        );
        let stray = [Diagnostic::error("PARSE003", program[main].name.span, message, help)];
        [errors.clone(), report::errors(&stray, sources, invocation)].into_iter().collect()
    })
}

fn input(request: &Request, in_editor: bool) -> syn::Result<Input> {
    let (root, tokens) = (package_root(), request.tokens.clone());
    Ok(match request.form {
        Form::Block => {
            let (invocation, path) = (request.invocation, request.invocation.file().into());
            Input::Block { block: syntax::Block { tokens, invocation, path, in_editor }, root }
        }
        Form::File => {
            let wrong = |error: syn::Error| {
                syn::Error::new(error.span(), "write the path of a file, as in `include_koru!(\"src/flows.k\")`")
            };
            Input::Included { path: root.join(syn::parse2::<syn::LitStr>(tokens).map_err(wrong)?.value()), root }
        }
    })
}

/// Starts again under each side of a `cfg`, of which rustc keeps one.
fn decide(
    request: &Request,
    question: String,
    predicate: &TokenStream,
    resume: &TokenStream,
    is_value: bool,
) -> TokenStream {
    let [yes, no] = [true, false].map(|answer| {
        let mut request = request.clone();
        request.answers.insert(question.clone(), answer.to_string());
        request.encode(&[])
    });
    let sides = quote_spanned!(Span::mixed_site()=> #[cfg(#predicate)] #resume! { #yes } #[cfg(not(#predicate))] #resume! { #no });
    if is_value { quote_spanned!(Span::mixed_site()=> { #sides }) } else { sides }
}

/// Starts again behind the carriers that were asked for.
fn hear(request: &Request, asked: &Asked, resume: TokenStream) -> TokenStream {
    let questions: Vec<_> = asked.carriers.keys().cloned().collect();
    let input = Request { rounds: request.rounds + 1, ..request.clone() }.encode(&questions);
    let mut path = asked.carriers.values().chain([&resume]);
    let first = path.next();
    quote_spanned!(Span::mixed_site()=> #first! { #([#path])* #input })
}
