//! The table's ratios, on a logarithmic axis.

use crate::page::{CARD_RATIO, CORE_RATIO, Row};
use askama::Template;

const TICKS: [f64; 9] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 300.0];
const WIDTH: f64 = 600.0;

#[derive(Template)]
#[template(path = "plot.svg", escape = "html")]
struct Plot<'a> {
    ticks: [(f64, f64); 9],
    schemes: Vec<(&'a str, Vec<Mark>)>,
}

struct Mark {
    job: &'static str,
    device: &'static str,
    x: f64,
}

/// What lies beyond the axis stands at its end.
fn place(ratio: f64) -> f64 {
    let (least, most) = (TICKS[0], TICKS[TICKS.len() - 1]);
    (WIDTH * (ratio.clamp(least, most) / least).log(most / least)).round()
}

fn marks(row: &Row) -> impl Iterator<Item = Mark> {
    let job = match &row[1] {
        job if job.contains("rules") => Some("rules"),
        job if job.contains("words") || job.contains("list") => Some("words"),
        job if job.contains("mask") || job.contains("prefix") => Some("mask"),
        _ => None,
    };
    [("card", CARD_RATIO), ("core", CORE_RATIO)].into_iter().filter_map(move |(device, cell)| {
        let ratio = row[cell].replace(" k", "e3").parse().ok()?;
        Some(Mark { job: job?, device, x: place(ratio) })
    })
}

pub fn draw<'a>(rows: &'a [Row]) -> askama::Result<String> {
    let scheme = |rows: &'a [Row]| (&rows[0][0][..], Vec::from_iter(rows.iter().flat_map(marks)));
    let schemes =
        rows.chunk_by(|a, b| a[0] == b[0]).map(scheme).filter(|(_, marks)| !marks.is_empty());
    Plot { ticks: TICKS.map(|tick| (tick, place(tick))), schemes: schemes.collect() }.render()
}
