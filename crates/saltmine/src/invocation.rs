//! A command that can be resumed: how it was given, where it keeps its results, and what is left of
//! its time.

use crate::output::note;
use crate::{arguments, flags};
use anyhow::Result;
use saltmine_candidates::{Fingerprint, Shard};
use saltmine_engine::shards::Job;
use saltmine_engine::{Accounts, CommandLine, Keeping, Outcome, Store, UnfinishedRun};
use std::ffi::OsString;
use std::time::{Duration, SystemTime};

const LEAST_BUDGET: Duration = Duration::from_secs(1);

pub struct Invocation {
    pub arguments: Vec<OsString>,
    /// The run that this one resumes.
    earlier: Option<UnfinishedRun>,
    /// Its accounts, if they were read to unseal it. A pipe could not be read again.
    accounts: Option<Accounts>,
    part: Option<(Job, Shard)>,
}

/// `arguments` as they are to be stored. Hints, words and masks are as readable as passwords are.
pub fn command_line(
    arguments: Vec<OsString>,
    fingerprint: Option<Fingerprint>,
    keeping: Keeping,
    accounts: &Accounts,
) -> CommandLine {
    let public = arguments::without_secrets(&arguments).filter(|_| keeping < Keeping::Readable);
    let command = CommandLine::new(arguments, fingerprint);
    public.map(|public| command.sealed(public, accounts)).unwrap_or(command)
}

impl Invocation {
    pub fn of_this_process() -> Self {
        Self::with(arguments::of_this_process(), None, None)
    }

    pub fn with(
        arguments: Vec<OsString>,
        earlier: Option<UnfinishedRun>,
        accounts: Option<Accounts>,
    ) -> Self {
        Self { arguments, earlier, accounts, part: None }
    }

    pub fn read(&mut self, files: &flags::Files) -> Result<Accounts> {
        self.accounts.take().map_or_else(|| files.read(), |accounts| files.layout.settle(accounts))
    }

    /// The user's store, or a shard's own, in the `job` of so many shards and these arguments.
    pub fn open(
        &mut self,
        state: &flags::State,
        share: flags::Share,
        job: impl FnOnce(u64, Vec<OsString>) -> Result<Job>,
    ) -> Result<Store> {
        let Some(shard) = share.get()? else { return state.open() };
        let job = job(shard.count(), self.arguments.clone())?;
        let store = job.open(shard)?;
        note(format_args!("This is shard {shard} of the job in {}.", job.folder.display()));
        self.earlier = store.unfinished_runs()?.into_iter().next().map(|(_, run)| run);
        self.part = Some((job, shard));
        Ok(store)
    }

    pub fn shard(&self) -> Option<Shard> {
        self.part.as_ref().map(|(_, shard)| *shard)
    }

    /// Whether it goes on from what the store says was done.
    pub fn continues(&self) -> bool {
        self.earlier.is_some() || self.part.is_some()
    }

    /// What is left of `budget`. One that was used up is given anew.
    pub fn time_left(&mut self, budget: Option<Duration>) -> Option<Duration> {
        let (Some(budget), Some(run)) = (budget, &mut self.earlier) else { return budget };
        if run.spent >= budget {
            run.spent = Duration::ZERO;
        }
        Some((budget - run.spent).max(LEAST_BUDGET.min(budget)))
    }

    /// Tells the store of this run, whose guesses have `fingerprint`.
    pub fn begin(
        &self,
        store: &mut Store,
        accounts: &Accounts,
        fingerprint: Option<Fingerprint>,
    ) -> Result<()> {
        let earlier =
            self.earlier.as_ref().and_then(|run| Some((run, run.command.opened(accounts)?)));
        let (folder, arguments, spent) = match earlier {
            Some((run, command)) => {
                if fingerprint.is_none() {
                    note("A pipe cannot be recognised, so its guesses start again from the first.");
                } else if fingerprint != command.fingerprint {
                    note(
                        "A file of words, rules or masks has changed, so the guesses start again from the first.",
                    );
                }
                (run.folder.clone(), command.arguments, run.spent)
            }
            None => (std::env::current_dir()?, self.arguments.clone(), Duration::ZERO),
        };
        let command = command_line(arguments, fingerprint, store.keeping, accounts);
        let run = UnfinishedRun { folder, command, started: SystemTime::now(), spent };
        Ok(store.begin_run(&run, accounts)?)
    }

    /// If it is a shard, tells the job how far it got.
    pub fn close(&self, accounts: &Accounts, outcome: &Outcome) -> Result<()> {
        Ok(self.part.iter().try_for_each(|(job, shard)| job.close(*shard, accounts, outcome))?)
    }

    pub fn note_how_to_go_on(&self) {
        note(match self.part {
            Some(_) => "The same command goes on from here.",
            None => "`saltmine resume` goes on from here.",
        });
    }
}
