//! The error index: one page in `errors/` for each code.

/// Each page, by its file name.
pub const PAGES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/errors.rs"));

/// Whether `word` is `KORU`, `PARSE` or `TYPE`, and three digits.
pub fn is_code(word: &str) -> bool {
    let digits = ["KORU", "PARSE", "TYPE"].iter().find_map(|family| word.strip_prefix(family));
    digits.is_some_and(|digits| digits.len() == 3 && digits.bytes().all(|digit| digit.is_ascii_digit()))
}

pub fn page(code: &str) -> Option<&'static str> {
    PAGES.iter().find(|(file, _)| file.strip_suffix(".md") == Some(code)).map(|(_, page)| *page)
}

/// A page for the terminal: each example is indented under a line that says what it is.
pub fn plain(page: &str) -> String {
    let mut text = String::new();
    let mut in_example = false;
    for line in page.trim_start_matches("# ").lines() {
        if let Some(tags) = line.strip_prefix("```") {
            in_example = !in_example;
            text.extend(in_example.then(|| format!("{}:\n\n", caption(tags))));
        } else {
            text.extend([if in_example && !line.is_empty() { "    " } else { "" }, line, "\n"]);
        }
    }
    text
}

fn caption(tags: &str) -> String {
    match tags.split_once("file=") {
        Some((_, file)) => format!("In {file}"),
        None if tags.contains("refused") || tags.contains("warned") => "Wrong".into(),
        None if tags == "output" => "It prints".into(),
        None if tags.starts_with("koru") || tags.starts_with("rust") => "Right".into(),
        None => "For example".into(),
    }
}
