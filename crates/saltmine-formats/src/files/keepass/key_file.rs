//! The key in a key file.

use super::Key;
use crate::files::common::data::for_each_piece;
use crate::files::common::{Fault, Medium, armor};
use sha2::{Digest, Sha256};
use std::path::Path;

const LARGEST_XML: u64 = 1 << 20;

fn in_xml(bytes: &[u8]) -> Option<Vec<u8>> {
    let document =
        roxmltree::Document::parse(str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}'))
            .ok()?;
    let root = Some(document.root_element()).filter(|root| root.has_tag_name("KeyFile"))?;
    let text = |name: &str| root.descendants().find(|node| node.has_tag_name(name))?.text();
    let digits = String::from_iter(text("Data")?.split_whitespace());
    if text("Version")?.trim().starts_with('2') {
        hex::decode(digits).ok()
    } else {
        armor::decode(&digits).ok()
    }
}

/// Any file serves. KeePass 1 does not read the XML that KeePass 2 writes.
pub fn key(path: &Path, reads_xml: bool) -> Result<Key, Fault> {
    let medium = Medium::of_file(path)?;
    let start = medium.up_to(0, LARGEST_XML)?;
    let spelled = || hex::decode(&start).ok().filter(|_| start.len() == 64);
    let given = reads_xml.then(|| in_xml(&start)).flatten().or_else(spelled).unwrap_or(start);
    given.try_into().or_else(|_| {
        let mut hasher = Sha256::new();
        for_each_piece(medium.reader(), &mut |piece| hasher.update(piece))?;
        Ok(hasher.finalize().into())
    })
}
