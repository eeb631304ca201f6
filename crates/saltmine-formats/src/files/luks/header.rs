//! The headers of LUKS 1 and 2.

use super::Slot;
use super::line::Ends;
use crate::files::common::{Fault, Fields, Medium, armor};
use crate::kdf::argon2::{Argon2, Kind};
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::kdf::stripes::{Disk, Mode, SECTOR, Stripes};
use crate::{Kdf, Setting};
use saltmine_core::Derivation;
use saltmine_core::cipher::Cipher;
use serde_json::Value;

pub const SIGNATURE: &[u8] = b"LUKS\xba\xbe";
pub const FIRST_BYTES: u64 = 592;
const DAMAGED: Fault = Fault::Damaged("header");
const IN_USE: u64 = 0x00ac_71f3;
const UNUSED: u64 = 0xdead;
/// Where the second version's JSON begins, and its checksum.
const JSON_AT: usize = 4096;
const CHECKSUM_AT: usize = 448;

/// Each slot that is in use, after its number.
type Slots = Vec<(String, Result<Slot, Fault>)>;

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

pub fn function(name: &str) -> Result<Function, Fault> {
    let has_pbkdf2 = |function: &Function| Pbkdf2::new(*function, 1, 16).check().is_ok();
    Function::named(name)
        .filter(has_pbkdf2)
        .ok_or_else(|| Fault::lacking("the hash function", name))
}

/// The stripes of a key of so many `bytes`, under a cipher such as `aes-xts-plain64` with so many `key_bytes`.
pub fn stripes(
    (name, key_bytes): (&str, u64),
    function: Function,
    bytes: u64,
    count: u64,
) -> Result<Stripes, Fault> {
    let lacking = || Fault::lacking("the cipher", name);
    let (cipher, mode) = name.split_once('-').ok_or_else(lacking)?;
    let ciphers = [
        ("aes", Cipher::Aes),
        ("serpent", Cipher::Serpent),
        ("twofish", Cipher::Twofish),
        ("camellia", Cipher::Camellia),
    ];
    let cipher = ciphers.iter().find(|(own, _)| *own == cipher).ok_or_else(lacking)?.1;
    let mode = match mode {
        "xts-plain" | "xts-plain64" => Mode::Xts,
        "cbc-plain" | "cbc-plain64" => Mode::Cbc,
        "cbc-essiv:sha256" => Mode::CbcEssiv,
        "ecb" => Mode::Ecb,
        _ => return Err(lacking()),
    };
    let [key_bytes, bytes] = [key_bytes, bytes].map(|count| u8::try_from(count).unwrap_or(0));
    let stripes = Stripes {
        disk: Disk { cipher, mode, key_bytes },
        function,
        bytes,
        count: count.try_into().map_err(|_| DAMAGED)?,
    };
    Ok(stripes.check().map(|()| stripes)?)
}

/// The slots of a first version's `header`. `content` gives so many bytes from an offset on.
pub fn first(
    header: &[u8],
    content: &dyn Fn(u64, u64) -> Result<Vec<u8>, Fault>,
) -> Result<Slots, Fault> {
    let mut fields = Fields::to_end(header.get(8..).unwrap_or_default());
    let [cipher, mode, name] =
        [text(fields.bytes(32)?), text(fields.bytes(32)?), text(fields.bytes(32)?)];
    let (payload, key_bytes, digest, digest_salt) =
        (fields.big(4)?, fields.big(4)?, fields.bytes(20)?, fields.bytes(32)?);
    let (function, digest_rounds, _uuid) =
        (function(&name)?, fields.big(4)? as u32, fields.bytes(40)?);
    let (mut slots, mut entries) = (Slots::new(), Vec::new());
    for number in 0..8 {
        let entry = (
            fields.big(4)?,
            fields.big(4)? as u32,
            fields.bytes(32)?,
            fields.big(4)?,
            fields.big(4)?,
        );
        entries.extend((entry.0 != UNUSED).then_some((number, entry)));
    }
    let cheapest =
        entries.iter().min_by_key(|(_, (_, rounds, ..))| *rounds).map(|(number, _)| *number);
    for (number, (state, rounds, salt, offset, count)) in entries {
        let slot = || {
            let stripes =
                stripes((&format!("{cipher}-{mode}"), key_bytes), function, key_bytes, count)?;
            let sector = content(SECTOR as u64 * payload, SECTOR as u64)
                .ok()
                .filter(|sector| payload > 0 && *sector != [0; SECTOR]);
            let hashcats = sector.filter(|_| count == 4000).map(|sector| {
                Ends::hashcats([&name, &cipher, &mode], (key_bytes, rounds), salt, &sector)
            });
            let johns = || (cheapest == Some(number)).then(|| Ends::johns(header, digest));
            Ok(Slot {
                setting: Setting::new(Pbkdf2::new(function, rounds, key_bytes as u16), salt),
                stripes: Setting::new(
                    stripes,
                    content(SECTOR as u64 * offset, stripes.slot_bytes() as u64)?,
                ),
                digest: Some((
                    Setting::new(Pbkdf2::new(function, digest_rounds, 20), digest_salt),
                    digest.into(),
                )),
                sector: None,
                line: hashcats.or_else(johns),
            })
        };
        slots.push((number.to_string(), if state == IN_USE { slot() } else { Err(DAMAGED) }));
    }
    Ok(slots)
}

