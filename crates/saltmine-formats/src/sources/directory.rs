//! The accounts in one entry of a directory: each of its attributes that holds a password.

use super::columns::plain;
use super::entry::{Entry, Sink};
use super::field::{self, Field, Holds, Likeness};
use super::headings::LOCKED_STATES;
use super::standing::{is_of_administrators, number};
use super::windows::{self, Flags};
use super::{Day, Details, Kind, Standing, System};
use crate::construction;
use crate::hashes::digests::{SMD5, SSHA};
use crate::kdf::digest::Digest;
use crate::{Hash, Setting};
use data_encoding::BASE64;
use foldhash::HashMap;
use saltmine_core::Fingerprint;
use std::ops::ControlFlow;

/// The attributes that can name an account, the best first.
const NAMES: [&str; 5] = ["uid", "samaccountname", "cn", "mail", "dn"];
const FULL_NAMES: [&str; 3] = ["gecos", "displayname", "cn"];
const OTHER_FACTS: [&str; 5] = ["givenname", "sn", "mail", "telephonenumber", "employeenumber"];
const OTHERS: [&str; 11] = [
    "homedirectory",
    "pwdaccountlockedtime",
    "nsaccountlock",
    "useraccountcontrol",
    "sambaacctflags",
    "acctflags",
    "olcrootdn",
    "nsslapd-rootdn",
    "logindisabled",
    "accountstatus",
    "inetuserstatus",
];
/// Those that tell of its standing.
const RIGHTS: [&str; 6] =
    ["uidnumber", "loginshell", "admincount", "primarygroupid", "objectsid", "sambasid"];
const CHANGES: [&str; 4] = ["pwdchangedtime", "pwdlastset", "sambapwdlastset", "krblastpwdchange"];
const ENDS: [&str; 4] =
    ["accountexpires", "pwdendtime", "sambakickofftime", "krbprincipalexpiration"];
const AGES: [&str; 4] = ["shadowlastchange", "shadowmax", "shadowinactive", "shadowexpire"];
/// The last number in the SID of a domain's administrators.
const DOMAIN_ADMINS: i64 = 512;
/// What Active Directory fills `unixUserPassword` with.
const AD_FILLER: &[u8] = b"ABCD!efgh12345$67890";
const UNKNOWN_ATTRIBUTE: &str = "an attribute that is not known may hold its password";
const NOT_EXPORTED: &str = "Active Directory gives no hashes through LDAP; export a pwdump file";

/// How an attribute holds a password.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// As `userPassword` does: plain, or after its scheme in braces.
    Tagged,
    /// The same, for the directory's own manager, who has a name of their own.
    Manager,
    /// The same, after a time.
    Former,
    Plain,
    /// RFC 3112's `scheme$salt$digest`.
    Authentication,
    Nt,
    Lm,
    FormerNt,
    /// Salts, each with the MD5 of itself and an NT hash.
    FormerSamba,
    /// Among other settings, as `credentials=…`.
    Binding,
    /// Keys that the server derives from the same password as its other attributes.
    Kerberos,
    Unsupported(&'static str, Kind),
    Unknown,
}

fn form_of(attribute: &str, value: &[u8]) -> Option<Form> {
    let is_switch = ["true", "false", "on", "off"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word.as_bytes()));
    let endings = ["password", "passwd", "pwd", "pw", "nthash", "credentials", "secret"];
    Some(match attribute {
        "userpassword" | "2.5.4.35" | "unixuserpassword" | "mssfu30password"
            if value != AD_FILLER =>
        {
            Form::Tagged
        }
        "olcrootpw" | "nsslapd-rootpw" => Form::Manager,
        "pwdhistory" | "passwordhistory" if !is_switch => Form::Former,
        "ms-mcs-admpwd" | "sambacleartextpassword" | "clearpassword" => Form::Plain,
        "authpassword" => Form::Authentication,
        "sambantpassword" | "ntpassword" | "unicodepwd" | "ipanthash" => Form::Nt,
        "sambalmpassword" | "lmpassword" | "dbcspwd" => Form::Lm,
        "ntpwdhistory" => Form::FormerNt,
        "lmpwdhistory" => Form::Unsupported("a history of LM hashes", Kind::History),
        // Zeros are what Samba writes for none.
        "sambapasswordhistory" if value.iter().any(|&digit| digit != b'0') => Form::FormerSamba,
        "olcsyncrepl" | "olcdbidassertbind" | "olcdbaclbind" => Form::Binding,
        "krbprincipalkey" | "krb5key" | "supplementalcredentials" => Form::Kerberos,
        _ if is_switch || value == AD_FILLER => return None,
        _ if endings.iter().any(|ending| attribute.ends_with(ending)) => Form::Unknown,
        _ if matches!(value, [b'{' | b'$', ..]) && field::is_sound_hash(value) => Form::Unknown,
        _ => return None,
    })
}

