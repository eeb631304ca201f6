//! The soak is worth only what it catches.

use clap::Parser;
use soak::Soak;

#[test]
fn the_soak_catches_a_search_that_was_broken_on_purpose() {
    let flags = "--scheme md5crypt --kinds 0 --passwords 1000 --seconds 0".split(' ');
    let own = ["soak", "--saltmine", env!("CARGO_BIN_EXE_lossy")];
    let tally = Soak::parse_from(own.into_iter().chain(flags)).run();
    assert!(tally.lost > 0 && tally.lost < tally.planted / 10, "{tally}");
}
