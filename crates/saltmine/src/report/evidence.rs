//! What lets someone else check an audit: the program, the date, the files and the options.

use super::Flags;
use crate::arguments;
use saltmine_engine::{Account, Accounts};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::ops::Range;
use std::path::Path;

/// A larger file is a disk, of which only the header was read.
const LARGEST_CHECKED: u64 = 16 << 30;

#[derive(Serialize)]
pub struct Evidence {
    pub version: &'static str,
    /// In RFC 3339.
    pub date: String,
    pub files: Vec<FileEvidence>,
    pub options: Vec<String>,
}

#[derive(Serialize)]
pub struct FileEvidence {
    pub file: String,
    pub accounts: usize,
    pub sha256: Option<String>,
}

fn checksum(path: &Path) -> io::Result<Option<String>> {
    if path == "-"
        || !path.metadata().map(|facts| facts.is_file() && facts.len() <= LARGEST_CHECKED)?
    {
        return Ok(None);
    }
    let (mut reader, mut sha) =
        (BufReader::with_capacity(1 << 20, File::open(path)?), Sha256::new());
    while let length @ 1.. = reader.fill_buf()?.len() {
        sha.update(reader.buffer());
        reader.consume(length);
    }
    Ok(Some(hex::encode(sha.finalize())))
}

/// Whether all that is secret in a file is one password without a salt. Its checksum would be a hash of that.
fn has_one_secret(own: &[Account], accounts: &Accounts) -> bool {
    let mut secrets = own
        .iter()
        .map(|account| (account.target(), account.plain_password()))
        .filter(|secret| *secret != (None, None));
    let is_salted = |target: usize| {
        accounts.hashes[target].setting.salt.len() >= 4
            || accounts.hashes[target].verifier.is_some()
    };
    secrets
        .next()
        .is_some_and(|first| !first.0.is_some_and(is_salted) && secrets.all(|other| other == first))
}

impl Evidence {
    pub fn new(accounts: &Accounts, arguments: &[OsString], flags: &Flags) -> Self {
        let is_wanted = !flags.anonymise
            && (flags.json
                || flags.destinations.iter().any(|file| ["html", "json"].contains(&file.format)));
        let file = |((path, places), number): ((&Path, Range<usize>), usize)| {
            let is_told = is_wanted
                && (flags.show_passwords
                    || !has_one_secret(&accounts.list[places.clone()], accounts));
            FileEvidence {
                file: if flags.anonymise {
                    format!("file {number}")
                } else {
                    path.to_string_lossy().into()
                },
                accounts: places.len(),
                sha256: is_told.then(|| checksum(path).ok()?).flatten(),
            }
        };
        Self {
            version: env!("CARGO_PKG_VERSION"),
            date: jiff::Zoned::now().strftime("%FT%T%:z").to_string(),
            files: accounts.stretches().zip(1..).map(file).collect(),
            options: arguments::for_report(arguments, flags.anonymise),
        }
    }
}
