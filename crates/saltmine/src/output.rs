//! Text for people and programs. Results go to standard output, all else to standard error.

use comfy_table::{Table, presets};
use indicatif::HumanCount;
use serde::Serialize;
use std::fmt::Display;
use std::io::{self, Write};

/// Text from a file, made harmless to a terminal.
pub fn printable(text: &str) -> String {
    let is_harmful =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_harmful) {
        return text.into();
    }
    text.chars()
        .map(|c| if is_harmful(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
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

pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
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
        table.add_rows(rows.iter().map(|row| used.iter().map(|&i| printable(&row[i]))));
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