struct Password {
    line: usize,
    form: Form,
    column: u64,
    /// An error is why it cannot be read.
    value: Result<Vec<u8>, &'static str>,
}

/// The attributes of an entry that matter.
#[derive(Default)]
pub struct Record {
    pub line: usize,
    /// The first value of each.
    values: HashMap<&'static str, Vec<u8>>,
    passwords: Vec<Password>,
    is_computer: bool,
    is_among_administrators: bool,
}

impl Record {
    /// `attribute` is in lower case.
    pub fn add(&mut self, line: usize, attribute: &str, value: Result<Vec<u8>, &'static str>) {
        let lists: [&[&str]; 8] =
            [&NAMES, &FULL_NAMES, &OTHER_FACTS, &OTHERS, &RIGHTS, &CHANGES, &ENDS, &AGES];
        let mut wanted = lists.into_iter().flatten();
        let text = value.as_deref().unwrap_or(b"?");
        self.is_computer |= attribute == "objectclass" && text.eq_ignore_ascii_case(b"computer");
        self.is_among_administrators |= attribute == "memberof" && is_of_administrators(text);
        if let Some(name) = wanted.find(|wanted| **wanted == attribute) {
            value.into_iter().for_each(|value| _ = self.values.entry(name).or_insert(value));
        } else if let Some(form) = form_of(attribute, text) {
            self.passwords.push(Password {
                line,
                form,
                column: Fingerprint::of(attribute).0,
                value,
            });
        }
    }

