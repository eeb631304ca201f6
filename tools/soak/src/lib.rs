//! Plants passwords at random positions of random jobs, over every scheme, kind of attack and
//! length, and has the saltmine program find them between kills.

mod accounts;
mod attack;
mod program;
mod words;

use accounts::Accounts;
use anyhow::{Context, Result};
use attack::{Attack, KINDS, Kind};
use fastrand::Rng;
use parking_lot::Mutex;
use program::{Course, Program};
use saltmine_formats::{Kdf, SCHEMES, Scheme};
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// What the first job of a round would take the scheme's reference.
const FIRST_SECONDS: f64 = 0.1;
/// How much larger each further job of a round is.
const GROWTH: f64 = 8.0;
/// The tally is printed after so many jobs, so that a soak that is cut off has a result.
const JOBS_PER_REPORT: usize = 25;

/// Soaks saltmine. The seed decides each job, and the clock where the kills land.
#[derive(clap::Parser)]
pub struct Soak {
    /// The saltmine program
    #[arg(long, default_value = "target/release/saltmine")]
    saltmine: PathBuf,
    /// The devices, one of which each round takes. Join some by +, as in cpu+cuda
    #[arg(long, value_delimiter = ',', default_value = "cpu")]
    device: Vec<String>,
    /// Only these schemes
    #[arg(long, value_delimiter = ',', value_parser = scheme)]
    scheme: Vec<&'static Scheme>,
    /// Go on until so many were planted
    #[arg(long, default_value_t = 100_000)]
    passwords: usize,
    /// And until each scheme has met so many kinds of attack, each device counting anew
    #[arg(long, default_value_t = KINDS.len())]
    kinds: usize,
    /// The most passwords in one job
    #[arg(long, default_value_t = 600)]
    most: usize,
    /// In one round of four, jobs grow until one lasts half this many seconds
    #[arg(long, default_value_t = 3.0)]
    seconds: f64,
    /// Start no job after so many seconds
    #[arg(long)]
    deadline: Option<u64>,
    /// A process that runs for more seconds has failed, since a lost password may leave it no end
    #[arg(long, default_value_t = 600.0)]
    longest: f64,
    /// How many rounds run at once
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// The folder for compiled kernels [default: saltmine's own]
    #[arg(long)]
    cache: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn scheme(name: &str) -> Result<&'static Scheme> {
    saltmine_formats::named(name).context("there is no such scheme")
}

/// What a soak did.
#[derive(Default)]
pub struct Tally {
    /// The distinct hashes of each job, summed.
    pub planted: usize,
    /// Those of them that were not recovered.
    pub lost: usize,
    /// Each job that lost one or went wrong, with the folder that keeps its files.
    pub faults: Vec<String>,
    /// The processes that were killed or interrupted before their end.
    pub kills: usize,
    /// The processes that went on from a stored position.
    pub continued: usize,
    jobs: usize,
    lengths: BTreeSet<usize>,
    covered: BTreeSet<(&'static str, Kind, String)>,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { planted, lost, kills, continued, jobs, .. } = self;
        let (lengths, covered, faults) =
            (self.lengths.len(), self.covered.len(), self.faults.len());
        write!(
            f,
            "{planted} passwords of {lengths} lengths were planted, and {lost} lost. {jobs} jobs \
             covered {covered} combinations of scheme, attack and device, and {faults} failed. \
             There were {kills} kills, and {continued} runs went on from a stored position."
        )
    }
}

/// Some jobs of one shape.
struct Round<'a> {
    number: usize,
    scheme: &'static Scheme,
    kind: Kind,
    device: &'a str,
}

