//! The search for every scheme that encrypts a fixed block with DES, keyed by the password. A *slice*
//! is one hash's place among the bits of each word.

mod cpu;
mod formulas;
mod gpu;
mod sieve;

pub use formulas::{with_formulas, with_formulas_on};
pub use gpu::{programs, rule_program};

use crate::primitives::des::{self, tables};
use crate::search::{Batch, Searcher, Wrapped};
use crate::{Scheme, Setting};
use saltmine_devices::gpu::Gpu;
use saltmine_devices::{Cpu, Result};
use std::sync::Arc;

/// For each bit of the digest read as a little-endian number, the bit of the last block that the
/// final permutation puts there.
const DIGEST_BITS: [u8; 64] = {
    let mut bits = [0; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = des::inverse(tables::INITIAL_PERMUTATION)[i ^ 7] as u8;
        i += 1;
    }
    bits
};

/// A scheme whose digest begins with what its cipher gives.
pub trait Recipe: Scheme + 'static {
    const CIPHER: &Cipher;
}

/// Where the salt and the number of encryptions come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// One encryption, and no salt.
    Once,
    /// A setting's parameter is 12 bits of salt.
    Crypt,
    /// A setting's parameters are the encryptions and 24 bits of salt. A GPU folds long passwords.
    Extended,
    /// The password gives the salt, and the digest's first 6 bits are cleared.
    Tripcode,
}

/// The encryptions of [`Form::Crypt`] and [`Form::Tripcode`].
pub const ENCRYPTIONS: u32 = 25;

impl Form {
    const fn salt_bits(self) -> usize {
        match self {
            Self::Once => 0,
            Self::Crypt | Self::Tripcode => 12,
            Self::Extended => 24,
        }
    }

    /// The place of the salt among a setting's parameters.
    fn salt_parameter(self) -> usize {
        usize::from(self == Self::Extended)
    }

    fn encryptions(self, setting: &Setting) -> u32 {
        match self {
            Self::Once => 1,
            Self::Crypt | Self::Tripcode => ENCRYPTIONS,
            Self::Extended => setting.parameters[0],
        }
    }

    /// The bits of a digest's key that count.
    fn key_mask(self) -> u64 {
        if self == Self::Tripcode { !0xfc } else { !0 }
    }
}

/// What tells such schemes apart.
pub struct Cipher {
    form: Form,
    key_bytes: u8,
    /// The key schedule, as bits of the password read as a little-endian number.
    schedule: [[u8; 48]; 16],
    /// The first block after the initial permutation, its first bit lowest.
    first_block: u64,
}

impl Cipher {
    /// crypt's: a block of zeros, and a key from the low seven bits of 8 bytes.
    pub const fn of_crypt(form: Form) -> Self {
        Self::new(form, 8, [0; 8])
    }

    /// The key's 56 bits come from 7 whole bytes, or from the low bits of 8.
    pub const fn new(form: Form, key_bytes: u8, plaintext: [u8; 8]) -> Self {
        let (mut schedule, bits_a_byte) = (tables::KEY_SCHEDULE, 56 / key_bytes);
        let mut i = 0;
        while i < 16 * 48 {
            let with_parity = schedule[i / 48][i % 48] - 1;
            let bit = with_parity - with_parity / 8;
            schedule[i / 48][i % 48] = bit / bits_a_byte * 8 + bits_a_byte - 1 - bit % bits_a_byte;
            i += 1;
        }
        let (mut first_block, mut i) = (0, 0);
        while i < 64 {
            first_block |= (u64::from_le_bytes(plaintext) >> i & 1) << DIGEST_BITS[i];
            i += 1;
        }
        Self { form, key_bytes, schedule, first_block }
    }

    /// LM cuts two keys from a guess, and puts them in upper case.
    fn keys_a_guess(&self) -> usize {
        if self.form == Form::Once { 2 } else { 1 }
    }
}

/// The bytes that count of a password's part that begins at `offset`, each in its place.
#[inline]
fn pack(part: &[u8], offset: usize) -> u64 {
    part.iter().zip(offset..8).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum()
}

pub fn on_cpu(cipher: &'static Cipher, cpu: &Cpu) -> Box<dyn Searcher> {
    by_encryptions(cipher.form, cpu::searcher(cipher, cpu))
}

pub fn on_gpu<R: Recipe>(recipe: &'static R, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
    Ok(by_encryptions(R::CIPHER.form, gpu::searcher(recipe, gpu)?))
}

/// Slices move together, so `inner` gets only batches with salts, all of one number of encryptions.
fn by_encryptions(form: Form, inner: Box<dyn Searcher>) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch: &Batch<'_>, stop| {
        let (mut first, mut hits) = (0, Vec::new());
        let encryptions = |setting| form.encryptions(setting);
        for alike in batch.salts.chunk_by(|a, b| encryptions(&a.setting) == encryptions(&b.setting))
        {
            let found = inner.search(&batch.of_salts(first..first + alike.len()), stop)?;
            hits.extend(found.into_iter().map(|hit| hit.after_salts(first)));
            first += alike.len();
        }
        Ok(hits)
    }))
}
