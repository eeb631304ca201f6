//! The guesses that are made from each account's name, owner and home folder.

use crate::{Accounts, Details, OwnGuesses};
use saltmine_candidates::tailored::{Person, Tailor};
use saltmine_candidates::{Encoding, Fingerprint, Policy};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A password that more accounts share is seldom made from one of their names. Those after so
/// many get only the likeliest guesses, or one hash would take the time of them all.
const FULL_OWNERS: usize = 100;
const LIKELIEST: usize = 16;

pub struct AccountGuesses {
    /// Sorted by their hash's place.
    owners: Vec<Owner>,
    /// Where each hash's owners begin, and where the last one's end.
    starts: Vec<u32>,
    /// The pairs of a word and a rule, for each number of words.
    orders: Vec<OnceLock<Vec<(usize, usize)>>>,
    tailor: Arc<Tailor>,
    encoding: Encoding,
    policy: Option<Policy>,
    /// Of what all hashes share.
    fingerprint: Fingerprint,
}

struct Owner {
    login: Box<[u8]>,
    details: Option<Arc<Details>>,
}

impl AccountGuesses {
    pub fn new(
        accounts: &Accounts,
        tailor: Arc<Tailor>,
        encoding: Encoding,
        policy: Option<Policy>,
    ) -> Self {
        let owner = |&(_, place): &(usize, usize)| {
            let account = &accounts.list[place];
            Owner { login: account.person().login.into(), details: account.details.clone() }
        };
        let pairs = accounts.owners();
        let start = |target: usize| pairs.partition_point(|pair| pair.0 < target) as u32;
        Self {
            owners: pairs.iter().map(owner).collect(),
            starts: (0..=accounts.hashes.len()).map(start).collect(),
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

    fn owners_of(&self, target: usize) -> &[Owner] {
        &self.owners[self.starts[target] as usize..self.starts[target + 1] as usize]
    }
}

impl Owner {
    fn person(&self) -> Person<'_> {
        crate::accounts::person(&self.login, self.details.as_deref())
    }
}

impl OwnGuesses for AccountGuesses {
    fn owners(&self, target: usize) -> usize {
        self.owners_of(target).len()
    }

    fn spell(
        &self,
        target: usize,
        owner: usize,
        positions: Range<u64>,
        visit: &mut dyn FnMut(u64, &[u8]),
    ) -> bool {
        let most = if owner < FULL_OWNERS { usize::MAX } else { LIKELIEST };
        if positions.start >= most as u64 {
            return false;
        }
        let words = self.owners_of(target)[owner].person().words();
        let order = self.orders[words.len()].get_or_init(|| self.tailor.order(words.len()));
        let length = order.len().min(most) as u64;
        for position in positions.start..positions.end.min(length) {
            let (word, rule) = order[position as usize];
            let dressed = self.tailor.dress(&words[word], rule);
            // The likeliest stay as they are, for passwords from before the policy.
            let bent = self
                .policy
                .filter(|_| position >= LIKELIEST as u64)
                .and_then(|policy| policy.bent(&dressed));
            if let Some(guess) = self.encoding.encode(&bent.unwrap_or(dressed)) {
                visit(position, &guess);
            }
        }
        positions.end < length
    }

    fn fingerprint(&self, target: usize) -> Fingerprint {
        let and = |all: Fingerprint, person: Person<'_>| {
            all.and(person.login).and(person.about).and(person.home)
        };
        self.owners_of(target).iter().map(Owner::person).fold(self.fingerprint, and)
    }
}
