//! Fast hashes on a GPU. Large formulas are spelled there, and small ones by the host.

mod masks;
pub mod programs;
mod rules;

use super::Raw;
use crate::primitives::Shortcut;
use crate::search::{Batch, Formula, Guesses, Hit, Salt, Searcher, Sorter, Upload, plant};
use crate::{Scheme, Setting};
use parking_lot::Mutex;
use programs::{GROUP, Sweeper};
use saltmine_devices::gpu::{Argument, Gpu, Kernel, Pace, Source, Turn};
use saltmine_devices::{Error, Result, Stop, When};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// How many guesses the host changes by rules at a time.
const SPELLED_AT_ONCE: usize = 1 << 20;

/// A kernel, and its pace in hashes.
struct Paced {
    kernel: Kernel,
    pace: Pace,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Speller {
    Rules,
    Mask(Sweeper),
}

pub struct GpuSearcher<H: 'static> {
    scheme: &'static Raw<H>,
    gpu: Arc<Gpu>,
    words: Paced,
    /// The kernels that spell formulas, once each has found a planted password.
    spellers: Mutex<HashMap<Speller, Arc<Paced>>>,
}

impl Paced {
    fn new(gpu: &Gpu, source: &Source, name: &str) -> Result<Self> {
        let [kernel] = gpu.kernels(source, [name])?;
        Ok(Self { kernel, pace: Pace::default() })
    }

    /// Passes stretches of `threads` to `launch`, given that each computes so many `hashes`.
    fn split(
        &self,
        gpu: &Gpu,
        (threads, hashes): (usize, usize),
        stop: &Stop,
        launch: impl Fn(&mut Turn<'_>, Range<usize>) -> Result<std::time::Duration>,
    ) -> Result<()> {
        let (fill, turn) = (gpu.fill().min(threads).max(1), &mut gpu.turn());
        let fills =
            |fills: Range<usize>| launch(turn, fills.start * fill..threads.min(fills.end * fill));
        self.pace.split(threads.div_ceil(fill), fill * hashes, stop, fills).map(drop)
    }
}

impl<H: Shortcut> GpuSearcher<H> {
    pub fn new(scheme: &'static Raw<H>, gpu: &Arc<Gpu>) -> Result<Self> {
        let words = Paced::new(gpu, &programs::words(scheme), "try_words")?;
        let searcher = Self { scheme, gpu: gpu.clone(), words, spellers: Mutex::default() };
        plant::prove(scheme, plant::cheap_setting(scheme, 1), &[0, 7, 21, 129], |batch| {
            searcher.search(batch, &Stop::default())
        })?;
        Ok(searcher)
    }

    /// Whether a kernel of their own is worth it for these guesses, if `least` would repay it.
    fn is_worth_spelling(&self, batch: &Batch<'_>, least: usize) -> bool {
        match self.gpu.options.specialise {
            When::Never => false,
            When::Upfront => true,
            When::Repaid => batch.range.len() >= least,
        }
    }

    /// The kernel for `speller`. If it is new, `search` must find one of the batch's own guesses.
    fn speller(
        &self,
        speller: Speller,
        build: impl FnOnce() -> Result<Paced>,
        (batch, planted): (&Batch<'_>, usize),
        search: impl FnOnce(&Paced, &Batch<'_>) -> Result<Vec<Hit>>,
    ) -> Result<Arc<Paced>> {
        let mut spellers = self.spellers.lock();
        if let Some(known) = spellers.get(&speller) {
            return Ok(known.clone());
        }
        let (kernel, setting) = (build()?, batch.salts[0].setting.clone());
        let digest = self.scheme.reference(&batch.guesses.get(planted), &setting);
        let range = planted.saturating_sub(1000).max(batch.range.start)
            ..batch.range.end.min(planted + 1000);
        let salts = &[&Salt::of(self.scheme, setting, &[digest])];
        if !search(&kernel, &Batch { salts, range, ..*batch })?
            .contains(&Hit { salt: 0, guess: planted })
        {
            let name = self.scheme.about.name;
            return Err(Error::WrongResult(format!(
                "{name} missed a password planted in a mask or a rule"
            )));
        }
        Ok(spellers.entry(speller).or_insert(kernel.into()).clone())
    }

    /// Searches blocks of guesses.
    fn search_words(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let most =
            if batch.paired { usize::MAX } else { Batch::MAX_HASHES / batch.salts.len().max(1) };
        let mut hits = Vec::new();
        for first in batch.range.clone().step_by(most) {
            let part =
                Batch { range: first..batch.range.end.min(first.saturating_add(most)), ..*batch };
            let upload = Upload::new(&self.gpu, &part)?;
            hits.extend(upload.collect(|found| {
                self.words.split(&self.gpu, (part.hashes(), 1), stop, |turn, pairs| {
                    let lanes = upload.lanes(&part.whole(), pairs.clone());
                    let arguments = [upload.argument(), Argument::value(&lanes), found];
                    turn.launch(&self.words.kernel, pairs.len(), GROUP, &arguments)
                })
            })?);
        }
        Ok(hits)
    }

    /// Searches a formula that the host spells out.
    fn search_spelled(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let search = |guesses: &Guesses| {
            self.search_words(&Batch { guesses, range: 0..guesses.count(), ..*batch }, stop)
        };
        let (mut left, mut hits) = (batch.range.clone(), Vec::new());
        while !left.is_empty() {
            if let Some(Formula::Mask(mask)) = batch.guesses.formula() {
                let mut guesses = Guesses::default();
                guesses.push(mask.block(left.clone()));
                hits.extend(search(&guesses)?.into_iter().map(|hit| hit.after(left.start)));
                left.start += guesses.count();
            } else {
                let (part, mut sorter) =
                    (left.start..left.end.min(left.start + SPELLED_AT_ONCE), Sorter::default());
                left.start = part.end;
                batch.guesses.try_for_each(part, |guess, word| {
                    sorter.push(guess, word);
                    stop.check()
                })?;
                let (guesses, numbers) = sorter.finish();
                hits.extend(
                    search(&guesses)?
                        .into_iter()
                        .map(|hit| Hit { guess: numbers[hit.guess], ..hit }),
                );
            }
        }
        Ok(hits)
    }
}

impl<H: Shortcut> Searcher for GpuSearcher<H> {
    fn width(&self, _: &Setting) -> usize {
        self.gpu.fill()
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_device = match batch.guesses.formula() {
            None => return self.search_words(batch, stop),
            Some(Formula::Mask(mask)) => self.search_mask(mask, batch, stop)?,
            Some(Formula::Rules(ruled)) => self.search_rules(ruled, batch, stop)?,
        };
        on_device.map_or_else(|| self.search_spelled(batch, stop), Ok)
    }

    fn variant(&self) -> String {
        // The end of a run does not wait for a compiler.
        let spellers = self.spellers.try_lock();
        let name = |speller: &Speller| match speller {
            Speller::Rules => "rules".into(),
            Speller::Mask(sweeper) => format!("masks by word {}", sweeper.varying),
        };
        let names: std::collections::BTreeSet<String> =
            spellers.iter().flat_map(|all| all.keys()).map(name).collect();
        Vec::from_iter(["words".into()].into_iter().chain(names)).join(", ")
    }
}
