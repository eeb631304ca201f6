//! DES on SIMD lanes. Guesses that fill a pass are sliced once for all salts. The rest share passes,
//! in which each slice has its own salt.

mod pass;

use super::cipher::CRYPT;
use super::sieve::sieve;
use super::{Cipher, Form, encryptions, pack, rounds};
pub use pass::sliced;
use pass::{Pass, Salting, Schedule};
use saltmine_core::kdf::des::{ENCRYPTIONS, tripcode};
use saltmine_core::{Batch, Column, Cube, Hit};
use saltmine_devices::{Cpu, Result, Stop, Timed};
use saltmine_lanes::{Interleave, Job, Vector};
use saltmine_search::{Searcher, on_cpu};
use std::cell::Cell;
use std::ops::Range;

/// With more cubes, looking each digest up is faster.
const MOST_CUBES: usize = 64;

pub fn searcher(cipher: &'static Cipher, cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest::<Passes<'_>>();
    on_cpu(
        simd,
        move |_| width,
        move |batch, stop| {
            simd.run(Passes {
                cipher,
                batch,
                encryptions: encryptions(&batch.salts[0].setting),
                stop,
            })
        },
    )
}

/// Packs guesses into numbers. A hash is so short that heads and tails are each packed once.
#[derive(Default)]
struct Packer {
    /// Which tails are packed, and at which offset.
    source: Option<(*const Column, usize)>,
    tails: Vec<u64>,
    passwords: Vec<u64>,
}

impl Packer {
    fn pack(&mut self, batch: &Batch<'_>, range: Range<usize>) -> &[u64] {
        self.passwords.clear();
        for run in batch.guesses.runs(range) {
            let (tails, offset) = (&*run.block.tails, run.block.heads.width());
            if self.source.replace((tails, offset)) != Some((tails, offset)) {
                self.tails = (0..tails.count()).map(|row| pack(tails.row(row), offset)).collect();
            }
            for (_, head, rows) in run.heads() {
                let head = pack(head, 0);
                self.passwords.extend(self.tails[rows].iter().map(|tail| head | tail));
            }
        }
        &self.passwords
    }
}

/// The halves of each slice's password, then their complements, and the rounds' views of them.
struct Keys<'a, V> {
    bits: &'a [Cell<[V; 32]>; 4],
    schedule: Schedule<'a, V>,
}

impl<V: Vector<Scalar = u32>> Keys<'_, V> {
    fn load(&self, passwords: &[u64]) {
        self.bits[0].set(sliced(passwords, |low| low as u32));
        self.bits[1].set(sliced(passwords, |high| (high >> 32) as u32));
        if !V::HAS_LUT3 {
            V::outlined(
                #[inline(always)]
                || {
                    for half in 0..2 {
                        let [plain, inverted] =
                            [half, half + 2].map(|half| self.bits[half].as_array_of_cells());
                        for bit in 0..32 {
                            inverted[bit].set(!plain[bit].get());
                        }
                    }
                },
            );
        }
    }
}

/// All passes of a batch.
struct Passes<'a> {
    cipher: &'a Cipher,
    batch: &'a Batch<'a>,
    encryptions: u32,
    stop: &'a Stop,
}

impl Job for Passes<'_> {
    type Scalar = u32;
    type Output = Result<Vec<Hit>>;
    const INTERLEAVE: Interleave = Interleave { avx512: (1, 2), avx2: 1, sse2: 1, neon: 2 };

    fn run<V: Vector<Scalar = u32>>(self) -> Self::Output {
        let (Range { start, end }, slices) = (self.batch.range.clone(), 32 * V::LANES);
        let middle = if self.batch.paired { start } else { end - (end - start) % slices };
        let (bits, mut hits) = (&[(); 4].map(|()| Cell::new([V::zero(); 32])), Vec::new());
        let view = |round: [u8; 48]| {
            std::array::from_fn(|place| {
                let bit = usize::from(round[place])
                    + 64 * usize::from(rounds::is_inverted(place, V::HAS_LUT3));
                &bits[bit / 32].as_array_of_cells()[bit % 32]
            })
        };
        let keys = &Keys { bits, schedule: self.cipher.schedule.map(view) };
        self.search_whole_passes(keys, start..middle, &mut hits)?;
        self.search_mixed(keys, middle..end, &mut hits)?;
        Ok(hits)
    }
}

