//! The tripcodes of message boards: descrypt's last 10 characters, with a salt taken from the key.

use crate::bitslice::{self, Cipher, ENCRYPTIONS, Form, Recipe};
use crate::primitives::des::plain;
use crate::search::{Block, Rulebook, Searcher, adjusted_unless};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::borrow::Cow;
use std::sync::Arc;

/// What Japanese boards put before one.
const PREFIX: &str = "◆";

static CIPHER: Cipher = Cipher::of_crypt(Form::Tripcode);

/// Its digest is descrypt's, with the first 6 bits cleared.
pub struct Tripcode;

/// What a browser sends to a board. Bytes that are not UTF-8 are taken as Shift-JIS already.
fn in_shift_jis(key: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(key) {
        Ok(text) if !text.is_ascii() => {
            encoding_rs::SHIFT_JIS.encode(text).0.iter().copied().take(8).collect()
        }
        _ => key.into(),
    }
}

fn is_ascii(block: &Block) -> bool {
    block.heads.is_ascii() && block.tails.is_ascii()
}

/// The salt is the second and third byte of the key followed by `H.`. `cipher.h` has the same.
pub fn salt_of(key: &[u8]) -> u32 {
    let digit = |byte: u8| match byte {
        b'.'..=b'@' => u32::from(byte - b'.'),
        b'A'..=b'`' => u32::from(byte - b'A') + 12,
        b'a'..=b'z' => u32::from(byte - b'a') + 38,
        _ => 0,
    };
    let padded = key.iter().copied().take_while(|&byte| byte != 0).chain(*b"H..");
    padded.skip(1).zip([0, 6]).map(|(byte, shift)| digit(byte) << shift).sum()
}

impl Scheme for Tripcode {
    fn about(&self) -> &About {
        &About {
            name: "tripcode",
            summary: "the signatures of message boards",
            prefixes: &[PREFIX],
            significant_bytes: None,
            costs: None,
        }
    }

    fn fits(&self, text: &str) -> bool {
        text.len() == 10 && self.read_digest(text, text).is_ok()
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let digest = text.strip_prefix(PREFIX).unwrap_or(text);
        Ok(Reading { setting: Setting::new(&[], &[]), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        match text.chars().count() {
            10 => text::des_digest(&format!(".{text}")),
            found => Err(format!("it has {found} characters instead of 10")),
        }
    }

    fn write(&self, _: &Setting, digest: &[u8]) -> String {
        text::HIGH_FIRST64.encode(digest)[1..].into()
    }

    fn new_setting(&self, _cost: u32, _: [u8; 16]) -> Setting {
        Setting::new(&[], &[])
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 3e-6, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Imposed(
            "only 8 bytes count, and a GPU makes billions of guesses a second",
            "Use the board's secure tripcodes.",
        ))
    }

    fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        vec![guess.get(..8).filter(|start| start.is_ascii()).unwrap_or(guess).into()]
    }

    fn is_fast(&self) -> bool {
        true
    }

    fn reference(&self, password: &[u8], _: &Setting) -> Vec<u8> {
        let key = in_shift_jis(password);
        let digest = plain::encrypt(plain::key_of(&key), 0, salt_of(&key), ENCRYPTIONS);
        (digest << 6 >> 6).to_be_bytes().into()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        bitslice::with_formulas(adjusted_unless(
            bitslice::on_cpu(&CIPHER, cpu),
            in_shift_jis,
            is_ascii,
        ))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        let adjusted = |search| adjusted_unless(search, in_shift_jis, is_ascii);
        let search = bitslice::on_gpu(self, gpu).map(adjusted);
        Some(search.map(|search| bitslice::with_formulas_on(self, gpu, search)))
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        bitslice::programs(self, device, length)
    }

    fn rule_program(&self, device: &Info, rules: &dyn Rulebook) -> Option<Source> {
        Some(bitslice::rule_program(&CIPHER, device, rules))
    }
}

impl Recipe for Tripcode {
    const CIPHER: &Cipher = &CIPHER;
}
