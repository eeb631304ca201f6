//! What scrypt and yescrypt share: PBKDF2 spreads the password over some lanes, SMix mixes each
//! through an array of blocks, and PBKDF2 gathers them into a key. A device computes that much,
//! which is called a body here; the few hashes around it are the host's.

mod cpu;
mod gpu;
mod mixers;
mod programs;
mod salsa_core;
mod schedule;
mod shape;

use hmac::{Hmac, KeyInit, Mac};
use saltmine_core::kdf::smix::{BOX_BYTES, Flavour, KEY_BYTES, Parameters, Smix};
use saltmine_core::{Pair, Setting};
use saltmine_devices::gpu::{Gpu, Info, Source};
use saltmine_devices::{Cpu, Result};
use saltmine_search::gpu::tuned;
use saltmine_search::{FastPath, Searcher};
use sha2::{Digest, Sha256};
use std::sync::Arc;

/// The kernels of a `family`.
pub fn fast_path(family: Smix) -> Box<dyn FastPath> {
    Box::new(Mixing(family))
}

struct Mixing(Smix);

impl FastPath for Mixing {
    fn on_cpu(&self, cpu: &Cpu) -> Box<dyn Searcher> {
        cpu::searcher(self.0.parameters, cpu)
    }

    fn on_gpu(&self, gpu: &Arc<Gpu>) -> Result<Box<dyn Searcher>> {
        tuned::<gpu::BodyKernels>(self.0.into(), gpu)
    }

    fn variants(&self, device: &Info) -> Vec<Source> {
        saltmine_search::gpu::variants::<gpu::BodyKernels>(self.0.into(), device)
    }

    fn programs(&self, device: &Info, _: usize) -> Vec<(&'static str, Source)> {
        programs::examples(self.0, device)
    }
}

fn parameters(setting: &Setting) -> Parameters {
    Smix::of(setting.kdf).parameters
}

/// The costs that are customary in a `family`, which take 16 MiB.
fn usual(family: Smix) -> Parameters {
    let (log_n, r) = if family.parameters.has_boxes() { (12, 32) } else { (14, 8) };
    Parameters { log_n, r, ..family.parameters }
}

/// What a body gives.
type Key = [u8; KEY_BYTES];

/// What a body takes.
struct Input<'a> {
    password: Vec<u8>,
    salt: &'a [u8],
}

fn hmac(key: &[u8], message: &[u8]) -> Key {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key");
    mac.chain_update(message).finalize().into_bytes().into()
}

/// A wave's digests, as far as a body's key reaches.
fn digests_of(
    wave: &[Pair<'_>],
    body: impl Fn(Parameters, &[Input<'_>]) -> Result<Vec<Key>>,
) -> Result<Vec<u8>> {
    let parameters = parameters(wave[0].setting());
    let is_plain = parameters.flavour == Flavour::Scrypt;
    let run = |parameters: Parameters, label: &[u8], passwords: Vec<Vec<u8>>| {
        let inputs: Vec<Input<'_>> = (passwords.into_iter().zip(wave))
            .map(|(password, pair)| Input {
                password: if is_plain { password } else { hmac(label, &password).into() },
                salt: &pair.setting().salt,
            })
            .collect();
        body(parameters, &inputs)
    };

    let mut passwords: Vec<Vec<u8>> = wave.iter().map(|pair| pair.password().collect()).collect();
    if let Some(prehash) = parameters.prehash() {
        passwords =
            run(prehash, b"yescrypt-prehash", passwords)?.into_iter().map(Vec::from).collect();
    }
    let finish = |(key, pair): (Key, &Pair<'_>)| {
        let key = if is_plain { key } else { Sha256::digest(hmac(&key, b"Client Key")).into() };
        let Setting { kdf, salt, .. } = pair.setting();
        Smix::of(*kdf).finish(&Vec::from_iter(pair.password()), salt, &key)
    };
    Ok(run(parameters, b"yescrypt", passwords)?.into_iter().zip(wave).flat_map(finish).collect())
}
