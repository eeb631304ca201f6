//! A body on a GPU, for as many hashes at once as its memory or its shared memory holds.
#![expect(unsafe_code)]

use super::BOX_BYTES;
use super::programs;
use super::schedule::{Kind, passes};
use super::shape::{Group, PWXFORM_KNOBS, SALSA_KNOBS, Shape};
use super::{Input, Key, Parameters, Smix, digests_of, parameters, usual};
use bytemuck::NoUninit;
use parking_lot::Mutex;
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::{Batch, Hit, Pair};
use saltmine_devices::gpu::{Argument, Gpu, Info, Kernel, Knob, Pace, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{Sha256, Text};
use saltmine_search::gpu::Tunable;
use saltmine_search::{by_digests, plant};
use sha2::Digest;
use std::collections::BTreeMap;
use std::num::Wrapping;
use std::sync::Arc;

/// Larger settings go to the CPU: the kernels around SMix are not split, and scrypt's keeps two
/// blocks on the chip.
const MAX_LANE_BYTES: u64 = 256 << 10;
const MAX_SALSA_R: u32 = 32;
const MAX_SALT: usize = 512;
/// Of so many blocks, scrypt stores some and computes the rest again; at least `FEWEST_KEPT`.
const SHARES: u32 = 256;
const FEWEST_KEPT: u32 = 32;
/// The bytes that the kernels around SMix spread in a few milliseconds.
const MAX_WAVE_LANE_BYTES: u64 = 64 << 20;
/// How many steps a hash may run ahead of the launches. Steps are counted in 32 bits.
const LONGEST_LEAD: usize = 1 << 20;
const KEY_ROOM: u64 = 128;

#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
struct Wave {
    count: u32,
    flavour: u32,
    r: u32,
    p: u32,
    array_at: u32,
    record_words: u32,
}

#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
struct Steps {
    kind: u32,
    lane: u32,
    first_block: u32,
    blocks: u32,
    first: u32,
    count: u32,
    calls: u32,
    kept: u32,
    mixes: u32,
    limit: u32,
}

fn lane_bytes(parameters: Parameters) -> u64 {
    128 * u64::from(parameters.r) * u64::from(parameters.p)
}

/// The bytes of a slot that come before its array.
fn array_at(parameters: Parameters) -> u64 {
    let boxes = if parameters.has_boxes() { parameters.p } else { 0 };
    KEY_ROOM + lane_bytes(parameters) + u64::from(boxes) * BOX_BYTES as u64
}

fn slot_bytes(parameters: Parameters, kept: u32) -> u64 {
    let stored = u64::from(parameters.n() - 1) * u64::from(kept) / u64::from(SHARES) + 1;
    array_at(parameters) + stored * 128 * u64::from(parameters.r)
}

/// The mixes that `SHARES` steps take on average.
fn mixes_for_shares(kind: Kind, kept: u32) -> usize {
    let missing = |block: u32| if kind == Kind::Fill { 0 } else { block * kept % SHARES / kept };
    (0..SHARES).map(|block| 1 + missing(block) as usize).sum()
}

/// A `Record` of `outer.h`.
fn record(Input { password, salt }: &Input<'_>) -> Vec<u32> {
    let words = |bytes: &[u8]| Text::<Sha256, Wrapping<u32>>::constant(bytes);
    let mut key = if password.len() > 64 {
        sha2::Sha256::digest(password).to_vec()
    } else {
        password.clone()
    };
    key.resize(64, 0);
    let message = words(&[salt, &[0; 4][..]].concat()).padded(64);
    let sizes = [salt.len(), message.len() / 16].map(|size| Wrapping(size as u32));
    words(&key).words.into_iter().take(16).chain(sizes).chain(message).map(|word| word.0).collect()
}

struct Loop {
    kernel: Kernel,
    group: Group,
    /// Counts the 128 bytes that one hash mixes, times how far the device is overfilled.
    pace: Pace,
}

pub struct BodyKernels {
    family: Smix,
    gpu: Arc<Gpu>,
    tuning: Tuning,
    /// `smix_spread`, `smix_seed` and `smix_gather`.
    outer: [Kernel; 3],
    loops: Mutex<BTreeMap<Shape, Arc<Loop>>>,
}

impl BodyKernels {
    /// The loop for `parameters`, which is compiled and proved when it is first needed.
    fn looping(&self, parameters: Parameters) -> Result<Arc<Loop>> {
        let (shape, mut loops) = (self.shape(parameters), self.loops.lock());
        if let Some(looping) = loops.get(&shape) {
            return Ok(looping.clone());
        }
        let source = programs::looping(shape, &self.gpu.info, &self.tuning);
        let [kernel] = self.gpu.kernels(&source, ["smix_loop"])?;
        let looping = Arc::new(Loop {
            kernel,
            group: shape.group(&self.gpu.info, &self.tuning),
            pace: Pace::default(),
        });

        let small = Parameters { log_n: 4, r: shape.small_r(), p: 2, t: 0, ..parameters };
        let setting = plant::setting(Smix { parameters: small, ..self.family });
        let kept = if small.has_boxes() { SHARES } else { 100 };
        let body = |parameters, inputs: &[Input<'_>]| {
            self.body(&looping, parameters, kept, inputs, &Stop::default())
        };
        plant::prove(setting, &[0, 7, 70], |batch| {
            by_digests(batch, &|_| usize::MAX, &|wave| digests_of(wave, body))
        })?;
        loops.insert(shape, looping.clone());
        Ok(looping)
    }

    fn shape(&self, parameters: Parameters) -> Shape {
        Shape::of(parameters, &self.gpu.info, &self.tuning)
    }

    /// How many hashes fit the memory, with the surplus ones that run beside them.
    fn capacity(&self, parameters: Parameters, kept: u32) -> usize {
        let Group { together, .. } = self.shape(parameters).group(&self.gpu.info, &self.tuning);
        self.gpu.capacity(slot_bytes(parameters, kept)) / together * together
    }

    /// The most blocks that can be kept for `count` hashes. yescrypt's cannot be computed again.
    fn kept(&self, parameters: Parameters, count: usize) -> u32 {
        let fewest = if parameters.has_boxes() { SHARES } else { FEWEST_KEPT };
        let fits = |&kept: &u32| self.capacity(parameters, kept) >= count;
        (fewest..=SHARES).rev().find(fits).unwrap_or(fewest)
    }

    fn body(
        &self,
        looping: &Loop,
        parameters: Parameters,
        kept: u32,
        inputs: &[Input<'_>],
        stop: &Stop,
    ) -> Result<Vec<Key>> {
        let (Parameters { flavour, r, p, .. }, count) = (parameters, inputs.len());
        let mut records: Vec<Vec<u32>> = inputs.iter().map(record).collect();
        let record_words = records.iter().map(Vec::len).max().unwrap_or(0);
        records.iter_mut().for_each(|record| record.resize(record_words, 0));
        let mut buffer = self.gpu.buffer(count * record_words * size_of::<u32>())?;
        buffer.write(&records.concat())?;
        let wave = Wave {
            count: count as u32,
            flavour: flavour as u32,
            r,
            p,
            array_at: (array_at(parameters) / 16) as u32,
            record_words: record_words as u32,
        };

        let [spread, seed, gather] = &self.outer;
        let Group { hashes, threads, together } = looping.group.spread(count, self.gpu.info.units);
        let groups = count.div_ceil(hashes);
        let mut turn = self.gpu.turn();
        let slots = turn.slots(slot_bytes(parameters, kept), count.next_multiple_of(together))?;
        let [wave, slots, both_ways] =
            [Argument::value(&wave), Argument::Slots(&slots), Argument::Buffer(&buffer)];
        // SAFETY: `outer.h` takes these. Each hash has a record, and a slot for its lanes and array.
        unsafe {
            turn.launch(spread, count * 4 * (r * p) as usize, 128, &[wave, slots, both_ways])
        }?;
        if parameters.has_boxes() {
            // SAFETY: the same, and with boxes a slot has room for those of each lane.
            unsafe { turn.launch(seed, count * p as usize, 128, &[wave, slots]) }?;
        }
        let load = count.div_ceil(self.gpu.fill() / 8);
        for pass in passes(parameters) {
            let (total, mixes) = (pass.steps as usize, mixes_for_shares(pass.kind, kept));
            looping.pace.split(
                total,
                load * mixes.div_ceil(SHARES as usize) * r as usize,
                stop,
                |range| {
                    let steps = Steps {
                        kind: pass.kind as u32,
                        lane: pass.lane,
                        first_block: pass.first_block,
                        blocks: pass.blocks,
                        first: range.start.min(u32::MAX as usize) as u32,
                        count: range.len() as u32,
                        calls: pass.calls_before(range.start as u64, r),
                        kept,
                        mixes: match range.end < total {
                            true => (range.len() * mixes).div_ceil(SHARES as usize) as u32,
                            false => u32::MAX,
                        },
                        limit: total.min(range.end + LONGEST_LEAD) as u32,
                    };
                    let arguments = [wave, slots, Argument::value(&steps)];
                    // SAFETY: the loop was compiled for these costs, and all hashes that run have slots.
                    unsafe { turn.launch_groups(&looping.kernel, groups, threads, &arguments) }
                },
            )?;
        }
        // SAFETY: as for the spreading, and a key is shorter than a record.
        unsafe { turn.launch(gather, count, 128, &[wave, slots, both_ways]) }?;
        buffer.read(count)
    }
}

impl Tunable for BodyKernels {
    const TRIAL_WIDTHS: usize = 1;

    fn trial(family: Kdf) -> Kdf {
        let family = Smix::of(family);
        Smix { parameters: usual(family), ..family }.into()
    }

    fn knobs(family: Kdf) -> &'static [Knob] {
        if Smix::of(family).parameters.has_boxes() { PWXFORM_KNOBS } else { SALSA_KNOBS }
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        programs::usual_loop(Smix::of(family), device, tuning)
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let outer = gpu.kernels(&programs::outer(), ["smix_spread", "smix_seed", "smix_gather"])?;
        let (family, gpu, tuning) = (Smix::of(family), gpu.clone(), tuning.clone());
        Ok(Self { family, gpu, tuning, outer, loops: Mutex::default() })
    }

    fn width(&self, setting: &Setting) -> usize {
        let (parameters, info) = (parameters(setting), &self.gpu.info);
        if lane_bytes(parameters) > MAX_LANE_BYTES
            || setting.salt.len() > MAX_SALT
            || !parameters.has_boxes() && parameters.r > MAX_SALSA_R
        {
            return 0;
        }
        let wanted = self.shape(parameters).wanted(info, &self.tuning);
        let wanted = wanted.min((MAX_WAVE_LANE_BYTES / lane_bytes(parameters)) as usize);
        wanted.min(self.capacity(parameters, self.kept(parameters, wanted)))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        by_digests(batch, &|setting| self.width(setting), &|wave| self.digests(wave, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        digests_of(wave, |parameters, inputs| {
            let kept = self.kept(parameters, inputs.len());
            self.body(&*self.looping(parameters)?, parameters, kept, inputs, stop)
        })
    }

    fn usage(&self) -> Option<Usage> {
        self.loops.lock().values().next()?.kernel.usage.clone()
    }
}
