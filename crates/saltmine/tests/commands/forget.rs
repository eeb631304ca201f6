use crate::scratch::{Scratch, crypt, hashes};

const STRONG: &str = "k8#Qz!v2-x";
const TABLES: [&str; 7] = ["recovered", "cohorts", "marks", "origins", "runs", "audits", "traces"];

#[test]
fn no_trace_of_a_file_is_left_even_after_it_is_gone() {
    let scratch = Scratch::new()
        .with("zyxfile", hashes(&[("a", "sunshine"), ("b", STRONG)]))
        .with("other", hashes(&[("c", "dragon")]));
    scratch.run("audit zyxfile other --guesses 99 --keep-passwords");
    scratch.run("crack zyxfile --mask zyxhint?a?a?a?a?a --time 100ms");
    let traces = ["sunshine", "zyxfile", "zyxhint"];
    assert_eq!(scratch.stored(traces), traces);
    // The link keeps the blocks of a journal that a kill left.
    let forgotten = scratch.shell(
        "printf '\\0sunshine' >state/saltmine.db-journal; ln state/saltmine.db-journal blocks; \
         rm zyxfile && saltmine forget ./zyxfile",
    );
    assert!(forgotten.out.contains("with 1 recovered password."));
    assert!(scratch.stored(traces).is_empty() && !scratch.read("blocks").contains("sunshine"));
    assert_eq!(
        (&*scratch.run("show other").out, scratch.run("forget zyxfile").code),
        ("c:dragon\n", 2)
    );
    assert!(scratch.run("forget").code == 2 && scratch.run("forget --all").code == 0);
    assert_eq!(scratch.stored(["dragon"]), [""; 0]);
}

#[test]
fn the_parts_of_lm_and_bigcrypt_go_with_their_file() {
    let bigcrypt = crypt("password-Zq9#x", &"ab".repeat(12));
    let text = format!("{}a:{bigcrypt}:1:1:::\n", include_str!("../../../../examples/pwdump"));
    let scratch = Scratch::new().with("file", text);
    scratch.run("audit file --guesses 2000 --keep-passwords");
    assert_eq!(scratch.stored(["MONKEY", "password"]).len(), 2);
    scratch.shell("rm file; saltmine forget file");
    assert_eq!(TABLES.map(|table| scratch.rows(table)), [0; 7]);
}

#[test]
fn a_copy_leaves_the_originals_verdicts_and_says_so() {
    let text = hashes(&[("a", "sunshine"), ("b", STRONG)]);
    let scratch = Scratch::new().with("original", &text).with("copy", &text).with("moved", &text);
    scratch.run("audit original copy --guesses 1000");
    assert!(scratch.run("forget copy").out.contains("1 recovered password stay"));
    assert_eq!(scratch.run("report original --json").each("status"), ["weak", "held"]);
    assert!(
        scratch
            .shell("rm original; saltmine forget moved")
            .out
            .contains("all about moved, with 1 recovered")
    );
    assert_eq!(scratch.rows("recovered"), 0);
}

#[test]
fn a_run_that_is_still_going_stores_no_more() {
    let scratch = Scratch::new().with("file", hashes(&[("a", "zyxlate"), ("b", STRONG)]));
    let line = "mkfifo words; saltmine crack file -w words --device cpu 2>log & exec 3>words; \
                until grep -qs Using log; do sleep 0.02; done; saltmine forget file; echo zyxlate >&3; exec 3>&-; wait";
    assert!(scratch.shell(line).out.ends_with("a:zyxlate\n"));
    assert_eq!(TABLES.map(|table| scratch.rows(table)), [0; 7]);
}

#[test]
fn a_corrupt_store_is_destroyed() {
    let scratch = Scratch::new().with("file", hashes(&[("a", "sunshine")]));
    scratch.run("audit file --guesses 99 --keep-passwords");
    scratch.shell("ln state/saltmine.db blocks; echo damage | dd of=blocks conv=notrunc");
    assert!(scratch.run("show file").err.contains("`saltmine forget --all` erases it"));
    assert_eq!(scratch.run("forget --all").code, 0);
    assert!(!scratch.read("blocks").contains("sunshine") && scratch.run("show file").code == 0);
}

#[test]
fn a_pipe_is_not_read() {
    let forgotten = Scratch::new().shell("mkfifo pipe; timeout 60 saltmine forget pipe");
    assert!(forgotten.code == 2 && forgotten.err.contains("not a regular file"));
}
