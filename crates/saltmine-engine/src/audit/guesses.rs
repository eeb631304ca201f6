//! The sources of an audit's guesses, and how likely each is.

use super::depth::LEAST_GUESSES;
use super::own::AccountGuesses;
use super::reason;
use crate::{Account, Accounts, Attack, Guessing, Source};
use foldhash::HashMap;
use saltmine_candidates::tailored::{self, Month, Person, Tailor};
use saltmine_candidates::{
    Candidates, Chain, Distinct, Encoding, Fingerprint, Fitted, Like, Mask, MaskOptions, Pace,
    Policy, Queue, common, habits,
};
use saltmine_core::Kdf;
use std::sync::Arc;
use zeroize::Zeroizing;

/// The names under which the store keeps the main order, of an audit by time and by guesses.
pub const COMMON: &str = "common";
pub const MERGED: &str = "merged";
const HABITS: &str = "habits";
const POLICY: &str = "policy";

const OWN: Pace = Pace::new(0, &[(0, 3.0), (2000, 30.0)]);
const REUSED: Pace = Pace::new(2, &[(0, 2.0)]);
const ORGANISATION: Pace = Pace::new(4, &[(0, 3.0)]);
const DOMAINS: Pace = Pace::new(20, &[(0, 10.0)]);
const VARIATIONS: Pace = Pace::new(10, &[(0, 4.0)]);
const SEASONS: Pace = Pace::new(100, &[(0, 80.0)]);
/// A half of an LM hash has so few passwords that all can be tried.
const LM_HALVES: Pace = Pace::new(1000, &[(0, 1.0)]);
/// Older passwords may predate a policy, so the plain order keeps its first guesses and a tenth of the rest.
const BESIDE_POLICY: Pace = Pace::new(0, &[(0, 1.0), (LEAST_GUESSES, 9.0)]);
const MOST_DOMAINS: usize = 8;

/// Guesses that are the same for every account.
#[derive(Clone)]
struct Shared {
    name: &'static str,
    candidates: Arc<dyn Candidates>,
    pace: Pace,
    reason: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Built in. It has some guesses twice.
    Model,
    /// Of the user's, and of a size that is not known.
    Wordlist,
    /// It tells of a password.
    Remembered,
}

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
    /// The first is the main order.
    shared: Vec<Shared>,
    policy: Option<Policy>,
    trained: Option<Arc<dyn Candidates>>,
    pub(super) organisation: Queue,
    pub(super) seasons: Queue,
    tailor: Arc<Tailor>,
    year: u16,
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

impl Shared {
    fn source(&self, keeps_passwords: bool) -> Source {
        let candidates = match self.kind {
            Kind::Model => Arc::new(Distinct::new(Chain::of(self.candidates.clone(), None))),
            _ => self.candidates.clone(),
        };
        let source = Source::new(self.name, Guessing::Fixed(candidates), self.pace, self.reason);
        let name = source.name.filter(|_| keeps_passwords || self.kind != Kind::Remembered);
        // The guesses under a policy have the organisation's words.
        Source { name, is_public: [COMMON, HABITS].contains(&self.name), ..source }
    }
}

