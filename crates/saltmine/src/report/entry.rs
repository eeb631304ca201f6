//! One account as every report shows it. What must stay secret is left out here, and only here.

use super::fix::Fix;
use super::{Flags, Report};
use crate::output;
use crate::recovered::Identity;
use saltmine_candidates::escape;
use saltmine_engine::audit::{Change, Past, Status};
use saltmine_engine::{Account, Accounts, Kind, Recovery};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Not;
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
    /// Its place among the weak and empty accounts by their harm, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<u32>,
    pub privileged: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub expired: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub no_shell: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password_age_days: Option<u16>,
    #[serde(skip_serializing_if = "Not::not")]
    pub never_expires: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub password_not_required: bool,
    /// How often its password was breached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breached: Option<Cow<'static, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<Accepted<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

#[derive(Serialize)]
pub struct Accepted<'a> {
    pub until: String,
    pub reason: Option<&'a str>,
}

/// An exact count would all but name the password.
fn breached(count: u64, is_exact: bool) -> Cow<'static, str> {
    match count {
        _ if is_exact => output::count(count as usize, "time", "times").into(),
        ..10 => "under 10 times".into(),
        10..1000 => "10 to 999 times".into(),
        _ => "1,000 times or more".into(),
    }
}

pub type FileNumbers<'a> = HashMap<&'a Path, usize>;

pub fn file_numbers(accounts: &Accounts) -> FileNumbers<'_> {
    accounts.files.iter().map(|file| file.as_path()).zip(1..).collect()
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
    let file = format!("file {}", files[account.file.as_path()]).into();
    Identity { name: None, file, line: None, opens: &[], ..identity }
}

impl<'a> Entry<'a> {
    pub fn new(report: &Report<'a>, place: usize) -> Self {
        let (verdict, shows_passwords) = (&report.verdicts[place], report.flags.show_passwords);
        let hash = verdict.target.map(|target| &report.accounts.hashes[target]);
        let (context, standing, is_named) =
            (report.context, report.standing(place), !report.flags.anonymise);
        let past: Option<Past> =
            report.changes.as_ref().and_then(|changes| changes.accounts[place]);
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
            change: past.and_then(|past| match past.change {
                Change::New => Some("new"),
                Change::PasswordChanged => Some("password-changed"),
                Change::Same => Some("same"),
                Change::Untold => None,
            }),
            previous_status: past.and_then(|past| past.status).map(Status::name),
            password: verdict.password.filter(|_| shows_passwords).map(escape::encode),
            priority: report.priorities.get(place).copied().filter(|&priority| priority > 0),
            privileged: standing.is_privileged,
            expired: standing.has_ended(context.today),
            no_shell: standing.lacks_shell,
            password_age_days: standing.changed.and_then(|changed| context.today.since(changed)),
            never_expires: standing.never_expires,
            password_not_required: standing.may_be_blank,
            breached: verdict
                .target
                .and_then(|target| context.breaches.count(target))
                .map(|count| breached(count, shows_passwords)),
            accepted: (context.accepted.of(verdict.account)).map(|own| Accepted {
                until: own.until.to_string(),
                reason: is_named.then_some(&own.reason),
            }),
            fix: (is_named && report.needs_fix(place))
                .then(|| Some(Fix::of(verdict.account, verdict.status)?.text))
                .flatten(),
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
            self.privileged.then(|| "privileged".into()),
            self.identity.locked.then(|| "locked".into()),
            self.expired.then(|| "expired".into()),
            self.no_shell.then(|| "no shell".into()),
            self.password_age_days
                .map(|days| format!("set {} ago", output::count(days.into(), "day", "days"))),
            self.never_expires.then(|| "never expires".into()),
            self.password_not_required.then(|| "no password required".into()),
            self.breached.as_ref().map(|times| format!("breached {times}")),
            (self.kind != "user").then(|| self.kind.into()),
            self.shared_set.map(|set| {
                format!(
                    "shared with {} (set {set})",
                    output::count(self.shared_with as usize, "other", "others")
                )
            }),
            self.change.filter(|change| *change != "same").map(|change| change.replace('-', " ")),
            self.previous_status
                .filter(|status| *status != self.status)
                .map(|status| format!("was {status}")),
            self.accepted.as_ref().map(|Accepted { until, reason }| {
                format!(
                    "accepted until {until}{}",
                    reason
                        .map(|reason| format!(" ({})", output::short(reason)))
                        .unwrap_or_default()
                )
            }),
        ];
        notes.into_iter().flatten().collect::<Vec<String>>().join(", ")
    }
}
