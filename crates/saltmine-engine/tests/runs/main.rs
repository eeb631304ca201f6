//! The scheduler loses nothing, on the CPU and through OpenCL.

use saltmine_candidates::{
    Candidates, Mask, MaskOptions, Product, Rules, Wordlist, WordlistOptions,
};
use saltmine_devices::Options;
use saltmine_engine::{Attack, End, Event, Outcome, Setup, Store, Target, run};
use saltmine_formats::Hash;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

mod failures;

fn hash(password: &str, setting: &str) -> Hash {
    Hash::parse(&xcrypt::crypt(password.as_bytes(), setting).unwrap()).unwrap().0
}

fn setup(devices: &[&str]) -> Setup {
    let cache = Some(Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels"));
    Setup {
        devices: devices.iter().map(|name| name.parse().unwrap()).collect(),
        options: Options { cache, ..Options::default() },
        ..Setup::default()
    }
}

fn attack(hashes: &[Hash], candidates: impl Candidates + 'static, setup: &Setup) -> Outcome {
    let store = &mut Store::in_memory().unwrap();
    run(hashes, &Attack::new(Arc::new(candidates), "tried"), setup, store, |_| {}).unwrap()
}

#[test]
fn mixed_schemes_and_lengths_are_all_found_at_their_positions_on_any_devices() {
    let words: Vec<String> = (0..150).map(|i| format!("{i}{}", "x".repeat(i % 13))).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, words.join("\n")).unwrap();
    let settings = ["ab", "$1$", "$5$rounds=1000$", "$6$rounds=1001$", "$y$j/.$"];
    let planted = [0, 1, 63, 64, 100, 149];
    let mut hashes: Vec<Hash> = (planted.iter())
        .flat_map(|&i| settings.map(|setting| hash(&words[i], &format!("{setting}{i:04}"))))
        .collect();
    hashes.push(hash("not in the list", "$1$salt"));

    for devices in [&["cpu"][..], &["opencl"], &["cpu", "opencl"]] {
        let outcome = attack(
            &hashes,
            Wordlist::open(&[&file], WordlistOptions::default()).unwrap(),
            &setup(devices),
        );
        for (targets, &i) in outcome.targets.chunks(settings.len()).zip(&planted) {
            for found in targets.iter().map(|target| target.recovery().unwrap()) {
                assert!(words[i].as_bytes().starts_with(&found.password), "{devices:?}");
                assert_eq!(found.guesses, i as u64 + 1);
            }
        }
        assert_eq!(
            (outcome.end, outcome.targets.last()),
            (End::Finished, Some(&Target::Withstood(150)))
        );
    }
}

#[test]
fn ten_thousand_hits_under_one_salt_are_all_found() {
    let hashes: Vec<Hash> = (0..10_000).map(|i| hash(&format!("{i:04}"), "ab")).collect();
    for device in ["cpu", "opencl"] {
        let outcome = attack(&hashes, "?d?d?d?d".parse::<Mask>().unwrap(), &setup(&[device]));
        for (i, target) in outcome.targets.iter().enumerate() {
            assert_eq!(target.recovery().unwrap().password, format!("{i:04}").as_bytes());
        }
    }
}

#[test]
fn solved_salts_are_dropped() {
    let mut hashes: Vec<Hash> = (0..200).map(|salt| hash("0000", &format!("$1${salt}"))).collect();
    hashes.push(hash("9999", "$1$last"));
    let outcome = attack(&hashes, "?d?d?d?d".parse::<Mask>().unwrap(), &setup(&["cpu"]));
    assert_eq!(outcome.progress.recovered, 201);
    assert!(outcome.progress.hashes < 100_000, "{} of 2 million", outcome.progress.hashes);
}

#[test]
fn absurd_costs_are_refused_and_the_rest_goes_on() {
    let respell = |setting: &str, from: &str, to: &str| {
        Hash::parse(&hash("7", setting).to_string().replace(from, to)).unwrap().0
    };
    let hashes = [
        respell("$2b$04$abcdefghijklmnopqrstuu", "$04$", "$31$"),
        respell("$y$j/.$salt", "j/.", "jST"),
        hash("7", "$1$salt"),
    ];
    let outcome = attack(&hashes, "?d".parse::<Mask>().unwrap(), &setup(&["cpu"]));
    assert!(matches!(&outcome.targets[0], Target::Refused(cause) if cause.contains("would take")));
    assert!(matches!(&outcome.targets[1], Target::Refused(cause) if cause.contains("memory")));
    assert!(matches!(outcome.targets[2], Target::Recovered(_)));
}

#[test]
fn the_budget_ends_a_hopeless_attack() {
    let setup = Setup { time: Some(Duration::from_millis(300)), ..setup(&["cpu"]) };
    let mask: Mask = "?a".repeat(30).parse().unwrap();
    assert_eq!(attack(&[hash("", "$1$salt")], mask, &setup).end, End::OutOfTime);
}

