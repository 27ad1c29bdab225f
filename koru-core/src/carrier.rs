//! What one block tells another about a tor.
//!
//! A macro sees only its own input, so each tor's Rust module holds a `macro_rules!` that hands a string to whoever
//! asks. The string is Koru source, which the caller's compiler reads like an import. It has to be source, not IR:
//! two blocks may call each other, so each must publish before it has heard from the other.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::syntax::{Gap, Kind, Snippet};

/// A tor's closure rides along with its declaration up to this many bytes. The fold asks for the whole block.
const SMALL: usize = 4096;
const SEPARATOR: char = '\u{1e}';
/// Stands on both sides of an attribute, which takes up no columns.
pub const ATTRIBUTE_MARK: char = '\u{1f}';

#[derive(Clone, Debug, Default)]
pub struct Carried {
    /// Tells blocks apart.
    pub block: String,
    /// The key of the tor's name.
    pub tor: String,
    pub traits: Traits,
    /// Nothing that the tor needs was left out.
    pub complete: bool,
    /// Items by their number in the block.
    pub items: BTreeMap<usize, String>,
    /// The text of each `.k` module that the block imports.
    pub modules: BTreeMap<String, String>,
    /// The path of each tor of a third block that the block calls, as written there.
    pub links: Vec<String>,
    /// The keys of the tors that reach a store.
    pub stateful: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    /// The items come from a `.k` file.
    pub from_file: bool,
    /// Lines and columns in the items mean something.
    pub placed: bool,
    pub tapped: bool,
    /// The Rust module of each of its tors leads on to the `links`.
    pub linked: bool,
    /// Its back end is Zig, so its flows are only called.
    pub in_zig: bool,
}

/// All that a block can tell, from which each tor's share is cut.
#[derive(Clone, Default)]
pub struct Exports {
    pub traits: Traits,
    /// The tors that it declares, in order.
    pub tors: Vec<crate::ir::TorId>,
    pub items: Vec<Exported>,
    pub modules: BTreeMap<String, String>,
    pub links: Vec<proc_macro2::TokenStream>,
    pub stateful: Vec<String>,
}

#[derive(Clone)]
pub struct Exported {
    pub tokens: Snippet,
    /// The places among `tokens` of the arms and branches whose `cfg` does not hold here.
    pub disabled: Vec<usize>,
    /// For a declaration whose own lines say nothing: the places that start one, so that its answers stay answers.
    pub lines: Option<Vec<usize>>,
    /// The keys of the names that it declares or implements. An import has none, and is always carried.
    pub names: Vec<String>,
    pub is_body: bool,
}

/// The texts of a block's items, and which items each one needs.
pub struct Cutter<'e> {
    exports: &'e Exports,
    texts: Vec<String>,
    needs: Vec<Vec<usize>>,
    by_name: HashMap<&'e str, Vec<usize>>,
    block: String,
}

impl<'e> Cutter<'e> {
    /// `salt` tells apart blocks that have the same text.
    pub fn new(exports: &'e Exports, salt: &str) -> Self {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, item) in exports.items.iter().enumerate() {
            let import = item.names.is_empty().then_some("");
            item.names
                .iter()
                .map(String::as_str)
                .chain(import)
                .for_each(|name| by_name.entry(name).or_default().push(index));
        }
        let texts: Vec<_> = exports.items.iter().map(laid_out).collect();
        // Whoever is issued an obligation may need any tor that consumes one.
        let consuming = exports
            .items
            .iter()
            .zip(&texts)
            .filter(|(item, text)| !item.is_body && (text.contains("<!") || text.contains("|!")));
        let consumers: Vec<_> = consuming.flat_map(|(item, _)| &item.names).map(String::as_str).collect();
        let needed = |text: &String| {
            let mut items = Vec::new();
            let mut need = |name: &str| items.extend_from_slice(by_name.get(name).map_or(&[], Vec::as_slice));
            each_name(text, &mut need);
            if text.contains("!>") {
                consumers.iter().copied().for_each(need);
            }
            items
        };
        let mut hasher = DefaultHasher::new();
        (&texts, salt).hash(&mut hasher);
        Cutter {
            exports,
            needs: texts.iter().map(needed).collect(),
            texts,
            by_name,
            block: format!("{:016x}", hasher.finish()),
        }
    }

    pub fn block(&self) -> &str {
        &self.block
    }

    /// What a caller of `tor` needs: its declaration always, and the bodies that it reaches if they are small.
    pub fn tor(&self, tor: &str) -> Carried {
        let with_bodies = self.closure(tor, true).filter(|_| self.exports.modules.is_empty());
        let complete = with_bodies.is_some();
        Carried {
            tor: tor.into(),
            complete,
            ..self.carrying(with_bodies.or_else(|| self.closure(tor, false)).unwrap_or_default())
        }
    }

    pub fn whole(&self) -> Carried {
        Carried {
            complete: true,
            modules: self.exports.modules.clone(),
            ..self.carrying((0..self.texts.len()).collect())
        }
    }

    fn closure(&self, tor: &str, bodies: bool) -> Option<BTreeSet<usize>> {
        let (mut found, mut size) = (BTreeSet::new(), 0);
        let mut pending: Vec<usize> =
            [tor, ""].iter().filter_map(|name| self.by_name.get(name)).flatten().copied().collect();
        while let Some(index) = pending.pop() {
            if (bodies || !self.exports.items[index].is_body) && found.insert(index) {
                size += self.texts[index].len();
                if bodies && size > SMALL {
                    return None;
                }
                pending.extend(&self.needs[index]);
            }
        }
        Some(found)
    }

    fn carrying(&self, items: BTreeSet<usize>) -> Carried {
        Carried {
            block: self.block.clone(),
            traits: self.exports.traits,
            items: items.into_iter().map(|index| (index, self.texts[index].clone())).collect(),
            links: self.exports.links.iter().map(path_key).collect(),
            stateful: self.exports.stateful.clone(),
            ..Carried::default()
        }
    }
}

