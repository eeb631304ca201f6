//! The schemes on the bitslice core, and patterns on tripcodes.

use crate::devices::{everywhere, on_every_cpu_variant, on_gpu};
use crate::planted::{Planted, password, salt, scheme};
use fastrand::Rng;
use saltmine_core::{Batch, Block, Column, Filter, Guesses, Hit, Pattern, Salt};
use saltmine_devices::{Stop, When};
use saltmine_formats::{Hash, Scheme};
use saltmine_search::Searcher;
use std::ops::Range;

/// By libxcrypt, with the salt made as boards make it.
fn tripcode(key: &[u8]) -> String {
    let digit = |&byte: &u8| match byte {
        b':'..=b'@' => char::from(byte - b':' + b'A'),
        b'['..=b'`' => char::from(byte - b'[' + b'a'),
        b'.'..=b'z' => char::from(byte),
        _ => '.',
    };
    let salt = String::from_iter([key, b"H.."].concat()[1..3].iter().map(digit));
    xcrypt::crypt(key, &salt).unwrap()[3..].into()
}

fn parsed(name: &str, text: &str) -> Hash {
    Hash::parse_as(scheme(name), text).unwrap().0
}

fn with_every_kernel(scheme: &'static Scheme) -> Vec<Box<dyn Searcher>> {
    on_every_cpu_variant(scheme).into_iter().chain([on_gpu(scheme, When::Upfront)]).collect()
}

/// 21 heads of five characters by 90 tails of two, from and to part of a head's.
fn masked() -> (Guesses, Range<usize>) {
    let [mut heads, mut tails] = [5, 2].map(Column::new);
    (0..21).for_each(|head| heads.push(format!("{head:02}X{head:02}").as_bytes()));
    (10..100).for_each(|tail| tails.push(format!("{tail}").as_bytes()));
    let mut guesses = Guesses::of_words(&["BEFORE", "THE MAS"]);
    guesses.push(Block { heads, tails: tails.into(), range: 17..1850 });
    (guesses, 1..1830)
}

fn hits(searcher: &dyn Searcher, salts: &[Salt]) -> Vec<Hit> {
    let ((guesses, range), salts) = (masked(), &Vec::from_iter(salts));
    let batch = Batch { salts, guesses: &guesses, range, paired: false };
    let mut hits = searcher.search(&batch, &Stop::default()).unwrap();
    hits.sort();
    hits
}

#[test]
fn slices_of_tails_and_of_salts_find_one_target_or_many_at_every_edge() {
    let (rng, (guesses, range)) = (&mut Rng::with_seed(1), masked());
    let edges = [1, 2, 16, 17, 48, 49, 74, 75, 106, 107, 512, 513, 1536, 1537, 1829];
    for (name, salt_counts) in
        [("descrypt", &[1, 5, 61][..]), ("bsdicrypt", &[5, 31]), ("tripcode", &[1]), ("lm", &[1])]
    {
        let searchers = with_every_kernel(scheme(name));
        for (&salts, targets) in salt_counts.iter().flat_map(|n| [1, 8, 15, 70].map(|t| (n, t))) {
            let mut expected = Vec::new();
            let group = |place: usize| {
                let setting = match name {
                    "descrypt" if salts == 1 => "aB".into(),
                    "descrypt" => salt(rng, 2),
                    _ => format!("_1...{}", salt(rng, 4)),
                };
                let hash = |guess: &[u8]| match name {
                    "lm" => Hash::new(scheme(name), guess, scheme(name).new_setting(0, [0; 16])),
                    "tripcode" => parsed(name, &tripcode(guess)),
                    _ => parsed(name, &xcrypt::crypt(guess, &setting).unwrap()),
                };
                let edges = edges.into_iter().cycle().skip(place).take(edges.len());
                let planted = Vec::from_iter(edges.chain(1000..).take(targets));
                expected.extend(planted.iter().map(|&guess| Hit { salt: place, guess }));
                // Guesses just outside the range are targets too, and must not be found.
                let outside = [range.start - 1, range.end].into_iter().filter(|_| targets > 8);
                let hashes =
                    planted.into_iter().chain(outside).map(|guess| hash(&guesses.get(guess)));
                let digests = Vec::from_iter(hashes.map(|hash| hash.digest));
                Salt::new((*hash(b"").setting).clone(), &digests)
            };
            let salts = Vec::from_iter((0..salts).map(group));
            expected.sort();
            for searcher in &searchers {
                assert_eq!(hits(&**searcher, &salts), expected, "{name}: {}", searcher.variant());
            }
        }
        assert!(searchers.last().unwrap().variant().contains("tails as slices"));
    }
}

#[test]
fn bsdicrypt_agrees_with_libxcrypt_at_mixed_counts() {
    let rng = &mut Rng::with_seed(2);
    let counts = ["....", "/...", "0...", "0...", "J9..", "/..."];
    let planted = Planted::new((1..60).map(|length| {
        (password(rng, length + 2), format!("_{}{}", counts[length % 6], salt(rng, 4)))
    }));
    for searcher in everywhere(scheme("bsdicrypt")) {
        [true, false].into_iter().for_each(|paired| planted.assert_found_by(&*searcher, paired));
    }
}

