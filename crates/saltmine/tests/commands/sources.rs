//! Packed files, folders, pipes and databases, and the limits on each.

use crate::scratch::{Scratch, crypt, hashes};

const AUDIT: &str = "audit --guesses 200 --json --device cpu";

fn two() -> String {
    hashes(&[("ann", "letmein"), ("zora", "vQ7rLm2xTn9KcB4wYs8H")])
}

#[test]
fn packed_and_piped_exports_give_what_the_plain_file_does() {
    let exports = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/exports/made");
    for (file, pack) in [("pg-dump.sql", "gzip"), ("users.xlsx", "xz"), ("users.yaml", "zstd -q")] {
        for line in [
            format!("{pack} < {exports}/{file} > packed && saltmine {AUDIT} packed"),
            format!("{pack} < {exports}/{file} | saltmine {AUDIT} -"),
            format!("saltmine {AUDIT} - < {exports}/{file}"),
        ] {
            assert_eq!(
                Scratch::new().shell(&line).each("status"),
                ["weak", "weak", "held"],
                "{line}"
            );
        }
    }
}

#[test]
fn a_packed_file_that_is_cut_short_is_refused() {
    let scratch = Scratch::new().with("all", two().repeat(500));
    let cut = scratch.shell(&format!("gzip < all | head -c -20 > cut.gz; saltmine {AUDIT} cut.gz"));
    assert!(cut.code == 2 && cut.err.contains("cut.gz"), "{}", cut.err);
}

#[test]
fn standard_input_serves_once() {
    let both = Scratch::new().with("all", two()).shell("saltmine crack - -w - < all");
    assert!(both.code == 2 && both.err.contains("only one"), "{}", both.err);
}

#[test]
fn a_folder_lists_what_it_could_not_read() {
    let scratch = Scratch::new().with("all", two());
    let line = format!(
        "mkdir -p d/e; gzip < all > d/e/a.gz; printf '\\0\\1\\2' > d/z; saltmine {AUDIT} d"
    );
    let audit = scratch.shell(&line);
    assert_eq!(audit.each("status"), ["weak", "held", "untested"]);
    assert_eq!(audit.each("file"), ["d/e/a.gz", "d/e/a.gz", "d/z"]);
}

#[test]
fn a_database_in_use_is_read_with_its_latest_changes_and_left_untouched() {
    let scratch = Scratch::new();
    let database = rusqlite::Connection::open(scratch.0.path().join("app?#.db")).unwrap();
    database
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE \"a\"\"b\" (login, password)")
        .unwrap();
    database
        .execute("INSERT INTO \"a\"\"b\" VALUES ('ann', ?1)", [crypt("letmein", "$1$a")])
        .unwrap();
    let is_read_untouched = || {
        let facts = || scratch.shell("sha256sum app*; stat -c %y app*").out;
        let (before, audit) = (facts(), scratch.run(&format!("{AUDIT} app?#.db")));
        audit.each("status") == ["weak"] && facts() == before
    };
    assert!(is_read_untouched());
    drop(database);
    assert!(is_read_untouched());
}

#[test]
fn what_would_unfold_or_nest_without_end_is_refused() {
    let aliases =
        String::from_iter((1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)));
    for (name, content, cause) in [
        ("a.yaml", format!("a0: &a0 [x]\n{aliases}"), "aliases unfold"),
        ("b.yaml", format!("a: {}", "[".repeat(100_000)), "b.yaml"),
        ("a.xml", format!("<?xml version='1.0'?>{}", "<a>".repeat(100_000)), "nested more"),
        ("b.xml", "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".into(), "DTD"),
        (
            "a.json",
            format!("{}1{}", "[{\"a\":".repeat(100_000), "}]".repeat(100_000)),
            "nested more",
        ),
        (
            "a.sql",
            format!("CREATE TABLE a (b text);\nINSERT INTO a VALUES {}", "(".repeat(100_000)),
            "a.sql",
        ),
        ("b.sql", "CREATE TABLE a (b text);\nINSERT INTO a VALUES ('never closed".into(), "line 2"),
    ] {
        let audit = Scratch::new().with(name, content).run(&format!("{AUDIT} {name}"));
        assert!(audit.code == 2 && audit.err.contains(cause), "{name}: {}", audit.err);
    }
}
