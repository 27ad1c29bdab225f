// Owned text. It is born a `view`, which can be read; `take` makes it an `instance`, which can also be changed.

pub tor from-page { text: string }
| ok *String<view!>
| err string

[pure] proc from-page { Outcome::Ok(koru::__private::handles::String::copy_of(text)) }

pub tor from-int { n: i64 }
| ok *String<view!>
| err string

[pure] proc from-int { Outcome::Ok(koru::__private::handles::String::from_int(n)) }

pub tor snapshot { s: *String<view|instance> }
| ok *String<view!>
| err string

[pure] proc snapshot { Outcome::Ok(s.snapshot()) }

pub tor substring { s: *String<view|instance>, start: usize, end: usize }
| ok *String<view!>
| err string

[pure] proc substring { s.substring(start, end).map_or_else(Outcome::Err, Outcome::Ok) }

[changes] pub tor take { s: *String<!view> } -> *String<instance!>
take -> s

[changes] pub tor release { s: *String<!instance> } -> *String<view!>
release -> s

[!|changes] pub tor free { s: *String<!view|!instance> }
[pure] proc free { s.free(); }

pub tor len { s: *String<view|instance> } -> usize
[pure] proc len { s.length() }

[lent] pub tor read { s: *String<view|instance> } -> string
[pure] proc read { s.text() }

pub tor parse-int { s: *String<view|instance> }
| ok i64
| err string

[pure] proc parse-int { s.parse_int().map_or_else(Outcome::Err, Outcome::Ok) }

pub tor contains { s: *String<view|instance>, needle: string }
| yes
| no

[pure] proc contains { if s.contains(needle) { Outcome::Yes } else { Outcome::No } }

pub tor index-of { s: *String<view|instance>, needle: string }
| found usize
| not-found

[pure] proc index-of { s.find(needle).map_or(Outcome::NotFound, Outcome::Found) }

[changes] pub tor append { s: *String<instance>, text: string }
| ok
| err string

[pure] proc append {
    s.append(text);
    Outcome::Ok
}

[changes] pub tor append-char { s: *String<instance>, ch: u8 }
| ok
| err string

[pure] proc append-char { s.append_byte(ch).map_or_else(Outcome::Err, |()| Outcome::Ok) }

[changes] pub tor pop-char { s: *String<instance> }
[pure] proc pop-char { s.pop(); }

[changes] pub tor clear { s: *String<instance> }
[pure] proc clear { s.clear(); }

[lent(piece)] pub tor split { s: string, sep: string }
! piece string
| done usize

[pure] proc split {
    let mut count = 0;
    for text in koru::__private::split(s, sep) {
        piece!(text);
        count += 1;
    }
    Outcome::Done(count)
}
