//! Arithmetic with Rust's results and Rust's messages. None of it relies on Zig's own safety checks.

const std = @import("std");
const koru = @import("koru.zig");
const Cx = koru.Cx;
const Error = koru.Error;

pub fn add(cx: *Cx, comptime T: type, a: T, b: T) Error!T {
    const sum, const overflow = @addWithOverflow(a, b);
    return if (overflow == 0) sum else cx.fail("attempt to add with overflow");
}

pub fn sub(cx: *Cx, comptime T: type, a: T, b: T) Error!T {
    const difference, const overflow = @subWithOverflow(a, b);
    return if (overflow == 0) difference else cx.fail("attempt to subtract with overflow");
}

pub fn mul(cx: *Cx, comptime T: type, a: T, b: T) Error!T {
    const product, const overflow = @mulWithOverflow(a, b);
    return if (overflow == 0) product else cx.fail("attempt to multiply with overflow");
}

pub fn negate(cx: *Cx, comptime T: type, a: T) Error!T {
    const negated, const overflow = @subWithOverflow(@as(T, 0), a);
    return if (overflow == 0) negated else cx.fail("attempt to negate with overflow");
}

/// The smallest integer over -1 overflows only if `checked`.
pub fn div(cx: *Cx, comptime T: type, a: T, b: T, comptime checked: bool) Error!T {
    if (b == 0) return cx.fail("attempt to divide by zero");
    if (b == -1) return if (checked) negate(cx, T, a) else 0 -% a;
    return @divTrunc(a, b);
}

pub fn rem(cx: *Cx, comptime T: type, a: T, b: T) Error!T {
    if (b == 0) return cx.fail("attempt to calculate the remainder with a divisor of zero");
    return if (b == -1) 0 else @rem(a, b);
}

pub fn divFloor(cx: *Cx, comptime T: type, a: T, b: T, comptime checked: bool) Error!T {
    const quotient = try div(cx, T, a, b, checked);
    return quotient -% @intFromBool(quotient *% b != a and (a < 0) != (b < 0));
}

pub fn mod(cx: *Cx, comptime T: type, a: T, b: T) Error!T {
    const remainder = try rem(cx, T, a, b);
    return if (remainder != 0 and (a < 0) != (b < 0)) remainder +% b else remainder;
}

pub fn divExact(cx: *Cx, comptime T: type, a: T, b: T, comptime checked: bool) Error!T {
    return if (try rem(cx, T, a, b) == 0) div(cx, T, a, b, checked) else cx.fail("the exact division leaves a remainder");
}

pub fn shl(cx: *Cx, comptime T: type, a: T, count: anytype) Error!T {
    if (count < 0 or count >= @bitSizeOf(T)) return cx.fail("attempt to shift left with overflow");
    return wrappingShl(T, a, count);
}

pub fn shr(cx: *Cx, comptime T: type, a: T, count: anytype) Error!T {
    if (count < 0 or count >= @bitSizeOf(T)) return cx.fail("attempt to shift right with overflow");
    return wrappingShr(T, a, count);
}

pub fn wrappingShl(comptime T: type, a: T, count: anytype) T {
    return a << @truncate(cast(u8, count));
}

pub fn wrappingShr(comptime T: type, a: T, count: anytype) T {
    return a >> @truncate(cast(u8, count));
}

/// Rust's `as`.
pub fn cast(comptime To: type, value: anytype) To {
    const From = @TypeOf(value);
    if (From == bool) return cast(To, @as(u8, @intFromBool(value)));
    if (@typeInfo(To) == .float) return if (@typeInfo(From) == .float) @floatCast(value) else @floatFromInt(value);
    if (@typeInfo(From) == .float) {
        if (holds(To, value)) return @intFromFloat(value);
        return if (value > 0) std.math.maxInt(To) else if (value < 0) std.math.minInt(To) else 0;
    }
    const bits: u128 = if (@typeInfo(From).int.signedness == .signed) @bitCast(@as(i128, value)) else value;
    return if (@typeInfo(To).int.signedness == .signed) @truncate(@as(i128, @bitCast(bits))) else @truncate(bits);
}

/// `@intCast` and `@intFromFloat`.
pub fn fit(cx: *Cx, comptime To: type, value: anytype) Error!To {
    return if (holds(To, value)) cast(To, value) else cx.fail("the value does not fit the type that it is cast to");
}

fn holds(comptime Int: type, value: anytype) bool {
    if (@typeInfo(@TypeOf(value)) == .int) return value >= std.math.minInt(Int) and value <= std.math.maxInt(Int);
    // Both limits are powers of two, or zero, so an `f64` has them exactly.
    const lowest: f64 = @floatFromInt(std.math.minInt(Int));
    const above: f64 = @floatFromInt(std.math.maxInt(Int) + 1);
    return @trunc(@as(f64, value)) >= lowest and @as(f64, value) < above;
}

/// Zig refuses a divisor that it knows to be zero, unless a function hides it.
pub const floats = struct {
    pub fn div(comptime T: type, a: T, b: T) T {
        return a / b;
    }

    pub fn rem(comptime T: type, a: T, b: T) T {
        @setRuntimeSafety(false);
        return @rem(a, b);
    }

    pub fn divFloor(comptime T: type, a: T, b: T) T {
        return @floor(a / b);
    }

    pub fn mod(comptime T: type, a: T, b: T) T {
        const remainder = floats.rem(T, a, b);
        return if (remainder != 0 and (a < 0) != (b < 0)) remainder + b else remainder;
    }
};
