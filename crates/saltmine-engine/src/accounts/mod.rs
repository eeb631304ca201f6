//! The accounts in the files that an administrator has.

mod account;
mod arrival;
mod constructions;
mod credential;
mod folder;
mod groups;
mod list;
mod passwd;
mod places;

pub use account::{Account, Credential, Readings};
pub use list::AccountList;

use crate::error::in_file;
use crate::{HashId, Kind, Limits, ReadOptions, Result, Split};
use arrival::{Arrival, Reception};
use credential::Evidence;
use foldhash::HashMap;
use places::Places;
use saltmine_formats::Hash;
use saltmine_formats::sources::{self, Administrators, Sink};
use std::io::{self, Read};
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

/// So many accounts pass from core to core at once, and so many such batches may wait.
const BATCH: usize = 256;
const WAITING: usize = 16;
/// A file that has so many accounts may have one for every so many bytes.
const MANY: usize = 1 << 14;
const SHORT_LINE: u64 = 64;

/// The unit test cannot wait for the real limit.
const MOST_ACCOUNTS: usize = if cfg!(test) { 1_000_000 } else { Limits::MOST_ACCOUNTS };

/// Accounts, and their distinct hashes.
#[derive(Debug, Default)]
pub struct Accounts {
    /// Every account, in the order read.
    pub list: AccountList,
    /// Each distinct hash once, by every reading, and the parts of LM and bigcrypt hashes, which are no account's.
    pub hashes: Vec<Hash>,
    /// What the store calls each of them.
    pub ids: Vec<HashId>,
    /// The hashes that follow from such parts.
    pub splits: Vec<Split>,
    /// The files, as they were named.
    pub files: Vec<Arc<PathBuf>>,
    options: ReadOptions,
    targets: Places,
    /// The places of passwd entries whose hashes may be in another file.
    stand_ins: Vec<usize>,
    /// The place of the account that each hash from an archive has, by its own.
    archives: HashMap<(usize, PathBuf), usize>,
    /// The groups of administrators, by each folder that has a file of groups.
    groups: HashMap<PathBuf, Vec<Administrators>>,
    /// How many columns have had readings to number.
    columns: u32,
    /// Each column that a known password has settled, with the number of that reading.
    pub(crate) vouched: Vec<(u32, usize)>,
    unsettled: Vec<Arc<PathBuf>>,
}

impl Accounts {
    /// None yet, and files are to be read with these `options`.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// Reads `paths`, which may be folders, or `-` for standard input. A passwd entry gives way to the entry of the same name in a shadow file.
    pub fn read(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let mut accounts = Self::new(options);
        paths.iter().try_for_each(|path| accounts.read_file(path.as_ref()))?;
        accounts.targets = Places::default();
        accounts.archives.clear();
        accounts.join_passwd_entries();
        accounts.join_groups();
        if let (Some(file), []) = (accounts.files.first(), &accounts.list[..]) {
            return Err(in_file(file)("it holds only groups; give the shadow file too"));
        }
        Ok(accounts)
    }

    /// Adds the accounts in a file or a folder, or the passwords of an archive.
    pub fn read_file(&mut self, path: &Path) -> Result<()> {
        if path == "-" {
            return self.read_from(io::stdin(), path);
        } else if path.is_dir() {
            return self.read_folder(path);
        }
        self.read_with(path, |options, sink| sources::read_file(path, options, sink))
    }

    /// Adds the accounts in `reader`, which messages call `path`. A bad line becomes an
    /// [untestable](Credential::Untestable) account.
    pub fn read_from(&mut self, reader: impl Read + Send + 'static, path: &Path) -> Result<()> {
        self.read_with(path, |options, sink| sources::read(reader, options, sink))
    }

