//! A thorough check of one searcher: planted passwords at every length, lane and batch edge.

use super::Kernels;
use saltmine_core::{Batch, Block, Column, Formula, Guesses, Hit, MAX_PASSWORD, Masked, Salt};
use saltmine_devices::{Result, Stop};
use saltmine_formats::{Scheme, Setting};
use saltmine_search::{Searcher, plant};
use std::sync::Arc;

/// Slower schemes get fewer passwords, so that no check takes more than seconds.
const SLOW_SECONDS: f64 = 2e-3;

/// The cheapest setting of a scheme, with a salt that depends only on `seed`.
pub fn cheap_setting(scheme: &Scheme, seed: u64) -> Setting {
    scheme.new_setting(scheme.least_cost(), fastrand::Rng::with_seed(seed).u128(..).to_le_bytes())
}

/// Runs every check, and returns how many planted passwords were found.
pub fn check(scheme: &Scheme, searcher: &dyn Searcher) -> Result<usize> {
    let check = Check { scheme, searcher };
    let checks = [
        Check::every_length,
        Check::any_bytes,
        Check::lane_edges,
        Check::salts_by_guesses,
        Check::pairs,
        Check::masks,
        Check::heads_by_tails,
    ];
    checks.into_iter().map(|part| part(&check)).sum()
}

struct Check<'a> {
    scheme: &'a Scheme,
    searcher: &'a dyn Searcher,
}

