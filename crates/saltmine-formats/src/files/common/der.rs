//! ASN.1 in DER, and in as much of BER as browsers write. It also has to judge noise quickly.

use super::{Fault, Fields};

pub const INTEGER: u8 = 2;
pub const IDENTIFIER: u8 = 6;
pub const SEQUENCE: u8 = 0x30;
const CONSTRUCTED: u8 = 0x20;
const DEEPEST: usize = 24;
pub const DAMAGED: Fault = Fault::Damaged("ASN.1");

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub tag: u8,
    pub content: &'a [u8],
}

fn next<'a>(fields: &mut Fields<'a>, depth: usize) -> Result<Element<'a>, Fault> {
    let (tag, first) = (fields.byte()?, fields.byte()?);
    let content = match first {
        ..0x80 => fields.bytes(first)?,
        0x81..=0x84 => fields.sized(usize::from(first & 7))?,
        0x80 if tag & CONSTRUCTED != 0 && depth < DEEPEST => {
            let start = fields.rest;
            while !fields.rest.starts_with(&[0, 0]) {
                next(fields, depth + 1)?;
            }
            fields.bytes(2)?;
            &start[..start.len() - fields.rest.len() - 2]
        }
        _ => return Err(DAMAGED),
    };
    Ok(Element { tag, content })
}

impl<'a> Element<'a> {
    /// The one at the start of a file.
    pub fn first(bytes: &'a [u8]) -> Result<Self, Fault> {
        next(&mut Fields::to_end(bytes), 0)
    }

    /// The one that is all of `bytes`, if it and all within it are sound.
    pub fn sound(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = Fields::to_end(bytes);
        next(&mut fields, 0).ok().filter(|element| fields.rest.is_empty() && element.is_sound(0))
    }

    fn is_sound(self, depth: usize) -> bool {
        let are_sound = |all: Vec<Self>| all.iter().all(|inner| inner.is_sound(depth + 1));
        self.tag & CONSTRUCTED == 0 || depth < DEEPEST && self.all().is_ok_and(are_sound)
    }

    /// Those within it.
    pub fn all(self) -> Result<Vec<Self>, Fault> {
        let (mut fields, mut all) = (Fields::of("ASN.1", self.content), Vec::new());
        while !fields.rest.is_empty() && all.len() < 1 << 16 {
            all.push(next(&mut fields, 0)?);
        }
        if self.tag & CONSTRUCTED == 0 || !fields.rest.is_empty() { Err(DAMAGED) } else { Ok(all) }
    }

    /// The first `N` of those, and any others.
    pub fn split<const N: usize>(self) -> Result<([Self; N], Vec<Self>), Fault> {
        let all = self.all()?;
        all.split_first_chunk().map(|(first, rest)| (*first, rest.to_vec())).ok_or(DAMAGED)
    }

    /// Its bytes, which BER may have in pieces.
    pub fn octets(self) -> Result<Vec<u8>, Fault> {
        match self.tag & CONSTRUCTED {
            0 => Ok(self.content.into()),
            _ => Ok(self.all()?.iter().flat_map(|piece| piece.content).copied().collect()),
        }
    }

    pub fn number(self) -> Result<u32, Fault> {
        let is_small = self.tag == INTEGER && self.content.len() <= 8;
        let number = Fields::to_end(self.content).big(self.content.len()).ok().filter(|_| is_small);
        number.and_then(|number| number.try_into().ok()).ok_or(DAMAGED)
    }

    /// An object's identifier, with dots.
    pub fn identifier(self) -> Result<String, Fault> {
        let arc =
            |bytes: &[u8]| bytes.iter().fold(0u64, |high, byte| high << 7 | u64::from(byte & 0x7f));
        let mut arcs = self.content.split_inclusive(|byte| byte & 0x80 == 0).take(20).map(arc);
        let first = arcs.next().filter(|_| self.tag == IDENTIFIER).ok_or(DAMAGED)?;
        Ok(arcs.fold(format!("{}.{}", first / 40, first % 40), |all, arc| format!("{all}.{arc}")))
    }

    /// An algorithm's identifier, and its parameters if it has any.
    pub fn algorithm(self) -> Result<(String, Result<Self, Fault>), Fault> {
        let ([name], rest) = self.split()?;
        Ok((name.identifier()?, rest.first().copied().ok_or(DAMAGED)))
    }
}

/// What follows the tag and length of a sequence at the start of `head`.
pub fn within_sequence(head: &[u8]) -> &[u8] {
    match head {
        [SEQUENCE, ..=0x80, rest @ ..] => rest,
        [SEQUENCE, length @ 0x81..=0x84, rest @ ..] => {
            rest.get(usize::from(length & 7)..).unwrap_or_default()
        }
        _ => &[],
    }
}
