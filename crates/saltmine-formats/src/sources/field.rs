//! What the text of a password field is: a hash, a mark, a password, or perhaps any of them.

use super::entry::{Entry, Unmarked};
use super::{Doubt, readings, spellings};
use crate::hashes::descrypt::has_no_marker;
use crate::text::after_tag;
use crate::{Hash, Unreadable};
use std::borrow::Cow;
use zeroize::Zeroizing;

/// What Solaris and FreeBSD put before the hash of a locked account. Linux puts `!`.
const LOCK_MARKS: [&str; 5] = ["*LK*", "*AL*", "*LOCKED*", "*NP*", "*RETIRED*"];
/// What directories and frameworks put before a string of `crypt`, which names its scheme itself.
const WRAPPERS: &[&str] = &[
    "{CRYPT-MD5}",
    "{CRYPT-SHA256}",
    "{CRYPT-SHA512}",
    "{GOST_YESCRYPT}",
    "{argon2@SpringSecurity_v5_8}",
    "{ldap}",
    "#jbcrypt:",
    "{CRYPT}",
    "{DES-CRYPT}",
    "{MD5-CRYPT}",
    "{SHA256-CRYPT}",
    "{SHA512-CRYPT}",
    "{BLF-CRYPT}",
    "{BCRYPT}",
    "{ARGON2}",
    "{ARGON2I}",
    "{ARGON2ID}",
];
/// These wrap only what begins with `$`, and mean a hash of their own otherwise.
const SOMETIMES_WRAPPERS: [&str; 3] = ["{MD5}", "{SMD5}", "bcrypt$"];
const PLAIN_TAGS: [&str; 6] =
    ["plain$$", "{PLAIN}", "{CLEAR}", "{CLEARTEXT}", "{PLAIN-TRUNC}", "{NOOP}"];
const DELEGATING_TAGS: [&str; 5] = ["{SASL}", "{KERBEROS}", "{K5KEY}", "{UNIX}", "{RADIUS}"];
/// The passwords of one account.
const MOST_HASHES: usize = 32;
/// Nothing shorter is a string of `crypt`.
const SHORTEST_CRYPT: usize = 13;
/// Django marks an account without a password by `!` and this many random characters.
const DJANGO_UNUSABLE: usize = 40;

const PLAIN: &str = "stored as plain text";
const DELEGATED: &str = "another service checks its password; audit that one";
const MASKED: &str = "the export hides its password; export it with more rights";
const BLANK: &str =
    "its password is blank, which may mean that none is needed or none was exported";
const UNKNOWN: &str = "it may be a plain password, or a kind of hash that is not known";
const UNKNOWN_OR_MARK: &str =
    "it may be a plain password, a lock mark, or a locked hash that is not known";
const UNKNOWN_OR_DAMAGED: &str = "it may be a plain password, or a damaged DES hash";
const NO_ACCOUNT: &str = "neither a hash nor name:hash; a title, perhaps";

/// What the layout says that a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// A string of `crypt`, or a mark that matches no password.
    Crypt,
    /// The password itself, unless it is marked as a hash.
    Password,
    /// It does not say.
    Anything,
}

/// How much a text looks like a hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Not at all.
    None,
    /// It has the shape of one.
    Unmarked,
    /// It says that it is one.
    Marked,
}

