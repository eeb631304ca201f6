//! Windows hashes a password in upper case, in its system's OEM code page. No hash says which.

use crate::kdf::des::LM_HALF;
use crate::kdf::expression::capitals;
use oem_cp::code_table::ENCODING_TABLE_CP_MAP;
use unicode_normalization::char::decompose_canonical;

/// Those of one byte to a character that Windows uses for some language.
pub const PAGES: [u16; 11] = [437, 850, 852, 866, 857, 737, 775, 855, 862, 720, 874];

/// `text` in upper case, as far as LM counts: as Windows has it, where `ß` stays, and as programs
/// have it that follow Unicode.
pub fn upper_cases(text: &str) -> Vec<Vec<char>> {
    let mut cases: Vec<Vec<char>> = vec![
        capitals(text).chars().take(2 * LM_HALF).collect(),
        text.chars().flat_map(char::to_uppercase).take(2 * LM_HALF).collect(),
    ];
    cases.dedup();
    cases
}

/// The byte of `capital`. A page that has only its small letter drops the accent, as Windows does.
fn byte_of(capital: char, page: u16) -> Option<u8> {
    let table = ENCODING_TABLE_CP_MAP.get(&page)?;
    let byte = |letter: char| match letter.is_ascii() {
        true => Some(letter as u8),
        false => table.get(&letter).copied(),
    };
    byte(capital).or_else(|| {
        let (small, mut bare) = (byte(capital.to_lowercase().next()?)?, None);
        decompose_canonical(capital, |part| bare = bare.or(Some(part)));
        bare.and_then(byte).or(Some(small))
    })
}

/// The distinct bytes that LM hashes for `text` on some system.
pub fn spellings(text: &str) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    for upper in upper_cases(text) {
        for page in PAGES {
            let bytes: Option<Vec<u8>> = upper.iter().map(|&c| byte_of(c, page)).collect();
            all.extend(bytes.filter(|bytes| !all.contains(bytes)));
        }
    }
    all
}
