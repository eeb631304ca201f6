//! Shared memory bounds how many hashes a card runs. So a wave may have two halves, of which the
//! waiting one does a few of its key schedules afar, in the card's cache.

use std::ops::Range;

/// Key schedules that the two halves of a wave do at the same time.
pub struct Shift {
    /// The half that has the shared memory.
    pub near_half: usize,
    pub near: Range<usize>,
    pub far: Range<usize>,
}

impl Shift {
    /// All `total` schedules of a wave that is not halved.
    pub fn whole(total: usize) -> Vec<Self> {
        vec![Self { near_half: 0, near: 0..total, far: 0..0 }]
    }

    /// Those of two halves, where a schedule afar takes `slowness` times as long. A hash's first and
    /// last are never done there.
    pub fn by_halves(total: usize, slowness: usize) -> Vec<Self> {
        let (last, afar) = (total - 1, (total + slowness / 4) / (slowness + 1));
        vec![
            Self { near_half: 0, near: 0..1, far: 0..0 },
            Self { near_half: 1, near: 0..last - afar, far: 1..1 + afar },
            Self { near_half: 0, near: 1 + afar..total, far: last - afar..last },
            Self { near_half: 1, near: last..total, far: 0..0 },
        ]
    }

    /// Some of its near schedules, counted from its first, and as great a share of the far ones.
    pub fn part(&self, part: Range<usize>) -> Self {
        let (near, far) = (&self.near, &self.far);
        let in_step = |done: usize| far.start + done * far.len() / near.len();
        Self {
            near_half: self.near_half,
            near: near.start + part.start..near.start + part.end,
            far: in_step(part.start)..in_step(part.end),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_half_does_every_schedule_once_and_in_order_however_launches_are_cut() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (total, mut next) = (1 + (2 << rng.u32(4..12)), [0, 0]);
            for shift in Shift::by_halves(total, rng.usize(4..40)) {
                let mut done = 0;
                while done < shift.near.len() {
                    let end = rng.usize(done + 1..=shift.near.len());
                    let Shift { near_half, near, far } = shift.part(done..end);
                    assert_eq!(std::mem::replace(&mut next[near_half], near.end), near.start);
                    if !far.is_empty() {
                        assert!(far.start > 0 && far.end < total);
                        assert_eq!(std::mem::replace(&mut next[1 - near_half], far.end), far.start);
                    }
                    done = end;
                }
            }
            assert_eq!(next, [total; 2]);
        }
    }
}
