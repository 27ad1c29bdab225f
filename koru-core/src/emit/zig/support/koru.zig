//! What generated Zig needs at run time. Its Rust half is the `zig` module of the `koru` crate.

const boundary = @import("boundary.zig");
const counting = @import("counting.zig");
const numbers = @import("numbers.zig");
const procs = @import("procs.zig");
const sequences = @import("sequences.zig");
const values = @import("values.zig");

/// Nothing unwinds through Zig, so both ways of leaving early are errors, and every `defer` runs.
pub const Error = error{
    /// An arm left the call whose pulse it was answering.
    Abandoned,
    /// Rust holds the cause, and panics once Zig has returned.
    Fault,
};

pub const Text = counting.Text;
pub const List = counting.List;
pub const Handle = counting.Handle;
pub const RustArms = boundary.RustArms;
pub const ErasedArms = boundary.ErasedArms;
pub const ProcCall = procs.ProcCall;

/// Whether the loops that were fitted to vector lanes are worth running.
pub const vectorizes: bool = @import("root").vectorizes;

pub const publish = boundary.publish;
pub const onPanic = procs.onPanic;
pub const text = Text.literal;
pub const cast = numbers.cast;
pub const shl = numbers.wrappingShl;
pub const shr = numbers.wrappingShr;
pub const floats = numbers.floats;
pub const drain = counting.drain;
pub const locate = sequences.locate;
pub const equal = values.equal;
pub const order = values.order;
pub const select = values.select;
pub const ignore = values.ignore;

/// The functions of the Rust runtime, in the order of its own `Runtime`.
pub const Runtime = extern struct {
    allocate: *const fn (size: usize, alignment: usize, zeroed: bool) callconv(.c) [*]u8,
    reallocate: *const fn (memory: [*]u8, size: usize, alignment: usize, new_size: usize) callconv(.c) [*]u8,
    free: *const fn (memory: [*]u8, size: usize, alignment: usize) callconv(.c) void,
    concat: *const fn (out: *Text, left: [*]const u8, left_len: usize, right: [*]const u8, right_len: usize) callconv(.c) void,
    retain_text: *const fn (value: *const Text) callconv(.c) void,
    release_text: *const fn (value: *const Text) callconv(.c) void,
    report: *const fn (cx: *Cx, cause: Cause, message: [*]const u8, len: usize, start: usize, end: usize) callconv(.c) void,
};

pub const Cause = enum(u32) { message, trap, index, range, text_range, proc_panic, proc_error };

/// One call from Rust.
pub const Cx = extern struct {
    runtime: *const Runtime,
    /// Each runs a Rust proc, prints a template or asks a table.
    services: [*]const *const fn (cx: *Cx, wire: [*]u8) callconv(.c) boundary.Status,

    pub const add = numbers.add;
    pub const sub = numbers.sub;
    pub const mul = numbers.mul;
    pub const negate = numbers.negate;
    pub const div = numbers.div;
    pub const rem = numbers.rem;
    pub const divFloor = numbers.divFloor;
    pub const mod = numbers.mod;
    pub const divExact = numbers.divExact;
    pub const shl = numbers.shl;
    pub const shr = numbers.shr;
    pub const fit = numbers.fit;

    pub const at = sequences.at;
    pub const get = sequences.get;
    pub const edit = sequences.edit;
    pub const within = sequences.within;
    pub const slice = sequences.slice;
    pub const substring = sequences.substring;
    pub const concat = sequences.concat;
    pub const push = sequences.push;
    pub const sort = sequences.sort;
    pub const fill = sequences.fill;

    pub const retain = counting.retain;
    pub const release = counting.release;
    pub const replace = counting.replace;
    pub const hold = counting.hold;
    pub const create = counting.create;
    pub const destroy = counting.destroy;

    pub const convert = values.convert;
    pub const unwrap = values.unwrap;
    pub const callRust = boundary.callRust;
    pub const checkText = procs.checkText;

    /// Faults with a message that is a literal.
    pub fn fail(cx: *Cx, message: []const u8) Error {
        return cx.failWith(.message, message, 0, 0);
    }

    /// Flushes standard output and faults.
    pub fn trap(cx: *Cx, message: []const u8) Error {
        return cx.failWith(.trap, message, 0, 0);
    }

    /// Inline, so that the optimizer knows that a fault never comes back into its loop.
    pub inline fn failWith(cx: *Cx, cause: Cause, message: []const u8, start: usize, end: usize) Error {
        cx.report(cause, message.ptr, message.len, start, end);
        return error.Fault;
    }

    pub noinline fn report(cx: *Cx, cause: Cause, message: [*]const u8, len: usize, start: usize, end: usize) void {
        @branchHint(.cold);
        cx.runtime.report(cx, cause, message, len, start, end);
    }
};
