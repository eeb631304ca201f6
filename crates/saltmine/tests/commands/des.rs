//! Tripcodes, and the longer kinds of DES hash.

use crate::scratch::{Scratch, crypt};
use std::collections::HashSet;

#[test]
fn trip_prints_different_keys_that_any_board_takes() {
    for device in ["cpu", "opencl"] {
        let run = || {
            Scratch::new().run(&format!("trip ^ab 7w$ --ignore-case --count 20 --device {device}"))
        };
        let (first, second) = (run(), run());
        assert!(first.code == 0 && first.err.contains("Expected time: "), "{}", first.err);
        let lines = first.out.lines().chain(second.out.lines());
        let found: Vec<(&str, &str)> = lines.map(|line| line.split_once('\t').unwrap()).collect();
        assert_eq!(HashSet::<&str>::from_iter(found.iter().map(|(_, key)| &key[..6])).len(), 40);
        for (tripcode, key) in found {
            assert!(tripcode.to_lowercase().starts_with("ab") || tripcode.ends_with("7w"));
            assert!(key.len() == 8 && !key.contains([' ', '&', '<', '>', '"', '\'', '#']));
            if key[1..3].bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                assert_eq!(&crypt(key, &key[1..3])[3..], tripcode);
            }
        }
    }
}

#[test]
fn trip_refuses_the_impossible_and_keeps_to_its_time() {
    let refused = Scratch::new().run("trip abb$");
    assert!(refused.code == 2 && refused.err.contains("the last character"), "{}", refused.err);
    let late = Scratch::new().run("trip ^saltmined. --time 300ms --json --device cpu");
    assert!(late.code == 1 && late.json()["found"][0].is_null() && late.json()["hashes"] != 0);
}

#[test]
fn a_tripcode_is_read_with_or_without_its_mark() {
    let scratch =
        Scratch::new().with("codes", "PtQSduB23o\n◆SQ2Wyjdi7M\n").with("words", "a:_\nテスト");
    assert_eq!(
        scratch.run("crack codes -w words").sorted_lines(),
        ["PtQSduB23o:a:_", "◆SQ2Wyjdi7M:テスト"]
    );
}

#[test]
fn bigcrypt_falls_in_parts_or_whole_and_bsdicrypt_counts_every_character() {
    let long = "ab".repeat(12);
    let accounts = [
        ("parts", crypt("correcthorsebattery", &long)),
        ("whole", crypt("another passphrase", &long)),
        ("start", crypt("correcthouse", &long)),
        ("bsdi", crypt("another passphrase", "_J9..salt")),
        ("longer", crypt("another passphrase!", "_J9..salt")),
    ];
    let lines = String::from_iter(accounts.map(|(name, hash)| format!("{name}:{hash}\n")));
    let scratch = Scratch::new()
        .with("shadow", lines)
        .with("words", "ery\norsebatt\ncorrecth\nanother passphrase");
    let expected =
        ["bsdi:another passphrase", "parts:correcthorsebattery", "whole:another passphrase"];
    assert_eq!(scratch.run("crack shadow -w words").sorted_lines(), expected);
}
