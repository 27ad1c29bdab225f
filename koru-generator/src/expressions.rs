//! Expressions. Every operation has an operand that is not a literal, so none is worked out while compiling.

use koru_core::ir::Int;

use crate::Writer;

pub const I32: Int = Int::fixed(true, 32);

/// A name or a path, and the type of it or of its elements.
pub type Typed = (String, Int);

/// What an expression may read.
#[derive(Clone, Default)]
pub struct Scope {
    /// Never empty. The latest are chosen most often.
    pub integers: Vec<Typed>,
    pub sequences: Vec<Typed>,
    /// Values of type `usize` that are at least two below the length of every sequence, unless the program dares.
    pub positions: Vec<String>,
    /// Parameters of type `usize`.
    pub counts: Vec<String>,
    /// The integer fields of the cell `s`, which also has `real`, `stop` and the array `out`. Empty outside it.
    pub fields: Vec<Typed>,
    /// Whether `=> hit` ends the kernel from here.
    pub may_exit: bool,
    pub loops: u32,
}

impl Scope {
    pub fn with(&self, name: &str, ty: Int) -> Scope {
        let mut scope = self.clone();
        scope.integers.push((name.into(), ty));
        scope
    }

    pub fn with_position(&self, name: &str) -> Scope {
        let mut scope = self.with(name, Int::USIZE);
        scope.positions.push(name.into());
        scope
    }
}

pub fn converted((value, from): Typed, to: Int) -> String {
    if from == to { value } else { format!("({value} as {to})") }
}

impl Writer {
    pub fn int_type(&mut self) -> Int {
        let (signed, bits) = (self.chance(50), self.pick(&[8, 16, 32, 32, 64, 64]));
        let choices = [Int::fixed(signed, bits), Int::fixed(signed, bits), Int::I64, Int::USIZE, I32];
        self.pick(&choices)
    }

    pub fn literal(&mut self, ty: Int) -> String {
        let value = match self.below(12) {
            0 => ty.max() as i128 - i128::from(self.below(3)),
            1 => i128::from(self.random.u64(..)) & ty.max() as i128,
            2 if ty.signed => -i128::from(self.below(100)),
            _ => self.below(60).into(),
        };
        format!("{value}[{ty}]")
    }

    pub fn integer(&mut self, scope: &Scope, ty: Int, depth: u32) -> String {
        if depth == 0 || self.chance(20) {
            let leaf = self.leaf(scope);
            return self.cast(leaf, ty);
        }
        let left = self.integer(scope, ty, depth - 1);
        match self.below(14) {
            0..=4 => {
                let (op, wraps) = (self.pick(&["+", "+", "-", "*"]), if self.dares() { "" } else { "%" });
                format!("({left} {op}{wraps} {})", self.operand(scope, ty, depth - 1))
            }
            5 | 6 => format!("({left} {} {})", self.pick(&["&", "|", "^"]), self.operand(scope, ty, depth - 1)),
            7 if self.dares() => format!("({left} {} {})", self.pick(&["<<", ">>"]), self.leaf(scope).0),
            7 => format!("({left} {} {})", self.pick(&["<<", ">>", ">>"]), self.below(ty.bits)),
            8 => self.division(scope, ty, &left),
            9 => format!("@{}({left}, {})", self.pick(&["min", "max"]), self.operand(scope, ty, depth - 1)),
            10 => format!("(if ({}) {left} else {})", self.condition(scope, 0), self.operand(scope, ty, depth - 1)),
            11 => format!("(({left} & 15) {} {})", self.pick(&["+", "*"]), self.below(8)),
            12 if ty.signed && self.dares() => format!("(-{left})"),
            _ => {
                let other = self.int_type();
                let value = self.integer(scope, other, depth - 1);
                match self.chance(30) {
                    true => format!("@as({ty}, @intCast({value} & {}))", self.pick(&[7, 63, 127])),
                    false => self.cast((value, other), ty),
                }
            }
        }
    }

    fn operand(&mut self, scope: &Scope, ty: Int, depth: u32) -> String {
        if self.chance(45) { self.literal(ty) } else { self.integer(scope, ty, depth) }
    }

