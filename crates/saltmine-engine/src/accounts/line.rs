//! Files of colon-separated lines: shadow, passwd, `master.passwd`, htpasswd, pwdump and plain lists. Each
//! has the hash first or after the name, so lines are read on their own and layouts may mix.

use super::entry::Entry;
use super::{Credential, Details, NEEDS_SHADOW, Sink, table, windows};
use saltmine_candidates::Lines;
use saltmine_schemes::Hash;
use std::io;
use std::ops::ControlFlow::Continue;

pub fn read(mut lines: Lines, sink: Sink<'_>) -> io::Result<()> {
    let (mut number, mut is_first) = (0, true);
    lines.visit(|line| {
        number += 1;
        let Some(line) = line else { return sink(number, Entry::too_long(None)) };
        // Joining files that were saved on Windows leaves their marks inside.
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        if line.is_empty() || line.starts_with(b"#") {
            return Continue(());
        }
        let fields = fields(line);
        if std::mem::take(&mut is_first) && table::is_heading(&fields) {
            return Continue(());
        }
        sink(number, entry(&fields))
    })
}

fn entry<'a>(fields: &[&'a [u8]]) -> Entry<'a> {
    let name = Some(fields[0]).filter(|name| !name.is_empty());
    let entry = match *fields {
        [line] => return setting_entry(line).unwrap_or_else(|| Entry::new(None, line)),
        _ if windows::is_pwdump(fields) => return windows::pwdump_entry(fields),
        [hash, ..] if hash.starts_with(b"$") && hash[1..].contains(&b'$') => {
            return Entry::new(None, hash);
        }
        // An NIS entry's empty field means "as in the directory".
        [[b'+' | b'-', ..], b"", _, ..] => Entry::without_hash(name, Credential::NoHash),
        [_, b"x", ..] => Entry { is_stand_in: true, ..Entry::untestable(name, NEEDS_SHADOW) },
        // BSD's passwd has a star where `master.passwd` has the hash.
        [_, b"*", _, _, _, _, _] => Entry { is_stand_in: true, ..Entry::new(name, fields[1]) },
        _ => Entry::new(name, fields[1]),
    };
    let details = match *fields {
        [_, _, _, _, about, home, _] | [_, _, _, _, _, _, _, about, home, _] => {
            Some(Details { about: about.into(), home: home.into(), ..Details::default() })
        }
        _ => None,
    };
    Entry { details, ..entry }
}

/// A line of GRUB's or Cisco's configuration, such as `username ann secret 9 HASH`.
fn setting_entry(line: &[u8]) -> Option<Entry<'_>> {
    let words: Vec<&[u8]> =
        line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [b"username", name, .., b"secret", _, hash] | [b"password_pbkdf2", name, hash] => {
            Some(Entry::new(Some(name), hash))
        }
        [name @ b"enable", b"secret", .., hash] => Some(Entry::new(Some(name), hash)),
        _ => line.strip_prefix(b"GRUB2_PASSWORD=").map(|hash| Entry::new(Some(b"root"), hash)),
    }
}

fn fields(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut fields = Vec::with_capacity(10);
    loop {
        let (field, after) = rest.split_at(Hash::field_length(rest));
        fields.push(field.trim_ascii());
        let [_colon, after @ ..] = after else { return fields };
        rest = after;
    }
}