impl Check<'_> {
    fn setting(&self, seed: usize) -> Setting {
        cheap_setting(self.scheme, seed as u64)
    }

    fn is_slow(&self) -> bool {
        self.setting(0).kdf.cost().seconds > SLOW_SECONDS
    }

    fn every_length(&self) -> Result<usize> {
        let lengths: Vec<usize> = (0..=128).chain([256, 511, MAX_PASSWORD]).collect();
        let (guesses, planted) = &plant::passwords(&lengths);
        let batch = Batch { salts: &[], guesses, range: 0..guesses.count(), paired: false };
        self.expect(1, batch, planted.iter().map(|hit| (0, hit.guess)))
    }

    /// Characters of every width, and bytes that are none, in and past the first block.
    fn any_bytes(&self) -> Result<usize> {
        let ends: [&[u8]; 8] = [
            "é".as_bytes(),
            "пароль".as_bytes(),
            "€\u{a0}".as_bytes(),
            "😀".as_bytes(),
            b"\xf4\xf2\xf2\xf4",
            b"\xed\xa0\x80",
            b"\xc0\xaf",
            b"\xe2\x82",
        ];
        let words: Vec<Vec<u8>> = (b'A'..)
            .zip([1, 70].iter().flat_map(|&times| ends.map(|end| end.repeat(times))))
            .map(|(first, end)| [&[first], &end[..end.len().min(500)]].concat())
            .collect();
        let (guesses, range) = (&Guesses::of_words(&words), 0..words.len());
        self.expect(
            1,
            Batch { salts: &[], guesses, range: range.clone(), paired: false },
            range.map(|guess| (0, guess)),
        )
    }

    /// A mask that the device spells, for one target and for several, from and to part of a row.
    fn masks(&self) -> Result<usize> {
        if !Kernels::of(self.scheme).is_fast() {
            return Ok(0);
        }
        let place = |count: u8| {
            let mut column = Column::new(1);
            (0..count).for_each(|row| column.push(&[b'0' + row]));
            column
        };
        let mask = Masked { places: [9, 23, 10, 7, 1, 3, 13].map(place).into(), first: 12_345 };
        let (guesses, range) = (&Guesses::of_formula(Formula::Mask(mask), 400_000), 77..400_000);
        let edges = [77, 78, 200_000, 399_999];
        let expect = |planted: &[usize]| {
            let batch = Batch { salts: &[], guesses, range: range.clone(), paired: false };
            self.expect(1, batch, planted.iter().map(|&guess| (0, guess)))
        };
        edges.chunks(1).chain([&edges[..]]).map(expect).sum()
    }

    /// A model's blocks: wide, tall, cut at both ends, long, and outside ASCII.
    fn heads_by_tails(&self) -> Result<usize> {
        if !Kernels::of(self.scheme).is_fast()
            || !matches!(self.scheme.kdf, saltmine_core::Kdf::Digest(_))
        {
            return Ok(0);
        }
        let column = |first: &str, count: usize, width: usize| {
            let mut column = Column::new(first.len() + width);
            (0..count)
                .for_each(|number| column.push(format!("{first}{number:0width$}").as_bytes()));
            column
        };
        let (mut guesses, mut planted) = (Guesses::default(), Vec::new());
        let shapes = [
            ("a", 300, 3, 131, 3),
            ("b", 2, 1, 900, 4),
            ("c", 700, 4, 1, 1),
            ("d", 9, 21, 9, 4),
            ("e", 9, 22, 9, 4),
            ("é", 9, 2, 9, 2),
            ("f", 999, 3, 999, 3),
        ];
        for (first, heads, head_width, tails, tail_width) in shapes {
            let (before, range) = (guesses.count(), tails / 2..heads * tails - tails / 3);
            planted
                .extend([0, 1, range.len() / 2, range.len() - 1].map(|guess| (0, before + guess)));
            guesses.push(Block {
                heads: column(first, heads, head_width),
                tails: column("", tails, tail_width).into(),
                range,
            });
        }
        self.expect(
            1,
            Batch { salts: &[], guesses: &guesses, range: 0..guesses.count(), paired: false },
            planted.into_iter(),
        )
    }

    /// One salt, and a mask-like block that begins and ends part-way through its tails.
    fn lane_edges(&self) -> Result<usize> {
        let width = self.searcher.width(&self.setting(0));
        let count = 2 * width + 3;
        let digits = |count: usize, width: usize| {
            let mut column = Column::new(width);
            for number in 0..count {
                column.push(
                    &[0, 6, 12, 18].map(|shift| b' ' + (number >> shift & 63) as u8)[..width],
                );
            }
            column
        };
        let mut guesses = Guesses::default();
        let (heads, tails) = (digits(count / 100 + 2, 4), Arc::new(digits(100, 2)));
        guesses.push(Block { heads, tails, range: 37..42 + count });
        let near = |edge: usize| [edge.saturating_sub(1), edge, edge + 1];
        let edges = (0..width.ilog2() + 1).map(|power| 1 << power).chain([width, 2 * width, count]);
        let planted = edges.flat_map(near).filter(|&lane| lane < count).map(|lane| (0, 3 + lane));
        self.expect(
            1,
            Batch { salts: &[], guesses: &guesses, range: 3..3 + count, paired: false },
            planted,
        )
    }

    /// Many salts, each with its password at another place among few guesses of mixed lengths.
    fn salts_by_guesses(&self) -> Result<usize> {
        let guesses = Guesses::of_words(&["a", "bc", "de", "fghijkl", "mnopqrs", "tuvwxyz012345"]);
        let salts = if self.is_slow() { 7 } else { 67 };
        let batch = Batch { salts: &[], guesses: &guesses, range: 0..6, paired: false };
        self.expect(salts, batch, (0..salts).map(|salt| (salt, salt % 6)))
    }

    fn pairs(&self) -> Result<usize> {
        let words: Vec<String> = (0..35).map(|i: usize| (i * i).to_string()).collect();
        let batch =
            Batch { salts: &[], guesses: &Guesses::of_words(&words), range: 2..35, paired: true };
        self.expect(33, batch, (0..33).filter(|salt| salt % 3 != 1).map(|salt| (salt, salt + 2)))
    }

    /// Gives `batch` that many salts, with the `planted` (salt, guess) pairs as their targets.
    fn expect(
        &self,
        salts: usize,
        batch: Batch<'_>,
        planted: impl Iterator<Item = (usize, usize)>,
    ) -> Result<usize> {
        let mut planted: Vec<Hit> = planted.map(|(salt, guess)| Hit { salt, guess }).collect();
        planted.sort_unstable();
        planted.dedup();
        let salt = |salt: usize| {
            let setting = self.setting(salt);
            let digest = |hit: &Hit| self.scheme.digest(&batch.guesses.get(hit.guess), &setting);
            let digests: Vec<_> =
                planted.iter().filter(|hit| hit.salt == salt).map(digest).collect();
            Salt::new(setting, &digests)
        };
        let salts: Vec<Salt> = (0..salts).map(salt).collect();
        let salts: Vec<&Salt> = salts.iter().collect();
        let batch = Batch { salts: &salts, ..batch };
        let passes = |salt: &Salt, guess: &[u8]| {
            let mut inputs = self.scheme.extras.encoder.inputs(guess);
            inputs.any(|input| plant::passes(salt, &input))
        };
        let hits = self.searcher.search(&batch, &Stop::default())?;
        plant::compare(&batch, &planted, hits, passes).map(|()| planted.len())
    }
}
