//! RAR archives: from a small writer, and real ones from `../shared/samples/rar` where it is there.

use fastrand::Rng;
use saltmine_engine::{Accounts, Credential, ReadOptions};
use sha2::{Digest, Sha256};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const SIGNATURE: &[u8] = b"Rar!\x1a\x07\x01\0";

fn number(value: u64) -> Vec<u8> {
    if value < 128 {
        vec![value as u8]
    } else {
        [vec![value as u8 | 128], number(value >> 7)].concat()
    }
}

fn sized(parts: &[&[u8]]) -> Vec<u8> {
    [number(parts.concat().len() as u64), parts.concat()].concat()
}

fn header(parts: &[&[u8]]) -> Vec<u8> {
    [&crc32fast::hash(&sized(parts)).to_le_bytes()[..], &sized(parts)].concat()
}

/// A check value of 2^3 iterations, with its checksum.
fn check(password: &str) -> Vec<u8> {
    let key = pbkdf2::pbkdf2_hmac_array::<Sha256, 32>(password.as_bytes(), &[7; 16], 40);
    let value: Vec<u8> = (0..8).map(|i| key[i] ^ key[8 + i] ^ key[16 + i] ^ key[24 + i]).collect();
    [&value, &Sha256::digest(&value)[..4]].concat()
}

/// The header of a file, or with `kind` 3 of a service record, that has `data` bytes.
fn entry(kind: u8, name: &str, check: Option<&[u8]>, data: u64) -> Vec<u8> {
    let lock =
        |check: &[u8]| sized(&[&[1, 0, u8::from(!check.is_empty()), 3], &[7; 16], &[9; 16], check]);
    let extra = [sized(&[&[3, 0]]), check.map(lock).unwrap_or_default()].concat();
    let fields = [4, 0, 0, 1, 2, 3, 4, 0, 1];
    header(&[
        &[kind, 3],
        &number(extra.len() as u64),
        &number(data),
        &fields,
        &sized(&[name.as_bytes()]),
        &extra,
    ])
}

fn archive(entries: &[Vec<u8>]) -> Vec<u8> {
    [SIGNATURE, &header(&[&[1, 0, 0]]), &entries.concat(), &header(&[&[5, 0, 0]])].concat()
}

fn read(bytes: &[u8]) -> saltmine_engine::Result<Accounts> {
    let file = NamedTempFile::with_suffix(".rar").unwrap();
    std::fs::write(&file, bytes).unwrap();
    Accounts::read(&[&file], ReadOptions::default())
}

/// Each account as its files, and then which of `passwords` opens it or why none can.
fn summary(accounts: &Accounts, passwords: &[&str]) -> Vec<String> {
    let describe = |account: &saltmine_engine::Account| {
        let what = match &account.credential {
            Credential::Hash { target, .. } => passwords
                .iter()
                .find(|password| accounts.hashes[*target].matches(password.as_bytes()))
                .unwrap_or(&"?"),
            Credential::Untestable(cause) => &**cause,
            _ => account.warning().unwrap(),
        };
        format!(
            "{}: {what}",
            account.details().map(|details| details.opens.join(" ")).unwrap_or_default()
        )
    };
    accounts.list.iter().map(describe).collect()
}

fn several_passwords() -> Vec<u8> {
    let file = |name, password: &str| entry(2, name, Some(&check(password)), 0);
    let service = entry(3, "QO", Some(&[0; 12]), 0);
    archive(&[
        entry(2, "plain", None, 2),
        vec![0; 2],
        file("a", "é😀"),
        file("b", "two"),
        file("c", "é😀"),
        service,
    ])
}

#[test]
fn each_password_is_one_account_with_its_files_whatever_comes_before() {
    let decoys = [SIGNATURE, b"Rar!\x1a\x07\0 in a program"].concat();
    for stub in [vec![], b"#!/bin/sh\n".into(), [b"MZ", &decoys[..], &vec![0; 3 << 20]].concat()] {
        let accounts = read(&[stub, several_passwords()].concat()).unwrap();
        assert_eq!(summary(&accounts, &["é😀", "two"]), ["a c: é😀", "b: two"]);
    }
}

#[test]
fn what_cannot_be_tested_is_said() {
    let (sound, mut damaged) = (several_passwords(), check("x"));
    damaged[0] ^= 1;
    let only = |check: &[u8]| archive(&[entry(2, "a", Some(check), 0)]);
    for (bytes, cause) in [
        (archive(&[entry(2, "a", None, 0)]), "not encrypted"),
        (only(&[]), "no sound check value"),
        (only(&[0; 12]), "no sound check value"),
        (only(&damaged), "no sound check value"),
        (b"Rar!\x1a\x07\0\xcf\x90\x73".into(), "cut short"),
        ([&sound[..30], &[!sound[30]], &sound[31..]].concat(), "list of files is damaged"),
        (archive(&[header(&[&[4, 0, 0, 1, 25], &[7; 16], &check("x")])]), "2^24"),
    ] {
        let said = summary(&read(&bytes).unwrap(), &[]);
        assert!(said.len() == 1 && said[0].contains(cause), "{said:?}");
    }
    for end in 6..sound.len() {
        assert!(
            summary(&read(&sound[..end]).unwrap(), &[]).pop().unwrap().contains("cut short"),
            "{end}"
        );
    }
    for bytes in [&b""[..], b"some text"] {
        assert!(read(bytes).unwrap_err().to_string().contains("not a RAR archive"));
    }
}

