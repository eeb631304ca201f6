//! The kernels for guesses that are spelled out.

use super::programs;
use saltmine_core::kdf::expression::{Expression, Lengths};
use saltmine_core::{Batch, Derivation, Hit, Setting, Span};
use saltmine_devices::gpu::{Argument, Gpu, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::split::{Loop, Sizes, Split, Work};
use saltmine_search::gpu::{Paced, Upload};
use saltmine_search::plant;
use std::sync::Arc;

/// The kernel that takes the time.
pub enum Hot {
    Once(Paced),
    Loop(Loop),
}

pub struct Kernels {
    expression: Expression,
    gpu: Arc<Gpu>,
    general: Hot,
    /// Those around a loop.
    split: Option<Split>,
}

fn hot(expression: Expression, gpu: &Gpu, source: &Source) -> Result<Hot> {
    if expression.is_fast() {
        return Ok(Hot::Once(Paced::new(gpu, source, "try_words")?));
    }
    let [kernel] = gpu.kernels(source, ["repeat_loop"])?;
    Ok(Hot::Loop(Loop::new(kernel, 1)))
}

impl Kernels {
    pub fn new(expression: Expression, gpu: &Arc<Gpu>) -> Result<Self> {
        let source = programs::general(expression);
        let (general, split) = if expression.is_fast() {
            (hot(expression, gpu, &source)?, None)
        } else {
            let [start, looping, finish] =
                gpu.kernels(&source, ["repeat_start", "repeat_loop", "repeat_finish"])?;
            (Hot::Loop(Loop::new(looping, 1)), Some(Split::new(gpu, start, finish)))
        };
        let kernels = Self { expression, gpu: gpu.clone(), general, split };
        kernels.prove(None, plant::setting(expression), &[0, 7, 21, 145]).map(|()| kernels)
    }

    /// Compiles the kernel for a shape, and has it find a planted password.
    pub fn fixed(&self, lengths: Lengths) -> Result<Hot> {
        let hot = hot(self.expression, &self.gpu, &programs::fixed(self.expression, lengths))?;
        let salt = Vec::from_iter((b'0'..).take(lengths.salt));
        self.prove(Some(&hot), Setting::new(self.expression, salt), &[lengths.password])
            .map(|()| hot)
    }

    fn prove(&self, hot: Option<&Hot>, setting: Setting, lengths: &[usize]) -> Result<()> {
        plant::prove(setting, lengths, |batch| {
            self.run(
                (batch, &Upload::new(&self.gpu, batch)?),
                &batch.whole(),
                hot,
                &Stop::default(),
            )
        })
    }

    /// The hits in `span`, by the general kernel or by a `fixed` one, whose shape it must have.
    pub(super) fn run(
        &self,
        (batch, upload): (&Batch<'_>, &Upload),
        span: &Span,
        fixed: Option<&Hot>,
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let hashes = batch.hashes_in(span);
        match (fixed.unwrap_or(&self.general), &self.split) {
            _ if hashes == 0 => Ok(Vec::new()),
            (Hot::Once(paced), _) => upload.collect(|found| {
                paced.split(&self.gpu, (hashes, 1), stop, |turn, pairs| {
                    let lanes = upload.lanes(span, pairs.clone());
                    let arguments = [upload.argument(), Argument::value(&lanes), found];
                    // SAFETY: `once.h` takes these, and reads only the pairs that `lanes` counts.
                    unsafe { turn.launch(&paced.kernel, pairs.len(), Paced::GROUP, &arguments) }
                })
            }),
            (Hot::Loop(looping), Some(split)) => {
                let sizes = Sizes { state: self.expression.bytes() + 8, start: 512, round: 128 };
                let work = Work { batch, upload, tuning: &Tuning::default(), stop };
                // SAFETY: `loop.h` keeps a value and two words a lane, and has room for any sound salt.
                Ok(unsafe { split.run(work, span, looping, sizes) }?.0)
            }
            (Hot::Loop(_), None) => unreachable!("a loop has the kernels around it"),
        }
    }
}
