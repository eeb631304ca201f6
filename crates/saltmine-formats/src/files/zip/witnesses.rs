//! Chooses the files of an archive that guesses are tried on.
//!
//! Each file has its own salt, so trying all would divide the speed by their number. They usually
//! share a password, and nothing shows when they do not. So one *leading* hash takes them to share it,
//! and a few files are tried on their own beside it.

use super::aes::{self, CHECK_BYTES, MAC_BYTES, Sealed};
use super::data::{Data, bytes_at};
use super::unpack::{Packing, STORED};
use super::zipcrypto::{Member, Members};
use crate::Hash;
use crate::kdf::zipcrypto::{HEADER_BYTES, MOST_HEADERS};
use crate::sources::Field;
use rawzip::{FileReader, RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipArchiveEntryWayfinder};
use std::path::Path;
use std::sync::Arc;

/// How many files are tried on their own. Files that were added later come last.
const MOST_ALONE: usize = 3;
/// Past these, reading a file for each false hit would take longer than all the guesses between.
const QUICK_STORED_BYTES: u64 = 64 << 10;
const QUICK_AES_BYTES: u64 = 64 << 20;
/// A shorter file leaves some bits of its CRC-32 idle.
const TELLING_BYTES: u64 = 4;
/// No search comes near so many guesses.
const CERTAIN_BITS: u64 = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cipher {
    Aes,
    Traditional,
}

/// Why no password can be tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
pub enum Fault {
    #[error("the archive is cut short, or is one part of a split one")]
    NoDirectory,
    #[error("the archive is damaged, or is one part of a split one")]
    Damaged,
    #[error("it has PKWARE's strong encryption, which is not supported")]
    StrongEncryption,
    #[error("it is compressed by ZIP's method {0}, which is not supported")]
    Method(u16),
}

/// An encrypted file, as the central directory has it.
#[derive(Clone, Copy)]
pub struct Encrypted {
    pub place: ZipArchiveEntryWayfinder,
    pub packing: Packing,
    /// That of its AES.
    pub strength: u8,
}

impl Encrypted {
    fn is_quick(&self, cipher: Cipher) -> bool {
        match cipher {
            Cipher::Aes => self.place.compressed_size_hint() <= QUICK_AES_BYTES,
            Cipher::Traditional => {
                self.packing.method != STORED || self.packing.size <= QUICK_STORED_BYTES
            }
        }
    }

    fn is_telling(&self, cipher: Cipher) -> bool {
        cipher == Cipher::Aes || self.packing.size >= TELLING_BYTES
    }
}

/// Up to `most` of `all`: the first, the last, and others evenly between.
fn spread<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    let count = all.len().min(most);
    (0..count).map(|i| all[i * (all.len() - 1) / (count - 1).max(1)]).collect()
}

struct Opened<'a> {
    archive: &'a ZipArchive<FileReader>,
    path: &'a Arc<Path>,
}

/// The hashes of `files`, the leading one first.
pub fn field(
    archive: &ZipArchive<FileReader>,
    path: &Arc<Path>,
    cipher: Cipher,
    files: &[Encrypted],
) -> Result<Field<'static>, Fault> {
    let opened = Opened { archive, path };
    let is_good =
        |place: &usize| files[*place].is_telling(cipher) && files[*place].is_quick(cipher);
    let worst_last = |&place: &usize| {
        let file = &files[place];
        (!file.is_telling(cipher), file.packing.method == STORED, file.place.compressed_size_hint())
    };
    let mut alone = spread(&Vec::from_iter((0..files.len()).filter(is_good)), MOST_ALONE);
    alone.sort_by_key(worst_last);
    let best = (0..files.len()).min_by_key(worst_last).ok_or(Fault::Damaged)?;

    let (hashes, doubt) = match cipher {
        Cipher::Aes => {
            alone.extend(alone.is_empty().then_some(best));
            let hashes: Option<_> = alone.iter().map(|&place| opened.aes(&files[place])).collect();
            (hashes.ok_or(Fault::Damaged)?, None)
        }
        Cipher::Traditional => {
            alone.retain(|_| files.len() > 1);
            opened.traditional(files, best, &alone).ok_or(Fault::Damaged)?
        }
    };
    let (tried, telling) =
        (alone.len().max(1), files.iter().filter(|file| file.is_telling(cipher)).count());
    let assumed = (tried < telling).then(|| match alone.len() {
        0 | 1 => format!("its {} files are taken to have one password", files.len()),
        _ => format!("{tried} of its {} files are tried on their own, and the others are taken to share their passwords", files.len()),
    });
    let warning = Some(Vec::from_iter(assumed.into_iter().chain(doubt)).join("; "))
        .filter(|text| !text.is_empty());
    // A line that lacks part of a file cannot stand for the archive.
    let hashes: Vec<Hash> = hashes;
    let line = Some(hashes[0].to_string()).filter(|line| Hash::parse(line).is_ok());
    Ok(Field::Hashes { hashes, text: line.unwrap_or_default().into(), doubt: None, warning })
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
        let doubt = (bits < CERTAIN_BITS).then(|| {
            format!("it has so little to check that one wrong password in 2^{bits} opens it too")
        });
        let singles = alone.iter().map(|&place| Some(Members(vec![self.member(&files[place])?])));
        let all = [Some(Members(together))].into_iter().chain(singles);
        Some((all.map(|members| Some(members?.into_hash(0))).collect::<Option<_>>()?, doubt))
    }

    fn member(&self, file: &Encrypted) -> Option<Member> {
        let (entry, mut buffer) =
            (self.archive.get_entry(file.place).ok()?, vec![0; RECOMMENDED_BUFFER_SIZE]);
        let ((start, end), local) =
            (entry.compressed_data_range(), entry.local_header(&mut buffer).ok()?);
        let middle = Some(start + HEADER_BYTES as u64).filter(|&middle| middle <= end)?;
        // A writer that streams does not know the CRC yet.
        let check = match local.flags().has_data_descriptor() {
            true => local.last_modified_dos().packed_time(),
            false => (file.packing.crc >> 16) as u16,
        };
        bytes_at(self.path, end - 1..end).ok()?;
        Some(Member {
            header: bytes_at(self.path, start..middle).ok()?.try_into().ok()?,
            checks: [check; 2],
            method: file.packing.method,
            data: Data::at(self.path, middle..end).ok()?,
            packing: Some(file.packing),
        })
    }

    fn aes(&self, file: &Encrypted) -> Option<Hash> {
        let (start, end) = self.archive.get_entry(file.place).ok()?.compressed_data_range();
        let salt_bytes = aes::salt_bytes(file.strength);
        let data = start + (salt_bytes + CHECK_BYTES) as u64..end.checked_sub(MAC_BYTES as u64)?;
        let data = Some(data).filter(|data| data.start <= data.end)?;
        let [before, mac] =
            [start..data.start, data.end..end].map(|range| bytes_at(self.path, range).ok());
        let (before, sealed) =
            (before?, Sealed { mac: mac?, data: Data::at(self.path, data).ok()? });
        Some(sealed.into_hash(&before[..salt_bytes], &before[salt_bytes..]))
    }
}
