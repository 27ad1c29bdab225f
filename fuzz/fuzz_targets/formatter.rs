//! Whatever parses can be formatted with its meaning kept, and then stays as it is.
#![no_main]

use std::path::Path;

use koru_cli::failure::Unparsed;
use koru_cli::format;

libfuzzer_sys::fuzz_target!(|text: &str| {
    proc_macro2::extra::invalidate_current_thread_spans();
    for (text, path) in [(text, Path::new("main.k")), (&format!("koru! {{\n{text}\n}}"), Path::new("main.rs"))] {
        match format::file(text, path) {
            Ok(formatted) => assert_eq!(format::file(&formatted, path).unwrap(), formatted),
            Err(error) => assert!(error.is::<Unparsed>(), "{error}"),
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    koru_fuzz::mutate(data, size, most, seed)
});
