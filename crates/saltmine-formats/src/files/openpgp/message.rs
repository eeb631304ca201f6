//! An encrypted message. Each of its passwords has a packet, and its data follows those.

use super::OPENPGP;
use super::algorithms::{S2k, Symmetric, Tagged};
use super::packets::{Header, Tag, is_message};
use crate::files::common::data::{CONVINCING_BYTES, Data, Decrypting};
use crate::files::common::{Fault, Fields, Line, Medium, Secret, content, little_to_check};
use crate::kdf::digest::Function::Sha1;
use crate::sources::Field;
use crate::{Hash, Setting};
use saltmine_core::Lock;
use saltmine_core::cipher::Keyed;
use std::io::{self, BufReader, ErrorKind, Read, Seek};

const DAMAGED: Fault = Fault::Damaged("packet");
const MOST_PASSWORDS: usize = 100;
/// The packet of a SHA-1 that ends checked data.
const CHECK: [u8; 2] = [0xd3, 20];
const CHECK_BYTES: usize = 22;
/// The random block and its two repeated bytes, at their longest.
const PREFIX_BYTES: usize = 18;
/// What those two bytes and one literal packet's header amount to.
const UNCHECKED_BITS: u64 = 36;

/// A packet of encrypted data.
#[derive(Clone)]
struct Content {
    header: Header,
    /// All that follows the header, with any lengths of chunks.
    framed: Data,
    prefix: Vec<u8>,
    /// Whether it is short enough for its SHA-1 to be tested.
    is_short: bool,
}

impl Content {
    fn new(header: Header, framed: Data) -> Result<Self, Fault> {
        let mut content = Self { header, framed, prefix: vec![0; PREFIX_BYTES], is_short: true };
        let (mut prefix, mut count) = (Vec::new(), Ok(0));
        let is_known = content.judge(|sealed| {
            let start = sealed.take(PREFIX_BYTES as u64).read_to_end(&mut prefix);
            count =
                start.and_then(|_| io::copy(&mut sealed.take(CONVINCING_BYTES), &mut io::sink()));
            true
        })?;
        content.is_short = count? < CONVINCING_BYTES;
        content.prefix = prefix;
        match (is_known, content.prefix.len()) {
            (false, _) => Err(Fault::Lacking("data of a later version than its password".into())),
            (_, PREFIX_BYTES) => Ok(content),
            _ => Err(Fault::CutShort),
        }
    }

    /// What `judge` makes of its encrypted bytes.
    fn judge(&self, judge: impl FnOnce(&mut dyn Read) -> bool) -> io::Result<bool> {
        self.framed.judge(|framed| {
            let mut buffered = BufReader::new(framed);
            let (mut body, mut version) = (self.header.body(&mut buffered), [1]);
            (self.header.tag != Tag::CHECKED_DATA || body.read_exact(&mut version).is_ok())
                && version == [1]
                && judge(&mut body)
        })
    }

    fn all(&self) -> io::Result<Vec<u8>> {
        let mut all = Vec::new();
        self.judge(|sealed| sealed.take(2 * CONVINCING_BYTES).read_to_end(&mut all).is_ok())
            .map(|_| all)
    }

    fn opens(&self, cipher: &Keyed) -> io::Result<bool> {
        let block = cipher.block_bytes;
        let (zeros, prefix) = (&[0; 16][..block], &self.prefix[..block + 2]);
        let start = cipher.cfb(zeros, prefix);
        if start[block - 2..block] != start[block..] {
            return Ok(false);
        }
        let skip =
            |reader: &mut dyn Read| reader.read_exact(&mut [0; PREFIX_BYTES][..block + 2]).is_ok();
        match self.header.tag {
            Tag::CHECKED_DATA if self.is_short => {
                let plain = cipher.cfb(zeros, &self.all()?);
                let (summed, sum) =
                    plain.split_at(plain.len().saturating_sub(CHECK_BYTES - CHECK.len()));
                Ok(summed.ends_with(&CHECK) && Sha1.digest(summed) == sum)
            }
            Tag::CHECKED_DATA => self.judge(|sealed| {
                let mut plain = Decrypting::new(cipher, Keyed::cfb, zeros, sealed);
                skip(&mut plain) && is_message(&mut plain)
            }),
            // Unchecked data begins its blocks anew after the prefix.
            _ => self.judge(|sealed| {
                skip(sealed)
                    && is_message(&mut Decrypting::new(cipher, Keyed::cfb, &prefix[2..], sealed))
            }),
        }
    }
}

/// A password of version 4.
struct Sealed {
    cipher: Symmetric,
    s2k: S2k,
    /// The data's cipher and key, unless those are the password's own.
    session: Vec<u8>,
    content: Content,
}

impl Sealed {
    fn into_hash(self) -> Result<Hash, Fault> {
        content::keyed(&OPENPGP, self.s2k.settings(self.cipher)?, self)
    }
}

impl Lock for Sealed {
    fn opens(&self, _: &[u8], keys: &[u8]) -> io::Result<bool> {
        let own = self.cipher.keyed(keys);
        match own.cfb(&[0; 16][..own.block_bytes], &self.session).split_first() {
            None => self.content.opens(&own),
            Some((&number, key)) => {
                match Symmetric::known(number).filter(|cipher| cipher.key_bytes == key.len()) {
                    Some(cipher) => self.content.opens(&cipher.keyed(key)),
                    None => Ok(false),
                }
            }
        }
    }

