use super::Exit;
use crate::report::{self, Report};
use crate::{arguments, flags};
use anyhow::{Result, ensure};
use saltmine_engine::audit::{self, History};
use std::path::PathBuf;
use std::time::SystemTime;

#[derive(clap::Args)]
#[command(after_help = "The exit codes are those of `audit`.")]
pub struct MakeReport {
    /// The files to report on [default: those of the latest audit]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    state: flags::State,
    #[command(flatten)]
    layout: flags::Layout,
    #[command(flatten)]
    report: report::Flags,
    #[command(flatten)]
    knowledge: flags::KnowledgeFlags,
    #[command(flatten)]
    encodings: flags::Encodings,
}

impl MakeReport {
    pub fn run(mut self) -> Result<Exit> {
        let store = self.state.open()?;
        if self.paths.is_empty() {
            self.paths = store.latest_audit()?.into_iter().map(|audit| audit.path).collect();
            ensure!(
                !self.paths.is_empty(),
                "no audit has finished yet; name the files to report on"
            );
        }
        self.report.check(&[&self.paths[..], &self.knowledge.train].concat())?;
        let (accounts, guesses) = (
            self.layout.read(&self.paths)?,
            self.knowledge.guesses(&flags::Hints::default(), None, &self.encodings)?,
        );
        let (context, latest) = (
            self.report.read(&accounts, &arguments::of_this_process())?,
            History::latest(&accounts, &store)?,
        );
        let mut outcome = audit::recall(&accounts, &store, latest.guesses())?;
        context.breaches.mark(&mut outcome);
        let verdicts = audit::verdicts(&accounts, &outcome, &guesses);
        // The latest audit is the one reported on, so it is compared with one before.
        let ended = latest.time().unwrap_or_else(SystemTime::now);
        let changes = History::before(ended, &accounts, &store)?.changes(&accounts, &store)?;
        let report = Report::new(&accounts, &verdicts, changes, None, &context).dated(ended);
        report.deliver()?;
        Ok(report.exit())
    }
}
