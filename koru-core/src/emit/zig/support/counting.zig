//! Values that keep memory alive, and the counting of references to them.
//!
//! An expression only borrows. A variable, a result and a slot of a collection each own one reference.

const std = @import("std");
const koru = @import("koru.zig");
const Cx = koru.Cx;

/// The same three words as Rust's `koru::Str`.
pub const Text = extern struct {
    ptr: [*]const u8,
    len: usize,
    /// Null for a literal.
    owner: ?*const anyopaque = null,

    pub fn literal(bytes: []const u8) Text {
        return .{ .ptr = bytes.ptr, .len = bytes.len };
    }

    pub fn items(text: Text) []const u8 {
        return text.ptr[0..text.len];
    }

    fn count(text: Text, cx: *Cx, comptime change: Change) void {
        if (text.owner == null) return;
        if (change == .retain) cx.runtime.retain_text(&text) else cx.runtime.release_text(&text);
    }
};

/// A counted Rust object.
pub const Handle = struct {
    object: *anyopaque,
    kind: *const extern struct {
        retain: *const fn (object: *anyopaque) callconv(.c) void,
        release: *const fn (object: *anyopaque) callconv(.c) void,
    },

    fn count(handle: Handle, _: *Cx, comptime change: Change) void {
        if (change == .retain) handle.kind.retain(handle.object) else handle.kind.release(handle.object);
    }
};

/// A buffer or an owned slice: a view into a block that is copied if it must change while it is shared.
pub fn List(comptime T: type) type {
    return struct {
        ptr: [*]const T = &[0]T{},
        len: usize = 0,
        /// Null for a constant.
        block: ?*Block = null,

        pub const Item = T;
        const Self = @This();
        const Block = struct { references: usize, len: usize, capacity: usize };
        const alignment = @max(@alignOf(Block), @alignOf(T));
        const header = std.mem.alignForward(usize, @sizeOf(Block), alignment);

        pub fn items(list: Self) []const T {
            return list.ptr[0..list.len];
        }

        /// A list that holds its own reference to each of `source`, and has room for `capacity` items.
        pub fn copy(cx: *Cx, source: []const T, capacity: usize) Self {
            const block: *Block = @ptrCast(@alignCast(cx.runtime.allocate(size(capacity), alignment, false)));
            block.* = .{ .references = 1, .len = source.len, .capacity = capacity };
            for (slots(block), source) |*slot, item| slot.* = retain(cx, item);
            return .{ .ptr = slots(block), .len = source.len, .block = block };
        }

        /// The items, now that nobody shares them and `more` fit behind them.
        pub fn own(list: *Self, cx: *Cx, more: usize) [*]T {
            const block = list.block orelse return list.unshare(cx, more);
            if (block.references > 1 or block.len != list.len) return list.unshare(cx, more);
            return if (list.len + more > block.capacity) list.grow(cx, block, more) else slots(block);
        }

        noinline fn unshare(list: *Self, cx: *Cx, more: usize) [*]T {
            replace(cx, list, copy(cx, list.items(), @max(list.len + more, 4)));
            return slots(list.block.?);
        }

        noinline fn grow(list: *Self, cx: *Cx, old: *Block, more: usize) [*]T {
            const capacity = @max(old.capacity *| 2, list.len + more);
            const memory = cx.runtime.reallocate(@ptrCast(old), size(old.capacity), alignment, size(capacity));
            const block: *Block = @ptrCast(@alignCast(memory));
            block.capacity = capacity;
            list.block = block;
            list.ptr = slots(block);
            return slots(block);
        }

        fn size(capacity: usize) usize {
            return header +| capacity *| @sizeOf(T);
        }

        fn slots(block: *Block) [*]T {
            return @ptrCast(@alignCast(@as([*]u8, @ptrCast(block)) + header));
        }

        fn count(list: Self, cx: *Cx, comptime change: Change) void {
            const block = list.block orelse return;
            block.references = if (change == .retain) block.references + 1 else block.references - 1;
            if (change == .retain or block.references > 0) return;
            for (slots(block)[0..block.len]) |*item| release(cx, item);
            cx.runtime.free(@ptrCast(block), size(block.capacity), alignment);
        }
    };
}

