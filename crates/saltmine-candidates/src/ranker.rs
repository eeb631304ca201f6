//! Where a password stands in an order, without hashing anything.

use crate::{Candidates, Error};
use foldhash::HashMap;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// So many guesses are spelled out. The first stage needs no model, and spares common passwords the wait.
const STAGES: [u64; 2] = [20_000, 2_500_000];
const CHUNK: u64 = 1 << 18;
/// No longer stretch of a password is looked up.
const LONGEST_PIECE: usize = 24;
/// About how many ways there are to put one more piece in, and to change one's case.
const JOINING: f64 = 10.0;
const CASES: f64 = 4.0;

/// How many guesses it takes to come to a password.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    /// It is that guess of the order, counted from 1.
    Exact(u64),
    /// The order has it about there.
    About(u64),
    /// The order lacks it. One that joins likely pieces would take about so many.
    Beyond(f64),
}

impl Rank {
    /// The number, however it was found.
    pub fn guesses(self) -> f64 {
        match self {
            Self::Exact(guesses) | Self::About(guesses) => guesses as f64,
            Self::Beyond(guesses) => guesses,
        }
    }
}

/// Ranks passwords in one order.
pub struct Ranker {
    order: Arc<dyn Candidates>,
    /// The position of each guess before `spelled`, by its digest.
    positions: HashMap<u64, u32>,
    spelled: u64,
}

impl Ranker {
    /// It does its work only when it is asked.
    pub fn new(order: Arc<dyn Candidates>) -> Self {
        Self { order, positions: HashMap::default(), spelled: 0 }
    }

    fn spell_to(&mut self, end: u64) -> Result<(), Error> {
        while self.spelled < end
            && let Some(chunk) =
                self.order.cursor(self.spelled)?.next(CHUNK.min(end - self.spelled) as usize)?
        {
            chunk.visit(|position, guess| {
                _ = self.positions.entry(xxh3_64(guess)).or_insert(position as u32)
            });
            self.spelled = chunk.positions.end;
        }
        Ok(())
    }

    fn exact(&self, guess: &[u8]) -> Option<u64> {
        self.positions.get(&xxh3_64(guess)).map(|&position| u64::from(position) + 1)
    }

    /// The rank of `password`.
    pub fn rank(&mut self, password: &[u8]) -> Result<Rank, Error> {
        for end in STAGES {
            self.spell_to(end)?;
            if let Some(rank) = self.exact(password) {
                return Ok(Rank::Exact(rank));
            }
        }
        Ok(match self.order.position_of(password) {
            Some(position) => Rank::About(position.max(self.spelled).saturating_add(1)),
            None => {
                Rank::Beyond(self.by_pieces(password).clamp(self.spelled as f64, 1e100).round())
            }
        })
    }

    /// The fewest guesses that join it from early guesses, repeats, runs and single characters.
    fn by_pieces(&self, password: &[u8]) -> f64 {
        let mut least = vec![1.0f64];
        for end in 1..=password.len() {
            let ending = |start: usize| {
                let joining = if start > 0 { JOINING } else { 1.0 };
                Some(
                    least[start]
                        * joining
                        * self.of_piece(&password[..start], &password[start..end])?,
                )
            };
            let alone = least[end - 1] * kinds_like(password[end - 1]);
            least.push((0..end).filter_map(ending).fold(alone, f64::min));
        }
        least[password.len()]
    }

    fn of_piece(&self, before: &[u8], piece: &[u8]) -> Option<f64> {
        let step = |two: &[u8]| two[1].wrapping_sub(two[0]);
        let is_run = piece.len() > 2
            && matches!(step(piece), 0 | 1 | 255)
            && piece.windows(2).all(|two| step(two) == step(piece));
        let is_repeat = |period: usize| {
            piece.iter().zip(before[before.len() - period..].iter().cycle()).all(|(a, b)| a == b)
        };
        if piece.len() > 2 && (1..=before.len().min(LONGEST_PIECE)).any(is_repeat) {
            return Some(piece.len() as f64 / 3.0);
        } else if is_run {
            return Some(kinds_like(piece[0]) * piece.len() as f64);
        }
        let piece = Some(piece).filter(|piece| piece.len() <= LONGEST_PIECE)?;
        let in_lower_case = self.exact(&piece.to_ascii_lowercase()).map(|rank| CASES * rank as f64);
        self.exact(piece).map(|rank| rank as f64).into_iter().chain(in_lower_case).reduce(f64::min)
    }
}

/// How many characters are tried in the place of this byte. Those after the first of a character add little.
fn kinds_like(byte: u8) -> f64 {
    match byte {
        b'0'..=b'9' => 10.0,
        b'a'..=b'z' => 26.0,
        0x80.. => 6.0,
        _ => 60.0,
    }
}
