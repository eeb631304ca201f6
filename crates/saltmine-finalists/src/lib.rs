//! Kernels for seven finalists of the Password Hashing Competition. `family` has what they share.

mod battcrypt;
mod catena;
mod family;
mod lyra2;
mod makwa;
mod parallel;
mod pomelo;
mod pufferfish;

use family::staged;
use saltmine_core::kdf::finalist::{self as designs, Kind};
use saltmine_search::FastPath;

/// The kernels of one design.
pub fn fast_path(kind: Kind) -> Box<dyn FastPath> {
    match kind {
        Kind::Pomelo => staged::<designs::pomelo::Pomelo>(),
        Kind::Lyra2 => staged::<designs::lyra2::Lyra2<false>>(),
        Kind::Lyra2Blamka => staged::<designs::lyra2::Lyra2<true>>(),
        Kind::Battcrypt => staged::<designs::battcrypt::Battcrypt>(),
        Kind::CatenaDragonfly => staged::<designs::catena::Catena<false>>(),
        Kind::CatenaButterfly => staged::<designs::catena::Catena<true>>(),
        Kind::Makwa => staged::<designs::makwa::Makwa>(),
        Kind::Parallel => staged::<designs::parallel::Parallel>(),
        Kind::Pufferfish => staged::<designs::pufferfish::Pufferfish>(),
    }
}