/// What an account's password field holds.
pub enum Field<'a> {
    /// Text that can be hashed against.
    Hashes {
        /// The hashes that it may be.
        hashes: Vec<Hash>,
        /// The text.
        text: Cow<'a, str>,
        /// What else it may be.
        doubt: Option<Doubt>,
        /// What is odd about it.
        warning: Option<String>,
    },
    /// The password itself, as plain text or in an encoding that anyone can undo, and which of those.
    Plain(Zeroizing<Vec<u8>>, &'static str),
    /// The same, in an encoding that saltmine does not undo.
    Reversible,
    /// Nothing, where the file's format says that no password is then needed.
    Empty,
    /// A marker that no password matches.
    NoHash,
    /// A file that opens without a password, and how.
    NeedsNone(&'static str),
    /// A file that has no password, and why.
    HasNone(&'static str),
    /// A null or a missing attribute. That means no password login only if the export has others' passwords.
    Absent,
    /// Text that cannot be tested, and why.
    Unreadable(Cow<'static, str>, Likeness),
    /// It is no account, but a group. Only one of administrators matters.
    Group(Option<super::Administrators>),
    /// Something else that cannot be tested, and why.
    Untestable(Cow<'static, str>),
}

/// What stands beside a field and may be its salt.
#[derive(Clone, Copy, Default)]
pub struct Beside<'a> {
    pub salt: Option<&'a [u8]>,
    /// Whether a heading calls it one.
    pub is_named: bool,
    /// Whether it stands before the field, as a realm does.
    pub is_before: bool,
    /// The account's name, which salts some hashes.
    pub name: &'a [u8],
}

impl<'a> Field<'a> {
    pub(crate) fn certain(hash: Hash, text: impl Into<Cow<'a, str>>) -> Self {
        Self::Hashes { hashes: vec![hash], text: text.into(), doubt: None, warning: None }
    }

    /// That of `text`, which is `hash` unless it is damaged.
    pub(crate) fn of(hash: Result<Hash, Unreadable>, text: impl Into<Cow<'a, str>>) -> Self {
        Self::any_of([hash], text)
    }

    /// The same for several hashes, each of which would let its password in.
    pub(crate) fn any_of(
        hashes: impl IntoIterator<Item = Result<Hash, Unreadable>>,
        text: impl Into<Cow<'a, str>>,
    ) -> Self {
        match hashes.into_iter().take(MOST_HASHES + 1).collect::<Result<Vec<Hash>, _>>() {
            Ok(hashes) if hashes.is_empty() => Self::NoHash,
            Ok(hashes) if hashes.len() > MOST_HASHES => {
                Self::Untestable(format!("it has more than {MOST_HASHES} passwords").into())
            }
            Ok(hashes) => Self::Hashes { hashes, text: text.into(), doubt: None, warning: None },
            Err(cause) => Self::Unreadable(cause.to_string().into(), Likeness::Marked),
        }
    }

    /// The same, apart from the text that it was read from.
    pub(crate) fn into_owned(self) -> Field<'static> {
        match self {
            Self::Hashes { hashes, text, doubt, warning } => {
                Field::Hashes { hashes, text: text.into_owned().into(), doubt, warning }
            }
            Self::Plain(password, how) => Field::Plain(password, how),
            Self::Reversible => Field::Reversible,
            Self::Empty => Field::Empty,
            Self::NoHash => Field::NoHash,
            Self::NeedsNone(how) => Field::NeedsNone(how),
            Self::HasNone(why) => Field::HasNone(why),
            Self::Absent => Field::Absent,
            Self::Group(group) => Field::Group(group),
            Self::Unreadable(cause, likeness) => Field::Unreadable(cause, likeness),
            Self::Untestable(cause) => Field::Untestable(cause),
        }
    }

    pub(crate) fn plain(password: &[u8]) -> Self {
        Self::Plain(password.to_vec().into(), PLAIN)
    }

    pub(crate) fn unsupported(format: &str) -> Self {
        Self::Unreadable(format!("{format} is not supported").into(), Likeness::Marked)
    }

    /// How much it looks like a hash.
    pub fn likeness(&self) -> Likeness {
        match self {
            Self::Hashes { doubt: None | Some(Doubt::SecondSalt), .. }
            | Self::Plain(..)
            | Self::Reversible => Likeness::Marked,
            Self::Hashes { .. } => Likeness::Unmarked,
            Self::Unreadable(_, likeness) => *likeness,
            Self::Empty | Self::NoHash | Self::Absent | Self::Untestable(_) => Likeness::None,
            Self::NeedsNone(_) | Self::HasNone(_) | Self::Group(_) => Likeness::None,
        }
    }
}

pub fn likeness(text: &[u8]) -> Likeness {
    read(None, text.trim_ascii(), Holds::Anything).field.likeness()
}

pub fn is_marked(text: &[u8]) -> bool {
    // Readers ask this of every word and cell.
    text.len() > SHORTEST_CRYPT && likeness(text) == Likeness::Marked
}

/// Whether `text` is certainly a hash, and one that can be tested.
pub fn is_sound_hash(text: &[u8]) -> bool {
    matches!(read(None, text, Holds::Anything).field, Field::Hashes { doubt: None, .. })
}

/// The entry whose password field is `text`.
pub fn read<'a>(name: Option<&'a [u8]>, text: &'a [u8], holds: Holds) -> Entry<'a> {
    read_beside(name, text, holds, Beside::default())
}

pub fn read_beside<'a>(
    name: Option<&'a [u8]>,
    bytes: &'a [u8],
    holds: Holds,
    beside: Beside<'a>,
) -> Entry<'a> {
    let entry = read_text(name, bytes, holds, Beside { name: name.unwrap_or_default(), ..beside });
    let is_open = matches!(entry.field, Field::Hashes { .. } | Field::Unreadable(..))
        && entry.field.likeness() < Likeness::Marked;
    let unmarked = |text: &'a str| match text.split_once(':') {
        Some((text, salt)) => Unmarked { text, salt: Some(salt.as_bytes()) },
        None => Unmarked { text, salt: beside.salt.filter(|salt| !salt.is_empty()) },
    };
    let text = str::from_utf8(bytes).ok().filter(|text| is_open && text.len() >= 10);
    Entry { unmarked: text.map(|text| unmarked(bare(text).0)), ..entry }
}

