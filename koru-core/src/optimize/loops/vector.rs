//! Judges whether wider vectors would speed a loop up. A wrong yes costs only code size and a call, with one
//! exception: table lookups become gathers, which are slower than scalar loads on many CPUs.

use std::collections::BTreeMap;

use super::affine::Rounds;
use crate::ir::{
    Expr, ExprKind, For, LocalId, Math, Op, Over, Program, Step, StepKind, Type, any_expr, any_step, each_step,
};
use crate::optimize::exprs::{as_op, int_constant, int_type, same};
use crate::optimize::rust::is_formula;
use crate::optimize::usage::{escapes, reads};

/// Neighbouring rounds may read elements this far apart and still share a vector load.
const WIDEST_INTERLEAVE: i128 = 4;

type Verdict<T = ()> = Result<T, &'static str>;

const CARRIED: &str = "each round depends on the one before";

/// Why `each` is not dispatched.
pub fn obstacle(program: &Program, each: &For) -> Option<&'static str> {
    if each.keep.is_some() || escapes(&each.body, None) {
        return Some("it can stop early");
    }
    let mut judge = Judge {
        rounds: Rounds::of(program, each),
        carried: Vec::new(),
        partial: BTreeMap::new(),
        unrolled: Vec::new(),
    };
    judge.find_carried(&each.body);
    let source = match &each.over {
        Over::Items(source) | Over::Iterator(source) if !is_formula(source) => {
            Err("its source is Rust that cannot move")
        }
        _ => Ok(()),
    };
    let elements =
        if shares_elements(&each.body) { Err("a round may read an element that another writes") } else { Ok(()) };
    judge.block(&each.body).and(source).and(elements).err().or(each.body.is_empty().then_some("it does nothing"))
}

/// Whether `body` writes an element of some sequence, and uses that sequence at another index too.
fn shares_elements(body: &[Step]) -> bool {
    let is_other = |written: &[Expr], expr: &Expr| matches!(as_op(expr), Some((Op::Index, [whole, index])) if same(whole, &written[0]) && !same(index, &written[1]));
    any_step(body, |step| match &step.kind {
        StepKind::Set { place, .. } => match as_op(place) {
            Some((Op::Index, written)) if int_constant(&written[1]).is_none() => {
                any_expr(body, |expr| is_other(written, expr))
            }
            _ => false,
        },
        _ => false,
    })
}

/// Why vector units cannot do this one operation well.
pub fn slow_operation(expr: &Expr) -> Option<&'static str> {
    let (op, operands) = as_op(expr)?;
    let divisor = operands.get(1).and_then(int_constant);
    let is_cheap = |bits: u32| divisor.is_some_and(|by| by > 0 && (bits < 64 || by.count_ones() == 1));
    Some(match (op, int_type(expr).map(|int| int.bits)) {
        (_, Some(128)) => "it computes with 128 bits",
        (Op::Div | Op::Rem | Op::DivFloor | Op::Mod, Some(bits)) if !is_cheap(bits) => "it divides",
        (Op::Rem | Op::Mod, None) if !expr.ty.is_opaque() => "it takes a float's remainder",
        (Op::Math(Math::Sin | Math::Cos | Math::Tan | Math::Exp | Math::Log), _) => "it calls the maths library",
        (Op::Concat | Op::Slice | Op::Find | Op::Drain, _) => "it works on whole texts, slices or tables",
        (Op::Compare(_), _) if matches!(operands[0].ty, Type::Text(_)) => "it compares texts",
        _ => return None,
    })
}

/// A value that is a carried place, combined with others by one kind of operation.
#[derive(Clone, Copy, PartialEq)]
struct Partial {
    place: usize,
    by: Option<Reduction>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reduction {
    Sum,
    Product,
    And,
    Or,
    Xor,
    Min,
    Max,
}

fn reduction(op: &Op, operand: usize) -> Option<Reduction> {
    Some(match op {
        Op::Add | Op::WrapAdd => Reduction::Sum,
        Op::Sub | Op::WrapSub if operand == 0 => Reduction::Sum,
        Op::Mul | Op::WrapMul => Reduction::Product,
        Op::BitAnd | Op::And => Reduction::And,
        Op::BitOr | Op::Or => Reduction::Or,
        Op::BitXor => Reduction::Xor,
        Op::Min => Reduction::Min,
        Op::Max => Reduction::Max,
        _ => return None,
    })
}

struct Judge {
    rounds: Rounds,
    /// The places that every round may write, apart from those that only count the rounds.
    carried: Vec<Expr>,
    partial: BTreeMap<LocalId, Partial>,
    /// The items of the short loops inside, which unrolling makes constants.
    unrolled: Vec<LocalId>,
}

impl Judge {
    fn find_carried(&mut self, body: &[Step]) {
        let round = &self.rounds.round;
        each_step(body, &mut |step| match &step.kind {
            StepKind::Set { place, .. } if !reads(place, |local| round.declared.contains(&local)) => {
                self.carried.push(place.clone())
            }
            _ => {}
        });
        for step in body {
            if let StepKind::Set { place, value } = &step.kind
                && let Some((Op::Add | Op::WrapAdd, [counter, by])) = as_op(value)
                && same(counter, place)
                && int_constant(by).is_some()
                && self.carried.iter().filter(|other| same(other, place)).count() == 1
            {
                self.carried.retain(|other| !same(other, place));
            }
        }
    }

