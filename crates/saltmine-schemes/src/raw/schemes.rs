//! The schemes that are one pass of a plain hash.

use super::{Form, Raw, widened};
use crate::primitives::{Md4, Md5, Sha1, Sha256, Sha512};
use crate::{About, Advice};
use sha2::Digest;
use std::marker::PhantomData;

const UNSALTED: &str = "it has no salt, and a GPU makes billions of guesses a second";

const fn raw<H, D: Digest>(
    name: &'static str,
    summary: &'static str,
    prefixes: &'static [&'static str],
    form: Form,
) -> Raw<H> {
    let advice = match form {
        Form::Plain => Advice::Outdated(UNSALTED),
        Form::Salted => Advice::Outdated("a GPU makes billions of guesses a second"),
        Form::Wide => Advice::Imposed(
            UNSALTED,
            "Windows has no other hash. Require 15 characters or more, ban common passwords, and \
             guard every copy of the directory.",
        ),
    };
    let about = About { name, summary, prefixes, significant_bytes: None, costs: None };
    Raw { about, form, advice, digest: |message| D::digest(message).to_vec(), hash: PhantomData }
}

pub static NT: Raw<Md4> = raw::<_, md4::Md4>(
    "nt",
    "Windows, Active Directory, Samba",
    &["$NT$", widened::PREFIX],
    Form::Wide,
);
pub static MD5: Raw<Md5> =
    raw::<_, md5::Md5>("md5", "old web applications", &["{MD5}", "$dynamic_0$"], Form::Plain);
pub static SHA1: Raw<Sha1> = raw::<_, sha1::Sha1>(
    "sha1",
    "old web applications, LDAP, htpasswd -s",
    &["{SHA}", "$dynamic_26$"],
    Form::Plain,
);
pub static SHA256: Raw<Sha256> =
    raw::<_, sha2::Sha256>("sha256", "web applications", &["{SHA256}", "$SHA256$"], Form::Plain);
pub static SHA512: Raw<Sha512> =
    raw::<_, sha2::Sha512>("sha512", "web applications", &["{SHA512}", "$SHA512$"], Form::Plain);
pub static SSHA: Raw<Sha1> =
    raw::<_, sha1::Sha1>("ssha", "the default of OpenLDAP", &["{SSHA}"], Form::Salted);
pub static SSHA256: Raw<Sha256> =
    raw::<_, sha2::Sha256>("ssha256", "LDAP, Dovecot", &["{SSHA256}"], Form::Salted);
pub static SSHA512: Raw<Sha512> =
    raw::<_, sha2::Sha512>("ssha512", "LDAP, Dovecot", &["{SSHA512}"], Form::Salted);
