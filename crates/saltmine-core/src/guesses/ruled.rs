//! Words and their rules, and how the host spells them.

use super::Words;
use crate::MAX_PASSWORD;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// How many words are sorted into groups at a time.
const SORTED_AT_ONCE: usize = 4096;

/// The bytes that some words of one length have at one place.
pub type Letters = [u8; 64];

/// Each word by each rule, the rule changing fastest.
#[derive(Clone)]
pub struct Ruled {
    /// The words.
    pub words: Words,
    /// Whether each is to be tried at all.
    pub is_sound: Vec<bool>,
    /// The rules.
    pub rules: Arc<dyn Rulebook>,
    /// The rule of guess 0.
    pub first: usize,
}

/// Rules that both the host and a kernel can apply.
///
/// # Safety
///
/// Kernels run its [`interpreter`](Self::interpreter) on its [`code`](Self::code), which must hold
/// [`count`](Self::count) rules and stay within the text's room.
#[expect(unsafe_code)]
pub unsafe trait Rulebook: Send + Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// Changes `word` by rule number `rule`. Returns false if the rule rejects it.
    fn apply(&self, rule: usize, word: &mut Vec<u8>) -> bool;

    /// Changes words of one length together. Returns false if the rule must look at each.
    fn apply_together(&self, rule: usize, words: &mut Vec<Letters>) -> bool;

    /// Where each rule's steps begin in this array and where the last end, and then the steps.
    fn code(&self) -> Vec<u32>;

    /// The C function that runs the steps, for words of up to [`Ruled::LONGEST_WORD`] bytes.
    /// `rule_kernel.h` says what is asked of it.
    fn interpreter(&self) -> &'static str;
}

impl Ruled {
    /// Longer words are changed on the host. Rules never make a shorter one too long to try.
    pub const LONGEST_WORD: usize = 127;

    /// Whether any word is longer than that.
    pub fn has_long_word(&self) -> bool {
        self.words.longest() > Self::LONGEST_WORD
    }

    /// Puts guess number `guess` into `word`. Returns false if there is none at that number.
    pub fn spell(&self, guess: usize, word: &mut Vec<u8>) -> bool {
        let combination = self.first + guess;
        let (index, rule) = (combination / self.rules.count(), combination % self.rules.count());
        self.is_sound[index] && self.apply(self.words.get(index), rule, word)
    }

    #[inline]
    fn apply(&self, text: &[u8], rule: usize, word: &mut Vec<u8>) -> bool {
        text.clone_into(word);
        self.rules.apply(rule, word) && word.len() <= MAX_PASSWORD
    }

    /// The sound words that have guesses in `range`, each with its number.
    pub fn words_in(&self, range: &Range<usize>) -> impl Iterator<Item = (usize, &[u8])> + use<'_> {
        let rules = self.rules.count();
        let words = (self.first + range.start) / rules..(self.first + range.end).div_ceil(rules);
        words.filter(|&word| self.is_sound[word]).map(|word| (word, self.words.get(word)))
    }

    /// Passes the guesses in `range` to `visit`, as groups of up to `most` words.
    #[inline]
    pub fn try_for_groups<E>(
        &self,
        range: Range<usize>,
        most: usize,
        mut visit: impl FnMut(WordGroup<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (count, mut rest) = (self.rules.count(), self.words_in(&range).peekable());
        let member = |(index, text): (usize, _)| {
            let Range { start, end } = self.guesses_of(index, &range);
            let [first, end] = [start, end].map(|guess| self.first + guess - index * count);
            Member {
                kind: (<[u8]>::len(text), <[u8]>::is_ascii(text), first, end),
                text,
                first_guess: start,
            }
        };
        while rest.peek().is_some() {
            let mut members = Vec::from_iter(rest.by_ref().take(SORTED_AT_ONCE).map(member));
            members.sort_unstable_by_key(|member| member.kind);
            let alike = members.chunk_by(|a, b| a.kind == b.kind);
            for members in alike.flat_map(|alike| alike.chunks(most.min(WordGroup::MOST))) {
                visit(WordGroup { ruled: self, members })?;
            }
        }
        Ok(())
    }

    /// Spells each guess in `range` that there is, out of order.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(usize, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut word = Vec::new();
        self.try_for_groups(range, WordGroup::MOST, |group| {
            group.rules().try_for_each(|rule| group.try_for_each(rule, &mut word, &mut visit))
        })
    }

    /// The numbers of the guesses in `range` that come from word number `word`.
    pub fn guesses_of(&self, word: usize, range: &Range<usize>) -> Range<usize> {
        let start = |word: usize| (word * self.rules.count()).saturating_sub(self.first);
        start(word).max(range.start)..start(word + 1).min(range.end)
    }

    /// How many of the first `count` guesses cannot be tried.
    pub fn skipped(&self, count: usize) -> usize {
        if !self.has_long_word() && !self.is_sound.contains(&false) {
            return 0;
        }
        let mut word = Vec::new();
        let mut is_too_long = |text: &[u8], guess: usize| {
            text.clone_into(&mut word);
            let rule = (self.first + guess) % self.rules.count();
            self.rules.apply(rule, &mut word) && word.len() > MAX_PASSWORD
        };
        let skipped_of = |(index, text): (usize, &[u8])| match self.is_sound[index] {
            false => self.guesses_of(index, &(0..count)).len(),
            true if text.len() <= Self::LONGEST_WORD => 0,
            true => self.guesses_of(index, &(0..count)).filter(|&i| is_too_long(text, i)).count(),
        };
        self.words.iter().enumerate().map(skipped_of).sum()
    }
}

struct Member<'a> {
    /// Its length, whether it is ASCII, and the first and the end of its rules.
    kind: (usize, bool, usize, usize),
    text: &'a [u8],
    first_guess: usize,
}

/// Words of one length that meet the same rules. A core foresees a rule's branches over them, and
/// most rules can change them together.
pub struct WordGroup<'a> {
    ruled: &'a Ruled,
    members: &'a [Member<'a>],
}

impl WordGroup<'_> {
    const MOST: usize = size_of::<Letters>();

    /// How many words it has.
    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// The rules that they meet.
    pub fn rules(&self) -> Range<usize> {
        let (.., first, end) = self.members[0].kind;
        first..end
    }

    /// The number of the guess that `rule` makes of the word at `place`.
    pub fn guess(&self, place: usize, rule: usize) -> usize {
        self.members[place].first_guess + rule - self.rules().start
    }

    /// Its words, repeated to fill the letters.
    pub fn letters(&self) -> Vec<Letters> {
        let mut letters = vec![[0; Self::MOST]; self.members[0].text.len()];
        for (lane, member) in (0..Self::MOST).zip(self.members.iter().cycle()) {
            letters.iter_mut().zip(member.text).for_each(|(place, &byte)| place[lane] = byte);
        }
        letters
    }

    /// Spells each guess that `rule` makes into `word`, and passes it to `visit` with its number.
    #[inline]
    pub fn try_for_each<E>(
        &self,
        rule: usize,
        word: &mut Vec<u8>,
        mut visit: impl FnMut(usize, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        for (place, member) in self.members.iter().enumerate() {
            if self.ruled.apply(member.text, rule, word) {
                visit(self.guess(place, rule), word)?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Ruled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} words × {} rules", self.words.len(), self.rules.count())
    }
}
