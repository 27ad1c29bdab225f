//! One function of an ordinary crate, with its body in Koru. Its callers cannot tell.

use std::env;
use std::num::ParseIntError;

/// Why a setting was refused.
#[derive(Debug, PartialEq)]
pub enum ConfigError {
    /// Port 0 asks the system to choose.
    Reserved,
    /// The variable that it names is not set.
    Variable(env::VarError),
    /// It is not a number that fits.
    Number(ParseIntError),
}

impl From<env::VarError> for ConfigError {
    fn from(error: env::VarError) -> Self {
        ConfigError::Variable(error)
    }
}

impl From<ParseIntError> for ConfigError {
    fn from(error: ParseIntError) -> Self {
        ConfigError::Number(error)
    }
}

/// Reads `8080`, or `env:NAME` for the port in a variable.
///
/// # Errors
/// If that gives no usable port.
pub fn parse_port(s: &str) -> Result<u16, ConfigError> {
    koru::koru! {
        { s.strip_prefix("env:") }
        | some name |> { env::var(name)? }: v -> Ok(v.parse()?)
        | none |> { s.trim().parse::<u16>() }
            | ok 0 -> Err(ConfigError::Reserved)
            | ok p -> Ok(p)
            | err e -> Err(e.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_path_gives_its_value() {
        assert_eq!(parse_port(" 8080 "), Ok(8080));
        assert_eq!(parse_port("0"), Err(ConfigError::Reserved));
        assert!(matches!(parse_port("70000"), Err(ConfigError::Number(_))));
        assert_eq!(parse_port("env:CARGO_PKG_VERSION_MAJOR"), Ok(0));
        assert!(matches!(parse_port("env:CARGO_PKG_NAME"), Err(ConfigError::Number(_))));
        assert_eq!(parse_port("env:KORU_EXAMPLE_UNSET"), Err(ConfigError::Variable(env::VarError::NotPresent)));
    }
}
