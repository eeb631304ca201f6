//! The verdicts of past audits, for telling what has changed. No name is stored readably.

use super::index::Index;
use super::pages::{PAGE, Table};
use super::runs::{microseconds, time_of};
use super::seal::{Envelope, random};
use super::{HashId, Store, files};
use crate::audit::Status;
use crate::{Accounts, Result};
use foldhash::HashMap;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, Row, params};
use saltmine_candidates::Fingerprint;
use saltmine_formats::Hash;
use saltmine_system::files::os_string;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cmp::Reverse;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const PAST_AUDIT: &str =
    "SELECT path, time, audit, salt, guesses, content, trend FROM audits JOIN files USING (file)";
/// How many copies of a file are looked at.
const MOST_COPIES: usize = 16;
const TRACE_BYTES: usize = 17;
/// More than this would not fit one of SQLite's values. Accounts that are gone are then only counted.
const MOST_NAME_BYTES: usize = 900_000_000;

/// What an audit found, in numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// When it ended.
    pub time: SystemTime,
    /// How many accounts there were.
    pub accounts: usize,
    /// How many were weak or empty.
    pub findings: usize,
}

impl Totals {
    /// How many audits a trend has.
    pub const KEPT: usize = 12;
}

/// One file's part of an audit.
#[derive(Clone, Debug)]
pub struct PastAudit {
    /// Where the file was.
    pub path: PathBuf,
    /// When the audit ended.
    pub time: SystemTime,
    /// How many guesses it was asked to make, if it was.
    pub guesses: Option<u64>,
    /// Its totals, after those of the audits that led to it.
    pub trend: Vec<Totals>,
    /// Equal for the same accounts with the same hashes.
    pub(crate) content: Fingerprint,
    number: i64,
    salt: Vec<u8>,
}

/// What an audit says of one account.
#[derive(Clone, Copy)]
pub struct PastVerdict<'a> {
    pub name: Option<&'a [u8]>,
    pub id: Option<HashId>,
    pub status: Status,
}

/// What the store keeps of an account, to know it again.
#[derive(Clone, Copy)]
pub struct Trace {
    /// A digest of its name.
    pub name: Option<NonZero<i64>>,
    /// A digest of its name and its hash.
    pub entry: i64,
}

impl Trace {
    fn new(salt: &[u8], name: Option<&[u8]>, id: Option<HashId>) -> Self {
        let digest = |kind: u8, id: &[u8]| {
            let sha = Sha256::new_with_prefix(salt).chain_update([kind]).chain_update(id);
            let whole = sha.chain_update(name.unwrap_or_default()).finalize();
            i64::from_le_bytes(std::array::from_fn(|i| whole[i]))
        };
        Self {
            name: name.and_then(|_| NonZero::new(digest(0, &[]))),
            entry: digest(1, &id.map_or([0; 16], |id| id.0)),
        }
    }
}

/// The fingerprint of some accounts' names and hashes.
pub fn content_of<'a>(
    accounts: impl Iterator<Item = (Option<&'a [u8]>, Option<HashId>)>,
) -> Fingerprint {
    accounts.fold(Fingerprint::default(), |all, (name, id)| {
        all.and(name.unwrap_or_default()).and(id.map_or([0; 16], |id| id.0))
    })
}

/// One file's part of an audit that has just ended.
pub struct NewAudit<'a, V> {
    pub path: &'a Path,
    pub verdicts: V,
    /// Those that are to lock the names.
    pub hashes: Vec<&'a Hash>,
    /// The one that it was compared with.
    pub baseline: Option<&'a PastAudit>,
}

impl PastAudit {
    /// The trace that it has of an account with this name and hash.
    pub(crate) fn trace(&self, name: Option<&[u8]>, id: Option<HashId>) -> Trace {
        Trace::new(&self.salt, name, id)
    }
}

fn past_audit(row: &Row<'_>) -> rusqlite::Result<PastAudit> {
    Ok(PastAudit {
        path: os_string(row.get(0)?).into(),
        time: time_of(row.get(1)?),
        number: row.get(2)?,
        salt: row.get(3)?,
        guesses: row.get::<_, Option<i64>>(4)?.map(i64::cast_unsigned),
        content: Fingerprint(row.get::<_, i64>(5)?.cast_unsigned()),
        trend: serde_json::from_str(row.get_ref(6)?.as_str()?).unwrap_or_default(),
    })
}

/// The audits of `file` before some time, the latest first.
fn audits_of(
    store: &Connection,
    file: i64,
    before: SystemTime,
) -> rusqlite::Result<Vec<PastAudit>> {
    let select = format!("{PAST_AUDIT} WHERE file = ?1 AND time < ?2 ORDER BY time DESC");
    store.prepare_cached(&select)?.query_map([file, microseconds(before)], past_audit)?.collect()
}

