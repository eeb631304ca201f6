//! The loop that md5crypt, sha-crypt and phpass share, which is nearly all of their work.
//!
//! Each round hashes the last digest with a password and a salt, arranged in one of eight
//! patterns. They differ in what goes into the first round.

mod cpu;
mod gpu;
mod lengths;
mod programs;
mod start;

use saltmine_core::Setting;
use saltmine_core::kdf::crypt::{Crypt, Kind};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result};
use saltmine_digests::{BlockHash, Md5, Sha256, Sha512, Text};
use saltmine_lanes::Word;
use saltmine_search::{FastPath, Searcher};
use std::marker::PhantomData;
use std::sync::Arc;

/// The patterns repeat after this many rounds.
const PERIOD: usize = 2 * 3 * 7;
const PATTERNS: usize = 8;

/// The kernels of a `family`.
pub fn fast_path(family: Crypt) -> Box<dyn FastPath> {
    match family.kind {
        Kind::Md5 | Kind::Apr1 | Kind::Aix | Kind::Phpass => {
            Box::new(Looping::<Md5>(family, PhantomData))
        }
        Kind::Sha256 | Kind::MySql => Box::new(Looping::<Sha256>(family, PhantomData)),
        Kind::Sha512 | Kind::Drupal => Box::new(Looping::<Sha512>(family, PhantomData)),
    }
}

struct Looping<H>(Crypt, PhantomData<H>);

impl<H: BlockHash> FastPath for Looping<H> {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher::<H>(self.0.kind, cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        gpu::searcher::<H>(self.0, gpu)
    }

    fn variants(&self, _: &Info) -> Vec<Source> {
        programs::variants::<H>(self.0.kind)
    }

    fn programs(&self, _: &Info, password_length: usize) -> Vec<(&'static str, Source)> {
        programs::examples::<H>(self.0.kind, password_length)
    }
}

/// The ways in which rounds differ. With none, each hashes the digest and then the password.
fn pattern_bits(kind: Kind) -> usize {
    if kind.has_even_rounds() { 0 } else { DIGEST_LAST | WITH_SALT | SECOND_PASSWORD }
}

fn rounds(setting: &Setting) -> usize {
    Crypt::of(setting.kdf).rounds as usize
}

/// The lengths that decide where each byte of a round's message lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    password: usize,
    salt: usize,
}

/// What a round hashes.
struct Inputs<H, W> {
    digest: Text<H, W>,
    password: Text<H, W>,
    salt: Text<H, W>,
}

const DIGEST_LAST: usize = 1;
const WITH_SALT: usize = 2;
const SECOND_PASSWORD: usize = 4;

/// `state.h` has the same function.
#[inline(always)]
fn pattern(round: usize) -> usize {
    usize::from(!round.is_multiple_of(2)) * DIGEST_LAST
        + usize::from(!round.is_multiple_of(3)) * WITH_SALT
        + usize::from(!round.is_multiple_of(7)) * SECOND_PASSWORD
}

impl<H: BlockHash, W: Word<Scalar = H::Scalar>> Inputs<H, W> {
    /// A pattern's padded message, and the byte at which the digest begins in it.
    #[inline(always)]
    fn message(&self, pattern: usize) -> (Vec<W>, usize) {
        let digest_last = pattern & DIGEST_LAST != 0;
        let mut text = Text::new(Vec::with_capacity(18), 0);
        for (part, is_present) in [
            (if digest_last { &self.password } else { &self.digest }, true),
            (&self.salt, pattern & WITH_SALT != 0),
            (&self.password, pattern & SECOND_PASSWORD != 0),
            (if digest_last { &self.digest } else { &self.password }, true),
        ] {
            if is_present {
                text.push(part);
            }
        }
        let digest_at = if digest_last { text.length - H::DIGEST_BYTES } else { 0 };
        (text.padded(0), digest_at)
    }
}
