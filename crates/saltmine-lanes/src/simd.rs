//! The one place where a choice made at run time becomes a [`Vector`] type.

use crate::interleaved::Interleaved;
#[cfg(target_arch = "aarch64")]
use crate::neon;
#[cfg(target_arch = "x86_64")]
use crate::x86;
use crate::{RowJob, Scalar, Vector};
use std::fmt;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet(Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
    Scalar,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_arch = "x86_64")]
    Sse2,
    /// SSE2 or NEON for all work but SHA-256.
    #[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
    Sha,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// How many vectors a job interleaves in each instruction set, from 1 to 6.
///
/// Each count is compiled separately, so x86 gets only those that were measured to be fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interleave {
    /// The fewest and the most with AVX-512. A core whose units are wide and slow, such as Zen 5, wants more.
    pub avx512: (usize, usize),
    /// With AVX2.
    pub avx2: usize,
    /// With SSE2.
    pub sse2: usize,
    /// The most with NEON. Arm's cores differ so much that all counts up to it are compiled.
    pub neon: usize,
}

impl Interleave {
    /// The same count in every instruction set.
    pub const fn always(count: usize) -> Self {
        Self { avx512: (count, count), avx2: count, sse2: count, neon: count }
    }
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
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("sha2").then_some(Kind::Sha),
            #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
            Some(Kind::Scalar),
        ];
        kinds.into_iter().flatten().map(Self).collect()
    }

    /// The ways to run `J` with this instruction set.
    pub fn variants<J: Job>(self) -> Vec<Simd> {
        let (kind, counts) = match self.0 {
            #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
            Kind::Scalar => (Kind::Scalar, vec![1]),
            #[cfg(any(target_arch = "aarch64", target_arch = "x86_64"))]
            Kind::Sha if J::IS_SHA256 => (Kind::Sha, vec![1]),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon | Kind::Sha => (Kind::Neon, Vec::from_iter(1..=J::INTERLEAVE.neon)),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => (Kind::Sse2, vec![J::INTERLEAVE.sse2]),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => (Kind::Avx2, vec![J::INTERLEAVE.avx2]),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => {
                (Kind::Avx512, Vec::from_iter(J::INTERLEAVE.avx512.0..=J::INTERLEAVE.avx512.1))
            }
        };
        counts.into_iter().map(|interleave| Simd { set: Self(kind), interleave }).collect()
    }

    /// The same, for a job on rows.
    pub fn row_variants<J: RowJob>(self) -> Vec<Simd> {
        let (kind, most) = match self.0 {
            #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
            Kind::Scalar => (Kind::Scalar, 1),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon | Kind::Sha => (Kind::Neon, J::MOST_HASHES.neon),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => (Kind::Sse2, J::MOST_HASHES.sse2),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => (Kind::Avx2, J::MOST_HASHES.avx2),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => (Kind::Avx512, J::MOST_HASHES.avx512.1),
        };
        (1..=most).map(|interleave| Simd { set: Self(kind), interleave }).collect()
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
    /// How many vectors it takes at once.
    const INTERLEAVE: Interleave;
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

/// Runs a job on so many vectors. Only the counts `$n` that meet the constant condition are compiled.
macro_rules! interleaved {
    ($job:ident, $count:expr, $vector:ty, |$n:ident| $is_compiled:expr) => {
        interleaved!($job, $count, $vector, |$n| $is_compiled, 6 5 4 3 2)
    };
    ($job:ident, $count:expr, $vector:ty, |$n:ident| $is_compiled:expr, $($many:literal)*) => {
        match $count {
            $($many if const { let $n = $many; $is_compiled } => $job.run::<Interleaved<$vector, $many>>(),)*
            1 if const { let $n = 1; $is_compiled } => $job.run::<$vector>(),
            _ => unreachable!("a variant of another job"),
        }
    };
}

/// Runs a job on rows with so many hashes, up to the constant `$most`.
macro_rules! in_rows {
    ($job:ident, $count:expr, $most:expr, $row:ty) => {
        match $count {
            6 if const { $most >= 6 } => $job.run::<$row, 6>(),
            5 if const { $most >= 5 } => $job.run::<$row, 5>(),
            4 if const { $most >= 4 } => $job.run::<$row, 4>(),
            3 if const { $most >= 3 } => $job.run::<$row, 3>(),
            2 if const { $most >= 2 } => $job.run::<$row, 2>(),
            _ => $job.run::<$row, 1>(),
        }
    };
}

impl Simd {
    /// Runs `job` on the vector type that this value stands for, which is one of its
    /// [`variants`](InstructionSet::variants).
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.set.0 {
            #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
            Kind::Scalar => {
                job.run::<Either<J, std::num::Wrapping<u32>, std::num::Wrapping<u64>>>()
            }
            #[cfg(target_arch = "aarch64")]
            Kind::Sha if const { J::IS_SHA256 } => {
                job.run::<Either<J, neon::Sha32, neon::Neon64>>()
            }
            #[cfg(target_arch = "aarch64")]
            Kind::Neon | Kind::Sha => interleaved!(
                job, self.interleave, Either<J, neon::Neon32, neon::Neon64>,
                |count| count <= J::INTERLEAVE.neon
            ),
            #[cfg(target_arch = "x86_64")]
            Kind::Sha if const { J::IS_SHA256 } => job.run::<Either<J, x86::Sha32, x86::Sse2x64>>(),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => interleaved!(
                job, self.interleave, Either<J, x86::Sse2x32, x86::Sse2x64>,
                |count| count == J::INTERLEAVE.sse2
            ),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => interleaved!(
                job, self.interleave, Either<J, x86::Avx2x32, x86::Avx2x64>,
                |count| count == J::INTERLEAVE.avx2
            ),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => interleaved!(
                job, self.interleave, Either<J, x86::Avx512x32, x86::Avx512x64>,
                |count| J::INTERLEAVE.avx512.0 <= count && count <= J::INTERLEAVE.avx512.1
            ),
        }
    }

    /// Runs `job` on this instruction set's rows, with [`hashes`](Self::hashes) as its `N`.
    pub fn run_rows<J: RowJob>(self, job: J) -> J::Output {
        let count = self.interleave;
        match self.set.0 {
            #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
            Kind::Scalar => in_rows!(job, count, 1, crate::row::PlainRow),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon | Kind::Sha => in_rows!(job, count, J::MOST_HASHES.neon, neon::Neon32),
            #[cfg(target_arch = "x86_64")]
            Kind::Sse2 | Kind::Sha => in_rows!(job, count, J::MOST_HASHES.sse2, x86::Sse2x32),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 => in_rows!(job, count, J::MOST_HASHES.avx2, x86::Avx2Row),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 => in_rows!(job, count, J::MOST_HASHES.avx512.1, x86::Avx512Row),
        }
    }

    /// How many hashes a [`RowJob`] gets.
    pub fn hashes(self) -> usize {
        self.interleave
    }

    /// The same instruction set for a [`RowJob`] of no more than `most` hashes, and at least one.
    pub fn at_most(self, most: usize) -> Self {
        Self { interleave: self.interleave.min(most).max(1), ..self }
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.set, self.interleave)
    }
}
