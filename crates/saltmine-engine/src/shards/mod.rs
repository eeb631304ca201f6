//! One job in shards, on machines that share nothing but a folder.
//!
//! A shard [opens](Job::open) a store of its own, [runs](crate::run) its
//! [share](crate::Attack::shared) of the attack, and [closes](Job::close). Anyone may then
//! [merge](Job::merge). In the job's folder, shard 2 alone writes `2/`, `2.json` and `finds/2-*`.

mod merge;

pub use merge::Merged;

use crate::error::in_file;
use crate::files::{check_links, read_json, restrict, shred, write_json};
use crate::store::{Envelope, Finds, JOBS, Key, stored_path};
use crate::{Accounts, Attack, CommandLine, End, HashId, Keeping, Outcome, Result, Store, Target};
use saltmine_candidates::{Fingerprint, Shard};
use saltmine_formats::Hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const FORMAT: u32 = 2;
const DESCRIPTION: &str = "job.json";

/// A sharded job, and its folder.
pub struct Job {
    /// Where its shards meet. Its name follows from the hashes, the guesses and the shards' number.
    pub folder: PathBuf,
    /// What it is.
    pub description: Description,
}

/// What a job is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    format: u32,
    /// How many shards it has.
    pub shards: u64,
    /// The folder that it was started in.
    pub working_folder: OsString,
    /// With `sealed` and the fingerprint in `order`, its [command](Self::command).
    arguments: Vec<OsString>,
    #[serde(default)]
    sealed: Option<Envelope>,
    files: Vec<Vec<u8>>,
    hashes: u64,
    /// The main source's name and fingerprint, if progress through it can be kept.
    order: Option<(String, u64)>,
}

impl Description {
    /// What it was started with, and the fingerprint of its main source.
    pub fn command(&self) -> CommandLine {
        let fingerprint = self.order.as_ref().map(|(_, fingerprint)| Fingerprint(*fingerprint));
        CommandLine { arguments: self.arguments.clone(), fingerprint, sealed: self.sealed.clone() }
    }
}

/// What one shard has to say. Each describes the job, since no file has two writers.
#[derive(Serialize, Deserialize)]
struct Status {
    job: Description,
    ending: Option<Ending>,
}

#[derive(Serialize, Deserialize)]
struct Ending {
    time: SystemTime,
    end: End,
    hashes: u64,
    seconds: f64,
    skipped: u64,
    /// For each scheme and cost, the fewest guesses that a hash withstood, or why none was made.
    withstood: BTreeMap<String, Result<u64, String>>,
    #[serde(default)]
    damaged: Vec<HashId>,
}

fn kind_of(hash: &Hash) -> String {
    let revision = "'".repeat(hash.scheme.extras.revision as usize);
    format!("{}{revision} {:?}", hash.scheme.name, crate::store::stored_costs(hash.setting.kdf))
}

fn fingerprint_of(accounts: &Accounts) -> Fingerprint {
    let mut ids = accounts.ids.clone();
    ids.sort_unstable();
    ids.iter().fold(Fingerprint::default(), |all, id| all.and(id.bytes()))
}

impl Job {
    /// The job under the folder `state` that has so many `shards` of `attack`, as started from here.
    /// `command` gives its command line, for the fingerprint of its main source. Nothing is written yet.
    pub fn new(
        state: &Path,
        accounts: &Accounts,
        attack: &Attack,
        shards: u64,
        keeping: Keeping,
        command: impl FnOnce(Option<Fingerprint>) -> CommandLine,
    ) -> Result<Self> {
        let keeps_passwords = keeping > Keeping::Verdicts;
        if !keeps_passwords && !accounts.splits.is_empty() {
            let cause =
                "shards must store passwords here, to join the parts of LM and bigcrypt hashes";
            return Err(in_file(state)(cause));
        }
        let (hashes, main) = (fingerprint_of(accounts), &attack.sources[0]);
        let order = main.name.zip(main.candidates().and_then(|order| order.fingerprint()));
        let CommandLine { arguments, fingerprint, sealed } = command(order.map(|(_, order)| order));
        let description = Description {
            format: FORMAT,
            shards,
            working_folder: std::env::current_dir().map_err(in_file(".".as_ref()))?.into(),
            arguments,
            sealed,
            files: accounts.files.iter().map(|file| stored_path(file)).collect(),
            hashes: hashes.0,
            order: order.map(|(name, _)| (name.into(), fingerprint.unwrap_or_default().0)),
        };
        let guesses = attack.fingerprint(accounts.hashes.len());
        let name = hashes.and_number(guesses.0).and_number(keeps_passwords.into());
        let folder = |name: Fingerprint| state.join(JOBS).join(format!("{:016x}-{shards}", name.0));
        // Format 1's name would confirm a guess at the job's words, but its shards go on where they are.
        let first = accounts.ids.iter().zip(&accounts.hashes).min_by_key(|(id, _)| *id);
        let blind =
            first.filter(|_| !folder(name).exists()).map(|(_, hash)| Key::of(hash).blind(name));
        Ok(Self { folder: folder(blind.unwrap_or(name)), description })
    }

