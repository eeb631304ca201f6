//! Traditional DES crypt: 25 encryptions of a zero block, keyed by the password's first 8 bytes
//! and perturbed by a 12-bit salt.

mod cpu;
mod gpu;
mod reference;

use crate::primitives::des::{self, tables};
use crate::search::{self, Searcher, Tunable};
use crate::{About, Advice, Cost, Reading, Scheme, Setting, text};
use data_encoding::{BitOrder, Encoding};
use saltmine_devices::gpu::{Gpu, Info, Source, Tuning};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::{Arc, LazyLock};

const ENCRYPTIONS: usize = 25;

static DIGEST64: LazyLock<Encoding> =
    LazyLock::new(|| text::base64(text::DIGITS, BitOrder::MostSignificantFirst));

/// The key schedule, as bits of the password read as a little-endian number. Each byte gives its
/// low seven bits.
const PASSWORD_SCHEDULE: [[u8; 48]; 16] = {
    let mut schedule = tables::KEY_SCHEDULE;
    let mut i = 0;
    while i < 16 * 48 {
        let bit = schedule[i / 48][i % 48] - 1;
        schedule[i / 48][i % 48] = bit / 8 * 8 + 6 - bit % 8;
        i += 1;
    }
    schedule
};

/// For each bit of the digest read as a little-endian number, the bit of the last block that the
/// final permutation puts there.
const DIGEST_BITS: [u8; 64] = {
    let mut bits = [0; 64];
    let mut i = 0;
    while i < 64 {
        bits[i] = des::inverse(tables::INITIAL_PERMUTATION)[i ^ 7] as u8;
        i += 1;
    }
    bits
};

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
        let digest = text::decode(&DIGEST64, "digest", text, 8)?;
        // With no prefix to go by, this is what tells a hash from most 13-letter words.
        if DIGEST64.encode(&digest) != text {
            return Err("no password gives its last character".into());
        }
        Ok(digest)
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let salt = text::CRYPT64.encode(&setting.parameters[0].to_le_bytes());
        format!("{}{}", &salt[..2], DIGEST64.encode(digest))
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

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        reference::descrypt(password, setting.parameters[0]).to_vec()
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        Box::new(cpu::CpuSearcher::new(cpu))
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        Some(search::tuned::<gpu::Search>(self, gpu))
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        vec![("general", gpu::Search::program(self, device, &Tuning::default()))]
    }
}
