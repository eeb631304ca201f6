//! What each layout says of its accounts, and what it leaves open.

use data_encoding::BASE64;
use saltmine_engine::{Account, Accounts, Credential, Kind};
use std::io::Cursor;

const HASH: &str = "$1$$I2o9Z7NcvQAKp7wyCTlia0";
const NT: &str = "8846f7eaee8fb117ad06bdd830b7586c";
const NO_LM: &str = "aad3b435b51404eeaad3b435b51404ee";

fn read(bytes: impl Into<Vec<u8>>) -> Result<Accounts, String> {
    let mut accounts = Accounts::default();
    accounts
        .read_from(Cursor::new(bytes.into()), "file".as_ref())
        .map_err(|error| error.to_string())?;
    Ok(accounts)
}

/// Each account as its name, its marks and what it holds, with `?` after what is in doubt.
fn summary(text: impl Into<Vec<u8>>) -> String {
    let accounts = read(text).unwrap();
    let describe = |account: &Account| {
        let scheme = |&target: &usize| accounts.hashes[target].scheme.name;
        let what = match &account.credential {
            Credential::Hash { .. } => {
                Vec::from_iter(account.targets().iter().map(scheme)).join("/")
            }
            Credential::Plain(recovery) => {
                format!("={}", String::from_utf8_lossy(&recovery.password))
            }
            Credential::Reversible => "reversible".into(),
            Credential::Empty => "empty".into(),
            Credential::NoHash => "no-hash".into(),
            Credential::Untestable(_) => "untested".into(),
        };
        let kind = match account.kind {
            Kind::Machine => "machine ",
            Kind::History => "former ",
            _ => "",
        };
        let name = String::from_utf8_lossy(account.name.as_deref().unwrap_or(b"-"));
        let (lock, doubt) = (
            if account.locked { "locked " } else { "" },
            if account.doubt().is_some() { "?" } else { "" },
        );
        format!("{name} {lock}{kind}{what}{doubt}")
    };
    Vec::from_iter(accounts.list.iter().map(describe)).join(", ")
}

#[test]
fn only_a_format_that_says_so_makes_an_account_empty_or_without_a_hash() {
    for (line, expected) in [
        ("u::20400:0:99999:7:::", "u empty"),
        ("u::1000:1000:U:/home/u:/bin/sh", "u empty"),
        ("u::1:1::0:0:U:/home/u:/bin/sh", "u empty"),
        ("u:*************:1:1::0:0:U:/home/u:/bin/sh", "u locked no-hash"),
        ("u:", "u untested"),
        ("u::x", "u untested"),
        ("users::100:", "users untested"),
        ("fe80::1:2:3:4:5", "fe80 untested"),
        ("std::vector::push_back", "std untested"),
        ("user a on #0 ~app:*", "a untested"),
        ("u:********", "u untested"),
        ("u:!:1:1::/home/u:/bin/ksh", "u untested"),
    ] {
        assert_eq!(summary(line), expected, "{line}");
    }
}

#[test]
fn random_bytes_give_no_finding() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..300 {
        let byte =
            |_| if round % 2 == 0 { rng.u8(..) } else { *rng.choice(b"::\n\nab \xe9-").unwrap() };
        let Ok(accounts) = read(Vec::from_iter((0..round * 30).map(byte))) else { continue };
        let is_finding = |account: &Account| {
            matches!(account.credential, Credential::Empty | Credential::Plain(_))
        };
        assert!(!accounts.list.iter().any(is_finding), "round {round}");
    }
}

#[test]
fn other_files_are_named_or_taken_for_locked_ones() {
    assert!(read(b"PGDMP\x01\x0e\0").unwrap_err().contains("pg_restore"));
    for start in [
        &b"%PDF-1.7\n1 0 obj\n<< /A (x::y) >>\n"[..],
        b"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n",
        b"Bag Attributes\n  localKeyID: 01\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n",
        b"-----BEGIN OPENSSH PRIVATE KEY-----\n",
        b"PuTTY-User-Key-File-3: ssh-ed25519\n",
        b"PK\x03\x04\x14\0\x01\0",
        b"7z\xbc\xaf\x27\x1c\0\x04",
        b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5",
    ] {
        let causes = Vec::from_iter(
            read(start).unwrap().list.iter().map(|account| account.credential.clone()),
        );
        assert!(
            matches!(&causes[..], [Credential::Untestable(cause)] if cause.contains("cut short")),
            "{causes:?}"
        );
    }
}

