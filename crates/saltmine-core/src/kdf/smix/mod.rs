//! scrypt and yescrypt, by RustCrypto. Both are built round the function SMix.

mod parameters;
pub mod spelling;

pub use parameters::{BOX_BYTES, Flavour, Parameters};

use crate::crypt64::CRYPT64;
use crate::{Cost, Derivation, Kdf, Malformed};
use hmac::{Hmac, KeyInit, Mac};
use std::ops::RangeInclusive;
use streebog::{Digest, Streebog256};

/// The bytes of yescrypt's digest.
pub const KEY_BYTES: usize = 32;

/// What the digest is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Output {
    /// So many bytes of scrypt's key.
    Scrypt(u16),
    /// yescrypt's key.
    Yescrypt,
    /// The same, passed through Streebog.
    Gost,
}

/// Costs, and what follows the mixing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Smix {
    /// The costs.
    pub parameters: Parameters,
    /// What follows.
    pub output: Output,
}

impl Smix {
    /// The digest, or as much of it as follows from the start of the `key`.
    pub fn finish(self, password: &[u8], salt: &[u8], key: &[u8]) -> Vec<u8> {
        let hmac = |key: &[u8], message: &[u8]| {
            let mac = Hmac::<Streebog256>::new_from_slice(key).expect("HMAC takes any key");
            mac.chain_update(message).finalize().into_bytes().to_vec()
        };
        if self.output != Output::Gost {
            return key[..key.len().min(self.key_bytes())].into();
        }
        let setting = format!("$gy${}${}", spelling::write(self.parameters), CRYPT64.encode(salt));
        hmac(&hmac(&Streebog256::digest(password), setting.as_bytes()), key)
    }

    fn key_bytes(self) -> usize {
        if let Output::Scrypt(bytes) = self.output { bytes.into() } else { KEY_BYTES }
    }
}

impl Derivation for Smix {
    fn derive(&self, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let Parameters { flavour, log_n, r, p, t } = self.parameters;
        let mode = match flavour {
            Flavour::Scrypt => yescrypt::Mode::Classic,
            Flavour::WriteOnce => yescrypt::Mode::Worm,
            Flavour::ReadWrite => yescrypt::Mode::Rw,
        };
        let mut key = vec![0; self.key_bytes()];
        yescrypt::Params::new_with_all_params(mode, 1 << log_n, r, p, t, 0)
            .and_then(|params| yescrypt::yescrypt(password, salt, &params, &mut key))
            .expect("checked costs");
        self.finish(password, salt, &key)
    }

    fn cost(&self) -> Cost {
        self.parameters.cost()
    }

    fn cheapest(&self) -> Kdf {
        let (flavour, output) = match self.output {
            Output::Scrypt(_) => (Flavour::Scrypt, Output::Scrypt(KEY_BYTES as u16)),
            output => (Flavour::ReadWrite, output),
        };
        Self { parameters: Parameters { flavour, log_n: 4, r: 8, p: 1, t: 0 }, output }.into()
    }

    fn salt_lengths(&self) -> RangeInclusive<usize> {
        0..=if let Output::Scrypt(_) = self.output { usize::MAX } else { 64 }
    }

    fn check(&self) -> Result<(), Malformed> {
        self.parameters.check()
    }

    fn describe(&self) -> String {
        self.parameters.to_string()
    }

    fn with_time_cost(&self, step: u32) -> Option<Kdf> {
        let parameters = Parameters { p: step.checked_add(1)?, ..self.parameters };
        let is_offered = matches!(self.output, Output::Scrypt(_)) && parameters.check().is_ok();
        is_offered.then(|| Self { parameters, ..*self }.into())
    }
}
