//! What `--dry-run` prints.

use super::Flags;
use super::entry::{file_numbers, told};
use crate::output::{self, count, line};
use crate::recovered::Identity;
use indicatif::{HumanCount, HumanFloatCount};
use saltmine_engine::{Account, Accounts, Attack, Credential, Forecast, Outcome, Target};
use serde::Serialize;
use std::io;
use std::time::Duration;

const MOST_LISTED: usize = 1000;

#[derive(Serialize)]
pub struct Plan<'a> {
    budget_seconds: Option<f64>,
    already_recovered: usize,
    plan: Vec<Step>,
    sources: Vec<&'static str>,
    untested: Vec<Untested<'a>>,
}

#[derive(Serialize)]
struct Step {
    scheme: &'static str,
    cost: String,
    hashes: usize,
    hashes_per_second: f64,
    is_measured: bool,
    guesses_before: u64,
    guesses_after: f64,
    seconds: f64,
}

#[derive(Serialize)]
struct Untested<'a> {
    #[serde(flatten)]
    identity: Identity<'a>,
    reason: &'a str,
}

impl<'a> Plan<'a> {
    pub fn new(
        accounts: &'a Accounts,
        attack: &Attack,
        outcome: &'a Outcome,
        forecasts: &[Forecast],
        budget: Option<Duration>,
        flags: &Flags,
    ) -> Self {
        let step = |forecast: &Forecast| {
            let hash = &accounts.hashes[forecast.example];
            let Forecast {
                hashes, rate, is_measured, guesses_before, guesses_after, seconds, ..
            } = *forecast;
            let (scheme, cost) = (hash.scheme.name, hash.setting.kdf.describe());
            Step {
                scheme,
                cost,
                hashes,
                hashes_per_second: rate,
                is_measured,
                guesses_before,
                guesses_after,
                seconds,
            }
        };
        let files = file_numbers(accounts);
        let untested = |account: &'a Account| {
            let reason: &str = match (
                &account.credential,
                account.target().map(|target| &outcome.targets[target]),
            ) {
                (Credential::Untestable(reason), _) => reason,
                (_, Some(Target::Refused(reason))) => reason,
                (_, Some(Target::Damaged)) => Target::DAMAGE,
                _ => return None,
            };
            Some(Untested {
                identity: told(Identity::untried(account, accounts), account, &files, flags),
                reason,
            })
        };
        let mut untested = Vec::from_iter(accounts.list.iter().filter_map(untested));
        if flags.anonymise {
            untested.sort_by_key(|Untested { identity, reason }| {
                (*reason, identity.scheme, identity.locked)
            });
        }
        let mut sources: Vec<_> = attack.sources.iter().collect();
        sources.sort_by_key(|source| source.pace.rank(0));
        Self {
            budget_seconds: budget.map(|budget| budget.as_secs_f64()),
            already_recovered: outcome.progress.recovered,
            plan: forecasts.iter().map(step).collect(),
            sources: sources.iter().map(|source| source.reason).collect(),
            untested,
        }
    }

    pub fn print(&self, json: bool) -> io::Result<()> {
        if json {
            return output::json(self);
        }
        let row = |step: &Step| {
            [
                step.scheme.into(),
                step.cost.clone(),
                HumanCount(step.hashes as u64).to_string(),
                output::rate(step.hashes_per_second)
                    + if step.is_measured { "" } else { " (judged)" },
                output::seconds(step.seconds),
                HumanCount(step.guesses_before).to_string(),
                HumanFloatCount(step.guesses_after).to_string(),
            ]
        };
        if self.plan.is_empty() {
            line("No hash is left to test.")?;
        } else {
            let heading =
                ["SCHEME", "COST", "HASHES", "SPEED", "TIME", "GUESSES SO FAR", "AT MOST"];
            output::table(heading, self.plan.iter().map(row))?;
            line("\nThose are guesses of the common order for each hash, if none is recovered.")?;
            line("The guesses that are mixed by their likelihood look for a password that is:")?;
            self.sources.iter().try_for_each(|source| line(format_args!("  {source}")))?;
        }
        if self.already_recovered > 0 {
            line(format_args!(
                "{} recovered already.",
                count(self.already_recovered, "hash is", "hashes are")
            ))?;
        }
        if !self.untested.is_empty() {
            line(format_args!(
                "\n{} would be untested:",
                count(self.untested.len(), "account", "accounts")
            ))?;
            let row = |Untested { identity, reason }: &Untested<'_>| {
                [identity.short_name().into(), identity.place(), (*reason).into()]
            };
            output::table(
                ["ACCOUNT", "WHERE", "WHY"],
                self.untested.iter().take(MOST_LISTED).map(row),
            )?;
        }
        Ok(())
    }
}
