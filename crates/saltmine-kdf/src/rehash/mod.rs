//! A digest that is hashed again and again. `rehash.h` is the kernel.

#![expect(unsafe_code)]

pub(crate) mod cpu;

use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::rehash::Rehash;
use saltmine_core::{Kdf, Pair};
use saltmine_devices::gpu::{Info, Source};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, Md5, Sha1, Sha256, Sha512, plain, traced_compression};
use saltmine_lanes::{Scalar, Style, Tracer, Word};
use saltmine_search::gpu::{Stepped, SteppedKernel, Stepper, tuned_path};
use saltmine_search::{Cores, FastPath};
use std::marker::PhantomData;

/// The kernels of a `family`.
pub fn fast_path(family: Rehash) -> Box<dyn FastPath> {
    fn by<H: BlockHash>(family: Rehash) -> Box<dyn FastPath> {
        tuned_path::<SteppedKernel<OnGpu<H>>>(family, "loop", |_, cpu| cpu::searcher::<H>(cpu))
    }
    match family.function {
        Function::Md5 => by::<Md5>(family),
        Function::Sha1 => by::<Sha1>(family),
        Function::Sha224 | Function::Sha256 => by::<Sha256>(family),
        _ => by::<Sha512>(family),
    }
}

/// What a round hashes.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    /// The bytes of the function's digest.
    pub digest_bytes: usize,
    /// How many of those it takes.
    pub kept_bytes: usize,
    pub is_counted: bool,
}

impl Round {
    fn of(kdf: Kdf) -> Self {
        let Rehash { function, is_counted, .. } = Rehash::of(kdf);
        Self { digest_bytes: function.bytes(), kept_bytes: function.bytes(), is_counted }
    }

    /// Which bits of a state it keeps, and its block without those and the number.
    fn template<H: BlockHash>(self) -> ([H::Scalar; 16], [H::Scalar; 16]) {
        let mut kept = [0; 128];
        kept[..self.kept_bytes].fill(0xff);
        let mut words = plain::words::<H>(&kept);
        let blank =
            plain::padded::<H>(&[0; 68][..self.kept_bytes + 4 * usize::from(self.is_counted)]);
        ([(); 16].map(|()| words.next().expect("a block")), blank)
    }

    /// Writes the bits of `last` that are `kept` into a copy of the `blank` block, behind any `number`.
    #[inline(always)]
    fn block<H: BlockHash, W: Word<Scalar = H::Scalar>>(
        self,
        last: &[W],
        number: W,
        [kept, blank]: &[[W; 16]; 2],
    ) -> [W; 16] {
        let (mut block, mut carry) = (*blank, number);
        for i in 0..H::IV.len() {
            let word = last[i] & kept[i];
            let (own, rest) = match (self.is_counted, H::Scalar::BYTES) {
                (false, _) => (word, W::zero()),
                (true, 4) => (carry, word),
                (true, _) => (carry | word >> 32, word << 32),
            };
            (block[i], carry) = (block[i] | own, rest);
        }
        block[H::IV.len()] = block[H::IV.len()] | carry;
        block
    }
}

/// The first digest of a `pair`.
fn start(pair: &Pair<'_>) -> Vec<u8> {
    let [head, tail] = pair.parts;
    Rehash::of(pair.setting().kdf).function.digest(&[&pair.setting().salt, head, tail].concat())
}

struct OnGpu<H>(PhantomData<H>);

impl<H: BlockHash> Stepped for OnGpu<H> {
    fn program(family: Kdf, _: &Info) -> Source {
        let (round, hashing) = (Round::of(family), H::traced(Source::default(), Style::default()));
        let (tracer, (kept, blank)) = (Tracer::begin(), round.template::<H>());
        let (last, [number]) = (tracer.load_many("last", H::IV.len()), tracer.load("number"));
        tracer.store(
            "block",
            &round.block::<H, _>(&last, number, &[kept, blank].map(|words| words.map(Word::splat))),
        );
        tracer.store(
            "last",
            &plain::first_state::<H>(round.digest_bytes).map(Word::splat)[..H::IV.len()],
        );
        hashing
            .code(&tracer.function("begin_round", "word *block, word *last, const word *number"))
            .code(&traced_compression::<H>("compress_sparse", H::compress_sparse))
            .code(include_str!("rehash.h"))
    }

    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let (Rehash { function, rounds, .. }, words) =
            (Rehash::of(wave[0].setting().kdf), H::IV.len());
        let states = Cores::All.gather(wave.len(), &|lane, states| {
            states.extend(
                plain::words::<H>(&start(&wave[lane]))
                    .chain([Default::default()].into_iter().cycle())
                    .take(words),
            );
        });
        // SAFETY: the kernel reads a digest for each lane, and no constant.
        let states = &unsafe {
            stepper.run((&states, &states[..1]), (wave.len(), 1), &[rounds as usize], stop)
        }?[0];
        Ok(Cores::All.gather(wave.len(), &|lane, digests| {
            plain::write::<H>(
                &states[words * lane..][..function.bytes() / H::Scalar::BYTES],
                digests,
            );
        }))
    }
}
