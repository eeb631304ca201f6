//! scrypt, as crypt, PHC strings, hashcat, Cisco, Django and Werkzeug spell it.

use crate::search::Searcher;
use crate::smix::{self, Flavour, Key, Parameters, Smix};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;

const CRYPT: &str = "$7$";
const PHC: &str = "$scrypt$";
const HASHCAT: &str = "SCRYPT:";
const CISCO: &str = "$9$";
const DJANGO: &str = "scrypt$";
const WERKZEUG: &str = "scrypt:";
/// The only length that crypt and Cisco have, and the only one of Django and Werkzeug.
const CRYPT_DIGEST_BYTES: u32 = 32;
const FRAMEWORK_DIGEST_BYTES: u32 = 64;
const CISCO_COSTS: [u32; 3] = [14, 1, 1];

/// Its last parameter is the digest's length.
pub struct Scrypt;

fn setting([log_n, r, p]: [u32; 3], salt: &[u8], digest_bytes: u32) -> Result<Setting, String> {
    let mut setting =
        Parameters { flavour: Flavour::Scrypt, log_n, r, p, t: 0 }.checked()?.with_salt(salt);
    setting.parameters[5] = digest_bytes;
    Ok(setting)
}

fn digest_bytes(setting: &Setting) -> usize {
    setting.parameters[5] as usize
}

/// One digit for N and five each for r and p, the lowest first. The salt is text.
fn read_crypt(text: &str) -> Result<(Setting, &str), String> {
    let number = |digits: &[u8]| {
        digits.iter().try_rfold(0, |high, &digit| Some(high << 6 | text::digit_value(digit)?))
    };
    let costs = [0..1, 1..6, 6..11].map(|place| text.as_bytes().get(place).and_then(number));
    let [Some(log_n), Some(r), Some(p)] = costs else {
        return Err("its costs are unreadable".into());
    };
    let (salt, digest) = text[11..].rsplit_once('$').unwrap_or((&text[11..], ""));
    Ok((setting([log_n, r, p], salt.as_bytes(), CRYPT_DIGEST_BYTES)?, digest))
}

fn read_encoded<'a>(
    costs: [u32; 3],
    salt: &str,
    digest: &'a str,
) -> Result<(Setting, &'a str), String> {
    Ok((setting(costs, &text::decode_phc("salt", salt)?, text::digest_length(digest)?)?, digest))
}

fn read_phc(text: &str) -> Result<(Setting, &str), String> {
    let (costs, rest) = text::field(text);
    let (salt, digest) = text::field(rest);
    read_encoded(text::named_numbers(costs, ["ln", "r", "p"])?, salt, digest)
}

/// N, r and p in decimal.
fn read_costs(costs: [&str; 3]) -> Result<[u32; 3], String> {
    match costs.map(str::parse::<u32>) {
        [Ok(n), Ok(r), Ok(p)] if n.is_power_of_two() => Ok([n.ilog2(), r, p]),
        [Ok(_), Ok(_), Ok(_)] => Err("N is not a power of two".into()),
        _ => Err("N, r and p are not all numbers".into()),
    }
}

fn five_fields(text: &str) -> [&str; 5] {
    let mut fields = text.splitn(5, [':', '$']);
    std::array::from_fn(|_| fields.next().unwrap_or(""))
}

fn read_hashcat(text: &str) -> Result<(Setting, &str), String> {
    let [n, r, p, salt, digest] = five_fields(text);
    read_encoded(read_costs([n, r, p])?, salt, digest)
}

fn read_django(text: &str) -> Result<(Setting, &str), String> {
    let [n, salt, r, p, digest] = five_fields(text);
    Ok((setting(read_costs([n, r, p])?, salt.as_bytes(), FRAMEWORK_DIGEST_BYTES)?, digest))
}

fn read_werkzeug(text: &str) -> Result<(Setting, &str), String> {
    let [n, r, p, salt, digest] = five_fields(text);
    Ok((setting(read_costs([n, r, p])?, salt.as_bytes(), FRAMEWORK_DIGEST_BYTES)?, digest))
}

