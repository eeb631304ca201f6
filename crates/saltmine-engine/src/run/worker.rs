//! The threads that drive one device.

use super::api::Work;
use super::board::{Assignment, Board, Find};
use super::damage::NearMiss;
use super::speed::Speed;
use super::track::{Ability, Track};
use crate::{HashId, Limits, Recovery};
use rayon::prelude::*;
use saltmine_devices::gpu::Gpu;
use saltmine_devices::{Device, Error, Result, Stop};
use saltmine_schemes::search::{Batch, Hit, Salt, Searcher, key_of};
use saltmine_schemes::{Scheme, Setting};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// One prepares its next batch while the other's kernels run.
const GPU_WORKERS: usize = 2;
/// How much longer one hash takes in a GPU's lane than on a core.
const GPU_SLOWDOWN: f64 = 20.0;
/// How long a card has the host to itself, to load its kernels and fill its first batches.
const HEAD_START: Duration = Duration::from_secs(1);

/// Empty until the searcher is built.
type Slot = OnceLock<Box<dyn Searcher>>;

pub struct Crew {
    pub board: Arc<Board>,
    pub device: Device,
    pub index: usize,
    pub limits: Limits,
    /// The caller's request to stop, which the board follows a moment later.
    pub interrupt: Stop,
    pub searchers: Vec<(&'static dyn Scheme, Slot)>,
}

fn is_of(track: &Track, scheme: &dyn Scheme) -> bool {
    track.scheme.about().name == scheme.about().name
}

pub fn workers_for(device: &Device) -> usize {
    match device {
        Device::Cpu(cpu) => cpu.threads,
        Device::Gpu(_) => GPU_WORKERS,
    }
}

/// Makes the calling thread one of those.
pub fn enlist(device: &Device) {
    if let Device::Cpu(cpu) = device {
        cpu.enlist();
    }
}

impl Crew {
    /// The threads are not joined: the end of a run cannot wait for a compiler or a costly hash.
    pub fn start(self: &Arc<Self>) {
        for scheme in 0..self.searchers.len() {
            let crew = self.clone();
            std::thread::spawn(move || crew.prepare(scheme));
        }
        for _ in 0..workers_for(&self.device) {
            let crew = self.clone();
            std::thread::spawn(move || crew.work());
        }
    }

    fn prepare(&self, scheme: usize) {
        let (scheme, slot) = (self.searchers[scheme].0, &self.searchers[scheme].1);
        if matches!(&self.device, Device::Cpu(cpu) if cpu.gives_way) {
            let is_left = |track: &Track| is_of(track, scheme) && track.is_left_to(self.index);
            drop(self.board.wait(HEAD_START, |state| state.tracks.iter().any(is_left)));
        }
        let (searcher, tile_seconds, slowdown) = match &self.device {
            Device::Cpu(cpu) => (contain(|| Ok(Some(scheme.on_cpu(cpu)))), 0.05, 1.0),
            Device::Gpu(gpu) => (contain(|| scheme.on_gpu(gpu).transpose()), 0.5, GPU_SLOWDOWN),
        };
        let searcher = match searcher {
            Ok(Some(searcher)) => slot.get_or_init(|| searcher),
            Ok(None) => return self.give_up(scheme, None),
            Err(error) => return self.give_up(scheme, Some(error)),
        };
        let tracks: Vec<(usize, Vec<usize>)> = (self.board.lock().tracks.iter().enumerate())
            .filter(|(_, track)| is_of(track, scheme))
            .map(|(index, track)| (index, track.groups.clone()))
            .collect();
        for (index, groups) in tracks {
            let mut settings: Vec<&Setting> =
                groups.iter().map(|&group| &self.board.groups[group].salt.setting).collect();
            settings.dedup_by_key(|setting| (setting.parameters, setting.salt.len()));
            let width =
                settings.into_iter().map(|setting| searcher.width(setting)).min().unwrap_or(1);
            self.board.update(|state| {
                let (track, name) = (&mut state.tracks[index], scheme.about().name);
                let obstacle = match width {
                    0 => "their costs are too large for",
                    _ if track.cost.seconds * slowdown > self.limits.seconds => {
                        "one batch would take too long on"
                    }
                    _ => {
                        let speed =
                            Speed::new(width, workers_for(&self.device), tile_seconds, track.cost);
                        return track.abilities[self.index] =
                            Ability::Able(speed.of(scheme, &self.device));
                    }
                };
                track.abilities[self.index] = Ability::Unable;
                let notice =
                    format!("some {name} hashes run on the CPU: {obstacle} {}", self.device);
                state.news.notices.push(notice);
            });
        }
    }

