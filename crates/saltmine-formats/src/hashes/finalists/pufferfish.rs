//! Pufferfish's own strings: the costs and the salt in one field, and then the digest.

use super::finalist;
use crate::hashes::bcrypt::BCRYPT64;
use crate::kdf::finalist::Kind;
use crate::text::{self, AnyLength};
use crate::{Malformed, Reading};

pub const PREFIX: &str = "$PF$";

fn decode(field: &'static str, text: &str) -> Result<Vec<u8>, Malformed> {
    BCRYPT64.decode(text.as_bytes()).map_err(|_| Malformed::Spelling { field, expected: "base 64" })
}

pub fn read(text: &str) -> Result<Reading, Malformed> {
    let (setting, digest) = text::field(text);
    let setting = decode("setting", setting)?;
    let (costs, salt) = setting.split_at(setting.len().min(4));
    let Ok(&[t, m]) = hex::decode(costs).as_deref() else {
        return Err(Malformed::Rule("the setting does not begin with two costs"));
    };
    let AnyLength { bytes, digest } = AnyLength::new(decode("digest", digest)?, 4, 32)?;
    Ok(Reading::new(finalist(Kind::Pufferfish, [t.into(), m.into(), 0], bytes), salt, digest))
}
