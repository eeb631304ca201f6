//! Finds how an application made its hashes, where its table has a salt and no marker.

use super::arrival::Namer;
use super::{Account, Accounts, Credential, Readings};
use crate::error::in_file;
use crate::{Doubt, Error, Result};
use rayon::prelude::*;
use saltmine_candidates::common;
use saltmine_formats::sources::{Unmarked, may_be_salt};
use saltmine_formats::{Hash, Scheme, construction};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The accounts of a column that meet the commonest passwords, and the pairs that those make at most.
const MOST_SAMPLED: usize = 1000;
const MOST_PAIRS: usize = 50_000;
const MOST_PASSWORDS: usize = 1000;
/// Up to so many accounts keep every usual construction if none opens one, since a later guess may.
const MOST_KEEPING_ALL: usize = 10_000;

/// A digest beside what may be its salt.
#[derive(Clone, Debug)]
pub struct Salted {
    digest: Box<str>,
    salt: Box<[u8]>,
    /// Its field among the file's, and the bytes of the digest.
    column: (u64, usize),
}

impl Salted {
    pub fn new(Unmarked { text, salt }: Unmarked<'_>, column: u64) -> Option<Box<Self>> {
        let salt = salt.filter(|salt| may_be_salt(salt))?;
        let bytes = construction::digest_in(text).filter(|digest| digest.len() >= 16)?.len();
        Some(Box::new(Self { digest: text.into(), salt: salt.into(), column: (column, bytes) }))
    }
}

impl Accounts {
    /// The hash that `account` has under a construction, if that suits its digest and its salt.
    fn hash_under(&self, account: &Account, scheme: &'static Scheme) -> Option<Hash> {
        let (digest, salt) = self.digest_and_salt(account)?;
        construction::hash(scheme, account.name.as_deref().unwrap_or_default(), &digest, salt).ok()
    }

