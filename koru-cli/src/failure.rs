//! The failures that decide the exit status.

use std::fmt;

/// The program has errors, and they have been printed.
#[derive(Debug)]
pub struct Refused;

/// A file does not parse. This holds its diagnostics, ready to print.
#[derive(Debug)]
pub struct Unparsed(pub String);

/// The command line asks for something that cannot be meant.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the program was refused")
    }
}

impl fmt::Display for Unparsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

impl std::error::Error for Unparsed {}

impl std::error::Error for WrongCall {}
