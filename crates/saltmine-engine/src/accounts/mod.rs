//! The accounts in shadow, passwd and htpasswd files, and in lists of `user:hash` or bare hashes.

mod line;

use crate::Result;
use crate::error::in_file;
use line::Field;
use saltmine_candidates::Lines;
use saltmine_schemes::{Hash, Scheme, Setting};
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

const LONGEST_LINE: usize = 16 << 10;
const NEEDS_SHADOW: &str = "its hash is in the shadow file; give that file too";

/// One line of a file.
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
    /// What protects it.
    pub credential: Credential,
    /// What is odd about its hash.
    pub warning: Option<String>,
}

/// What an account's password field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Credential {
    /// A hash that can be tested.
    Hash {
        /// Its place in [`Accounts::hashes`].
        target: usize,
        /// Its text as it came, or in the usual spelling if it came with colons.
        text: String,
    },
    /// Nothing: no password is needed.
    Empty,
    /// A marker that no password matches.
    NoHash,
    /// Something that cannot be tested, and why.
    Untestable(String),
}

/// Accounts, and their distinct hashes.
#[derive(Debug, Default)]
pub struct Accounts {
    /// Every account, in the order read.
    pub list: Vec<Account>,
    /// Each distinct hash once.
    pub hashes: Vec<Hash>,
    /// If set before reading, hashes of other schemes are not tested.
    pub only: Option<&'static dyn Scheme>,
    targets: HashMap<(&'static str, Setting, Vec<u8>), usize>,
}

impl Accounts {
    /// Reads `paths`. A passwd entry gives way to the entry of the same name in a shadow file.
    pub fn read(paths: &[impl AsRef<Path>], only: Option<&'static dyn Scheme>) -> Result<Self> {
        let mut accounts = Self { only, ..Self::default() };
        for path in paths.iter().map(AsRef::as_ref) {
            accounts.read_from(File::open(path).map_err(in_file(path))?, path)?;
        }
        let needs_shadow = Credential::Untestable(NEEDS_SHADOW.into());
        if accounts.list.iter().any(|account| account.credential == needs_shadow) {
            let shadowed: HashSet<Option<Vec<u8>>> = (accounts.list.iter())
                .filter(|account| account.credential != needs_shadow)
                .map(|account| account.name.clone())
                .collect();
            accounts.list.retain(|a| a.credential != needs_shadow || !shadowed.contains(&a.name));
        }
        Ok(accounts)
    }

    /// Adds the accounts in `reader`, which messages call `path`. A bad line becomes an
    /// [untestable](Credential::Untestable) account.
    pub fn read_from(&mut self, reader: impl Read + Send + 'static, path: &Path) -> Result<()> {
        let (file, before) = (Arc::<Path>::from(path), self.list.len());
        let (mut line, mut is_binary) = (0, false);
        let add = |text: Option<&[u8]>| {
            line += 1;
            // Past the first line it is damage in a text file, and costs only that line.
            if line == 1 && text.is_some_and(|text| text.contains(&0)) {
                is_binary = true;
                return ControlFlow::Break(());
            }
            if let Some(line::Entry { name, locked, field }) = line::parse(text) {
                let (credential, warning) = self.credential(field);
                let (name, file) = (name.map(<[u8]>::to_vec), file.clone());
                self.list.push(Account { name, file, line, locked, credential, warning });
            }
            ControlFlow::Continue(())
        };
        Lines::new(reader, LONGEST_LINE).visit(add).map_err(in_file(path))?;
        if is_binary {
            return Err(in_file(path)("not a text file, or UTF-16 without a byte-order mark"));
        }
        if self.list.len() == before {
            return Err(in_file(path)("it holds no accounts or hashes"));
        }
        Ok(())
    }

    fn credential(&mut self, field: Field<'_>) -> (Credential, Option<String>) {
        let (hash, text, warning) = match field {
            Field::Hash { hash, text, warning } => (hash, text.to_owned(), warning),
            Field::Other(credential) => return (credential, None),
        };
        let scheme = hash.scheme.about().name;
        if let Some(only) = self.only.map(|only| only.about().name).filter(|only| *only != scheme) {
            return (
                Credential::Untestable(format!("it is {scheme}, and only {only} was asked for")),
                None,
            );
        }
        // A colon would end the label in an `account:password` line.
        let text = if text.contains(':') { hash.to_string() } else { text };
        let key = (scheme, hash.setting.clone(), hash.digest.clone());
        let target = *self.targets.entry(key).or_insert_with(|| {
            self.hashes.push(hash);
            self.hashes.len() - 1
        });
        (Credential::Hash { target, text }, warning)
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
}
