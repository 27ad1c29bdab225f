//! The tors that a kernel calls, and the taps on them.

use koru_core::ir::Int;

use crate::Writer;
use crate::expressions::{Scope, converted};
use crate::flows::{Chain, arm};

impl Writer {
    /// A step that makes `value` count towards what is printed.
    pub fn absorb(&mut self, scope: &Scope, value: &str, from: Int) -> Chain {
        let (field, ty) = self.pick(&scope.fields);
        format!("|> captured {{ {field}: s.{field} +% {} }}\n", converted((value.into(), from), ty))
    }

    pub fn call_of_function(&mut self, scope: &Scope, depth: u32) -> Chain {
        let (name, result, ty) = (self.name("function"), self.name("v"), self.int_type());
        let own = Scope::default().with("x", ty).with("y", ty);
        let is_recursive = self.chance(40);
        let body = if is_recursive { self.recursion(&name, &own, ty) } else { self.formula(&own, ty) };
        let mark = if is_recursive { self.pick(&["", "", "[memo] ", "[memo(off)] "]) } else { "" };
        self.items.push(format!("{mark}tor {name} {{ x: {ty}, y: {ty} }} -> {ty}\n{name} {body}"));
        self.maybe_tap(&name, "| result", ty);
        let invariant = Scope { integers: scope.integers[..3].to_vec(), ..Scope::default() };
        let source = if self.chance(35) { &invariant } else { scope };
        let (x, y) = (self.integer(source, ty, 1), self.integer(source, ty, 0));
        let call = format!("|> {name}(x: {x}{}, y: {y})", if is_recursive { " & 7" } else { "" });
        let mut chain = format!("{call}: {result}\n{}", self.absorb(scope, &result, ty));
        if self.chance(20) {
            let again = self.name("v");
            chain += &format!("{call}: {again}\n{}", self.absorb(scope, &again, ty));
        }
        if self.risk == 0 && self.chance(30) {
            chain += &format!("{call}: _\n");
        }
        if self.chance(40) { chain + &self.steps(&scope.with(&result, ty), depth) } else { chain }
    }

    fn formula(&mut self, own: &Scope, ty: Int) -> String {
        let (first, second) = (self.integer(own, ty, 2), self.integer(own, ty, 2));
        match self.below(4) {
            0 => format!("= if({})\n| then -> {first}\n| else -> {second}\n", self.condition(own, 1)),
            1 => format!("= cond({first})\n| c z when z > y -> z\n| c z when z == 0 -> x\n| c _ -> {second}\n"),
            _ => format!("-> {first}\n"),
        }
    }

    /// `x` is at most 7, and falls.
    fn recursion(&mut self, name: &str, own: &Scope, ty: Int) -> String {
        let (base, next) = (self.integer(own, ty, 1), self.integer(own, ty, 2));
        let plus = if self.dares() { "+" } else { "+%" };
        let deeper = match self.below(5) {
            0 => format!("-> {name}(x: x - 1, y: {next})"),
            1 => format!("|> {name}(y: {next}, x: x - 2): z -> z"),
            2 => format!("|> {name}(x: x - 1, y): z -> z {plus} {next}"),
            3 => format!("|> {name}(x: x - 1, y): z |> {name}(x: x - 2, y): w -> z *% 3 {plus} w"),
            _ => format!("|> {name}(x: x - 1, y: y +% 1): z |> {name}(x: x - 2, y): w -> z {plus} (w ^ x)"),
        };
        format!("= if(x < 2)\n| then -> {base}\n| else {deeper}\n")
    }

    pub fn call_with_branches(&mut self, scope: &Scope, depth: u32) -> Chain {
        let (name, low, pair, ty) = (self.name("sort"), self.name("low"), self.name("pair"), self.int_type());
        let own = Scope::default().with("x", ty);
        let (tests, value) = ([self.condition(&own, 0), self.condition(&own, 1)], self.integer(&own, ty, 1));
        self.items.push(format!(
            "tor {name} {{ x: {ty} }}\n| low {ty}\n| pair {{ p: {ty}, q: {ty} }}\n| ?neither\n{name} = cond(x)\n\
             | c _ when {} => low {value}\n| c z when {} => pair {{ q: z, p: x >> 1 }}\n| c _ => neither\n",
            tests[0], tests[1]
        ));
        self.maybe_tap(&name, "| low", ty);
        let (p, q) = (format!("{pair}.p"), format!("{pair}.q"));
        let arms = [
            arm(&format!("| low {low}"), &self.steps(&scope.with(&low, ty), depth)),
            arm(&format!("| pair {pair}"), &self.steps(&scope.with(&p, ty).with(&q, ty), 0)),
            if self.chance(40) { arm("| neither", &self.write(scope)) } else { String::new() },
        ];
        format!("|> {name}(x: {})\n{}", self.integer(scope, ty, 1), arms.concat())
    }

    /// Observes a branch of the tor that was written last.
    pub fn maybe_tap(&mut self, tor: &str, branch: &str, ty: Int) {
        let is_memoized = self.items.last().is_some_and(|item| item.starts_with("[memo]"));
        if self.clutters() && self.chance(40) && !is_memoized {
            self.has_printing_tap = true;
            self.items.push(format!(
                "{tor} -> *\n{branch} seen when seen % 8 == 1 |> std/io:print(\"<{{{{ seen:d }}}}>\")\n"
            ));
        } else if self.chance(10) {
            let idle = self.name("idle");
            self.items.push(format!(
                "tor {idle} {{ seen: {ty} }}\n{idle} = _\n\n{tor} -> *\n{branch} seen |> {idle}(seen)\n"
            ));
        }
    }
}
