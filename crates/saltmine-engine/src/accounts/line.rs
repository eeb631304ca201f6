//! One line of a password file. Every supported layout has the hash first or after the name, so
//! lines are read on their own and layouts may mix.

use super::{Credential, LONGEST_LINE, NEEDS_SHADOW};
use saltmine_schemes::{Hash, Unreadable};

/// What Solaris and FreeBSD put before the hash of a locked account. Linux puts `!`.
const LOCK_MARKERS: [&str; 3] = ["*LK*", "*AL*", "*LOCKED*"];
/// Nothing shorter is a hash of any kind.
const SHORTEST_HASH: usize = 13;

pub struct Entry<'a> {
    pub name: Option<&'a [u8]>,
    pub locked: bool,
    pub field: Field<'a>,
}

pub enum Field<'a> {
    Hash { hash: Hash, text: &'a str, warning: Option<String> },
    Other(Credential),
}

fn untestable<'a>(cause: impl ToString) -> Field<'a> {
    Field::Other(Credential::Untestable(cause.to_string()))
}

/// The entry on a line, if it is not blank or a comment. `None` is a line that was too long.
pub fn parse(line: Option<&[u8]>) -> Option<Entry<'_>> {
    let Some(line) = line else {
        let field = untestable(format!("the line is longer than {LONGEST_LINE} bytes"));
        return Some(Entry { name: None, locked: false, field });
    };
    // Joining files that were saved on Windows leaves their marks inside.
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() || line.starts_with(b"#") {
        return None;
    }
    let fields = fields(line);
    let named = |field| Entry { name: Some(fields[0]), locked: false, field };
    Some(match fields[..] {
        [hash] => password_field(None, hash),
        [hash, ..] if hash.starts_with(b"$") && hash[1..].contains(&b'$') => {
            password_field(None, hash)
        }
        [_, _, lm, nt, ..]
            if lm.len() == 32 && nt.len() == 32 && nt.iter().all(u8::is_ascii_hexdigit) =>
        {
            named(untestable(Unreadable::Unsupported("NT, in a pwdump line,")))
        }
        // An NIS entry's empty field means "as in the directory".
        [[b'+' | b'-', ..], b"", _, ..] => named(Field::Other(Credential::NoHash)),
        [_, b"x", ..] => named(untestable(NEEDS_SHADOW)),
        [_, b"", ..] => named(Field::Other(Credential::Empty)),
        _ => password_field(Some(fields[0]).filter(|name| !name.is_empty()), fields[1]),
    })
}

/// The line's fields. hashcat's spelling of scrypt is one field, with five colons of its own.
fn fields(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut fields = Vec::new();
    loop {
        let costs = rest.trim_ascii_start().strip_prefix(b"SCRYPT:").unwrap_or_default();
        let own_colons = if costs.first().is_some_and(u8::is_ascii_digit) { 5 } else { 0 };
        let end = (0..rest.len()).filter(|&i| rest[i] == b':').nth(own_colons);
        fields.push(rest[..end.unwrap_or(rest.len())].trim_ascii());
        let Some(end) = end else { return fields };
        rest = &rest[end + 1..];
    }
}

fn password_field<'a>(name: Option<&'a [u8]>, field: &'a [u8]) -> Entry<'a> {
    let Ok(field) = str::from_utf8(field) else {
        return Entry { name, locked: false, field: untestable("the hash is not text") };
    };
    let text = LOCK_MARKERS.iter().find_map(|marker| field.strip_prefix(marker)).unwrap_or(field);
    let text = text.trim_start_matches(['!', '*']);
    let locked = text.len() < field.len();
    // System V keeps a password's age after its hash.
    let text = if text.get(SHORTEST_HASH..=SHORTEST_HASH) == Some(",") && !text.contains('$') {
        &text[..SHORTEST_HASH]
    } else {
        text
    };
    let field = match Hash::parse(text) {
        Ok((hash, warning)) => Field::Hash { hash, text, warning },
        Err(Unreadable::Unknown) if field == "NP" || locked && text.len() < SHORTEST_HASH => {
            Field::Other(Credential::NoHash)
        }
        Err(Unreadable::Unknown) if name.is_none() => {
            untestable("neither a hash nor name:hash; a title, perhaps")
        }
        Err(cause) => untestable(cause),
    };
    Entry { name, locked, field }
}
