//! Hashes that other programs made, and the encodings of passwords.

use crate::devices::{everywhere, searchers_of};
use crate::planted::{Planted, password, scheme};
use fastrand::Rng;
use saltmine_engine::kernels::Kernels;
use saltmine_engine::kernels::selftest::cheap_setting;
use saltmine_formats::{Hash, Kdf, SCHEMES};
use std::collections::HashMap;

/// Each row's password and hash, and the hash's text.
fn vectors() -> impl Iterator<Item = (Vec<u8>, Hash, &'static str)> {
    include_str!("vectors.tsv").lines().skip(1).map(|line| {
        let [_, name, password, text] = line.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let parsed = if name == "lm" || text.len() == 32 {
            Hash::parse_as(scheme(name), text)
        } else {
            Hash::parse(text)
        };
        let hash = parsed.expect(text).0;
        assert_eq!(hash.scheme.name, name);
        (password.into(), hash, text)
    })
}

#[test]
fn every_spelling_is_read_and_matches_only_its_password() {
    for (password, hash, text) in vectors() {
        assert!(hash.matches(&password) && !hash.matches(&password[1..]), "{text}");
        assert_eq!(Hash::field_length(format!("{text}:pass:word").as_bytes()), text.len());
        assert!(Hash::parse_as(hash.scheme, &hash.to_string()).unwrap().0.matches(&password));
    }
    assert!(vectors().count() > 40);
}

#[test]
fn every_device_finds_them() {
    // The finalists have tests of their own, which spare PoCL the costliest.
    let own = SCHEMES.iter().filter(|scheme| !scheme.extras.is_research_design).map(|scheme| {
        (scheme.vector.password.into(), Hash::parse_as(scheme, scheme.vector.hash).unwrap().0)
    });
    let mut families: HashMap<_, Vec<(Vec<u8>, Hash)>> = HashMap::new();
    for case in vectors().map(|(password, hash, _)| (password, hash)).chain(own) {
        families.entry(Kernels::of_hash(&case.1).key()).or_default().push(case);
    }
    for cases in families.into_values() {
        let (kernels, planted) = (Kernels::of_hash(&cases[0].1), Planted::of_parsed(cases));
        searchers_of(kernels)
            .iter()
            .for_each(|searcher| planted.assert_found_by(&**searcher, true));
    }
}

#[test]
fn nt_takes_real_utf16_and_never_drops_bad_bytes() {
    let nt = |text: &str| Hash::parse(&format!("$NT${text}")).unwrap().0;
    assert!(nt("507e3ee80df7db7c1fdd8d50ae8db606").matches("пароль".as_bytes()));
    assert!(nt("d7a8818d09eec184f85b7c9941485a12").matches("a😀".as_bytes()));
    let empty = nt("31D6CFE0D16AE931B73C59D7E0C089C0");
    assert!(empty.matches(b"") && !empty.matches(b"\xf4\xf2\xf2\xf4\x31\x34"));
    let widened = Hash::parse(&xcrypt::crypt(b"caf\xe9", "$3$").unwrap()).unwrap().0;
    assert!(widened.matches(b"caf\xe9") && widened.matches("café".as_bytes()));
    assert_eq!(widened.scheme.passwords_in(b"caf\xe9"), ["café".as_bytes()]);
}

#[test]
fn rar5_keeps_127_characters() {
    let (rar5, guess) = (scheme("rar5"), "é".repeat(130));
    let mut hash = Hash::new(rar5, b"", rar5.new_setting(1, [7; 16]));
    let key = pbkdf2::pbkdf2_hmac_array::<sha2::Sha256, 32>(&guess.as_bytes()[..254], &[7; 16], 34);
    hash.digest = (0..8).map(|i| key[i] ^ key[8 + i] ^ key[16 + i] ^ key[24 + i]).collect();
    assert!(hash.matches(guess.as_bytes()) && !hash.matches(&guess.as_bytes()[..252]));
    let planted = Planted::of_parsed([(guess.into(), hash)]);
    everywhere(rar5).iter().for_each(|searcher| planted.assert_found_by(&**searcher, false));
}

#[test]
fn a_half_of_lm_is_found_in_either_half_of_a_guess() {
    let (_, whole, _) = vectors().find(|(_, hash, _)| hash.scheme.name == "lm").unwrap();
    let half = |digest: &[u8]| Hash::parse_as(scheme("lm-half"), &hex::encode(digest)).unwrap().0;
    let [first, second] = [&whole.digest[..8], &whole.digest[8..]].map(half);
    let cases = [
        ("summer2", &first),
        ("019!", &second),
        ("1234567summer2 and so on", &first),
        ("SUMMER2x", &first),
        ("1234567019!", &second),
    ];
    let planted = Planted::of_parsed(cases.map(|(guess, hash)| (guess.into(), hash.clone())));
    everywhere(first.scheme).iter().for_each(|searcher| planted.assert_found_by(&**searcher, true));
}

/// The references here are RustCrypto's.
#[test]
fn passwords_and_salts_may_end_on_either_side_of_a_block() {
    let rng = &mut Rng::with_seed(1);
    for name in ["ssha", "ssha256", "ssha512", "pbkdf2-sha1", "pbkdf2-sha256", "pbkdf2-sha512"] {
        let lengths =
            [0, 1, 4, 8, 50, 51, 52, 55, 56, 59, 60, 63, 64, 65, 107, 108, 111, 112, 128, 129, 512];
        let pairs = lengths.into_iter().flat_map(|length| lengths.map(|salt| (length, salt)));
        let planted = Planted::of_parsed(pairs.chain((44..120).map(|sum| (sum - 5, 5))).map(
            |(length, salt)| {
                let (mut setting, guess) = (cheap_setting(scheme(name), 1), password(rng, length));
                setting.salt = password(rng, salt);
                // Each lane has its own number of iterations.
                if let Kdf::Pbkdf2(pbkdf2) = &mut setting.kdf {
                    pbkdf2.rounds = rng.u32(1..5);
                }
                (guess.clone(), Hash::new(scheme(name), &guess, setting))
            },
        ));
        everywhere(scheme(name))
            .iter()
            .for_each(|searcher| planted.assert_found_by(&**searcher, true));
    }
}
