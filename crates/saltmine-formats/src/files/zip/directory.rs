//! The central directory of a ZIP archive, which may be split or stand behind a program.

use crate::files::common::{Fault, Fields, File, Medium};
use rawzip::{RECOMMENDED_BUFFER_SIZE, ZipArchive, ZipFileHeaderRecord};
use std::path::Path;

const NO_DIRECTORY: Fault = Fault::Other("the archive is cut short, or is one part of a split one");
const LOCAL_HEADER_BYTES: u64 = 30;

/// The parts of an archive, in order. Most have one.
pub struct Parts(Vec<Medium>);

/// Where a file lies.
#[derive(Clone, Copy)]
pub struct Place {
    /// Its local header, among all parts.
    header: u64,
    pub packed_bytes: u64,
}

/// What a file's local header says, and its packed bytes.
pub struct Local {
    pub has_descriptor: bool,
    pub time: u16,
    pub packed: Medium,
}

/// `name.z01` and so on, and then `name.zip`.
fn spanned(path: &Path) -> Option<Vec<Medium>> {
    let ending = path.extension()?.to_str()?;
    let ([letter, last], rest) = match ending.split_at_checked(1)? {
        ("z", rest) => (["z", "zip"], rest),
        ("Z", rest) => (["Z", "ZIP"], rest),
        _ => return None,
    };
    let part = |ending: &str| Medium::of_file(&path.with_extension(ending)).ok();
    let mut parts =
        Vec::from_iter((1..).map_while(|number: u32| part(&format!("{letter}{number:02}"))));
    parts.push(part(last).filter(|_| ending == last || rest.parse::<u32>().is_ok())?);
    Some(parts)
}

impl Parts {
    pub fn of(file: &File<'_>) -> Self {
        Self(file.path.and_then(spanned).unwrap_or_else(|| vec![file.with_numbered_parts()]))
    }

    /// Passes each file's record to `visit`, with its place unless that is in a missing part.
    pub fn list(
        &mut self,
        mut visit: impl FnMut(&ZipFileHeaderRecord<'_>, Result<Place, Fault>),
    ) -> Result<(), Fault> {
        let (mut buffer, last) =
            (vec![0; RECOMMENDED_BUFFER_SIZE], self.0[self.0.len() - 1].clone());
        let tail = last.after(last.len().saturating_sub(1 << 17))?.up_to(0, 1 << 17)?;
        let end = memchr::memmem::rfind(&tail, b"PK\x05\x06")
            .and_then(|at| tail.get(at + 4..at + 8))
            .unwrap_or(&[0; 4]);
        let [own_part, first_part] =
            [0, 2].map(|at| usize::from(u16::from_le_bytes([end[at], end[at + 1]])));
        let is_split = own_part > 0 && own_part != 0xffff;
        if !is_split {
            self.0 = vec![last];
        } else if own_part + 1 != self.0.len() || first_part > own_part {
            return Err(Fault::MISSING_VOLUME);
        }
        // Offsets count from the start of a part.
        let starts = Vec::from_iter(
            self.0.iter().scan(0, |next, part| Some(std::mem::replace(next, *next + part.len()))),
        );
        let listing = Medium::from_iter(self.0[if is_split { first_part } else { 0 }..].to_vec());
        let archive =
            ZipArchive::from_seekable(listing.reader(), &mut buffer).map_err(|_| NO_DIRECTORY)?;
        let mut records = archive.entries(&mut buffer);
        while let Some(record) = records.next_entry().map_err(|_| Fault::Damaged("directory"))? {
            let part = match is_split {
                true => Fields::to_end(&listing.bytes(record.central_directory_offset() + 34, 2)?)
                    .little(2)?,
                false => 0,
            };
            let header = starts
                .get(part as usize)
                .and_then(|start| start.checked_add(record.local_header_offset()));
            let place =
                header.map(|header| Place { header, packed_bytes: record.compressed_size_hint() });
            visit(&record, place.ok_or(Fault::MISSING_VOLUME));
        }
        Ok(())
    }

    pub fn local(&self, place: Place) -> Result<Local, Fault> {
        let whole = Medium::from_iter(self.0.clone());
        let read = || {
            let header = whole
                .bytes(place.header, LOCAL_HEADER_BYTES)
                .ok()
                .filter(|header| header.starts_with(b"PK\x03\x04"))?;
            let number = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
            let start =
                place.header + LOCAL_HEADER_BYTES + u64::from(number(26)) + u64::from(number(28));
            Some(Local {
                has_descriptor: number(6) & 8 != 0,
                time: number(10),
                packed: whole.part(start, place.packed_bytes).ok()?,
            })
        };
        read().ok_or(Fault::Damaged("list of files"))
    }
}
