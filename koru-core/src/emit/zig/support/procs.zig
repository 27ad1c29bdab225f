//! Hand-written Zig. It sees plain Zig types, and its panics become Rust's.

const std = @import("std");
const root = @import("root");
const counting = @import("counting.zig");
const koru = @import("koru.zig");
const values = @import("values.zig");
const Cx = koru.Cx;
const Error = koru.Error;
const Text = koru.Text;

/// One run of a proc, or one of its fires. It keeps alive what was converted for it.
pub const ProcCall = struct {
    cx: *Cx,
    memory: std.heap.ArenaAllocator = .init(if (@import("builtin").link_libc) std.heap.c_allocator else std.heap.page_allocator),
    kept: ?*const Kept = null,
    /// All text that Zig has handed over so far is UTF-8.
    valid: bool = true,

    const Kept = struct { earlier: ?*const Kept, value: *const anyopaque, release: *const fn (*Cx, *const anyopaque) void };

    pub fn deinit(call: *ProcCall) void {
        while (call.kept) |kept| : (call.kept = kept.earlier) kept.release(call.cx, kept.value);
        call.memory.deinit();
    }

    /// Takes over `owned`, and lends it back for as long as the call lasts.
    fn hold(call: *ProcCall, owned: anytype) @TypeOf(owned) {
        const Value = @TypeOf(owned);
        const Held = struct {
            kept: Kept,
            value: Value,

            fn release(cx: *Cx, value: *const anyopaque) void {
                cx.release(@as(*const Value, @ptrCast(@alignCast(value))));
            }
        };
        const held = call.memory.allocator().create(Held) catch abort("out of memory");
        held.* = .{ .kept = .{ .earlier = call.kept, .value = &held.value, .release = Held.release }, .value = owned };
        call.kept = &held.kept;
        return owned;
    }

    /// Runs the body of a proc. The caller owns the result.
    pub fn run(call: *ProcCall, comptime Result: type, comptime guarded: bool, comptime body: anytype, arguments: anytype) Error!Result {
        const ending = if (guarded) guard(call.cx, body, arguments) else @call(.auto, body, arguments);
        const result = ending catch |err| return switch (@as(anyerror, err)) {
            error.Abandoned => error.Abandoned,
            error.Fault => error.Fault,
            else => call.cx.failWith(.proc_error, @errorName(err), 0, 0),
        };
        return call.cx.retain(try call.adopt(Result, result));
    }

    /// A Koru value as a proc sees it.
    pub fn show(call: *ProcCall, comptime Plain: type, value: anytype) Plain {
        return values.reshape(Plain, value, call);
    }

    /// A value from a proc as Koru holds it.
    pub fn adopt(call: *ProcCall, comptime To: type, value: anytype) Error!To {
        const adopted = values.reshape(To, value, call);
        return if (call.valid) adopted else call.cx.fail(not_text);
    }

    pub fn keep(_: *ProcCall, value: anytype) @TypeOf(value) {
        return value;
    }

    pub fn sequence(call: *ProcCall, comptime To: type, value: anytype) To {
        const From = @TypeOf(value);
        if (comptime From == Text or counting.isList(From)) {
            return values.reshape(To, call.hold(call.cx.retain(value)).items(), call);
        }
        if (To == Text) {
            call.valid = call.valid and std.unicode.utf8ValidateSlice(value);
            return call.hold(call.cx.concat(if (call.valid) value else "", ""));
        }
        if (comptime counting.isList(To)) {
            return call.hold(To.copy(call.cx, values.reshape([]const To.Item, value, call), value.len));
        }
        const items = call.memory.allocator().alloc(std.meta.Elem(To), value.len) catch abort("out of memory");
        for (items, value) |*slot, item| slot.* = values.reshape(std.meta.Elem(To), item, call);
        return items;
    }
};

const not_text = "a Zig proc gave a string that is not UTF-8";

/// For text that a proc lends to an arm.
pub fn checkText(cx: *Cx, bytes: []const u8) Error!void {
    if (!std.unicode.utf8ValidateSlice(bytes)) return cx.fail(not_text);
}

/// Where a panic on this thread goes. There is one wherever Rust last called Zig, so a jump passes only Zig frames.
const Guard = struct { cx: *Cx, jump: *anyopaque = undefined };

threadlocal var innermost: ?*Guard = null;

/// The two functions of `guard.c`, where the target has `setjmp`.
const Catch = fn (run: *const fn (*anyopaque) callconv(.c) void, argument: *anyopaque, jump: **anyopaque) callconv(.c) void;
const Throw = fn (jump: *anyopaque) callconv(.c) noreturn;

/// Calls `function`, and gives a fault if it panics. No `defer` between the panic and here runs.
pub fn guard(cx: *Cx, comptime function: anytype, arguments: anytype) @TypeOf(@call(.auto, function, arguments)) {
    const prefix = root.guard_prefix orelse return @call(.auto, function, arguments);
    const Job = struct {
        arguments: @TypeOf(arguments),
        result: @TypeOf(@call(.auto, function, arguments)) = error.Fault,

        fn run(erased: *anyopaque) callconv(.c) void {
            const job: *@This() = @ptrCast(@alignCast(erased));
            const result = @call(.auto, function, job.arguments);
            job.result = result;
        }
    };
    var job: Job = .{ .arguments = arguments };
    var own: Guard = .{ .cx = cx };
    const outer = innermost;
    innermost = &own;
    defer innermost = outer;
    @extern(*const Catch, .{ .name = prefix ++ "_catch" })(Job.run, &job, &own.jump);
    return job.result;
}

/// Zig's own handler would bring in its stack tracer, which takes half a minute to compile.
pub fn onPanic(message: []const u8, _: ?usize) noreturn {
    const prefix = root.guard_prefix orelse abort(message);
    const own = innermost orelse abort(message);
    own.cx.report(.proc_panic, message.ptr, message.len, 0, 0);
    @extern(*const Throw, .{ .name = prefix ++ "_throw" })(own.jump);
}

fn abort(message: []const u8) noreturn {
    const os = @import("builtin").os.tag;
    if (os != .windows and os != .freestanding) {
        for ([_][]const u8{ "Zig panicked: ", message, "\n" }) |part| _ = std.c.write(2, part.ptr, part.len);
    }
    @trap();
}
