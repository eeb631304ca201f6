//! Guesses under a policy, from the user's lists, and from what is known of people.

use crate::scratch::{Scratch, hashes};

#[test]
fn an_audit_finds_office_passwords_and_then_suggests_their_policy() {
    let passwords = ["Welcome1!", "Password123!", "Admin@123", "P@ssw0rd123", "Sommer2026!"];
    let scratch = Scratch::new()
        .with("a", hashes(&Vec::from_iter(["a", "b", "c", "d", "e"].into_iter().zip(passwords))));
    let run = scratch.run("audit a --guesses 25000 --month 2026-12 --device cpu --json");
    assert_eq!(run.each("status"), ["weak"; 5]);
    assert_eq!(run.json()["suggested_policy"], "length=8,classes=3");
}

#[test]
fn a_policy_brings_its_passwords_forward_and_keeps_older_ones() {
    let older = saltmine_candidates::common::list().nth(1200).unwrap();
    let scratch = Scratch::new()
        .with("a", hashes(&[("a", "Sunshine2026!"), ("b", str::from_utf8(older).unwrap())]));
    let audit = |more: &str| {
        scratch.run(&format!("audit a --guesses 15000 --month 2026-12 --device cpu{more}"))
    };
    assert_eq!(audit(" --json --state plain").each("status"), ["held", "weak"]);
    let under = audit(" --policy length=8,classes=3 --report r.json");
    assert!(
        under.out.contains("2 weak") && under.out.contains("policy length=8,classes=3"),
        "{}",
        under.out
    );
    assert!(scratch.read("r.json").contains("length=8,classes=3"));
    let listed = scratch.run("candidates --policy length=12,classes=4 --limit 5000").out;
    assert!(
        listed.lines().count() == 5000 && listed.lines().all(|guess| guess.chars().count() >= 12)
    );
}

#[test]
fn an_audit_takes_a_list_with_rules_and_tells_a_file_from_words() {
    let scratch = Scratch::new()
        .with("a", hashes(&[("a", "Xqzvkt77")]))
        .with("own.txt", "xqzvkt\n")
        .with("john.rule", "c Az\"[0-9][0-9]\"\n");
    for budget in ["--guesses 2000 --state one", "--time 60s --state other"] {
        let run =
            scratch.run(&format!("audit a -w own.txt -r john.rule {budget} --device cpu --json"));
        assert_eq!(run.each("reason"), ["made from a word of a wordlist"]);
    }
    let refused = scratch.run("audit a --words own.txt");
    assert!(refused.code == 2 && refused.err.contains("own.txt is a file"));
}

#[test]
fn names_with_years_domains_and_hosts_are_guessed() {
    let hash = |password: &str| crate::scratch::crypt(password, "$1$salt");
    let table = format!(
        "email,password\nqorvin.test@zelvatrix.example,{}\nother@zelvatrix.example,{}\n",
        hash("Qorvin1984"),
        hash("Zelvatrix123!")
    );
    let router = format!("hostname brindlecore\nenable secret 5 {}\n", hash("Brindlecore1"));
    let directory = format!(
        "dn: uid=u,dc=morvexa,dc=org\nuid: u\nuserPassword: {{CRYPT}}{}\n",
        hash("morvexa123")
    );
    let scratch =
        Scratch::new().with("a.csv", table).with("b.cfg", router).with("c.ldif", directory);
    assert_eq!(
        scratch.run("audit a.csv b.cfg c.ldif --guesses 4000 --device cpu --json").each("status"),
        ["weak"; 4]
    );
}

#[test]
fn fragments_join_a_remembered_password_and_a_mask_and_are_not_stored() {
    let scratch = Scratch::new()
        .with("a", hashes(&[("a", "rexFluffy2019")]))
        .with("b", hashes(&[("b", "Kiln07Rex#4")]));
    assert_eq!(
        scratch.run("crack a --remember Fluffy --remember Rex --remember 20?d?d --device cpu").out,
        "a:rexFluffy2019\n"
    );
    assert_eq!(
        scratch.run("crack b --like Kiln07 --remember Rex --mask #?d --device cpu").out,
        "b:Kiln07Rex#4\n"
    );
    let other = Scratch::new().with("a", hashes(&[("a", "none of these")]));
    other.run("audit a --remember Zorblat --guesses 100 --device cpu");
    assert!(other.stored(["Zorblat"]).is_empty());
}
