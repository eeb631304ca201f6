//! The built-in words and names. `data/vocabulary` has their sources and licences.

use crate::Fingerprint;
use std::sync::LazyLock;

const PACKED: [&[u8]; 2] = [
    include_bytes!("../data/vocabulary/words.txt.zst"),
    include_bytes!("../data/vocabulary/names.txt.zst"),
];
const HABITS: &str = include_str!("../data/vocabulary/habits.txt");
const CALENDAR: &str = include_str!("../data/vocabulary/calendar.txt");

static WORDS: LazyLock<String> = LazyLock::new(|| unpacked(PACKED[0]));
static NAMES: LazyLock<String> = LazyLock::new(|| unpacked(PACKED[1]));

/// A list's name, and its entries.
pub type List = (&'static str, std::str::Split<'static, char>);

fn unpacked(bytes: &[u8]) -> String {
    String::from_utf8(zstd::decode_all(bytes).expect("the built-in lists are sound"))
        .expect("and text")
}

fn lists(text: &'static str) -> impl Iterator<Item = List> {
    text.lines()
        .filter_map(|line| line.split_once(": "))
        .map(|(name, entries)| (name, entries.split(' ')))
}

/// By language, English first.
pub fn words() -> impl Iterator<Item = List> {
    lists(&WORDS)
}

/// Given names, and family names.
pub fn names() -> impl Iterator<Item = List> {
    lists(&NAMES)
}

/// By kind and language. A capital marks where an entry's next word begins.
pub fn habits() -> impl Iterator<Item = List> {
    lists(HABITS)
}

/// By language: four seasons from winter on, and twelve months. A slash joins two names of one.
pub fn calendar() -> impl Iterator<Item = List> {
    lists(CALENDAR)
}

/// How often a language is met, beside English.
pub fn share(language: &str) -> f64 {
    match language {
        "en" | "all" => 1.0,
        "others" | "de" | "es" => 0.3,
        "fr" => 0.25,
        "pt" | "it" | "nl" | "pl" | "ru" => 0.17,
        _ => 0.08,
    }
}

pub fn fingerprint() -> Fingerprint {
    static OF_ALL: LazyLock<Fingerprint> =
        LazyLock::new(|| Fingerprint::of(PACKED[0]).and(PACKED[1]).and(HABITS).and(CALENDAR));
    *OF_ALL
}
