//! Less work than a whole hash, where there is one target and guesses differ in one word.

use super::BlockHash;
use saltmine_devices::gpu::Source;
use saltmine_lanes::{Tracer, Word};

/// A test of one-block messages. Each is some fixed bits, and a *value* in bits of word `varying`
/// that are otherwise zero. It is the target's only if `probe` equals `aim`, which is worked
/// backwards from the digest once for all values.
pub trait Shortcut: BlockHash {
    /// How many values a GPU's thread tests together.
    const VALUES_AT_ONCE: usize = 1;

    /// Whether `aim` reads only the words of more `steps` than the varying one. Then one aim serves
    /// all messages that share those, and so a sweep can have many.
    const HAS_SHARED_AIMS: bool = false;
    /// `prober` takes the later words as zero, but for the length.
    const PROBED_WORDS: usize = 16;

    /// The registers that a GPU's thread may take, or zero to leave that to the compiler.
    fn registers(_has_one_target: bool) -> u32 {
        0
    }

    /// How many of the hash's steps `probe` takes.
    fn steps(varying: usize) -> usize;

    /// A value, and then whatever follows from it alone.
    fn row(_varying: usize, value: Self::Scalar) -> Vec<Self::Scalar> {
        vec![value]
    }

    fn aim<W: Word<Scalar = Self::Scalar>>(digest: &[W], fixed: &[W; 16], varying: usize) -> W;

    /// `block` is the whole message, and `row` that of its value.
    fn probe<W: Word<Scalar = Self::Scalar>>(block: &[W; 16], varying: usize, row: &[W]) -> W;

    /// `probe` for a core, by a value's row. `varying` is no constant there, so no compiler would
    /// lift the work on the `fixed` bits out of the loop.
    fn prober<W: Word<Scalar = Self::Scalar>>(
        fixed: &[W; 16],
        varying: usize,
    ) -> impl FnMut(&[Self::Scalar]) -> W;

    /// Appends `aim` and `probe` to a kernel that has the hash.
    fn traced_shortcut(source: Source, varying: usize) -> Source {
        let tracer = Tracer::begin();
        let digest = tracer.load_many("digest", Self::IV.len());
        tracer.store("result", &[Self::aim(&digest, &tracer.load("fixed"), varying)]);
        let aim = tracer.function("aim", "word *result, const word *digest, const word *fixed");

        let tracer = Tracer::begin();
        let row = tracer.load_many("row", Self::row(varying, Default::default()).len());
        let probe = Self::probe(&tracer.load("block"), varying, &row);
        tracer.store("result", &[probe]);
        let probe = tracer.function("probe", "word *result, const word *block, const word *row");
        source.code(&aim).code(&probe)
    }
}

#[inline(always)]
pub fn minus<W: Word>(a: W, b: W) -> W {
    !(!a + b)
}
