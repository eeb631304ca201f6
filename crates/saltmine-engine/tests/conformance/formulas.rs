//! What devices spell is what the host spells.

use crate::devices::compiled_schemes;
use fastrand::Rng;
use saltmine_candidates::{Candidates, Product, Rules, Wordlist, WordlistOptions};
use saltmine_core::kdf::des::Des;
use saltmine_core::{Batch, Salt};
use saltmine_devices::gpu::{Info, Nvrtc};
use saltmine_devices::{Choice, Options, Stop, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::{SCHEMES, Setting, named};
use std::path::Path;
use tempfile::NamedTempFile;

fn file(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn list(file: &NamedTempFile) -> Wordlist {
    Wordlist::open(&[file], WordlistOptions::default()).unwrap()
}

/// The host's guess at each position, if there is one.
fn spelled(product: &Product) -> Vec<Option<Vec<u8>>> {
    let (mut cursor, mut all) = (product.cursor(0).unwrap(), Vec::new());
    while let Some(chunk) = cursor.next(50_000).unwrap() {
        all.resize(chunk.positions.end as usize, None);
        (0..chunk.guesses.count())
            .for_each(|guess| all[chunk.position(guess) as usize] = Some(chunk.guesses.get(guess)));
    }
    all
}

/// Makes every guess of the host a target. Each position must then be a hit exactly if it has one.
fn assert_agree(product: &Product, schemes: &[&str]) {
    let spelled = spelled(product);
    let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels"));
    let options = Options { cache, specialise: When::Upfront, ..Options::default() };
    let gpu = std::env::var("SALTMINE_TEST_GPU").unwrap_or("opencl:0".into());
    for (name, device) in schemes.iter().flat_map(|name| [(name, "cpu"), (name, &gpu)]) {
        let scheme = named(name).unwrap();
        let opened = device.parse::<Choice>().unwrap().open(&options).unwrap();
        let searcher = Kernels::of(scheme).on(&opened[0]).unwrap();
        let settings = match *name {
            "ssha" | "mssql2005" => {
                vec![Setting::new(scheme.kdf, "salt"), Setting::new(scheme.kdf, "another")]
            }
            "descrypt" => [0x9a6, 0x659].map(|salt| Setting::new(Des::Crypt(salt), "")).into(),
            _ => vec![Setting::new(scheme.kdf, "")],
        };
        let salts = Vec::from_iter(settings.into_iter().map(|setting| {
            // LM's halves take turns, as bytes. Its code pages have a test of their own.
            let digest = |(place, guess): (usize, &Vec<u8>)| {
                let (mut passwords, upper) =
                    (scheme.passwords_in(guess), guess.to_ascii_uppercase());
                let is_half = |password: &Vec<u8>| upper.chunks(7).any(|half| half == password);
                passwords
                    .retain(|password| *name != "lm-half" || guess.is_empty() || is_half(password));
                scheme.digest(&passwords[place % passwords.len()], &setting)
            };
            let digests = Vec::from_iter(spelled.iter().flatten().enumerate().map(digest));
            Salt::new(setting, &digests)
        }));
        let (mut cursor, mut hits) = (product.cursor(0).unwrap(), vec![0; spelled.len()]);
        while let Some(chunk) = cursor.next_unspelled(spelled.len() / 3 + 1).unwrap() {
            let (guesses, count) = (&chunk.guesses, chunk.guesses.count());
            let host = product.cursor(chunk.positions.start).unwrap().next(count).unwrap().unwrap();
            assert!(guesses.formula().is_some() && chunk.skipped == host.skipped);
            for range in [0..count / 2, count / 2..count] {
                let batch = Batch { salts: &Vec::from_iter(&salts), guesses, range, paired: false };
                for hit in searcher.search(&batch, &Stop::default()).unwrap() {
                    let position = chunk.position(hit.guess) as usize;
                    assert_eq!(spelled[position], Some(guesses.get(hit.guess)));
                    hits[position] += 1;
                }
            }
        }
        let is_wrong =
            |&position: &usize| hits[position] != spelled[position].iter().len() * salts.len();
        assert_eq!((0..spelled.len()).find(is_wrong), None, "{name} on {device}");
        assert!(device == "cpu" || searcher.variant().contains("rules"));
    }
}

fn words(rng: &mut Rng) -> tempfile::NamedTempFile {
    let lengths =
        (0..=17).chain([26, 27, 28, 31, 32, 33, 34, 55, 56, 67, 68, 69, 126, 127, 128, 300, 600]);
    // A core changes words of one length together.
    let lengths = lengths.chain([[1; 24], [6; 24], [13; 24]].concat());
    let word = |length| {
        String::from_iter((0..length).map(|_| char::from(*rng.choice(b"aAbZz1 -@`{[").unwrap())))
    };
    file(
        lengths
            .map(word)
            .chain(["пароль".into(), "aé😀".into(), "$HEX[61ff62c3]".into()])
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn random_rule(rng: &mut Rng) -> Vec<u8> {
    // Each function, and then its arguments: a number or a character.
    let functions = ": l u c C t r d f { } [ ] q k K E M 4 6 Q Tn pn Dn 'n zn Zn Ln Rn +n -n .n ,n yn Yn <n >n _n \
                     xnn Onn *nn Xnnn $c $c ^c @c ec !c /c /c (c )c scc inc onc 3nc =nc %nc M M";
    let mut rule = Vec::new();
    for _ in 0..rng.usize(1..6) {
        let function = rng.choice(Vec::from_iter(functions.split_whitespace())).unwrap();
        rule.push(function.as_bytes()[0]);
        for kind in function.bytes().skip(1) {
            rule.push(
                *rng.choice(if kind == b'n' {
                    &b"00112234579AZp"[..]
                } else {
                    b"aAbz1 -@\0\xc3\xa9\xff"
                })
                .unwrap(),
            );
        }
    }
    rule
}

#[test]
fn random_rules_give_the_same_guesses() {
    for (count, schemes) in
        [(6000, &["nt", "ssha"][..]), (500, &["descrypt", "lm-half", "tripcode", "mssql2005"])]
    {
        let (rng, mut rules) = (&mut Rng::with_seed(1), Rules::default());
        (0..count).for_each(|_| rules.push(&random_rule(rng)).unwrap());
        let words = words(rng);
        let mut product = Product::new(list(&words));
        product.add_rules(rules);
        assert_agree(&product, schemes);
    }
}

#[test]
fn masks_and_lists_beside_words_give_the_same_guesses() {
    let (words, second) =
        (words(&mut Rng::with_seed(2)), file(format!("\nab\né\n{}", "x".repeat(64))));
    let mut products = [(); 3].map(|()| Product::new(list(&words)));
    products[0].add_suffixes("?dé?s".parse().unwrap());
    products[1].add_prefixes("?d?u-".parse().unwrap());
    products[2].add_words(&list(&second)).unwrap();
    products.iter().for_each(|product| assert_agree(product, &["nt"]));
}

#[test]
fn every_rule_kernel_compiles_for_cuda_without_warnings_or_spills() {
    let nvrtc = Nvrtc::load().expect("NVRTC is needed (tools/test installs it)");
    let programs = compiled_schemes()
        .filter_map(|scheme| Kernels::of(scheme).rule_program(&Info::example(), &Rules::default()));
    let binaries = Vec::from_iter(programs.map(|source| nvrtc.compile(&source, "sm_90").unwrap()));
    assert!(!binaries.is_empty());
    for binary in binaries {
        assert!(!binary.log.contains("warning"), "{}", binary.log);
        assert_eq!(binary.usage()[0].spilled_bytes, 0, "{}", binary.log);
    }
}

#[test]
fn every_rule_kernel_fits_the_least_shared_memory_that_opencl_promises() {
    let card = Info { shared_per_group: 32 << 10, is_nvidia: false, ..Info::example() };
    let programs = SCHEMES
        .iter()
        .filter_map(|scheme| Kernels::of(scheme).rule_program(&card, &Rules::default()));
    let most = programs.map(|source| source.shared_bytes_on(&card)).max().unwrap();
    assert!(most <= card.shared_per_group, "{most}");
}

/// Several threads read such a list, and several sort it for a card.
#[test]
fn a_long_list_keeps_its_order_under_rules() {
    let words =
        file(String::from_iter((0..210_001u64).map(|n| format!("{}\n", n * n % 1_000_003))));
    let (mut product, mut rules) = (Product::new(list(&words)), Rules::default());
    ["$!", "r"].iter().for_each(|rule| rules.push(rule.as_bytes()).unwrap());
    product.add_rules(rules);
    let expected = |n: u64| Some(format!("{}!", n * n % 1_000_003).into_bytes());
    assert!(spelled(&product).into_iter().step_by(2).eq((0..210_001).map(expected)));
    assert_agree(&product, &["nt"]);
}
