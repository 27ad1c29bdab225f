//! Where the tests find the project's files.

pub mod nests;

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files with this extension under a path of the project, in a fixed order.
pub fn files(under: &str, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(project().join(under)).sort_by_file_name().into_iter();
    let paths = paths.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Where `koru` keeps what it builds during the tests.
pub fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}
