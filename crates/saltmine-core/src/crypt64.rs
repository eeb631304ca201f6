//! crypt's base 64.

use data_encoding::{BitOrder, Encoding, Specification};
use std::sync::LazyLock;

/// crypt's 64 digits, in order of value.
pub const DIGITS: &str = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// crypt's base 64, which takes bits from the least significant on.
pub static CRYPT64: LazyLock<Encoding> =
    LazyLock::new(|| base64(DIGITS, BitOrder::LeastSignificantFirst));

/// Base 64 in other `digits`. Spare bits in the last digit are ignored: some systems do, so such a hash may be in use.
pub fn base64(digits: &str, bit_order: BitOrder) -> Encoding {
    let mut specification = Specification::new();
    specification.symbols.push_str(digits);
    specification.bit_order = bit_order;
    specification.check_trailing_bits = false;
    specification.encoding().expect("64 distinct digits")
}

/// The place of `digit` among the [`DIGITS`].
pub fn digit_value(digit: u8) -> Option<u32> {
    DIGITS.bytes().position(|known| known == digit).map(|value| value as u32)
}
