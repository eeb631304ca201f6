//! hashcat's rule language, and John's.

mod affix;
mod apply;
pub(crate) mod file;
pub(crate) mod john;
mod newer;
mod parse;

pub(crate) use affix::{Affix, Stem};
pub use file::RuleFile;
pub use parse::BadRule;

use crate::Fingerprint;
use parse::Step;
use saltmine_core::{Letters, Rulebook};

/// A list of rules, each of which changes or rejects a word.
#[derive(Clone, Default)]
pub struct Rules {
    steps: Vec<Step>,
    /// Where each rule's steps end.
    ends: Vec<usize>,
    fingerprint: Fingerprint,
}

impl Rules {
    /// Adds one rule, or says what is wrong with it.
    pub fn push(&mut self, rule: &[u8]) -> Result<(), BadRule> {
        self.steps.extend(parse::steps(rule)?);
        self.ends.push(self.steps.len());
        self.fingerprint = self.fingerprint.and(rule);
        Ok(())
    }

    /// Adds a rule that puts `text` before or after the word.
    pub(crate) fn push_affix(&mut self, text: &[u8], is_prefix: bool) {
        if is_prefix {
            self.steps.extend(text.iter().rev().map(|&byte| Step::with_byte(b'^', byte)));
        } else {
            self.steps.extend(text.iter().map(|&byte| Step::with_byte(b'$', byte)));
        }
        self.ends.push(self.steps.len());
    }

    /// Whether a device has all of their functions.
    pub(crate) fn suit_devices(&self) -> bool {
        !self.steps.iter().any(Step::is_new)
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    #[inline]
    fn steps_of(&self, rule: usize) -> &[Step] {
        &self.steps[rule.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[rule]]
    }
}

// SAFETY: each step that `apply.h` has checks the text's room, and it passes over any other.
#[expect(unsafe_code)]
unsafe impl Rulebook for Rules {
    fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    fn apply(&self, rule: usize, word: &mut Vec<u8>) -> bool {
        apply::rule(self.steps_of(rule), word)
    }

    fn apply_together(&self, rule: usize, words: &mut Vec<Letters>) -> bool {
        apply::blind_rule(self.steps_of(rule), words)
    }

    fn code(&self) -> Vec<u32> {
        let starts = [0].iter().chain(&self.ends).map(|end| (self.ends.len() + 1 + end) as u32);
        starts.chain(self.steps.iter().map(Step::code)).collect()
    }

    fn interpreter(&self) -> &'static str {
        include_str!("apply.h")
    }
}
