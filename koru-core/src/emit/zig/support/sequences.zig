//! Indexing, slicing and changing arrays, slices, texts and buffers.

const std = @import("std");
const koru = @import("koru.zig");
const Cx = koru.Cx;
const Error = koru.Error;
const Item = std.meta.Elem;

/// `items` is a slice, or a pointer to an array. Generated code writes through the result only if they are mutable.
pub fn at(cx: *Cx, items: anytype, index: usize) Error!*Item(@TypeOf(items)) {
    if (index >= items.len) {
        cx.report(.index, "", items.len, index, 0);
        return error.Fault;
    }
    return &@as([*]Item(@TypeOf(items)), @constCast(@ptrCast(items.ptr)))[index];
}

pub fn get(cx: *Cx, items: anytype, index: usize) Error!Item(@TypeOf(items)) {
    return (try at(cx, items, index)).*;
}

/// `index`, an integer of any type, as a position below `bound`.
pub fn within(cx: *Cx, index: anytype, bound: usize, message: []const u8) Error!usize {
    return if (index >= 0 and index < bound) @intCast(index) else cx.trap(message);
}

/// Where a store has `handle`, or else the largest `usize`. Both tables are pointers to arrays.
pub fn locate(handle: i64, positions: anytype, handles: anytype) usize {
    const position = positions[@intCast(@as(u64, @bitCast(handle)) % positions.len)];
    return if (position < handles.len and handles[position] == handle) position else std.math.maxInt(usize);
}

/// An item of a buffer that is about to change.
pub fn edit(cx: *Cx, list: anytype, index: usize) Error!*@TypeOf(list.*).Item {
    return at(cx, list.own(cx, 0)[0..list.len], index);
}

/// `whole` is a slice or a `List`. An `end` of null is its length.
pub fn slice(cx: *Cx, whole: anytype, start: usize, end: ?usize) Error!@TypeOf(whole) {
    const last = end orelse whole.len;
    if (start > last or last > whole.len) {
        cx.report(.range, "", whole.len, start, last);
        return error.Fault;
    }
    return narrowed(whole, start, last);
}

/// `whole` is lent text or a `Text`. An `end` of null is its length.
pub fn substring(cx: *Cx, whole: anytype, start: usize, end: ?usize) Error!@TypeOf(whole) {
    const bytes = whole.ptr[0..whole.len];
    const last = end orelse bytes.len;
    if (start > last or !isBoundary(bytes, start) or !isBoundary(bytes, last)) {
        return cx.failWith(.text_range, bytes, start, last);
    }
    return narrowed(whole, start, last);
}

fn isBoundary(bytes: []const u8, index: usize) bool {
    return if (index < bytes.len) bytes[index] & 0xc0 != 0x80 else index == bytes.len;
}

fn narrowed(whole: anytype, start: usize, end: usize) @TypeOf(whole) {
    var part = whole;
    part.ptr += start;
    part.len = end - start;
    return part;
}

/// The caller owns the result.
pub fn concat(cx: *Cx, left: []const u8, right: []const u8) koru.Text {
    var joined: koru.Text = undefined;
    cx.runtime.concat(&joined, left.ptr, left.len, right.ptr, right.len);
    return joined;
}

pub fn push(cx: *Cx, list: anytype, owned: @TypeOf(list.*).Item) void {
    const len = list.len;
    list.own(cx, 1)[len] = owned;
    list.len = len + 1;
    list.block.?.len = len + 1;
}

/// A stable sort of records by their field `key`.
pub fn sort(cx: *Cx, list: anytype, comptime key: []const u8, comptime first: std.math.Order) void {
    const Record = @TypeOf(list.*).Item;
    const comparison = struct {
        fn precedes(_: void, a: Record, b: Record) bool {
            return koru.order(@field(a, key), @field(b, key)) == first;
        }
    };
    std.mem.sort(Record, list.own(cx, 0)[0..list.len], {}, comparison.precedes);
}

/// Sets each item of an array, or of an array of arrays, without a copy of it on the stack.
pub fn fill(cx: *Cx, place: anytype, item: anytype) void {
    if (@TypeOf(place.*) == @TypeOf(item)) {
        place.* = cx.retain(item);
    } else {
        for (place) |*inner| fill(cx, inner, item);
    }
}
