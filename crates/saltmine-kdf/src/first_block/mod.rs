//! The first block of a key under a quickly hashed password. `first_block.h` is the kernel.

#![expect(unsafe_code)]

mod des;

use crate::aes::with_aes;
use crate::message;
use saltmine_core::cipher::Cipher;
use saltmine_core::kdf::first_block::{FirstBlock, Writer};
use saltmine_core::{Kdf, Pair, Setting, Words};
use saltmine_devices::gpu::{Info, Knob, Source, Tuning};
use saltmine_devices::{Cpu, Stop};
use saltmine_search::gpu::{COPIES, WalkKernel, Walked, tuned_path};
use saltmine_search::{FastPath, Searcher, on_cpu_in_waves};

/// So many vectors of guesses repay a wave's buffers.
const VECTORS: usize = 8;

/// The kernels of a `family`.
pub fn fast_path(family: FirstBlock) -> Box<dyn FastPath> {
    tuned_path::<WalkKernel<OnGpu>>(family, "check", on_cpu)
}

fn on_cpu(family: Kdf, cpu: &Cpu) -> Box<dyn Searcher> {
    let work = FirstBlock::of(family);
    let (hash, each) = (message::on_cpu(work.function(), cpu), work.function().bytes());
    let keys_of = move |wave: &[Pair<'_>], stop: &Stop| {
        let (mut passwords, mut word) = (Words::default(), Vec::new());
        for pair in wave {
            word.clear();
            pair.parts.iter().for_each(|part| word.extend_from_slice(part));
            passwords.push(&word);
        }
        let inputs = |lane: usize| (passwords.get(lane), &wave[lane].setting().salt[..]);
        let firsts = hash
            .digests(wave.len(), &|lane, message| work.next_message(inputs(lane), &[], message));
        let first = |lane: usize| &firsts[each * lane..][..each];
        let more = if usize::from(work.key_bytes) > each { wave.len() } else { 0 };
        let seconds = hash
            .digests(more, &|lane, message| work.next_message(inputs(lane), first(lane), message));
        let digest = |lane: usize| {
            word.clear();
            word.extend_from_slice(first(lane));
            word.extend_from_slice(seconds.get(each * lane..each * (lane + 1)).unwrap_or_default());
            work.digest(&word[..work.key_bytes.into()], inputs(lane).1)
        };
        stop.check().map(|()| (0..wave.len()).map(digest).collect())
    };
    on_cpu_in_waves(hash.simd, move |_| VECTORS * hash.width, keys_of)
}

struct OnGpu;

// SAFETY: the kernel has room for any password, and reads the 64 bytes of a sound salt.
unsafe impl Walked for OnGpu {
    const KNOBS: &'static [Knob] = &[COPIES];

    fn takes(family: Kdf) -> bool {
        matches!(FirstBlock::of(family).cipher, Cipher::Aes | Cipher::Des)
    }

    fn program(family: Kdf, device: &Info, tuning: &Tuning) -> Source {
        let work = FirstBlock::of(family);
        let source = message::source(work.function())
            .define("KEY_WORDS", work.key_bytes / 4)
            .define("IS_PEM", u8::from(work.writer == Writer::Pem))
            .define("IS_AES", u8::from(work.cipher == Cipher::Aes));
        match work.cipher {
            Cipher::Aes => with_aes(source, device, tuning, true),
            _ => des::with_des(source, device, tuning),
        }
        .code(include_str!("first_block.h"))
    }

    fn longest_walk(_: &Setting) -> usize {
        128
    }
}
