//! Adds a scheme from outside: `$twice$salt$hex`, SHA-256 twice over the salt and the password.

use saltmine_engine::candidates::Mask;
use saltmine_engine::schemes::kdf::custom::{Construction, Custom};
use saltmine_engine::schemes::{Advice, Cost, Extras, Hash, Kdf, Reading, Scheme, Vector, text};
use saltmine_engine::{Attack, Setup, Store, run};
use sha2::{Digest, Sha256};

// No kernel computes this, so every core runs it as it stands.
static SHA256_TWICE: Construction = Construction {
    name: "sha256(sha256(salt.password))",
    cost: Cost::of_time(300e-9),
    derive: |password, salt| Sha256::digest(Sha256::digest([salt, password].concat())).to_vec(),
};

static TWICE: Scheme = Scheme {
    name: "twice",
    summary: "an application's own",
    prefixes: &["$twice$"],
    kdf: Kdf::Custom(Custom(&SHA256_TWICE)),
    read: |scheme, hash| {
        let (salt, digest) = text::field(scheme.after_prefix(hash)?);
        Ok(Reading::new(scheme.kdf, salt, text::exact_hex("digest", digest, 32)))
    },
    write: |Hash { setting, digest, .. }| {
        format!("$twice${}${}", String::from_utf8_lossy(&setting.salt), hex::encode(digest))
    },
    advice: |_| Some(Advice::Outdated("it is far too fast")),
    vector: Vector {
        source: "OpenSSL 3.0",
        password: "pin2741",
        hash: "$twice$pepper$338487e8cb8352b84a6281e67fd5921ac44a864c302022767b866a435efd6583",
    },
    extras: Extras::NONE,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hashes = [Hash::parse_as(&TWICE, TWICE.vector.hash)?.0];
    let attack = Attack::new(std::sync::Arc::new("pin?d?d?d?d".parse::<Mask>()?), "a PIN");
    let outcome = run(&hashes, &attack, &Setup::default(), &mut Store::in_memory()?, |_| {})?;
    let found = outcome.targets[0].recovery().map(|found| &found.password[..]);
    assert_eq!(found, Some(TWICE.vector.password.as_bytes()));
    Ok(())
}
