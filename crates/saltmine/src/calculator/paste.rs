//! The lines that set a scheme's costs in the programs that use it. A cost that a program would
//! refuse, or quietly replace, gets no line.

use super::fit::Fitted;
use saltmine_formats::Kdf;
use serde::Serialize;
use std::ops::RangeInclusive;

/// Not login.defs: PAM's line overrides its method, Debian 12's PAM ignores its cost for yescrypt,
/// and `ENCRYPT_METHOD BCRYPT` gives DES. Of two methods on the line, the last wins.
const PAM: &str =
    "Debian 12 and 13, in /etc/pam.d/common-password, in place of pam_unix.so's method";
const PAM_YESCRYPT: RangeInclusive<u32> = 3..=11;
const PAM_SHA: RangeInclusive<u32> = 1000..=9_999_999;
const PAM_BCRYPT: RangeInclusive<u32> = 4..=31;
const HTPASSWD: RangeInclusive<u32> = 4..=17;
/// What the 128 characters of Django's column leave for the digits of scrypt's N and p.
const DJANGO_SCRYPT_DIGITS: usize = 6;
/// Enough for any such N, since the limit also holds for the hashes that are stored already.
const DJANGO_SCRYPT_MEMORY: u64 = 128 << 20;

#[derive(Serialize)]
pub struct Paste {
    pub place: &'static str,
    pub text: String,
}

pub fn for_scheme(name: &str, fitted: &Fitted) -> Vec<Paste> {
    let (cost, time_cost) = match fitted.setting.kdf {
        Kdf::Argon2(argon2) => (fitted.cost, argon2.t),
        Kdf::Smix(smix) => (fitted.cost, smix.parameters.p),
        _ => (fitted.cost, 0),
    };
    let line = |place, text| Some(Paste { place, text });
    let pam = |method: &str, costs: RangeInclusive<u32>| {
        line(PAM, format!("{method} rounds={cost}")).filter(|_| costs.contains(&cost))
    };
    let django = |hasher: &str, fields: &[(&str, u64)]| {
        let lines =
            String::from_iter(fields.iter().map(|(key, value)| format!("\n    {key} = {value}")));
        line(
            "Django 4 or later, as the first of PASSWORD_HASHERS",
            format!("class Hasher({hasher}PasswordHasher):{lines}"),
        )
    };
    let php = |kind: &str| {
        let options =
            format!("['memory_cost' => {cost}, 'time_cost' => {time_cost}, 'threads' => 1]");
        line("PHP 7.3 or later", format!("password_hash($password, PASSWORD_{kind}, {options})"))
    };
    let number = u64::from(cost);
    let lines = match name {
        "yescrypt" => vec![pam("yescrypt", PAM_YESCRYPT)],
        "gost-yescrypt" => vec![pam("gost_yescrypt", PAM_YESCRYPT)],
        "sha256crypt" => vec![pam("sha256", PAM_SHA)],
        "sha512crypt" => vec![pam("sha512", PAM_SHA)],
        "bcrypt" => {
            let htpasswd = line("Apache 2.4", format!("htpasswd -B -C {cost} FILE USER"));
            vec![pam("blowfish", PAM_BCRYPT), htpasswd.filter(|_| HTPASSWD.contains(&cost))]
        }
        "bcrypt-sha256" => vec![django("BCryptSHA256", &[("rounds", number)])],
        "pbkdf2-sha1" => vec![django("PBKDF2SHA1", &[("iterations", number)])],
        "pbkdf2-sha256" => vec![django("PBKDF2", &[("iterations", number)])],
        "pbkdf2-sha512" => {
            vec![line("GRUB 2", format!("grub-mkpasswd-pbkdf2 --iteration-count={cost}"))]
        }
        "scram-sha256" => {
            let place = "PostgreSQL 16 or later, in postgresql.conf";
            vec![line(place, format!("scram_iterations = {cost}"))]
        }
        "scrypt" => {
            let (n, p) = (1 << cost, time_cost.into());
            let fields = [("work_factor", n), ("parallelism", p), ("maxmem", DJANGO_SCRYPT_MEMORY)];
            let fits = format!("{n}{p}").len() <= DJANGO_SCRYPT_DIGITS;
            vec![django("Scrypt", &fields).filter(|_| fits)]
        }
        "argon2id" => {
            let fields =
                [("memory_cost", number), ("time_cost", time_cost.into()), ("parallelism", 1)];
            vec![django("Argon2", &fields), php("ARGON2ID")]
        }
        "argon2i" => vec![php("ARGON2I")],
        "argon2d" => {
            vec![line(
                "the argon2 program",
                format!("argon2 SALT -d -k {cost} -t {time_cost} -p 1"),
            )]
        }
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
            ("yescrypt", "Debian", 3, 2),
            ("sha512crypt", "Debian", 9_999_999, 10_000_000),
            ("bcrypt", "Apache", 17, 18),
            ("scrypt", "Django", 16, 17),
        ] {
            let has_line = |cost| {
                let setting = saltmine_formats::named(name).unwrap().new_setting(cost, [0; 16]);
                let lines = for_scheme(name, &Fitted { cost, setting, seconds: 1.0 });
                lines.iter().any(|line| line.place.starts_with(place))
            };
            assert!(has_line(taken) && !has_line(beyond), "{name}");
        }
    }
}
