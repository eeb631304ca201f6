//! Hash functions, nested and iterated in any way. Kernels are compiled from the description.

mod term;

pub use term::{Inputs, Lengths, Term, capitals};

use super::digest::Function;
use crate::{Cost, Derivation, Kdf, Malformed};
use std::fmt;
use std::ops::RangeInclusive;

/// The longest salt, in bytes.
pub const LONGEST_SALT: usize = 256;

/// A term, and perhaps a loop that begins with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expression {
    /// Its length must not depend on those of password and salt.
    pub first: &'static Term,
    /// The loop.
    pub repeat: Option<Repeat>,
}

/// A loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Repeat {
    /// The next value, from the [last](Term::Last) one, and as long.
    pub step: &'static Term,
    /// How many steps follow the first value.
    pub steps: u32,
    /// Whether the digest is the XOR of all values, as in PBKDF2, and not the last.
    pub sums: bool,
}

impl Expression {
    /// One without a loop.
    pub const fn new(first: &'static Term) -> Self {
        Self { first, repeat: None }
    }

    /// The same with so many `steps` after it.
    pub const fn then(self, steps: u32, step: &'static Term) -> Self {
        Self { repeat: Some(Repeat { step, steps, sums: false }), ..self }
    }

    /// The same with another number of `steps`, if it has a loop.
    pub fn with_steps(self, steps: u32) -> Self {
        Self { repeat: self.repeat.map(|repeat| Repeat { steps, ..repeat }), ..self }
    }

    /// The length of its loop.
    pub fn steps(self) -> u32 {
        self.repeat.map_or(0, |repeat| repeat.steps)
    }

    /// The bytes of its digest.
    pub fn bytes(self) -> usize {
        self.first.bytes(Lengths::default())
    }

    /// The lengths that its inputs have at most.
    pub fn longest(self) -> Lengths {
        Lengths { password: crate::MAX_PASSWORD, salt: LONGEST_SALT, last: self.bytes() }
    }

    /// Whether any term within it passes `test`.
    pub fn has(self, test: &dyn Fn(&Term) -> bool) -> bool {
        self.first.has(test) || self.repeat.is_some_and(|repeat| repeat.step.has(test))
    }

    /// Its first value as kernels compute it, which take each byte for a character.
    pub fn derive_bytewise(self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        self.first.value(Inputs { password, salt, last: &[], is_bytewise: true })
    }

    /// The functions that it uses.
    pub fn functions(self) -> impl Iterator<Item = Function> {
        Function::ALL.iter().copied().filter(move |&function| {
            self.has(&|term| match *term {
                Term::Hash(own, _) | Term::Hmac(own, ..) => own == function,
                Term::CramMd5 => function == Function::Md5,
                _ => false,
            })
        })
    }

    /// Its function and that one's message, if it is no more than those.
    pub fn as_one_pass(self) -> Option<(Function, &'static [Term])> {
        match (self.first, self.repeat) {
            (&Term::Hash(function, parts), None) => Some((function, parts)),
            _ => None,
        }
    }
}

/// All but the number of steps. Stores know hashes by this text, so it must never change.
impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.repeat {
            None => self.first.fmt(f),
            Some(Repeat { step, sums: false, .. }) => write!(f, "repeat({},{step})", self.first),
            Some(Repeat { step, sums: true, .. }) => write!(f, "sum({},{step})", self.first),
        }
    }
}

impl Derivation for Expression {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let mut last = self.first.value(Inputs { password, salt, ..Inputs::default() });
        let Some(Repeat { step, steps, sums }) = self.repeat else { return last };
        let mut sum = last.clone();
        for _ in 0..steps {
            last = step.value(Inputs { password, salt, last: &last, is_bytewise: false });
            sum.iter_mut().zip(&last).for_each(|(sum, byte)| *sum ^= byte);
        }
        if sums { sum } else { last }
    }

    fn cost(&self) -> Cost {
        let typical = Lengths { password: 8, salt: 8, last: self.bytes() };
        let step = self.repeat.map_or(0, |repeat| repeat.step.hashed_bytes(typical));
        let bytes = self.first.hashed_bytes(typical) as f64 + f64::from(self.steps()) * step as f64;
        Cost::of_time(2e-9 * bytes)
    }

    fn cheapest(&self) -> Kdf {
        self.with_steps(3).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=if self.has(&Term::is_salted) { LONGEST_SALT } else { 0 }
    }

    fn check(&self) -> Result<(), Malformed> {
        let other = Lengths { password: 33, salt: 1, last: self.bytes() };
        let is_even = |term: &Term| {
            let least = Lengths { last: other.last, ..Lengths::default() };
            [least, other].iter().all(|&lengths| term.bytes(lengths) == other.last)
        };
        let is_sound = other.last >= 8
            && other.last.is_multiple_of(4)
            && is_even(self.first)
            && !self.first.has(&|term| *term == Term::Last)
            && self.repeat.is_none_or(|repeat| is_even(repeat.step));
        is_sound.then_some(()).ok_or(Malformed::Rule("its values are not digests of one length"))
    }

    fn describe(&self) -> String {
        let iterations = |repeat: Repeat| format!("{} iterations", u64::from(repeat.steps) + 1);
        self.repeat.map(iterations).unwrap_or_default()
    }

    fn is_fast(&self) -> bool {
        self.repeat.is_none()
    }
}