    fn division(&mut self, scope: &Scope, ty: Int, left: &str) -> String {
        let right = match (self.dares(), self.clutters()) {
            (true, _) => self.integer(scope, ty, 0),
            (_, true) => self.pick(&[3, 7, 10]).to_string(),
            _ => self.pick(&[2, 4, 16]).to_string(),
        };
        match self.pick(&["/", "%", "@mod", "@divFloor"]) {
            function if function.starts_with('@') => format!("{function}({left}, {right})"),
            op => format!("({left} {op} {right})"),
        }
    }

    fn cast(&mut self, (value, from): Typed, to: Int) -> String {
        let fits = to.holds(from) || from == Int::USIZE && to.bits >= 16 && value.starts_with("i_");
        match from != to && (fits && self.chance(60) || self.dares()) {
            true => format!("@as({to}, @intCast({value}))"),
            false => converted((value, from), to),
        }
    }

    pub fn leaf(&mut self, scope: &Scope) -> Typed {
        if !scope.sequences.is_empty() && self.chance(if scope.positions.is_empty() { 5 } else { 45 }) {
            let (name, ty) = self.pick(&scope.sequences);
            return (format!("{name}[{}]", self.index(scope)), ty);
        }
        if !scope.fields.is_empty() && self.clutters() {
            let (name, ty) = self.pick(&scope.fields);
            return (format!("s.{name}"), ty);
        }
        let recent = if self.chance(60) { scope.integers.len().saturating_sub(2) } else { 0 };
        self.pick(&scope.integers[recent..])
    }

    pub fn index(&mut self, scope: &Scope) -> String {
        if scope.positions.is_empty() || self.clutters() {
            let value = self.pick(&scope.integers);
            return format!("{} & 63", converted(value, Int::USIZE));
        }
        let (at, count) = (self.pick(&scope.positions), self.pick(&scope.counts));
        let (safe, daring) = (
            [
                at.clone(),
                at.clone(),
                at.clone(),
                format!("{at} + 1"),
                format!("2 + {at}"),
                format!("n - {at}"),
                "k".into(),
            ],
            [
                format!("{at} - 1"),
                format!("{at} + {count}"),
                format!("{at} * 2"),
                format!("{count} -% {at}"),
                format!("({at} as u8) as usize"),
            ],
        );
        if self.dares() { self.pick(&daring) } else { self.pick(&safe) }
    }

    pub fn condition(&mut self, scope: &Scope, depth: u32) -> String {
        if depth > 0 && self.chance(30) {
            let (left, right) = (self.condition(scope, depth - 1), self.condition(scope, depth - 1));
            return format!("{}({left} {} {right})", self.pick(&["", "", "", "!"]), self.pick(&["and", "or"]));
        }
        let (value, ty) = self.leaf(scope);
        let left = if self.chance(60) { value } else { self.integer(scope, ty, depth.min(1)) };
        let right = if self.chance(50) { self.below(60).to_string() } else { self.leaf(scope).0 };
        format!("{left} {} {right}", self.pick(&["==", "!=", "<", "<=", ">", ">="]))
    }

    /// A condition that holds for few elements, or for none.
    pub fn rare_condition(&mut self, scope: &Scope) -> String {
        let (value, ty) = self.leaf(scope);
        let rare = match self.below(4) {
            0 => format!("{value} == t"),
            1 => format!("{value} > {}", self.pick(&[60, 100, 120])),
            2 => format!("{} == {}", self.integer(scope, ty, 2), self.below(128)),
            _ => format!("{value} >= 100 and {}", self.condition(scope, 1)),
        };
        if self.chance(15) { format!("{} and {rare}", self.condition(scope, 0)) } else { rare }
    }

    pub fn real(&mut self, scope: &Scope) -> String {
        let whole = format!("({} as f64)", self.leaf(scope).0);
        format!("({whole} {} {})", self.pick(&["*", "/", "+", "-"]), self.pick(&["0.1", "3.0", "1e15"]))
    }
}
