//! The lines that set a scheme's costs in the programs that use it. A cost that a program would
//! refuse, or quietly replace, gets no line.

use saltmine_formats::{Hash, Kdf, Scheme, Setting};
use serde::Serialize;
use std::ops::RangeInclusive;

/// Not login.defs: PAM's line overrides its method, Debian 12's PAM ignores its cost for yescrypt,
/// and `ENCRYPT_METHOD BCRYPT` gives DES. Of two methods on the line, the last wins.
const PAM: &str =
    "PAM on Debian 12 and 13, in /etc/pam.d/common-password, in place of pam_unix.so's line";
const PAM_YESCRYPT: RangeInclusive<u32> = 3..=11;
const PAM_SHA: RangeInclusive<u32> = 1000..=9_999_999;
const PAM_BCRYPT: RangeInclusive<u32> = 4..=31;
const HTPASSWD: RangeInclusive<u32> = 4..=17;
/// What the 128 characters of Django's column leave for the digits of scrypt's N and p.
const DJANGO_SCRYPT_DIGITS: usize = 6;
/// Enough for any such N, since the limit also holds for the hashes that are stored already.
const DJANGO_SCRYPT_MEMORY: u64 = 128 << 20;

/// Spring writes p in one byte.
const SPRING_SCRYPT_P: u64 = 255;

/// A setting in one program's own words.
#[derive(Serialize)]
pub struct Paste {
    /// The program, and where it goes.
    pub place: &'static str,
    /// One or more lines.
    pub text: String,
}

fn line(place: &'static str, text: String) -> Vec<Paste> {
    vec![Paste { place, text }]
}

fn only_if(is_taken: bool, lines: Vec<Paste>) -> Vec<Paste> {
    if is_taken { lines } else { Vec::new() }
}

fn pam(method: &str, cost: u32, costs: RangeInclusive<u32>) -> Vec<Paste> {
    let text =
        format!("password [success=1 default=ignore] pam_unix.so obscure {method} rounds={cost}");
    only_if(costs.contains(&cost), line(PAM, text))
}

const LDAP_HASH: &str = "dn: olcDatabase={-1}frontend,cn=config\nchangetype: modify\nreplace: olcPasswordHash\nolcPasswordHash:";

/// `beginning` is that of a hash up to its salt, which has so many `digits`.
fn openldap_crypt(beginning: &str, digits: usize) -> Vec<Paste> {
    let format = "dn: cn=config\nchangetype: modify\nreplace: olcPasswordCryptSaltFormat\nolcPasswordCryptSaltFormat:";
    line(
        "OpenLDAP on Linux, for ldapmodify",
        format!("{format} {beginning}%.{digits}s\n\n{LDAP_HASH} {{CRYPT}}"),
    )
}

fn openldap_argon2(place: &'static str, memory: u32, time: u32) -> Vec<Paste> {
    let module =
        "dn: cn=module{0},cn=config\nchangetype: modify\nadd: olcModuleLoad\nolcModuleLoad:";
    line(place, format!("{module} argon2 m={memory} t={time} p=1\n\n{LDAP_HASH} {{ARGON2}}"))
}

fn django(hasher: &str, fields: &[(&str, u64)]) -> Vec<Paste> {
    let lines =
        String::from_iter(fields.iter().map(|(key, value)| format!("\n    {key} = {value}")));
    let text = format!(
        "from django.conf import global_settings\nfrom django.contrib.auth import hashers\n\n\
         class Hasher(hashers.{hasher}PasswordHasher):{lines}\n\n\
         PASSWORD_HASHERS = [f\"{{__name__}}.Hasher\", *global_settings.PASSWORD_HASHERS]"
    );
    line("Django 4 or later, at the end of settings.py", text)
}

fn php(kind: &str, options: String) -> Vec<Paste> {
    line(
        "PHP 7.3 or later",
        format!("$hash = password_hash($password, PASSWORD_{kind}, [{options}]);"),
    )
}

/// A delegating encoder still takes the hashes that are stored already.
fn spring(id: &str, encoder: String) -> Vec<Paste> {
    let text = format!(
        "@Bean\nPasswordEncoder passwordEncoder() {{\n    \
         var encoder = new DelegatingPasswordEncoder(\"{id}\", Map.of(\"{id}\", new {encoder}));\n    \
         encoder.setDefaultPasswordEncoderForMatches(PasswordEncoderFactories.createDelegatingPasswordEncoder());\n    \
         return encoder;\n}}"
    );
    line("Spring Security 5.8 or later", text)
}

