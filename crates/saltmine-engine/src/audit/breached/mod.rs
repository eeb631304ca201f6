//! Looks unsalted hashes up in offline copies of Pwned Passwords.

mod file;
mod folder;
mod line;

use crate::error::in_file;
use crate::{Accounts, Outcome, Result, Store, Target};
use foldhash::HashMap;
use line::Digest;
use saltmine_formats::kdf::digest::{self, Form, Function};
use saltmine_formats::{Hash, Kdf};
use std::io;
use std::path::{Path, PathBuf};

const REASON: &str = "in a list of breached passwords";
/// A disk answers many reads at once in the time of one.
const READERS: usize = 16;

/// The two hashes that such lists are made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Nt,
    Sha1,
}

impl Kind {
    fn of(hash: &Hash) -> Option<Self> {
        match hash.setting.kdf {
            Kdf::Digest(digest::Digest {
                function: Function::Md4,
                form: Form::Wide | Form::Widened,
            }) => Some(Self::Nt),
            Kdf::Digest(digest::Digest {
                function: Function::Sha1,
                form: Form::Plain | Form::Salted,
            }) => hash.setting.salt.is_empty().then_some(Self::Sha1),
            _ => None,
        }
    }

    fn with_digits(digits: usize) -> Option<Self> {
        [Self::Nt, Self::Sha1].into_iter().find(|kind| kind.digits() == digits)
    }

    fn digits(self) -> usize {
        if self == Self::Nt { 32 } else { 40 }
    }

    fn name(self) -> &'static str {
        if self == Self::Nt { "NT" } else { "SHA-1" }
    }
}

/// What reading one copy has shown.
#[derive(Default)]
struct Answer {
    /// The place among the wanted digests of each that it has, and how often that was breached.
    found: Vec<(usize, u64)>,
    entries: u64,
    /// The share of all digests that lie where it has none.
    lacking: f64,
    is_unsorted: bool,
    bad_lines: u64,
}

/// Looks up each of `wanted` by what `reader` makes, on many threads. That returns its count.
fn look_up_all<F: FnMut(&Digest) -> io::Result<Option<u64>>>(
    wanted: &[Digest],
    reader: impl Fn() -> io::Result<F> + Sync,
) -> io::Result<Vec<(usize, u64)>> {
    let each = wanted.len().div_ceil(READERS).max(1);
    let some = |number: usize, own: &[Digest]| {
        let mut look_up = reader()?;
        let found = own
            .iter()
            .zip(number * each..)
            .map(|(digest, place)| Ok(look_up(digest)?.map(|count| (place, count))));
        found.filter_map(Result::transpose).collect::<io::Result<Vec<_>>>()
    };
    std::thread::scope(|scope| {
        let readers = Vec::from_iter(
            wanted
                .chunks(each)
                .enumerate()
                .map(|(number, own)| scope.spawn(move || some(number, own))),
        );
        let found =
            readers.into_iter().map(|reader| reader.join().expect("reading does not panic"));
        Ok(found.collect::<io::Result<Vec<_>>>()?.concat())
    })
}

/// One copy, and what came of it.
#[derive(Clone, Debug)]
pub struct BreachList {
    /// Its file or folder.
    pub path: PathBuf,
    /// `NT` or `SHA-1`.
    pub hash: &'static str,
    /// About how many hashes it has.
    pub entries: u64,
    /// How many hashes were looked up.
    pub looked_up: usize,
    /// How many of those it has.
    pub found: usize,
    /// What is wrong with it, in words for people.
    pub problems: Vec<String>,
}

/// The hashes of some accounts that are known to be breached.
#[derive(Default)]
pub struct Breaches {
    /// The copies that they were looked up in.
    pub lists: Vec<BreachList>,
    counts: HashMap<usize, u64>,
}

impl Breaches {
    /// Looks the hashes of `accounts` up in each of `paths`: one sorted file, or a folder with a file for each five digits.
    pub fn look_up(paths: &[PathBuf], accounts: &Accounts) -> Result<Self> {
        let kind_of = |path: &PathBuf| {
            if path.is_dir() { folder::kind(path) } else { file::kind(path) }.map_err(in_file(path))
        };
        let (kinds, mut all) =
            (paths.iter().map(kind_of).collect::<Result<Vec<Kind>>>()?, Self::default());
        for (path, &kind) in paths.iter().zip(&kinds) {
            let mut list = all.add(path, kind, &accounts.hashes).map_err(in_file(path))?;
            let mut others =
                accounts.hashes.iter().filter_map(Kind::of).filter(|other| !kinds.contains(other));
            if let Some(other) = others.next() {
                let (own, other, count) = (kind.name(), other.name(), others.count() + 1);
                list.problems.push(format!("it holds {own} hashes, so those of the other hash, {other}, were not looked up ({count})"));
            } else if list.looked_up == 0 {
                list.problems.push(format!(
                    "it holds {} hashes, and no account has one without a salt",
                    kind.name()
                ));
            }
            all.lists.push(list);
        }
        Ok(all)
    }

    fn add(&mut self, path: &Path, kind: Kind, hashes: &[Hash]) -> io::Result<BreachList> {
        let own = hashes.iter().enumerate().filter(|(_, hash)| Kind::of(hash) == Some(kind));
        let mut own = Vec::from_iter(own.map(|(target, hash)| (Digest::new(&hash.digest), target)));
        own.sort_unstable();
        // Two schemes may share a digest.
        let alike = Vec::from_iter(own.chunk_by(|a, b| a.0 == b.0));
        let wanted = Vec::from_iter(alike.iter().map(|own| own[0].0));
        let answer = if path.is_dir() {
            folder::look_up(path, kind, &wanted)
        } else {
            file::look_up(path, kind, &wanted)
        }?;
        for &(place, count) in &answer.found {
            self.counts.extend(alike[place].iter().map(|(_, target)| (*target, count)));
        }
        let Answer { found, entries, lacking, is_unsorted, bad_lines } = answer;
        let problems = [
            (lacking > 0.0).then(|| format!("it is partial: about {:.0}% of it is missing, so breached passwords may have been missed", (100.0 * lacking).ceil())),
            is_unsorted.then(|| "it is unsorted, so it had to be read through; take a copy that is sorted by hash".into()),
            (bad_lines > 0).then(|| format!("it is damaged: of its lines that were read, {bad_lines} had no hash")),
        ];
        let problems = problems.into_iter().flatten().collect();
        Ok(BreachList {
            path: path.into(),
            hash: kind.name(),
            entries,
            looked_up: wanted.len(),
            found: found.len(),
            problems,
        })
    }

    /// How often the password of the hash at some place was breached. It all but names that password.
    pub fn count(&self, target: usize) -> Option<u64> {
        self.counts.get(&target).copied()
    }

    /// Makes them weak in `outcome`.
    pub fn mark(&self, outcome: &mut Outcome) {
        for &target in self.counts.keys() {
            if !outcome.targets[target].is_weak() {
                outcome.targets[target] =
                    Target::KnownWeak(crate::Weakness { reason: REASON.into(), guesses: 0 }.into());
            }
        }
    }

    /// Makes them weak in later reports too.
    pub fn store(&self, accounts: &Accounts, store: &mut Store) -> Result<()> {
        let verdicts = self.counts.keys().map(|&target| (&accounts.hashes[target], REASON, 0));
        if self.counts.is_empty() { Ok(()) } else { store.add_verdicts(verdicts) }
    }
}
