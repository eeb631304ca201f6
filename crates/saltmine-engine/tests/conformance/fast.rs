//! Masks that devices spell for fast hashes, and crowds of words. The references are RustCrypto's.

use crate::devices::{gpu, is_thorough, on_every_cpu_variant, on_gpu};
use crate::planted::scheme;
use fastrand::Rng;
use rayon::prelude::*;
use saltmine_core::{Batch, Column, Formula, Guesses, Hit, Masked, Salt};
use saltmine_devices::Device;
use saltmine_devices::{Stop, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::{Kdf, SCHEMES, Scheme, Setting};
use saltmine_search::Searcher;

/// The guesses of a mask, each of whose places is given as its characters.
pub fn mask(places: &[&str], first: u64, count: usize) -> Guesses {
    let column = |place: &&str| {
        let mut column = Column::new(place.chars().next().unwrap().len_utf8());
        place.chars().for_each(|character| column.push(character.to_string().as_bytes()));
        column
    };
    Guesses::of_formula(
        Formula::Mask(Masked { places: places.iter().map(column).collect(), first }),
        count,
    )
}

/// Each of `salts` has the `planted` guesses as its targets.
pub fn assert_finds(
    scheme: &Scheme,
    searcher: &dyn Searcher,
    guesses: &Guesses,
    salts: &[&[u8]],
    planted: &[usize],
) {
    let salt = |bytes: &&[u8]| {
        let setting = Setting::new(scheme.kdf, *bytes);
        let digests: Vec<_> =
            planted.iter().map(|&guess| scheme.digest(&guesses.get(guess), &setting)).collect();
        Salt::new(setting, &digests)
    };
    let salts: Vec<Salt> = salts.iter().map(salt).collect();
    let batch =
        Batch { salts: &Vec::from_iter(&salts), guesses, range: 0..guesses.count(), paired: false };
    let mut hits = searcher.search(&batch, &Stop::default()).unwrap();
    hits.sort();
    let expected =
        (0..salts.len()).flat_map(|salt| planted.iter().map(move |&guess| Hit { salt, guess }));
    assert!(
        hits.into_iter().eq(expected),
        "{} {}: {:?}",
        scheme.name,
        searcher.variant(),
        guesses.get(0)
    );
}

fn salts_for(scheme: &Scheme) -> &'static [&'static [u8]] {
    if *scheme.kdf.salt_lengths().end() > 0 { &[b"salt", b"\0\xff\x80"] } else { &[b""] }
}

fn plain_hashes() -> impl Iterator<Item = &'static Scheme> {
    SCHEMES.iter().copied().filter(|scheme| {
        matches!(scheme.kdf, Kdf::Digest(_)) && scheme.extras.encoder.change.is_none()
    })
}

/// Digits at the end of `length` characters, so that each word of the message gets to vary.
fn assert_finds_at(length: usize, scheme: &Scheme, searcher: &dyn Searcher, rng: &mut Rng) {
    let places = [vec!["x"; length - 4], vec!["0123456789"; 4]].concat();
    let guesses = mask(&places, rng.u64(..1000), 9000);
    let salts = salts_for(scheme);
    assert_finds(scheme, searcher, &guesses, salts, &[[0, 8999, rng.usize(..9000)][length % 3]]);
    assert_finds(scheme, searcher, &guesses, salts, &[0, rng.usize(1..8999), 8999]);
}

#[test]
fn masks_of_every_length_are_swept_on_every_cpu_variant() {
    let rng = &mut Rng::with_seed(1);
    for scheme in plain_hashes() {
        let searchers = on_every_cpu_variant(scheme);
        for length in (4..=58).chain(106..=113) {
            // Only MD4 and MD5 have code that depends on both the length and the variant.
            let each = if ["nt", "md5"].contains(&scheme.name) { 1 } else { 4 };
            for searcher in searchers.iter().skip(length % each).step_by(each) {
                assert_finds_at(length, scheme, &**searcher, rng);
            }
        }
    }
}

#[test]
fn each_word_of_a_crowd_is_found_at_every_length_on_every_cpu_variant() {
    let words = |length: usize| {
        let count = [7, 8, 9, 63, 64, 65, 71, 72, 131][length % 9];
        // NT must decode the word at 70, and so the rest of its group.
        (0..count).map(move |n| {
            let start = if n == 70 { *b"\xc3\xa9" } else { [b'a' + n / 16, b'a' + n % 16] };
            [&start[..], &vec![b' ' + n % 90; length - 2]].concat()
        })
    };
    let guesses = Guesses::of_words(&Vec::from_iter((2..=113).flat_map(words)));
    let all = Vec::from_iter(0..guesses.count());
    for scheme in plain_hashes() {
        for searcher in on_every_cpu_variant(scheme) {
            assert_finds(scheme, &*searcher, &guesses, salts_for(scheme), &all);
            assert_finds(scheme, &*searcher, &guesses, salts_for(scheme), &[200]);
        }
    }
}

