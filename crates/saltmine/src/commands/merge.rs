use super::{Attacking, Exit, crack};
use crate::output::{self, note};
use crate::report::{self, Report, Run};
use crate::{flags, progress, recovered};
use anyhow::{Context, Result, bail, ensure};
use saltmine_engine::Accounts;
use saltmine_engine::audit::{self, History};
use saltmine_engine::shards::Job;
use std::ffi::OsString;
use std::path::{PathBuf, absolute};
use std::time::SystemTime;

#[derive(clap::Args)]
#[command(after_help = "The exit codes are those of the command that was sharded.")]
pub struct Merge {
    /// A job's folder, the state folders of shards that shared none, or the job's files of accounts
    /// [default: the latest job in --state]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    report: report::Flags,
}

impl Merge {
    pub fn run(mut self) -> Result<Exit> {
        self.report.anchor()?;
        let (here, state) = (std::env::current_dir()?, self.state.folder()?);
        let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
            self.paths.iter().cloned().partition(|path| path.is_dir());
        let mut jobs = Vec::new();
        for folder in if folders.is_empty() { std::slice::from_ref(&state) } else { &folders } {
            jobs.extend(Job::all_in(&absolute(folder)?)?);
        }
        let mut store = self.state.open()?;
        let (job, arguments, accounts) = self.choose(&mut jobs, files)?;
        let command = Attacking::read(&arguments)?;
        if let (Attacking::Audit(audit), []) = (&command, &self.report.breached[..]) {
            self.report.breached.clone_from(&audit.report.breached);
        }
        let context = self.report.read(&accounts, &arguments)?;
        let others = jobs.len();
        jobs.retain(|other| other.folder.file_name() == job.folder.file_name());
        store.keeping = command.keeping();
        let mut merged = job.merge(&jobs, &accounts, &mut store)?;
        if let Attacking::Audit(audit) = &command {
            merged.outcome.asked = audit.guesses;
            context.breaches.store(&accounts, &mut store)?;
            context.breaches.mark(&mut merged.outcome);
        }
        let (outcome, run) = (&merged.outcome, Run::merged(&merged, job.description.shards));
        note(format_args!("Merging the job in {}.", job.folder.display()));
        if !merged.missing.is_empty() && others > jobs.len() {
            note(
                "There are other jobs too. A shard whose files, flags or month differed is one of those.",
            );
        }
        progress::note_skipped(outcome.skipped);

        let Attacking::Audit(command) = command else {
            if !self.report.json {
                let found = recovered::list(&accounts, |target| outcome.targets[target].recovery());
                recovered::print(&accounts, found)?;
            }
            return crack::report(&accounts, outcome, run, self.report.json);
        };
        let verdicts = audit::verdicts(&accounts, outcome, &command.guesses()?);
        let time = merged.ended.unwrap_or_else(SystemTime::now);
        let history = History::before(time, &accounts, &store)?;
        let changes = history.changes(&accounts, &store)?;
        let statuses = Vec::from_iter(verdicts.iter().map(|verdict| verdict.status));
        let stored = match merged.ended {
            Some(time) => history.add(time, command.guesses, &accounts, &statuses, &mut store),
            None => Ok(()),
        };
        std::env::set_current_dir(here)?;
        let report = Report::new(&accounts, &verdicts, changes, Some(run), &context)
            .dated(time)
            .under(command.hints.policy);
        output::all_of([report.deliver(), stored.map_err(Into::into)]).map(|()| report.exit())
    }

    /// Takes the first of `jobs` that is about `files`. If none are named, it takes the first of all,
    /// and moves to where that was started.
    fn choose(
        &self,
        jobs: &mut Vec<Job>,
        files: Vec<PathBuf>,
    ) -> Result<(Job, Vec<OsString>, Accounts)> {
        ensure!(
            !jobs.is_empty(),
            "there is no sharded job to merge; give the shards' --state folder"
        );
        for (place, job) in jobs.iter().enumerate() {
            let stored = job.description.command();
            let mut command = Attacking::read(&stored.arguments)?;
            let (folder, own) =
                (PathBuf::from(&job.description.working_folder), command.common().files);
            if files.is_empty() {
                self.report
                    .check(&Vec::from_iter(own.paths.iter().map(|path| folder.join(path))))?;
                std::env::set_current_dir(&folder).with_context(|| {
                    format!(
                        "the shards ran in {}; name the job's files of accounts",
                        folder.display()
                    )
                })?;
            } else {
                self.report.check(&files)?;
                own.paths.clone_from(&files);
            }
            let accounts = own.read()?;
            if files.is_empty() || job.is_about(&accounts) {
                let is_audit = matches!(command, Attacking::Audit(_));
                ensure!(is_audit || !self.report.has_files(), "only an audit has a --report");
                // Without its words, only some reasons are less exact.
                let whole = stored.opened(&accounts).unwrap_or(stored);
                return Ok((jobs.remove(place), whole.arguments, accounts));
            }
        }
        bail!("no sharded job is about just the hashes of these files")
    }
}
