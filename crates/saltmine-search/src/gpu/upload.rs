//! A batch on a GPU. `batch.h` is the other side of every structure here.

use bytemuck::{Pod, Zeroable};
use saltmine_core::{Batch, Hit, Kdf, MAX_PASSWORD, Span};
use saltmine_devices::Result;
use saltmine_devices::gpu::{Argument, Buffer, Gpu, Source};
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Hits that fit before a rerun is needed, besides one for each target.
const FIRST_CAPACITY: usize = 4096;
/// The most room that is made for targets' hits before any is seen.
const MOST_FIRST_CAPACITY: usize = 1 << 20;
/// Fewer bytes are quicker to copy than to look up.
const LEAST_SHARED: usize = 128;

/// The start of every program that searches batches.
pub fn batch_source() -> Source {
    Source::default().define("MAX_PASSWORD", MAX_PASSWORD).code(include_str!("batch.h"))
}

/// Offsets count bytes from the start of the header.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    runs: u32,
    run_count: u32,
    salts: u32,
    paired: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Run {
    first_guess: u32,
    first_combination: u32,
    heads: u32,
    head_length: u32,
    tails: u32,
    tail_length: u32,
    tail_count: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Salt {
    rounds: u32,
    detail: u32,
    bytes: u32,
    length: u32,
    keys: u32,
    key_count: u32,
    bitmap: u32,
    bitmap_words: u32,
    automaton: u32,
}

/// The hashes of one launch: `count` of a span's pairs, from `first` on.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Lanes {
    first_salt: u32,
    salt_count: u32,
    first_guess: u32,
    first: u32,
    /// How many there are.
    pub count: u32,
}

impl Lanes {
    /// `count` lanes that belong to no batch, for timing a kernel that reads only its state.
    pub fn blank(count: usize) -> Self {
        Self { count: count as u32, ..Self::zeroed() }
    }
}

/// What the device is to hold. Large parts of the batch are borrowed, not copied.
#[derive(Default)]
struct Image<'a> {
    pieces: Vec<Cow<'a, [u8]>>,
    bytes: usize,
    /// The offsets of what was borrowed, by its address and size.
    shared: HashMap<(*const u8, usize), u32>,
}

impl<'a> Image<'a> {
    /// Appends a copy of `values`, aligned for any type, and returns its offset.
    fn add<T: Pod>(&mut self, values: &[T]) -> u32 {
        let offset = self.bytes.next_multiple_of(8);
        if !matches!(self.pieces.last(), Some(Cow::Owned(_))) {
            self.pieces.push(Cow::Owned(Vec::new()));
        }
        let piece = self.pieces.last_mut().expect("there is one now").to_mut();
        piece.resize(piece.len() + offset - self.bytes, 0);
        piece.extend_from_slice(bytemuck::cast_slice(values));
        self.bytes = offset + size_of_val(values);
        u32::try_from(offset).expect("a batch under 4 GiB")
    }

    /// The same, but only once for a part of the batch. Many runs have the same tails, and a
    /// paired batch has a salt, with all its targets, again for each guess.
    fn share<T: Pod>(&mut self, values: &'a [T]) -> u32 {
        let key = (values.as_ptr().cast(), size_of_val(values));
        if key.1 < LEAST_SHARED {
            return self.add(values);
        } else if let Some(&offset) = self.shared.get(&key) {
            return offset;
        }
        let offset = self.add::<T>(&[]);
        self.pieces.push(Cow::Borrowed(bytemuck::cast_slice(values)));
        self.bytes += key.1;
        self.shared.insert(key, offset);
        offset
    }
}

/// The length of a loop that is [split](super::split) over launches.
pub(super) fn rounds(kdf: Kdf) -> u32 {
    match kdf {
        Kdf::Crypt(crypt) => crypt.rounds,
        Kdf::Pbkdf2(pbkdf2) => pbkdf2.rounds,
        Kdf::Expression(expression) => expression.steps(),
        Kdf::SunMd5(sun) => sun.rounds,
        _ => 0,
    }
}

/// What else a kernel needs to know of a salt's work.
fn detail(kdf: Kdf) -> u32 {
    match kdf {
        Kdf::Des(des) => des.salt(),
        Kdf::Pbkdf2(pbkdf2) => pbkdf2.place().0,
        Kdf::ZipCrypto(zip) => zip.headers << 8 | zip.content as u32,
        _ => 0,
    }
}

