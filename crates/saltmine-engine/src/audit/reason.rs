//! Why a password is weak. The password itself says more than which guess happened to find it.

use super::Guesses;
use crate::{Account, Recovery};
use foldhash::HashSet;
use saltmine_candidates::common;

pub const ACCOUNT: &str = "made from the account's name or details";
pub const ORGANISATION: &str = "made from the organisation's words";
pub const DOMAIN: &str = "made from the name of the domain or the host";
pub const SEASON: &str = "a pattern: a season, month or greeting, and a year";
pub const REUSED: &str = "also another account's password, now or before";
pub const VARIATION: &str = "a variation of another recovered password";
const OTHER_ACCOUNT: &str = "made from the name or details of an account that shares it";
const EMPTY: &str = "the empty password";
const DIGITS: &str = "a pattern: digits alone, such as a date";

pub struct Reasons<'a> {
    guesses: &'a Guesses,
    /// Those of the recovered passwords that the built-in list has.
    listed: HashSet<&'a [u8]>,
}

impl<'a> Reasons<'a> {
    pub fn new(guesses: &'a Guesses, recoveries: impl Iterator<Item = &'a Recovery>) -> Self {
        let recovered: HashSet<&[u8]> = recoveries.map(|recovery| &recovery.password[..]).collect();
        let list = (!recovered.is_empty()).then(common::list).into_iter().flatten();
        Self { guesses, listed: list.filter(|word| recovered.contains(word)).collect() }
    }

    /// `is_shared` says whether other accounts have the same hash.
    pub fn of<'r>(&self, recovery: &'r Recovery, account: &Account, is_shared: bool) -> &'r str {
        let password = &recovery.password[..];
        let is_made_from = |word: &[u8]| {
            password.split_at_checked(word.len()).is_some_and(|(start, rest)| {
                start.eq_ignore_ascii_case(word) && !rest.iter().any(u8::is_ascii_alphabetic)
            })
        };
        match &recovery.reason[..] {
            _ if password.is_empty() => EMPTY,
            _ if account
                .person()
                .words()
                .iter()
                .any(|word| word.len() > 1 && is_made_from(word)) =>
            {
                ACCOUNT
            }
            ACCOUNT if is_shared => OTHER_ACCOUNT,
            ACCOUNT => ACCOUNT,
            _ if self.guesses.organisation.contains(password) => ORGANISATION,
            _ if self.guesses.seasons.contains(password) => SEASON,
            _ if self.listed.contains(password) => common::LISTED,
            common::PATTERN if password.iter().all(u8::is_ascii_digit) => DIGITS,
            finders => finders,
        }
    }
}
