//! A streaming parser: each line is lent to the caller from one buffer, and the caller decides when to stop.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use koru::koru;

koru! {
    /// Reads lines of the form `LEVEL,text`.
    #[derive(Debug)]
    pub tor read-log<R: BufRead> { mut input: R }
    /// One line. Answer `false` to stop.
    ! row { line: usize, level: &str, text: &str } -> bool
    /// A line that has no level.
    ! ?warning { line: usize, why: String }
    /// The input ended after this many lines.
    | done usize
    /// The caller stopped at this line.
    | stopped usize
    #[from] | failed io::Error

    read-log = { (String::new(), 0) }: (mut buf, mut line)
        |> #next { buf.clear(); line += 1; input.read_line(&mut buf)? }
    | 0 => done line - 1
    | _ |> { buf.trim_end().split_once(',') }
        | some (level, text) |> row(line, level, text)
            | true |> @next
            | false => stopped line
        | none when warning |> warning(line, why: format!("no comma in {buf:?}")) |> @next
        | none |> @next
}

/// Copies the text of each error to `out`, up to the first fatal line. Gives the number of lines read.
///
/// # Errors
/// If reading or writing fails.
pub fn copy_errors(path: &Path, out: &mut impl Write) -> io::Result<usize> {
    koru! {
        read-log(input: BufReader::new(File::open(path)?))
        ! row r when r.level == "ERROR" |> { writeln!(out, "{}", r.text)? } -> true
        ! row r -> r.level != "FATAL"
        ! warning w |> { writeln!(out, "line {}: {}", w.line, w.why)? }
        | done n -> Ok(n)
        | stopped n -> Ok(n)
        | failed e -> Err(e)
    }
}

/// A handler in plain Rust, which stops after so many errors. It has no `warning` method, so no warning is formatted.
pub struct Budget(pub u32);

#[koru::handler]
impl read_log::Handler for Budget {
    fn row(&mut self, row: read_log::Row<'_>) -> bool {
        self.0 -= u32::from(row.level == "ERROR");
        self.0 > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> &'static Path {
        Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/sample.txt"))
    }

    #[test]
    fn errors_and_warnings_are_copied_up_to_the_fatal_line() {
        let mut out = Vec::new();
        assert_eq!(copy_errors(sample(), &mut out).unwrap(), 5);
        assert_eq!(
            String::from_utf8(out).unwrap(),
            "disk full\nline 3: no comma in \"garbled\\n\"\nretry, then give up\n"
        );
    }

    #[test]
    fn a_failed_write_leaves_the_function() {
        let error = copy_errors(sample(), &mut &mut [0; 4][..]).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero);
    }

    #[test]
    fn a_handler_stops_the_parser() {
        let end = read_log(&b"ERROR,a\njunk\nERROR,b\nINFO,c\n"[..], &mut Budget(2));
        assert!(matches!(end, read_log::Outcome::Stopped(3)));
    }

    #[test]
    fn bad_utf8_ends_in_failed() {
        let end = read_log(&b"INFO,a\n\xff\n"[..], &mut Budget(1));
        assert!(matches!(end, read_log::Outcome::Failed(error) if error.kind() == io::ErrorKind::InvalidData));
    }
}
