//! The lines that `cost` prints, given to the programs that they are for.

use crate::scratch::Scratch;
use crate::servers::with_openldap;
use saltmine_formats::{Hash, named};

const PASSWORD: &str = "k8Qz-v2-xw";

/// Copies this system's password programs into `root`, which has accounts of its own.
const MAKE_ROOT: &str = r#"
set -eu
mkdir -p root/etc/pam.d
programs="/usr/bin/passwd /usr/sbin/chpasswd /usr/sbin/newusers $(ls /lib/*/security/pam_{unix,deny,permit}.so)"
cp --parents --dereference $programs $(ldd $programs | grep -o '/[^ ]* (' | tr -d '(' | sort -u) root
chmod u-s root/usr/bin/passwd
cp /etc/login.defs root/etc
for program in passwd chpasswd newusers; do
    echo '@include common-password' >root/etc/pam.d/$program
done
printf '%s:x:0:0::/:/bin/sh\n' root a b c >root/etc/passwd
echo root:x:0: >root/etc/group
"#;

/// Sets a password with each program, and prints the three hashes.
const SET_PASSWORDS: &str = r#"
set -eu
inside() {
    if [ "$(id -u)" = 0 ]; then chroot root "$@"; else unshare --map-root-user --root=root "$@"; fi
}
inside /usr/sbin/chpasswd --help >/dev/null || {
    echo "This test needs root, or user namespaces." >&2
    exit 1
}
printf '%s\n' "$1" 'password requisite pam_deny.so' 'password required pam_permit.so' \
    >root/etc/pam.d/common-password
printf '%s:*:1:0:99999:7:::\n' root a b c >root/etc/shadow
printf '%s\n' "$2" "$2" | inside /usr/bin/passwd a >&2
echo "b:$2" | inside /usr/sbin/chpasswd
echo "c:$2:0:0::/:/bin/sh" | inside /usr/sbin/newusers
tail -n 3 root/etc/shadow | cut -d: -f2
"#;

/// Gives `program` the line for `place` at each of `costs`. It returns hashes of the password.
fn assert_hashes_as_rated(place: &str, costs: &[(&str, u32)], program: impl Fn(&str) -> String) {
    for &(name, cost) in costs {
        let scheme = named(name).unwrap();
        let setting = scheme.new_setting(cost, [0; 16]);
        let lines = saltmine::lines_to_paste(scheme, cost, &setting);
        let hashes =
            program(&lines.iter().find(|line| line.place.starts_with(place)).unwrap().text);
        assert!(!hashes.is_empty());
        for text in hashes.lines() {
            let hash = Hash::parse(text).expect(text).0;
            assert_eq!(hash.setting.kdf.describe(), setting.kdf.describe(), "{text}");
            assert_eq!(*scheme.digest(PASSWORD.as_bytes(), &hash.setting), *hash.digest, "{text}");
        }
    }
}

const OF_CRYPT: [(&str, u32); 5] = [
    ("yescrypt", 3),
    ("gost-yescrypt", 4),
    ("sha256crypt", 1234),
    ("sha512crypt", 2345),
    ("bcrypt", 6),
];

#[test]
fn debians_programs_take_the_lines_for_pam() {
    let scratch = Scratch::new().with("make-root", MAKE_ROOT).with("set-passwords", SET_PASSWORDS);
    scratch.ok("bash make-root");
    assert_hashes_as_rated("PAM", &OF_CRYPT, |line| {
        scratch.ok(&format!("bash set-passwords '{line}' {PASSWORD}"))
    });
}

#[test]
fn htpasswd_takes_its_line() {
    assert_hashes_as_rated("Apache", &[("bcrypt", 6)], |line| {
        Scratch::new()
            .ok(&(line.replace("FILE USER", &format!("-bn ann {PASSWORD}")) + " | grep -o '$2.*'"))
    });
}

#[test]
fn slapd_takes_its_changes() {
    let script = format!(
        "ldap modify -f changes >&2
        printf 'dn: uid=ann,dc=x\nobjectClass: account\nobjectClass: extensibleObject\n' | ldap add >&2
        ldap passwd -s {PASSWORD} uid=ann,dc=x
        ldap search -b uid=ann,dc=x >export.ldif
        echo {PASSWORD} | saltmine crack export.ldif --wordlist - --device cpu >&2
        saltmine export export.ldif --format hashcat | cut -d: -f1 | sed 's/.*}}//'"
    );
    let slapd = |changes: &str| with_openldap(&Scratch::new().with("changes", changes), &script);
    assert_hashes_as_rated("OpenLDAP on Linux", &OF_CRYPT, slapd);
    assert_hashes_as_rated("OpenLDAP 2.5 on Debian", &[("argon2i", 1536)], slapd);
}

#[test]
fn php_takes_its_lines() {
    assert_hashes_as_rated(
        "PHP",
        &[("bcrypt", 6), ("argon2id", 1536), ("argon2i", 1280)],
        |line| {
            let program = format!("<?php $password = '{PASSWORD}'; {line} echo $hash;");
            Scratch::new().with("hash.php", program).ok("php hash.php")
        },
    );
}

#[test]
fn django_takes_its_settings() {
    let costs =
        [("pbkdf2-sha256", 1234), ("pbkdf2-sha1", 2345), ("argon2id", 1536), ("bcrypt-sha256", 6)];
    assert_hashes_as_rated("Django", &costs, |lines| {
        Scratch::new().with("site_settings.py", format!("SECRET_KEY = 'x'\n{lines}")).ok(&format!(
            "DJANGO_SETTINGS_MODULE=site_settings /usr/bin/python3 -c \
             'from django.contrib.auth import hashers; print(hashers.make_password(\"{PASSWORD}\"))'"
        ))
    });
}