/// Visits the key of everything in `text` that may be a name. It is a plain loop, since a macro runs unoptimized.
fn each_name(text: &str, visit: &mut dyn FnMut(&str)) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        let (start, mut is_joined) = (at, false);
        while at < bytes.len() {
            match bytes[at] {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' => {}
                b'-' | b'_' | b'.' | 0x80.. => is_joined = true,
                _ => break,
            }
            at += 1;
        }
        if is_joined && at > start + 1 {
            for word in text[start..at].replace('-', "_").split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.')
            {
                // A hyphen may also have been a minus, and a dot may start a field.
                [word].into_iter().chain(word.split('.')).chain(word.split(['.', '_'])).for_each(&mut *visit);
            }
        } else if at > start {
            visit(&text[start..at]);
        }
        at += 1;
    }
}

/// A Rust path as one string, however it was spaced.
pub fn path_key(path: &proc_macro2::TokenStream) -> String {
    path.to_string().replace(' ', "").replace("r#", "")
}

/// Source text that lexes to the same tokens, in the same columns.
fn laid_out(Exported { tokens: snippet, disabled, lines, .. }: &Exported) -> String {
    let margin = snippet.list().iter().filter(|token| token.starts_line).map(|token| token.column).min().unwrap_or(1);
    let (mut text, mut width) = (String::new(), 0);
    for (at, token) in snippet.list().iter().enumerate() {
        let column = token.column.saturating_sub(margin) as usize;
        let joins_words = |text: &str| {
            matches!(token.kind, Kind::Word | Kind::Number(_))
                && text.ends_with(|last: char| last.is_alphanumeric() || last == '_')
        };
        if lines.as_ref().map_or(token.starts_line, |lines| lines.contains(&at)) {
            text.push('\n');
            text.push_str(&" ".repeat(column));
            width = column;
        } else if token.gap == Gap::Space || token.starts_line || joins_words(&text) {
            let gap = column.saturating_sub(width).clamp(1, 200);
            text.push_str(&" ".repeat(gap));
            width += gap;
        }
        let written = token.attributes.iter().map(|attribute| attribute.stream().to_string());
        let kept = written
            .filter(|inside| !matches!(inside.split([' ', '(']).next(), Some("doc" | "derive" | "cfg" | "cfg_attr")));
        for attribute in kept.chain(disabled.contains(&at).then(|| "cfg(false)".into())) {
            text += &format!("{ATTRIBUTE_MARK}{}{ATTRIBUTE_MARK}", attribute.replace(ATTRIBUTE_MARK, "\\x1f"));
        }
        match token.kind {
            Kind::Text => text.extend(["{", &token.text, "}"]),
            _ => text.push_str(&token.text),
        }
        width = match token.kind {
            Kind::Word | Kind::Punct(_) | Kind::Open(_) | Kind::Close if token.text.is_ascii() => {
                width + token.text.len()
            }
            _ => token
                .text
                .rsplit_once('\n')
                .map_or(width + token.text.chars().count(), |(_, last)| last.chars().count()),
        };
    }
    text
}

impl Carried {
    pub fn encode(&self) -> String {
        let Traits { from_file, placed, tapped, linked, in_zig } = self.traits;
        let flags: String = [from_file, placed, tapped, linked, in_zig, self.complete]
            .map(|flag| if flag { '1' } else { '0' })
            .iter()
            .collect();
        let sections =
            [format!("{} {flags} {}", self.block, self.tor), self.links.join(" "), self.stateful.join(" ")].into_iter();
        let items = self.items.iter().map(|(number, text)| format!("{number} {text}"));
        let modules = self.modules.iter().map(|(name, text)| format!("{name} {text}"));
        let sections: Vec<_> =
            sections.chain(items).chain(modules).map(|section| section.replace(SEPARATOR, "\\x1e")).collect();
        sections.join(SEPARATOR.encode_utf8(&mut [0; 4]))
    }

    pub fn decode(text: &str) -> Option<Carried> {
        let mut sections = text.split(SEPARATOR);
        let [block, flags, tor] = sections.next()?.split(' ').collect::<Vec<_>>()[..] else { return None };
        let [from_file, placed, tapped, linked, in_zig, complete] =
            flags.bytes().map(|flag| flag == b'1').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut words = || sections.next().map(|section| section.split_whitespace().map(String::from).collect());
        let (links, stateful) = (words()?, words()?);
        let traits = Traits { from_file, placed, tapped, linked, in_zig };
        let mut carried =
            Carried { block: block.into(), tor: tor.into(), traits, complete, links, stateful, ..Carried::default() };
        for (key, text) in sections.filter_map(|section| section.split_once(' ')) {
            match key.parse() {
                Ok(number) => carried.items.insert(number, text.into()),
                Err(_) => carried.modules.insert(key.into(), text.into()),
            };
        }
        Some(carried)
    }
}
