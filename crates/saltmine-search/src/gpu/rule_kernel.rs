//! Applies rules on a GPU. `rule_kernel.h` is the other side.
#![expect(unsafe_code)]

use super::{Paced, Upload};
use crate::plant;
use rayon::prelude::*;
use saltmine_core::{Batch, Guesses, Hit, Rulebook, Ruled, Sorter};
use saltmine_devices::gpu::{Argument, Deferred, Gpu, Info, Source};
use saltmine_devices::{Result, Stop};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How many guesses are spelled in search of one that no rule rejects.
const MOST_REJECTED: usize = 1 << 18;

/// How many words one thread sorts by length.
const SORTED_AT_ONCE: usize = 1 << 16;

/// Appends a copy of the interpreter, since OpenCL has no pointer to either kind of memory.
pub fn with_interpreter(source: Source, rules: &dyn Rulebook, place: [&str; 3]) -> Source {
    let [name, space, room] = place;
    (source.define("NAMED(name)", format!("name##_{name}")).define("SPACE", space))
        .define("ROOM", room)
        .code(rules.interpreter())
        .code("#undef NAMED\n#undef SPACE\n#undef ROOM\n")
}

/// Appends `rule_kernel.h`, with the interpreter for private memory.
pub fn with_rules(source: Source, rules: &dyn Rulebook) -> Source {
    let source = source.define("REJECTED", "0xffffffffU").define("UNFINISHED", "0xfffffffeU");
    with_interpreter(source, rules, ["far", "", "256"]).code(include_str!("rule_kernel.h"))
}

type Program = dyn Fn(&Info, &dyn Rulebook) -> Source + Send + Sync;

/// A [`rule_program`](crate::FastPath::rule_program), compiled in the background when it is first needed.
pub struct RuleKernel {
    program: Arc<Program>,
    gpu: Arc<Gpu>,
    paced: Deferred<Paced>,
    /// Whether it has found a planted password.
    is_proven: AtomicBool,
}

fn is_long((_, word): &(usize, &[u8])) -> bool {
    word.len() > Ruled::LONGEST_WORD
}

/// The short words that have guesses in `range`, in runs of one length, and the number of each.
fn short_words(ruled: &Ruled, range: &Range<usize>) -> (Guesses, Vec<u32>) {
    // Counted from the first word's first rule, so that parts end between words.
    let part = SORTED_AT_ONCE * ruled.rules.count();
    let [start, end] = [range.start, range.end].map(|guess| ruled.first + guess);
    let sorted = |number: usize| {
        let within = |place: usize| (place * part).clamp(start, end) - ruled.first;
        let mut sorter = Sorter::default();
        let words = ruled.words_in(&(within(number)..within(number + 1)));
        for (index, word) in words.filter(|word| !is_long(word)) {
            sorter.push(index as u32, word);
        }
        sorter
    };
    Sorter::joined((start / part..end.div_ceil(part)).into_par_iter().map(sorted).collect())
}

impl RuleKernel {
    /// One that has yet to be compiled.
    ///
    /// # Safety
    ///
    /// `program` must have a `try_rules` that is sound for the arguments that `rule_kernel.h` lists.
    pub unsafe fn new(
        gpu: &Arc<Gpu>,
        program: impl Fn(&Info, &dyn Rulebook) -> Source + Send + Sync + 'static,
    ) -> Self {
        let paced = Deferred::new(gpu.options.specialise, Duration::ZERO);
        Self { program: Arc::new(program), gpu: gpu.clone(), paced, is_proven: false.into() }
    }

    /// Whether it has found a planted password, and so done some work.
    pub fn is_in_use(&self) -> bool {
        self.is_proven.load(Ordering::Relaxed)
    }

    /// Whether `batch` is worth the kernel, if `least` guesses would repay it.
    pub fn is_worth(&self, (ruled, batch): (&Ruled, &Batch<'_>), least: usize) -> bool {
        // It applies every rule to the first and the last word too.
        self.gpu.options.specialise.is_due(batch.range.len() >= least.max(ruled.rules.count()))
    }

    fn ready(&self, rules: &Arc<dyn Rulebook>) -> Result<Option<&Paced>> {
        let (program, gpu, rules) = (self.program.clone(), self.gpu.clone(), rules.clone());
        let source = move |gpu: &Gpu| program(&gpu.info, &*rules);
        let same = source.clone();
        let is_cached = || self.gpu.is_cached(&same(&self.gpu));
        self.paced.get(&self.gpu, is_cached, move || Paced::new(&gpu, &source(&gpu), "try_rules"))
    }

    /// A thread takes a number of rules within `slice`. `on_host` gets long words, and all until the kernel is ready.
    pub fn search(
        &self,
        (ruled, batch): (&Ruled, &Batch<'_>),
        slice: RangeInclusive<usize>,
        stop: &Stop,
        on_host: impl Fn(&Batch<'_>) -> Result<Vec<Hit>>,
    ) -> Result<Vec<Hit>> {
        let words = || ruled.words_in(&batch.range);
        let guesses_of = |(word, _): (usize, &[u8])| ruled.guesses_of(word, &batch.range);
        let short = words().filter(|word| !is_long(word)).flat_map(guesses_of);
        let is_kept = |&guess: &usize| ruled.spell(guess, &mut Vec::new());
        let planted = short.take(MOST_REJECTED).find(is_kept);
        let Some((planted, paced)) = planted.zip(self.ready(&ruled.rules)?) else {
            return on_host(batch);
        };
        let search = |batch: &Batch<'_>| self.apply(paced, (ruled, batch), &slice, stop);
        if !self.is_in_use() {
            plant::prove_among(batch, planted, search)?;
            self.is_proven.store(true, Ordering::Relaxed);
        }
        let mut hits = search(batch)?;
        let long = ruled.has_long_word().then(|| words().filter(is_long));
        for range in long.into_iter().flatten().map(guesses_of) {
            hits.extend(on_host(&Batch { range, ..*batch })?);
        }
        Ok(hits)
    }

    /// Searches the guesses that come from short words.
    fn apply(
        &self,
        paced: &Paced,
        (ruled, batch): (&Ruled, &Batch<'_>),
        slice: &RangeInclusive<usize>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let (guesses, numbers) = &short_words(ruled, &batch.range);
        let (words, rules, salts) = (numbers.len(), ruled.rules.count(), batch.salts.len());
        let upload = Upload::new(&self.gpu, &Batch { guesses, range: 0..words, ..*batch })?;
        let code = self.gpu.buffer_of(&ruled.rules.code())?;
        let most = (words * rules / (16 * self.gpu.fill())).clamp(*slice.start(), *slice.end());
        let slices = rules.div_ceil(most);
        let slice = rules.div_ceil(slices);
        let found = upload.collect(|found| {
            paced.split(&self.gpu, (words * slices, most * salts), stop, |turn, threads| {
                let share = [threads.start, threads.end, words, rules, slice, salts];
                let share = share.map(|number| u32::try_from(number).expect("a batch's limit"));
                let arguments =
                    [upload.argument(), Argument::Buffer(&code), Argument::value(&share), found];
                // SAFETY: these are the arguments that `new` names, and no word is long.
                unsafe { turn.launch(&paced.kernel, threads.len(), Paced::GROUP, &arguments) }
            })
        })?;
        let placed = |hit: Hit| {
            let combination = numbers[hit.guess >> 32] as usize * rules + hit.guess as u32 as usize;
            let guess =
                combination.checked_sub(ruled.first).filter(|guess| batch.range.contains(guess))?;
            Some(Hit { guess, ..hit })
        };
        Ok(found.into_iter().filter_map(placed).collect())
    }
}
