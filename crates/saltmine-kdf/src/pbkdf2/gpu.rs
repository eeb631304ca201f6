//! PBKDF2 on a GPU. Its loop is the same for all lengths, so one program serves every batch.
#![expect(unsafe_code)]

use super::{iterations, whole_keys};
use saltmine_core::Kdf;
use saltmine_core::Setting;
use saltmine_core::kdf::pbkdf2::{ORACLE_SALT, Output, Pbkdf2};
use saltmine_core::{Batch, Guesses, Hit, Pair, Salt, Span};
use saltmine_digests::{BlockHash, plain, traced_compression};
use saltmine_search::gpu::split::{
    GROUP, IN_STEP, LANES_PER_UNIT, Loop, Sizes, Split, Work, salt_stretches,
};
use saltmine_search::gpu::{Tunable, Upload, batch_source};

use saltmine_devices::gpu::{Gpu, Info, Knob, Source, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use saltmine_lanes::Style;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::Arc;

/// Two copies of the compression function save moving states, and one saves instruction cache.
const BODIES: Knob = Knob { name: "bodies", values: &[2, 1] };
const REGISTER_CAP: Knob = Knob { name: "register-cap", values: &[0, 64, 128] };

pub struct SplitKernels<H> {
    split: Split,
    looping: Loop,
    tuning: Tuning,
    function: PhantomData<H>,
}

/// Appends `final_key`, the twin of [`Pbkdf2::finish`].
fn with_output(source: Source, family: Pbkdf2) -> Source {
    let bytes = |source: Source, count: u16| {
        let source = source.define("KEY_START", family.place().1).define("KEY_BYTES", count);
        source.code(include_str!("bytes.h"))
    };
    match family.output {
        Output::Bytes { length, .. } => bytes(source, length.min(8)),
        Output::Aix | Output::LastHmac => bytes(source, 8),
        Output::Folded => source.code(include_str!("folded.h")),
        Output::ScramKeys | Output::ScramServerKey => source
            .define("IS_SERVER_KEY", u8::from(family.output == Output::ScramServerKey))
            .code(include_str!("scram.h")),
        Output::Oracle => source.define("OWN_SALT", ORACLE_SALT).code(include_str!("oracle.h")),
    }
}

impl<H: BlockHash> SplitKernels<H> {
    const SIZES: Sizes =
        Sizes { state: 4 * H::DIGEST_BYTES, start: 8 * H::BLOCK_BYTES, round: 2 * H::BLOCK_BYTES };

    /// The block that `work` derives for each of a `wave`, whose passwords are the `guesses`.
    fn blocks(
        &self,
        work: Pbkdf2,
        (wave, guesses): (&[Pair<'_>], &Guesses),
        stop: &Stop,
    ) -> Result<Vec<u8>> {
        let mut own = BTreeMap::new();
        for pair in wave {
            let salt = || Salt::new(Setting::new(work, pair.setting().salt.clone()), &[[]; 0]);
            own.entry(std::ptr::from_ref(pair.salt)).or_insert_with(salt);
        }
        let paired = own.len() > 1;
        let salts = wave.iter().take(if paired { wave.len() } else { 1 });
        let salts = &Vec::from_iter(salts.map(|pair| &own[&std::ptr::from_ref(pair.salt)]));
        let batch = &Batch { salts, guesses, range: 0..wave.len(), paired };
        let work = Work {
            batch,
            upload: &Upload::new(&self.split.gpu, batch)?,
            tuning: &self.tuning,
            stop,
        };
        // SAFETY: as in `search`.
        let passes = unsafe {
            self.split.states::<H::Scalar>(work, &batch.whole(), &self.looping, Self::SIZES)
        }?;
        let (mut blocks, words) = (Vec::with_capacity(wave.len() * H::DIGEST_BYTES), H::IV.len());
        for states in passes {
            let lanes = states.len() / (4 * words);
            for lane in 0..lanes {
                (0..words).for_each(|i| {
                    plain::write::<H>(&[states[(3 * words + i) * lanes + lane]], &mut blocks)
                });
            }
        }
        Ok(blocks)
    }
}

impl<H: BlockHash> Tunable for SplitKernels<H> {
    const TRIAL_WIDTHS: usize = 16;

    fn planted(_: Kdf) -> &'static [usize] {
        &[0, 7, 127]
    }

    fn trial(family: Kdf) -> Kdf {
        Pbkdf2 { rounds: 1000, ..Pbkdf2::of(family) }.into()
    }

    fn knobs(_: Kdf) -> &'static [Knob] {
        &[IN_STEP, BODIES, REGISTER_CAP, GROUP, LANES_PER_UNIT]
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        let family = Pbkdf2::of(family);
        let hmac = H::traced(batch_source(), Style::default())
            .define("BODIES", if device.is_card { tuning.get(&BODIES) } else { 1 })
            .define("KEEPS_IN_STEP", tuning.get(&IN_STEP))
            .define("IS_CHAIN", u8::from(family.output == Output::LastHmac))
            .code(saltmine_digests::TEXT_SOURCE)
            .code(&traced_compression::<H>("compress_sparse", H::compress_sparse))
            .code(include_str!("hmac.h"));
        with_output(hmac, family)
            .code(include_str!("split.h"))
            .cap_registers(tuning.get(&REGISTER_CAP))
    }

    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self> {
        let names = ["pbkdf2_start", "pbkdf2_loop", "pbkdf2_finish"];
        let [start, looping, finish] =
            gpu.kernels(&Self::program(family, &gpu.info, tuning), names)?;
        Ok(Self {
            split: Split::new(gpu, start, finish),
            looping: Loop::new(looping, 1),
            tuning: tuning.clone(),
            function: PhantomData,
        })
    }

    fn width(&self, _: &Setting) -> usize {
        self.split.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let gpu = &self.split.gpu;
        let work = Work { batch, upload: &Upload::new(gpu, batch)?, tuning: &self.tuning, stop };
        let mut hits = Vec::new();
        for (salts, _) in salt_stretches(batch, gpu.fill(), |salt| iterations(&salt.setting)) {
            let span = Span { salts, guesses: batch.range.clone() };
            // SAFETY: `split.h` keeps four digests a lane, and has room for any sound salt.
            hits.extend(unsafe { self.split.run(work, &span, &self.looping, Self::SIZES) }?.0);
        }
        Ok(hits)
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        // A lock's input is all in the first part.
        assert!(wave.iter().all(|pair| pair.parts[1].is_empty()));
        let guesses = Guesses::of_words(&Vec::from_iter(wave.iter().map(|pair| pair.parts[0])));
        whole_keys(wave, |work| self.blocks(work, (wave, &guesses), stop))
    }

    fn usage(&self) -> Option<Usage> {
        self.looping.kernel.usage.clone()
    }
}
