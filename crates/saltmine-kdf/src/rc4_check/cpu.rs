//! The checks on a core: a wave goes through each hash on SIMD lanes, and through RC4 by turns.

use super::function;
use crate::message;
use crate::rehash::Round;
use crate::rehash::cpu::Rounds;
use saltmine_core::cipher::{rc4, xor};
use saltmine_core::kdf::rc4_check::{BYTES, Document, Rc4Check, pdf_padded};
use saltmine_core::{Pair, characters};
use saltmine_devices::{Cpu, Result, Stop};
use saltmine_digests::{Many, Md5};
use saltmine_search::{Searcher, on_cpu_by_digests};
use std::array::from_fn;
use std::marker::PhantomData;

const INTERLEAVE: usize = 4;
/// What a filter compares.
const CHECKED_BYTES: usize = 8;

pub fn searcher(work: Rc4Check, cpu: &Cpu) -> Box<dyn Searcher> {
    let hash = message::on_cpu(function(work), cpu);
    on_cpu_by_digests(
        hash.simd,
        move |_| hash.width,
        move |pairs, stop| {
            let wave = Wave { work, hash, pairs, stop };
            match work.document {
                Document::Pdf { repeats, is_owners } => wave.pdf(repeats, is_owners),
                _ => stop.check().map(|()| wave.office()),
            }
        },
    )
}

struct Wave<'a> {
    work: Rc4Check,
    hash: Many,
    pairs: &'a [Pair<'a>],
    stop: &'a Stop,
}

impl Wave<'_> {
    fn salt(&self, lane: usize) -> &[u8] {
        &self.pairs[lane].setting().salt
    }

    /// One lane's share of `all`.
    fn own<'a>(&self, all: &'a [u8], lane: usize) -> &'a [u8] {
        let each = all.len() / self.pairs.len();
        &all[each * lane..][..each]
    }

    /// The first so many `bytes` of the XOR of each lane's streams, over so many `passes`.
    fn streams(&self, digests: &[u8], passes: u8, bytes: usize) -> Vec<u8> {
        let (mut streams, last) = (Vec::new(), self.pairs.len() - 1);
        for first in (0..=last).step_by(INTERLEAVE) {
            let (mut keys, mut texts) = ([[0; 16]; INTERLEAVE], [[0; 32]; INTERLEAVE]);
            for pass in 0..passes {
                for (lane, key) in (first..).zip(&mut keys) {
                    let digest = &self.own(digests, lane.min(last))[..self.work.key_bytes.into()];
                    key.iter_mut().zip(digest).for_each(|(key, byte)| *key = byte ^ pass);
                }
                let keys = from_fn(|i| &keys[i][..self.work.padded_key_bytes()]);
                rc4::apply::<INTERLEAVE>(keys, texts.each_mut().map(|text| &mut text[..bytes]));
            }
            texts
                .iter()
                .take(last + 1 - first)
                .for_each(|text| streams.extend_from_slice(&text[..bytes]));
        }
        streams
    }

    fn pdf(&self, repeats: bool, is_owners: bool) -> Result<Vec<u8>> {
        let (count, stop) = (self.pairs.len(), self.stop);
        let round =
            Round { digest_bytes: 16, kept_bytes: self.work.key_bytes.into(), is_counted: false };
        // Encrypts the salt's bytes at some places.
        let encrypted = |firsts: &[u8], places: std::ops::Range<usize>| -> Result<Vec<u8>> {
            stop.check()?;
            let rounds = Rounds::<Md5> {
                firsts,
                round,
                count: 50 * u32::from(repeats),
                stop,
                hash: PhantomData,
            };
            let mut all = self.streams(
                &self.hash.simd.run(rounds)?,
                if repeats { 20 } else { 1 },
                places.len(),
            );
            all.chunks_mut(places.len())
                .enumerate()
                .for_each(|(lane, own)| xor(own, &self.salt(lane)[places.clone()]));
            Ok(all)
        };
        let mut padded = Vec::with_capacity(32 * count);
        self.pairs.iter().for_each(|pair| padded.extend(pdf_padded(&pair.parts.concat())));
        if is_owners {
            let firsts =
                self.hash.digests(count, &|lane, message| message.extend(self.own(&padded, lane)));
            padded = encrypted(&firsts, BYTES..BYTES + 32)?;
        }
        let firsts = self.hash.digests(count, &|lane, message| {
            message.extend(self.own(&padded, lane));
            message.extend(&self.salt(lane)[BYTES..]);
        });
        encrypted(&firsts, 0..CHECKED_BYTES)
    }

    fn office(&self) -> Vec<u8> {
        let (count, is_md5) = (self.pairs.len(), self.work.document == Document::OfficeMd5);
        let mut digests = self.hash.digests(count, &|lane, message| {
            message.extend(if is_md5 { &[] } else { &self.salt(lane)[..BYTES] });
            characters(&self.pairs[lane].parts.concat())
                .encode_utf16()
                .for_each(|unit| message.extend(unit.to_le_bytes()));
        });
        if is_md5 {
            digests = self.hash.digests(count, &|lane, message| {
                message
                    .extend(self.own(&digests, lane)[..5].iter().chain(&self.salt(lane)[..BYTES]));
                (0..4).for_each(|_| message.extend_from_within(..));
            });
        }
        let keys = self.hash.digests(count, &|lane, message| {
            message.extend(&self.own(&digests, lane)[..if is_md5 { 5 } else { 20 }]);
            message.extend([0; 4]);
        });
        let streams = self.streams(&keys, 1, BYTES + CHECKED_BYTES);
        let mut checks = self.hash.digests(count, &|lane, message| {
            message.extend(&self.salt(lane)[BYTES..]);
            xor(message, self.own(&streams, lane));
        });
        let own = checks.chunks_mut(keys.len() / count).enumerate();
        own.for_each(|(lane, check)| xor(check, &self.own(&streams, lane)[BYTES..]));
        checks
    }
}
