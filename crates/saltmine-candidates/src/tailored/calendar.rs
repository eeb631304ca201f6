//! Passwords that a policy of regular changes breeds: a season or a month, and a year.

/// A month of some year.
#[derive(Clone, Copy, Debug)]
pub struct Month {
    /// The year.
    pub year: u16,
    /// The month, from 1.
    pub number: u8,
}

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// From December on, three months to each.
const SEASONS: [&[&str]; 4] = [&["Winter"], &["Spring"], &["Summer"], &["Autumn", "Fall"]];
const MONTHS_BACK: i32 = 72;
const MONTHS_AHEAD: i32 = 12;

/// The guesses for the months around `now`, the likeliest first. Some come more than once.
pub fn seasons(now: Month) -> Vec<Vec<u8>> {
    let mut ranked: Vec<(i32, String)> = Vec::new();
    for age in -MONTHS_AHEAD..MONTHS_BACK {
        let months = 12 * i32::from(now.year) + i32::from(now.number) - 1 - age;
        let (year, month) = (months.div_euclid(12), months.rem_euclid(12) as usize);
        let distance = 6 + if age < 0 { -3 * age } else { age };
        let seasons = SEASONS[(month + 1) % 12 / 3].iter().map(|season| (*season, 1));
        for (name, rarity) in seasons.chain([(MONTHS[month], 3)]) {
            let (lower, short) = (name.to_lowercase(), year % 100);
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
