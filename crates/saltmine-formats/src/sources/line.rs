//! Files of colon-separated lines: shadow, passwd, `master.passwd`, htpasswd, pwdump and plain lists. Each
//! has the hash first or after the name, so lines are read on their own and layouts may mix.

use super::entry::{Entry, Sink};
use super::field::{self, Beside, Field, Holds, Likeness};
use super::settings::Settings;
use super::source::{Bid, Input, Source};
use super::standing;
use super::{
    Day, Details, Standing, System, columns, console, readings, services, spellings, windows,
};
use crate::hashes::{cisco::ASA, oracle::ORACLE10};
use crate::{Hash, Scheme};
use std::io;
use std::net::Ipv6Addr;
use std::ops::ControlFlow::Continue;

const NEEDS_SHADOW: &str = "its hash is in the shadow file; give that file too";
const NO_ACCOUNT: &str = "the line is in no known layout of accounts";

pub static SOURCE: Source = Source {
    name: "a list of hashes",
    bid: |_| Ok(Bid::Lines),
    read: |input, sink| read(input, false, sink),
};

pub static CONFIGURATION: Source = Source {
    name: "a configuration",
    bid: |input| Bid::Keywords.only_if(super::settings::is_configuration(&input.head)),
    read: |input, sink| read(input, true, sink),
};

/// In a file that `is_configuration`, a line that is about no password is no account.
fn read(input: Input<'_>, is_configuration: bool, sink: Sink<'_>) -> io::Result<()> {
    let (is_console, is_htdigest, only) =
        (console::is_console(&input.head), input.is_called("htdigest"), input.options.only);
    let mut with_nt = foldhash::HashSet::default();
    let (mut number, mut is_first, mut settings) = (0, true, Settings::default());
    let host = std::cell::RefCell::new(None);
    let mut sink = |number: usize, entry: Entry<'_>| {
        sink(number, Entry { details: entry.details.or_else(|| host.borrow().clone()), ..entry })
    };
    input.lines()?.visit(|line| {
        number += 1;
        let Some(line) = line else { return sink(number, Entry::too_long(None)) };
        // Joining files that were saved on Windows leaves their marks inside.
        let indented = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let line = indented.trim_ascii();
        // PgBouncer's comments begin with a semicolon.
        let is_comment = line.starts_with(b"#") || line.starts_with(b";") && !line.contains(&b':');
        if line.is_empty() || is_comment {
            return Continue(());
        }
        if let Some(named) = is_configuration.then(|| super::settings::host(line)).flatten() {
            host.replace(Some(named));
        }
        let plain = is_console.then(|| console::uncoloured(line));
        let shown = plain.as_deref().and_then(console::account);
        let (line, fields) = (shown.unwrap_or(line), fields(shown.unwrap_or(line)));
        // A Kerberos key is of the same password as the NT hash before it.
        let is_repeated =
            shown.is_some() && !with_nt.insert(fields[0].to_vec()) && windows::is_kerberos(&fields);
        if is_repeated || is_console && shown.is_none() && !has_hash(&fields) {
            return Continue(());
        }
        if let Some(entry) =
            services::account(line).or_else(|| vouched(line, &fields, is_htdigest, only))
        {
            return sink(number, entry);
        }
        if std::mem::take(&mut is_first) && columns::is_heading(&fields) {
            return Continue(());
        }
        if is_configuration && !has_hash(&fields) {
            return settings
                .entry(indented)
                .map_or(Continue(()), |entry| sink(number, ranked(entry, line)));
        }
        sink(
            number,
            Settings::account(line)
                .map_or_else(|| entry(line, &fields), |entry| ranked(entry, line)),
        )
    })
}

/// The `entry` of a router's `line`, with the rights that this gives.
fn ranked<'a>(entry: Entry<'a>, line: &[u8]) -> Entry<'a> {
    let has = |words: &&str| memchr::memmem::find(line, words.as_bytes()).is_some();
    let is_highest = line.starts_with(b"enable ") && !has(&" level ")
        || [" privilege 15 ", " level 15 ", "root-authentication"].iter().any(has);
    entry.with(Standing::privileged(is_highest))
}

