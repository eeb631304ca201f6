//! What is measured for each scheme.

use crate::cpu_peers::CpuPeer;

pub struct Case {
    pub name: &'static str,
    /// The cost and salt of the one-salt job.
    pub setting: &'static str,
    pub length_matters: bool,
    pub hashcat_mode: Option<u32>,
    /// A hash of the same cost, where hashcat does not read the setting's spelling.
    pub for_hashcat: Option<&'static str>,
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
        for_hashcat: None,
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
    Case {
        length_matters: false,
        cpu_peer: CpuPeer::John("bcrypt"),
        many_salts: Some(("$2b$08$", 100)),
        ..case("bcrypt", "$2b$05$saltsaltsaltsaltsaltsu", 3200)
    },
    Case {
        length_matters: false,
        hashcat_mode: None,
        ..case("yescrypt", "$y$j9T$saltsaltsaltsalt", 0)
    },
    Case {
        length_matters: false,
        for_hashcat: Some(
            "SCRYPT:16384:8:1:c2FsdHNhbHQ=:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=",
        ),
        ..case("scrypt", "$7$C6..../....saltsalt", 8900)
    },
    Case {
        length_matters: false,
        hashcat_mode: None,
        cpu_peer: CpuPeer::Argon2("saltsalt -id -k 65536 -t 3 -p 1 -r"),
        ..case("argon2id", "$argon2id$v=19$m=65536,t=3,p=1$c2FsdHNhbHQ", 0)
    },
];
