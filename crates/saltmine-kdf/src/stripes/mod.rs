//! The merge of a LUKS key slot. `stripes.h` is the kernel, for AES. It is a small part of a guess,
//! so a core runs the reference.

#![expect(unsafe_code)]

use crate::aes::{bytes_of, push_words, with_aes};
use saltmine_core::cipher::Cipher;
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::stripes::{Mode, SECTOR, Stripes};
use saltmine_core::{Kdf, Pair};
use saltmine_devices::gpu::{Info, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, Ripemd160, Sha1, Sha256, Sha512};
use saltmine_lanes::Style;
use saltmine_search::gpu::{Stepped, SteppedKernel, Stepper, tuned_path};
use saltmine_search::{ByReference, Cores, FastPath};
use std::collections::BTreeMap;

/// As `stripes.h` lays them out.
const STATE_WORDS: usize = 34;

/// The kernels of a `family`.
pub fn fast_path(family: Stripes) -> Box<dyn FastPath> {
    tuned_path::<SteppedKernel<OnGpu>>(family, "loop", |_, cpu| ByReference.on_cpu(cpu))
}

fn tracer(function: Function) -> Option<fn(Source, Style) -> Source> {
    Some(match function {
        Function::Sha1 => Sha1::traced,
        Function::Sha256 => Sha256::traced,
        Function::Sha512 => Sha512::traced,
        Function::Ripemd160 => Ripemd160::traced,
        _ => return None,
    })
}

struct OnGpu;

impl Stepped for OnGpu {
    fn takes(family: Kdf) -> bool {
        let Stripes { disk, function, bytes, .. } = Stripes::of(family);
        disk.cipher == Cipher::Aes
            && disk.mode != Mode::Ecb
            && bytes.is_power_of_two()
            && tracer(function).is_some()
    }

    fn program(family: Kdf, device: &Info) -> Source {
        let Stripes { disk, function, bytes, .. } = Stripes::of(family);
        let [first, second] = disk.keys(&[]).map(|key| key.len() / 4);
        let hashing =
            tracer(function).expect("one that it takes")(Source::default(), Style::default());
        with_aes(hashing, device, &Tuning::default(), true)
            .define("KEY_WORDS", first)
            .define("IV_KEY_WORDS", second)
            .define("IS_XTS", u8::from(disk.mode == Mode::Xts))
            .define("STRIPE_WORDS", bytes / 4)
            .code(include_str!("stripes.h"))
    }

    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let (work, mut slots, mut offsets) =
            (Stripes::of(wave[0].setting().kdf), Vec::new(), BTreeMap::new());
        let address = |pair: &Pair<'_>| pair.setting().salt.as_ptr().addr();
        for pair in wave {
            offsets.entry(address(pair)).or_insert_with(|| {
                push_words(&mut slots, &pair.setting().salt, work.slot_bytes() / 4);
                u32::try_from(slots.len() - work.slot_bytes() / 4).expect("slots of under 16 GiB")
            });
        }
        let states = Cores::All.gather(wave.len(), &|lane, words| {
            words.extend([0; 16]);
            work.disk
                .keys(&wave[lane].parts.concat())
                .iter()
                .for_each(|key| push_words(words, key, 8));
            words.extend([offsets[&address(&wave[lane])], work.count]);
        });
        // SAFETY: the kernel reads those words, and a sector of its own slot in each step.
        let states = &unsafe {
            stepper.run((&states, &slots), (wave.len(), 1), &[work.slot_bytes() / SECTOR], stop)
        }?[0];
        Ok(states
            .chunks(STATE_WORDS)
            .flat_map(|state| bytes_of(state).take(work.bytes.into()))
            .collect())
    }
}
