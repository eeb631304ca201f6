//! PDF's standard security handler, revisions 2 to 6. A file has a user's password and an owner's, and
//! either opens it.

mod syntax;
mod trailer;

use crate::files::common::{Fault, File, Line, Reader, Secret, content, encodings};
use crate::hashes::scram::saslprep;
use crate::kdf::digest::{Digest, Form, Function};
use crate::kdf::pdf6::Pdf6;
use crate::kdf::rc4_check::{BYTES, Document, PDF_PADDING, Rc4Check};
use crate::sources::Field;
use crate::sources::source::Bid;
use crate::{Advice, Encoder, Extras, Hash, Kdf, Scheme, Setting, Vector};
use syntax::Value;

const ADVICE: fn(Kdf) -> Option<Advice> = |_| {
    Some(Advice::Imposed(
        "a GPU makes hundreds of millions of guesses a second",
        "Encrypt it again with AES-256, as Acrobat X and later do.",
    ))
};
const DAMAGED: Fault = Fault::Damaged("encryption dictionary");
/// PDFDocEncoding from 0x80 to 0xa0. Elsewhere it is Latin-1, as far as people can type.
const OWN_CHARACTERS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";

pub static RC4: Scheme = Scheme {
    name: "pdf-rc4",
    summary: "PDF of revisions 2 to 4, with RC4 or AES-128",
    prefixes: &["$pdf$1*", "$pdf$2*", "$pdf$3*", "$pdf$4*"],
    kdf: Kdf::Rc4Check(Rc4Check {
        document: Document::Pdf { repeats: true, is_owners: false },
        key_bytes: 16,
    }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: ADVICE,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: "$pdf$2*3*128*-4*1*16*62888255846156252261477183186121*32*6879919b1afd520bd3b7dbcc0868a0a500000000000000000000000000000000*32*0000000000000000000000000000000000000000000000000000000000000000",
    },
    extras: Extras { aliases: &["10400", "10500"], encoder: &DOCUMENT_ENCODING, ..content::EXTRAS },
};

pub static R5: Scheme = Scheme {
    name: "pdf-r5",
    summary: "PDF of revision 5, from Acrobat 9",
    prefixes: &["$pdf$5*5*"],
    kdf: Kdf::Digest(Digest { function: Function::Sha256, form: Form::Salted }),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: ADVICE,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../../vectors/pdf-r5.txt"),
    },
    extras: Extras { aliases: &["10600"], encoder: &PREPARED, ..content::EXTRAS },
};

pub static R6: Scheme = Scheme {
    name: "pdf-r6",
    summary: "PDF of revision 6, with AES-256",
    prefixes: &["$pdf$5*6*"],
    kdf: Kdf::Pdf6(Pdf6),
    read: |scheme, text| content::read(scheme, text, read),
    write: content::write,
    advice: |_| None,
    vector: Vector {
        source: "hashcat 6.2.6's examples",
        password: "hashcat",
        hash: include_str!("../../vectors/pdf-r6.txt"),
    },
    extras: Extras { aliases: &["10700"], encoder: &PREPARED, ..content::EXTRAS },
};

/// The standard's own encoding, and the code pages that writers take in its place.
static DOCUMENT_ENCODING: Encoder = Encoder {
    name: "PDFDocEncoding",
    respell: Some(|text| {
        let own =
            |letter: char| Some(0x80 + OWN_CHARACTERS.chars().position(|own| own == letter)? as u8);
        let standard: Option<Vec<u8>> =
            text.chars().map(|letter| own(letter).or(letter.try_into().ok())).collect();
        let mut all = encodings::spellings(text);
        all.extend(standard.filter(|bytes| !all.contains(bytes)));
        all
    }),
    ..Encoder::AS_TYPED
};

/// The standard asks for SASLprep, and some writers leave it out.
static PREPARED: Encoder = Encoder {
    name: "SASLprep or not",
    respell: Some(|text| {
        Vec::from_iter(
            Some(saslprep::prepared(text.as_bytes()).into_owned())
                .filter(|bytes| bytes != text.as_bytes()),
        )
    }),
    ..Encoder::AS_TYPED
};

pub static READER: Reader = Reader {
    // Readers allow some text before the mark.
    bid: |input| match memchr::memmem::find(&input.head[..input.head.len().min(1024)], b"%PDF-") {
        Some(0) => Bid::Container,
        found => Bid::Embedded.given(found.is_some() && input.mentions(" obj")),
    },
    secrets,
};

#[derive(Clone)]
struct Encryption {
    version: i64,
    revision: i64,
    key_bits: i64,
    permissions: i32,
    hides_metadata: bool,
    id: Vec<u8>,
    user: Vec<u8>,
    owner: Vec<u8>,
}

impl Encryption {
    fn line(&self) -> String {
        let Self { version, revision, key_bits, permissions, hides_metadata, .. } = self;
        let sized = |bytes: &[u8], least: usize| {
            format!("{}*{:0<2$}", bytes.len().max(least), hex::encode(bytes), 2 * least)
        };
        let (id, user, owner) = (sized(&self.id, 0), sized(&self.user, 32), sized(&self.owner, 0));
        format!(
            "$pdf${version}*{revision}*{key_bits}*{permissions}*{}*{id}*{user}*{owner}",
            u8::from(*hides_metadata)
        )
    }

