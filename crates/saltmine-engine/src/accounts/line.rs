//! Files of colon-separated lines: shadow, passwd, `master.passwd`, htpasswd and plain lists. Each
//! has the hash first or after the name, so lines are read on their own and layouts may mix.

use super::entry::Entry;
use super::{Credential, Details, Kind, NEEDS_SHADOW, Sink, table};
use saltmine_candidates::Lines;
use saltmine_schemes::Unreadable;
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
        [hash] => return Entry::new(None, hash),
        [hash, ..] if hash.starts_with(b"$") && hash[1..].contains(&b'$') => {
            return Entry::new(None, hash);
        }
        [name, _, lm, nt, ..]
            if lm.len() == 32 && nt.len() == 32 && nt.iter().all(u8::is_ascii_hexdigit) =>
        {
            return pwdump_entry(name, fields);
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
            Some(Details { about: about.into(), home: home.into() })
        }
        _ => None,
    };
    Entry { details, ..entry }
}

fn pwdump_entry<'a>(name: &'a [u8], fields: &[&[u8]]) -> Entry<'a> {
    let number =
        name.iter().rev().take_while(|byte| byte.is_ascii_digit() || **byte == b'_').count();
    let kind = match name {
        _ if number > 0 && name[..name.len() - number].ends_with(b"_history") => Kind::History,
        [.., b'$'] => Kind::Machine,
        _ => Kind::User,
    };
    let locked = fields.iter().any(|field| field.ends_with(b"(status=Disabled)"));
    Entry {
        kind,
        locked,
        ..Entry::untestable(
            Some(name),
            Unreadable::Unsupported("NT, in a pwdump line,").to_string(),
        )
    }
}

/// The line's fields. hashcat's spelling of scrypt is one field, with five colons of its own.
fn fields(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut fields = Vec::with_capacity(10);
    loop {
        let costs = rest.trim_ascii_start().strip_prefix(b"SCRYPT:").unwrap_or_default();
        let own_colons = if costs.first().is_some_and(u8::is_ascii_digit) { 5 } else { 0 };
        let end = memchr::memchr_iter(b':', rest).nth(own_colons);
        fields.push(rest[..end.unwrap_or(rest.len())].trim_ascii());
        let Some(end) = end else { return fields };
        rest = &rest[end + 1..];
    }
}