    fn block(&mut self, block: &[Step]) -> Verdict {
        block.iter().try_for_each(|step| self.step(step))
    }

    fn step(&mut self, step: &Step) -> Verdict {
        match &step.kind {
            StepKind::Let { local, value } => {
                let partial = self.value(value)?;
                self.partial.extend(partial.map(|partial| (*local, partial)));
                Ok(())
            }
            StepKind::Set { place, value } => self.set(place, value),
            StepKind::Eval(value) if !value.has_host() => self.value(value).map(drop),
            StepKind::If { cases, otherwise } => {
                cases.iter().try_for_each(|case| self.free(&case.condition).and_then(|()| self.block(&case.body)))?;
                self.block(otherwise)
            }
            StepKind::Scope { body, then, .. } => {
                self.block(body)?;
                then.arms.iter().try_for_each(|arm| self.block(&arm.body))
            }
            StepKind::Leave { value, .. } => value.iter().try_for_each(|value| self.value(value).map(drop)),
            StepKind::For(inner) if super::is_unrolled(inner) && inner.keep.is_none() => {
                self.unrolled.push(inner.item);
                self.block(&inner.body)
            }
            StepKind::For(_) | StepKind::Loop { .. } | StepKind::Dispatch(_) | StepKind::Parallel(_) => {
                Err("it holds another loop")
            }
            StepKind::Call(call) if call.tor().is_none() => Err("it fires a pulse, whose arm is not known here"),
            StepKind::Call(_) => Err("it makes a call"),
            StepKind::Print { .. } | StepKind::Put { .. } => Err("it prints"),
            StepKind::Trap(_) => Err("it can panic"),
            StepKind::Collect { .. } => Err("it collects values"),
            _ => Err("it holds a Rust step"),
        }
    }

    fn set(&mut self, place: &Expr, value: &Expr) -> Verdict {
        let partial = self.value(value)?;
        if let Some(own) = self.carried.iter().position(|carried| same(carried, place)) {
            return partial.is_none_or(|partial| partial.place == own).then_some(()).ok_or(CARRIED);
        }
        self.free(place)?;
        match (place.as_local(), partial) {
            (Some(local), _) => self.partial.extend(partial.map(|partial| (local, partial))),
            (None, Some(_)) => return Err(CARRIED),
            (None, None) => {}
        }
        Ok(())
    }

    /// Checks a value that must owe nothing to earlier rounds.
    fn free(&self, value: &Expr) -> Verdict {
        self.value(value)?.map_or(Ok(()), |_| Err(CARRIED))
    }

    fn value(&self, value: &Expr) -> Verdict<Option<Partial>> {
        if is_formula(value) { self.part(value) } else { Err("it holds Rust that is more than a formula") }
    }

    fn part(&self, expr: &Expr) -> Verdict<Option<Partial>> {
        if let Some(place) = self.carried.iter().position(|carried| same(carried, expr)) {
            return Ok(Some(Partial { place, by: None }));
        }
        if let Some(local) = expr.as_local() {
            return Ok(self.partial.get(&local).copied());
        }
        self.operation(expr).or_else(|reason| self.rounds.round.is_invariant(expr).then_some(()).ok_or(reason))?;
        let mut found: Option<Partial> = None;
        for (at, operand) in expr.operands().iter().enumerate() {
            let Some(partial) = self.part(operand)? else { continue };
            let op = as_op(expr).map(|(op, _)| op);
            found = Some(match (op, op.and_then(|op| reduction(op, at))) {
                (Some(Op::Convert), _) => partial,
                (Some(Op::If), _) if at > 0 && found.is_none_or(|other| other.place == partial.place) => partial,
                (_, Some(Reduction::Sum | Reduction::Product)) if matches!(expr.ty, Type::Float(_)) => {
                    return Err("a float fold keeps its order");
                }
                (_, Some(by)) if found.is_none() && partial.by.is_none_or(|earlier| earlier == by) => {
                    Partial { by: Some(by), ..partial }
                }
                _ => return Err(CARRIED),
            });
        }
        Ok(found)
    }

    fn operation(&self, expr: &Expr) -> Verdict {
        match &expr.kind {
            ExprKind::Op(Op::CheckedCast | Op::Within(_) | Op::Unwrap | Op::DivExact, _) => {
                Err("a check depends on the data")
            }
            ExprKind::Op(Op::Index, operands) if !self.is_near(&operands[1]) => Err("it looks up scattered elements"),
            _ => slow_operation(expr).map_or(Ok(()), Err),
        }
    }

    /// Whether this index is close to the one of the round before.
    fn is_near(&self, index: &Expr) -> bool {
        let mut index = index.clone();
        index.rewrite(&mut |part| {
            if part.as_local().is_some_and(|local| self.unrolled.contains(&local)) && part.ty == Type::USIZE {
                *part = Expr::int(0, Type::USIZE, part.span);
            }
        });
        let is_invariant =
            !reads(&index, |local| self.rounds.round.declared.contains(&local) || self.rounds.round.carries(local));
        is_invariant || self.rounds.affine(&index).is_some_and(|affine| affine.step.abs() <= WIDEST_INTERLEAVE)
    }
}
