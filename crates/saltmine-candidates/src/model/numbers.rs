//! Dates, and numbers of any kind.

use crate::common::PATTERN;
use crate::grammar::{Pattern, Table, Tally};
use saltmine_core::Words;

/// Numbers up to so many digits are told by their first three.
const LONGEST: usize = 11;

fn uniform(digits: usize) -> Tally {
    (0..10u32.pow(digits as u32)).map(|number| (format!("{number:0digits$}"), 1.0)).collect()
}

fn dates() -> Vec<Option<Pattern>> {
    let years = |digits: usize| {
        let weight = |year: u32| match year {
            1980..2000 => 1.0,
            1970..2012 => 0.5,
            _ => 0.12,
        };
        Tally::from_iter(
            (1945..2031).map(|year| (year.to_string().split_off(4 - digits), weight(year))),
        )
        .table()
    };
    let days = |spell: &dyn Fn(u32, u32) -> String| {
        Tally::from_iter(
            (1..=31).flat_map(|day| (1..=12).map(move |month| (spell(day, month), 1.0))),
        )
        .table()
    };
    let mut patterns = Vec::new();
    for (separator, share) in [("", 1.0), (".", 0.02), ("/", 0.015), ("-", 0.015)] {
        let european = days(&|day, month| format!("{day:02}{separator}{month:02}{separator}"));
        let american = days(&|day, month| format!("{month:02}{separator}{day:02}{separator}"));
        let asian = days(&|day, month| format!("{separator}{month:02}{separator}{day:02}"));
        for (years, weight) in [(years(2), 3.5e4 * share), (years(4), 3e4 * share)] {
            let orders: [(f64, [&Table; 2]); 3] =
                [(1.0, [&european, &years]), (0.7, [&american, &years]), (0.4, [&years, &asian])];
            patterns
                .extend(orders.map(|(own, tables)| Pattern::new(own * weight, &tables, PATTERN)));
        }
    }
    let unpadded = days(&|day, month| format!("{day}{month}"));
    patterns.push(Pattern::new(7e3, &[&unpadded, &years(4)], PATTERN));
    patterns
}

pub fn patterns(list: &Words) -> Vec<Pattern> {
    let mut starts = vec![Tally::default(); LONGEST + 1];
    // The rare half of a list shows how likely an unseen number is.
    let numbers =
        list.iter().skip(list.len() / 2).filter(|word| word.iter().all(u8::is_ascii_digit));
    numbers
        .filter(|number| (3..=LONGEST).contains(&number.len()))
        .for_each(|number| starts[number.len()].add(&number[..3], 1.0));
    let (digits, mut patterns) = (
        [0, 1, 2, 3].map(|digits| {
            if digits == 0 { Table::new([("", 1.0)]) } else { uniform(digits).table() }
        }),
        dates(),
    );
    for (length, starts) in starts.iter_mut().enumerate().skip(3) {
        // Long numbers are seldom chosen twice, so a list of common passwords has too few.
        let weight = (starts.total() + 1000.0)
            * [2.5, 2.5, 2.5, 5.0, 10.0, 12.0, 20.0, 50.0, 50.0][length - 3];
        starts.mix(&uniform(3), starts.total() / 2.0 + 1.0);
        let start = starts.table();
        let rest = [&digits[length % 3]]
            .into_iter()
            .chain(std::iter::repeat_n(&digits[3], length / 3 - 1));
        patterns.push(Pattern::new(
            weight,
            &Vec::from_iter([&start].into_iter().chain(rest)),
            PATTERN,
        ));
    }
    patterns.into_iter().flatten().collect()
}
