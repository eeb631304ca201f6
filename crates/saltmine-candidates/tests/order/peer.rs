//! Rules and masks beside `hashcat --stdout` and `john --stdout`, from Debian's packages.

use crate::{file, list, stretch};
use saltmine_candidates::{
    Candidates, Mask, MaskOptions, Product, RuleFile, Rulebook, Rules, escape,
};
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::process::Command;
use std::sync::Mutex;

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
    // It compiles kernels even for this, and keeps them in its home. Only one may use that at a time.
    static TURN: Mutex<()> = Mutex::new(());
    let (_turn, home) = (TURN.lock(), concat!(env!("CARGO_TARGET_TMPDIR"), "/hashcat"));
    std::fs::create_dir_all(home).unwrap();
    let mut command = Command::new("hashcat");
    command.args(["--stdout", "--force", "--quiet", "--session", "order"]).args(arguments);
    let output = command.env("HOME", home).output().expect("hashcat is installed; see tools/test");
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
    // A few lines are sound only since hashcat 7.
    rules.retain(|text| {
        let mut own = Rules::default();
        own.push(text).is_err()
            || !own.code()[2..].iter().any(|step| b"hHSBv".contains(&(*step as u8)))
    });
    assert!(rules.len() > 200_000);
    let rules = file(Vec::from_iter(rules).join(&b'\n'));
    // One at a time, since hashcat 6.2.6 lets the next word show through some functions.
    for word in ["p@ssW0rd", "", "A", "hello  big World-x--y", "Straße9", &"aB3-".repeat(31)] {
        let words = file(format!("{word}\n"));
        let mut product = Product::new(list(&words));
        product.add_rule_file(RuleFile::read(rules.path(), drop).unwrap());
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

#[test]
fn johns_rules_give_johns_guesses() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/order/john");
    let words = file(std::fs::read(folder.join("words.txt")).unwrap());
    let mut john = Command::new("/usr/sbin/john");
    john.args(["--stdout", "--rules", &format!("--wordlist={}", words.path().display())]);
    let usual = john.output().expect("john is installed; see tools/test").stdout;
    let own = std::fs::read(folder.join("guesses.txt")).unwrap();
    for (rules, printed) in
        [("/etc/john/john.conf:wordlist".into(), usual), (folder.join("own.conf"), own)]
    {
        let mut product = Product::new(list(&words));
        product.add_rule_file(RuleFile::read(&rules, |fault| panic!("{fault}")).unwrap());
        let ours = BTreeSet::from_iter(
            ours(&product).into_iter().map(|line| String::from_utf8(line).unwrap()),
        );
        let theirs =
            BTreeSet::from_iter(String::from_utf8(printed).unwrap().lines().map(String::from));
        assert!(
            theirs.len() > 300 && ours == theirs,
            "{:?} {:?}",
            &ours - &theirs,
            &theirs - &ours
        );
    }
}

/// The examples of hashcat's documentation and of the changes that brought them.
#[test]
fn the_functions_of_hashcat_7_give_their_published_guesses() {
    for (rule, word, guess) in [
        ("h", "hello", "68656c6c6f"),
        ("H", "hello", "68656C6C6F"),
        ("S", "Crack96", "cRACK(^"),
        ("B50", "hello0", "hello`"),
        ("~@?d", "h2ash?1c4at", "hash?cat"),
        ("~@?s", "h2ash?1c4at", "h2ash1c4at"),
    ] {
        let (words, mut rules) = (file(word), Rules::default());
        rules.push(rule.as_bytes()).unwrap();
        let mut product = Product::new(list(&words));
        product.add_rules(rules);
        assert_eq!(ours(&product), [guess.as_bytes()]);
        assert!(
            product
                .cursor(0)
                .unwrap()
                .next_unspelled(9)
                .unwrap()
                .unwrap()
                .guesses
                .formula()
                .is_none()
        );
    }
}
