//! What an earlier release stored opens whole.

use crate::scratch::Scratch;
use serde_json::json;
use std::os::unix::ffi::OsStrExt;

const MADE_IN: &str = "/srv/audit";

/// The files and the state of `data/format-1`, as if they had been made in a new folder.
fn format_1() -> Scratch {
    let scratch = Scratch::new();
    assert_eq!(
        scratch
            .shell(&format!("cp -r '{}/tests/data/format-1/.' .", env!("CARGO_MANIFEST_DIR")))
            .code,
        0
    );
    let here = scratch.0.path().canonicalize().unwrap();
    let job = here.join("state/shards/2b67ba34fca06e46-2");
    for store in [here.join("state/saltmine.db"), job.join("1/saltmine.db")] {
        let store = rusqlite::Connection::open(store).unwrap();
        for (table, column) in [("files", "path"), ("runs", "folder")] {
            let update =
                format!("UPDATE {table} SET {column} = CAST(replace({column}, ?1, ?2) AS BLOB)");
            store.execute(&update, [MADE_IN, here.to_str().unwrap()]).unwrap();
        }
    }
    let numbers = |bytes: &[u8]| json!(bytes).to_string().trim_matches(['[', ']']).to_owned();
    let status = std::fs::read_to_string(job.join("1.json")).unwrap();
    let status =
        status.replace(&numbers(MADE_IN.as_bytes()), &numbers(here.as_os_str().as_bytes()));
    std::fs::write(job.join("1.json"), status).unwrap();
    scratch
}

#[test]
fn its_recoveries_verdicts_and_progress_are_all_there() {
    let scratch = format_1();
    assert_eq!(scratch.run("export").out.lines().count(), 5);
    assert_eq!(
        scratch.run("show shadow bsd pwdump").out,
        "zyxann:sunshine\ncarla:monkey\nEXAMPLE\\backup:DrAgOn1monkey\n"
    );
    let report = scratch.run("report shadow quiet --json");
    assert!(
        report.each("status") == ["weak", "held", "held", "weak"]
            && report.each("guesses")[1] == 2000
    );
    // The order of guesses is another now, so its positions do not carry over.
    let again = scratch.run("audit shadow bsd --guesses 2000 --month 2027-01 --json");
    assert!(!again.err.contains("went on") && again.each("change") == ["same"; 4], "{}", again.err);
}

#[test]
fn its_audits_are_compared_with_and_their_names_hidden() {
    let scratch = format_1();
    let audit = scratch.shell("sed -i /zyxleft/d shadow; saltmine audit shadow --guesses 1 --json");
    assert_eq!(audit.json()["changes"]["removed_names"], json!(["zyxleft"]));
    assert_eq!(scratch.stored(["zyxleft", "zyxbob"]), [""; 0]);
}

#[test]
fn its_unfinished_run_and_its_shards_go_on() {
    let scratch = format_1();
    let resumed = scratch.run("resume --time 10m");
    assert!(
        resumed.out == "pin:pin-90817\n" && resumed.err.contains("went on from"),
        "{}",
        resumed.err
    );
    scratch.run("audit sharded --guesses 2000 --month 2027-01 --words zyxword --shard 2/2");
    // A share of the former order does not complete one of today's.
    assert_eq!(scratch.run("merge --json").each("status"), ["weak", "untested", "untested"]);
    scratch.run("audit sharded --guesses 2000 --month 2027-01 --words zyxword --shard 1/2");
    assert_eq!(scratch.run("merge --json").each("status"), ["weak", "weak", "held"]);
}

#[test]
fn progress_that_a_mended_fault_made_is_void() {
    let scratch = format_1();
    assert_eq!(scratch.run("report roles --json").each("status"), ["untested"]);
    let again =
        "saltmine audit roles --guesses 300 --month 2027-01 --words 'cafe\u{340} noir' --json";
    assert_eq!(scratch.shell(again).each("status"), ["weak"]);
}

#[test]
fn the_halves_of_a_file_that_is_gone_are_forgotten() {
    let scratch = format_1();
    scratch.shell("rm pwdump; saltmine forget pwdump");
    assert_eq!(scratch.stored(["MONKEY", "DRAGON1", "DrAgOn", "sunshine"]), ["sunshine"]);
}

#[test]
fn a_recovery_of_every_scheme_is_still_known() {
    let scratch = Scratch::new();
    scratch
        .shell(&format!("cp -r '{}/tests/data/format-1-schemes/.' .", env!("CARGO_MANIFEST_DIR")));
    assert_eq!(scratch.run("show hashes").out, include_str!("../data/format-1-schemes/passwords"));
}