#[test]
fn a_bare_digest_has_every_reading_that_fits_and_stays_in_doubt() {
    let sha1s = "sha1/mysql-native/ripemd160/sha1(sha1(password))";
    let sha1 = "5baa61e4c9b93f3f0682250b6cf8331b7ee68fd8";
    for (line, expected) in [
        (format!("u:{NT}"), "u nt/md5/lm/md4/md5(md5(password))?"),
        (format!("u:{sha1}:pepper"), &format!("u {sha1s}/ssha?")),
        (format!("u:{sha1}:u@example.org"), &format!("u {sha1s}?")),
        (format!("{sha1}:abJnggxhB/yWI"), &format!("- {sha1s}/ssha?")),
        (format!("{NT}:{HASH}"), &format!("{NT} md5crypt")),
        (format!("u:*{}", sha1.to_uppercase()), "u mysql-native"),
        (format!("u:{NO_LM}"), "u untested"),
        (format!("u:{NO_LM}:{NT}"), "u nt"),
        (format!("u:7:{NT}:{NT}"), "u nt?"),
        (format!("u:7:{NT}::::"), "u lm?"),
        (format!("u:{NT}:0:0:root:/root:/bin/sh"), "u nt/md5/lm/md4/md5(md5(password))?"),
        ("Hashes:\n{SHA}qZk+NkcGgWq6PiVxeFDCbJzQ2J0=".into(), "Hashes untested, - sha1"),
        (format!("hostname a\nu:{sha1}"), &format!("u {sha1s}?")),
        (format!("login,NTHash\nu,{NT}"), "u nt"),
    ] {
        assert_eq!(summary(&*line), expected, "{line}");
    }
}

