//! Fast hashes on a GPU. Large formulas are spelled there, and small ones by the host.
#![expect(unsafe_code)]

pub mod aims;
mod crossed;
mod masks;
pub mod programs;
pub mod sweep;

use crate::functions::Shortcut;
use parking_lot::Mutex;
use programs::Sweeper;
use saltmine_core::kdf::digest::{Digest, Form};
use saltmine_core::{Batch, Formula, Hit, Setting};
use saltmine_devices::gpu::{Argument, Deferred, Gpu};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Paced, RuleKernel, Upload};
use saltmine_search::{Searcher, plant, search_spelled};
use std::collections::{BTreeSet, HashMap};
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// The host spells fewer guesses in the time of a launch or two.
const LEAST_RULED: usize = 1 << 18;
/// The most hashes for one thread that applies rules. With more salts than that, the host keeps up.
const LONGEST_SLICE: usize = 256;

pub struct GpuSearcher<H> {
    form: Form,
    function: PhantomData<H>,
    gpu: Arc<Gpu>,
    words: Paced,
    rules: RuleKernel,
    crossed: Deferred<Paced>,
    /// Whether that has found a planted password.
    has_crossed: AtomicBool,
    /// The kernels for masks, once each has found a planted password.
    sweepers: Mutex<HashMap<Sweeper, Arc<Paced>>>,
}

impl<H: Shortcut> GpuSearcher<H> {
    pub fn new(family: Digest, gpu: &Arc<Gpu>) -> Result<Self> {
        let (form, function, sweepers) = (family.form, PhantomData, Mutex::default());
        let words = Paced::new(gpu, &programs::words::<H>(form), "try_words")?;
        // SAFETY: `ruled.h` takes those arguments, and moves a text that outgrows its room.
        let rules =
            unsafe { RuleKernel::new(gpu, move |_, rules| programs::rules::<H>(form, rules)) };
        let (crossed, has_crossed) =
            (Deferred::new(gpu.options.specialise, Duration::ZERO), false.into());
        let searcher =
            Self { form, function, gpu: gpu.clone(), words, rules, crossed, has_crossed, sweepers };
        plant::prove(plant::setting(family), &[0, 7, 21, 129], |batch| {
            searcher.search(batch, &Stop::default())
        })?;
        Ok(searcher)
    }

    /// Searches blocks of guesses.
    fn search_words(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let upload = Upload::new(&self.gpu, batch)?;
        upload.collect(|found| {
            self.words.split(&self.gpu, (batch.hashes(), 1), stop, |turn, pairs| {
                let lanes = upload.lanes(&batch.whole(), pairs.clone());
                let arguments = [upload.argument(), Argument::value(&lanes), found];
                // SAFETY: `words.h` takes these, and reads only the pairs that `lanes` counts.
                unsafe { turn.launch(&self.words.kernel, pairs.len(), Paced::GROUP, &arguments) }
            })
        })
    }
}

impl<H: Shortcut> Searcher for GpuSearcher<H> {
    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_host =
            |batch: &Batch<'_>| search_spelled(batch, stop, |part| self.search_words(part, stop));
        match batch.guesses.formula() {
            Some(Formula::Mask(mask)) => {
                self.search_mask(mask, batch, stop)?.map_or_else(|| on_host(batch), Ok)
            }
            Some(Formula::Rules(ruled))
                if self.rules.is_worth((ruled, batch), LEAST_RULED)
                    && batch.salts.len() <= LONGEST_SLICE =>
            {
                let slice = 1..=LONGEST_SLICE / batch.salts.len();
                self.rules.search((ruled, batch), slice, stop, on_host)
            }
            None => search_spelled(batch, stop, |part| {
                self.search_crossed(part, stop)?.map_or_else(|| self.search_words(part, stop), Ok)
            }),
            _ => on_host(batch),
        }
    }

    fn variant(&self) -> String {
        // The end of a run does not wait for a compiler.
        let sweepers = self.sweepers.try_lock();
        let name = |sweeper: &Sweeper| format!("masks by word {}", sweeper.varying);
        let mut names = BTreeSet::from_iter(sweepers.iter().flat_map(|all| all.keys()).map(name));
        names.extend(self.rules.is_in_use().then(|| "rules".into()));
        names.extend(self.has_crossed.load(Ordering::Relaxed).then(|| "heads by tails".into()));
        Vec::from_iter(["words".into()].into_iter().chain(names)).join(", ")
    }
}
