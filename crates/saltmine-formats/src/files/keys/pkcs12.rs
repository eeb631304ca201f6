//! PKCS#12. Its MAC is usually the cheapest test. Its key may have another password than that.

use super::pbe::{self, Diversified, ENCODER, MAC, Sealed, terminated};
use super::{pkcs8, unless_empty};
use crate::files::common::der::{DAMAGED, Element};
use crate::files::common::{Fault, Line, Secret, content, is_quick};
use crate::kdf::digest::Function::{self, *};
use crate::kdf::rehash::Rehash;
use crate::sources::Field;
use crate::{CostScale, Extras, Hash, Kdf, Scheme, Setting, Vector};
use saltmine_core::Lock;
use std::borrow::Cow;
use std::io;

const DATA: &str = "1.2.840.113549.1.7.1";
const ENCRYPTED_DATA: &str = "1.2.840.113549.1.7.6";
const SHROUDED_KEY: &str = "1.2.840.113549.1.12.10.1.2";
const PBMAC1: &str = "1.2.840.113549.1.5.14";
/// Each one's identifier, and its number in a line.
const FUNCTIONS: [(Function, &str, u16); 6] = [
    (Sha1, "1.3.14.3.2.26", 1),
    (Md5, "1.2.840.113549.2.5", 5),
    (Sha224, "2.16.840.1.101.3.4.2.4", 224),
    (Sha256, "2.16.840.1.101.3.4.2.1", 256),
    (Sha384, "2.16.840.1.101.3.4.2.2", 384),
    (Sha512, "2.16.840.1.101.3.4.2.3", 512),
];

pub static PKCS12: Scheme = Scheme {
    name: "pkcs12",
    summary: "key stores in PKCS#12 (.p12, .pfx)",
    prefixes: &["$pfxng$"],
    kdf: Kdf::Rehash(Rehash { function: Sha1, rounds: 2047, is_counted: false }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "John the Ripper's test suite",
        password: "abcdefghijklmnopqrstuvwxyz12345",
        hash: include_str!("../vectors/pkcs12.txt"),
    },
    extras: Extras {
        aliases: &["pfx"],
        costs: Some(CostScale { range: 1..=u32::MAX, usual: 2047 }),
        encoder: &ENCODER,
        line_holds: content::HOLDS_KEY,
        ..content::EXTRAS
    },
};

struct Mac {
    /// There is none where PBKDF2 gives the key (RFC 9579).
    derivation: Option<Diversified>,
    function: Function,
    content: Vec<u8>,
    mac: Vec<u8>,
}

impl Mac {
    fn into_hash(self, setting: Setting) -> Result<Hash, Fault> {
        if self.mac.len() == self.function.bytes() {
            content::keyed(&PKCS12, vec![setting], self)
        } else {
            Err(Fault::Damaged("MAC"))
        }
    }

    fn is_met(&self, key: &[u8]) -> bool {
        self.function.hmac(key, &self.content) == self.mac
    }
}

impl Lock for Mac {
    fn input<'a>(&self, password: &'a [u8], _: &'a [u8]) -> Cow<'a, [u8]> {
        self.derivation
            .as_ref()
            .map_or(password.into(), |own| own.input(&terminated(password), &[]).into())
    }

    fn opens(&self, password: &[u8], key: &[u8]) -> io::Result<bool> {
        // Some writers leave the zero off an empty password.
        let is_bare = |own: &Diversified| password.is_empty() && self.is_met(&own.first(MAC, &[]));
        Ok(self.is_met(key) || self.derivation.as_ref().is_some_and(is_bare))
    }

    fn identity(&self) -> Vec<u8> {
        self.mac.clone()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        let Diversified { function, iterations, salt } = self.derivation.as_ref()?;
        let (.., number) = FUNCTIONS.iter().find(|(own, ..)| own == function && *own != Md5)?;
        let [digits, content, mac] = [salt, &self.content, &self.mac].map(hex::encode);
        Some(format!(
            "$pfxng${number}${}${iterations}${}${digits}${content}${mac}",
            function.bytes(),
            salt.len()
        ))
    }
}