#[test]
fn marks_hold_in_every_layout() {
    let nt = format!("$NT${NT}");
    for (text, expected) in [
        (format!("*disabled* u:501:{NO_LM}:{NT}:::"), "u locked nt"),
        (
            format!("u:1:{NO_LM}:{NT}::: (pwdLastSet=2026-03-02 09:14) (status=Disabled)"),
            "u locked nt",
        ),
        (format!("pc:1:{NO_LM}:{NT}:[WD         ]:LCT-1:"), "pc locked machine nt"),
        (format!("pc$:{nt}\nu_history_2:{nt}"), "pc$ machine nt, u_history_2 former nt"),
        (format!("login,hash,userAccountControl\npc,{nt},4098"), "pc locked machine nt"),
        (format!("login,hash,status\nu,{nt},EXPIRED & LOCKED\nv,{nt},OPEN"), "u locked nt, v nt"),
        (
            format!(r#"[{{"login": "pc$", "enabled": false, "auth": {{"hash": "{nt}"}}}}]"#),
            "pc$ locked machine nt",
        ),
        (
            format!(
                "dn: cn=pc\ncn: pc\nobjectClass: computer\nsambaAcctFlags: [DU ]\nsambaNTPassword: {NT}"
            ),
            "pc locked machine nt",
        ),
        (format!("u:\n\tpassword = {HASH}\n\taccount_locked = true"), "u locked md5crypt"),
    ] {
        assert_eq!(summary(&*text), expected, "{text}");
    }
}

#[test]
fn every_password_of_a_directory_counts() {
    let raw = BASE64.encode(&hex::decode(NT).unwrap().repeat(2));
    let quoted =
        BASE64.encode(&Vec::from_iter("\"secret\"".encode_utf16().flat_map(u16::to_le_bytes)));
    for (attributes, expected) in [
        (
            format!("unicodePwd:: {quoted}\nntPwdHistory:: {raw}"),
            "u =secret, u former nt, u former nt",
        ),
        (
            format!(
                "pwdHistory: 20260302091402Z#1.3.6.1.4.1.1466.115.121.1.40#33#{{CRYPT}}{HASH}\nuserPassword: a b"
            ),
            "u former md5crypt, u =a b",
        ),
        ("krbPrincipalKey:: AAAA".into(), "u untested"),
        (format!("krbPrincipalKey:: AAAA\nuserPassword: {{CRYPT}}{HASH}"), "u md5crypt"),
        ("userPassword: {SASL}u@EXAMPLE".into(), "u untested"),
        ("userPassword: {CRYPT}*\nmailPassword: x1".into(), "u locked no-hash, u untested"),
        (
            "olcSyncrepl: rid=1 credentials=\"a b\" retry=5\nolcPasswordHash: {SSHA}".into(),
            "u =a b",
        ),
        ("userAccountControl: 514".into(), "u locked untested"),
        ("sn: no entry has a password, so the export may lack them".into(), "u untested"),
    ] {
        assert_eq!(summary(format!("dn: uid=u\nuid: u\n{attributes}")), expected, "{attributes}");
    }
}

#[test]
fn every_user_of_a_json_export_counts() {
    for (text, expected) in [
        (
            r#"{"name": "prod", "teams": [{"name": "t", "members": [{"name": "a", "password": H}, {"name": "b"}]}]}"#,
            "a md5crypt, b no-hash",
        ),
        (
            r#"{"users": {"a": {"hash": H}, "b": {"hash": "x1"}, "a": {"hash": H}}}"#,
            "a md5crypt, b untested, a md5crypt",
        ),
        (
            r#"{"users": {"token_bot": {"hash": H}, "oldman": {"hash": H}}}"#,
            "token_bot md5crypt, oldman md5crypt",
        ),
        (r#"{"a": H, "b": "letmein"}"#, "a md5crypt, b untested"),
        (
            r#"[{"login": "a", "password": H, "old_passwords": [H], "reset_token": H}]"#,
            "a md5crypt, a former md5crypt",
        ),
        (
            r#"[{"login": "a", "password": H, "reports": [{"login": "b", "password": H}]}]"#,
            "a md5crypt, b md5crypt",
        ),
        (r#"{"login": "a", "credentials": [{"type": "password", "value": "x"}]}"#, "a untested"),
        (r#"{"login": "a", "services": {"password": {"bcrypt": H}}}"#, "a untested"),
        (r#"{"users": [{"login": "a"}]}"#, "a untested"),
    ] {
        assert_eq!(summary(text.replace('H', &format!("\"{HASH}\""))), expected, "{text}");
    }
    assert!(
        read(format!("{}{}", "[".repeat(99), "]".repeat(99)))
            .unwrap_err()
            .contains("nested more than")
    );
}

#[test]
fn every_column_of_passwords_counts() {
    let text = format!(
        "login,password,old_password,legacy,remember_digest\na,{HASH},$NT${NT},,{HASH}\nb,,,{HASH},\nc,,,,"
    );
    assert_eq!(summary(text), "a md5crypt, a former nt, b md5crypt, c no-hash");
    assert_eq!(summary("rolname,rolpassword\na,********\nb,"), "a untested, b untested");
    assert_eq!(summary("User\tHost\tPassword\nroot\t%\t"), "root untested");
    let endless = format!("login,password\na,{HASH}\nb,{}", "x,".repeat(5 << 20));
    assert!(read(endless).unwrap_err().contains("line 3: a row is longer than 4 MiB"));
}

#[test]
fn a_configuration_gives_its_passwords_and_nothing_else() {
    let text = "hostname r\nbanner login ^C\npassword 0 required\nu::1:1:::\n^C\nenable password level 5 0 five\n\
                username a password b privilege 15\nusername asa password 8Jo/250lhl6l1M1h encrypted\n\
                interface e0\n description password 7 none\n ip ospf message-digest-key 1 md5 7 07032458430C100B\n\
                password encryption aes\nline con 0\n password console\n";
    assert_eq!(
        summary(text),
        "enable =five, a =b, asa cisco-asa/cisco-asa, ip =letmein, line con 0 =console"
    );
    assert_eq!(
        summary("system {\n radius-server {\n secret \"$9$abcDEF\";\n }\n}"),
        "secret reversible"
    );
}

#[test]
fn keycloaks_credentials_count_in_any_case() {
    let realm = include_str!("../../saltmine/tests/data/exports/refused/keycloak-realm.json");
    let in_capitals = summary(realm.replace(r#": "password""#, r#": "PASSWORD""#));
    assert!(in_capitals.starts_with("ann pbkdf2-sha256, bruno pbkdf2-sha512"), "{in_capitals}");
}
