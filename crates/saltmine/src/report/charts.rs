//! The figures behind the HTML report's charts.

use super::Report;
use saltmine_engine::audit::Status;
use std::collections::BTreeMap;

/// Longer passwords share the last column.
const LONGEST_SHOWN: usize = 16;
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 120.0;

pub struct Chart {
    pub title: &'static str,
    pub axis: &'static str,
    pub columns: Vec<Column>,
}

/// In the units of the drawing.
pub struct Column {
    pub label: String,
    pub value: usize,
    pub middle: f64,
    pub width: f64,
    pub height: f64,
}

impl Chart {
    fn new(title: &'static str, axis: &'static str, values: Vec<(String, usize)>) -> Option<Self> {
        let highest =
            values.iter().map(|(_, value)| *value).max().filter(|highest| *highest > 0)?;
        let step = WIDTH / values.len() as f64;
        let column = |(index, (label, value)): (usize, (String, usize))| Column {
            label,
            value,
            middle: (step * (index as f64 + 0.5)).round(),
            width: (0.7 * step).min(44.0).round(),
            height: (HEIGHT * value as f64 / highest as f64).ceil(),
        };
        Some(Self { title, axis, columns: values.into_iter().enumerate().map(column).collect() })
    }

    /// How many accounts had fallen by each power of ten, as far as any was tried.
    pub fn of_guesses(report: &Report<'_>) -> Option<Self> {
        let zeros = |guesses: u64| guesses.checked_ilog10().map(|zeros| zeros + 1);
        let weak = report.verdicts.iter().filter(|verdict| verdict.status == Status::Weak);
        let fell_by: Vec<u32> = weak.filter_map(|verdict| zeros(verdict.guesses)).collect();
        let last = report
            .verdicts
            .iter()
            .filter_map(|verdict| verdict.guesses.checked_ilog10())
            .chain(fell_by.iter().copied())
            .max()?;
        let column = |power: u32| {
            let label = format!(
                "{}{}",
                10u32.pow(power % 3),
                ["", "k", "M", "G", "T", "P", "E"][power as usize / 3]
            );
            (label, fell_by.iter().filter(|&&zeros| zeros <= power).count())
        };
        Self::new(
            "Recoveries against guesses",
            "accounts recovered in fewer guesses than",
            (1..=last).map(column).collect(),
        )
    }

    pub fn of_lengths(report: &Report<'_>) -> Option<Self> {
        let mut counts = [0; LONGEST_SHOWN + 1];
        report
            .verdicts
            .iter()
            .filter_map(|verdict| verdict.length)
            .for_each(|length| counts[LONGEST_SHOWN.min(length.into())] += 1);
        let lengths = counts.iter().position(|&count| count > 0)?
            ..=counts.iter().rposition(|&count| count > 0)?;
        let column = |length: usize| {
            (format!("{length}{}", if length == LONGEST_SHOWN { "+" } else { "" }), counts[length])
        };
        Self::new("Lengths of the recovered passwords", "characters", lengths.map(column).collect())
    }
}

/// The accounts of one scheme.
#[derive(Default)]
pub struct SchemeBar {
    pub scheme: &'static str,
    pub weak: usize,
    pub held: usize,
    pub untested: usize,
    /// The fewest guesses that one of those held against.
    pub least_guesses: Option<u64>,
    /// Each part's status, and its start and width as percentages of the longest bar.
    pub parts: Vec<(&'static str, f64, f64)>,
}

pub fn scheme_bars(report: &Report<'_>) -> Vec<SchemeBar> {
    let mut bars: BTreeMap<&str, SchemeBar> = BTreeMap::new();
    for verdict in report.verdicts {
        let Some(target) = verdict.target else { continue };
        let scheme = report.accounts.hashes[target].scheme.name;
        let bar =
            bars.entry(scheme).or_insert_with(|| SchemeBar { scheme, ..SchemeBar::default() });
        match verdict.status {
            Status::Weak => bar.weak += 1,
            Status::Held => {
                bar.held += 1;
                bar.least_guesses =
                    Some(bar.least_guesses.unwrap_or(u64::MAX).min(verdict.guesses));
            }
            _ => bar.untested += 1,
        }
    }
    let mut bars: Vec<SchemeBar> = bars.into_values().collect();
    let total = |bar: &SchemeBar| bar.weak + bar.held + bar.untested;
    bars.sort_by_key(|bar| std::cmp::Reverse(total(bar)));
    let unit = 100.0 / bars.first().map_or(1, total) as f64;
    for bar in &mut bars {
        let parts = [
            ("weak", 0, bar.weak),
            ("held", bar.weak, bar.held),
            ("untested", bar.weak + bar.held, bar.untested),
        ];
        bar.parts = parts
            .map(|(status, before, count)| (status, before as f64 * unit, count as f64 * unit))
            .into();
    }
    bars
}
