//! Takes a file's password fields as hashes to test, within what was asked for.

use super::account::Extras;
use super::constructions::Salted;
use super::{Account, Accounts, Credential, Readings};
use crate::{Doubt, HashId, Kind, Recovery, Split, System};
use foldhash::HashMap;
use saltmine_formats::sources::{Entry, Field, Likeness, Wanted};
use saltmine_formats::{Hash, Parts, Scheme, archive_name};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const NOT_EXPORTED: &str = "the file has no hash for any account, so the export may have left them out; export with more rights";
/// How many hashes a new one may share its setting with. A text's readings and parts come by turns.
const RECENT: usize = 8;

/// What one file has shown so far. Some fields mean something only beside the others.
#[derive(Default)]
pub struct Evidence {
    /// The place of its first account.
    pub start: usize,
    /// The number of each column, by its key, doubt, first scheme and count of readings.
    columns: HashMap<(u64, Option<Doubt>, &'static Scheme, usize), u32>,
    /// The places of the accounts whose fields are absent.
    absent: Vec<usize>,
    has_hashes: bool,
    has_plain_text: bool,
}

impl Evidence {
    /// That of a file which comes after so many `accounts`.
    pub fn after(accounts: usize) -> Self {
        Self { start: accounts, ..Self::default() }
    }
}

/// What the names of an archive's volumes have in common. A copy under another name is a file of its own.
fn set_of(volume: &Path) -> PathBuf {
    let stem = volume.with_extension("");
    if stem
        .extension()
        .is_some_and(|last| last.to_string_lossy().to_lowercase().starts_with("part"))
    {
        stem.with_extension("")
    } else {
        stem
    }
}

impl Accounts {
    pub(super) fn add(
        &mut self,
        evidence: &mut Evidence,
        file: &Arc<PathBuf>,
        line: usize,
        mut entry: Entry<'_>,
    ) {
        self.options.apply_scheme(&mut entry);
        let Entry {
            name,
            locked,
            standing,
            kind,
            system,
            field,
            column,
            weaker,
            details,
            is_stand_in,
            unmarked,
        } = entry;
        self.stand_ins.extend(is_stand_in.then_some(self.list.len()));
        evidence.has_hashes |= field.likeness() > Likeness::None;
        let mut kept_text = None;
        let (credential, warning) = match field {
            Field::Hashes { hashes, text, doubt, warning } => {
                let keeps_text = name.is_none() || kind == Kind::Archive || self.options.keeps_text;
                let credential = match self.options.wanted(hashes, doubt, weaker) {
                    Ok(Wanted { hashes, doubt }) => {
                        let targets = Vec::from_iter(
                            hashes.into_iter().map(|(hash, parts)| self.place(hash, parts)),
                        );
                        let readings = self.readings(evidence, column, &targets, doubt);
                        kept_text = (keeps_text && !text.is_empty()).then(|| text.into());
                        Credential::Hash { target: targets[0], readings }
                    }
                    Err(cause) => Credential::Untestable(cause.to_string().into()),
                };
                (credential, warning)
            }
            Field::Unreadable(cause, likeness) => {
                evidence.has_plain_text |= likeness == Likeness::None && name.is_some();
                (Credential::Untestable(cause), None)
            }
            Field::Absent => {
                evidence.absent.push(self.list.len());
                (Credential::NoHash, None)
            }
            Field::Plain(password, reason) => {
                let recovery =
                    Recovery { password: password.to_vec(), reason: reason.into(), guesses: 0 };
                (Credential::Plain(recovery.into()), None)
            }
            Field::Group(group) => {
                return self
                    .groups
                    .entry(file.parent().unwrap_or(file).into())
                    .or_default()
                    .extend(group);
            }
            Field::NoHash => (Credential::NoHash, None),
            Field::HasNone(why) => (Credential::NoHash, Some(why.into())),
            Field::NeedsNone(how) => (Credential::Empty, Some(how.into())),
            Field::Reversible => (Credential::Reversible, None),
            Field::Empty => (Credential::Empty, None),
            Field::Untestable(cause) => (Credential::Untestable(cause), None),
        };
        if let Credential::Hash { target, .. } = &credential
            && details.as_ref().is_some_and(|details| details.may_be_volume)
        {
            // The volumes of a set share their passwords, and so their accounts.
            let first = *self.archives.entry((*target, set_of(file))).or_insert(self.list.len());
            if let Some(account) = self.list.get_mut(first) {
                return account.open_too(details.unwrap_or_default().opens);
            }
        }
        let extras = Extras {
            text: kept_text,
            warning: warning.map(Into::into),
            details: details.map(Arc::new),
            salted: unmarked.and_then(|unmarked| Salted::new(unmarked, column)),
        };
        self.list.push(Account {
            name: name.map(Into::into),
            standing,
            file: file.clone(),
            line: line.try_into().unwrap_or(u32::MAX),
            locked,
            kind: name.filter(|_| kind == Kind::User).map_or(kind, Kind::of_name),
            system,
            credential,
            extras: extras.unless_empty(),
        });
    }

