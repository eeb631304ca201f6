//! The guesses that are made from each account's name, owner and home folder.

use crate::{Account, AccountList, Accounts, OwnGuesses};
use saltmine_candidates::tailored::{Person, Tailor};
use saltmine_candidates::{Encoding, Fingerprint, Policy};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A password that more accounts share is seldom made from one of their names. Those after so
/// many get only the likeliest guesses, or one hash would take the time of them all.
const FULL_OWNERS: usize = 100;
const LIKELIEST: usize = 16;

/// How many owners tell how many guesses one has.
const SAMPLE: usize = 64;

pub struct AccountGuesses {
    accounts: AccountList,
    /// The owners' places among those, sorted by their hash's place.
    owners: Vec<u32>,
    /// Where each hash's owners begin, and where the last one's end.
    starts: Vec<u32>,
    /// The pairs of a word and a rule, for each number of words.
    orders: Vec<OnceLock<Vec<(usize, usize)>>>,
    tailor: Arc<Tailor>,
    encoding: Encoding,
    policy: Option<Policy>,
    /// Of what all hashes share.
    fingerprint: Fingerprint,
    /// Those of the hashes. Saving asks for them often, and in an order in which each would wait for memory.
    fingerprints: OnceLock<Vec<Fingerprint>>,
    sample: OnceLock<Sample>,
}

struct Sample {
    /// Those of the orders of some owners.
    lengths: Vec<u64>,
    /// How many owners get all of theirs.
    full_owners: usize,
}

impl AccountGuesses {
    pub fn new(
        accounts: &Accounts,
        tailor: Arc<Tailor>,
        encoding: Encoding,
        policy: Option<Policy>,
    ) -> Self {
        // Each start first stands at its hash's end, and moves back as the owners come.
        let mut starts = vec![0; accounts.hashes.len() + 1];
        accounts.list.iter().flat_map(Account::targets).for_each(|&target| starts[target] += 1);
        (1..starts.len()).for_each(|target| starts[target] += starts[target - 1]);
        let mut owners = vec![0; starts[accounts.hashes.len()] as usize];
        for (place, account) in accounts.list.iter().enumerate().rev() {
            for &target in account.targets() {
                starts[target] -= 1;
                owners[starts[target] as usize] = place as u32;
            }
        }
        Self {
            accounts: accounts.list.clone(),
            owners,
            starts,
            fingerprints: OnceLock::new(),
            sample: OnceLock::new(),
            orders: vec![OnceLock::new(); Person::MOST_WORDS + 1],
            fingerprint: tailor
                .fingerprint()
                .and(encoding.name())
                .and(policy.unwrap_or_default().to_string()),
            policy,
            tailor,
            encoding,
        }
    }

    fn person(&self, target: usize, owner: usize) -> Person<'_> {
        self.accounts[self.owners[self.starts[target] as usize + owner] as usize].person()
    }

    /// The pairs of a word and a rule for the `owner` of some number, who has so many `words`.
    fn order(&self, owner: usize, words: usize) -> &[(usize, usize)] {
        let order = self.orders[words].get_or_init(|| self.tailor.order(words));
        &order[..order.len().min(if owner < FULL_OWNERS { usize::MAX } else { LIKELIEST })]
    }
}

impl OwnGuesses for AccountGuesses {
    fn owners(&self, target: usize) -> usize {
        (self.starts[target + 1] - self.starts[target]) as usize
    }

    fn spell(
        &self,
        target: usize,
        owner: usize,
        positions: Range<u64>,
        visit: &mut dyn FnMut(u64, &[u8]),
    ) -> bool {
        if owner >= FULL_OWNERS && positions.start >= LIKELIEST as u64 {
            return false;
        }
        let words = self.person(target, owner).words();
        let (order, mut position) = (self.order(owner, words.len()), positions.start);
        let [start, end] = [positions.start, positions.end].map(|at| order.len().min(at as usize));
        self.tailor.dress(&words, &order[start..end], |dressed| {
            // The likeliest stay as they are, for passwords from before the policy.
            let bent = self
                .policy
                .filter(|_| position >= LIKELIEST as u64)
                .and_then(|policy| policy.bent(dressed));
            if let Some(guess) = self.encoding.encode(bent.as_deref().unwrap_or(dressed)) {
                visit(position, &guess);
            }
            position += 1;
        });
        positions.end < order.len() as u64
    }

    fn usual_count(&self, limit: u64) -> f64 {
        let hashes = self.starts.len() - 1;
        let Sample { lengths, full_owners } = self.sample.get_or_init(|| {
            let length = |target| self.order(0, self.person(target, 0).words().len()).len() as u64;
            let some = (0..hashes).step_by(hashes.div_ceil(SAMPLE).max(1));
            Sample {
                lengths: some.filter(|&target| self.owners(target) > 0).map(length).collect(),
                full_owners: (0..hashes).map(|target| self.owners(target).min(FULL_OWNERS)).sum(),
            }
        });
        let sampled: u64 = lengths.iter().map(|&length| length.min(limit)).sum();
        let of_full = sampled as f64 / lengths.len().max(1) as f64 * *full_owners as f64;
        let of_others = (self.owners.len() - full_owners) as u64 * limit.min(LIKELIEST as u64);
        (of_full + of_others as f64) / hashes.max(1) as f64
    }

    fn fingerprint(&self, target: usize) -> Fingerprint {
        let and = |all: Fingerprint, person: Person<'_>| {
            all.and(person.login).and(person.about).and(person.home)
        };
        let of = |target: usize| {
            (0..self.owners(target))
                .map(|owner| self.person(target, owner))
                .fold(self.fingerprint, and)
        };
        self.fingerprints.get_or_init(|| (0..self.starts.len() - 1).map(of).collect())[target]
    }
}
