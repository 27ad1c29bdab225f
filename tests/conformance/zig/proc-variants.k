// Each back end takes the procs in its own language, and both call those in Rust.
import std/io

tor words { text: string, names: []string }
! word { text: string, at: usize } -> string
! ?gap
| done { joined: string, lengths: [2]usize }
| no-words

proc words|rust {
    let mut joined = String::new();
    for (at, text) in text.split(' ').enumerate().filter(|(_, text)| !text.is_empty()) {
        if at > 0 { gap!(); }
        joined += &word!(text: text, at: at);
    }
    if joined.is_empty() { return Outcome::NoWords; }
    joined += &names[1];
    Outcome::Done(words::Done { lengths: [text.len(), joined.len()], joined: joined.into() })
}

proc words|zig {
    var joined: std.ArrayList(u8) = .empty;
    var pieces = std.mem.splitScalar(u8, text, ' ');
    var at: usize = 0;
    while (pieces.next()) |piece| : (at += 1) {
        if (piece.len == 0) continue;
        if (at > 0) gap();
        try joined.appendSlice(arena, word(.{ .text = piece, .at = at })); // A comment may say word(), or }.
    }
    if (joined.items.len == 0) return .no_words;
    try joined.appendSlice(arena, names[1]);
    return .{ .done = .{ .joined = joined.items, .lengths = .{ text.len, joined.items.len } } };
}

tor shout { text: string } -> string
proc shout|rust { text.to_uppercase().into() }

tor show { text: string }
| fine
| stopped usize
show = words(text, names: ["a", text ++ "!"])
! word w when w.text == "stop" => stopped w.at
! word w -> shout(w.text)
! gap |> print.ln("gap")
| done d |> print.ln("{{ d.joined:s }} {{ d.lengths[0]:d }} {{ d.lengths[1]:d }}") => fine
| no-words |> print.ln("none") => fine

for(["kia ora", "", "do stop here"])
! each text |> show(text)
    | fine |> _
    | stopped at |> print.ln("stopped at {{ at:d }}")
