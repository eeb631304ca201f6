//! The costs of scrypt and yescrypt.

use crate::{Cost, Malformed};

/// The bytes of a lane's three S-boxes.
pub const BOX_BYTES: usize = 3 * 256 * 16;

/// The flavours that libxcrypt computes, with the numbers that they are written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Flavour {
    /// Plain scrypt.
    Scrypt = 0,
    /// scrypt with yescrypt's outer steps and `t`.
    WriteOnce = 1,
    /// yescrypt proper, with pwxform in its standard size.
    ReadWrite = 47,
}

impl Flavour {
    pub(super) fn numbered(number: u32) -> Option<Self> {
        [Self::Scrypt, Self::WriteOnce, Self::ReadWrite].into_iter().find(|f| *f as u32 == number)
    }
}

/// The costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parameters {
    /// What mixes the blocks.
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

impl std::fmt::Display for Parameters {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "N=2^{}, r={}, p={}", self.log_n, self.r, self.p)?;
        if self.t > 0 { write!(f, ", t={}", self.t) } else { Ok(()) }
    }
}

impl Parameters {
    pub(super) fn check(self) -> Result<(), Malformed> {
        let rule = if !(2..32).contains(&self.log_n) {
            "N is not from 4 to 2^31"
        } else if self.r == 0 || self.p == 0 {
            "r or p is zero"
        } else if u64::from(self.r) * u64::from(self.p) >= 1 << 30 {
            "r × p is not below 2^30"
        } else if self.flavour == Flavour::ReadWrite && (1 << self.log_n) / self.p < 4 {
            "N is less than 4 × p"
        } else if self.flavour == Flavour::Scrypt && self.t != 0 {
            "plain scrypt has no t"
        } else {
            return Ok(());
        };
        Err(Malformed::Rule(rule))
    }

    /// How many blocks there are.
    pub fn n(self) -> u32 {
        1 << self.log_n
    }

    /// Whether it mixes by pwxform.
    pub fn has_boxes(self) -> bool {
        self.flavour == Flavour::ReadWrite
    }

    /// The smaller body that yescrypt runs first when its array is large.
    pub fn prehash(self) -> Option<Self> {
        let share = u64::from(self.n() / self.p);
        (self.has_boxes() && share >= 256 && share * u64::from(self.r) >= 1 << 17).then(|| Self {
            log_n: self.log_n - 6,
            t: 0,
            ..self
        })
    }

    /// What one guess takes.
    pub fn cost(self) -> Cost {
        let [r, p, t] = [self.r, self.p, self.t].map(f64::from);
        let array = 128.0 * r * f64::from(self.log_n).exp2();
        let (passes, lane_memory) = match self.flavour {
            Flavour::ReadWrite => (t.max(1.33), 128.0 * r + BOX_BYTES as f64),
            _ => (p * (1.0 + t.max(1.0)), 128.0 * r),
        };
        Cost {
            seconds: (array * passes + p * lane_memory) * 0.7e-9,
            memory: (array + p * lane_memory) as u64,
        }
    }
}
