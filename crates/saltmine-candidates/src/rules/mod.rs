//! hashcat's rule language.

mod apply;
mod parse;

use crate::{Error, Fingerprint, in_file, lines};
use parse::Step;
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
        lines::read_script(path, |number, line| {
            if let Err(cause) = rules.push(line) {
                warn(format!("{}:{number}: this rule is skipped: {cause}", path.display()));
            }
            Ok(())
        })?;
        if rules.ends.is_empty() { Err(in_file(path)("it holds no sound rule")) } else { Ok(rules) }
    }

    /// Adds one rule, or says what is wrong with it.
    pub fn push(&mut self, rule: &[u8]) -> Result<(), String> {
        self.steps.extend(parse::steps(rule)?);
        self.ends.push(self.steps.len());
        self.fingerprint = self.fingerprint.and(rule);
        Ok(())
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// Changes `word` by rule number `rule`. Returns false if the rule rejects it.
    #[inline]
    pub fn apply(&self, rule: usize, word: &mut Vec<u8>) -> bool {
        let start = rule.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        apply::rule(&self.steps[start..self.ends[rule]], word)
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }
}