fn read_text<'a>(
    name: Option<&'a [u8]>,
    bytes: &'a [u8],
    holds: Holds,
    beside: Beside<'_>,
) -> Entry<'a> {
    let Ok(text) = str::from_utf8(bytes) else {
        let field = match Hash::parse(&String::from_utf8_lossy(bytes)) {
            Err(Unreadable::Unsupported(format)) => Field::unsupported(format),
            _ if holds == Holds::Password => Field::plain(bytes),
            _ => Field::Unreadable("the hash is not text".into(), Likeness::None),
        };
        return Entry::new(name, field);
    };
    if let Some(password) = after_tag(text, &PLAIN_TAGS) {
        return Entry::new(name, Field::plain(password.as_bytes()));
    }
    let (inner, is_wrapped, locked) = bare(text);
    let field = match (text, inner) {
        ("", _) => Field::Unreadable(BLANK.into(), Likeness::None),
        _ if after_tag(inner, &DELEGATING_TAGS).is_some() => Field::Untestable(DELEGATED.into()),
        _ if is_wrapped => in_crypt(inner, locked || inner == "x", beside),
        _ if holds == Holds::Crypt => in_crypt(inner, locked, beside),
        _ if text.len() > 2 && text.bytes().all(|byte| byte == b'*') => {
            Field::Unreadable(MASKED.into(), Likeness::None)
        }
        _ if holds == Holds::Password => match hashes_in(inner, Holds::Anything, beside) {
            Some(field) if is_surely_hash(&field, inner) => field,
            _ => return Entry::new(name, Field::plain(bytes)),
        },
        (_, "") => Field::NoHash,
        _ if text.starts_with('!') && is_django_mark(inner) => Field::NoHash,
        _ => match hashes_in(inner, holds, beside) {
            Some(field) => field,
            None => {
                let cause = match (name, locked) {
                    (None, _) => NO_ACCOUNT,
                    (_, true) => UNKNOWN_OR_MARK,
                    (_, false) => UNKNOWN,
                };
                return Entry::new(name, Field::Unreadable(cause.into(), Likeness::None));
            }
        },
    };
    let is_lock = locked && !matches!(field, Field::Unreadable(_, Likeness::None));
    Entry::new(name, field).locked_if(is_lock || locked && holds == Holds::Crypt)
}

