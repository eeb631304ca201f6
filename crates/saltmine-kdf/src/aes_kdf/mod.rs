//! KeePass's AES-KDF. `aes_kdf.h` is the kernel.

#![expect(unsafe_code)]

use crate::aes::{bytes_of, push_words, with_aes};
use saltmine_core::cipher::Cipher;
use saltmine_core::kdf::aes_kdf::AesKdf;
use saltmine_core::kdf::digest::Function::Sha256;
use saltmine_core::{Kdf, Pair};
use saltmine_devices::gpu::{Info, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_search::gpu::{Stepped, SteppedKernel, Stepper, tuned_path};
use saltmine_search::{Cores, FastPath, on_cpu_by_digests};

/// So many guesses keep a core's AES units busy.
const CPU_WIDTH: usize = 32;
const ROUNDS_BETWEEN_CHECKS: u32 = 1 << 14;

/// The kernels of a `family`.
pub fn fast_path(family: AesKdf) -> Box<dyn FastPath> {
    tuned_path::<SteppedKernel<OnGpu>>(family, "loop", |_, _| {
        on_cpu_by_digests("AES", |_| CPU_WIDTH, on_cpu)
    })
}

fn on_cpu(wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
    let (mut order, mut digests) = (Vec::from_iter(0..wave.len()), vec![0; 32 * wave.len()]);
    let salt = |lane: &usize| &wave[*lane].setting().salt;
    order.sort_by_key(salt);
    for lanes in order.chunk_by(|a, b| salt(a) == salt(b)) {
        let cipher = Cipher::Aes.keyed(salt(&lanes[0]));
        let mut blocks = Vec::from_iter(
            lanes.iter().flat_map(|&lane| Sha256.digest(&wave[lane].parts.concat())),
        );
        for round in 0..AesKdf::of(wave[0].setting().kdf).rounds {
            if round % ROUNDS_BETWEEN_CHECKS == 0 {
                stop.check()?;
            }
            cipher.encrypt(&mut blocks);
        }
        for (lane, own) in lanes.iter().zip(blocks.chunks(32)) {
            digests[32 * lane..][..32].copy_from_slice(&Sha256.digest(own));
        }
    }
    Ok(digests)
}

struct OnGpu;

impl Stepped for OnGpu {
    fn program(_: Kdf, device: &Info) -> Source {
        with_aes(Source::default(), device, &Tuning::default(), false)
            .code(include_str!("aes_kdf.h"))
    }

    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let states = Cores::All.gather(wave.len(), &|lane, words| {
            push_words(words, &Sha256.digest(&wave[lane].parts.concat()), 8);
            push_words(words, &wave[lane].setting().salt, 8);
        });
        let rounds = AesKdf::of(wave[0].setting().kdf).rounds as usize;
        // SAFETY: the kernel reads 16 words a lane, and no constant.
        let states = &unsafe { stepper.run((&states, &[0]), (wave.len(), 1), &[rounds], stop) }?[0];
        Ok(Cores::All.gather(wave.len(), &|lane, digests| {
            digests.extend(Sha256.digest(&Vec::from_iter(bytes_of(&states[16 * lane..][..8]))));
        }))
    }
}
