//! pwdump's lines amid what else a program printed.

use super::line::fields;
use super::windows;

/// What such programs and their shells begin a line with.
const SIGNS: [&str; 11] = [
    "[*]",
    "[+]",
    "[-]",
    "[!]",
    "Impacket ",
    "meterpreter ",
    "SMB ",
    "C:\\",
    "PS ",
    "Pwdump",
    "pwdump",
];

/// `line` without the sequences that colour it.
pub fn uncoloured(line: &[u8]) -> Vec<u8> {
    let mut parts = line.split(|&byte| byte == 0x1b);
    let after_letter = |part: &'_ [u8]| {
        part.iter()
            .position(u8::is_ascii_alphabetic)
            .map_or(Vec::new(), |end| part[end + 1..].into())
    };
    parts.next().into_iter().map(Vec::from).chain(parts.map(after_letter)).flatten().collect()
}

/// Whether `head` has a line of pwdump, and one that only a console would have.
pub fn is_console(head: &[u8]) -> bool {
    let lines = || head.split(|&byte| byte == b'\n').map(uncoloured);
    let is_sign =
        |line: Vec<u8>| SIGNS.iter().any(|sign| line.trim_ascii().starts_with(sign.as_bytes()));
    lines().any(is_sign)
        && lines().any(|line| account(&line).is_some_and(|line| fields(line).len() > 4))
}

/// The account in a plain `line`, without the columns or the mark that a program put before it.
pub fn account(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii();
    // An address of IPv6 may come first, so the last gap before the hashes counts.
    let ends = memchr::memmem::find_iter(line, b"  ").chain(memchr::memmem::find_iter(line, b"] "));
    let mut starts = Vec::from_iter(ends.map(|end| end + 2).take(200).chain([0]));
    starts.sort_unstable();
    let is_account = |rest: &&[u8]| windows::line_entry(rest, &fields(rest)).is_some();
    starts.into_iter().rev().map(|start| line[start..].trim_ascii()).find(is_account)
}
