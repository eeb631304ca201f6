//! The fixes that a report writes, given to the programs that they are for.

use crate::scratch::{Scratch, crypt, pwdump};
use crate::servers::{with_openldap, with_postgresql};
use data_encoding::BASE64;

const AWKWARD: [&str; 8] = [
    "o'neil",
    "a b",
    "$(touch owned)",
    "`touch owned`",
    "a -d",
    "x\";DROP ROLE strong;--",
    "jörg\\n",
    "*",
];
const STRONG: &str = "k8#Qz!v2-x";
const AUDIT: &str = "saltmine audit --guesses 100 --device cpu";

fn accounts<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    AWKWARD.map(|name| (name, "123456")).into_iter().chain([("strong", STRONG)])
}

#[test]
fn chage_expires_the_weak_passwords_and_no_other() {
    let passwd = accounts().map(|(name, _)| format!("{name}:x:0:0::/:/bin/sh\n"));
    let shadow =
        accounts().map(|(name, own)| format!("{name}:{}:19000:0:99999:7:::\n", crypt(own, "$1$a")));
    let scratch = Scratch::new();
    scratch.ok("mkdir -p root/etc && cp /etc/login.defs root/etc && touch root/etc/group");
    let scratch =
        scratch.with("root/etc/passwd", String::from_iter(passwd) + "open:x:9:9::/:/bin/sh\n");
    let scratch =
        scratch.with("root/etc/shadow", String::from_iter(shadow) + "open::19000:0:99999:7:::\n");
    scratch.shell(&format!("{AUDIT} root/etc/shadow --report fix.sh"));
    let within = r#"set -e; [ "$(id -u)" = 0 ] && as_root=env || as_root='unshare --map-root-user'
        chage() { $as_root chage -R "$PWD/root" "$@"; }
        usermod() { $as_root usermod -R "$PWD/root" "$@"; }
        . ./fix.sh; test ! -e owned"#;
    scratch
        .with("within", within)
        .ok("sh within && cp root/etc/shadow after && shellcheck -S error fix.sh && cat after")
        .lines()
        .for_each(|line| {
            let fields = Vec::from_iter(line.split(':'));
            assert_eq!(fields[2] == "0", AWKWARD.contains(&fields[0]), "{line}");
            assert_eq!(fields[1] == "!", fields[0] == "open", "{line}");
        });
}

#[test]
fn postgresql_ends_the_weak_passwords_and_no_other() {
    let roles = accounts().chain([("two\nlines\\", "123456")]);
    let roles = roles.map(|(name, own)| {
        format!("CREATE ROLE \"{}\" LOGIN PASSWORD '{own}';\n", name.replace('"', "\"\""))
    });
    let scratch = Scratch::new().with("roles.sql", String::from_iter(roles));
    let script = format!(
        "sql -c 'SET password_encryption = md5' -f roles.sql
        sql --csv -c 'SELECT * FROM pg_authid' >roles.csv
        {AUDIT} roles.csv --report fix.sql >&2 || true
        sql -f fix.sql
        sql -At -c 'SELECT count(*) FROM pg_authid WHERE rolvaliduntil <= now()'
        sql -At -c 'SELECT rolname FROM pg_authid WHERE rolpassword IS NOT NULL AND rolvaliduntil IS NULL'"
    );
    assert_eq!(with_postgresql(&scratch, &script), "9\nstrong\n");
}

#[test]
fn slapd_resets_the_weak_passwords_and_no_other() {
    let entry = |(name, own): (&str, &str)| {
        let dn = format!(
            "uid={},dc=x",
            String::from_iter(name.bytes().map(|byte| format!("\\{byte:02x}")))
        );
        let (uid, hash) = (BASE64.encode(name.as_bytes()), crypt(own, "$1$a"));
        format!(
            "dn: {dn}\nobjectClass: account\nobjectClass: simpleSecurityObject\nuid:: {uid}\nuserPassword: {{CRYPT}}{hash}\n\n"
        )
    };
    let long = "long,".repeat(30);
    let people = accounts().chain([(&*long, "123456"), ("two\nlines", "123456")]).map(entry);
    let scratch = Scratch::new().with("people", String::from_iter(people));
    let script = format!(
        "ldap add -f people >&2
        ldap search -b dc=x >export.ldif
        {AUDIT} export.ldif --report fix.ldif >&2 || true
        ldap modify -f fix.ldif >&2
        ldap search -LLL -b dc=x '(pwdReset=TRUE)' 1.1 | grep -c ^dn
        ldap search -LLL -b dc=x '(&(uid=*)(!(pwdReset=TRUE)))' 1.1"
    );
    assert_eq!(with_openldap(&scratch, &script).trim(), "10\ndn: uid=strong,dc=x");
}

#[test]
fn powershell_gets_each_name_as_one_literal_and_accepted_accounts_are_left_out() {
    let dump = pwdump("CORP\\o’neil'$x", 1104, "123456") + &pwdump("backup", 1105, "123456");
    let scratch = Scratch::new().with("dump", dump).with("accepted", "backup,offline,2099-01-01");
    scratch.shell(&format!("{AUDIT} dump --accept accepted --report fix.ps1"));
    let script = scratch.read("fix.ps1");
    let commands = Vec::from_iter(script.lines().filter(|line| line.starts_with("Set-")));
    assert_eq!(commands, ["Set-ADUser -Identity 'o’’neil''$x' -ChangePasswordAtLogon $true"]);
}
