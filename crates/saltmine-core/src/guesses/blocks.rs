//! Candidate passwords, packed the way devices read them.

use super::Formula;
use std::ops::Range;
use std::sync::Arc;

/// Byte strings of one length, end to end.
#[derive(Clone, Debug, Default)]
pub struct Column {
    width: usize,
    count: usize,
    bytes: Vec<u8>,
}

impl Column {
    /// A column for strings of `width` bytes.
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    /// The same with room for so many `strings`.
    pub fn with_capacity(width: usize, strings: usize) -> Self {
        Self { width, count: 0, bytes: Vec::with_capacity(width * strings) }
    }

    /// Adds all strings of an `other`, which must have the column's width.
    pub fn append(&mut self, other: &Self) {
        assert_eq!(other.width, self.width);
        self.bytes.extend_from_slice(&other.bytes);
        self.count += other.count;
    }

    /// Adds a string, which must have the column's width.
    #[inline]
    pub fn push(&mut self, string: &[u8]) {
        assert_eq!(string.len(), self.width);
        self.bytes.extend_from_slice(string);
        self.count += 1;
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.count = 0;
    }

    /// How many strings it holds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The bytes in each.
    pub fn width(&self) -> usize {
        self.width
    }

    /// String number `row`.
    #[inline]
    pub fn row(&self, row: usize) -> &[u8] {
        self.rows(row..row + 1)
    }

    /// Whether all its strings are.
    pub fn is_ascii(&self) -> bool {
        self.bytes.is_ascii()
    }

    /// Those `bytes` that its strings have, in upper case.
    pub fn upper_case(&self, bytes: Range<usize>) -> Self {
        let bytes = bytes.start.min(self.width)..bytes.end.min(self.width);
        let mut cut = Vec::with_capacity(self.count * bytes.len());
        (0..self.count).for_each(|row| cut.extend_from_slice(&self.row(row)[bytes.clone()]));
        cut.make_ascii_uppercase();
        Self { width: bytes.len(), bytes: cut, ..*self }
    }

    /// Some strings, end to end.
    #[inline]
    pub fn rows(&self, rows: Range<usize>) -> &[u8] {
        &self.bytes[rows.start * self.width..rows.end * self.width]
    }
}

/// Guesses of one length: each head followed by each tail. A mask's billions of guesses thus
/// reach a device as a few thousand strings.
#[derive(Clone, Debug)]
pub struct Block {
    /// The first parts.
    pub heads: Column,
    /// The last parts, which change fastest.
    pub tails: Arc<Column>,
    /// The combinations that belong to the block.
    pub range: Range<usize>,
}

impl Block {
    /// The words themselves, with no tail.
    pub fn of_words(words: Column) -> Self {
        let tails = Arc::new(Column { count: 1, ..Column::default() });
        Self { range: 0..words.count, heads: words, tails }
    }

    /// Whether its guesses are its heads.
    pub fn has_only_heads(&self) -> bool {
        self.tails.width == 0 && self.tails.count == 1
    }

    /// The bytes in each of its guesses.
    pub fn length(&self) -> usize {
        self.heads.width + self.tails.width
    }

    /// The head and the tail of one combination.
    #[inline]
    pub fn parts(&self, combination: usize) -> [&[u8]; 2] {
        let (head, tail) = (combination / self.tails.count, combination % self.tails.count);
        [self.heads.row(head), self.tails.row(tail)]
    }
}

/// Blocks of guesses, or a formula for them, numbered through from 0. None is longer than
/// [`MAX_PASSWORD`](crate::MAX_PASSWORD).
#[derive(Clone, Debug, Default)]
pub struct Guesses {
    /// Each block, with the number of its first guess.
    blocks: Vec<(usize, Block)>,
    formula: Option<Formula>,
    count: usize,
}

/// The guesses that a range has in one block.
pub struct Run<'a> {
    /// Their numbers.
    pub guesses: Range<usize>,
    /// The block.
    pub block: &'a Block,
    /// The combination of the first.
    pub first_combination: usize,
}

impl<'a> Run<'a> {
    /// Its guesses as a block that has only the heads that they need.
    pub fn block(&self) -> Block {
        let Block { heads, tails, .. } = self.block;
        let (first, count) = (self.first_combination, self.guesses.len());
        let rows = first / tails.count..(first + count).div_ceil(tails.count);
        Block {
            heads: Column { count: rows.len(), bytes: heads.rows(rows).into(), ..*heads },
            tails: tails.clone(),
            range: first % tails.count..first % tails.count + count,
        }
    }

