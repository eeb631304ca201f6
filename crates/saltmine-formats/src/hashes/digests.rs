//! The schemes that are one pass of a plain hash function. Base 64 follows a prefix in braces, and hex
//! any other or none.

use crate::kdf::digest::{Digest, Form, Function};
use crate::{
    Advice, Encoder, Extras, Hash, Kdf, Malformed, Reading, Scheme, Setting, Vector, text,
};
use data_encoding::BASE64;
use saltmine_core::characters;

/// The copy of NT in FreeBSD and libxcrypt, which widens each byte instead of each character.
const WIDENED: &str = "$3$$";
const UNSALTED: &str = "it has no salt, and a GPU makes billions of guesses a second";

pub static NT: Scheme = {
    let nt = row(
        "nt",
        "Windows, Active Directory, Samba",
        &["$NT$", WIDENED],
        &["1000", "ntlm"],
        (Function::Md4, Form::Wide),
        Vector {
            source: "passlib",
            password: "letmein",
            hash: "$NT$becedb42ec3c5c7f965255338be4453c",
        },
    );
    Scheme { extras: Extras { encoder: &CHARACTERS, twin, ..nt.extras }, ..nt }
};
pub static MD5: Scheme = row(
    "md5",
    "old web applications",
    &["{MD5}", "$dynamic_0$"],
    &["0", "raw-md5"],
    (Function::Md5, Form::Plain),
    Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "{MD5}1+Qv4Eu57lkY8Ug8NcmA4A==",
    },
);
pub static SHA1: Scheme = row(
    "sha1",
    "old web applications, LDAP, htpasswd -s",
    &["{SHA}", "$dynamic_26$"],
    &["100", "101", "raw-sha1"],
    (Function::Sha1, Form::Plain),
    Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "{SHA}YvDt6yjb1B9xZ0Vv0ufbzMu4do4=",
    },
);
pub static SHA256: Scheme = row(
    "sha256",
    "web applications",
    &["{SHA256}", "$SHA256$"],
    &["1400", "raw-sha256"],
    (Function::Sha256, Form::Plain),
    Vector {
        source: "OpenSSL 3.0.19",
        password: "Summer2019!",
        hash: "0f43bcaa8268f193ddaf7909b4e49903c9df1f3de86b5c168ff64391267942a8",
    },
);
pub static SHA512: Scheme = row(
    "sha512",
    "web applications",
    &["{SHA512}", "$SHA512$"],
    &["1700", "raw-sha512"],
    (Function::Sha512, Form::Plain),
    Vector {
        source: "OpenSSL 3.0.19",
        password: "Summer2019!",
        hash: "2bff41c452ebfe8922e3e8f3042f85e1078de1869bc9d36054a32a1618fe1ecab5adfd8cf201e87960382f7eef7ec7aab119a17cab6adbb93c5da6e4f03c0178",
    },
);
pub static SMD5: Scheme = row(
    "smd5",
    "LDAP, Dovecot",
    &["{SMD5}"],
    &[],
    (Function::Md5, Form::Salted),
    Vector {
        source: "passlib 1.7.4",
        password: "letmein",
        hash: "{SMD5}0XwFxfV6t33LzaA/kflNHjTmHOM=",
    },
);
pub static SSHA: Scheme = row(
    "ssha",
    "the default of OpenLDAP",
    &["{SSHA}"],
    &["111", "salted-sha1"],
    (Function::Sha1, Form::Salted),
    Vector {
        source: "passlib",
        password: "letmein",
        hash: "{SSHA}zHvRluxE3d5lbzwtezqC1U1p1s7svbeW",
    },
);
pub static SSHA256: Scheme = row(
    "ssha256",
    "LDAP, Dovecot",
    &["{SSHA256}"],
    &["1411"],
    (Function::Sha256, Form::Salted),
    Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "{SSHA256}LHRA/OtTYy67N2Op4Dheu+j3OA+pGiidg/mx2BCE2/fce28NwZhzLg==",
    },
);
pub static SSHA512: Scheme = row(
    "ssha512",
    "LDAP, Dovecot",
    &["{SSHA512}"],
    &["1711"],
    (Function::Sha512, Form::Salted),
    Vector {
        source: "passlib 1.9.6",
        password: "Summer2019!",
        hash: "{SSHA512}X/NL9TkD9AaAKRif6bpFJsWSRF7DDHUB93X+m1VzhUKhBlKJV0lvb2S2p3ZjNL1kL3ftJKMHY1I2dOoFXnXJUrFWCqFUSsnZ",
    },
);

