use crate::{file, some, spell_out, stretch};
use saltmine_candidates::{Candidates, Mask, MaskOptions, Size};

#[test]
fn a_mask_counts_up_with_its_last_place_fastest() {
    let mask: Mask = "é?d?d??x?d?d?d".parse().unwrap();
    let expected = some((0..100_000).map(|n| format!("é{:02}?x{:03}", n / 1000, n % 1000)));
    for largest_chunk in [7, 9000, 50_000] {
        assert!(spell_out(&mask, largest_chunk) == expected);
    }
    assert_eq!(spell_out(&"".parse::<Mask>().unwrap(), 5), some([""]));
}

#[test]
fn a_masks_sets_have_their_sizes_and_a_bad_one_is_named() {
    for (mask, size) in
        [("?l?u", 676.0), ("?s", 33.0), ("?a", 95.0), ("?b", 256.0), ("?h?H", 256.0)]
    {
        assert_eq!(mask.parse::<Mask>().unwrap().size(), Size::Exact(size));
    }
    assert!("ab?x".parse::<Mask>().err().unwrap().to_string().contains("character 3"));
    assert!("ab?".parse::<Mask>().is_err() && "a".repeat(513).parse::<Mask>().is_err());
}

fn with_set(set: &str) -> MaskOptions {
    MaskOptions {
        custom_sets: [Some(set.into()), Some("?1x".into()), None, None],
        ..MaskOptions::default()
    }
}

#[test]
fn sets_hold_whole_characters_each_once() {
    let mask = Mask::new(b"?1?2", &with_set("aяa😀")).unwrap();
    let expected = ["a", "я", "😀"]
        .map(|first| ["a", "я", "😀", "x"].map(|second| format!("{first}{second}")));
    assert_eq!(spell_out(&mask, 5), some(expected.concat()));
    assert!(
        Mask::new(b"?3", &with_set("a"))
            .err()
            .unwrap()
            .to_string()
            .contains("?3 at character 1 is not defined")
    );
}

#[test]
fn characters_are_spelled_in_the_passwords_encoding_or_refused() {
    let options = |set| MaskOptions { encoding: "latin1".parse().unwrap(), ..with_set(set) };
    assert_eq!(
        spell_out(&Mask::new("é?1".as_bytes(), &options("üa")).unwrap(), 5),
        some([b"\xe9\xfc", b"\xe9a"])
    );
    assert!(
        Mask::new(b"?1", &options("я")).err().unwrap().to_string().contains("lacks character 1")
    );
}

#[test]
fn increments_count_characters_and_come_shortest_first() {
    let options = MaskOptions { increment: Some(2..=9), ..with_set("01") };
    assert_eq!(
        spell_out(&Mask::new("é?1?1".as_bytes(), &options).unwrap(), 3),
        some(["é0", "é1", "é00", "é01", "é10", "é11"])
    );
    assert!(Mask::new(b"a", &options).is_err());
}

#[test]
fn a_file_of_masks_reads_as_saved_and_a_bad_line_is_named() {
    let masks = file("\u{feff}# pins\r\nab,?1c,?2\\,\r\n\r\n\\#?1");
    assert_eq!(
        spell_out(&Mask::read(masks.path(), &with_set("z")).unwrap(), 2),
        some(["a,", "b,", "c,", "#z"])
    );
    let error = Mask::read(file("?d\n\n?d?x\n").path(), &MaskOptions::default()).err().unwrap();
    assert!(error.to_string().contains("line 3: the ? at character 3"), "{error}");
}

#[test]
fn a_mask_too_large_to_count_starts_anywhere() {
    let mask: Mask = "?d".repeat(25).parse().unwrap();
    assert_eq!(
        stretch(&mask, 1 << 60, 2, 2),
        some([1u64 << 60, (1 << 60) + 1].map(|n| format!("{n:025}")))
    );
}
