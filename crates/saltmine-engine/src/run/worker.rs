//! The threads that drive one device.

use super::api::{Setup, Work, Wrapper};
use super::board::{Assignment, Board};
use super::confirm::confirm_all;
use super::speed::Speed;
use super::state::{Find, State};
use super::track::{Ability, Track};
use crate::Limits;
use crate::kernels::{Kernels, Searcher};
use saltmine_core::{Batch, Salt, Setting};
use saltmine_devices::gpu::Gpu;
use saltmine_devices::{Device, Error, Stop, contain_panic};
use saltmine_formats::Scheme;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// One prepares its next batch while the other's kernels run.
const GPU_WORKERS: usize = 2;
/// How much longer one hash takes in a GPU's thread than on a core.
const GPU_SLOWDOWN: f64 = 20.0;
/// How long a card has the host to itself, to load its kernels and fill its first batches.
const HEAD_START: Duration = Duration::from_secs(1);

/// The tracks that share some kernels.
struct Slot {
    kernels: Kernels,
    /// The scheme of the first.
    name: &'static str,
    /// Empty until it is built.
    searcher: OnceLock<Box<dyn Searcher>>,
}

impl Slot {
    fn serves(&self, track: &Track) -> bool {
        track.class.kernels.key() == self.kernels.key()
    }
}

pub struct Workers {
    board: Arc<Board>,
    device: Device,
    index: usize,
    limits: Limits,
    /// The caller's request to stop, which the board follows a moment later.
    interrupt: Stop,
    wrapper: Option<Arc<dyn Wrapper>>,
    slots: Vec<Slot>,
}

pub fn workers_for(device: &Device) -> usize {
    match device {
        Device::Cpu(cpu) => cpu.threads,
        Device::Gpu(_) => GPU_WORKERS,
    }
}

/// Makes the calling thread one of those.
pub fn adopt_thread(device: &Device) {
    if let Device::Cpu(cpu) = device {
        cpu.adopt_thread();
    }
}

/// What starts a thread that may hash.
pub fn hashing_thread() -> std::thread::Builder {
    // Unoptimised, a kernel keeps each of its thousands of vectors apart on the stack.
    let stack = if env!("OPT_LEVEL") == "0" { 256 << 20 } else { 2 << 20 };
    std::thread::Builder::new().stack_size(stack)
}

/// Starts a thread of a run. A panic in it ends the run, since whatever it held would never come back.
/// It is not joined: the end of a run cannot wait for a compiler or a costly hash.
pub fn spawn(board: &Arc<Board>, work: impl FnOnce(&Board) + Send + 'static) {
    let board = board.clone();
    let thread = hashing_thread().spawn(move || {
        let ended = contain_panic(|| {
            work(&board);
            Ok(())
        });
        ended.unwrap_or_else(|crash| board.fail(crash.into()));
    });
    thread.expect("one more thread");
}

impl Workers {
    /// Starts those of the device with this `index`.
    pub fn start(
        board: &Arc<Board>,
        (index, device): (usize, Device),
        limits: Limits,
        setup: &Setup,
    ) -> Arc<Self> {
        let mut slots = BTreeMap::new();
        for Track { class, .. } in &board.lock().tracks {
            let slot =
                Slot { kernels: class.kernels, name: class.scheme.name, searcher: OnceLock::new() };
            slots.entry(class.kernels.key()).or_insert(slot);
        }
        let mut slots = Vec::from_iter(slots.into_values());
        slots.sort_by_key(|slot| slot.name);
        let (interrupt, wrapper) = (setup.stop.clone(), setup.wrapper.clone());
        let all = Arc::new(Self {
            board: board.clone(),
            device,
            index,
            limits,
            interrupt,
            wrapper,
            slots,
        });
        for slot in 0..all.slots.len() {
            let all = all.clone();
            spawn(board, move |_| all.prepare(&all.slots[slot]));
        }
        for _ in 0..workers_for(&all.device) {
            let all = all.clone();
            spawn(board, move |_| all.work());
        }
        all
    }

    fn prepare(&self, slot: &Slot) {
        if matches!(&self.device, Device::Cpu(cpu) if cpu.gives_way) {
            let is_left = |track: &Track| slot.serves(track) && track.is_left_to(self.index);
            drop(self.board.wait(HEAD_START, |state| state.tracks.iter().any(is_left)));
        }
        let (tile_seconds, slowdown) = match &self.device {
            Device::Cpu(_) => (0.05, 1.0),
            Device::Gpu(_) => (0.5, GPU_SLOWDOWN),
        };
        let searcher = match (slot.kernels.on(&self.device), &self.wrapper) {
            (Ok(searcher), Some(wrapper)) => wrapper.wrap(&self.device, searcher),
            (Ok(searcher), None) => searcher,
            (Err(error), _) => return self.give_up(slot, error),
        };
        let searcher = slot.searcher.get_or_init(|| searcher);
        let tracks: Vec<(usize, Vec<usize>)> = (self.board.lock().tracks.iter().enumerate())
            .filter(|(_, track)| slot.serves(track))
            .map(|(index, track)| (index, track.class.groups.clone()))
            .collect();
        for (index, groups) in tracks {
            let mut settings: Vec<&Setting> =
                groups.iter().map(|&group| &self.board.groups[group].salt.setting).collect();
            settings.dedup_by_key(|setting| (setting.kdf, setting.salt.len()));
            let width =
                settings.into_iter().map(|setting| searcher.width(setting)).min().unwrap_or(1);
            self.board.update(|state| {
                let (track, name) = (&mut state.tracks[index], slot.name);
                let obstacle = match width {
                    0 => "their costs are too large for",
                    _ if track.class.cost.seconds * slowdown > self.limits.seconds => {
                        "one batch would take too long on"
                    }
                    _ => {
                        let speed = Speed::new(
                            width,
                            workers_for(&self.device),
                            tile_seconds,
                            track.class.cost,
                        );
                        return track.abilities[self.index] =
                            Ability::Able(speed.of(&track.class, &self.device));
                    }
                };
                track.abilities[self.index] = Ability::Unable;
                let notice =
                    format!("some {name} hashes run on the CPU: {obstacle} {}", self.device);
                state.news.notices.push(notice);
            });
        }
        self.board.update(State::relieve_stopgap);
    }

