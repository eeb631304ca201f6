//! Guesses that can be spelled from any position, and so on all cores at once.

use crate::chunk::{Buckets, MOST_BYTES, PART};
use crate::{Chunk, Cursor, Error};
use rayon::prelude::*;
use saltmine_core::Words;
use std::ops::{Deref, Range};

pub trait Indexed: Send + Sync {
    fn count(&self) -> u64;

    /// Fills exactly these positions.
    fn spell(&self, positions: Range<u64>, out: &mut Buckets);
}

impl Indexed for Words {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        positions.for_each(|position| out.push(self.get(position as usize)));
    }
}

/// The chunk of `positions`, or of as many of the first as fit.
pub fn spell_chunk(source: &impl Indexed, positions: Range<u64>) -> Option<Chunk> {
    let part = |start: u64| {
        let mut buckets = Buckets::default();
        source.spell(start..positions.end.min(start + PART as u64), &mut buckets);
        buckets
    };
    let mut starts = positions.clone().step_by(PART);
    let mut parts: Vec<Buckets> = vec![part(starts.next()?)];
    loop {
        // The parts so far tell how many more will fit.
        let bytes: usize = parts.iter().map(|part| part.bytes).sum();
        let room = MOST_BYTES.saturating_sub(bytes) / bytes.div_ceil(parts.len());
        let wave: Vec<u64> =
            (&mut starts).take(room.min(16 * rayon::current_num_threads())).collect();
        if wave.is_empty() {
            return Some(Chunk::of_parts(positions.start, parts));
        }
        parts.par_extend(wave.into_par_iter().map(part));
    }
}

/// A cursor over what `source` points to.
pub fn cursor(
    source: impl Deref<Target: Indexed + Sized> + Send + 'static,
    position: u64,
) -> Result<Box<dyn Cursor>, Error> {
    Ok(Box::new(Speller { source, position }))
}

struct Speller<S> {
    source: S,
    position: u64,
}

impl<S: Deref<Target: Indexed + Sized> + Send> Cursor for Speller<S> {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let end = self.source.count().min(self.position.saturating_add(most as u64));
        let chunk = spell_chunk(&*self.source, self.position..end);
        Ok(chunk.inspect(|chunk| self.position = chunk.positions.end))
    }
}