/// Each length is two programs. With `SALTMINE_TEST_GPU` set, every length is tried.
#[test]
fn masks_are_swept_on_the_gpu() {
    let some: [(&str, &[usize]); 5] = [
        ("nt", &[8, 27, 28]),
        ("md5", &[7, 55, 56]),
        ("ssha", &[9]),
        ("sha256", &[12]),
        ("ssha512", &[107, 108]),
    ];
    let (every, gpu) = (Vec::from_iter(4..=56), gpu(When::Upfront));
    for (name, lengths) in some {
        let more = every.iter().filter(|_| is_thorough());
        lengths.iter().chain(more).par_bridge().for_each(|&length| {
            // A searcher compiles one program at a time.
            let searcher = Kernels::of(scheme(name)).on(&Device::Gpu(gpu.clone())).unwrap();
            assert_finds_at(length, scheme(name), &*searcher, &mut Rng::with_seed(length as u64));
            assert!(length != lengths[0] || searcher.variant().contains("masks"));
        });
    }
}

/// The host undoes the steps of many targets as far as the guesses' words allow.
#[test]
fn many_targets_are_found_on_the_gpu_whichever_words_vary() {
    let (gpu, rng) = (gpu(When::Upfront), &mut Rng::with_seed(2));
    // The places that vary. The second has wide characters, which may lie across two words.
    let mut cases =
        vec![("nt", [0, 1, 4, 5, 6]), ("nt", [2, 3, 18, 22, 25]), ("md5", [0, 3, 9, 36, 37])];
    for name in ["nt", "md5", "smd5"].repeat(if is_thorough() { 25 } else { 0 }) {
        let mut places = [(); 5].map(|()| rng.usize(..23));
        places.sort_unstable();
        cases.push((name, std::array::from_fn(|i| places[i] + i)));
    }
    cases.par_iter().for_each(|(name, digits)| {
        let mut places = vec!["x"; digits[4] + 1];
        digits.iter().for_each(|&place| places[place] = "012345");
        places[digits[1]] = if *name == "nt" { "😀😁😂🤣😃😄" } else { "абвгде" };
        let searcher = Kernels::of(scheme(name)).on(&Device::Gpu(gpu.clone())).unwrap();
        let (guesses, planted) = (mask(&places, 0, 7776), Vec::from_iter((0..7776).step_by(25)));
        assert_finds(scheme(name), &*searcher, &guesses, salts_for(scheme(name)), &planted);
    });
}

fn spelling_everywhere(name: &str) -> Vec<Box<dyn Searcher>> {
    on_every_cpu_variant(scheme(name))
        .into_iter()
        .chain([on_gpu(scheme(name), When::Upfront)])
        .collect()
}

#[test]
fn wide_characters_are_found_by_mask() {
    let places = ["абвгдежзик", "😀😁😂🤣😃😄😅", "a", "€₽₹₩", "0123456789", "éè"];
    for name in ["nt", "md5"] {
        for searcher in spelling_everywhere(name) {
            assert_finds(
                scheme(name),
                &*searcher,
                &mask(&places, 0, 5600),
                &[b""],
                &[0, 1234, 5599],
            );
        }
    }
}

#[test]
fn a_hundred_thousand_hits_at_once_lose_none() {
    let (guesses, all) = (mask(&["0123456789"; 5], 0, 100_000), Vec::from_iter(0..100_000));
    let searchers =
        spelling_everywhere("md5").into_iter().chain([on_gpu(scheme("md5"), When::Never)]);
    searchers.for_each(|searcher| assert_finds(scheme("md5"), &*searcher, &guesses, &[b""], &all));
}

#[test]
fn more_hits_than_the_buffer_holds_mean_a_rerun() {
    let (guesses, md5) = (mask(&["xxxxxxxxxx"; 5], 0, 100_000), scheme("md5"));
    let setting = Setting::new(md5.kdf, b"");
    let salt = Salt::new(setting.clone(), &[md5.digest(b"xxxxx", &setting)]);
    let batch = Batch { salts: &[&salt], guesses: &guesses, range: 0..100_000, paired: false };
    let mut hits = on_gpu(md5, When::Never).search(&batch, &Stop::default()).unwrap();
    hits.sort();
    assert!(hits.iter().map(|hit| hit.guess).eq(0..100_000));
}
