//! The list of schemes.

use crate::Scheme;
use crate::files::documents::{odf, office, pdf};
use crate::files::keys::{openssh, pem, pkcs8, pkcs12, putty};
use crate::files::rar::{rar3, rar5};
use crate::files::{keepass, luks, openpgp, sevenzip, zip};
use crate::hashes::*;

/// Every scheme. Tests, benchmarks and the command line all take them from here.
pub static SCHEMES: &[&Scheme] = with_vectors(&[
    &descrypt::DESCRYPT,
    &md5crypt::MD5CRYPT,
    &md5crypt::APR1,
    &shacrypt::SHA256CRYPT,
    &shacrypt::SHA512CRYPT,
    &bcrypt::BCRYPT,
    &yescrypt::YESCRYPT,
    &yescrypt::GOST_YESCRYPT,
    &scrypt::SCRYPT,
    &argon2::ARGON2D,
    &argon2::ARGON2I,
    &argon2::ARGON2ID,
    &rar5::RAR5,
    &pbkdf2::PBKDF2_SHA1,
    &pbkdf2::PBKDF2_SHA256,
    &pbkdf2::PBKDF2_SHA512,
    &scram::SCRAM_SHA256,
    &phpass::PHPASS,
    &bcrypt::BCRYPT_SHA256,
    &digests::NT,
    &lm::LM,
    &lm::LM_HALF,
    &digests::MD5,
    &digests::SHA1,
    &digests::SHA256,
    &digests::SHA512,
    &digests::SSHA,
    &digests::SSHA256,
    &digests::SSHA512,
    &descrypt::BIGCRYPT,
    &descrypt::BSDICRYPT,
    &tripcode::TRIPCODE,
    &finalists::POMELO,
    &finalists::LYRA2,
    &finalists::LYRA2_BLAMKA,
    &finalists::BATTCRYPT,
    &finalists::CATENA_DRAGONFLY,
    &finalists::CATENA_BUTTERFLY,
    &finalists::MAKWA,
    &finalists::PARALLEL,
    &finalists::PUFFERFISH,
    &zip::zipcrypto::ZIPCRYPTO,
    &zip::aes::WINZIP_AES,
    &atlassian::ATLASSIAN,
    &sha1crypt::SHA1CRYPT,
    &sunmd5::SUNMD5,
    &descrypt::CRYPT16,
    &aix::SMD5,
    &aix::SSHA1,
    &aix::SSHA256,
    &aix::SSHA512,
    &macos::SALTED,
    &cisco::ASA,
    &other_digests::MD4,
    &other_digests::RIPEMD160,
    &other_digests::SHA224,
    &other_digests::SHA384,
    &other_digests::SHA3_224,
    &other_digests::SHA3_256,
    &other_digests::SHA3_384,
    &other_digests::SHA3_512,
    &digests::SMD5,
    &other_digests::SSHA384,
    &other_digests::NETSCAPE_MD5,
    &other_digests::HTDIGEST,
    &other_digests::RPA,
    &dovecot::CRAM_MD5,
    &dovecot::OTP,
    &scram::others::DOVECOT,
    &mosquitto::MOSQUITTO,
    &mysql::OLD,
    &mysql::NATIVE,
    &mysql::CACHING_SHA2,
    &mysql::SHA256,
    &mysql::ED25519,
    &postgres::MD5,
    &mssql::MSSQL2000,
    &mssql::MSSQL2005,
    &mssql::MSSQL2012,
    &oracle::ORACLE10,
    &oracle::ORACLE11,
    &oracle::ORACLE12,
    &scram::others::MONGODB,
    &prehashed_bcrypt::WORDPRESS,
    &phpass::DRUPAL7,
    &phpass::DRUPAL7_MD5,
    &aspnet::IDENTITY,
    &frameworks::DJANGO,
    &frameworks::WERKZEUG,
    &frameworks::WERKZEUG_PBKDF2,
    &rehashed::SPRING_SHA256,
    &rehashed::TOMCAT,
    &rehashed::FSHP,
    &scram::others::PASSLIB,
    &prehashed_bcrypt::PASSLIB,
    &prehashed_bcrypt::PASSLIB_FIRST,
    &sevenzip::SEVENZIP,
    &rar3::RAR3,
    &pdf::RC4,
    &pdf::R5,
    &pdf::R6,
    &office::rc4::OFFICE97,
    &office::rc4::OFFICE2003,
    &office::aes::OFFICE2007,
    &office::aes::OFFICE2010,
    &office::aes::OFFICE2013,
    &odf::ODF,
    &keepass::kdb::KDB,
    &keepass::kdbx::KDBX,
    &luks::LUKS,
    &openssh::OPENSSH,
    &pem::PEM,
    &pkcs8::PKCS8,
    &pkcs12::PKCS12,
    &putty::PUTTY,
    &openpgp::OPENPGP,
]);

/// Fails the build unless each of `schemes` has a test vector from outside the project.
const fn with_vectors<'a>(schemes: &'a [&'a Scheme]) -> &'a [&'a Scheme] {
    let mut rest = schemes;
    while let [Scheme { vector, .. }, others @ ..] = rest {
        let is_outside = !matches!(
            vector.source.as_bytes(),
            [] | [b's' | b'S', b'a', b'l', b't', b'm', b'i', b'n', b'e', ..]
        );
        assert!(
            is_outside && !vector.hash.is_empty(),
            "a scheme needs a test vector that another program made"
        );
        rest = others;
    }
    schemes
}

/// The scheme with this name, or with this one of its [aliases](crate::Extras::aliases).
pub fn named(name: &str) -> Option<&'static Scheme> {
    let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
    SCHEMES
        .iter()
        .copied()
        .find(|scheme| is_it(&scheme.name) || scheme.extras.aliases.iter().any(is_it))
        .or_else(|| crate::construction::of_alias(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hash, Vector};

    #[test]
    fn each_scheme_reads_its_vector_and_only_its_password_opens_that() {
        for scheme in SCHEMES {
            let Vector { password, hash: text, .. } = scheme.vector;
            let (hash, _) = Hash::parse_as(scheme, text).expect(text);
            assert!(
                hash.matches(password.as_bytes()) && !hash.matches(&password.as_bytes()[1..]),
                "{scheme}"
            );
            assert_eq!(Hash::parse_as(scheme, &hash.to_string()).unwrap().0, hash);
            assert!(scheme.fits(text) || Hash::parse(text).unwrap().0 == hash, "{scheme}");
        }
    }

    #[test]
    fn a_scheme_without_an_outside_vector_is_refused() {
        let sound = md5crypt::APR1.vector;
        for vector in [
            Vector { source: "", ..sound },
            Vector { source: "saltmine 0.1", ..sound },
            Vector { hash: "", ..sound },
        ] {
            let scheme = Scheme { vector, ..md5crypt::APR1.clone() };
            assert!(std::panic::catch_unwind(|| with_vectors(&[&scheme]).len()).is_err());
        }
    }

    #[test]
    fn every_name_and_alias_stands_for_one_scheme() {
        for &scheme in SCHEMES {
            for name in scheme.extras.aliases.iter().chain([&scheme.name]) {
                assert!(std::ptr::eq(named(&name.to_uppercase()).unwrap(), scheme), "{name}");
            }
        }
        for (alias, name) in [("0", "md5"), ("1000", "nt"), ("13000", "rar5"), ("Raw-SHA1", "sha1")]
        {
            assert_eq!(named(alias).unwrap().name, name);
        }
    }
}