fn diversified(own: Diversified, content: Vec<u8>, mac: Vec<u8>) -> Result<Hash, Fault> {
    let setting = own.setting(MAC);
    Mac { function: own.function, derivation: Some(own), content, mac }.into_hash(setting)
}

fn of_mac(data: Element<'_>, content: Vec<u8>) -> Result<Hash, Fault> {
    let ([digest, salt], iterations) = data.split()?;
    let ([algorithm, mac], _) = digest.split()?;
    let ((name, parameters), mac) = (algorithm.algorithm()?, mac.octets()?);
    if name == PBMAC1 {
        let ([kdf, hmac], _) = parameters?.split()?;
        return Mac { derivation: None, function: pbe::hmac(hmac)?, content, mac }
            .into_hash(pbe::setting(kdf, 0)?.0);
    }
    let (function, ..) = FUNCTIONS
        .iter()
        .find(|(_, own, _)| *own == name)
        .ok_or_else(|| Fault::lacking("the MAC", &name))?;
    let iterations = iterations.first().map_or(Ok(1), |count| count.number())?;
    diversified(Diversified::new(*function, iterations, salt.octets()?)?, content, mac)
}

/// The type of a `ContentInfo` or of a bag, and its value.
fn typed(element: Element<'_>) -> Result<(String, Element<'_>), Fault> {
    let ([name, tagged], _) = element.split()?;
    Ok((name.identifier()?, tagged.split::<1>()?.0[0]))
}

/// The first encrypted key in `content`, and the first other encrypted part.
fn parts(content: &[u8]) -> Result<[Option<Sealed>; 2], Fault> {
    let (mut key, mut other) = (None, None);
    for part in Element::sound(content).ok_or(DAMAGED)?.all()? {
        let (name, value) = typed(part)?;
        if name == ENCRYPTED_DATA && other.is_none() {
            let ([_, algorithm, data], _) = value.split::<2>()?.0[1].split()?;
            other = Some(Sealed::of(algorithm, data)?);
        } else if name == DATA && key.is_none() {
            let bags = value.octets()?;
            let bags = Element::sound(&bags)
                .ok_or(DAMAGED)?
                .all()?
                .into_iter()
                .map(typed)
                .collect::<Result<Vec<_>, _>>()?;
            key = bags
                .iter()
                .find(|(name, _)| name == SHROUDED_KEY)
                .map(|&(_, key)| pkcs8::sealed(key))
                .transpose()?;
        }
    }
    Ok([key, other])
}

/// There is none for a store that has neither a MAC nor anything encrypted.
pub(super) fn secret(bytes: &[u8]) -> Result<Option<Secret>, Fault> {
    let ([_, safe], mac) = Element::first(bytes)?.split()?;
    let content = match typed(safe)? {
        (name, value) if name == DATA => value.octets()?,
        _ => return Err(Fault::Lacking("a signature in place of a MAC".into())),
    };
    // A MAC over damaged content would match no password.
    let sealed = match parts(&content) {
        Err(Fault::Lacking(_)) if !mac.is_empty() => None,
        parts => parts?
            .into_iter()
            .flatten()
            .next()
            .map(|sealed| sealed.into_hash(&PKCS12))
            .transpose()?,
    };
    let mac = match mac.first().map(|&mac| of_mac(mac, content)).transpose() {
        Err(Fault::Lacking(_)) if sealed.is_some() => None,
        mac => mac?,
    };
    Ok(match (mac, sealed) {
        (Some(mac), _) if is_quick(&mac) && mac.matches(b"") => {
            Some(Field::NeedsNone("its password is empty").into())
        }
        (Some(mac), sealed) => {
            Some(Secret::of(content::any_one_of([mac].into_iter().chain(sealed).collect())))
        }
        (None, sealed) => sealed.map(unless_empty),
    })
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '$');
    let (number, _, iterations): (u16, _, _) = (line.number()?, line.text()?, line.number()?);
    let (function, ..) = FUNCTIONS
        .iter()
        .find(|(.., own)| *own == number)
        .ok_or_else(|| Fault::lacking("the MAC", number))?;
    diversified(Diversified::new(*function, iterations, line.sized()?)?, line.hex()?, line.hex()?)
}
