//! Pufferfish's own strings: the costs and the salt in one field, and then the digest.

use crate::finalist::Parameters;
use crate::{Reading, text};

pub const PREFIX: &str = "$PF$";

const DIGITS: &str = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// What is no digit becomes one of neither alphabet.
pub fn in_standard_digits(text: &str) -> String {
    let standard = text::PHC64.specification().symbols.into_bytes();
    text.chars()
        .map(|digit| DIGITS.find(digit).map_or('?', |value| standard[value].into()))
        .collect()
}

pub fn read(text: &str) -> Result<Reading<'_>, String> {
    let (setting, digest) = text::field(text);
    let setting = text::decode_phc("setting", &in_standard_digits(setting))?;
    let (costs, salt) = setting.split_at(setting.len().min(4));
    let Ok(&[t, m]) = hex::decode(costs).as_deref() else {
        return Err("the setting does not begin with two costs".into());
    };
    let digest_bytes = text::digest_length(&in_standard_digits(digest))? as usize;
    let setting = Parameters { numbers: [t.into(), m.into(), 0], digest_bytes }.with_salt(salt);
    Ok(Reading { setting, digest, warning: None })
}
