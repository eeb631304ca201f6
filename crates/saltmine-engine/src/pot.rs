//! The pot files of John the Ripper and hashcat: lines of `hash:password`.

use crate::error::in_file;
use crate::store::Secret;
use crate::{Limits, Recovery, Result, Store, TooCostly};
use rayon::prelude::*;
use saltmine_candidates::{Lines, decoded, escape};
use saltmine_formats::{Hash, MAX_PASSWORD, Unreadable};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::time::Duration;

pub(crate) const REASON: &str = "recovered by another program";

/// How many lines are checked and stored at a time.
const BATCH: usize = 1024;
const LONGEST_CHECK: Duration = Duration::from_secs(30);

/// Why a line of a pot file is not taken.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("the line is too long")]
    TooLong,
    #[error("expected hash:password")]
    NoPassword,
    #[error("the password does not give this hash")]
    Wrong,
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error(transparent)]
    TooCostly(#[from] TooCostly),
}

/// Whose pot file to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// John the Ripper, which takes passwords as they are.
    John,
    /// hashcat, which takes `$HEX[..]` for any awkward one.
    Hashcat,
}

/// What became of a pot file's lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Imported {
    /// Checked and stored.
    pub added: usize,
    /// In the store already.
    pub known: usize,
    /// Wrong or unreadable.
    pub refused: usize,
}

/// Writes one line of a pot file.
pub fn write_line(
    out: &mut dyn Write,
    program: Program,
    hash: &str,
    password: &[u8],
) -> io::Result<()> {
    let is_awkward = match program {
        Program::John => String::from_utf8_lossy(password).contains(escape::is_harmful),
        Program::Hashcat => {
            password.starts_with(b"$HEX[")
                || password.iter().any(|&byte| byte == b':' || !(b' '..=b'~').contains(&byte))
        }
    };
    let spelled: Cow<'_, [u8]> =
        if is_awkward { escape::in_hex(password).into_bytes().into() } else { password.into() };
    // John marks a bare digest with its scheme.
    let bare = match program {
        Program::John => readings(hash).find(|hash| hash.matches(password)),
        Program::Hashcat => None,
    };
    let marker =
        bare.and_then(|hash| hash.scheme.prefixes.iter().find(|prefix| prefix.starts_with('$')));
    write!(out, "{}{}:", marker.unwrap_or(&""), escape::printable(hash))?;
    out.write_all(&spelled).and_then(|()| out.write_all(b"\n"))
}

/// Checks each line of the pot file at `path`, and stores the right ones. `refuse` is told the
/// number of each other line, and why.
pub fn import(
    path: &Path,
    store: &mut Store,
    mut refuse: impl FnMut(usize, &str),
) -> Result<Imported> {
    let file = File::open(path).map_err(in_file(path))?;
    let (mut lines, limits) =
        (Lines::new(decoded(file, None), Limits::LONGEST_LINE), Limits::new(Some(LONGEST_CHECK)));
    let (mut imported, mut number) = (Imported::default(), 0);
    loop {
        let (mut claims, before) = (Vec::new(), number);
        let read = lines.visit(|line| {
            number += 1;
            match line.ok_or(Refusal::TooLong).and_then(|line| claim(line, limits)) {
                Ok(claim) => claims.extend(claim.map(|(hash, password)| (number, hash, password))),
                Err(cause) => {
                    imported.refused += 1;
                    refuse(number, &cause.to_string());
                }
            }
            if claims.len() < BATCH { Continue(()) } else { Break(()) }
        });
        read.map_err(in_file(path))?;
        if number == before {
            return Ok(imported);
        }
        let known = store.find(&Vec::from_iter(claims.iter().map(|(_, hash, _)| hash.clone())))?;
        let memory = claims.iter().map(|(_, hash, _)| hash.cost().memory).max().unwrap_or(0);
        let fits_all_cores =
            memory.saturating_mul(rayon::current_num_threads() as u64) < limits.memory;
        let pairs =
            claims.par_iter().zip(&known).with_min_len(if fits_all_cores { 1 } else { BATCH });
        let checked: Vec<Option<Recovery>> = pairs
            .map(|((_, hash, password), known)| check(hash, password, known.as_ref()))
            .collect();
        let mut recoveries = Vec::new();
        for (((number, hash, _), known), recovery) in claims.iter().zip(&known).zip(&checked) {
            match recovery {
                Some(recovery) => {
                    *if known.is_some() { &mut imported.known } else { &mut imported.added } += 1;
                    // One that was sealed is now to be readable.
                    recoveries.push((hash.clone(), known.as_ref().unwrap_or(recovery)));
                    recoveries.extend(
                        (hash.scheme.extras.namesakes)(hash, &recovery.password)
                            .into_iter()
                            .map(|other| (other, recovery)),
                    );
                }
                None => {
                    imported.refused += 1;
                    refuse(*number, &Refusal::Wrong.to_string());
                }
            }
        }
        store.add(recoveries.iter().map(|(hash, recovery)| (hash, *recovery)))?;
    }
}

/// The hash and the password on a line, unless it is blank.
fn claim(line: &[u8], limits: Limits) -> Result<Option<(Hash, Secret)>, Refusal> {
    if line.trim_ascii().is_empty() {
        return Ok(None);
    }
    let (text, rest) = line.split_at(Hash::field_length(line));
    let (text, password) =
        (String::from_utf8_lossy(text.trim_ascii()), rest.get(1..).ok_or(Refusal::NoPassword)?);
    let hash = match Hash::parse(&text) {
        // The password tells which scheme it is.
        Err(Unreadable::Ambiguous { .. }) => (readings(&text)
            .find(|hash| check(hash, password, None).is_some()))
        .ok_or(Refusal::Wrong)?,
        parsed => parsed?.0,
    };
    limits.check(hash.cost())?;
    Ok(Some((hash, password.to_vec().into())))
}

/// What a digest without a marker could be.
fn readings(text: &str) -> impl Iterator<Item = Hash> {
    Hash::fitting(text).filter_map(move |scheme| Some(Hash::parse_as(scheme, text).ok()?.0))
}

/// hashcat means `$HEX[..]` as bytes, and John may mean it as it stands.
fn check(hash: &Hash, spelled: &[u8], known: Option<&Recovery>) -> Option<Recovery> {
    let decoded = escape::decode(spelled);
    let right = |guess: &[u8]| match known {
        Some(known) if known.password == hash.scheme.significant(guess) => {
            Some(known.password.clone())
        }
        _ => hash.password_in(guess),
    };
    let readings = [&decoded[..], spelled].into_iter().take(if decoded == spelled { 1 } else { 2 });
    let is_tried = |guess: &&[u8]| hash.scheme.significant(guess).len() <= MAX_PASSWORD;
    let password = readings.filter(is_tried).find_map(right)?;
    Some(Recovery { password, reason: REASON.into(), guesses: 0 })
}
