//! A list of accounts that a run's threads can hold without a copy.

use super::Account;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// A vector of accounts. Clones share it until one of them changes.
#[derive(Clone, Debug, Default)]
pub struct AccountList(Arc<Vec<Account>>);

impl Deref for AccountList {
    type Target = Vec<Account>;

    fn deref(&self) -> &Vec<Account> {
        &self.0
    }
}

impl DerefMut for AccountList {
    fn deref_mut(&mut self) -> &mut Vec<Account> {
        Arc::make_mut(&mut self.0)
    }
}

impl<'a> IntoIterator for &'a AccountList {
    type Item = &'a Account;
    type IntoIter = std::slice::Iter<'a, Account>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
