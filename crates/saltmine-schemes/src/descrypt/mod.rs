//! Traditional DES crypt: 25 encryptions of a zero block, keyed by the password's first 8 bytes
//! and perturbed by a 12-bit salt.

use crate::bitslice::{self, Cipher, ENCRYPTIONS, Form, Recipe};
use crate::primitives::des::plain;
use crate::search::{Rulebook, Searcher};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;

static CIPHER: Cipher = Cipher::of_crypt(Form::Crypt);

/// Its one parameter is the salt's value.
pub struct DesCrypt;

impl Scheme for DesCrypt {
    fn about(&self) -> &About {
        &About {
            name: "descrypt",
            summary: "old Unix, old htpasswd files",
            prefixes: &[],
            significant_bytes: Some(8),
            costs: None,
        }
    }

    fn claims(&self, text: &str) -> bool {
        // Some systems took any two characters as the salt.
        let odd_or_sound = |salt: &[u8]| salt.iter().all(u8::is_ascii_graphic);
        text.len() == 13
            && odd_or_sound(&text.as_bytes()[..2])
            && text.bytes().skip(2).all(text::is_crypt64)
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let digit = |i: usize| text.as_bytes().get(i).copied().and_then(text::digit_value);
        let (low, high) = digit(0).zip(digit(1)).ok_or(
            "the salt is not two of ./0-9A-Za-z, and systems differ in how they read others",
        )?;
        Ok(Reading {
            setting: Setting::new(&[low | high << 6], &[]),
            digest: &text[2..],
            warning: None,
        })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::des_digest(text)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let salt = text::CRYPT64.encode(&setting.parameters[0].to_le_bytes());
        format!("{}{}", &salt[..2], text::HIGH_FIRST64.encode(digest))
    }

    fn new_setting(&self, _cost: u32, random: [u8; 16]) -> Setting {
        Setting::new(&[u32::from(u16::from_le_bytes([random[0], random[1]])) % 4096], &[])
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 3e-6, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Outdated(
            "only 8 characters count, and a GPU makes billions of guesses a second",
        ))
    }

    fn is_fast(&self) -> bool {
        true
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        plain::encrypt(plain::key_of(password), 0, setting.parameters[0], ENCRYPTIONS)
            .to_be_bytes()
            .into()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        bitslice::with_formulas(bitslice::on_cpu(&CIPHER, cpu))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(
            bitslice::on_gpu(self, gpu).map(|search| bitslice::with_formulas_on(self, gpu, search)),
        )
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        bitslice::programs(self, device, length)
    }

    fn rule_program(&self, device: &Info, rules: &dyn Rulebook) -> Option<Source> {
        Some(bitslice::rule_program(&CIPHER, device, rules))
    }
}

impl Recipe for DesCrypt {
    const CIPHER: &Cipher = &CIPHER;
}