/// The domains and hosts that most of the `accounts` have.
fn domains(accounts: &Accounts) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::default();
    let some = accounts.list.iter().step_by(accounts.list.len() / 10_000 + 1);
    some.flat_map(|account| account.person().domains())
        .for_each(|domain| *counts.entry(domain).or_default() += 1);
    let mut ranked = Vec::from_iter(
        counts.into_iter().map(|(domain, count)| (std::cmp::Reverse(count), domain)),
    );
    ranked.sort_unstable();
    ranked.into_iter().take(MOST_DOMAINS).map(|(_, domain)| domain).collect()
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
        let common = match trained.clone() {
            Some(trained) => {
                Chain::merged(&[(trained, Pace::COMMON), (Arc::new(common::order()), Pace::COMMON)])
            }
            None => common::order(),
        };
        let model = |name, candidates, pace, reason| Shared {
            name,
            candidates,
            pace,
            reason,
            kind: Kind::Model,
        };
        let guesses = Self {
            shared: vec![
                model(COMMON, Arc::new(common), Pace::COMMON, common::LISTED),
                model(
                    HABITS,
                    Arc::new(habits::order(month.year, Policy::default())),
                    habits::PACE,
                    habits::REASON,
                ),
            ],
            policy: None,
            trained,
            organisation: queue(ORGANISATION, tailor.of_words(&words)),
            seasons: queue(SEASONS, tailored::seasons(month)),
            tailor,
            year: month.year,
            encoding,
        };
        like.into_iter().fold(guesses, |guesses, like| {
            guesses.with_remembered("like", Arc::new(like), Like::REASON)
        })
    }

    /// The same, and `candidates` that tell of a password. Their size must be exact, and the store
    /// keeps their progress under `name`.
    pub fn with_remembered(
        mut self,
        name: &'static str,
        candidates: Arc<dyn Candidates>,
        reason: &'static str,
    ) -> Self {
        self.shared.push(Shared {
            name,
            candidates,
            pace: Pace::COMMON,
            reason,
            kind: Kind::Remembered,
        });
        self
    }

    /// The same, and the user's own `candidates`, by turns with the main order.
    pub fn with_wordlist(mut self, candidates: Arc<dyn Candidates>, reason: &'static str) -> Self {
        self.shared.push(Shared {
            name: "wordlist",
            candidates,
            pace: Pace::COMMON,
            reason,
            kind: Kind::Wordlist,
        });
        self
    }

    /// The same for passwords that were mostly set under `policy`.
    pub fn with_policy(mut self, policy: Policy) -> Self {
        let bent = |candidates| {
            Arc::new(Fitted { candidates, policy, bends: true }) as Arc<dyn Candidates>
        };
        let models = Chain::merged(&Vec::from_iter(
            [
                (Arc::new(common::order_under(policy)) as _, Pace::COMMON),
                (Arc::new(habits::order(self.year, policy)) as _, habits::PACE_UNDER_POLICY),
                (bent(Arc::new(self.organisation.clone())), ORGANISATION),
                (bent(Arc::new(self.seasons.clone())), SEASONS),
            ]
            .into_iter()
            .chain(self.trained.clone().map(|trained| (bent(trained), Pace::COMMON))),
        ));
        self.shared.retain(|shared| shared.name != HABITS);
        self.shared[0].pace = BESIDE_POLICY;
        let own = Vec::from_iter(self.shared[1..].iter().map(|shared| {
            let name =
                if shared.kind == Kind::Wordlist { "wordlist under policy" } else { shared.name };
            Shared { name, candidates: bent(shared.candidates.clone()), ..shared.clone() }
        }));
        // A list may hold passwords from before the policy, but what is remembered was set under it.
        self.shared.retain(|shared| shared.kind != Kind::Remembered);
        self.shared[1..].iter_mut().for_each(|shared| shared.pace = BESIDE_POLICY);
        self.shared.push(Shared {
            name: POLICY,
            candidates: Arc::new(models),
            pace: Pace::COMMON,
            reason: habits::REASON,
            kind: Kind::Model,
        });
        self.shared.extend(own);
        Self { policy: Some(policy), ..self }
    }

    /// Equal for the same common order.
    pub fn fingerprint(&self) -> Fingerprint {
        self.shared[0].candidates.fingerprint().unwrap_or_default()
    }

    fn chained(&self, is_taken: impl Fn(&Shared) -> bool, queues: &[(&Queue, Pace)]) -> Distinct {
        let mut shared = Vec::from_iter(
            self.shared.iter().filter(|shared| shared.kind != Kind::Wordlist && is_taken(shared)),
        );
        shared.sort_by_key(|shared| shared.kind != Kind::Remembered);
        let explained = |shared: &Shared| {
            Chain::of(
                shared.candidates.clone(),
                (shared.kind == Kind::Remembered).then_some(shared.reason),
            )
        };
        let shared =
            shared.into_iter().map(|shared| (Arc::new(explained(shared)) as _, shared.pace));
        let queues = queues.iter().map(|&(queue, pace)| (Arc::new(queue.clone()) as _, pace));
        Distinct::new(Chain::merged(&Vec::from_iter(shared.chain(queues))))
    }

    /// All of them but a wordlist as one order, the likeliest first and without repeats.
    pub fn merged(&self) -> Distinct {
        self.chained(|_| true, &[(&self.organisation, ORGANISATION), (&self.seasons, SEASONS)])
    }

    /// The rank of `password` among the guesses that are made from the name of its account, if it is one.
    pub fn rank_for(&self, login: &[u8], password: &[u8]) -> Option<u64> {
        let (words, mut matches) = (Person { login, ..Person::default() }.words(), Vec::new());
        self.tailor.dress(&words, &self.tailor.order(words.len()), |guess| {
            let bent = self.policy.and_then(|policy| policy.bent(guess));
            matches.push(guess == password || bent.as_deref() == Some(password));
        });
        matches.iter().position(|&is_it| is_it).map(|position| OWN.rank(position as u64) + 1)
    }

    /// Those of them that its policy allows.
    pub fn allowed(&self) -> Distinct {
        if self.policy.is_some() {
            self.chained(|shared| shared.name != COMMON, &[])
        } else {
            self.merged()
        }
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
        let mut shared =
            Vec::from_iter(self.shared.iter().map(|shared| shared.source(keeps_passwords)));
        shared.extend([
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
        ]);
        Attack { adapts: true, ..self.completed(shared, accounts, recovered, keeps_passwords) }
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
        let lists = self.shared.iter().filter(|shared| shared.kind == Kind::Wordlist);
        let sources =
            [merged].into_iter().chain(lists.map(|list| list.source(keeps_passwords))).collect();
        let mut attack = self.completed(sources, accounts, &[], keeps_passwords);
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
        let of_domains = Queue::default();
        let dressed = Vec::from_iter(
            domains(accounts).into_iter().map(|domain| self.tailor.of_words(&[domain])),
        );
        let by_turns = (0..dressed.iter().map(Vec::len).max().unwrap_or(0))
            .flat_map(|place| dressed.iter().filter_map(move |own| own.get(place)));
        for guess in by_turns.filter_map(|guess| self.encoding.encode(guess)) {
            [Some(guess.to_vec()), self.policy.and_then(|policy| policy.bent(&guess))]
                .iter()
                .flatten()
                .for_each(|guess| offer(&of_domains, DOMAINS, guess));
        }
        sources.push(Source::new("domains", Guessing::Queued(of_domains), DOMAINS, reason::DOMAIN));
        let own = AccountGuesses::new(accounts, self.tailor.clone(), self.encoding, self.policy);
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
            adapts: false,
            learner: Some(Box::new(learner)),
            splits: Vec::new(),
            alternatives: Vec::new(),
            siblings: Vec::new(),
        }
        .on(accounts)
    }
}
