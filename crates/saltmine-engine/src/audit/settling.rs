//! Which reading of an account's hash its verdict rests on.

use crate::{Account, Accounts, Doubt, Target};
use foldhash::HashMap;

/// The reading that counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// Its place among the hashes.
    pub target: usize,
    /// What the text may yet be instead. Its account has then not held.
    pub doubt: Option<Doubt>,
}

/// What the opened accounts of each column say of the others.
pub struct Settling<'a> {
    targets: &'a [Target],
    /// For each column, a bit for each reading that has opened an account.
    opened: HashMap<u32, u64>,
}

impl<'a> Settling<'a> {
    /// `targets` are what became of the hashes of `accounts`.
    pub fn new(accounts: &Accounts, targets: &'a [Target]) -> Self {
        let mut opened: HashMap<u32, u64> = HashMap::default();
        for readings in accounts.list.iter().filter_map(Account::readings) {
            for (number, &target) in readings.targets.iter().enumerate() {
                let settles =
                    readings.doubt.is_some_and(|doubt| doubt.yields_to(&accounts.hashes[target]));
                if settles && targets[target].is_weak() {
                    *opened.entry(readings.column).or_default() |= 1 << number;
                }
            }
        }
        for &(column, number) in &accounts.vouched {
            *opened.entry(column).or_default() |= 1 << number;
        }
        Self { targets, opened }
    }

    /// The reading that opened `account`, or else the one that it has got least far with.
    pub fn of(&self, account: &Account) -> Option<Reading> {
        let all = account.targets();
        let telling =
            |tells: fn(&Target) -> bool| all.iter().find(|&&target| tells(&self.targets[target]));
        let sure = telling(|target| target.recovery().is_some())
            .or_else(|| telling(Target::is_weak))
            .or_else(|| telling(|target| *target == Target::Damaged));
        if let Some(&target) = sure {
            return Some(Reading { target, doubt: None });
        }
        let settled = match account.readings() {
            Some(readings) if readings.doubt == Some(Doubt::LikelyPlain) => None,
            Some(readings) if readings.doubt.is_some() => {
                self.opened.get(&readings.column).copied()
            }
            _ => Some(u64::MAX),
        };
        let Some(bits) = settled else {
            return Some(Reading { target: all[0], doubt: account.doubt() });
        };
        let possible = all.iter().enumerate().filter(|(number, _)| bits >> number & 1 == 1);
        let withstood = |&target: &usize| match self.targets[target] {
            Target::Withstood(guesses) => Some(guesses),
            _ => None,
        };
        let target = possible.map(|(_, target)| *target).min_by_key(withstood)?;
        Some(Reading { target, doubt: None })
    }
}
