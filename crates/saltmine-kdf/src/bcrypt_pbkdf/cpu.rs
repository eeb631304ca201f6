//! A few links by turns, in scalar code.

use super::{Link, digests, text};
use crate::blowfish::{PI, encrypt, expand};
use saltmine_devices::{Cpu, TimedRows};
use saltmine_lanes::{Interleave, Row, RowJob};
use saltmine_search::{Searcher, on_cpu_by_digests};
use std::array::from_fn;

const ROUNDS: usize = 64;

pub fn searcher(cpu: &Cpu) -> Box<dyn Searcher> {
    let (simd, width) = cpu.fastest_rows::<Links<'_>>();
    on_cpu_by_digests(
        simd,
        move |_| width,
        move |wave, stop| {
            digests(wave, |links| {
                let mut results = Vec::new();
                for links in links.chunks(width) {
                    stop.check()?;
                    results.extend(
                        simd.at_most(links.len()).run_rows(Links { links, rounds: ROUNDS }),
                    );
                }
                Ok(results)
            })
        },
    )
}

struct Links<'a> {
    links: &'a [Link],
    rounds: usize,
}

impl RowJob for Links<'_> {
    type Output = Vec<[u32; 8]>;
    const MOST_HASHES: Interleave = Interleave::always(4);

    fn run<R: Row, const N: usize>(self) -> Self::Output {
        let [keys, salts]: [[[u32; 18]; N]; 2] =
            from_fn(|part| from_fn(|link| from_fn(|i| self.links[link][part][i % 16])));
        let (mut states, mut texts) = ([PI; N], vec![text(); N]);
        expand::<R, N, 16>(&mut states, &keys, &salts);
        (0..2 * self.rounds)
            .for_each(|step| expand::<R, N, 0>(&mut states, [&salts, &keys][step % 2], &salts));
        for place in 0..4 {
            let mut blocks = [text().as_chunks().0[place]; N];
            (0..ROUNDS).for_each(|_| encrypt(&states, &mut blocks));
            texts
                .iter_mut()
                .zip(blocks)
                .for_each(|(text, block)| text.as_chunks_mut().0[place] = block);
        }
        texts
    }
}

impl TimedRows for Links<'_> {
    fn sample<R: Row, const N: usize>() -> usize {
        std::hint::black_box(Links { links: &[Link::default(); N], rounds: 2 }.run::<R, N>());
        N
    }
}
