//! The sources of an audit's guesses, and how likely each is.

use super::own::AccountGuesses;
use super::reason;
use crate::{Account, Accounts, Attack, Guessing, Source};
use saltmine_candidates::tailored::{self, Month, Tailor};
use saltmine_candidates::{
    Candidates, Chain, Distinct, Encoding, Fingerprint, Like, Mask, MaskOptions, Pace, Queue,
    common,
};
use saltmine_core::Kdf;
use std::sync::Arc;
use zeroize::Zeroizing;

/// The names under which the store keeps the main order, of an audit by time and by guesses.
pub const COMMON: &str = "common";
pub const MERGED: &str = "merged";

const OWN: Pace = Pace { first: 0, stride: 3 };
const REUSED: Pace = Pace { first: 2, stride: 2 };
const ORGANISATION: Pace = Pace { first: 4, stride: 3 };
const VARIATIONS: Pace = Pace { first: 10, stride: 4 };
const SEASONS: Pace = Pace { first: 100, stride: 80 };
/// A half of an LM hash has so few passwords that all can be tried.
const LM_HALVES: Pace = Pace { first: 1000, stride: 1 };

/// What an audit knows besides the accounts.
#[derive(Clone)]
pub struct Knowledge {
    /// When it takes place.
    pub month: Month,
    /// Words of the organisation.
    pub words: Vec<String>,
    /// An order that was trained on the user's own list.
    pub trained: Option<Arc<dyn Candidates>>,
    /// Guesses near what is remembered of the passwords.
    pub like: Option<Like>,
    /// The encoding in which passwords were hashed.
    pub encoding: Encoding,
}

/// The guesses that do not depend on the accounts.
pub struct Guesses {
    common: Chain,
    is_trained: bool,
    like: Option<Arc<dyn Candidates>>,
    pub(super) organisation: Queue,
    pub(super) seasons: Queue,
    tailor: Arc<Tailor>,
    pub(super) encoding: Encoding,
}

/// Adds `guess`, unless the common order comes to it sooner.
fn offer(queue: &Queue, pace: Pace, guess: &[u8]) {
    if common::rank(guess).is_none_or(|rank| rank > pace.rank(queue.count())) {
        queue.push(guess);
    }
}

fn public(source: Source) -> Source {
    Source { is_public: true, ..source }
}

/// Whether [`every_half`] has all passwords of `kdf` that are ASCII.
fn is_half(kdf: Kdf) -> bool {
    kdf.ignores_case() && kdf.significant_bytes() == Some(7)
}

fn every_half() -> Mask {
    let custom_sets = [Some("?u?d?s".into()), None, None, None];
    let options = MaskOptions { custom_sets, increment: Some(1..=7), ..MaskOptions::default() };
    Mask::new(&b"?1".repeat(7), &options).expect("a sound mask")
}

impl Guesses {
    /// The guesses that follow from `knowledge`.
    pub fn new(Knowledge { month, words, trained, like, encoding }: Knowledge) -> Self {
        let tailor = Arc::new(Tailor::new(month.year));
        let queue = |pace: Pace, guesses: Vec<Vec<u8>>| {
            let queue = Queue::default();
            guesses
                .iter()
                .filter_map(|guess| encoding.encode(guess))
                .for_each(|guess| offer(&queue, pace, &guess));
            queue
        };
        Self {
            like: like.map(|like| Arc::new(like) as _),
            is_trained: trained.is_some(),
            common: match trained {
                Some(trained) => Chain::merged(&[
                    (trained, Pace::COMMON),
                    (Arc::new(common::order()), Pace::COMMON),
                ]),
                None => common::order(),
            },
            organisation: queue(ORGANISATION, tailor.of_words(&words)),
            seasons: queue(SEASONS, tailored::seasons(month)),
            tailor,
            encoding,
        }
    }

    /// Equal for the same common order.
    pub fn fingerprint(&self) -> Fingerprint {
        self.common.fingerprint().unwrap_or_default()
    }

    /// All of them as one order, the likeliest first and without repeats.
    pub fn merged(&self) -> Distinct {
        let always: [(Arc<dyn Candidates>, Pace); 3] = [
            (Arc::new(self.common.clone()), Pace::COMMON),
            (Arc::new(self.organisation.clone()), ORGANISATION),
            (Arc::new(self.seasons.clone()), SEASONS),
        ];
        let like = self.like.clone().map(|like| {
            let mut explained = Chain::default();
            explained.push(like, 0..u64::MAX, Some(Like::REASON));
            (Arc::new(explained) as _, Pace::COMMON)
        });
        Distinct::new(Chain::merged(&Vec::from_iter(like.into_iter().chain(always))))
    }

