//! The accounts of MySQL and MariaDB, whose plugins say what their texts are.

use super::columns::{Columns, is_null, plain};
use super::entry::Entry;
use super::field::{self, Field, Holds};
use super::{Day, Standing};
use crate::hashes::mysql::{DIGEST_DIGITS, ED25519, OLD, SALT_BYTES};
use crate::{Hash, text};
use csv::ByteRecord;
use serde_json::Value;

/// Their own accounts, which their makers document as locked.
const BUILT_IN: [&[u8]; 4] = [b"mariadb.sys", b"mysql.sys", b"mysql.session", b"mysql.infoschema"];
/// Their plugins that let a blank password in, and those that take none.
const PASSWORD_PLUGINS: [&str; 6] = [
    "",
    "mysqlnativepassword",
    "mysqloldpassword",
    "cachingsha2password",
    "sha256password",
    "ed25519",
];
const OTHER_PLUGINS: [&str; 4] = ["unixsocket", "authsocket", "mysqlnologin", "namedpipe"];
/// The bit of `SUPER` in MariaDB's `access`.
const SUPER: u64 = 1 << 15;
const BLANK: &str = "MySQL lets a blank password in unless a plugin checks it; export the \
                     columns plugin and authentication_string too";

/// What a `plugin` makes of the text that is `stored` for it.
pub fn field<'a>(plugin: &[u8], stored: &'a [u8]) -> Field<'a> {
    let (plugin, text) = (plain(plugin), String::from_utf8_lossy(stored));
    match &plugin[..] {
        plugin if OTHER_PLUGINS.contains(&plugin) => Field::NoHash,
        "parsec" => Field::unsupported("MariaDB's parsec"),
        plugin if !PASSWORD_PLUGINS.contains(&plugin) => {
            Field::Untestable("a plugin checks its password elsewhere".into())
        }
        _ if stored.is_empty() => Field::Empty,
        // What the servers write so that no password fits.
        _ if text == "invalid"
            || text.contains("THISISNOTAVALIDPASSWORD")
            || text.contains("THISISACOMBINATIONOFINVALID") =>
        {
            Field::NoHash
        }
        "ed25519" => Field::of(Hash::read(&ED25519, &text), text),
        _ if text::is_hex_after(&text, "", 16) => Field::of(Hash::read(&OLD, &text), text),
        _ => field::read(Some(b""), stored, Holds::Anything).field,
    }
}

/// The entries of an account that any of `fields` lets in.
pub fn account<'a>(name: Option<&'a [u8]>, mut fields: Vec<Field<'a>>) -> Vec<Entry<'a>> {
    let is_built_in = name.is_some_and(|name| BUILT_IN.contains(&name));
    fields.retain(|field| !is_built_in && !matches!(field, Field::NoHash));
    fields.extend(fields.is_empty().then_some(Field::NoHash));
    fields.into_iter().map(|field| Entry::new(name, field).locked_if(is_built_in)).collect()
}

/// Those of a row of `mysql.user` or `mysql.global_priv`, if it is one.
pub fn entries<'a>(
    columns: &Columns,
    row: &'a ByteRecord,
    name: Option<&'a [u8]>,
) -> Option<Vec<Entry<'a>>> {
    if name.is_some_and(|name| BUILT_IN.contains(&name)) {
        return Some(account(name, Vec::new()));
    } else if columns.has(&["priv", "user"]) {
        return Some(of_privileges(
            name,
            &serde_json::from_slice(columns.cell(row, &["priv"])?).ok()?,
        ));
    }
    let has_string = columns.has(&["authenticationstring"]);
    let is_mysql = has_string || columns.has(&["user", "host"]) || columns.has(&["user", "plugin"]);
    let cell = |heading: &str| columns.cell(row, &[heading]).filter(|cell| !is_null(cell));
    let main = columns.headings.get(columns.main.filter(|_| is_mysql)?)?;
    let (plugin, stored) = (
        cell("plugin").unwrap_or_default(),
        cell("authenticationstring").or(cell("password")).or(cell(main)),
    );
    let says_blank = has_string
        && columns.has(&["plugin"])
        && (columns.has(&["password"]) || !plugin.is_empty());
    let field = match (field(plugin, stored.unwrap_or_default()), stored) {
        _ if cell("isrole") == Some(b"Y") => Field::NoHash,
        (Field::Empty, _) if !says_blank => Field::Untestable(BLANK.into()),
        // An application's own table may have such headings too.
        (Field::Hashes { doubt: Some(_), .. } | Field::Unreadable(..), _) if plugin.is_empty() => {
            return None;
        }
        (field, _) => field,
    };
    let retained =
        cell("userattributes").and_then(|json| serde_json::from_slice::<Value>(json).ok());
    let second = retained.as_ref().and_then(|json| json["additional_password"].as_str());
    let second = second.map(|stored| self::field(plugin, stored.as_bytes()).into_owned());
    Some(account(name, [field].into_iter().chain(second).collect()))
}

