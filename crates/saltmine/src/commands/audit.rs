use super::Exit;
use crate::output::{self, count, note};
use crate::recovered::{self, Identity};
use crate::{flags, progress};
use anyhow::Result;
use indicatif::HumanCount;
use saltmine_candidates::escape;
use saltmine_engine::audit::{self, Status, Verdict};
use saltmine_engine::{Accounts, End, Outcome};
use serde::Serialize;
use std::borrow::Cow;
use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 nothing weak, 1 weak or empty passwords, 2 error, \
                        3 nothing weak but some accounts untested, 130 interrupted.")]
pub struct Audit {
    #[command(flatten)]
    files: flags::Files,
    /// The time budget, such as 20s or 2h [default: 10m]
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Print the recovered passwords too
    #[arg(long)]
    show_passwords: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

#[derive(Serialize)]
struct Report<'a> {
    accounts: Vec<Entry<'a>>,
    #[serde(flatten)]
    run: super::crack::Run,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    status: &'static str,
    guesses: u64,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    password: Option<Cow<'a, str>>,
}

impl Audit {
    pub fn run(self) -> Result<Exit> {
        let (accounts, mut store) = self.files.open()?;
        recovered::note_problems(&accounts, |_| None);
        let time = self.time.unwrap_or(DEFAULT_TIME);
        note(format_args!(
            "Auditing {} for up to {}{}.",
            count(accounts.list.len(), "account", "accounts"),
            humantime::format_duration(time),
            if self.time.is_none() {
                " (the default of 10 minutes; --time changes it)"
            } else {
                ""
            }
        ));
        let setup = self.devices.setup(Some(time));
        let outcome =
            progress::run(&accounts, &audit::attack(&accounts), &setup, &mut store, |_| Ok(()))?;

        let mut verdicts = audit::verdicts(&accounts, &outcome);
        if !self.show_passwords {
            verdicts.iter_mut().for_each(|verdict| verdict.password = None);
        }
        let has = |status: Status| verdicts.iter().any(|verdict| verdict.status == status);
        let exit = match () {
            () if outcome.end == End::Interrupted => Exit::Interrupted,
            () if has(Status::Weak) || has(Status::Empty) => Exit::Findings,
            () if has(Status::Untested) => Exit::Untested,
            () => Exit::Success,
        };
        if self.json {
            print_json(&accounts, &verdicts, &outcome)?;
        } else {
            print_table(&mut verdicts)?;
            print_summary(&verdicts, &outcome)?;
        }
        Ok(exit)
    }
}

fn print_json(accounts: &Accounts, verdicts: &[Verdict<'_>], outcome: &Outcome) -> Result<()> {
    let entries = verdicts.iter().map(|verdict| Entry {
        identity: Identity::of(verdict.account, accounts),
        status: verdict.status.name(),
        guesses: verdict.guesses,
        reason: verdict.reason,
        password: verdict.password.map(escape::encode),
    });
    Ok(output::json(&Report { accounts: entries.collect(), run: outcome.into() })?)
}

/// The worst first. Accounts without a hash, most of a real file, are only counted.
fn print_table(verdicts: &mut [Verdict<'_>]) -> Result<()> {
    verdicts.sort_by_key(|verdict| verdict.status);
    let listed = &verdicts[..verdicts.partition_point(|verdict| verdict.status < Status::NoHash)];
    let row = |verdict: &Verdict<'_>| {
        let Verdict { account, guesses, .. } = *verdict;
        [
            verdict.status.name().to_owned() + if account.locked { ", locked" } else { "" },
            String::from_utf8_lossy(account.name.as_deref().unwrap_or_default()).into(),
            account.place(),
            verdict.scheme.unwrap_or_default().into(),
            if guesses > 0 { HumanCount(guesses).to_string() } else { String::new() },
            verdict.password.map(escape::encode).unwrap_or_default().into(),
            verdict.reason.unwrap_or_default().into(),
        ]
    };
    if !listed.is_empty() {
        let heading = ["STATUS", "ACCOUNT", "WHERE", "SCHEME", "GUESSES", "PASSWORD", "WHY"];
        output::table(heading, listed.iter().map(row))?;
        output::line("")?;
    }
    Ok(())
}

fn print_summary(verdicts: &[Verdict<'_>], outcome: &Outcome) -> Result<()> {
    let tally = |alike: &[Verdict<'_>]| {
        let word = if alike[0].status == Status::NoHash {
            "without a hash"
        } else {
            alike[0].status.name()
        };
        format!("{} {word}", HumanCount(alike.len() as u64))
    };
    let tallies: Vec<String> = verdicts.chunk_by(|a, b| a.status == b.status).map(tally).collect();
    output::line(format_args!(
        "{}: {}.",
        count(verdicts.len(), "account", "accounts"),
        tallies.join(", ")
    ))?;
    if verdicts.iter().any(|verdict| verdict.status == Status::Held) {
        output::line(match outcome.end {
            End::Finished => {
                "The accounts that held met the whole built-in list; `saltmine crack` tries more."
            }
            End::OutOfTime => {
                "The time ran out, and held means only against the guesses shown; a longer --time tries more."
            }
            End::Interrupted => {
                "The audit was interrupted, and held means only against the guesses shown."
            }
        })?;
    }
    Ok(())
}
