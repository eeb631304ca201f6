//! BSDi's extended DES: any number of encryptions, 24 bits of salt, and a key that the whole password
//! is folded into.

use crate::bitslice::{self, Cipher, Form, Recipe};
use crate::primitives::des::plain;
use crate::search::{Block, Searcher, adjusted_unless};
use crate::{About, Advice, Cost, CostScale, Reading, Scheme, Setting, text};
use des::cipher::{BlockCipherEncrypt, KeyInit};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::borrow::Cow;
use std::sync::Arc;

static CIPHER: Cipher = Cipher::of_crypt(Form::Extended);

/// Its parameters are the encryptions and the salt's value.
pub struct BsdiCrypt;

/// The key, where `encrypt` gives a key encrypted under itself.
fn fold(password: &[u8], encrypt: impl Fn(u64) -> u64) -> u64 {
    password.chunks(8).map(plain::key_of).reduce(|key, next| encrypt(key) ^ next).unwrap_or(0)
}

/// The password of up to 8 bytes that has the same key.
fn folded(password: &[u8]) -> Cow<'_, [u8]> {
    if password.len() <= 8 {
        return password.into();
    }
    let encrypt = |key: u64| {
        let mut block = key.to_be_bytes().into();
        des::Des::new(&key.to_be_bytes().into()).encrypt_block(&mut block);
        u64::from_be_bytes(block.into())
    };
    fold(password, encrypt).to_be_bytes().iter().map(|byte| byte >> 1).collect()
}

fn is_short(block: &Block) -> bool {
    block.length() <= 8
}

impl Scheme for BsdiCrypt {
    fn about(&self) -> &About {
        &About {
            name: "bsdicrypt",
            summary: "BSD/OS, old NetBSD and macOS, and PHP's crypt",
            prefixes: &["_"],
            significant_bytes: None,
            costs: Some(CostScale { range: 1..=0xff_ffff, usual: 725 }),
        }
    }

    fn claims(&self, text: &str) -> bool {
        // Many names begin with an underscore too.
        text.len() == 20
            && text.strip_prefix('_').is_some_and(|rest| rest.bytes().all(text::is_crypt64))
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let rest = text::after_prefix(text, self.about().prefixes)?;
        let (setting, digest) =
            rest.split_at_checked(8).ok_or("the count and salt are cut short")?;
        let bytes = text::decode(&text::CRYPT64, "setting", setting, 6)?;
        let [count, salt] =
            [0, 3].map(|i| u32::from_le_bytes([bytes[i], bytes[i + 1], bytes[i + 2], 0]));
        // libxcrypt does the same.
        let warning = (count == 0).then(|| "a count of 0 is taken as 1".into());
        Ok(Reading { setting: Setting::new(&[count.max(1), salt], &[]), digest, warning })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::des_digest(text)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let [count, salt] =
            [0, 1].map(|i| text::CRYPT64.encode(&setting.parameters[i].to_le_bytes()[..3]));
        format!("_{count}{salt}{}", text::HIGH_FIRST64.encode(digest))
    }

    fn new_setting(&self, cost: u32, [a, b, c, ..]: [u8; 16]) -> Setting {
        Setting::new(&[cost, u32::from_le_bytes([a, b, c, 0])], &[])
    }

    fn cost(&self, setting: &Setting) -> Cost {
        Cost { seconds: 0.12e-6 * f64::from(setting.parameters[0]), memory: 0 }
    }

    fn describe_cost(&self, setting: &Setting) -> String {
        format!("rounds={}", setting.parameters[0])
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Outdated(
            "any password comes down to a key of 56 bits, and a GPU is fast at DES",
        ))
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let key = fold(password, |key| plain::encrypt(key, key, 0, 1));
        plain::encrypt(key, 0, setting.parameters[1], setting.parameters[0]).to_be_bytes().into()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        adjusted_unless(bitslice::on_cpu(&CIPHER, cpu), folded, is_short)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(bitslice::on_gpu(self, gpu))
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        bitslice::programs(self, device, length)
    }
}

impl Recipe for BsdiCrypt {
    const CIPHER: &Cipher = &CIPHER;
}
