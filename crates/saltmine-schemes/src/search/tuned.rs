//! A GPU search that is built with default settings, and built again once it has been tuned.

use super::{Batch, Block, Column, Guesses, Hit, Salt, Searcher};
use crate::{Scheme, Setting};
use saltmine_devices::gpu::{Gpu, Info, Knob, Launches, Source, Trial, Tuner, Tuning, Usage};
use saltmine_devices::{Result, Stop};
use std::sync::{Arc, OnceLock};

/// A scheme's kernels under one tuning.
pub trait Tunable: Sized + Send + Sync + 'static {
    /// The scheme, or what several schemes have in common.
    type Scheme: Scheme + ?Sized;

    /// The settings that are worth trying on `device`.
    fn knobs(scheme: &Self::Scheme, device: &Info) -> &'static [Knob];

    /// The program whose speed the knobs decide.
    fn program(scheme: &Self::Scheme, device: &Info, tuning: &Tuning) -> Source;

    /// Compiles the kernels, and proves them on a planted password.
    fn build(scheme: &'static Self::Scheme, gpu: &Arc<Gpu>, tuning: &Tuning) -> Result<Self>;

    /// How many widths of the trial's cost take a tenth of a second or so.
    const TRIAL_WIDTHS: usize;

    fn trial_setting(scheme: &Self::Scheme) -> Setting {
        scheme.new_setting(scheme.about().usual_cost(), [0; 16])
    }

    fn width(&self, setting: &Setting) -> usize;
    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>>;
    fn usage(&self) -> Option<Usage>;

    /// How a search under `setting` was split, once one has run.
    fn launches(&self, _setting: &Setting) -> Result<Option<Launches>> {
        Ok(None)
    }
}

pub fn tuned<T: Tunable>(scheme: &'static T::Scheme, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let untuned = T::program(scheme, &gpu.info, &Tuning::default());
    let knobs = T::knobs(scheme, &gpu.info);
    let tuner =
        Tuner::new(gpu, untuned, knobs, move |gpu, tuning| measure::<T>(scheme, gpu, tuning));
    let searcher = Tuned::<T> { scheme, gpu: gpu.clone(), tuner, built: Default::default() };
    searcher.current()?;
    Ok(Box::new(searcher))
}

fn measure<T: Tunable>(
    scheme: &'static T::Scheme,
    gpu: &Arc<Gpu>,
    tuning: Tuning,
) -> Result<Trial> {
    const TAILS: usize = 4096;
    let search = T::build(scheme, gpu, &tuning)?;
    // A CPU's driver would take minutes over the usual costs.
    let setting = if gpu.info.is_card {
        T::trial_setting(scheme)
    } else {
        scheme.new_setting(scheme.about().least_cost(), [0; 16])
    };
    let salt = Salt::new(setting, [0]);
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
    scheme: &'static T::Scheme,
    gpu: Arc<Gpu>,
    tuner: Tuner,
    /// Before tuning and after.
    built: [OnceLock<Result<T>>; 2],
}

impl<T: Tunable> Tuned<T> {
    fn current(&self) -> Result<&T> {
        let tuning = self.tuner.current()?;
        let built = &self.built[usize::from(tuning != Tuning::default())];
        built
            .get_or_init(|| T::build(self.scheme, &self.gpu, &tuning))
            .as_ref()
            .map_err(Clone::clone)
    }
}

impl<T: Tunable> Searcher for Tuned<T> {
    fn width(&self, setting: &Setting) -> usize {
        self.current().map_or(0, |search| search.width(setting))
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let before = Gpu::time_launched_by_this_thread();
        let hits = self.current()?.search(batch, stop);
        self.tuner.spent(Gpu::time_launched_by_this_thread() - before);
        hits
    }

    fn variant(&self) -> String {
        self.tuner.to_string()
    }

    fn trials(&self) -> Vec<Trial> {
        self.tuner.trials()
    }
}
