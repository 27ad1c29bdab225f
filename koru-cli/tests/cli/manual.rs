//! The pages of the manual lead to one another. The conformance tests compile their examples.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Parser, Tag};

use crate::support;

/// The files of the project that a page links to.
fn links(page: &Path) -> Vec<PathBuf> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) if !dest_url.contains("://") => {
            Some(page.with_file_name(dest_url.split('#').next()?))
        }
        _ => None,
    };
    Parser::new(&support::read(page)).filter_map(target).collect()
}

#[test]
fn every_link_leads_to_a_file() {
    let pages = ["README.md", "docs"].into_iter().flat_map(|path| support::files(path, "md"));
    let broken: Vec<_> = pages.flat_map(|page| links(&page)).filter(|target| !target.exists()).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = support::project().join("docs/README.md");
    let (mut unlisted, listed) = (support::files("docs", "md"), links(&index));
    unlisted.retain(|page| *page != index && !listed.contains(page));
    assert!(unlisted.is_empty(), "{unlisted:#?}");
}
