//! The guesses that are made from each account's name, owner and home folder.

use crate::{Accounts, Details, OwnGuesses};
use saltmine_candidates::tailored::{Person, Tailor};
use saltmine_candidates::{Encoding, Fingerprint};
use std::ops::Range;
use std::sync::Arc;

pub struct AccountGuesses {
    /// Sorted by their hash's place.
    owners: Vec<Owner>,
    /// Where each hash's owners begin, and where the last one's end.
    starts: Vec<u32>,
    /// The pairs of a word and a rule, for each number of words.
    orders: Vec<Vec<(usize, usize)>>,
    tailor: Arc<Tailor>,
    encoding: Encoding,
    /// Of what all hashes share.
    fingerprint: Fingerprint,
}

struct Owner {
    login: Box<[u8]>,
    details: Option<Arc<Details>>,
}

impl AccountGuesses {
    pub fn new(accounts: &Accounts, tailor: Arc<Tailor>, encoding: Encoding) -> Self {
        let owner = |&(_, place): &(usize, usize)| {
            let account = &accounts.list[place];
            Owner { login: account.person().login.into(), details: account.details.clone() }
        };
        let pairs = accounts.owners();
        let start = |target: usize| pairs.partition_point(|pair| pair.0 < target) as u32;
        Self {
            owners: pairs.iter().map(owner).collect(),
            starts: (0..=accounts.hashes.len()).map(start).collect(),
            orders: (0..=Person::MOST_WORDS).map(|words| tailor.order(words)).collect(),
            fingerprint: tailor.fingerprint().and(encoding.name()),
            tailor,
            encoding,
        }
    }

    fn people(&self, target: usize) -> impl Iterator<Item = Person<'_>> {
        let own = &self.owners[self.starts[target] as usize..self.starts[target + 1] as usize];
        own.iter().map(|owner| Details::person(&owner.login, owner.details.as_deref()))
    }
}

impl OwnGuesses for AccountGuesses {
    fn spell(
        &self,
        target: usize,
        positions: Range<u64>,
        visit: &mut dyn FnMut(u64, &[u8]),
    ) -> bool {
        let mut goes_on = false;
        for words in self.people(target).map(Person::words) {
            let order = &self.orders[words.len()];
            for position in positions.start..positions.end.min(order.len() as u64) {
                let (word, rule) = order[position as usize];
                if let Some(guess) = self.encoding.encode(&self.tailor.dress(&words[word], rule)) {
                    visit(position, &guess);
                }
            }
            goes_on |= positions.end < order.len() as u64;
        }
        goes_on
    }

    fn fingerprint(&self, target: usize) -> Fingerprint {
        let and = |all: Fingerprint, person: Person<'_>| {
            all.and(person.login).and(person.about).and(person.home)
        };
        self.people(target).fold(self.fingerprint, and)
    }
}
