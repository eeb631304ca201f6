//! The guesses that are made from each account's name, owner and home folder.

use crate::{Accounts, Details, OwnGuesses};
use saltmine_candidates::tailored::{Person, Tailor};
use saltmine_candidates::{Encoding, Fingerprint};
use std::ops::Range;
use std::sync::Arc;

pub struct AccountGuesses {
    /// Sorted by their hash's place.
    owners: Vec<Owner>,
    /// The pairs of a word and a rule, for each number of words.
    orders: Vec<Vec<(usize, usize)>>,
    tailor: Arc<Tailor>,
    encoding: Encoding,
}

struct Owner {
    target: usize,
    login: Box<[u8]>,
    details: Option<Arc<Details>>,
}

impl AccountGuesses {
    pub fn new(accounts: &Accounts, tailor: Arc<Tailor>, encoding: Encoding) -> Self {
        let owner = |(target, place): (usize, usize)| {
            let account = &accounts.list[place];
            Owner { target, login: account.person().login.into(), details: account.details.clone() }
        };
        let orders = (0..=Person::MOST_WORDS).map(|words| tailor.order(words)).collect();
        Self {
            owners: accounts.owners().into_iter().map(owner).collect(),
            orders,
            tailor,
            encoding,
        }
    }

    fn people(&self, target: usize) -> impl Iterator<Item = Person<'_>> {
        let rest = &self.owners[self.owners.partition_point(|owner| owner.target < target)..];
        let own = rest.iter().take_while(move |owner| owner.target == target);
        own.map(|owner| Details::person(&owner.login, owner.details.as_deref()))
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
        self.people(target).fold(self.tailor.fingerprint().and(self.encoding.name()), and)
    }
}
