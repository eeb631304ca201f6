//! The accounts in the files that an administrator has.

mod account;
mod archive;
mod columns;
mod credential;
mod directory;
mod doubt;
mod entry;
mod field;
mod headings;
mod json;
mod known;
mod layout;
mod ldif;
mod line;
mod passwd;
mod rar;
mod readings;
mod settings;
mod stanza;
mod table;
mod windows;

pub use account::{Account, Credential, Details, Kind, Readings, System};
pub use doubt::Doubt;

use crate::error::in_file;
use crate::{HashId, Limits, Result, Split};
use credential::Evidence;
use foldhash::HashMap;
use saltmine_schemes::{Hash, Scheme};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;
use std::sync::Arc;

/// How to read files.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Hashes of other schemes than this are not tested, and a bare digest is taken as its own.
    pub only: Option<&'static dyn Scheme>,
    /// The heading of a CSV file's column of hashes, where it is not a usual one.
    pub hash_column: Option<String>,
    /// The same for the accounts' names.
    pub name_column: Option<String>,
    /// Whether to keep the text of every hash, which doubles an account's memory.
    pub keeps_text: bool,
}

/// Accounts, and their distinct hashes.
#[derive(Debug, Default)]
pub struct Accounts {
    /// Every account, in the order read.
    pub list: Vec<Account>,
    /// Each distinct hash once, by every reading, and the parts of LM and bigcrypt hashes, which are no account's.
    pub hashes: Vec<Hash>,
    /// What the store calls each of them.
    pub ids: Vec<HashId>,
    /// The hashes that follow from such parts.
    pub splits: Vec<Split>,
    /// The files, as they were named.
    pub files: Vec<Arc<Path>>,
    options: ReadOptions,
    targets: HashMap<HashId, usize>,
    /// The places of passwd entries whose hashes may be in another file.
    stand_ins: Vec<usize>,
    /// The place of the account that each hash from an archive has.
    archives: HashMap<HashId, usize>,
    /// How many columns have had readings to number.
    columns: u32,
}

impl Accounts {
    /// Reads `paths`. A passwd entry gives way to the entry of the same name in a shadow file.
    pub fn read(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let mut accounts = Self { options, ..Self::default() };
        paths.iter().try_for_each(|path| accounts.read_file(path.as_ref()))?;
        accounts.targets = HashMap::default();
        accounts.archives.clear();
        accounts.join_passwd_entries();
        Ok(accounts)
    }

    /// Adds the accounts in a file of text, or the passwords of an archive.
    pub fn read_file(&mut self, path: &Path) -> Result<()> {
        let mut file = File::open(path).map_err(in_file(path))?;
        let facts = file.metadata().map_err(in_file(path))?;
        if facts.is_file() {
            if let Some(archive) =
                file.try_clone().and_then(rar::Archive::find).map_err(in_file(path))?
            {
                return self.read_with(path, |accounts, evidence, file| {
                    accounts.read_archive(archive, evidence, file)
                });
            }
            file.rewind().map_err(in_file(path))?;
        }
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rar")) {
            return Err(in_file(path)("it is not a RAR archive"));
        } else if facts.len() > Limits::LARGEST_FILE {
            return Err(in_file(path)(layout::too_large()));
        }
        self.read_from(file, path)
    }

    /// Adds the accounts in `reader`, which messages call `path`. A bad line becomes an
    /// [untestable](Credential::Untestable) account.
    pub fn read_from(&mut self, reader: impl Read + Send + 'static, path: &Path) -> Result<()> {
        self.read_with(path, |accounts, evidence, file| {
            let (options, before) = (accounts.options.clone(), accounts.list.len());
            layout::read(reader, &options, &mut |line, entry| {
                accounts.add(evidence, file, line, entry);
                if accounts.list.len() > Limits::MOST_ACCOUNTS { Break(()) } else { Continue(()) }
            })?;
            if accounts.list.len() == before {
                return Err(io::Error::other("it holds no accounts or hashes"));
            }
            Ok(())
        })
    }

    fn read_with(
        &mut self,
        path: &Path,
        read: impl FnOnce(&mut Self, &mut Evidence, &Arc<Path>) -> io::Result<()>,
    ) -> Result<()> {
        let file = Arc::<Path>::from(path);
        self.files.push(file.clone());
        if self.targets.is_empty() {
            self.targets = self.ids.iter().copied().zip(0..).collect();
        }
        self.add_file(&file, |accounts, evidence| read(accounts, evidence, &file))
            .map_err(in_file(path))?;
        if self.list.len() > Limits::MOST_ACCOUNTS {
            let most = Limits::MOST_ACCOUNTS / 1_000_000;
            return Err(in_file(path)(format!(
                "there are more than {most} million accounts; split the file"
            )));
        }
        Ok(())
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
        let sets = self.list.iter().filter_map(Account::readings).map(|readings| &readings.targets);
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

    /// The places of each file's accounts.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = (&Path, std::ops::Range<usize>)> {
        self.files.iter().scan(0, |start, file| {
            let own =
                self.list[*start..].iter().take_while(|account| Arc::ptr_eq(&account.file, file));
            let count = own.count();
            *start += count;
            Some((&**file, *start - count..*start))
        })
    }
}
