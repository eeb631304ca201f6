//! The hash functions.

pub mod keccak;
mod md;
pub mod plain;
mod ripemd;
mod sha1;
mod sha2;
mod shortcut;
mod text;

pub use md::{Md4, Md5};
pub use ripemd::Ripemd160;
pub use sha1::Sha1;
pub use sha2::{Sha256, Sha512};
pub use shortcut::Shortcut;
use shortcut::minus;
pub use text::{Text, compress_blocks, hash, place};

use saltmine_devices::gpu::Source;
use saltmine_lanes::{Interleave, Scalar, Style, Trace, Tracer, Vector, Word};

/// C for messages of any length, which may follow [`BlockHash::traced`].
pub const TEXT_SOURCE: &str = include_str!("text.h");

/// A hash that pads its message to blocks of 16 words and compresses them in turn.
pub trait BlockHash: Copy + Send + Sync + 'static {
    /// Its word.
    type Scalar: Scalar;
    /// Whether its words have their highest byte first.
    const BIG_ENDIAN: bool;
    /// The first state. The last is the digest.
    const IV: &'static [Self::Scalar];
    /// More vectors hide each other's latency, until their states no longer fit the registers.
    const INTERLEAVE: Interleave;
    /// Whether a core's SHA extensions compute it.
    const IS_SHA256: bool = false;
    /// The bytes of its digest.
    const DIGEST_BYTES: usize = Self::IV.len() * Self::Scalar::BYTES;
    /// Those of a block.
    const BLOCK_BYTES: usize = 16 * Self::Scalar::BYTES;

    /// `state` is as long as [`IV`](Self::IV).
    fn compress<W: Word<Scalar = Self::Scalar>>(state: &mut [W], block: &[W; 16]);

    /// The same, unrolled as far as pays, so that constant input and unused output fold away.
    #[inline(always)]
    fn compress_unrolled<W: Word<Scalar = Self::Scalar>>(state: &mut [W], block: &[W; 16]) {
        Self::compress(state, block);
    }

    /// The same for a core whose next block waits for this one's result.
    #[inline(always)]
    fn compress_chained<W: Word<Scalar = Self::Scalar>>(state: &mut [W], block: &[W; 16]) {
        Self::compress(state, block);
    }

    /// What is worth working out once of a `block` that comes again and again, if anything is.
    #[inline(always)]
    fn schedule<W: Word<Scalar = Self::Scalar>>(_block: &[W; 16]) -> Option<Vec<W>> {
        None
    }

    /// Compresses the block that has this [`schedule`](Self::schedule).
    fn compress_scheduled<W: Word<Scalar = Self::Scalar>>(_state: &mut [W], _schedule: &[W]) {
        unreachable!("it has no schedules")
    }

    /// [`compress`](Self::compress) when traced, for a block that is mostly padding.
    fn compress_sparse<W: Word<Scalar = Self::Scalar>>(state: &mut [W], block: &[W; 16]) {
        Self::compress(state, block);
    }

    /// Appends the hash to a kernel: the type `word`, its sizes, `reset` and `compress`.
    fn traced(source: Source, style: Style) -> Source {
        let words = Self::IV.len();
        let tracer = Tracer::begin();
        tracer.store("state", &Self::IV.iter().map(|&iv| Word::splat(iv)).collect::<Vec<_>>());
        let reset = tracer.function("reset", "word *state");

        let tracer = Tracer::begin_in(style);
        let mut state = tracer.load_many("state", words);
        Self::compress(&mut state, &tracer.load("block"));
        tracer.store("state", &state);
        source
            .define("WORD_BYTES", Self::Scalar::BYTES)
            .define("DIGEST_WORDS", words)
            .define("IS_BIG_ENDIAN", u8::from(Self::BIG_ENDIAN))
            .code(&format!("typedef u{} word;\n", Self::Scalar::BITS))
            .code(&reset)
            .code(&tracer.function("compress", "word *state, const word *block"))
    }
}

/// Each unrolled body is slow to build, so SSE2 and scalar code go without.
pub const fn is_worth_unrolling<V: Vector>() -> bool {
    size_of::<V>() / V::INTERLEAVE >= 32
}

/// The first states of SHA-224 and SHA-384 (FIPS 180-4). The former's is the low halves.
#[rustfmt::skip]
pub const SHORTER_IV: [u64; 8] = [
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
];

/// The C function `name(state, block)` that does what `compress` does.
pub fn traced_compression<H: BlockHash>(name: &str, compress: Compress<H::Scalar>) -> String {
    let (tracer, bits) = (Tracer::begin(), H::Scalar::BITS);
    let mut state = tracer.load_many("state", H::IV.len());
    compress(&mut state, &tracer.load("block"));
    tracer.store("state", &state);
    tracer.function(name, &format!("u{bits} *state, const u{bits} *block"))
}

type Compress<S> = fn(&mut [Trace<S>], &[Trace<S>; 16]);
