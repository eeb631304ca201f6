//! yescrypt's costs, and their spelling, such as `j9T`.

use crate::{Cost, Setting, text};
use std::fmt;

/// Numbers of more digits begin with a higher digit: these are the first digits of each length.
const FIRST_DIGITS: [u32; 7] = [0, 48, 56, 60, 62, 63, 64];
const HAS_P: u32 = 1;
const HAS_T: u32 = 2;

/// The flavours that libxcrypt computes, with the numbers that they are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flavour {
    /// Plain scrypt.
    Scrypt = 0,
    /// scrypt with yescrypt's outer steps and `t`.
    WriteOnce = 1,
    /// yescrypt proper, with pwxform in its standard size.
    ReadWrite = 47,
}

impl Flavour {
    fn numbered(number: u32) -> Option<Self> {
        [Self::Scrypt, Self::WriteOnce, Self::ReadWrite].into_iter().find(|f| *f as u32 == number)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameters {
    pub flavour: Flavour,
    /// There are 2^`log_n` blocks.
    pub log_n: u32,
    /// A block has 128 × `r` bytes.
    pub r: u32,
    /// The number of lanes.
    pub p: u32,
    /// Extra time.
    pub t: u32,
}

impl Parameters {
    /// The costs 1 to 11 of `mkpasswd` and `login.defs`.
    pub fn for_cost(cost: u32) -> Self {
        let (log_n, r) = if cost < 3 { (cost + 9, 8) } else { (cost + 7, 32) };
        Self { flavour: Flavour::ReadWrite, log_n, r, p: 1, t: 0 }
    }

    pub fn of(setting: &Setting) -> Self {
        let [flavour, log_n, r, p, t] = setting.parameters;
        Self { flavour: Flavour::numbered(flavour).expect("a yescrypt setting"), log_n, r, p, t }
    }

    pub fn with_salt(self, salt: &[u8]) -> Setting {
        Setting::new(&[self.flavour as u32, self.log_n, self.r, self.p, self.t], salt)
    }

    pub fn read(text: &str) -> Result<Self, String> {
        let digits = &mut text.bytes();
        let flavour = Flavour::numbered(read_number(digits, 0)?)
            .ok_or("its flavour is not one that libxcrypt computes")?;
        let (log_n, r) = (read_number(digits, 1)?, read_number(digits, 1)?);
        let present = if digits.len() > 0 { read_number(digits, 1)? } else { 0 };
        if present & !(HAS_P | HAS_T) != 0 {
            return Err("it needs a ROM or was upgraded, which libxcrypt does not support".into());
        }
        let p = if present & HAS_P != 0 { read_number(digits, 2)? } else { 1 };
        let t = if present & HAS_T != 0 { read_number(digits, 1)? } else { 0 };
        if digits.len() > 0 {
            return Err("there is text after its costs".into());
        }
        Self { flavour, log_n, r, p, t }.checked()
    }

    fn checked(self) -> Result<Self, String> {
        if !(2..32).contains(&self.log_n) {
            Err("N is not from 4 to 2^31".into())
        } else if u64::from(self.r) * u64::from(self.p) >= 1 << 30 {
            Err("r × p is not below 2^30".into())
        } else if self.flavour == Flavour::ReadWrite && (1 << self.log_n) / self.p < 4 {
            Err("N is less than 4 × p".into())
        } else if self.flavour == Flavour::Scrypt && self.t != 0 {
            Err("plain scrypt has no t".into())
        } else {
            Ok(self)
        }
    }

    pub fn cost(self) -> Cost {
        let [r, p, t] = [self.r, self.p, self.t].map(f64::from);
        let array = 128.0 * r * f64::from(self.log_n).exp2();
        let (passes, lane_memory) = match self.flavour {
            Flavour::ReadWrite => (t.max(1.33), 128.0 * r + 12288.0),
            _ => (p * (1.0 + t.max(1.0)), 128.0 * r),
        };
        Cost {
            seconds: (array * passes + p * lane_memory) * 0.7e-9,
            memory: (array + p * lane_memory) as u64,
        }
    }
}

/// How many numbers have `more` digits after their first.
fn count_with(more: usize) -> u32 {
    (FIRST_DIGITS[more + 1] - FIRST_DIGITS[more]) << (6 * more)
}

fn read_number(digits: &mut impl Iterator<Item = u8>, least: u32) -> Result<u32, String> {
    let mut digit = || digits.next().and_then(text::digit_value).ok_or("its costs are unreadable");
    let first = digit()?;
    let more = FIRST_DIGITS.partition_point(|&start| start <= first) - 1;
    let mut place = first - FIRST_DIGITS[more];
    for _ in 0..more {
        place = place << 6 | digit()?;
    }
    Ok(least + (0..more).map(count_with).sum::<u32>() + place)
}

fn write_number(f: &mut fmt::Formatter<'_>, number: u32, least: u32) -> fmt::Result {
    let (mut place, mut more) = (number - least, 0);
    while place >= count_with(more) {
        place -= count_with(more);
        more += 1;
    }
    let digits = u64::from(place) + (u64::from(FIRST_DIGITS[more]) << (6 * more));
    (0..=more)
        .rev()
        .try_for_each(|i| f.write_str(&text::DIGITS[(digits >> (6 * i)) as usize % 64..][..1]))
}

impl fmt::Display for Parameters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let present = u32::from(self.p > 1) * HAS_P + u32::from(self.t > 0) * HAS_T;
        let all = [
            (self.flavour as u32, 0),
            (self.log_n, 1),
            (self.r, 1),
            (present, 1),
            (self.p, 2),
            (self.t, 1),
        ];
        // An optional number is left out when it is below the least that can be written.
        all.into_iter()
            .filter(|(number, least)| number >= least)
            .try_for_each(|(number, least)| write_number(f, number, least))
    }
}
