//! The ciphers of locked files: block ciphers by RustCrypto, chosen at run time, and RC4.

pub mod rc4;

use aes::cipher::{Array, BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

/// A block cipher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each is the cipher of its name")]
pub enum Cipher {
    Aes,
    Blowfish,
    Camellia,
    Cast5,
    /// Single DES under 8 bytes of key, and triple under 16 or 24.
    Des,
    Idea,
    /// With as many effective bits as its key has.
    Rc2,
    Serpent,
    Twofish,
}

trait Blocks: Send + Sync {
    fn encrypt(&self, bytes: &mut [u8]);
    fn decrypt(&self, bytes: &mut [u8]);
}

impl<C: BlockCipherEncrypt + BlockCipherDecrypt + Send + Sync> Blocks for C {
    fn encrypt(&self, bytes: &mut [u8]) {
        self.encrypt_blocks(Array::slice_as_chunks_mut(bytes).0);
    }

    fn decrypt(&self, bytes: &mut [u8]) {
        self.decrypt_blocks(Array::slice_as_chunks_mut(bytes).0);
    }
}

fn boxed<C: Blocks + KeyInit + 'static>(key: &[u8]) -> Option<Box<dyn Blocks>> {
    Some(Box::new(C::new_from_slice(key).ok()?))
}

impl Cipher {
    /// The bytes of its block.
    pub const fn block_bytes(self) -> usize {
        match self {
            Self::Aes | Self::Camellia | Self::Serpent | Self::Twofish => 16,
            _ => 8,
        }
    }

    /// Whether it takes a key of so many `bytes`.
    pub fn takes(self, bytes: usize) -> bool {
        match self {
            Self::Aes | Self::Camellia | Self::Serpent | Self::Twofish => {
                [16, 24, 32].contains(&bytes)
            }
            Self::Des => [8, 16, 24].contains(&bytes),
            Self::Cast5 | Self::Idea => bytes == 16,
            Self::Blowfish | Self::Rc2 => (5..=56).contains(&bytes),
        }
    }

    /// The cipher under `key`, which it must [take](Self::takes).
    pub fn keyed(self, key: &[u8]) -> Keyed {
        let blocks = match (self, key.len()) {
            (Self::Aes, 16) => boxed::<aes::Aes128>(key),
            (Self::Aes, 24) => boxed::<aes::Aes192>(key),
            (Self::Aes, _) => boxed::<aes::Aes256>(key),
            (Self::Blowfish, _) => boxed::<blowfish::Blowfish>(key),
            (Self::Camellia, 16) => boxed::<camellia::Camellia128>(key),
            (Self::Camellia, 24) => boxed::<camellia::Camellia192>(key),
            (Self::Camellia, _) => boxed::<camellia::Camellia256>(key),
            (Self::Cast5, _) => boxed::<cast5::Cast5>(key),
            (Self::Des, 8) => boxed::<des::Des>(key),
            (Self::Des, 16) => boxed::<des::TdesEde2>(key),
            (Self::Des, _) => boxed::<des::TdesEde3>(key),
            (Self::Idea, _) => boxed::<idea::Idea>(key),
            (Self::Rc2, _) => boxed::<rc2::Rc2>(key),
            (Self::Serpent, _) => boxed::<serpent::Serpent>(key),
            (Self::Twofish, _) => boxed::<twofish::Twofish>(key),
        };
        Keyed {
            blocks: blocks.expect("a key of a checked length"),
            block_bytes: self.block_bytes(),
        }
    }
}

/// XORs as much of `bytes` as `mask` covers.
#[inline]
pub fn xor(bytes: &mut [u8], mask: &[u8]) {
    bytes.iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
}

/// A cipher under a key.
pub struct Keyed {
    blocks: Box<dyn Blocks>,
    /// The bytes of its block.
    pub block_bytes: usize,
}

impl Keyed {
    /// Encrypts each whole block by itself.
    pub fn encrypt(&self, bytes: &mut [u8]) {
        self.blocks.encrypt(bytes);
    }

    /// Its inverse.
    pub fn decrypt(&self, bytes: &mut [u8]) {
        self.blocks.decrypt(bytes);
    }

    /// The plain text of the whole blocks of `sealed`, in CBC.
    pub fn cbc(&self, iv: &[u8], sealed: &[u8]) -> Vec<u8> {
        let mut plain = sealed[..sealed.len() / self.block_bytes * self.block_bytes].to_vec();
        self.decrypt(&mut plain);
        if let Some((first, rest)) = plain.split_at_mut_checked(self.block_bytes) {
            xor(first, iv);
            xor(rest, sealed);
        }
        plain
    }

    /// The plain text of `sealed`, in CFB over whole blocks.
    pub fn cfb(&self, iv: &[u8], sealed: &[u8]) -> Vec<u8> {
        let mut plain = [iv, sealed].concat();
        plain.resize(sealed.len().next_multiple_of(self.block_bytes), 0);
        self.encrypt(&mut plain);
        plain.truncate(sealed.len());
        xor(&mut plain, sealed);
        plain
    }

    /// The same in CTR from the counter `first`, for blocks of 16 bytes.
    pub fn ctr(&self, first: u128, sealed: &[u8]) -> Vec<u8> {
        let counters =
            (0..sealed.len().div_ceil(16)).map(|i| first.wrapping_add(i as u128).to_be_bytes());
        let mut plain = Vec::from_iter(counters).into_flattened();
        self.encrypt(&mut plain);
        plain.truncate(sealed.len());
        xor(&mut plain, sealed);
        plain
    }

    /// The same in XTS, from the encrypted `tweak`, for whole blocks of 16 bytes.
    pub fn xts(&self, tweak: u128, sealed: &[u8]) -> Vec<u8> {
        let tweaks =
            std::iter::successors(Some(tweak), |last| Some(last << 1 ^ ((last >> 127) * 0x87)));
        let tweaks = Vec::from_iter(tweaks.take(sealed.len() / 16).map(u128::to_le_bytes));
        let mut plain = sealed.to_vec();
        xor(&mut plain, tweaks.as_flattened());
        self.decrypt(&mut plain);
        xor(&mut plain, tweaks.as_flattened());
        plain
    }
}
