//! The frame of a program, and the steps of its kernel.

use koru_core::ir::Int;

use crate::expressions::{I32, Scope};
use crate::{Sample, Writer};

/// The length of every sequence: more than the optimizer asks of any loop before it runs its fast version.
pub const LENGTH: u32 = 540;

/// The lines of a chain, each starting with its `|>` or its ending.
pub type Chain = String;

pub fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("    {line}\n")).collect()
}

/// An arm, with its body on the lines below.
pub fn arm(head: &str, body: &str) -> String {
    format!("{head}\n{}", indented(body))
}

impl Writer {
    pub(crate) fn sample(mut self) -> Sample {
        let (a, b) = (self.int_type(), self.int_type());
        let kernel = self.kernel(a, b);
        let trial = self.trial(a, b);
        let calls = (0..4).map(|number| self.call_of_trial(number)).collect();
        let seq = if kernel.contains("std/seq") { "import std/seq\n" } else { "" };
        let declarations = format!("import std/io\n{seq}\n{}\n{kernel}\n{trial}\n", self.items.join("\n"));
        Sample { declarations, calls, has_printing_tap: self.has_printing_tap }
    }

    /// Fills the sequences with small numbers and one large one, and runs the kernel on them.
    fn trial(&mut self, a: Int, b: Int) -> String {
        let (step, large) = (self.pick(&[1, 7, 37]), self.pick(&[101, 127]));
        format!(
            "tor trial {{ n: usize, k: usize, t: i64, spike: usize, cut: usize }}
trial = capture {{ a: [0{a}; {LENGTH}], b: [0{b}; {LENGTH}] }}
! as d |> for(0..{LENGTH})
    ! each i |> captured {{ a[i]: (i * {step} % 53) as {a}, b[i]: (i / 10) as {b} }}
    | done |> captured {{ a[spike]: {large}, b[spike / 2]: 110 }}
| captured d |> kernel(n, k, t, a: &d.a, b: d.b[cut..])
    | hit h |> std/io:print.ln(\"hit {{{{ h:d }}}}\")
    | done |> std/io:print.ln(\"done\")
"
        )
    }

    /// Only the later calls may run off a sequence, so that a fault comes after some output.
    fn call_of_trial(&mut self, number: u32) -> String {
        let is_wild = number >= 2 && self.chance(self.risk * 3);
        let n = match number {
            0 => self.pick(&[0, 1, 2, 5, 17, 33]),
            _ if is_wild => LENGTH - 4 + self.below(8),
            _ => LENGTH - 3 - self.pick(&[0, 1, 20, 270, 440]),
        };
        let k = self.below(9) + u32::from(!is_wild);
        let (t, cut) = (self.pick(&[101, 110, 127, 40, 1000, -1]), if is_wild { self.below(120) } else { 0 });
        format!("trial(n: {n}, k: {k}, t: {t}, spike: {}, cut: {cut})", self.below(LENGTH))
    }

    fn kernel(&mut self, a: Int, b: Int) -> String {
        let fields: Vec<_> = (0..1 + self.below(3)).map(|_| (self.name("f"), self.int_type())).collect();
        let seeds: String = fields.iter().map(|(name, ty)| format!("{name}: {}, ", self.literal(*ty))).collect();
        let scope = Scope {
            integers: vec![("n".into(), Int::USIZE), ("k".into(), Int::USIZE), ("t".into(), Int::I64)],
            sequences: vec![("a".into(), a), ("b".into(), b)],
            counts: vec!["n".into(), "k".into()],
            fields,
            may_exit: true,
            ..Scope::default()
        };
        let loops: String = (0..self.pick(&[1, 1, 1, 2])).map(|_| self.any_loop(&scope)).collect();
        let (array, digest) = match loops.contains("out[") {
            true => (format!(", out: [0i32; {LENGTH}]"), self.digest()),
            false => Default::default(),
        };
        format!(
            "tor kernel {{ n: usize, k: usize, t: i64, a: []{a}, b: []{b} }}\n| hit i64\n| done\n\
             kernel = capture {{ {seeds}real: 0.0[f64], stop: false[bool]{array} }}\n{}=> done\n",
            arm("! as s", &format!("{loops}{}{digest}", print_cell(&scope))),
        )
    }

    fn digest(&mut self) -> Chain {
        self.items.push(
            "tor digest { all: []const i32 } -> i32\ndigest = capture { h: 0[i32] }\n\
             ! as c |> for(all)\n    ! each x |> captured { h: c.h *% 31 +% x }\n| captured c -> c.h\n"
                .into(),
        );
        "|> digest(all: &s.out): sum |> std/io:print.ln(\"{{ sum:d }}\")\n".into()
    }

    /// One to three steps that do not end their chain.
    pub fn steps(&mut self, scope: &Scope, depth: u32) -> Chain {
        (0..self.pick(&[1, 1, 1, 2, 2, 3])).map(|_| self.step(scope, depth)).collect()
    }

    fn step(&mut self, scope: &Scope, depth: u32) -> Chain {
        match self.below(if depth == 0 { 8 } else { 20 }) {
            0..=7 => self.write(scope),
            8..=10 => {
                let then = arm("| then", &self.steps(scope, depth - 1));
                let otherwise = if self.chance(35) { arm("| else", &self.steps(scope, depth - 1)) } else { "".into() };
                format!("|> if({})\n{then}{otherwise}", self.condition(scope, 1))
            }
            11 | 12 => format!("|> if({})\n{}", self.rare_condition(scope), arm("| then", &self.rare_steps(scope))),
            13 => self.new_extreme(scope),
            14 | 15 => self.call_of_function(scope, depth - 1),
            16 => self.call_with_branches(scope, depth - 1),
            17 if scope.loops < 2 && self.clutters() => self.any_loop(scope),
            18 if self.clutters() => format!("|> std/io:print(\"{{{{ {}:d }}}} \")\n", self.leaf(scope).0),
            _ => self.write(scope),
        }
    }

    /// What a scan does on a hit. It may end its chain.
    pub fn rare_steps(&mut self, scope: &Scope) -> Chain {
        match self.below(3) {
            0 if scope.may_exit => format!("=> hit {}\n", self.integer(scope, Int::I64, 1)),
            1 if scope.may_exit => format!("{}=> hit {}\n", print_cell(scope), self.integer(scope, Int::I64, 0)),
            _ => format!("{}|> captured {{ stop: true }}\n", self.write(scope)),
        }
    }

    fn new_extreme(&mut self, scope: &Scope) -> Chain {
        let (best, ty) = self.pick(&scope.fields);
        let (value, order) = (self.integer(scope, ty, 1), self.pick(&["<", ">", ">="]));
        let more = if self.chance(50) { self.write(scope) } else { Chain::new() };
        format!(
            "|> if({value} {order} s.{best})\n{}",
            arm("| then", &format!("|> captured {{ {best}: {value} }}\n{more}"))
        )
    }

    pub fn write(&mut self, scope: &Scope) -> Chain {
        let (field, ty) = self.pick(&scope.fields);
        let (value, wraps) = (self.integer(scope, ty, 2), if self.dares() { "" } else { "%" });
        let entry = match self.below(16) {
            0..=3 => format!("{field}: s.{field} {}{wraps} {value}", self.pick(&["+", "+", "+", "-", "*"])),
            4 => format!("{field}: s.{field} +{wraps} {}", self.pick(&[1, 1, 2])),
            5 => {
                let leaf = self.leaf(scope);
                format!("{field}: s.{field} +{wraps} {}", crate::expressions::converted(leaf, ty))
            }
            6 => format!("{field}: s.{field} +{wraps} @intFromBool({})", self.condition(scope, 1)),
            7 => format!("{field}: s.{field} {} {value}", self.pick(&["^", "|", "&"])),
            8 | 9 => format!("{field}: @{}(s.{field}, {value})", self.pick(&["min", "max"])),
            10 => format!("{field}: {value}"),
            11 | 12 => {
                let mut reading = scope.clone();
                reading.sequences.push(("s.out".into(), I32));
                format!("out[{}]: {}", self.index(scope), self.integer(&reading, I32, 2))
            }
            13 if self.chance(40) => {
                format!("{field}: s.{field} +% {value} % 7 *% 37 +% {} / 3", self.integer(scope, ty, 1))
            }
            13 if self.clutters() => format!("real: s.real + {}", self.real(scope)),
            13 => format!("real: @max(s.real, {})", self.real(scope)),
            14 if self.chance(30) => format!("stop: {}", self.rare_condition(scope)),
            14 if self.clutters() => format!("{field}: s.{field} *% 31 +% {value}"),
            _ => format!("{field}: s.{field} +% {value}"),
        };
        format!("|> captured {{ {entry} }}\n")
    }
}

fn print_cell(scope: &Scope) -> Chain {
    let holes: String = scope.fields.iter().map(|(name, _)| format!("{{{{ s.{name}:d }}}} ")).collect();
    format!("|> std/io:print.ln(\"{holes}{{{{ s.real:f }}}} {{{{ s.stop:any }}}}\")\n")
}
