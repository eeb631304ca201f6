//! Passwords outside ASCII, in the schemes that hash them otherwise than NT does.

use crate::devices::everywhere;
use crate::fast::mask;
use crate::planted::{Planted, scheme};
use saltmine_core::{Batch, Hit, Salt};
use saltmine_devices::Stop;
use saltmine_formats::Hash;

/// By passlib 1.7.4, in code pages 850, 850, 866, 852 and 437. The last two were given to it as the
/// bytes that Windows makes: `ß` stays, and 437 has no `À`.
const LM: [(&str, &str); 7] = [
    ("müller", "fb0c033ca6248c12aad3b435b51404ee"),
    ("größe", "9dbc2c37aa2d8f67aad3b435b51404ee"),
    ("пароль-Секрет", "e4f5263d0596c312e77eff7c3cf6e0aa"),
    ("zażółć gęślą", "0137a495dce40a749743462c226caff9"),
    ("abcdefgé", "e0c510199cc66abd980f6842febb93ba"),
    ("Größe", "732fd253ba5214f0aad3b435b51404ee"),
    ("voilà", "9b6b334e077bbba8aad3b435b51404ee"),
];

fn parsed(name: &str, text: &str) -> Hash {
    Hash::parse_as(scheme(name), text).unwrap().0
}

#[test]
fn lm_is_found_in_any_code_page_whole_and_by_either_half() {
    for (name, digits) in [("lm", 0..32), ("lm-half", 0..16), ("lm-half", 16..32)] {
        let cases =
            LM.map(|(password, text)| (password.into(), parsed(name, &text[digits.clone()])));
        let cases = Vec::from_iter(
            cases.into_iter().filter(|(_, hash): &(Vec<u8>, Hash)| hash.digest[0] != 0xaa),
        );
        assert!(
            cases.iter().all(|(password, hash)| hash.password_in(password).is_some()),
            "{name}"
        );
        // Crossed, the two spellings of one word would find each other's hashes.
        let (paired, crossed) =
            (Planted::of_parsed(cases.clone()), Planted::of_parsed(cases.into_iter().take(3)));
        for searcher in everywhere(scheme(name)) {
            paired.assert_found_by(&*searcher, true);
            crossed.assert_found_by(&*searcher, false);
        }
    }
    assert_eq!(
        parsed("lm", LM[0].1).password_in("müller".as_bytes()).unwrap(),
        "MÜLLER".as_bytes()
    );
}

#[test]
fn bsds_nt_widens_bytes_at_every_length() {
    let password = |length: usize| format!("{}é", "x".repeat(length));
    let planted = Planted::new(
        (0..130).chain([256, 500]).map(|length| (password(length).into(), "$3$".into())),
    );
    for searcher in everywhere(scheme("nt")) {
        [true, false].into_iter().for_each(|paired| planted.assert_found_by(&*searcher, paired));
    }
}

#[test]
fn masks_of_such_characters_find_both() {
    let guesses = mask(&["lm", "äöü", "l", "l", "abcde", "qr"], 0, 60);
    let bsd = xcrypt::crypt("müller".as_bytes(), "$3$").unwrap();
    for hash in [parsed("nt", &bsd), parsed("lm-half", &LM[0].1[..16])] {
        let salt = Salt::new((*hash.setting).clone(), &[hash.digest]);
        let batch = Batch { salts: &[&salt], guesses: &guesses, range: 7..60, paired: false };
        for searcher in everywhere(hash.scheme) {
            assert_eq!(
                searcher.search(&batch, &Stop::default()).unwrap(),
                [Hit { salt: 0, guess: 59 }]
            );
        }
    }
}

#[test]
fn saslprep_takes_directions_from_unicode_3_2() {
    // By PostgreSQL 15.18. Braille has since become left-to-right, which would forbid this password.
    let text = "SCRAM-SHA-256$4096:ULJKZiM8Sy/dFYhDizHZug==$AU+MgNKpSpnP+eMC4imrCsM/nxABXRSJe4C+9FL8d+Y=:sKjOGBzZ5eMlsZRfwINLU4IUsxYqMUKBFqkWSKWRpfo=";
    assert!(
        parsed("scram-sha256", text)
            .matches("\u{5d0}\u{28cc}\u{287f}\u{288e}\u{28b5}\u{fb21}".as_bytes())
    );
}