/// The lines for `setting`, whose main cost is `cost`.
pub fn lines_to_paste(scheme: &'static Scheme, cost: u32, setting: &Setting) -> Vec<Paste> {
    let number = u64::from(cost);
    let time_cost = match setting.kdf {
        Kdf::Argon2(argon2) => argon2.t,
        Kdf::Smix(smix) => smix.parameters.p,
        _ => 0,
    };
    let argon2_options =
        format!("'memory_cost' => {cost}, 'time_cost' => {time_cost}, 'threads' => 1");
    let yescrypt = |method: &str| {
        let text = Hash::of(scheme, setting.clone(), vec![0; 32]).to_string();
        vec![
            pam(method, cost, PAM_YESCRYPT),
            openldap_crypt(&String::from_iter(text.split_inclusive('$').take(3)), 16),
        ]
    };
    let sha = |method: &str, id: u8| {
        vec![pam(method, cost, PAM_SHA), openldap_crypt(&format!("${id}$rounds={cost}$"), 16)]
    };
    let lines = match scheme.name {
        "yescrypt" => yescrypt("yescrypt"),
        "gost-yescrypt" => yescrypt("gost_yescrypt"),
        "sha256crypt" => sha("sha256", 5),
        "sha512crypt" => sha("sha512", 6),
        "bcrypt" => vec![
            pam("blowfish", cost, PAM_BCRYPT),
            openldap_crypt(&format!("$2b${cost:02}$"), 22),
            only_if(
                HTPASSWD.contains(&cost),
                line("Apache 2.4", format!("htpasswd -B -C {cost} FILE USER")),
            ),
            php("BCRYPT", format!("'cost' => {cost}")),
            spring("bcrypt", format!("BCryptPasswordEncoder({cost})")),
        ],
        "bcrypt-sha256" => vec![django("BCryptSHA256", &[("rounds", number)])],
        "pbkdf2-sha1" => vec![django("PBKDF2SHA1", &[("iterations", number)])],
        "pbkdf2-sha256" => vec![
            django("PBKDF2", &[("iterations", number)]),
            // Its hashes do not hold their count, so each count needs an id of its own.
            spring(
                &format!("pbkdf2-{cost}"),
                format!(
                    "Pbkdf2PasswordEncoder(\"\", 16, {cost}, SecretKeyFactoryAlgorithm.PBKDF2WithHmacSHA256)"
                ),
            ),
        ],
        "pbkdf2-sha512" => {
            vec![line("GRUB 2", format!("grub-mkpasswd-pbkdf2 --iteration-count={cost}"))]
        }
        "scram-sha256" => {
            let text = format!("password_encryption = 'scram-sha-256'\nscram_iterations = {cost}");
            vec![line("PostgreSQL 16 or later, in postgresql.conf", text)]
        }
        "scrypt" => {
            let (n, p) = (1 << cost, time_cost.into());
            let fields = [("work_factor", n), ("parallelism", p), ("maxmem", DJANGO_SCRYPT_MEMORY)];
            vec![
                only_if(format!("{n}{p}").len() <= DJANGO_SCRYPT_DIGITS, django("Scrypt", &fields)),
                only_if(
                    p <= SPRING_SCRYPT_P,
                    spring("scrypt", format!("SCryptPasswordEncoder({n}, 8, {p}, 32, 16)")),
                ),
            ]
        }
        "argon2id" => vec![
            openldap_argon2(
                "OpenLDAP 2.5 or later with libsodium, for ldapmodify",
                cost,
                time_cost,
            ),
            django(
                "Argon2",
                &[("memory_cost", number), ("time_cost", time_cost.into()), ("parallelism", 1)],
            ),
            php("ARGON2ID", argon2_options),
            spring("argon2", format!("Argon2PasswordEncoder(16, 32, 1, {cost}, {time_cost})")),
        ],
        "argon2i" => vec![
            openldap_argon2("OpenLDAP 2.5 on Debian 12, for ldapmodify", cost, time_cost),
            php("ARGON2I", argon2_options),
        ],
        "argon2d" => vec![line(
            "the argon2 program",
            format!("argon2 SALT -d -k {cost} -t {time_cost} -p 1"),
        )],
        _ => Vec::new(),
    };
    lines.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair is the last cost that the real program took, and the first that it did not.
    #[test]
    fn a_cost_beyond_a_program_gets_no_line_for_it() {
        for (name, place, taken, beyond) in [
            ("yescrypt", "PAM", 3, 2),
            ("sha512crypt", "PAM", 9_999_999, 10_000_000),
            ("bcrypt", "Apache", 17, 18),
            ("scrypt", "Django", 16, 17),
        ] {
            let has_line = |cost| {
                let scheme = saltmine_formats::named(name).unwrap();
                let lines = lines_to_paste(scheme, cost, &scheme.new_setting(cost, [0; 16]));
                lines.iter().any(|line| line.place.starts_with(place))
            };
            assert!(has_line(taken) && !has_line(beyond), "{name}");
        }
    }
}
