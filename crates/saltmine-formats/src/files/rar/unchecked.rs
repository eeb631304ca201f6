//! A password of RAR5 whose check value is absent or damaged. It must decrypt a header or a file.

use super::rar5::RAR5;
use super::{Unpacked, v5};
use crate::files::common::data::{CONVINCING_BYTES, Data, Decrypting, for_each_piece};
use crate::files::common::{Fault, content};
use crate::kdf::digest::Function::Sha256;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{Hash, Setting};
use rars::codec::rar50::{DecodedChunk, Unpack50Decoder};
use saltmine_core::Lock;
use saltmine_core::cipher::{Cipher, Keyed};
use std::io::{self, Read, Write};

/// The key for a file's checksum comes so many iterations after the cipher's.
const CHECKSUM_ROUNDS: u32 = 16;

#[derive(Clone)]
pub struct Encryption {
    pub cost: u8,
    pub salt: Vec<u8>,
    pub iv: Vec<u8>,
    /// Whether the file's checksum is keyed too.
    pub hides_checksum: bool,
}

/// What a file's header says of its content.
#[derive(Clone)]
pub struct Facts {
    pub size: u64,
    /// Its CRC-32 or its BLAKE2sp.
    pub checksum: Vec<u8>,
    pub compression: u64,
}

impl Facts {
    pub fn is_stored(&self) -> bool {
        self.compression >> 7 & 7 == 0
    }

    /// Whether it can be checked without the files before it.
    pub fn stands_alone(&self) -> bool {
        self.compression & 0x40 == 0 && self.size > 0 && !self.checksum.is_empty()
    }
}

struct Unchecked {
    encryption: Encryption,
    data: Data,
    /// There are none for a header.
    facts: Option<Facts>,
}

impl Encryption {
    fn setting(&self, more_rounds: u32) -> Setting {
        Setting::new(Pbkdf2::new(Sha256, (1 << self.cost) + more_rounds, 32), self.salt.clone())
    }

    pub fn into_hash(self, data: Data, facts: Option<Facts>) -> Result<Hash, Fault> {
        if self.cost > 24 {
            return Err(Fault::Damaged("count of iterations"));
        } else if data.length() < 16 {
            return Err(Fault::CutShort);
        }
        // Every guess gets as far as a stored file's checksum.
        let needs_both = self.hides_checksum && facts.as_ref().is_some_and(Facts::is_stored);
        let settings = [self.setting(0)]
            .into_iter()
            .chain(needs_both.then(|| self.setting(CHECKSUM_ROUNDS)))
            .collect();
        content::keyed(&RAR5, settings, Unchecked { encryption: self, data, facts })
    }
}

impl Unchecked {
    fn unpacks(&self, facts: &Facts, mut plain: impl Read, key: impl Fn() -> Vec<u8>) -> bool {
        let (mut crc, mut blake) = (crc32fast::Hasher::new(), blake2s_simd::blake2sp::State::new());
        let is_crc = facts.checksum.len() == 4;
        let mut sum =
            |bytes: &[u8]| if is_crc { crc.update(bytes) } else { _ = blake.update(bytes) };
        if facts.is_stored() {
            let _ = for_each_piece(plain.take(facts.size), &mut sum);
        } else {
            let (mut sink, size) = (Unpacked(0, sum), facts.size as usize);
            let (version, dictionary) =
                (facts.compression as u8 & 63, size.clamp(1 << 17, 2 * CONVINCING_BYTES as usize));
            let take = |chunk: DecodedChunk<'_>| match chunk {
                DecodedChunk::Bytes(bytes) => sink.write_all(bytes),
                DecodedChunk::Repeated { byte, len } => {
                    io::copy(&mut io::repeat(byte).take(len as u64), &mut sink).map(drop)
                }
            };
            let _ = Unpack50Decoder::new().decode_member_from_reader_with_dictionary_to_sink(
                &mut plain, version, size, dictionary, false, take,
            );
            if sink.0 != facts.size {
                return sink.0 > CONVINCING_BYTES;
            }
        }
        let mut found = if is_crc {
            crc.finalize().to_le_bytes().to_vec()
        } else {
            blake.finalize().as_bytes().into()
        };
        if self.encryption.hides_checksum {
            let mac = Sha256.hmac(&key(), &found);
            found.fill(0);
            mac.chunks(found.len()).for_each(|piece| saltmine_core::cipher::xor(&mut found, piece));
        }
        found == facts.checksum
    }
}

impl Lock for Unchecked {
    fn opens(&self, password: &[u8], keys: &[u8]) -> io::Result<bool> {
        let (cipher, iv) = (Cipher::Aes.keyed(&keys[..32]), &self.encryption.iv);
        let start = cipher.cbc(iv, self.data.first(16));
        let Some(facts) = &self.facts else {
            return Ok(v5::is_main(&start) && v5::begins(&cipher.cbc(iv, &self.data.start)));
        };
        // A compressed block begins with its flags, the XOR of its start, and a size of up to three bytes.
        let block_sum =
            start[..3 + usize::from(start[0] >> 3 & 3)].iter().fold(0, |sum, byte| sum ^ byte);
        if !facts.is_stored() && (block_sum != 0x5a || start[0] & 0x80 == 0) {
            return Ok(false);
        }
        let key = || {
            if keys.len() > 32 {
                keys[32..].into()
            } else {
                self.encryption.setting(CHECKSUM_ROUNDS).derive(password)
            }
        };
        self.data.judge(|sealed| {
            self.unpacks(facts, Decrypting::new(&cipher, Keyed::cbc, iv, sealed), key)
        })
    }

    fn identity(&self) -> Vec<u8> {
        self.data.identity()
    }
}