fn names(store: &Connection, audit: i64) -> rusqlite::Result<Option<Envelope>> {
    let select = "SELECT names FROM audits WHERE audit = ?1";
    store.query_row(select, [audit], |row| Ok(Envelope::from_bytes(row.get_ref(0)?.as_blob()?)))
}

/// Each name is cut to 255 bytes and follows its length.
fn joined<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Vec<u8> {
    let names = names.map(|name| &name[..name.len().min(u8::MAX.into())]);
    let bytes: usize = names.clone().map(|name| 1 + name.len()).sum();
    if bytes >= MOST_NAME_BYTES {
        return Vec::new();
    }
    let mut all = Vec::with_capacity(bytes);
    for name in names {
        all.push(name.len() as u8);
        all.extend(name);
    }
    all
}

fn add_traces<'a>(
    store: &Connection,
    audit: i64,
    salt: &[u8],
    mut verdicts: impl Iterator<Item = PastVerdict<'a>>,
) -> rusqlite::Result<()> {
    let pages = std::iter::from_fn(|| {
        Some(Vec::from_iter((&mut verdicts).take(PAGE))).filter(|page| !page.is_empty())
    });
    let entry = |verdict: &PastVerdict<'_>| {
        let (trace, mut bytes) =
            (Trace::new(salt, verdict.name, verdict.id), [verdict.status as u8; TRACE_BYTES]);
        bytes[..16].copy_from_slice(
            [trace.name.map_or(0, NonZero::get), trace.entry].map(i64::to_le_bytes).as_flattened(),
        );
        bytes
    };
    let mut insert = store.prepare_cached("INSERT INTO traces VALUES (?1, ?2, ?3)")?;
    for (page, number) in pages.zip(0i64..) {
        let entries: Vec<[u8; TRACE_BYTES]> = page.par_iter().map(entry).collect();
        insert.execute(params![audit, number, entries.as_flattened()])?;
    }
    Ok(())
}

/// Gives the audit of some number and time its verdicts, and its totals after those of `trend`. `envelop`
/// gets the names, [`joined`].
pub(super) fn add_verdicts<'a>(
    store: &Connection,
    (audit, time): (i64, SystemTime),
    verdicts: impl Iterator<Item = PastVerdict<'a>> + Clone + Sync,
    trend: &[Totals],
    envelop: impl FnOnce(&[u8]) -> Envelope + Send,
) -> rusqlite::Result<()> {
    let salt = random::<16>();
    let summed_up = || {
        let envelope =
            envelop(&joined(verdicts.clone().map(|verdict| verdict.name.unwrap_or_default())));
        (
            content_of(verdicts.clone().map(|verdict| (verdict.name, verdict.id))),
            envelope.to_bytes(),
        )
    };
    let findings = verdicts.clone().filter(|verdict| verdict.status.is_finding()).count();
    let totals = Totals { time, accounts: verdicts.clone().count(), findings };
    let (content, names) = std::thread::scope(|scope| {
        let traced = || add_traces(store, audit, &salt, verdicts.clone());
        // So few do not repay a thread.
        if totals.accounts < PAGE {
            return traced().map(|()| summed_up());
        }
        let summary = scope.spawn(summed_up);
        traced().map(|()| summary.join().expect("sealing does not panic"))
    })?;
    let trend = [&trend[trend.len().saturating_sub(Totals::KEPT - 1)..], &[totals]].concat();
    let trend = serde_json::to_string(&trend).expect("they are plain data");
    let update =
        "UPDATE audits SET content = ?2, trend = ?3, salt = ?4, names = ?5 WHERE audit = ?1";
    store.execute(update, params![audit, content.0.cast_signed(), trend, salt, names]).map(drop)
}

impl Store {
    /// The files of the latest audit.
    pub fn latest_audit(&self) -> Result<Vec<PastAudit>> {
        let select =
            format!("{PAST_AUDIT} WHERE time = (SELECT max(time) FROM audits) ORDER BY audit");
        self.read(|store| store.prepare(&select)?.query_map([], past_audit)?.collect())
    }

    /// The audits before some time of the file at `path`, the latest first.
    pub(crate) fn audits_before(&self, before: SystemTime, path: &Path) -> Result<Vec<PastAudit>> {
        self.read(|store| {
            files::find(store, path)?.map_or(Ok(Vec::new()), |file| audits_of(store, file, before))
        })
    }

