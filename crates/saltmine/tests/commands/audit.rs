use crate::scratch::{Scratch, crypt, hashes};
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
    let audit = scratch.run("audit shadow --json --guesses 5000");
    assert_eq!(audit.code, 1);
    assert!(!(audit.out.clone() + &audit.err).contains("dragon"));
    let accounts = audit.json()["accounts"].clone();
    let statuses: Vec<_> = accounts.as_array().unwrap().iter().map(|a| &a["status"]).collect();
    assert_eq!(statuses, ["weak", "weak", "weak", "held", "empty", "no-hash", "untested"]);
    assert_eq!(
        accounts[0],
        json!({"name": "deploy", "file": "shadow", "line": 1, "scheme": "yescrypt", "locked": false,
               "status": "weak", "guesses": 1, "reason": "made from the account's name or details",
               "cost": "N=2^10, r=8, p=1", "kind": "user", "shared_with": 0, "shared_set": null,
               "change": null, "previous_status": null, "priority": 2, "privileged": false,
                              "fix": "chage -d 0 -- deploy"})
    );
    assert_eq!(accounts[1]["locked"], true);
    assert_eq!((&accounts[1]["shared_with"], &accounts[3]["guesses"]), (&json!(1), &json!(5000)));

    let again = scratch.run("audit shadow --show-passwords --time 100ms");
    assert!(again.err.contains("already recovered") && again.out.contains("dragon"));
    assert!(again.out.contains("shadow:7") && again.out.contains("damaged md5crypt hash"));
    assert_eq!(scratch.run("show shadow").out, "deploy:deploy\nold:dragon\ntwin:dragon\n");
}

