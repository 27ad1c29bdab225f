//! What the fuzz targets share.

use std::path::Path;

use koru_core::environment::{Backend, Input, Options};
use koru_core::source::Content;
use koru_core::{Compilation, blocks, emit};
use koru_generator::OneFile;

/// Compiles `text` as a file and as a block. Its length picks the back end.
pub fn compile(text: &str) {
    let backend = if text.len().is_multiple_of(2) { Backend::Rust } else { Backend::Zig };
    if let Some(program) = checked(&Input::Program("sample.k".into()), text, backend) {
        let (rust, _) = koru_cli::build::generate(&program, false);
        assert!(text.contains("proc") || syn::parse2::<syn::File>(rust).is_ok(), "the generated Rust does not parse");
    }
    if let Some(block) = block(text).and_then(|block| checked(&block, text, Backend::Rust)) {
        emit::rust::block(&block);
    }
}

/// `text` as the inside of a `koru!`, if Rust can lex it.
pub fn block(text: &str) -> Option<Input> {
    // proc-macro2 would otherwise keep every text that it has ever lexed.
    proc_macro2::extra::invalidate_current_thread_spans();
    let found = blocks::find(&format!("koru! {{\n{text}\n}}"), Path::new("main.rs"), Path::new("")).ok()?;
    Some(found.into_iter().next()?.input)
}

/// Runs every pass, verifying the IR after each. Any diagnostic must point into its source and give advice.
fn checked(input: &Input, text: &str, backend: Backend) -> Option<Compilation> {
    let options = Options { verify: true, backend, ..Options::default() };
    let compilation = koru_core::compile(input, &options, &OneFile(text));
    for fault in &compilation.diagnostics {
        assert!(!fault.help.is_empty(), "{fault:?} does not say what to write");
        if let Content::Text { text, .. } = &compilation.sources.get(fault.span.source).content {
            assert!(text.get(fault.span.range()).is_some(), "{fault:?} points outside its source");
        }
    }
    (!compilation.has_errors() && !compilation.incomplete).then_some(compilation)
}

/// A libFuzzer mutator. Most changes of bytes give a syntax error, so it mostly moves whole words, phrases and lines.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if size == 0 || random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    let class = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    let (mut parts, longest): (Vec<&[u8]>, usize) = match random.u8(..4) {
        0 => (data[..size].split_inclusive(|&byte| byte == b'\n').collect(), 2),
        1 => (data[..size].split_inclusive(|&byte| byte == b' ').collect(), 4),
        _ => (data[..size].chunk_by(|&a, &b| class(a) && class(b)).collect(), 1),
    };
    let [from, to] = [(); 2].map(|()| random.usize(..parts.len()));
    let mut run = |start: usize| start..parts.len().min(start + random.usize(usize::from(longest == 1)..=longest));
    let (copied, replaced) = (run(from), run(to));
    parts.splice(replaced, parts[copied].to_vec());
    let changed = parts.concat();
    let size = changed.len().min(max_size).min(data.len());
    data[..size].copy_from_slice(&changed[..size]);
    size
}
