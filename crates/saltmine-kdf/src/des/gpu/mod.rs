//! DES on a GPU. Many salts, or a block with many tails, go to a kernel whose slices share a head; the
//! rest, and everything until that is compiled, to the general one.

mod general;
mod headed;
mod programs;

pub use programs::{common as cipher_source, ruled as rule_program};

use super::{Cipher, Form, salt};
use general::General;
use headed::{Headed, packed_tails};
use parking_lot::Mutex;
use programs::Shape;
use saltmine_core::Setting;
use saltmine_core::kdf::des::Des;
use saltmine_core::{Batch, Block, Hit};
use saltmine_devices::gpu::{Deferred, Gpu, Info, Source, Trial, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_search::Searcher;
use saltmine_search::gpu::{Tunable, tuned};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

pub const SLICES: usize = 32;
/// More would take a launch past a tenth of a second.
const MOST_ENCRYPTIONS: u32 = 8191;
/// The device time that a shape gets without a kernel of its own, and that a salt gets.
const PATIENCE: Duration = Duration::from_millis(200);
const SALT_PATIENCE: Duration = Duration::from_secs(2);

pub fn searcher(family: Des, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    let (general, form) = (tuned::<General>(family.into(), gpu)?, Cipher::of(family).form);
    Ok(Box::new(GpuSearcher { family, form, gpu: gpu.clone(), general, kernels: Mutex::default() }))
}

pub fn variants(family: Des, device: &Info) -> Vec<Source> {
    saltmine_search::gpu::variants::<General>(family.into(), device)
}

pub fn examples(family: Des, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
    let (cipher, end) = (Cipher::of(family), length.clamp(5, 7));
    let masked = Shape { varying: [end - 2, end], salt: None };
    let shapes = [
        ("mask", Some(masked)),
        ("one-salt", has_salts(cipher.form).then_some(Shape { salt: Some(0x9a6), ..masked })),
        ("many-salts", has_salts(cipher.form).then_some(Shape::BY_SALT)),
    ];
    let headed =
        |(name, shape): (_, Option<_>)| Some((name, programs::headed(cipher, device, shape?)));
    let general = ("general", General::program(family.into(), device, &Tuning::default()));
    [general].into_iter().chain(shapes.into_iter().filter_map(headed)).collect()
}

fn has_salts(form: Form) -> bool {
    matches!(form, Form::Crypt | Form::Extended)
}

fn width_for(gpu: &Gpu, encryptions: u32) -> usize {
    if encryptions > MOST_ENCRYPTIONS { 0 } else { gpu.fill() * SLICES }
}

/// Whether so many slices leave few enough unused.
fn fills_words(slices: usize) -> bool {
    4 * slices >= 3 * slices.next_multiple_of(SLICES)
}

struct GpuSearcher {
    family: Des,
    form: Form,
    gpu: Arc<Gpu>,
    general: Box<dyn Searcher>,
    kernels: Mutex<BTreeMap<Shape, Arc<Deferred<Headed>>>>,
}

impl GpuSearcher {
    /// Whether a launch of their own is worth it for so many hashes.
    fn is_enough(&self, hashes: usize) -> bool {
        self.gpu.options.specialise.is_due(hashes >= 8 * self.gpu.fill() * SLICES)
    }

    /// Only the general kernel folds BSDi's long passwords.
    fn is_folded(&self, block: &Block) -> bool {
        self.form == Form::Extended && block.length() > 8
    }

    /// The bytes in which the tails of `block` differ, if they suit a kernel.
    fn varying(&self, block: &Block) -> Option<[usize; 2]> {
        let suits = fills_words(block.tails.count()) && !self.is_folded(block);
        let first = packed_tails(block).next().filter(|_| suits)?;
        let bits = packed_tails(block).fold(0, |bits, tail| bits | tail ^ first);
        let bytes = [bits.trailing_zeros() / 8, 8 - bits.leading_zeros() / 8].map(|n| n as usize);
        // A tripcode's salt must come from the head.
        (bits != 0 && (self.form != Form::Tripcode || bytes[0] >= 3)).then_some(bytes)
    }

    /// Searches with the first of `shapes` whose kernel is ready, or else with the general one.
    fn search_as(&self, shapes: &[Shape], batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let Some((&shape, others)) = shapes.split_first() else {
            return self.general.search(batch, stop);
        };
        let patience = if shape.salt.is_some() { SALT_PATIENCE } else { PATIENCE };
        let new = || Arc::new(Deferred::new(self.gpu.options.specialise, patience));
        let kernel = self.kernels.lock().entry(shape).or_insert_with(new).clone();
        let (family, gpu) = (self.family, self.gpu.clone());
        let is_cached =
            || self.gpu.is_cached(&programs::headed(Cipher::of(family), &self.gpu.info, shape));
        if let Some(headed) =
            kernel.get(&self.gpu, is_cached, move || Headed::new(family, &gpu, shape))?
        {
            return headed.search(batch, stop);
        }
        let before = Gpu::time_launched_by_this_thread();
        let hits = self.search_as(others, batch, stop);
        kernel.spent_without(Gpu::time_launched_by_this_thread() - before);
        hits
    }
}

impl Searcher for GpuSearcher {
    fn width(&self, setting: &Setting) -> usize {
        self.general.width(setting)
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let form = self.form;
        if batch.paired || !self.is_enough(batch.hashes()) {
            return self.general.search(batch, stop);
        } else if fills_words(batch.salts.len()) {
            let mut runs = batch.guesses.runs(batch.range.clone());
            let suits = !runs.any(|run| self.is_folded(run.block));
            return self.search_as(suits.then_some(Shape::BY_SALT).as_slice(), batch, stop);
        }
        let general = |range: std::ops::Range<usize>| match range.is_empty() {
            true => Ok(Vec::new()),
            false => self.general.search(&Batch { range, ..*batch }, stop),
        };
        // The guesses from `general_from` on have not been tried yet.
        let (mut general_from, mut hits) = (batch.range.start, Vec::new());
        for run in batch.guesses.runs(batch.range.clone()) {
            // A part of a head's tails takes as long as all of them.
            let is_worth =
                run.guesses.len() >= run.block.tails.count() && self.is_enough(run.guesses.len());
            let Some(varying) = is_worth.then(|| self.varying(run.block)).flatten() else {
                continue;
            };
            hits.extend(general(general_from..run.guesses.start)?);
            general_from = run.guesses.end;
            for (place, salts) in batch.salts.chunks(1).enumerate() {
                let salt = Some(salt(&salts[0].setting));
                let shapes = [salt, None].map(|salt| Shape { varying, salt });
                // Many salts would wait a long time for as many compiles.
                let is_compiled_in = has_salts(form) && batch.salts.len() <= 4;
                let part = Batch { salts, range: run.guesses.clone(), ..*batch };
                let found = self.search_as(&shapes[usize::from(!is_compiled_in)..], &part, stop)?;
                hits.extend(found.into_iter().map(|hit| hit.after_salts(place)));
            }
        }
        hits.extend(general(general_from..batch.range.end)?);
        Ok(hits)
    }

    fn variant(&self) -> String {
        let name = |shape: &Shape| match shape {
            &Shape::BY_SALT => "salts as slices",
            Shape { salt: None, .. } => "tails as slices",
            _ => "tails as slices of a compiled salt",
        };
        let kernels = self.kernels.lock();
        let made = kernels.iter().filter(|(_, kernel)| kernel.made().is_some());
        let names: std::collections::BTreeSet<&str> = made.map(|(shape, _)| name(shape)).collect();
        Vec::from_iter(names.into_iter().chain([&*self.general.variant()])).join(", ")
    }

    fn trials(&self) -> Vec<Trial> {
        self.general.trials()
    }
}
