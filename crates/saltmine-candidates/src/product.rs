//! A wordlist multiplied by rules, masks and other lists.

use crate::chunk::{Buckets, MOST_BYTES};
use crate::indexed::{self, Indexed};
use crate::rules::file::Language;
use crate::rules::john::JohnRules;
use crate::wordlist::{Page, Reader};
use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Mask, RuleFile, Rules, Size, Wordlist};
use saltmine_core::{Formula, Rulebook, Ruled, Words};
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Bounds the words that are read ahead.
const WINDOW_BYTES: usize = 8 << 20;
/// About as many guesses as a chunk can hold spelled out. Words for more would only wait.
const MOST_SPELLED: usize = MOST_BYTES / 6;
/// The most strings of a mask or a second list that are put as rules, and the longest. Rules leave
/// out a step that would pass 255 bytes, which these then never do to a short word.
const MOST_AFFIXES: f64 = (1 << 20) as f64;
const LONGEST_AFFIX: usize = 64;

/// Each word, changed by one choice from each stage in turn. The last stage changes fastest.
#[derive(Clone)]
pub struct Product {
    words: Wordlist,
    stages: Vec<Arc<Stage>>,
}

enum Stage {
    Rules(Arc<Rules>),
    John(JohnRules),
    Suffix(Mask),
    Prefix(Mask),
    /// A second list, and how many of its lines were skipped. Those take the last choices.
    Words(Words, u64, Fingerprint),
}

enum Fate {
    Kept,
    Rejected,
    Skipped,
}

impl Stage {
    fn choices(&self) -> f64 {
        match self {
            Self::Rules(rules) => rules.count() as f64,
            Self::John(rules) => rules.count() as f64,
            Self::Suffix(mask) | Self::Prefix(mask) => mask.count(),
            Self::Words(words, skipped, _) => (words.count() + skipped) as f64,
        }
    }

    #[inline]
    fn apply(&self, choice: u64, word: &mut Vec<u8>) -> Fate {
        match self {
            Self::Rules(rules) if rules.apply(choice as usize, word) => {}
            Self::John(rules) if rules.apply(choice as usize, word) => {}
            Self::Rules(_) | Self::John(_) => return Fate::Rejected,
            Self::Suffix(mask) => mask.append(choice, word),
            Self::Prefix(mask) => {
                let length = word.len();
                mask.append(choice, word);
                word.rotate_left(length);
            }
            Self::Words(words, ..) if choice >= words.count() => return Fate::Skipped,
            Self::Words(words, ..) => word.extend_from_slice(words.get(choice as usize)),
        }
        Fate::Kept
    }

    /// Rules that do the same, for a device to apply.
    fn as_rules(&self) -> Option<Arc<Rules>> {
        match self {
            Self::Rules(rules) => return rules.suit_devices().then(|| rules.clone()),
            Self::John(_) => return None,
            _ => {}
        }
        let (mut rules, mut affix) = (Rules::default(), Vec::new());
        for choice in 0..Some(self.choices()).filter(|choices| *choices <= MOST_AFFIXES)? as u64 {
            affix.clear();
            if !matches!(self.apply(choice, &mut affix), Fate::Kept) || affix.len() > LONGEST_AFFIX
            {
                return None;
            }
            rules.push_affix(&affix, matches!(self, Self::Prefix(_)));
        }
        Some(rules.into())
    }

    fn fingerprint(&self) -> Fingerprint {
        match self {
            Self::Rules(rules) => rules.fingerprint(),
            Self::John(rules) => rules.fingerprint,
            Self::Suffix(mask) => mask.fingerprint().unwrap_or_default().and("suffix"),
            Self::Prefix(mask) => mask.fingerprint().unwrap_or_default().and("prefix"),
            Self::Words(.., fingerprint) => *fingerprint,
        }
    }
}

impl Product {
    /// The words as they are.
    pub fn new(words: Wordlist) -> Self {
        Self { words, stages: Vec::new() }
    }

    /// Applies each of `rules` to each guess so far.
    pub fn add_rules(&mut self, rules: Rules) {
        self.stages.push(Stage::Rules(rules.into()).into());
    }

    /// The same for the rules of a `file`.
    pub fn add_rule_file(&mut self, file: RuleFile) {
        match file.0 {
            Language::Hashcat(rules) => self.add_rules(rules),
            Language::John(rules) => self.stages.push(Stage::John(rules).into()),
        }
    }

    /// Puts each string of `mask` after each guess so far.
    pub fn add_suffixes(&mut self, mask: Mask) {
        self.stages.push(Stage::Suffix(mask).into());
    }

    /// Puts each string of `mask` before each guess so far.
    pub fn add_prefixes(&mut self, mask: Mask) {
        self.stages.push(Stage::Prefix(mask).into());
    }

    /// Puts each word of `list`, which is read into memory, after each guess so far.
    pub fn add_words(&mut self, list: &Wordlist) -> Result<(), Error> {
        let (words, skipped) = list.load()?;
        let fingerprint = words.iter().fold(Fingerprint(skipped), Fingerprint::and);
        self.stages.push(Stage::Words(words, skipped, fingerprint).into());
        Ok(())
    }
}

