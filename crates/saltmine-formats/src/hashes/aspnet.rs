//! ASP.NET Identity: a version, and PBKDF2's salt and key, in one piece of base 64.

use super::product::EXTRAS;
use crate::kdf::digest::Function::{self, Sha1, Sha256, Sha512};
use crate::kdf::pbkdf2::Pbkdf2;
use crate::text::AnyLength;
use crate::{Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Vector, text};
use data_encoding::BASE64;

/// In the order of their numbers.
const FUNCTIONS: [Function; 3] = [Sha1, Sha256, Sha512];
const SECOND: Pbkdf2 = Pbkdf2::new(Sha1, 1000, 32);

pub static IDENTITY: Scheme = Scheme {
    name: "aspnet-identity",
    summary: "ASP.NET Identity 2 and 3",
    prefixes: &["AQAAAA"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Sha256, 10_000, 32)),
    read,
    write,
    advice: |kdf| {
        (Pbkdf2::of(kdf).rounds < 100_000)
            .then_some(Advice::LowCost("Use version 3, with `IterationCount` at 210,000 or more."))
    },
    vector: Vector {
        source: "Python's hashlib",
        password: "password",
        hash: "AQAAAAEAACcQAAAAEFTzZISKUXLQBnUDI2AR14quADyQup/oSiD+JEiWPGWvtitnfN1umK729cPMSNfBWg==",
    },
    extras: Extras {
        costs: Some(CostScale { range: 10..=u32::MAX, usual: 10_000 }),
        new: super::pbkdf2::new,
        claims: |_, hash| match hash.as_bytes() {
            [b'A', b'A'..=b'P', .., b'=', b'='] if hash.len() == 68 => true,
            _ => hash.starts_with("AQAAAA") && hash.len() >= 60,
        },
        ..EXTRAS
    },
};

fn read(_: &Scheme, hash: &str) -> Result<Reading, Malformed> {
    match &text::decode_base64("hash", hash)?[..] {
        [0, rest @ ..] if rest.len() == 48 => {
            Ok(Reading::new(SECOND, &rest[..16], Ok(rest[16..].into())))
        }
        [1, rest @ ..] if rest.len() > 12 => {
            let [function, rounds, salt_bytes] =
                [0, 1, 2].map(|i| u32::from_be_bytes(rest.as_chunks().0[i]));
            let function = FUNCTIONS
                .get(function as usize)
                .ok_or(Malformed::Rule("its function is not known"))?;
            let (salt, key) = rest[12..]
                .split_at_checked(salt_bytes as usize)
                .ok_or(Malformed::Lacks("digest"))?;
            let AnyLength { bytes, digest } = AnyLength::new(key.into(), 16, 32)?;
            Ok(Reading::new(Pbkdf2::new(*function, rounds, bytes), salt, digest))
        }
        _ => Err(Malformed::Version("2 or 3")),
    }
}

fn write(Hash { setting, digest, .. }: &Hash) -> String {
    let own @ Pbkdf2 { function, rounds, .. } = Pbkdf2::of(setting.kdf);
    let number = FUNCTIONS.iter().position(|&known| known == function).unwrap_or(0);
    let header = match own == SECOND && setting.salt.len() == 16 {
        true => vec![0],
        false => [
            &[1],
            [number as u32, rounds, setting.salt.len() as u32].map(u32::to_be_bytes).as_flattened(),
        ]
        .concat(),
    };
    BASE64.encode(&[&header[..], &setting.salt, digest].concat())
}
