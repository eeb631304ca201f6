//! Any candidates under a policy.

use super::Policy;
use crate::chunk::Buckets;
use crate::{Candidates, Chunk, Cursor, Error, Fingerprint, Size};
use std::sync::Arc;

const MOST_AT_ONCE: usize = 1 << 20;
/// A fast hash tries so many guesses of a mask sooner than the host could leave any out.
const MOST_SIFTED: f64 = 1e8;

/// Each position holds its guess if the policy allows that, and otherwise a bent one or none.
#[derive(Clone)]
pub struct Fitted {
    /// The guesses.
    pub candidates: Arc<dyn Candidates>,
    /// The policy.
    pub policy: Policy,
    /// Whether a guess that it forbids is [bent](Policy::bent), and not left out.
    pub bends: bool,
}

impl Candidates for Fitted {
    fn size(&self) -> Size {
        self.candidates.size()
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        Ok(Box::new(FittedCursor(self.candidates.cursor(position)?, self.clone())))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(
            self.candidates
                .fingerprint()?
                .and(self.policy.to_string())
                .and_number(self.bends.into()),
        )
    }

    fn reason(&self, position: u64) -> Option<&'static str> {
        self.candidates.reason(position)
    }
}

struct FittedCursor(Box<dyn Cursor>, Fitted);

impl Cursor for FittedCursor {
    fn next(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let Fitted { policy, bends, .. } = self.1;
        let fit = |guess: &[u8], out: &mut Buckets| match policy.allows(guess) {
            true => out.push(guess),
            false => match bends.then(|| policy.bent(guess)).flatten() {
                Some(bent) => out.push(&bent),
                None => out.pass(),
            },
        };
        Ok(self
            .0
            .next(most.min(MOST_AT_ONCE))?
            .map(|chunk| chunk.changed(|_, guess, out| fit(guess, out))))
    }

    fn next_unspelled(&mut self, most: usize) -> Result<Option<Chunk>, Error> {
        let is_vast =
            !self.1.bends && self.1.size().count().is_some_and(|count| count > MOST_SIFTED);
        if is_vast { self.0.next_unspelled(most) } else { self.next(most) }
    }

    fn skip(&mut self, count: u64) -> bool {
        self.0.skip(count)
    }
}
