//! Rules and masks beside `hashcat --stdout`, from Debian's package.

use crate::{file, list, stretch};
use saltmine_candidates::{Candidates, Mask, MaskOptions, Product, Rules, escape};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::process::Command;

/// The functions that hashcat refuses in a rule file, and takes only from `-j`.
const HOST_ONLY: [&str; 22] = [
    "<8",
    "<7",
    ">8",
    ">9",
    "_8",
    "_7",
    "!s",
    "!z",
    "/z",
    "(p",
    "(d",
    ")d",
    "=3s",
    "=3p",
    "%2s",
    "%4s",
    "M r 6",
    "M ] 4",
    "M Q",
    "M l Q",
    "l M X428",
    "/s Dp %1W Tp",
];

/// Sorted, and split at any line break within a guess, since hashcat prints those as they are.
fn lines(guesses: impl Iterator<Item = Vec<u8>>) -> Vec<Vec<u8>> {
    let split =
        |guess: Vec<u8>| guess.split(|&byte| byte == b'\n').map(Vec::from).collect::<Vec<_>>();
    let mut lines: Vec<Vec<u8>> = guesses.flat_map(split).collect();
    lines.sort_unstable();
    lines
}

fn hashcat(arguments: &[&OsStr]) -> Vec<Vec<u8>> {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new("hashcat");
    command
        .args(["--stdout", "--force", "--quiet", "--session"])
        .arg(home.path().file_name().unwrap())
        .args(arguments);
    let output =
        command.env("HOME", home.path()).output().expect("hashcat is installed; see tools/test");
    let printed =
        output.stdout.split_inclusive(|&byte| byte == b'\n').map(|line| &line[..line.len() - 1]);
    let guesses = printed.filter(|line| {
        !line.starts_with(b"Skipping invalid") && !line.starts_with(b"Cannot convert rule")
    });
    lines(guesses.map(|line| escape::decode(line).into_owned()))
}

fn ours(candidates: &dyn Candidates) -> Vec<Vec<u8>> {
    lines(stretch(candidates, 0, usize::MAX, 100_000).into_iter().flatten())
}

#[test]
fn every_rule_that_debian_ships_gives_hashcats_guess() {
    let mut rules = BTreeSet::new();
    for entry in walkdir::WalkDir::new("/usr/share/hashcat/rules").into_iter().map(Result::unwrap) {
        let text = if entry.file_type().is_file() {
            std::fs::read(entry.path()).unwrap()
        } else {
            Vec::new()
        };
        // hashcat leaves out the three that reject short words, and we do not.
        rules.extend(
            text.split(|&byte| byte == b'\n').filter(|rule| !rule.starts_with(b">")).map(Vec::from),
        );
    }
    assert!(rules.len() > 200_000);
    let rules = file(Vec::from_iter(rules).join(&b'\n'));
    // One at a time, since hashcat 6.2.6 lets the next word show through some functions.
    for word in ["p@ssW0rd", "", "A", "hello  big World-x--y", "Straße9", &"aB3-".repeat(31)] {
        let words = file(format!("{word}\n"));
        let mut product = Product::new(list(&words));
        product.add_rules(Rules::read(rules.path(), drop).unwrap());
        assert!(
            ours(&product)
                == hashcat(&[words.path().as_ref(), "-r".as_ref(), rules.path().as_ref()]),
            "{word}"
        );
    }
}

#[test]
fn rejections_and_memory_agree_with_hashcat() {
    let words = file("p@ssW0rd\nsss\ndrowssap1\n");
    for text in HOST_ONLY {
        let (mut product, mut rules) = (Product::new(list(&words)), Rules::default());
        rules.push(text.as_bytes()).unwrap();
        product.add_rules(rules);
        assert_eq!(
            ours(&product),
            hashcat(&[words.path().as_ref(), "-j".as_ref(), text.as_ref()]),
            "{text}"
        );
    }
}

#[test]
fn masks_agree_with_hashcat() {
    let masks = tempfile::Builder::new().suffix(".hcmask").tempfile().unwrap();
    std::fs::write(&masks, "?s?h\n?l?dabc,?1?u\\,,?2??x?1\n\\#?H?a\n").unwrap();
    let expected = hashcat(&["-a3".as_ref(), masks.path().as_ref()]);
    assert!(
        expected.len() > 4000
            && ours(&Mask::read(masks.path(), &MaskOptions::default()).unwrap()) == expected
    );
    let options = MaskOptions { increment: Some(2..=9), ..MaskOptions::default() };
    let expected = hashcat(&["-a3", "-i", "--increment-min=2", "?dx?u?d"].map(OsStr::new));
    assert!(ours(&Mask::new(b"?dx?u?d", &options).unwrap()) == expected);
}
