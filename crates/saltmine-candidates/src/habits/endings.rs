//! The numbers and symbols that people put around a word.

use crate::grammar::{Table, Tally};

const NUMBERS: [(&str, f64); 30] = [
    ("123", 30.0),
    ("1", 20.0),
    ("1234", 7.0),
    ("01", 6.0),
    ("12", 4.5),
    ("12345", 2.5),
    ("2", 2.0),
    ("123456", 1.5),
    ("99", 1.5),
    ("11", 1.2),
    ("10", 1.0),
    ("7", 1.0),
    ("3", 0.9),
    ("007", 0.6),
    ("321", 0.6),
    ("00", 0.6),
    ("02", 0.6),
    ("13", 0.6),
    ("88", 0.5),
    ("77", 0.5),
    ("69", 0.4),
    ("42", 0.4),
    ("001", 0.4),
    ("111", 0.3),
    ("100", 0.3),
    ("456", 0.25),
    ("101", 0.25),
    ("365", 0.2),
    ("777", 0.2),
    ("2000", 0.3),
];
/// Where the symbols stand around the number `N`.
const FORMS: [(&str, f64); 29] = [
    ("N", 36.0),
    ("N!", 33.0),
    ("@N", 10.0),
    ("#N", 3.2),
    ("N#", 2.4),
    ("_N", 2.0),
    ("N@", 1.8),
    ("N$", 1.8),
    ("N*", 1.5),
    ("N.", 1.4),
    ("!N", 1.5),
    ("N!!", 0.9),
    (".N", 0.8),
    ("-N", 0.8),
    ("$N", 0.7),
    ("N?", 0.6),
    ("*N", 0.4),
    ("@N!", 0.5),
    ("_N!", 0.4),
    ("-N!", 0.2),
    ("N+", 0.25),
    ("N%", 0.15),
    ("N!@", 0.15),
    ("N!@#", 0.2),
    ("#N!", 0.15),
    ("N&", 0.1),
    ("N€", 0.05),
    (" N", 0.1),
    (".N!", 0.1),
];
const WITHOUT_NUMBER: [(&str, f64); 9] = [
    ("", 3.0),
    ("!", 3.0),
    ("!!", 0.3),
    (".", 0.2),
    ("@", 0.2),
    ("#", 0.2),
    ("$", 0.15),
    ("?", 0.15),
    ("*", 0.15),
];

pub struct Endings {
    /// After a word that is to be changed again.
    pub usual: Table,
    /// After a season or a month.
    pub dated: Table,
    /// After something dear.
    pub personal: Table,
    /// After a name.
    pub born: Table,
    /// After a club.
    pub founded: Table,
    /// After what already meets most of a policy.
    pub slight: Table,
    /// To reach a length.
    pub padding: Table,
    pub beginnings: Table,
}

/// `years` in four digits and in two, with the `share` of the latter.
fn written(years: impl Iterator<Item = (i32, f64)>, share: f64) -> Tally {
    years
        .flat_map(|(year, weight)| {
            [
                (year.to_string(), weight * (1.0 - share)),
                (format!("{:02}", year % 100), weight * share),
            ]
        })
        .collect()
}

/// Some kinds of number by their shares, in each form. `bare` is added to the weight of no symbol.
fn dressed(kinds: &[(&Tally, f64)], bare: f64) -> Table {
    let (mut numbers, mut all) = (Tally::default(), Tally::from_iter(WITHOUT_NUMBER));
    kinds.iter().for_each(|(kind, share)| numbers.mix(kind, *share));
    for (number, weight) in numbers.iter() {
        let number = String::from_utf8_lossy(number);
        FORMS.iter().for_each(|&(form, own)| {
            all.add(form.replace('N', &number), weight * if form == "N" { own + bare } else { own })
        });
    }
    all.table()
}

