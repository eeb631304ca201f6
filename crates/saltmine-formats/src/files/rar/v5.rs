//! The headers of a RAR5 archive.

use super::rar5::RAR5;
use super::unchecked::{Encryption, Facts};
use crate::Hash;
use crate::files::common::data::Data;
use crate::files::common::locks::{Locks, untestable};
use crate::files::common::witnesses::{self, Rank};
use crate::files::common::{Fault, Medium, Secret};
use crate::sources::{Field, MOST_ACCOUNTS};
use sha2::{Digest, Sha256};
use std::io::{BufReader, Read};

/// The format's own limit: a header's size takes at most three bytes.
const LARGEST_HEADER: u64 = 2 << 20;
/// A checksum and those three bytes.
const HEADER_START: usize = 7;
const DAMAGED: Fault = Fault::Damaged("list of files");

// The types of header, their flags, and the types of a file's extra records.
const MAIN: u8 = 1;
const FILE: u64 = 2;
const ENCRYPTED_HEADERS: u64 = 4;
const END: u64 = 5;
const HAS_EXTRA: u64 = 1;
const HAS_DATA: u64 = 2;
const IS_SPLIT: u64 = 8 | 16;
const HAS_TIME: u64 = 2;
const HAS_CRC: u64 = 4;
const ENCRYPTION: u64 = 1;
const CHECKSUM: u64 = 2;
const HAS_CHECK: u64 = 1;
const HIDES_CHECKSUM: u64 = 2;

/// Something in an archive that takes a password.
struct Lock {
    encryption: Result<Encryption, Fault>,
    /// Its check value, if that is there and sound.
    check: Option<Vec<u8>>,
    /// The file, or none for the headers and all behind them.
    file: Option<(String, Facts)>,
}

/// The rest of a header.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    /// Seven bits to a byte, the lowest first.
    fn number(&mut self) -> Option<u64> {
        let length = 1 + self.0.iter().take(10).position(|byte| byte & 0x80 == 0)?;
        Some(
            self.bytes(length as u64)?
                .iter()
                .rfold(0, |high, byte| high << 7 | u64::from(byte & 0x7f)),
        )
    }

    fn number_if(&mut self, is_present: bool) -> Option<u64> {
        if is_present { self.number() } else { Some(0) }
    }

    fn bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        self.0.split_off(..usize::try_from(count).ok()?)
    }

    /// A length, and then so many bytes.
    fn sized(&mut self) -> Option<&'a [u8]> {
        self.number().and_then(|count| self.bytes(count))
    }

    /// The settings of some encryption. A file has its own `iv`.
    fn lock(&mut self, iv: Option<&[u8]>) -> Option<Lock> {
        let (version, flags) = (self.number()?, self.number()?);
        if version != 0 {
            return Some(Lock {
                encryption: Err(Fault::lacking("encryption of version", version)),
                check: None,
                file: None,
            });
        }
        let (cost, salt, iv) =
            (self.bytes(1)?[0], self.bytes(16)?.into(), iv.or_else(|| self.bytes(16))?.into());
        let (check, sum) =
            if flags & HAS_CHECK == 0 { &[0; 12] } else { self.bytes(12)? }.split_at(8);
        let check = (check != [0; 8] && Sha256::digest(check)[..4] == *sum).then(|| check.into());
        Some(Lock {
            encryption: Ok(Encryption {
                cost,
                salt,
                iv,
                hides_checksum: flags & HIDES_CHECKSUM != 0,
            }),
            check,
            file: None,
        })
    }

    /// A file's lock, if it has one. `extra` is the size of the records at the header's end.
    fn file(&mut self, extra: u64) -> Option<Option<Lock>> {
        let mut records =
            Fields(self.0.split_off(self.0.len().checked_sub(extra.try_into().ok()?)?..)?);
        let (flags, size, _attributes) = (self.number()?, self.number()?, self.number()?);
        let [_time, mut checksum] =
            [self.bytes(2 * (flags & HAS_TIME))?, self.bytes(flags & HAS_CRC)?];
        let (compression, _system, name, mut lock) =
            (self.number()?, self.number()?, self.sized()?, None);
        while !records.0.is_empty() {
            let mut record = Fields(records.sized()?);
            match record.number()? {
                ENCRYPTION => lock = Some(record.lock(None)?),
                CHECKSUM if record.number()? == 0 => checksum = record.bytes(32)?,
                _ => {}
            }
        }
        let file = Some((
            String::from_utf8_lossy(name).into(),
            Facts { size, checksum: checksum.into(), compression },
        ));
        Some(lock.map(|lock| Lock { file, ..lock }))
    }
}

/// The length of the header that begins with `start`, and where its fields begin.
fn measure(start: &[u8]) -> Option<(usize, usize)> {
    let mut rest = Fields(start.get(4..HEADER_START)?);
    let size = rest.number().filter(|size| (2..=LARGEST_HEADER).contains(size))? as usize;
    let fields_at = HEADER_START - rest.0.len();
    Some((fields_at + size, fields_at))
}

fn is_sound(header: &[u8]) -> bool {
    header[..4] == crc32fast::hash(&header[4..]).to_le_bytes()
}

