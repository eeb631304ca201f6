//! What applications call the columns of their users. Headings are compared by their letters and
//! digits alone, and each list has the best first.

pub const HASHES: &[&str] = &[
    "passwordhash",
    "hashedpassword",
    "encryptedpassword",
    "cryptedpassword",
    "passworddigest",
    "pwhash",
    "pwdhash",
    "passhash",
    "userpassword",
    "userpass",
    "authenticationstring",
    "rolpassword",
    "password",
    "passwd",
    "passwort",
    "kennwort",
    "motdepasse",
    "contrasena",
    "senha",
    "wachtwoord",
    "haslo",
    "secretdata",
    "hashedsaltedvalue",
    "nthash",
    "ntlmhash",
    "ntlm",
    "credential",
    "spare4",
    "pass",
    "pwd",
    "hash",
];
/// Those of them that often mean something else.
pub const VAGUE: &[&str] = &["credential", "spare4", "pass", "pwd", "hash"];
pub const NT: &[&str] = &["nthash", "ntlmhash", "ntlm"];
pub const PLAIN: &[&str] =
    &["plainpassword", "plaintextpassword", "passwordplain", "clearpassword", "cleartextpassword"];
/// Those that can mean nothing but an account's name.
pub const LOGINS: &[&str] = &[
    "username",
    "userlogin",
    "login",
    "loginname",
    "samaccountname",
    "usename",
    "rolname",
    "benutzername",
];
pub const OTHER_NAMES: &[&str] = &[
    "user",
    "lowername",
    "benutzer",
    "utilisateur",
    "usuario",
    "nickname",
    "account",
    "accountname",
    "uid",
    "email",
    "emailaddress",
    "useremail",
    "mail",
    "name",
    "userid",
    "id",
];
pub const FULL_NAMES: &[&str] = &["fullname", "displayname", "realname", "gecos", "name"];
pub const NAME_PARTS: &[&str] = &["firstname", "givenname", "lastname", "surname", "familyname"];
pub const OTHER_FACTS: &[&str] = &["email", "emailaddress", "useremail", "phone"];
pub const LOCKED: &[&str] = &[
    "locked",
    "islocked",
    "accountlocked",
    "lockedout",
    "disabled",
    "isdisabled",
    "accountdisabled",
    "block",
    "blocked",
    "isblocked",
    "suspended",
    "issuspended",
    "banned",
    "inactive",
    "prohibitlogin",
];
pub const ACTIVE: &[&str] =
    &["active", "isactive", "enabled", "isenabled", "accountenabled", "rolcanlogin", "canlogin"];
/// Times that are set only while an account is locked.
pub const LOCK_TIMES: &[&str] = &["lockedat", "disabledat", "suspendedat", "deactivatedat"];
pub const STATES: &[&str] = &["status", "accountstatus", "userstatus", "state"];
/// What such a column says of an account that cannot log in.
pub const LOCKED_STATES: &[&str] = &[
    "disabled",
    "locked",
    "lockedtimed",
    "expiredlocked",
    "inactive",
    "suspended",
    "blocked",
    "deactivated",
];
/// Those that say yes for an administrator.
pub const PRIVILEGED: &[&str] = &[
    "rolsuper",
    "usesuper",
    "superpriv",
    "superuser",
    "issuperuser",
    "admin",
    "isadmin",
    "isadministrator",
    "admincount",
    "sysadmin",
    "issysadmin",
];
/// Those that name an account's roles or groups.
pub const ROLES: &[&str] = &["role", "roles", "userrole", "memberof", "groups", "tags"];
/// What else they call an administrator.
pub const HIGHEST_ROLES: &[&str] = &["administrator", "superuser", "superadmin", "sysadmin"];
/// When a password was set.
pub const CHANGES: &[&str] = &[
    "passwordlastchanged",
    "passwordlastset",
    "pwdlastset",
    "passwordchangedat",
    "passwordchanged",
    "passwordupdatedat",
    "lastpasswordchange",
    "passwordchangedate",
    "ptime",
];
/// When logging in stops.
pub const ENDS: &[&str] =
    &["rolvaliduntil", "valuntil", "validuntil", "accountexpires", "accountexpirationdate"];
pub const NEVER_EXPIRES: &[&str] = &["passwordneverexpires"];
pub const MAY_BE_BLANK: &[&str] = &["passwordnotrequired"];

pub const ALGORITHMS: &[&str] = &[
    "plugin",
    "hashingalgorithm",
    "hashalgorithm",
    "passwordalgorithm",
    "passwdhashalgo",
    "algorithm",
];

fn has_any(heading: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| heading.contains(part))
}

pub fn is_salt(heading: &str) -> bool {
    has_any(heading, &["salt", "pepper"])
}

/// Whether a hash under this heading is of a random token, and of no password.
pub fn is_token(heading: &str) -> bool {
    has_any(heading, &["token", "reset", "remember", "activation", "session", "backupcode"])
}

pub fn is_about_passwords(heading: &str) -> bool {
    has_any(heading, &["pass", "pwd", "credential", "lmhash"]) || HASHES.contains(&heading)
}

pub fn is_history(heading: &str) -> bool {
    let is_old = has_any(heading, &["previous", "former"]) || heading.starts_with("old");
    heading.contains("history") || is_old && has_any(heading, &["pass", "pwd", "hash"])
}
