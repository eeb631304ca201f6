//! Files with a paragraph for each account: AIX's stanzas, and the records that `psql -x` and
//! `mysql --vertical` print.

use super::columns::{Columns, NoColumn, is_heading, plain};
use super::entry::{Entry, Sink};
use super::field::{self, Field, Holds};
use super::headings::{HASHES, LOGINS};
use super::source::{Bid, Source};
use super::{Day, ReadOptions, Standing, System};
use csv::ByteRecord;
use saltmine_core::Fingerprint;
use saltmine_core::input::Lines;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};

/// Bounds a paragraph's memory. No table has more columns.
const MOST_ATTRIBUTES: usize = 4096;
const STRAY: &str = "the line is no attribute of the account above it";

pub static SOURCE: Source = Source {
    name: "a list of stanzas",
    bid: |input| Bid::Labels.only_if(Style::of(&input.head).is_some()),
    read: |input, sink| {
        let (style, options) = (Style::of(&input.head).expect("it was bid for"), input.options);
        read(input.lines()?, style, options, sink)
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Aix,
    Psql,
    MySql,
    /// `psql -Ax` has no line before a record, so the first key, of this fingerprint, opens each.
    Unaligned(Fingerprint),
}

impl Style {
    fn of(head: &[u8]) -> Option<Self> {
        let lines = head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        let lines = Vec::from_iter(lines.filter(|line| !Self::Aix.is_filler(line)).take(20));
        let is_its_start = |style: &Self| {
            lines
                .windows(2)
                .any(|two| style.opening(two[0]).is_some() && style.attribute(two[1]).is_some())
        };
        let unaligned = || {
            let key = |line: &&[u8]| {
                Some(plain(
                    Self::Psql.attribute(line).filter(|(_, value)| !value.contains(&b'|'))?.0,
                ))
            };
            let keys = Vec::from_iter(lines.iter().map_while(key));
            let has = |headings: &[&str]| keys.iter().any(|key| headings.contains(&&**key));
            // A table's first line would have both.
            let is_table = lines
                .first()
                .is_some_and(|line| is_heading(&Vec::from_iter(line.split(|&byte| byte == b'|'))));
            (has(HASHES) && has(LOGINS) && !is_table)
                .then(|| Self::Unaligned(Fingerprint::of(&keys[0])))
        };
        [Self::Aix, Self::Psql, Self::MySql].into_iter().find(is_its_start).or_else(unaligned)
    }

    /// The name that `line` opens a paragraph with, if it opens one. A record's is empty.
    fn opening(self, line: &[u8]) -> Option<&[u8]> {
        match self {
            Self::Aix => {
                line.strip_suffix(b":").filter(|name| !name.iter().any(|b| b": \t=".contains(b)))
            }
            Self::Unaligned(first) => {
                (Fingerprint::of(plain(self.attribute(line)?.0)) == first).then_some(b"")
            }
            Self::Psql => line.starts_with(b"-[ RECORD ").then_some(b""),
            Self::MySql => {
                (line.starts_with(b"***") && line.ends_with(b"***") && line.contains(&b'.'))
                    .then_some(b"")
            }
        }
    }

    fn attribute(self, line: &[u8]) -> Option<(&[u8], &[u8])> {
        let separator = match self {
            Self::Aix => b'=',
            Self::Psql | Self::Unaligned(_) => b'|',
            Self::MySql => b':',
        };
        let (key, value) = line.split_at(memchr::memchr(separator, line)?);
        let key = key.trim_ascii();
        // A hash may have an equals sign too.
        let is_word = key.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b'_');
        (is_word || self != Self::Aix).then(|| (key, value[1..].trim_ascii()))
    }

    fn is_filler(self, line: &[u8]) -> bool {
        let is_comment = line.starts_with(b"*") && Self::MySql.opening(line).is_none();
        line.is_empty() || is_comment || line.starts_with(b"#") || line.ends_with(b" sec)")
    }
}

struct Paragraph {
    line: usize,
    name: Vec<u8>,
    keys: Vec<String>,
    values: ByteRecord,
}

fn read(mut lines: Lines, style: Style, options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let (mut number, mut open, mut failure) = (0, None::<Paragraph>, None);
    let mut close = |paragraph: Option<Paragraph>, sink: Sink<'_>| match paragraph {
        None => Continue(()),
        Some(paragraph) if style == Style::Aix => paragraph.give_stanza(sink),
        Some(paragraph) => paragraph.give_record(options, sink).unwrap_or_else(|cause| {
            failure = Some(format!("line {}: {cause}", paragraph.line));
            Break(())
        }),
    };
    lines.visit(|line| {
        number += 1;
        let Some(line) = line.map(<[u8]>::trim_ascii) else {
            return sink(number, Entry::too_long(None));
        };
        if let Some(name) = style.opening(line) {
            let (keys, values) = Default::default();
            close(open.replace(Paragraph { line: number, name: name.into(), keys, values }), sink)?;
            if !matches!(style, Style::Unaligned(_)) {
                return Continue(());
            }
        }
        match (style.attribute(line), &mut open) {
            _ if style.is_filler(line) => {}
            (Some((key, value)), Some(paragraph)) if paragraph.keys.len() < MOST_ATTRIBUTES => {
                paragraph.keys.push(plain(key));
                paragraph.values.push_field(value);
            }
            _ => return sink(number, Entry::untestable(None, STRAY)),
        }
        Continue(())
    })?;
    let _ = close(open, sink);
    failure.map_or(Ok(()), |cause| Err(io::Error::other(cause)))
}

impl Paragraph {
    fn give_stanza(&self, sink: Sink<'_>) -> ControlFlow<()> {
        let values = |wanted: &'static str| {
            self.keys
                .iter()
                .zip(&self.values)
                .filter(move |(key, _)| *key == wanted)
                .map(|(_, value)| value)
        };
        let (name, is_locked) =
            (Some(&self.name[..]), values("accountlocked").any(|value| value == b"true"));
        let mut entries = Vec::from_iter(values("password").map(|password| match password {
            [] => Entry::new(name, Field::Empty),
            _ => field::read(name, password, Holds::Crypt),
        }));
        entries.extend(entries.is_empty().then(|| Entry::new(name, Field::Absent)));
        let changed = values("lastupdate").find_map(Day::read);
        let standing = Standing { changed, ..Standing::privileged(self.name == b"root") };
        entries.into_iter().try_for_each(|entry| {
            sink(self.line, entry.locked_if(is_locked).with(standing).on(System::Aix))
        })
    }

    fn give_record(
        &self,
        options: &ReadOptions,
        sink: Sink<'_>,
    ) -> Result<ControlFlow<()>, NoColumn> {
        let columns = Columns::new(self.keys.clone(), || vec![self.values.clone()], options);
        columns.check(options)?;
        Ok(columns.entries(&self.values).into_iter().try_for_each(|entry| sink(self.line, entry)))
    }
}
