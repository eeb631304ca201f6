use crate::scratch::{Scratch, crypt, hashes};
use std::os::unix::fs::PermissionsExt;

const ALL: &str = "--guesses 2000 --report out.html --report out.json --report out.csv";
const FILES: [&str; 3] = ["out.html", "out.json", "out.csv"];

#[test]
fn reports_are_private_and_hold_no_secret_unless_asked() {
    let shadow =
        hashes(&[("first", "sunshine"), ("second", "k8#Qz!v2-x")]) + "third:$1$peppery$cutshort\n";
    let scratch = Scratch::new().with("shadow", &shadow).with("out.html", "stale");
    let audit = scratch.run(&format!("audit shadow {ALL}"));
    let digests = shadow.lines().map(|line| line.rsplit('$').next().unwrap());
    for secret in digests.chain(["sunshine", "peppery", "stale"]) {
        assert!(
            FILES
                .map(|name| scratch.read(name))
                .iter()
                .chain([&audit.out, &audit.err])
                .all(|text| !text.contains(secret)),
            "{secret}"
        );
    }
    for name in FILES {
        assert_eq!(
            scratch.0.path().join(name).metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
    }
    let rounded = scratch.run("report --json").each("guesses");
    scratch.run(&format!("audit shadow {ALL} --show-passwords"));
    assert!(FILES.iter().all(|name| scratch.read(name).contains("sunshine")));
    let rank = scratch
        .run("candidates --limit 100")
        .out
        .lines()
        .position(|guess| guess == "sunshine")
        .unwrap()
        + 1;
    assert_eq!(scratch.run("report --json --show-passwords").each("guesses")[0], rank);
    assert_eq!(rounded, [rank / 10 * 10, 2000, 0]);
}

#[test]
fn an_anonymous_report_names_no_account_or_file() {
    let scratch = Scratch::new().with("zyxhost", hashes(&[("zyxgone", "1")]));
    scratch.run("audit zyxhost --guesses 1");
    let scratch = scratch.with(
        "zyxhost",
        hashes(&[("zyxweak", "zyxweak"), ("zyxheld", "k8#Qz!v2-x")]) + "zyxodd:$1$zyx\nzyxopen::1",
    );
    let audit = scratch.run(&format!("audit zyxhost {ALL} --anonymise"));
    assert!(audit.out.contains("1 removed") && audit.out.contains("file 1 "));
    assert!(
        FILES
            .map(|name| scratch.read(name))
            .iter()
            .chain([&audit.out])
            .all(|text| !text.contains("zyx"))
    );
    assert!(
        !scratch.run("audit zyxhost --dry-run --anonymise --scheme bcrypt").out.contains("zyx")
    );
    assert_eq!(scratch.run("audit zyxhost --anonymise --show-passwords").code, 2);
}

#[test]
fn hostile_names_stay_text() {
    let names = [
        "<script>alert(1)</script>",
        "=cmd|' /C calc'!A0",
        "@x;-y",
        "a\x1b[2J\u{202e}\nb",
        "c:\"d\",e",
    ];
    let row = |name: &str| format!("\"{}\",{}\n", name.replace('"', "\"\""), crypt("dragon", "ab"));
    let scratch = Scratch::new().with("<b>.csv", format!("user,hash\n{}", names.map(row).concat()));
    let audit = scratch.run(&format!("audit <b>.csv {ALL}"));
    let [html, json, csv] = FILES.map(|name| scratch.read(name));
    assert!(
        !html.contains("<script>alert")
            && !html.contains("<b>.csv")
            && html.contains("&#60;script&#62;")
    );
    assert!([&html, &csv, &audit.out].iter().all(|text| !text.contains(['\x1b', '\u{202e}'])));
    let cells: Vec<String> = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .map(|row| row.unwrap()[0].into())
        .collect();
    assert_eq!(
        cells,
        [names[0], "'=cmd|' /C calc'!A0", "'@x;-y", r"a\u{1b}[2J\u{202e}\nb", names[4]]
    );
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["accounts"][3]["name"],
        names[3]
    );
    assert!(
        scratch
            .run("show <b>.csv")
            .out
            .lines()
            .all(|line| line.split_once(':').unwrap().1 == "dragon")
    );
}

#[test]
fn sharing_remedies_lengths_and_kinds_are_reported() {
    let (twin, nt) = (crypt("k8#Qz!v2-x", "$6$salt"), "a".repeat(32));
    let others = format!(
        "a:{twin}\nb:{twin}\nc:!{twin}\nd:{}\npc$:1:{nt}:{nt}:::\n",
        crypt("k8#Qz!v2-x", "$y$j9T$salt")
    );
    let scratch = Scratch::new()
        .with("shadow", others + &hashes(&[("e", "pässwörd"), ("f", "pässwörd")]))
        .with("words", "pässwörd");
    scratch.run("crack shadow -w words");
    let audit = scratch.run("audit shadow --time 300ms --json --report out.html");
    assert_eq!(audit.each("shared_with"), [2, 2, 2, 0, 0, 1, 1]);
    let (report, html) = (audit.json(), scratch.read("out.html"));
    assert_eq!(
        ["locked", "machine", "sharing"].map(|count| report["summary"][count].clone()),
        [1, 1, 5]
    );
    let remedies = report["remedies"].as_array().unwrap();
    assert_eq!(
        remedies.iter().map(|remedy| &remedy["scheme"]).collect::<Vec<_>>(),
        ["lm", "md5crypt", "nt", "sha512crypt"]
    );
    assert!(!html.contains("Lengths of"), "two passwords are too few for a chart");
    assert!(
        html.contains("500,000 rounds")
            && html.contains("Do not store LAN Manager")
            && !html.contains("://")
    );
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_audit() {
    let scratch = Scratch::new().with("users.csv", "user,hash\na,abJnggxhB/yWI");
    for (path, message) in [
        ("./users.csv", "would replace"),
        ("absent/out.html", "cannot be written"),
        ("out.pdf", "must end in"),
    ] {
        let refused = scratch.run(&format!("audit users.csv --report {path}"));
        assert!(
            refused.code == 2 && refused.err.contains(message) && !refused.err.contains("Auditing"),
            "{}",
            refused.err
        );
    }
}

#[test]
fn a_chart_counts_characters_and_shows_no_small_group() {
    let passwords =
        ["pässwörd"; 6].into_iter().chain(["tiger"; 5]).chain(["a-long-and-lonely-one"]);
    let lines =
        passwords.enumerate().map(|(i, own)| format!("u{i}:{}\n", crypt(own, &format!("$1${i}"))));
    let scratch = Scratch::new().with("shadow", String::from_iter(lines));
    let scratch = scratch.with("words", "pässwörd\ntiger\na-long-and-lonely-one");
    scratch.run("crack shadow -w words --device cpu");
    scratch.run("audit shadow --guesses 1 --report out.html");
    let html = scratch.read("out.html");
    let chart = html.split("Lengths of").last().unwrap().split("</figure>").next().unwrap();
    let counts = chart.split("\"number\">").skip(1).map(|row| row.split('<').next().unwrap());
    assert_eq!(Vec::from_iter(counts), ["5", "6", "under 5", "under 5"]);
}
