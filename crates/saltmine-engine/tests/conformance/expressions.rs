//! Applications' own constructions, on every kind of kernel that they get.

use crate::devices::{everywhere, is_thorough, on_every_cpu_variant, on_gpu};
use crate::fast::{assert_finds, mask};
use crate::planted::Planted;
use fastrand::Rng;
use saltmine_core::Guesses;
use saltmine_devices::When;
use saltmine_formats::kdf::digest::Function;
use saltmine_formats::{Scheme, construction};

fn parsed(expression: &str) -> &'static Scheme {
    construction::parse(expression).unwrap_or_else(|error| panic!("{expression}: {error}"))
}

#[test]
fn they_agree_with_python_on_every_device() {
    let rows = include_str!("expressions.tsv").lines().skip(1);
    let rows = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split('\t'))));
    assert_eq!(rows.len(), 48);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let scheme = parsed(rows[0][0]);
        let planted = Planted::of_parsed(rows.iter().map(|row| {
            let hash = construction::hash(scheme, b"", row[3], Some(row[2].as_bytes())).unwrap();
            assert!(hash.matches(row[1].as_bytes()) && !hash.matches(b"other"), "{row:?}");
            (row[1].into(), hash)
        }));
        // The built-in schemes show the other functions on a GPU.
        let is_quick = scheme.name.starts_with("hmac_md5");
        let searchers = if is_quick || is_thorough() {
            everywhere(scheme)
        } else {
            on_every_cpu_variant(scheme)
        };
        searchers.iter().for_each(|searcher| planted.assert_found_by(&**searcher, false));
    }
}

fn random_digest(depth: usize, must_have: &str, rng: &mut Rng) -> String {
    let part = |leaf: &str, rng: &mut Rng| match rng.u8(..if depth == 0 { 5 } else { 9 }) {
        0..3 => leaf.into(),
        3 if leaf != "last" => format!("{}({leaf})", ["utf16", "utf16be"][rng.usize(..2)]),
        3 | 4 => format!("{}({leaf})", ["upper", "lower", "hex"][rng.usize(..3)]),
        5 | 6 => random_digest(depth - 1, leaf, rng),
        7 => format!("raw({})", random_digest(depth - 1, leaf, rng)),
        _ => format!("upper({})", random_digest(depth - 1, leaf, rng)),
    };
    let mut parts = vec![part(must_have, rng)];
    for _ in 0..rng.usize(..3) {
        parts.push(part(["password", "salt", "salt", "'pepper!'"][rng.usize(..4)], rng));
    }
    rng.shuffle(&mut parts);
    let function = rng.choice(Function::ALL).unwrap().name();
    match &parts[..] {
        [key, rest @ ..] if !rest.is_empty() && rng.u8(..4) == 0 => {
            format!("hmac_{function}({key},{})", rest.join("."))
        }
        _ => format!("{function}({})", parts.join(".")),
    }
}

fn random(seed: u64) -> Option<&'static Scheme> {
    let rng = &mut Rng::with_seed(seed);
    let first = random_digest(rng.usize(..3), "password", rng);
    let looped = rng.u8(..4) == 0;
    let text = if looped {
        let function = first[..first.find('(').unwrap()].trim_start_matches("hmac_");
        format!("repeat(3,{first},{function}(salt.raw({})))", random_digest(0, "last", rng))
    } else {
        first
    };
    construction::parse(&text)
        .inspect_err(|error| assert!(error.to_string().contains("too long"), "{error}"))
        .ok()
}

fn salts_of(scheme: &Scheme, all: &'static [&'static [u8]]) -> &'static [&'static [u8]] {
    if *scheme.kdf.salt_lengths().end() == 0 { &[b""] } else { all }
}

fn words(lengths: impl Iterator<Item = usize>, rng: &mut Rng) -> Guesses {
    Guesses::of_words(&Vec::from_iter(
        lengths.map(|length| String::from_iter((0..length).map(|_| rng.alphanumeric()))),
    ))
}

#[test]
fn random_ones_find_every_length_on_every_cpu_variant() {
    let guesses = words((0..=140).chain([512]), &mut Rng::with_seed(1));
    let (all, digits) = (
        Vec::from_iter(0..guesses.count()),
        mask(&["xy", "a", "0123456789", "0123456789", "0123456789"], 7, 1900),
    );
    let schemes = Vec::from_iter((0..if is_thorough() { 150 } else { 40 }).filter_map(random));
    assert!(schemes.len() > 25);
    for scheme in schemes {
        let salts = salts_of(scheme, &[b"s", b"a Salt of 19 bytes.", &[b'x'; 129]]);
        for searcher in on_every_cpu_variant(scheme) {
            assert_finds(scheme, &*searcher, &guesses, salts, &all);
            assert_finds(scheme, &*searcher, &digits, salts, &[0, 1000, 1899]);
        }
    }
}

/// Each takes several programs. With `SALTMINE_TEST_GPU` set, random ones are tried too.
#[test]
fn passwords_are_found_by_the_gpus_compiled_kernels() {
    let count = if is_thorough() { 24 } else { 0 };
    let own =
        ["hmac_sha1(salt,upper(md5(utf16(password))))", "repeat(3,md5(password),md5(last.salt))"]
            .map(parsed);
    for scheme in own.into_iter().chain((0..).filter_map(random).take(count)) {
        let (rng, salts) = (&mut Rng::with_seed(2), salts_of(scheme, &[b"Salt5", b"other"]));
        let searcher = on_gpu(scheme, When::Upfront);
        assert_finds(
            scheme,
            &*searcher,
            &words([9; 70].into_iter().chain([200]), rng),
            salts,
            &[0, 33, 69, 70],
        );
        let digits =
            mask(&["x", "Y", "z", "0123456789", "0123456789", "0123456789", "0123456789"], 7, 9000);
        assert_finds(scheme, &*searcher, &digits, salts, &[0, 4321, 8999]);
        assert_finds(scheme, &*searcher, &digits, &salts[..1], &[8999]);
    }
}

#[test]
fn a_bad_expression_is_refused_at_its_place() {
    let deep = format!("{}password{}", "md5(".repeat(13), ")".repeat(13));
    for (text, cause) in [
        ("md5(salt)", "does not use `password`"),
        ("md5(password", "character 13: expected `)`"),
        ("md6(password)", "character 1: expected password, salt"),
        ("password.salt", "one function around it all"),
        ("md5(password.'x)", "not closed"),
        ("md5(salt.name.password)", "only one of"),
        ("repeat(0,md5(password),md5(last))", "a number of iterations"),
        ("repeat(2,md5(password),md5(password))", "does not use `last`"),
        ("md5(utf16(raw(md5(password))))", "UTF-16 takes text"),
        ("md5(hex(hex(hex(hex(hex(password))))))", "too long"),
        (&deep, "more than 12 deep"),
    ] {
        let error = construction::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert_eq!(parsed(" SHA-256( $salt . 'a secret' . $pass )").name, "sha256(salt.'…'.password)");
}
