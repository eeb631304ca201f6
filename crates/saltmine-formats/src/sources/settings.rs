//! Passwords among the settings of Cisco's IOS and its kin, of Junos and of GRUB.

use super::entry::Entry;
use super::field::{self, Field, Holds};
use super::{System, products, readings};
use crate::hashes::digests::{NT, SHA256};
use crate::{Hash, text};

/// Cisco's type 7 is an XOR with this, from an offset that the text begins with.
const TYPE_7_KEY: &[u8] = b"dsfd;kfoA,.iyewrkldJKDHSUBsgvca69834ncxv9873254k;fg87";
const TYPE_7: &str = "stored as Cisco's type 7, which anyone can undo";
const UNKNOWN: &str = "the line sets a password in a form that is not known";
/// The words that a secret follows.
const KEYWORDS: [&[u8]; 8] = [
    b"password",
    b"passwd",
    b"secret",
    b"key",
    b"key-string",
    b"authentication-key",
    b"md5",
    b"pre-shared-key",
];

fn words(line: &[u8]) -> Vec<&[u8]> {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    words.map(unquoted).collect()
}

fn unquoted(word: &[u8]) -> &[u8] {
    let bare = word.strip_suffix(b";").unwrap_or(word);
    bare.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(word)
}

/// Whether a line of `head` could stand only in a configuration.
pub fn is_configuration(head: &[u8]) -> bool {
    let is_sign = |line: &[u8]| match words(line)[..] {
        [b"hostname" | b"sysname" | b"interface", name] => {
            !name.iter().any(|b| b",;|:".contains(b))
        }
        [b"ip" | b"ipv6", b"route", _, _, ..] | [b"system", b"{"] | [b"ASA", b"Version", _] => true,
        [b"set" | b"config", b"system", _, ..] | [b"menuentry", _, .., b"{"] => true,
        [b"PIX", b"Version", _]
        | [b"requirepass" | b"dbfilename" | b"appendonly" | b"protected-mode" | b"aclfile", _] => {
            true
        }
        [b"line", b"vty" | b"con", ..] | [b"Current", b"configuration", ..] => true,
        _ => false,
    };
    head.split(|&byte| byte == b'\n').filter(|line| line.contains(&b' ')).any(is_sign)
}

/// What an account has of the host that `line` names, if it names one.
pub fn host(line: &[u8]) -> Option<super::Details> {
    let ([b"hostname" | b"sysname" | b"host-name", name] | [b"set", b"system", b"host-name", name]) =
        words(line)[..]
    else {
        return None;
    };
    Some(super::Details { about: [b",@", name].concat().into(), ..Default::default() })
}

/// Where in a configuration the next line is.
#[derive(Default)]
pub struct Settings {
    /// The user or terminal line that indented settings belong to.
    owner: Option<Vec<u8>>,
    /// What ends the banner that is being passed over.
    banner_end: Option<Vec<u8>>,
}

