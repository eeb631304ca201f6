//! Blocks of many heads by many tails, which are how a model's guesses reach a card. `crossed.h` is the kernel.

#![expect(unsafe_code)]

use super::{GpuSearcher, programs};
use crate::functions::Shortcut;
use saltmine_core::kdf::digest::Form;
use saltmine_core::{Batch, Guesses, Hit};
use saltmine_devices::gpu::Argument;
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Paced, Upload};
use saltmine_search::plant;
use std::sync::atomic::Ordering;

/// Fewer guesses do not repay the kernel.
const LEAST_GUESSES: usize = 1 << 20;
/// The most bytes of a guess, which leave room in a row for the marker, and in a block for UTF-16.
const LONGEST: usize = 27;
const ROW_BYTES: usize = 32;
/// The most rows for one thread.
const LONGEST_SLICE: usize = 128;

/// Some of a batch's blocks, and for each its first guess here and in the batch.
#[derive(Default)]
struct Part(Guesses, Vec<(usize, usize)>);

impl Part {
    fn search(
        &self,
        batch: &Batch<'_>,
        search: impl Fn(&Batch<'_>) -> Result<Vec<Hit>>,
    ) -> Result<Vec<Hit>> {
        let Self(guesses, firsts) = self;
        let hits = if firsts.is_empty() {
            Vec::new()
        } else {
            search(&Batch { guesses, range: 0..guesses.count(), ..*batch })?
        };
        let placed = |hit: Hit| {
            let (own, theirs) = firsts[firsts.partition_point(|first| first.0 <= hit.guess) - 1];
            Hit { guess: hit.guess - own + theirs, ..hit }
        };
        Ok(hits.into_iter().map(placed).collect())
    }
}

impl<H: Shortcut> GpuSearcher<H> {
    /// There is no result for a batch that does not suit, or until the kernel is ready.
    pub(super) fn search_crossed(
        &self,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Option<Vec<Hit>>> {
        let runs = || batch.guesses.runs(batch.range.clone());
        let is_plain = self.form != Form::Salted && !batch.paired && batch.salts.len() == 1;
        let with_tails = || {
            runs()
                .filter(|run| run.block.tails.count() > 1)
                .map(|run| run.guesses.len())
                .sum::<usize>()
        };
        if !is_plain || !self.gpu.options.specialise.is_due(with_tails() >= LEAST_GUESSES) {
            return Ok(None);
        }
        let (gpu, form) = (self.gpu.clone(), self.form);
        let is_cached = || self.gpu.is_cached(&programs::crossed::<H>(form));
        let build = move || Paced::new(&gpu, &programs::crossed::<H>(form), "try_crossed");
        let Some(paced) = self.crossed.get(&self.gpu, is_cached, build)? else { return Ok(None) };
        let [mut short, mut others] = [Part::default(), Part::default()];
        for run in runs() {
            let block = run.block();
            let is_short = block.length() <= LONGEST
                && (form != Form::Wide || block.heads.is_ascii() && block.tails.is_ascii());
            let Part(guesses, firsts) = if is_short { &mut short } else { &mut others };
            firsts.push((guesses.count(), run.guesses.start));
            guesses.push(block);
        }
        let hits = short.search(batch, |part| {
            if !self.has_crossed.load(Ordering::Relaxed) {
                plant::prove_among(part, part.range.end / 2, |planted| {
                    self.cross(paced, planted, stop)
                })?;
                self.has_crossed.store(true, Ordering::Relaxed);
            }
            self.cross(paced, part, stop)
        })?;
        Ok(Some([hits, others.search(batch, |part| self.search_words(part, stop))?].concat()))
    }

    /// Searches guesses that are all short and plain, on one salt.
    fn cross(&self, paced: &Paced, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let (mut threads, mut rows, mut crosses) = (0, 0, Vec::new());
        for run in batch.guesses.runs(batch.range.clone()) {
            let tails = run.block.tails.count();
            let heads = (run.first_combination % tails + run.guesses.len()).div_ceil(tails);
            let slices = heads.min(tails).div_ceil(LONGEST_SLICE);
            let cross =
                [threads, rows, run.guesses.len(), heads, heads.min(tails).div_ceil(slices)];
            crosses.push(cross.map(|number| u32::try_from(number).expect("a batch's limit")));
            (threads, rows) = (threads + heads.max(tails) * slices, rows + heads.min(tails));
        }
        let (upload, crosses) =
            (Upload::new(&self.gpu, batch)?, self.gpu.buffer_of(crosses.as_flattened())?);
        let written = self.gpu.buffer(rows * ROW_BYTES)?;
        upload.collect(|found| {
            let launch = |turn: &mut saltmine_devices::gpu::Turn<'_>,
                          writes_rows: bool,
                          own: std::ops::Range<usize>| {
                let numbers =
                    [usize::from(writes_rows), own.start, own.end].map(|number| number as u32);
                let [mode, first, end] = numbers.each_ref().map(Argument::value);
                let arguments = [
                    upload.argument(),
                    Argument::Buffer(&crosses),
                    Argument::Buffer(&written),
                    mode,
                    first,
                    end,
                    found,
                ];
                // SAFETY: `crossed.h` takes these. There is a cross for each run, a row for each string
                // of its shorter side, and no guess is longer than a row.
                unsafe { turn.launch(&paced.kernel, own.len(), Paced::GROUP, &arguments) }
            };
            launch(&mut self.gpu.turn(), true, 0..rows)?;
            paced.split(
                &self.gpu,
                (threads, batch.hashes().div_ceil(threads)),
                stop,
                |turn, own| launch(turn, false, own),
            )
        })
    }
}
