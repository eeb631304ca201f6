//! The accounts in the files that an administrator has.

mod archive;
mod credential;
mod entry;
mod json;
mod ldif;
mod line;
mod rar;
mod table;
mod windows;

use crate::error::in_file;
use crate::{HashId, Limits, Result, Split};
use entry::Entry;
use foldhash::HashMap;
use saltmine_candidates::tailored::Person;
use saltmine_candidates::{Lines, decoded};
use saltmine_schemes::{Hash, Scheme};
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::Path;
use std::sync::Arc;

/// How much of a file decides its layout.
const HEAD_BYTES: u64 = 64 << 10;
const NEEDS_SHADOW: &str = "its hash is in the shadow file; give that file too";

/// One account of a file.
#[derive(Clone, Debug)]
pub struct Account {
    /// Its name. A bare hash has none.
    pub name: Option<Vec<u8>>,
    /// The file, as it was named.
    pub file: Arc<Path>,
    /// The line, counted from 1.
    pub line: usize,
    /// Whether logging in by password is switched off.
    pub locked: bool,
    /// What the entry stands for.
    pub kind: Kind,
    /// What protects it.
    pub credential: Credential,
    /// What is odd about its hash.
    pub warning: Option<Box<str>>,
    /// What else is known of its owner.
    pub details: Option<Arc<Details>>,
}

/// What an entry stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A person or a service.
    #[default]
    User,
    /// A computer.
    Machine,
    /// An account's former password.
    History,
    /// Some files of an archive.
    Archive,
}

/// Facts that passwords are made from, and what they open.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The full name, then other facts after commas.
    pub about: Box<[u8]>,
    /// The home folder.
    pub home: Box<[u8]>,
    /// In an archive, the files that the password opens. None are known if its headers are encrypted.
    pub opens: Box<[String]>,
}

/// What an account's password field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    /// A hash that can be tested.
    Hash {
        /// Its place in [`Accounts::hashes`].
        target: usize,
        /// Its text as it came, if it has no name, is an archive's, or [`ReadOptions::keeps_text`] is set.
        text: Option<Box<str>>,
    },
    /// Nothing: no password is needed.
    Empty,
    /// A marker that no password matches.
    NoHash,
    /// Something that cannot be tested, and why.
    Untestable(Cow<'static, str>),
}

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
    /// Each distinct hash once, and the parts of LM and bigcrypt hashes, which are no account's.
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
    /// The schemes that this file's bare digests were taken as, which is said once.
    presumed: Vec<&'static str>,
}