    /// The job whose folder is `folder`, or else those under that state folder, the latest first.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        if let Some(job) = Self::at(folder)? {
            return Ok(vec![job]);
        }
        let mut folders = entries(&folder.join(JOBS))?;
        folders
            .sort_by_cached_key(|folder| folder.metadata().and_then(|facts| facts.modified()).ok());
        folders.iter().rev().filter_map(|folder| Self::at(folder).transpose()).collect()
    }

    fn at(folder: &Path) -> Result<Option<Self>> {
        let is_status = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "json");
        let paths = if folder.join("finds").is_dir() { entries(folder)? } else { Vec::new() };
        let Some(path) = paths.into_iter().filter(is_status).max() else { return Ok(None) };
        Ok(read_status(&path)?
            .map(|status| Self { folder: folder.into(), description: status.job }))
    }

    /// Erases every job under `state`, or those that are about one `file`. Returns how many.
    pub fn forget(state: &Path, file: Option<&Path>) -> Result<usize> {
        let folders = match file.map(stored_path) {
            None => entries(&state.join(JOBS))?,
            Some(file) => {
                let jobs = Self::all_in(state)?.into_iter();
                jobs.filter(|job| job.description.files.contains(&file))
                    .map(|job| job.folder)
                    .collect()
            }
        };
        folders.iter().try_for_each(|folder| shred(folder))?;
        Ok(folders.len())
    }

    /// Whether it is about just the hashes of `accounts`.
    pub fn is_about(&self, accounts: &Accounts) -> bool {
        self.description.hashes == fingerprint_of(accounts).0
    }

    fn make_folder(&self) -> Result<()> {
        // A shard never opens the store beside them, which would see to this.
        self.folder
            .parent()
            .into_iter()
            .try_for_each(|jobs| check_links(jobs).and_then(|_| restrict(jobs)))?;
        Finds::of(&self.folder).make_folder()
    }

    /// Describes it before any shard runs, so that a merge can tell if none ever does.
    pub fn announce(&self) -> Result<()> {
        self.make_folder()?;
        self.write_status(&self.folder.join(DESCRIPTION), None)
    }

    /// Takes the announcement back, since no shard will run.
    pub fn retract(&self) {
        let _ = std::fs::remove_file(self.folder.join(DESCRIPTION));
    }

    /// The store of one of its shards, with whatever an earlier try at that has left.
    pub fn open(&self, shard: Shard) -> Result<Store> {
        self.make_folder()?;
        let (store, path) =
            (Store::of_shard(&self.folder, shard)?, self.status_path(shard.number()));
        if !path.exists() {
            self.write_status(&path, None)?;
        }
        Ok(store)
    }

    /// Tells how far a shard got. One that was interrupted, or could not store everything, stays missing.
    pub fn close(&self, shard: Shard, accounts: &Accounts, outcome: &Outcome) -> Result<()> {
        let Outcome { end, skipped, ref progress, .. } = *outcome;
        if end == End::Interrupted || outcome.unsaved.is_some() {
            return Ok(());
        }
        let mut withstood: BTreeMap<String, Result<u64, String>> = BTreeMap::new();
        for (hash, target) in accounts.hashes.iter().zip(&outcome.targets) {
            let own = match target {
                Target::Withstood(guesses) => Ok(*guesses),
                Target::Refused(cause) => Err(cause.to_string()),
                _ => continue,
            };
            let least = withstood.entry(kind_of(hash)).or_insert(Ok(u64::MAX));
            *least = least.clone().and_then(|least| Ok(least.min(own?)));
        }
        let is_damaged = |(_, target): &(&HashId, &Target)| **target == Target::Damaged;
        let damaged = accounts
            .ids
            .iter()
            .zip(&outcome.targets)
            .filter(is_damaged)
            .map(|(id, _)| *id)
            .collect();
        let (hashes, seconds) = (progress.hashes, progress.elapsed.as_secs_f64());
        let ending =
            Ending { time: SystemTime::now(), end, hashes, seconds, skipped, withstood, damaged };
        self.write_status(&self.status_path(shard.number()), Some(ending))
    }

    /// The shards that were started, and have not run to their end.
    pub fn unfinished(&self) -> Result<Vec<Shard>> {
        let mut shards = Vec::new();
        for number in 1..=self.description.shards {
            if read_status(&self.status_path(number))?.is_some_and(|status| status.ending.is_none())
            {
                shards.extend(Shard::new(number, self.description.shards));
            }
        }
        Ok(shards)
    }

    fn status_path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }

    fn write_status(&self, path: &Path, ending: Option<Ending>) -> Result<()> {
        write_json(path, &Status { job: self.description.clone(), ending })
    }
}

fn read_status(path: &Path) -> Result<Option<Status>> {
    match read_json::<Status>(path)? {
        Some(status) if status.job.format > FORMAT => {
            Err(in_file(path)("it is from a newer saltmine; upgrade to read it"))
        }
        status => Ok(status),
    }
}

/// What is in `folder`, and nothing if it is not there.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = folder.read_dir().and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    paths.map_err(in_file(folder))
}
