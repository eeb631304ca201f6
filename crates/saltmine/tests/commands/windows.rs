//! passlib made the hashes in the example.

use crate::scratch::{Scratch, crypt};

const PWDUMP: &str = include_str!("../../../../examples/pwdump");
/// Of "password": NT, and MD5.
const BARE: &str = "8846f7eaee8fb117ad06bdd830b7586c\n5F4DCC3B5AA765D61D8327DEB882CF99\n";

fn backup() -> String {
    PWDUMP.lines().nth(2).unwrap().into()
}

#[test]
fn lm_halves_from_different_guesses_and_runs_give_the_password_in_its_case() {
    for device in ["cpu", "opencl"] {
        let scratch = Scratch::new()
            .with("pwdump", backup())
            .with("one", "dragon1x")
            .with("two", "1234567Monkey");
        let crack =
            |words: &str| scratch.run(&format!("crack pwdump -w {words} --device {device}"));
        assert_eq!((crack("one").code, &*scratch.run("show pwdump").out), (1, ""));
        let second = crack("two");
        assert_eq!((second.code, &*second.out), (0, "EXAMPLE\\backup:DrAgOn1monkey\n"));
    }
}

#[test]
fn an_lm_hash_alone_gives_capitals_and_one_of_an_older_password_is_reported() {
    let line = backup();
    let [_, _, lm, nt, ..] = line.split(':').collect::<Vec<_>>()[..] else { panic!() };
    let scratch = Scratch::new()
        .with("lm", lm)
        .with("stale", line.replace(nt, &"1".repeat(32)))
        .with("words", "monkey\ndragon1");
    assert_eq!(scratch.run("crack lm --scheme 3000 -w words").out, format!("{lm}:DRAGON1MONKEY\n"));
    let stale = scratch.run("crack stale -w words");
    assert!(stale.code == 1 && stale.err.contains("in no case"), "{}", stale.err);
}

#[test]
fn an_audit_counts_machines_and_history_apart() {
    let audit = Scratch::new().with("pwdump", PWDUMP).run("audit pwdump --guesses 200000 --json");
    assert_eq!(audit.each("status"), ["held", "weak", "weak", "weak", "held", "held"]);
    assert_eq!(audit.each("reason")[2], "given away by its LM hash");
    assert_eq!(["machine", "history"].map(|kind| audit.json()["summary"][kind].clone()), [1, 1]);
}

#[test]
fn a_legacy_wordlist_finds_unicode_and_a_legacy_password_encoding_is_refused() {
    let scratch = Scratch::new().with("pwdump", PWDUMP).with("words", b"\xef\xe0\xf0\xee\xeb\xfc");
    assert_eq!(scratch.run("crack pwdump -w words --password-encoding cp1251").code, 2);
    assert_eq!(
        scratch.run("crack pwdump -w words --wordlist-encoding cp1251").out,
        "EXAMPLE\\scanner:пароль\n"
    );
}

#[test]
fn thirty_two_digits_are_tried_as_each_scheme_and_one_scheme_never_answers_for_another() {
    let scratch = Scratch::new().with("bare", BARE);
    // It would not end if a reading that is ruled out went on.
    let each = scratch
        .run("crack bare --mask passwor?l?a?a?a?a?a?a?a?a --increment-min 8 --state other --json")
        .json();
    assert_eq!([0, 1].map(|place| each["recovered"][place]["scheme"].clone()), ["nt", "md5"]);
    for (scheme, line) in [("1000", 0), ("Raw-MD5", 1)] {
        let found = scratch.run(&format!("crack bare --scheme {scheme} --mask passwor?l"));
        assert_eq!(found.out, format!("{}:password\n", BARE.lines().nth(line).unwrap()));
    }
    let john = scratch.run("export --format john").out;
    assert!(john.starts_with("$NT$8846") && john.contains("$dynamic_0$5f4d"), "{john}");
    for pot in [john, scratch.run("export").out] {
        let other = Scratch::new().with("bare", BARE).with("pot", pot);
        assert!(other.run("import pot").out.contains("2 checked"));
        assert_eq!(other.run("show bare --scheme nt").out.lines().count(), 1);
    }
}

#[test]
fn thousands_of_accounts_without_salts_each_get_their_own_guesses() {
    let names = Vec::from_iter((0..3000).map(|number| format!("clerk{number}")));
    let line = |name: &String| format!("{name}:{}\n", crypt(format!("{name}!"), "$3$"));
    let scratch = Scratch::new().with("hashes", String::from_iter(names.iter().map(line)));
    let statuses = scratch.run("audit hashes --guesses 200 --device cpu --json").each("status");
    assert_eq!(statuses, ["weak"; 3000]);
}

#[test]
fn rules_find_lm_and_bsds_nt_outside_ascii() {
    // passlib's LM of `müller` and of `abcdefgé`.
    let lm = "a:1:fb0c033ca6248c12aad3b435b51404ee:NO PASSWORD:::\nb:2:e0c510199cc66abd980f6842febb93ba:NO PASSWORD:::\n";
    let scratch = Scratch::new()
        .with("file", format!("{lm}c:{}", crypt("müller", "$3$")))
        .with("words", "abcdefg\nmülle")
        .with("rules", format!("{}$r\n$\\xc3$\\xa9\n", "$1\n".repeat(40)));
    assert_eq!(
        scratch.run("crack file -w words -r rules").sorted_lines(),
        ["a:MÜLLER", "b:ABCDEFGÉ", "c:müller"]
    );
}
