//! Comparing and converting values of any Koru type.

const std = @import("std");
const counting = @import("counting.zig");
const koru = @import("koru.zig");
const Cx = koru.Cx;
const Text = koru.Text;

/// Numbers, booleans, texts of either hold, or optionals of these.
pub fn equal(a: anytype, b: anytype) bool {
    if (@typeInfo(@TypeOf(a)) == .optional) return if (a) |content| equal(b, content) else isNull(b);
    if (@typeInfo(@TypeOf(b)) == .optional) return equal(b, a);
    return if (comptime isText(@TypeOf(a))) std.mem.eql(u8, a.ptr[0..a.len], b.ptr[0..b.len]) else a == b;
}

fn isNull(value: anytype) bool {
    return @typeInfo(@TypeOf(value)) == .optional and value == null;
}

fn isText(comptime T: type) bool {
    return T == Text or T == []const u8;
}

/// Texts order by their bytes, and floats in IEEE total order.
pub fn order(a: anytype, b: anytype) std.math.Order {
    if (comptime isText(@TypeOf(a))) return std.mem.order(u8, a.ptr[0..a.len], b.ptr[0..b.len]);
    return std.math.order(rank(a), rank(b));
}

fn rank(value: anytype) Rank(@TypeOf(value)) {
    const T = @TypeOf(value);
    if (T == bool) return @intFromBool(value);
    if (@typeInfo(T) == .int) return value;
    const bits: Rank(T) = @bitCast(value);
    return if (bits < 0) bits ^ std.math.maxInt(Rank(T)) else bits;
}

fn Rank(comptime T: type) type {
    return switch (T) {
        bool => u1,
        f32 => i32,
        f64 => i64,
        else => T,
    };
}

/// Both values are computed first, so there is no branch to take.
pub fn select(comptime T: type, condition: bool, a: T, b: T) T {
    if (condition) {
        @branchHint(.unpredictable);
        return a;
    }
    return b;
}

/// Drops a value that was computed only for its faults.
pub fn ignore(_: anytype) void {}

pub fn unwrap(cx: *Cx, optional: anytype) koru.Error!@TypeOf(optional.?) {
    return optional orelse cx.fail("`.?` was used on null");
}

/// The same Koru value in another representation. The caller owns the result.
pub fn convert(cx: *Cx, comptime To: type, value: anytype) To {
    return reshape(To, value, Owner{ .cx = cx });
}

const Owner = struct {
    cx: *Cx,

    fn keep(owner: Owner, value: anytype) @TypeOf(value) {
        return owner.cx.retain(value);
    }

    fn sequence(owner: Owner, comptime To: type, value: anytype) To {
        const items = if (@typeInfo(@TypeOf(value)) == .array) &value else value.ptr[0..value.len];
        if (To == Text) return owner.cx.concat(items, "");
        if (comptime !counting.isList(To)) return items;
        if (To.Item == std.meta.Elem(@TypeOf(items))) return To.copy(owner.cx, items, items.len);
        var list: To = .{};
        for (items) |item| owner.cx.push(&list, reshape(To.Item, item, owner));
        return list;
    }
};

/// Rebuilds `value` as a `To`, matching fields and branches by name. `keeper` decides who owns the parts that stay
/// as they are, and converts the texts and slices that do not.
pub fn reshape(comptime To: type, value: anytype, keeper: anytype) To {
    const From = @TypeOf(value);
    if (From == To) return keeper.keep(value);
    if (comptime To == Text or counting.isList(To)) return keeper.sequence(To, value);
    var reshaped: To = undefined;
    switch (@typeInfo(To)) {
        .pointer => return keeper.sequence(To, value),
        .optional => |optional| {
            const content = if (@typeInfo(From) == .optional) value orelse return null else value;
            return reshape(optional.child, content, keeper);
        },
        .array => |array| for (&reshaped, value) |*slot, item| {
            slot.* = reshape(array.child, item, keeper);
        },
        .@"struct" => inline for (comptime std.meta.fieldNames(To)) |name| {
            @field(reshaped, name) = reshape(@FieldType(To, name), @field(value, name), keeper);
        },
        .@"union" => switch (value) {
            inline else => |payload, tag| {
                return @unionInit(To, @tagName(tag), reshape(@FieldType(To, @tagName(tag)), payload, keeper));
            },
        },
        else => return value,
    }
    return reshaped;
}
