//! The error index has a page for each code that the compiler can give, and `docs/errors.md` lists them.

use std::collections::BTreeSet;

use koru_cli::index;

use crate::support;

fn codes() -> impl Iterator<Item = &'static str> {
    index::PAGES.iter().filter_map(|(file, _)| file.strip_suffix(".md"))
}

#[test]
fn codes_and_pages_correspond() {
    let folders = ["koru-core/src", "koru-macros/src", "koru-zig/src"];
    let sources: String =
        folders.iter().flat_map(|folder| support::files(folder, "rs")).map(|file| support::read(&file)).collect();
    let given: BTreeSet<&str> = sources.split(['"', ':']).filter(|word| index::is_code(word)).collect();
    let odd: Vec<_> = given.symmetric_difference(&codes().collect()).copied().collect();
    assert!(odd.is_empty(), "a code without a page, or a page without a code: {odd:?}");
}

#[test]
fn each_page_has_a_title_and_a_wrong_and_a_right_example() {
    let is_whole = |code: &&str| {
        let page = index::plain(index::page(code).unwrap());
        // `koru check` cannot show the faults that only a build with Zig finds.
        let is_checked = !["KORU332", "KORU333"].contains(code);
        let captions: &[&str] = if is_checked { &["\nWrong:\n", "\nRight:\n"] } else { &["\nFor example:\n"] };
        page.starts_with(&format!("{code}: ")) && captions.iter().all(|caption| page.contains(caption))
    };
    assert_eq!(codes().filter(|code| !is_whole(code)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_manual_lists_every_page() {
    let row = |code: &str| {
        let title = index::page(code).unwrap().lines().next().unwrap().split_once(": ").unwrap().1;
        format!("| [{code}](../koru-cli/errors/{code}.md) | {} |", title.replace('|', "\\|"))
    };
    let listed = support::read(&support::project().join("docs/errors.md"));
    let missing: Vec<_> = codes().map(row).filter(|row| !listed.contains(row)).collect();
    assert!(missing.is_empty(), "docs/errors.md lacks\n{}", missing.join("\n"));
    assert_eq!(listed.matches("\n| [").count(), codes().count());
}