/// Whether `bytes` begin with a sound header. A main one is short, which bounds the work on noise.
pub fn begins(bytes: &[u8]) -> bool {
    measure(bytes).and_then(|(length, _)| bytes.get(..length.min(4096))).is_some_and(is_sound)
}

/// Whether the header that begins with the block `start` says that it is a main one.
pub fn is_main(start: &[u8]) -> bool {
    measure(start).is_some_and(|(length, fields_at)| {
        length <= 4096 && start[fields_at] == MAIN && start[fields_at + 1] < 8
    })
}

/// Passes each lock to `visit` until that fails, with the bytes that it covers unless they are split.
fn walk(
    medium: &Medium,
    mut visit: impl FnMut(Lock, Result<Medium, Fault>) -> Option<()>,
) -> Result<(), Fault> {
    let (mut reader, mut header, mut position) = (BufReader::new(medium.reader()), Vec::new(), 0);
    loop {
        header.resize(HEADER_START, 0);
        reader.read_exact(&mut header)?;
        let (length, fields_at) = measure(&header).ok_or(DAMAGED)?;
        header.resize(length, 0);
        reader.read_exact(&mut header[HEADER_START..])?;
        position += length as u64;
        let mut fields = Fields(&header[fields_at..]);
        let mut common = || {
            let (kind, flags) = (fields.number()?, fields.number()?);
            Some((
                kind,
                flags,
                fields.number_if(flags & HAS_EXTRA != 0)?,
                fields.number_if(flags & HAS_DATA != 0)?,
            ))
        };
        let (kind, flags, extra, data) = common().filter(|_| is_sound(&header)).ok_or(DAMAGED)?;
        if kind == ENCRYPTED_HEADERS {
            // A check value needs no IV, so an archive that ends here can still be opened.
            let mut iv = medium.up_to(position, 16)?;
            iv.resize(16, 0);
            visit(fields.lock(Some(&iv)).ok_or(DAMAGED)?, medium.after(position + 16));
            return Ok(());
        }
        let lock = if kind == FILE { fields.file(extra).ok_or(DAMAGED)? } else { None };
        let packed = || match flags & IS_SPLIT {
            0 => medium.part(position, data),
            _ => Err(Fault::Other(
                "it has no sound check value, and its files are split over volumes",
            )),
        };
        if kind == END || lock.is_some_and(|lock| visit(lock, packed()).is_none()) {
            return Ok(());
        }
        let data = data.min(medium.len() - position);
        reader.seek_relative(data as i64)?;
        position += data;
    }
}

/// The secret of the `locks` that have no check value.
fn unchecked(locks: Vec<(Lock, Result<Medium, Fault>)>) -> Option<Secret> {
    type Witness = (Encryption, Medium, Option<Facts>);
    let names =
        Vec::from_iter(locks.iter().filter_map(|(lock, _)| Some(lock.file.as_ref()?.0.clone())));
    let witness = |(lock, packed): (Lock, Result<Medium, Fault>)| {
        let (encryption, facts) = (lock.encryption?, lock.file.map(|(_, facts)| facts));
        match facts.as_ref().is_none_or(Facts::stands_alone) {
            true => Ok((encryption, packed?, facts)),
            false => Err(Fault::Other(
                "it has no sound check value, and no file that can be checked by itself",
            )),
        }
    };
    let (usable, others): (Vec<_>, Vec<_>) =
        locks.into_iter().map(witness).partition(Result::is_ok);
    let usable = Vec::from_iter(usable.into_iter().flatten());
    let rank = |(_, _, facts): &Witness| {
        facts.as_ref().map_or(Rank::new(false, 0), |facts| Rank::new(facts.is_stored(), facts.size))
    };
    let hash = |(encryption, packed, facts): &Witness| {
        encryption.clone().into_hash(Data::of(packed)?, facts.clone())
    };
    let secret = if usable.is_empty() {
        Err(others.into_iter().next()?.err()?)
    } else {
        witnesses::secret(&usable, rank, hash)
    };
    Some(secret.unwrap_or_else(Secret::from).named(names))
}

pub fn secrets(medium: Medium) -> Vec<Secret> {
    let (mut locks, mut others) = (Locks::new(), Vec::new());
    let walked = walk(&medium, |lock, packed| {
        let Lock { encryption: Ok(Encryption { cost, salt, iv, .. }), check: Some(check), file } =
            lock
        else {
            others.push((lock, packed));
            return (others.len() < MOST_ACCOUNTS).then_some(());
        };
        let [salt, iv, check] = [salt, iv, check].map(hex::encode);
        let line = format!("$rar5$16${salt}${cost}${iv}$8${check}");
        let field = || {
            Hash::read(&RAR5, &line)
                .map_or_else(untestable, |hash| Field::certain(hash, line.clone()))
        };
        // Files of one password differ in their IV.
        locks.add((cost, salt, check), field, file.map(|(name, _)| name)).continue_value()
    });
    locks
        .into_secrets()
        .into_iter()
        .chain(unchecked(others))
        .chain(walked.err().map(Secret::from))
        .collect()
}
