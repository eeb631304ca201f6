//! Consecutive positions, sorted by length.

use rayon::prelude::*;
use saltmine_core::MAX_PASSWORD;
use saltmine_core::{Block, Formula, Guesses, Sorter};
use std::ops::Range;

/// Bounds memory, whatever a device asks for. A card is faster with more guesses of each length: at
/// md5crypt, an H100 loses 6% with half as many, and gains 2% with twice as many.
pub(crate) const MOST_BYTES: usize = 48 << 20;
/// The positions that are sorted together. 16 bits say where a guess stands among them, and their
/// columns are small enough for the allocator to use again.
pub(crate) const PART: usize = 1 << 13;

/// Guesses of one length from one part: the part's distance from the chunk's start, the guesses,
/// and their offsets.
type Placed = (u64, Block, Vec<u16>);

/// The guesses at some consecutive positions. A position holds none if a rule rejected its word,
/// or if it was skipped.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    /// The guesses, with equal lengths together.
    pub guesses: Guesses,
    /// The positions.
    pub positions: Range<u64>,
    /// How many of them are too long to try, or do not fit an encoding.
    pub skipped: usize,
    /// One for each block of guesses. A formula has neither, and is in order.
    places: Vec<Places>,
}

/// Where the guesses of one block stand.
#[derive(Clone, Debug)]
struct Places {
    first_guess: usize,
    /// Distances from the chunk's first position: that of the block's part, and each guess's from
    /// there, unless they are in order.
    part: u64,
    offsets: Vec<u16>,
}

impl Places {
    /// How far the block's guess at `place` is from the chunk's first position.
    #[inline]
    fn offset(&self, place: usize) -> u64 {
        self.part + self.offsets.get(place).map_or(place as u64, |&offset| offset.into())
    }
}

impl Chunk {
    pub(crate) fn in_order(first_position: u64, block: Block) -> Self {
        let positions = first_position..first_position + block.range.len() as u64;
        Self { positions, ..Self::default() }.with_blocks(vec![(0, block, Vec::new())])
    }

    /// Blocks whose guesses stand in order, one after another.
    pub(crate) fn of_blocks(first_position: u64, blocks: Vec<Block>) -> Self {
        let mut count = 0;
        let place = |block: Block| {
            count += block.range.len() as u64;
            (count - block.range.len() as u64, block, Vec::new())
        };
        let placed = blocks.into_iter().map(place).collect();
        Self { positions: first_position..first_position + count, ..Self::default() }
            .with_blocks(placed)
    }

    /// The same positions, for each of whose guesses `change` fills or passes one.
    pub(crate) fn changed(&self, change: impl Fn(u64, &[u8], &mut Buckets)) -> Self {
        let mut out = Buckets { skipped: self.skipped, ..Buckets::default() };
        let pass_to = |position: u64, out: &mut Buckets| {
            (self.positions.start + out.positions as u64..position).for_each(|_| out.pass())
        };
        self.visit(|position, guess| {
            pass_to(position, &mut out);
            change(position, guess, &mut out);
        });
        pass_to(self.positions.end, &mut out);
        out.into_chunk(self.positions.start)
    }

    pub(crate) fn of_formula(first_position: u64, formula: Formula, count: usize) -> Self {
        let skipped = if let Formula::Rules(ruled) = &formula { ruled.skipped(count) } else { 0 };
        let positions = first_position..first_position + count as u64;
        Self {
            guesses: Guesses::of_formula(formula, count),
            positions,
            skipped,
            places: Vec::new(),
        }
    }

    /// Consecutive parts as one. No guess is copied, only sorted with its block.
    pub(crate) fn of_parts(first_position: u64, parts: Vec<Buckets>) -> Self {
        let (mut chunk, mut blocks, mut before) = (Self::default(), Vec::new(), 0);
        for mut buckets in parts {
            buckets.close_part();
            let closed = buckets.closed.into_iter();
            blocks.extend(closed.map(|(part, block, offsets)| (before + part, block, offsets)));
            chunk.skipped += buckets.skipped;
            before += buckets.positions as u64;
        }
        Self { positions: first_position..first_position + before, ..chunk }.with_blocks(blocks)
    }

    /// Chunks in rising order as one, with no guess between them. Several must be spelled out.
    pub(crate) fn joined(mut chunks: Vec<Self>) -> Option<Self> {
        let [first, .., last] = &chunks[..] else { return chunks.pop() };
        let positions = first.positions.start..last.positions.end;
        let (mut whole, mut blocks) = (Self { positions, ..Self::default() }, Vec::new());
        for Self { guesses, positions, skipped, places } in chunks {
            let before = positions.start - whole.positions.start;
            for ((_, block), places) in guesses.into_blocks().into_iter().zip(places) {
                blocks.push((before + places.part, block, places.offsets));
            }
            whole.skipped += skipped;
        }
        Some(whole.with_blocks(blocks))
    }

    fn with_blocks(mut self, mut blocks: Vec<Placed>) -> Self {
        blocks.sort_by_key(|(_, block, _)| block.length());
        for (part, block, offsets) in
            blocks.into_iter().filter(|(_, block, _)| !block.range.is_empty())
        {
            self.places.push(Places { first_guess: self.guesses.count(), part, offsets });
            self.guesses.push(block);
        }
        self
    }

