//! Passwords that a policy of regular changes breeds: a season or a month, and a year.

use crate::spelling::{capital, plainly};
use crate::vocabulary;

/// A month of some year.
#[derive(Clone, Copy, Debug)]
pub struct Month {
    /// The year.
    pub year: u16,
    /// The month, from 1.
    pub number: u8,
}

const MONTHS_BACK: i32 = 72;
const MONTHS_AHEAD: i32 = 12;

/// The guesses for the months around `now`, the likeliest first. Some come more than once.
pub fn seasons(now: Month) -> Vec<Vec<u8>> {
    let mut ranked: Vec<(i32, String)> = Vec::new();
    let languages = Vec::from_iter(
        vocabulary::calendar()
            .map(|(language, names)| (vocabulary::share(language), Vec::from_iter(names))),
    );
    for age in -MONTHS_AHEAD..MONTHS_BACK {
        let months = 12 * i32::from(now.year) + i32::from(now.number) - 1 - age;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) as usize);
        let distance = 6 + if age < 0 { -3 * age } else { age };
        // Winter begins in December. Other languages than English go back only two years.
        let languages = languages.iter().take(if age < 24 { usize::MAX } else { 1 });
        let places = languages.flat_map(|(share, names)| {
            [(names[(month + 1) % 12 / 3], *share), (names[4 + month], share / 3.0)]
        });
        let names = places.flat_map(|(names, share)| {
            names.split('/').flat_map(plainly).map(move |(name, own)| (name, share * own))
        });
        for (lower, share) in names {
            let (name, short, rarity) = (capital(&lower), year % 100, (1.0 / share).round() as i32);
            let forms = [
                format!("{name}{year}"),
                format!("{name}{year}!"),
                format!("{lower}{year}"),
                format!("{name}{short:02}"),
                format!("{name}{short:02}!"),
                format!("{lower}{short:02}"),
                format!("{name}@{year}"),
                format!("{lower}{year}!"),
            ];
            ranked.extend(
                forms.into_iter().zip(2..).map(|(form, rank)| (distance * rarity * rank, form)),
            );
        }
        for word in ["Welcome", "Password"] {
            ranked.extend([
                (4 * distance, format!("{word}{year}")),
                (5 * distance, format!("{word}{year}!")),
            ]);
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, guess)| guess.into_bytes()).collect()
}