impl Candidates for Product {
    fn size(&self) -> Size {
        let choices = self.stages.iter().map(|stage| stage.choices()).product();
        self.words.size().combine(Size::Exact(choices), |a, b| a * b)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        if self.stages.is_empty() {
            return self.words.cursor(position);
        }
        let stages: Vec<(Arc<Stage>, u64)> =
            self.stages.iter().map(|stage| (stage.clone(), stage.choices() as u64)).collect();
        let per_word = stages.iter().fold(1, |all: u64, (_, choices)| all.saturating_mul(*choices));
        let first_word = position / per_word;
        let window =
            Window { stages, per_word, first_word, words: Words::default(), is_sound: Vec::new() };
        Ok(Box::new(ProductCursor {
            reader: self.words.reader(first_word)?,
            window,
            position,
            rules: OnceLock::new(),
        }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let and = |all: Fingerprint, stage: &Arc<Stage>| all.and_number(stage.fingerprint().0);
        Some(self.stages.iter().fold(self.words.fingerprint()?, and))
    }
}

/// The product of the words that are in memory.
struct Window {
    /// Each with its number of choices.
    stages: Vec<(Arc<Stage>, u64)>,
    per_word: u64,
    first_word: u64,
    words: Words,
    is_sound: Vec<bool>,
}

impl Indexed for Window {
    fn count(&self) -> u64 {
        (self.first_word + self.words.count()).saturating_mul(self.per_word)
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        let mut word = (positions.start / self.per_word - self.first_word) as usize;
        let (mut choices, mut rest) = (vec![0; self.stages.len()], positions.start % self.per_word);
        for (choice, (_, count)) in choices.iter_mut().zip(&self.stages).rev() {
            (*choice, rest) = (rest % count, rest / count);
        }
        let mut guess = Vec::new();
        for _ in positions {
            guess.clear();
            guess.extend_from_slice(self.words.get(word));
            let mut fate = if self.is_sound[word] { Fate::Kept } else { Fate::Skipped };
            for ((stage, _), &choice) in self.stages.iter().zip(&choices) {
                if let Fate::Kept = fate {
                    fate = stage.apply(choice, &mut guess);
                }
            }
            match fate {
                Fate::Kept => out.push(&guess),
                Fate::Rejected => out.pass(),
                Fate::Skipped => out.skip(),
            }
            let has_wrapped =
                choices.iter_mut().zip(&self.stages).rev().all(|(choice, (_, count))| {
                    *choice = if *choice + 1 == *count { 0 } else { *choice + 1 };
                    *choice == 0
                });
            word += usize::from(has_wrapped);
        }
    }
}

struct ProductCursor {
    reader: Reader,
    window: Window,
    position: u64,
    /// The stages as rules, if they can be put so.
    rules: OnceLock<Option<Arc<Rules>>>,
}

impl Cursor for ProductCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        // A window may hold the words of many chunks, and is slow to move for each.
        if 2 * self.words_used() >= self.window.words.len() {
            self.drop_used_words();
        }
        let positions = self.fill(most.min(MOST_SPELLED))?;
        let chunk = indexed::spell_chunk(&self.window, positions);
        Ok(chunk.inspect(|chunk| self.position = chunk.positions.end))
    }

    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let as_rules =
            || if let [(only, _)] = &self.window.stages[..] { only.as_rules() } else { None };
        let Some(rules) = self.rules.get_or_init(as_rules).clone() else { return self.next(most) };
        self.drop_used_words();
        let Range { start, end } = self.fill(most)?;
        if start >= end {
            return Ok(None);
        }
        let first = (start % self.window.per_word) as usize;
        self.position = end;
        let (words, is_sound) = self.drop_used_words();
        let ruled = Ruled { words, is_sound, rules, first };
        Ok(Some(Chunk::of_formula(start, Formula::Rules(ruled), (end - start) as usize)))
    }

    fn skip(&mut self, count: u64) -> bool {
        self.position += count;
        true
    }
}

impl ProductCursor {
    fn words_used(&self) -> usize {
        (self.position / self.window.per_word - self.window.first_word) as usize
    }

    /// Returns all the words that the window had, and whether each is sound.
    fn drop_used_words(&mut self) -> (Words, Vec<bool>) {
        let (used, window) = (self.words_used(), &mut self.window);
        let (words, is_sound) = (take(&mut window.words), take(&mut window.is_sound));
        window.words = (used..words.len()).map(|word| words.get(word)).collect();
        window.is_sound = is_sound.get(used..).unwrap_or_default().to_vec();
        self.reader.to_pass += used.saturating_sub(words.len()) as u64;
        window.first_word += used as u64;
        (words, is_sound)
    }

    /// Reads the words of the next positions, and returns up to `most` of those.
    fn fill(&mut self, most: usize) -> Result<Range<u64>, Error> {
        let (window, end) = (&mut self.window, self.position.saturating_add(most as u64));
        let missing = end.saturating_sub(window.count()).div_ceil(window.per_word) as usize;
        let room = WINDOW_BYTES.saturating_sub(window.words.bytes());
        let parts = self.reader.in_parts(missing, room, Page::listed)?;
        window.words.append(parts.iter().map(|(words, _)| words));
        parts.iter().for_each(|(_, is_sound)| window.is_sound.extend(is_sound));
        Ok(self.position..end.min(window.count()))
    }
}