fn read_cisco(text: &str) -> Result<(Setting, &str), String> {
    let (salt, digest) = text::field(text);
    Ok((setting(CISCO_COSTS, salt.as_bytes(), CRYPT_DIGEST_BYTES)?, digest))
}

impl Scheme for Scrypt {
    fn about(&self) -> &About {
        &About {
            name: "scrypt",
            summary: "libxcrypt, libsodium, passlib, Django, Werkzeug, Cisco type 9",
            prefixes: &[CRYPT, PHC, CISCO, DJANGO, WERKZEUG, HASHCAT],
            significant_bytes: None,
            costs: Some(CostScale { range: 4..=24, usual: 14 }),
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let rest = text::after_prefix(text, self.about().prefixes)?;
        let (setting, digest) = match &text[..text.len() - rest.len()] {
            CRYPT => read_crypt(rest),
            PHC => read_phc(rest),
            CISCO => read_cisco(rest),
            DJANGO => read_django(rest),
            WERKZEUG => read_werkzeug(rest),
            _ => read_hashcat(rest),
        }?;
        Ok(Reading { setting, digest, warning: None })
    }

    fn read_digest(&self, text: &str, hash: &str) -> Result<Vec<u8>, String> {
        let [short, long] =
            [CRYPT_DIGEST_BYTES, FRAMEWORK_DIGEST_BYTES].map(|bytes| bytes as usize);
        match self.about().prefixes.iter().copied().find(|prefix| hash.starts_with(prefix)) {
            Some(CRYPT) => text::decode(&text::CRYPT64, "digest", text, short),
            Some(CISCO) => text::decode(&text::HIGH_FIRST64, "digest", text, short),
            Some(DJANGO) => text::decode(&text::PHC64, "digest", text.trim_end_matches('='), long),
            Some(WERKZEUG) => text::exact_hex("digest", text, long),
            _ => text::any_digest(text),
        }
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let Parameters { log_n, r, p, .. } = Parameters::of(setting);
        if digest.len() == CRYPT_DIGEST_BYTES as usize
            && setting.salt.iter().all(|&byte| text::is_crypt64(byte))
        {
            let digits = |number: u32, count: usize| {
                text::CRYPT64.encode(&number.to_le_bytes())[..count].to_owned()
            };
            let costs = [digits(log_n, 1), digits(r, 5), digits(p, 5)].concat();
            format!(
                "{CRYPT}{costs}{}${}",
                String::from_utf8_lossy(&setting.salt),
                text::CRYPT64.encode(digest)
            )
        } else {
            let [salt, digest] = [&setting.salt, digest].map(|bytes| text::PHC64.encode(bytes));
            format!("{PHC}ln={log_n},r={r},p={p}${salt}${digest}")
        }
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        setting([cost, 8, 1], text::CRYPT64.encode(&random).as_bytes(), CRYPT_DIGEST_BYTES)
            .expect("a cost in range")
    }

    fn with_time_cost(&self, given: &Setting, step: u32) -> Option<Setting> {
        let Parameters { log_n, r, .. } = Parameters::of(given);
        setting([log_n, r, step.checked_add(1)?], &given.salt, digest_bytes(given) as u32).ok()
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Parameters::of(setting).cost()
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        Parameters::of(setting).to_string()
    }

    fn advice(&self, setting: &Setting) -> Option<Advice> {
        let Parameters { log_n, r, p, .. } = Parameters::of(setting);
        let work = f64::from(log_n).exp2() * f64::from(r) * f64::from(p);
        (work < f64::from(1 << 19))
            .then_some(Advice::LowCost("Use N = 131072, r = 8 and p = 1, or more."))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        smix::reference(password, setting, digest_bytes(setting))
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        smix::on_cpu(self, cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(smix::on_gpu(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        smix::programs(self, device)
    }
}

impl Smix for Scrypt {
    fn usual_flavour(&self) -> Flavour {
        Flavour::Scrypt
    }

    fn finish(&self, _: &[u8], setting: &Setting, key: Key) -> Vec<u8> {
        key.into_iter().take(digest_bytes(setting)).collect()
    }
}
