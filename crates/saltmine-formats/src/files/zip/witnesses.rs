//! Chooses the files of a ZIP archive that guesses are tried on. With the traditional cipher, the
//! leading hash takes several to share their password, since each gives it one more byte to check.

use super::aes::{self, CHECK_BYTES, MAC_BYTES, Sealed};
use super::directory::{Parts, Place};
use super::unpack::{Packing, STORED};
use super::zipcrypto::{Member, Members};
use crate::Hash;
use crate::files::common::data::Data;
use crate::files::common::witnesses::{MOST_ALONE, assumption, spread};
use crate::files::common::{Fault, Secret, little_to_check};
use crate::kdf::zipcrypto::{HEADER_BYTES, MOST_HEADERS};
use crate::sources::Field;

/// Past these, reading a file for each false hit would take longer than all the guesses between.
const QUICK_STORED_BYTES: u64 = 64 << 10;
const QUICK_AES_BYTES: u64 = 64 << 20;
/// A shorter file leaves some bits of its CRC-32 idle.
const TELLING_BYTES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cipher {
    Aes,
    Traditional,
}

/// An encrypted file, as the central directory has it.
#[derive(Clone, Copy)]
pub struct Encrypted {
    pub place: Place,
    pub packing: Packing,
    /// That of its AES.
    pub strength: u8,
}

impl Encrypted {
    fn is_quick(&self, cipher: Cipher) -> bool {
        match cipher {
            Cipher::Aes => self.place.packed_bytes <= QUICK_AES_BYTES,
            Cipher::Traditional => {
                self.packing.method != STORED || self.packing.size <= QUICK_STORED_BYTES
            }
        }
    }

    fn is_telling(&self, cipher: Cipher) -> bool {
        cipher == Cipher::Aes || self.packing.size >= TELLING_BYTES
    }
}

struct Opened<'a>(&'a Parts);

/// The hashes of `files`, the leading one first.
pub fn secret(parts: &Parts, cipher: Cipher, files: &[Encrypted]) -> Result<Secret, Fault> {
    const DAMAGED: Fault = Fault::Damaged("list of files");
    let opened = Opened(parts);
    let is_good =
        |place: &usize| files[*place].is_telling(cipher) && files[*place].is_quick(cipher);
    let worst_last = |&place: &usize| {
        let file = &files[place];
        (!file.is_telling(cipher), file.packing.method == STORED, file.place.packed_bytes)
    };
    let mut alone = spread(&Vec::from_iter((0..files.len()).filter(is_good)), MOST_ALONE);
    alone.sort_by_key(worst_last);
    let best = (0..files.len()).min_by_key(worst_last).ok_or(DAMAGED)?;

    let (hashes, doubt) = match cipher {
        Cipher::Aes => {
            alone.extend(alone.is_empty().then_some(best));
            let hashes: Option<_> = alone.iter().map(|&place| opened.aes(&files[place])).collect();
            (hashes.ok_or(DAMAGED)?, None)
        }
        Cipher::Traditional => {
            alone.retain(|_| files.len() > 1);
            opened.traditional(files, best, &alone).ok_or(DAMAGED)?
        }
    };
    let (tried, telling) =
        (alone.len().max(1), files.iter().filter(|file| file.is_telling(cipher)).count());
    let assumed = assumption(tried, files.len()).filter(|_| tried < telling);
    // A line that lacks part of a file cannot stand for the archive.
    let hashes: Vec<Hash> = hashes;
    let line = Some(hashes[0].to_string()).filter(|line| Hash::parse(line).is_ok());
    let field = Field::Hashes {
        hashes,
        text: line.unwrap_or_default().into(),
        doubt: None,
        warning: assumed,
    };
    Ok(Secret::from(field).warning(doubt))
}

impl Opened<'_> {
    /// One hash of several `files` together, with `best` among them, and one of each that is tried
    /// `alone`. The text says how often the first lets a wrong password through, if that matters.
    fn traditional(
        &self,
        files: &[Encrypted],
        best: usize,
        alone: &[usize],
    ) -> Option<(Vec<Hash>, Option<String>)> {
        let others = Vec::from_iter((0..files.len()).filter(|&place| place != best));
        let of_header = |place: usize| {
            let member = self.member(&files[place])?;
            // Tiny files are all that some archives have, so each of those counts in full.
            Some(Member {
                packing: member.packing.filter(|packing| packing.size < TELLING_BYTES),
                ..member
            })
        };
        let together = spread(&others, MOST_HEADERS as usize - 1).into_iter().map(of_header);
        let mut together: Vec<Member> =
            together.chain([self.member(&files[best])]).collect::<Option<_>>()?;
        together.sort_by_key(|member| member.packing.is_some());
        let bits: u64 = together.iter().map(Member::bits).sum();
        let doubt = little_to_check(bits);
        let singles = alone.iter().map(|&place| Some(Members(vec![self.member(&files[place])?])));
        let all = [Some(Members(together))].into_iter().chain(singles);
        Some((all.map(|members| Some(members?.into_hash(0))).collect::<Option<_>>()?, doubt))
    }

    fn member(&self, file: &Encrypted) -> Option<Member> {
        let local = self.0.local(file.place).ok()?;
        // A writer that streams does not know the CRC yet.
        let check = if local.has_descriptor { local.time } else { (file.packing.crc >> 16) as u16 };
        Some(Member {
            header: local.packed.bytes(0, HEADER_BYTES as u64).ok()?.try_into().ok()?,
            checks: [check; 2],
            method: file.packing.method,
            data: Data::of(&local.packed.after(HEADER_BYTES as u64).ok()?).ok()?,
            packing: Some(file.packing),
        })
    }

    fn aes(&self, file: &Encrypted) -> Option<Hash> {
        let (packed, salt_bytes) =
            (self.0.local(file.place).ok()?.packed, aes::salt_bytes(file.strength));
        let before = packed.bytes(0, (salt_bytes + CHECK_BYTES) as u64).ok()?;
        let length = packed.len().checked_sub((before.len() + MAC_BYTES) as u64)?;
        let data = Data::of(&packed.part(before.len() as u64, length).ok()?).ok()?;
        let mac = packed.bytes(packed.len() - MAC_BYTES as u64, MAC_BYTES as u64).ok()?;
        Some(Sealed { data, mac }.into_hash(&before[..salt_bytes], &before[salt_bytes..]))
    }
}
