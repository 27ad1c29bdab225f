//! The register code that the fold runs.
//!
//! The macro is built without optimization, where each call into `std` is a real call. So names are resolved to
//! slots once, and the commonest operations carry what they need to run without calling anything.

use crate::ir::{Expr, Format, Op, Sink, TorId, Type, Value};
use crate::source::Span;

use super::failure::Failure;

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// Where each instruction came from.
    pub spans: Vec<Span>,
    /// The instruction that each [`Target`] stands for.
    pub targets: Vec<usize>,
    pub sites: Vec<Site>,
    /// By tor id. A tor has one once some code calls it.
    pub routines: Vec<Option<Routine>>,
}

/// A place to jump to.
#[derive(Clone, Copy)]
pub struct Target(pub usize);

/// A register. Constants and globals lie at the bottom of the stack, and frames above them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub at: usize,
    /// A mask for the frame's base: all ones for a register of the frame, zero for any other.
    pub frame: usize,
    /// It is read once, so its reader takes the value. A reference left behind would make the next write copy a list.
    pub temporary: bool,
}

/// The position in the stack of a slot, seen from the frame at `base`.
macro_rules! position {
    ($slot:expr, $base:expr) => {
        $slot.at + ($base & $slot.frame)
    };
}

pub(super) use position;

#[derive(Clone, Copy)]
pub struct Routine {
    pub entry: Target,
    /// The registers of its frame. The parameters come first.
    pub size: usize,
    /// The effect that carries its elements when it runs as a source.
    pub stream: usize,
}

pub enum Instruction {
    Copy {
        to: Slot,
        from: Slot,
    },
    Apply(Box<Operation>),
    /// Makes a record or an array.
    Pack {
        to: Slot,
        parts: Vec<Slot>,
    },
    Read {
        to: Slot,
        place: Place,
    },
    Write {
        place: Place,
        from: Slot,
    },
    Jump(Target),
    JumpIf {
        condition: Slot,
        is: bool,
        target: Target,
    },
    JumpIfNull {
        value: Slot,
        target: Target,
    },
    /// A jump that counts as a step.
    Repeat(Target),
    /// Takes the first or the last of `start..end` into `item`, or jumps if there is none.
    Next {
        start: Slot,
        end: Slot,
        reverse: bool,
        item: Slot,
        done: Target,
    },
    Call {
        tor: TorId,
        site: usize,
    },
    /// Starts the running tor again, with other arguments.
    TailCall {
        tor: TorId,
        site: usize,
    },
    Fire {
        effect: usize,
        site: usize,
    },
    RunSource {
        source: Slot,
        site: usize,
    },
    Present {
        to: Slot,
        effect: usize,
    },
    /// Ends the running tor or pulse arm.
    Return {
        branch: Option<usize>,
        value: Option<Slot>,
    },
    /// Leaves the running pulse arm for the code that it is written in, and drops the calls between them.
    Abandon,
    /// Goes on abandoning, after the steps that a dropped call runs for that case.
    Unwind,
    Collect {
        place: Place,
        change: Collecting,
    },
    Drain {
        to: Slot,
        place: Place,
    },
    OpenPrint,
    Put {
        value: Slot,
        ty: Type,
        format: Format,
    },
    PrintTo(Sink),
    TextTo(Slot),
    /// The whole body of a tor that the compiler answers, or calls later.
    Bridge(TorId),
    /// Fires an effect of the run-time tor around the evaluated call, later.
    DeferFire {
        effect: usize,
        payload: Option<(Slot, Type)>,
    },
    /// Writes a store or a grid, later. Each index in the place is a stand-in for the next of the registers.
    DeferWrite {
        place: Box<Expr>,
        indices: Vec<Slot>,
        from: Slot,
    },
    Trap(Slot),
    Fail(Box<Failure>),
    /// Ends the evaluation at the stop with this number.
    Stop(usize),
}

/// An operation that evaluates all its operands.
pub struct Operation {
    pub shortcut: Shortcut,
    pub to: Slot,
    /// The operands of the shortcut.
    pub left: Slot,
    pub right: Slot,
    /// The range of an integer result.
    pub min: i128,
    pub max: i128,
    pub op: Op,
    pub inputs: Vec<Slot>,
    /// Stand-ins that tell `ir::apply` the type of each input.
    pub operands: Vec<Expr>,
    pub ty: Type,
}

/// The plain case of an operation on `f64` or on integers of up to 64 bits. Any other case goes to `ir::apply`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    None,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    /// Division and remainder in the kinds that agree with the plain ones where no operand is negative.
    NaturalDiv,
    NaturalRem,
    WrapAdd,
    WrapSub,
    WrapMul,
    Shl {
        bits: u8,
    },
    Shr {
        bits: u8,
    },
    And,
    Or,
    Xor,
    Min,
    Max,
    /// The result for each order of the operands.
    Compare {
        less: bool,
        equal: bool,
        greater: bool,
    },
    Len,
}

/// A register, or a path of fields and elements in it.
pub struct Place {
    pub root: Slot,
    /// Each holds an index. That of a field is a constant.
    pub path: Vec<Slot>,
}

pub enum Collecting {
    Push(Slot),
    Sort { descending: bool, key: Type },
    Intern { key: Slot, number: Slot },
}

/// One call or fire: what goes in, and where each way out leads.
pub struct Site {
    pub span: Span,
    /// The register of the callee that takes each argument.
    pub args: Vec<(usize, Slot)>,
    /// The in-place arguments, which go back when the call ends.
    pub lent: Vec<(usize, Place)>,
    pub pulses: Vec<Option<Landing>>,
    pub arms: Vec<Landing>,
    /// Where an end in no branch leads.
    pub plain: Landing,
    pub abandoned: Option<Target>,
}

/// Where control arrives, and the register that takes the value which it brings.
#[derive(Clone, Copy)]
pub struct Landing {
    pub target: Target,
    pub value: Option<Slot>,
}

impl Slot {
    /// Adds `value` to the constants, which are all of `stack` between evaluations.
    pub fn fixed(stack: &mut Vec<Value>, value: Value) -> Slot {
        stack.push(value);
        Slot { at: stack.len() - 1, frame: 0, temporary: false }
    }

    pub fn of_frame(at: usize) -> Slot {
        Slot { at, frame: usize::MAX, temporary: false }
    }
}
