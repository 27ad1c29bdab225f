//! An arm whose pattern takes a Rust value apart leaves nothing whole to observe, so observers run before the `match`.
//!
//! Where it matters to them which arm is taken, a first `match` finds that out. It moves nothing, since none of its
//! guards holds:
//!
//! ```text
//! match r {                             match r { Ok(n) if arm == 0 && n > 9 && { arm = 1; false } => !, .. }
//!     Ok(n) if n > 9 => big(n),         if arm == 1 { observe r, leading to big } ..
//!     ..                                match r { Ok(n) if arm == 1 => big(n), .. }
//! ```

use std::rc::Rc;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use super::{Describer, Matcher, remains};
use crate::ir::{
    Block, Comparison, Expr, ExprKind, HostCode, HostPart, MatchArm, Op, Pattern, Program, Step, StepKind, Transition,
    Type, each_step_mut, fresh_copy, replace_steps,
};
use crate::rust_code::map_tokens;
use crate::source::Span;

pub fn observe_before_patterns(program: &mut Program, matcher: &mut Matcher, describer: &Describer, steps: &mut Block) {
    replace_steps(steps, &mut |mut step, out| {
        if let StepKind::Match { value, arms } = &mut step.kind
            && value.ty.has_host()
            && value.as_local().is_some()
            && arms.iter().any(|arm| matches!(arm.pattern, Pattern::Fields(_) | Pattern::Host(..)))
        {
            let mut heads: Vec<Block> = arms.iter_mut().map(|arm| take_transitions(&mut arm.body, value)).collect();
            let seen: Vec<Vec<_>> = (heads.iter())
                .map(|head| {
                    head.iter().filter_map(remains::marked).map(|mark| matcher.observers(program, mark)).collect()
                })
                .collect();
            let mut observers = seen.iter().flatten().flatten().peekable();
            let guards_act = arms.iter().flat_map(|arm| &arm.guard).any(|guard| guard.any(&mut acts));
            if observers.peek().is_some() && guards_act
                || seen.iter().any(|observers| *observers != seen[0])
                || observers.any(|&observer| describer.reads_destination(observer))
            {
                observe_chosen(program, value, arms, heads, step.span, out);
            } else {
                out.append(&mut heads[0]);
            }
        }
        out.push(step);
    });
}

fn acts(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Host(code, _) if !code.inert)
}

/// Takes the transitions that an arm starts with, and has them observe `whole`.
fn take_transitions(body: &mut Block, whole: &Expr) -> Block {
    let count = body.iter().take_while(|step| remains::marked(step).is_some()).count();
    let mut head: Block = body.drain(..count).collect();
    each_step_mut(&mut head, &mut |step| {
        if let StepKind::Transition(Transition { payload: Some(payload), .. }) = &mut step.kind {
            *payload = whole.clone();
        }
    });
    head
}

fn observe_chosen(
    program: &mut Program,
    value: &Expr,
    arms: &mut [MatchArm],
    heads: Vec<Block>,
    span: Span,
    out: &mut Block,
) {
    let tokens = HostPart::Tokens;
    let cell = rust(vec![tokens(quote!(::core::cell::Cell::new(0usize)))], Vec::new(), Type::Inferred, span);
    let cell = program.keep("chosen", cell, out);
    let read = rust(vec![HostPart::Place(0), tokens(quote!(.get()))], vec![cell.clone()], Type::USIZE, span);
    let is =
        |number: usize| read.clone().binary(Op::Compare(Comparison::Eq), Expr::int(number as i128, Type::USIZE, span));
    let mut probes = Vec::new();
    for (arm, number) in arms.iter_mut().zip(1usize..) {
        // Each binding is used in one of the two matches at least, so rustc must not call it unused in the other.
        let (mut uses, mut bindings) = (Vec::new(), vec![cell.clone()]);
        arm.pattern.locals_mut(&mut |local| {
            uses.extend([tokens(quote!(let _ = &)), HostPart::Place(bindings.len()), tokens(quote!(;))]);
            bindings.push(program.read(*local, span));
        });
        let block = |last: TokenStream| {
            let parts = uses.iter().cloned().chain([HostPart::Place(0), tokens(last)]).collect();
            rust(
                vec![HostPart::Group(Delimiter::Brace, proc_macro2::Span::call_site(), parts)],
                bindings.clone(),
                Type::Bool,
                span,
            )
        };
        let written = arm.guard.take();
        arm.guard = written.is_some().then(|| block(quote!(.get() == #number)));
        let tests = written.into_iter().chain([block(quote!(.set(#number); false))]);
        let guard = Some(tests.fold(is(0), |all, test| all.binary(Op::And, test)));
        probes.push(MatchArm {
            pattern: immutable(&arm.pattern),
            guard,
            body: vec![Step::trap("no guard holds", span)],
        });
    }
    probes.push(MatchArm { pattern: Pattern::Ignore, guard: None, body: Block::new() });
    out.extend(fresh_copy(program, &[StepKind::Match { value: value.clone(), arms: probes }.at(span)]));
    out.extend(heads.into_iter().zip(1..).map(|(head, number)| Step::branch(is(number), head, Block::new())));
}

fn rust(parts: Vec<HostPart>, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
    Expr { kind: ExprKind::Host(Rc::new(HostCode { parts, ..HostCode::default() }), operands), ty, span }
}

/// `pattern` without the `mut` of its bindings, which a guard cannot use.
fn immutable(pattern: &Pattern) -> Pattern {
    let without_mut = |trees: Vec<TokenTree>| {
        let mut kept: Vec<TokenTree> = Vec::new();
        for tree in trees {
            let is_reference = matches!(kept.last(), Some(TokenTree::Punct(mark)) if mark.as_char() == '&');
            if is_reference || !matches!(&tree, TokenTree::Ident(word) if word == "mut") {
                kept.push(tree);
            }
        }
        kept
    };
    match pattern {
        Pattern::Host(tokens, locals) => Pattern::Host(map_tokens(tokens.clone(), &without_mut), locals.clone()),
        Pattern::Fields(fields) => Pattern::Fields(fields.iter().map(|(at, inner)| (*at, immutable(inner))).collect()),
        Pattern::Ignore | Pattern::Bind(_) => pattern.clone(),
    }
}
