//! A folder of sample files in which to call `koru`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Finished {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `koru` with the arguments that spaces separate.
    pub fn koru(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments))
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut koru = self.tool(env!("CARGO_BIN_EXE_koru"));
        koru.args(arguments.split_whitespace());
        koru
    }

    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut tool = Command::new(program.as_ref());
        tool.current_dir(self.0.path()).stdin(Stdio::null()).env("KORU_CACHE_DIR", crate::support::cache());
        tool.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        tool
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let done = command.output().unwrap();
    let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: done.status.code(), out, err }
}

impl Finished {
    /// Its standard output, if it succeeded and had no complaint.
    #[track_caller]
    pub fn printed(self) -> String {
        assert_eq!((self.status, &*self.err), (Some(0), ""));
        self.out
    }

    /// Checks that it ended with `status`, and that each of `parts` is on standard error.
    #[track_caller]
    pub fn said(self, status: i32, parts: &[&str]) -> Finished {
        assert!(self.status == Some(status) && parts.iter().all(|part| self.err.contains(part)), "{self:#?}");
        self
    }
}
