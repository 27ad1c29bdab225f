//! Loops of every kind: `for`, a producer with pulses, a label loop, and one inside another.

use koru_core::ir::Int;

use crate::Writer;
use crate::expressions::{Scope, converted};
use crate::flows::{Chain, arm};

impl Writer {
    pub fn any_loop(&mut self, outer: &Scope) -> Chain {
        let scope = Scope { loops: outer.loops + 1, ..outer.clone() };
        match self.below(if outer.loops == 0 { 14 } else { 10 }) {
            10..=12 => self.pipeline(&scope),
            13 => self.nest(outer),
            0..=3 => self.range_loop(&scope),
            4 | 5 if outer.loops == 0 => self.items_loop(&scope),
            6 | 7 => self.producer_loop(&scope),
            _ => self.label_loop(&scope),
        }
    }

    /// A few rounds of a long loop.
    fn nest(&mut self, outer: &Scope) -> Chain {
        let row = self.name("i");
        let inside = Scope { loops: 1, ..outer.with_position(&row) };
        let inner = match self.below(4) {
            0 => self.items_loop(&inside),
            1 => self.label_loop(&inside),
            _ => self.range_loop(&inside),
        };
        let body = inner + &if self.chance(60) { self.steps(&inside, 1) } else { Chain::new() };
        format!("|> for(0..@min(n, 3){})\n{}", self.keep(outer), arm(&format!("! each {row}"), &body))
    }

