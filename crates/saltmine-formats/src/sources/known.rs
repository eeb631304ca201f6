//! Names the files that are no lists of accounts, so that none is read as one.

use super::field;
use super::source::{Bid, Input, Source};
use std::io;

const LOCKED: &str = "saltmine does not open that kind of locked file";
const AS_CSV: &str = "export the table of accounts as CSV";
const AS_PWDUMP: &str = "export its accounts as a pwdump file";
const NO_LIST: &str = "it is no list of accounts";
const NO_CAPTURES: &str = "saltmine audits only the stored hashes of accounts";

/// What a file begins with, what it then is, and what to do.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"-----BEGIN ", "a certificate or a public key", NO_LIST),
    (b"---- BEGIN SSH2", "an SSH key", LOCKED),
    (b"ssh-rsa AAAA", "a public SSH key", NO_LIST),
    (b"ssh-ed25519 AAAA", "a public SSH key", NO_LIST),
    (b"ecdsa-sha2-", "a public SSH key", NO_LIST),
    (b"$ANSIBLE_VAULT;", "an Ansible vault", LOCKED),
    (b"age-encryption.org/", "an age file", LOCKED),
    (b"Salted__", "a file that OpenSSL encrypted", LOCKED),
    (b"{\\rtf", "an RTF document", NO_LIST),
    (b"PGDMP", "a PostgreSQL archive", "turn it into SQL with `pg_restore -f -`"),
    (b"<!DOCTYPE html", "HTML", AS_CSV),
    (b"<!DOCTYPE HTML", "HTML", AS_CSV),
    (b"<!doctype html", "HTML", AS_CSV),
    (b"<html", "HTML", AS_CSV),
];
/// The same, where text could begin so too.
const BINARY_SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"regf", "a hive of the Windows registry", AS_PWDUMP),
    (b"\xd4\xc3\xb2\xa1", "a network capture", NO_CAPTURES),
    (b"\x0a\x0d\x0d\x0a", "a network capture", NO_CAPTURES),
    (b"\x30\x80", "a certificate or some other ASN.1", NO_LIST),
    (b"\x30\x81", "a certificate or some other ASN.1", NO_LIST),
    (b"\x30\x82", "a certificate or some other ASN.1", NO_LIST),
];

pub static SOURCE: Source = Source {
    name: "a file that holds no accounts",
    bid: |input| Bid::Signature.only_if(refusal(input).is_some()),
    read: |input, _| Err(io::Error::other(refusal(&input).unwrap_or_default())),
};

/// Why `input` is not read, if so.
fn refusal(input: &Input<'_>) -> Option<String> {
    if input.is_named("rar") {
        return Some("it is not a RAR archive".into());
    } else if input.is_named("zip") {
        return Some("it is not a ZIP archive".into());
    }
    let head = &input.head[..];
    let is_binary = is_binary(head);
    let (what, remedy) =
        named(head, is_binary).or_else(|| is_binary.then(|| by_type(head))?).or_else(|| {
            let what = "no locked file of a known kind and not a text file, or UTF-16 without a byte-order mark";
            is_binary.then(|| (what.into(), "nothing in it was tested"))
        })?;
    Some(format!("it is {what}; {remedy}"))
}

fn lines(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    head.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

pub fn has_hashes(head: &[u8]) -> bool {
    head.split(|byte| b":,;|\" \t\r\n".contains(byte)).any(field::is_marked)
}

/// Among hashes a control character is damage, and costs only its line.
fn is_binary(head: &[u8]) -> bool {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !b"\t\n\r\x1b".contains(byte);
    let controls = head.iter().filter(is_control).count();
    head.iter().take_while(|&&byte| byte != b'\n').any(|&byte| byte == 0)
        || controls > 2.max(head.len() / 25) && !has_hashes(head)
}

fn named(head: &[u8], is_binary: bool) -> Option<(String, &'static str)> {
    let begins = |start: &[u8], (sign, ..): &&(&[u8], &str, &str)| start.starts_with(sign);
    let binary = BINARY_SIGNATURES.iter().find(|row| is_binary && begins(head, row));
    // OpenSSL and GnuPG write a few attributes before a key.
    let is_key = |line: &[u8]| line.starts_with(b"-----BEGIN ");
    let later = lines(head).take(12).find(|line| is_key(line) && !has_hashes(head));
    let start = later.unwrap_or(head.trim_ascii_start());
    let row = binary.or_else(|| SIGNATURES.iter().find(|row| begins(start, row)));
    let is_ese = head.get(4..8) == Some(b"\xef\xcd\xab\x89");
    let database = is_ese.then(|| ("an ESE database, such as ntds.dit".into(), AS_PWDUMP));
    row.map(|(_, what, remedy)| (what.to_string(), *remedy)).or(database)
}

fn by_type(head: &[u8]) -> Option<(String, &'static str)> {
    let kind = infer::get(head)?;
    let remedy = match kind.extension() {
        "gz" | "xz" | "zst" | "bz2" | "lz4" | "tar" => "unpack it first",
        _ => NO_LIST,
    };
    let name = match kind.extension() {
        "gz" => "gzip".into(),
        "zst" => "zstd".into(),
        other => other.to_uppercase(),
    };
    Some((format!("not a text file, but of type {name}"), remedy))
}
