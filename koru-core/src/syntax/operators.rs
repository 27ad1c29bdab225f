//! Prefix and binary operators, and how tightly they bind.

use super::ast::{Binary, Expr, ExprKind, Unary};
use super::{Kind, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::ir::Comparison;

const COMPARISON: u8 = 3;

const BITS: u8 = 4;

/// An operator, and how tightly it binds.
fn binary(spelling: &str) -> Option<(Binary, u8)> {
    let compare = |comparison| (Binary::Compare(comparison), COMPARISON);
    Some(match spelling {
        "or" | "||" => (Binary::Or, 1),
        "and" | "&&" => (Binary::And, 2),
        "==" => compare(Comparison::Eq),
        "!=" => compare(Comparison::Ne),
        "<" => compare(Comparison::Lt),
        "<=" => compare(Comparison::Le),
        ">" => compare(Comparison::Gt),
        ">=" => compare(Comparison::Ge),
        "&" => (Binary::BitAnd, BITS),
        "^" => (Binary::BitXor, BITS),
        "|" => (Binary::BitOr, BITS),
        "orelse" => (Binary::OrElse, BITS),
        "<<" => (Binary::Shl, 5),
        ">>" => (Binary::Shr, 5),
        "+" => (Binary::Add, 6),
        "-" => (Binary::Sub, 6),
        "++" => (Binary::Concat, 6),
        "+%" => (Binary::WrapAdd, 6),
        "-%" => (Binary::WrapSub, 6),
        "*" => (Binary::Mul, 7),
        "/" => (Binary::Div, 7),
        "%" => (Binary::Rem, 7),
        "*%" => (Binary::WrapMul, 7),
        _ => return None,
    })
}

/// How tightly Rust binds a bit operator.
fn rust_level(op: Binary) -> Option<usize> {
    [Binary::BitOr, Binary::BitXor, Binary::BitAnd].iter().position(|&other| other == op)
}

impl Parser {
    pub(super) fn operation(&mut self) -> Parsed<Expr> {
        self.operation_above(0)
    }

    fn binary_operator(&mut self) -> Option<(Binary, u8, usize)> {
        let token = self.peek()?;
        let (op, level, length) = match token.kind {
            Kind::Word if self.at_keyword(&token.text) => binary(&token.text).map(|(op, level)| (op, level, 1))?,
            _ => binary(self.operator_at(self.at)).map(|(op, level)| (op, level, self.operator_at(self.at).len()))?,
        };
        let starts_arm = op == Binary::BitOr && self.at_arm();
        // Without positions, `-> x  * -> *` is an implementation and then a tap.
        let starts_tap = op == Binary::Mul && self.operator_at(self.at + 1) == "->";
        (!starts_arm && !starts_tap).then_some((op, level, length))
    }

    pub(super) fn at_binary_operator(&mut self) -> bool {
        self.binary_operator().is_some_and(|(op, ..)| op != Binary::BitOr)
    }

    fn operation_above(&mut self, floor: u8) -> Parsed<Expr> {
        let depth = self.depth;
        let mut left = self.cast()?;
        let mut last: Option<(Binary, u8)> = None;
        while let Some((op, level, length)) = self.binary_operator().filter(|&(_, level, _)| level > floor) {
            let start = self.span();
            self.at += length;
            let fault =
                |code, message: &str, help: &str| Err(Diagnostic::error(code, self.since(start), message, help).into());
            match last {
                Some((_, COMPARISON)) if level == COMPARISON => {
                    return fault("PARSE003", "comparisons do not chain", "write `a < b and b < c`");
                }
                Some((before, BITS))
                    if rust_level(before).zip(rust_level(op)).is_some_and(|(before, now)| now > before) =>
                {
                    return fault(
                        "PARSE012",
                        "Koru and Rust would group these bit operators differently",
                        "add parentheses: `(a | b) & c` or `a | (b & c)`",
                    );
                }
                _ => last = Some((op, level)),
            }
            self.descend()?;
            let (span, right) = (left.span, self.operation_above(level)?);
            left = self.node(ExprKind::Binary(op, left.into(), right.into()), span);
        }
        self.depth = depth;
        Ok(left)
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let mut value = self.prefixed()?;
        while !self.token().starts_line
            && self.ahead(1).is_some_and(|next| !next.is_punct(':') && !next.is_punct(','))
            && self.eat_word("as")
        {
            self.descend()?;
            let (span, ty) = (value.span, self.cast_type()?);
            value = self.node(ExprKind::Cast(value.into(), ty.into()), span);
        }
        Ok(value)
    }

    pub(super) fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if let Some(rust) = self.rust_prefixed()? {
            return Ok(rust);
        }
        let operators = [('-', Unary::Neg), ('!', Unary::Not), ('~', Unary::Complement), ('&', Unary::Borrow)];
        let Some((_, op)) = operators
            .into_iter()
            .find(|(punct, _)| !matches!(self.operator_at(self.at), "->" | "!=") && self.eat_punct(*punct))
        else {
            return self.postfixed();
        };
        let operand = self.nested(Parser::prefixed)?;
        let kind = match operand.kind {
            // The sign is part of a typed literal, or `-128[i8]` would not fit.
            ExprKind::Typed(literal, ty) if op == Unary::Neg && matches!(literal.kind, ExprKind::Number(_)) => {
                ExprKind::Typed(self.node(ExprKind::Unary(op, literal), start).into(), ty)
            }
            ExprKind::Stated(literal, state) => {
                ExprKind::Stated(self.node(ExprKind::Unary(op, literal), start).into(), state)
            }
            _ => ExprKind::Unary(op, operand.into()),
        };
        Ok(self.node(kind, start))
    }
}