impl Settings {
    /// The account that `line` defines by itself, in any file.
    pub fn account(line: &[u8]) -> Option<Entry<'_>> {
        if let Some(hash) = line.strip_prefix(b"GRUB2_PASSWORD=") {
            return Some(field::read(Some(b"root"), hash, Holds::Anything).on(System::Grub));
        }
        let entry = match words(line.contains(&b' ').then_some(line)?)[..] {
            [b"password_pbkdf2", name, hash] => {
                return Some(field::read(Some(name), hash, Holds::Anything).on(System::Grub));
            }
            [b"username", name, ref rest @ ..] => secret_among(Some(name), rest)?,
            [name @ b"enable", ref rest @ ..] => secret_among(Some(name), rest)?,
            [b"set", .., b"user", name, b"authentication", b"encrypted-password", hash] => {
                field::read(Some(name), hash, Holds::Crypt)
            }
            [b"set", .., b"root-authentication", b"encrypted-password", hash] => {
                field::read(Some(b"root"), hash, Holds::Crypt)
            }
            _ => return None,
        };
        Some(entry.on(System::Router))
    }

    /// The password that the next `line` of a configuration sets, if any.
    pub fn entry<'a>(&'a mut self, line: &'a [u8]) -> Option<Entry<'a>> {
        let words = words(line);
        if self.is_prose(line, &words) {
            return None;
        }
        match words[..] {
            [b"username" | b"edit", name] | [b"user", name, b"{"] => self.owner = Some(name.into()),
            [b"root-authentication", b"{"] => self.owner = Some(b"root".into()),
            [b"line", ..] => self.owner = Some(words.join(&b' ')),
            [b"}"] => self.owner = None,
            _ if !line[0].is_ascii_whitespace() => self.owner = None,
            _ => {}
        }
        if let Some(entry) = Self::account(line.trim_ascii()) {
            return Some(entry);
        }
        let owner = self.owner.as_deref();
        let entry = match words[..] {
            [b"password" | b"secret", ..] if owner.is_some() => secret_among(owner, &words),
            [b"passwd", _, ..] => secret_among(Some(words[0]), &words),
            // GRUB's own, unless it is Cisco's `password encryption aes`.
            [b"password", name, password] if name.len() > 1 && name != b"encryption" => {
                return Some(Entry::new(Some(name), Field::plain(password)).on(System::Grub));
            }
            _ => None,
        };
        entry.or_else(|| other_secret(owner, &words)).map(|entry| entry.on(System::Router))
    }

    /// Whether `line` is a comment, a description or a part of a banner.
    fn is_prose(&mut self, line: &[u8], words: &[&[u8]]) -> bool {
        let count = |end: &[u8]| memchr::memmem::find_iter(line, end).count();
        match (&self.banner_end, words) {
            (Some(end), _) if count(end) > 0 => self.banner_end = None,
            (Some(_), _) => {}
            (None, [b"banner", _, text, ..]) => {
                let end = if text.starts_with(b"^C") {
                    &text[..2]
                } else {
                    text.get(..1).unwrap_or(b"a")
                };
                // ASA repeats the command for each line, and has no delimiter.
                self.banner_end =
                    (count(end) == 1 && !end[0].is_ascii_alphanumeric()).then(|| end.into());
            }
            (None, [[b'!', ..] | b"description" | b"remark" | b"no", ..]) => {}
            (None, _) => return false,
        }
        true
    }
}

/// The password that `words` give an account, as in `privilege 15 secret 5 HASH`.
fn secret_among<'a>(name: Option<&'a [u8]>, words: &[&'a [u8]]) -> Option<Entry<'a>> {
    let at =
        words.iter().position(|word| KEYWORDS[..3].contains(word) || *word == b"nopassword")?;
    let given = match &words[at..] {
        [b"nopassword", ..] => return Some(Entry::new(name, Field::Empty)),
        [_, b"level", _, given @ ..] | [_, given @ ..] => given,
        [] => return None,
    };
    let is_asa = |word: &&[u8]| [&b"encrypted"[..], b"nt-encrypted", b"pbkdf2"].contains(word);
    if let Some(at) = given.iter().skip(1).position(is_asa) {
        return Some(of_firewall(name, given[at], given[at + 1]));
    } else if let Some(field) = given.first_chunk().and_then(|[kind, text]| typed(kind, text)) {
        return Some(Entry::new(name, field));
    } else if let Some(hash) = given.iter().find(|word| field::is_marked(word)) {
        return Some(field::read(name, hash, Holds::Crypt));
    }
    Some(match *given {
        [] => return None,
        [[b'0'..=b'9'] | b"10" | b"14", text, ..] => field::read(name, text, Holds::Crypt),
        // A template's or a censor's placeholder.
        [[b'<' | b'*' | b'{', ..], ..] => Entry::untestable(name, UNKNOWN),
        [password] | [password, b"privilege" | b"role", _] => {
            Entry::new(name, Field::plain(password))
        }
        _ => Entry::untestable(name, UNKNOWN),
    })
}

/// The entry of a `hash` that an ASA marks as of some `kind`.
fn of_firewall<'a>(name: Option<&'a [u8]>, hash: &'a [u8], kind: &[u8]) -> Entry<'a> {
    let text = String::from_utf8_lossy(hash);
    // Only a user's hash has a salt.
    let user = name.filter(|name| ![&b"enable"[..], b"passwd"].contains(name)).unwrap_or_default();
    let field = match kind {
        _ if hash.starts_with(b"*") || kind == b"pbkdf2" => {
            return field::read(name, hash, Holds::Anything);
        }
        b"encrypted" => match readings::of_firewall(&text, user) {
            Ok(hashes) => Field::any_of(hashes.into_iter().map(Ok), text),
            Err(cause) => Field::of(Err(cause), text),
        },
        _ => Field::of(
            Hash::read(&NT, &hex::encode(text::decode_base64("hash", &text).unwrap_or_default())),
            text,
        ),
    };
    Entry::new(name, field)
}

/// The password in `text` that stands alone, if it is type 7 for one. Few other digits undo to a text.
pub fn likely_type_7(text: &str) -> Option<Field<'static>> {
    let is_shaped =
        || text.len() >= 10 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    let is_typed = |password: &Vec<u8>| password.iter().all(|byte| (b' '..=b'~').contains(byte));
    let password = undo_type_7(Some(text.as_bytes()).filter(|_| text < "16" && is_shaped())?)
        .filter(is_typed)?;
    Some(Field::Plain(password.into(), TYPE_7))
}

