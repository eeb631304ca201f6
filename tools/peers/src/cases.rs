//! What is measured for each scheme.

use crate::cpu_peers::CpuPeer::{self, Argon2, John, Libxcrypt};
use fastrand::Rng;
use saltmine_formats::{Hash, Scheme, construction};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// As `saltmine hash --cost` takes it, if not the usual one, and the same for the job of many salts.
    pub costs: [Option<u32>; 2],
    pub hashcat_mode: Option<u32>,
    /// The peers on a core, besides hashcat.
    pub cpu_peers: &'static [CpuPeer],
    /// The lengths of the masks.
    pub lengths: &'static [usize],
    /// The words that a card tries on many salts. A core is given at most `WORDS_ON_A_CORE`.
    pub words: usize,
    /// An H100's, by a mask of 7. The performance page derives each.
    pub ceiling: Option<f64>,
    /// Whether it is a kind of locked file. Both programs then get hashcat's example of its mode.
    pub is_locked: bool,
}

pub const WORDS_ON_A_CORE: usize = 100_000;

/// Zero stands for no ceiling.
const fn case(name: &'static str, mode: u32, words: usize, ceiling: f64) -> Case {
    let ceiling = if ceiling > 0.0 { Some(ceiling) } else { None };
    Case {
        name,
        costs: [None; 2],
        hashcat_mode: Some(mode),
        cpu_peers: &[],
        lengths: &[7],
        words,
        ceiling,
        is_locked: false,
    }
}

const fn locked(name: &'static str, mode: u32) -> Case {
    Case { is_locked: true, ..case(name, mode, 0, 0.0) }
}

const fn beside(cpu_peers: &'static [CpuPeer], case: Case) -> Case {
    Case { cpu_peers, ..case }
}

const fn memory_hard(
    name: &'static str,
    cpu_peers: &'static [CpuPeer],
    words: usize,
    ceiling: f64,
) -> Case {
    Case { hashcat_mode: None, cpu_peers, ..case(name, 0, words, ceiling) }
}

const fn crypt(case: Case) -> Case {
    Case { lengths: &[7, 12, 20], cpu_peers: &[Libxcrypt], ..case }
}

/// Those that real audits meet most come first.
pub const CASES: &[Case] = &[
    memory_hard("yescrypt", &[Libxcrypt], 100, 37.5e3),
    crypt(case("sha512crypt", 1800, 1000, 1.00e6)),
    Case { costs: [Some(5), Some(8)], ..beside(&[John], case("bcrypt", 3200, 100, 680e3)) },
    case("nt", 1000, 100_000, 229e9),
    beside(&[John], crypt(case("md5crypt", 500, 10_000, 115e6))),
    beside(&[John], case("descrypt", 1500, 100_000_000, 6.85e9)),
    Case { costs: [Some(15); 2], ..case("rar5", 13000, 1000, 259e3) },
    crypt(case("sha256crypt", 7400, 1000, 3.14e6)),
    case("apr1", 1600, 10_000, 115e6),
    Case { costs: [Some(14); 2], ..beside(&[Libxcrypt], case("scrypt", 8900, 100, 88e3)) },
    memory_hard("gost-yescrypt", &[Libxcrypt], 100, 37.5e3),
    memory_hard("argon2id", &[Argon2("-id")], 10, 5.9e3),
    memory_hard("argon2i", &[Argon2("-i")], 10, 5.9e3),
    memory_hard("argon2d", &[Argon2("-d")], 10, 5.9e3),
    Case { costs: [Some(1000); 2], ..case("pbkdf2-sha1", 20400, 10_000, 20.1e6) },
    Case { costs: [Some(1000), Some(100_000)], ..case("pbkdf2-sha256", 20300, 1000, 8.50e6) },
    Case { costs: [Some(1000); 2], ..case("pbkdf2-sha512", 20200, 1000, 2.54e6) },
    Case { costs: [Some(4096); 2], ..case("scram-sha256", 28600, 1000, 2.07e6) },
    Case { costs: [Some(11); 2], ..case("phpass", 400, 10_000, 58.3e6) },
    case("md5", 0, 100_000, 182e9),
    case("sha1", 100, 100_000, 62.5e9),
    case("sha256", 1400, 100_000, 20.2e9),
    case("sha512", 1700, 100_000, 5.9e9),
    case("ssha", 111, 100_000, 0.0),
    case("ssha256", 1411, 100_000, 0.0),
    case("ssha512", 1711, 100_000, 0.0),
    beside(&[John], case("lm-half", 3000, 100_000, 0.0)),
    Case { costs: [Some(725); 2], ..beside(&[John], case("bsdicrypt", 12400, 100_000, 236e6)) },
    beside(&[John], case("tripcode", 16000, 100_000, 6.85e9)),
    case("mysql-old", 200, 100_000, 0.0),
    case("mysql-native", 300, 100_000, 0.0),
    case("mysql-caching-sha2", 7401, 1000, 0.0),
    case("postgres-md5", 12, 100_000, 0.0),
    case("mssql2000", 131, 100_000, 0.0),
    case("mssql2005", 132, 100_000, 0.0),
    case("mssql2012", 1731, 100_000, 0.0),
    case("oracle10", 3100, 100_000, 0.0),
    case("oracle11", 112, 100_000, 0.0),
    case("oracle12", 12300, 1000, 0.0),
    case("mongodb-scram-sha1", 24100, 1000, 0.0),
    case("drupal7", 7900, 1000, 0.0),
    case("atlassian", 12001, 1000, 0.0),
    case("django-salted", 124, 100_000, 0.0),
    case("werkzeug-hmac", 30120, 100_000, 0.0),
    case("sha1crypt", 15100, 1000, 0.0),
    case("aix-smd5", 6300, 1000, 0.0),
    case("aix-ssha1", 6700, 1000, 0.0),
    case("aix-ssha256", 6400, 1000, 0.0),
    case("aix-ssha512", 6500, 1000, 0.0),
    case("macos-salted", 1722, 100_000, 0.0),
    case("cisco-asa", 2410, 100_000, 0.0),
    case("cram-md5", 16400, 100_000, 0.0),
    case("md4", 900, 100_000, 0.0),
    case("ripemd160", 6000, 100_000, 0.0),
    case("sha224", 1300, 100_000, 0.0),
    case("sha384", 10800, 100_000, 0.0),
    case("sha3-256", 17400, 100_000, 0.0),
    case("sha3-512", 17600, 100_000, 0.0),
    case("md5(password.salt)", 10, 100_000, 0.0),
    case("md5(md5(password).salt)", 2611, 100_000, 0.0),
    case("sha256(salt.password)", 1420, 100_000, 0.0),
    locked("zipcrypto stored", 17210),
    locked("zipcrypto deflated", 17200),
    locked("winzip-aes", 13600),
    locked("7z", 11600),
    locked("rar3 -hp", 12500),
    locked("rar3 -p", 23800),
    locked("pdf-rc4 R2", 10400),
    locked("pdf-rc4", 10500),
    locked("pdf-r5", 10600),
    locked("pdf-r6", 10700),
    locked("office97", 9700),
    locked("office2003", 9800),
    locked("office2007", 9400),
    locked("office2010", 9500),
    locked("office2013", 9600),
    locked("odf", 18400),
    locked("odf Blowfish", 18600),
    locked("kdbx", 13400),
    locked("luks", 29521),
    locked("pem 3DES", 22911),
    locked("pem DES", 22921),
    locked("pem AES-128", 22931),
    locked("pem AES-256", 22951),
    locked("pkcs8", 24420),
    locked("openpgp", 17010),
];

