//! Adds a scheme from outside: `$twice$salt$hex`, SHA-256 twice over the salt and the password.

use saltmine_engine::candidates::Mask;
use saltmine_engine::schemes::{About, Advice, Cost, Hash, Reading, Scheme, Setting};
use saltmine_engine::{Attack, Setup, Store, run};
use sha2::{Digest, Sha256};

struct Twice;

// Without `on_cpu` and `on_gpu`, every core runs the reference.
impl Scheme for Twice {
    fn about(&self) -> &About {
        &About {
            name: "twice",
            summary: "an application's own",
            prefixes: &["$twice$"],
            significant_bytes: None,
            costs: None,
        }
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let fields = text.strip_prefix("$twice$").and_then(|rest| rest.split_once('$'));
        let (salt, digest) = fields.ok_or("expected $twice$salt$hex")?;
        Ok(Reading { setting: Setting::new(&[], salt.as_bytes()), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _hash: &str) -> Result<Vec<u8>, String> {
        let digest = hex::decode(text).ok().filter(|digest| digest.len() == 32);
        digest.ok_or_else(|| "expected 64 hex digits".into())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        format!("$twice${}${}", String::from_utf8_lossy(&setting.salt), hex::encode(digest))
    }

    fn new_setting(&self, _cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[], hex::encode(random).as_bytes())
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 300e-9, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Outdated("it is far too fast"))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        Sha256::digest(Sha256::digest([&setting.salt, password].concat())).to_vec()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = "$twice$pepper$338487e8cb8352b84a6281e67fd5921ac44a864c302022767b866a435efd6583";
    let hashes = [Hash::parse_as(&Twice, text)?.0];
    let attack = Attack::new(std::sync::Arc::new("pin?d?d?d?d".parse::<Mask>()?), "a PIN");
    let outcome = run(&hashes, &attack, &Setup::default(), &mut Store::in_memory()?, |_| {})?;
    assert_eq!(
        outcome.targets[0].recovery().map(|found| &found.password[..]),
        Some(&b"pin2741"[..])
    );
    Ok(())
}
