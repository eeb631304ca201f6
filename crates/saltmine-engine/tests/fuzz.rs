//! Sound input, mangled at random, for every parser of text. `SALTMINE_FUZZ` sets the rounds.

use fastrand::Rng;
use saltmine_core::{Batch, Guesses, Salt};
use saltmine_engine::candidates::{Candidates, Mask, MaskOptions, Rulebook, Rules};
use saltmine_engine::devices::{Cpu, Device, Options, Stop};
use saltmine_engine::kernels::selftest::cheap_setting;
use saltmine_engine::kernels::{Kernels, Searcher};
use saltmine_engine::schemes::{Hash, MAX_PASSWORD, SCHEMES, Scheme, Setting, construction};
use saltmine_engine::{Accounts, Store, pot};
use std::panic::{AssertUnwindSafe, catch_unwind};
use tempfile::NamedTempFile;

const TOKENS: &[u8] = b"$ : :: , = \" \\ ? ?1 ?b # ! * { } . / + - 0 1 9 z A p \n \r\n \r \t \0 \xff \xc3\xa9 \
    \xef\xbb\xbf \xff\xfe 255 65536 4294967295 4294967296 18446744073709551616 $HEX[ rounds= dn: \\x";

fn mangled(sound: &[&[u8]], rng: &mut Rng) -> Vec<u8> {
    let mut text = rng.choice(sound).unwrap().to_vec();
    for _ in 0..1 << rng.u8(..3) {
        let at = rng.usize(..=text.len());
        let end = text.len().min(at + [0, 1, 1, rng.usize(..40)][rng.usize(..4)]);
        let other = rng.choice(sound).unwrap();
        let new = match rng.u8(..8) {
            0 => Vec::new(),
            1 => vec![[b' ', rng.u8(..)][rng.usize(..2)]],
            2 => text[at..end].repeat(rng.usize(2..50)),
            3 => other[rng.usize(..other.len())..].iter().take(rng.usize(..60)).copied().collect(),
            4 | 5 => vec![rng.alphanumeric() as u8],
            _ => rng.choice(Vec::from_iter(TOKENS.split(|&byte| byte == b' '))).unwrap().into(),
        };
        text.splice(at..end, new);
    }
    text
}

/// `read` says whether it took the input. It must take some and refuse some, or the fuzzing is idle.
fn fuzz(sound: &[&[u8]], rounds_in_ci: usize, mut read: impl FnMut(&[u8]) -> bool) {
    let rounds =
        std::env::var("SALTMINE_FUZZ").map_or(rounds_in_ci, |rounds| rounds.parse().unwrap());
    let (mut rng, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let text = mangled(sound, &mut rng);
        let result = catch_unwind(AssertUnwindSafe(|| read(&text)));
        taken += usize::from(result.unwrap_or_else(|_| panic!("on {}", text.escape_ascii())));
    }
    assert!((rounds / 100..rounds - rounds / 100).contains(&taken), "{taken} of {rounds}");
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).collect()
}

/// Every scheme's own spelling, and those of other programs.
fn hashes() -> String {
    let own = SCHEMES.iter().map(|&scheme| Hash::new(scheme, b"x", cheap_setting(scheme, 1)));
    let tables = [include_str!("conformance/vectors.tsv"), include_str!("data/passlib.tsv")];
    let others = tables
        .iter()
        .flat_map(|table| table.lines().skip(1))
        .map(|row| row.rsplit('\t').next().unwrap().into());
    Vec::from_iter(own.map(|hash| hash.to_string()).chain(others)).join("\n")
}

fn in_file(file: &NamedTempFile, text: &[u8]) -> std::path::PathBuf {
    std::fs::write(file, text).unwrap();
    file.path().into()
}

fn assert_finds_one(searcher: &dyn Searcher, scheme: &Scheme, setting: &Setting) {
    let salt = Salt::new(setting.clone(), &[scheme.digest(b"PLANTS", setting)]);
    let guesses = &Guesses::of_words(&["PLANTS"]);
    let batch = Batch { salts: &[&salt], guesses, range: 0..1, paired: false };
    assert_eq!(searcher.search(&batch, &Stop::default()).unwrap().len(), 1);
}

#[test]
fn a_hash_that_is_read_can_be_written_and_its_setting_searched() {
    let cpu = Device::Cpu(Cpu::new(&Options::default()));
    let mut searchers = std::collections::HashMap::new();
    fuzz(&lines(hashes().as_bytes()), 30_000, |text| {
        let Ok((hash, _)) = Hash::parse(&String::from_utf8_lossy(text)) else { return false };
        assert_eq!(Hash::parse_as(hash.scheme, &hash.to_string()).unwrap().0, hash);
        let (kernels, Hash { scheme, setting, .. }) = (Kernels::of_hash(&hash), hash);
        let (cost, _, _) =
            (setting.kdf.cost(), setting.kdf.describe(), (scheme.advice)(setting.kdf));
        assert!(cost.seconds > 0.0);
        if cost.seconds < 5e-4 && cost.memory < 1 << 24 {
            let searcher =
                searchers.entry(kernels.key()).or_insert_with(|| kernels.on(&cpu).unwrap());
            assert_finds_one(&**searcher, scheme, &setting);
        }
        true
    });
}

