//! Guess rate against memory, on logarithmic axes, in the units of the drawing.

use super::Rating;
use crate::output;
use std::collections::BTreeMap;

const WIDTH: f64 = 520.0;
const LABEL_HEIGHT: f64 = 14.0;
/// Schemes with less memory than this stand at it.
const LEAST_MEMORY: u64 = 4 << 10;

pub struct Plot {
    pub height: f64,
    /// Each axis's labels, with their places.
    pub memories: Vec<(String, f64)>,
    pub rates: Vec<(String, f64)>,
    pub series: Vec<Series>,
}

/// One scheme.
pub struct Series {
    pub scheme: &'static str,
    pub standing: &'static str,
    /// From left to right.
    pub points: Vec<(f64, f64)>,
    /// How far down the margin its name is.
    pub label: f64,
}

/// The whole numbers around `values`.
fn bounds(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let low = values.clone().fold(f64::MAX, f64::min).floor();
    (low, values.fold(low + 1.0, f64::max).ceil())
}

impl Plot {
    /// There must be a rating.
    pub fn of(ratings: &[Rating]) -> Self {
        // In powers of 4 and of 10.
        let across = |rating: &Rating| (rating.memory_bytes.max(LEAST_MEMORY) as f64).log2() / 2.0;
        let up = |rating: &Rating| rating.hashes_per_second.log10();
        let ((left, right), (low, high)) =
            (bounds(ratings.iter().map(across)), bounds(ratings.iter().map(up)));
        let height = (LABEL_HEIGHT * (ratings.len() + 2) as f64).clamp(240.0, 420.0);
        let x = |power: f64| (WIDTH * (power - left) / (right - left)).round();
        let y = |power: f64| (height * (high - power) / (high - low)).round();

        let mut series: BTreeMap<&str, Series> = BTreeMap::new();
        for rating @ &Rating { scheme, standing, .. } in ratings {
            let own = series.entry(scheme).or_insert(Series {
                scheme,
                standing,
                points: Vec::new(),
                label: 0.0,
            });
            own.points.push((x(across(rating)), y(up(rating))));
            own.points.sort_by(|a, b| a.0.total_cmp(&b.0));
            own.label = own.points[own.points.len() - 1].1;
        }
        let mut series: Vec<Series> = series.into_values().collect();
        series.sort_by(|a, b| a.label.total_cmp(&b.label));
        // Each name stays below the last, and leaves room for the rest.
        let (mut free, count) = (0.0, series.len());
        for (index, own) in series.iter_mut().enumerate() {
            own.label = own.label.min(height - LABEL_HEIGHT * (count - 1 - index) as f64).max(free);
            free = own.label + LABEL_HEIGHT;
        }

        let memory = |power: i32| {
            let (bytes, bits) = (1u64 << (2 * power), 2 * power as usize);
            let sign = if bytes == LEAST_MEMORY { "≤ " } else { "" };
            let label = format!(
                "{sign}{} {}iB",
                1 << (bits % 10),
                ["", "K", "M", "G", "T", "P", "E"][bits / 10]
            );
            (label, x(power.into()))
        };
        let rate = |power: i32| {
            (
                output::rate(10f64.powi(power)).replace(".00", "").replace(".0 ", " "),
                y(power.into()),
            )
        };
        Self {
            height,
            memories: (left as i32..=right as i32).map(memory).collect(),
            rates: (low as i32..=high as i32).map(rate).collect(),
            series,
        }
    }
}