/// Takes each entry of a file with its line, until it has had enough.
type Sink<'a> = &'a mut dyn FnMut(usize, Entry<'_>) -> ControlFlow<()>;

impl Accounts {
    /// Reads `paths`. A passwd entry gives way to the entry of the same name in a shadow file.
    pub fn read(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let mut accounts = Self { options, ..Self::default() };
        paths.iter().try_for_each(|path| accounts.read_file(path.as_ref()))?;
        accounts.targets = HashMap::default();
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
                return self.read_with(path, |accounts, file| accounts.read_archive(archive, file));
            }
            file.rewind().map_err(in_file(path))?;
        }
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rar")) {
            return Err(in_file(path)("it is not a RAR archive"));
        } else if facts.len() > Limits::LARGEST_FILE {
            return Err(in_file(path)(too_large()));
        }
        self.read_from(file, path)
    }

    /// Adds the accounts in `reader`, which messages call `path`. A bad line becomes an
    /// [untestable](Credential::Untestable) account.
    pub fn read_from(&mut self, reader: impl Read + Send + 'static, path: &Path) -> Result<()> {
        self.read_with(path, |accounts, file| {
            let (options, before) = (accounts.options.clone(), accounts.list.len());
            read_entries(reader, &options, &mut |line, entry| {
                accounts.add(file.clone(), line, entry);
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
        read: impl FnOnce(&mut Self, &Arc<Path>) -> io::Result<()>,
    ) -> Result<()> {
        let file = Arc::<Path>::from(path);
        self.files.push(file.clone());
        self.presumed.clear();
        if self.targets.is_empty() {
            self.targets = self.ids.iter().copied().zip(0..).collect();
        }
        read(self, &file).map_err(in_file(path))?;
        if self.list.len() > Limits::MOST_ACCOUNTS {
            let most = Limits::MOST_ACCOUNTS / 1_000_000;
            return Err(in_file(path)(format!(
                "there are more than {most} million accounts; split the file"
            )));
        }
        Ok(())
    }

    fn add(&mut self, file: Arc<Path>, line: usize, entry: Entry<'_>) {
        let Entry { name, locked, kind, field, lm, details, is_stand_in } = entry;
        self.stand_ins.extend(is_stand_in.then_some(self.list.len()));
        let keeps_text = name.is_none() || kind == Kind::Archive || self.options.keeps_text;
        let (credential, warning) = self.credential(field, lm, keeps_text);
        let (name, details) = (name.map(<[u8]>::to_vec), details.map(Arc::new));
        self.list.push(Account { name, file, line, locked, kind, credential, warning, details });
    }

    /// Hands each passwd entry's details to the entries of its name that have none, and drops it
    /// if there are any. Where several machines' files are given, a folder's own passwd wins.
    fn join_passwd_entries(&mut self) {
        let mut stand_ins = std::mem::take(&mut self.stand_ins);
        let mut is_stand_in = vec![false; self.list.len()];
        stand_ins.iter().for_each(|&place| is_stand_in[place] = true);
        let name = |place: usize| self.list[place].name.as_deref();
        stand_ins.sort_by_key(|&place| name(place));
        let by_name: HashMap<_, &[usize]> = stand_ins
            .chunk_by(|&a, &b| name(a) == name(b))
            .map(|alike| (name(alike[0]), alike))
            .collect();
        let stand_in_of = |place: usize| {
            let namesakes = by_name
                .get(&name(place))
                .filter(|_| !is_stand_in[place] && name(place).is_some())?;
            let is_beside =
                |other: &&usize| self.list[**other].file.parent() == self.list[place].file.parent();
            let mut candidates =
                namesakes.iter().take(self.files.len()).filter(|_| namesakes.len() > 1);
            Some((place, *candidates.find(is_beside).unwrap_or(&namesakes[0])))
        };
        let pairs: Vec<(usize, usize)> = (0..self.list.len()).filter_map(stand_in_of).collect();
        let mut is_replaced = vec![false; self.list.len()];
        for (place, stand_in) in pairs {
            is_replaced[stand_in] = true;
            self.list[place].details =
                self.list[place].details.take().or_else(|| self.list[stand_in].details.clone());
        }
        self.archives.clear();
        let mut is_replaced = is_replaced.into_iter();
        self.list.retain(|_| is_replaced.next() == Some(false));
        self.list.shrink_to_fit();
    }

    /// Each hash's accounts, as `(hash, account)` places in rising order.
    pub fn owners(&self) -> Vec<(usize, usize)> {
        let pair = |(place, account): (usize, &Account)| Some((account.target()?, place));
        let mut owners: Vec<_> = self.list.iter().enumerate().filter_map(pair).collect();
        owners.sort_unstable();
        owners
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} GiB; split it", Limits::LARGEST_FILE >> 30))
}

/// Fails at the limit, where `take` would end as if the file had.
struct Bounded<R>(io::Take<R>);

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.limit() == 0 { Err(too_large()) } else { self.0.read(buffer) }
    }
}

fn read_entries(
    reader: impl Read + Send + 'static,
    options: &ReadOptions,
    sink: Sink<'_>,
) -> io::Result<()> {
    let (mut text, mut head) =
        (decoded(Bounded(reader.take(Limits::LARGEST_FILE + 1)), None), Vec::new());
    (&mut text).take(HEAD_BYTES).read_to_end(&mut head)?;
    // Past the first line a zero is damage in a text file, and costs only that line.
    if head.iter().take_while(|&&byte| byte != b'\n').any(|&byte| byte == 0) {
        return Err(io::Error::other(
            "not a RAR archive and not a text file, or UTF-16 without a byte-order mark",
        ));
    }
    if json::is_json(&head) {
        return json::read(io::Cursor::new(head).chain(text), options, sink);
    }
    // This refuses lines that end in CR alone, which the CSV reader would take for one row.
    Lines::new(io::Cursor::new(head.clone()), Limits::LONGEST_LINE).visit(|_| Break(()))?;
    let is_ldif = ldif::is_ldif(&head);
    let header = if is_ldif {
        None
    } else {
        table::Header::find(&head, options).map_err(io::Error::other)?
    };
    let whole = io::Cursor::new(head).chain(text);
    match header {
        Some(header) => header.read(whole, sink),
        None if is_ldif => ldif::read(Lines::new(whole, Limits::LONGEST_LINE), sink),
        None => line::read(Lines::new(whole, Limits::LONGEST_LINE), sink),
    }
}

impl Account {
    /// The place of its hash in [`Accounts::hashes`].
    pub fn target(&self) -> Option<usize> {
        match self.credential {
            Credential::Hash { target, .. } => Some(target),
            _ => None,
        }
    }

    /// Its file and line, as `file:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), self.line)
    }

    /// What guesses can be made from.
    pub fn person(&self) -> Person<'_> {
        Details::person(self.name.as_deref().unwrap_or_default(), self.details.as_deref())
    }
}

impl Details {
    pub(crate) fn person<'a>(login: &'a [u8], details: Option<&'a Self>) -> Person<'a> {
        let (about, home) =
            details.map(|details| (&details.about[..], &details.home[..])).unwrap_or_default();
        Person { login, about, home }
    }
}
