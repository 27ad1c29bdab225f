//! The standard library: its modules as Koru text, and its printing for the fold.
//!
//! A proc there calls the runtime, which it names `koru`. These annotations tell the passes about a tor:
//!
//! | Annotation | Meaning |
//! |---|---|
//! | `lent`, `lent(b)` | The text of its result, or of branch `b`, may not leave the arm or chain that binds it. |
//! | `outside` | It uses input, a file or a clock, so a test must mock it. |
//! | `input` | It reads standard input. |
//! | `changes` | It changes or consumes the handle that it is given. |
//! | `diverges` | It never returns. |

mod render;

use std::sync::LazyLock;

pub use render::render;

/// The Koru text of a module such as `std/io`.
pub fn source(module: &str) -> Option<&'static str> {
    static INTEGER_MAP: LazyLock<String> = LazyLock::new(|| map_of("Map_i64_i64", "i64"));
    static STRING_MAP: LazyLock<String> = LazyLock::new(|| map_of("Map_string_i64", "string"));
    match module {
        "std/map" => Some(&INTEGER_MAP),
        "std/string-map" => Some(&STRING_MAP),
        _ => MODULES.iter().find(|(name, _)| *name == module).map(|(_, text)| *text),
    }
}

pub fn module_names() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|(name, _)| *name)
}

fn map_of(handle: &str, key: &str) -> String {
    MAP.replace("MAP", handle).replace("KEY", key)
}

const MAP: &str = include_str!("map.k");

/// Each module and its text. A module without text has only forms, which lowering writes out itself.
const MODULES: &[(&str, &str)] = &[
    ("std/args", include_str!("args.k")),
    ("std/benchmarking", include_str!("benchmarking.k")),
    ("std/build", ""),
    ("std/comptime", include_str!("comptime.k")),
    ("std/control", ""),
    ("std/explain", ""),
    ("std/fmt", include_str!("fmt.k")),
    ("std/fs", include_str!("fs.k")),
    ("std/grid", ""),
    ("std/indexes", include_str!("indexes.k")),
    ("std/io", include_str!("io.k")),
    ("std/list", include_str!("list.k")),
    ("std/map", MAP),
    ("std/panic", include_str!("panic.k")),
    ("std/profiler", include_str!("profiler.k")),
    ("std/seq", ""),
    ("std/set", include_str!("set.k")),
    ("std/store", ""),
    ("std/string", include_str!("string.k")),
    ("std/string-map", MAP),
    ("std/taps", ""),
    ("std/testing", ""),
    ("std/time", include_str!("time.k")),
];

/// The names of the handle types, which are also their names in the runtime.
pub const HANDLES: &[&str] = &["String", "List_i64", "Set_i64", "Map_i64_i64", "Map_string_i64"];
