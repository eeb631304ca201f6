//! SCRAM as Dovecot, MongoDB and passlib store it.

use super::SASLPREP;
use crate::hashes::pbkdf2::new;
use crate::hashes::product::{EXTRAS, TAGGED, after_any_tag};
use crate::kdf::digest::Function;
use crate::kdf::pbkdf2::{Output, Pbkdf2};
use crate::kdf::prehashed::{Prehashed, SALT_BYTES};
use crate::{
    Advice, CostScale, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};
use data_encoding::BASE64;

const fn costs(usual: u32) -> Option<CostScale> {
    Some(CostScale { range: 10..=u32::MAX, usual })
}

fn advice(kdf: Kdf) -> Option<Advice> {
    (Pbkdf2::of(kdf).rounds < 100_000).then_some(Advice::LowCost("Use 100,000 iterations or more."))
}

/// Dovecot hashes a password as it is typed.
pub static DOVECOT: Scheme = Scheme {
    name: "dovecot-scram",
    summary: "Dovecot's SCRAM-SHA-1 and SCRAM-SHA-256",
    prefixes: &["{SCRAM-SHA-1}", "{SCRAM-SHA-256}"],
    kdf: Kdf::Pbkdf2(Pbkdf2 { function: Function::Sha1, rounds: 4096, output: Output::ScramKeys }),
    read: |scheme, hash| {
        let is_first = text::after_tag(hash, &scheme.prefixes[..1]).is_some();
        let function = if is_first { Function::Sha1 } else { Function::Sha256 };
        let [rounds, salt, stored, server] = text::fields(after_any_tag(scheme, hash), ',');
        let key = |text| text::exactly("key", text::decode_base64("key", text)?, function.bytes());
        let digest = key(stored).and_then(|stored| Ok([stored, key(server)?].concat()));
        let kdf = Pbkdf2 { function, rounds: text::iterations(rounds)?, output: Output::ScramKeys };
        Ok(Reading::new(kdf, text::decode_base64("salt", salt)?, digest))
    },
    write: |Hash { scheme, setting, digest, .. }| {
        let (Pbkdf2 { function, rounds, .. }, (stored, server)) =
            (Pbkdf2::of(setting.kdf), digest.split_at(digest.len() / 2));
        let [salt, stored, server] = [&setting.salt, stored, server].map(|b| BASE64.encode(b));
        format!(
            "{}{rounds},{salt},{stored},{server}",
            scheme.prefixes[usize::from(function != Function::Sha1)]
        )
    },
    advice,
    vector: Vector {
        source: "doveadm 2.3.19",
        password: "123456",
        hash: "{SCRAM-SHA-1}4096,xDBvRQXdz9clICMzRfbDAQ==,TFJD7EBl5lgTBbYAieEfQFNOl/w=,bQf8Zj5F2aVnwbFQdG/QjI2ZQTo=",
    },
    extras: Extras { costs: costs(4096), new, ..TAGGED },
};

/// Its text is hashcat's, with the server key. MongoDB's SCRAM-SHA-256 is PostgreSQL's.
pub static MONGODB: Scheme = Scheme {
    name: "mongodb-scram-sha1",
    summary: "MongoDB",
    prefixes: &["$mongodb-scram$*0*"],
    kdf: Kdf::Prehashed(Prehashed::MongoDb(10_000)),
    read: |scheme, hash| {
        let [name, rounds, salt, key] = text::fields(scheme.after_prefix(hash)?, '*');
        let salt =
            [text::decode(&BASE64, "salt", salt, SALT_BYTES)?, text::decode_base64("name", name)?];
        let key = text::decode(&BASE64, "server key", key, 20);
        Ok(Reading::new(Prehashed::MongoDb(text::iterations(rounds)?), salt.concat(), key))
    },
    write: |Hash { scheme, setting, digest, .. }| {
        let ((salt, name), rounds) = (
            setting.salt.split_at(SALT_BYTES),
            Pbkdf2::of(Prehashed::of(setting.kdf).slow()).rounds,
        );
        let [name, salt, key] = [name, salt, digest].map(|bytes| BASE64.encode(bytes));
        format!("{}{name}*{rounds}*{salt}*{key}", scheme.prefixes[0])
    },
    advice: |_| {
        Some(Advice::Imposed(
            "its cost is low",
            "Keep only SCRAM-SHA-256, and raise `scramSHA256IterationCount`.",
        ))
    },
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$mongodb-scram$*0*dXNlcg==*10000*4p+f1tKpK18hQqrVr0UGOw==*Jv9lrpUQ2bVg2ZkXvRm2rppsqNw=",
    },
    extras: Extras {
        aliases: &["24100"],
        costs: costs(10_000),
        new: |_, rounds, random| {
            Setting::new(
                Prehashed::MongoDb(rounds),
                [&random[..], &text::random_digits(&random[..4])].concat(),
            )
        },
        ..EXTRAS
    },
};

/// It keeps the salted password itself, under several functions. SHA-1 is always one, and the quickest.
pub static PASSLIB: Scheme = Scheme {
    name: "passlib-scram",
    summary: "passlib",
    prefixes: &["$scram$"],
    kdf: Kdf::Pbkdf2(Pbkdf2::new(Function::Sha1, 6400, 20)),
    read: |scheme, hash| {
        let [rounds, salt, keys] = text::fields(scheme.after_prefix(hash)?, '$');
        let decode = |field, text: &str| text::decode_base64(field, &text.replace('.', "+"));
        let key = keys
            .split(',')
            .find_map(|key| key.strip_prefix("sha-1="))
            .ok_or(Malformed::Lacks("key of SHA-1"));
        let key = key.and_then(|key| text::exactly("key", decode("key", key)?, 20));
        Ok(Reading::new(
            Pbkdf2::new(Function::Sha1, text::iterations(rounds)?, 20),
            decode("salt", salt)?,
            key,
        ))
    },
    write: |Hash { setting, digest, .. }| {
        let [salt, key] =
            [&setting.salt[..], digest].map(|b| text::PHC64.encode(b).replace('+', "."));
        format!("$scram${}${salt}$sha-1={key}", Pbkdf2::of(setting.kdf).rounds)
    },
    advice,
    vector: Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "$scram$101$917LWYsxZuw9pzSG$sha-1=hgZb17LED2O6TDmItNr.L/v2Kq4,sha-256=pFR8s0SRZlu5W2rvSxQCQRZuqp8BmisZMPJwRZtfSzo,sha-512=EHiICMPt2Qrac.7sL.epJMl2kXX/h.p9dPezke.A/aLU2ky09A7hQ6/m.guC3AYaDiWlXcN3XOjZ5o.8F7gf9A",
    },
    extras: Extras { costs: costs(6400), new, encoder: &SASLPREP, ..EXTRAS },
};