#[test]
fn mixed_costs_share_a_gpu_and_one_too_large_for_it_goes_to_the_cpu_with_a_notice() {
    let hashes =
        ["$y$j75$salt", "$y$j8T$salt", "$7$2./.../....salt"].map(|setting| hash("7", setting));
    let (mask, store) = ("?d".parse::<Mask>().unwrap(), &mut Store::in_memory().unwrap());
    let mut notices = Vec::new();
    let outcome =
        run(&hashes, &Attack::new(Arc::new(mask), ""), &setup(&["opencl"]), store, |event| {
            if let Event::Notice(notice) = event {
                notices.push(notice.to_owned());
            }
        });
    let outcome = outcome.unwrap();
    assert_eq!(outcome.progress.recovered, 3);
    assert_eq!(
        notices,
        ["some scrypt hashes run on the CPU: their costs are too large for opencl:0"]
    );
    let work: Vec<_> = outcome.work.iter().map(|work| (&work.device[..], work.scheme)).collect();
    assert_eq!(work, [("opencl:0", "yescrypt"), ("cpu", "scrypt")]);
}

#[test]
fn lengths_around_a_blocks_edge_are_found_by_rule_and_by_mask_on_every_device() {
    let lengths = [1, 15, 16, 39, 40, 47, 48, 55, 56, 63, 64, 111, 112, 128, 256, 511];
    let stems = lengths.map(|length| "k".repeat(length - 1));
    let hashes: Vec<Hash> = (stems.iter())
        .flat_map(|stem| {
            ["$1$", "$1$12345678", "$6$rounds=1000$0123456789abcdef"]
                .map(|setting| hash(&format!("{stem}7"), setting))
        })
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, stems.join("\n")).unwrap();
    let words = Product::new(Wordlist::open(&[&file], WordlistOptions::default()).unwrap());
    let (mut by_rule, mut by_mask, mut rules) = (words.clone(), words, Rules::default());
    [b"$6", b"$7"].iter().for_each(|rule| rules.push(*rule).unwrap());
    by_rule.add_rules(rules);
    let options = MaskOptions {
        custom_sets: [Some("é7".into()), None, None, None],
        ..MaskOptions::default()
    };
    by_mask.add_suffixes(Mask::new(b"?1", &options).unwrap());
    for (device, product) in
        [("cpu", &by_rule), ("cpu", &by_mask), ("opencl", &by_rule), ("opencl", &by_mask)]
    {
        assert_eq!(
            attack(&hashes, product.clone(), &setup(&[device])).progress.recovered,
            hashes.len(),
            "{device}"
        );
    }
}

#[test]
fn each_hash_goes_on_from_its_own_position_and_only_in_the_same_order() {
    let (store, setup) = (&mut Store::in_memory().unwrap(), setup(&["cpu"]));
    let mut go = |hashes: &[Hash], mask: &str, limit: u64| {
        let mut attack =
            Attack { continues: true, ..Attack::new(Arc::new(mask.parse::<Mask>().unwrap()), "") };
        attack.sources[0].limit = limit;
        run(hashes, &attack, &setup, store, |_| {}).unwrap()
    };
    let hashes = ["a", "b", "c"].map(|salt| hash("x", &format!("$1${salt}")));
    assert_eq!(go(&hashes[..1], "?d?d?d", 700).progress.hashes, 700);
    assert_eq!(go(&hashes[..2], "?d?d?d", 300).progress.hashes, 300);
    let rest = go(&hashes, "?d?d?d", u64::MAX);
    assert_eq!((rest.progress.hashes, rest.continued), (300 + 700 + 1000, 2));
    assert_eq!(rest.targets, [0; 3].map(|_| Target::Withstood(1000)));
    assert_eq!(go(&hashes, "?d?d?d", u64::MAX).progress.hashes, 0);
    assert_eq!(go(&hashes, "?d?d?h", u64::MAX).progress.hashes, 3 * 1600);
}

#[test]
fn the_likeliest_words_reach_thousands_of_salts_first() {
    let mut hashes: Vec<Hash> = (0..2000).map(|salt| hash("01", &format!("$1${salt}"))).collect();
    hashes.push(hash("99", "$1$last"));
    // A second thread would go on guessing for as long as the first takes to confirm its hits.
    let mut setup = setup(&["cpu"]);
    setup.options.threads = std::num::NonZero::new(1);
    let outcome = attack(&hashes, "?d?d".parse::<Mask>().unwrap(), &setup);
    assert!(
        outcome.progress.recovered == 2001 && outcome.progress.hashes < 100_000,
        "{:?}",
        outcome.progress
    );
}

/// Not a test of what is right: a store knows its hashes by these names.
#[test]
fn the_stores_names_for_hashes_stay_as_they_are() {
    let name = |scheme: &&'static saltmine_formats::Scheme| {
        let setting = scheme.new_setting(scheme.usual_cost(), [7; 16]);
        format!("{:?}", saltmine_engine::HashId::of(&Hash::of(scheme, setting, vec![9; 16])))
    };
    let names: String = saltmine_formats::SCHEMES[..12].iter().map(name).collect();
    assert_eq!(saltmine_candidates::Fingerprint::of(names).0, 5584125777387892299);
}
