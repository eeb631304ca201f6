//! Recovered passwords, as `crack` and `show` print them.

use crate::output;
use saltmine_candidates::escape;
use saltmine_engine::{Account, Accounts, Kind, Recovery};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

/// Who an account is, in every JSON output.
#[derive(Serialize)]
pub struct Identity<'a> {
    pub name: Option<Cow<'a, str>>,
    pub file: Cow<'a, str>,
    pub line: Option<u32>,
    pub scheme: Option<&'static str>,
    pub locked: bool,
    /// In an archive, the files that its password opens.
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    pub opens: &'a [String],
}

impl<'a> Identity<'a> {
    /// `target` is the place of the hash that it is taken to have.
    pub fn of(account: &'a Account, target: Option<usize>, accounts: &Accounts) -> Self {
        Self {
            name: account.name.as_deref().map(String::from_utf8_lossy),
            file: account.file.to_string_lossy(),
            line: Some(account.line),
            scheme: target.map(|target| accounts.hashes[target].scheme.name),
            locked: account.locked,
            opens: account.details().map_or(&[], |details| &details.opens),
        }
    }

    /// The same before any guess, with a scheme only if just one fits.
    pub fn untried(account: &'a Account, accounts: &Accounts) -> Self {
        let name = |&target: &usize| accounts.hashes[target].scheme.name;
        let names = Vec::from_iter(account.targets().iter().map(name));
        let is_one = names.windows(2).all(|two| two[0] == two[1]);
        Self::of(account, account.target().filter(|_| is_one), accounts)
    }

    /// Its name, for people.
    pub fn short_name(&self) -> Cow<'_, str> {
        output::short(self.name.as_deref().unwrap_or_default())
    }

    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.to_string(), |line| format!("{}:{line}", self.file))
    }
}

#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    password: Cow<'a, str>,
}

/// An account, the place of its hash that was opened, and the password.
#[derive(Clone, Copy)]
pub struct Opened<'a> {
    pub account: &'a Account,
    pub target: usize,
    pub recovery: &'a Recovery,
}

/// The accounts whose passwords `recovery_of` knows, by the place of their hash. An archive comes once
/// for each of its passwords.
pub fn list<'a>(
    accounts: &'a Accounts,
    recovery_of: impl Fn(usize) -> Option<&'a Recovery>,
) -> Vec<Opened<'a>> {
    let mut all: Vec<Opened<'a>> = Vec::new();
    for account in &accounts.list {
        let first = all.len();
        for &target in account.targets() {
            let Some(recovery) = recovery_of(target) else { continue };
            let is_other = |known: &Opened<'_>| {
                account.kind == Kind::Archive && known.recovery.password != recovery.password
            };
            if all[first..].iter().all(is_other) {
                all.push(Opened { account, target, recovery });
            }
        }
    }
    all
}

pub fn entries<'a>(accounts: &Accounts, list: &[Opened<'a>]) -> Vec<Entry<'a>> {
    let entry = |&Opened { account, target, recovery }: &Opened<'a>| Entry {
        identity: Identity::of(account, Some(target), accounts),
        password: escape::encode(&recovery.password),
    };
    list.iter().map(entry).collect()
}

/// Prints `account:password` lines, with the hash where there is no name.
pub fn print<'a>(
    accounts: &Accounts,
    list: impl IntoIterator<Item = Opened<'a>>,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    for Opened { account, target, recovery } in list {
        // A colon would end the label too soon.
        let label: Cow<'_, str> = match (&account.name, account.text()) {
            (Some(name), _) if name.contains(&b':') => escape::in_hex(name).into(),
            (None, Some(text)) if text.contains(':') => {
                let usual = accounts.hashes[target].to_string();
                if usual.contains(':') { escape::in_hex(usual.as_bytes()) } else { usual }.into()
            }
            (None, Some(text)) => escape::encode(text.as_bytes()),
            (name, _) => escape::encode(name.as_deref().unwrap_or_default()),
        };
        writeln!(out, "{label}:{}", escape::encode(&recovery.password))?;
    }
    out.flush()
}

/// Tells what is odd about each line that `problem` or the reader has something to say of.
pub fn note_problems<'a>(accounts: &'a Accounts, problem: impl Fn(&'a Account) -> Option<&'a str>) {
    output::some_notes(accounts.list.iter().flat_map(|account| {
        let texts = account.warning().into_iter().chain(problem(account));
        texts.map(|text| format!("{}: {text}", account.place()))
    }));
}
