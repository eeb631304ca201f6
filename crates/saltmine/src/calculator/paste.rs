//! The lines that set a scheme's costs in the programs that use it.

use super::fit::Fitted;
use serde::Serialize;

#[derive(Serialize)]
pub struct Paste {
    pub place: &'static str,
    pub text: String,
}

pub fn for_scheme(name: &str, fitted: &Fitted) -> Vec<Paste> {
    let (cost, [_, second, _, fourth, ..]) = (fitted.cost, fitted.setting.parameters);
    let login = |method: &str, keys: &[&str]| {
        let lines = keys.iter().map(|key| format!("\n{key} {cost}"));
        ("/etc/login.defs", format!("ENCRYPT_METHOD {method}{}", String::from_iter(lines)))
    };
    let pam = |option: &str| {
        ("PAM, after pam_unix.so on the password line", format!("{option} rounds={cost}"))
    };
    let django = |hasher: &str, fields: &[(&str, u64)]| {
        let lines =
            String::from_iter(fields.iter().map(|(key, value)| format!("\n    {key} = {value}")));
        (
            "Django, as the first of PASSWORD_HASHERS",
            format!("class Hasher({hasher}PasswordHasher):{lines}"),
        )
    };
    let php = |kind: &str| {
        let options = format!("['memory_cost' => {cost}, 'time_cost' => {second}, 'threads' => 1]");
        ("PHP", format!("password_hash($password, PASSWORD_{kind}, {options})"))
    };
    let (sha_rounds, number) = (["SHA_CRYPT_MIN_ROUNDS", "SHA_CRYPT_MAX_ROUNDS"], u64::from(cost));
    let lines = match name {
        "yescrypt" => vec![login("YESCRYPT", &["YESCRYPT_COST_FACTOR"]), pam("yescrypt")],
        "gost-yescrypt" => vec![pam("gost_yescrypt")],
        "sha256crypt" => vec![login("SHA256", &sha_rounds), pam("sha256")],
        "sha512crypt" => vec![login("SHA512", &sha_rounds), pam("sha512")],
        "bcrypt" => {
            vec![login("BCRYPT", &["BCRYPT_MIN_ROUNDS", "BCRYPT_MAX_ROUNDS"]), pam("blowfish")]
        }
        "bcrypt-sha256" => vec![django("BCryptSHA256", &[("rounds", number)])],
        "pbkdf2-sha1" => vec![django("PBKDF2SHA1", &[("iterations", number)])],
        "pbkdf2-sha256" => vec![django("PBKDF2", &[("iterations", number)])],
        "pbkdf2-sha512" => vec![("GRUB", format!("grub-mkpasswd-pbkdf2 --iteration-count={cost}"))],
        "scram-sha256" => vec![("postgresql.conf", format!("scram_iterations = {cost}"))],
        "scrypt" => {
            let fields = [
                ("work_factor", 1 << cost),
                ("parallelism", fourth.into()),
                ("maxmem", (2048 << cost) + 2048 * u64::from(fourth)),
            ];
            vec![django("Scrypt", &fields)]
        }
        "argon2id" => {
            let fields =
                [("memory_cost", number), ("time_cost", second.into()), ("parallelism", 1)];
            vec![django("Argon2", &fields), php("ARGON2ID")]
        }
        "argon2i" => vec![php("ARGON2I")],
        "argon2d" => vec![("the argon2 program", format!("-d -k {cost} -t {second} -p 1"))],
        _ => Vec::new(),
    };
    lines.into_iter().map(|(place, text)| Paste { place, text }).collect()
}
