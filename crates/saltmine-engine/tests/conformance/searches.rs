//! Searches find exactly the passwords that libxcrypt hashed.

use crate::devices::{compiled_schemes, everywhere, on_every_cpu_variant, on_gpu, runs_on_gpus};
use crate::planted::{Planted, known_to_libxcrypt, password, salt, scheme};
use fastrand::Rng;
use saltmine_core::{Batch, Guesses, Hit, Salt};
use saltmine_devices::{Error, Result, Stop, When};
use saltmine_engine::kernels::Kernels;
use saltmine_engine::kernels::selftest::{self, cheap_setting};
use saltmine_formats::{Hash, SCHEMES, Setting};
use saltmine_search::Searcher;

const LOOP_SCHEMES: [(&str, &str, usize); 3] = [
    ("md5crypt", "$1$", 8),
    ("sha256crypt", "$5$rounds=1000$", 16),
    ("sha512crypt", "$6$rounds=1000$", 16),
];

#[test]
fn every_scheme_passes_the_selftest_on_every_cpu_variant() {
    let mut seen = std::collections::HashSet::new();
    for &scheme in SCHEMES {
        // Schemes that have the same kernels differ only on the host.
        let count = if seen.insert(Kernels::of(scheme).key()) { usize::MAX } else { 1 };
        for searcher in on_every_cpu_variant(scheme).into_iter().take(count) {
            let found = selftest::check(scheme, &*searcher);
            assert!(matches!(found, Ok(150..)), "{scheme:?} {}: {found:?}", searcher.variant());
        }
    }
}

#[test]
fn every_scheme_passes_the_selftest_on_the_gpu() {
    for scheme in compiled_schemes().filter(|scheme| runs_on_gpus(Kernels::of(scheme))) {
        let found = selftest::check(scheme, &*on_gpu(scheme, When::Never));
        assert!(matches!(found, Ok(150..)), "{scheme:?}: {found:?}");
    }
}

#[test]
fn the_selftest_catches_a_searcher_that_loses_its_last_lane() {
    struct Lossy(Box<dyn Searcher>);
    impl Searcher for Lossy {
        fn width(&self, setting: &Setting) -> usize {
            self.0.width(setting)
        }
        fn search(&self, batch: &Batch<'_>, stop: &Stop) -> Result<Vec<Hit>> {
            let last_lane = |hit: &Hit| {
                batch.range.start == 3 && hit.guess == 2 + self.width(&batch.salts[0].setting)
            };
            Ok(self.0.search(batch, stop)?.into_iter().filter(|hit| !last_lane(hit)).collect())
        }
        fn variant(&self) -> String {
            "lossy".into()
        }
    }
    let lossy = Lossy(on_every_cpu_variant(scheme("descrypt")).remove(0));
    assert!(matches!(selftest::check(scheme("descrypt"), &lossy), Err(Error::WrongResult(_))));
}

#[test]
fn every_password_length_agrees_with_libxcrypt() {
    let rng = &mut Rng::with_seed(1);
    for scheme in known_to_libxcrypt() {
        // Up to 8 bytes, bigcrypt writes a descrypt hash.
        let shortest = if scheme.name == "bigcrypt" { 9 } else { 0 };
        let planted = Planted::new((shortest..=128).chain([256, 511]).map(|length| {
            let setting = cheap_setting(scheme, rng.u64(..));
            (password(rng, length), Hash::new(scheme, b"two blocks", setting).to_string())
        }));
        everywhere(scheme).iter().for_each(|searcher| planted.assert_found_by(&**searcher, true));
    }
}

/// Lengths up to 56 put the end of every round's message on each side of both block limits.
#[test]
fn every_pair_of_password_and_salt_lengths_agrees_with_libxcrypt() {
    let rng = &mut Rng::with_seed(2);
    for (name, prefix, max_salt) in LOOP_SCHEMES {
        let shapes = (0..=56).flat_map(|length| (0..=max_salt).map(move |salt| (length, salt)));
        let planted = Planted::new(shapes.map(|(length, salt_length)| {
            (password(rng, length), format!("{prefix}{}", salt(rng, salt_length)))
        }));
        everywhere(scheme(name))
            .iter()
            .for_each(|searcher| planted.assert_found_by(&**searcher, true));
    }
}

