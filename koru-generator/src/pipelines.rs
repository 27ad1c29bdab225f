//! Pipelines: a range or a slice, some operators, and something that runs it.

use koru_core::ir::Int;

use crate::Writer;
use crate::expressions::{Scope, converted};
use crate::flows::{Chain, arm};

impl Writer {
    pub fn pipeline(&mut self, scope: &Scope) -> Chain {
        let (source, mut ty) = self.source(scope);
        let mut chain = format!("|> std/seq:of({source})\n");
        for _ in 0..self.pick(&[1, 1, 2, 2, 3, 4]) {
            chain += &self.operator(scope, &mut ty);
        }
        let (result, item) = (self.name("p"), self.name("x"));
        let inside = scope.with(&item, ty);
        chain
            + &match self.below(6) {
                0 => format!("|> std/seq:count(): {result}\n{}", self.absorb(scope, &result, Int::USIZE)),
                1 => {
                    let test = format!("{item} == 110 or {}", self.rare_condition(&inside));
                    format!("|> std/seq:any({item} => {test}): {result}\n|> captured {{ stop: {result} }}\n")
                }
                2 => {
                    let found = arm(&format!("| found {result}"), &self.absorb(scope, &result, ty));
                    format!("|> std/seq:{}()\n{found}| none |> _\n", self.pick(&["first", "last", "min", "max"]))
                }
                _ => {
                    let arms = self.pulse_arms(&inside, &format!("! each {item}"), None);
                    format!("|> std/seq:select({item} => {item}): {result}\n|> for({result})\n{arms}")
                }
            }
    }

    fn source(&mut self, scope: &Scope) -> (String, Int) {
        let (items, ty) = self.pick(&scope.sequences);
        match self.below(5) {
            0 => (format!("{}..n", self.pick(&["0", "k", "200"])), Int::USIZE),
            _ => (items + self.pick(&["", "", "[0..n]", "[k..]"]), ty),
        }
    }

    /// `ty` is that of the elements, before it and then after.
    fn operator(&mut self, scope: &Scope, ty: &mut Int) -> Chain {
        let (item, count) = (self.name("x"), self.pick(&["k", "k", "n", "n / 2", "0", "1", "150", "1000"]));
        let inside = scope.with(&item, *ty);
        let call = match self.below(12) {
            0 | 1 => format!("skip(n: {count})"),
            2 | 3 => format!("take(n: {count})"),
            4 => format!("skip-while({item} => {item} < {})", self.pick(&["9", "50", "100", "127"])),
            5 => format!(
                "{}({item} => {item} < 60 or {})",
                self.pick(&["where", "take-while", "skip-while"]),
                self.condition(&inside, 1)
            ),
            6 => "reverse()".into(),
            7 | 8 => {
                let (with, other) = self.source(scope);
                let right = converted((format!("{item}.right"), other), *ty);
                format!("zip(with: {with}) |> std/seq:select({item} => {item}.left ^ {right})")
            }
            9 => {
                let (index, (items, element)) = (format!("{item}.index"), self.pick(&scope.sequences));
                let other = if self.chance(50) { (index, Int::USIZE) } else { (format!("{items}[{index}]"), element) };
                format!("enumerate() |> std/seq:select({item} => {item}.item +% {})", converted(other, *ty))
            }
            _ => {
                let from = std::mem::replace(ty, self.int_type());
                format!(
                    "select({item} => {} ^ {})",
                    converted((item.clone(), from), *ty),
                    self.integer(&inside, *ty, 2)
                )
            }
        };
        format!("|> std/seq:{call}\n")
    }
}
