//! Words in memory.

use crate::chunk::Buckets;
use crate::indexed::Indexed;
use std::ops::Range;

/// Words end to end, which takes a fraction of the memory of a vector for each.
#[derive(Clone, Default)]
pub struct Words {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Words {
    pub fn push(&mut self, word: &[u8]) {
        self.bytes.extend_from_slice(word);
        self.ends.push(u32::try_from(self.bytes.len()).expect("every caller has a lower limit"));
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<W: AsRef<[u8]>> FromIterator<W> for Words {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        let mut all = Self::default();
        words.into_iter().for_each(|word| all.push(word.as_ref()));
        all
    }
}

impl Indexed for Words {
    fn count(&self) -> u64 {
        self.len() as u64
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        positions.for_each(|position| out.push(self.get(position as usize)));
    }
}
