//! Orders made of stretches of other orders.

use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Size};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// How likely the guesses of some candidates are, as ranks in the order of common passwords.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    first: u64,
    /// From each position on, how many ranks lie between one guess and the next.
    strides: &'static [(u64, f64)],
}

impl Pace {
    /// The pace of the common order itself.
    pub const COMMON: Self = Self::new(0, &[(0, 1.0)]);

    /// One whose first guess has the rank `first`. Each of `strides` is a position, the first of them 0,
    /// and how many ranks lie between one guess and the next from there on.
    pub const fn new(first: u64, strides: &'static [(u64, f64)]) -> Self {
        Self { first, strides }
    }

    /// Each stride with the positions that it holds for.
    fn stretches(self) -> impl Iterator<Item = (Range<u64>, f64)> {
        let ends = self.strides[1..].iter().map(|(end, _)| *end).chain([u64::MAX]);
        self.strides.iter().zip(ends).map(|(&(start, stride), end)| (start..end, stride))
    }

    /// The rank of the guess at `position`.
    pub fn rank(self, position: u64) -> u64 {
        let ranks = self.stretches().map(|(own, stride)| {
            ((position.clamp(own.start, own.end) - own.start) as f64 * stride) as u64
        });
        ranks.fold(self.first, u64::saturating_add)
    }

    /// How many guesses come before `rank`.
    pub fn before(self, rank: u64) -> u64 {
        let within = |(own, stride): (Range<u64>, f64)| {
            ((rank.saturating_sub(self.rank(own.start)) as f64 / stride).ceil() as u64)
                .min(own.end - own.start)
        };
        self.stretches().map(within).fold(0, u64::saturating_add)
    }

    /// What the guesses before `position` should open, if that of rank r opens 1/r.
    pub fn promise(self, position: u64) -> f64 {
        let log = |position: u64| (self.rank(position) as f64 + 10.0).ln();
        self.stretches()
            .map(|(own, stride)| {
                (log(position.clamp(own.start, own.end)) - log(own.start)) / stride
            })
            .sum()
    }
}

/// Candidates of known sizes, one after another.
#[derive(Clone, Default)]
pub struct Chain {
    links: Arc<Vec<Link>>,
    size: f64,
    /// Kept, since chains nest, and hundreds of links may ask for that of one.
    fingerprint: OnceLock<Option<Fingerprint>>,
}

#[derive(Clone)]
struct Link {
    candidates: Arc<dyn Candidates>,
    positions: Range<u64>,
    /// Where it starts in the chain. No run gets as far as where this saturates.
    start: u64,
    reason: Option<&'static str>,
}

impl Link {
    fn end(&self) -> u64 {
        self.start.saturating_add(self.positions.end - self.positions.start)
    }
}

impl Chain {
    /// Adds those of `positions` that `candidates` have, with why they make weak passwords.
    pub fn push(
        &mut self,
        candidates: Arc<dyn Candidates>,
        positions: Range<u64>,
        reason: Option<&'static str>,
    ) {
        let Size::Exact(size) = candidates.size() else { panic!("a link needs an exact size") };
        let end = if positions.end == u64::MAX { size } else { size.min(positions.end as f64) };
        if end > positions.start as f64 {
            self.fingerprint.take();
            self.size += end - positions.start as f64;
            let start = self.links.last().map_or(0, Link::end);
            let positions = positions.start..end as u64;
            Arc::make_mut(&mut self.links).push(Link { candidates, positions, start, reason });
        }
    }

    /// All of `candidates`.
    pub fn of(candidates: Arc<dyn Candidates>, reason: Option<&'static str>) -> Self {
        let mut chain = Self::default();
        chain.push(candidates, 0..u64::MAX, reason);
        chain
    }

    /// All the guesses of `sources` by rank, to within a sixteenth.
    pub fn merged(sources: &[(Arc<dyn Candidates>, Pace)]) -> Self {
        let (mut chain, mut rank) = (Self::default(), 0);
        while rank < u64::MAX {
            let next = rank.saturating_add(1 + rank / 16);
            for (candidates, pace) in sources {
                chain.push(candidates.clone(), pace.before(rank)..pace.before(next), None);
            }
            rank = next;
        }
        chain
    }

    /// The link that holds `position`, and the position within its candidates.
    fn find(&self, position: u64) -> Option<(&Link, u64)> {
        let link = self.links.get(self.links.partition_point(|link| link.end() <= position))?;
        Some((link, link.positions.start + (position - link.start)))
    }
}

impl Candidates for Chain {
    fn size(&self) -> Size {
        Size::Exact(self.size)
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(ChainCursor { chain: self.clone(), position, current: None }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let with = |all: Fingerprint, link: &Link| {
            let own = link.candidates.fingerprint()?.0;
            Some(
                all.and_number(own).and_number(link.positions.start).and_number(link.positions.end),
            )
        };
        *self.fingerprint.get_or_init(|| self.links.iter().try_fold(Fingerprint::of("chain"), with))
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        let (link, within) = self.find(position)?;
        link.reason.or_else(|| link.candidates.reason(within))
    }

    fn position_of(&self, guess: &[u8]) -> Option<u64> {
        let mut known = foldhash::HashMap::default();
        self.links.iter().find_map(|link| {
            let own = known
                .entry(Arc::as_ptr(&link.candidates).addr())
                .or_insert_with(|| link.candidates.position_of(guess));
            let within = own.filter(|own| link.positions.contains(own))? - link.positions.start;
            link.start.checked_add(within)
        })
    }
}

struct ChainCursor {
    chain: Chain,
    position: u64,
    current: Option<Box<dyn Cursor>>,
}

pub type Read = fn(&mut (dyn Cursor + 'static), usize) -> Result<Option<Chunk>, Error>;

impl Cursor for ChainCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        self.read(most, Cursor::next)
    }

    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        self.read(most, Cursor::next_unspelled)
    }
}

impl ChainCursor {
    fn read(&mut self, most: usize, read: Read) -> Result<Option<Chunk>, Error> {
        let Some((link, within)) = self.chain.find(self.position) else { return Ok(None) };
        let mut cursor = self.current.take().map_or_else(|| link.candidates.cursor(within), Ok)?;
        let chunk = read(&mut *cursor, (link.end() - self.position).min(most as u64) as usize)?;
        let chunk = chunk.expect("a link has its stated size").moved_to(self.position);
        self.position = chunk.positions.end;
        self.current = (self.position < link.end()).then_some(cursor);
        Ok(Some(chunk))
    }
}