    fn digest_and_salt<'a>(&self, account: &'a Account) -> Option<(String, Option<&'a [u8]>)> {
        match account.salted() {
            Some(salted) => Some((salted.digest.to_string(), Some(&salted.salt))),
            None => Some((hex::encode(&self.hashes[account.target()?].digest), None)),
        }
    }

    /// Gives the accounts at `places`, which are of one column, a further reading for each of `schemes`
    /// that suits them all.
    fn add_readings(&mut self, places: &[usize], schemes: &[&'static Scheme]) {
        let suits = |scheme: &&'static Scheme| {
            places.iter().all(|&place| self.hash_under(&self.list[place], scheme).is_some())
        };
        let (schemes, mut columns) =
            (Vec::from_iter(schemes.iter().copied().filter(suits)), BTreeMap::new());
        let mut namer = Namer::default();
        for &place in places.iter().filter(|_| !schemes.is_empty()) {
            let account = &self.list[place];
            let is_new = |scheme: &&&Scheme| {
                account.targets().iter().all(|&target| self.hashes[target].scheme != **scheme)
            };
            let hashes = Vec::from_iter(
                schemes.iter().filter(is_new).filter_map(|scheme| self.hash_under(account, scheme)),
            );
            let Some(digits) =
                hashes.first().map(|hash| u8::try_from(2 * hash.digest.len()).unwrap_or(u8::MAX))
            else {
                continue;
            };
            let (mut targets, doubt) =
                (account.targets().to_vec(), account.doubt().or(Some(Doubt::SaltColumn(digits))));
            let column = *columns
                .entry(account.readings().map(|readings| readings.column))
                .or_insert_with(|| {
                    self.columns += 1;
                    self.columns
                });
            targets.extend(hashes.into_iter().map(|hash| self.target_of(namer.name(hash))));
            let account = &mut self.list[place];
            if account.target().is_none() {
                account.extras_mut().text = account.salted().map(|salted| salted.digest.clone());
            }
            let (target, readings) =
                (targets[0], Readings { targets: targets.into(), doubt, column });
            account.credential = Credential::Hash { target, readings: Some(readings.into()) };
        }
    }

    /// Tries the usual constructions on the commonest passwords, for the accounts from `start` on. Those
    /// that open one become readings of its whole column, which the run then settles.
    pub(super) fn try_usual_constructions(&mut self, start: usize) {
        let mut columns: BTreeMap<(u64, usize), Vec<usize>> = BTreeMap::new();
        for (place, account) in self.list.iter().enumerate().skip(start) {
            if let Some(salted) = account.salted() {
                columns.entry(salted.column).or_default().push(place);
            }
        }
        for ((_, bytes), places) in columns {
            let sample = Vec::from_iter(
                places
                    .iter()
                    .step_by(places.len().div_ceil(MOST_SAMPLED))
                    .map(|&place| &self.list[place]),
            );
            let passwords =
                Vec::from_iter(common::list().take(MOST_PASSWORDS.min(MOST_PAIRS / sample.len())));
            let opens = |hash: &Hash| {
                hash.setting.kdf.is_fast()
                    && passwords.iter().any(|password| hash.matches(password))
            };
            let opens_any = |scheme: &&'static Scheme| {
                sample
                    .par_iter()
                    .any(|account| self.hash_under(account, scheme).as_ref().is_some_and(opens))
            };
            let usual = construction::usual(bytes);
            let found = Vec::from_iter(usual.iter().copied().filter(opens_any));
            let is_unsalted = || {
                sample.par_iter().any(|account| {
                    account.targets().iter().any(|&target| opens(&self.hashes[target]))
                })
            };
            if !found.is_empty() || is_unsalted() {
                self.add_readings(&places, &found);
                continue;
            }
            self.unsettled.extend(
                self.list[places[0]].name.as_ref().map(|_| self.list[places[0]].file.clone()),
            );
            if places.len() <= MOST_KEEPING_ALL {
                self.add_readings(&places, &usual);
            }
        }
    }

    /// The files with salted digests of which no usual construction opened one.
    pub fn unsettled_files(&self) -> &[Arc<std::path::PathBuf>] {
        &self.unsettled
    }

    /// Settles the scheme of a column by the `password` of its account `name`, and returns that scheme.
    /// The account is still weak only if a guess opens it.
    pub fn settle_by(&mut self, name: &[u8], password: &[u8]) -> Result<&'static Scheme> {
        let places = Vec::from_iter(
            (0..self.list.len()).filter(|&place| self.list[place].name.as_deref() == Some(name)),
        );
        let file = self.list
            [*places.first().ok_or_else(|| Error::NoAccount(name.escape_ascii().to_string()))?]
        .file
        .clone();
        self.targets.catch_up(&self.ids);
        let schemes =
            Vec::from_iter(places.into_iter().filter_map(|place| self.settle_at(place, password)));
        self.targets = Default::default();
        let cause = "no known construction makes that account's hash of that password; there may be a pepper, so give --scheme an expression";
        schemes.first().copied().ok_or_else(|| in_file(&file)(cause))
    }

    fn settle_at(&mut self, place: usize, password: &[u8]) -> Option<&'static Scheme> {
        let reading = |all: &Self| {
            all.list[place]
                .targets()
                .iter()
                .position(|&target| all.hashes[target].matches(password))
        };
        let account = &self.list[place];
        if reading(self).is_none() && (account.salted().is_some() || account.doubt().is_some()) {
            let (digest, salt) = self.digest_and_salt(account)?;
            let scheme = construction::discover(account.name.as_deref()?, &digest, salt, password)?;
            let column = |account: &Account| match account.salted() {
                Some(salted) => Ok(salted.column),
                None => Err(account.readings().map(|readings| readings.column)),
            };
            let is_beside = |other: &Account| {
                Arc::ptr_eq(&other.file, &account.file)
                    && column(other) == column(account)
                    && self.hash_under(other, scheme).is_some()
            };
            let places =
                Vec::from_iter((0..self.list.len()).filter(|&other| is_beside(&self.list[other])));
            self.add_readings(&places, &[scheme]);
        }
        let (number, account) = (reading(self)?, &self.list[place]);
        self.vouched.extend(account.readings().map(|readings| (readings.column, number)));
        self.unsettled.retain(|file| *file != account.file);
        Some(self.hashes[account.targets()[number]].scheme)
    }
}