/// The entry of a line that only its file's name or the scheme that was asked for explains.
fn vouched<'a>(
    line: &'a [u8],
    fields: &[&'a [u8]],
    is_htdigest: bool,
    only: Option<&'static Scheme>,
) -> Option<Entry<'a>> {
    match *fields {
        [name, realm, digest] if is_htdigest => {
            let digest = String::from_utf8_lossy(digest);
            Some(
                Entry::new(
                    Some(name),
                    Field::of(spellings::htdigest(name, realm, &digest), digest),
                )
                .on(System::Apache),
            )
        }
        // hashcat has these digests before the names that salt them.
        [digest, _]
            if digest.len() == 16 && only.is_some_and(|only| [&ORACLE10, &ASA].contains(&only)) =>
        {
            let text = str::from_utf8(line).ok()?;
            Some(Entry::new(None, Field::certain(Hash::read(only?, text).ok()?, text)))
        }
        _ => None,
    }
}

fn has_hash(fields: &[&[u8]]) -> bool {
    match fields {
        [text] => field::is_marked(text) || readings::is_digest(text),
        _ => fields
            .iter()
            .take(4)
            .any(|text| text.len() >= 13 && field::likeness(text) > Likeness::None),
    }
}

/// Or empty. -1 is an age that never comes, and -2 the user nobody.
fn is_number(field: &[u8]) -> bool {
    matches!(field, b"-1" | b"-2") || field.iter().all(u8::is_ascii_digit)
}

fn is_login(name: &[u8]) -> bool {
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"._-$@".contains(byte))
}

fn is_path(field: &[u8]) -> bool {
    field.first().is_none_or(|&first| first == b'/')
}

/// The system whose layout `fields` have, and whether they are all there.
fn unix_layout(fields: &[&[u8]]) -> Option<(System, bool)> {
    match *fields {
        [_, _, uid, gid, _, change, expiry, _, _, _]
            if [uid, gid, change, expiry].into_iter().all(is_number) && !uid.is_empty() =>
        {
            Some((System::Bsd, true))
        }
        [_, _, ref ages @ ..] if ages.len() >= 3 && ages.iter().all(|age| is_number(age)) => {
            Some((
                System::Unix,
                ages.len() <= 7 && ages.iter().any(|age| !age.is_empty())
                    || ages.len() == 7 && is_login(fields[0]),
            ))
        }
        [_, _, uid, gid, _, home, shell] if is_number(uid) && is_number(gid) => {
            Some((System::Unix, !uid.is_empty() && (is_path(home) || is_path(shell))))
        }
        [_, _, uid, gid, _, _, _, _, ..] if is_number(uid) && is_number(gid) => {
            Some((System::Dovecot, false))
        }
        _ => None,
    }
}

