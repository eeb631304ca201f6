use crate::scratch::{Scratch, crypt};
use serde_json::json;

fn mixed() -> Scratch {
    let lines = [
        format!("deploy:{}:1:::", crypt("deploy", "$y$j75$salt")),
        format!("old:!{}:1:::", crypt("dragon", "$6$rounds=1000$salt")),
        format!("twin:{}:1:::", crypt("dragon", "$6$rounds=1000$salt")),
        format!("strong:{}:1:::", crypt("k8#Qz!v2", "ab")),
        "kiosk::1:::".into(),
        "daemon:*:1:::".into(),
        "cut:$1$salt$abc:1:::".into(),
    ];
    Scratch::new().with("shadow", lines.join("\n"))
}

#[test]
fn every_account_gets_a_verdict_and_passwords_only_on_request() {
    let scratch = mixed();
    let audit = scratch.run("audit shadow --json");
    assert_eq!(audit.code, 1);
    assert!(
        audit.err.contains("10 minutes") && !(audit.out.clone() + &audit.err).contains("dragon")
    );
    let accounts = audit.json()["accounts"].clone();
    let statuses: Vec<_> = accounts.as_array().unwrap().iter().map(|a| &a["status"]).collect();
    assert_eq!(statuses, ["weak", "weak", "weak", "held", "empty", "no-hash", "untested"]);
    assert_eq!(
        accounts[0],
        json!({"name": "deploy", "file": "shadow", "line": 1, "scheme": "yescrypt", "locked": false,
               "status": "weak", "guesses": 1, "reason": "the account's own name"})
    );
    assert_eq!(accounts[1]["locked"], true);
    assert!(accounts[3]["guesses"].as_u64().unwrap() >= 1_000_000);

    let again = scratch.run("audit shadow --show-passwords");
    assert!(again.err.contains("already recovered") && again.out.contains("dragon"));
    assert!(again.out.contains("shadow:7") && again.out.contains("damaged md5crypt hash"));
    assert_eq!(scratch.run("show shadow").out, "deploy:deploy\nold:dragon\ntwin:dragon\n");
}

#[test]
fn exit_codes_tell_clean_from_untested_from_broken() {
    let held = format!("a:{}\n", crypt("k8#Qz!v2", "ab"));
    let scratch = Scratch::new().with("clean", &held).with("partly", held + "b:x:1:1:::\n");
    let codes =
        ["clean", "partly", "absent"].map(|file| scratch.run(&format!("audit {file}")).code);
    assert_eq!(codes, [0, 3, 2]);
    assert!(scratch.run("audit absent").err.contains("absent: No such file"));
}

#[test]
fn names_cannot_drive_the_terminal() {
    let scratch = Scratch::new().with("shadow", format!("a\x1b[2J:{}", crypt("123456", "ab")));
    for command in ["audit shadow", "show shadow", "identify shadow"] {
        let out = scratch.run(command).out;
        assert!(!out.is_empty() && !out.contains('\x1b'), "{command}");
    }
}

#[test]
fn the_example_file_reads_as_the_readme_shows_it() {
    let scratch = Scratch::new().with("shadow", include_str!("../../../../examples/shadow"));
    let accounts = scratch.run("identify shadow --json").json()["accounts"].clone();
    let accounts = accounts.as_array().unwrap();
    let hashes = accounts.iter().filter(|account| account["scheme"].is_string());
    assert_eq!((accounts.len(), hashes.count()), (14, 9));
}
