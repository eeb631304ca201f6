//! The built-in order, trained ones, and guesses made to measure.

use crate::{file, list, some, spell_out, stretch};
use saltmine_candidates::tailored::{Month, Person, Tailor, seasons};
use saltmine_candidates::{Candidates, Chain, Distinct, Fingerprint, Mask, Pace, common, train};
use std::collections::HashSet;
use std::sync::Arc;

#[test]
fn the_common_order_starts_as_the_ranked_list_and_is_the_same_from_any_position() {
    let order = Distinct::new(common::order());
    let all = stretch(&order, 0, 1_800_000, 400_000);
    assert!(all[..=30_000] == some([&b""[..]].into_iter().chain(common::list().take(30_000))));
    assert_eq!(all[1..3], some(["123456", "password"]));
    assert_eq!(all.iter().flatten().collect::<HashSet<_>>().len(), all.len());
    assert!(stretch(&order, 1_345_678, 5000, 777) == all[1_345_678..][..5000]);
    for first in [40_000_000, 7_000_000_000, 9_999_999_000_000] {
        let deep = stretch(&order, first, 200_000, 200_000);
        assert!(
            deep.iter().all(Option::is_some)
                && stretch(&order, first + 77_777, 99_999, 333) == deep[77_777..][..99_999]
        );
    }
}

/// Not a test of what is right: stores hold positions, so another order needs another fingerprint.
#[test]
fn the_common_order_changes_only_with_its_fingerprint() {
    let order = common::order();
    let habits = saltmine_candidates::habits::order(2026, Default::default());
    let both = |step: u64| {
        [stretch(&order, step.pow(4) * 30 + step, 20, 20), stretch(&habits, step.pow(3), 20, 20)]
            .concat()
    };
    let samples = (0..400).flat_map(both);
    let sampled = samples.map(Option::unwrap).fold(Fingerprint::default(), Fingerprint::and);
    assert_eq!(
        (order.fingerprint().unwrap().0, sampled.0),
        (17607749467969051188, 4335173065064170668)
    );
}

#[test]
fn a_trained_model_ranks_by_frequency_and_crosses_stems_with_rules() {
    let saved = file("Falcon#7\nheron99\nheron99\nheron99\n2osprey\n2osprey\n\nMcKite\n");
    let all: Vec<Vec<u8>> = stretch(&train(&list(&saved)).unwrap(), 0, 2_000_000, 50_000)
        .into_iter()
        .flatten()
        .collect();
    assert_eq!(all[..4], ["heron99", "2osprey", "Falcon#7", "McKite"].map(Vec::from));
    assert_among(&all[4..], &["osprey99", "falcon99", "2heron", "2falcon", "Heron#7", "Osprey#7"]);
    assert!(all.len() < 30, "it knows nothing but the list");
}

#[test]
fn merging_keeps_every_guess_once_and_near_its_rank() {
    let [all, some_again] =
        ["?d?d?d?d", "?d?d7?h"].map(|mask| Arc::new(mask.parse::<Mask>().unwrap()));
    let chain = Chain::merged(&[(all, Pace::COMMON), (some_again, Pace::new(5, &[(0, 2.0)]))]);
    let mut seen = HashSet::new();
    let expected: Vec<_> =
        spell_out(&chain, 999).into_iter().filter(|guess| seen.insert(guess.clone())).collect();
    assert!(expected.len() == 10_600 && spell_out(&Distinct::new(chain), 999) == expected);
    assert!(
        (5..9).contains(
            &expected.iter().position(|guess| guess.as_deref() == Some(b"0070")).unwrap()
        )
    );
}

fn assert_among(guesses: &[Vec<u8>], expected: &[&str]) {
    for password in expected {
        assert!(guesses.contains(&password.as_bytes().to_vec()), "{password}");
    }
}

#[test]
fn a_person_gives_names_numbers_and_their_plain_spellings() {
    let person = Person {
        login: br"CORP\Test.User2",
        about: "Émile Müller,Lab,555-0199".as_bytes(),
        home: b"/srv/kiln/",
    };
    let words_of = |person: Person<'_>| Vec::from_iter(person.words().iter().map(Vec::from));
    let words = words_of(person);
    assert_eq!(words[0], person.login);
    assert_among(
        &words,
        &["test.user2", "émile", "Émile", "emile", "mueller", "muller", "kiln", "émilemüller"],
    );
    assert_among(
        &words_of(Person { about: b"Build Robot,,555-0199", ..Person::default() }),
        &["brobot", "BuildRobot", "5550199"],
    );
}

#[test]
fn words_seasons_and_recovered_passwords_follow_the_date() {
    let tailor = Tailor::new(2031);
    assert_among(
        &tailor.of_words(&["acme".into(), "Berlin".into()]),
        &["Acme2031!", "acme2030", "berlin31", "AcmeBerlin1", "4cm3"],
    );
    let january = seasons(Month { year: 2031, number: 1 });
    assert_eq!(january[0], b"Winter2031");
    assert_among(&january, &["Winter2030!", "Fall2030", "Autumn30!", "summer2026", "March2031!"]);
    assert_among(
        &tailor.variations(b"Quartz09!"),
        &["Quartz10!", "Quartz08!", "Quartz31!", "Quartz09#", "quartz09!", "Quartz123"],
    );
}

#[test]
fn a_password_is_no_variation_of_itself() {
    for password in ["Svc72031!", "quartz", "QUARTZ31", "4711", "Quartz123"] {
        assert!(!Tailor::new(2031).variations(password.as_bytes()).contains(&password.into()));
    }
}
