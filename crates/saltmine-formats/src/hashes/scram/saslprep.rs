//! SASLprep (RFC 4013) as PostgreSQL does it: it looks for what is prohibited before it normalises,
//! where the RFC looks after.

use crate::MAX_PASSWORD;
use saltmine_core::as_unicode;
use std::borrow::Cow;
use stringprep::tables;
use unicode_normalization::UnicodeNormalization;

const PROHIBITED: [fn(char) -> bool; 10] = [
    tables::non_ascii_space_character,
    tables::ascii_control_character,
    tables::non_ascii_control_character,
    tables::private_use,
    tables::non_character_code_point,
    tables::inappropriate_for_plain_text,
    tables::inappropriate_for_canonical_representation,
    tables::change_display_properties_or_deprecated,
    tables::tagging_character,
    tables::unassigned_code_point,
];

/// As of Unicode 3.2, which the RFC fixes. The crate has today's classes, and these have changed.
fn is_left_to_right(letter: char) -> bool {
    match u32::from(letter) {
        0xcbf | 0xcc6 | 0x1734 | 0x2132 | 0x2800..=0x28ff | 0x302e | 0x302f => false,
        0x17b4 | 0x17b5 | 0x1885 | 0x1886 | 0x1d6a8..=0x1d7c9 => true,
        _ => tables::bidi_l(letter),
    }
}

fn mixes_directions(text: &[char]) -> bool {
    let is_right_to_left = |letter: &char| tables::bidi_r_or_al(*letter);
    let is_enclosed = [text.first(), text.last()].into_iter().flatten().all(is_right_to_left);
    text.iter().any(is_right_to_left)
        && (!is_enclosed || text.iter().copied().any(is_left_to_right))
}

fn prepared_text(text: &str) -> Option<String> {
    let map = |letter: char| match tables::non_ascii_space_character(letter) {
        true => Some(' '),
        false => Some(letter).filter(|&letter| !tables::commonly_mapped_to_nothing(letter)),
    };
    let mapped: Vec<char> = text.chars().filter_map(map).collect();
    let is_prohibited = |&letter: &char| PROHIBITED.iter().any(|table| table(letter));
    let is_sound = !mapped.iter().any(is_prohibited) && !mixes_directions(&mapped);
    is_sound.then(|| mapped.into_iter().nfkc().collect())
}

/// What the server hashes for `password`. Where SASLprep fails, that is the bytes as they are.
pub fn prepared(password: &[u8]) -> Cow<'_, [u8]> {
    match as_unicode(password).and_then(prepared_text) {
        Some(text) if (1..=MAX_PASSWORD).contains(&text.len()) => text.into_bytes().into(),
        _ => password.into(),
    }
}