    /// Leaves a scheme to the other devices, because this one failed at it or has no kernel.
    fn give_up(&self, scheme: &dyn Scheme, error: Option<Error>) {
        if error.as_ref().is_some_and(|error| is_from_interrupt(error, &self.interrupt)) {
            return;
        }
        self.board.update(|state| {
            let mut is_news = false;
            for track in state.tracks.iter_mut().filter(|track| is_of(track, scheme)) {
                let before = std::mem::replace(&mut track.abilities[self.index], Ability::Unable);
                is_news |= !matches!(before, Ability::Unable);
            }
            let (device, name) = (&self.device, scheme.about().name);
            let notice = match &error {
                Some(error) => {
                    format!("{device} failed at {name}, so other devices take over: {error}")
                }
                None => format!("{name} has no kernel for {device}, so it runs on the CPU"),
            };
            if is_news && !state.tracks.iter().any(Track::is_abandoned) {
                state.news.notices.push(notice);
            }
            state.failure = error.map(Into::into).or(state.failure.take());
        });
    }

    fn work(&self) {
        enlist(&self.device);
        let (mut start, mut counted) = (None, Duration::ZERO);
        while let Some(assignment) = self.board.next(self.index) {
            let start = *start.get_or_insert_with(Instant::now);
            let scheme = self.board.lock().tracks[assignment.offer.track].scheme;
            let result = contain(|| self.search(scheme, &assignment));
            let working = self.share_of_time(start) - counted;
            counted += working;
            match result {
                Ok((time, finds)) => self.board.finish(assignment, working, time, finds),
                Err(error) => {
                    if !matches!(error, Error::Stopped) {
                        self.give_up(scheme, Some(error));
                    }
                    self.board.give_back(assignment);
                }
            }
        }
    }

    /// The calling worker's share of its device's time, since it began at `start`.
    fn share_of_time(&self, start: Instant) -> Duration {
        match &self.device {
            Device::Cpu(cpu) => start.elapsed() / cpu.threads as u32,
            Device::Gpu(_) => Gpu::time_owed_by_this_thread(),
        }
    }

    fn search(
        &self,
        scheme: &dyn Scheme,
        assignment: &Assignment,
    ) -> Result<(Duration, Vec<Find>)> {
        let Assignment { tile, groups, .. } = assignment;
        if groups.is_empty() {
            return Ok((Duration::ZERO, Vec::new()));
        }
        let slot =
            self.searchers.iter().find(|(known, _)| known.about().name == scheme.about().name);
        let searcher =
            slot.and_then(|(_, slot)| slot.get()).expect("a device is able only once prepared");
        let salts: Vec<&Salt> =
            groups.iter().map(|&group| &self.board.groups[group].salt).collect();
        let batch = Batch {
            salts: &salts,
            guesses: &tile.parcel.chunk.guesses,
            range: tile.guesses.clone(),
            paired: tile.is_paired(),
        };
        let start = Instant::now();
        let mut hits = searcher.search(&batch, &self.board.stop)?;
        let time = start.elapsed();

        // Of several guesses that open one hash, the earliest is the one to report.
        hits.sort_by_cached_key(|hit| (groups[hit.salt], tile.position(hit.guess)));
        let passwords = |hit: &Hit| scheme.passwords_in(&batch.guesses.get(hit.guess));
        hits.dedup_by_key(|hit| (groups[hit.salt], passwords(hit)));
        let confirm = |hit: &Hit| self.confirm(scheme, assignment, *hit, passwords(hit));
        let memory = hits.first().map_or(0, |hit| scheme.cost(&salts[hit.salt].setting).memory);
        let cores_fit =
            memory.saturating_mul(4 * rayon::current_num_threads() as u64) < self.limits.memory;
        let finds: Result<Vec<Vec<Find>>> = match self.device {
            Device::Gpu(_) if cores_fit => hits.par_iter().map(confirm).collect(),
            _ => hits.iter().map(confirm).collect(),
        };
        Ok((time, finds?.into_iter().flatten().collect()))
    }

