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
    pub many_salts: Option<ManySalts>,
}

/// A job of 1,000 salts.
#[derive(Clone, Copy)]
pub struct ManySalts {
    /// What comes before the salt.
    pub prefix: &'static str,
    /// How many of the salt's characters differ.
    pub salt_length: usize,
    pub words: usize,
    pub words_on_cpu: usize,
}

const fn many_salts(prefix: &'static str, words: usize) -> Option<ManySalts> {
    Some(ManySalts { prefix, salt_length: 16, words, words_on_cpu: words })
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

/// A scheme whose peer on the CPU is hashcat too.
const fn on_pocl(name: &'static str, setting: &'static str, hashcat_mode: u32) -> Case {
    Case {
        length_matters: false,
        cpu_peer: CpuPeer::Hashcat(hashcat_mode),
        ..case(name, setting, hashcat_mode)
    }
}

const fn beside_john(name: &'static str, setting: &'static str, hashcat_mode: u32) -> Case {
    Case {
        length_matters: false,
        cpu_peer: CpuPeer::John(name),
        ..case(name, setting, hashcat_mode)
    }
}

/// The length decides which word of the message a mask varies.
const fn fast(name: &'static str, hashcat_mode: u32) -> Case {
    Case { length_matters: true, ..on_pocl(name, "", hashcat_mode) }
}

pub const CASES: &[Case] = &[
    Case {
        many_salts: Some(ManySalts {
            prefix: "",
            salt_length: 2,
            words: 100_000_000,
            words_on_cpu: 100_000,
        }),
        ..beside_john("descrypt", "ab", 1500)
    },
    beside_john("bsdicrypt", "_J9..salt", 12400),
    beside_john("tripcode", "", 16000),
    case("md5crypt", "$1$saltsalt", 500),
    case("sha256crypt", "$5$saltsalt", 7400),
    Case {
        many_salts: many_salts("$6$", 1000),
        ..case("sha512crypt", "$6$saltsaltsaltsalt", 1800)
    },
    Case {
        many_salts: many_salts("$2b$08$", 100),
        ..beside_john("bcrypt", "$2b$05$saltsaltsaltsaltsaltsu", 3200)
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
    on_pocl("rar5", "$rar5$16$73616c7473616c7473616c7473616c74$15", 13000),
    on_pocl("pbkdf2-sha1", "$pbkdf2$1000$c2FsdHNhbHQ", 20400),
    Case {
        many_salts: many_salts("$pbkdf2-sha256$100000$", 1000),
        ..on_pocl("pbkdf2-sha256", "$pbkdf2-sha256$1000$c2FsdHNhbHQ", 20300)
    },
    on_pocl("pbkdf2-sha512", "$pbkdf2-sha512$1000$c2FsdHNhbHQ", 20200),
    on_pocl("phpass", "$P$9saltsalt", 400),
    fast("nt", 1000),
    fast("md5", 0),
    fast("sha1", 100),
    fast("sha256", 1400),
    fast("sha512", 1700),
];
