//! SunMD5 on SIMD lanes. In each round a wave's hashes are sorted by their coins.

use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::sunmd5::{SPEECH, SunMd5, toss};
use saltmine_core::{Pair, key_of};
use saltmine_devices::{Cpu, Stop, Timed};
use saltmine_digests::{BlockHash, Md5, compress_blocks, plain};
use saltmine_lanes::{Interleave, Job, Vector};
use saltmine_search::{Searcher, on_cpu_in_waves};

/// So many vectors of hashes leave few lanes idle in each round's last.
const VECTORS: usize = 4;

pub fn searcher(cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Round<'_>>();
    let keys_of = move |wave: &[Pair<'_>], stop: &Stop| {
        let start = |pair: &Pair<'_>| {
            let message =
                Vec::from_iter(pair.password().chain(pair.setting().salt.iter().copied()));
            *Function::Md5.digest(&message).first_chunk().expect("16 bytes")
        };
        let mut digests = Vec::from_iter(wave.iter().map(start));
        for round in 0..SunMd5::of(wave[0].setting().kdf).rounds {
            stop.check()?;
            let (heads, tails) = digests.iter_mut().partition(|digest| toss(digest, round));
            for (speech, digests) in [(SPEECH, heads), (b"", tails)] {
                simd.run(Round { words: &message(speech, round), digests });
            }
        }
        Ok(digests.iter().map(|digest| key_of(digest)).collect())
    };
    on_cpu_in_waves(simd, move |_| VECTORS * width, keys_of)
}

/// A round's padded message, with zeros for the digest.
fn message(speech: &[u8], round: u32) -> Vec<u32> {
    let mut bytes = [&[0; 16], speech, round.to_string().as_bytes(), &[0x80]].concat();
    let bits = 8 * (bytes.len() as u64 - 1);
    bytes.resize((bytes.len() + 8).next_multiple_of(64) - 8, 0);
    bytes.extend(bits.to_le_bytes());
    plain::words::<Md5>(&bytes).collect()
}

/// Takes each of some digests through one message.
struct Round<'a> {
    words: &'a [u32],
    digests: Vec<&'a mut [u8; 16]>,
}

impl Job for Round<'_> {
    type Scalar = u32;
    type Output = ();
    const INTERLEAVE: Interleave = Md5::INTERLEAVE;

    fn run<V: Vector<Scalar = u32>>(mut self) {
        for digests in self.digests.chunks_mut(V::LANES) {
            let mut rows = [[0; 64]; 4];
            for (lane, digest) in digests.iter().enumerate() {
                rows.iter_mut()
                    .zip(plain::words::<Md5>(*digest))
                    .for_each(|(row, word)| row[lane] = word);
            }
            V::outlined(
                #[inline(always)]
                || {
                    let (mut state, mut block) = ([V::zero(); 4], [V::zero(); 16]);
                    for (word, &first) in state.iter_mut().zip(Md5::IV) {
                        *word = V::splat(first);
                    }
                    for (number, words) in self.words.chunks(16).enumerate() {
                        for (i, word) in block.iter_mut().enumerate() {
                            *word = if number == 0 && i < 4 {
                                V::load(&rows[i])
                            } else {
                                V::splat(words[i])
                            };
                        }
                        compress_blocks::<Md5, V>(&mut state, &block);
                    }
                    for (word, row) in state.iter().zip(&mut rows) {
                        word.store(row);
                    }
                },
            );
            for (lane, digest) in digests.iter_mut().enumerate() {
                digest.copy_from_slice(
                    rows.each_ref().map(|row| row[lane].to_le_bytes()).as_flattened(),
                );
            }
        }
    }
}

impl Timed for Round<'_> {
    fn sample<V: Vector<Scalar = u32>>() -> usize {
        let mut digest = [0; 16];
        Round { words: &[0; 16 * 200], digests: vec![&mut digest] }.run::<V>();
        std::hint::black_box(digest);
        V::LANES
    }
}