pub const CHARACTERS: Encoder = Encoder {
    name: "characters",
    reported: Some(|guess| vec![characters(guess).as_bytes().into()]),
    takes_unicode: true,
    ..Encoder::AS_TYPED
};

/// For a hash of capitals. Databases keep `ß` as it is, and other programs make it `SS`.
pub const CAPITALS: Encoder = Encoder {
    name: "capitals",
    respell: Some(|password| vec![password.to_uppercase().into()]),
    ..CHARACTERS
};

const fn row(
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&str],
    aliases: &'static [&str],
    (function, form): (Function, Form),
    vector: Vector,
) -> Scheme {
    let extras = Extras {
        aliases,
        new: |scheme, _, random| {
            Setting::new(scheme.kdf, if is_salted(scheme) { &random[..8] } else { &[] })
        },
        claims,
        fits: |scheme, text| {
            !is_salted(scheme)
                && text.len() == 2 * Digest::of(scheme.kdf).function.bytes()
                && text::is_hex(text)
        },
        ..Extras::NONE
    };
    let kdf = Kdf::Digest(Digest { function, form });
    Scheme { name, summary, prefixes, kdf, read, write, advice, vector, extras }
}

/// AIX and Spring have some of the same tags.
fn claims(scheme: &Scheme, text: &str) -> bool {
    text::after_tag(text, scheme.prefixes).is_some_and(|rest| {
        !(is_salted(scheme) && rest.contains('$') || super::rehashed::is_springs(text))
    })
}

fn is_salted(scheme: &Scheme) -> bool {
    Digest::of(scheme.kdf).form == Form::Salted
}

fn read(scheme: &Scheme, text: &str) -> Result<Reading, Malformed> {
    let (usual, rest) =
        (Digest::of(scheme.kdf), text::after_tag(text, scheme.prefixes).unwrap_or(text));
    let bytes = usual.function.bytes();
    if !text.starts_with('{') {
        let form =
            if text.starts_with(WIDENED) && *scheme == NT { Form::Widened } else { usual.form };
        let digest = if is_salted(scheme) {
            Err(Malformed::Prefix(scheme.prefixes))
        } else {
            text::exact_hex("digest", rest, bytes)
        };
        return Ok(Reading::new(Digest { form, ..usual }, b"", digest));
    }
    let mut digest = text::decode_base64("digest", rest)?;
    let salt =
        digest.split_off(if is_salted(scheme) { digest.len().min(bytes) } else { digest.len() });
    Ok(Reading::new(usual, salt, text::exactly("digest", digest, bytes)))
}

fn write(Hash { scheme, setting, digest, .. }: &Hash) -> String {
    match Digest::of(setting.kdf).form {
        Form::Salted => {
            [scheme.prefixes[0], &BASE64.encode(&[&digest[..], &setting.salt].concat())].concat()
        }
        Form::Widened => [WIDENED, &hex::encode(digest)].concat(),
        Form::Plain | Form::Wide => hex::encode(digest),
    }
}

fn advice(kdf: Kdf) -> Option<Advice> {
    Some(match Digest::of(kdf).form {
        Form::Plain => Advice::Outdated(UNSALTED),
        Form::Salted => Advice::Outdated("a GPU makes billions of guesses a second"),
        Form::Wide | Form::Widened => Advice::Imposed(
            UNSALTED,
            "Windows has no other hash. Require 15 characters or more, ban common passwords, and \
             guard every copy of the directory.",
        ),
    })
}

/// passlib writes NT's own digest after `$3$`.
fn twin(hash: &Hash, _: &str) -> Option<Hash> {
    Some(hash.under(Setting::new(Digest::of(hash.setting.kdf).twin()?, b"")))
}
