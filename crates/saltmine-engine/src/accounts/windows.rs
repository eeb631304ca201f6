//! Windows accounts: pwdump's lines, which Samba's smbpasswd shares, and the halves of LM hashes.

use super::entry::{Entry, Field};
use super::{Accounts, Credential, Kind};
use crate::Split;
use saltmine_schemes::{Hash, Scheme, named};

const DIGITS: usize = 32;
/// What no characters give. It is all that Windows stores where it has no LM hash.
const EMPTY_HALF: [u8; 8] = 0xaad3b435b51404ee_u64.to_be_bytes();
const NO_PASSWORD: &[u8] = b"NO PASSWORD";

pub fn scheme(name: &str) -> &'static dyn Scheme {
    named(name).expect("a built-in scheme")
}

pub fn is_pwdump(fields: &[&[u8]]) -> bool {
    matches!(fields, [_, id, lm, nt, ..] if id.len() < 13 && (lm.len() == DIGITS || nt.len() == DIGITS))
}

fn is_absent(field: &[u8]) -> bool {
    let filler = field.strip_prefix(NO_PASSWORD).unwrap_or(field);
    filler.iter().all(|byte| b"*X0".contains(byte))
}

fn field<'a>(name: &str, text: &'a [u8]) -> Field<'a> {
    let text = str::from_utf8(text).unwrap_or_default();
    match Hash::parse_as(scheme(name), text) {
        Ok((hash, warning)) => Field::Hash { hash, text, warning },
        Err(cause) => Field::Other(Credential::Untestable(cause.to_string().into())),
    }
}

/// The account whose hashes are `lm` and `nt`, either of which may be absent.
pub fn entry<'a>(name: Option<&'a [u8]>, lm: &'a [u8], nt: &'a [u8]) -> Entry<'a> {
    let is_stored = |hash: &Hash| hash.digest != [EMPTY_HALF; 2].as_flattened();
    let plain = |credential| Entry::without_hash(name, credential);
    match (field("lm", lm), is_absent(lm), is_absent(nt)) {
        (_, true, true) if nt.starts_with(NO_PASSWORD) => plain(Credential::Empty),
        (_, true, true) => plain(Credential::NoHash),
        (field, false, true) => Entry { field, ..plain(Credential::NoHash) },
        (Field::Hash { hash, .. }, false, false) if is_stored(&hash) => {
            Entry { field: field("nt", nt), lm: Some(hash.digest), ..plain(Credential::NoHash) }
        }
        _ => Entry { field: field("nt", nt), ..plain(Credential::NoHash) },
    }
}

pub fn pwdump_entry<'a>(fields: &[&'a [u8]]) -> Entry<'a> {
    let name = fields[0];
    let number =
        name.iter().rev().take_while(|byte| byte.is_ascii_digit() || **byte == b'_').count();
    let kind = match name {
        _ if number > 0 && name[..name.len() - number].ends_with(b"_history") => Kind::History,
        [.., b'$'] => Kind::Machine,
        _ => Kind::User,
    };
    let says_disabled = |field: &&[u8]| match field {
        [b'[', flags @ .., b']'] => flags.contains(&b'D'),
        _ => field.ends_with(b"(status=Disabled)"),
    };
    Entry {
        kind,
        locked: fields[4..].iter().any(says_disabled),
        ..entry(Some(name), fields[2], fields[3])
    }
}

impl Accounts {
    /// Adds the halves of an `lm` hash, from which the hash at `whole` follows.
    pub(super) fn split(&mut self, whole: usize, lm: &[u8]) {
        let half = scheme("lm-half");
        let halves = [&lm[..8], &lm[8..]].map(|digest| {
            let hash =
                Hash { scheme: half, setting: half.new_setting(0, [0; 16]), digest: digest.into() };
            (digest != EMPTY_HALF).then(|| self.target_of(hash))
        });
        self.splits.push(Split { whole, parts: halves.into() });
    }
}
