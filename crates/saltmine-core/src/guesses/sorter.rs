//! Sorts words by length, since a device takes each length apart.

use super::{Block, Column, Guesses};

/// Words so far, each with a number that says where it came from.
#[derive(Default)]
pub struct Sorter<Number>(Vec<(Column, Vec<Number>)>);

impl<Number> Sorter<Number> {
    /// Adds `word` after the others of its length.
    #[inline]
    pub fn push(&mut self, number: Number, word: &[u8]) {
        while self.0.len() <= word.len() {
            self.0.push((Column::new(self.0.len()), Vec::new()));
        }
        let (column, numbers) = &mut self.0[word.len()];
        column.push(word);
        numbers.push(number);
    }

    /// The words of each length that has any, the shortest first, with their numbers.
    fn into_columns(self) -> impl Iterator<Item = (Column, Vec<Number>)> {
        self.0.into_iter().filter(|(_, numbers)| !numbers.is_empty())
    }

    /// Copies of the same, which have no room to spare. It is then empty, and keeps its room.
    pub fn take_columns(&mut self) -> impl Iterator<Item = (Column, Vec<Number>)> {
        self.0.iter_mut().filter(|(_, numbers)| !numbers.is_empty()).map(|(column, numbers)| {
            let copy = (column.clone(), numbers.split_off(0));
            column.clear();
            copy
        })
    }

    /// The words, and the number of each.
    pub fn finish(self) -> (Guesses, Vec<Number>) {
        Self::joined(vec![self])
    }

    /// The same for the words of all `parts`, one part after another.
    pub fn joined(parts: Vec<Self>) -> (Guesses, Vec<Number>) {
        let count = parts.iter().flat_map(|part| &part.0).map(|(_, numbers)| numbers.len()).sum();
        let (mut guesses, mut all) = (Guesses::default(), Vec::with_capacity(count));
        for (column, numbers) in parts.into_iter().flat_map(Self::into_columns) {
            guesses.push(Block::of_words(column));
            all.extend(numbers);
        }
        (guesses, all)
    }
}
