//! What is measured for each scheme.

use crate::cpu_peers::CpuPeer;

pub struct Case {
    pub name: &'static str,
    /// The cost and salt of the one-salt job.
    pub setting: &'static str,
    pub length_matters: bool,
    pub hashcat_mode: Option<u32>,
    pub cpu_peer: CpuPeer,
    /// What comes before a salt of 22 characters in the many-salts job, and that job's words.
    pub many_salts: Option<(&'static str, usize)>,
}

const fn case(name: &'static str, setting: &'static str, hashcat_mode: u32) -> Case {
    Case {
        name,
        setting,
        length_matters: true,
        hashcat_mode: Some(hashcat_mode),
        cpu_peer: CpuPeer::Libxcrypt,
        many_salts: None,
    }
}

pub const CASES: &[Case] = &[
    Case {
        length_matters: false,
        cpu_peer: CpuPeer::John("descrypt"),
        ..case("descrypt", "ab", 1500)
    },
    case("md5crypt", "$1$saltsalt", 500),
    case("sha256crypt", "$5$saltsalt", 7400),
    Case { many_salts: Some(("$6$", 1000)), ..case("sha512crypt", "$6$saltsaltsaltsalt", 1800) },
];
