//! A comparison as one HTML file, without scripts or anything to fetch.

use super::plot::Plot;
use super::{Comparison, HEADINGS};
use askama::Template;
use std::io::{self, Write};

#[derive(Template)]
#[template(path = "cost.html")]
struct Page<'a> {
    comparison: &'a Comparison,
    headings: [&'static str; 10],
    rows: Vec<[String; 10]>,
    /// The columns that are not empty throughout.
    columns: Vec<usize>,
    plot: Plot,
}

pub fn write(comparison: &Comparison, mut out: &mut dyn Write) -> io::Result<()> {
    let rows = Vec::from_iter(comparison.ratings.iter().map(|rating| rating.cells()));
    let columns =
        (0..HEADINGS.len()).filter(|&i| rows.iter().any(|row| !row[i].is_empty())).collect();
    let plot = Plot::of(&comparison.ratings);
    Page { comparison, headings: HEADINGS, rows, columns, plot }.write_into(&mut out)
}
