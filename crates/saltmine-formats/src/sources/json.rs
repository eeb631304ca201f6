//! JSON exports. Each object, at any depth, is read as a table of one row, and one that holds only
//! a password belongs to the user around it.

use super::columns::{Columns, Owner, plain};
use super::entry::{Entry, Sink};
use super::field::{self, Field, Holds, Likeness};
use super::source::{Bid, Source, held};
use super::{Kind, ReadOptions, headings, products};
use csv::ByteRecord;
use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;
use std::io::{self, Read};

/// Each level reads what is below it once more.
pub const DEEPEST: usize = 32;
/// The keys under which everything is an account.
const USERS: [&str; 5] = ["users", "accounts", "logins", "members", "people"];

pub static SOURCE: Source = Source {
    name: "JSON",
    bid: |input| Bid::Syntax.only_if(is_json(&input.head)),
    read: |input, sink| {
        let (options, mut text) = (input.options, Vec::new());
        held(input.text()?).read_to_end(&mut text)?;
        read(&text, options, sink)
    },
};

/// A marker such as `{SSHA}` also begins with a brace.
pub fn is_json(head: &[u8]) -> bool {
    let mut signs = head.iter().filter(|byte| !byte.is_ascii_whitespace()).copied();
    matches!(
        [signs.next(), signs.next()],
        [Some(b'['), Some(b'{' | b']' | b'[' | b'"')] | [Some(b'{'), Some(b'"')]
    )
}

pub fn read(text: &[u8], options: &ReadOptions, sink: Sink<'_>) -> io::Result<()> {
    let values: Vec<&RawValue> =
        Deserializer::from_slice(text).into_iter().collect::<Result<_, _>>()?;
    let mut walk = Walk { text, counted: (0, 1), options, sink, given: 0, has_enough: false };
    walk.list(
        &values,
        &Place { key: "", is_member: false, owner: &Owner::default(), is_named: false, depth: 0 },
    )
}

/// An object's members in their order, with any key that comes twice.
struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// Django has a row's columns under `fields`, which count as the object's own.
fn members(object: &RawValue) -> serde_json::Result<Vec<(String, &RawValue)>> {
    let read = |object| Deserializer::from_str(RawValue::get(object)).deserialize_map(Members);
    let mut members = read(object)?;
    if let Some(at) =
        members.iter().position(|(key, value)| key == "fields" && value.get().starts_with('{'))
    {
        let (_, fields) = members.remove(at);
        members.extend(read(fields)?);
    }
    Ok(members)
}

fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['{', '['])
}

fn cell(value: &RawValue) -> String {
    match serde_json::from_str::<Option<String>>(value.get()) {
        Ok(text) => text.unwrap_or_default().trim().into(),
        Err(_) => value.get().into(),
    }
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// Its key, or that of its list.
    key: &'a str,
    is_member: bool,
    owner: &'a Owner<'a>,
    /// Whether the owner's name is from a column, and not just a key.
    is_named: bool,
    depth: usize,
}

struct Walk<'a> {
    text: &'a [u8],
    /// An offset, and its line.
    counted: (usize, usize),
    options: &'a ReadOptions,
    sink: Sink<'a>,
    /// How many entries it has given.
    given: usize,
    has_enough: bool,
}