fn entry<'a>(line: &'a [u8], fields: &[&'a [u8]]) -> Entry<'a> {
    let name = Some(fields[0]).filter(|name| !name.is_empty());
    let is_hash_first = fields[0].strip_prefix(b"$").is_some_and(|rest| rest.contains(&b'$'));
    if let Some(entry) = windows::line_entry(line, fields) {
        return entry;
    } else if fields.len() == 1 || is_hash_first {
        return field::read(None, fields[0], Holds::Anything);
    } else if let Some(layout) = unix_layout(fields).filter(|_| !is_address(line)) {
        return unix_entry(name, fields, layout);
    }
    match *fields {
        // A digest is no name, so what follows is its salt.
        [digest, second, ..] if readings::is_digest(digest) && !field::is_marked(second) => {
            let beside = Beside { salt: Some(second), ..Beside::default() };
            let text = if fields.len() == 2 { line } else { digest };
            field::read_beside(None, text, Holds::Anything, beside)
        }
        [_, b"x", ..] => Entry { is_stand_in: true, ..Entry::untestable(name, NEEDS_SHADOW) },
        _ => listed_entry(name, fields[1], &fields[2..]),
    }
}

fn is_address(line: &[u8]) -> bool {
    str::from_utf8(line).is_ok_and(|line| line.parse::<Ipv6Addr>().is_ok())
}

fn unix_entry<'a>(
    name: Option<&'a [u8]>,
    fields: &[&'a [u8]],
    (system, is_whole): (System, bool),
) -> Entry<'a> {
    let is_name = str::from_utf8(fields[0]).is_ok_and(|name| !name.contains(char::is_control));
    let entry = match *fields {
        // An NIS entry's empty field means "as in the directory".
        [[b'+' | b'-', ..], b"", ..] => Entry::new(name, Field::NoHash),
        [[_, ..], b"", ..] if is_whole && is_name => Entry::new(name, Field::Empty),
        [_, b"x", ..] => Entry { is_stand_in: true, ..Entry::untestable(name, NEEDS_SHADOW) },
        // BSD's passwd has a star where `master.passwd` has the hash, and AIX's an exclamation mark.
        [_, b"*", _, _, _, _, _] => {
            Entry { is_stand_in: true, ..field::read(name, fields[1], Holds::Crypt) }
        }
        [_, b"!", _, _, _, [b'/', ..], _] => {
            Entry { is_stand_in: true, ..Entry::untestable(name, NEEDS_SHADOW) }
        }
        _ => field::read(name, fields[1], Holds::Crypt),
    };
    let details = |gid: &[u8], about: &[u8], home: &[u8]| {
        Some(Details {
            about: about.into(),
            home: home.into(),
            group: standing::number(gid),
            ..Details::default()
        })
    };
    let (details, standing) = match *fields {
        [_, _, uid, gid, about, home, shell] => {
            (details(gid, about, home), Standing::of_user(uid, shell))
        }
        [_, _, uid, gid, _, change, end, about, home, shell] => {
            let (never_expires, ends) = (Day::read(change).is_none(), Day::read(end));
            (
                details(gid, about, home),
                Standing { never_expires, ends, ..Standing::of_user(uid, shell) },
            )
        }
        [_, _, changed, _, life, _, grace, end, _] if system == System::Unix => {
            (None, Standing::of_ages([changed, life, grace, end]))
        }
        _ => (None, Standing::default()),
    };
    let entry = entry.with(standing).with(Standing::privileged(fields[0] == b"root"));
    let system = if fields[1].starts_with(b"{") { System::Dovecot } else { system };
    let is_barred = fields
        .iter()
        .skip(7)
        .any(|extra| extra.split(|&byte| byte == b' ').any(|word| word.starts_with(b"nologin")));
    Entry { details, ..entry }.locked_if(is_barred && system == System::Dovecot).on(system)
}

/// A name and then `second`, in a layout that says nothing of either.
fn listed_entry<'a>(name: Option<&'a [u8]>, second: &'a [u8], rest: &[&'a [u8]]) -> Entry<'a> {
    let other = rest.iter().copied().find(|field| !field.is_empty());
    let read = |text, salt, is_before| {
        field::read_beside(
            name,
            text,
            Holds::Anything,
            Beside { salt, is_before, ..Beside::default() },
        )
    };
    let entry = read(second, other, false);
    let is_later = |text: &&&[u8]| readings::is_digest(text) || field::is_marked(text);
    let is_word =
        |name: &[u8]| !name.iter().any(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte));
    match (entry.field.likeness(), rest.iter().find(is_later)) {
        (Likeness::Marked, _) => entry.on(System::of_text(second)),
        (Likeness::Unmarked, _) if readings::is_digest(second) => entry,
        // The second field is then a salt, a realm or a number.
        (_, Some(later)) => Entry { column: 1, ..read(later, Some(second), true) },
        (Likeness::Unmarked, _) => entry,
        (Likeness::None, _) if name.is_none_or(is_word) => entry,
        _ => Entry::new(None, Field::Unreadable(NO_ACCOUNT.into(), Likeness::None)),
    }
}

pub fn fields(mut rest: &[u8]) -> Vec<&[u8]> {
    let mut fields = Vec::with_capacity(10);
    loop {
        let (field, after) = rest.split_at(Hash::field_length(rest));
        fields.push(field.trim_ascii());
        let [_colon, after @ ..] = after else { return fields };
        rest = after;
    }
}
