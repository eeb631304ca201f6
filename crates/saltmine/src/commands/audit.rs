use super::Exit;
use crate::invocation::{Invocation, command_line};
use crate::output::{self, count, note};
use crate::report::{self, Report};
use crate::{flags, progress, recovered};
use anyhow::Result;
use indicatif::HumanCount;
use saltmine_candidates::{Shard, common};
use saltmine_engine::audit::{self, Guesses, History};
use saltmine_engine::shards::Job;
use saltmine_engine::{Accounts, Attack, End, Keeping};
use std::ffi::OsString;
use std::time::{Duration, Instant, SystemTime};
use zeroize::Zeroizing;

const DEFAULT_TIME: Duration = Duration::from_secs(600);
/// Reading that takes longer counts against the budget, up to half of that.
const NOTICEABLE: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 nothing weak, 1 weak or empty passwords or what --fail-on names, 2 error, \
                        3 nothing weak but some accounts untested or none tested, 130 interrupted."
)]
pub struct Audit {
    /// The time budget, such as 20s or 2h [default: 10m, or none with --guesses]
    #[arg(long, value_parser = flags::duration)]
    pub time: Option<Duration>,
    /// Try just this many guesses, the same whatever ran before
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 60))]
    pub guesses: Option<u64>,
    /// Print the plan, and make no guess
    #[arg(long, conflicts_with = "shard")]
    pub dry_run: bool,
    /// Store recovered passwords readably, and not sealed under their hashes
    #[arg(long, conflicts_with = "no_store_passwords")]
    keep_passwords: bool,
    /// Store the verdicts, but not the passwords
    #[arg(long)]
    no_store_passwords: bool,
    #[command(flatten)]
    pub share: flags::Share,
    #[command(flatten)]
    pub files: flags::Files,
    #[command(flatten)]
    pub report: report::Flags,
    #[command(flatten)]
    pub knowledge: flags::KnowledgeFlags,
    #[command(flatten)]
    lists: flags::Lists,
    #[command(flatten)]
    pub hints: flags::Hints,
    #[command(flatten)]
    encodings: flags::Encodings,
    #[command(flatten)]
    pub devices: flags::Devices,
}

impl Audit {
    pub fn run(self, mut invocation: Invocation) -> Result<Exit> {
        let started = Instant::now();
        self.check_report()?;
        self.devices.wake();
        if self.has_time_to_train() {
            common::begin_training();
        }
        let mut accounts = invocation.read(&self.files)?;
        let reading = started.elapsed();
        if !self.dry_run && !self.report.json && self.share.get()?.is_none() {
            crate::known::offer(&mut accounts)?;
        }
        let preparing = Instant::now();
        self.encodings.check(&accounts)?;
        recovered::note_problems(&accounts, |_| None);
        let (guesses, context) =
            (self.guesses()?, self.report.read(&accounts, &invocation.arguments)?);
        let job = |shards, arguments| self.job(&accounts, &guesses, shards, arguments);
        let mut store = invocation.open(&self.files.state, self.share, job)?;
        store.keeping = self.keeping();
        let history = History::before(SystemTime::now(), &accounts, &store)?;
        let budget = invocation.time_left(self.budget());
        let mut setup = self.devices.setup(budget);
        let attack = self.attack(&accounts, &guesses, || history.passwords(&accounts, &store))?;
        let attack = attack.shared(invocation.shard().unwrap_or(Shard::WHOLE));
        if self.dry_run {
            let (outcome, forecasts) =
                saltmine_engine::forecast(&accounts.hashes, &attack, &setup, &store)?;
            let plan = report::Plan::new(
                &accounts,
                &attack,
                &outcome,
                &forecasts,
                setup.time,
                &self.report,
            );
            plan.print(self.report.json)?;
            return Ok(Exit::Success);
        }

        self.announce(&accounts, budget);
        invocation.begin(&mut store, &accounts, Some(guesses.fingerprint()))?;
        if reading > NOTICEABLE {
            let before = reading + preparing.elapsed();
            setup.time = budget.map(|budget| budget - before.min(budget / 2));
        }
        let mut outcome = progress::run(&accounts, &attack, &setup, &mut store, |_| Ok(()))?;
        drop(attack);
        saltmine_system::process::return_free_memory();
        let closed = invocation
            .close(&accounts, &outcome)
            .and_then(|()| Ok(context.breaches.store(&accounts, &mut store)?));
        context.breaches.mark(&mut outcome);
        let verdicts = audit::verdicts(&accounts, &outcome, &guesses);
        // A store that fails must not cost the report.
        let (changes, compared) = match history.changes(&accounts, &store) {
            Ok(changes) => (changes, Ok(())),
            Err(error) => (None, Err(error.into())),
        };
        let run = Some((&outcome).into());
        let report =
            Report::new(&accounts, &verdicts, changes, run, &context).under(self.hints.policy);
        let (delivered, exit) = (report.deliver(), report.exit());
        let statuses = Vec::from_iter(verdicts.iter().map(|verdict| verdict.status));
        // Storing needs their memory.
        drop(report);
        drop(verdicts);
        let stored = progress::ensure_saved(&outcome).and(closed).and(compared).and_then(|()| {
            if self.keep_passwords {
                let hashes = accounts.hashes.iter().zip(&outcome.targets);
                store.add(hashes.filter_map(|(hash, target)| Some((hash, target.recovery()?))))?;
            }
            if outcome.end == End::Interrupted {
                invocation.note_how_to_go_on();
                return Ok(());
            } else if invocation.shard().is_none() {
                history.add(SystemTime::now(), self.guesses, &accounts, &statuses, &mut store)?;
            }
            Ok(store.finish_run()?)
        });
        if outcome.end == End::OutOfTime {
            progress::note_overtime(budget.unwrap_or_default(), started.elapsed());
        }
        output::all_of([delivered, stored])?;
        Ok(if outcome.end == End::Interrupted { Exit::Interrupted } else { exit })
    }

