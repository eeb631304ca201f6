//! Makwa, version 1: squarings modulo a number of 2,048 bits, whose factors its owner alone knows.

use super::{Design, Kind, Numbers, Parameters};
use crate::{Cost, CostScale};
use hmac::{Hmac, KeyInit, Mac};
use num_bigint::BigUint;
use sha2::Sha256;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The bytes of the modulus.
pub const NUMBER_BYTES: usize = 256;
/// The longest password that can do without being hashed first.
const MAX_RAW_PASSWORD: usize = NUMBER_BYTES - 32;

/// The one that the competition's submission has.
pub static MODULUS: LazyLock<BigUint> = LazyLock::new(|| {
    let digits = b"\
        c0847ea372a4d0dba1a32048894dc79997a10b842a9db15fc5614be5a573bacc\
        72a9880a5798a387539b7a4c1c71b6b13a84dbadaf9b03f76f32708449c4fd27\
        d2c4afc9dc46c4a6bec55e3a3db1a9a256af0539ed2ab448b853b0c1af207b6e\
        a294063491fb5eb2dc950e8e1e8719c4e53c06dd3e7a364b446526817dd5373d\
        00d671675906934dad0f7f6cedda65b43368f83bae26dac484f000318dbb7480\
        225ce60ebf3a75eca3656fc5a085f0f34ecfa9cb721bdbd8ea37b1d863422c62\
        8c73385d90654aa1d07b1a59f62342940bb48fb05b3147c94c57d790aec74993\
        3a2a19fec99545376e876816eb2a76ac569d08d8e1fe5181dffb9752b5fce1e9";
    BigUint::parse_bytes(digits, 16).expect("hex digits")
});

/// Its numbers are the work factor, and whether the password and the result go unhashed.
pub struct Makwa;

/// HMAC_DRBG with SHA-256, seeded with `parts` and read once.
fn derive(parts: &[&[u8]], bytes: usize) -> Vec<u8> {
    let keyed = |key: &[u8]| Hmac::<Sha256>::new_from_slice(key).expect("any length");
    let of =
        |mac: &Hmac<Sha256>, text: &[u8]| mac.clone().chain_update(text).finalize().into_bytes();
    let (mut mac, mut value, seed) = (keyed(&[0; 32]), [1; 32], parts.concat());
    for tag in [0, 1] {
        mac = keyed(&of(&mac, &[&value[..], &[tag], &seed].concat()));
        value = of(&mac, &value).into();
    }
    let next = || {
        value = of(&mac, &value).into();
        value
    };
    std::iter::repeat_with(next).flatten().take(bytes).collect()
}

/// The number to square. A password that is too long gives zero, which no other does.
pub fn number_of(parameters: Parameters, password: &[u8], salt: &[u8]) -> BigUint {
    let is_raw = parameters.numbers[1] == 1;
    let password = if is_raw { password.into() } else { derive(&[password], 64) };
    if password.len() > MAX_RAW_PASSWORD {
        return BigUint::ZERO;
    }
    let length = [password.len() as u8];
    let padding = derive(&[salt, &password, &length], NUMBER_BYTES - 2 - password.len());
    BigUint::from_bytes_be(&[&padding[..], &password, &length].concat())
}

/// The digest, from the last square.
pub fn digest_of(parameters: Parameters, number: &BigUint) -> Vec<u8> {
    let mut bytes = number.to_bytes_le();
    bytes.resize(NUMBER_BYTES, 0);
    bytes.reverse();
    if parameters.numbers[2] == 1 { bytes } else { derive(&[&bytes], parameters.digest_bytes) }
}

impl Design for Makwa {
    const KIND: Kind = Kind::Makwa;
    const SCALE: CostScale = CostScale { range: 16..=u32::MAX, usual: 4096 };
    const COSTS: &[(&str, RangeInclusive<u32>)] = &[("w", 0..=u32::MAX)];
    const TIME_COST: Option<usize> = None;

    fn numbers(work: u32) -> Numbers {
        [work, 0, 0]
    }

    fn cost([work, ..]: Numbers) -> Cost {
        Cost { seconds: f64::from(work) * 2e-6 + 20e-6, memory: 0 }
    }

    fn reference(parameters: Parameters, password: &[u8], salt: &[u8]) -> Vec<u8> {
        let first = number_of(parameters, password, salt);
        digest_of(parameters, &(0..=parameters.numbers[0]).fold(first, |x, _| &x * &x % &*MODULUS))
    }
}
