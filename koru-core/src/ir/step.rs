//! Flows. A local is in scope from the step that declares it to the end of that step's block.

use super::{Expr, LabelId, LocalId, Pattern, TorId};
use crate::source::Span;

pub type Block = Vec<Step>;

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Let {
        local: LocalId,
        value: Expr,
    },
    /// A `let` with a Rust pattern.
    Destructure {
        pattern: Pattern,
        value: Expr,
    },
    /// Writes a local or a global, or a path of fields and indices in one. `value` is evaluated first.
    Set {
        place: Expr,
        value: Expr,
    },
    /// Evaluates and drops.
    Eval(Expr),
    /// Evaluates Rust that must not return.
    Diverge(Expr),
    /// Runs the first case whose condition holds, or else `otherwise`.
    If {
        cases: Vec<Case>,
        otherwise: Block,
    },
    /// A Rust `match`. Only flows that hold Rust have it; other arms become `Let` and `If`.
    Match {
        value: Expr,
        arms: Vec<MatchArm>,
    },
    /// Runs `body` until it runs out or leaves `label`, and goes on as a call does. An inlined call is one of these.
    Scope {
        label: LabelId,
        body: Block,
        then: Then,
    },
    /// Ends the tor, the pulse arm or the scope that has this label: in a branch, with a result, or with neither.
    /// Leaving through a pulse arm abandons the callee.
    Leave {
        label: LabelId,
        branch: Option<usize>,
        value: Option<Expr>,
    },
    /// Declares `vars` and runs `body`. Running out of steps ends the loop.
    Loop {
        label: LabelId,
        vars: Vec<(LocalId, Expr)>,
        body: Block,
    },
    /// Evaluates all values, stores them in those variables of the loop, and runs its body again.
    Again {
        label: LabelId,
        values: Vec<(LocalId, Expr)>,
    },
    For(Box<For>),
    Call(Box<Call>),
    /// Gathers what `body` puts, then hands it to `sink` whole.
    Print {
        sink: Sink,
        body: Block,
    },
    /// Adds a value to the innermost `Print`.
    Put {
        value: Expr,
        format: Format,
    },
    /// Flushes standard output and panics with this text.
    Trap(Expr),
    /// Changes the buffer or table at `place`.
    Collect {
        place: Expr,
        change: Change,
    },
    /// Runs the block compiled for the widest vector unit of this CPU.
    Dispatch(Block),
    Parallel(Box<Parallel>),
    /// Where taps may observe. The tap pass replaces it.
    Transition(Transition),
    /// Steps that the fold runs. What they declare stays in scope after them. `steps` overrides the step limit.
    Comptime {
        body: Block,
        steps: Option<u64>,
    },
    /// In a `Comptime`: a terminal continuation. Evaluation ends on reaching it, and leaves it for run time.
    Residue(Block),
}

#[derive(Clone, Debug)]
pub struct Case {
    pub condition: Expr,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct MatchArm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Block,
}

