//! OpenSSH's bcrypt_pbkdf. A device does each link's bcrypt, and the host the SHA-512 between links.

mod cpu;
mod gpu;

use saltmine_core::Pair;
use saltmine_core::cipher::xor;
use saltmine_core::kdf::bcrypt_pbkdf::{BcryptPbkdf, TEXT};
use saltmine_devices::Result;
use saltmine_search::FastPath;
use saltmine_search::gpu::tuned_path;
use sha2::{Digest, Sha512};

/// The kernels of a `family`.
pub fn fast_path(family: BcryptPbkdf) -> Box<dyn FastPath> {
    tuned_path::<gpu::LinkKernel>(family, "link", |_, cpu| cpu::searcher(cpu))
}

/// The digests of a password and of a salt.
type Link = [[u32; 16]; 2];

fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|i| u32::from_be_bytes(bytes.as_chunks().0[i]))
}

fn text() -> [u32; 8] {
    words(TEXT)
}

/// The keys of a `wave`, given what each of some links `encrypts` the text to.
fn digests(
    wave: &[Pair<'_>],
    encrypts: impl Fn(&[Link]) -> Result<Vec<[u32; 8]>>,
) -> Result<Vec<u8>> {
    let work = BcryptPbkdf::of(wave[0].setting().kdf);
    let chains = wave.iter().flat_map(|pair| (0..work.chains()).map(move |chain| (pair, chain)));
    let first = |(pair, chain): (&Pair<'_>, usize)| {
        [pair.parts.concat(), BcryptPbkdf::first_salt(&pair.setting().salt, chain)]
            .map(|bytes| words(&Sha512::digest(bytes)))
    };
    let mut links: Vec<Link> = chains.map(first).collect();
    let mut sums = vec![[0; 32]; links.len()];
    for _ in 0..work.rounds {
        let results = encrypts(&links)?;
        for ((link, sum), result) in links.iter_mut().zip(&mut sums).zip(results) {
            let result = result.map(u32::to_le_bytes);
            xor(sum, result.as_flattened());
            link[1] = words(&Sha512::digest(result.as_flattened()));
        }
    }
    Ok(sums.chunks(work.chains()).flat_map(|sums| work.key(sums)).collect())
}
