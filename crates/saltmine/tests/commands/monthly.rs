//! An audit that comes round again, or runs in CI.

use crate::scratch::{Scratch, crypt, hashes};
use serde_json::json;

const STRONG: &str = "k8#Qz!v2-x";
const AUDIT: &str = "audit shadow --guesses 100 --device cpu";

fn last_month() -> Scratch {
    let scratch = Scratch::new()
        .with("shadow", hashes(&[("ann", "123456"), ("bob", STRONG), ("cy", "123456")]));
    scratch.run(&format!("{AUDIT} --report old.json"));
    scratch
}

fn today() -> String {
    hashes(&[("bob", "123456"), ("ann", STRONG), ("dee", STRONG)])
}

#[test]
fn a_baseline_compares_by_name_on_another_machine() {
    let elsewhere =
        Scratch::new().with("old.json", last_month().read("old.json")).with("shadow", today());
    let audit = elsewhere.run(&format!("{AUDIT} --json --baseline old.json --report old.json"));
    assert_eq!(audit.each("previous_status"), [json!("held"), json!("weak"), json!(null)]);
    assert_eq!(audit.json()["changes"]["removed_names"], json!(["cy"]));
    assert_eq!(audit.json()["trend"].as_array().unwrap().len(), 2);

    elsewhere.run(&format!("{AUDIT} --anonymise --report anonymous.json"));
    for (file, cause) in [("anonymous.json", "it is anonymous"), ("shadow", "not the JSON report")]
    {
        let refused = elsewhere.run(&format!("{AUDIT} --baseline {file}"));
        assert!(refused.code == 2 && refused.err.contains(cause), "{}", refused.err);
    }
}

#[test]
fn running_again_keeps_the_comparison() {
    let scratch = last_month().with("shadow", today());
    for _ in 0..3 {
        let audit = scratch.run(&format!("{AUDIT} --json"));
        assert_eq!(audit.each("previous_status"), [json!("held"), json!("weak"), json!(null)]);
    }
}

#[test]
fn an_accepted_account_is_shown_and_fails_nothing_until_its_date() {
    let scratch = Scratch::new().with("shadow", hashes(&[("backup", "123456"), ("bob", STRONG)]));
    let accepting = |text: &str| {
        std::fs::write(scratch.0.path().join("accepted"), text).unwrap();
        scratch.run(&format!("{AUDIT} --json --accept accepted"))
    };
    for text in [
        "backup,\"old, but offline\",2099-03-31",
        "\u{feff}Accepted risks\r\nName;Reason;Until\r\n\r\nbackup;old, but offline;2099-03-31;\r\n",
        "# why\rbackup\t2099-03-31\told, but offline\tshadow\n",
    ] {
        let audit = accepting(text);
        assert_eq!((audit.code, &audit.each("status")[0]), (0, &json!("weak")), "{text}");
        assert_eq!(
            audit.each("accepted")[0],
            json!({"until": "2099-03-31", "reason": "old, but offline"})
        );
    }
    for (text, code, said) in [
        ("backup,old,2020-03-31", 1, "accepted:1: this acceptance expired"),
        ("backup,old,2099-03-31,other", 1, "accepted:1: it accepts no account"),
        ("\nbackup,old,03/04/2099", 2, "accepted:2: expected an end date"),
        ("backup,,2099-03-31", 2, "a name and a reason"),
    ] {
        let audit = accepting(text);
        assert!(audit.code == code && audit.err.contains(said), "{text}: {}", audit.err);
    }
}

#[test]
fn only_the_chosen_kinds_fail() {
    let twin = crypt(STRONG, "$1$salt");
    let scratch = Scratch::new()
        .with("shadow", format!("a:{twin}\nb:{twin}\n") + &hashes(&[("c", "123456")]));
    for (kinds, code) in [
        ("weak", 1),
        ("empty", 0),
        ("shared", 1),
        ("outdated", 1),
        ("low-cost,untested", 0),
        ("odd", 2),
    ] {
        assert_eq!(scratch.run(&format!("{AUDIT} --fail-on {kinds}")).code, code, "{kinds}");
    }
}

#[test]
fn junit_and_prometheus_say_what_the_audit_found() {
    let lines = format!("a<&\"\x01>:{}\nodd:$1$cut\n", crypt("123456", "$1$a"))
        + &hashes(&[("bob", STRONG)]);
    let scratch = Scratch::new().with("shadow", lines);
    scratch.run(&format!("{AUDIT} --report out.xml --report out.prom"));
    let query = |path: &str| scratch.ok(&format!("xmllint --xpath 'string({path})' out.xml"));
    assert_eq!(query("//testcase[failure]/@name").trim(), r#"a<&"\u{1}>"#);
    assert_eq!(query("//testcase[error]/@name").trim(), "odd");
    assert_eq!(query("//testcase[not(*)]/@name").trim(), "bob");
    assert_eq!(
        query("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)").trim(),
        "311"
    );

    let read = "from prometheus_client.parser import text_string_to_metric_families as read
for family in read(open('out.prom').read()):
    for sample in family.samples: print(sample.name, *sample.labels.values(), int(sample.value))";
    let samples = scratch.with("read.py", read).ok("/usr/bin/python3 read.py");
    for sample in
        ["saltmine_accounts weak 1", "saltmine_findings untested 1", "saltmine_exit_code 1"]
    {
        assert!(samples.lines().any(|line| line == sample), "{sample}: {samples}");
    }
}

#[test]
fn the_evidence_names_the_version_the_options_and_each_checksum() {
    let scratch = last_month();
    let evidence = &scratch.run(&format!("{AUDIT} --json")).json()["evidence"];
    assert_eq!(evidence["files"][0]["sha256"], scratch.ok("sha256sum shadow")[..64]);
    assert_eq!(evidence["version"], env!("CARGO_PKG_VERSION"));
    assert!(evidence["options"].as_array().unwrap().contains(&json!("--guesses=100")));
}

#[test]
fn a_peers_flag_gets_one_line_that_points_to_ours() {
    for (flags, ours) in [
        ("-m 1000", "--scheme"),
        ("--format=nt", "--scheme"),
        ("-o out", "--report"),
        ("--left", "held or untested"),
    ] {
        let refused = Scratch::new().run(&format!("audit shadow {flags}"));
        assert!(
            refused.code == 2 && refused.err.lines().count() == 1 && refused.err.contains(ours),
            "{}",
            refused.err
        );
    }
}