    /// Reading large files leaves a core idle, and the memory that training needs is not yet the run's.
    fn has_time_to_train(&self) -> bool {
        let is_plain = self.guesses.is_none() && self.hints.policy.is_none() && !self.dry_run;
        is_plain && flags::are_large(&self.files.paths)
    }

    pub fn check_report(&self) -> Result<()> {
        self.report.check(
            &[
                &self.files.paths[..],
                &self.knowledge.train,
                &self.lists.wordlist,
                &self.lists.rules,
            ]
            .concat(),
        )
    }

    pub fn keeping(&self) -> Keeping {
        match (self.keep_passwords, self.no_store_passwords) {
            (true, _) => Keeping::Readable,
            (_, true) => Keeping::Verdicts,
            _ => Keeping::Sealed,
        }
    }

    pub fn guesses(&self) -> Result<Guesses> {
        self.files.check_input(&self.lists.wordlist)?;
        self.knowledge.guesses(&self.hints, Some(&self.lists), &self.encodings)
    }

    pub fn budget(&self) -> Option<Duration> {
        self.time.or(self.guesses.is_none().then_some(DEFAULT_TIME))
    }

    pub fn job(
        &self,
        accounts: &Accounts,
        guesses: &Guesses,
        shards: u64,
        arguments: Vec<OsString>,
    ) -> Result<Job> {
        let attack = self.attack(accounts, guesses, || Ok(Default::default()))?;
        let state = self.files.state.folder()?;
        let command = |order| command_line(arguments, order, self.keeping(), accounts);
        Ok(Job::new(&state, accounts, &attack, shards, self.keeping(), command)?)
    }

    fn attack(
        &self,
        accounts: &Accounts,
        guesses: &Guesses,
        known_passwords: impl FnOnce() -> saltmine_engine::Result<Zeroizing<Vec<Vec<u8>>>>,
    ) -> Result<Attack> {
        Ok(match self.guesses {
            Some(limit) => guesses.repeatable_attack(accounts, limit, !self.no_store_passwords),
            None => guesses.attack(accounts, &known_passwords()?, !self.no_store_passwords),
        })
    }

    fn announce(&self, accounts: &Accounts, time: Option<Duration>) {
        let whole_milliseconds = |time: Duration| Duration::from_millis(time.as_millis() as u64);
        let time = time.map(|time| {
            format!(" for up to {}", humantime::format_duration(whole_milliseconds(time)))
        });
        let guesses = self.guesses.map(|guesses| format!(" with {} guesses", HumanCount(guesses)));
        let is_default = self.time.is_none() && self.guesses.is_none();
        note(format_args!(
            "Auditing {}{}{}{}.",
            count(accounts.list.len(), "account", "accounts"),
            guesses.unwrap_or_default(),
            time.unwrap_or_default(),
            if is_default { " (the default of 10 minutes; --time changes it)" } else { "" }
        ));
    }
}
