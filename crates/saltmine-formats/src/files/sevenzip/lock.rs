//! The exact test of a 7z folder: its first files must unpack to their CRCs.

use super::header::{self, Check, Feed, Folder, HEADER};
use super::unpack::{self, Method};
use super::{SEVENZIP, line};
use crate::files::common::data::{CONVINCING_BYTES, Data, crc_of_next, judged};
use crate::files::common::encodings::wide;
use crate::files::common::{Fault, Medium, content};
use crate::kdf::long_hash::LongHash;
use crate::{Hash, Setting};
use saltmine_core::Lock;
use saltmine_core::cipher::{Cipher, Keyed};
use std::borrow::Cow;
use std::io::{self, Read};

/// What shows whether a stream begins as its method's do.
const START_BYTES: usize = 48;

/// The stream that is looked at first.
struct Lead {
    place: usize,
    iv: [u8; 16],
    /// Its bytes without their padding.
    size: u64,
    /// What reads it once it is decrypted.
    method: Method,
}

struct Sealed {
    /// The folder, and any other that a line may mean.
    folders: Vec<Folder>,
    streams: Vec<Data>,
    lead: Lead,
    is_header: bool,
}

pub fn hash(folder: &Folder, packed: &Medium, is_header: bool) -> Result<Hash, Fault> {
    of_streams(vec![folder.clone()], folder.streams(packed)?, is_header)
}

pub fn of_streams(
    folders: Vec<Folder>,
    streams: Vec<Data>,
    is_header: bool,
) -> Result<Hash, Fault> {
    const DAMAGED: Fault = Fault::Damaged("list of coders");
    let folder = &folders[0];
    let reader_of = |place: usize| {
        let reader = folder.coders.iter().find(|coder| coder.feeds.contains(&Feed::Coder(place)));
        reader.map_or(Method::Copy, |coder| coder.method)
    };
    let ciphers = folder.coders.iter().enumerate().filter(|(_, coder)| coder.method == Method::Aes);
    let (own, coder) = ciphers
        .min_by_key(|&(place, coder)| (coder.size == 0, !reader_of(place).compresses()))
        .ok_or(DAMAGED)?;
    let (Some((cost, salt, iv)), &[Feed::Packed(place)]) = (coder.encryption(), &coder.feeds[..])
    else {
        return Err(DAMAGED);
    };
    if cost == 63 {
        return Err(Fault::Lacking("a password that is the key itself".into()));
    } else if coder.size > streams[place].length() / 16 * 16
        || coder.size == 0
        || folder.checked_bytes() == 0
    {
        return Err(DAMAGED);
    } else if folder.is_stored()
        && !is_header
        && folder.checks.iter().all(|check| check.crc.is_none())
    {
        return Err(Fault::Other("it has no checksum, so no guess can be confirmed"));
    }
    let (setting, lead) = (
        Setting::new(LongHash::SevenZip(cost), salt),
        Lead { place, iv, size: coder.size, method: reader_of(own) },
    );
    content::keyed(&SEVENZIP, vec![setting], Sealed { folders, streams, lead, is_header })
}

impl Sealed {
    fn unpacks(&self, folder: &Folder, cipher: &Keyed) -> io::Result<bool> {
        let most = if folder.is_stored() { u64::MAX } else { CONVINCING_BYTES };
        judged(|failure| {
            let wanted = folder.checked_bytes().min(CONVINCING_BYTES + 16);
            let Ok(mut files) =
                unpack::folder(folder, &self.streams, Some(cipher), wanted, failure)
            else {
                return false;
            };
            if let (true, [Check { crc: None, .. }]) = (self.is_header, &folder.checks[..]) {
                let mut bytes = Vec::new();
                let count =
                    files.take(CONVINCING_BYTES).read_to_end(&mut bytes).unwrap_or(0) as u64;
                return count == CONVINCING_BYTES
                    || count > 2
                        && header::plain(&bytes).is_ok_and(|(_, names)| !names.is_empty());
            }
            folder.checks.iter().all(|&Check { size, crc }| {
                crc_of_next(&mut files, size.min(most))
                    .is_some_and(|found| size > most || crc.is_none_or(|crc| crc == found))
            })
        })
    }
}

impl Lock for Sealed {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        wide(password).into()
    }

    fn opens(&self, _: &[u8], key: &[u8]) -> io::Result<bool> {
        let (Lead { place, iv, size, method }, cipher) = (&self.lead, Cipher::Aes.keyed(key));
        let mut start = cipher.cbc(iv, self.streams[*place].first(START_BYTES));
        start.truncate((*size).min(START_BYTES as u64) as usize);
        let is_plain_header = self.is_header && self.folders[0].coders.len() == 1;
        if !method.may_begin(&start) || is_plain_header && start[0] != HEADER {
            return Ok(false);
        }
        self.folders
            .iter()
            .try_fold(false, |so_far, folder| Ok(so_far || self.unpacks(folder, &cipher)?))
    }

    fn identity(&self) -> Vec<u8> {
        self.streams[self.lead.place].identity()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        line::write(&self.folders[0], &self.streams)
    }
}
