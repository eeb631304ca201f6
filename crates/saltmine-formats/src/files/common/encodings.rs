//! Many files do not say how a password is encoded, and each writer takes its own system's way.

use crate::Encoder;
use crate::hashes::lm::code_pages::PAGES;
use oem_cp::code_table::ENCODING_TABLE_CP_MAP;
use saltmine_core::input::Encoding;
use std::sync::LazyLock;

/// The code pages of Windows' own programs. [`PAGES`] are those of its console.
static WINDOWS: LazyLock<Vec<Encoding>> = LazyLock::new(|| {
    let names =
        "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 shift_jis gbk euc-kr big5";
    names.split(' ').map(|name| name.parse().expect("a known encoding")).collect()
});

pub static CODE_PAGES: Encoder =
    Encoder { name: "code pages", respell: Some(spellings), ..Encoder::AS_TYPED };

/// The distinct bytes of `text` in the code pages that have all its characters.
pub fn spellings(text: &str) -> Vec<Vec<u8>> {
    let oem = |page: &u16| oem_cp::encode_string_checked(text, ENCODING_TABLE_CP_MAP.get(page)?);
    let windows =
        WINDOWS.iter().filter_map(|page| Some(page.encode(text.as_bytes())?.into_owned()));
    let mut all = Vec::from_iter(PAGES.iter().filter_map(oem).chain(windows));
    all.sort_unstable();
    all.dedup();
    all
}

/// For a lock that takes characters.
pub static CHARACTERS: Encoder =
    Encoder { name: "characters", takes_unicode: true, ..Encoder::AS_TYPED };

/// `password` in UTF-16LE.
pub fn wide(password: &[u8]) -> Vec<u8> {
    crate::kdf::digest::utf16(&saltmine_core::characters(password))
}
