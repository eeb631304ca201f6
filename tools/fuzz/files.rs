//! Reads any bytes as a file, and tries a password on whatever is cheap in it.

#![no_main]

use saltmine_formats::kdf::digest::Function::Sha256;
use saltmine_formats::sources::{self, Field, ReadOptions};
use std::ops::ControlFlow::Continue;

/// Puts checksums right, so that changes reach what lies behind them.
fn mend(bytes: &mut [u8]) -> Option<()> {
    if bytes.starts_with(b"7z") {
        let number =
            |at: usize| usize::try_from(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
        let sum = crc32fast::hash(bytes.get(32..)?.get(number(12)?..)?.get(..number(20)?)?);
        bytes[28..32].copy_from_slice(&sum.to_le_bytes());
        let sum = crc32fast::hash(&bytes[12..32]);
        bytes[8..12].copy_from_slice(&sum.to_le_bytes());
    } else if bytes.starts_with(b"LUKS\xba\xbe\0\x02") {
        let header = bytes.get_mut(..16 << 10)?;
        header[448..512].fill(0);
        let sum = Sha256.digest(header);
        header[448..480].copy_from_slice(&sum);
    } else if let Some(mut rest) =
        bytes.starts_with(b"Rar!\x1a\x07\0").then(|| bytes.split_at_mut(7).1)
    {
        loop {
            let size = usize::from(u16::from_le_bytes(*rest.get(5..)?.first_chunk()?)).max(7);
            let (header, after) = rest.split_at_mut_checked(size)?;
            let sum = crc32fast::hash(&header[2..]);
            header[..2].copy_from_slice(&sum.to_le_bytes()[..2]);
            rest = after;
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut bytes, file) =
        (bytes.to_vec(), tempfile::NamedTempFile::new().expect("a scratch file"));
    mend(&mut bytes);
    std::fs::write(&file, bytes).expect("room for it");
    let options = ReadOptions { keeps_text: true, ..ReadOptions::default() };
    let _ = sources::read_file(file.path(), &options, &mut |_, entry| {
        if let Field::Hashes { hashes, .. } = entry.field {
            for hash in hashes.iter().take(2) {
                if hash.cost().seconds < 0.003 && hash.cost().memory < 1 << 22 {
                    hash.matches(b"Summer2021!");
                }
            }
        }
        Continue(())
    });
});