impl Passes<'_> {
    fn salt_at(&self, place: usize) -> u32 {
        super::salt(&self.batch.salts[place].setting)
    }

    fn search_whole_passes<V: Vector<Scalar = u32>>(
        &self,
        keys: &Keys<'_, V>,
        range: Range<usize>,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let salts = self.batch.salts.iter().filter(|_| !range.is_empty());
        let sieves = Vec::from_iter(salts.map(|salt| sieve(salt, self.cipher.form, MOST_CUBES)));
        let (mut packer, slices) = (Packer::default(), 32 * V::LANES);
        for first in range.step_by(slices) {
            let passwords = packer.pack(self.batch, first..first + slices);
            keys.load(passwords);
            // A tripcode's neighbours mostly begin alike, and then have one salt.
            let is_tripcode = self.cipher.form == Form::Tripcode;
            let differences =
                || passwords.iter().fold(0, |bits, other| bits | other ^ passwords[0]);
            let own = (is_tripcode && differences() & 0xff_ffff != 0)
                .then(|| sliced(passwords, tripcode_salt));
            for (salt, sieve) in sieves.iter().enumerate() {
                let shared = &rounds::sources(if is_tripcode {
                    tripcode_salt(passwords[0])
                } else {
                    self.salt_at(salt)
                });
                let inputs =
                    (&keys.schedule, own.as_ref().map_or(Salting::Shared(shared), Salting::Sliced));
                let mut pass = Pass::new(self.cipher, inputs, self.encryptions, self.stop)?;
                pass.finish(sieve, |slice, key| {
                    let is_hit = self.batch.salts[salt].filter.passes(key);
                    hits.extend(is_hit.then_some(Hit { salt, guess: first + slice }));
                });
            }
        }
        Ok(())
    }

    fn search_mixed<V: Vector<Scalar = u32>>(
        &self,
        keys: &Keys<'_, V>,
        range: Range<usize>,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let (mut packer, slices) = (Packer::default(), 32 * V::LANES);
        let packed = packer.pack(self.batch, range.clone());
        let mut pairs = (range.clone())
            .flat_map(|guess| self.batch.salts_of(guess).map(move |salt| Hit { salt, guess }));
        let [mut passwords, mut salts] = [(); 2].map(|()| vec![0; slices]);
        loop {
            let places = Vec::from_iter(pairs.by_ref().take(slices));
            if places.is_empty() {
                return Ok(());
            }
            for (slice, place) in places.iter().enumerate() {
                passwords[slice] = packed[place.guess - range.start];
                salts[slice] = self.salt_at(place.salt).into();
            }
            keys.load(&passwords);
            let salts = match self.cipher.form {
                Form::Tripcode => sliced(&passwords, tripcode_salt),
                _ => sliced(&salts, |salt| salt as u32),
            };
            let inputs = (&keys.schedule, Salting::Sliced(&salts));
            let mut pass = Pass::new(self.cipher, inputs, self.encryptions, self.stop)?;
            pass.finish(&[Cube::default()], |slice, key| {
                hits.extend(
                    places.get(slice).filter(|at| self.batch.salts[at.salt].filter.passes(key)),
                );
            });
        }
    }
}

fn tripcode_salt(password: u64) -> u32 {
    tripcode::salt_of(&password.to_le_bytes())
}

impl Timed for Passes<'_> {
    fn sample<V: Vector<Scalar = u32>>() -> usize {
        let zero = Cell::new(V::zero());
        let inputs = (&[[&zero; 48]; 16], Salting::Shared(&rounds::sources(0)));
        std::hint::black_box(
            Pass::new(std::hint::black_box(&CRYPT), inputs, ENCRYPTIONS, &Stop::default()).is_ok(),
        );
        32 * V::LANES
    }
}
