//! How one password becomes the next, or a colleague's.

use super::Tailor;
use crate::model::split;

/// How many of the ranked rules dress the password's stem.
const STEM_RULES: usize = 24;
const ENDINGS: [&str; 14] =
    ["1", "!", "2", "123", "1!", "!!", "3", "12", "01", ".", "#", "@", "$", "?"];
const STEPS: [i64; 8] = [1, 2, -1, 3, 4, 5, -2, 6];

impl Tailor {
    /// Variations of a known `password`, the likeliest first. Some come more than once.
    pub fn variations(&self, password: &[u8]) -> Vec<Vec<u8>> {
        let Some((first, rest)) = password.split_first() else { return Vec::new() };
        let mut all = self.renumbered(password);
        let other_case = if first.is_ascii_uppercase() {
            first.to_ascii_lowercase()
        } else {
            first.to_ascii_uppercase()
        };
        let recased = [&[other_case], rest].concat();
        all.extend(ENDINGS.map(|ending| [password, ending.as_bytes()].concat()));
        all.extend(["", "1", "!"].map(|ending| [&recased, ending.as_bytes()].concat()));
        let year = self.year.to_string();
        all.extend(
            [&year, &format!("{year}!"), &year[year.len().min(2)..]]
                .map(|ending| [password, ending.as_bytes()].concat()),
        );
        let shorter = &password[..rest.len()];
        all.extend([
            shorter.to_vec(),
            password.to_ascii_lowercase(),
            password.to_ascii_uppercase(),
            password.repeat(2),
        ]);
        if password[rest.len()].is_ascii_punctuation() {
            all.extend(b"!@#$.?*1".map(|sign| [shorter, &[sign]].concat()));
        }
        if let Some((stem, _)) = split(password, usize::MAX).filter(|(stem, _)| stem.len() > 2) {
            all.extend((0..STEM_RULES).map(|rule| self.dressed(&stem.to_ascii_lowercase(), rule)));
        }
        // Found as a variation, its reuse would be given the wrong reason.
        all.retain(|other| other != password);
        all
    }

    /// `password` with its last number counted up or down, or brought up to this year.
    fn renumbered(&self, password: &[u8]) -> Vec<Vec<u8>> {
        let Some(last) = password.iter().rposition(u8::is_ascii_digit) else { return Vec::new() };
        let width =
            password[..=last].iter().rev().take(4).take_while(|byte| byte.is_ascii_digit()).count();
        let (before, after) = (&password[..last + 1 - width], &password[last + 1..]);
        let number = password[before.len()..=last]
            .iter()
            .fold(0, |n, digit| 10 * n + i64::from(digit - b'0'));
        let year = match width {
            2 => Some(i64::from(self.year % 100)),
            4 => Some(self.year.into()),
            _ => None,
        };
        let numbers =
            STEPS.iter().map(|step| number + step).filter(|number| *number >= 0).chain(year);
        numbers
            .map(|number| [before, format!("{number:0width$}").as_bytes(), after].concat())
            .collect()
    }
}
