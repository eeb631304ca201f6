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

/// The set of each account that has one. Each comes as its password, if that is known, and the
/// place of its hash, if it has one.
pub fn sharings<'a>(
    hashes: usize,
    accounts: impl Iterator<Item = (Option<&'a [u8]>, Option<usize>)>,
) -> Vec<Option<Sharing>> {
    let mut by_password: HashMap<&[u8], usize> = HashMap::default();
    let secret = |(password, target)| match password {
        Some(password) => {
            let next = hashes + by_password.len();
            Some(*by_password.entry(password).or_insert(next))
        }
        None => target,
    };
    let secrets: Vec<Option<usize>> = accounts.map(secret).collect();
    let mut sizes = vec![0; hashes + by_password.len()];
    secrets.iter().flatten().for_each(|&secret| sizes[secret] += 1);
    let mut sets: HashMap<usize, u32> = HashMap::default();
    let sharing = |secret: Option<usize>| {
        let (secret, next) = (secret.filter(|&secret| sizes[secret] > 1)?, sets.len() as u32 + 1);
        Some(Sharing { set: *sets.entry(secret).or_insert(next), accounts: sizes[secret] })
    };
    secrets.into_iter().map(sharing).collect()
}
