//! Words in memory.

/// Words end to end, which takes a fraction of the memory of a vector for each.
#[derive(Clone, Default)]
pub struct Words {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Words {
    /// None yet, with room for so many `words` and `bytes`.
    pub fn with_capacity(words: usize, bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ends: Vec::with_capacity(words) }
    }

    /// Adds a word.
    pub fn push(&mut self, word: &[u8]) {
        self.bytes.extend_from_slice(word);
        self.ends.push(u32::try_from(self.bytes.len()).expect("every caller has a lower limit"));
    }

    /// Adds those of all `parts`.
    pub fn append<'a>(&mut self, parts: impl Iterator<Item = &'a Self> + Clone) {
        self.bytes.reserve(parts.clone().map(|part| part.bytes.len()).sum());
        self.ends.reserve(parts.clone().map(Self::len).sum());
        for part in parts {
            let before = self.bytes.len() as u32;
            self.bytes.extend_from_slice(&part.bytes);
            u32::try_from(self.bytes.len()).expect("every caller has a lower limit");
            self.ends.extend(part.ends.iter().map(|end| before + end));
        }
    }

    /// The bytes of the longest.
    pub fn longest(&self) -> usize {
        let later = self.ends.iter().skip(1).zip(&self.ends).map(|(end, start)| end - start);
        later.fold(self.ends.first().copied().unwrap_or(0), u32::max) as usize
    }

    /// Overwrites them, for words that are secrets.
    pub fn wipe(&mut self) {
        zeroize::Zeroize::zeroize(&mut self.bytes);
        self.ends.clear();
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&self.ends[..])
    }

    /// Word number `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    /// All of them, in order.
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
