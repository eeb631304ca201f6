//! The calling thread's part in a run: it stores and tells what the workers find.

use super::api::{End, Event, Outcome, Setup, Target};
use super::attack::{Attack, Guessing};
use super::board::Board;
use super::crew::Crew;
use super::damage::damaged;
use super::siblings::{Consequences, Siblings};
use super::split::Joiner;
use super::state::{Find, News, State};
use super::stream::Stream;
use super::track::Track;
use crate::store::{Advance, Index, Ledger, Marker, exchange_interval};
use crate::{Recovery, Result, Store};
use foldhash::HashMap;
use saltmine_formats::Hash;
use std::cell::OnceCell;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);
/// How long an ending run waits for tiles that are out, whose hits may be being confirmed.
const GRACE: Duration = Duration::from_millis(400);
/// How often progress is saved, unless saving would then take over a tenth of this thread's time.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const SAVING_SHARE: u32 = 10;
/// About what saving takes for each hash and source, until it has been timed.
const MARK_TIME: Duration = Duration::from_nanos(50);

/// Stands for the group of a hash that is not under attack.
const NO_GROUP: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Saving {
    Recoveries,
    Progress,
    /// The progress through every source, at the end.
    All,
}

type Listener<'a> = &'a mut dyn FnMut(Event<'_>);

pub struct Watch<'a> {
    board: &'a Board,
    hashes: &'a [Hash],
    index: &'a Index<'a>,
    ledger: Ledger<'a>,
    attack: &'a Attack,
    store: &'a mut Store,
    outcome: Outcome,
    started: Instant,
    /// The recovered hashes that the store lacks, and those that the learner has not heard of.
    unsaved: Vec<usize>,
    unlearnt: Vec<usize>,
    /// Whether the store lacks some damaged hash.
    has_unsaved_damage: bool,
    joiner: Joiner,
    siblings: Siblings<'a>,
    /// The recovered hashes whose passwords have yet to be tried on those.
    untried: Vec<usize>,
    /// The group of each hash that is under attack, and the track of each group.
    groups: Vec<u32>,
    tracks: Vec<u32>,
    /// The other readings of each hash that has some.
    alternatives: OnceCell<HashMap<usize, &'a [usize]>>,
    last_save: Instant,
    next_save: Instant,
}

