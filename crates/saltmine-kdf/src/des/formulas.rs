//! Formulas, for the schemes whose keys are stretches of a guess: descrypt, LM and tripcode.
#![expect(unsafe_code)]

use super::gpu::{SLICES, rule_program};
use super::{Cipher, Form};
use saltmine_core::Setting;
use saltmine_core::{Batch, Formula, Hit, Ruled, Sorter};
use saltmine_devices::gpu::{Gpu, Trial};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::RuleKernel;
use saltmine_search::{Searcher, Wrapped, search_sorted, search_spelled};
use std::sync::Arc;

/// Fewer guesses would leave most of a card idle.
const LEAST_RULED: usize = 1 << 19;
/// How many hashes a card does while its workers spell one guess.
const HASHES_A_SPELLING: usize = 100;
/// Bounds the memory of the tripcode keys that a kernel hands back, for each lane of the device.
const TRIPCODES_A_LANE: usize = 256;

/// `inner` gets them spelled out.
pub fn with_formulas(inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, |inner, batch, stop| {
        search_spelled(batch, stop, |part| inner.search(part, stop))
    }))
}

/// The same, but `gpu` applies rules itself where the host could not keep up.
pub fn with_formulas_on(
    cipher: &'static Cipher,
    gpu: &Arc<Gpu>,
    inner: Box<dyn Searcher>,
) -> Box<dyn Searcher> {
    // SAFETY: `ruled.h` takes those arguments, and spells each guess where any rule has room.
    let kernel =
        unsafe { RuleKernel::new(gpu, |device, rules| rule_program(cipher, device, rules)) };
    let spelled = with_formulas(inner);
    let (form, slice) = (cipher.form, SLICES / cipher.keys_a_guess());
    Box::new(Ruling { spelled, kernel, form, slice, most_tripcodes: TRIPCODES_A_LANE * gpu.fill() })
}

struct Ruling {
    spelled: Box<dyn Searcher>,
    kernel: RuleKernel,
    form: Form,
    /// The rules that fill a thread's slices.
    slice: usize,
    most_tripcodes: usize,
}

impl Ruling {
    fn apply(&self, ruled: &Ruled, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_host = |batch: &Batch<'_>| self.spelled.search(batch, stop);
        self.kernel.search((ruled, batch), self.slice..=self.slice, stop, on_host)
    }

    /// Only the host knows Shift-JIS. So the kernel also reports each key that is not ASCII, and
    /// all that it reports is tried again.
    fn apply_to_tripcodes(
        &self,
        ruled: &Ruled,
        batch: &Batch<'_>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let (on_host, mut hits) =
            (|batch: &Batch<'_>| self.spelled.search(batch, stop), Vec::new());
        for first in batch.range.clone().step_by(self.most_tripcodes) {
            let part =
                Batch { range: first..batch.range.end.min(first + self.most_tripcodes), ..*batch };
            // Of a Japanese list it would hand back everything.
            if ruled.words_in(&part.range).next().is_some_and(|(_, word)| !word.is_ascii()) {
                hits.extend(on_host(&part)?);
                continue;
            }
            let mut reported = Sorter::default();
            for Hit { guess, .. } in self.apply(ruled, &part, stop)? {
                reported.push(guess, &batch.guesses.get(guess));
            }
            hits.extend(search_sorted(reported, batch, on_host)?);
        }
        Ok(hits)
    }
}

impl Searcher for Ruling {
    fn width(&self, setting: &Setting) -> usize {
        self.spelled.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let on_host = || self.spelled.search(batch, stop);
        let Some(Formula::Rules(ruled)) = batch.guesses.formula() else { return on_host() };
        let rules = ruled.rules.count();
        let hashes_a_word = batch.salts.len() * rules.next_multiple_of(self.slice);
        let is_long = self.kernel.is_worth((ruled, batch), LEAST_RULED);
        if !is_long || hashes_a_word > HASHES_A_SPELLING * rules {
            return on_host();
        }
        let mut hits = match self.form {
            Form::Tripcode => self.apply_to_tripcodes(ruled, batch, stop)?,
            _ => self.apply(ruled, batch, stop)?,
        };
        // Both halves of a guess may be LM's targets.
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }

    fn variant(&self) -> String {
        self.spelled.variant() + if self.kernel.is_in_use() { ", rules" } else { "" }
    }

    fn trials(&self) -> Vec<Trial> {
        self.spelled.trials()
    }
}
