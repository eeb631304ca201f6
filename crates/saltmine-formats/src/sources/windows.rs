//! Windows accounts: pwdump's lines, which Samba's smbpasswd shares, and their flags.

use super::entry::Entry;
use super::field::{Field, Likeness};
use super::{Day, Doubt, Kind, Standing, System};
use crate::hashes::digests::NT;
use crate::hashes::lm::{EMPTY_HALF, LM};
use crate::{Hash, Scheme, Unreadable};
use std::borrow::Cow;

const DIGITS: usize = 32;
const NO_PASSWORD: &[u8] = b"NO PASSWORD";
const NO_LM: &str = "it has no NT hash, and its LM hash stands for the empty password or for none";
/// The bits of `userAccountControl`.
const DISABLED: u32 = 0x2;
const MAY_BE_BLANK: u32 = 0x20;
const MACHINE: u32 = 0x3800;
const NEVER_EXPIRES: u32 = 0x10000;
/// The last number in the SID of the built-in administrator.
pub const ADMINISTRATOR: u32 = 500;

/// What Windows or Samba has marked an account as.
#[derive(Default)]
pub struct Flags {
    pub is_disabled: bool,
    pub kind: Kind,
    pub needs_no_password: bool,
    pub standing: Standing,
}

impl Flags {
    /// Those of `userAccountControl`.
    pub fn of_bits(text: &[u8]) -> Self {
        let bits: u32 = String::from_utf8_lossy(text).trim().parse().unwrap_or(0);
        let [is_disabled, is_machine, may_be_blank, never_expires] =
            [DISABLED, MACHINE, MAY_BE_BLANK, NEVER_EXPIRES].map(|flag| bits & flag != 0);
        let standing = Standing { may_be_blank, never_expires, ..Standing::default() };
        Self { is_disabled, kind: kind(is_machine), needs_no_password: false, standing }
    }

    /// Those of Samba's letters in brackets.
    pub fn of_letters(text: &[u8]) -> Option<Self> {
        let [b'[', letters @ .., b']'] = text else { return None };
        let has = |wanted: &[u8]| letters.iter().any(|letter| wanted.contains(letter));
        letters.iter().all(|letter| b"NDHTUMWSLXI ".contains(letter)).then(|| Self {
            is_disabled: has(b"DL"),
            kind: kind(has(b"WSI")),
            needs_no_password: has(b"N"),
            standing: Standing {
                may_be_blank: has(b"N"),
                never_expires: has(b"X"),
                ..Standing::default()
            },
        })
    }
}

fn kind(is_machine: bool) -> Kind {
    if is_machine { Kind::Machine } else { Kind::User }
}

/// The last number of a SID, as text or as bytes.
pub fn relative_id(sid: &[u8]) -> Option<u32> {
    match sid {
        [b'S', b'-', ..] => str::from_utf8(sid).ok()?.rsplit('-').next()?.parse().ok(),
        _ => sid.last_chunk().copied().map(u32::from_le_bytes),
    }
}

/// When the password was set, if this `field` after the hashes says so.
fn change_in(field: &[u8]) -> Option<Day> {
    match field.strip_prefix(b"LCT-") {
        Some(digits) => {
            Day::of_seconds(i64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?)
        }
        None => Day::read(field.strip_prefix(b"(pwdLastSet=")?),
    }
}

fn is_absent(field: &[u8]) -> bool {
    let filler = field.strip_prefix(NO_PASSWORD).unwrap_or(field);
    filler.iter().all(|byte| b"*X0".contains(byte))
}

fn is_hex(field: &[u8], digits: usize) -> bool {
    field.len() == digits && field.iter().all(u8::is_ascii_hexdigit)
}

/// `digest` is in hex, or in a directory its 16 bytes.
fn field<'a>(scheme: &'static Scheme, digest: &'a [u8]) -> Field<'a> {
    let text: Cow<'a, str> = match digest.len() {
        16 if !is_hex(digest, 16) => hex::encode(digest).into(),
        _ => String::from_utf8_lossy(digest),
    };
    match Hash::parse_as(scheme, &text) {
        Ok((hash, _)) => Field::certain(hash, text),
        Err(cause) => Field::Unreadable(cause.to_string().into(), Likeness::Marked),
    }
}

/// The account whose hashes are `lm` and `nt`, either of which may be absent.
pub fn entry<'a>(name: Option<&'a [u8]>, lm: &'a [u8], nt: &'a [u8]) -> Entry<'a> {
    let lm_field = (!is_absent(lm)).then(|| field(&LM, lm));
    let weaker = match &lm_field {
        Some(Field::Hashes { hashes, .. }) => Some(hashes[0].clone()),
        _ => None,
    };
    let is_blank = weaker.as_ref().is_some_and(|lm| *lm.digest == *[EMPTY_HALF; 2].as_flattened());
    let entry = match (lm_field, is_absent(nt)) {
        (None, true) if nt.starts_with(NO_PASSWORD) => Entry::new(name, Field::Empty),
        (None, true) => Entry::new(name, Field::NoHash),
        (Some(_), true) if is_blank => Entry::untestable(name, NO_LM),
        (Some(field), true) => Entry::new(name, field),
        (_, false) => {
            Entry { weaker: weaker.filter(|_| !is_blank), ..Entry::new(name, field(&NT, nt)) }
        }
    };
    entry.on(System::Windows)
}

