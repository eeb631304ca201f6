//! What every layout yields: an account's name, and its password field.

use super::{Credential, Details, Kind};
use crate::Limits;
use saltmine_schemes::{Hash, Unreadable};
use std::borrow::Cow;

/// What Solaris and FreeBSD put before the hash of a locked account. Linux puts `!`.
const LOCK_MARKERS: [&str; 3] = ["*LK*", "*AL*", "*LOCKED*"];
/// What directories and frameworks put before a hash that names its scheme itself.
const WRAPPERS: [&str; 4] = ["{CRYPT}", "{ARGON2}", "{BCRYPT}", "bcrypt$"];
/// Nothing shorter is a hash of any kind.
const SHORTEST_HASH: usize = 13;
/// Django marks an account without a password by `!` and this many random characters.
const DJANGO_UNUSABLE: usize = 40;
const PERHAPS_TRIPCODE: &str = "not a known kind of hash; for a tripcode, say --scheme tripcode";

pub struct Entry<'a> {
    pub name: Option<&'a [u8]>,
    pub locked: bool,
    pub kind: Kind,
    pub field: Field<'a>,
    /// The digest of the same password's LM hash.
    pub lm: Option<Vec<u8>>,
    pub details: Option<Details>,
    /// Whether an entry of the same name in another file would hold the real hash.
    pub is_stand_in: bool,
}

pub enum Field<'a> {
    Hash {
        hash: Hash,
        text: &'a str,
        warning: Option<String>,
    },
    /// A digest of any of several schemes, and the message that says so.
    Ambiguous(&'a str, String),
    Other(Credential),
}

impl<'a> Entry<'a> {
    pub fn without_hash(name: Option<&'a [u8]>, credential: Credential) -> Self {
        let field = Field::Other(credential);
        Self {
            name,
            locked: false,
            kind: Kind::User,
            field,
            lm: None,
            details: None,
            is_stand_in: false,
        }
    }

    pub fn untestable(name: Option<&'a [u8]>, cause: impl Into<Cow<'static, str>>) -> Self {
        Self::without_hash(name, Credential::Untestable(cause.into()))
    }

    pub fn too_long(name: Option<&'a [u8]>) -> Self {
        Self::untestable(name, format!("the line is longer than {} bytes", Limits::LONGEST_LINE))
    }

    /// The entry whose password field is `field`.
    pub fn new(name: Option<&'a [u8]>, field: &'a [u8]) -> Self {
        let field = match str::from_utf8(field) {
            Ok("") => return Self::without_hash(name, Credential::Empty),
            Ok(field) => field,
            Err(_) => return Self::untestable(name, "the hash is not text"),
        };
        let (text, locked) = bare(field);
        let entry = match Hash::parse(text) {
            Ok((hash, warning)) => Self {
                field: Field::Hash { hash, text, warning },
                ..Self::without_hash(name, Credential::NoHash)
            },
            Err(cause @ Unreadable::Ambiguous { .. }) => Self {
                field: Field::Ambiguous(text, cause.to_string()),
                ..Self::without_hash(name, Credential::NoHash)
            },
            Err(Unreadable::Unknown) if Hash::fitting(text).next().is_some() => Self {
                field: Field::Ambiguous(text, PERHAPS_TRIPCODE.into()),
                ..Self::without_hash(name, Credential::NoHash)
            },
            Err(Unreadable::Unknown)
                if text == "NP"
                    || locked && (text.len() < SHORTEST_HASH || text.len() == DJANGO_UNUSABLE) =>
            {
                Self::without_hash(name, Credential::NoHash)
            }
            Err(Unreadable::Unknown) if name.is_none() => {
                Self::untestable(name, "neither a hash nor name:hash; a title, perhaps")
            }
            Err(cause) => Self::untestable(name, cause.to_string()),
        };
        Self { locked, ..entry }
    }
}

/// Whether `field` holds what is meant as a hash, sound or not.
pub fn is_hash(field: &[u8]) -> bool {
    let parsed = str::from_utf8(field).map(|field| Hash::parse(bare(field.trim()).0));
    !matches!(parsed, Err(_) | Ok(Err(Unreadable::Unknown)))
}

/// The hash in a field, and whether the field marks it as locked.
fn bare(field: &str) -> (&str, bool) {
    let inner = unwrapped(field);
    let text = LOCK_MARKERS.iter().find_map(|marker| inner.strip_prefix(marker)).unwrap_or(inner);
    let text = text.trim_start_matches(['!', '*']);
    let (locked, text) = (text.len() < inner.len(), unwrapped(text));
    // System V keeps a password's age after its hash.
    let has_age = text.get(SHORTEST_HASH..=SHORTEST_HASH) == Some(",") && !text.contains('$');
    (if has_age { &text[..SHORTEST_HASH] } else { text }, locked)
}

fn unwrapped(field: &str) -> &str {
    let inside = |wrapper: &&str| {
        field
            .split_at_checked(wrapper.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(wrapper))
    };
    WRAPPERS.iter().find_map(inside).map_or(field, |(_, rest)| rest)
}