fn pack<'a>(batch: &Batch<'a>) -> Vec<Cow<'a, [u8]>> {
    let mut image = Image::default();
    image.add(&[Header::zeroed()]);
    let runs: Vec<Run> = (batch.guesses.runs(batch.range.clone()))
        .map(|run| {
            let (heads, tails) = (&run.block.heads, &run.block.tails);
            let end = (run.first_combination + run.guesses.len()).div_ceil(tails.count());
            Run {
                first_guess: (run.guesses.start - batch.range.start) as u32,
                first_combination: (run.first_combination % tails.count()) as u32,
                heads: image.share(heads.rows(run.first_combination / tails.count()..end)),
                head_length: heads.width() as u32,
                tails: image.share(tails.rows(0..tails.count())),
                tail_length: tails.width() as u32,
                tail_count: tails.count() as u32,
            }
        })
        .collect();
    let salts: Vec<Salt> = (batch.salts.iter())
        .map(|salt| Salt {
            rounds: rounds(salt.setting.kdf),
            detail: detail(salt.setting.kdf),
            bytes: image.share(&salt.setting.salt),
            length: salt.setting.salt.len() as u32,
            keys: image.share(salt.filter.keys()),
            key_count: salt.filter.keys().len() as u32,
            bitmap: image.share(salt.filter.bitmap().words()),
            bitmap_words: salt.filter.bitmap().words().len() as u32,
            automaton: salt.filter.pattern().map_or(0, |pattern| image.add(pattern.automaton())),
        })
        .collect();
    let header = Header {
        runs: image.add(&runs),
        run_count: runs.len() as u32,
        salts: image.add(&salts),
        paired: batch.paired.into(),
    };
    image.pieces[0].to_mut()[..size_of::<Header>()].copy_from_slice(bytemuck::bytes_of(&header));
    image.pieces
}

/// A batch in device memory.
pub struct Upload {
    gpu: Arc<Gpu>,
    buffer: Buffer,
    first_guess: usize,
    /// The hits that there is room for at first.
    capacity: usize,
}

impl Upload {
    /// Copies `batch` to `gpu`. It must be sound, and spelled out.
    pub fn new(gpu: &Arc<Gpu>, batch: &Batch<'_>) -> Result<Self> {
        batch.assert_sound();
        assert!(batch.hashes() <= Batch::MAX_HASHES);
        let buffer = gpu.buffer_of_pieces(&pack(batch))?;
        let filters = || batch.salts.iter().map(|salt| &salt.filter);
        let targets: usize = filters().map(|filter| filter.keys().len()).sum();
        // Where every guess may be a hit, few usually are.
        let rates = filters().map(|filter| filter.false_rate()).filter(|&rate| rate < 1.0);
        let by_chance = (1.1 * rates.fold(0.0, f64::max) * batch.hashes() as f64) as usize;
        let capacity = (FIRST_CAPACITY + targets).min(MOST_FIRST_CAPACITY) + by_chance;
        Ok(Self { gpu: gpu.clone(), buffer, first_guess: batch.range.start, capacity })
    }

    /// The `GLOBAL const Batch *` argument.
    pub fn argument(&self) -> Argument<'_> {
        Argument::Buffer(&self.buffer)
    }

    /// The `Lanes` argument for some of a span's pairs.
    pub fn lanes(&self, span: &Span, pairs: Range<usize>) -> Lanes {
        Lanes {
            first_salt: span.salts.start as u32,
            salt_count: span.salts.len() as u32,
            first_guess: (span.guesses.start - self.first_guess) as u32,
            first: pairs.start as u32,
            count: pairs.len() as u32,
        }
    }

    /// The hits that `launch` reports into its `GLOBAL Hits *` argument. If they do not fit, it
    /// is run again with room for all.
    pub fn collect(&self, mut launch: impl FnMut(Argument<'_>) -> Result<()>) -> Result<Vec<Hit>> {
        let mut capacity = self.capacity;
        loop {
            let mut buffer = self.gpu.buffer((1 + capacity) * size_of::<[u32; 3]>())?;
            buffer.write(&[0, capacity as u32])?;
            launch(Argument::Buffer(&buffer))?;
            match buffer.read::<u32>(1)?[0] as usize {
                0 => return Ok(Vec::new()),
                count if count > capacity => capacity = count,
                count => {
                    let hit = |&[salt, low, high]: &[u32; 3]| Hit {
                        salt: salt as usize,
                        guess: self.first_guess + ((high as usize) << 32 | low as usize),
                    };
                    let words = buffer.read(2 + 3 * count)?;
                    return Ok(words[2..].as_chunks().0.iter().map(hit).collect());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use saltmine_core::kdf::des::Des;
    use saltmine_core::{Guesses, Salt, Setting};

    #[test]
    fn a_salt_that_a_paired_batch_repeats_is_sent_once() {
        let (salt, guesses) = (
            Salt::new(Setting::new(Des::Lm, b""), &[[7; 16]; 10_000]),
            Guesses::of_words(&["a"; 1000]),
        );
        let batch =
            Batch { salts: &[&salt; 1000], guesses: &guesses, range: 0..1000, paired: true };
        assert!(pack(&batch).concat().len() < 8 * 10_000 + 100 * 1000);
    }
}
