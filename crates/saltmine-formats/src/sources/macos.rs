//! The property list that macOS keeps for each user, in binary or as XML.

use super::entry::{Entry, Sink};
use super::field::Field;
use super::products::written;
use super::source::{Bid, Input, Source};
use super::{Details, windows};
use crate::Hash;
use crate::hashes::macos::SALTED;
use crate::hashes::pbkdf2::PBKDF2_SHA512;
use plist::stream::{Event, Reader};
use plist::{Dictionary, Value};
use std::io::{self, Cursor};

const MOST_MEBIBYTES: u64 = 16;
/// A user has a few hundred values. A binary list may name one of them any number of times.
const MOST_VALUES: usize = 4000;
const HIDDEN: &str = "it has no ShadowHashData; copy the user's file from /var/db/dslocal/nodes/Default/users as root";

pub static SOURCE: Source = Source {
    name: "a property list",
    bid: |input| {
        Bid::Database.only_if(
            input.head.starts_with(b"bplist00")
                || input.head.starts_with(b"<") && input.mentions("<plist"),
        )
    },
    read,
};

fn dictionary(bytes: &[u8]) -> io::Result<Dictionary> {
    let mut left = 4 * bytes.len() + 4096;
    let fits = |event: &Result<Event<'_>, plist::Error>| {
        let size = match event {
            Ok(Event::Data(data)) => data.len(),
            Ok(Event::String(text)) => text.len(),
            _ => 0,
        };
        left.checked_sub(size).map(|rest| left = rest).is_some()
    };
    let value =
        Value::from_events(Reader::new(Cursor::new(bytes)).take(MOST_VALUES).take_while(fits));
    let value = value.map_err(|cause| {
        io::Error::other(format!("it is damaged, or too large for a user's property list: {cause}"))
    })?;
    value
        .into_dictionary()
        .ok_or_else(|| io::Error::other("it is a property list, and not a user's"))
}

/// `dscl` puts a kind before each key, and has capitals in some.
fn values<'a>(user: &'a Dictionary, keys: &[&str]) -> &'a [Value] {
    let is_it = |key: &str| {
        keys.iter().any(|wanted| {
            key.rsplit(':').next().is_some_and(|own| own.eq_ignore_ascii_case(wanted))
        })
    };
    user.iter()
        .find(|(key, _)| is_it(key))
        .and_then(|(_, values)| values.as_array())
        .map_or(&[], Vec::as_slice)
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let user = dictionary(&input.whole(MOST_MEBIBYTES, "a property list")?)?;
    let text = |keys: &[&str]| values(&user, keys).first().and_then(Value::as_string);
    let name = text(&["name", "RecordName"])
        .ok_or_else(|| io::Error::other("it is a property list, and not a user's"))?;
    let shadow = values(&user, &["ShadowHashData"]).first().map(|value| match value {
        Value::String(digits) => hex::decode(digits.replace(' ', "")).unwrap_or_default(),
        other => other.as_data().unwrap_or_default().into(),
    });
    let field = match (shadow, text(&["passwd", "Password"])) {
        (Some(shadow), _) => field(&dictionary(&shadow)?),
        (None, Some("*")) => Field::NoHash,
        (None, _) => Field::Untestable(HIDDEN.into()),
    };
    let mut authorities = values(&user, &["authentication_authority", "AuthenticationAuthority"])
        .iter()
        .filter_map(Value::as_string);
    let [about, home] = [text(&["realname"]), text(&["home", "NFSHomeDirectory"])]
        .map(|fact| fact.unwrap_or_default().as_bytes().into());
    let entry = Entry {
        details: Some(Details { about, home, ..Details::default() }),
        ..Entry::new(Some(name.as_bytes()), field)
    };
    let _ =
        sink(1, entry.locked_if(authorities.any(|authority| authority.contains(";DisabledUser;"))));
    Ok(())
}

/// The quickest of a user's hashes. Sharing files with Windows adds NT's.
fn field(hashes: &Dictionary) -> Field<'static> {
    let data = |within: &Dictionary, key: &str| Some(hex::encode(within.get(key)?.as_data()?));
    let iterated = || {
        let own = hashes.get("SALTED-SHA512-PBKDF2")?.as_dictionary()?;
        let rounds = own.get("iterations")?.as_unsigned_integer()?;
        Some(format!("$ml${rounds}${}${}", data(own, "salt")?, data(own, "entropy")?))
    };
    match (data(hashes, "NT"), data(hashes, "SALTED-SHA512"), iterated()) {
        (Some(nt), ..) => windows::entry(None, b"", nt.as_bytes()).field.into_owned(),
        (_, Some(salted), _) => written(Hash::read(&SALTED, &salted)),
        (.., Some(text)) => Field::of(Hash::read(&PBKDF2_SHA512, &text), text),
        _ => Field::unsupported("this kind of ShadowHashData"),
    }
}