    /// Leaves some tracks to the other devices, because this one failed at them or has no kernel.
    fn give_up(&self, slot: &Slot, error: Error) {
        if is_from_interrupt(&error, &self.interrupt) {
            return;
        } else if let Error::Crashed(_) = error {
            return self.board.fail(error.into());
        }
        self.board.update(|state| {
            let mut is_news = false;
            for track in state.tracks.iter_mut().filter(|track| slot.serves(track)) {
                let before = std::mem::replace(&mut track.abilities[self.index], Ability::Unable);
                is_news |= !matches!(before, Ability::Unable);
            }
            let (device, name) = (&self.device, slot.name);
            let notice = match &error {
                Error::NoKernel => {
                    format!("{name} has no kernel for {device}, so it runs on the CPU")
                }
                error => format!("{device} failed at {name}, so other devices take over: {error}"),
            };
            if is_news && !state.tracks.iter().any(Track::is_abandoned) {
                state.news.notices.push(notice);
            }
            if !matches!(error, Error::NoKernel) {
                state.failure = Some(error.into());
            }
        });
    }

    fn work(&self) {
        adopt_thread(&self.device);
        let (mut start, mut counted) = (None, Duration::ZERO);
        while let Some(assignment) = self.board.next(self.index) {
            let start = *start.get_or_insert_with(Instant::now);
            let state = self.board.lock();
            let track = &state.tracks[assignment.offer.track];
            let (scheme, slot) =
                (track.class.scheme, self.slots.iter().find(|slot| slot.serves(track)));
            drop(state);
            let slot = slot.expect("each track has one");
            let result = self.search(slot, scheme, &assignment);
            let working = self.share_of_time(start) - counted;
            counted += working;
            match result {
                Ok((time, finds)) => self.board.finish(assignment, working, time, finds),
                Err(error) => {
                    match error {
                        crate::Error::Device(Error::Stopped) => {}
                        crate::Error::Device(error) => self.give_up(slot, error),
                        other => self.board.fail(other),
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
        slot: &Slot,
        scheme: &Scheme,
        assignment: &Assignment,
    ) -> crate::Result<(Duration, Vec<Find>)> {
        let Assignment { tile, groups, .. } = assignment;
        if groups.is_empty() {
            return Ok((Duration::ZERO, Vec::new()));
        }
        let searcher = slot.searcher.get().expect("a device is able only once prepared");
        let salts: Vec<&Salt> =
            groups.iter().map(|&group| &self.board.groups[group].salt).collect();
        let batch = Batch {
            salts: &salts,
            guesses: &tile.parcel.chunk.guesses,
            range: tile.guesses.clone(),
            paired: tile.is_paired(),
        };
        let start = Instant::now();
        let hits = searcher.search(&batch, &self.board.stop)?;
        let time = start.elapsed();

        let memory = hits.first().map_or(0, |hit| salts[hit.salt].setting.kdf.cost().memory);
        let cores_fit =
            memory.saturating_mul(4 * rayon::current_num_threads() as u64) < self.limits.memory;
        let on_all_cores = cores_fit && matches!(self.device, Device::Gpu(_));
        Ok((time, confirm_all(&self.board, scheme, assignment, hits, on_all_cores)?))
    }

    /// What it did of each scheme.
    pub fn report(&self, tracks: &[Track]) -> Vec<Work> {
        let work = |slot: &Slot| {
            let speeds = tracks.iter().filter_map(|track| match track.abilities[self.index] {
                Ability::Able(speed) if slot.serves(track) => Some(speed),
                _ => None,
            });
            let searcher = slot.searcher.get()?;
            Some(Work {
                device: self.device.to_string(),
                scheme: slot.name,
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
        self.slots.iter().filter_map(work).filter(|work| work.hashes > 0).collect()
    }
}

/// At a signal, PoCL's compiler deletes its own files and then fails for lack of them.
pub fn is_from_interrupt(error: &Error, interrupt: &Stop) -> bool {
    matches!(error, Error::Compile(_)) && interrupt.is_requested()
}
