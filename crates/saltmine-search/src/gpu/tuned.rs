//! A GPU search that is built with default settings, and built again once it has been tuned.

use crate::{Cores, FastPath, Searcher, by_reference, plant};
use saltmine_core::{Batch, Block, Column, Guesses, Hit, Kdf, Pair, Salt, Setting};
use saltmine_devices::gpu::{Gpu, Info, Knob, Launches, Source, Trial, Tuner, Tuning, Usage};
use saltmine_devices::{Cpu, Error, Result, Stop};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

/// A family's kernels under one tuning.
pub trait Tunable: Sized + Send + Sync + 'static {
    /// How many widths of the [`trial`](Self::trial) take a tenth of a second or so.
    const TRIAL_WIDTHS: usize;
    /// The lengths of the passwords that each build must find before it is used.
    fn planted(_: Kdf) -> &'static [usize] {
        &[0, 7, 21]
    }

    /// The work that a card is tuned with.
    fn trial(family: Kdf) -> Kdf;

    /// The settings that are worth trying.
    fn knobs(family: Kdf) -> &'static [Knob];

    /// The program whose speed the knobs decide.
    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source;

    /// Compiles the kernels.
    fn build(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self>;

    /// As [`Searcher::width`].
    fn width(&self, setting: &Setting) -> usize;

    /// As [`Searcher::search`], for a sound batch of its family.
    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>>;

    /// As [`Searcher::digests`].
    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        by_reference(wave, Cores::All, stop)
    }

    /// Whether it has a program for `family`.
    fn takes(_family: Kdf) -> bool {
        true
    }

    /// What its main kernel takes of a multiprocessor.
    fn usage(&self) -> Option<Usage>;

    /// How a search under `setting` was split, once one has run.
    fn launches(&self, _setting: &Setting) -> Result<Option<Launches>> {
        Ok(None)
    }
}

/// The search of `family` by the kernels `T`.
pub fn tuned<T: Tunable>(family: Kdf, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let untuned = T::program(family, &gpu.info, &Tuning::default());
    let measure = move |gpu: &Arc<Gpu>, tuning| measure::<T>(family, gpu, tuning);
    let tuner = Tuner::new(gpu, untuned, T::knobs(family), measure);
    let searcher = Tuned::<T> { family, gpu: gpu.clone(), tuner, built: Default::default() };
    searcher.current()?;
    Ok(Box::new(searcher))
}

/// The [`variants`](FastPath::variants) of `T`.
pub fn variants<T: Tunable>(family: Kdf, device: &Info) -> Vec<Source> {
    let tunings = Tuning::neighbours(T::knobs(family)).filter(|_| T::takes(family));
    tunings.map(|tuning| T::program(family, device, &tuning)).collect()
}

type OnCpu = fn(Kdf, &Cpu) -> Box<dyn Searcher>;

/// The kernels of a `family` that has the one GPU program `T`, of this `name`.
pub fn tuned_path<T: Tunable>(
    family: impl Into<Kdf>,
    name: &'static str,
    on_cpu: OnCpu,
) -> Box<dyn FastPath> {
    Box::new(OneProgram::<T> { family: family.into(), name, on_cpu, kernels: PhantomData })
}

struct OneProgram<T> {
    family: Kdf,
    name: &'static str,
    on_cpu: OnCpu,
    kernels: PhantomData<T>,
}

impl<T: Tunable> FastPath for OneProgram<T> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        (self.on_cpu)(self.family, cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        if T::takes(self.family) { tuned::<T>(self.family, gpu) } else { Err(Error::NoKernel) }
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        variants::<T>(self.family, device)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        let program = || (self.name, T::program(self.family, device, &Tuning::default()));
        Vec::from_iter(T::takes(self.family).then(program))
    }
}

fn proven<T: Tunable>(family: Kdf, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<T> {
    let kernels = T::build(family, gpu, tuning)?;
    plant::prove(plant::setting(family), T::planted(family), |batch| {
        kernels.search(batch, &Stop::default())
    })?;
    Ok(kernels)
}

fn measure<T: Tunable>(family: Kdf, gpu: &Arc<Gpu>, tuning: Tuning) -> Result<Trial> {
    const TAILS: usize = 4096;
    let search = proven::<T>(family, gpu, &tuning)?;
    // A CPU's driver would take minutes over the usual costs.
    let kdf = if gpu.info.is_card { T::trial(family) } else { family };
    let salt = Salt::new(plant::setting(kdf), &[[0; 8]]);
    let count = (T::TRIAL_WIDTHS * search.width(&salt.setting)).clamp(1, Batch::MAX_HASHES);
    let numbers = |count: usize| {
        let mut column = Column::new(4);
        (0..count as u32).for_each(|number| column.push(&number.to_le_bytes()));
        column
    };
    let (heads, tails) = (numbers(count.div_ceil(TAILS)), Arc::new(numbers(TAILS)));
    let mut guesses = Guesses::default();
    guesses.push(Block { heads, tails, range: 0..count });
    let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..count, paired: false };

    // Only this thread's launches count, since a job may be running.
    let time = || -> Result<f64> {
        let before = Gpu::time_launched_by_this_thread();
        search.search(&batch, &Stop::default())?;
        Ok((Gpu::time_launched_by_this_thread() - before).as_secs_f64())
    };
    // The first run finds the pace, which slows it unless it is long.
    let first = time()?;
    let seconds = if first > 0.4 { first } else { time()? };
    Ok(Trial {
        tuning,
        rate: count as f64 / seconds,
        usage: search.usage(),
        launches: search.launches(&salt.setting)?,
    })
}

struct Tuned<T: Tunable> {
    family: Kdf,
    gpu: Arc<Gpu>,
    tuner: Tuner,
    /// Before tuning and after.
    built: [OnceLock<Result<T>>; 2],
}

impl<T: Tunable> Tuned<T> {
    fn current(&self) -> Result<&T> {
        let tuning = self.tuner.current()?;
        let built = &self.built[usize::from(tuning != Tuning::default())];
        built.get_or_init(|| proven(self.family, &self.gpu, &tuning)).as_ref().map_err(Clone::clone)
    }

    /// Does `work` with the current kernels, and counts its time toward tuning.
    fn timed<R>(&self, work: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let before = Gpu::time_launched_by_this_thread();
        let result = work(self.current()?);
        self.tuner.spent(Gpu::time_launched_by_this_thread() - before);
        result
    }
}

impl<T: Tunable> Searcher for Tuned<T> {
    fn width(&self, setting: &Setting) -> usize {
        self.current().map_or(0, |search| search.width(setting))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        batch.assert_sound();
        assert!(batch.salts.iter().all(|salt| salt.setting.kdf.cheapest() == self.family));
        self.timed(|kernels| kernels.search(batch, stop))
    }

    fn digests(&self, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let kdf = wave[0].setting().kdf;
        assert!(kdf.cheapest() == self.family && kdf.check().is_ok());
        let salts = kdf.salt_lengths();
        assert!(wave.iter().all(|pair| pair.setting().kdf == kdf && salts.contains(&pair.setting().salt.len())));
        self.timed(|kernels| kernels.digests(wave, stop))
    }

    fn variant(&self) -> String {
        self.tuner.to_string()
    }

    fn trials(&self) -> Vec<Trial> {
        self.tuner.trials()
    }
}
