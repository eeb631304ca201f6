//! The order in which an audit guesses, when it knows nothing of an account.
//!
//! The list behind it has a licence of its own: see `data/common-passwords`.

use crate::chunk::Buckets;
use crate::indexed::{self, Indexed};
use crate::model::{self, HEAD, Model};
use crate::{Candidates, Chain, Cursor, Error, Fingerprint, Mask, MaskOptions, Size};
use foldhash::HashMap;
use saltmine_core::Words;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Once};

const COMPRESSED: &[u8] = include_bytes!("../data/common-passwords/ranked.txt.zst");
/// The model's later guesses are less likely than short random strings.
const MODEL_GUESSES: u64 = 3_000_000_000;
const LIKELY_GUESSES: u64 = 100_000_000;

/// Why a password of the list is weak.
pub const LISTED: &str = "a common password";
/// Why a password that the model spells is weak.
pub const PATTERN: &str = "a pattern: a common word, changed in a common way";
const SHORT: &str = "so short that every combination was tried";

static LIST: LazyLock<Words> = LazyLock::new(|| {
    let text = zstd::decode_all(COMPRESSED).expect("the built-in list is sound");
    let mut start = 0;
    let line = |end: usize| &text[std::mem::replace(&mut start, end + 1)..end];
    memchr::memchr_iter(b'\n', &text).map(line).collect()
});
static HEAD_RANKS: LazyLock<HashMap<&[u8], u32>> =
    LazyLock::new(|| LIST.iter().take(HEAD).zip(0..).collect());
static MODEL: LazyLock<Model> = LazyLock::new(|| Model::new(&LIST));

/// The empty password, the 100,000 most common ones, the model's guesses, and ever longer masks.
pub fn order() -> Chain {
    let mut chain = Chain::default();
    let masks = |chain: &mut Chain, masks: &[(&str, usize)]| {
        let options = MaskOptions {
            custom_sets: [Some(b"?l?d".into()), Some(b"?l?u?d".into()), None, None],
            ..MaskOptions::default()
        };
        for (set, length) in masks {
            let mask = Mask::new(set.repeat(*length).as_bytes(), &options).expect("a sound mask");
            chain.push(Arc::new(mask), 0..u64::MAX, Some(SHORT));
        }
    };
    masks(&mut chain, &[("", 0)]);
    chain.push(Arc::new(BuiltIn), 0..LIKELY_GUESSES, None);
    masks(
        &mut chain,
        &[("?a", 1), ("?a", 2), ("?a", 3), ("?l", 5), ("?a", 4), ("?l", 6), ("?d", 9)],
    );
    chain.push(Arc::new(BuiltIn), LIKELY_GUESSES..MODEL_GUESSES, None);
    masks(
        &mut chain,
        &[("?1", 6), ("?a", 5), ("?l", 7), ("?d", 10), ("?2", 6), ("?1", 7), ("?l", 8)],
    );
    masks(&mut chain, &[("?a", 6), ("?1", 8), ("?2", 7), ("?a", 7), ("?a", 8)]);
    chain
}

/// The place of `password` among the 100,000 most common, counted from 0.
pub fn rank(password: &[u8]) -> Option<u64> {
    HEAD_RANKS.get(password).map(|&rank| rank.into())
}

/// The million words of the built-in list.
pub fn list() -> impl Iterator<Item = &'static [u8]> {
    LIST.iter()
}

/// The model of the built-in list. It is trained only once a run nears the end of the list's head.
struct BuiltIn;

impl Indexed for BuiltIn {
    fn count(&self) -> u64 {
        MODEL_GUESSES
    }

    fn spell(&self, positions: Range<u64>, out: &mut Buckets) {
        static TRAINING: Once = Once::new();
        if positions.end > HEAD as u64 {
            return MODEL.spell(positions, out);
        } else if positions.end > HEAD as u64 / 4 {
            TRAINING.call_once(|| _ = std::thread::spawn(|| LazyLock::force(&MODEL)));
        }
        LIST.spell(positions, out);
    }
}

impl Candidates for BuiltIn {
    fn size(&self) -> Size {
        Size::Exact(MODEL_GUESSES as f64)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        indexed::cursor(&Self, position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        static OF_LIST: LazyLock<Fingerprint> = LazyLock::new(|| Fingerprint::of(COMPRESSED));
        Some(OF_LIST.and(model::VERSION))
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        Some(if position < HEAD as u64 { LISTED } else { PATTERN })
    }
}
