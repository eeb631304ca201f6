//! The ways in which people write one word.

use crate::keyboard::{RUSSIAN, US};

/// Letters, what is written for them, and how often beside the plain word.
const LOOKALIKES: [(char, char, f64); 9] = [
    ('o', '0', 1.0),
    ('a', '@', 0.9),
    ('e', '3', 0.6),
    ('i', '1', 0.5),
    ('s', '$', 0.4),
    ('a', '4', 0.2),
    ('i', '!', 0.2),
    ('s', '5', 0.1),
    ('l', '1', 0.06),
];
const UMLAUTS: [(&str, &str); 7] =
    [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("Ä", "Ae"), ("Ö", "Oe"), ("Ü", "Ue"), ("ß", "ss")];
/// The longer first, as they must be matched.
const CYRILLIC: &str = "shch щ zh ж kh х ts ц ch ч sh ш yu ю ya я yo ё a а b б v в g г d д e е z з i и y й k к l л m м n н o о p п r р s с t т u у f ф";

pub fn capital(word: &str) -> String {
    let mut characters = word.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn is_cyrillic(word: &str) -> bool {
    word.contains(|character| ('\u{400}'..'\u{460}').contains(&character))
}

/// `word` as it is and as it is typed without its letters outside ASCII, each with its share.
pub fn plainly(word: &str) -> Vec<(String, f64)> {
    if word.is_ascii() {
        return vec![(word.into(), 1.0)];
    }
    let latin = |word: &str| deunicode::deunicode(word).replace(['\'', '"'], "");
    if is_cyrillic(word) {
        let usual = [("й", "y"), ("я", "ya"), ("ю", "yu")]
            .iter()
            .fold(word.to_owned(), |word, (from, to)| word.replace(from, to));
        return vec![
            (latin(&usual), 0.6),
            (RUSSIAN.retyped(word, &US), 0.3),
            (word.into(), 0.1),
            (latin(word), 0.05),
        ];
    }
    match UMLAUTS.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to)) {
        german if german == word => vec![(latin(word), 0.75), (word.into(), 0.25)],
        german => vec![(latin(&german), 0.5), (word.into(), 0.3), (latin(word), 0.2)],
    }
}

/// The other scripts and spellings of `text`, in both directions.
pub fn transliterations(text: &str) -> Vec<String> {
    let mut all = Vec::from_iter(plainly(text).into_iter().map(|(own, _)| own));
    for (umlaut, plain) in UMLAUTS {
        all.extend(
            text.match_indices(plain)
                .map(|(at, _)| [&text[..at], umlaut, &text[at + plain.len()..]].concat()),
        );
    }
    let pairs = Vec::from_iter(CYRILLIC.split(' '));
    let russian = pairs.chunks(2).fold(text.to_owned(), |text, pair| {
        text.replace(pair[0], pair[1]).replace(&capital(pair[0]), &capital(pair[1]))
    });
    all.extend(
        (text.is_ascii() && !russian.contains(|own: char| own.is_ascii_alphabetic()))
            .then_some(russian),
    );
    all.retain(|own| own != text);
    all
}

/// `word` with look-alikes for some letters after the first, each with its weight beside the likeliest.
pub fn with_lookalikes(word: &str) -> Vec<(String, f64)> {
    let mut all = vec![(word.to_owned(), 1.0)];
    let start = word.chars().next().map_or(0, char::len_utf8);
    for (letter, lookalike, weight) in LOOKALIKES {
        let changed = |(own, before): &(String, f64)| {
            let rest = own[start..].replace(letter, lookalike.encode_utf8(&mut [0; 4]));
            // Who changes one letter often changes the next.
            (rest != own[start..])
                .then(|| (own[..start].to_owned() + &rest, before * weight.sqrt() * 0.7))
        };
        let only_first = |(own, before): &(String, f64)| {
            let is_one_of_several = own[start..].matches(letter).count() > 1;
            let rest = own[start..].replacen(letter, lookalike.encode_utf8(&mut [0; 4]), 1);
            is_one_of_several
                .then(|| (own[..start].to_owned() + &rest, before * weight.sqrt() * 0.3))
        };
        all.extend(Vec::from_iter(all.iter().filter_map(changed).chain(only_first(&all[0]))));
    }
    all.split_off(1)
}