    fn hash(&self, is_owners: bool) -> Result<Hash, Fault> {
        let line = (!is_owners).then(|| self.line());
        if let 5 | 6 = self.revision {
            let (user, own) = (
                self.user.get(..48).ok_or(DAMAGED)?,
                if is_owners { &self.owner } else { &self.user },
            );
            let salt =
                [own.get(32..40).ok_or(DAMAGED)?, if is_owners { user } else { &[] }].concat();
            let scheme = if self.revision == 5 { &R5 } else { &R6 };
            return content::check_value(scheme, Setting::new(scheme.kdf, salt), &own[..32], line);
        } else if !(2..=4).contains(&self.revision) {
            return Err(Fault::lacking("the security handler of revision", self.revision));
        }
        let repeats = self.revision > 2;
        let known = if repeats {
            Function::Md5.digest(&[&PDF_PADDING, &self.id[..]].concat())
        } else {
            PDF_PADDING[..BYTES].into()
        };
        let metadata: &[u8] =
            if self.revision < 4 || self.hides_metadata { &[] } else { &[0xff; 4] };
        let salt = [
            &known,
            self.owner.get(..32).ok_or(DAMAGED)?,
            &self.permissions.to_le_bytes(),
            &self.id,
            metadata,
        ]
        .concat();
        let key_bytes =
            if repeats { u8::try_from(self.key_bits / 8).map_err(|_| DAMAGED)? } else { 5 };
        let setting = Setting::new(
            Rc4Check { document: Document::Pdf { repeats, is_owners }, key_bytes },
            salt,
        );
        content::check_value(&RC4, setting, self.user.get(..BYTES).ok_or(DAMAGED)?, line)
    }
}

fn read(text: &str) -> Result<Hash, Fault> {
    let mut line = Line::new(text, '*');
    let (version, revision, key_bits, permissions, hides): (_, _, _, i64, u8) =
        (line.number()?, line.number()?, line.number()?, line.number()?, line.number()?);
    if (version == 5) != (revision >= 5) {
        return Err(DAMAGED);
    }
    let (id, user, owner) = (line.sized()?, line.sized()?, line.sized()?);
    Encryption {
        version,
        revision,
        key_bits,
        permissions: permissions as i32,
        hides_metadata: hides != 0,
        id,
        user,
        owner,
    }
    .hash(false)
}

/// What the file's dictionary may mean, the likeliest first.
fn encryptions(file: &File<'_>) -> Result<Vec<Encryption>, Fault> {
    let trailer = trailer::find(&file.medium)?;
    let resolved = |within: &Value, name: &str| trailer::resolved(&file.medium, within.get(name));
    let dictionary = match resolved(&trailer, "Encrypt")? {
        Value::Null => return Ok(Vec::new()),
        dictionary => dictionary,
    };
    match resolved(&dictionary, "Filter")? {
        Value::Name(name) if name != "Standard" => {
            return Err(Fault::lacking("the security handler", name));
        }
        _ => {}
    }
    let number = |name: &str| resolved(&dictionary, name).map(|value| value.number());
    let bytes = |name: &str| resolved(&dictionary, name)?.into_bytes().ok_or(DAMAGED);
    let id = match resolved(&trailer, "ID")? {
        Value::Array(both) => {
            trailer::resolved(&file.medium, both.first().unwrap_or(&Value::Null))?.into_bytes()
        }
        _ => None,
    };
    let (revision, stated) = (
        number("R")?.ok_or(DAMAGED)?,
        number("Length")?.map(|length| if length < 40 { length.saturating_mul(8) } else { length }),
    );
    let version = if revision < 5 { number("V")?.unwrap_or(1).clamp(1, 4) } else { 5 };
    // Writers leave the length out or get it wrong, and readers differ in what they assume.
    let mut lengths =
        match (version, stated.filter(|bits| (40..=128).contains(bits) && bits % 8 == 0)) {
            (5, _) => vec![256],
            _ if revision == 2 => vec![40],
            (1, stated) => [40].into_iter().chain(stated).collect(),
            (4, stated) => [128].into_iter().chain(stated).collect(),
            (_, stated) => stated.map_or(vec![128, 40], |bits| vec![bits]),
        };
    lengths.dedup();
    let encryption = Encryption {
        version,
        revision,
        key_bits: 0,
        permissions: number("P")?.ok_or(DAMAGED)? as i32,
        hides_metadata: resolved(&dictionary, "EncryptMetadata")? != Value::Word("false".into()),
        id: id.unwrap_or_default(),
        user: bytes("U")?,
        owner: bytes("O")?,
    };
    Ok(lengths.into_iter().map(|key_bits| Encryption { key_bits, ..encryption.clone() }).collect())
}

fn secrets(file: &File<'_>) -> Result<Vec<Secret>, Fault> {
    let all = encryptions(file)?;
    let hashes = |is_owners: bool| {
        all.iter().map(|one| one.hash(is_owners)).collect::<Result<Vec<Hash>, Fault>>()
    };
    let (users, owners) = (hashes(false)?, hashes(true)?);
    let opens_unasked = |hashes: &[Hash]| hashes.iter().any(|hash| hash.matches(b""));
    let is_ownerless = opens_unasked(&owners);
    let secret = match all.first() {
        None => return Ok(Vec::new()),
        Some(_) if is_ownerless && (file.options.wants_owner || opens_unasked(&users)) => {
            Field::NeedsNone("it opens without a password, even for its owner").into()
        }
        Some(_) if file.options.wants_owner => {
            Secret::of(content::any_one_of(owners)).named(["owner's password".into()])
        }
        Some(_) if opens_unasked(&users) => Field::NeedsNone(
            "it opens without a password; to search for its owner's, give --owner-password",
        )
        .into(),
        Some(_) => Secret::of(content::any_one_of([users, owners].concat())).warning(
            is_ownerless
                .then_some("its owner's password is empty, so some programs open it unasked"),
        ),
    };
    Ok(vec![secret.warning((all[0].key_bits == 40).then_some(super::SHORT_KEY))])
}