#[test]
fn exit_codes_tell_clean_from_untested_from_broken() {
    let held = hashes(&[("a", "k8#Qz!v2")]);
    let scratch = Scratch::new().with("clean", &held).with("partly", held + "b:x:1:1:::\n");
    let codes = ["clean", "partly", "absent"]
        .map(|file| scratch.run(&format!("audit {file} --guesses 9")).code);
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

#[test]
fn the_default_budget_is_stated() {
    assert!(
        Scratch::new()
            .with("shadow", hashes(&[("a", "123456")]))
            .run("audit shadow")
            .err
            .contains("10 minutes")
    );
}

#[test]
fn every_source_of_guesses_finds_its_kind_and_names_it() {
    let expected = [
        ("svc7", "Svc72031!", "account's name"),
        ("ops", "Kilnwright123", "account's name"),
        ("web", "quarrystone1", "account's name"),
        ("a", "Zyxcorp2030", "organisation"),
        ("b", "Autumn2030!", "season"),
        ("c", "", "empty password"),
        ("d", "sunshine", "common password"),
        ("e", "Svc72031!", "another account's password"),
        ("f", "Kilnwright124", "variation"),
        ("g", "Kilnwright130", "variation"),
        ("i", "vexillum", "training list"),
    ];
    let accounts = expected.map(|(name, password, _)| (name, password));
    let passwd =
        "ops:x:1:1:Test Kilnwright,,,:/home/ops:/bin/sh\nweb:x:2:2::/srv/quarrystone:/bin/sh";
    let scratch = Scratch::new()
        .with("shadow", hashes(&accounts))
        .with("passwd", passwd)
        .with("list", "vexillum");
    for (budget, state) in [("--time 5m", "one"), ("--guesses 20000", "two")] {
        let audit = scratch.run(&format!("audit shadow passwd --json --words zyxcorp --month 2031-01 --train list {budget} --state {state}"));
        assert_eq!(audit.each("status"), ["weak"; 11]);
        for (reason, (name, _, expected)) in audit.each("reason").iter().zip(expected) {
            assert!(reason.as_str().unwrap().contains(expected), "{name}: {reason}");
        }
    }
}

#[test]
fn a_number_of_guesses_fixes_them_and_what_the_store_knows_stays_weak() {
    let order = Scratch::new().run("candidates --limit 3001 --words zyxcorp").out;
    let order: Vec<&str> = order.lines().collect();
    let shadow =
        hashes(&[("a", order[2999]), ("b", order[3000]), ("c", "zyxcorp1"), ("d", "zyxcorp1!!")]);
    let scratch = Scratch::new().with("shadow", shadow);
    let verdicts = || {
        let audit =
            scratch.run("audit shadow --guesses 3000 --words zyxcorp --json --show-passwords");
        ["status", "guesses", "reason"].map(|field| audit.each(field))
    };
    let first = verdicts();
    assert_eq!(
        (&first[0][..], &first[1][..2]),
        (&["weak", "held", "weak", "weak"].map(|s| json!(s))[..], &[json!(3000), json!(3000)][..])
    );
    assert_eq!(verdicts(), first);
    assert_eq!(scratch.run("audit shadow --guesses 9000 --json").each("status")[1], "weak");
    assert_eq!(verdicts()[0], ["weak"; 4]);
}

#[test]
fn next_months_audit_goes_on_and_says_what_changed() {
    let strong = "k8#Qz!v2-x";
    let before = hashes(&[
        ("kept", strong),
        ("mended", "dragon"),
        ("lazy", "qzjxkv7"),
        ("worse", "k8#Qz!v2-y"),
        ("gone", "123456"),
    ]);
    let after = hashes(&[
        ("new", "qwerty"),
        ("kept", strong),
        ("mended", "k8#Qz!v2-z"),
        ("lazy", "qzjxkv8"),
        ("worse", "monkey"),
    ]);
    let scratch = Scratch::new().with("january", before).with("words", "qzjxkv7");
    scratch.run("crack january --wordlist words");
    let first = scratch.run("audit january --json --time 3s --month 2031-12");
    assert!(first.json()["changes"].is_null());

    let scratch = scratch.with("january", &after);
    let second = scratch.run("audit january --json --time 3s --month 2032-01");
    assert!(second.err.contains("1 hash went on"), "{}", second.err);
    assert!(second.each("guesses")[1].as_u64() >= first.each("guesses")[0].as_u64());
    assert_eq!(second.each("status"), ["weak", "held", "held", "weak", "weak"]);
    assert_eq!(
        second.each("change"),
        ["new", "same", "password-changed", "password-changed", "password-changed"]
    );
    let counts =
        ["new", "removed", "password_changed", "newly_weak", "still_weak", "no_longer_weak"];
    assert_eq!(counts.map(|count| second.json()["changes"][count].clone()), [1, 1, 3, 2, 1, 1]);
    assert_eq!(scratch.run("report --json").json()["changes"], second.json()["changes"]);

    let copy = scratch.with("february", after).run("audit february --time 100ms");
    assert!(copy.out.contains("2 newly weak, 1 no longer weak"), "{}", copy.out);
}

#[test]
fn a_dry_run_plans_and_recovers_nothing() {
    let costly = crypt("x", "$2b$04$abcdefghijklmnopqrstuu").replace("$04$", "$25$");
    let shadow = hashes(&[("a", "123456"), ("b", "x")])
        + &format!("c:{}\nd:{costly}", crypt("x", "$6$salt"));
    let scratch = Scratch::new().with("shadow", shadow);
    let plan = scratch.run("audit shadow --dry-run --time 90s --json").json();
    let steps = plan["plan"].as_array().unwrap();
    assert_eq!(
        steps.iter().map(|step| &step["scheme"]).collect::<Vec<_>>(),
        ["md5crypt", "sha512crypt"]
    );
    let [two_salts, one] = [0, 1].map(|step| steps[step]["seconds"].as_f64().unwrap());
    assert!((two_salts + one).round() == 90.0 && (55.0..75.0).contains(&two_salts), "{plan}");
    assert!(plan["untested"][0]["reason"].as_str().unwrap().contains("more than the 90 s allowed"));
    assert_eq!((scratch.run("show shadow").out, scratch.run("resume").code), (String::new(), 2));
}

#[test]
fn the_model_finds_what_the_list_lacks() {
    assert!(saltmine_candidates::common::list().all(|word| word != b"hello2010"));
    let audit =
        Scratch::new().with("shadow", hashes(&[("a", "hello2010")])).run("audit shadow --json");
    assert_eq!(audit.each("reason"), [saltmine_candidates::common::PATTERN]);
}

#[test]
fn under_a_memory_cap_a_hash_that_exceeds_it_is_refused_and_the_rest_are_tested() {
    let large = format!("$argon2id$v=19$m=3000000,t=1,p=1$c2FsdHNhbHQ${}", "A".repeat(43));
    let scratch =
        Scratch::new().with("shadow", format!("a:{large}\nb:{}\n", crypt("123456", "$y$j9T$salt")));
    for flag in ["-v", "-d"] {
        let capped = scratch.shell(&format!("ulimit {flag} 3000000; saltmine audit shadow --guesses 9 --threads 2 --device cpu --json"));
        assert_eq!(capped.each("status"), ["untested", "weak"]);
        assert!(capped.each("reason")[0].as_str().unwrap().contains("MiB of memory"));
    }
}
