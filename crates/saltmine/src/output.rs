//! Text for people and programs. Results go to standard output, all else to standard error.

use anyhow::anyhow;
use comfy_table::{Table, presets};
use indicatif::HumanCount;
use saltmine_candidates::escape::is_harmful;
pub use saltmine_candidates::escape::printable;
use serde::Serialize;
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

/// The most characters of a name that people are shown. A table pads every row to its longest.
const LONGEST_NAME: usize = 64;
/// The most lines that one kind of problem is given.
const MOST_NOTES: usize = 100;

/// `name` for people, cut if it is long.
pub fn short(name: &str) -> Cow<'_, str> {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((end, _)) => format!("{}…", &name[..end]).into(),
        None => name.into(),
    }
}

/// Only its line breaks and tabs reach the terminal as controls.
pub fn line(text: impl Display) -> io::Result<()> {
    let (text, mut out) = (format!("{text}\n"), io::stdout().lock());
    text.split_inclusive(['\n', '\t']).try_for_each(|piece| {
        let (words, end) = piece.split_at(piece.len() - 1);
        write!(out, "{}{end}", printable(words))
    })
}

/// Notes the first of `problems`, and counts the rest.
pub fn some_notes(mut problems: impl Iterator<Item = String>) {
    (&mut problems).take(MOST_NOTES).for_each(note);
    if let more @ 1.. = problems.count() {
        note(format_args!("… and {}.", count(more, "more such line", "more such lines")));
    }
}

/// Takes all of `results`, and fails with every error among them.
pub fn all_of(results: impl IntoIterator<Item = anyhow::Result<()>>) -> anyhow::Result<()> {
    let errors = results.into_iter().filter_map(Result::err);
    errors.reduce(|all, next| anyhow!("{all:#}\nerror: {next:#}")).map_or(Ok(()), Err)
}

pub fn note(text: impl Display) {
    for line in text.to_string().lines() {
        // With nowhere to complain to, the work goes on.
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

pub fn json(value: &impl Serialize) -> io::Result<()> {
    write_json(&mut io::stdout().lock(), value)
}

/// Spells as `\uXXXX` the controls that JSON lets stand. Outside its strings it has only ASCII.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().fold(0, |highest, &byte| byte.max(highest)) < 0x7f {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        // The serialiser writes whole characters, and a buffer parts no write.
        let mut escaped = String::with_capacity(bytes.len());
        String::from_utf8_lossy(bytes).chars().for_each(|c| match c >= '\x7f' && is_harmful(c) {
            true => escaped += &format!("\\u{:04x}", u32::from(c)),
            false => escaped.push(c),
        });
        self.0.write_all(escaped.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, Escaping(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// Such as `2026-12-25 14:03`, in the local zone.
pub fn date(time: std::time::SystemTime) -> String {
    jiff::Zoned::try_from(time).map(|time| time.strftime("%F %R").to_string()).unwrap_or_default()
}

/// Prints rows under a heading. Columns that are empty throughout are left out.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    // Laying out takes a kilobyte a row, so a long table comes in pages.
    const PAGE: usize = 20_000;
    let mut rows = rows.into_iter().peekable();
    while rows.peek().is_some() {
        let rows: Vec<[String; N]> = (&mut rows).take(PAGE).collect();
        let used = used_columns(&rows);
        let mut table = Table::new();
        table.load_preset(presets::NOTHING).set_header(used.iter().map(|&i| heading[i]));
        table
            .add_rows(rows.iter().map(|row| used.iter().map(|&i| printable(&row[i]).into_owned())));
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        line(table.trim_fmt())?;
    }
    Ok(())
}

/// The columns that are not empty throughout.
pub fn used_columns<const N: usize>(rows: &[[String; N]]) -> Vec<usize> {
    (0..N).filter(|&i| rows.iter().any(|row| !row[i].is_empty())).collect()
}

/// Such as `1 hash` or `2,000 hashes`.
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{} {}", HumanCount(number as u64), if number == 1 { one } else { many })
}

/// Such as `262,144` or `3.6e15`.
pub fn large_number(number: f64) -> String {
    if number < 1e15 {
        HumanCount(number.round() as u64).to_string()
    } else {
        format!("{number:.1e}")
    }
}

/// Such as `81.0 MH/s`.
pub fn rate(hashes_a_second: f64) -> String {
    let power = (hashes_a_second.log10() / 3.0).clamp(0.0, 4.0) as usize;
    let scaled = hashes_a_second / 1000f64.powi(power as i32);
    let decimals = 2 - scaled.log10().clamp(0.0, 2.0) as usize;
    format!("{scaled:.decimals$} {}H/s", ["", "k", "M", "G", "T"][power])
}

/// Such as `3 days`.
pub fn seconds(seconds: f64) -> String {
    const THOUSAND_YEARS: f64 = 1000.0 * 365.0 * 86400.0;
    if seconds > THOUSAND_YEARS {
        return "over 1,000 years".into();
    }
    indicatif::HumanDuration(std::time::Duration::from_secs_f64(seconds)).to_string()
}

/// The same, for a time that may be too short to count.
pub fn span(time: f64) -> String {
    if time < 1.0 { "under a second".into() } else { seconds(time) }
}

/// Such as `bcrypt, cost 12`.
pub fn setting(scheme: &str, cost: &str) -> String {
    if cost.is_empty() { scheme.into() } else { format!("{scheme}, {cost}") }
}

/// Such as `2026-12-25`, in the local zone.
pub fn day(time: std::time::SystemTime) -> String {
    jiff::Zoned::try_from(time).map(|time| time.date().to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_layout_and_its_letters_across_the_buffers_edges() {
        let name = |number: usize| format!("{}€\u{202e}\x7f\n", "é".repeat(number % 7));
        let names = Vec::from_iter((0..30_000).map(name).chain(["€".repeat(30_000)]));
        let mut out = Vec::new();
        write_json(&mut out, &names).unwrap();
        let plain = serde_json::to_string_pretty(&names).unwrap() + "\n";
        let expected = plain.replace('\u{202e}', "\\u202e").replace('\x7f', "\\u007f");
        assert!(out == expected.as_bytes());
    }
}
