//! PBKDF2 as a password hash. Each first prefix is passlib's, and each last hashcat's.

mod products;
mod spelling;

pub use spelling::is_size;

use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::{Advice, CostScale, Extras, Kdf, Scheme, Setting, Vector};
use spelling::{read, twin, write};

const COSTS: CostScale = CostScale { range: 10..=u32::MAX, usual: 1000 };
const EXTRAS: Extras = Extras { costs: Some(COSTS), new, twin, ..Extras::NONE };

pub static PBKDF2_SHA1: Scheme = Scheme {
    name: "pbkdf2-sha1",
    summary: "Dovecot, Spring, older Django, passlib and Werkzeug",
    prefixes: &[
        "$pbkdf2$",
        "$pbkdf2-sha1$",
        "{PBKDF2}",
        "{pbkdf2}",
        "{PBKDF2-SHA1}",
        "pbkdf2_sha1$",
        "pbkdf2:sha1:",
        "$p5k2$",
        "sha1:",
    ],
    kdf: usual(Function::Sha1),
    read,
    write,
    advice: |kdf| below(650_000, kdf, "Use 1,300,000 iterations or more, or Argon2id."),
    vector: Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "$pbkdf2$1$6z1HiNHa2/s/ZywFAABgbA$G2ZY4xlZI7CyfTogOaRbTstD7JM",
    },
    extras: Extras { aliases: &["12000", "20400", "pbkdf2-hmac-sha1"], ..EXTRAS },
};

pub static PBKDF2_SHA256: Scheme = Scheme {
    name: "pbkdf2-sha256",
    summary: "Django, Keycloak, Grafana, Gitea, Spring, 389-ds, Cisco type 8",
    prefixes: &[
        "$pbkdf2-sha256$",
        "{PBKDF2-SHA256}",
        "pbkdf2_sha256$",
        "pbkdf2:sha256:",
        "$8$",
        "{PBKDF2_SHA256}",
        "{pbkdf2@SpringSecurity_v5_8}",
        "sha256:",
    ],
    kdf: usual(Function::Sha256),
    read,
    write,
    advice: |kdf| below(300_000, kdf, "Use 600,000 iterations or more, or Argon2id."),
    vector: Vector {
        source: "OpenSSL 3.0.19",
        password: "Summer2019!",
        hash: "sha256:999:cGVwcGVyY29ybg==:ZIZArKBbgAdXDok/m4dh48fB7jvc8gpd",
    },
    extras: Extras {
        aliases: &["10900", "10901", "9200", "10000", "20300", "pbkdf2-hmac-sha256", "django"],
        ..EXTRAS
    },
};

pub static PBKDF2_SHA512: Scheme = Scheme {
    name: "pbkdf2-sha512",
    summary: "macOS, Keycloak, 389-ds, Cisco ASA, GRUB",
    prefixes: &[
        "$pbkdf2-sha512$",
        "{PBKDF2-SHA512}",
        "pbkdf2_sha512$",
        "pbkdf2:sha512:",
        "grub.pbkdf2.sha512.",
        "$ml$",
        "$sha512$",
        "sha512:",
    ],
    kdf: usual(Function::Sha512),
    read,
    write,
    advice: |kdf| below(105_000, kdf, "Use 210,000 iterations or more, or Argon2id."),
    vector: Vector {
        source: "OpenSSL 3.0.19",
        password: "Summer2019!",
        hash: "sha512:999:cGVwcGVyY29ybg==:1UBhXC+5Fjv6vyvUrngGdg==",
    },
    extras: Extras { aliases: &["12100", "7100", "7200", "20200", "pbkdf2-hmac-sha512"], ..EXTRAS },
};

/// The scheme of a `function` that [has kernels](Pbkdf2::has_kernels).
pub fn scheme_of(function: Function) -> &'static Scheme {
    match function {
        Function::Sha1 => &PBKDF2_SHA1,
        Function::Sha256 => &PBKDF2_SHA256,
        _ => &PBKDF2_SHA512,
    }
}

const fn usual(function: Function) -> Kdf {
    Kdf::Pbkdf2(Pbkdf2::new(function, COSTS.usual, function.bytes() as u16))
}

/// For any scheme whose cost is its iterations.
pub fn new(scheme: &Scheme, rounds: u32, random: [u8; 16]) -> Setting {
    Setting::new(Pbkdf2 { rounds, ..Pbkdf2::of(scheme.kdf) }, random)
}

/// `least` is far below what OWASP advises, which `mend` gives.
fn below(least: u32, kdf: Kdf, mend: &'static str) -> Option<Advice> {
    (Pbkdf2::of(kdf).rounds < least).then_some(Advice::LowCost(mend))
}
