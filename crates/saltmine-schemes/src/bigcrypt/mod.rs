//! bigcrypt: a descrypt digest for each 8 bytes of the password, salted by the one before.

use crate::descrypt::DesCrypt;
use crate::search::Searcher;
use crate::{About, Advice, Cost, Hash, Reading, Scheme, Setting, text};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result as DeviceResult};
use std::sync::Arc;

const SEGMENT_DIGITS: usize = 11;
const MOST_SEGMENTS: usize = 16;

/// Its setting is descrypt's, and so is its search, which compares only the first digest.
pub struct BigCrypt;

/// A digest's first two characters are the next one's salt.
fn setting_after(digest: &[u8]) -> Setting {
    let bits = u32::from(u16::from_be_bytes([digest[0], digest[1]]));
    Setting::new(&[bits >> 10 | (bits >> 4 & 63) << 6], &[])
}

impl Scheme for BigCrypt {
    fn about(&self) -> &About {
        &About {
            name: "bigcrypt",
            summary: "HP-UX, Tru64 and SCO",
            prefixes: &[],
            significant_bytes: Some(8 * MOST_SEGMENTS),
            costs: None,
        }
    }

    fn claims(&self, text: &str) -> bool {
        let is_long = (2..=MOST_SEGMENTS).contains(&(text.len() / SEGMENT_DIGITS));
        is_long
            && text.len() % SEGMENT_DIGITS == 2
            && text.bytes().all(text::is_crypt64)
            && !text::is_hex(text)
    }

    fn read_setting<'a>(&self, text: &'a str) -> Result<Reading<'a>, String> {
        DesCrypt.read_setting(text)
    }

    fn read_digest(&self, text: &str, _: &str) -> Result<Vec<u8>, String> {
        if !text.is_ascii() || !(1..=MOST_SEGMENTS * SEGMENT_DIGITS).contains(&text.len()) {
            return Err(format!(
                "it is not 1 to {MOST_SEGMENTS} digests of {SEGMENT_DIGITS} characters"
            ));
        }
        let segment = |at: usize| text::des_digest(&text[at..text.len().min(at + SEGMENT_DIGITS)]);
        let segments = (0..text.len()).step_by(SEGMENT_DIGITS).map(segment);
        Ok(segments.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn write(&self, setting: &Setting, digest: &[u8]) -> String {
        let segments = digest.chunks(8).map(|segment| text::HIGH_FIRST64.encode(segment));
        DesCrypt.write(setting, &[]) + &String::from_iter(segments)
    }

    fn new_setting(&self, cost: u32, random: [u8; 16]) -> Setting {
        DesCrypt.new_setting(cost, random)
    }

    fn cost(&self, setting: &Setting) -> Cost {
        DesCrypt.cost(setting)
    }

    fn advice(&self, _: &Setting) -> Option<Advice> {
        Some(Advice::Outdated(
            "each 8 characters fall on their own, at billions of guesses a second",
        ))
    }

    fn parts(&self, setting: &Setting, digest: &[u8]) -> Vec<Hash> {
        let settings = [setting.clone()].into_iter().chain(digest.chunks(8).map(setting_after));
        let part = |(digest, setting): (&[u8], _)| Hash {
            scheme: &DesCrypt,
            setting,
            digest: digest.into(),
        };
        digest.chunks(8).zip(settings).map(part).collect()
    }

    fn has_near_misses(&self) -> bool {
        true
    }

    fn reference(&self, password: &[u8], setting: &Setting) -> Vec<u8> {
        let mut digest = DesCrypt.reference(password, setting);
        for segment in self.about().significant(password).chunks(8).skip(1) {
            digest.extend(DesCrypt.reference(segment, &setting_after(&digest[digest.len() - 8..])));
        }
        digest
    }

    fn on_cpu(&'static self, cpu: &Cpu) -> Box<dyn Searcher> {
        DesCrypt.on_cpu(cpu)
    }

    fn on_gpu(&'static self, gpu: &Arc<Gpu>) -> Option<DeviceResult<Box<dyn Searcher>>> {
        DesCrypt.on_gpu(gpu)
    }

    fn programs(&self, device: &Info, length: usize) -> Vec<(&'static str, Source)> {
        DesCrypt.programs(device, length)
    }
}
