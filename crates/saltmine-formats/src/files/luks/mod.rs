//! LUKS volumes and backups of their headers. Each key slot has a password of its own.

mod header;
mod line;

use super::common::{Fault, File, Medium, Reader, Secret, content, is_quick};
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::kdf::stripes::Stripes;
use crate::sources::Field;
use crate::sources::source::Bid;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use saltmine_core::Lock;
use std::borrow::Cow;
use std::io;

/// cryptsetup's own limit.
const LARGEST_KEY_FILE: u64 = 8 << 20;
/// A sector of noise has 221 different bytes, give or take 5.
const MOST_DIFFERENT_BYTES: usize = 180;

pub static LUKS: Scheme = Scheme {
    name: "luks",
    summary: "LUKS 1 and 2",
    prefixes: &["$luks$1$"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Function::Sha256, 1_000_000, 16)),
    read: |scheme, text| content::read(scheme, text, line::read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "cryptsetup 2.6.1",
        password: "hashcat",
        hash: include_str!("../vectors/luks.txt"),
    },
    extras: Extras {
        aliases: &["14600", "29511", "29521", "29531", "29541"],
        costs: Some(CostScale { range: 1..=u32::MAX, usual: 1_000_000 }),
        line_holds: "its line holds the key slot and the first encrypted sector, and tests a guess only by how that sector looks",
        ..content::EXTRAS
    },
};

pub static READER: Reader = Reader {
    bid: |input| Bid::Container.given(input.head.starts_with(header::SIGNATURE)),
    secrets,
};

/// A key slot. Its setting gives the key that decrypts its stripes, which merge to the volume's key.
struct Slot {
    setting: Setting,
    stripes: Setting,
    /// How that key is derived once more, and what it then gives.
    digest: Option<(Setting, Vec<u8>)>,
    /// The volume's first sector, which is all that hashcat's line has to check by.
    sector: Option<Vec<u8>>,
    line: Option<line::Ends>,
}

impl Slot {
    fn into_hash(self) -> Result<Hash, Fault> {
        let digest = self.digest.iter().map(|(setting, _)| setting);
        content::keyed(
            &LUKS,
            [&self.setting, &self.stripes].into_iter().chain(digest).cloned().collect(),
            self,
        )
    }
}

impl Lock for Slot {
    fn input<'a>(&self, password: &'a [u8], keys: &'a [u8]) -> Cow<'a, [u8]> {
        match keys.split_at_checked(Stripes::of(self.stripes.kdf).disk.key_bytes.into()) {
            None => password.into(),
            Some((slots, volumes)) => if volumes.is_empty() { slots } else { volumes }.into(),
        }
    }

    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let disk = Stripes::of(self.stripes.kdf).disk;
        let looks_plain = |sector: &Vec<u8>| {
            let mut is_seen = [false; 256];
            disk.decrypted(&keys[disk.key_bytes.into()..], sector)
                .into_iter()
                .for_each(|byte| is_seen[usize::from(byte)] = true);
            is_seen.iter().filter(|&&is_seen| is_seen).count() <= MOST_DIFFERENT_BYTES
        };
        Ok(self.digest.as_ref().map_or_else(
            || self.sector.iter().any(looks_plain),
            |(_, digest)| keys.ends_with(digest),
        ))
    }

    /// What a mere sector withstands says nothing of the slot.
    fn identity(&self) -> Vec<u8> {
        vec![self.digest.is_some().into()]
    }

    fn line(&self, _: &Setting) -> Option<String> {
        self.line.as_ref().map(|ends| line::write(ends, &self.stripes.salt))
    }
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let key = file
        .options
        .key_file
        .as_ref()
        .map(|path| Medium::of_file(path)?.up_to(0, LARGEST_KEY_FILE))
        .transpose()?;
    let secret = |(number, slot): (String, Result<Slot, Fault>)| {
        let secret = match (slot.and_then(Slot::into_hash), &key) {
            (Ok(hash), Some(key)) if is_quick(&hash) && hash.matches(key) => {
                Field::HasNone("the key file opens it, so it has no password").into()
            }
            (hash, _) => Secret::from(hash),
        };
        secret.named([format!("key slot {number}")])
    };
    let secrets = Vec::from_iter(header::slots(&file.medium)?.into_iter().map(secret));
    Ok(if secrets.is_empty() {
        vec![Field::HasNone("it has no key slot, so no password opens it").into()]
    } else {
        secrets
    })
}