    /// The same for the copies of some files under other names, which have held at least half of a sample
    /// of its hashes. Those with the most come first.
    pub(crate) fn audits_of_copies(
        &self,
        before: SystemTime,
        samples: &[Vec<HashId>],
    ) -> Result<Vec<Vec<PastAudit>>> {
        let sampled = Vec::from_iter(
            samples.iter().enumerate().flat_map(|(number, own)| own.iter().map(move |_| number)),
        );
        self.read(|store| {
            let mut shared = vec![HashMap::<i64, usize>::default(); samples.len()];
            Table::Origins.visit(store, &Index::new(samples.concat()), |page| {
                let file = Table::Origins.about(store, page.number)?;
                page.common
                    .into_iter()
                    .for_each(|(_, place)| *shared[sampled[place]].entry(file).or_default() += 1);
                Ok(())
            })?;
            let audits = |(shared, sample): (HashMap<i64, usize>, &Vec<HashId>)| {
                let mut copies = Vec::from_iter(
                    shared.into_iter().filter(|(_, count)| 2 * count >= sample.len()),
                );
                copies.sort_unstable_by_key(|&(file, count)| Reverse((count, file)));
                let mut audits = Vec::new();
                for (file, count) in copies.into_iter().take(MOST_COPIES) {
                    audits.extend(
                        audits_of(store, file, before)?.into_iter().map(|audit| (count, audit)),
                    );
                }
                audits.sort_by_key(|(count, audit)| Reverse((*count, audit.time)));
                Ok(audits.into_iter().map(|(_, audit)| audit).collect())
            };
            shared.into_iter().zip(samples).map(audits).collect()
        })
    }

    /// What `audit` said of each account.
    pub(crate) fn traces_of(&self, audit: &PastAudit) -> Result<Vec<(Trace, Status)>> {
        let trace = |bytes: &[u8; TRACE_BYTES]| {
            let [name, entry] =
                [0, 8].map(|start| i64::from_le_bytes(std::array::from_fn(|i| bytes[start + i])));
            let status =
                Status::ALL.get(usize::from(bytes[16])).copied().unwrap_or(Status::Untested);
            (Trace { name: NonZero::new(name), entry }, status)
        };
        self.read(|store| {
            let mut select = store
                .prepare_cached("SELECT entries FROM traces WHERE audit = ?1 ORDER BY page")?;
            let (mut rows, mut all) = (select.query([audit.number])?, Vec::new());
            while let Some(row) = rows.next()? {
                all.extend(row.get_ref(0)?.as_blob()?.as_chunks().0.iter().map(trace));
            }
            Ok(all)
        })
    }

    /// The names of those accounts of `audit` that `are_wanted`, if the hashes at `places` unseal them.
    pub(crate) fn names_in(
        &self,
        audit: &PastAudit,
        are_wanted: &[bool],
        accounts: &Accounts,
        places: impl Iterator<Item = usize>,
    ) -> Result<Vec<Vec<u8>>> {
        let envelope = self.read(|store| names(store, audit.number).optional())?.flatten();
        let all = envelope.and_then(|envelope| envelope.open(accounts, places)).unwrap_or_default();
        let mut rest = &all[..];
        let next = || {
            let length = rest.split_off_first()?;
            rest.split_off(..usize::from(*length))
        };
        let names = std::iter::from_fn(next).zip(are_wanted);
        Ok(names
            .filter(|(name, is_wanted)| **is_wanted && !name.is_empty())
            .map(|(name, _)| name.into())
            .collect())
    }

    /// Adds an audit that ended at `time`, unless it is there. Of each file's earlier ones it keeps the baseline.
    pub(crate) fn add_audit<'a>(
        &mut self,
        ended: SystemTime,
        guesses: Option<u64>,
        files: impl Iterator<Item = NewAudit<'a, impl Iterator<Item = PastVerdict<'a>> + Clone + Sync>>,
    ) -> Result<()> {
        let (time, guesses) = (microseconds(ended), guesses.map(u64::cast_signed));
        let is_running = self.run.is_some();
        self.write(|store| {
            for NewAudit { path, verdicts, hashes, baseline } in files {
                // A run has noted its files, so one that is not known was forgotten meanwhile.
                if !is_running {
                    store.execute(
                        "INSERT OR IGNORE INTO files (path) VALUES (?1)",
                        [files::stored_path(path)],
                    )?;
                }
                let Some(file) = files::find(store, path)? else { continue };
                let envelop = |names: &[u8]| Envelope::new(names, hashes.iter().copied());
                let last = baseline.map(|audit| audit.number);
                store.execute(
                    "DELETE FROM audits WHERE file = ?1 AND time <= ?2 AND audit IS NOT ?3",
                    params![file, time, last],
                )?;
                let older =
                    last.map(|last| names(store, last).optional()).transpose()?.flatten().flatten();
                let older = older.filter(Envelope::is_unlocked);
                if let Some(names) = older.and_then(|older| older.open(&Accounts::default(), 0..0))
                {
                    let update = "UPDATE audits SET names = ?2 WHERE audit = ?1";
                    store.execute(update, params![last, envelop(&names).to_bytes()])?;
                }
                store.execute(
                    "INSERT INTO audits (file, time, guesses) VALUES (?1, ?2, ?3)",
                    params![file, time, guesses],
                )?;
                let trend = baseline.map_or(&[][..], |audit| &audit.trend);
                add_verdicts(
                    store,
                    (store.last_insert_rowid(), time_of(time)),
                    verdicts,
                    trend,
                    envelop,
                )?;
            }
            Ok(())
        })
    }
}
