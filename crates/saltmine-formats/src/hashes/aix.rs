//! AIX's PBKDF2, and its copy of md5crypt.

use super::md5crypt::MD5CRYPT;
use super::product::{EXTRAS, after_any_tag};
use crate::kdf::crypt::{Crypt, Kind, MD5_ROUNDS};
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2};
use crate::sources::System;
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};

const COSTS: CostScale = CostScale { range: 4..=31, usual: 6 };
const AIX: Extras = Extras {
    claims: |scheme, hash| {
        text::after_tag(hash, scheme.prefixes).is_some_and(|rest| rest.contains('$'))
    },
    implies: Some(System::Aix),
    ..EXTRAS
};

pub static SMD5: Scheme = Scheme {
    name: "aix-smd5",
    summary: "AIX",
    prefixes: &["{smd5}"],
    kdf: Kdf::Crypt(Crypt { kind: Kind::Aix, rounds: MD5_ROUNDS }),
    read: MD5CRYPT.read,
    write: MD5CRYPT.write,
    advice: MD5CRYPT.advice,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "{smd5}17800721$WkGka7tXcrfpUQS6WOQyw/",
    },
    extras: Extras { aliases: &["6300"], ..AIX },
};
pub static SSHA1: Scheme = ssha(
    "aix-ssha1",
    &["{ssha1}"],
    &["6700"],
    Function::Sha1,
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "{ssha1}06$5586485655847243$V5f1Ff1y4dr7AWeVSSdv6N52..Y",
    },
);
pub static SSHA256: Scheme = ssha(
    "aix-ssha256",
    &["{ssha256}"],
    &["6400"],
    Function::Sha256,
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "{ssha256}06$2715084824104660$1s/s4RZWEcvZ5VuWPXWGUfwSoG07eVSVce8F6ANJ.g4",
    },
);
pub static SSHA512: Scheme = ssha(
    "aix-ssha512",
    &["{ssha512}"],
    &["6500"],
    Function::Sha512,
    Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "{ssha512}06$4653718755856803$O04nVHL7iU9Jguy/B3Yow.veBM52irn.038Y/Ln6AMy/BG8wbU6ozSP8/W9KDZPUbhdsbl1lf8px.vKJS1S/..",
    },
);

const fn ssha(
    name: &'static str,
    prefixes: &'static [&str],
    aliases: &'static [&str],
    function: Function,
    vector: Vector,
) -> Scheme {
    let extras = Extras {
        aliases,
        costs: Some(COSTS),
        new: |scheme, cost, random| {
            Setting::new(
                Pbkdf2 { rounds: 1 << cost, ..Pbkdf2::of(scheme.kdf) },
                text::random_digits(&random),
            )
        },
        ..AIX
    };
    let kdf = Kdf::Pbkdf2(Pbkdf2 { function, rounds: 1 << COSTS.usual, output: Output::Aix });
    let advice = |kdf| {
        let mend = "Use ssha512, with `lpa_options = algorithm=sha512,cost_num=18` in /etc/security/pwdalg.cfg.";
        (Pbkdf2::of(kdf).rounds < 1 << 17).then_some(Advice::Imposed("its cost is low", mend))
    };
    Scheme { name, summary: "AIX", prefixes, kdf, read, write, advice, vector, extras }
}

/// Each three bytes change ends. The last digits are cut short, which loses some bits.
fn turned(bytes: &[u8]) -> Vec<u8> {
    bytes
        .chunks(3)
        .flat_map(|three| [2, 1, 0].map(|i| three.get(i).copied().unwrap_or(0)))
        .collect()
}

fn read(scheme: &Scheme, hash: &str) -> Result<Reading, Malformed> {
    let ([cost, salt, digest], usual) =
        (text::fields(after_any_tag(scheme, hash), '$'), Pbkdf2::of(scheme.kdf));
    let cost = cost.parse().ok().filter(|cost| COSTS.range.contains(cost));
    let cost: u32 = cost.ok_or(Malformed::OutOfRange { cost: "the cost", least: 4, most: 31 })?;
    let (bytes, found) = (usual.function.bytes(), digest.chars().count());
    let expected = text::CRYPT64.encode_len(bytes);
    let digest = match found == expected {
        true => text::decode(
            &text::CRYPT64,
            "digest",
            &format!("{digest:.<width$}", width = expected.next_multiple_of(4)),
            bytes.next_multiple_of(3),
        ),
        false => Err(Malformed::Length { field: "digest", found, expected, unit: "characters" }),
    };
    let digest = digest.map(|digest| usual.finish(&turned(&digest)[..bytes], b""));
    Ok(Reading::new(Pbkdf2 { rounds: 1 << cost, ..usual }, salt, digest))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    let (cost, salt) =
        (Pbkdf2::of(setting.kdf).rounds.ilog2(), String::from_utf8_lossy(&setting.salt));
    let digits = &text::CRYPT64.encode(&turned(digest))[..text::CRYPT64.encode_len(digest.len())];
    format!("{}{cost:02}${salt}${digits}", scheme.prefixes[0])
}
