//! The order in which an audit guesses, when it knows nothing of an account.
//!
//! The list behind it has a licence of its own: see `data/common-passwords`.

use crate::grammar::Grammar;
use crate::indexed;
use crate::model::{self, HEAD, Learning, Model};
use crate::{
    Candidates, Chain, Chunk, Cursor, Error, Fingerprint, Mask, MaskOptions, Policy, Size,
    vocabulary,
};
use foldhash::HashMap;
use saltmine_core::Words;
use std::sync::{Arc, LazyLock, Once, OnceLock};

const COMPRESSED: &[u8] = include_bytes!("../data/common-passwords/ranked.txt.zst");
/// Where the model gives way to some masks, which are then likelier, and their sets and lengths.
const MASKS: [(u64, &[(&str, usize)]); 5] = [
    (100_000_000, &[("?a", 1), ("?a", 2), ("?a", 3), ("?l", 5), ("?a", 4)]),
    (2_000_000_000, &[("?l", 6), ("?d", 9), ("?1", 6)]),
    (50_000_000_000, &[("?a", 5), ("?l", 7), ("?d", 10), ("?2", 6)]),
    (1_000_000_000_000, &[("?1", 7), ("?l", 8), ("?a", 6)]),
    (MODEL_GUESSES, &[("?1", 8), ("?2", 7), ("?a", 7), ("?a", 8)]),
];
const MODEL_GUESSES: u64 = 10_000_000_000_000;

/// Why a password of the list is weak.
pub const LISTED: &str = "a common password";
/// Why a password that the model spells is weak.
pub const PATTERN: &str = "a pattern: a common word, changed in a common way";
const SHORT: &str = "so short that every combination was tried";

static LIST: LazyLock<Words> = LazyLock::new(|| {
    let text = zstd::decode_all(COMPRESSED).expect("the built-in list is sound");
    let mut start = 0;
    let line = |end: usize| &text[std::mem::replace(&mut start, end + 1)..end];
    let count = memchr::memchr_iter(b'\n', &text).count();
    let mut words = Words::with_capacity(count, text.len() - count);
    memchr::memchr_iter(b'\n', &text).map(line).for_each(|word| words.push(word));
    words
});
static HEAD_RANKS: LazyLock<HashMap<&[u8], u32>> =
    LazyLock::new(|| LIST.iter().take(HEAD).zip(0..).collect());
/// Kept only once a policy has asked for it, since the plain order has copies of most tables.
static WHOLE_MODEL: OnceLock<Model> = OnceLock::new();
static AFTER_HEAD: LazyLock<Grammar> = LazyLock::new(|| {
    let after_head = |model: &Model| model.after_head(fingerprint());
    let grammar = WHOLE_MODEL.get().map_or_else(|| after_head(&trained()), after_head);
    saltmine_system::process::return_free_memory();
    grammar
});

fn trained() -> Model {
    Model::new(&LIST, Learning::Widely)
}

fn fingerprint() -> Fingerprint {
    static OF_LIST: LazyLock<Fingerprint> = LazyLock::new(|| Fingerprint::of(COMPRESSED));
    OF_LIST.and(model::VERSION).and_number(vocabulary::fingerprint().0)
}

/// The empty password, the 30,000 most common ones, and the model's guesses with ever longer masks
/// among them. The model comes to some guesses twice, which [`Distinct`](crate::Distinct) mends.
pub fn order() -> Chain {
    let options = MaskOptions {
        custom_sets: [Some(b"?l?d".into()), Some(b"?l?u?d".into()), None, None],
        ..MaskOptions::default()
    };
    let (mut chain, mut start) = (Chain::default(), 0);
    for (end, masks) in [(0, &[("", 0)][..])].into_iter().chain(MASKS) {
        chain.push(Arc::new(BuiltIn), std::mem::replace(&mut start, end)..end, None);
        for (set, length) in masks {
            let mask = Mask::new(set.repeat(*length).as_bytes(), &options).expect("a sound mask");
            chain.push(Arc::new(mask), 0..u64::MAX, Some(SHORT));
        }
    }
    chain
}

/// Those guesses of the list and the model that `policy` allows.
pub fn order_under(policy: Policy) -> Chain {
    Chain::of(Arc::new(WHOLE_MODEL.get_or_init(trained).under(policy, fingerprint())), None)
}

/// The place of `password` among the 30,000 most common, counted from 0.
pub fn rank(password: &[u8]) -> Option<u64> {
    HEAD_RANKS.get(password).map(|&rank| rank.into())
}

/// The million words of the built-in list.
pub fn list() -> impl Iterator<Item = &'static [u8]> {
    LIST.iter()
}

/// Has another thread train the model of [`order`], for a caller that will need it.
pub fn begin_training() {
    static TRAINING: Once = Once::new();
    TRAINING.call_once(|| _ = std::thread::spawn(|| LazyLock::force(&AFTER_HEAD)));
}

/// The model of the built-in list. It is trained only once a run nears the end of the list's head.
struct BuiltIn;

struct BuiltInCursor(u64);

impl Cursor for BuiltInCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let end = self.0.saturating_add(most as u64);
        if end > HEAD as u64 / 4 {
            begin_training();
        }
        let chunk = match self.0.checked_sub(HEAD as u64) {
            Some(position) => AFTER_HEAD.chunk(position, most).map(|chunk| chunk.moved_to(self.0)),
            None => indexed::spell_chunk(&*LIST, self.0..end.min(HEAD as u64)),
        };
        Ok(chunk.inspect(|chunk| self.0 = chunk.positions.end))
    }
}

impl Candidates for BuiltIn {
    fn size(&self) -> Size {
        Size::Exact(MODEL_GUESSES as f64)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(BuiltInCursor(position)))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(fingerprint())
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        position
            .checked_sub(HEAD as u64)
            .map_or(Some(LISTED), |position| AFTER_HEAD.reason(position))
    }

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        rank(guess).or_else(|| AFTER_HEAD.position_of(guess)?.checked_add(HEAD as u64))
    }
}
