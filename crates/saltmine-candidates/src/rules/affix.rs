//! The commonest kind of rule, in a form that a core applies without a loop over its steps.

use super::Rules;
use super::parse::Step;

const LONGEST_STEM: usize = 40;
const LONGEST_ENDING: usize = 8;

/// Perhaps a capital, and then an ending.
pub struct Affix {
    has_capital: bool,
    ending: [u8; LONGEST_ENDING],
    length: usize,
}

/// A short word as it is and with a capital, each with room for an ending.
pub struct Stem {
    forms: [[u8; LONGEST_STEM + LONGEST_ENDING]; 2],
    length: usize,
}

impl Stem {
    pub fn of(word: &[u8]) -> Option<Self> {
        let mut plain = [0; LONGEST_STEM + LONGEST_ENDING];
        plain[..LONGEST_STEM].get_mut(..word.len())?.copy_from_slice(word);
        let mut capital = plain.map(|byte| byte.to_ascii_lowercase());
        capital[0].make_ascii_uppercase();
        Some(Self { forms: [plain, capital], length: word.len() })
    }
}

impl Affix {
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
    pub fn apply<'a>(&self, stem: &'a mut Stem) -> &'a [u8] {
        let form = &mut stem.forms[usize::from(self.has_capital)];
        form[stem.length..][..LONGEST_ENDING].copy_from_slice(&self.ending);
        &form[..stem.length + self.length]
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
            let Some(affix) = affix else { continue };
            for word in ["", "a", "éVA", "McKay", &"x".repeat(LONGEST_STEM)] {
                let (mut stem, mut usual) = (Stem::of(word.as_bytes()).unwrap(), Vec::from(word));
                Affix::of(&rules, 3).unwrap().apply(&mut stem);
                assert!(rules.apply(rule, &mut usual) && affix.apply(&mut stem) == usual);
            }
        }
    }
}
