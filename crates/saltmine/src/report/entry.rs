//! One account as every report shows it. What must stay secret is left out here, and only here.

use super::{Flags, Report};
use crate::recovered::Identity;
use saltmine_candidates::escape;
use saltmine_engine::audit::{Change, Past, Status};
use saltmine_engine::{Account, Accounts, Kind, Recovery};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

#[derive(Serialize)]
pub struct Entry<'a> {
    #[serde(flatten)]
    pub identity: Identity<'a>,
    pub status: &'static str,
    pub guesses: u64,
    pub reason: Option<&'a str>,
    pub cost: Option<String>,
    pub kind: &'static str,
    /// How many other accounts have its password, and the number of their set.
    pub shared_with: u32,
    pub shared_set: Option<u32>,
    pub change: Option<&'static str>,
    pub previous_status: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<Cow<'a, str>>,
}

pub type FileNumbers<'a> = HashMap<&'a Path, usize>;

pub fn file_numbers(accounts: &Accounts) -> FileNumbers<'_> {
    accounts.files.iter().map(|file| &**file).zip(1..).collect()
}

/// `identity`, of `account`, as far as `flags` let it be told.
pub fn told<'a>(
    identity: Identity<'a>,
    account: &Account,
    files: &FileNumbers<'_>,
    flags: &Flags,
) -> Identity<'a> {
    if !flags.anonymise {
        return identity;
    }
    let file = format!("file {}", files[&*account.file]).into();
    Identity { name: None, file, line: None, opens: &[], ..identity }
}

impl<'a> Entry<'a> {
    pub fn new(report: &Report<'a>, place: usize) -> Self {
        let (verdict, shows_passwords) = (&report.verdicts[place], report.flags.show_passwords);
        let hash = verdict.target.map(|target| &report.accounts.hashes[target]);
        let past: Option<Past> = report.changes.and_then(|changes| changes.accounts[place]);
        let is_telling = verdict.status == Status::Weak && !shows_passwords;
        let identity = Identity::of(verdict.account, verdict.target, report.accounts);
        let renumbered = |set: u32| report.order.as_ref().map_or(set, |order| order.sets[&set]);
        Self {
            identity: told(identity, verdict.account, &report.file_numbers, report.flags),
            status: verdict.status.name(),
            guesses: if is_telling { Recovery::rounded(verdict.guesses) } else { verdict.guesses },
            reason: verdict.reason.as_deref(),
            cost: hash.map(|hash| hash.setting.kdf.describe()).filter(|cost| !cost.is_empty()),
            kind: match verdict.account.kind {
                Kind::User => "user",
                Kind::Machine => "machine",
                Kind::History => "history",
                Kind::Archive => "archive",
            },
            shared_with: verdict.sharing.map_or(0, |sharing| sharing.accounts - 1),
            shared_set: verdict.sharing.map(|sharing| renumbered(sharing.set)),
            change: past.map(|past| match past.change {
                Change::New => "new",
                Change::PasswordChanged => "password-changed",
                Change::Same => "same",
            }),
            previous_status: past.and_then(|past| past.status).map(Status::name),
            password: verdict.password.filter(|_| shows_passwords).map(escape::encode),
        }
    }

    pub fn guesses(&self) -> String {
        if self.guesses > 0 {
            indicatif::HumanCount(self.guesses).to_string()
        } else {
            String::new()
        }
    }

    /// What else a person should know of it.
    pub fn notes(&self) -> String {
        let notes = [
            self.identity.locked.then(|| "locked".into()),
            (self.kind != "user").then(|| self.kind.into()),
            self.shared_set.map(|set| {
                format!(
                    "shared with {} (set {set})",
                    crate::output::count(self.shared_with as usize, "other", "others")
                )
            }),
            self.change.filter(|change| *change != "same").map(|change| change.replace('-', " ")),
            self.previous_status
                .filter(|status| *status != self.status)
                .map(|status| format!("was {status}")),
        ];
        notes.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }
}