impl<'a> Watch<'a> {
    pub fn new(
        board: &'a Board,
        (hashes, index): (&'a [Hash], &'a Index<'a>),
        attack: &'a Attack,
        store: &'a mut Store,
        outcome: Outcome,
        started: Instant,
    ) -> Self {
        let saving = MARK_TIME.mul_f64((hashes.len() * attack.sources.len()) as f64);
        let mut groups = vec![NO_GROUP; hashes.len()];
        for (group, number) in board.groups.iter().zip(0..) {
            group.targets().for_each(|target| groups[target] = number);
        }
        Self {
            joiner: Joiner::new(&attack.splits, &outcome.targets),
            siblings: Siblings::new(&attack.siblings),
            untried: attack.siblings.iter().flat_map(|set| set.iter().copied()).collect(),
            groups,
            tracks: board.tracks_of_groups(),
            alternatives: OnceCell::new(),
            has_unsaved_damage: false,
            board,
            hashes,
            index,
            ledger: Ledger::new(hashes, index),
            attack,
            store,
            outcome,
            started,
            unsaved: Vec::new(),
            unlearnt: Vec::new(),
            last_save: started,
            next_save: Instant::now() + SAVE_EVERY.max(SAVING_SHARE * saving),
        }
    }

    /// Watches until the run ends. Even after an error, what was done is saved.
    pub fn see_through(
        mut self,
        setup: &Setup,
        crew: &mut Crew<'_>,
        listen: Listener<'_>,
    ) -> Result<Outcome> {
        let end = self.until_the_end(setup, crew, listen);
        self.board.end();
        let is_busy = |track: &Track| track.streams.iter().any(Stream::has_tiles_out);
        let state = self.board.wait(GRACE, |state| !state.tracks.iter().any(is_busy));
        for (group, &reached) in self.board.groups.iter().zip(&state.reached[0]) {
            for target in group.targets() {
                if let Target::Withstood(guesses) = &mut self.outcome.targets[target] {
                    *guesses = self.attack.sources[0].shard.count_before(reached).max(*guesses);
                }
            }
        }
        let first_target =
            |track: &Track| self.board.groups[track.class.groups[0]].targets().next();
        let measured = state.tracks.iter().filter(|track| track.rate() > 0.0);
        self.outcome.rates =
            measured.filter_map(|track| Some((first_target(track)?, track.rate()))).collect();
        self.outcome.skipped =
            state.tracks.iter().map(|track| track.streams[0].skipped).max().unwrap_or(0);
        drop(state);
        let mut last = self.pass_on(Saving::All, listen);
        while self.join() | self.open_siblings() {
            last = last.and(self.pass_on(Saving::All, listen));
        }
        self.exchange(true, listen);
        self.joiner.notice(&self.outcome.targets).inspect(|notice| listen(Event::Notice(notice)));
        self.outcome.end = end?;
        last.map(|()| self.outcome)
    }

    fn until_the_end(
        &mut self,
        setup: &Setup,
        crew: &mut Crew<'_>,
        listen: Listener<'_>,
    ) -> Result<End> {
        loop {
            crew.welcome(listen)?;
            let left = setup.time.map_or(TICK, |time| time.saturating_sub(self.started.elapsed()));
            let was_idle = self.board.wait(left.min(TICK), State::is_done).is_done();
            // The end saves everything, so a save just before it would be wasted.
            let is_due = Instant::now() >= self.next_save && !left.is_zero();
            self.pass_on(if is_due { Saving::Progress } else { Saving::Recoveries }, listen)?;
            self.exchange(was_idle, listen);
            while self.open_siblings() {
                self.pass_on(Saving::Recoveries, listen)?;
            }
            if was_idle || !self.attack.is_repeatable {
                while self.join() {
                    self.pass_on(Saving::Recoveries, listen)?;
                }
                self.teach();
            }
            if was_idle && self.board.lock().is_done() {
                return Ok(End::Finished);
            } else if setup.stop.is_requested() {
                return Ok(End::Interrupted);
            } else if left.is_zero() {
                return Ok(End::OutOfTime);
            }
        }
    }

    fn join(&mut self) -> bool {
        let recoveries = self.joiner.join(self.hashes, &self.outcome.targets);
        self.solve(recoveries)
    }

    fn open_siblings(&mut self) -> bool {
        let recovered = std::mem::take(&mut self.untried);
        let Consequences { recoveries, moot } =
            self.siblings.follow(&recovered, self.hashes, &self.outcome.targets);
        moot.into_iter().for_each(|target| _ = self.withdraw(target));
        self.solve(recoveries)
    }

    /// Notes `recoveries` that follow from others. Returns whether any was under attack.
    fn solve(&self, recoveries: Vec<(usize, Recovery)>) -> bool {
        let mut follows = false;
        for (target, recovery) in recoveries {
            let Some((track, group)) = self.home_of(target) else { continue };
            self.board.update(|state| state.solve(track, Find { group, target, recovery }));
            follows = true;
        }
        follows
    }

    fn home_of(&self, target: usize) -> Option<(usize, usize)> {
        let group = self.groups[target] as usize;
        Some((*self.tracks.get(group)? as usize, group))
    }

    /// Takes `target` out of the attack. Returns whether it was still in it.
    fn withdraw(&self, target: usize) -> bool {
        let withdraw =
            |(track, group)| self.board.update(|state| state.withdraw(track, group, target));
        self.home_of(target).is_some_and(withdraw)
    }

    fn withdraw_other_readings(&self, target: usize) {
        let sets = self.alternatives.get_or_init(|| {
            let sets = self.attack.alternatives.iter();
            sets.flat_map(|set| set.iter().map(|&target| (target, &set[..]))).collect()
        });
        sets.get(&target)
            .copied()
            .unwrap_or_default()
            .iter()
            .for_each(|&other| _ = self.withdraw(other));
    }

    /// Tells the other shards of its recoveries and drops theirs, if it is time or `is_urgent`.
    pub fn exchange(&mut self, is_urgent: bool, listen: Listener<'_>) {
        let heard = self.store.exchange(is_urgent).unwrap_or_else(|error| {
            self.note_failure(Some(error.to_string()), listen);
            Vec::new()
        });
        let mut recoveries = Vec::new();
        for find in heard {
            let Some(target) = self.index.places_of(find.id).next() else { continue };
            if self.withdraw(target) {
                let known = Target::from(find.open(&self.hashes[target]));
                recoveries.extend(known.recovery().map(|recovery| (target, recovery.clone())));
                self.outcome.targets[target] = known;
                self.outcome.progress.recovered += 1;
                self.joiner.waiting.push(target);
                self.untried.push(target);
                self.withdraw_other_readings(target);
            }
        }
        if !recoveries.is_empty() {
            listen(Event::Recovered(&recoveries));
        }
    }

    fn note_failure(&mut self, failure: Option<String>, listen: Listener<'_>) {
        if let (Some(cause), None) = (&failure, &self.outcome.unsaved) {
            listen(Event::Notice(&format!(
                "results cannot be stored for now, and the run goes on: {cause}"
            )));
        }
        self.outcome.unsaved = failure;
    }

    fn teach(&mut self) {
        let mut targets = std::mem::take(&mut self.unlearnt);
        let Some(learner) = &self.attack.learner else { return };
        if self.attack.is_repeatable {
            targets.sort_unstable();
        }
        let recoveries =
            targets.into_iter().filter_map(|target| self.outcome.targets[target].recovery());
        recoveries.for_each(|recovery| learner(&recovery.password));
        self.board.notice_growth(&mut self.board.lock());
    }

    /// Takes the news, together with the groups' progress, so that a hash is never marked as
    /// having withstood the guess that opened it.
    fn pass_on(&mut self, saving: Saving, listen: Listener<'_>) -> Result<()> {
        let saves_progress = saving != Saving::Recoveries;
        let mut state = self.board.lock();
        let News { recoveries, near_misses, notices, error } = std::mem::take(&mut state.news);
        let is_abandoned = state.tracks.iter().any(Track::is_abandoned);
        let error = error.or_else(|| state.failure.take_if(|_| is_abandoned));
        let moves =
            if saves_progress { state.take_moves(saving == Saving::All) } else { Vec::new() };
        let progress = &mut self.outcome.progress;
        progress.elapsed = self.started.elapsed();
        (progress.hashes, progress.working) = (state.hashes, state.working);
        progress.is_measured = self.board.is_measured(&state);
        if let Some(span) = &state.span {
            (progress.hashes_from, progress.hashes_at) =
                (span.start - self.started, span.end - self.started);
        }
        progress.seconds_left =
            state.tracks.iter().map(|track| track.seconds_left(&self.attack.sources)).sum();
        progress.recovered += recoveries.len();
        drop(state);

        for (target, recovery) in &recoveries {
            self.outcome.targets[*target] = Target::Recovered(recovery.clone().into());
            self.unsaved.push(*target);
            self.unlearnt.push(*target);
            self.joiner.waiting.push(*target);
            self.untried.push(*target);
            self.withdraw_other_readings(*target);
        }
        for target in damaged(&near_misses, &self.board.groups, self.hashes) {
            if self.withdraw(target) {
                self.outcome.targets[target] = Target::Damaged;
                self.has_unsaved_damage = true;
                self.withdraw_other_readings(target);
            }
        }
        if saves_progress || !recoveries.is_empty() && self.outcome.unsaved.is_none() {
            let start = Instant::now();
            let failure = self.save(&moves, saving).err().map(|error| error.to_string());
            if saves_progress {
                let pause = SAVE_EVERY.max(exchange_interval(self.attack.sources[0].shard));
                self.next_save = start + pause.max(SAVING_SHARE * start.elapsed());
            }
            self.note_failure(failure, listen);
        }
        notices.iter().for_each(|notice| listen(Event::Notice(notice)));
        if !recoveries.is_empty() {
            listen(Event::Recovered(&recoveries));
        }
        listen(Event::Progress(&self.outcome.progress));
        error.map_or(Ok(()), Err)
    }

    fn save(&mut self, moves: &[(usize, Vec<u64>)], saving: Saving) -> Result<()> {
        let (now, targets, groups, hashes) =
            (Instant::now(), &self.outcome.targets, &self.groups, self.hashes);
        let is_recovered = |target: usize| targets[target].recovery().is_some();
        // The store asks in an order of its own, in which each larger table would wait for memory.
        let standing = |target: usize| {
            let group = if is_recovered(target) { NO_GROUP } else { groups[target] };
            (group, hashes[target].scheme.extras.revision)
        };
        let standings =
            &Vec::from_iter((0..if moves.is_empty() { 0 } else { hashes.len() }).map(standing));
        let markers = moves.iter().map(|(source, reached)| {
            let source = &self.attack.sources[*source];
            let marker = source.marker();
            // Without salts, a million hashes may be one group and have one mark.
            let is_shared = reached.len() == 1 && !matches!(source.guessing, Guessing::Own(_));
            let shared = is_shared.then(|| marker(0, 0, reached[0]));
            let mark = move |target: usize| {
                let (group, revision) = standings[target];
                let position = *reached.get(group as usize).filter(|&&position| position > 0)?;
                match shared {
                    Some(mark) => mark.map(|mark| mark.of_revision(revision)),
                    None => marker(target, revision, position),
                }
            };
            Marker { is_public: source.is_public, mark: Box::new(mark) }
        });
        let markers = &Vec::from_iter(
            markers.chain(self.has_unsaved_damage.then(|| Marker::of_damage(targets))),
        );
        let is_recovered = (saving == Saving::All).then_some(&is_recovered as _);
        let advance = Advance { ledger: &mut self.ledger, markers, is_recovered };
        let recoveries = self
            .unsaved
            .iter()
            .filter_map(|&target| Some((&hashes[target], targets[target].recovery()?)));
        if let Err(error) = self.store.save(
            recoveries,
            Some(advance).filter(|_| !markers.is_empty()),
            now - self.last_save,
        ) {
            let mut state = self.board.lock();
            moves.iter().for_each(|(source, _)| state.is_unsaved[*source] = true);
            return Err(error);
        }
        self.unsaved.clear();
        (self.has_unsaved_damage, self.last_save) = (false, now);
        Ok(())
    }
}