#[test]
fn fifty_gigabytes_are_passed_by_seeking() {
    let (mut file, size) = (NamedTempFile::new().unwrap(), 50 << 30);
    file.write_all(&archive(&[entry(2, "large", None, size)])).unwrap();
    file.seek(SeekFrom::Current(size as i64 - 8)).unwrap();
    file.write_all(&[entry(2, "last", Some(&check("x")), 0), header(&[&[5, 0, 0]])].concat())
        .unwrap();
    assert_eq!(
        summary(&Accounts::read(&[&file], ReadOptions::default()).unwrap(), &["x"]),
        ["last: x"]
    );
}

/// Checksums are made after the damage, so that it reaches every field. `SALTMINE_FUZZ` sets the rounds.
#[test]
fn mangled_headers_never_panic() {
    let mut rng = Rng::with_seed(1);
    let sound =
        [entry(2, "a", Some(&check("x")), 0), header(&[&[4, 0, 0, 1, 3], &[7; 16], &check("x")])];
    let (mut tested, mut refused) = (0, 0);
    for round in 0..std::env::var("SALTMINE_FUZZ").map_or(10_000, |rounds| rounds.parse().unwrap())
    {
        let mut fields = sound[round % 2][5..].to_vec();
        for _ in 0..rng.usize(1..4) {
            let (at, byte) =
                (rng.usize(..fields.len()), [0, 1, 0x80, 0xff, rng.u8(..)][rng.usize(..5)]);
            fields.splice(at..at + rng.usize(..2), vec![byte; [0, 1, 1, 10][rng.usize(..4)]]);
        }
        let mut bytes = archive(&[header(&[&fields])]);
        if round % 5 == 0 {
            let at = rng.usize(SIGNATURE.len()..bytes.len());
            bytes[at] = rng.u8(..);
        }
        let accounts = read(&bytes).unwrap();
        assert!((1..=2).contains(&accounts.list.len()));
        *if accounts.hashes.is_empty() { &mut refused } else { &mut tested } += 1;
    }
    assert!(tested > 500 && refused > 500, "{tested} and {refused}");
}

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/samples/rar")
}

#[test]
#[ignore = "needs ../shared/samples/rar; tools/test runs it where that is there"]
fn real_archives_open_with_their_passwords() {
    let read = |names: &[&str]| {
        let paths = Vec::from_iter(names.iter().map(|name| samples().join(format!("{name}.rar"))));
        Accounts::read(&paths, ReadOptions::default()).unwrap()
    };
    for (name, expected) in [
        ("rar5-psw", &["stest1.txt stest2.txt: password"][..]),
        ("rar5-psw-blake", &["stest1.txt stest2.txt: password"]),
        ("rar5-hpsw", &[": password"]),
        ("rar5-crc", &[": the archive is not encrypted"]),
        ("rar5_encrypted", &["b.txt: password", "d.txt: password2"]),
        ("rar5_encrypted_filenames", &[": password"]),
        ("rar5_solid_encrypted", &["a.txt b.txt c.txt d.txt: password"]),
        ("rar5_solid_encrypted_filenames", &[": password"]),
    ] {
        assert_eq!(summary(&read(&[name]), &["password", "password2"]), expected);
    }
    for name in ["rar3-comment-psw", "rar3-comment-hpsw"] {
        assert!(summary(&read(&[name]), &["password"])[0].ends_with(": password"));
    }
    for set in ["data", "nam"] {
        let volumes = [1, 2, 3].map(|part| format!("volumes/testfile5enc{set}.part0{part}"));
        let volumes = volumes.each_ref().map(String::as_str);
        for given in volumes.chunks(1).chain([&volumes[..]]) {
            assert!(
                matches!(&summary(&read(given), &["123"])[..], [only] if only.ends_with(": 123"))
            );
        }
    }
    let line = "$rar5$16$a798cbfb5c85ea540a42d4d4c2872790$15$5c52d51b4dce27ba3b63f2aab926f421$8$1d29a48fc21e63ea";
    let account = &read(&["rar5-hpsw"]).list[0];
    assert_eq!(account.credential, Credential::Hash { target: 0, readings: None });
    assert_eq!(account.text(), Some(line));
}

/// `bytes` with zeros for each check value, as early versions of RAR 5 wrote them.
fn without_checks(mut bytes: Vec<u8>) -> Vec<u8> {
    let is_check = |bytes: &[u8]| Sha256::digest(&bytes[..8])[..4] == bytes[8..];
    while let Some(at) = bytes.windows(12).position(is_check) {
        let end = |start: usize| start + 5 + usize::from(bytes[start + 4]);
        let sum = |bytes: &[u8], start: usize, end: usize| {
            crc32fast::hash(&bytes[start + 4..end]).to_le_bytes()
        };
        let is_header = |&start: &usize| {
            end(start) <= bytes.len() && bytes[start..][..4] == sum(&bytes, start, end(start))
        };
        let (start, end) = (0..at).rev().find(is_header).map(|start| (start, end(start))).unwrap();
        bytes[at..at + 12].fill(0);
        let sum = sum(&bytes, start, end);
        bytes[start..][..4].copy_from_slice(&sum);
    }
    bytes
}

#[test]
#[ignore = "needs ../shared/samples/rar; tools/test runs it where that is there"]
fn real_archives_open_without_their_check_values() {
    for name in
        ["rar5-psw", "rar5-psw-blake", "rar5-hpsw", "rar5_encrypted", "rar5_solid_encrypted"]
    {
        let accounts =
            read(&without_checks(std::fs::read(samples().join(format!("{name}.rar"))).unwrap()))
                .unwrap();
        assert!(accounts.hashes[0].verifier.is_some(), "{name}");
        assert!(summary(&accounts, &["wrong", "password"])[0].ends_with(": password"), "{name}");
    }
}