    fn read_with(
        &mut self,
        path: &Path,
        read: impl FnOnce(&ReadOptions, Sink<'_>) -> io::Result<()>,
    ) -> Result<()> {
        let (file, options) = (Arc::new(path.to_owned()), self.options.clone());
        self.files.push(file.clone());
        self.targets.catch_up(&self.ids);
        let bytes = std::fs::metadata(path).map_or(0, |file| file.len());
        let (mut evidence, mut is_empty) = (Evidence::after(self.list.len()), true);
        let read = std::thread::scope(|scope| {
            let (sender, batches) = mpsc::sync_channel(WAITING);
            let mut placing =
                Some(|| self.add_all(&mut evidence, batches.into_iter().flatten(), bytes));
            let (mut reception, mut batch) = (Reception::new(&file, &options), Vec::new());
            let read = read(&options, &mut |line, entry| {
                is_empty = false;
                batch.push(reception.take(line, entry));
                if batch.len() < BATCH {
                    return Continue(());
                }
                // A folder may have thousands of files that are too short to repay a thread.
                if let Some(placing) = placing.take() {
                    scope.spawn(placing);
                }
                let full = std::mem::replace(&mut batch, Vec::with_capacity(BATCH));
                if sender.send(full).is_ok() { Continue(()) } else { Break(()) }
            });
            // It is refused only if there are too many.
            let _ = sender.send(batch);
            drop(sender);
            if let Some(placing) = placing {
                placing();
            }
            read
        });
        self.weigh(path, evidence);
        read.map_err(in_file(path))?;
        if is_empty {
            return Err(in_file(path)("it holds no accounts or hashes"));
        }
        if self.list.len() > MOST_ACCOUNTS {
            let most = MOST_ACCOUNTS / 1_000_000;
            return Err(in_file(path)(format!(
                "there are more than {most} million accounts; split the file"
            )));
        }
        Ok(())
    }

    /// Adds those of a file of so many `bytes`, until there are too many.
    fn add_all(
        &mut self,
        evidence: &mut Evidence,
        arrivals: impl Iterator<Item = Arrival>,
        bytes: u64,
    ) {
        for arrival in arrivals {
            self.add(evidence, arrival);
            if self.list.len() == evidence.start + MANY {
                self.make_room((bytes / SHORT_LINE).min(MOST_ACCOUNTS as u64) as usize);
            } else if self.list.len() > MOST_ACCOUNTS {
                return;
            }
        }
    }

    /// Room that stays unused takes no memory, while a list that grows takes its size twice over.
    fn make_room(&mut self, more: usize) {
        // If it is refused, they grow after all.
        let _ = self
            .list
            .try_reserve(more)
            .and(self.hashes.try_reserve(more))
            .and(self.ids.try_reserve(more));
    }

    /// Each hash's accounts, as `(hash, account)` places in rising order.
    pub fn owners(&self) -> Vec<(usize, usize)> {
        let accounts = self.list.iter().enumerate();
        let mut owners: Vec<_> = accounts
            .flat_map(|(place, account)| {
                account.targets().iter().map(move |&target| (target, place))
            })
            .collect();
        owners.sort_unstable();
        owners
    }

    /// The sets of hashes that are readings of one text and of no other. One recovery ends a set.
    pub fn alternatives(&self) -> Vec<Arc<[usize]>> {
        let texts = self.list.iter().filter(|account| account.kind != Kind::Archive);
        let sets = texts.filter_map(Account::readings).map(|readings| &readings.targets);
        let mut sets: Vec<Arc<[usize]>> = sets.filter(|set| set.len() > 1).cloned().collect();
        sets.sort_unstable();
        sets.dedup();
        if sets.is_empty() {
            return sets;
        }
        let mut uses = vec![0u8; self.hashes.len()];
        let alone = self.list.iter().map(Account::targets).filter(|set| set.len() == 1);
        for &target in sets.iter().map(|set| &set[..]).chain(alone).flatten() {
            uses[target] = uses[target].saturating_add(1);
        }
        sets.retain(|set| set.iter().all(|&target| uses[target] == 1));
        sets
    }

    /// For each archive whose files have several hashes: the one that most likely stands for all, and
    /// then the others.
    pub fn siblings(&self) -> Vec<Arc<[usize]>> {
        let archives = self.list.iter().filter(|account| account.kind == Kind::Archive);
        archives.filter_map(Account::readings).map(|readings| readings.targets.clone()).collect()
    }

    /// The places of each file's accounts.
    pub fn stretches(&self) -> impl Iterator<Item = (&Path, std::ops::Range<usize>)> {
        self.files.iter().scan(0, |start, file| {
            let own =
                self.list[*start..].iter().take_while(|account| Arc::ptr_eq(&account.file, file));
            let count = own.count();
            *start += count;
            Some((file.as_path(), *start - count..*start))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_ends_at_the_limit_on_accounts() {
        let (mut accounts, text) = (Accounts::default(), "a:*\n".repeat(MOST_ACCOUNTS + 100));
        let error = accounts.read_from(io::Cursor::new(text), "file".as_ref()).unwrap_err();
        assert!(error.to_string().contains("more than 1 million accounts"), "{error}");
        assert_eq!(accounts.list.len(), MOST_ACCOUNTS + 1);
    }
}
