//! scrypt, as crypt, PHC strings, hashcat, Cisco, Django and Werkzeug spell it.

use crate::kdf::smix::{Flavour, Output, Parameters, Smix};
use crate::sources::System;
use crate::text::AnyLength;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

const CRYPT: &str = "$7$";
const PHC: &str = "$scrypt$";
const HASHCAT: &str = "SCRYPT:";
const CISCO: &str = "$9$";
const DJANGO: &str = "scrypt$";
const WERKZEUG: &str = "scrypt:";
const SPRING: [&str; 2] = ["{scrypt}$", "{scrypt@SpringSecurity_v5_8}$"];
/// The only length that crypt and Cisco have, and the only one of Django and Werkzeug.
const CRYPT_DIGEST_BYTES: usize = 32;
const FRAMEWORK_DIGEST_BYTES: usize = 64;
const CISCO_COSTS: [u32; 3] = [14, 1, 1];

pub static SCRYPT: Scheme = Scheme {
    name: "scrypt",
    summary: "libxcrypt, libsodium, passlib, Django, Werkzeug, Cisco type 9",
    prefixes: &[CRYPT, PHC, CISCO, DJANGO, WERKZEUG, HASHCAT, SPRING[0], SPRING[1]],
    kdf: scrypt([14, 8, 1], CRYPT_DIGEST_BYTES),
    read,
    write,
    advice,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$9$87023684531115$phio0TBQwaO7KZ8toQFyGFyDvyOzidaypRWN0uKX0hU",
    },
    extras: Extras {
        aliases: &["8900", "9300", "django-scrypt"],
        costs: Some(CostScale { range: 4..=24, usual: 14 }),
        new: |_, log_n, random| {
            Setting::new(scrypt([log_n, 8, 1], CRYPT_DIGEST_BYTES), text::CRYPT64.encode(&random))
        },
        claims: |scheme, text| {
            scheme.after_prefix(text).is_ok()
                && !(text.starts_with(CRYPT) && super::mosquitto::is_padded(text))
        },
        best_on: &[System::Router],
        ..Extras::NONE
    },
};

const fn scrypt([log_n, r, p]: [u32; 3], digest_bytes: usize) -> Kdf {
    let parameters = Parameters { flavour: Flavour::Scrypt, log_n, r, p, t: 0 };
    Kdf::Smix(Smix { parameters, output: Output::Scrypt(digest_bytes as u16) })
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let rest = scheme.after_prefix(text)?;
    let (short, long) = (CRYPT_DIGEST_BYTES, FRAMEWORK_DIGEST_BYTES);
    let mut fields = rest.splitn(5, [':', '$']);
    let fields: [&str; 5] = std::array::from_fn(|_| fields.next().unwrap_or(""));
    Ok(match (&text[..text.len() - rest.len()], fields) {
        (CRYPT, _) => read_crypt(rest)?,
        (PHC, _) => {
            let (costs, rest) = text::field(rest);
            read_encoded(text::named_numbers(costs, &["ln", "r", "p"])?, text::field(rest))?
        }
        (CISCO, _) => {
            let (salt, digest) = text::field(rest);
            Reading::new(
                scrypt(CISCO_COSTS, short),
                salt,
                text::decode(&text::HIGH_FIRST64, "digest", digest, short),
            )
        }
        (DJANGO, [n, salt, r, p, digest]) => {
            let digest = text::decode(&text::PHC64, "digest", digest.trim_end_matches('='), long);
            Reading::new(scrypt(read_costs([n, r, p])?, long), salt, digest)
        }
        (WERKZEUG, [n, r, p, salt, digest]) => Reading::new(
            scrypt(read_costs([n, r, p])?, long),
            salt,
            text::exact_hex("digest", digest, long),
        ),
        (prefix, [costs, salt, digest, ..]) if SPRING.contains(&prefix) => {
            let costs = u32::from_str_radix(costs, 16)
                .map_err(|_| Malformed::Rule("its costs are unreadable"))?;
            read_encoded([costs >> 16, costs >> 8 & 255, costs & 255], (salt, digest))?
        }
        (_, [n, r, p, salt, digest]) => read_encoded(read_costs([n, r, p])?, (salt, digest))?,
    })
}

/// One digit for N and five each for r and p, the lowest first. The salt is text.
fn read_crypt(text: &str) -> Result<Reading, Malformed> {
    let number = |digits: &[u8]| {
        digits.iter().try_rfold(0, |high, &digit| Some(high << 6 | text::digit_value(digit)?))
    };
    let costs = [0..1, 1..6, 6..11].map(|place| text.as_bytes().get(place).and_then(number));
    let [Some(log_n), Some(r), Some(p)] = costs else {
        return Err(Malformed::Rule("its costs are unreadable"));
    };
    let (salt, digest) = text[11..].rsplit_once('$').unwrap_or((&text[11..], ""));
    let digest = text::decode(&text::CRYPT64, "digest", digest, CRYPT_DIGEST_BYTES);
    Ok(Reading::new(scrypt([log_n, r, p], CRYPT_DIGEST_BYTES), salt, digest))
}

fn read_encoded(costs: [u32; 3], (salt, digest): (&str, &str)) -> Result<Reading, Malformed> {
    let (salt, AnyLength { bytes, digest }) =
        (text::decode_base64("salt", salt)?, AnyLength::of_phc(digest)?);
    Ok(Reading::new(scrypt(costs, bytes.into()), salt, digest))
}

/// N, r and p in decimal.
fn read_costs(costs: [&str; 3]) -> Result<[u32; 3], Malformed> {
    match costs.map(str::parse::<u32>) {
        [Ok(n), Ok(r), Ok(p)] if n.is_power_of_two() => Ok([n.ilog2(), r, p]),
        [Ok(_), Ok(_), Ok(_)] => Err(Malformed::Rule("N is not a power of two")),
        _ => Err(Malformed::Rule("N, r and p are not all numbers")),
    }
}

fn write(Hash { setting, digest, .. }: &Hash) -> String {
    let Parameters { log_n, r, p, .. } = Smix::of(setting.kdf).parameters;
    if digest.len() == CRYPT_DIGEST_BYTES && setting.salt.iter().all(|&byte| text::is_crypt64(byte))
    {
        let digits = |number: u32, count: usize| {
            text::CRYPT64.encode(&number.to_le_bytes())[..count].to_owned()
        };
        let costs = [digits(log_n, 1), digits(r, 5), digits(p, 5)].concat();
        format!(
            "{CRYPT}{costs}{}${}",
            String::from_utf8_lossy(&setting.salt),
            text::CRYPT64.encode(digest)
        )
    } else {
        let [salt, digest] = [&setting.salt[..], digest].map(|bytes| text::PHC64.encode(bytes));
        format!("{PHC}ln={log_n},r={r},p={p}${salt}${digest}")
    }
}

fn advice(kdf: Kdf) -> Option<Advice> {
    let Parameters { log_n, r, p, .. } = Smix::of(kdf).parameters;
    let work = f64::from(log_n).exp2() * f64::from(r) * f64::from(p);
    (work < f64::from(1 << 19))
        .then_some(Advice::LowCost("Use N = 131072, r = 8 and p = 1, or more."))
}