/// The field of Cisco's types that have no marker.
fn typed(kind: &[u8], text: &[u8]) -> Option<Field<'static>> {
    Some(match kind {
        b"0" => Field::plain(text),
        b"4" => {
            let digest =
                text::decode(&text::HIGH_FIRST64, "digest", &String::from_utf8_lossy(text), 32);
            products::written(Hash::read(&SHA256, &hex::encode(digest.unwrap_or_default())))
        }
        b"6" => Field::unsupported("Cisco's type 6"),
        b"7" => undo_type_7(text)
            .map_or(Field::Reversible, |password| Field::Plain(password.into(), TYPE_7)),
        _ => return None,
    })
}

fn undo_type_7(text: &[u8]) -> Option<Vec<u8>> {
    let (offset, digits) = text.split_at_checked(2)?;
    let offset: usize = str::from_utf8(offset).ok()?.parse().ok()?;
    let key = TYPE_7_KEY.iter().cycle().skip(offset);
    Some(hex::decode(digits).ok()?.into_iter().zip(key).map(|(byte, key)| byte ^ key).collect())
}

/// A secret on a line that defines no account, such as that of a RADIUS server. The line's first word names it.
fn other_secret<'a>(owner: Option<&'a [u8]>, words: &[&'a [u8]]) -> Option<Entry<'a>> {
    let name = owner.or(words.first().copied());
    let is_junos_9 =
        |word: &[u8]| word.strip_prefix(b"$9$").is_some_and(|rest| !rest.contains(&b'$'));
    if words.iter().any(|word| is_junos_9(word)) {
        return Some(Entry::new(name, Field::Reversible));
    } else if let Some(hash) = words.iter().find(|word| field::is_marked(word)) {
        return Some(field::read(name.filter(|name| name != hash), hash, Holds::Crypt));
    }
    let after_keyword = |three: &[&[u8]]| match three {
        [keyword, kind @ (b"0" | b"7"), text] if KEYWORDS.contains(keyword) => {
            typed(kind, text).filter(|_| !KEYWORDS.contains(text))
        }
        _ => None,
    };
    let sets_password = |two: &[&[u8]]| {
        (KEYWORDS[..3].contains(&two[0]) || two[0] == b"encrypted-password")
            && ![&b"{"[..], b"encryption", b"strength-check"].contains(&two[1])
    };
    match words.windows(3).find_map(after_keyword) {
        Some(field) => Some(Entry::new(name, field)),
        None => words.windows(2).any(sets_password).then(|| Entry::untestable(name, UNKNOWN)),
    }
}
