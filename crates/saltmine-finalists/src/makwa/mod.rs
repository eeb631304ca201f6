//! The host's part of Makwa's fast paths.

mod fast;

use crate::family::Staged;
use fast::Limbs;
use saltmine_core::kdf::finalist::Parameters;
use saltmine_core::kdf::finalist::makwa::{MODULUS, Makwa, digest_of, number_of};

impl Staged for Makwa {
    type State = Limbs;

    fn start(parameters: Parameters, password: &[u8], salt: &[u8]) -> Limbs {
        fast::to_montgomery(number_of(parameters, password, salt))
    }

    fn finish(parameters: Parameters, state: &Limbs) -> Vec<u8> {
        digest_of(parameters, &fast::from_montgomery(state))
    }
}