impl Walk<'_> {
    fn line_of(&mut self, value: &RawValue) -> usize {
        let (start, (offset, line)) =
            (value.get().as_ptr().addr() - self.text.as_ptr().addr(), self.counted);
        let breaks =
            memchr::memchr_iter(b'\n', &self.text[offset.min(start)..offset.max(start)]).count();
        self.counted = (start, if start < offset { line - breaks } else { line + breaks });
        self.counted.1
    }

    fn give(&mut self, at: &RawValue, owner: &Owner<'_>, key: &str, entry: Entry<'_>) {
        let kind = if headings::is_history(key) { Kind::History } else { entry.kind };
        let line = self.line_of(at);
        self.has_enough =
            self.has_enough || (self.sink)(line, owner.claim(Entry { kind, ..entry })).is_break();
        self.given += 1;
    }

    /// Reads the values of a list. A user without a password counts where the others have one.
    fn list(&mut self, values: &[&RawValue], place: &Place<'_>) -> io::Result<()> {
        let (before, mut without) = (self.given, Vec::new());
        for value in values {
            without.extend(self.value(value, place)?.then_some(*value));
        }
        if self.given > before || USERS.contains(&&*plain(place.key.as_bytes())) {
            for user in without {
                let (columns, row) = self.row(&members(user)?);
                self.give(user, &columns.owner(&row), "", Entry::new(None, Field::Absent));
            }
        }
        Ok(())
    }

    /// Returns whether `value` is a user that gave no entry.
    fn value(&mut self, value: &RawValue, place: &Place<'_>) -> io::Result<bool> {
        if place.depth > DEEPEST {
            let line = self.line_of(value);
            return Err(io::Error::other(format!(
                "line {line}: it is nested more than {DEEPEST} deep"
            )));
        }
        let heading = plain(place.key.as_bytes());
        match value.get().as_bytes()[0] {
            _ if self.has_enough => {}
            b'{' => return self.object(value, &heading, place),
            b'[' => {
                let values: Vec<&RawValue> = serde_json::from_str(value.get())?;
                self.list(&values, &Place { is_member: false, depth: place.depth + 1, ..*place })?;
            }
            _ if headings::is_token(&heading) => {}
            _ => {
                let text = cell(value);
                let least = if headings::is_about_passwords(&heading) {
                    Likeness::Unmarked
                } else {
                    Likeness::Marked
                };
                let entry =
                    field::read(place.owner.name.or(Some(b"")), text.as_bytes(), Holds::Anything);
                if heading == "passwords" || text.len() > 13 && entry.field.likeness() >= least {
                    self.give(value, place.owner, &heading, entry);
                }
            }
        }
        Ok(false)
    }

    fn row(&self, members: &[(String, &RawValue)]) -> (Columns, ByteRecord) {
        // A flag such as `"password": true` says only that there is one.
        let is_flag = |heading: &str, value: &RawValue| {
            ["true", "false"].contains(&value.get()) && headings::HASHES.contains(&heading)
        };
        let cells = members.iter().map(|(key, value)| (plain(key.as_bytes()), *value));
        let cells = cells.filter(|(heading, value)| !is_nested(value) && !is_flag(heading, value));
        let (keys, cells): (Vec<String>, Vec<String>) =
            cells.map(|(key, value)| (key, cell(value))).unzip();
        let row = ByteRecord::from(cells);
        (Columns::new(keys, || vec![row.clone()], self.options), row)
    }

    fn object(&mut self, object: &RawValue, heading: &str, place: &Place<'_>) -> io::Result<bool> {
        let (members, before) = (members(object)?, self.given);
        let (columns, row) = self.row(&members);
        let (own, is_users) = (columns.owner(&row), USERS.contains(&heading));
        let is_credential = headings::is_about_passwords(heading) || heading.starts_with("auth");
        let is_part = !is_users
            && !columns.names_logins()
            && place.owner.name.is_some()
            && (is_credential || own.name.is_none() && place.is_named);
        let (owner, is_named) = if is_part {
            (
                Owner {
                    locked: own.locked || place.owner.locked,
                    standing: own.standing.and(place.owner.standing),
                    ..place.owner.clone()
                },
                place.is_named,
            )
        } else if own.name.is_none() && place.is_member && !is_credential && !is_users {
            (Owner { name: Some(place.key.as_bytes()), ..own }, false)
        } else {
            let line = self.line_of(object);
            columns
                .check(self.options)
                .map_err(|cause| io::Error::other(format!("line {line}: {cause}")))?;
            let is_named = own.name.is_some();
            (own, is_named)
        };

        let is_scalar = |(_, value): &&(String, &RawValue)| !is_nested(value);
        let is_by_name = !is_named
            && !is_credential
            && columns.main.is_none()
            && self.options.hash_column.is_none()
            && (is_users && place.is_member || row.iter().any(field::is_marked));
        if is_by_name {
            for (key, value) in
                members.iter().filter(is_scalar).filter(|(_, value)| value.get().starts_with('"'))
            {
                let (text, user) =
                    (cell(value), Owner { name: Some(key.as_bytes()), ..Owner::default() });
                self.give(
                    value,
                    &user,
                    "",
                    field::read(user.name, text.as_bytes(), Holds::Anything),
                );
            }
        } else {
            columns
                .passwords(&row, owner.name)
                .into_iter()
                .for_each(|entry| self.give(object, &owner, heading, entry));
        }

        let mut has_no_credentials = false;
        for (key, value) in members.iter().filter(|(_, value)| is_nested(value)) {
            let (before, own_heading) = (self.given, plain(key.as_bytes()));
            let inner =
                Place { key, is_member: true, owner: &owner, is_named, depth: place.depth + 1 };
            let is_mongodb = key == "credentials" && value.get().contains("\"SCRAM-SHA-");
            let credentials = is_mongodb.then(|| serde_json::from_str(value.get()).ok()).flatten();
            if let Some(field) = credentials.and_then(|all| products::mongodb(&all, owner.name?)) {
                self.give(object, &owner, "", Entry::new(None, field));
            } else if self.value(value, &inner)? && is_users {
                self.list(&[value], &Place { key: place.key, ..inner })?;
            }
            if self.given == before
                && (own_heading == "credentials" || headings::HASHES.contains(&&*own_heading))
            {
                match unknown_credential(value) {
                    Some(field) => self.give(object, &owner, "", Entry::new(None, field)),
                    None => has_no_credentials = true,
                }
            }
        }
        // Django's other tables may have a column of user names too.
        let is_user = is_named
            && !is_part
            && !columns.headings.iter().any(|key| key == "model")
            && (columns.names_logins() || is_users || has_no_credentials || place.depth <= 1);
        Ok(is_user && self.given == before)
    }
}

/// What to say of a list or an object that stands for a password and gave none, unless it is empty.
fn unknown_credential(value: &RawValue) -> Option<Field<'static>> {
    let text = value.get();
    let is_empty = text[1..text.len() - 1].trim().is_empty();
    // Keycloak lists a second factor among them.
    let has_no_password = text.contains("\"secretData\"");
    (!is_empty && !has_no_password).then(|| Field::unsupported("a credential in this form"))
}

/// JSON that is written for another language's file, with each value on the line that it had there.
#[derive(Default)]
pub struct Transcript {
    pub text: String,
    breaks: usize,
}

impl Transcript {
    /// Moves on to `line`, counted from 1.
    pub fn reach(&mut self, line: usize) {
        self.text.extend((self.breaks + 1..line).map(|_| '\n'));
        self.breaks = self.breaks.max(line.saturating_sub(1));
    }

    pub fn string(&mut self, text: &str) {
        self.text += &serde_json::Value::from(text).to_string();
    }
}
