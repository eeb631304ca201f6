//! The figures behind the page's charts. A small group could be told apart, so none is shown.

use super::Report;
use crate::output;
use indicatif::HumanCount;
use saltmine_engine::audit::{Status, Verdict};
use std::collections::BTreeMap;

pub const SMALLEST_GROUP: usize = 5;
const MOST_CAUSES: usize = 8;

pub struct Chart {
    pub title: &'static str,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: String,
    pub value: String,
    /// As a percentage of the longest.
    pub length: usize,
}

impl Chart {
    /// Groups with fewer than `least` accounts get no number, and there is no chart of such alone.
    fn new(title: &'static str, groups: Vec<(String, usize)>, least: usize) -> Option<Self> {
        let longest =
            groups.iter().map(|(_, count)| *count).max().filter(|longest| *longest >= least)?;
        let bar = |(label, count): (String, usize)| match count < least {
            true => Bar { label, value: format!("under {least}"), length: 0 },
            false => Bar {
                label,
                value: HumanCount(count as u64).to_string(),
                length: (100 * count).div_ceil(longest.max(1)),
            },
        };
        Some(Self { title, bars: groups.into_iter().map(bar).collect() })
    }

    /// Each of `bands` is its least value and its label.
    fn of_bands(
        title: &'static str,
        bands: &[(u64, &str)],
        values: impl Iterator<Item = u64>,
    ) -> Option<Self> {
        let mut groups = Vec::from_iter(bands.iter().map(|(_, label)| (label.to_string(), 0)));
        values.for_each(|value| {
            groups[bands.partition_point(|(least, _)| *least <= value) - 1].1 += 1
        });
        Self::new(title, groups, SMALLEST_GROUP)
    }

    pub fn of_trend(report: &Report<'_>) -> Option<Self> {
        let groups = Vec::from_iter(
            report.trend().iter().map(|totals| (output::day(totals.time), totals.findings)),
        );
        Self::new("Weak or empty, audit by audit", groups, 0).filter(|chart| chart.bars.len() > 1)
    }

    fn of_causes<'a>(weak: impl Iterator<Item = &'a Verdict<'a>>) -> Option<Self> {
        let mut causes = most_frequent(weak);
        let shown = causes.partition_point(|(_, count)| *count >= SMALLEST_GROUP).min(MOST_CAUSES);
        let rest: usize = causes.drain(shown..).map(|(_, count)| count).sum();
        causes.extend((rest > 0 && shown > 0).then_some(("other causes", rest)));
        Self::new(
            "Why they fell",
            causes.into_iter().map(|(cause, count)| (cause.into(), count)).collect(),
            SMALLEST_GROUP,
        )
    }

    pub fn all(report: &Report<'_>) -> Vec<Self> {
        let weak = report.verdicts.iter().filter(|verdict| verdict.status == Status::Weak);
        // PCI DSS asks for 12 characters, and NIST for 8, or 15 without a second factor.
        let lengths =
            [(0, "under 8 characters"), (8, "8 to 11"), (12, "12 to 14"), (15, "15 or more")];
        let guesses = [
            (0, "under 100 guesses"),
            (100, "100 to 9,999"),
            (10_000, "10,000 to 999,999"),
            (1_000_000, "a million or more"),
        ];
        let sets = [(0, "2 accounts"), (3, "3 to 9"), (10, "10 to 99"), (100, "100 or more")];
        let charts = [
            Self::of_causes(weak.clone()),
            Self::of_bands(
                "Lengths of the recovered passwords",
                &lengths,
                weak.clone().filter_map(|verdict| Some(verdict.length?.into())),
            ),
            Self::of_bands(
                "How soon they fell",
                &guesses,
                weak.map(|verdict| verdict.guesses).filter(|&guesses| guesses > 0),
            ),
            Self::of_bands(
                "Reuse: accounts whose password is shared by",
                &sets,
                report.verdicts.iter().filter_map(|verdict| Some(verdict.sharing?.accounts.into())),
            ),
        ];
        charts.into_iter().flatten().collect()
    }
}

/// The reasons of `verdicts`, each with its count, the most frequent first.
pub fn most_frequent<'a>(verdicts: impl Iterator<Item = &'a Verdict<'a>>) -> Vec<(&'a str, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    verdicts
        .filter_map(|verdict| verdict.reason.as_deref())
        .for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut reasons = Vec::from_iter(counts);
    reasons.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    reasons
}
