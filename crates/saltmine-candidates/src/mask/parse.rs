//! The text of masks and of their sets.

use super::BadMask;
use crate::Encoding;
use foldhash::{HashMap, HashSet};
use std::sync::Arc;

/// The characters that a place may have, each as its bytes.
pub type Set = Arc<[Vec<u8>]>;

/// The sets that a `?` can name.
pub struct Sets {
    named: HashMap<u8, Set>,
    encoding: Encoding,
}

impl Sets {
    pub fn new(encoding: Encoding) -> Self {
        let of = |is_member: fn(&u8) -> bool| -> Vec<Vec<u8>> {
            (0..=u8::MAX).filter(is_member).map(|byte| vec![byte]).collect()
        };
        let [lower, upper, digits] =
            [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit].map(of);
        let signs = of(|byte| *byte == b' ' || byte.is_ascii_punctuation());
        let named = [
            (b'a', [&lower[..], &upper, &digits, &signs].concat()),
            (b'h', [&digits, &lower[..6]].concat()),
            (b'H', [&digits, &upper[..6]].concat()),
            (b'l', lower),
            (b'u', upper),
            (b'd', digits),
            (b's', signs),
            (b'b', of(|_| true)),
            (b'?', of(|byte| *byte == b'?')),
        ];
        Self { named: named.into_iter().map(|(name, set)| (name, set.into())).collect(), encoding }
    }

    /// Replaces the custom sets.
    pub fn define<'a>(
        &mut self,
        texts: impl Iterator<Item = Option<&'a [u8]>>,
    ) -> Result<(), BadMask> {
        self.named.retain(|name, _| !name.is_ascii_digit());
        for (name, text) in (b'1'..).zip(texts) {
            let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
            let places = self
                .places(text)
                .map_err(|cause| BadMask::InSet { name: name.into(), cause: cause.into() })?;
            let mut seen = HashSet::default();
            let all = places.iter().flat_map(|set| set.iter());
            self.named
                .insert(name, all.filter(|character| seen.insert(*character)).cloned().collect());
        }
        Ok(())
    }

    pub fn places(&self, text: &[u8]) -> Result<Vec<Set>, BadMask> {
        let mut characters = characters(text).zip(1..);
        let mut places = Vec::new();
        while let Some((character, column)) = characters.next() {
            places.push(if character == b"?" {
                self.named(characters.next().map_or(0, |(name, _)| name[0]), column)?
            } else {
                let lacking = || BadMask::Unwritable { encoding: self.encoding.name(), column };
                [self.encoding.encode(character).ok_or_else(lacking)?.into_owned()].into()
            });
        }
        Ok(places)
    }

    fn named(&self, name: u8, column: usize) -> Result<Set, BadMask> {
        self.named.get(&name).cloned().ok_or_else(|| match name {
            b'1'..=b'4' => BadMask::UndefinedSet { name: name.into(), column },
            _ => BadMask::UnknownSet { column },
        })
    }
}

/// Each character of UTF-8, and each other byte.
fn characters(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.utf8_chunks().flat_map(|chunk| {
        chunk.valid().split_inclusive(|_| true).map(str::as_bytes).chain(chunk.invalid().chunks(1))
    })
}

/// The fields of a line of an `.hcmask` file. A backslash takes the next byte as it is.
pub fn fields(line: &[u8]) -> Vec<Vec<u8>> {
    let (mut fields, mut field, mut bytes) = (Vec::new(), Vec::new(), line.iter().copied());
    while let Some(byte) = bytes.next() {
        match byte {
            b',' => fields.push(std::mem::take(&mut field)),
            b'\\' => field.push(bytes.next().unwrap_or(byte)),
            _ => field.push(byte),
        }
    }
    fields.push(field);
    fields
}
