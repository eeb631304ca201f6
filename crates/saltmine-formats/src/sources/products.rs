//! The tables of products whose hashes are spread over several cells, or marked only by their headings.

use super::columns::{Columns, is_null};
use super::entry::Entry;
use super::field::{Field, Likeness};
use super::headings::{ALGORITHMS, NT};
use super::{Doubt, mysql, spellings, windows};
use crate::hashes::any_function::salt_first;
use crate::hashes::bcrypt::BCRYPT_SHA256;
use crate::hashes::digests::MD5;
use crate::hashes::scram::{SCRAM_SHA256, others::MONGODB};
use crate::kdf::digest::Function;
use crate::{Hash, Malformed, Unreadable, construction, text};
use csv::ByteRecord;
use data_encoding::BASE64;
use serde_json::Value;

/// The hex digits of Grafana's and Gitea's keys.
const GO_DIGITS: usize = 100;
const RABBIT: &str = "rabbit_password_hashing_";

/// All entries of `row`, if its product has its own idea of an account.
pub fn entries<'a>(
    columns: &Columns,
    row: &'a ByteRecord,
    name: Option<&'a [u8]>,
) -> Option<Vec<Entry<'a>>> {
    let cell = |heading: &str| {
        Some(String::from_utf8_lossy(columns.cell(row, &[heading]).filter(|cell| !is_null(cell))?))
    };
    if let Some(entries) = mysql::entries(columns, row, name) {
        return Some(entries);
    }
    let field = if columns.has(&["spare4"]) && columns.name.is_some() {
        // Oracle writes words such as EXTERNAL where there is no hash.
        let older = cell("password").filter(|older| text::is_hex_after(older, "", 16));
        let all = Vec::from_iter(
            [cell("spare4").filter(|newer| newer.contains(':')), older].into_iter().flatten(),
        )
        .join(";");
        if all.is_empty() {
            Field::Absent
        } else {
            Field::any_of(spellings::oracles(&all, name?), all)
        }
    } else if columns.has(&["secretdata"]) || columns.has(&["hashedsaltedvalue"]) {
        if cell("type").is_some_and(|kind| !kind.to_lowercase().starts_with("password")) {
            return Some(Vec::new());
        }
        let json = |heading| serde_json::from_str::<Value>(&cell(heading)?).ok();
        let flat = || {
            Value::from_iter(
                [
                    ("value", "hashedsaltedvalue"),
                    ("salt", "salt"),
                    ("algorithm", "algorithm"),
                    ("hashIterations", "hashiterations"),
                ]
                .map(|(key, heading)| (key, cell(heading))),
            )
        };
        let field = keycloak(
            &json("secretdata").unwrap_or_else(flat),
            &json("credentialdata").unwrap_or_else(flat),
        );
        let is_former = cell("type").is_some_and(|kind| kind == "password-history");
        let kind = if is_former { super::Kind::History } else { super::Kind::User };
        return Some(vec![Entry { kind, ..Entry::new(name, field) }]);
    } else {
        return None;
    };
    Some(vec![Entry::new(name, field)])
}

/// What the cell `bytes` under `heading` holds, if its row knows better than the field that it `seems`.
pub fn field<'a>(
    columns: &Columns,
    row: &'a ByteRecord,
    heading: &str,
    bytes: &'a [u8],
    seems: &Field<'_>,
) -> Option<Field<'a>> {
    let (text, algorithm) = (
        str::from_utf8(bytes).ok()?,
        columns.cell(row, ALGORITHMS).filter(|cell| (1..=60).contains(&cell.len())),
    );
    let named = String::from_utf8_lossy(algorithm.unwrap_or_default());
    Some(match (heading, columns.salt(row)) {
        _ if NT.contains(&heading) && text.len() == 32 => windows::entry(None, b"", bytes).field,
        ("lmhash", _) if text.len() == 32 => windows::entry(None, bytes, b"").field,
        // Meteor hashes a digest of the password, as Django may.
        ("bcrypt", _) => {
            Field::of(Hash::read(&BCRYPT_SHA256, &format!("bcrypt_sha256${text}")), text)
        }
        // WordPress still takes what its first versions stored.
        ("userpass", None) if columns.has(&["userlogin"]) && text::is_hex_after(text, "", 32) => {
            Field::of(Hash::read(&MD5, text), text)
        }
        _ if named.starts_with(RABBIT) => rabbitmq(Function::named(&named[RABBIT.len()..])?, text),
        ("passwd", Some(salt)) if columns.has(&["passwdhashalgo"]) => gitea(&named, salt, text)?,
        (_, Some(salt)) if text::is_hex_after(text, "", GO_DIGITS) => grafana(heading, salt, text),
        _ if text.len() >= 16
            && matches!(seems, Field::Unreadable(_, Likeness::None | Likeness::Unmarked)) =>
        {
            Field::unsupported(&format!("its algorithm, {},", algorithm?.escape_ascii()))
        }
        _ => return None,
    })
}

/// The hash that a string in the PHC format would be.
fn from_parts(setting: &str, salt: &[u8], digest: &[u8]) -> Result<Hash, Unreadable> {
    Ok(Hash::parse(&format!(
        "${setting}${}${}",
        text::PHC64.encode(salt),
        text::PHC64.encode(digest)
    ))?
    .0)
}

