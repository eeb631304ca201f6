//! One filter of repeats, shared by threads.

use crate::{spell_out, stretch};
use saltmine_candidates::{Candidates, Chain, Cursor, Distinct, Error, Fingerprint, Mask, Size};
use std::collections::HashSet;
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;

/// A mask that asks its filter for a reason whenever it is read. So may a pool's thread, while
/// the reader waits for that pool.
struct Asking {
    mask: Mask,
    filter: OnceLock<Distinct>,
}

impl Candidates for Asking {
    fn size(&self) -> Size {
        self.mask.size()
    }

    fn cursor(&self, position: u64) -> Result<Box<dyn Cursor>, Error> {
        self.filter.get().inspect(|filter| assert_eq!(filter.reason(0), Some("digits")));
        self.mask.cursor(position)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }
}

#[test]
fn a_reason_does_not_wait_for_a_reader() {
    let asking = Arc::new(Asking { mask: "?d?d?d".parse().unwrap(), filter: OnceLock::new() });
    let mut chain = Chain::default();
    chain.push(asking.clone(), 0..u64::MAX, Some("digits"));
    let filter = Distinct::new(chain);
    assert_eq!(filter.reason(0), Some("digits"));
    asking.filter.get_or_init(|| filter.clone());

    let (sender, read) = mpsc::channel();
    std::thread::spawn(move || sender.send(stretch(&filter, 0, usize::MAX, 100).len()));
    assert_eq!(read.recv_timeout(Duration::from_secs(60)), Ok(1000), "a deadlock");
}

#[test]
fn readers_that_overtake_each_other_get_the_same_guesses() {
    let mut chain = Chain::default();
    for mask in ["?d?d?d?d", "?d?h?d?h", "?h?h?h?h"] {
        chain.push(Arc::new(mask.parse::<Mask>().unwrap()), 0..u64::MAX, None);
    }
    let (mut expected, mut seen) = (spell_out(&chain, 999), HashSet::new());
    expected.retain(|guess| seen.insert(guess.clone()));
    assert_eq!(expected.len(), 1 << 16);

    let (filter, expected) = (&Distinct::new(chain), &expected);
    std::thread::scope(|scope| {
        for (first, chunk) in [(0, 300), (0, 30_000), (9_999, 5000), (30_000, 77), (65_535, 9)] {
            let read = move || stretch(filter, first as u64, usize::MAX, chunk);
            scope.spawn(move || assert!(read() == expected[first..]));
        }
    });
}
