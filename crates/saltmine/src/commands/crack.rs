use super::Exit;
use crate::invocation::{Invocation, command_line};
use crate::output::{self, count, note};
use crate::report::{Ending, Run};
use crate::{flags, progress, recovered};
use anyhow::{Context, Result, ensure};
use indicatif::HumanFloatCount;
use saltmine_candidates::{Fingerprint, Shard, Size};
use saltmine_engine::audit::Settling;
use saltmine_engine::shards::Job;
use saltmine_engine::{Account, Accounts, Attack, Credential, End, Keeping, Kind, Outcome, Target};
use serde::Serialize;
use std::collections::HashSet;
use std::ffi::OsString;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 all recovered, 1 some left, 2 error, 130 interrupted.")]
pub struct Crack {
    /// Stop after this long, such as 20s or 2h
    #[arg(long, value_parser = flags::duration)]
    pub time: Option<Duration>,
    /// Print the passwords, but store only that they were recovered
    #[arg(long)]
    pub no_store_passwords: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub share: flags::Share,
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
        self.devices.wake();
        let (accounts, attack) = self.prepare(|| invocation.read(&self.files))?;
        recovered::note_problems(&accounts, |account| account.credential.cause());
        ensure!(!accounts.hashes.is_empty(), "there is no hash to test");
        let job = |shards, arguments| self.job(&accounts, &attack, shards, arguments);
        let mut store = invocation.open(&self.files.state, self.share, job)?;
        let attack = Attack { continues: invocation.continues(), ..attack }
            .shared(invocation.shard().unwrap_or(Shard::WHOLE));
        let candidates = attack.sources[0].candidates().expect("the same guesses for all");
        let part = invocation.shard().map(|_| "a share of ").unwrap_or_default();
        let hashes = count(accounts.hashes.len(), "hash", "hashes");
        note(format_args!("Trying {part}{} on {hashes}.", keyspace(candidates.size())));

        let setup = self.devices.setup(invocation.time_left(self.time));
        store.keeping = self.keeping();
        invocation.begin(&mut store, &accounts, candidates.fingerprint())?;
        let owners = if self.json { Vec::new() } else { accounts.owners() };
        let owners_of = |target: usize| {
            let rest = &owners[owners.partition_point(|(other, _)| *other < target)..];
            rest.iter().take_while(move |(other, _)| *other == target).map(|(_, place)| *place)
        };
        // Two readings of one hash may both open, and an archive's files mostly have one password.
        let (mut is_printed, mut of_archives) = (vec![false; accounts.list.len()], HashSet::new());
        let outcome = progress::run(&accounts, &attack, &setup, &mut store, |recoveries| {
            let all = recoveries
                .iter()
                .flat_map(|found| owners_of(found.0).map(move |place| (place, found)));
            let new = all.filter(|&(place, (_, recovery))| match accounts.list[place].kind {
                Kind::Archive => of_archives.insert((place, Fingerprint::of(&recovery.password))),
                _ => !std::mem::replace(&mut is_printed[place], true),
            });
            recovered::print(
                &accounts,
                new.map(|(place, (target, recovery))| recovered::Opened {
                    account: &accounts.list[place],
                    target: *target,
                    recovery,
                }),
            )
        })?;
        let closed = invocation.close(&accounts, &outcome);
        let exit = report(&accounts, &outcome, (&outcome).into(), self.json)?;
        progress::ensure_saved(&outcome).and(closed)?;
        match outcome.end {
            End::Finished => store.finish_run()?,
            _ => invocation.note_how_to_go_on(),
        }
        Ok(exit)
    }

    pub fn keeping(&self) -> Keeping {
        if self.no_store_passwords { Keeping::Verdicts } else { Keeping::Readable }
    }

    pub fn prepare(&self, read: impl FnOnce() -> Result<Accounts>) -> Result<(Accounts, Attack)> {
        self.files.check_input(self.attack.lists())?;
        let named = self.attack.candidates(&self.hints, &self.encodings)?;
        let (candidates, reason) = named.context(
            "give --wordlist, --mask, --like or --remember, or let `saltmine audit` choose",
        )?;
        let accounts = read()?;
        self.encodings.check(&accounts)?;
        let attack = Attack::new(candidates, reason).on(&accounts);
        Ok((accounts, attack))
    }

    pub fn job(
        &self,
        accounts: &Accounts,
        attack: &Attack,
        shards: u64,
        arguments: Vec<OsString>,
    ) -> Result<Job> {
        let state = self.files.state.folder()?;
        let command = |order| command_line(arguments, order, self.keeping(), accounts);
        Ok(Job::new(&state, accounts, attack, shards, self.keeping(), command)?)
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

pub fn report(accounts: &Accounts, outcome: &Outcome, run: Run, json: bool) -> Result<Exit> {
    let (mut left, mut untested, mut doubts) = (0, 0, HashSet::new());
    let settling = Settling::new(accounts, &outcome.targets);
    let mut problem = |account: &Account| {
        let Some(reading) = settling.of(account) else {
            untested += usize::from(matches!(account.credential, Credential::Untestable(_)));
            return None;
        };
        let target = &outcome.targets[reading.target];
        left += usize::from(matches!(target, Target::Withstood(_) | Target::KnownWeak(_)));
        untested += usize::from(matches!(target, Target::Refused(_) | Target::Damaged));
        let is_locked = |&other: &usize| {
            !outcome.targets[other].is_weak() && !accounts.hashes[other].is_dispensable()
        };
        let is_partly_open = account.kind == Kind::Archive
            && target.is_weak()
            && account.targets().iter().any(is_locked);
        left += usize::from(is_partly_open);
        let cause = match target {
            _ if is_partly_open => "some of its files have another password, which was not found",
            Target::Refused(cause) if run.end != Ending::Incomplete => cause,
            Target::Damaged => Target::DAMAGE,
            _ => reading.doubt.filter(|doubt| doubts.insert(*doubt))?.cause(),
        };
        Some(format!("{}: {cause}", account.place()))
    };
    output::some_notes(accounts.list.iter().filter_map(&mut problem));
    let found = recovered::list(accounts, |target| outcome.targets[target].recovery());
    let ending = match run.end {
        Ending::Finished => "Finished",
        Ending::OutOfTime => "Out of time",
        Ending::Interrupted => "Interrupted",
        Ending::Incomplete => "Incomplete",
    };
    let seconds = outcome.progress.elapsed.as_secs_f64();
    note(format_args!(
        "{ending} after {seconds:.1} s: {} recovered, {left} left, {untested} untested.",
        found.len()
    ));
    run.about_shards().into_iter().for_each(note);
    let is_interrupted = run.end == Ending::Interrupted;
    if json {
        output::json(&Report {
            recovered: recovered::entries(accounts, &found),
            left,
            untested,
            run,
        })?;
    }
    Ok(match left + untested {
        _ if is_interrupted => Exit::Interrupted,
        0 => Exit::Success,
        _ => Exit::Findings,
    })
}
