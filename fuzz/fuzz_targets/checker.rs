//! Any text goes through every pass and an emitter without a panic, as a file and as a block.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| koru_fuzz::compile(text));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    koru_fuzz::mutate(data, size, most, seed)
});
