//! Private keys. One PEM file may hold several, beside certificates.

pub mod openssh;
mod pbe;
pub mod pem;
pub mod pkcs12;
pub mod pkcs8;
pub mod putty;

use super::common::der::{self, Element, IDENTIFIER, INTEGER, SEQUENCE};
use super::common::{Fault, File, Reader, Secret, armor, is_quick};
use crate::Hash;
use crate::sources::Field;
use crate::sources::source::Bid;

const PRIVATE: &str = "PRIVATE KEY";
/// How the identifiers of RSA's standards begin.
const PKCS: [u8; 7] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1];

pub static ARMORED: Reader = Reader {
    bid: |input| Bid::Container.given(armor::has(input, PRIVATE) || armor::has(input, "PKCS12")),
    secrets: armored,
};

pub static BINARY: Reader = Reader {
    bid: |input| Bid::Container.given(form(&input.head).is_some()),
    secrets: |file| {
        let bytes = file.whole()?;
        match form(&bytes) {
            Some(Form::Store) => pkcs12::secret(&bytes).map(Vec::from_iter),
            Some(Form::Sealed) => Ok(vec![pkcs8::secret(&bytes)]),
            _ => Ok(Vec::new()),
        }
    },
};

enum Form {
    Store,
    Sealed,
    Plain,
}

fn form(head: &[u8]) -> Option<Form> {
    let within = der::within_sequence(head);
    match (within, der::within_sequence(within)) {
        ([INTEGER, 1, 3, SEQUENCE, ..], _) => Some(Form::Store),
        ([INTEGER, 1, 0 | 1, SEQUENCE | INTEGER | 4, ..], _) => Some(Form::Plain),
        (_, [IDENTIFIER, _, name @ ..])
            if matches!(name.strip_prefix(&PKCS), Some([5 | 12, ..])) =>
        {
            Some(Form::Sealed)
        }
        _ => None,
    }
}

fn armored(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let text = armor::text(file)?;
    let secret = |block: armor::Block<'_>| {
        let cipher = block.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("DEK-Info"));
        let bytes = block.bytes?;
        Ok(match (block.label, cipher) {
            (_, Some((_, cipher))) => Some(pem::hash(cipher, bytes).into()),
            ("OPENSSH PRIVATE KEY", _) => openssh::hash(bytes).transpose().map(Secret::from),
            ("ENCRYPTED PRIVATE KEY", _) => Some(pkcs8::secret(&bytes)),
            ("PKCS12", _) => pkcs12::secret(&bytes)?,
            (label, _) if label.contains("ENCRYPTED") => {
                return Err(Fault::lacking("a block of the kind", label));
            }
            // Without its headers an encrypted key must not pass for an open one.
            _ => Element::sound(&bytes).map(|_| None).ok_or(Fault::Damaged("key"))?,
        })
    };
    let blocks = armor::blocks(&text)
        .into_iter()
        .filter(|block| block.label.ends_with(PRIVATE) || block.label == "PKCS12");
    let mut secrets = Vec::from_iter(
        blocks.map(|block| secret(block).unwrap_or_else(|fault| Some(fault.into()))),
    );
    if secrets.len() == 1 {
        return Ok(Vec::from_iter(secrets.remove(0)));
    }
    let named = |(number, secret): (usize, Option<Secret>)| {
        secret
            .unwrap_or(Field::HasNone("the key is not encrypted").into())
            .named([format!("key {number}")])
    };
    Ok((1..).zip(secrets).map(named).collect())
}

/// Whether `plain` is a whole key, or a list of PKCS#12's bags.
fn is_key(plain: &[u8]) -> bool {
    let first = |element: Element<'_>| match element.all().ok()?[..] {
        [Element { tag: INTEGER, content: [0 | 1] }, _, ..] => Some(true),
        [bag @ Element { tag: SEQUENCE, .. }, ..] => Some(bag.content.get(2..)?.starts_with(&PKCS)),
        _ => None,
    };
    Element::sound(plain)
        .is_some_and(|element| element.tag == SEQUENCE && first(element) == Some(true))
}

fn unless_empty(hash: Hash) -> Secret {
    if is_quick(&hash) && hash.matches(b"") {
        Field::NeedsNone("its password is empty").into()
    } else {
        Secret::of(vec![hash])
    }
}