    /// These words, at the positions from 0 on.
    pub fn of_words<'a>(words: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut buckets = Buckets::default();
        words.into_iter().for_each(|word| buckets.push(word));
        buckets.into_chunk(0)
    }

    /// The words that `spell` pushes for each of `parts`, on all cores, and what it returns for each.
    pub fn spelled_in<P: Sync, T: Send>(
        parts: &[P],
        spell: impl Fn(&P, &mut Buckets) -> T + Sync,
    ) -> (Self, Vec<T>) {
        let fill = |room: &mut Sorter<u16>, part: &P| {
            let mut buckets = Buckets { open: std::mem::take(room), ..Buckets::default() };
            let result = spell(part, &mut buckets);
            buckets.close_part();
            *room = std::mem::take(&mut buckets.open);
            (buckets, result)
        };
        let (parts, results) = parts.par_iter().map_init(Sorter::default, fill).unzip();
        (Self::of_parts(0, parts), results)
    }

    pub(crate) fn moved_to(self, first: u64) -> Self {
        Self { positions: first..first + (self.positions.end - self.positions.start), ..self }
    }

    /// The position of guess number `guess`, counted from 0.
    pub fn position(&self, guess: usize) -> u64 {
        let block =
            self.places[..self.places.partition_point(|block| block.first_guess <= guess)].last();
        let offset = |block: &Places| block.offset(guess - block.first_guess);
        self.positions.start + block.map_or(guess as u64, offset)
    }

    /// Passes each position and its guess to `visit`, in order. They must be spelled out.
    pub fn visit(&self, mut visit: impl FnMut(u64, &[u8])) {
        assert!(self.guesses.formula().is_none(), "a formula has no blocks");
        let blocks = self.guesses.blocks();
        let mut slots = vec![None; (self.positions.end - self.positions.start) as usize];
        for (number, ((_, block), places)) in blocks.iter().zip(&self.places).enumerate() {
            for place in 0..block.range.len() {
                slots[places.offset(place) as usize] = Some((number as u32, place as u32));
            }
        }
        let mut whole = Vec::new();
        for (position, slot) in self.positions.clone().zip(slots) {
            let Some((number, place)) = slot else { continue };
            let (_, block) = &blocks[number as usize];
            match block.parts(block.range.start + place as usize) {
                [head, []] => visit(position, head),
                parts => {
                    whole.clear();
                    parts.iter().for_each(|part| whole.extend(*part));
                    visit(position, &whole);
                }
            }
        }
    }
}

/// A chunk in the making.
#[derive(Default)]
pub struct Buckets {
    closed: Vec<Placed>,
    /// The part that holds the last positions.
    open: Sorter<u16>,
    skipped: usize,
    pub(crate) positions: usize,
    pub(crate) bytes: usize,
}

impl Buckets {
    /// Puts `word` at the next position.
    #[inline]
    pub fn push(&mut self, word: &[u8]) {
        if word.len() > MAX_PASSWORD {
            return self.skip();
        }
        self.open.push((self.positions % PART) as u16, word);
        self.bytes += word.len();
        self.pass();
    }

    /// Leaves the next position empty, since its guess cannot be tried.
    pub fn skip(&mut self) {
        self.skipped += 1;
        self.pass();
    }

    /// Leaves the next position empty, on purpose.
    #[inline]
    pub fn pass(&mut self) {
        self.bytes += size_of::<u16>();
        self.positions += 1;
        if self.positions.is_multiple_of(PART) {
            self.close_part();
        }
    }

    /// Keeps copies, since a column that has grown holds up to twice the memory that it needs.
    #[cold]
    fn close_part(&mut self) {
        let part = (self.positions.saturating_sub(1) / PART * PART) as u64;
        let placed = |(column, offsets)| (part, Block::of_words(column), offsets);
        self.closed.extend(self.open.take_columns().map(placed));
    }

    pub(crate) fn into_chunk(self, first_position: u64) -> Chunk {
        Chunk::of_parts(first_position, vec![self])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_keep_their_positions_at_the_edges_of_parts() {
        let word = |position: u64| format!("{position}{}", "x".repeat(position as usize % 4));
        for (first, second) in [(PART - 1, 2), (PART, PART), (PART + 1, 9 * PART + 5), (0, PART)] {
            let (mut next, mut expected) = (100, Vec::new());
            let parts = [first, second].map(|count| {
                let mut buckets = Buckets::default();
                for position in next..next + count as u64 {
                    if position % 7 == 0 {
                        buckets.pass();
                    } else {
                        buckets.push(word(position).as_bytes());
                        expected.push((position, word(position).into_bytes()));
                    }
                }
                next += count as u64;
                buckets
            });
            let (chunk, mut visited) = (Chunk::of_parts(100, parts.into()), Vec::new());
            chunk.visit(|position, guess| visited.push((position, guess.to_vec())));
            let found = |guess| (chunk.position(guess), chunk.guesses.get(guess));
            let mut found = Vec::from_iter((0..chunk.guesses.count()).map(found));
            found.sort();
            assert!(visited == expected && found == expected && chunk.positions == (100..next));
        }
    }
}
