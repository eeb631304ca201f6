//! The lines that define an account in Redis and in PgBouncer.

use super::System;
use super::entry::Entry;
use super::field::{self, Field, Holds};
use crate::Hash;
use crate::hashes::digests::SHA256;

/// The account that `line` defines, in any file.
pub fn account(line: &[u8]) -> Option<Entry<'_>> {
    let of_redis = redis(line).map(|entry| entry.on(System::Application));
    of_redis.or_else(|| Some(pgbouncer(line)?.on(System::PostgreSql)))
}

fn unquoted(text: &[u8]) -> Option<&[u8]> {
    text.strip_prefix(b"\"")?.strip_suffix(b"\"")
}

/// A line of an ACL file, of `ACL LIST` or of `redis.conf`. Each rule changes what those before it said.
fn redis(line: &[u8]) -> Option<Entry<'_>> {
    // `redis-cli` numbers and quotes each.
    let listed = line
        .iter()
        .position(|&byte| byte == b')')
        .filter(|&end| end < 8)
        .and_then(|end| unquoted(line[end + 1..].trim_ascii()));
    let line = listed.unwrap_or(line);
    if let Some(password) = line.strip_prefix(b"requirepass ").map(<[u8]>::trim_ascii) {
        let password = unquoted(password).unwrap_or(password);
        return Some(Entry::new(
            Some(b"default"),
            if password.is_empty() { Field::Empty } else { Field::plain(password) },
        ));
    }
    let mut words =
        line.strip_prefix(b"user ")?.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let (name, mut passwords) = (words.next()?, Vec::new());
    let (mut is_on, mut needs_none, mut is_redis) = (false, false, false);
    for word in words {
        match word {
            b"on" | b"off" => (is_on, is_redis) = (word == b"on", true),
            b"nopass" | b"resetpass" | b"reset" => {
                (needs_none, passwords) = (word == b"nopass", Vec::new())
            }
            [b'>' | b'#', ..] => {
                passwords.push(word);
                needs_none = false;
            }
            [b'+' | b'-', b'@', ..] => is_redis = true,
            _ => {}
        }
    }
    let hash = |word: &&[u8]| Hash::read(&SHA256, &String::from_utf8_lossy(&word[1..]));
    let field = match passwords.iter().find_map(|word| word.strip_prefix(b">")) {
        _ if needs_none => Field::Empty,
        Some(password) => Field::plain(password),
        None => Field::any_of(
            passwords.iter().map(hash),
            String::from_utf8_lossy(passwords.first().map_or(b"", |word| &word[1..])),
        ),
    };
    is_redis.then(|| Entry::new(Some(name), field).locked_if(!is_on))
}

/// A line of `userlist.txt`: a name and a secret in quotation marks. Whatever follows does not count.
fn pgbouncer(line: &[u8]) -> Option<Entry<'_>> {
    /// The text in quotation marks, in which those are doubled, and what follows it.
    fn quoted(text: &[u8]) -> Option<(&[u8], &[u8])> {
        let (text, mut end) = (text.strip_prefix(b"\"")?, 0);
        loop {
            end += memchr::memchr(b'"', &text[end..])?;
            if text.get(end + 1) != Some(&b'"') {
                return Some((&text[..end], &text[end + 1..]));
            }
            end += 2;
        }
    }
    let single = |text: &[u8]| String::from_utf8_lossy(text).replace("\"\"", "\"").into_bytes();
    let (name, rest) = quoted(line).filter(|(_, rest)| rest.starts_with(b" "))?;
    let (secret, _) = quoted(rest.trim_ascii_start())?;
    let field = match secret {
        [] => Field::Absent,
        _ => field::read(Some(&single(name)), &single(secret), Holds::Password).field.into_owned(),
    };
    Some(Entry::new(Some(name), field))
}
