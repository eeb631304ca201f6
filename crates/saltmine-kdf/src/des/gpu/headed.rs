//! The kernel whose slices share a head. `headed.h` is the other side.
#![expect(unsafe_code)]

use super::SLICES;
use super::programs::{self, Shape};
use crate::des::sieve::sieve;
use crate::des::{Cipher, Form, encryptions, pack};
use saltmine_core::Setting;
use saltmine_core::kdf::des::Des;
use saltmine_core::{Batch, Block, Column, Cube, Guesses, Hit, Salt};
use saltmine_devices::gpu::{Argument, Gpu};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Paced, Upload};
use saltmine_search::plant;
use std::num::Wrapping;
use std::sync::Arc;

/// Two warps for each scheduler, which share their instruction fetches by keeping in step.
const GROUP: usize = 256;
/// With more cubes, looking each digest up is faster.
const MOST_CUBES: usize = 8;

pub struct Headed {
    gpu: Arc<Gpu>,
    paced: Paced,
    shape: Shape,
    form: Form,
}

/// Appends the 32 rows that the bits of `values` make.
fn add_rows(table: &mut Vec<u32>, values: impl Iterator<Item = u32>) {
    let mut columns: Vec<[Wrapping<u32>; SLICES]> = Vec::new();
    for (slice, value) in values.enumerate() {
        columns.resize(slice / SLICES + 1, Default::default());
        columns[slice / SLICES][slice % SLICES].0 = value;
    }
    columns.iter_mut().for_each(crate::des::rounds::transpose);
    table.extend((0..32).flat_map(|bit| columns.iter().map(move |column| column[bit].0)));
}

pub fn packed_tails(block: &Block) -> impl Iterator<Item = u64> + Clone {
    (0..block.tails.count()).map(|row| pack(block.tails.row(row), block.heads.width()))
}

impl Headed {
    /// Compiles the kernel, and proves it on a planted password.
    pub fn new(family: Des, gpu: &Arc<Gpu>, shape: Shape) -> Result<Self> {
        let cipher = Cipher::of(family);
        let paced = Paced::new(gpu, &programs::headed(cipher, &gpu.info, shape), "des_search")?;

        let headed = Self { gpu: gpu.clone(), paced, shape, form: cipher.form };

        let rng = &mut fastrand::Rng::with_seed(1);
        let mut column = |width: usize, count: u8| {
            let mut column = Column::new(width);
            for row in 0..count {
                let rest = std::iter::repeat_with(|| rng.u8(b'$'..=b'['));
                column.push(&Vec::from_iter([b'$' + row].into_iter().chain(rest).take(width)));
            }
            column
        };
        let (heads, tails) = match shape.varying {
            [0, 0] => (column(7, 2), column(0, 1)),
            [first, end] => (column(first, 1), column(end - first, 40)),
        };
        let (mut guesses, count) = (Guesses::default(), heads.count() * tails.count());
        guesses.push(Block { heads, tails: tails.into(), range: 0..count });
        let setting = Setting::new(family.with_salt(shape.salt.unwrap_or(family.salt())), b"");
        let digest = setting.derive(&guesses.get(count - 1));
        let salts = &[&Salt::new(setting, &[digest])];
        let batch = Batch { salts, guesses: &guesses, range: 0..count, paired: false };
        let hits = headed.search(&batch, &Stop::default())?;
        plant::compare(&batch, &[Hit { salt: 0, guess: count - 1 }], hits, plant::passes)?;
        Ok(headed)
    }

    /// Unless slices differ in salt, the batch must be within one block and have one salt.
    pub fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
        let placed = |hit: Hit, guess: usize| Hit { guess: batch.range.start + guess, ..hit };
        if self.shape == Shape::BY_SALT {
            // Spare slices would let everything through the sieve.
            let salts = batch.salts.iter().copied().cycle();
            let salts = salts.take(batch.salts.len().next_multiple_of(SLICES));
            let found = self.launch(batch, salts, &[0], stop)?;
            return Ok(found
                .into_iter()
                .map(|hit| placed(hit, (hit.guess - batch.range.start) >> 32))
                .collect());
        }
        let block = batch.guesses.runs(batch.range.clone()).next().expect("a guess").block();
        let (tails, mut heads) = (Vec::from_iter(packed_tails(&block)), Guesses::default());
        heads.push(Block::of_words(block.heads));
        let of_heads = Batch { guesses: &heads, range: 0..heads.count(), ..*batch };
        let found = self.launch(&of_heads, [batch.salts[0]; SLICES].into_iter(), &tails, stop)?;
        let within = |hit: Hit| {
            let (head, tail) = (hit.guess >> 32, hit.guess as u32 as usize);
            let combination = head * tails.len() + tail;
            (tail < tails.len() && block.range.contains(&combination))
                .then(|| placed(hit, combination - block.range.start))
        };
        Ok(found.into_iter().filter_map(within).collect())
    }

    /// The table of the slices' `salts`, and its number of cubes.
    fn salt_table<'a>(&self, salts: impl Iterator<Item = &'a Salt> + Clone) -> (Vec<u32>, usize) {
        let mut table = Vec::new();
        add_rows(&mut table, salts.clone().map(|salt| crate::des::salt(&salt.setting)));
        let sieves = Vec::from_iter(salts.map(|salt| sieve(salt, self.form, MOST_CUBES)));
        let cubes = sieves.iter().map(Vec::len).max().unwrap_or(0);
        for cube in 0..cubes {
            let each = sieves.iter().map(|sieve| sieve[cube % sieve.len()]);
            add_rows(&mut table, each.clone().map(|Cube { care, .. }| care as u32));
            add_rows(&mut table, each.map(|Cube { value, .. }| value as u32));
        }
        (table, cubes)
    }

    fn launch<'a>(
        &self,
        heads: &Batch<'_>,
        salts: impl Iterator<Item = &'a Salt> + Clone,
        tails: &[u64],
        stop: &Stop,
    ) -> Result<Vec<Hit>> {
        let (gpu, mut tail_table) = (&self.gpu, Vec::new());
        add_rows(&mut tail_table, tails.iter().map(|&tail| tail as u32));
        add_rows(&mut tail_table, tails.iter().map(|&tail| (tail >> 32) as u32));
        let (salt_table, cubes) = self.salt_table(salts);
        let (tail_table, salt_table) = (gpu.buffer_of(&tail_table)?, gpu.buffer_of(&salt_table)?);
        let (upload, fixed) = (Upload::new(gpu, heads)?, tails[0] & !self.shape.varying_bits());
        let words = tails.len().max(heads.salts.len()).div_ceil(SLICES);
        let encryptions = encryptions(&heads.salts[0].setting) as usize;
        let work = (heads.range.len() * words, encryptions);
        upload.collect(|found| {
            self.paced.split(gpu, work, stop, |turn, threads| {
                let (first, end) = (threads.start, threads.end);
                let [low, high] = [fixed as usize, (fixed >> 32) as usize];
                let share = [first, end, words, cubes, encryptions, heads.salts.len(), low, high];
                let share = share.map(|number| number as u32);
                let [tails, salts] = [&tail_table, &salt_table].map(Argument::Buffer);
                let arguments = [upload.argument(), tails, salts, Argument::value(&share), found];
                // SAFETY: `headed.h` takes these, and the tables have as many words and cubes as it is told.
                unsafe { turn.launch(&self.paced.kernel, threads.len(), GROUP, &arguments) }
            })
        })
    }
}