    /// Checks a hit with the scheme's reference, against whole digests.
    fn confirm(
        &self,
        scheme: &dyn Scheme,
        assignment: &Assignment,
        hit: Hit,
        passwords: Vec<Vec<u8>>,
    ) -> Result<Vec<Find>> {
        let (tile, place) = (&assignment.tile, assignment.groups[hit.salt]);
        if self.board.is_solved(place) {
            return Ok(Vec::new());
        }
        let group = &self.board.groups[place];
        let Salt { setting, .. } = &group.salt;
        let (source, position) =
            (&self.board.sources[assignment.offer.lane], tile.position(hit.guess));
        let (reason, guesses) =
            (source.reason_at(position), source.pace.rank(position).saturating_add(1));
        let (mut finds, mut is_confirmed) = (Vec::new(), false);
        for password in passwords {
            let recovery = Recovery { password, reason: reason.into(), guesses };
            for digest in scheme.digests(&recovery.password, setting) {
                let (alike, before) = (group.salt.targets_with(key_of(&digest)), finds.len());
                if alike == 0 {
                    continue;
                }
                is_confirmed = true;
                let targets = group.targets_with(HashId::of_parts(scheme, setting, &digest));
                finds.extend(targets.map(|target| Find {
                    group: place,
                    target,
                    recovery: recovery.clone(),
                }));
                if finds.len() - before < alike && !scheme.has_near_misses() {
                    self.board.lock().news.near_misses.push(NearMiss {
                        group: place,
                        digest,
                        guesses,
                    });
                }
            }
        }
        is_confirmed
            .then_some(finds)
            .ok_or_else(|| Error::WrongResult("the reference rejects a hit".into()))
    }

    /// What it did of each scheme.
    pub fn report(&self, tracks: &[Track]) -> Vec<Work> {
        let work = |(scheme, slot): &(&'static dyn Scheme, Slot)| {
            let speeds = tracks.iter().filter_map(|track| match track.abilities[self.index] {
                Ability::Able(speed) if is_of(track, *scheme) => Some(speed),
                _ => None,
            });
            let searcher = slot.get()?;
            Some(Work {
                device: self.device.to_string(),
                scheme: scheme.about().name,
                variant: searcher.variant(),
                trials: searcher.trials(),
                hashes: speeds.clone().map(|speed| speed.hashes).sum(),
                batches: speeds.map(|speed| speed.batches).sum(),
                longest_launch: match &self.device {
                    Device::Cpu(_) => None,
                    Device::Gpu(gpu) => Some(gpu.longest_launch()),
                },
            })
        };
        self.searchers.iter().filter_map(work).filter(|work| work.hashes > 0).collect()
    }
}

/// At a signal, PoCL's compiler deletes its own files and then fails for lack of them.
pub fn is_from_interrupt(error: &Error, interrupt: &Stop) -> bool {
    matches!(error, Error::Compile(_)) && interrupt.is_requested()
}

/// Turns a panic into an error, since a tile that never came back would hang the run.
pub fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let crashed = |_| Err(Error::Driver { call: "a worker", cause: "it crashed".into() });
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(crashed)
}
