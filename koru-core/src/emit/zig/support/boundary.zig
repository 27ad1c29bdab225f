//! Calls from Rust to Zig and from Zig to Rust. Arguments go in a wire, and the result comes back in the same one.

const root = @import("root");
const koru = @import("koru.zig");
const procs = @import("procs.zig");
const wires = @import("wire.zig");
const Cx = koru.Cx;
const Error = koru.Error;
const Wire = wires.Wire;

pub const Status = enum(u32) {
    done,
    abandoned,
    fault,

    fn of(result: Error!void) Status {
        return if (result) .done else |err| if (err == error.Abandoned) .abandoned else .fault;
    }

    fn check(status: Status) Error!void {
        if (status == .done) return;
        return if (status == .abandoned) error.Abandoned else error.Fault;
    }
};

pub const Entry = struct {
    /// A panic in a Zig proc comes back here.
    guarded: bool = false,
    /// It has a copy in the object of each vector unit.
    dispatched: bool = false,
};

const EntryFunction = fn (cx: *Cx, vector_unit: u8, wire: [*]u8) callconv(.c) Status;

/// Exports `function`, whose parameters after the `*Cx` have the types in the tuple `Arguments`.
pub fn publish(comptime symbol: []const u8, comptime function: anytype, comptime Arguments: type, comptime entry: Entry) void {
    const exported = struct {
        fn enter(cx: *Cx, vector_unit: u8, wire: [*]u8) callconv(.c) Status {
            inline for (if (entry.dispatched) root.wider_objects else .{}) |wider| {
                const copy = @extern(*const EntryFunction, .{ .name = symbol ++ wider.suffix });
                if (vector_unit == wider.vector_unit) return copy(cx, vector_unit, wire);
            }
            return answer(cx, wire, Arguments, entry.guarded, function, .{cx});
        }
    };
    if (entry.dispatched or root.suffix.len == 0) @export(&exported.enter, .{ .name = symbol ++ root.suffix });
}

/// Calls `function` with `first` and then the arguments in `bytes`, and puts its result there.
inline fn answer(cx: *Cx, bytes: [*]u8, comptime Arguments: type, comptime guarded: bool, comptime function: anytype, first: anytype) Status {
    var reader: Wire = .{ .cx = cx, .next = bytes };
    const arguments = reader.take(Arguments);
    defer wires.dispose(cx, &arguments);
    const all = first ++ arguments;
    const ending = if (guarded) procs.guard(cx, function, all) else @call(.auto, function, all);
    const result = if (@typeInfo(@TypeOf(ending)) == .error_union) ending catch |err| return Status.of(err) else ending;
    defer cx.release(&result);
    var writer: Wire = .{ .cx = cx, .next = bytes };
    writer.put(result);
    return .done;
}

/// Runs a service of the Rust side. The caller owns the result.
pub fn callRust(cx: *Cx, comptime Result: type, service: u32, arguments: anytype) Error!Result {
    return ask(cx, Result, cx.services[service], .{cx}, arguments);
}

inline fn ask(cx: *Cx, comptime Result: type, function: anytype, first: anytype, arguments: anytype) Error!Result {
    @setRuntimeSafety(false);
    var bytes: [@max(wires.largest(@TypeOf(arguments)), wires.largest(Result), 1)]u8 align(8) = undefined;
    var writer: Wire = .{ .cx = cx, .next = &bytes };
    writer.put(arguments);
    try @call(.auto, function, first ++ .{@as([*]u8, &bytes)}).check();
    var reader: Wire = .{ .cx = cx, .next = &bytes };
    return reader.take(Result);
}

/// Arms that are on the other side of the boundary from the tor that fires them.
pub const RustArms = struct {
    context: *const anyopaque,
    run: *const fn (context: *const anyopaque, cx: *Cx, effect: u32, wire: [*]u8) callconv(.c) Status,

    pub fn fire(arms: RustArms, cx: *Cx, comptime Resume: type, effect: u32, payload: anytype) Error!Resume {
        return ask(cx, Resume, arms.run, .{ arms.context, cx, effect }, payload);
    }

    /// Lends `arms.*` to a Rust proc. `effects` has the name of each method, and the type of its payload.
    pub fn lend(arms: anytype, comptime guarded: bool, comptime effects: anytype) RustArms {
        const Arms = @TypeOf(arms.*);
        const lent = struct {
            fn run(context: *const anyopaque, cx: *Cx, fired: u32, wire: [*]u8) callconv(.c) Status {
                const own: *const Arms = @ptrCast(@alignCast(context));
                inline for (effects, 0..) |effect, number| {
                    if (fired == number) return answer(cx, wire, struct { effect[1] }, guarded, @field(Arms, effect[0]), .{ own.*, cx });
                }
                unreachable;
            }
        };
        return .{ .context = @ptrCast(arms), .run = lent.run };
    }
};

/// Arms whose type is forgotten, so that a tor that wraps its arms at each recursive call compiles to finite code.
pub const ErasedArms = struct {
    context: *const anyopaque,
    run: *const fn (context: *const anyopaque, cx: *Cx, effect: u32, payload: *const anyopaque, result: *anyopaque) Error!void,

    pub fn fire(arms: ErasedArms, cx: *Cx, comptime Resume: type, effect: u32, payload: anytype) Error!Resume {
        var result: Resume = undefined;
        try arms.run(arms.context, cx, effect, @ptrCast(&payload), @ptrCast(&result));
        return result;
    }

    /// `effects` is as for `RustArms.lend`.
    pub fn lend(arms: anytype, comptime effects: anytype) ErasedArms {
        const Arms = @TypeOf(arms.*);
        const lent = struct {
            fn run(context: *const anyopaque, cx: *Cx, fired: u32, payload: *const anyopaque, result: *anyopaque) Error!void {
                const own: *const Arms = @ptrCast(@alignCast(context));
                inline for (effects, 0..) |effect, number| {
                    if (fired == number) {
                        const value = try @field(Arms, effect[0])(own.*, cx, @as(*const effect[1], @ptrCast(@alignCast(payload))).*);
                        @as(*@TypeOf(value), @ptrCast(@alignCast(result))).* = value;
                    }
                }
            }
        };
        return .{ .context = @ptrCast(arms), .run = lent.run };
    }
};
