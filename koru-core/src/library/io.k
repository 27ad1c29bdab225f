// Standard input and whole files. The print family is written out by the compiler.

[outside|input|lent(line)] pub tor readln {}
| line string
| eof
| failed string

proc readln {
    match koru::__private::input::read_line() {
        Ok(Some(line)) => Outcome::Line(line),
        Ok(None) => Outcome::Eof,
        Err(why) => Outcome::Failed(why),
    }
}

[outside|input|lent(line)] pub tor read-lines {}
! line string
| done usize
| failed string

proc read-lines {
    let mut lines = koru::__private::input::Lines::of_stdin();
    loop {
        match lines.next_line() {
            Ok(Some(text)) => line!(text),
            Ok(None) => break Outcome::Done(lines.count()),
            Err(why) => break Outcome::Failed(why),
        }
    }
}

[outside|input] pub tor read-stdin {}
| ok string<allocated!>
| eof
| failed string

proc read-stdin {
    match koru::__private::input::read_all() {
        Ok(text) if text.is_empty() => Outcome::Eof,
        Ok(text) => Outcome::Ok(text),
        Err(why) => Outcome::Failed(why),
    }
}

[outside] pub tor read-file { path: string }
| ok string<allocated!>
| not-found
| failed string

proc read-file {
    match koru::__private::files::read(path) {
        Ok(Some(text)) => Outcome::Ok(text),
        Ok(None) => Outcome::NotFound,
        Err(why) => Outcome::Failed(why),
    }
}

// A text is counted, so its last holder frees it.
[!] pub tor free { content: string<!allocated> }
free = _
