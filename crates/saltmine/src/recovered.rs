//! Recovered passwords, as `crack` and `show` print them.

use crate::output;
use saltmine_candidates::escape;
use saltmine_engine::{Account, Accounts, Credential, Recovery};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

/// Who an account is, in every JSON output.
#[derive(Serialize)]
pub struct Identity<'a> {
    pub name: Option<Cow<'a, str>>,
    pub file: Cow<'a, str>,
    pub line: usize,
    pub scheme: Option<&'static str>,
    pub locked: bool,
    /// In an archive, the files that its password opens.
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    pub opens: &'a [String],
}

impl<'a> Identity<'a> {
    pub fn of(account: &'a Account, accounts: &Accounts) -> Self {
        Self {
            name: account.name.as_deref().map(String::from_utf8_lossy),
            file: account.file.to_string_lossy(),
            line: account.line,
            scheme: account.target().map(|target| accounts.hashes[target].scheme.about().name),
            locked: account.locked,
            opens: account.details.as_ref().map_or(&[], |details| &details.opens),
        }
    }
}

#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    password: Cow<'a, str>,
}

/// The accounts whose passwords `recovery_of` knows, by the place of their hash.
pub fn list<'a>(
    accounts: &'a Accounts,
    recovery_of: impl Fn(usize) -> Option<&'a Recovery>,
) -> Vec<(&'a Account, &'a Recovery)> {
    accounts
        .list
        .iter()
        .filter_map(|account| Some((account, recovery_of(account.target()?)?)))
        .collect()
}

pub fn entries<'a>(accounts: &Accounts, list: &[(&'a Account, &'a Recovery)]) -> Vec<Entry<'a>> {
    let entry = |&(account, recovery): &(&'a Account, &'a Recovery)| Entry {
        identity: Identity::of(account, accounts),
        password: escape::encode(&recovery.password),
    };
    list.iter().map(entry).collect()
}

/// Prints `account:password` lines, with the hash where there is no name.
pub fn print<'a>(
    accounts: &Accounts,
    list: impl IntoIterator<Item = (&'a Account, &'a Recovery)>,
) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    for (account, recovery) in list {
        // A colon would end the label too soon.
        let label: Cow<'_, str> = match (&account.name, &account.credential) {
            (Some(name), _) if name.contains(&b':') => escape::in_hex(name).into(),
            (None, Credential::Hash { text: Some(text), target }) if text.contains(':') => {
                let usual = accounts.hashes[*target].to_string();
                if usual.contains(':') { escape::in_hex(usual.as_bytes()) } else { usual }.into()
            }
            (None, Credential::Hash { text: Some(text), .. }) => escape::encode(text.as_bytes()),
            (name, _) => escape::encode(name.as_deref().unwrap_or_default()),
        };
        writeln!(out, "{label}:{}", escape::encode(&recovery.password))?;
    }
    out.flush()
}

/// Tells what is odd about each line that `problem` or the reader has something to say of.
pub fn note_problems<'a>(accounts: &'a Accounts, problem: impl Fn(&'a Account) -> Option<&'a str>) {
    for account in &accounts.list {
        for text in account.warning.as_deref().into_iter().chain(problem(account)) {
            output::note(format_args!("{}: {text}", account.place()));
        }
    }
}
