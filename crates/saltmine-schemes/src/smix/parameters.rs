//! The costs of scrypt and yescrypt.

use crate::{Cost, Setting};

/// The bytes of a lane's three S-boxes.
pub const BOX_BYTES: usize = 3 * 256 * 16;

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
    pub fn numbered(number: u32) -> Option<Self> {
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

impl std::fmt::Display for Parameters {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "N=2^{}, r={}, p={}", self.log_n, self.r, self.p)?;
        if self.t > 0 { write!(f, ", t={}", self.t) } else { Ok(()) }
    }
}

impl Parameters {
    pub fn of(setting: &Setting) -> Self {
        let [flavour, log_n, r, p, t, _] = setting.parameters;
        Self {
            flavour: Flavour::numbered(flavour).expect("a setting of this family"),
            log_n,
            r,
            p,
            t,
        }
    }

    pub fn with_salt(self, salt: &[u8]) -> Setting {
        Setting::new(&[self.flavour as u32, self.log_n, self.r, self.p, self.t], salt)
    }

    /// Gives `setting` these costs.
    pub fn replace_in(self, setting: &mut Setting) {
        setting.parameters[..5].copy_from_slice(&self.with_salt(&[]).parameters[..5]);
    }

    pub fn checked(self) -> Result<Self, String> {
        if !(2..32).contains(&self.log_n) {
            Err("N is not from 4 to 2^31".into())
        } else if self.r == 0 || self.p == 0 {
            Err("r or p is zero".into())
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

    pub fn n(self) -> u32 {
        1 << self.log_n
    }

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
