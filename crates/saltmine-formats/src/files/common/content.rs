//! Makes a scheme and its hashes of a kind of [`Lock`].

use super::Fault;
use crate::kdf::aes_kdf::AesKdf;
use crate::kdf::bcrypt_pbkdf::BcryptPbkdf;
use crate::kdf::long_hash::LongHash;
use crate::kdf::pbkdf2::Pbkdf2;
use crate::kdf::rehash::Rehash;
use crate::{Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Verifier, text};
use saltmine_core::{Lock, Locked};
use std::io;
use std::sync::Arc;

/// What begins the text of a password that was planted in no file, to test or to time a device.
const PLANTED: &str = "$planted$";
/// What begins the text of a hash that no line can stand for.
pub const NO_LINE: &str = "$file$";

// What a line gives away.
pub const HOLDS_CONTENT: &str = "its line holds some of its encrypted content";
pub const HOLDS_KEY: &str = "its line holds the encrypted key itself";

/// Those of every such scheme.
pub const EXTRAS: Extras = Extras {
    new: planted_setting,
    claims: |scheme, text| {
        after_planted(scheme, text).is_some() || (Extras::NONE.claims)(scheme, text)
    },
    is_of_files: true,
    ..Extras::NONE
};

/// The exact test, by a lock.
#[derive(Debug)]
struct Content(Arc<Locked>);

impl Verifier for Content {
    fn opens(&self, password: &[u8], setting: &Setting) -> io::Result<bool> {
        let keys = match setting.kdf {
            Kdf::FirstBlock(first) => first.key(password, &setting.salt),
            _ => self.0.keys(password, setting),
        };
        self.0.lock.opens(password, &keys)
    }

    fn text(&self, setting: &Setting, _: &[u8]) -> String {
        let stand_in =
            || format!("{NO_LINE}{}", hex::encode(&setting.salt[..setting.salt.len().min(16)]));
        self.0.lock.line(setting).unwrap_or_else(stand_in)
    }

    fn identity(&self, _: &Setting, _: &[u8]) -> Vec<u8> {
        self.0.identity.clone()
    }
}

fn checked(
    scheme: &'static Scheme,
    setting: Setting,
    digest: &[u8],
    locked: Arc<Locked>,
) -> Result<Hash, Fault> {
    setting.check()?;
    Ok(Hash {
        verifier: Some(Arc::new(Content(locked))),
        ..Hash::of(scheme, setting, digest.into())
    })
}

/// The hash of a `lock` that takes the keys of some `settings`, of which there is at least one.
pub fn keyed(
    scheme: &'static Scheme,
    mut settings: Vec<Setting>,
    lock: impl Lock + 'static,
) -> Result<Hash, Fault> {
    let (first, locked) = (settings.remove(0), Locked::new(lock, settings));
    checked(scheme, Setting { lock: Some(locked.clone()), ..first }, &Locked::OPENED, locked)
}

/// That of a `lock` which is asked only about the guesses that give `digest`.
pub fn filtered(
    scheme: &'static Scheme,
    setting: Setting,
    digest: &[u8],
    lock: impl Lock + 'static,
) -> Result<Hash, Fault> {
    checked(scheme, setting, digest, Locked::new(lock, Vec::new()))
}

struct CheckValue(Vec<u8>, Option<String>);

impl Lock for CheckValue {
    fn opens(&self, _: &[u8], digest: &[u8]) -> io::Result<bool> {
        Ok(digest == self.0)
    }

    fn identity(&self) -> Vec<u8> {
        Vec::new()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        self.1.clone()
    }
}

/// That of a file which stores the `digest` of its password.
pub fn check_value(
    scheme: &'static Scheme,
    setting: Setting,
    digest: &[u8],
    line: Option<String>,
) -> Result<Hash, Fault> {
    filtered(scheme, setting, digest, CheckValue(digest.into(), line))
}

#[derive(Debug)]
struct Dispensable(Arc<dyn Verifier>);

impl Verifier for Dispensable {
    fn opens(&self, password: &[u8], setting: &Setting) -> io::Result<bool> {
        self.0.opens(password, setting)
    }

    fn is_dispensable(&self) -> bool {
        true
    }

    fn text(&self, setting: &Setting, digest: &[u8]) -> String {
        self.0.text(setting, digest)
    }

    fn identity(&self, setting: &Setting, digest: &[u8]) -> Vec<u8> {
        self.0.identity(setting, digest)
    }
}

/// `hashes` as ways into one file, of which any one is enough.
pub fn any_one_of(hashes: Vec<Hash>) -> Vec<Hash> {
    let wrapped = |verifier| Arc::new(Dispensable(verifier)) as Arc<dyn Verifier>;
    hashes.into_iter().map(|hash| Hash { verifier: hash.verifier.map(wrapped), ..hash }).collect()
}

/// The one number that sets the cost of `kdf`.
fn cost_of(kdf: &mut Kdf) -> Option<&mut u32> {
    match kdf {
        Kdf::Rehash(Rehash { rounds, .. }) | Kdf::AesKdf(AesKdf { rounds }) => Some(rounds),
        Kdf::Pbkdf2(Pbkdf2 { rounds, .. }) | Kdf::BcryptPbkdf(BcryptPbkdf { rounds, .. }) => {
            Some(rounds)
        }
        Kdf::LongHash(
            LongHash::SevenZip(cost) | LongHash::Rar3(cost) | LongHash::OpenPgp { bytes: cost, .. },
        ) => Some(cost),
        _ => None,
    }
}

/// The setting of the scheme's vector, with another cost and salt.
fn planted_setting(scheme: &Scheme, cost: u32, random: [u8; 16]) -> Setting {
    let mut setting = (scheme.read)(scheme, scheme.vector.hash).expect("a sound vector").setting;
    cost_of(&mut setting.kdf).into_iter().for_each(|own| *own = cost);
    setting.salt.iter_mut().zip(random).for_each(|(byte, random)| *byte = random);
    setting
}

fn after_planted<'a>(scheme: &Scheme, text: &'a str) -> Option<&'a str> {
    text.strip_prefix(PLANTED)?.strip_prefix(scheme.name)?.strip_prefix('$')
}

/// Reads a planted password's text, or else a peer's line by `read_line`.
pub fn read(
    scheme: &Scheme,
    text: &str,
    read_line: fn(&str) -> Result<Hash, Fault>,
) -> Result<Reading, Malformed> {
    let Some(planted) = after_planted(scheme, text) else {
        scheme.after_prefix(text)?;
        return Ok(read_line(text)?.into());
    };
    let [cost, salt, digest] = text::fields(planted, '$');
    let (cost, salt) = (text::iterations(cost)?, text::decode_hex("salt", salt)?);
    let setting =
        planted_setting(scheme, cost, std::array::from_fn(|i| *salt.get(i).unwrap_or(&0)));
    let digest = text::AnyLength::new(text::decode_hex("digest", digest)?, 8, 8)?.digest;
    Ok(Reading { setting, digest, verifier: None, warning: None })
}

pub fn write(Hash { scheme, setting, digest, verifier }: &Hash) -> String {
    if let Some(verifier) = verifier {
        return verifier.text(setting, digest);
    }
    let (cost, salt) = (cost_of(&mut { setting.kdf }).map_or(0, |cost| *cost), &setting.salt);
    format!(
        "{PLANTED}{scheme}${cost}${}${}",
        hex::encode(&salt[..salt.len().min(16)]),
        hex::encode(digest)
    )
}
