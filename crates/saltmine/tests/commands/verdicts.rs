//! What it takes for an account to have held.

use crate::scratch::{Scratch, crypt, hashes};

/// As `sha1sum` gives them, of `password` and of `k8#Qz!v2-x`.
const WEAK_SHA1: &str = "5baa61e4c9b93f3f0682250b6cf8331b7ee68fd8";
const STRONG_SHA1: &str = "7bc74afa6e7742a4bf0fc53ba1c9dfd035f53fd5";
const STRONG: &str = "k8#Qz!v2-x";

fn statuses(text: &str, flags: &str) -> String {
    let audit =
        Scratch::new().with("file", text).run(&format!("audit file --guesses 1000 --json{flags}"));
    Vec::from_iter(audit.each("status").iter().map(|status| status.as_str().unwrap())).join(" ")
}

#[test]
fn a_scheme_is_settled_by_the_layout_a_flag_or_an_opened_account_of_the_same_column() {
    let (weak, strong) = (crypt("password", "ab"), crypt(STRONG, "cd"));
    for (text, flags, expected) in [
        (format!("a:{STRONG_SHA1}"), "", "untested"),
        (format!("a:{STRONG_SHA1}"), " --scheme sha1", "held"),
        (format!("a:{STRONG_SHA1}\nb:{WEAK_SHA1}"), "", "held weak"),
        (format!("a:{STRONG_SHA1}:pepper\nb:{WEAK_SHA1}"), " --scheme sha1", "untested weak"),
        (
            format!("user,hash,salt\na,{STRONG_SHA1},pepper\nb,{WEAK_SHA1},unused"),
            "",
            "untested weak",
        ),
        (format!("user,password,old_password\na,{STRONG_SHA1},{WEAK_SHA1}"), "", "untested weak"),
        (format!("a:{strong}"), "", "untested"),
        (format!("a:{strong}:20400:0:99999:7:::"), "", "held"),
        (format!("a:{strong}\nb:{weak}\nc:Welcome123456"), "", "held weak untested"),
        (format!("a:{strong}\nb:{weak}\nc:letmein"), "", "untested weak untested"),
    ] {
        assert_eq!(statuses(&text, flags), expected, "{text}{flags}");
    }
    let apart = Scratch::new().with("a", STRONG_SHA1).with("b", WEAK_SHA1);
    assert_eq!(apart.run("audit a b --guesses 1000 --json").each("status"), ["untested", "weak"]);
}

#[test]
fn a_few_guesses_are_no_verdict_unless_no_more_were_asked_for() {
    let scratch = Scratch::new()
        .with("slow", format!("a:{}", crypt(STRONG, "$2b$11$abcdefghijklmnopqrstuu")));
    let audit = scratch.run("audit slow --time 1s --json --report out.html");
    assert!(audit.code == 3 && audit.each("status") == ["untested"], "{}", audit.out);
    assert!(
        audit.each("reason")[0]
            .as_str()
            .unwrap()
            .contains("the first 1,000 guesses; that needs about --time")
    );
    assert!(!scratch.read("out.html").contains("<li class=\"held\">"));
    assert_eq!(scratch.run("report slow").code, 3);
    assert_eq!(
        ["audit slow --guesses 2", "report slow"].map(|command| scratch.run(command).code),
        [0, 0]
    );
}

#[test]
fn a_run_that_tested_nothing_does_not_succeed() {
    let audit = Scratch::new().with("shadow", "a:*:20400:0:99999:7:::").run("audit shadow");
    assert!(audit.code == 3 && audit.out.contains("No password was tested."));
}

#[test]
fn a_hash_whose_tail_is_damaged_is_said_to_be_so_for_good() {
    let damaged = format!("a:$dynamic_26${}0\n", &WEAK_SHA1[..39]);
    for text in [damaged.clone(), format!("{damaged}b:$dynamic_26${WEAK_SHA1}")] {
        let scratch = Scratch::new().with("file", text).with("words", "password");
        let shards = ["1/2", "2/2"]
            .map(|shard| format!("audit file --guesses 2000 --json --shard {shard} --state apart"));
        shards.iter().for_each(|command| _ = scratch.run(command));
        for command in [
            "audit file --guesses 2000",
            "audit file --time 1s",
            "report file",
            "merge --state apart",
        ] {
            let audit = scratch.run(&format!("{command} --json"));
            assert_eq!(audit.each("status")[0], "untested", "{command}");
            assert!(
                audit.each("reason")[0].as_str().unwrap().starts_with("damaged hash"),
                "{command}"
            );
        }
        assert!(
            scratch.run("crack file -w words --state new").err.contains("file:1: damaged hash")
        );
    }
}

#[test]
fn a_plain_password_is_a_finding_and_is_tried_on_the_others() {
    let text = format!(
        "dn: uid=a\nuid: a\nuserPassword: {STRONG}\n\ndn: uid=b\nuid: b\nuserPassword: {{CRYPT}}{}",
        crypt(STRONG, "$1$b")
    );
    let scratch = Scratch::new().with("file", text);
    let audit = scratch.run("audit file --guesses 10 --json");
    assert!(
        audit.each("status") == ["weak"; 2]
            && audit.each("shared_with") == [1; 2]
            && !audit.out.contains("k8#")
    );
    assert_eq!(scratch.run("report file --json --show-passwords").each("password"), [STRONG; 2]);
}

#[test]
fn advice_follows_the_source() {
    let hash = crypt("x", "$1$salt");
    for (name, text, setting) in [
        ("shadow", format!("a:{hash}:20400:0:99999:7:::"), "pam_unix.so"),
        ("master", format!("a:{hash}:1:1::0:0::/home/a:/bin/sh"), "login.conf"),
        ("site.htpasswd", format!("a:{hash}"), "htpasswd -B"),
        ("ldif", format!("dn: uid=a\nuserPassword: {{CRYPT}}{hash}"), "olcPasswordHash"),
        ("router", format!("username a secret 5 {hash}"), "algorithm-type scrypt"),
        ("csv", format!("user,hash\na,{hash}"), "Argon2id"),
    ] {
        let audit =
            Scratch::new().with(name, text).run(&format!("audit {name} --guesses 1 --json"));
        let mend = audit.json()["remedies"][0]["mend"].to_string();
        assert!(mend.contains(setting) && !mend.contains("login.defs"), "{name}: {mend}");
    }
}

#[test]
fn a_hash_that_thousands_share_meets_each_of_their_names() {
    let hash = crypt("clerk19999", "$3$");
    let text = String::from_iter((0..20_000).map(|number| format!("clerk{number}:{hash}\n")));
    let audit = Scratch::new().with("file", text).run("audit file --guesses 1000 --device cpu");
    assert!(audit.out.contains("20,000 weak"));
}

#[test]
fn long_names_and_many_costs_do_not_flood_the_output() {
    let costs =
        (1000..3000).map(|rounds| format!("u:$5$rounds={rounds}$salt${}\n", ".".repeat(43)));
    let text = String::from_iter(costs)
        + &hashes(&[("a", "123456")]).replace("a:", &format!("{}:", "n".repeat(15_000)));
    let audit = Scratch::new().with("file", text).run("audit file --time 300ms --device cpu");
    assert!(
        audit.out.contains("2000 different costs")
            && audit.out.lines().all(|line| line.len() < 400)
    );
}