/// MariaDB lists the plugins after the first under `auth_or`, where an empty one stands for the first.
fn of_privileges<'a>(name: Option<&'a [u8]>, privileges: &Value) -> Vec<Entry<'a>> {
    let others = privileges["auth_or"].as_array().into_iter().flatten();
    let methods =
        [privileges].into_iter().chain(others.filter(|method| method.get("plugin").is_some()));
    let of_method = |method: &Value| {
        let [plugin, stored] =
            ["plugin", "authentication_string"].map(|key| method[key].as_str().unwrap_or_default());
        field(plugin.as_bytes(), stored.as_bytes()).into_owned()
    };
    let fields = methods.filter(|_| privileges["is_role"] != true).map(of_method).collect();
    let standing = Standing {
        changed: privileges["password_last_changed"].as_i64().and_then(Day::of_seconds),
        ..Standing::privileged(
            privileges["access"].as_u64().is_some_and(|access| access & SUPER != 0),
        )
    };
    account(name, fields)
        .into_iter()
        .map(|entry| entry.locked_if(privileges["account_locked"] == true).with(standing))
        .collect()
}

/// `text` with each hash in hex whose salt stands as it is, since that may hold line breaks and bars.
/// The breaks move to the end of their line, so that later lines keep their numbers.
pub fn with_salts_in_hex(mut text: &[u8]) -> Vec<u8> {
    let (mut changed, mut breaks) = (Vec::with_capacity(text.len()), 0);
    while let Some(at) = memchr::memchr2(b'$', b'\n', text) {
        let (before, rest) = text.split_at(at);
        changed.extend(before);
        let taken = match raw_hash(rest) {
            Some((hash, length)) => {
                changed.extend([b"0x", hex::encode(&hash).as_bytes()].concat());
                breaks += memchr::memchr_iter(b'\n', &hash).count();
                length
            }
            None => {
                let count = if rest[0] == b'$' { 1 } else { 1 + std::mem::take(&mut breaks) };
                changed.extend(rest[..1].repeat(count));
                1
            }
        };
        text = &rest[taken..];
    }
    [&changed, text].concat()
}

/// Such a hash, if `text` begins with one, and how much of `text` it takes. Windows puts a CR before
/// each LF, in a salt too.
fn raw_hash(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    if let Some(length) = raw_length(text) {
        return Some((text[..length].into(), length));
    } else if !matches!(text, [b'$', b'A' | b'5', b'$', ..]) {
        return None;
    }
    let window = 0..text.len().min(8 + 2 * SALT_BYTES + DIGEST_DIGITS);
    let kept = window.filter(|&at| !text[at..].starts_with(b"\r\n"));
    let (places, mut hash): (Vec<usize>, Vec<u8>) = kept.map(|at| (at, text[at])).unzip();
    hash.truncate(raw_length(&hash)?);
    let length = places[hash.len() - 1] + 1;
    Some((hash, length))
}

/// Its length, if it stands as it is.
fn raw_length(text: &[u8]) -> Option<usize> {
    let digest_at = match text {
        [b'$', b'A', b'$', _, _, _, b'$', ..] => 7 + SALT_BYTES,
        [b'$', b'5', b'$', ..]
            if text.get(3 + SALT_BYTES) == Some(&b'$')
                && !text[3..3 + SALT_BYTES].contains(&b'$') =>
        {
            4 + SALT_BYTES
        }
        _ => return None,
    };
    let digits = text.get(digest_at..)?.iter().take_while(|&&byte| text::is_crypt64(byte)).count();
    let is_awkward = text[..digest_at].iter().any(|&byte| byte != b'$' && !text::is_crypt64(byte));
    (digits == DIGEST_DIGITS && is_awkward).then_some(digest_at + DIGEST_DIGITS)
}
