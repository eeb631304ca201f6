//! A list of the peers' lines for locked files, where those are longer than an account's or have colons.

use crate::sources::source::{Bid, Input, Source};
use crate::sources::{Entry, Field, LONGEST_LINE, Sink};
use crate::{Hash, SCHEMES, Scheme};
use saltmine_core::input::Lines;
use std::io;
use std::ops::ControlFlow::Continue;

/// hashcat takes up to 8 MiB of a file, in hex.
const LONGEST: usize = 17 << 20;
/// Its last field is a comment, which may hold anything.
const PUTTY: &str = "$putty$";

pub static SOURCE: Source = Source {
    name: "a list of lines for locked files",
    bid: |input| {
        let (has_putty, lines) = (input.mentions(PUTTY), input.head.split(|&byte| byte == b'\n'));
        let is_ours = |line: &[u8]| split(&String::from_utf8_lossy(line)).is_some();
        // The start of a file may show only a little of a long line, or none of it.
        let mut filled = lines.clone().filter(|line| !line.trim_ascii().is_empty());
        let has_no_others = input.head.len() > LONGEST_LINE / 4
            && filled.next().is_some_and(is_ours)
            && filled.all(is_ours);
        let mut unusual = lines.filter(|line| has_putty || line.len() > LONGEST_LINE);
        Bid::Signature.only_if(has_no_others || unusual.any(is_ours))
    },
    read,
};

/// Any name, and the hash of a locked file without what John puts after it.
fn split(line: &str) -> Option<(Option<&str>, &str)> {
    let (name, rest) = match line.find(":$").filter(|_| !line.starts_with('$')) {
        Some(colon) => (Some(&line[..colon]), &line[colon + 1..]),
        None => (None, line),
    };
    // A mode of LUKS may have a colon too.
    let has_colons =
        rest.starts_with(PUTTY) || rest.starts_with("$luks$") && rest.contains("essiv:");
    let hash = if has_colons { rest } else { rest.split(':').next()?.trim_end() };
    let is_of_files = |scheme: &Scheme| scheme.extras.is_of_files || scheme.extras.lock.is_some();
    SCHEMES.iter().any(|scheme| is_of_files(scheme) && scheme.claims(hash)).then_some((name, hash))
}

fn read(input: Input<'_>, sink: Sink<'_>) -> io::Result<()> {
    let mut number = 0;
    Lines::new(input.text()?, LONGEST).visit(|line| {
        number += 1;
        let Some(line) = line.map(String::from_utf8_lossy) else {
            return sink(
                number,
                Entry::untestable(None, "the line is longer than 17 MiB; give the file itself"),
            );
        };
        if line.trim().is_empty() {
            return Continue(());
        }
        let other = || {
            line.split_once(':')
                .map_or((None, line.trim()), |(name, rest)| (Some(name), rest.trim()))
        };
        let (name, text) = split(line.trim_start()).unwrap_or_else(other);
        let field = match Hash::parse(text) {
            Ok((hash, warning)) => {
                Field::Hashes { hashes: vec![hash], text: text.into(), doubt: None, warning }
            }
            Err(cause) => Field::Untestable(cause.to_string().into()),
        };
        sink(number, Entry::new(name.map(str::as_bytes), field))
    })?;
    Ok(())
}
