//! Which accounts have one password.

use foldhash::HashMap;

/// Accounts that have one password, as their hashes or their recoveries show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sharing {
    /// The set's number, from 1.
    pub set: u32,
    /// How many accounts it has.
    pub accounts: u32,
}

/// What accounts may share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Secret<'a> {
    Password(&'a [u8]),
    /// The place of a hash whose password is not known.
    Hash(usize),
}

/// The sets among some accounts.
pub struct Sharings<'a> {
    /// How many accounts have each hash.
    owners: Vec<u32>,
    sets: HashMap<Secret<'a>, Sharing>,
}

impl<'a> Sharings<'a> {
    /// Each of the `accounts` comes as its password, if that is known, and the place of its hash, if
    /// it has one.
    pub fn new(
        hashes: usize,
        accounts: impl Iterator<Item = (Option<&'a [u8]>, Option<usize>)> + Clone,
    ) -> Self {
        let mut all = Self { owners: vec![0; hashes], sets: HashMap::default() };
        let mut users: HashMap<&[u8], u32> = HashMap::default();
        for (password, target) in accounts.clone() {
            target.into_iter().for_each(|target| all.owners[target] += 1);
            password.into_iter().for_each(|password| *users.entry(password).or_default() += 1);
        }
        for secret in accounts.filter_map(|(password, target)| secret(password, target)) {
            let accounts = match secret {
                Secret::Password(password) => users[password],
                Secret::Hash(target) => all.owners[target],
            };
            if accounts > 1 {
                let set = all.sets.len() as u32 + 1;
                all.sets.entry(secret).or_insert(Sharing { set, accounts });
            }
        }
        all
    }

    /// The set of an account that came so.
    pub fn of(&self, password: Option<&'a [u8]>, target: Option<usize>) -> Option<Sharing> {
        self.sets.get(&secret(password, target)?).copied()
    }

    pub fn has_several_owners(&self, target: usize) -> bool {
        self.owners[target] > 1
    }
}

fn secret(password: Option<&[u8]>, target: Option<usize>) -> Option<Secret<'_>> {
    password.map(Secret::Password).or(target.map(Secret::Hash))
}
