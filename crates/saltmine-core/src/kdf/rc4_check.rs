//! The check values that documents encrypt by RC4: PDF's revisions 2 to 4 (ISO 32000-1, 7.6.3), and
//! Office's before 2007 (MS-OFFCRYPTO, 2.3.5 and 2.3.6).

use super::digest::{Function, utf16};
use crate::cipher::rc4;
use crate::{Cost, Derivation, Kdf, Malformed, characters};
use std::ops::RangeInclusive;

/// What fills a PDF's password up to 32 bytes.
pub const PDF_PADDING: [u8; 32] =
    *b"\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\
    \x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a";
/// The bytes of the digest, and of the known text that a PDF encrypts for it.
pub const BYTES: usize = 16;

/// Whose check it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Document {
    /// The salt is the known text, and then what is hashed after the password, which begins with
    /// the owner's entry. The digest is the user's entry.
    Pdf {
        /// Whether it hashes 50 times more and encrypts 19 times more, as revisions 3 and 4 do.
        repeats: bool,
        /// Whether the password is the owner's, which decrypts the owner's entry to the user's password.
        is_owners: bool,
    },
    /// Office 97's. The salt's second half is the encrypted verifier, and the digest its encrypted MD5.
    OfficeMd5,
    /// The same by CryptoAPI, with SHA-1.
    OfficeSha1,
}

/// A check, and its key's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rc4Check {
    /// The check.
    pub document: Document,
    /// From 5 to 16.
    pub key_bytes: u8,
}

/// `password` as PDF hashes it.
pub fn pdf_padded(password: &[u8]) -> impl Iterator<Item = u8> {
    password.iter().chain(&PDF_PADDING).take(PDF_PADDING.len()).copied()
}

impl Rc4Check {
    /// The bytes of the key as RC4 takes it. CryptoAPI pads the shortest with zeros.
    pub fn padded_key_bytes(self) -> usize {
        match (self.document, self.key_bytes) {
            (Document::OfficeSha1, 5) => 16,
            (_, bytes) => bytes.into(),
        }
    }

    /// `text` under the key that a PDF derives from `message`.
    fn pdf_encrypted(self, repeats: bool, message: &[u8], text: &[u8]) -> Vec<u8> {
        let key_of =
            |message: &[u8]| Function::Md5.digest(message)[..self.key_bytes.into()].to_vec();
        let key = (0..50).filter(|_| repeats).fold(key_of(message), |key, _| key_of(&key));
        (0..if repeats { 20 } else { 1 }).fold(text.into(), |text, pass: u8| {
            rc4::applied(&Vec::from_iter(key.iter().map(|byte| byte ^ pass)), &text)
        })
    }

    fn office(self, function: Function, first: &[u8], verifier: &[u8]) -> Vec<u8> {
        let mut key = function.digest(&[first, &[0; 4]].concat())[..self.key_bytes.into()].to_vec();
        key.resize(self.padded_key_bytes(), 0);
        let digest = function.digest(&rc4::applied(&key, verifier));
        rc4::applied(&key, &[verifier, &digest[..BYTES]].concat()).split_off(BYTES)
    }
}

impl Derivation for Rc4Check {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let ((first, rest), wide) = (salt.split_at(BYTES), || utf16(&characters(password)));
        match self.document {
            Document::Pdf { repeats, is_owners } => {
                let mut padded = Vec::from_iter(pdf_padded(password));
                if is_owners {
                    padded = self.pdf_encrypted(repeats, &padded, &rest[..PDF_PADDING.len()]);
                }
                self.pdf_encrypted(repeats, &[&padded, rest].concat(), first)
            }
            Document::OfficeMd5 => {
                let unit = [&Function::Md5.digest(&wide())[..5], first].concat();
                self.office(Function::Md5, &Function::Md5.digest(&unit.repeat(16))[..5], rest)
            }
            Document::OfficeSha1 => self.office(
                Function::Sha1,
                &Function::Sha1.digest(&[first, &wide()].concat()),
                rest,
            ),
        }
    }

    fn cost(&self) -> Cost {
        Cost::of_time(match self.document {
            Document::Pdf { repeats, is_owners } => {
                (if repeats { 15e-6 } else { 0.7e-6 }) * if is_owners { 2.0 } else { 1.0 }
            }
            _ => 2e-6,
        })
    }

    fn cheapest(&self) -> Kdf {
        (*self).into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        if let Document::Pdf { .. } = self.document {
            BYTES + 32..=512
        } else {
            2 * BYTES..=2 * BYTES
        }
    }

    fn check(&self) -> Result<(), Malformed> {
        super::within("the key's length", self.key_bytes.into(), &(5..=16))
    }

    fn significant_bytes(&self) -> Option<usize> {
        matches!(self.document, Document::Pdf { .. }).then_some(PDF_PADDING.len())
    }
}