/// What follows a call or a scope.
#[derive(Clone, Debug, Default)]
pub struct Then {
    /// Takes the result, for the rest of the block. A call that has a result always binds it.
    pub result: Option<LocalId>,
    /// One for each branch, in declared order.
    pub arms: Vec<Arm>,
    /// The callee has branches, but may end in none of them.
    pub may_skip: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Arm {
    /// There exactly when the branch has a payload.
    pub payload: Option<LocalId>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub callee: Callee,
    /// One for each parameter, in the order of evaluation. A fire has its payload, if any, as parameter 0.
    pub args: Vec<Arg>,
    /// One for each effect of the callee; `None` where an optional one is absent.
    pub pulses: Vec<Option<PulseArm>>,
    pub then: Then,
    /// Runs if the call does not return because an arm, its own or one further out, abandons it.
    pub abandoned: Block,
    /// Marked `[parallel]`. The parallel pass checks it; it runs in place.
    pub parallel: bool,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Tor(TorId),
    /// A tor of another block, and the `state` argument that its stores live in.
    Stateful(TorId, Expr),
    /// An effect of the tor whose body this is. An absent one does nothing, and its payload is not evaluated.
    Fire(usize),
    /// Runs a source: no arguments, one plain effect, no ending.
    Source(Expr),
}

#[derive(Clone, Debug)]
pub struct Arg {
    pub param: usize,
    pub value: Expr,
}

/// Leaving `label`, or running out of steps, resumes the callee.
#[derive(Clone, Debug)]
pub struct PulseArm {
    pub label: LabelId,
    pub payload: Option<LocalId>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct For {
    pub item: LocalId,
    pub over: Over,
    pub reverse: bool,
    /// Tested before each element; the loop stops when it is false.
    pub keep: Option<Expr>,
    pub body: Block,
    /// Marked `[parallel]`. The parallel pass checks it and clears the mark.
    pub parallel: bool,
}

#[derive(Clone, Debug)]
pub enum Over {
    /// Two `usize` bounds, evaluated once. The end is excluded.
    Range(Expr, Expr),
    /// An array, slice, text or buffer as it is when the loop starts.
    Items(Expr),
    /// A Rust `IntoIterator`.
    Iterator(Expr),
}

/// Runs `body` and then evaluates `value` for each `index` below `count`, on any thread. Neither writes anything
/// that is declared outside. Declares `results`, a buffer of the values in index order.
#[derive(Clone, Debug)]
pub struct Parallel {
    pub index: LocalId,
    pub count: Expr,
    pub body: Block,
    pub value: Expr,
    pub results: LocalId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Stdout,
    Stderr,
    /// Declares this local, an owned text.
    Text(LocalId),
}

/// How a hole prints its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub style: Style,
    pub padding: Option<Padding>,
    /// Digits after a float's point.
    pub digits: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// A number in decimal, a text, a boolean, or a Rust value through `Display`.
    #[default]
    Plain,
    /// A Rust value through `Debug`.
    Debug,
    Byte,
    LowerHex,
    UpperHex,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Padding {
    pub fill: char,
    pub align: std::fmt::Alignment,
    pub width: usize,
}

#[derive(Clone, Debug)]
pub enum Change {
    Push(Expr),
    /// A stable sort of a buffer of records by their first field. Floats are in IEEE total order.
    Sort {
        descending: bool,
    },
    /// Declares `number` as the number of `key` in a table. A new key takes the table's length.
    Intern {
        key: Expr,
        number: LocalId,
    },
}

/// One outcome or pulse of one call.
#[derive(Clone, Debug)]
pub struct Transition {
    pub source: TorId,
    pub event: Event,
    pub payload: Option<Expr>,
    pub destination: Option<TorId>,
    /// The call is written directly in an observer.
    pub in_observer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Terminal(usize),
    Pulse(usize),
    /// The end of a tor that has no terminals: `result` or `done`.
    Return,
}

impl StepKind {
    pub fn at(self, span: Span) -> Step {
        Step { kind: self, span }
    }
}

impl Step {
    pub fn is_fire(&self) -> bool {
        matches!(&self.kind, StepKind::Call(call) if call.is_fire())
    }

    pub fn bind(local: LocalId, value: Expr) -> Step {
        let span = value.span;
        StepKind::Let { local, value }.at(span)
    }

    pub fn set(place: Expr, value: Expr) -> Step {
        let span = place.span;
        StepKind::Set { place, value }.at(span)
    }

    pub fn branch(condition: Expr, body: Block, otherwise: Block) -> Step {
        let span = condition.span;
        StepKind::If { cases: vec![Case { condition, body }], otherwise }.at(span)
    }

    /// Leaves `label` with no branch and no value.
    pub fn leave(label: LabelId, span: Span) -> Step {
        StepKind::Leave { label, branch: None, value: None }.at(span)
    }

    /// A scope that is left with no branch and no value.
    pub fn scope(label: LabelId, body: Block, span: Span) -> Step {
        StepKind::Scope { label, body, then: Then::default() }.at(span)
    }

    pub fn trap(message: &str, span: Span) -> Step {
        StepKind::Trap(Expr::text(message, span)).at(span)
    }

    pub fn each(item: LocalId, over: Over, body: Block, span: Span) -> Step {
        StepKind::For(Box::new(For { item, over, reverse: false, keep: None, body, parallel: false })).at(span)
    }
}

impl Call {
    /// A call with `args` in parameter order, and no arms yet.
    pub fn new(callee: Callee, args: Vec<Expr>) -> Call {
        let args = args.into_iter().enumerate().map(|(param, value)| Arg { param, value }).collect();
        Call { callee, args, pulses: Vec::new(), then: Then::default(), abandoned: Block::new(), parallel: false }
    }

    pub fn at(self, span: Span) -> Step {
        StepKind::Call(Box::new(self)).at(span)
    }

    pub fn is_fire(&self) -> bool {
        matches!(self.callee, Callee::Fire(_))
    }

    pub fn tor(&self) -> Option<TorId> {
        match self.callee {
            Callee::Tor(tor) | Callee::Stateful(tor, _) => Some(tor),
            Callee::Fire(_) | Callee::Source(_) => None,
        }
    }
}