    fn identity(&self) -> Vec<u8> {
        self.content.prefix.clone()
    }

    fn line(&self, _: &Setting) -> Option<String> {
        let (kind, function, end) = self
            .s2k
            .for_line()
            .filter(|_| self.session.is_empty() && self.content.framed.length() < 8 << 20)?;
        let (data, usage, cipher) =
            (self.content.all().ok()?, self.content.header.tag.0, self.cipher.number);
        Some(format!(
            "$gpg$*0*{}*{}*{kind}*{usage}*{function}*{cipher}{end}",
            data.len(),
            hex::encode(&data)
        ))
    }
}

pub fn read(mut line: Line<'_>) -> Result<Hash, Fault> {
    let (data, kind, tag) = (line.sized()?, line.number()?, Tag(line.number()?));
    let data = match tag {
        Tag::CHECKED_DATA => [&[1], &data[..]].concat(),
        Tag::UNCHECKED_DATA => data,
        _ => return Err(Fault::lacking("the packet", tag.0)),
    };
    let (function, cipher) = (line.number()?, Symmetric::of(line.number()?)?);
    let content =
        Content::new(Header { tag, length: data.len() as u64, is_partial: false }, data.into())?;
    Sealed { cipher, s2k: S2k::of_line(kind, function, &mut line)?, session: Vec::new(), content }
        .into_hash()
}

fn hash(packet: &[u8], content: impl FnOnce() -> Result<Content, Fault>) -> Result<Hash, Fault> {
    let mut fields = Fields::of("packet", packet);
    let version = fields.byte()?;
    // Version 6 has the lengths of some fields before them.
    let lengths = usize::from(version == 6);
    let cipher = fields.bytes(lengths).and_then(|_| Symmetric::of(fields.byte()?))?;
    match version {
        4 => Sealed {
            cipher,
            s2k: S2k::read(&mut fields)?,
            session: fields.rest.into(),
            content: content()?,
        }
        .into_hash(),
        5 | 6 => {
            let context = [0xc0 | Tag::PASSWORD.0, version, cipher.number, fields.byte()?];
            let settings =
                fields.bytes(lengths).and_then(|_| S2k::read(&mut fields))?.settings(cipher)?;
            let tagged = Tagged::new(context, fields, context.into())?;
            content::keyed(
                &OPENPGP,
                settings,
                Tagged { context: tagged.context.filter(|_| version == 6), ..tagged },
            )
        }
        _ => Err(Fault::lacking("a password of version", version)),
    }
}

pub fn secrets(medium: &Medium) -> Result<Vec<Secret>, Fault> {
    let (mut reader, mut passwords, mut has_recipient) =
        (BufReader::new(medium.reader()), Vec::new(), false);
    let header = loop {
        let header = Header::read(&mut reader).map_err(|error| {
            if error.kind() == ErrorKind::InvalidData { DAMAGED } else { error.into() }
        })?;
        let (header, mut packet) = (header.ok_or(Fault::CutShort)?, Vec::new());
        match header.tag {
            Tag::UNCHECKED_DATA | Tag::CHECKED_DATA | Tag::TAGGED_DATA => break header,
            Tag::COMPRESSED | Tag::LITERAL | Tag::SIGNATURE | Tag::SIGNATURE_AHEAD
                if passwords.is_empty() && !has_recipient =>
            {
                return Ok(Vec::new());
            }
            _ if header.length > 1 << 16
                || header.is_partial
                || passwords.len() > MOST_PASSWORDS =>
            {
                return Err(DAMAGED);
            }
            _ => header.body(&mut reader).read_to_end(&mut packet)?,
        };
        has_recipient |= header.tag == Tag::RECIPIENT;
        passwords.extend((header.tag == Tag::PASSWORD).then_some(packet));
    };
    let framed = medium.after(reader.stream_position()?)?;
    if header.length != Header::TO_END && header.length > framed.len() {
        return Err(Fault::CutShort);
    }
    let content = match header.tag {
        Tag::TAGGED_DATA => Err(Fault::Lacking("data of a later version than its password".into())),
        _ => Content::new(header, Data::of(&framed)?),
    };
    let hashes = match (&passwords[..], header.tag) {
        ([], _) if has_recipient => {
            return Ok(vec![
                Field::HasNone("it is encrypted to a public key, and has no password").into(),
            ]);
        }
        ([], Tag::UNCHECKED_DATA) => vec![
            Sealed {
                cipher: Symmetric::of(1)?,
                s2k: S2k::OLDEST,
                session: Vec::new(),
                content: content?,
            }
            .into_hash(),
        ],
        ([], _) => return Err(DAMAGED),
        _ => passwords.iter().map(|packet| hash(packet, || content.clone())).collect(),
    };
    let doubt = little_to_check(UNCHECKED_BITS).filter(|_| header.tag == Tag::UNCHECKED_DATA);
    let secret = |(number, hash): (usize, Result<Hash, Fault>)| {
        Secret::from(hash)
            .warning(doubt.clone())
            .named((passwords.len() > 1).then(|| format!("password {number}")))
    };
    Ok((1..).zip(hashes).map(secret).collect())
}