/// A value as text, and the first of a list.
fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(values) => values.first().map(scalar).unwrap_or_default(),
        // MongoDB wraps its numbers.
        Value::Object(members) => members.values().next().map(scalar).unwrap_or_default(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

fn keycloak(secret: &Value, credential: &Value) -> Field<'static> {
    let (rounds, algorithm) =
        (scalar(&credential["hashIterations"]), scalar(&credential["algorithm"]));
    let extra = |key: &str| scalar(&credential["additionalParameters"][key]);
    let setting = match &algorithm[..] {
        "pbkdf2" | "pbkdf2-sha256" | "pbkdf2-sha512" => format!("{algorithm}${rounds}"),
        "argon2" => {
            let version = if extra("version") == "1.0" { 16 } else { 19 };
            format!(
                "argon2{}$v={version}$m={},t={rounds},p={}",
                extra("type"),
                extra("memory"),
                extra("parallelism")
            )
        }
        // Extensions store a string that names its scheme.
        _ => {
            let hash = Hash::parse(&scalar(&secret["value"])).map(|(hash, _)| hash);
            let unknown = || {
                Field::unsupported(&format!(
                    "Keycloak's algorithm {:.40}",
                    algorithm.escape_debug().to_string()
                ))
            };
            return hash.map_or_else(|_| unknown(), |hash| written(Ok(hash)));
        }
    };
    match ["salt", "value"].map(|key| text::decode_base64("hash", &scalar(&secret[key]))) {
        [Ok(salt), Ok(key)] => written(from_parts(&setting, &salt, &key)),
        _ => Field::Unreadable(
            "damaged credential: its salt or its value is not base 64".into(),
            Likeness::Marked,
        ),
    }
}

/// The field of a hash that has no text of its own.
pub fn written(hash: Result<Hash, Unreadable>) -> Field<'static> {
    let text = hash.as_ref().map(Hash::to_string).unwrap_or_default();
    Field::of(hash, text)
}

/// The field of the `credentials` of MongoDB's user `name`, if that is what they are.
pub fn mongodb(credentials: &Value, name: &[u8]) -> Option<Field<'static>> {
    let hash = |mechanism: &str| {
        let own = credentials.get(mechanism)?;
        let [rounds, salt, stored, server] =
            ["iterationCount", "salt", "storedKey", "serverKey"].map(|key| scalar(&own[key]));
        Some(match mechanism {
            "SCRAM-SHA-1" => Hash::read(
                &MONGODB,
                &format!("$mongodb-scram$*0*{}*{rounds}*{salt}*{server}", BASE64.encode(name)),
            ),
            _ => Hash::read(
                &SCRAM_SHA256,
                &format!("SCRAM-SHA-256${rounds}:{salt}${stored}:{server}"),
            ),
        })
    };
    let hashes = Vec::from_iter(["SCRAM-SHA-1", "SCRAM-SHA-256"].into_iter().filter_map(hash));
    let text = hashes.first()?.as_ref().map(Hash::to_string).unwrap_or_default();
    Some(Field::any_of(hashes, text))
}

/// Four bytes of salt, and the digest of those and the password.
fn rabbitmq(function: Function, hash: &str) -> Field<'_> {
    let scheme = construction::known(&salt_first(function).to_string());
    let both = text::decode_base64("hash", hash)
        .and_then(|both| text::exactly("hash", both, 4 + function.bytes()));
    let of_both = |both: Vec<u8>| {
        Hash::of(scheme, crate::Setting::new(scheme.kdf, &both[..4]), both[4..].into())
    };
    Field::of(
        both.map(of_both).map_err(|cause: Malformed| Unreadable::Damaged { scheme, cause }),
        hash,
    )
}

/// An older salt is ten characters, and a newer one hex.
fn go_hash(setting: &str, salt: &[u8], key: &str) -> Result<Hash, Unreadable> {
    let salt = hex::decode(salt).ok().filter(|_| salt.len() != 10).unwrap_or_else(|| salt.into());
    from_parts(setting, &salt, &hex::decode(key).unwrap_or_default())
}

/// A name without costs stands for those of Gitea's first versions.
fn gitea<'a>(algorithm: &str, salt: &[u8], key: &'a str) -> Option<Field<'a>> {
    let algorithm = match algorithm {
        "" | "pbkdf2" => "pbkdf2$10000$50",
        "argon2" => "argon2$2$65536$8$50",
        "scrypt" => "scrypt$65536$16$2$50",
        other => other,
    };
    let setting = match Vec::from_iter(algorithm.split('$'))[..] {
        ["pbkdf2", rounds, ..] => format!("pbkdf2-sha256${rounds}"),
        ["argon2", t, m, p, _] => format!("argon2id$v=19$m={m},t={t},p={p}"),
        ["scrypt", n, r, p, _] => {
            format!("scrypt$ln={},r={r},p={p}", n.parse::<u32>().ok()?.checked_ilog2()?)
        }
        // Its hex is that of bcrypt's string, which has its own salt.
        ["bcrypt", ..] => {
            return Some(Field::of(
                Hash::parse(&String::from_utf8(hex::decode(key).ok()?).ok()?).map(|(hash, _)| hash),
                key,
            ));
        }
        _ => return None,
    };
    Some(Field::of(go_hash(&setting, salt, key), key))
}

/// Gitea's hashes look alike without the column that gives their costs, but have another heading.
fn grafana<'a>(heading: &str, salt: &[u8], key: &'a str) -> Field<'a> {
    let is_certain = heading == "password" && salt.len() == 10;
    let rounds = if is_certain { &[10_000][..] } else { &[10_000, 50_000] };
    let mut field = Field::any_of(
        rounds.iter().map(|rounds| go_hash(&format!("pbkdf2-sha256${rounds}"), salt, key)),
        key,
    );
    if let Field::Hashes { doubt, .. } = &mut field {
        *doubt = (!is_certain).then_some(Doubt::SaltColumn(GO_DIGITS as u8));
    }
    field
}
