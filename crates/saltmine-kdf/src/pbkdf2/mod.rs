//! PBKDF2-HMAC. A search computes only one block of the derived key.

mod cpu;
mod gpu;

use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::pbkdf2::{Output, Pbkdf2};
use saltmine_core::{Pair, Setting};
use saltmine_devices::Result;
use saltmine_digests::{BlockHash, Ripemd160, Sha1, Sha256, Sha512};
use saltmine_search::gpu::tuned_path;
use saltmine_search::{ByReference, FastPath};

/// The kernels of a `family`.
pub fn fast_path(family: Pbkdf2) -> Box<dyn FastPath> {
    fn by<H: BlockHash>(family: Pbkdf2) -> Box<dyn FastPath> {
        tuned_path::<gpu::SplitKernels<H>>(family, "split", |_, cpu| cpu::searcher::<H>(cpu))
    }
    match family.function {
        Function::Sha1 => by::<Sha1>(family),
        Function::Sha256 => by::<Sha256>(family),
        Function::Sha512 => by::<Sha512>(family),
        Function::Ripemd160 => by::<Ripemd160>(family),
        _ => Box::new(ByReference),
    }
}

fn iterations(setting: &Setting) -> u32 {
    Pbkdf2::of(setting.kdf).rounds
}

/// The whole keys of a `wave`, given the `blocks` that some work of one block gives for its pairs.
fn whole_keys(wave: &[Pair<'_>], blocks: impl Fn(Pbkdf2) -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let work = Pbkdf2::of(wave[0].setting().kdf);
    let Output::Bytes { start: 0, length } = work.output else {
        panic!("{work:?} is no file's key")
    };
    let (length, each) = (usize::from(length), work.function.bytes());
    let mut keys = vec![0; wave.len() * length];
    for start in (0..length).step_by(each) {
        let output = Output::Bytes { start: start as u16, length: 8 };
        let kept = each.min(length - start);
        for (key, block) in
            keys.chunks_mut(length).zip(blocks(Pbkdf2 { output, ..work })?.chunks(each))
        {
            key[start..start + kept].copy_from_slice(&block[..kept]);
        }
    }
    Ok(keys)
}