    /// The place of `hash`, which is added with the `parts` that it follows from.
    fn place(&mut self, hash: Hash, parts: Option<Parts>) -> usize {
        let whole = self.target_of(hash);
        if let Some(Parts { of, hashes }) = parts {
            let parts = hashes.into_iter().map(|part| Some(self.target_of(part?))).collect();
            self.splits.push(Split { whole, of, parts });
        }
        whole
    }

    fn readings(
        &mut self,
        evidence: &mut Evidence,
        column: u64,
        targets: &[usize],
        doubt: Option<Doubt>,
    ) -> Option<Box<Readings>> {
        if targets.len() == 1 && doubt.is_none() {
            return None;
        }
        let key = (column, doubt, self.hashes[targets[0]].scheme, targets.len());
        let column = *evidence.columns.entry(key).or_insert_with(|| {
            self.columns += 1;
            self.columns
        });
        Some(Readings { targets: targets.into(), doubt, column }.into())
    }

    /// Revises a file's accounts by what all of it has shown.
    pub(super) fn weigh(&mut self, file: &Path, evidence: Evidence) {
        for place in evidence.absent.into_iter().filter(|_| !evidence.has_hashes) {
            self.list[place].credential = Credential::Untestable(NOT_EXPORTED.into());
        }
        self.try_usual_constructions(evidence.start);
        let own = &mut self.list[evidence.start..];
        let by_scheme = |account: &Account| self.hashes[account.target()?].scheme.extras.implies;
        let by_name =
            file.to_string_lossy().to_lowercase().contains("htpasswd").then_some(System::Apache);
        let implied = by_name.or_else(|| own.iter().find_map(by_scheme));
        for account in own {
            if account.system == System::Unknown && account.kind != Kind::Archive {
                account.system = implied.unwrap_or_default();
            } else if account.system == System::Application {
                account.system = by_scheme(account)
                    .filter(|system| system.is_database())
                    .unwrap_or(account.system);
            }
            if let Credential::Hash { readings: Some(readings), .. } = &mut account.credential
                && evidence.has_plain_text
                && readings.doubt == Some(Doubt::PerhapsPlain)
            {
                readings.doubt = Some(Doubt::LikelyPlain);
            }
        }
    }

    /// The place of `hash`, which is added if it is new.
    pub(super) fn target_of(&mut self, mut hash: Hash) -> usize {
        let id = HashId::of(&hash);
        let place = self.targets.find_or_add(id, &self.ids);
        if place == self.ids.len() {
            let is_bare = |hash: &Hash| hash.setting.salt.is_empty() && hash.setting.lock.is_none();
            let is_alike = |other: &&Hash| is_bare(other) && other.setting.kdf == hash.setting.kdf;
            let mut recent = self.hashes.iter().rev().take(if is_bare(&hash) { RECENT } else { 0 });
            if let Some(other) = recent.find(is_alike) {
                hash.setting = other.setting.clone();
            }
            self.hashes.push(hash);
            self.ids.push(id);
        }
        place
    }
}

impl Account {
    fn open_too(&mut self, more: Box<[String]>) {
        let details = Arc::make_mut(self.extras_mut().details.get_or_insert_default());
        let mut files = std::mem::take(&mut details.opens).into_vec();
        files.extend(more);
        // A file may lie in two volumes.
        files.dedup();
        details.opens = files.clone().into();
        self.name = Some(archive_name(&self.file, &files).into());
    }
}
