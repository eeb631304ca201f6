//! The memory-hard schemes and bcrypt, over random settings that are mixed in one batch.

use crate::devices::{everywhere, gpu_with, on_gpu};
use crate::planted::{Planted, argon2, password, salt, scheme};
use fastrand::Rng;
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Device, When};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::Hash;

const DIGITS: &str = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

fn digit(value: usize) -> &'static str {
    &DIGITS[value..=value]
}

fn assert_found_everywhere(name: &str, planted: &Planted) {
    for searcher in everywhere(scheme(name)) {
        planted.assert_found_by(&*searcher, true);
    }
}

fn any_password(rng: &mut Rng) -> Vec<u8> {
    let length = rng.usize(1..100);
    password(rng, length)
}

fn yescrypt_case(rng: &mut Rng, prefix: &str, flavour: &str, r: usize) -> (Vec<u8>, String) {
    let (log_n, p, t) = (rng.usize(4..=8), rng.usize(1..=4), rng.usize(..4));
    let t = if flavour == "." { 0 } else { t };
    let extras = match (p, t) {
        (1, 0) => String::new(),
        (p, 0) => [".", digit(p - 2)].concat(),
        (1, t) => ["/", digit(t - 1)].concat(),
        (p, t) => ["0", digit(p - 2), digit(t - 1)].concat(),
    };
    let (costs, salt_length) =
        ([flavour, digit(log_n - 1), digit(r - 1), &extras].concat(), 4 * rng.usize(..=21));
    (any_password(rng), format!("{prefix}{costs}${}$", salt(rng, salt_length)))
}

#[test]
fn yescrypt_agrees_with_libxcrypt_in_every_flavour() {
    let rng = &mut Rng::with_seed(1);
    for (name, prefix, each) in [("yescrypt", "$y$", 8), ("gost-yescrypt", "$gy$", 1)] {
        let shapes = [("j", 1), ("j", 6), ("j", 7), ("j", 8), ("j", 40), ("/", 3), (".", 3)];
        let cases = shapes
            .repeat(each)
            .into_iter()
            .map(|(flavour, r)| yescrypt_case(rng, prefix, flavour, r));
        assert_found_everywhere(name, &Planted::new(cases));
    }
}

/// These have a prehash, and `jAT00.` has one with p and t.
#[test]
fn yescrypt_agrees_with_libxcrypt_at_real_costs() {
    let rng = &mut Rng::with_seed(2);
    let cases = ["j85", "j8T", "j9T", "j9T", "j9T", "jAT0.."]
        .map(|costs| (any_password(rng), format!("$y${costs}${}$", salt(rng, 16))));
    assert_found_everywhere("yescrypt", &Planted::new(cases));
}

#[test]
fn scrypt_agrees_with_libxcrypt() {
    let rng = &mut Rng::with_seed(3);
    // The salts put PBKDF2's counter at every place in a word, and on both sides of a block's end.
    let case = |salt_length: usize| {
        let (log_n, r, p) = (rng.usize(2..=8), [1, 3, 8, 32][rng.usize(..4)], rng.usize(1..=3));
        let costs = [digit(log_n), digit(r), "....", digit(p), "...."].concat();
        (any_password(rng), format!("$7${costs}{}$", salt(rng, salt_length)))
    };
    assert_found_everywhere("scrypt", &Planted::new((0..=70).map(case)));
}

/// RFC 7914's second and third vectors.
#[test]
fn scrypt_gives_the_published_vectors_in_each_spelling() {
    let second =
        "/bq+HJ00cgB4VucZDQHp/nxq18vII3gw53N2Y0s3MWIurzDZLiKjiG/xCSedmDDaxyevuUqD7m2DYMvfoswGQA";
    let third = "cCO9yzr9c0hGHAbNgf046/2o+7qQT44+qbVD9lRdofI=";
    let cases = [
        ("password", format!("$scrypt$ln=10,r=8,p=16$TmFDbA${second}")),
        ("password", format!("$scrypt$p=16,ln=10,r=8$TmFDbA${}", &second[..8])),
        ("pleaseletmein", format!("SCRYPT:16384:8:1:U29kaXVtQ2hsb3JpZGU=:{third}")),
    ];
    for (password, text) in &cases {
        assert!(Hash::parse(text).unwrap().0.matches(password.as_bytes()), "{text}");
    }
    assert_found_everywhere(
        "scrypt",
        &Planted::of_hashes(cases.map(|(password, text)| (password.into(), text))),
    );
}