/// The sequence number and the JSON of the second version's header at `offset`, if it is sound.
fn copy_at(medium: &Medium, offset: u64) -> Result<(u64, Value), Fault> {
    let start = medium.bytes(offset + 8, 96)?;
    let mut numbers = Fields::to_end(&start);
    let (size, sequence) = (numbers.big(8)?, numbers.big(8)?);
    let mut header = medium.bytes(
        offset,
        Some(size).filter(|size| (2 * JSON_AT as u64..=4 << 20).contains(size)).ok_or(DAMAGED)?,
    )?;
    let checksum = header[CHECKSUM_AT..][..64].to_vec();
    header[CHECKSUM_AT..][..64].fill(0);
    let is_sound =
        checksum.starts_with(&Function::named(&text(&start[64..])).ok_or(DAMAGED)?.digest(&header));
    Ok((
        sequence,
        serde_json::from_str(&text(&header[JSON_AT..])).ok().filter(|_| is_sound).ok_or(DAMAGED)?,
    ))
}

fn second_slot(medium: &Medium, slot: &Value, digest: &Value) -> Result<Slot, Fault> {
    let number =
        |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok()).ok_or(DAMAGED);
    let cost = |value: &Value| u32::try_from(number(value)?).map_err(|_| DAMAGED);
    let bytes = |value: &Value| armor::decode(value.as_str().ok_or(DAMAGED)?);
    let named = |value: &Value| function(value.as_str().ok_or(DAMAGED)?);
    let (area, kdf, stored) = (&slot["area"], &slot["kdf"], bytes(&digest["digest"])?);
    let cipher = (area["encryption"].as_str().ok_or(DAMAGED)?, number(&area["key_size"])?);
    let stripes = stripes(
        cipher,
        named(&slot["af"]["hash"])?,
        number(&slot["key_size"])?,
        number(&slot["af"]["stripes"])?,
    )?;
    let key_bytes = stripes.disk.key_bytes;
    let argon2 = |kind| {
        let (m, t, p) = (cost(&kdf["memory"])?, cost(&kdf["time"])?, cost(&kdf["cpus"])?);
        Ok::<Kdf, Fault>(
            Argon2 { kind, m, t, p, version: 19, digest_bytes: key_bytes.into() }.into(),
        )
    };
    let work = match kdf["type"].as_str().ok_or(DAMAGED)? {
        "pbkdf2" => {
            Pbkdf2::new(named(&kdf["hash"])?, cost(&kdf["iterations"])?, key_bytes.into()).into()
        }
        "argon2i" => argon2(Kind::Independent)?,
        "argon2id" => argon2(Kind::Hybrid)?,
        other => return Err(Fault::lacking("the key derivation", other)),
    };
    let length =
        Some(stored.len()).filter(|length| (16..=64).contains(length)).ok_or(DAMAGED)? as u16;
    let again = Setting::new(
        Pbkdf2::new(named(&digest["hash"])?, cost(&digest["iterations"])?, length),
        bytes(&digest["salt"])?,
    );
    Ok(Slot {
        setting: Setting::new(work, bytes(&kdf["salt"])?),
        stripes: Setting::new(
            stripes,
            medium.bytes(number(&area["offset"])?, stripes.slot_bytes() as u64)?,
        ),
        digest: Some((again, stored)),
        sector: None,
        line: None,
    })
}

pub fn slots(medium: &Medium) -> Result<Slots, Fault> {
    match Fields::to_end(&medium.bytes(6, 2)?).big(2)? {
        1 => {
            return first(&medium.bytes(0, FIRST_BYTES)?, &|offset, count| {
                medium.bytes(offset, count)
            });
        }
        2 => {}
        version => return Err(Fault::lacking("the format of version", version)),
    }
    // The second copy follows the first, whose size is a power of two.
    let (own, others) =
        (copy_at(medium, 0), (14..=22).filter_map(|power| copy_at(medium, 1 << power).ok()));
    let (_, json) =
        others.chain(own.clone()).max_by_key(|(sequence, _)| *sequence).map_or(own, Ok)?;
    let slot = |(number, slot): (&String, &Value)| {
        let covers = |digest: &&Value| {
            digest["keyslots"].as_array().is_some_and(|all| all.iter().any(|one| one == number))
        };
        let digest = json["digests"].as_object().and_then(|all| all.values().find(covers));
        (
            String::from_iter(number.chars().take(8)),
            digest.ok_or(DAMAGED).and_then(|digest| second_slot(medium, slot, digest)),
        )
    };
    // Another type holds the state of a reencryption.
    let all = json["keyslots"].as_object().ok_or(DAMAGED)?;
    Ok(all.iter().filter(|(_, slot)| slot["type"] != "reencrypt").take(32).map(slot).collect())
}
