// Files, by paths relative to the working directory.

[outside|lent(line)] pub tor read-lines { path: string }
! line string
| done usize
| failed string

proc read-lines {
    match koru::__private::files::lines(path) {
        Ok(mut lines) => loop {
            match lines.next_line() {
                Ok(Some(text)) => line!(text),
                Ok(None) => break Outcome::Done(lines.count()),
                Err(why) => break Outcome::Failed(why),
            }
        },
        Err(why) => Outcome::Failed(why),
    }
}

[outside] pub tor write-file { path: string, content: string }
| written
| failed string

proc write-file {
    koru::__private::files::write(path, content).map_or_else(Outcome::Failed, |()| Outcome::Written)
}