#[test]
fn argon2_agrees_with_the_argon2_program() {
    let rng = &mut Rng::with_seed(4);
    for kind in ["d", "i", "id"] {
        let case = |i: usize| {
            let (p, t, salt_length) = (rng.usize(1..=5), rng.usize(1..=3), rng.usize(8..40));
            let m = 8 * p + rng.usize(..[8, 100, 700 * p][i % 3]);
            let (version, length) = ([10, 13][i % 2], [4, 16, 32, 64, 65, 100][rng.usize(..6)]);
            let arguments = format!(
                "{} -{kind} -k {m} -t {t} -p {p} -l {length} -v {version}",
                salt(rng, salt_length)
            );
            let password = any_password(rng);
            let text = argon2(&password, &arguments);
            let hash = Hash::parse(&text).expect(&arguments).0;
            assert!(hash.matches(&password) && hash.to_string() == text, "{text}");
            // As Django stores it, and as the first version wrote it.
            (
                password,
                if i % 4 < 2 { format!("argon2{}", text.replace("v=16$", "")) } else { text },
            )
        };
        assert_found_everywhere(&format!("argon2{kind}"), &Planted::of_hashes((0..24).map(case)));
    }
}

#[test]
fn bcrypt_agrees_with_libxcrypt_under_every_prefix() {
    let rng = &mut Rng::with_seed(5);
    let odd: [&[u8]; 4] =
        [b"plain", "aé".as_bytes(), b"\xff\xff\xa3", b"\xff\xa334\xff\xff\xff\xa3345"];
    let mut cases = Vec::new();
    for prefix in ["$2a$", "$2b$", "$2x$", "$2y$"] {
        for password in odd.map(Vec::from).into_iter().chain([any_password(rng), password(rng, 72)])
        {
            cases.push((password, format!("{prefix}0{}${}.", rng.u8(4..=7), salt(rng, 21))));
        }
    }
    assert_found_everywhere("bcrypt", &Planted::new(cases));
}

/// A variant that misses a planted password has no trial.
#[test]
fn bcrypt_finds_its_passwords_when_half_of_a_wave_works_afar() {
    let gpu = Device::Gpu(gpu_with(When::Never, When::Upfront));
    let trials = Kernels::of(scheme("bcrypt")).on(&gpu).unwrap().trials();
    let is_afar = |trial: &&Trial| !trial.tuning.to_string().contains("slowness-afar=0");
    assert_eq!(trials.iter().filter(is_afar).count(), 3);
}

#[test]
fn a_gpu_has_no_width_for_costs_beyond_it() {
    for (name, setting) in [
        ("yescrypt", "$y$jQT$salt"),
        ("scrypt", "$7$6./.../....salt"),
        ("argon2id", "$argon2id$v=19$m=4000000000,t=1,p=1$c2FsdHNhbHQ"),
        ("pomelo", "$pomelo$v=2$t=0,m=25$"),
        ("lyra2", "$lyra2$v=3$t=1,r=1073741824,c=1048576$"),
        ("battcrypt", "$battcrypt$v=0$t=0,u=0,m=50$"),
        ("catena-dragonfly", "$catena-dragonfly$l=1,g0=1,g=63$"),
    ] {
        let setting = scheme(name).reading(setting).unwrap().setting;
        assert_eq!(on_gpu(scheme(name), When::Never).width(&setting), 0, "{name}");
    }
}
