//! Changes the cases at random. Whatever comes of that is refused with advice, or else builds on both back ends.

use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::cases::{Case, Expected, Mode};

const PER_CASE: u64 = 1;

/// A word of one of these families may stand in for another of it.
const FAMILIES: [&str; 7] = [
    "i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize f32 f64 bool string",
    "0 1 2 3 7 31 64 127 128 255 256 65535 2147483648 9223372036854775807 18446744073709551615 0.5 1e300",
    "+ - * / % +% -% *% << >> & ^ ++",
    "== != < <= > >=",
    "and or orelse",
    "true false null",
    "each reverse-each",
];
/// Ordinary names in Koru, which mean something to Rust, Zig or the generated code.
const AWKWARD_NAMES: &str = "self Self super crate type fn match gen async error struct test var u1 c_int void \
    undefined anytype main std core koru cx Outcome Handler Some None Ok Option payload output _x __ größe a-1";

/// The mutants of those `cases` that are whole in themselves, hold no Rust or Zig, and build on both back ends.
pub fn of(cases: &[Case], scratch: &Path, filter: &str) -> Vec<Case> {
    let seeds = if filter.contains("mutant") { koru_generator::seeds(PER_CASE) } else { 0..PER_CASE };
    let is_plain =
        |case: &&Case| case.modes.contains(&Mode::Zig) && !case.imports_files() && !case.text.contains("proc");
    let mut mutants = Vec::new();
    for case in cases.iter().filter(is_plain) {
        for seed in seeds.clone() {
            let name = format!("mutant/{}-{seed}", case.name);
            let mut random = Rng::with_seed(
                name.bytes().fold(0, |hash, byte| u64::wrapping_mul(hash, 31).wrapping_add(byte.into())),
            );
            let text = (0..random.u8(1..3)).fold(case.text.clone(), |text, _| mutate(&text, &mut random));
            let path = scratch.join(&name).with_extension("k");
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, &text)).unwrap();
            mutants.push(Case {
                name,
                path,
                text,
                modes: vec![Mode::File, Mode::Zig],
                expected: Expected::BuildsIfAccepted,
            });
        }
    }
    mutants
}

fn mutate(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').filter(|line| !line.starts_with("//")).collect();
    let code = lines.concat();
    let (mut words, [from, to]) = (words(&code), [(); 2].map(|()| random.usize(..lines.len())));
    let is_name = |word: &str| word.starts_with(char::is_lowercase) && family(word).is_none();
    let mut pick =
        |fits: &dyn Fn(&str) -> bool| random.choice((0..words.len()).filter(|&at| fits(words[at])).collect::<Vec<_>>());
    let (name, other_name, member) = (pick(&is_name), pick(&is_name), pick(&|word| family(word).is_some()));
    let (at, new, everywhere) = match (random.u8(..10), name.zip(other_name), member) {
        (0, ..) => return [&lines[..from], &lines[from + 1..]].concat().concat(),
        (1, ..) => {
            lines.insert(to, lines[from]);
            return lines.concat();
        }
        (2, Some((name, other)), _) => (name, words[other], false),
        (3..6, Some((name, _)), _) => (name, any_of(AWKWARD_NAMES, random), true),
        (.., Some(member)) => (member, any_of(family(words[member]).unwrap(), random), random.bool()),
        _ => return code,
    };
    let old = std::mem::replace(&mut words[at], new);
    words.into_iter().map(|word| if everywhere && word == old { new } else { word }).collect()
}

/// Splits `code` into names, numbers, operators and what lies between them.
fn words(code: &str) -> Vec<&str> {
    let class = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' | 128.. => 1,
        b'+' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'^' | b'|' => 2,
        _ => 3,
    };
    code.as_bytes().chunk_by(|&a, &b| class(a) == class(b)).map(|word| std::str::from_utf8(word).unwrap()).collect()
}

fn family(word: &str) -> Option<&'static str> {
    let word = if word.bytes().all(|byte| byte.is_ascii_digit()) { "0" } else { word };
    FAMILIES.into_iter().find(|family| family.split(' ').any(|member| member == word))
}

fn any_of(words: &'static str, random: &mut Rng) -> &'static str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap()
}
