//! KeePass's vaults. Their key follows from a password and perhaps a key file, and nothing shows which.

pub mod kdb;
pub mod kdbx;
mod key_file;

use super::common::{Fault, File, Line, Reader, Secret, content, is_quick};
use crate::sources::source::Bid;
use crate::sources::{Doubt, Field};
use crate::{CostScale, Hash};

const SIGNATURE: &[u8] = b"\x03\xd9\xa2\x9a";
const DAMAGED: Fault = Fault::Damaged("header");
const COSTS: CostScale = CostScale { range: 1..=u32::MAX, usual: 60_000 };

pub static READER: Reader =
    Reader { bid: |input| Bid::Container.given(input.head.starts_with(SIGNATURE)), secrets };

/// What a key file adds to a password.
type Key = [u8; 32];

/// A vault's header.
trait Vault {
    /// The hash of its password, beside any `key`.
    fn hash(&self, key: Option<Key>) -> Result<Hash, Fault>;

    /// Whether `key` opens it without any password.
    fn opens_by(&self, key: Key) -> bool;
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let is_first = match &file.medium.bytes(4, 4)?[..] {
        b"\x65\xfb\x4b\xb5" => true,
        b"\x66\xfb\x4b\xb5" | b"\x67\xfb\x4b\xb5" => false,
        _ => return Err(DAMAGED),
    };
    let vault: Box<dyn Vault> = if is_first {
        Box::new(kdb::Header::of(&file.medium)?)
    } else {
        Box::new(kdbx::Header::of(&file.medium)?)
    };
    let alone = vault.hash(None)?;
    let Some(path) = &file.options.key_file else {
        return Ok(vec![Secret::of(vec![alone]).in_doubt(Doubt::KeyFile)]);
    };
    let key = key_file::key(path, !is_first)?;
    if is_quick(&alone) && vault.opens_by(key) {
        return Ok(vec![
            Field::HasNone("the key file alone opens it, so it has no password").into(),
        ]);
    }
    // The key file may be meant for another vault.
    Ok(vec![Secret::of(content::any_one_of(vec![vault.hash(Some(key))?, alone]))])
}

/// The last fields of a line.
fn read_key(line: Line<'_>) -> Result<Option<Key>, Fault> {
    match line.rest()[..] {
        [] => Ok(None),
        ["1", "64", digits] => {
            Line::bytes(digits)?.try_into().map(Some).map_err(|_| Fault::Damaged("key"))
        }
        _ => Err(Fault::Damaged("key")),
    }
}

fn write_key(key: Option<Key>) -> String {
    key.map(|key| format!("*1*64*{}", hex::encode(key))).unwrap_or_default()
}

fn rounds(count: u64) -> Result<u32, Fault> {
    count.try_into().map_err(|_| Fault::Lacking("more than 2^32 rounds".into()))
}