    /// Each head that the run reaches, with the number of its first guess and the rows of its tails.
    #[inline]
    pub fn heads(&self) -> impl Iterator<Item = (usize, &'a [u8], Range<usize>)> {
        let (block, tails) = (self.block, self.block.tails.count);
        let (first, end) = (self.first_combination, self.first_combination + self.guesses.len());
        let first_guess = self.guesses.start;
        (first / tails..end.div_ceil(tails)).map(move |head| {
            let (from, to) = (first.max(head * tails), end.min((head + 1) * tails));
            (
                first_guess + from - first,
                block.heads.row(head),
                from - head * tails..to - head * tails,
            )
        })
    }
}

impl Guesses {
    /// Adds a block.
    pub fn push(&mut self, block: Block) {
        assert!(block.length() <= crate::MAX_PASSWORD);
        assert!(block.range.end <= block.heads.count * block.tails.count);
        let first = self.count;
        self.count += block.range.len();
        if self.count > first {
            self.blocks.push((first, block));
        }
    }

    /// These words in this order. Searches are fastest when equal lengths stand together.
    pub fn of_words<W: AsRef<[u8]>>(words: &[W]) -> Self {
        let mut guesses = Self::default();
        for words in words.chunk_by(|a, b| a.as_ref().len() == b.as_ref().len()) {
            let mut column = Column::new(words[0].as_ref().len());
            words.iter().for_each(|word| column.push(word.as_ref()));
            guesses.push(Block::of_words(column));
        }
        guesses
    }

    /// The first `count` guesses of `formula`. Only [fast](crate::Derivation::is_fast) schemes take them.
    pub fn of_formula(formula: Formula, count: usize) -> Self {
        Self { blocks: Vec::new(), formula: Some(formula), count }
    }

    /// Its blocks, each after the number of its first guess.
    pub fn blocks(&self) -> &[(usize, Block)] {
        &self.blocks
    }

    /// The same, owned.
    pub fn into_blocks(self) -> Vec<(usize, Block)> {
        self.blocks
    }

    /// The formula, if they are not spelled out.
    pub fn formula(&self) -> Option<&Formula> {
        self.formula.as_ref()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Guess number `guess`.
    pub fn get(&self, guess: usize) -> Vec<u8> {
        let Some(formula) = &self.formula else {
            let run = self.runs(guess..guess + 1).next().expect("a guess within the count");
            return run.block.parts(run.first_combination).concat();
        };
        let mut word = Vec::new();
        formula.spell(guess, &mut word);
        word
    }

    /// Passes each guess in `range` to `visit`, with its number, until that fails.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(usize, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut word = Vec::new();
        if let Some(formula) = &self.formula {
            return range.into_iter().try_for_each(|guess| match formula.spell(guess, &mut word) {
                true => visit(guess, &word),
                false => Ok(()),
            });
        }
        for run in self.runs(range) {
            if run.block.has_only_heads() {
                let mut rows = run.guesses.zip(run.first_combination..);
                rows.try_for_each(|(guess, row)| visit(guess, run.block.heads.row(row)))?;
                continue;
            }
            for (first_guess, head, tails) in run.heads() {
                for (guess, tail) in (first_guess..).zip(tails) {
                    word.clear();
                    word.extend_from_slice(head);
                    word.extend_from_slice(run.block.tails.row(tail));
                    visit(guess, &word)?;
                }
            }
        }
        Ok(())
    }

    /// The stretches of `range` whose guesses have one length, each with that length.
    pub fn lengths(&self, range: Range<usize>) -> Vec<(Range<usize>, usize)> {
        let mut stretches: Vec<(Range<usize>, usize)> = Vec::new();
        for Run { guesses, block, .. } in self.runs(range) {
            match stretches.last_mut() {
                Some((last, length)) if *length == block.length() => last.end = guesses.end,
                _ => stretches.push((guesses, block.length())),
            }
        }
        stretches
    }

    /// The guesses in `range`, block by block. They must be spelled out.
    pub fn runs(&self, range: Range<usize>) -> impl Iterator<Item = Run<'_>> {
        assert!(self.formula.is_none(), "a formula has no blocks");
        let before = self.blocks.partition_point(|(first, b)| first + b.range.len() <= range.start);
        self.blocks[before..].iter().map_while(move |(first, block)| {
            let guesses = range.start.max(*first)..range.end.min(first + block.range.len());
            let first_combination = block.range.start + guesses.start - first;
            (!guesses.is_empty()).then_some(Run { guesses, block, first_combination })
        })
    }
}
