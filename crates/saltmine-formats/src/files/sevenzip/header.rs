//! The header of a 7z archive, as 7zFormat.txt describes it.

use super::unpack::Method;
use crate::files::common::data::Data;
use crate::files::common::{Fault, Fields, Medium};
use std::ops::Range;

pub const DAMAGED: Fault = Fault::Damaged("header");
const MOST_FOLDERS: usize = 250_000;
const MOST_FILES: usize = 1_000_000;
const MOST_CODERS: usize = 16;
/// A folder's files are checked until they add up to so many bytes.
const TELLING_BYTES: u64 = 16;
const MOST_CHECKS: usize = 16;

// What the header's parts begin with.
const END: u8 = 0;
pub const HEADER: u8 = 1;
const STREAMS: u8 = 4;
const FILES: u8 = 5;
const PACKED: u8 = 6;
const FOLDERS: u8 = 7;
const SUBSTREAMS: u8 = 8;
const SIZES: u8 = 9;
const CRCS: u8 = 10;
const FOLDER: u8 = 11;
const CODER_SIZES: u8 = 12;
const COUNTS: u8 = 13;
const EMPTY: u8 = 14;
const NAMES: u8 = 17;
const ENCODED: u8 = 23;

/// What a coder reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    /// The folder's stream at this place.
    Packed(usize),
    Coder(usize),
}

#[derive(Clone)]
pub struct Coder {
    pub method: Method,
    pub properties: Vec<u8>,
    pub feeds: Vec<Feed>,
    /// The bytes that it gives.
    pub size: u64,
}

/// One of the first files in a folder.
#[derive(Clone, Copy)]
pub struct Check {
    pub size: u64,
    pub crc: Option<u32>,
}

/// Some coders, which unpack some streams into files. No coder is read twice.
#[derive(Clone, Default)]
pub struct Folder {
    pub coders: Vec<Coder>,
    /// The coder that gives the files.
    pub last: usize,
    /// The offset and the size of each stream.
    pub packed: Vec<(u64, u64)>,
    pub checks: Vec<Check>,
    /// Its files' places among those that are not empty.
    pub files: Range<usize>,
}

impl Folder {
    pub fn size(&self) -> u64 {
        self.coders[self.last].size
    }

    pub fn checked_bytes(&self) -> u64 {
        self.checks.iter().map(|check| check.size).sum()
    }

    pub fn is_encrypted(&self) -> bool {
        self.coders.iter().any(|coder| coder.method == Method::Aes)
    }

    pub fn is_stored(&self) -> bool {
        !self.coders.iter().any(|coder| coder.method.compresses())
    }

    /// Why it cannot be unpacked, if so.
    pub fn fault(&self) -> Option<Fault> {
        self.coders.iter().find_map(Coder::fault)
    }

    pub fn streams(&self, packed: &Medium) -> Result<Vec<Data>, Fault> {
        self.fault().map_or(Ok(()), Err)?;
        self.packed.iter().map(|&(offset, size)| Data::of(&packed.part(offset, size)?)).collect()
    }
}

struct Header<'a>(Fields<'a>);