impl Soak {
    /// Each fault is also printed as it comes.
    pub fn run(&self) -> Tally {
        let schemes = if self.scheme.is_empty() { SCHEMES } else { &self.scheme };
        let (tally, next, start) =
            (Mutex::new(Tally::default()), AtomicUsize::new(0), Instant::now());
        let has_time = || self.deadline.is_none_or(|most| start.elapsed().as_secs() < most);
        let wanted = |number: &usize| {
            let least = schemes.len() * self.kinds * self.device.len();
            has_time() && (*number < least || tally.lock().planted < self.passwords)
        };
        let work = || {
            while let Some(number) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(wanted) {
                let (pass, place) = (number / schemes.len(), number % schemes.len());
                let kind = KINDS[(pass / self.device.len() + place) % KINDS.len()];
                let device = match schemes[place].kdf {
                    // It has no kernel.
                    Kdf::Custom(_) => "cpu",
                    _ => &self.device[pass % self.device.len()],
                };
                self.play(
                    &Round { number, scheme: schemes[place], kind, device },
                    &tally,
                    has_time,
                );
            }
        };
        std::thread::scope(|scope| (0..self.jobs).for_each(|_| drop(scope.spawn(work))));
        tally.into_inner()
    }

    fn play(&self, round: &Round<'_>, tally: &Mutex<Tally>, has_time: impl Fn() -> bool) {
        let rng = &mut Rng::with_seed(self.seed << 32 | round.number as u64);
        let (grows, shape) = (rng.u8(..4) == 0, rng.fork());
        let (mut seconds, mut last_count) = (FIRST_SECONDS, 0);
        loop {
            let folder = TempDir::new().expect("a temporary folder");
            let (count, time) = match self.job(round, seconds, (shape.clone(), rng), &folder, tally)
            {
                Ok(size) => size,
                Err(error) => {
                    let Round { number, scheme, kind, device } = round;
                    let kept = folder.keep();
                    let fault = format!(
                        "round {number}, {scheme:?} by {kind:?} on {device}, in {kept:?}: {error:#}"
                    );
                    eprintln!("{fault}");
                    return tally.lock().faults.push(fault);
                }
            };
            if !grows || time > self.seconds / 2.0 || count == last_count || !has_time() {
                return;
            }
            (seconds, last_count) = (seconds * GROWTH, count);
        }
    }

    /// Returns the job's hashes, and about how long a process would take over all of them.
    fn job(
        &self,
        round: &Round<'_>,
        seconds: f64,
        (mut shape, rng): (Rng, &mut Rng),
        folder: &TempDir,
        tally: &Mutex<Tally>,
    ) -> Result<(u64, f64)> {
        let (cache, folder) = (self.cache.as_deref(), folder.path());
        let limit = Duration::from_secs_f64(self.longest);
        let program = Program { path: &self.saltmine, device: round.device, cache, folder, limit };
        let mut accounts = Accounts::new(round.scheme, self.most, seconds, &mut shape, rng);
        let attack = Attack::new(round.kind, accounts.guesses, &mut shape, &program)?;
        accounts.plant(&attack, folder, rng)?;
        let kill_within = Duration::from_secs_f64(self.seconds);
        let Course { kills, continued, longest } =
            program.see_through(&attack, &accounts.flags(), kill_within, rng)?;
        let lost = accounts.lost(&program.show(&accounts.flags())?);

        let mut tally = tally.lock();
        (tally.jobs, tally.planted, tally.lost) =
            (tally.jobs + 1, tally.planted + accounts.planted.len(), tally.lost + lost.len());
        (tally.kills, tally.continued) = (tally.kills + kills, tally.continued + continued);
        tally.lengths.extend(accounts.planted.iter().map(|planted| planted.password.len()));
        tally.covered.insert((round.scheme.name, round.kind, round.device.into()));
        if tally.jobs.is_multiple_of(JOBS_PER_REPORT) {
            eprintln!("So far, {tally}");
        }
        anyhow::ensure!(lost.is_empty(), "{} lost, such as {}", lost.len(), lost[0]);
        // A job ends with its last password, which may come early.
        let share = (accounts.last_position() + 1) as f64 / attack.count as f64;
        Ok((attack.count.saturating_mul(accounts.salts() as u64), longest.as_secs_f64() / share))
    }
}
