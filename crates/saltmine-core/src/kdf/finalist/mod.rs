//! Seven finalists of the Password Hashing Competition. No login program offers them.

pub mod battcrypt;
pub mod blake2;
pub mod catena;
pub mod lyra2;
pub mod makwa;
pub mod parallel;
pub mod pomelo;
pub mod pufferfish;
pub mod upgrades;

use crate::{Cost, CostScale, Derivation, Kdf, Malformed};

use std::ops::RangeInclusive;

/// A hash's costs, in the order of [`Design::COSTS`].
pub type Numbers = [u32; 3];

/// One stretch of a hash's work. Each design gives the places its own meaning.
pub type Task = [u32; 3];

/// Costs, and the length of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parameters {
    /// The costs.
    pub numbers: Numbers,
    /// The length.
    pub digest_bytes: usize,
}

impl Parameters {
    /// Cuts a hash to the digest's length, and fills it up again with zeros.
    pub fn cut(self, hash: impl Into<[u8; 64]>) -> [u8; 64] {
        let mut hash = hash.into();
        hash[self.digest_bytes..].fill(0);
        hash
    }
}

/// A finalist's definition.
pub trait Design: Send + Sync + 'static {
    /// What stands for it in a [`Finalist`].
    const KIND: Kind;
    /// Its main cost.
    const SCALE: CostScale;
    /// The name and range of each cost.
    const COSTS: &[(&str, RangeInclusive<u32>)];
    /// The place of the cost that adds time alone, unless that is the main one.
    const TIME_COST: Option<usize> = Some(0);
    /// How many bytes of a password count, if not all.
    const SIGNIFICANT_BYTES: Option<usize> = None;
    /// The bytes of its longest digest.
    const MAX_DIGEST: usize = 1024;
    /// Those of its longest salt.
    const MAX_SALT: usize = usize::MAX;

    /// All costs of a new hash whose main one is `cost`.
    fn numbers(cost: u32) -> Numbers;

    /// What one guess takes.
    fn cost(numbers: Numbers) -> Cost;

    /// The digest.
    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8>;

    /// Refuses costs that do not go together.
    fn check(_: Numbers) -> Result<(), Malformed> {
        Ok(())
    }
}

/// Which design.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each has its module")]
pub enum Kind {
    Pomelo,
    Lyra2,
    Lyra2Blamka,
    Battcrypt,
    CatenaDragonfly,
    CatenaButterfly,
    Makwa,
    Parallel,
    Pufferfish,
}

/// A design, and its costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finalist {
    /// The design.
    pub kind: Kind,
    /// Its costs.
    pub parameters: Parameters,
}

/// A [`Design`] as plain data.
pub struct Facts {
    /// Its main cost.
    pub scale: CostScale,
    /// The name and range of each cost.
    pub costs: &'static [(&'static str, RangeInclusive<u32>)],
    time_cost: Option<usize>,
    significant_bytes: Option<usize>,
    longest_digest: usize,
    longest_salt: usize,
    numbers: fn(u32) -> Numbers,
    cost: fn(Numbers) -> Cost,
    reference: fn(Parameters, &[u8], &[u8]) -> Vec<u8>,
    check: fn(Numbers) -> Result<(), Malformed>,
}

const fn facts<D: Design>() -> Facts {
    Facts {
        scale: D::SCALE,
        costs: D::COSTS,
        time_cost: D::TIME_COST,
        significant_bytes: D::SIGNIFICANT_BYTES,
        longest_digest: D::MAX_DIGEST,
        longest_salt: D::MAX_SALT,
        numbers: D::numbers,
        cost: D::cost,
        reference: D::reference,
        check: D::check,
    }
}

impl Kind {
    /// What its design says.
    pub const fn facts(self) -> Facts {
        match self {
            Self::Pomelo => facts::<pomelo::Pomelo>(),
            Self::Lyra2 => facts::<lyra2::Lyra2<false>>(),
            Self::Lyra2Blamka => facts::<lyra2::Lyra2<true>>(),
            Self::Battcrypt => facts::<battcrypt::Battcrypt>(),
            Self::CatenaDragonfly => facts::<catena::Catena<false>>(),
            Self::CatenaButterfly => facts::<catena::Catena<true>>(),
            Self::Makwa => facts::<makwa::Makwa>(),
            Self::Parallel => facts::<parallel::Parallel>(),
            Self::Pufferfish => facts::<pufferfish::Pufferfish>(),
        }
    }

    /// The work of a new hash whose main cost is `cost`.
    pub fn at(self, cost: u32) -> Finalist {
        let numbers = (self.facts().numbers)(cost);
        Finalist { kind: self, parameters: Parameters { numbers, digest_bytes: 32 } }
    }
}

impl Derivation for Finalist {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let counted = password.len().min(self.significant_bytes().unwrap_or(usize::MAX));
        (self.kind.facts().reference)(self.parameters, &password[..counted], salt)
    }

    fn cost(&self) -> Cost {
        (self.kind.facts().cost)(self.parameters.numbers)
    }

    fn cheapest(&self) -> Kdf {
        self.kind.at(*self.kind.facts().scale.range.start()).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=self.kind.facts().longest_salt
    }

    fn check(&self) -> Result<(), Malformed> {
        let Facts { costs, longest_digest: most, check, .. } = self.kind.facts();
        for ((name, range), number) in costs.iter().zip(self.parameters.numbers) {
            super::within(name, number, range)?;
        }
        if self.parameters.digest_bytes > most {
            return Err(Malformed::TooLong { field: "digest", most });
        }
        check(self.parameters.numbers)
    }

    fn describe(&self) -> String {
        let costs = self.kind.facts().costs.iter().zip(self.parameters.numbers);
        Vec::from_iter(costs.map(|((name, _), value)| format!("{name}={value}"))).join(", ")
    }

    fn with_time_cost(&self, step: u32) -> Option<Kdf> {
        let (facts, mut slower) = (self.kind.facts(), *self);
        let place = facts.time_cost?;
        slower.parameters.numbers[place] = facts.costs[place].1.clone().nth(step as usize)?;
        Some(slower.into())
    }

    fn significant_bytes(&self) -> Option<usize> {
        self.kind.facts().significant_bytes
    }
}