impl Header<'_> {
    /// The first byte has a one for each that follows.
    fn number(&mut self) -> Result<u64, Fault> {
        let first = self.0.byte()?;
        let more = first.leading_ones();
        Ok(self.0.little(more as usize)?
            | u64::from(first & 0x7fu8.unbounded_shr(more)).unbounded_shl(8 * more))
    }

    fn count(&mut self, most: usize) -> Result<usize, Fault> {
        let count = usize::try_from(self.number()?).ok().filter(|&count| count <= most);
        count.ok_or(if most < MOST_FOLDERS {
            DAMAGED
        } else {
            Fault::Other("its header lists too many files")
        })
    }

    /// Passes the part's first byte, if it is next.
    fn has(&mut self, part: u8) -> bool {
        self.0.rest.first() == Some(&part) && self.0.byte().is_ok()
    }

    fn expect(&mut self, part: u8) -> Result<(), Fault> {
        self.has(part).then_some(()).ok_or(DAMAGED)
    }

    fn bits(&mut self, count: usize) -> Result<Vec<bool>, Fault> {
        let bytes = self.0.bytes(count.div_ceil(8))?;
        Ok((0..count).map(|i| bytes[i / 8] << (i % 8) & 0x80 != 0).collect())
    }

    fn crcs(&mut self, count: usize) -> Result<Vec<Option<u32>>, Fault> {
        if !self.has(CRCS) {
            return Ok(vec![None; count]);
        }
        let present = if self.0.byte()? == 0 { self.bits(count)? } else { vec![true; count] };
        present
            .into_iter()
            .map(|is_there| is_there.then(|| Ok(self.0.little(4)? as u32)).transpose())
            .collect()
    }

    /// One without its sizes and places.
    fn folder(&mut self) -> Result<Folder, Fault> {
        let mut coders = Vec::new();
        for _ in 0..self.count(MOST_CODERS)? {
            let flags = self.0.byte()?;
            let method = Method::of(self.0.big(usize::from(flags & 15))?);
            let (inputs, outputs) =
                if flags & 0x10 == 0 { (1, 1) } else { (self.count(4)?, self.count(1)?) };
            let length = if flags & 0x20 == 0 { 0 } else { self.count(256)? };
            coders.push(Coder {
                method,
                properties: self.0.bytes(length)?.into(),
                feeds: vec![Feed::Packed(0); inputs],
                size: 0,
            });
            if inputs == 0 || outputs == 0 {
                return Err(DAMAGED);
            }
        }
        let (count, inputs) =
            (coders.len(), coders.iter().map(|coder| coder.feeds.len()).sum::<usize>());
        let mut feeds: Vec<Option<Feed>> = vec![None; inputs];
        for _ in 1..count {
            let (input, coder) =
                (self.count(inputs - 1)?, Some(Feed::Coder(self.count(count - 1)?)));
            if feeds.contains(&coder) || std::mem::replace(&mut feeds[input], coder).is_some() {
                return Err(DAMAGED);
            }
        }
        let streams = feeds.iter().filter(|feed| feed.is_none()).count();
        for stream in 0..streams {
            let input = if streams == 1 {
                feeds.iter().position(Option::is_none)
            } else {
                Some(self.count(inputs - 1)?)
            };
            feeds[input.ok_or(DAMAGED)?].get_or_insert(Feed::Packed(stream));
        }
        let last =
            (0..count).find(|&coder| !feeds.contains(&Some(Feed::Coder(coder)))).ok_or(DAMAGED)?;
        for (own, feed) in coders.iter_mut().flat_map(|coder| &mut coder.feeds).zip(feeds) {
            *own = feed.ok_or(DAMAGED)?;
        }
        Ok(Folder { coders, last, packed: vec![(0, 0); streams], ..Folder::default() })
    }

    fn streams(&mut self) -> Result<Vec<Folder>, Fault> {
        let (mut offset, mut sizes, mut folders) = (0, Vec::new(), Vec::new());
        if self.has(PACKED) {
            offset = self.number()?;
            let count = self.count(4 * MOST_FOLDERS)?;
            self.expect(SIZES)?;
            sizes = (0..count).map(|_| self.number()).collect::<Result<_, _>>()?;
            self.crcs(count).and_then(|_| self.expect(END))?;
        }
        if self.has(FOLDERS) {
            let count = self.expect(FOLDER).and_then(|()| self.count(MOST_FOLDERS))?;
            self.expect(0)?;
            folders = (0..count).map(|_| self.folder()).collect::<Result<_, _>>()?;
            self.expect(CODER_SIZES)?;
            for coder in folders.iter_mut().flat_map(|folder| &mut folder.coders) {
                coder.size = self.number()?;
            }
            for ((place, folder), crc) in folders.iter_mut().enumerate().zip(self.crcs(count)?) {
                (folder.checks, folder.files) =
                    (vec![Check { size: folder.size(), crc }], place..place + 1);
            }
            self.expect(END)?;
        }
        let mut sizes = sizes.into_iter();
        for stream in folders.iter_mut().flat_map(|folder| &mut folder.packed) {
            *stream = (offset, sizes.next().ok_or(DAMAGED)?);
            offset = offset.checked_add(stream.1).ok_or(DAMAGED)?;
        }
        if self.has(SUBSTREAMS) {
            self.files_in(&mut folders)?;
        }
        self.expect(END).map(|()| folders)
    }

    fn files_in(&mut self, folders: &mut [Folder]) -> Result<(), Fault> {
        let (has_counts, mut first) = (self.has(COUNTS), 0);
        for folder in &mut *folders {
            folder.files = first
                ..first
                    + if has_counts { self.count(MOST_FILES.saturating_sub(first))? } else { 1 };
            first = folder.files.end;
        }
        // A folder of one file may have given that one's CRC already.
        let is_open =
            |folder: &Folder| folder.files.len() > usize::from(folder.checks[0].crc.is_some());
        let (has_sizes, mut all) = (self.has(SIZES), Vec::new());
        for folder in folders.iter().filter(|folder| is_open(folder)) {
            let mut left = folder.size();
            for _ in 1..folder.files.len() {
                all.push(if has_sizes { self.number()? } else { return Err(DAMAGED) });
                left = left.checked_sub(all[all.len() - 1]).ok_or(DAMAGED)?;
            }
            all.push(left);
        }
        let mut checks =
            self.crcs(all.len())?.into_iter().zip(all).map(|(crc, size)| Check { size, crc });
        for folder in folders.iter_mut().filter(|folder| is_open(folder)) {
            folder.checks.clear();
            for check in checks.by_ref().take(folder.files.len()) {
                let is_wanted =
                    folder.checked_bytes() < TELLING_BYTES && folder.checks.len() < MOST_CHECKS;
                folder.checks.extend(is_wanted.then_some(check));
            }
        }
        self.expect(END)
    }

    /// Those of the files that are not empty.
    fn names(&mut self) -> Result<Vec<String>, Fault> {
        let (count, mut empty, mut names) = (self.count(2 * MOST_FILES)?, Vec::new(), Vec::new());
        while let part @ 1.. = self.0.byte()? {
            let bytes = self.number().and_then(|size| self.0.bytes(size))?;
            if part == EMPTY {
                empty = Header(Fields::of("header", bytes)).bits(count)?;
            } else if let (NAMES, [0, text @ ..]) = (part, bytes) {
                let name = |units: &[[u8; 2]]| {
                    String::from_utf16_lossy(&Vec::from_iter(
                        units.iter().map(|&unit| u16::from_le_bytes(unit)),
                    ))
                };
                names = text
                    .as_chunks()
                    .0
                    .split(|unit| *unit == [0; 2])
                    .take(count)
                    .map(name)
                    .collect();
            }
        }
        let mut empty = empty.into_iter();
        names.retain(|_| empty.next() != Some(true));
        Ok(names)
    }
}

/// The folder that holds the real header, unless `bytes` are that already.
pub fn encoded(bytes: &[u8]) -> Result<Option<Folder>, Fault> {
    let mut header = Header(Fields::of("header", bytes));
    header.has(ENCODED).then(|| header.streams()?.into_iter().next().ok_or(DAMAGED)).transpose()
}

/// The folders of a real header, and the names of their files.
pub fn plain(bytes: &[u8]) -> Result<(Vec<Folder>, Vec<String>), Fault> {
    let mut header = Header(Fields::of("header", bytes));
    if !bytes.is_empty() {
        header.expect(HEADER)?;
    }
    let folders = if header.has(STREAMS) { header.streams()? } else { Vec::new() };
    let names = if header.has(FILES) { header.names()? } else { Vec::new() };
    if bytes.is_empty() || header.has(END) { Ok((folders, names)) } else { Err(DAMAGED) }
}
