//! Takes a password field as a hash to test, within what was asked for.

use super::entry::Field;
use super::{Accounts, Credential, windows};
use crate::{HashId, Split};
use saltmine_schemes::{Hash, Scheme};

impl Accounts {
    /// The credential in `field`, and a warning about it. `lm` is the same password's LM digest.
    pub(super) fn credential(
        &mut self,
        field: Field<'_>,
        lm: Option<Vec<u8>>,
        keeps_text: bool,
    ) -> (Credential, Option<Box<str>>) {
        let only = self.options.only.map(|only| only.about().name);
        let untestable = |cause: String| (Credential::Untestable(cause.into()), None);
        let (hash, text, warning) = match field {
            Field::Hash { hash, text, warning } => (hash, text, warning),
            Field::Ambiguous(text, cause) => {
                match self.asked_for(text).map(|scheme| Hash::parse_as(scheme, text)) {
                    Some(Ok((hash, warning))) => (hash, text, warning),
                    _ => return untestable(cause),
                }
            }
            Field::Other(credential) => return (credential, None),
        };
        let scheme = hash.scheme.about().name;
        let lm = lm
            .filter(|_| only != Some("nt"))
            .or_else(|| (scheme == "lm").then(|| hash.digest.clone()));
        let is_asked =
            |only: &str| only == scheme || only == "lm" && (lm.is_some() || scheme == "lm-half");
        if let Some(only) = only.filter(|only| !is_asked(only)) {
            return untestable(format!("it is {scheme}, and only {only} was asked for"));
        }
        let is_presumed = warning.is_some() && hash.scheme.fits(text);
        let is_news = !is_presumed || only.is_none() && !self.presumed.contains(&scheme);
        self.presumed.extend((is_presumed && is_news).then_some(scheme));
        let parts = hash.scheme.parts(&hash.setting, &hash.digest);
        let target = self.target_of(hash);
        if !parts.is_empty() {
            let parts = parts.into_iter().map(|part| Some(self.target_of(part))).collect();
            self.splits.push(Split { whole: target, parts });
        }
        lm.into_iter().for_each(|lm| self.split(target, &lm));
        let text = keeps_text.then(|| text.into());
        (Credential::Hash { target, text }, warning.filter(|_| is_news).map(Into::into))
    }

    /// The scheme that was asked for, if a bare digest could be its own.
    fn asked_for(&self, text: &str) -> Option<&'static dyn Scheme> {
        let only = self.options.only?;
        let half = (only.about().name == "lm").then(|| windows::scheme("lm-half"));
        [only].into_iter().chain(half).find(|scheme| scheme.fits(text))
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
