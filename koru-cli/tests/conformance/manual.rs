//! Makes a case of each Koru example in the manual and the error index. Rust examples of the manual are doctests.

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::cases::{Case, Expected, Mode, Run};
use crate::support;

struct Fence {
    tags: Vec<String>,
    text: String,
    line: usize,
}

/// Writes the examples to files under `scratch`, in a folder for each page.
pub fn examples(scratch: &Path) -> Vec<Case> {
    let pages = ["README.md", "ARCHITECTURE.md", "docs", "koru-cli/errors"];
    let pages = pages.into_iter().filter(|path| support::project().join(path).exists());
    pages.flat_map(|path| support::files(path, "md")).flat_map(|page| examples_of(&page, scratch)).collect()
}

fn examples_of(page: &Path, scratch: &Path) -> Vec<Case> {
    let title = page.file_stem().unwrap().to_str().unwrap();
    let code = Some(title).filter(|title| koru_cli::index::is_code(title));
    let area = format!("{}/{title}", if code.is_some() { "errors" } else { "manual" });
    let fences = fences(&support::read(page));
    let mut cases = Vec::new();
    for (number, fence) in fences.iter().enumerate() {
        let extension = match &*fence.tags[0] {
            "koru" => "k",
            "rust" if code.is_some() => "rs",
            _ => continue,
        };
        let module = fence.tags.iter().find_map(|tag| tag.strip_prefix("file="));
        let path = scratch.join(&area).join(module.map_or(format!("line-{}.{extension}", fence.line), String::from));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &fence.text).unwrap();
        let expected = match fences.get(number + 1).filter(|next| next.has("output")) {
            _ if module.is_some() => continue,
            _ if fence.has("refused") || fence.has("warned") => Expected::Code(Some(code.unwrap_or_default().into())),
            _ if extension == "rs" => Expected::Code(None),
            Some(output) => Expected::Runs(Run { output: output.text.clone().into(), ..Run::default() }),
            None => Expected::Builds,
        };
        let modes = vec![if fence.has("release") {
            Mode::Release
        } else if fence.has("zig") {
            Mode::Zig
        } else {
            Mode::File
        }];
        cases.push(Case { name: format!("{area}:{}", fence.line), path, text: fence.text.clone(), modes, expected });
    }
    cases
}

fn fences(page: &str) -> Vec<Fence> {
    let (mut fences, mut open) = (Vec::new(), None);
    for (event, bytes) in Parser::new(page).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(tags))) => {
                let (tags, line) =
                    (tags.split(',').map(String::from).collect(), page[..bytes.start].lines().count() + 1);
                open = Some(Fence { tags, text: String::new(), line });
            }
            Event::Text(text) => open.iter_mut().for_each(|fence| fence.text += &text),
            Event::End(TagEnd::CodeBlock) => fences.extend(open.take()),
            _ => {}
        }
    }
    fences
}

impl Fence {
    fn has(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }
}
