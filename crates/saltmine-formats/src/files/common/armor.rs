//! The blocks of base 64 in PEM and in OpenPGP's armour, as editors and mailers leave them.

use super::{Fault, File};
use crate::sources::known::has_hashes;
use crate::sources::source::Input;
use crate::text::PHC64;

const BEGIN: &str = "-----BEGIN ";

pub struct Block<'a> {
    pub label: &'a str,
    /// Each line of a name and a value.
    pub headers: Vec<(&'a str, &'a str)>,
    pub bytes: Result<Vec<u8>, Fault>,
}

/// Whether `input` is such blocks, and one has a label that ends in `ending`.
pub fn has(input: &Input<'_>, ending: &str) -> bool {
    if !input.mentions(BEGIN) {
        return false;
    }
    let head = String::from_utf8_lossy(&input.head);
    let lines = || head.split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    // OpenSSL and mailers write some lines before a key. An export of accounts may hold one too.
    let is_early = lines().take(12).any(|line| line.starts_with(BEGIN))
        || head.trim_start().starts_with(BEGIN);
    let is_such = is_early || input.is_named("pem") || input.is_named("eml");
    is_such
        && lines().map(str::trim).filter_map(label).any(|label| label.ends_with(ending))
        && !has_hashes(&input.head)
}

fn label(line: &str) -> Option<&str> {
    line.strip_prefix(BEGIN)?.strip_suffix("-----")
}

/// All of a `file`, in UTF-8 if it has the mark of some encoding at its start.
pub fn bytes(file: &File<'_>) -> Result<Vec<u8>, Fault> {
    let mut decoded = Vec::new();
    std::io::copy(
        &mut saltmine_core::input::decoded(std::io::Cursor::new(file.whole()?), None),
        &mut decoded,
    )?;
    Ok(decoded)
}

pub fn text(file: &File<'_>) -> Result<String, Fault> {
    Ok(String::from_utf8_lossy(&bytes(file)?).into())
}

pub fn decode(digits: &str) -> Result<Vec<u8>, Fault> {
    PHC64.decode(digits.trim_end_matches('=').as_bytes()).map_err(|_| Fault::Damaged("base 64"))
}

pub fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut lines, mut blocks) = (text.split(['\n', '\r']).map(str::trim), Vec::new());
    while let Some(label) = lines.find_map(label) {
        let (mut headers, mut digits) = (Vec::new(), String::new());
        let has_end = lines.any(|line| {
            match line.split_once(':') {
                Some((name, value)) => headers.push((name, value.trim())),
                // The latter is OpenPGP's checksum.
                None if line.starts_with("-----") || line.starts_with('=') && line.len() == 5 => {}
                None => digits.push_str(line),
            }
            line.starts_with("-----END ")
        });
        blocks.push(Block {
            label,
            headers,
            bytes: if has_end { decode(&digits) } else { Err(Fault::CutShort) },
        });
    }
    blocks
}
