//! `koru test`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::session::Settings;

pub fn test(_file: &Path, _settings: &Settings) -> Result<ExitCode> {
    bail!("`koru test` is not implemented")
}