#[test]
fn specialised_kernels_agree_with_libxcrypt_on_both_sides_of_a_block() {
    let rng = &mut Rng::with_seed(3);
    let shapes: [&[(usize, usize)]; 3] =
        [&[(0, 0), (15, 8), (16, 8), (40, 3)], &[(8, 7), (8, 8), (36, 16)], &[(15, 16), (16, 16)]];
    for ((name, prefix, _), shapes) in LOOP_SCHEMES.into_iter().zip(shapes) {
        let searcher = on_gpu(scheme(name), When::Upfront);
        for &(length, salt_length) in shapes {
            let count = if length == 0 { 1 } else { 7 };
            let case = |_| (password(rng, length), format!("{prefix}{}", salt(rng, salt_length)));
            Planted::new((0..count).map(case)).assert_found_by(&*searcher, false);
        }
    }
}

#[test]
fn specialised_kernels_take_mysqls_long_salt_and_drupals_even_rounds() {
    for scheme in ["mysql-caching-sha2", "drupal7"].map(scheme) {
        let hash = Hash::parse_as(scheme, scheme.vector.hash).unwrap().0;
        let planted = Planted::of_parsed([(scheme.vector.password.into(), hash)]);
        planted.assert_found_by(&*on_gpu(scheme, When::Upfront), false);
    }
}

#[test]
fn a_kernel_for_mixed_lengths_agrees_with_libxcrypt_at_each_of_them() {
    let rng = &mut Rng::with_seed(6);
    for (name, prefix, lengths) in [("sha256crypt", "$5$", 11..=24), ("sha512crypt", "$6$", 0..=16)]
    {
        let cases = lengths.map(|length| {
            (password(rng, length), format!("{prefix}rounds=1000${}", salt(rng, 16)))
        });
        Planted::new(cases).assert_found_by(&*on_gpu(scheme(name), When::Upfront), false);
    }
}

#[test]
fn each_lane_runs_its_own_number_of_rounds() {
    let rng = &mut Rng::with_seed(4);
    for (name, prefix) in [("sha256crypt", "$5$"), ("sha512crypt", "$6$")] {
        let planted = Planted::new([1043, 1000, 5001, 1001, 10_007].map(|rounds| {
            (password(rng, 9), format!("{prefix}rounds={rounds}${}", salt(rng, 16)))
        }));
        everywhere(scheme(name))
            .iter()
            .for_each(|searcher| planted.assert_found_by(&**searcher, false));
    }
}

#[test]
fn all_4096_descrypt_salts_agree_with_libxcrypt() {
    let digits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let rng = &mut Rng::with_seed(5);
    let salts = digits.chars().flat_map(|a| digits.chars().map(move |b| format!("{a}{b}")));
    // Twice over, which is also more hits than a GPU's first hit buffer holds.
    let planted = Planted::new(salts.clone().chain(salts).map(|salt| (password(rng, 8), salt)));
    everywhere(scheme("descrypt"))
        .iter()
        .for_each(|searcher| planted.assert_found_by(&**searcher, true));
}

#[test]
fn a_stop_ends_a_hash_that_would_take_hours() {
    for (name, setting) in [
        ("sha512crypt", "$6$rounds=999999999$salt"),
        ("pbkdf2-sha512", "pbkdf2_sha512$4000000000$salt"),
        ("sha1crypt", "$sha1$4000000000$salt"),
        ("sunmd5", "$md5,rounds=4000000000$salt$"),
        ("phpass", "$P$Ssaltsalt"),
        ("bcrypt", "$2b$30$abcdefghijklmnopqrstuu"),
        ("yescrypt", "$y$j75/yzzzz$salt"),
        ("yescrypt", "$y$/75/yzzzz$salt"),
        ("argon2id", "$argon2id$v=19$m=1024,t=999999999,p=1$c2FsdHNhbHQ"),
        ("pomelo", "$pomelo$v=2$t=25,m=7$"),
        ("lyra2", "$lyra2$v=3$t=999999999,r=9,c=256$"),
        ("battcrypt", "$battcrypt$v=0$t=62,u=63,m=3$"),
        ("catena-butterfly", "$catena-butterfly$l=255,g0=17,g=18$"),
        ("makwa", "$makwa$v=1$w=4294967295$"),
        ("parallel", "$parallel$v=1$t=106,u=126$"),
        ("pufferfish", "$pufferfish$v=1$t=30,m=3$"),
    ] {
        assert_stops(scheme(name), setting);
    }
}

fn assert_stops(scheme: &'static saltmine_formats::Scheme, setting: &str) {
    let salt = Salt::new(scheme.reading(setting).unwrap().setting, &[[0; 8]]);
    let guesses = Guesses::of_words(&["guess"]);
    for searcher in everywhere(scheme) {
        let stop = Stop::default();
        let result = std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(50));
                stop.request();
            });
            searcher.search(
                &Batch { salts: &[&salt], guesses: &guesses, range: 0..1, paired: false },
                &stop,
            )
        });
        assert!(matches!(result, Err(Error::Stopped)));
    }
}
