//! Files as users have them.

use saltmine_engine::{Accounts, Credential};
use std::io::Cursor;

const HASH: &str = "$1$$I2o9Z7NcvQAKp7wyCTlia0";

fn read(bytes: impl Into<Vec<u8>>) -> saltmine_engine::Result<Accounts> {
    let mut accounts = Accounts::default();
    accounts.read_from(Cursor::new(bytes.into()), "file".as_ref())?;
    Ok(accounts)
}

/// Each account as `name lock what`.
fn summary(accounts: &Accounts) -> Vec<String> {
    let describe = |account: &saltmine_engine::Account| {
        let what = match &account.credential {
            Credential::Hash { target, .. } => accounts.hashes[*target].scheme.about().name,
            Credential::Empty => "empty",
            Credential::NoHash => "no-hash",
            Credential::Untestable(cause) => cause,
        };
        let name = String::from_utf8_lossy(account.name.as_deref().unwrap_or(b"-"));
        format!("{name} {}{what}", if account.locked { "locked " } else { "" })
    };
    accounts.list.iter().map(describe).collect()
}

#[test]
fn layouts_and_schemes_mix_in_one_file() {
    let text = format!(
        "a:{HASH}:20400:0:99999:7:::\nb:abJnggxhB/yWI:1000:1000:B:/home/b:/bin/sh\n\
         c:$apr1$r31.....$HqJZimcKQFAMYayBlzkrA/\n{HASH}\n"
    );
    let accounts = read(text).unwrap();
    assert_eq!(summary(&accounts), ["a md5crypt", "b descrypt", "c apr1", "- md5crypt"]);
    assert_eq!(accounts.hashes.len(), 3, "a shared hash is hashed once");
}

#[test]
fn locks_markers_and_empty_fields_are_told_apart() {
    for (field, expected) in [
        (&*format!("!{HASH}"), "u locked md5crypt"),
        (&format!("!!{HASH}"), "u locked md5crypt"),
        (&format!("*LK*{HASH}"), "u locked md5crypt"),
        ("*", "u locked no-hash"),
        ("!", "u locked no-hash"),
        ("!!", "u locked no-hash"),
        ("!*", "u locked no-hash"),
        ("", "u empty"),
        ("x", "u its hash is in the shadow file; give that file too"),
    ] {
        assert_eq!(summary(&read(format!("u:{field}:1:2:3:4:5")).unwrap()), [expected]);
    }
}

#[test]
fn windows_files_read_like_clean_ones() {
    let clean = format!("é:{HASH}\nb:abJnggxhB/yWI\n");
    let windows = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect();
    for bytes in [windows.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(summary(&read(bytes).unwrap()), ["é md5crypt", "b descrypt"]);
    }
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    let long = "x".repeat(1 << 20);
    let text = format!("Our hashes\na:{}\n\n{long}\nb:$1$salt$cut\nc:{HASH}\n", "0".repeat(31));
    let accounts = read(text).unwrap();
    let places: Vec<String> = accounts.list.iter().map(|account| account.place()).collect();
    assert_eq!(places, ["file:1", "file:2", "file:4", "file:5", "file:6"]);
    let causes =
        ["a title", "31 hex digits; MD5 has 32", "longer than", "damaged md5crypt", "c md5crypt"];
    for (line, cause) in summary(&accounts).iter().zip(causes) {
        assert!(line.contains(cause), "{line}");
    }
}

#[test]
fn a_passwd_entry_gives_way_to_its_shadow_entry() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["passwd", "shadow"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], "a:x:1:1:::\nb:x:2:2:::\n").unwrap();
    std::fs::write(&paths[1], format!("a:{HASH}:::\n")).unwrap();
    let lines = summary(&Accounts::read(&paths, None).unwrap());
    assert!(lines.len() == 2 && lines[0].starts_with("b its hash") && lines[1] == "a md5crypt");
}

#[test]
fn empty_and_binary_files_are_errors() {
    assert!(read("\n# nothing\n").unwrap_err().to_string().contains("no accounts"));
    assert!(read(*b"\x7fELF\0\0\n").unwrap_err().to_string().contains("not a text file"));
}

#[test]
fn every_line_of_noise_is_accounted_for() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [HASH, ":", ":", "!", "*", "$", "é", "x", ",", "abJnggxhB/yWI", "+", "$y$j9T$"];
    let line = |_| (0..rng.usize(1..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
    let lines: Vec<String> = (0..20_000).map(line).collect();
    assert_eq!(read(lines.join("\n")).unwrap().list.len(), lines.len());
}

#[test]
fn hashcats_scrypt_keeps_its_colons_with_or_without_a_name() {
    let hash = "SCRYPT:1024:1:1:c2FsdA==:c2FsdHNhbHQ=";
    let accounts = read(format!("{hash}\na:{hash}:20400:0\nSCRYPT:{HASH}\n")).unwrap();
    assert_eq!(summary(&accounts), ["- scrypt", "a scrypt", "SCRYPT md5crypt"]);
}
