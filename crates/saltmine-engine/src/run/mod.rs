//! One attack on some hashes, from planning to the stored results.

mod api;
mod board;
mod plan;
mod tile;
mod track;
mod worker;

pub use api::{Attack, End, Event, Outcome, Progress, Setup, Target, Work};

use crate::{Limits, Result, Store};
use board::{Board, News, Role, State};
use saltmine_devices::{Choice, Cpu, Device};
use saltmine_schemes::{Hash, Scheme};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use track::Track;
use worker::Crew;

const TICK: Duration = Duration::from_millis(100);
/// How long an ending run waits for tiles that are out, whose hits may be being confirmed.
const GRACE: Duration = Duration::from_millis(400);

/// Runs `attack` on those of `hashes` that `store` does not know, and adds what it recovers.
pub fn run(
    hashes: &[Hash],
    attack: &Attack<'_>,
    setup: &Setup,
    store: &mut Store,
    mut listen: impl FnMut(Event<'_>),
) -> Result<Outcome> {
    let started = Instant::now();
    let limits = Limits::new(setup.time);
    let known: Vec<_> =
        (0..).zip(store.find(hashes)?).filter_map(|(i, found)| Some((i, found?))).collect();
    let admit = |hash: &Hash| limits.check(hash.scheme.cost(&hash.setting));
    let mut targets: Vec<Target> = hashes
        .iter()
        .map(|hash| admit(hash).map_or_else(Target::Refused, |()| Target::Withstood(0)))
        .collect();
    listen(Event::Recovered(&known));
    let progress = Progress { recovered: known.len(), ..Progress::default() };
    for (target, recovery) in known {
        targets[target] = Target::Known(recovery);
    }

    let open: Vec<usize> =
        (0..hashes.len()).filter(|&i| targets[i] == Target::Withstood(0)).collect();
    let outcome = Outcome { targets, end: End::Finished, progress, skipped: 0, work: Vec::new() };
    if open.is_empty() {
        return Ok(outcome);
    }
    let devices = open_devices(setup, &mut listen)?;
    let (groups, classes) = plan::plan(hashes, open, &attack.own_guesses);
    let mut schemes: Vec<&'static dyn Scheme> = classes.iter().map(|class| class.scheme).collect();
    schemes.sort_by_key(|scheme| scheme.about().name);
    schemes.dedup_by_key(|scheme| scheme.about().name);
    let track = |class| Ok(Track::new(class, attack.candidates.cursor()?, devices.len()));
    let tracks = classes.into_iter().map(track).collect::<Result<_>>()?;
    let roles = devices.iter().map(|(_, role)| *role).collect();
    let board = Arc::new(Board::new(groups, tracks, roles, hashes.len(), limits.memory));

    let crew = |(index, (device, _)): (usize, (Device, Role))| {
        let searchers = schemes.iter().map(|&scheme| (scheme, OnceLock::new())).collect();
        let reasons = [attack.own_reason, attack.reason];
        Arc::new(Crew { board: board.clone(), device, index, limits, reasons, searchers })
    };
    let crews: Vec<Arc<Crew>> = devices.into_iter().enumerate().map(crew).collect();
    crews.iter().for_each(Crew::start);

    let size = attack.candidates.size().count();
    let mut watch = Watch { hashes, store, listen, started, size, outcome };
    let end = watch.until_the_end(&board, setup);
    board.end();
    watch.outcome.end = end?;
    watch.wind_up(&board, &crews)
}

/// The chosen devices, each once, and the CPU on standby if it is not among them.
fn open_devices(setup: &Setup, listen: &mut impl FnMut(Event<'_>)) -> Result<Vec<(Device, Role)>> {
    let notice = &mut |notice: String| listen(Event::Notice(&notice));
    let devices = Choice::open_all(&setup.devices, &setup.options, notice)?;
    listen(Event::Started(&devices.iter().map(Device::description).collect::<Vec<_>>()));
    let role =
        |device: &Device| Role { is_standby: false, on_host: matches!(device, Device::Cpu(_)) };
    let mut devices: Vec<(Device, Role)> =
        devices.into_iter().map(|d| (d.clone(), role(&d))).collect();
    if !devices.iter().any(|(_, role)| role.on_host) {
        devices.push((
            Device::Cpu(Cpu::new(&setup.options)),
            Role { is_standby: true, on_host: true },
        ));
    }
    Ok(devices)
}

/// The calling thread's part: it stores and tells what the workers find.
struct Watch<'a, L> {
    hashes: &'a [Hash],
    store: &'a mut Store,
    listen: L,
    started: Instant,
    /// How many candidates there are.
    size: Option<f64>,
    outcome: Outcome,
}

impl<L: FnMut(Event<'_>)> Watch<'_, L> {
    fn until_the_end(&mut self, board: &Board, setup: &Setup) -> Result<End> {
        let is_done = |state: &State| state.tracks.iter().all(Track::is_done);
        loop {
            let left = setup.time.map_or(TICK, |time| time.saturating_sub(self.started.elapsed()));
            let mut state = board.wait(left.min(TICK), is_done);
            let (done, news) = (is_done(&state), self.observe(&mut state));
            drop(state);
            self.pass_on(news)?;
            if done {
                return Ok(End::Finished);
            } else if setup.stop.is_requested() {
                return Ok(End::Interrupted);
            } else if left.is_zero() {
                return Ok(End::OutOfTime);
            }
        }
    }

    fn observe(&mut self, state: &mut State) -> News {
        let progress = &mut self.outcome.progress;
        progress.elapsed = self.started.elapsed();
        progress.hashes = state.hashes;
        progress.hashes_at =
            state.last_finish.map_or(Duration::ZERO, |finish| finish - self.started);
        progress.seconds_left =
            state.tracks.iter().map(|track| track.seconds_left(self.size)).sum();
        progress.recovered += state.news.recoveries.len();
        std::mem::take(&mut state.news)
    }

    fn pass_on(&mut self, News { recoveries, notices, error }: News) -> Result<()> {
        notices.iter().for_each(|notice| (self.listen)(Event::Notice(notice)));
        if !recoveries.is_empty() {
            let stored = self
                .store
                .add(recoveries.iter().map(|(target, found)| (&self.hashes[*target], found)));
            // Even if the store has failed, so that nothing is lost.
            (self.listen)(Event::Recovered(&recoveries));
            stored?;
        }
        for (target, recovery) in recoveries {
            self.outcome.targets[target] = Target::Recovered(recovery);
        }
        (self.listen)(Event::Progress(&self.outcome.progress));
        error.map_or(Ok(()), Err)
    }

    fn wind_up(mut self, board: &Board, crews: &[Arc<Crew>]) -> Result<Outcome> {
        let mut state =
            board.wait(GRACE, |state| state.tracks.iter().all(|track| track.tiles_out == 0));
        let news = self.observe(&mut state);
        for (group, tally) in board.groups.iter().zip(&state.tallies) {
            for target in group.targets() {
                if let Target::Withstood(guesses) = &mut self.outcome.targets[target] {
                    *guesses = tally.guesses;
                }
            }
        }
        self.outcome.skipped = state.tracks.iter().map(|track| track.skipped).max().unwrap_or(0);
        self.outcome.work = crews.iter().flat_map(|crew| crew.report(&state.tracks)).collect();
        drop(state);
        self.pass_on(news)?;
        Ok(self.outcome)
    }
}
