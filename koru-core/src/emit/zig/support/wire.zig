//! How values cross between Zig and Rust: packed one after another, each owning what it holds.
//!
//! | Value | Bytes |
//! |---|---|
//! | number, boolean, pointer, `Text` | as in memory |
//! | array, record | each item or field |
//! | optional | a boolean, then the content if there is any |
//! | outcome | the branch's number as a `u32`, then its payload |
//! | slice of items that both languages lay out alike | its address and length |
//! | any other slice, and a `List` | the address and size of its packed items, which the reader frees, and its length |

const std = @import("std");
const counting = @import("counting.zig");
const koru = @import("koru.zig");
const Cx = koru.Cx;

pub const Wire = struct {
    cx: *Cx,
    next: [*]u8,

    pub fn put(wire: *Wire, value: anytype) void {
        const T = @TypeOf(value);
        if (T == koru.Text or T == koru.Handle) _ = wire.cx.retain(value);
        if (T == bool) return wire.put(@as(u8, @intFromBool(value)));
        if (comptime counting.isList(T)) return wire.putPacked(value.items());
        if (comptime isPacked(T)) return wire.putPacked(value);
        if (comptime isSlice(T)) return wire.put(.{ @intFromPtr(value.ptr), value.len });
        if (comptime isWhole(T)) {
            @as(*align(1) T, @ptrCast(wire.next)).* = value;
            wire.next += @sizeOf(T);
            return;
        }
        switch (@typeInfo(T)) {
            .array => for (&value) |*item| wire.put(item.*),
            .@"struct" => inline for (comptime std.meta.fieldNames(T)) |name| wire.put(@field(value, name)),
            .optional => {
                wire.put(value != null);
                if (value) |content| wire.put(content);
            },
            .@"union" => switch (value) {
                inline else => |payload, tag| {
                    wire.put(@as(u32, @intFromEnum(tag)));
                    wire.put(payload);
                },
            },
            else => comptime std.debug.assert(T == void),
        }
    }

    pub fn take(wire: *Wire, comptime T: type) T {
        if (T == bool) return wire.take(u8) != 0;
        if (comptime counting.isList(T)) {
            const items = wire.takePacked(T.Item);
            defer disposeItems(wire.cx, &items);
            return .copy(wire.cx, items, items.len);
        }
        if (comptime isPacked(T)) return wire.takePacked(std.meta.Elem(T));
        if (comptime isSlice(T)) return wire.take([*]const std.meta.Elem(T))[0..wire.take(usize)];
        if (comptime isWhole(T)) {
            defer wire.next += @sizeOf(T);
            return @as(*align(1) const T, @ptrCast(wire.next)).*;
        }
        var value: T = undefined;
        switch (@typeInfo(T)) {
            .array => |array| for (&value) |*item| {
                item.* = wire.take(array.child);
            },
            .@"struct" => inline for (comptime std.meta.fieldNames(T)) |name| {
                @field(value, name) = wire.take(@FieldType(T, name));
            },
            .optional => |optional| return if (wire.take(bool)) wire.take(optional.child) else null,
            .@"union" => switch (@as(std.meta.Tag(T), @enumFromInt(wire.take(u32)))) {
                inline else => |tag| return @unionInit(T, @tagName(tag), wire.take(@FieldType(T, @tagName(tag)))),
            },
            else => comptime std.debug.assert(T == void),
        }
        return (&value).*;
    }

    fn putPacked(wire: *Wire, items: anytype) void {
        const size = items.len *| largest(std.meta.Elem(@TypeOf(items))) +| 1;
        var inner: Wire = .{ .cx = wire.cx, .next = wire.cx.runtime.allocate(size, 1, false) };
        wire.put(.{ inner.next, size, items.len });
        for (items) |item| inner.put(item);
    }

    fn takePacked(wire: *Wire, comptime Item: type) []const Item {
        const memory, const size, const len = wire.take(struct { [*]u8, usize, usize });
        defer wire.cx.runtime.free(memory, size, 1);
        var inner: Wire = .{ .cx = wire.cx, .next = memory };
        const copy = wire.cx.runtime.allocate(len *| @sizeOf(Item) +| 1, @alignOf(Item), false);
        const items = @as([*]Item, @ptrCast(@alignCast(copy)))[0..len];
        for (items) |*item| item.* = inner.take(Item);
        return items;
    }
};

/// Releases a value that was taken from a wire, and frees the slices that were unpacked for it.
pub fn dispose(cx: *Cx, value: anytype) void {
    cx.release(value);
    counting.each(value, isPacked, cx, disposeItems);
}

fn disposeItems(cx: *Cx, items: anytype) void {
    const Item = std.meta.Elem(@TypeOf(items.*));
    for (items.*) |*item| dispose(cx, item);
    cx.runtime.free(@ptrCast(@constCast(items.ptr)), items.len * @sizeOf(Item) + 1, @alignOf(Item));
}

/// The most bytes that a `T` takes on a wire.
pub fn largest(comptime T: type) comptime_int {
    @setEvalBranchQuota(1 << 30);
    if (isSlice(T) or counting.isList(T)) return 3 * @sizeOf(usize);
    if (isWhole(T)) return @sizeOf(T);
    var size = 0;
    switch (@typeInfo(T)) {
        .array => |array| size = array.len * largest(array.child),
        .optional => |optional| size = 1 + largest(optional.child),
        .@"struct" => for (std.meta.fieldNames(T)) |name| {
            size += largest(@FieldType(T, name));
        },
        .@"union" => for (std.meta.fieldNames(T)) |name| {
            size = @max(size, @sizeOf(u32) + largest(@FieldType(T, name)));
        },
        else => {},
    }
    return size;
}

fn isWhole(comptime T: type) bool {
    return switch (@typeInfo(T)) {
        .int, .float, .bool, .pointer => true,
        else => T == koru.Text,
    };
}

fn isSlice(comptime T: type) bool {
    return @typeInfo(T) == .pointer and @typeInfo(T).pointer.size == .slice;
}

fn isPacked(comptime T: type) bool {
    return isSlice(T) and counting.contains(std.meta.Elem(T), differsInRust);
}

/// A record that Rust lays out alike is declared `extern`.
fn differsInRust(comptime T: type) bool {
    if ((T == i128 or T == u128) and @sizeOf(usize) < 8) {
        @compileError("a slice of 128-bit integers cannot pass between Rust and Zig on a 32-bit target");
    }
    return switch (@typeInfo(T)) {
        .@"struct" => |record| record.layout != .@"extern",
        .optional => true,
        else => isSlice(T),
    };
}
