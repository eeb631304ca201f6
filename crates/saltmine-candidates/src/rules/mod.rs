//! hashcat's rule language.

mod apply;
mod parse;

pub use parse::BadRule;

use crate::{Error, Fingerprint, in_file, script};
use parse::Step;
use saltmine_core::{Letters, Rulebook};
use std::convert::Infallible;
use std::path::Path;

/// A list of rules, each of which changes or rejects a word.
#[derive(Clone, Default)]
pub struct Rules {
    steps: Vec<Step>,
    /// Where each rule's steps end.
    ends: Vec<usize>,
    fingerprint: Fingerprint,
}

impl Rules {
    /// Reads a rule file. As in hashcat a bad rule is left out, and `warn` is told of it.
    pub fn read(path: &Path, mut warn: impl FnMut(String)) -> Result<Self, Error> {
        let mut rules = Self::default();
        script::read(path, |number, line| {
            if let Err(cause) = rules.push(line) {
                warn(format!("{}:{number}: this rule is skipped: {cause}", path.display()));
            }
            Ok::<_, Infallible>(())
        })?;
        if rules.ends.is_empty() { Err(in_file(path)("it holds no sound rule")) } else { Ok(rules) }
    }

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

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    #[inline]
    fn steps_of(&self, rule: usize) -> &[Step] {
        &self.steps[rule.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[rule]]
    }
}

// SAFETY: parsing gives only the steps that `apply.h` has, each of which checks the text's room.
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
