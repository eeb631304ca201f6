//! Takes a file's password fields as hashes to test, within what was asked for.

use super::entry::Entry;
use super::field::{Field, Likeness};
use super::{Account, Accounts, Credential, Doubt, Kind, Readings, System, readings};
use crate::{HashId, Split};
use foldhash::HashMap;
use saltmine_schemes::Hash;
use std::path::Path;
use std::sync::Arc;

const NOT_EXPORTED: &str = "the file has no hash for any account, so the export may have left them out; export with more rights";

/// What one file has shown so far. Some fields mean something only beside the others.
#[derive(Default)]
pub struct Evidence {
    /// The place of its first account.
    start: usize,
    /// The number of each column, by its key, doubt, first scheme and count of readings.
    columns: HashMap<(u64, Option<Doubt>, &'static str, usize), u32>,
    /// The places of the accounts whose fields are absent.
    absent: Vec<usize>,
    has_hashes: bool,
    has_plain_text: bool,
}

impl Accounts {
    /// Adds the entries that `read` passes on as the accounts of one file.
    pub(super) fn add_file<T>(
        &mut self,
        file: &Arc<Path>,
        read: impl FnOnce(&mut Self, &mut Evidence) -> T,
    ) -> T {
        let mut evidence = Evidence { start: self.list.len(), ..Evidence::default() };
        let result = read(self, &mut evidence);
        self.weigh(file, evidence);
        result
    }

    pub(super) fn add(
        &mut self,
        evidence: &mut Evidence,
        file: &Arc<Path>,
        line: usize,
        entry: Entry<'_>,
    ) {
        let Entry { name, locked, kind, system, field, column, lm, details, is_stand_in } = entry;
        self.stand_ins.extend(is_stand_in.then_some(self.list.len()));
        evidence.has_hashes |= field.likeness() > Likeness::None;
        let (credential, warning) = match field {
            Field::Hashes { hashes, text, doubt, warning } => {
                let keeps_text = name.is_none() || kind == Kind::Archive || self.options.keeps_text;
                let text = keeps_text.then(|| text.into());
                let credential = self.narrowed(hashes, doubt, lm).map(|(targets, doubt)| {
                    let readings = self.readings(evidence, column, &targets, doubt);
                    Credential::Hash { target: targets[0], text, readings }
                });
                (credential.unwrap_or_else(|cause| Credential::Untestable(cause.into())), warning)
            }
            Field::Unreadable(cause, likeness) => {
                evidence.has_plain_text |= likeness == Likeness::None && name.is_some();
                (Credential::Untestable(cause), None)
            }
            Field::Absent => {
                evidence.absent.push(self.list.len());
                (Credential::NoHash, None)
            }
            Field::Other(credential) => (credential, None),
        };
        self.list.push(Account {
            name: name.map(<[u8]>::to_vec),
            file: file.clone(),
            line,
            locked,
            kind: name.filter(|_| kind == Kind::User).map_or(kind, Kind::of_name),
            system,
            credential,
            warning: warning.map(Into::into),
            details: details.map(Arc::new),
        });
    }

    /// The places of those of `hashes` that were asked for, and the doubt that is left. `lm` is the
    /// same password's LM digest.
    fn narrowed(
        &mut self,
        mut hashes: Vec<Hash>,
        mut doubt: Option<Doubt>,
        lm: Option<Vec<u8>>,
    ) -> Result<(Vec<usize>, Option<Doubt>), String> {
        let only = self.options.only.map(|only| only.about().name);
        let lm = lm.filter(|_| only != Some("nt"));
        if let Some(only) = only {
            let first = hashes[0].scheme.about().name;
            hashes.retain(|hash| {
                let name = hash.scheme.about().name;
                name == only
                    || readings::is_salted_form(name, only)
                    || only == "lm" && (lm.is_some() || name == "lm-half")
            });
            match (&hashes[..], doubt) {
                ([], None) => return Err(format!("it is {first}, and only {only} was asked for")),
                ([], Some(_)) => {
                    return Err(format!("it is not {only}, and only that was asked for"));
                }
                _ => doubt = doubt.filter(|doubt| !doubt.yields_to_scheme()),
            }
        } else if doubt == Some(Doubt::NoLm) {
            return Err(Doubt::NoLm.cause().into());
        }
        let is_alone = hashes.len() == 1;
        let place = |hash: Hash| {
            // Going through all of LM's halves would halve the guesses at what is more likely MD5.
            let is_lm = is_alone && hash.scheme.about().name == "lm";
            let lm = lm.clone().or_else(|| is_lm.then(|| hash.digest.clone()));
            let parts = hash.scheme.parts(&hash.setting, &hash.digest);
            let target = self.target_of(hash);
            if !parts.is_empty() {
                let parts = parts.into_iter().map(|part| Some(self.target_of(part))).collect();
                self.splits.push(Split { whole: target, parts });
            }
            lm.into_iter().for_each(|lm| self.split(target, &lm));
            target
        };
        Ok((hashes.into_iter().map(place).collect(), doubt))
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
        let key = (column, doubt, self.hashes[targets[0]].scheme.about().name, targets.len());
        let column = *evidence.columns.entry(key).or_insert_with(|| {
            self.columns += 1;
            self.columns
        });
        Some(Readings { targets: targets.into(), doubt, column }.into())
    }

    /// Revises a file's accounts by what all of it has shown.
    fn weigh(&mut self, file: &Path, evidence: Evidence) {
        for place in evidence.absent.into_iter().filter(|_| !evidence.has_hashes) {
            self.list[place].credential = Credential::Untestable(NOT_EXPORTED.into());
        }
        let own = &mut self.list[evidence.start..];
        let is_apr1 = |target: usize| self.hashes[target].scheme.about().name == "apr1";
        let is_htpasswd = file.to_string_lossy().contains("htpasswd")
            || own.iter().filter_map(Account::target).any(is_apr1);
        for account in own {
            if is_htpasswd && account.system == System::Unknown && account.kind != Kind::Archive {
                account.system = System::Apache;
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
    pub(super) fn target_of(&mut self, hash: Hash) -> usize {
        let id = HashId::of(&hash);
        *self.targets.entry(id).or_insert_with(|| {
            self.hashes.push(hash);
            self.ids.push(id);
            self.hashes.len() - 1
        })
    }
}
