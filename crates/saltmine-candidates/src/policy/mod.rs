//! The rule under which passwords were set.

mod fitted;

pub use fitted::Fitted;

use std::fmt;
use std::str::FromStr;

/// The classes of characters, in the order of their bits.
const CLASSES: [&str; 4] = ["lower", "upper", "digit", "symbol"];
const LONGEST_LEAST: usize = 64;

/// What a policy looks at in some text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Traits {
    pub characters: u16,
    classes: u8,
}

impl Traits {
    /// Each byte that is not UTF-8 counts as a symbol.
    #[inline]
    pub fn of(text: &[u8]) -> Self {
        if text.is_ascii() {
            let class = |byte: &u8| match byte {
                b'a'..=b'z' => 1,
                b'A'..=b'Z' => 2,
                b'0'..=b'9' => 4,
                _ => 8,
            };
            return Self {
                characters: text.len() as u16,
                classes: text.iter().map(class).fold(0, |all, own| all | own),
            };
        }
        let of_character = |own: char| Self {
            characters: 1,
            classes: if own.is_lowercase() {
                1
            } else if own.is_uppercase() {
                2
            } else if own.is_ascii_digit() {
                4
            } else {
                8
            },
        };
        let characters = text
            .utf8_chunks()
            .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| '?')));
        characters.map(of_character).fold(Self::default(), Self::and)
    }

    /// Those of its text followed by an `other`.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            characters: self.characters.saturating_add(other.characters),
            classes: self.classes | other.classes,
        }
    }
}

/// A rule such as `length=8,classes=3`. The default allows everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    least: usize,
    most: usize,
    classes: u32,
    /// The classes that it asks for by name.
    needed: u8,
}

impl Default for Policy {
    fn default() -> Self {
        Self { least: 0, most: usize::MAX, classes: 0, needed: 0 }
    }
}

/// Text that is no [`Policy`].
#[derive(Debug, thiserror::Error)]
pub enum BadPolicy {
    /// One of its parts.
    #[error(
        "{0:?} is none of length=N (up to {LONGEST_LEAST}), max=N, classes=N (up to 4), lower, upper, digit and symbol"
    )]
    Unknown(String),
    /// Its parts exclude each other.
    #[error("no password can meet it")]
    Impossible,
}

impl FromStr for Policy {
    type Err = BadPolicy;

    fn from_str(text: &str) -> Result<Self, BadPolicy> {
        let mut policy = Self::default();
        for part in text.split(',').map(str::trim) {
            let (name, value) = part.split_once('=').map_or((part, None), |(name, value)| {
                (name.trim(), Some(value.trim().parse::<usize>()))
            });
            let class = CLASSES.iter().position(|&class| class == name.trim_end_matches('s'));
            match (name, value, class) {
                ("length", Some(Ok(least @ ..=LONGEST_LEAST)), _) => policy.least = least,
                ("max", Some(Ok(most)), _) => policy.most = most,
                ("classes", Some(Ok(classes @ ..=4)), _) => policy.classes = classes as u32,
                (_, None | Some(Ok(1)), Some(class)) => policy.needed |= 1 << class,
                _ => return Err(BadPolicy::Unknown(part.into())),
            }
        }
        let shortest =
            policy.least.max(policy.classes.max(policy.needed.count_ones()) as usize).max(1);
        if shortest <= policy.most { Ok(policy) } else { Err(BadPolicy::Impossible) }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "length={}", self.least)?;
        if self.most != usize::MAX {
            write!(f, ",max={}", self.most)?;
        }
        if self.classes > 1 {
            write!(f, ",classes={}", self.classes)?;
        }
        (0..)
            .zip(CLASSES)
            .filter(|(bit, _)| self.needed >> bit & 1 == 1)
            .try_for_each(|(_, name)| write!(f, ",{name}"))
    }
}

impl Policy {
    #[inline]
    pub(crate) fn takes(self, Traits { characters, classes }: Traits) -> bool {
        (self.least..=self.most).contains(&characters.into()) && self.has_classes(classes)
    }

    fn has_classes(self, classes: u8) -> bool {
        classes.count_ones() >= self.classes && classes & self.needed == self.needed
    }

    /// Whether it allows `password`.
    pub fn allows(self, password: &[u8]) -> bool {
        self.takes(Traits::of(password))
    }

    /// What someone who wanted `password` would most likely make of it: a capital, digits up to the
    /// length, and a symbol. There is none if that is too long.
    pub fn bent(self, password: &[u8]) -> Option<Vec<u8>> {
        let mut bent = password.to_vec();
        let wants = |text: &[u8], class: u8| {
            let classes = Traits::of(text).classes;
            classes & class == 0
                && (self.needed & class != 0 || (classes | self.needed).count_ones() < self.classes)
        };
        let letters = Vec::from_iter((0..bent.len()).filter(|&at| bent[at].is_ascii_alphabetic()));
        if letters.len() > 1 && wants(&bent, 2) {
            bent[letters[0]].make_ascii_uppercase();
        } else if letters.len() > 1 && wants(&bent, 1) {
            bent[letters[1]..].make_ascii_lowercase();
        }
        let mut ending = Vec::new();
        for (class, character) in [(4, b'1'), (8, b'!'), (2, b'A'), (1, b'a')] {
            ending.extend(wants(&[&bent[..], &ending].concat(), class).then_some(character));
        }
        let ones = usize::from(ending.starts_with(b"1"));
        let digits = (self.least + ones)
            .saturating_sub(usize::from(Traits::of(&bent).characters) + ending.len())
            .max(ones);
        bent.extend(b"1234567890".iter().cycle().take(digits).chain(&ending[ones..]));
        self.allows(&bent).then_some(bent)
    }

    /// The rule that nine in ten of so many distinct `passwords` meet, if chance would hardly give that.
    pub fn implied_by<'a>(passwords: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        const FEWEST: usize = 5;
        let all = Vec::from_iter(passwords.map(Traits::of));
        let usual = |measure: fn(&Traits) -> usize| {
            let mut values = Vec::from_iter(all.iter().map(measure));
            values.sort_unstable();
            values.get(values.len() / 10).copied().filter(|_| values.len() >= FEWEST)
        };
        let (length, classes) = (
            usual(|own| own.characters.into())?,
            usual(|own| own.classes.count_ones() as usize)? as u32,
        );
        // Few passwords overstate the rule, and a rule that is too strict hides passwords.
        let is_sure = all.len() >= 4 * FEWEST;
        let least = [15, 14, 12, 10, 8, 7, 6, 0]
            .into_iter()
            .find(|&least| least <= if is_sure { length } else { length.min(8) })?;
        let policy = Self {
            least,
            classes: if is_sure { classes } else { classes.min(3) },
            ..Self::default()
        };
        (classes >= 3 || is_sure && least >= 8).then_some(policy)
    }
}
