//! ZIP archives that other programs made: those in `data/zip`, and new ones by Info-ZIP's `zip`.

use crate::scratch::{Finished, Scratch};
use fastrand::Rng;
use saltmine_engine::{Accounts, ReadOptions};
use std::path::Path;

const OPENED: [(&str, &str); 9] = [
    ("aes192.zip", "Summer2021!"),
    ("aes256-utf8.zip", "Grüße€7"),
    ("zipcrypto-bzip2.zip", "Summer2021!"),
    ("zipcrypto-cp850.zip", "Grüße7"),
    ("zipcrypto-deflate.zip", "Summer2021!"),
    ("zipcrypto-stored.zip", "Summer2021!"),
    ("zipcrypto-streamed-zip64.zip", "Summer2021!"),
    ("zipcrypto-utf8.zip", "Grüße€7"),
    ("zipcrypto-zip64.zip", "Summer2021!"),
];

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/zip").join(name)).unwrap()
}

pub fn gpu() -> String {
    std::env::var("SALTMINE_TEST_GPU").unwrap_or("opencl:0".into())
}

/// `passwords`, after so many wrong ones that dozens pass a filter of one byte.
fn words(passwords: &[&str]) -> String {
    let wrong = (0..8000).map(|number| format!("wrong{number}\n"));
    wrong.chain(passwords.iter().map(|password| format!("{password}\n"))).collect()
}

/// Each `archive:password` in order, without the names of the archive's files.
fn opened(run: &Finished) -> Vec<String> {
    let plain = |line: &str| {
        let (archive, password) =
            (line.split_once(" (").unwrap().0, line.split_once("):").unwrap().1);
        format!("{archive}:{password}")
    };
    let mut all = Vec::from_iter(run.out.lines().map(plain));
    all.sort();
    all
}

fn made_by(script: &str) -> Scratch {
    let scratch = Scratch::new();
    let made = scratch.shell(script);
    assert_eq!(made.code, 0, "zip is needed (tools/test installs it): {}", made.err);
    scratch
}

#[test]
fn each_kind_opens_on_each_device_and_false_hits_cost_no_device_its_place() {
    for device in ["cpu", &gpu()] {
        let scratch = Scratch::new().with("words", words(&["Summer2021!", "Grüße€7", "Grüße7"]));
        let scratch = OPENED.iter().fold(scratch, |all, (name, _)| all.with(name, sample(name)));
        let names = OPENED.map(|(name, _)| name).join(" ");
        let run = scratch.run(&format!("crack {names} -w words --device {device}"));
        assert_eq!(opened(&run), OPENED.map(|(name, password)| format!("{name}:{password}")));
        assert!(run.code == 0 && !run.err.contains("Note"), "{}", run.err);
        assert_eq!(scratch.run(&format!("show {names}")).sorted_lines(), run.sorted_lines());
    }
}

#[test]
fn a_line_stands_for_its_archive() {
    for (name, password) in OPENED {
        let scratch = Scratch::new().with(name, sample(name)).with("words", words(&[password]));
        let line = scratch.run(&format!("identify {name}")).out;
        let scratch = scratch.with("moved", &line);
        assert_eq!(
            scratch.run("crack moved -w words").out,
            format!("{}:{password}\n", line.trim())
        );
        assert_eq!(opened(&scratch.run(&format!("show {name}"))), [format!("{name}:{password}")]);
    }
}

#[test]
fn files_with_passwords_of_their_own_all_open_or_are_said_to_be_left() {
    let both = ["a.zip:Summer2021!", "a.zip:Winter2022?"];
    let of_two_ciphers = || Scratch::new().with("a.zip", sample("two-passwords.zip"));
    let of_one = || {
        made_by(
            "seq 99 > 1; seq 77 > 2; seq 55 > 3; zip a 1 2 -P 'Summer2021!'; zip a 3 -P 'Winter2022?'",
        )
    };
    for scratch in [of_two_ciphers(), of_one()] {
        let scratch = scratch.with("first", words(&["Summer2021!"])).with("second", "Winter2022?");
        let partly = scratch.run("crack a.zip -w first");
        assert_eq!((partly.code, opened(&partly)), (1, vec![both[0].into()]), "{}", partly.err);
        assert_eq!(scratch.run("crack a.zip -w second").code, 0);
        assert_eq!(opened(&scratch.run("show a.zip")), both);
    }
}

#[test]
fn large_files_many_files_and_self_extractors_open() {
    let scratch = made_by(
        "seq 300000 > big; zip -P pw7 deflated big; zip -0 -P pw7 stored big; split -l 1000 big; zip -P pw7 many x*; \
         cat /bin/true many.zip > setup.exe; cp setup.exe adjusted.exe; zip -A adjusted.exe",
    );
    let scratch = scratch.with("words", words(&["pw7"]));
    for name in ["deflated.zip", "stored.zip", "many.zip", "setup.exe", "adjusted.exe"] {
        let run = scratch.run(&format!("crack {name} -w words --state {name}.state"));
        assert_eq!((run.code, opened(&run)), (0, vec![format!("{name}:pw7")]), "{}", run.err);
    }
    let identified = scratch.run("identify stored.zip");
    assert!(identified.out.is_empty() && identified.err.contains("move the file itself"));
}

#[test]
fn what_cannot_be_tested_is_said() {
    let sound = sample("zipcrypto-deflate.zip");
    let scratch =
        Scratch::new().with("plain.zip", sample("plain.zip")).with("cut.zip", &sound[..900]);
    let audit = scratch.with("text.zip", "some text");
    let report = audit.run("audit plain.zip cut.zip --guesses 10 --json");
    assert_eq!(report.each("status"), ["no-hash", "untested"]);
    assert!(report.each("reason")[1].as_str().unwrap().contains("cut short"));
    assert!(audit.run("audit text.zip").err.contains("not a ZIP archive"));
}

#[test]
fn an_archive_with_little_to_check_says_so() {
    let run = made_by("printf x > 1; zip -P pw7 a 1; echo pw7 > words").run("crack a.zip -w words");
    assert!(
        run.out == "a.zip (1):pw7\n" && run.err.contains("one wrong password in 2^16"),
        "{}",
        run.err
    );
}

/// `SALTMINE_FUZZ` sets the rounds.
#[test]
fn mangled_archives_never_panic_or_open_to_a_wrong_password() {
    let (mut rng, scratch, mut opened) = (Rng::with_seed(1), Scratch::new(), 0);
    let path = scratch.0.path().join("a.zip");
    let rounds = std::env::var("SALTMINE_FUZZ").map_or(3000, |rounds| rounds.parse().unwrap());
    for (name, password) in OPENED.iter().cycle().take(rounds) {
        let mut bytes = sample(name);
        for _ in 0..rng.usize(1..4) {
            // The headers are near the two ends.
            let at = [rng.usize(..80), bytes.len() - rng.usize(5..200)][rng.usize(..2)];
            bytes[at..at + [1, 1, 4][rng.usize(..3)]]
                .fill([0, 1, 0xff, rng.u8(..)][rng.usize(..4)]);
        }
        std::fs::write(&path, bytes).unwrap();
        let Ok(accounts) = Accounts::read(&[&path], ReadOptions::default()) else { continue };
        assert!(
            !accounts.list.is_empty() && !accounts.hashes.iter().any(|hash| hash.matches(b"wrong"))
        );
        opened += usize::from(accounts.hashes.iter().any(|hash| hash.matches(password.as_bytes())));
    }
    assert!((rounds / 5..rounds).contains(&opened), "{opened}");
}