    fn first_of(&self, names: &[&'static str]) -> Option<&[u8]> {
        names.iter().find_map(|name| self.values.get(name)).map(Vec::as_slice)
    }

    fn first_in(&self, form: Form) -> Option<&[u8]> {
        self.passwords.iter().find(|password| password.form == form)?.value.as_deref().ok()
    }

    fn details(&self) -> Details {
        let others = OTHER_FACTS.iter().filter_map(|fact| self.first_of(&[fact]));
        let names = self
            .first_of(&["dn"])
            .unwrap_or_default()
            .split(|&byte| byte == b',')
            .map(<[u8]>::trim_ascii);
        let labels =
            names.filter_map(|name| name.strip_prefix(b"dc=").or(name.strip_prefix(b"DC=")));
        let domain = [&b"@"[..], &Vec::from_iter(labels).join(&b'.')].concat();
        let about: Vec<&[u8]> = [self.first_of(&FULL_NAMES).unwrap_or_default()]
            .into_iter()
            .chain(others)
            .chain(Some(&domain[..]).filter(|domain| domain.len() > 1))
            .collect();
        let home = self.first_of(&["homedirectory"]).unwrap_or_default();
        let address = self.first_of(&["dn"]).map(Into::into);
        Details {
            about: about.join(&b',').into(),
            home: home.into(),
            address,
            ..Details::default()
        }
    }

    fn standing(&self) -> Standing {
        let value = |name: &'static str| self.first_of(&[name]).unwrap_or_default();
        let is_privileged = self.is_among_administrators
            || number(value("admincount")) == Some(1)
            || number(value("primarygroupid")) == Some(DOMAIN_ADMINS)
            || self.first_of(&["objectsid", "sambasid"]).and_then(windows::relative_id)
                == Some(windows::ADMINISTRATOR);
        let [changed, ends] =
            [CHANGES, ENDS].map(|names| names.into_iter().map(value).find_map(Day::read));
        let ages = Standing::of_ages(AGES.map(value));
        // Without that attribute a policy may still set a life.
        let never_expires = ages.never_expires && self.values.contains_key("shadowmax");
        Standing { changed, ends, ..Standing::privileged(is_privileged) }
            .and(Standing::of_user(value("uidnumber"), value("loginshell")))
            .and(Standing { never_expires, ..ages })
    }

    pub fn give(&self, sink: Sink<'_>) -> ControlFlow<()> {
        let (name, control) = (self.first_of(&NAMES), self.first_of(&["useraccountcontrol"]));
        let flags = self
            .first_of(&["sambaacctflags", "acctflags"])
            .and_then(Flags::of_letters)
            .unwrap_or_default();
        let bits = control.map(Flags::of_bits).unwrap_or_default();
        let is_true = |value: &[u8]| value.eq_ignore_ascii_case(b"true");
        let is_locked = bits.is_disabled
            || flags.is_disabled
            || self
                .first_of(&["accountstatus", "inetuserstatus"])
                .is_some_and(|state| LOCKED_STATES.contains(&&*plain(state)))
            || self.values.contains_key("pwdaccountlockedtime")
            || self.first_of(&["nsaccountlock", "logindisabled"]).is_some_and(is_true);
        let own_kind =
            if self.is_computer || flags.kind == Kind::Machine { Kind::Machine } else { bits.kind };

        let windows_hashes = [Form::Lm, Form::Nt].map(|form| self.first_in(form));
        let mut entries: Vec<(usize, Entry<'_>)> = Vec::new();
        for password in &self.passwords {
            let found = self.entries(password, name, windows_hashes).into_iter();
            entries.extend(
                found.map(|entry| (password.line, Entry { column: password.column, ..entry })),
            );
        }
        let is_current = |(_, entry): &(usize, Entry<'_>)| entry.kind != Kind::History;
        if flags.needs_no_password {
            entries.retain(|entry| entry.1.system != System::Windows || !is_current(entry));
            entries.push((self.line, Entry::new(name, Field::Empty)));
        }
        let has_password = entries
            .iter()
            .any(|entry| is_current(entry) && entry.1.field.likeness() > Likeness::None);
        if !has_password && self.passwords.iter().any(|password| password.form == Form::Kerberos) {
            entries.push((self.line, Entry::new(name, Field::unsupported("a Kerberos key"))));
        } else if !entries.iter().any(is_current) && control.is_some() {
            entries.push((self.line, Entry::untestable(name, NOT_EXPORTED)));
        } else if !entries.iter().any(is_current) && self.values.contains_key("uid") {
            entries.push((self.line, Entry::new(name, Field::Absent)));
        }
        let (details, standing) =
            (self.details(), self.standing().and(flags.standing).and(bits.standing));
        let system = if self.values.contains_key("samaccountname") {
            System::Windows
        } else {
            System::Directory
        };
        entries.into_iter().try_for_each(|(line, entry)| {
            let kind = if entry.kind == Kind::User { own_kind } else { entry.kind };
            // The manager is named in the server's settings, and has no entry.
            let details = Details {
                address: details.address.clone().filter(|_| entry.name == name),
                ..details.clone()
            };
            let entry = Entry { kind, details: Some(details), ..entry };
            sink(line, entry.locked_if(is_locked).with(standing).on(system))
        })
    }

    fn entries<'a>(
        &'a self,
        password: &'a Password,
        name: Option<&'a [u8]>,
        [lm, nt]: [Option<&'a [u8]>; 2],
    ) -> Vec<Entry<'a>> {
        let value = match &password.value {
            Ok(value) => &value[..],
            Err(cause) => return vec![Entry::untestable(name, *cause)],
        };
        let former = |entry: Entry<'a>| Entry { kind: Kind::History, ..entry };
        let entry = match password.form {
            Form::Tagged => tagged(name, value),
            Form::Manager => {
                tagged(self.first_of(&["olcrootdn", "nsslapd-rootdn"]).or(name), value)
                    .with(Standing::privileged(true))
            }
            Form::Former => former(tagged(name, after_time(value))),
            Form::Plain => Entry::new(name, Field::plain(value)),
            Form::Authentication => Entry::new(name, authentication(value.trim_ascii())),
            Form::Nt => match quoted_utf16(value) {
                Some(text) => Entry::new(name, Field::plain(text.as_bytes())),
                None => windows::entry(name, lm.unwrap_or_default(), value),
            },
            Form::Lm if nt.is_none() => windows::entry(name, value, b""),
            Form::FormerNt => {
                return value.chunks(16).map(|nt| former(windows::entry(name, b"", nt))).collect();
            }
            Form::FormerSamba => {
                let used =
                    value.chunks(64).filter(|entry| entry.iter().any(|&digit| digit != b'0'));
                return used.map(|entry| former(samba_history(name, entry))).collect();
            }
            Form::Binding => {
                return Vec::from_iter(
                    credentials(value).map(|text| Entry::new(name, Field::plain(text))),
                );
            }
            Form::Lm | Form::Kerberos => return Vec::new(),
            Form::Unsupported(format, kind) => {
                Entry { kind, ..Entry::new(name, Field::unsupported(format)) }
            }
            Form::Unknown => match field::read(name, value.trim_ascii(), Holds::Anything) {
                entry if entry.field.likeness() > Likeness::None => entry,
                _ => Entry::untestable(name, UNKNOWN_ATTRIBUTE),
            },
        };
        vec![entry]
    }
}

fn tagged<'a>(name: Option<&'a [u8]>, value: &'a [u8]) -> Entry<'a> {
    // OpenLDAP's Argon2 module stores a whole buffer: the hash, a zero, and whatever was there.
    let end = value.starts_with(b"{").then(|| memchr::memchr(0, value)).flatten();
    // Space around a hash is an editor's, and around a password a part of it.
    let entry =
        field::read(name, value[..end.unwrap_or(value.len())].trim_ascii(), Holds::Password);
    match entry.field {
        Field::Plain(..) => field::read(name, value, Holds::Password),
        _ => entry,
    }
}

/// Where the salt is zeros, the NT hash follows as it is.
fn samba_history<'a>(name: Option<&'a [u8]>, entry: &'a [u8]) -> Entry<'a> {
    let (salt, digest) = entry.split_at(entry.len().min(32));
    if salt.iter().all(|&digit| digit == b'0') {
        return windows::entry(name, b"", digest);
    }
    let (scheme, digest) = (
        construction::known("md5(raw(salt).raw(md4(utf16(password))))"),
        String::from_utf8_lossy(digest),
    );
    Entry::new(name, Field::of(construction::hash(scheme, b"", &digest, Some(salt)), digest))
}

/// OpenLDAP writes `time#syntax#length#password`, and 389-ds a time that ends in `Z`.
fn after_time(value: &[u8]) -> &[u8] {
    let parts = Vec::from_iter(value.splitn(4, |&byte| byte == b'#'));
    match (&parts[..], value.get(14)) {
        ([_, [b'1', b'.', ..], _, password], _) => password,
        (_, Some(b'Z')) => &value[15..],
        _ => value,
    }
}

/// The password as it is sent to Active Directory to be set.
fn quoted_utf16(value: &[u8]) -> Option<String> {
    let (units, []) = value.strip_prefix(b"\"\0")?.strip_suffix(b"\"\0")?.as_chunks() else {
        return None;
    };
    String::from_utf16(&Vec::from_iter(units.iter().copied().map(u16::from_le_bytes))).ok()
}

fn credentials(settings: &[u8]) -> Option<&[u8]> {
    const KEY: &[u8] = b"credentials=";
    let rest = &settings[memchr::memmem::find(settings, KEY)? + KEY.len()..];
    match rest {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => rest.split(u8::is_ascii_whitespace).next(),
    }
}

fn authentication(value: &[u8]) -> Field<'_> {
    let text = str::from_utf8(value).unwrap_or_default();
    let decoded = |text: &str| BASE64.decode(text.as_bytes()).ok();
    match Vec::from_iter(text.split('$').map(str::trim))[..] {
        [function @ ("SHA1" | "MD5"), salt, digest] => {
            let scheme = if function == "MD5" { &SMD5 } else { &SSHA };
            match (decoded(salt), decoded(digest)) {
                (Some(salt), Some(digest))
                    if digest.len() == Digest::of(scheme.kdf).function.bytes() =>
                {
                    Field::certain(Hash::of(scheme, Setting::new(scheme.kdf, salt), digest), text)
                }
                _ => Field::Unreadable(
                    "damaged authPassword: it is not a salt and a digest in base 64".into(),
                    Likeness::Marked,
                ),
            }
        }
        _ => Field::unsupported("this scheme of authPassword"),
    }
}
