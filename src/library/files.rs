//! `std/fs`, and the file half of `std/io`.

use std::fs::{self, File};
use std::io::{BufReader, Error, ErrorKind};
use std::string::ToString;

use super::input::Lines;
use crate::Str;

/// The text of a file, or `None` if there is no such file.
pub fn read(path: &str) -> Result<Option<Str>, Str> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.into())),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(describe(error)),
    }
}

pub fn lines(path: &str) -> Result<Lines<BufReader<File>>, Str> {
    File::open(path).map(|file| Lines::new(BufReader::with_capacity(64 << 10, file))).map_err(describe)
}

pub fn write(path: &str, content: &str) -> Result<(), Str> {
    // The path may name standard output.
    crate::print::flush();
    fs::write(path, content).map_err(describe)
}

fn is_absent(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The payload of `failed`.
pub(super) fn describe(error: Error) -> Str {
    Str::from_static(match error.kind() {
        _ if is_absent(&error) => "File not found",
        ErrorKind::PermissionDenied => "Access denied",
        ErrorKind::IsADirectory => "Path is a directory",
        ErrorKind::InvalidData => "Not valid UTF-8",
        _ => return error.to_string().into(),
    })
}
