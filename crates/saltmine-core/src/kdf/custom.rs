//! A construction that has no kernel. Every core runs its reference.

use crate::{Cost, Derivation, Kdf};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;

/// A program's own way of hashing.
#[derive(Debug)]
pub struct Construction {
    /// What tells it from every other.
    pub name: &'static str,
    /// What one guess takes.
    pub cost: Cost,
    /// The digest of a password and a salt.
    pub derive: fn(&[u8], &[u8]) -> Vec<u8>,
}

/// A [`Construction`], known by its name.
#[derive(Clone, Copy, Debug)]
pub struct Custom(pub &'static Construction);

impl Derivation for Custom {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        (self.0.derive)(password, salt)
    }

    fn cost(&self) -> Cost {
        self.0.cost
    }

    fn cheapest(&self) -> Kdf {
        (*self).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=usize::MAX
    }
}

impl Ord for Custom {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.name.cmp(other.0.name)
    }
}

impl PartialOrd for Custom {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for Custom {}

impl Hash for Custom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}
