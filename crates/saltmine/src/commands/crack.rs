use super::Exit;
use crate::output::{self, count, note};
use crate::{flags, progress, recovered};
use anyhow::{Result, ensure};
use indicatif::HumanFloatCount;
use saltmine_candidates::{Candidates, Mask, Size, Wordlist};
use saltmine_engine::{Account, Accounts, Attack, Credential, End, Outcome, Target};
use serde::Serialize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 all recovered, 1 some left, 2 error, 130 interrupted.")]
pub struct Crack {
    #[command(flatten)]
    files: flags::Files,
    #[command(flatten)]
    guesses: Guesses,
    /// Stop after this long, such as 20s or 2h
    #[arg(long, value_parser = flags::duration)]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Guesses {
    /// Try each line of this file
    #[arg(long, value_name = "FILE")]
    wordlist: Option<PathBuf>,
    /// Try every string of this shape, such as 'Summer?d?d?s'. The sets are ?l ?u ?d ?s ?a ?b ?h ?H
    #[arg(long, allow_hyphen_values = true)]
    mask: Option<Mask>,
}

/// How a run went, in JSON.
#[derive(Serialize)]
pub struct Run {
    end: &'static str,
    seconds: f64,
    hashes: u64,
    batches: u64,
    skipped: u64,
    devices: Vec<String>,
}

impl From<&Outcome> for Run {
    fn from(outcome: &Outcome) -> Self {
        let mut devices: Vec<String> =
            outcome.work.iter().map(|work| work.device.clone()).collect();
        devices.dedup();
        Self {
            end: match outcome.end {
                End::Finished => "finished",
                End::OutOfTime => "out-of-time",
                End::Interrupted => "interrupted",
            },
            seconds: outcome.progress.elapsed.as_secs_f64(),
            hashes: outcome.progress.hashes,
            batches: outcome.work.iter().map(|work| work.batches).sum(),
            skipped: outcome.skipped,
            devices,
        }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    recovered: Vec<recovered::Entry<'a>>,
    left: usize,
    untested: usize,
    #[serde(flatten)]
    run: Run,
}

impl Crack {
    pub fn run(self) -> Result<Exit> {
        let (candidates, reason): (Box<dyn Candidates>, _) = match self.guesses {
            Guesses { mask: Some(mask), .. } => (Box::new(mask), "fits a mask"),
            Guesses { wordlist, .. } => {
                (Box::new(Wordlist::open(&wordlist.unwrap_or_default())?), "in a wordlist")
            }
        };
        let (accounts, mut store) = self.files.open()?;
        recovered::note_problems(&accounts, |account| match &account.credential {
            Credential::Untestable(cause) => Some(cause),
            Credential::Empty => Some("no password is needed"),
            _ => None,
        });
        ensure!(!accounts.hashes.is_empty(), "there is no hash to test");
        let hashes = count(accounts.hashes.len(), "hash", "hashes");
        note(format_args!("Trying {} on {hashes}.", keyspace(candidates.size())));

        let mut owners: Vec<Vec<&Account>> = vec![Vec::new(); accounts.hashes.len()];
        for account in accounts.list.iter().filter(|_| !self.json) {
            account.target().into_iter().for_each(|target| owners[target].push(account));
        }
        let (attack, setup) = (Attack::new(&*candidates, reason), self.devices.setup(self.time));
        let outcome = progress::run(&accounts, &attack, &setup, &mut store, |recoveries| {
            recovered::print(recoveries.iter().flat_map(|(target, found)| {
                owners[*target].iter().map(move |&owner| (owner, found))
            }))
        })?;
        report(&accounts, &outcome, self.json)
    }
}

fn keyspace(size: Size) -> String {
    match size {
        Size::Exact(guesses) if guesses < 1e15 => count(guesses as usize, "guess", "guesses"),
        Size::Exact(guesses) => format!("{guesses:.1e} guesses"),
        Size::About(guesses) => format!("about {} guesses", HumanFloatCount(guesses)),
        Size::Unknown => "the guesses from a pipe".into(),
    }
}

fn report(accounts: &Accounts, outcome: &Outcome, json: bool) -> Result<Exit> {
    let (mut left, mut untested) = (0, 0);
    for account in &accounts.list {
        match account.target().map(|target| &outcome.targets[target]) {
            Some(Target::Withstood(_)) => left += 1,
            Some(Target::Refused(cause)) => {
                note(format_args!("{}: {cause}", account.place()));
                untested += 1;
            }
            _ => untested += usize::from(matches!(account.credential, Credential::Untestable(_))),
        }
    }
    let found = recovered::list(accounts, |target| outcome.targets[target].recovery());
    let ending = match outcome.end {
        End::Finished => "Finished",
        End::OutOfTime => "Out of time",
        End::Interrupted => "Interrupted",
    };
    let seconds = outcome.progress.elapsed.as_secs_f64();
    note(format_args!(
        "{ending} after {seconds:.1} s: {} recovered, {left} left, {untested} untested.",
        found.len()
    ));
    if json {
        output::json(&Report {
            recovered: recovered::entries(accounts, &found),
            left,
            untested,
            run: outcome.into(),
        })?;
    }
    Ok(match outcome.end {
        End::Interrupted => Exit::Interrupted,
        _ if left + untested > 0 => Exit::Findings,
        _ => Exit::Success,
    })
}
