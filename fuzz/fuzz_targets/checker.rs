//! Any text goes through every pass without a panic, as a file and as a block.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    koru_fuzz::compile_file(text);
    koru_fuzz::block(text).map(|block| koru_fuzz::compile(&block, text));
});
