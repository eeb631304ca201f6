//! S-expressions (RFC 9804), in the canonical form and in the one for people.

use crate::files::common::{Fault, Fields};

const DEEPEST: usize = 16;
pub const DAMAGED: Fault = Fault::Damaged("S-expression");

pub enum Sexp {
    Atom(Vec<u8>),
    List(Vec<Sexp>),
}

fn take_while<'a>(
    fields: &mut Fields<'a>,
    is_taken: impl Fn(&u8) -> bool,
) -> Result<&'a [u8], Fault> {
    fields.bytes(fields.rest.iter().position(|byte| !is_taken(byte)).ok_or(Fault::CutShort)?)
}

fn quoted(fields: &mut Fields<'_>) -> Result<Vec<u8>, Fault> {
    let coded = |digits: &[u8], radix: u32| {
        u8::from_str_radix(&String::from_utf8_lossy(digits), radix).map_err(|_| DAMAGED)
    };
    let mut text = Vec::new();
    loop {
        text.push(match fields.byte()? {
            b'"' => return Ok(text),
            b'\\' if fields.rest.first().is_some_and(u8::is_ascii_digit) => {
                coded(fields.bytes(3)?, 8)?
            }
            b'\\' => match fields.byte()? {
                b'x' => coded(fields.bytes(2)?, 16)?,
                letter => (8..)
                    .zip(b"btnvfr")
                    .find(|(_, own)| **own == letter)
                    .map_or(letter, |(byte, _)| byte),
            },
            byte => byte,
        });
    }
}

impl Sexp {
    /// The one at the start of `bytes`.
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        Self::next(&mut Fields::to_end(bytes), 0)?.ok_or(DAMAGED)
    }

    /// There is none at the end of a list.
    fn next(fields: &mut Fields<'_>, depth: usize) -> Result<Option<Self>, Fault> {
        take_while(fields, u8::is_ascii_whitespace)?;
        if let length @ [_, ..] = take_while(fields, u8::is_ascii_digit)? {
            let length = String::from_utf8_lossy(length)
                .parse::<usize>()
                .ok()
                .filter(|_| fields.byte() == Ok(b':'));
            return Ok(Some(Self::Atom(fields.bytes(length.ok_or(DAMAGED)?)?.into())));
        }
        if let token @ [_, ..] =
            take_while(fields, |byte| byte.is_ascii_alphanumeric() || b"-./_:*+=".contains(byte))?
        {
            return Ok(Some(Self::Atom(token.into())));
        }
        Ok(Some(match fields.byte()? {
            b')' => return Ok(None),
            b'(' if depth < DEEPEST => Self::List(
                std::iter::from_fn(|| Self::next(fields, depth + 1).transpose())
                    .collect::<Result<_, _>>()?,
            ),
            b'"' => Self::Atom(quoted(fields)?),
            b'#' => {
                let (digits, _) = (take_while(fields, |&byte| byte != b'#')?, fields.byte()?);
                Self::Atom(
                    hex::decode(Vec::from_iter(
                        digits.iter().copied().filter(|byte| !byte.is_ascii_whitespace()),
                    ))
                    .map_err(|_| DAMAGED)?,
                )
            }
            _ => return Err(DAMAGED),
        }))
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn at(&self, place: usize) -> Result<&Self, Fault> {
        self.items().get(place).ok_or(DAMAGED)
    }

    /// The atom at this `place`.
    pub fn bytes(&self, place: usize) -> Result<&[u8], Fault> {
        if let Self::Atom(bytes) = self.at(place)? { Ok(bytes) } else { Err(DAMAGED) }
    }

    pub fn text(&self, place: usize) -> Result<&str, Fault> {
        str::from_utf8(self.bytes(place)?).map_err(|_| DAMAGED)
    }

    /// The list within it that begins with `name`.
    pub fn named(&self, name: &str) -> Result<&Self, Fault> {
        self.items().iter().find(|item| item.text(0) == Ok(name)).ok_or(DAMAGED)
    }

    /// Its canonical form, without any list that begins with `left_out`.
    pub fn canonical(&self, left_out: &str) -> Vec<u8> {
        match self {
            Self::Atom(bytes) => [format!("{}:", bytes.len()).as_bytes(), bytes].concat(),
            _ if self.text(0) == Ok(left_out) => Vec::new(),
            Self::List(items) => [b'(']
                .into_iter()
                .chain(items.iter().flat_map(|item| item.canonical(left_out)))
                .chain([b')'])
                .collect(),
        }
    }
}
