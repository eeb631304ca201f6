//! Which findings come first.

use crate::scratch::{Scratch, crypt, pwdump};
use serde_json::Value;

/// The names of the findings, in the order of their priorities.
fn by_priority(report: &Value) -> Vec<&str> {
    let mut all = Vec::from_iter(report["accounts"].as_array().unwrap());
    all.retain(|account| account["priority"].is_u64());
    all.sort_by_key(|account| account["priority"].as_u64());
    all.into_iter().map(|account| account["name"].as_str().unwrap()).collect()
}

const AUDIT: &str = "audit --guesses 100 --device cpu --json";

#[test]
fn usable_administrators_of_unix_come_first() {
    let users = [
        ("locked", "1001:100", "/bin/sh", "!", "19000:0:90:7::"),
        ("daemon", "2:2", "/usr/sbin/nologin", "", "19000:0:90:7::"),
        ("gone", "1002:100", "/bin/sh", "", "19000:0:90:7::19001"),
        ("plain", "1003:100", "/bin/sh", "", "19000:0:99999:7::"),
        ("toor", "0:100", "/bin/sh", "", "19000:0:90:7::"),
        ("member", "1004:100", "/bin/sh", "", "19000:0:90:7::"),
        ("primary", "1005:10", "/bin/sh", "", "19000:0:90:7::"),
    ];
    let passwd = users.map(|(name, ids, shell, ..)| format!("{name}:x:{ids}::/:{shell}\n"));
    let shadow = users.map(|(name, _, _, lock, ages)| {
        format!("{name}:{lock}{}:{ages}:\n", crypt("123456", "$1$a"))
    });
    let scratch = Scratch::new().with("passwd", passwd.concat()).with("shadow", shadow.concat());
    let scratch =
        scratch.with("group", "users:x:100:plain\r\nwheel:x:10:\r\nsudo:x:27:locked,member\r\n");
    let audit = scratch.run(&format!("{AUDIT} group shadow passwd"));
    assert_eq!(
        by_priority(&audit.json()),
        ["toor", "member", "primary", "plain", "locked", "daemon", "gone"]
    );

    let today: u64 = scratch.ok("date -u -d $(date +%F) +%s").trim().parse().unwrap();
    assert_eq!(audit.each("password_age_days")[0], today / 86_400 - 19_000);
    for (flag, place) in [("no_shell", 1), ("expired", 2), ("never_expires", 3)] {
        let marked = audit.each(flag).into_iter().enumerate().filter(|(_, own)| own == true);
        assert_eq!(Vec::from_iter(marked.map(|(place, _)| place)), [place], "{flag}");
    }
    assert!(audit.json()["actions"][0].as_str().unwrap().contains("privileged"));
}

#[test]
fn each_source_tells_its_own_administrators() {
    let hash = crypt("123456", "$1$a");
    let person = |name: &str, more: &str| {
        format!("dn: uid={name},dc=x\nuid: {name}\n{more}userPassword: {{CRYPT}}{hash}\n\n")
    };
    for (file, text) in [
        ("dump", pwdump("plain", 1104, "123456") + &pwdump("boss", 500, "123456")),
        (
            "a.ldif",
            person("plain", "memberOf: cn=staff,dc=x\n")
                + &person("boss", "memberOf: CN=Domain Admins,CN=Users,DC=x\n"),
        ),
        ("a.csv", format!("username,password,is_superuser\nplain,{hash},0\nboss,{hash},1\n")),
        ("b.csv", format!("rolname;rolsuper;rolpassword\nplain;f;{hash}\nboss;t;{hash}\n")),
    ] {
        let audit = Scratch::new().with(file, text).run(&format!("{AUDIT} {file}"));
        assert_eq!(by_priority(&audit.json()), ["boss", "plain"], "{file}");
    }
}

#[test]
fn sambas_flags_are_shown() {
    let line = format!(
        "ann:1000:{}:{}:[UNX        ]:LCT-5F000000:\n",
        "X".repeat(32),
        crate::scratch::nt("123456")
    );
    let audit = Scratch::new().with("smbpasswd", line).run(&format!("{AUDIT} smbpasswd"));
    assert!(
        ["never_expires", "password_not_required"].iter().all(|flag| audit.each(flag) == [true])
    );
}