#[test]
fn bigcrypt_agrees_with_libxcrypt_and_each_part_is_descrypt() {
    let rng = &mut Rng::with_seed(3);
    for length in 9..140 {
        let (password, setting) = (password(rng, length), salt(rng, 24));
        let text = xcrypt::crypt(&password, &setting).unwrap();
        let hash = Hash::parse(&text).unwrap().0;
        assert!(
            hash.to_string() == text && hash.matches(&password) && !hash.matches(&password[..8])
        );
        let parts = Vec::from_iter(hash.parts().unwrap().hashes.into_iter().flatten());
        assert_eq!(parts.len(), length.div_ceil(8).min(16));
        for (part, segment) in parts.iter().zip(password.chunks(8)) {
            assert_eq!(xcrypt::crypt(segment, &part.to_string()), Some(part.to_string()));
        }
    }
}

#[test]
fn a_tripcodes_salt_comes_from_any_two_bytes_of_a_key_in_shift_jis() {
    let published =
        [("a", "ZnBI2EKkq."), ("a:_", "PtQSduB23o"), ("テスト", "SQ2Wyjdi7M"), ("&", "2r2Ga7GHRc")];
    let published = published.map(|(key, text)| (key.into(), text.into()));
    // After 0xff, no key is UTF-8.
    let keys =
        (1..=255).flat_map(|byte| [vec![0xff, byte], vec![0xff, b'x', byte]]).chain([vec![]]);
    let cases = keys.map(|key| (key.clone(), tripcode(&key))).chain(published);
    let cases = Vec::from_iter(cases.map(|(key, text)| (key, parsed("tripcode", &text))));
    assert!(cases.iter().all(|(key, hash)| hash.matches(key)));
    let planted = Planted::of_parsed(cases);
    everywhere(scheme("tripcode"))
        .iter()
        .for_each(|searcher| planted.assert_found_by(&**searcher, true));
}

#[test]
fn every_device_matches_a_pattern_as_the_regex_crate_does() {
    let (guesses, range) = masked();
    let codes = Vec::from_iter((0..range.end).map(|guess| tripcode(&guesses.get(guess))));
    let searchers = with_every_kernel(scheme("tripcode")).into_iter();
    let searchers = Vec::from_iter(searchers.chain([on_gpu(scheme("tripcode"), When::Never)]));
    let literal = |guess: usize, part: Range<usize>| regex::escape(&codes[guess][part]);
    let mut sets = Vec::from_iter(
        ["", "^a", "w$", "a.$", "[0-9]{4}", r"^[A-Z]+$|\.\.", r"\ba\b", "^.{9}A", "(?i:q)z"]
            .map(|one| vec![one.into()]),
    );
    sets.extend((0..8).map(|at| vec![literal(100 * at + 1, at..at + 3)]));
    sets.push(vec![format!("^{}", literal(7, 0..4)), format!("{}$", literal(1829, 6..10))]);
    sets.push(vec![format!("^{}$", literal(900, 0..10))]);
    sets.push((200..300).map(|guess| literal(guess, 2..6)).collect());
    for (expressions, ignores_case) in sets.iter().flat_map(|set| [(set, false), (set, true)]) {
        let regex = regex::RegexSetBuilder::new(expressions)
            .case_insensitive(ignores_case)
            .build()
            .unwrap();
        let matching = range.clone().filter(|&guess| regex.is_match(&codes[guess]));
        let expected = Vec::from_iter(matching.map(|guess| Hit { salt: 0, guess }));
        let filter = Filter::matching(Pattern::new(expressions, ignores_case).unwrap().into());
        let salts = [Salt { setting: scheme("tripcode").new_setting(0, [0; 16]), filter }];
        assert!(!expected.is_empty(), "{expressions:?}");
        for searcher in &searchers {
            assert_eq!(
                hits(&**searcher, &salts),
                expected,
                "{expressions:?}: {}",
                searcher.variant()
            );
        }
    }
}

#[test]
fn a_patterns_chance_is_exact_and_an_impossible_one_says_why() {
    let chance = |text: &str, ignores_case| Pattern::new(&[text], ignores_case).unwrap().chance();
    assert_eq!([chance("^abc", false), chance("^abc", true)], [1.0, 8.0].map(|n| n / 262_144.0));
    assert_eq!([chance("aw$", false), chance("", false)], [1.0 / 1024.0, 1.0]);
    assert!((chance("b", false) - (1.0 - (63.0f64 / 64.0).powi(9))).abs() < 1e-12);
    for (text, cause) in [
        ("b$", "the last character"),
        ("abcdefghij", "the last character"),
        (".{11}", "10 characters"),
        ("a-b", "10 characters from"),
        ("é", "10 characters from"),
        ("(", "unclosed group"),
        ("(.{1000}){1000}", "too complex"),
    ] {
        let error = Pattern::new(&["fine", text], false).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}
