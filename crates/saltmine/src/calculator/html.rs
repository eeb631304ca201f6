//! A comparison as one HTML file, without scripts or anything to fetch.

use super::plot::Plot;
use super::{Comparison, HEADINGS};
use crate::output;
use askama::Template;
use std::io::{self, Write};

#[derive(Template)]
#[template(path = "cost.html")]
struct Page<'a> {
    comparison: &'a Comparison,
    headings: [&'static str; 11],
    rows: Vec<[String; 11]>,
    columns: Vec<usize>,
    plot: Plot,
    /// It has no script.
    allowed_script: Option<String>,
}

pub fn write(comparison: &Comparison, mut out: &mut dyn Write) -> io::Result<()> {
    let rows = Vec::from_iter(comparison.ratings.iter().map(|rating| rating.cells()));
    let columns = output::used_columns(&rows);
    let plot = Plot::of(&comparison.ratings);
    Page { comparison, headings: HEADINGS, rows, columns, plot, allowed_script: None }
        .write_into(&mut out)
}
