//! The commonest kind of rule, in a form that a core applies without a loop over its steps.

use super::Rules;
use super::parse::Step;

const LONGEST_ENDING: usize = 8;

/// Perhaps a capital, and then an ending.
pub struct Affix {
    has_capital: bool,
    ending: [u8; LONGEST_ENDING],
    length: usize,
}

impl Affix {
    /// Rules leave out a step that would pass 255 bytes.
    pub const LONGEST_WORD: usize = 100;

    /// Rule number `rule`, if it is of this kind.
    pub fn of(rules: &Rules, rule: usize) -> Option<Self> {
        let (has_capital, steps) = match rules.steps_of(rule) {
            [Step { function: b'c', .. }, rest @ ..] => (true, rest),
            all => (false, all),
        };
        let mut ending = [0; LONGEST_ENDING];
        for (place, step) in steps.iter().enumerate() {
            *ending.get_mut(place).filter(|_| step.function == b'$')? = step.bytes[0];
        }
        Some(Self { has_capital, ending, length: steps.len() })
    }

    #[inline]
    pub fn apply(&self, word: &mut Vec<u8>) {
        if self.has_capital && !word.is_empty() {
            word.make_ascii_lowercase();
            word[0].make_ascii_uppercase();
        }
        word.extend_from_slice(&self.ending);
        word.truncate(word.len() - LONGEST_ENDING + self.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_core::Rulebook;

    #[test]
    fn it_does_what_its_rule_does() {
        let texts = ["c", "$1", "c $1 $2 $!", &"$a".repeat(8), &"$a".repeat(9), "$1 c", "u $1"];
        let mut rules = Rules::default();
        texts.iter().for_each(|text| rules.push(text.as_bytes()).unwrap());
        for (rule, text) in texts.iter().enumerate() {
            let affix = Affix::of(&rules, rule);
            assert_eq!(affix.is_some(), rule < 4, "{text}");
            for (affix, word) in
                affix.iter().flat_map(|own| ["", "a", "éVA", "McKay"].map(|word| (own, word)))
            {
                let [mut quick, mut usual] = [(); 2].map(|()| Vec::from(word));
                affix.apply(&mut quick);
                assert!(rules.apply(rule, &mut usual) && quick == usual);
            }
        }
    }
}