impl Case {
    pub fn scheme(&self) -> &'static Scheme {
        let built = || construction::parse(self.name).ok();
        saltmine_formats::named(self.name).or_else(built).expect("a case is of a scheme")
    }

    /// Whether a core hashes faster than words are read, so that John's benchmark says nothing of a list.
    pub fn is_bound_by_reading(&self) -> bool {
        ["lm-half", "tripcode"].contains(&self.name)
    }

    /// John cannot be stopped early, and is far slower where each word has a salt of its own.
    pub fn words_for_johns_rules(&self) -> usize {
        if self.name == "tripcode" { 200_000 } else { 2_000_000 }
    }

    /// So many hashes with random salts and digests, which no guess opens.
    pub fn hashes(&self, count: usize) -> Vec<String> {
        let (scheme, rng) = (self.scheme(), &mut Rng::with_seed(1));
        let cost = self.costs[usize::from(count > 1)].unwrap_or(scheme.usual_cost());
        let cheap = |seed: u8| scheme.new_setting(scheme.least_cost(), [seed; 16]);
        let (mut hash, is_salted) = (Hash::new(scheme, b"", cheap(0)), cheap(0) != cheap(1));
        let (mut hashes, mut settings) = (Vec::new(), BTreeSet::new());
        while hashes.len() < count {
            let mut setting = scheme.new_setting(cost, rng.u128(..).to_le_bytes());
            if self.name.contains('(') {
                setting.salt = Vec::from_iter((0..16).map(|_| rng.alphanumeric() as u8));
            }
            // As in hashcat's own benchmark.
            setting.salt.truncate(if self.name == "sha256crypt" { 8 } else { usize::MAX });
            hash.setting = setting.into();
            if !is_salted || settings.insert(hash.setting.clone()) {
                rng.fill(&mut hash.digest[..4]);
                hashes.push(hash.to_string());
            }
        }
        hashes
    }

    /// The same costs, where hashcat does not read our spelling.
    pub fn for_hashcat(&self, number: usize, hash: &str) -> String {
        if self.is_locked {
            return hash.into();
        }
        let Hash { setting, digest, .. } = Hash::parse_as(self.scheme(), hash).expect("our own").0;
        let (digest, salt) = (hex::encode(digest), String::from_utf8_lossy(&setting.salt));
        match self.name {
            "mysql-native" | "md4" | "ripemd160" | "sha224" | "sha384" => digest,
            "postgres-md5" | "oracle10" => format!("{digest}:{}", salt.replace('\0', "")),
            "oracle11" => format!("{digest}:{}", hex::encode(&setting.salt)),
            "mysql-caching-sha2" => format!("$mysql$A$005*{}*{}", &hash[16..56], &hash[56..]),
            "oracle12" => hash.trim_start_matches("T:").into(),
            "macos-salted" => hash.trim_start_matches("$LION$").into(),
            "cisco-asa" => hash.trim_start_matches("$dynamic_20$").replace('$', ":"),
            "scrypt" => format!("SCRYPT:16384:8:1:{number:012}:{}=", "A".repeat(43)),
            _ => hash.into(),
        }
    }
}