    /// The end of a range. That of an inner loop is small.
    fn end(&mut self, scope: &Scope) -> &'static str {
        match scope.loops {
            1 => self.pick(&["n", "n", "n", "@min(n, b.len)", "n / 2"]),
            _ => self.pick(&["@min(k, n)", "@min(n, 3)", "@min(n, 20)"]),
        }
    }

    fn range_loop(&mut self, scope: &Scope) -> Chain {
        let (start, end, item) = (self.pick(&["0", "0", "1", "k"]), self.end(scope), self.name("i"));
        let (keep, inside) = (self.keep(scope), scope.with_position(&item));
        let guard = self.chance(30).then(|| self.remainder_guard(&inside, &item));
        format!("|> for({start}..{end}{keep})\n{}", self.each_arms(&inside, &item, guard))
    }

    fn items_loop(&mut self, scope: &Scope) -> Chain {
        let ((items, ty), item) = (self.pick(&scope.sequences), self.name("x"));
        let (part, keep) = (self.pick(&["", "", "[0..n]", "[k..]"]), self.keep(scope));
        format!("|> for({items}{part}{keep})\n{}", self.each_arms(&scope.with(&item, ty), &item, None))
    }

    fn keep(&mut self, scope: &Scope) -> String {
        match self.below(12) {
            0..=2 => ", keep: !s.stop".into(),
            3 => format!(", keep: s.{} < {}", self.pick(&scope.fields).0, self.pick(&[50, 127])),
            _ => String::new(),
        }
    }

    fn remainder_guard(&mut self, scope: &Scope, item: &str) -> String {
        let (residue, stride) = (self.pick(&["0", "1", "2", "6", "k"]), self.pick(&["2", "3", "5", "7", "64", "k"]));
        let guard = match self.below(6) {
            0 => format!("{item} & {} == {residue}", self.pick(&[1, 6, 7])),
            1 => format!("{item} % 2 != {}", self.below(3)),
            2 => format!("@as({}, @intCast({item})) % 5 == 2", self.pick(&["i64", "i32", "u16"])),
            3 => format!("({item} as i8) % 3 == 1"),
            _ => format!("{item} % {stride} == {residue}"),
        };
        if self.chance(25) { format!("{guard} and {}", self.condition(scope, 0)) } else { guard }
    }

    fn each_arms(&mut self, scope: &Scope, item: &str, guard: Option<String>) -> String {
        let head = format!("! {} {item}", self.pick(&["each", "each", "each", "reverse-each"]));
        self.pulse_arms(scope, &head, guard)
    }

    /// The arms of a plain effect: a filter, a scan, a choice or just steps.
    pub fn pulse_arms(&mut self, scope: &Scope, head: &str, guard: Option<String>) -> String {
        let first = match (guard, self.below(10)) {
            (Some(guard), _) => arm(&format!("{head} when {guard}"), &self.steps(scope, 1)),
            (_, 0..=2) => arm(&format!("{head} when {}", self.condition(scope, 1)), &self.steps(scope, 1)),
            (_, 3..=5) => arm(&format!("{head} when {}", self.rare_condition(scope)), &self.rare_steps(scope)),
            _ => return arm(head, &self.steps(scope, 2)),
        };
        if self.chance(25) { first + &arm(head, &self.steps(scope, 1)) } else { first }
    }

    fn producer_loop(&mut self, scope: &Scope) -> Chain {
        let (name, item, total, ty) = (self.name("producer"), self.name("i"), self.name("total"), self.int_type());
        let (own, inside) = (Scope::default().with("i", Int::USIZE), scope.with_position(&item));
        let guard = if self.chance(30) { format!(" when {}", self.condition(&own, 0)) } else { String::new() };
        let add = format!("captured {{ sum: c.sum +{} got }}", if self.dares() { "" } else { "%" });
        let head = format!("! item {item}");
        let (effect, fire, arms) = match self.below(4) {
            0 => {
                let value = self.integer(&inside, ty, 2);
                let exit = arm(&format!("{head} when {}", self.rare_condition(&inside)), "=> hit 1");
                let exit = if scope.may_exit && self.chance(30) { exit } else { String::new() };
                (format!(" -> {ty}"), format!("item(i): got |> {add}"), format!("{exit}{head} -> {value}\n"))
            }
            1 => {
                let test = format!("{head} -> {}\n", self.rare_condition(&inside));
                (" -> bool".into(), format!("item(i): got |> captured {{ stop: got, sum: i as {ty} }}"), test)
            }
            2 => {
                let (test, value) = (self.condition(&inside, 1), self.integer(&inside, ty, 1));
                let fire = format!("item(i)\n        | take got |> {add}\n        | skip |> _");
                (format!(" | take {ty} | skip"), fire, format!("{head} when {test} => take {value}\n{head} => skip\n"))
            }
            _ => (
                String::new(),
                self.pick(&["item(i)", "item(i)", "item(i) |> item(i / 2)"]).into(),
                self.pulse_arms(&inside, &head, None),
            ),
        };
        let keep = if fire.contains("stop") { ", keep: !c.stop" } else { "" };
        self.items.push(format!(
            "tor {name} {{ end: usize }}\n! item usize{effect}\n| ended {ty}\n\
             {name} = capture {{ sum: 0[{ty}], stop: false[bool] }}\n\
             ! as c |> for(0..end{keep})\n    ! each i{guard} |> {fire}\n| captured c => ended c.sum\n"
        ));
        self.maybe_tap(&name, "| ended", ty);
        format!(
            "|> {name}(end: {})\n{arms}{}",
            self.end(scope),
            arm(&format!("| ended {total}"), &self.absorb(scope, &total, ty))
        )
    }

    /// A counter of any type moves by a constant, and a second variable gathers a value.
    fn label_loop(&mut self, scope: &Scope) -> Chain {
        let (name, label, round, last) = (self.name("step"), self.name("again"), self.name("r"), self.name("last"));
        let (counter, ty) = (
            self.pick(&[Int::USIZE, Int::USIZE, Int::I64, Int::fixed(true, 16), Int::fixed(false, 32)]),
            self.int_type(),
        );
        let (low, high) = (format!("0[{counter}]"), converted((format!("({})", self.end(scope)), Int::USIZE), counter));
        let (test, by, (first, limit)) = match self.below(8) {
            0 => ("i > limit", "- 1", (high, low)),
            1 => ("i != limit", "+ 1", (low, high)),
            2 => ("i <= limit", "+ 1", (low, high)),
            3 => ("i < limit", "+ 3", (low, high)),
            _ => ("i < limit", "+ 1", (low, high)),
        };
        self.items.push(format!(
            "tor {name} {{ i: {counter}, limit: {counter}, sum: {ty} }}\n| more {{ i: {counter}, sum: {ty} }}\n| over {ty}\n\
             {name} = if({test})\n| then => more {{ i, sum }}\n| else => over sum\n"
        ));
        self.maybe_tap(&name, "| over", ty);
        let mut inside = scope.with(&format!("{round}.i"), counter);
        inside.positions.push(converted((format!("{round}.i"), counter), Int::USIZE));
        let (op, value) = (self.pick(&["+%", "+%", "^", "*% 3 +%"]), self.integer(&inside, ty, 2));
        let steps = if self.chance(40) { self.steps(&inside, 1) } else { Chain::new() };
        let jump = format!("{steps}|> @{label}(i: {round}.i {by}, sum: {round}.sum {op} {value})\n");
        let early = match self.chance(25) {
            true => arm(&format!("| more {round} when {}", self.rare_condition(&inside)), &self.rare_steps(&inside)),
            false => String::new(),
        };
        format!(
            "|> #{label} {name}(i: {first}, limit: {limit}, sum: {})\n{early}{}{}",
            self.literal(ty),
            arm(&format!("| more {round}"), &jump),
            arm(&format!("| over {last}"), &self.absorb(scope, &last, ty)),
        )
    }
}
