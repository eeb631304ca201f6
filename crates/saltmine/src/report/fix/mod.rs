//! What mends a finding, in the terms of the system that its account is from. Nothing here is ever run.

mod quoting;
pub mod script;

use data_encoding::BASE64;
use quoting::{postgresql, powershell, shell, within};
use saltmine_candidates::escape::is_harmful;
use saltmine_engine::audit::Status;
use saltmine_engine::{Account, Kind, System};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Shell,
    Sql,
    Ldif,
    PowerShell,
}

pub struct Fix {
    /// There is none for words that are meant for a person.
    pub language: Option<Language>,
    pub text: String,
}

/// `name` as text, unless a person could not check it in a script.
fn plain(name: &[u8]) -> Option<&str> {
    str::from_utf8(name).ok().filter(|name| !name.is_empty() && !name.contains(is_harmful))
}

fn ldif(dn: &[u8]) -> String {
    let is_safe =
        |dn: &&str| dn.is_ascii() && !dn.starts_with([' ', ':', '<']) && !dn.ends_with(' ');
    let dn = plain(dn)
        .filter(is_safe)
        .map_or_else(|| format!(": {}", BASE64.encode(dn)), |dn| format!(" {dn}"));
    format!("dn:{dn}\nchangetype: modify\nreplace: pwdReset\npwdReset: TRUE")
}

/// What has its owner set a new password. Anyone could do that for an account that `is_open`, which is locked instead.
fn command(account: &Account, is_open: bool) -> Option<(Language, String)> {
    let (bytes, address) = (
        account.name.as_deref()?,
        account.details().and_then(|details| details.address.as_deref()),
    );
    let name = plain(bytes);
    // These programs know no `--`.
    let operand = name.filter(|name| !name.starts_with('-')).map(shell);
    Some(match (account.system, is_open) {
        (System::Unix, false) => (Language::Shell, format!("chage -d 0 -- {}", shell(name?))),
        (System::Unix, true) => (Language::Shell, format!("usermod -L -- {}", shell(name?))),
        (System::Aix, false) => (Language::Shell, format!("pwdadm -f ADMCHG {}", operand?)),
        (System::Bsd | System::Aix, _) => (Language::Shell, format!("passwd {}", operand?)),
        (System::Samba, false) => {
            (Language::Shell, format!("net sam set pwdmustchangenow {} yes", operand?))
        }
        (System::Samba, true) => (Language::Shell, format!("smbpasswd -d {}", operand?)),
        (System::Apache, _) => {
            let file =
                std::path::absolute(&*account.file).ok().filter(|_| *account.file != *"-")?;
            (
                Language::Shell,
                format!(
                    "htpasswd -B -C 12 {} {}",
                    shell(plain(file.to_str()?.as_bytes())?),
                    operand?
                ),
            )
        }
        (System::Directory, false) => (Language::Ldif, ldif(address?)),
        (System::Windows, _) => {
            let user = powershell(name?.rsplit('\\').next()?);
            let text = match is_open {
                true => format!(
                    "Set-ADUser -Identity {user} -Enabled $false -PasswordNotRequired $false"
                ),
                false if account.standing.never_expires => {
                    format!(
                        "Set-ADUser -Identity {user} -PasswordNeverExpires $false; Set-ADUser -Identity {user} -ChangePasswordAtLogon $true"
                    )
                }
                false => format!("Set-ADUser -Identity {user} -ChangePasswordAtLogon $true"),
            };
            (Language::PowerShell, text)
        }
        (System::PostgreSql, _) => (
            Language::Sql,
            format!("ALTER ROLE {} VALID UNTIL 'now';", postgresql(str::from_utf8(bytes).ok()?)),
        ),
        (System::MySql, _) => {
            let [user, host] = [name?, plain(address?)?].map(|part| within('`', part, '`'));
            (
                Language::Sql,
                format!(
                    "ALTER USER {user}@{host} {};",
                    if is_open { "ACCOUNT LOCK" } else { "PASSWORD EXPIRE" }
                ),
            )
        }
        // SQL*Plus would ask for a variable's value, and sqlcmd would put one in.
        (System::Oracle, _) => (
            Language::Sql,
            format!(
                "ALTER USER \"{}\" PASSWORD EXPIRE;",
                name.filter(|name| !name.contains(['"', '&']))?
            ),
        ),
        (System::SqlServer, _) => (
            Language::Sql,
            format!(
                "ALTER LOGIN {} DISABLE;",
                within('[', name.filter(|name| !name.contains("$("))?, ']')
            ),
        ),
        _ => return None,
    })
}

impl Fix {
    /// That for `account`, which needs a new password. A former password needs none.
    pub fn of(account: &Account, status: Status) -> Option<Self> {
        let words = match (account.kind, account.system) {
            (Kind::History, _) => return None,
            (Kind::Archive, _) => {
                "Lock it again with a long random password, and delete the old copies."
            }
            (Kind::Machine, System::Windows | System::Samba | System::Directory) => {
                "Run Reset-ComputerMachinePassword on that computer, or delete its account."
            }
            (_, system) => match (command(account, status == Status::Empty), system) {
                (Some((language, text)), _) => {
                    return Some(Self { language: Some(language), text });
                }
                (_, System::Router) => "Set a long random secret on the device.",
                (_, System::Dovecot) => "Set a new password with doveadm pw -s ARGON2ID.",
                (_, System::Grub) => "Set a new password with grub-mkpasswd-pbkdf2.",
                _ => "Have its password reset where the account is kept.",
            },
        };
        Some(Self { language: None, text: words.into() })
    }
}
