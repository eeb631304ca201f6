//! Gives the DES search the upper-cased stretches of each guess that LM would hash.

use saltmine_core::kdf::des::LM_HALF;
use saltmine_core::{Batch, Block, Guesses, Hit};
use saltmine_search::{Searcher, Wrapped};
use std::ops::Range;

/// Tries each guess's first seven bytes, and its next seven too if `takes_both`.
pub fn in_halves(inner: Box<dyn Searcher>, takes_both: bool) -> Box<dyn Searcher> {
    Box::new(Wrapped::new(inner, move |inner, batch, stop| {
        let mut hits = Vec::new();
        let mut search = |range: Range<usize>, start: usize| {
            let mut guesses = Guesses::default();
            for run in batch.guesses.runs(range.clone()) {
                guesses.push(half(&run.block(), start));
            }
            let skipped = if batch.paired { range.start - batch.range.start } else { 0 };
            let salts = &batch.salts[skipped..]
                [..if batch.paired { range.len() } else { batch.salts.len() }];
            let part = Batch { salts, guesses: &guesses, range: 0..range.len(), ..*batch };
            let placed = |hit: Hit| hit.after_salts(skipped).after(range.start);
            inner.search(&part, stop).map(|found| hits.extend(found.into_iter().map(placed)))
        };
        search(batch.range.clone(), 0)?;
        let lengths = batch.guesses.lengths(batch.range.clone());
        for alike in lengths.chunk_by(|a, b| (a.1 > LM_HALF) == (b.1 > LM_HALF)) {
            if takes_both && alike[0].1 > LM_HALF {
                search(alike[0].0.start..alike[alike.len() - 1].0.end, LM_HALF)?;
            }
        }
        hits.sort_unstable();
        hits.dedup();
        Ok(hits)
    }))
}

fn half(Block { heads, tails, range }: &Block, start: usize) -> Block {
    let [from, to] = [start, start + LM_HALF].map(|byte| byte.saturating_sub(heads.width()));
    Block {
        heads: heads.upper_case(start..start + LM_HALF),
        tails: tails.upper_case(from..to).into(),
        range: range.clone(),
    }
}
