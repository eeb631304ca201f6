//! RAR archives: those of RAR 3 and 4, and RAR5.

pub mod rar3;
pub mod rar5;
mod unchecked;
mod v3;
mod v5;

use super::common::data::CONVINCING_BYTES;
use super::common::{Fault, File, LONGEST_STUB, Medium, Reader, Secret};
use crate::sources::source::{Bid, Input};
use std::io;

const SIGNATURE: &[u8] = b"Rar!\x1a\x07";
const OLDEST_SIGNATURE: &[u8] = b"RE~^";

pub static READER: Reader = Reader { bid, secrets };

/// An archive from its first header on.
enum Archive {
    Oldest,
    V3(Medium),
    V5(Medium),
}

/// The archive in `medium`, if there is one.
fn find(medium: &Medium) -> Result<Option<Archive>, Fault> {
    let head = medium.up_to(0, LONGEST_STUB)?;
    let after = |at: usize| medium.after((at + SIGNATURE.len()) as u64);
    // A self-extractor's program holds the signature too, with no header after it.
    let archive = |at: usize| match &head[at + SIGNATURE.len()..] {
        [1, 0, rest @ ..] if at == 0 || v5::begins(rest) => Some(after(at + 2).map(Archive::V5)),
        [0, rest @ ..] if at == 0 || rest.get(2) == Some(&v3::MAIN) => {
            Some(after(at + 1).map(Archive::V3))
        }
        [] | [1] if at == 0 => Some(Err(Fault::CutShort)),
        _ => None,
    };
    let oldest = head.starts_with(OLDEST_SIGNATURE).then_some(Ok(Archive::Oldest));
    oldest.or_else(|| memchr::memmem::find_iter(&head, SIGNATURE).find_map(archive)).transpose()
}

fn bid(input: &Input<'_>) -> Bid {
    match [SIGNATURE, OLDEST_SIGNATURE].iter().any(|signature| input.head.starts_with(signature)) {
        true => Bid::Container,
        false => Bid::Embedded
            .given(File::of(input).is_some_and(|file| matches!(find(&file.medium), Ok(Some(_))))),
    }
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    match find(&file.medium)?.ok_or(Fault::Damaged("signature"))? {
        Archive::Oldest => Err(Fault::Lacking("the format of RAR 1".into())),
        Archive::V3(medium) => v3::secrets(medium, file.path),
        Archive::V5(medium) => Ok(v5::secrets(medium)),
    }
}

/// Counts and passes on what is unpacked, and has had enough once that is convincing.
struct Unpacked<F>(u64, F);

impl<F: FnMut(&[u8])> io::Write for Unpacked<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        self.1(bytes);
        if self.0 > CONVINCING_BYTES {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(bytes.len())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
