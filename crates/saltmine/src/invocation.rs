//! A command that can be resumed: how it was given, and what is left of its time.

use crate::output::note;
use anyhow::Result;
use saltmine_candidates::Fingerprint;
use saltmine_engine::{Accounts, Store, UnfinishedRun};
use std::time::{Duration, SystemTime};

const LEAST_BUDGET: Duration = Duration::from_secs(1);

/// The earlier run that this one resumes, if any.
#[derive(Default)]
pub struct Invocation(pub Option<UnfinishedRun>);

impl Invocation {
    /// What is left of `budget`. One that was used up is given anew.
    pub fn time_left(&mut self, budget: Option<Duration>) -> Option<Duration> {
        let (Some(budget), Some(run)) = (budget, &mut self.0) else { return budget };
        if run.spent >= budget {
            run.spent = Duration::ZERO;
        }
        Some((budget - run.spent).max(LEAST_BUDGET.min(budget)))
    }

    /// Tells the store of this run, whose guesses have `fingerprint`.
    pub fn begin(
        self,
        store: &mut Store,
        accounts: &Accounts,
        fingerprint: Option<Fingerprint>,
    ) -> Result<()> {
        let started = SystemTime::now();
        let run = match self.0 {
            Some(earlier) => {
                if fingerprint.is_none() {
                    note("A pipe cannot be recognised, so its guesses start again from the first.");
                } else if fingerprint != earlier.fingerprint {
                    note(
                        "A file of words, rules or masks has changed, so the guesses start again from the first.",
                    );
                }
                UnfinishedRun { fingerprint, started, ..earlier }
            }
            None => {
                let (folder, arguments) =
                    (std::env::current_dir()?, std::env::args_os().skip(1).collect());
                UnfinishedRun { folder, arguments, fingerprint, started, spent: Duration::ZERO }
            }
        };
        Ok(store.begin_run(&run, accounts)?)
    }
}
