//! Applies rules on a GPU. `rule_kernel.h` is the other side.

use super::{Batch, Hit, Paced, Rulebook, Ruled, Sorter, Upload, plant};
use crate::Scheme;
use parking_lot::Mutex;
use saltmine_devices::gpu::{Argument, Gpu, Source};
use saltmine_devices::{Result, Stop};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How many guesses are spelled in search of one that no rule rejects.
const MOST_REJECTED: usize = 1 << 18;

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

/// A scheme's [`rule_program`](Scheme::rule_program), compiled when it is first needed.
pub struct RuleKernel {
    scheme: &'static dyn Scheme,
    gpu: Arc<Gpu>,
    /// Once it has found a planted password.
    proven: Mutex<Option<Arc<Paced>>>,
}

fn is_long((_, word): &(usize, &[u8])) -> bool {
    word.len() > Ruled::LONGEST_WORD
}

impl RuleKernel {
    pub fn new(scheme: &'static dyn Scheme, gpu: &Arc<Gpu>) -> Self {
        Self { scheme, gpu: gpu.clone(), proven: Mutex::default() }
    }

    /// The end of a run asks this, and does not wait for a compiler.
    pub fn is_in_use(&self) -> bool {
        self.proven.try_lock().is_some_and(|proven| proven.is_some())
    }

    /// A thread takes a number of rules within `slice`. Long words are left to `on_host`.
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
        let Some(planted) = short.take(MOST_REJECTED).find(is_kept) else { return on_host(batch) };

        let search =
            |paced: &Paced, batch: &Batch<'_>| self.apply(paced, (ruled, batch), &slice, stop);
        let paced = match &mut *self.proven.lock() {
            Some(known) => known.clone(),
            unknown => {
                let source = self.scheme.rule_program(&self.gpu.info, &*ruled.rules);
                let paced = Paced::new(&self.gpu, &source.expect("its program"), "try_rules")?;
                plant::prove_among(self.scheme, batch, planted, |batch| search(&paced, batch))?;
                unknown.insert(paced.into()).clone()
            }
        };
        let mut hits = search(&paced, batch)?;
        for range in words().filter(is_long).map(guesses_of) {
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
        let mut sorter = Sorter::default();
        for (number, word) in ruled.words_in(&batch.range).filter(|word| !is_long(word)) {
            sorter.push(number, word);
        }
        let (guesses, numbers) = &sorter.finish();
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
                turn.launch(&paced.kernel, threads.len(), Paced::GROUP, &arguments)
            })
        })?;
        let placed = |hit: Hit| {
            let combination = numbers[hit.guess >> 32] * rules + hit.guess as u32 as usize;
            let guess =
                combination.checked_sub(ruled.first).filter(|guess| batch.range.contains(guess))?;
            Some(Hit { guess, ..hit })
        };
        Ok(found.into_iter().filter_map(placed).collect())
    }
}
