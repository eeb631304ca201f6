//! Runs an attack for a person: with a progress bar, notices, and a clean end on Ctrl-C.

use crate::output::{self, count, note};
use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use saltmine_devices::Stop;
use saltmine_engine::{
    Account, Accounts, Attack, End, Event, Outcome, Progress, Recovery, Setup, Store, Target,
};
use saltmine_formats::MAX_PASSWORD;
use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::time::Duration;

const BAR_STEPS: f64 = 1000.0;
/// How long the devices run before their speed is believed.
pub const SETTLING: Duration = Duration::from_secs(1);
/// How many progress events the rate is averaged over.
const RATE_WINDOW: usize = 50;

pub fn stop_on_signals(stop: &Stop) -> io::Result<()> {
    let stop = stop.clone();
    saltmine_system::process::on_interrupt(move || stop.request())
}

/// Runs `attack`, passing recoveries to `on_recovered` as they come.
pub fn run(
    accounts: &Accounts,
    attack: &Attack,
    setup: &Setup,
    store: &mut Store,
    mut on_recovered: impl FnMut(&[(usize, Recovery)]) -> io::Result<()>,
) -> Result<Outcome> {
    stop_on_signals(&setup.stop)?;
    let mut meter = Meter::new(
        setup.time,
        accounts.hashes.len(),
        attack.learner.is_some() && !attack.is_repeatable,
    )?;
    let mut printed = Ok(());
    let outcome = saltmine_engine::run_on(accounts, attack, setup, store, |event| match event {
        Event::Started(devices) => {
            meter.bar.suspend(|| note(format_args!("Using {}.", devices.join(", "))))
        }
        Event::Notice(notice) => meter.bar.suspend(|| note(format_args!("Note: {notice}."))),
        Event::Progress(progress) => meter.show(progress),
        Event::Recovered(recoveries) => {
            if let Err(error) = meter.bar.suspend(|| on_recovered(recoveries)) {
                printed = Err(error);
                setup.stop.request();
            }
        }
    });
    meter.bar.finish_and_clear();
    let outcome = outcome?;
    printed?;
    if outcome.end == End::OutOfTime {
        meter.tell_forecast();
    }
    closing_notes(accounts, &outcome);
    Ok(outcome)
}

fn closing_notes(accounts: &Accounts, outcome: &Outcome) {
    let known = outcome.targets.iter().filter(|target| matches!(target, Target::Known(_))).count();
    if known > 0 {
        note(format_args!(
            "{} already recovered by an earlier run.",
            count(known, "hash was", "hashes were")
        ));
    }
    if outcome.continued > 0 {
        note(format_args!(
            "{} went on from where an earlier run ended.",
            count(outcome.continued, "hash", "hashes")
        ));
    }
    note_skipped(outcome.skipped);
    let cut = accounts.list.iter().flat_map(Account::targets).filter_map(|&target| {
        let (length, scheme) =
            (outcome.targets[target].recovery()?.password.len(), accounts.hashes[target].scheme);
        (scheme.significant_bytes() == Some(length)).then_some((scheme.name, length))
    });
    for (scheme, bytes) in BTreeSet::from_iter(cut) {
        note(format_args!(
            "In {scheme} only the first {bytes} characters count, so a password may be longer than what was recovered."
        ));
    }
}

pub fn note_skipped(skipped: u64) {
    if skipped > 0 {
        let guesses = count(skipped as usize, "guess", "guesses");
        note(format_args!(
            "Skipped {guesses}, longer than {MAX_PASSWORD} bytes or outside an encoding."
        ));
    }
}

/// Says what came on top of a `budget`, if the `whole` command took much longer.
pub fn note_overtime(budget: Duration, whole: Duration) {
    let more = whole.saturating_sub(budget);
    if more > Duration::from_millis(500).max(budget / 50) {
        note(format_args!(
            "Reading, storing and reporting took {:.1} s on top of --time.",
            more.as_secs_f64()
        ));
    }
}

/// An error if the store lacks some of `outcome`. Call it once the results are printed.
pub fn ensure_saved(outcome: &Outcome) -> Result<()> {
    let Some(cause) = &outcome.unsaved else { return Ok(()) };
    anyhow::bail!(
        "these results were not all stored, and a later run will find them again: {cause}"
    )
}

struct Meter {
    bar: ProgressBar,
    budget: Option<Duration>,
    targets: usize,
    /// When the recent counts of hashes were reached.
    recent: VecDeque<(Duration, u64)>,
    first_result: Option<Duration>,
    /// The latest rate, and the seconds that all guesses take at it.
    forecast: Option<(f64, f64)>,
    has_forecast: bool,
}

impl Meter {
    /// An audit never means to try every guess, so it gets no forecast of that.
    fn new(budget: Option<Duration>, targets: usize, is_audit: bool) -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}%  {wide_msg}")?;
        let bar = ProgressBar::new(BAR_STEPS as u64).with_style(style);
        Ok(Self {
            bar,
            budget,
            targets,
            recent: VecDeque::new(),
            first_result: None,
            forecast: None,
            has_forecast: is_audit,
        })
    }

    fn show(&mut self, progress: &Progress) {
        if progress.hashes == 0 {
            return self.bar.set_message("preparing");
        }
        let first_result = *self.first_result.get_or_insert(progress.elapsed);
        self.recent.push_back((progress.hashes_at, progress.hashes));
        if self.recent.len() > RATE_WINDOW {
            self.recent.pop_front();
        }
        let (since, before) = Some(self.recent[0])
            .filter(|(_, hashes)| *hashes < progress.hashes)
            .unwrap_or_default();
        let rate = (progress.hashes - before) as f64 / (progress.hashes_at - since).as_secs_f64();
        let mut message =
            format!("{}, {} of {} recovered", output::rate(rate), progress.recovered, self.targets);

        let elapsed = progress.elapsed.as_secs_f64();
        let budget_left = self.budget.map(|budget| (budget.as_secs_f64() - elapsed).max(0.0));
        if let Some(left) = budget_left.into_iter().chain(progress.seconds_left).reduce(f64::min) {
            self.bar.set_position((BAR_STEPS * elapsed / (elapsed + left)) as u64);
            message += &format!(", {} left", output::seconds(left));
        }
        self.bar.set_message(message);

        self.forecast = progress.seconds_left.map(|left| (rate, elapsed + left));
        if progress.elapsed > first_result + SETTLING / 2 && progress.is_measured
            || progress.elapsed > first_result + SETTLING
        {
            self.tell_forecast();
        }
    }

    /// A batch job sees no bar, and should not learn only later that it can never finish.
    fn tell_forecast(&mut self) {
        if let Some((rate, seconds)) = self.forecast.filter(|_| !self.has_forecast) {
            self.has_forecast = true;
            let (rate, time) = (output::rate(rate), output::seconds(seconds));
            self.bar.suspend(|| {
                note(format_args!("Rate: {rate}. Expected time to try every guess: {time}."))
            });
        }
    }
}
