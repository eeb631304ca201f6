//! The hash of PDF's revision 6. `pdf6.h` is the kernel. Each round picks its own function and length,
//! so a core runs the reference, with its instructions for AES and SHA.

#![expect(unsafe_code)]

use crate::aes::{bytes_of, push_words, with_aes};
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::pdf6::{LEAST_ROUNDS, PASSWORD_BYTES, Pdf6, SALT_BYTES};
use saltmine_core::{Kdf, Pair};
use saltmine_devices::gpu::{Info, Source, Tuning};
use saltmine_devices::{Result, Stop};
use saltmine_digests::{BlockHash, SHORTER_IV, Sha256, Sha512, traced_compression};
use saltmine_search::gpu::{Stepped, SteppedKernel, Stepper, tuned_path};
use saltmine_search::{ByReference, Cores, FastPath};

/// As `pdf6.h` lays them out.
const STATE_WORDS: usize = 64;

/// The kernels.
pub fn fast_path() -> Box<dyn FastPath> {
    tuned_path::<SteppedKernel<OnGpu>>(Pdf6, "loop", |_, cpu| ByReference.on_cpu(cpu))
}

struct OnGpu;

impl Stepped for OnGpu {
    fn program(_: Kdf, device: &Info) -> Source {
        let firsts = Sha256::IV
            .iter()
            .copied()
            .map(u64::from)
            .chain(SHORTER_IV)
            .chain(Sha512::IV.iter().copied());
        with_aes(Source::default(), device, &Tuning::default(), false)
            .define("LEAST_ROUNDS", LEAST_ROUNDS)
            .define(
                "FIRST_STATES",
                Vec::from_iter(firsts.map(|word| format!("{word:#x}UL"))).join(", "),
            )
            .code(&traced_compression::<Sha256>("compress_narrow", Sha256::compress))
            .code(&traced_compression::<Sha512>("compress_wide", Sha512::compress))
            .code(include_str!("pdf6.h"))
    }

    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let states = Cores::All.gather(wave.len(), &|lane, words| {
            let password = Vec::from_iter(wave[lane].password().take(PASSWORD_BYTES));
            let salt = &wave[lane].setting().salt[..];
            push_words(words, &Function::Sha256.digest(&[&password, salt].concat()), 16);
            words
                .extend([32, password.len(), salt.len() - SALT_BYTES, 0].map(|bytes| bytes as u32));
            push_words(words, &password, 32);
            push_words(words, &salt[SALT_BYTES..], 12);
        });
        let work = (wave.len(), 48 + wave[wave.len() - 1].length().min(PASSWORD_BYTES));
        // SAFETY: the kernel reads those words, whose lengths are within their room, and no constant.
        let states = &unsafe { stepper.run((&states, &[0]), work, &[LEAST_ROUNDS], stop) }?[0];
        Ok(states.chunks(STATE_WORDS).flat_map(|state| bytes_of(&state[..8])).collect())
    }
}