/// The entry of a `line` that one of Windows' exporters wrote.
pub fn line_entry<'a>(line: &'a [u8], fields: &[&'a [u8]]) -> Option<Entry<'a>> {
    let name = Some(fields[0]);
    let could_be = |lm: &[u8], nt: &[u8]| {
        // One of the two may be damaged.
        let is_either = |field: &[u8]| is_absent(field) || field.len().abs_diff(DIGITS) < 4;
        let is_sound =
            |field: &[u8]| is_hex(field, DIGITS) || field.len() == DIGITS && is_absent(field);
        is_sound(lm) && (is_either(nt) || fields.len() > 5) || is_sound(nt) && is_either(lm)
    };
    let is_marked = |lm: &[u8]| {
        is_absent(lm)
            || hex::decode(&lm[lm.len().saturating_sub(16)..]).is_ok_and(|half| half == EMPTY_HALF)
    };
    let entry = match *fields {
        [_, b"", _, first, second, third] if is_exchange(first, second, third) => {
            let cause = Unreadable::OutOfScope("a captured NetNTLM exchange").to_string();
            Entry::new(name, Field::Unreadable(cause.into(), Likeness::Marked))
        }
        [_, b"CLEARTEXT", _, ..] => {
            Entry::new(name, Field::plain(line.splitn(3, |&byte| byte == b':').nth(2)?))
        }
        _ if is_kerberos(fields) => Entry::new(name, Field::unsupported("a Kerberos key")),
        [_, id, lm, nt, ref rest @ ..]
            if id.len() < 13 && id.iter().all(u8::is_ascii_digit) && could_be(lm, nt) =>
        {
            let entry = pwdump_entry(
                fields[0],
                [lm, nt],
                rest,
                !rest.is_empty() && !nt.is_empty() || is_marked(lm),
            );
            // Samba's number is a user's on Unix.
            let highest: &[u8] = if entry.system == System::Samba { b"0" } else { b"500" };
            return Some(entry.with(Standing::privileged(id == highest)));
        }
        [_, lm, nt, ref rest @ ..]
            if [lm, nt].map(<[u8]>::len) == [DIGITS; 2]
                && could_be(lm, nt)
                && (rest.len() >= 2 || is_marked(lm)) =>
        {
            pwdump_entry(fields[0], [lm, nt], rest, true)
        }
        [lm, nt] if lm.len() == DIGITS && is_marked(lm) && is_hex(nt, DIGITS) => {
            entry(None, lm, nt)
        }
        _ => return None,
    };
    Some(entry.on(System::Windows))
}

/// Whether `fields` are a name, a kind of Kerberos key and that key.
pub fn is_kerberos(fields: &[&[u8]]) -> bool {
    let kinds = [&b"aes128-cts"[..], b"aes256-cts", b"des-cbc"];
    matches!(fields, [_, kind, _] if kinds.iter().any(|start| kind.starts_with(start)))
}

/// Whether these are NetNTLM's challenge and responses, in version 2 or 1.
fn is_exchange(first: &[u8], second: &[u8], third: &[u8]) -> bool {
    is_hex(first, 16) && is_hex(second, 32) || is_hex(second, 48) && is_hex(third, 16)
}

fn pwdump_entry<'a>(
    name: &'a [u8],
    [lm, nt]: [&'a [u8]; 2],
    rest: &[&'a [u8]],
    is_certain: bool,
) -> Entry<'a> {
    let bare_name = name.strip_prefix(b"*disabled* ").unwrap_or(name);
    let letters = rest.first().copied().and_then(Flags::of_letters);
    let system = if letters.is_some() { System::Samba } else { System::Windows };
    let (flags, notes) =
        (letters.unwrap_or_default(), rest.iter().filter(|field| !field.is_empty()));
    let says_disabled = |field: &&[u8]| {
        let words = String::from_utf8_lossy(field).to_lowercase();
        words
            .split([',', ' '])
            .any(|word| ["(status=disabled)", "disabled=true", "disabled=1"].contains(&word))
    };
    let mut entry = entry(Some(bare_name).filter(|name| !name.is_empty()), lm, nt);
    if flags.needs_no_password {
        entry.field = Field::Empty;
    } else if let (Field::Hashes { doubt, .. }, false) = (&mut entry.field, is_certain) {
        *doubt = Some(Doubt::Pwdump);
    }
    let is_locked = flags.is_disabled || bare_name != name || notes.clone().any(says_disabled);
    let changed = notes.copied().find_map(change_in);
    Entry { kind: flags.kind, standing: Standing { changed, ..flags.standing }, system, ..entry }
        .locked_if(is_locked)
}
