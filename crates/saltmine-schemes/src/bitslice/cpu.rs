//! DES on SIMD lanes: one hash in every bit of a vector, each with its own salt.

use super::{Cipher, DIGEST_BITS};
use crate::Setting;
use crate::primitives::des::{self, SALT_BITS};
use crate::search::{Batch, Hit, Searcher};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_lanes::{Job, Simd, Vector};

pub fn on_cpu(cipher: &'static Cipher, cpu: &Cpu) -> Box<dyn Searcher> {
    let simd = cpu.fastest(Sample(cipher));
    Box::new(CpuSearcher { cipher, simd, width: simd.run(Sample(cipher)) })
}

struct CpuSearcher {
    cipher: &'static Cipher,
    simd: Simd,
    width: usize,
}

impl Searcher for CpuSearcher {
    fn width(&self, _: &Setting) -> usize {
        self.width
    }

    fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        self.simd.run(Search { cipher: self.cipher, batch, stop })
    }

    fn variant(&self) -> String {
        self.simd.to_string()
    }
}

/// The hashes of one pass. Hash `i` lies in word `i % 32` of lane `i / 32`.
struct Slots<V> {
    /// The low and high halves of each password, and after `encrypt` of each digest.
    halves: [[V; 32]; 2],
    salts: [V; 32],
}

impl<V: Vector<Scalar = u32>> Slots<V> {
    const COUNT: usize = 32 * V::LANES;

    fn new() -> Self {
        Self { halves: [[V::zero(); 32]; 2], salts: [V::zero(); 32] }
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, password: u64, salt: u32) {
        self.halves[0][slot % 32].set_lane(slot / 32, password as u32);
        self.halves[1][slot % 32].set_lane(slot / 32, (password >> 32) as u32);
        self.salts[slot % 32].set_lane(slot / 32, salt);
    }

    #[inline(always)]
    fn digest(&self, slot: usize) -> u64 {
        let half = |half: usize| u64::from(self.halves[half][slot % 32].lane(slot / 32));
        half(0) | half(1) << 32
    }

    fn encrypt(&mut self, cipher: &Cipher) {
        V::outlined(
            #[inline(always)]
            || {
                let [low, high] = &mut self.halves;
                for words in [low, high, &mut self.salts] {
                    des::transpose(words);
                }
                let password: &[V; 64] = self.halves.as_flattened().try_into().expect("2 × 32");
                let salt = self.salts.first_chunk::<SALT_BITS>().expect("32 words");
                // Each round's key bits, found once: an index would be scaled at every use.
                let keys = cipher.schedule.map(|bits| bits.map(|bit| &password[usize::from(bit)]));
                let (mut left, mut right) = (&mut [V::zero(); 32], &mut [V::zero(); 32]);
                let bit = |i: usize| V::splat((cipher.first_block >> i & 1).wrapping_neg() as u32);
                for i in 0..32 {
                    (left[i], right[i]) = (bit(i), bit(32 + i));
                }
                for _ in 0..cipher.encryptions {
                    // One round's code, not sixteen: those would not fit the instruction cache.
                    for key in &keys {
                        round(left, right, key, salt);
                        (left, right) = (right, left);
                    }
                    (left, right) = (right, left);
                }
                for (word, bit) in self.halves.as_flattened_mut().iter_mut().zip(DIGEST_BITS) {
                    *word = [&left, &right][usize::from(bit / 32)][usize::from(bit % 32)];
                }
                for words in &mut self.halves {
                    des::transpose(words);
                }
            },
        );
    }
}

#[inline(always)]
fn round<V: Vector>(left: &mut [V; 32], right: &[V; 32], key: &[&V; 48], salt: &[V; SALT_BITS]) {
    V::outlined(
        #[inline(always)]
        || {
            des::round(
                left,
                right,
                #[inline(always)]
                |i| *key[i],
                salt,
            )
        },
    );
}

/// The bytes that count of a password's part that begins at `offset`, each in its place.
#[inline]
fn pack(part: &[u8], offset: usize) -> u64 {
    part.iter().zip(offset..8).map(|(&byte, place)| u64::from(byte) << (8 * place)).sum()
}

struct Search<'a> {
    cipher: &'a Cipher,
    batch: &'a Batch<'a>,
    stop: &'a Stop,
}

impl Job for Search<'_> {
    type Scalar = u32;
    type Output = Result<Vec<Hit>>;
    const MAX_INTERLEAVE: usize = 1;

    fn run<V: Vector<Scalar = u32>>(self) -> Self::Output {
        let mut hits = Vec::new();
        let mut compute = |slots: &mut Slots<V>, places: &mut Vec<Hit>| {
            slots.encrypt(self.cipher);
            for (slot, place) in places.drain(..).enumerate() {
                if self.batch.salts[place.salt].wants(slots.digest(slot)) {
                    hits.push(place);
                }
            }
            self.stop.check()
        };
        let (mut slots, mut places) = (Slots::<V>::new(), Vec::with_capacity(Slots::<V>::COUNT));
        // A hash takes only about 150 cycles, so heads and tails are each packed once.
        for run in self.batch.guesses.runs(self.batch.range.clone()) {
            let (tails, offset) = (&run.block.tails, run.block.heads.width());
            let tails: Vec<u64> =
                (0..tails.count()).map(|row| pack(tails.row(row), offset)).collect();
            for (first_guess, head, rows) in run.heads() {
                let head = pack(head, 0);
                for (guess, tail) in (first_guess..).zip(&tails[rows]) {
                    for salt in self.batch.salts_of(guess) {
                        let value = self.batch.salts[salt].setting.parameters[0];
                        slots.set(places.len(), head | tail, value);
                        places.push(Hit { salt, guess });
                        if places.len() == Slots::<V>::COUNT {
                            compute(&mut slots, &mut places)?;
                        }
                    }
                }
            }
        }
        if !places.is_empty() {
            compute(&mut slots, &mut places)?;
        }
        Ok(hits)
    }
}

/// One pass over nothing, to time a variant by. Returns its hashes.
#[derive(Clone, Copy)]
struct Sample(&'static Cipher);

impl Job for Sample {
    type Scalar = u32;
    type Output = usize;
    const MAX_INTERLEAVE: usize = 1;

    fn run<V: Vector<Scalar = u32>>(self) -> usize {
        std::hint::black_box(&mut Slots::<V>::new()).encrypt(self.0);
        Slots::<V>::COUNT
    }
}