const Change = enum { retain, release };

/// Whether `T` is a `Text`, a `Handle` or a `List`. Records declare nothing.
fn countsItself(comptime T: type) bool {
    return @typeInfo(T) == .@"struct" and (T == Text or T == Handle or isList(T));
}

pub fn isList(comptime T: type) bool {
    return @typeInfo(T) == .@"struct" and @hasDecl(T, "Item");
}

/// Whether `T`, or a type that it holds by value, passes `passes`.
pub fn contains(comptime T: type, comptime passes: fn (type) bool) bool {
    @setEvalBranchQuota(1 << 30);
    return passes(T) or switch (@typeInfo(T)) {
        inline .array, .optional => |outer| contains(outer.child, passes),
        .@"struct", .@"union" => T != Text and for (std.meta.fieldNames(T)) |name| {
            if (contains(@FieldType(T, name), passes)) break true;
        } else false,
        else => false,
    };
}

/// Calls `visit` with a pointer to each part of `value.*` whose type passes `passes`.
pub fn each(value: anytype, comptime passes: fn (type) bool, cx: *Cx, comptime visit: anytype) void {
    const T = @TypeOf(value.*);
    if (comptime !contains(T, passes)) return;
    if (comptime passes(T)) return visit(cx, value);
    switch (@typeInfo(T)) {
        .array => for (value) |*item| each(item, passes, cx, visit),
        .optional => if (value.*) |*content| each(content, passes, cx, visit),
        .@"struct" => inline for (comptime std.meta.fieldNames(T)) |name| each(&@field(value, name), passes, cx, visit),
        .@"union" => switch (value.*) {
            inline else => |*payload| each(payload, passes, cx, visit),
        },
        else => comptime unreachable,
    }
}

/// The same value, with one more reference to all that it holds.
pub fn retain(cx: *Cx, value: anytype) @TypeOf(value) {
    each(&value, countsItself, cx, retainOne);
    return value;
}

/// Takes a pointer, since the value may be a large array.
pub fn release(cx: *Cx, value: anytype) void {
    each(value, countsItself, cx, releaseOne);
}

fn retainOne(cx: *Cx, value: anytype) void {
    value.count(cx, .retain);
}

fn releaseOne(cx: *Cx, value: anytype) void {
    value.count(cx, .release);
}

/// Stores a value that the caller owns.
pub fn replace(cx: *Cx, place: anytype, owned: @TypeOf(place.*)) void {
    const old = place.*;
    place.* = owned;
    release(cx, &old);
}

/// Keeps a value that an expression has made in `slot`, so that the rest of the expression can borrow it.
pub fn hold(cx: *Cx, slot: anytype, owned: @TypeOf(slot.*.?)) *const @TypeOf(slot.*.?) {
    replace(cx, slot, owned);
    return &slot.*.?;
}

/// Moves the buffer or table out of `place`.
pub fn drain(place: anytype) @TypeOf(place.*) {
    const full = place.*;
    place.* = if (comptime isList(@TypeOf(full))) .{} else null;
    return full;
}

/// Zeroed memory on the heap, whose pages cost nothing until they are used.
pub fn create(cx: *Cx, comptime T: type) *T {
    return @ptrCast(@alignCast(cx.runtime.allocate(@max(@sizeOf(T), 1), @alignOf(T), true)));
}

pub fn destroy(cx: *Cx, created: anytype) void {
    const T = @TypeOf(created.*);
    release(cx, created);
    cx.runtime.free(@ptrCast(created), @max(@sizeOf(T), 1), @alignOf(T));
}