#[test]
fn files_of_accounts_give_accounts_at_their_lines_or_an_error_that_names_the_file() {
    let hashes = hashes();
    let sound: [&[u8]; 7] = [
        br#"[{"pk": 1, "fields": {"username": "a", "password": "$1$$I2o9Z7NcvQAKp7wyCTlia0"}}]"#,
        include_bytes!("../../../examples/shadow"),
        include_bytes!("../../../examples/passwd"),
        include_bytes!("../../../examples/pwdump"),
        include_bytes!("../../../examples/people.ldif"),
        include_bytes!("../../../examples/users.csv"),
        &hashes.as_bytes()[..1500],
    ];
    fuzz(&sound, 10_000, |text| {
        let mut accounts = Accounts::default();
        if let Err(error) = accounts.read_from(std::io::Cursor::new(text.to_vec()), "file".as_ref())
        {
            assert!(error.to_string().starts_with("file"), "{error}");
            return false;
        }
        let breaks = text.iter().filter(|byte| b"\r\n".contains(byte)).count();
        for account in &accounts.list {
            assert!((1..=breaks + 1).contains(&(account.line as usize)));
            assert!(account.target().is_none_or(|target| target < accounts.hashes.len()));
        }
        !accounts.hashes.is_empty()
    });
}

#[test]
fn every_kind_of_export_gives_accounts_or_an_error_that_names_the_file() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../saltmine/tests/data/exports");
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().min_depth(2).into_iter();
    let files = Vec::from_iter(paths.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok()));
    let file = NamedTempFile::new().unwrap();
    assert!(files.len() > 90);
    fuzz(&Vec::from_iter(files.iter().map(Vec::as_slice)), 3_000, |text| {
        let (mut accounts, path) = (Accounts::default(), in_file(&file, text));
        if let Err(error) = accounts.read_file(&path) {
            assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
        }
        !accounts.hashes.is_empty()
    });
}

#[test]
fn an_expression_that_is_read_can_be_searched() {
    let cpu = Device::Cpu(Cpu::new(&Options::default()));
    let rows = lines(include_bytes!("conformance/expressions.tsv"));
    let sound =
        Vec::from_iter(rows[1..].iter().filter_map(|row| row.split(|&byte| byte == b'\t').next()));
    fuzz(&sound, 3_000, |text| {
        let Ok(scheme) = construction::parse(&String::from_utf8_lossy(text)) else { return false };
        let setting = cheap_setting(scheme, 1);
        if setting.kdf.cost().seconds < 5e-4 {
            let searcher = Kernels::of(scheme).on(&cpu).unwrap();
            assert_finds_one(&*searcher, scheme, &setting);
        }
        true
    });
}

#[test]
fn pot_files_store_only_right_passwords() {
    let (file, mut store) = (NamedTempFile::new().unwrap(), Store::in_memory().unwrap());
    let sound = [
        &b"900150983cd24fb0d6963f7d28e17f72:abc\n$NT$8846f7eaee8fb117ad06bdd830b7586c:password"[..],
        b"{SHA}qZk+NkcGgWq6PiVxeFDCbJzQ2J0=:$HEX[616263]",
        b"$1$$I2o9Z7NcvQAKp7wyCTlia0:password",
    ];
    fuzz(&sound, 3_000, |text| {
        pot::import(&in_file(&file, text), &mut store, |_, _| {})
            .is_ok_and(|imported| imported.refused == 0)
    });
    let hashes = ["$NT$8846f7eaee8fb117ad06bdd830b7586c", "{SHA}qZk+NkcGgWq6PiVxeFDCbJzQ2J0="]
        .map(|text| Hash::parse(text).unwrap().0);
    let found = store.find(&hashes).unwrap();
    assert!(hashes.iter().zip(found).all(|(hash, found)| hash.matches(&found.unwrap().password)));
}

#[test]
fn rules_that_are_read_apply_to_any_word() {
    let sound = b"c $1 $2\nsa@ so0 T3\nM l X028 4 6 Q\n/a Dp x13 O12 *04\nd f p2 z3 Z3 y2 Y2 q\n\
        i4\\x21 o2x '7 L1 R1 +0 -0 .1 ,2\n<9 >2 _5 !x (p )d =1a %2s\nE e- 31- k K { } [ ] @s r";
    fuzz(&lines(sound), 30_000, |text| {
        let mut rules = Rules::default();
        let is_sound = rules.push(text).is_ok();
        for length in [0, 1, 8, 127, 128, 255, MAX_PASSWORD].into_iter().filter(|_| is_sound) {
            let mut word = Vec::from_iter(b"pass-word ".iter().copied().cycle().take(length));
            assert!(!rules.apply(0, &mut word) || word.len() < 1 << 16);
        }
        is_sound
    });
}

#[test]
fn masks_that_are_read_spell_their_first_and_last_guesses() {
    let sound = "?u?l?l?d?s\n?l?d,é€,?1?2?1x??\nab\\,c,?1?h?H?b\n# note\n?a?a?a?a?a?a?a?a?a?a?a?a\n?d,?1?u,?2,?3ä,?4?4";
    let file = NamedTempFile::new().unwrap();
    fuzz(&lines(sound.as_bytes()), 5_000, |text| {
        let options =
            MaskOptions { increment: (text.len() % 2 == 0).then_some(1..=9), ..Default::default() };
        let Ok(mask) = Mask::read(&in_file(&file, text), &options) else { return false };
        let last = (mask.size().count().unwrap() as u64).min(1 << 52) - 1;
        for position in [0, last] {
            assert_eq!(
                mask.cursor(position).unwrap().next(3).unwrap().unwrap().positions.start,
                position
            );
        }
        true
    });
}
