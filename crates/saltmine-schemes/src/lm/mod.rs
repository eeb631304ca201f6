//! LAN Manager's hash: two halves, each a constant encrypted under seven upper-cased bytes.

mod code_pages;
mod windows;

use crate::bitslice::{self, Cipher, Form, Recipe};
use crate::search::{Rulebook, Searcher, as_unicode, with_respellings};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use des::cipher::{BlockCipherEncrypt, KeyInit};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;
use windows::in_windows;

const HALF: usize = 7;
const PLAINTEXT: [u8; 8] = *b"KGS!@#$%";
/// What John the Ripper marks one with.
const PREFIX: &str = "$LM$";

static CIPHER: Cipher = Cipher::new(Form::Once, HALF as u8, PLAINTEXT);

/// A whole hash, or one half, which may come from either half of a guess.
pub struct Lm {
    about: About,
    halves: usize,
}

const fn lm(name: &'static str, summary: &'static str, halves: usize) -> Lm {
    let significant_bytes = Some(halves * HALF);
    Lm {
        about: About { name, summary, prefixes: &[PREFIX], significant_bytes, costs: None },
        halves,
    }
}

pub static LM: Lm = lm("lm", "Windows before Vista, and accounts that date from it", 2);
pub static LM_HALF: Lm = lm("lm-half", "each half of an LM hash, which is attacked on its own", 1);

fn encrypt(half: &[u8]) -> [u8; 8] {
    let upper = std::array::from_fn(|i| half.get(i).map_or(0, u8::to_ascii_uppercase));
    let key: [u8; 8] = std::array::from_fn(|i| (u64::from_be_bytes(upper) >> (56 - 7 * i)) as u8);
    let mut block = PLAINTEXT.into();
    des::Des::new(&key.into()).encrypt_block(&mut block);
    block.into()
}

impl Scheme for Lm {
    fn about(&self) -> &About {
        &self.about
    }

    fn claims(&self, text: &str) -> bool {
        text.strip_prefix(PREFIX).is_some_and(|digits| (digits.len() > 16) == (self.halves == 2))
    }

    fn fits(&self, text: &str) -> bool {
        text.len() == 16 * self.halves && text::is_hex(text)
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        let digest = text.strip_prefix(PREFIX).unwrap_or(text);
        Ok(Reading { setting: Setting::new(&[], &[]), digest, warning: None })
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        text::exact_hex("digest", text, 8 * self.halves)
    }

    fn write(&self, _: &Setting, digest: &[u8]) -> String {
        hex::encode(digest)
    }

    fn new_setting(&self, _cost: u32, _: [u8; 16]) -> Setting {
        Setting::new(&[], &[])
    }

    fn cost(&self, _: &Setting) -> Cost {
        Cost { seconds: 0.2e-6, memory: 0 }
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Imposed(
            "a GPU tries every password in minutes",
            "Enable the policy \"Do not store LAN Manager hash value on next password change\", \
             and have each password changed.",
        ))
    }

    fn passwords_in(&self, guess: &[u8]) -> Vec<Vec<u8>> {
        let (each, mut passwords) = (self.halves * HALF, Vec::new());
        for upper in as_unicode(guess).map(code_pages::upper_cases).unwrap_or_default() {
            passwords.extend(upper.chunks(each).map(|part| String::from_iter(part).into_bytes()));
        }
        let upper = LM.about.significant(guess).to_ascii_uppercase();
        passwords.extend(upper.chunks(each).map(<[u8]>::to_vec));
        passwords.extend(guess.is_empty().then(Vec::new));
        passwords
    }

    /// Only the halves meet masks and rules at full speed.
    fn is_fast(&self) -> bool {
        self.halves == 1
    }

    /// A search compares only the first half.
    fn has_near_misses(&self) -> bool {
        self.halves == 2
    }

    fn reference(&self, password: &[u8], _: &Setting) -> Vec<u8> {
        let mut halves = password.chunks(HALF);
        (0..self.halves).flat_map(|_| encrypt(halves.next().unwrap_or_default())).collect()
    }

    fn digests(&self, password: &[u8], setting: &Setting) -> Vec<Vec<u8>> {
        let spellings = as_unicode(password).map(code_pages::spellings).unwrap_or_default();
        let all = [password].into_iter().chain(spellings.iter().map(Vec::as_slice));
        all.map(|bytes| self.reference(bytes, setting)).collect()
    }

    fn revision(&self) -> u32 {
        1
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        let search = in_windows(bitslice::on_cpu(&CIPHER, cpu), self.halves == 1);
        with_respellings(bitslice::with_formulas(search), code_pages::spellings)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(bitslice::on_gpu(self, gpu).map(|search| {
            let search = in_windows(search, self.halves == 1);
            with_respellings(bitslice::with_formulas_on(self, gpu, search), code_pages::spellings)
        }))
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        bitslice::programs(self, device, length)
    }

    fn rule_program(&self, device: &Info, rules: &dyn Rulebook) -> Option<Source> {
        self.is_fast().then(|| bitslice::rule_program(&CIPHER, device, rules))
    }
}

impl Recipe for Lm {
    const CIPHER: &Cipher = &CIPHER;
}
