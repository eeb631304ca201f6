//! Every guess comes exactly once, at its position, however the chunks are cut.

mod common;
mod distinct;
mod like;
mod limits;
mod masks;
mod peer;
mod people;
mod products;
mod shards;
mod wordlists;

use fastrand::Rng;
use saltmine_candidates::{Candidates, Wordlist, WordlistOptions};
use tempfile::NamedTempFile;

type Spelled = Vec<Option<Vec<u8>>>;

/// The guesses at up to `most` positions from `first` on, and `None` where there is none.
fn stretch(candidates: &dyn Candidates, first: u64, most: usize, largest_chunk: usize) -> Spelled {
    let (mut cursor, mut rng) = (candidates.cursor(first).unwrap(), Rng::with_seed(1));
    let mut all = Vec::new();
    while all.len() < most
        && let Some(chunk) =
            cursor.next(rng.usize(1..=largest_chunk).min(most - all.len())).unwrap()
    {
        assert_eq!(chunk.positions.start, first + all.len() as u64);
        all.resize((chunk.positions.end - first) as usize, None);
        for guess in 0..chunk.guesses.count() {
            let slot = &mut all[(chunk.position(guess) - first) as usize];
            assert_eq!(slot.replace(chunk.guesses.get(guess)), None);
        }
    }
    all
}

/// All the guesses. Slices that start anywhere, as a resumed run's do, must give the same.
fn spell_out(candidates: &dyn Candidates, largest_chunk: usize) -> Spelled {
    let all = stretch(candidates, 0, usize::MAX, largest_chunk);
    let (mut sliced, mut rng) = (Vec::new(), Rng::with_seed(2));
    while sliced.len() < all.len() {
        let most = rng.usize(1..=all.len().div_ceil(3));
        sliced.extend(stretch(candidates, sliced.len() as u64, most, largest_chunk));
    }
    assert!(sliced == all);
    all
}

fn some<W: AsRef<[u8]>>(words: impl IntoIterator<Item = W>) -> Spelled {
    words.into_iter().map(|word| Some(word.as_ref().to_vec())).collect()
}

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn list(file: &NamedTempFile) -> Wordlist {
    Wordlist::open(&[file], WordlistOptions::default()).unwrap()
}
