//! The one place where a choice made at run time becomes a [`Vector`] type.

use crate::interleaved::Interleaved;
#[cfg(target_arch = "aarch64")]
use crate::neon;
use crate::row::PlainRow;
#[cfg(target_arch = "x86_64")]
use crate::x86;
use crate::{Row, RowJob, Scalar, Vector};
use std::fmt;
use std::num::Wrapping;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Scalar,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    /// SSE2 for all work but SHA-256.
    #[cfg(target_arch = "x86_64")]
    Sha,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl InstructionSet {
    /// All that this CPU has, the widest first.
    pub fn detect() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (has_avx2
                && is_x86_feature_detected!("avx512f")
                && is_x86_feature_detected!("avx512vl"))
            .then_some(Kind::Avx512),
            #[cfg(target_arch = "x86_64")]
            has_avx2.then_some(Kind::Avx2),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("sha") && is_x86_feature_detected!("ssse3"))
                .then_some(Kind::Sha),
            #[cfg(target_arch = "x86_64")]
            Some(Kind::Sse2),
            #[cfg(target_arch = "aarch64")]
            Some(Kind::Neon),
            Some(Kind::Scalar),
        ];
        kinds.into_iter().flatten().map(Self).collect()
    }

    /// The ways to run a job with this instruction set, given its `MAX_INTERLEAVE` and `IS_SHA256`.
    pub fn variants(self, max_interleave: usize, is_sha256: bool) -> impl Iterator<Item = Simd> {
        let (kind, most) = match (self.0, is_sha256) {
            #[cfg(target_arch = "x86_64")]
            (Kind::Sha, true) => (Kind::Sha, 1),
            #[cfg(target_arch = "x86_64")]
            (Kind::Sha, false) => (Kind::Sse2, max_interleave),
            (Kind::Scalar, _) => (Kind::Scalar, 1),
            (kind, _) => (kind, max_interleave),
        };
        (1..=most).map(move |interleave| Simd { set: Self(kind), interleave })
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}

/// Work that can run on any [`Vector`].
pub trait Job {
    /// The integer in each lane.
    type Scalar: Scalar;
    /// What the work yields.
    type Output;
    /// The most vectors worth interleaving, up to 4. Each count is compiled separately.
    const MAX_INTERLEAVE: usize;
    /// Whether its time goes into SHA-256, so that the word with instructions for that is compiled.
    const IS_SHA256: bool = false;

    /// Does the work. Its hot parts belong inside [`Vector::outlined`].
    fn run<V: Vector<Scalar = Self::Scalar>>(self) -> Self::Output;
}

/// An instruction set, and how many of its vectors to interleave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    set: InstructionSet,
    interleave: usize,
}

type Either<J, Narrow, Wide> = <<J as Job>::Scalar as Scalar>::Either<Narrow, Wide>;

impl Simd {
    /// Runs `job` on the vector type that this value stands for.
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.set.0 {
            Kind::Scalar => job.run::<Either<J, Wrapping<u32>, Wrapping<u64>>>(),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => self.interleave::<J, Either<J, neon::Neon32, neon::Neon64>>(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Sha if const { J::IS_SHA256 } => job.run::<Either<J, x86::Sha32, x86::Sse2x64>>(),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => {
                self.interleave::<J, Either<J, x86::Sse2x32, x86::Sse2x64>>(job)
            }
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => self.interleave::<J, Either<J, x86::Avx2x32, x86::Avx2x64>>(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => self.interleave::<J, Either<J, x86::Avx512x32, x86::Avx512x64>>(job),
        }
    }

    /// Runs `job` on this instruction set's rows, with [`hashes`](Self::hashes) as its `N`.
    pub fn run_rows<J: RowJob>(self, job: J) -> J::Output {
        match self.set.0 {
            Kind::Scalar => job.run::<PlainRow, 1>(),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => self.interleave_rows::<J, neon::Neon32>(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => self.interleave_rows::<J, x86::Sse2x32>(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => self.interleave_rows::<J, x86::Avx2Row>(job),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => self.interleave_rows::<J, x86::Avx512Row>(job),
        }
    }

    /// How many hashes a [`RowJob`] gets.
    pub fn hashes(self) -> usize {
        self.interleave
    }

    /// The same instruction set, interleaving no more than `most`, and at least one.
    pub fn at_most(self, most: usize) -> Self {
        Self { interleave: self.interleave.min(most).max(1), ..self }
    }

    fn interleave_rows<J: RowJob, R: Row>(self, job: J) -> J::Output {
        match self.interleave {
            4 if const { J::MAX_INTERLEAVE >= 4 } => job.run::<R, 4>(),
            3 if const { J::MAX_INTERLEAVE >= 3 } => job.run::<R, 3>(),
            2 if const { J::MAX_INTERLEAVE >= 2 } => job.run::<R, 2>(),
            _ => job.run::<R, 1>(),
        }
    }

    fn interleave<J: Job, V: Vector<Scalar = J::Scalar>>(self, job: J) -> J::Output {
        match self.interleave {
            4 if const { J::MAX_INTERLEAVE >= 4 } => job.run::<Interleaved<V, 4>>(),
            3 if const { J::MAX_INTERLEAVE >= 3 } => job.run::<Interleaved<V, 3>>(),
            2 if const { J::MAX_INTERLEAVE >= 2 } => job.run::<Interleaved<V, 2>>(),
            _ => job.run::<V>(),
        }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.set, self.interleave)
    }
}
