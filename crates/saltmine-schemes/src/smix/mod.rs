//! What scrypt and yescrypt share: PBKDF2 spreads the password over some lanes, SMix mixes each
//! through an array of blocks, and PBKDF2 gathers them into a key. A device computes that much,
//! which is called a body here; the few hashes around it are the host's.

mod cpu;
mod gpu;
mod mixers;
mod parameters;
mod programs;
mod schedule;

pub use cpu::on_cpu;
pub use gpu::on_gpu;
pub use parameters::{Flavour, Parameters};
pub use programs::programs;

use crate::search::{Pair, key_of};
use crate::{Scheme, Setting};
use hmac::{Hmac, KeyInit, Mac};
use saltmine_devices::Result;
use sha2::{Digest, Sha256};

/// What a body gives.
pub type Key = [u8; 32];

/// A scheme whose settings are [`Parameters`].
pub trait Smix: Scheme {
    /// The flavour that its kernels are tuned for.
    fn usual_flavour(&self) -> Flavour;

    /// The start of the digest, from the first 32 bytes that scrypt or yescrypt gives.
    fn finish(&self, password: &[u8], setting: &Setting, key: Key) -> Vec<u8>;
}

/// What a body takes.
struct Input<'a> {
    password: Vec<u8>,
    salt: &'a [u8],
}

fn hmac(key: &[u8], message: &[u8]) -> Key {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes any key");
    mac.chain_update(message).finalize().into_bytes().into()
}

/// The keys of a wave's digests.
fn keys_of(
    scheme: &dyn Smix,
    wave: &[Pair<'_>],
    body: impl Fn(Parameters, &[Input<'_>]) -> Result<Vec<Key>>,
) -> Result<Vec<u64>> {
    let parameters = Parameters::of(wave[0].setting());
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
        key_of(&scheme.finish(&pair.password().collect::<Vec<u8>>(), pair.setting(), key))
    };
    Ok(run(parameters, b"yescrypt", passwords)?.into_iter().zip(wave).map(finish).collect())
}

/// `length` bytes of scrypt or yescrypt, by RustCrypto.
pub fn reference(password: &[u8], setting: &Setting, length: usize) -> Vec<u8> {
    let Parameters { flavour, log_n, r, p, t } = Parameters::of(setting);
    let mode = match flavour {
        Flavour::Scrypt => yescrypt::Mode::Classic,
        Flavour::WriteOnce => yescrypt::Mode::Worm,
        Flavour::ReadWrite => yescrypt::Mode::Rw,
    };
    let mut digest = vec![0; length];
    yescrypt::Params::new_with_all_params(mode, 1 << log_n, r, p, t, 0)
        .and_then(|params| yescrypt::yescrypt(password, &setting.salt, &params, &mut digest))
        .expect("parameters that were checked when read");
    digest
}
