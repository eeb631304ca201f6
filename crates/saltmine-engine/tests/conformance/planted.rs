//! Passwords whose hashes an independent program made: libxcrypt, or the `argon2` program.

use fastrand::Rng;
use saltmine_core::{Batch, Guesses, Hit, Salt};
use saltmine_devices::Stop;
use saltmine_formats::{Hash, SCHEMES, Scheme, named};
use saltmine_search::Searcher;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Planted {
    salts: Vec<Salt>,
    guesses: Guesses,
}

impl Planted {
    /// Passwords with a setting each, for libxcrypt to hash.
    pub fn new(cases: impl IntoIterator<Item = (Vec<u8>, String)>) -> Self {
        Self::of_hashes(cases.into_iter().map(|(password, setting)| {
            let text = xcrypt::crypt(&password, &setting).expect(&setting);
            (password, text)
        }))
    }

    pub fn of_hashes(cases: impl IntoIterator<Item = (Vec<u8>, String)>) -> Self {
        Self::of_parsed(
            cases
                .into_iter()
                .map(|(password, text)| (password, Hash::parse(&text).expect(&text).0)),
        )
    }

    pub fn of_parsed(cases: impl IntoIterator<Item = (Vec<u8>, Hash)>) -> Self {
        let (passwords, hashes): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
        let salt = |hash: Hash| Salt::new((*hash.setting).clone(), &[hash.digest]);
        Self {
            salts: hashes.into_iter().map(salt).collect(),
            guesses: Guesses::of_words(&passwords),
        }
    }

    pub fn assert_found_by(&self, searcher: &dyn Searcher, paired: bool) {
        let salts: Vec<&Salt> = self.salts.iter().collect();
        let batch = Batch { salts: &salts, guesses: &self.guesses, range: 0..salts.len(), paired };
        let mut hits = searcher.search(&batch, &Stop::default()).unwrap();
        hits.sort();
        let expected: Vec<Hit> = (0..salts.len()).map(|i| Hit { salt: i, guess: i }).collect();
        assert_eq!(hits, expected, "{}", searcher.variant());
    }
}

pub fn password(rng: &mut Rng, length: usize) -> Vec<u8> {
    (0..length).map(|_| rng.u8(1..)).collect()
}

pub fn salt(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

pub fn scheme(name: &str) -> &'static Scheme {
    named(name).unwrap()
}

pub fn known_to_libxcrypt() -> impl Iterator<Item = &'static Scheme> {
    let is_known = |name: &str| {
        name == "sunmd5"
            || name.ends_with("crypt") && name != "battcrypt" && !name.contains("-bcrypt")
    };
    SCHEMES.iter().copied().filter(move |scheme| is_known(scheme.name))
}

/// What the `argon2` program prints for a password of 1 to 127 bytes.
pub fn argon2(password: &[u8], arguments: &str) -> String {
    let mut child = (Command::new("argon2").args(arguments.split(' ')).arg("-e"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("the argon2 program is needed (tools/test installs it)");
    child.stdin.take().unwrap().write_all(password).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().trim().into()
}