impl Endings {
    pub fn new(year: u16) -> Self {
        let year = i32::from(year);
        let lately =
            [0.03, 0.35, 1.0, 0.9, 0.75, 0.4, 0.2, 0.14, 0.14, 0.08, 0.05, 0.04, 0.03, 0.03];
        let recent = written((-2..).zip(lately).map(|(age, weight)| (year - age, weight)), 0.25);
        let born = written(
            (0..80).map(|age| {
                (
                    year - age,
                    if (28..53).contains(&age) {
                        1.0
                    } else if age < 64 {
                        0.2
                    } else {
                        0.04
                    },
                )
            }),
            0.35,
        );
        let (numbers, small) = (
            Tally::from_iter(NUMBERS),
            Tally::from_iter(
                (0..100).map(|number| (number.to_string(), if number < 10 { 4.0 } else { 1.0 })),
            ),
        );
        let mut others = Tally::from_iter((1..=31).flat_map(|day| {
            (1..=12).flat_map(move |month| {
                [(format!("{day:02}{month:02}"), 1.0), (format!("{month:02}{day:02}"), 0.5)]
            })
        }));
        let founded = written(
            (1875..1928).map(|year| (year, if (1890..1911).contains(&year) { 3.0 } else { 1.0 })),
            0.15,
        );
        (1..10).for_each(|digit: i32| others.add(format!("0{digit}"), 40.0));
        let mut padding = Tally::default();
        for count in 2..=10 {
            let runs = [
                "1234567890"[..count].to_owned(),
                "!@#$%^&*()"[..count].into(),
                "!".repeat(count),
                "1".repeat(count),
                "0".repeat(count),
            ];
            for (run, weight) in runs.iter().zip([4.0, 0.5, 0.7, 0.5, 0.4]) {
                [("", "", 1.0), ("", "!", 0.8), ("@", "", 0.3), ("1", "", 0.15), ("123", "", 0.15)]
                    .iter()
                    .for_each(|(before, after, own)| {
                        padding.add(format!("{before}{run}{after}"), weight * own / count as f64)
                    });
            }
        }
        let mut beginnings = Tally::from_iter([
            ("!", 3.0),
            ("1", 2.0),
            ("123", 2.5),
            ("@", 1.5),
            ("#", 1.5),
            ("$", 0.8),
            ("*", 0.4),
            ("1234", 0.6),
            ("My", 1.5),
            ("New", 1.0),
            ("Go", 0.5),
            ("ILove", 0.8),
            ("Happy", 0.5),
        ]);
        beginnings.mix(&recent, 3.0);
        let mut slight = Tally::from_iter([
            ("", 45.0),
            ("!", 16.0),
            ("1", 6.0),
            ("1!", 7.0),
            ("123", 5.0),
            ("123!", 5.0),
            ("@123", 1.5),
            ("@", 1.5),
            ("#", 1.5),
            (".", 1.2),
            ("$", 1.0),
            ("*", 0.7),
            ("12", 0.7),
        ]);
        recent.iter().for_each(|(year, weight)| {
            [&b""[..], b"!"].iter().for_each(|symbol| slight.add([year, symbol].concat(), weight))
        });
        Self {
            usual: dressed(
                &[
                    (&numbers, 0.56),
                    (&recent, 0.39),
                    (&small, 0.03),
                    (&born, 0.015),
                    (&others, 0.005),
                ],
                0.0,
            ),
            dated: dressed(&[(&recent, 0.88), (&numbers, 0.11), (&small, 0.01)], 0.0),
            personal: dressed(
                &[
                    (&numbers, 0.42),
                    (&recent, 0.35),
                    (&born, 0.12),
                    (&small, 0.09),
                    (&others, 0.02),
                ],
                10.0,
            ),
            born: dressed(
                &[(&numbers, 0.2), (&recent, 0.13), (&born, 0.6), (&small, 0.04), (&others, 0.03)],
                30.0,
            ),
            founded: dressed(
                &[
                    (&numbers, 0.25),
                    (&recent, 0.25),
                    (&founded, 0.35),
                    (&small, 0.12),
                    (&born, 0.03),
                ],
                20.0,
            ),
            slight: slight.table(),
            padding: padding.table(),
            beginnings: beginnings.table(),
        }
    }
}
