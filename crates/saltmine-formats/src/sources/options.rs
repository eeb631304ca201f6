//! What the operator says of some files, and which of a field's hashes that leaves.

use super::{Doubt, Entry, Field, Likeness, Unmarked, readings};
use crate::hashes::descrypt::CRYPT16;
use crate::hashes::digests::NT;
use crate::hashes::lm::{LM, LM_HALF};
use crate::{Hash, Parts, Salting, Scheme, construction};

/// How to read files.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Hashes of other schemes than this are not tested, and a bare digest is taken as its own.
    pub only: Option<&'static Scheme>,
    /// The heading of a CSV file's column of hashes, where it is not a usual one.
    pub hash_column: Option<String>,
    /// The same for the accounts' names.
    pub name_column: Option<String>,
    /// The same for their salts.
    pub salt_column: Option<String>,
    /// A key file that goes with the passwords of KeePass's vaults, or opens a slot of LUKS.
    pub key_file: Option<std::path::PathBuf>,
    /// Whether a PDF's owner's password is the one that is wanted.
    pub wants_owner: bool,
    /// Whether to keep the text of every hash, which doubles an account's memory.
    pub keeps_text: bool,
}

/// Why none of a field's hashes is tested.
#[derive(Debug, thiserror::Error)]
pub enum Unwanted {
    /// It is certainly of the first scheme, and the second was asked for.
    #[error("it is {0}, and only {1} was asked for")]
    Other(&'static Scheme, &'static Scheme),
    /// No reading of it is of the scheme that was asked for.
    #[error("it is not {0}, and only that was asked for")]
    Unlike(&'static Scheme),
    /// Testing it would show nothing.
    #[error("{}", .0.cause())]
    Pointless(Doubt),
}

/// The hashes of a field that are to be tested.
pub struct Wanted {
    /// Each, with the parts that its password follows from.
    pub hashes: Vec<(Hash, Option<Parts>)>,
    /// The doubt that is left.
    pub doubt: Option<Doubt>,
}

impl ReadOptions {
    /// Reads the unmarked text of `entry` as the scheme that was asked for, where no reading is of that.
    pub fn apply_scheme(&self, entry: &mut Entry<'_>) {
        let Some((only, Unmarked { text, salt })) =
            self.only.zip(entry.unmarked.take_if(|_| self.only.is_some()))
        else {
            return;
        };
        let whole =
            salt.map_or(text.into(), |salt| format!("{text}:{}", String::from_utf8_lossy(salt)));
        let hash = match (&entry.field, only.extras.salting) {
            (Field::Hashes { hashes, .. }, Salting::Own)
                if hashes.iter().any(|hash| hash.scheme == only) =>
            {
                return;
            }
            (_, Salting::Own) => match Hash::read(only, &whole).or_else(|_| Hash::read(only, text))
            {
                Ok(hash) => Ok(hash),
                Err(_) => return,
            },
            (field, _)
                if field.likeness() == Likeness::None
                    && construction::digest_in(text).is_none() =>
            {
                return;
            }
            _ => construction::hash(only, entry.name.unwrap_or_default(), text, salt),
        };
        entry.field = Field::of(hash, whole);
    }

    /// Narrows a field's `hashes` and its `doubt`, given its entry's [`weaker`](super::Entry::weaker) hash.
    pub fn wanted(
        &self,
        mut hashes: Vec<Hash>,
        mut doubt: Option<Doubt>,
        weaker: Option<Hash>,
    ) -> Result<Wanted, Unwanted> {
        let weaker = weaker.filter(|_| self.only != Some(&NT));
        if let Some(only) = self.only {
            let first = hashes[0].scheme;
            hashes.retain(|&Hash { scheme, .. }| {
                scheme == only
                    || readings::is_salted_form(scheme, only)
                    || *only == LM && (weaker.is_some() || *scheme == LM_HALF)
            });
            match (&hashes[..], doubt) {
                ([], None) => return Err(Unwanted::Other(first, only)),
                ([], Some(_)) => return Err(Unwanted::Unlike(only)),
                _ => doubt = doubt.filter(|doubt| !doubt.yields_to_scheme()),
            }
        } else if doubt == Some(Doubt::NoLm) {
            return Err(Unwanted::Pointless(Doubt::NoLm));
        }
        // Going through all of LM's halves would halve the guesses at what is more likely MD5.
        let is_alone = hashes.iter().filter(|hash| *hash.scheme != CRYPT16).count() == 1;
        let with_parts = |hash: Hash| {
            let parts = weaker.as_ref().or(is_alone.then_some(&hash)).and_then(Hash::parts);
            (hash, parts)
        };
        Ok(Wanted { hashes: hashes.into_iter().map(with_parts).collect(), doubt })
    }
}
