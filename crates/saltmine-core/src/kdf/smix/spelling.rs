//! How yescrypt's costs are written, such as `j9T`.

use super::{Flavour, Parameters};
use crate::{Malformed, crypt64};

/// Numbers of more digits begin with a higher digit: these are the first digits of each length.
const FIRST_DIGITS: [u32; 7] = [0, 48, 56, 60, 62, 63, 64];
const HAS_P: u32 = 1;
const HAS_T: u32 = 2;

/// The costs that `text` stands for.
pub fn read(text: &str) -> Result<Parameters, Malformed> {
    let digits = &mut text.bytes();
    let flavour = Flavour::numbered(read_number(digits, 0)?)
        .ok_or(Malformed::Rule("its flavour is not one that libxcrypt computes"))?;
    let (log_n, r) = (read_number(digits, 1)?, read_number(digits, 1)?);
    let present = if digits.len() > 0 { read_number(digits, 1)? } else { 0 };
    if present & !(HAS_P | HAS_T) != 0 {
        return Err(Malformed::Rule(
            "it needs a ROM or was upgraded, which libxcrypt does not support",
        ));
    }
    let p = if present & HAS_P != 0 { read_number(digits, 2)? } else { 1 };
    let t = if present & HAS_T != 0 { read_number(digits, 1)? } else { 0 };
    if digits.len() > 0 {
        return Err(Malformed::Rule("there is text after its costs"));
    }
    Ok(Parameters { flavour, log_n, r, p, t })
}

/// How many numbers have `more` digits after their first.
fn count_with(more: usize) -> u32 {
    (FIRST_DIGITS[more + 1] - FIRST_DIGITS[more]) << (6 * more)
}

fn read_number(digits: &mut impl Iterator<Item = u8>, least: u32) -> Result<u32, Malformed> {
    let mut digit = || {
        digits
            .next()
            .and_then(crypt64::digit_value)
            .ok_or(Malformed::Rule("its costs are unreadable"))
    };
    let first = digit()?;
    let more = FIRST_DIGITS.partition_point(|&start| start <= first) - 1;
    let mut place = first - FIRST_DIGITS[more];
    for _ in 0..more {
        place = place << 6 | digit()?;
    }
    Ok(least + (0..more).map(count_with).sum::<u32>() + place)
}

fn write_number(number: u32, least: u32) -> impl Iterator<Item = &'static str> {
    let (mut place, mut more) = (number - least, 0);
    while place >= count_with(more) {
        place -= count_with(more);
        more += 1;
    }
    let digits = u64::from(place) + (u64::from(FIRST_DIGITS[more]) << (6 * more));
    (0..=more).rev().map(move |i| &crypt64::DIGITS[(digits >> (6 * i)) as usize % 64..][..1])
}

/// Its inverse.
pub fn write(Parameters { flavour, log_n, r, p, t }: Parameters) -> String {
    let present = u32::from(p > 1) * HAS_P + u32::from(t > 0) * HAS_T;
    let all = [(flavour as u32, 0), (log_n, 1), (r, 1), (present, 1), (p, 2), (t, 1)];
    // An optional number is left out when it is below the least that can be written.
    (all.into_iter().filter(|(number, least)| number >= least))
        .flat_map(|(number, least)| write_number(number, least))
        .collect()
}
