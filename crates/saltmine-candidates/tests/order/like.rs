//! Guesses near a half-remembered password.

use crate::stretch;
use saltmine_candidates::{Encoding, Like};
use std::collections::HashMap;

#[test]
fn each_kind_of_slip_comes_once_and_the_nearest_come_first() {
    let like = Like::new(&["Summer2019!".into(), "blauerBär#7".into()], Encoding::default());
    let guesses = stretch(&like, 0, usize::MAX, 100_000);
    let ranks: HashMap<&[u8], usize> =
        guesses.iter().flatten().map(Vec::as_slice).zip(0..).collect();
    assert_eq!(ranks.len(), guesses.len());
    for (before, slipped) in [
        (2, &["Summer2019!", "blauerBär#7"][..]),
        (
            50,
            &[
                "sUMMER2019!",
                "SUMMER2019!",
                "summer2019!",
                "Summer2020!",
                "Summer2019",
                "BLAUERBÄR#7",
                "Bär2019!",
            ],
        ),
        (
            1000,
            &[
                "Summer2016!",
                "Summer19!",
                "Summer20191",
                "Summer2019?",
                "2019Summer!",
                "summer2018!",
                "SummEr2019!",
            ],
        ),
        (
            10_000,
            &[
                "Sumer2019!",
                "Summmer2019!",
                "Smumer2019!",
                "Sunmer2019!",
                "Summ3r2019!",
                "Summer_2019!",
                "sUMMER2021!",
            ],
        ),
        (
            200_000,
            &["Sumer2020", "Summer1999!", "Sumnmer2019!", "Summer2019!123", "SummerBär2019!"],
        ),
        (2_000_000, &["Suxmer2019!"]),
    ] {
        for guess in slipped {
            let rank = ranks.get(guess.as_bytes());
            assert!(rank.is_some_and(|rank| *rank < before), "{guess}: {rank:?}");
        }
    }
}
