//! Every guess comes exactly once, at its position, however the chunks are cut.

use fastrand::Rng;
use saltmine_candidates::{Candidates, CommonPasswords, Mask, Size, Wordlist};

/// The guess at each position, or `None` where a line was skipped.
fn spell_out(candidates: &dyn Candidates, largest_chunk: usize) -> Vec<Option<Vec<u8>>> {
    let (mut cursor, mut rng) = (candidates.cursor().unwrap(), Rng::with_seed(1));
    let mut all = Vec::new();
    while let Some(chunk) = cursor.next(rng.usize(1..=largest_chunk)).unwrap() {
        all.resize(all.len() + chunk.guesses.count() + chunk.skipped, None);
        for guess in 0..chunk.guesses.count() {
            assert_eq!(all[chunk.position(guess) as usize].replace(chunk.guesses.get(guess)), None);
        }
    }
    all
}

fn words_in(bytes: &[u8]) -> Vec<Option<Vec<u8>>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    spell_out(&Wordlist::open(file.path()).unwrap(), 3000)
}

fn some<W: AsRef<[u8]>>(words: impl IntoIterator<Item = W>) -> Vec<Option<Vec<u8>>> {
    words.into_iter().map(|word| Some(word.as_ref().to_vec())).collect()
}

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
    assert!("ab?x".parse::<Mask>().unwrap_err().to_string().contains("character 3"));
    assert!("ab?".parse::<Mask>().is_err() && "a".repeat(513).parse::<Mask>().is_err());
}

#[test]
fn wordlist_lines_are_bytes() {
    let expected: [&[u8]; 6] = [b" a ", b"#b", b"", b"\xff\xfe", b"c:\n", b"last"];
    assert_eq!(words_in(b" a \n#b\n\n\xff\xfe\n$HEX[633A0a]\nlast"), some(expected));
}

#[test]
fn wordlists_saved_on_windows_read_the_same() {
    let text = "\u{feff}first\r\nпароль\r\nlast";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for saved in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        assert_eq!(words_in(&saved), some(["first", "пароль", "last"]));
    }
}

#[test]
fn long_lines_are_skipped_whole_and_others_survive_every_buffer_edge() {
    let mut rng = Rng::with_seed(2);
    let mut lines: Vec<Vec<u8>> =
        (0..5000).map(|_| vec![rng.u8(b'a'..); rng.usize(..520)]).collect();
    lines[100] = vec![b'x'; 1 << 20];
    let expected: Vec<_> =
        lines.iter().map(|line| (line.len() <= 512).then(|| line.clone())).collect();
    assert!(words_in(&[lines.join(&b"\r\n"[..]), b"\n".to_vec()].concat()) == expected);
}

#[test]
fn the_built_in_list_has_its_stated_size_and_the_likeliest_first() {
    let all = spell_out(&CommonPasswords, 100_000);
    assert_eq!(CommonPasswords.size(), Size::Exact(all.len() as f64));
    assert_eq!(all[..3], some(["", "123456", "password"]));
    assert!(all.len() > 999_000);
}
