//! Indexes the lines of a text. The search for line ends is written twice: in Koru, which states what is right, and in
//! Zig, which looks at 32 bytes at once. Rust calls either as it would any other function.

koru::koru! {
    [backend(zig)]

    /// Fires the offset of each `byte` in `text`, and counts them.
    pub tor find-all { text: []u8, byte: u8 }
    ! found usize
    | done usize

    find-all|baseline = capture { count: 0usize }
    ! as seen |> for(0..text.len)
        ! each at when text[at] == byte |> found(at) |> captured { count: seen.count + 1 }
    | captured all => done all.count

    proc find-all|zig {
        const lanes = 32;
        const wanted: @Vector(lanes, u8) = @splat(byte);
        var count: usize = 0;
        var at: usize = 0;
        while (at + lanes <= text.len) : (at += lanes) {
            const block: @Vector(lanes, u8) = text[at..][0..lanes].*;
            var hits: u32 = @bitCast(block == wanted);
            count += @popCount(hits);
            while (hits != 0) : (hits &= hits - 1) found(at + @ctz(hits));
        }
        for (text[at..], at..) |other, offset| {
            if (other != byte) continue;
            count += 1;
            found(offset);
        }
        return .{ .done = count };
    }

    /// [`find_all`] without vectors.
    pub tor find-all-plainly { text: []u8, byte: u8 }
    ! found usize
    | done usize

    find-all-plainly = find-all|baseline(text, byte)
    ! found at |> found(at)
    | done count => done count

    /// Measures the lines of `text`, and stops at the first that is longer than `limit` bytes.
    #[derive(Debug, PartialEq)]
    pub tor survey { text: []u8, limit: usize }
    | fits { lines: usize, longest: usize }
    | too-long { line: usize, start: usize }

    // These arms are compiled into the loop of the Zig proc, so no pulse crosses to Rust.
    survey = capture { lines: 0usize, start: 0usize, longest: 0usize }
    ! as now |> find-all(text, byte: '\n')
        ! found end when end - now.start > limit => too-long { line: now.lines + 1, now.start }
        ! found end |> captured { lines: now.lines + 1, longest: @max(now.longest, end - now.start), start: end + 1 }
        | done |> _
    | captured all |> cond(text.len - all.start)
        | c rest when rest > limit => too-long { line: all.lines + 1, all.start }
        | c rest => fits { lines: all.lines + @intFromBool(rest > 0), longest: @max(all.longest, rest) }
}
