//! Tables that a shell drew with Unicode's lines, as `sqlite3 -box` and `psql` may.

use std::io::{self, Read};

/// Whether `head` begins with such a table: its first or its second line is a rule.
pub fn is_drawn(head: &[u8]) -> bool {
    let is_rule =
        |line: &[u8]| String::from_utf8_lossy(line).trim_start().starts_with(['─', '┌', '╭']);
    head.split(|&byte| byte == b'\n')
        .filter(|line| !line.trim_ascii().is_empty())
        .take(2)
        .any(is_rule)
}

/// The same table in ASCII.
pub fn in_ascii(mut table: impl Read) -> io::Result<Vec<u8>> {
    let (mut all, mut plain) = (Vec::new(), Vec::new());
    table.read_to_end(&mut all)?;
    let sign = |drawn: char| match drawn {
        '│' => '|',
        '─' | '═' => '-',
        '\u{2500}'..='\u{257f}' => '+',
        other => other,
    };
    for chunk in all.utf8_chunks() {
        plain.extend(String::from_iter(chunk.valid().chars().map(sign)).bytes());
        plain.extend(chunk.invalid());
    }
    Ok(plain)
}