/// Where unmarked text is a password, one that only begins like a hash is too.
fn is_surely_hash(field: &Field<'_>, text: &str) -> bool {
    field.likeness() == Likeness::Marked && (text.starts_with('{') || text.len() > 24)
}

fn is_django_mark(text: &str) -> bool {
    text.len() == DJANGO_UNUSABLE
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !readings::is_digest(text.as_bytes())
}

fn in_crypt<'a>(text: &'a str, locked: bool, beside: Beside<'_>) -> Field<'a> {
    if text == "NP" || locked && (text.len() < SHORTEST_CRYPT || is_django_mark(text)) {
        return Field::NoHash;
    }
    let cause = if text.is_empty() { BLANK } else { UNKNOWN };
    hashes_in(text, Holds::Crypt, beside).unwrap_or(Field::Unreadable(cause.into(), Likeness::None))
}

/// There is nothing if `text` looks like no hash.
fn hashes_in<'a>(text: &'a str, holds: Holds, beside: Beside<'_>) -> Option<Field<'a>> {
    if let Some(field) = readings::of_digest(text, beside) {
        return Some(field);
    }
    if let Some(field) = spellings::read(text, beside.name) {
        return Some(field);
    }
    Some(match Hash::parse(text) {
        Ok((hash, warning)) => readings::of_hash(hash, text, warning, holds, beside),
        Err(cause @ Unreadable::Damaged { scheme, .. }) if has_no_marker(scheme) => match holds {
            Holds::Crypt => Field::Unreadable(cause.to_string().into(), Likeness::Unmarked),
            _ => Field::Unreadable(UNKNOWN_OR_DAMAGED.into(), Likeness::None),
        },
        Err(cause @ (Unreadable::OddHex { .. } | Unreadable::Ambiguous { .. })) => {
            let salted = if beside.is_named { ", and its salt is in another column" } else { "" };
            Field::Unreadable(format!("{cause}{salted}").into(), Likeness::Unmarked)
        }
        Err(Unreadable::Unknown) => match tag_of(text) {
            Some(tag) => Field::unsupported(&format!("the scheme {tag}")),
            None => readings::of_word(text, beside.name).filter(|_| holds != Holds::Crypt)?,
        },
        Err(cause) => Field::Unreadable(cause.to_string().into(), Likeness::Marked),
    })
}

/// A scheme's name in braces at the start of `text`, with something after it.
fn tag_of(text: &str) -> Option<&str> {
    let (name, rest) = text.strip_prefix('{')?.split_once('}')?;
    let is_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.@".contains(&byte);
    let is_tag = (2..=40).contains(&name.len()) && name.bytes().all(is_name) && rest.len() >= 8;
    is_tag.then(|| &text[..name.len() + 2])
}

fn unwrapped(text: &str) -> &str {
    let sometimes = || after_tag(text, &SOMETIMES_WRAPPERS).filter(|rest| rest.starts_with('$'));
    after_tag(text, WRAPPERS).or_else(sometimes).unwrap_or(text)
}

/// The hash in a field, whether it was wrapped as `crypt`'s, and whether it is marked as locked.
fn bare(field: &str) -> (&str, bool, bool) {
    let inner = unwrapped(field);
    let unmarked = LOCK_MARKS.iter().find_map(|mark| inner.strip_prefix(mark)).unwrap_or(inner);
    // The star before 40 hex digits is MySQL's, and no lock.
    let unmarked = match unmarked.trim_start_matches('!').as_bytes() {
        [b'*', digits @ ..] if digits.len() == 40 && readings::is_digest(digits) => {
            unmarked.trim_start_matches('!')
        }
        _ => unmarked.trim_start_matches(['!', '*']),
    };
    let text = unwrapped(unmarked);
    let is_wrapped = inner.len() < field.len() || text.len() < unmarked.len();
    // System V keeps a password's age after its hash.
    let has_age =
        text.get(SHORTEST_CRYPT..=SHORTEST_CRYPT) == Some(",") && !text.contains(['$', '{']);
    (if has_age { &text[..SHORTEST_CRYPT] } else { text }, is_wrapped, unmarked.len() < inner.len())
}
