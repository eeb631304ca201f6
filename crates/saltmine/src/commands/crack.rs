use super::Exit;
use crate::invocation::Invocation;
use crate::output::{self, count, note};
use crate::report::Run;
use crate::{flags, progress, recovered};
use anyhow::{Context, Result, ensure};
use indicatif::HumanFloatCount;
use saltmine_candidates::Size;
use saltmine_engine::{Accounts, Attack, Credential, End, Outcome, Target};
use serde::Serialize;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 all recovered, 1 some left, 2 error, 130 interrupted.")]
pub struct Crack {
    /// Stop after this long, such as 20s or 2h
    #[arg(long, value_parser = flags::duration)]
    pub time: Option<Duration>,
    /// Print the passwords, but store only that they were recovered
    #[arg(long)]
    no_store_passwords: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub files: flags::Files,
    #[command(flatten)]
    attack: flags::AttackFlags,
    #[command(flatten)]
    hints: flags::Hints,
    #[command(flatten)]
    encodings: flags::Encodings,
    #[command(flatten)]
    pub devices: flags::Devices,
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
    pub fn run(self, mut invocation: Invocation) -> Result<Exit> {
        let named = self.attack.candidates(&self.hints, &self.encodings)?;
        let (candidates, reason) =
            named.context("give --wordlist, --mask or --like, or let `saltmine audit` choose")?;
        let (accounts, mut store) = self.files.open()?;
        self.encodings.check(&accounts)?;
        recovered::note_problems(&accounts, |account| match &account.credential {
            Credential::Untestable(cause) => Some(cause),
            Credential::Empty => Some("no password is needed"),
            _ => None,
        });
        ensure!(!accounts.hashes.is_empty(), "there is no hash to test");
        let hashes = count(accounts.hashes.len(), "hash", "hashes");
        note(format_args!("Trying {} on {hashes}.", keyspace(candidates.size())));

        let setup = self.devices.setup(invocation.time_left(self.time));
        let attack = Attack {
            continues: invocation.0.is_some(),
            splits: accounts.splits.clone(),
            ..Attack::new(candidates.clone(), reason)
        };
        store.keeps_passwords = !self.no_store_passwords;
        invocation.begin(&mut store, &accounts, candidates.fingerprint())?;
        let owners = if self.json { Vec::new() } else { accounts.owners() };
        let owners_of = |target: usize| {
            let rest = &owners[owners.partition_point(|(other, _)| *other < target)..];
            rest.iter()
                .take_while(move |(other, _)| *other == target)
                .map(|(_, place)| &accounts.list[*place])
        };
        let outcome = progress::run(&accounts, &attack, &setup, &mut store, |recoveries| {
            let list = recoveries
                .iter()
                .flat_map(|(target, found)| owners_of(*target).map(move |owner| (owner, found)));
            recovered::print(&accounts, list)
        })?;
        let exit = report(&accounts, &outcome, self.json)?;
        progress::ensure_saved(&outcome)?;
        match outcome.end {
            End::Finished => store.finish_run()?,
            _ => note("`saltmine resume` goes on from here."),
        }
        Ok(exit)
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
            Some(Target::Withstood(_) | Target::KnownWeak { .. }) => left += 1,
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