    /// The attack for a time budget. Each source keeps its own positions, so that the common order
    /// goes on where it was though the date, the words or the `recovered` passwords are others.
    ///
    /// How far guesses from passwords have got is stored only if `keeps_passwords`.
    pub fn attack(
        &self,
        accounts: &Accounts,
        recovered: &[Vec<u8>],
        keeps_passwords: bool,
    ) -> Attack {
        let common: Arc<dyn Candidates> = if self.is_trained {
            Arc::new(Distinct::new(self.common.clone()))
        } else {
            Arc::new(self.common.clone())
        };
        let mut shared = vec![
            public(Source::new(COMMON, Guessing::Fixed(common), Pace::COMMON, common::LISTED)),
            public(Source::new(
                "seasons",
                Guessing::Queued(self.seasons.clone()),
                SEASONS,
                reason::SEASON,
            )),
            Source::new(
                "words",
                Guessing::Queued(self.organisation.clone()),
                ORGANISATION,
                reason::ORGANISATION,
            ),
        ];
        let like = |like| Source::new("like", Guessing::Fixed(like), Pace::COMMON, Like::REASON);
        shared.extend(
            self.like
                .clone()
                .map(like)
                .map(|source| Source { name: source.name.filter(|_| keeps_passwords), ..source }),
        );
        self.completed(shared, accounts, recovered, keeps_passwords)
    }

    /// The attack whose verdicts are always the same: the first `limit` guesses of
    /// [`merged`](Self::merged), and at most as many of each other kind.
    pub fn repeatable_attack(
        &self,
        accounts: &Accounts,
        limit: u64,
        keeps_passwords: bool,
    ) -> Attack {
        let merged = Source::new(
            MERGED,
            Guessing::Fixed(Arc::new(self.merged())),
            Pace::COMMON,
            common::LISTED,
        );
        let mut attack = self.completed(vec![merged], accounts, &[], keeps_passwords);
        attack.sources.iter_mut().for_each(|source| source.limit = limit);
        Attack { is_repeatable: true, ..attack }
    }

    fn completed(
        &self,
        mut sources: Vec<Source>,
        accounts: &Accounts,
        recovered: &[Vec<u8>],
        keeps_passwords: bool,
    ) -> Attack {
        let (reused, variations, tailor) =
            (Queue::default(), Queue::default(), self.tailor.clone());
        for (name, queue, pace, reason) in [
            ("variations", &variations, VARIATIONS, reason::VARIATION),
            ("reused", &reused, REUSED, reason::REUSED),
        ] {
            let source = Source::new(name, Guessing::Queued(queue.clone()), pace, reason);
            let name = source.name.filter(|_| keeps_passwords);
            sources.push(Source { name, is_learnt: true, ..source });
        }
        let own = AccountGuesses::new(accounts, self.tailor.clone(), self.encoding);
        sources.push(Source::new("own", Guessing::Own(Arc::new(own)), OWN, reason::ACCOUNT));
        if accounts.splits.iter().any(|split| split.ignores_case()) {
            let halves =
                Source::new("lm", Guessing::Fixed(Arc::new(every_half())), LM_HALVES, "an LM half");
            sources.push(Source { only: Some(is_half), ..public(halves) });
        }

        let seen = Queue::default();
        let learner = move |password: &[u8]| {
            if !seen.contains(password) {
                seen.push(password);
                offer(&reused, REUSED, password);
                if variations.count() < Queue::CAPACITY {
                    Zeroizing::new(tailor.variations(password))
                        .iter()
                        .for_each(|guess| offer(&variations, VARIATIONS, guess));
                }
            }
        };
        accounts
            .list
            .iter()
            .filter_map(Account::plain_password)
            .for_each(|plain| learner(&plain.password));
        recovered.iter().for_each(|password| learner(password));
        Attack {
            sources,
            continues: true,
            is_repeatable: false,
            learner: Some(Box::new(learner)),
            splits: Vec::new(),
            alternatives: Vec::new(),
            siblings: Vec::new(),
        }
        .on(accounts)
    }
}
