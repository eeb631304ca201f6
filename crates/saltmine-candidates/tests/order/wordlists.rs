use crate::{Spelled, file, list, some, spell_out};
use fastrand::Rng;
use saltmine_candidates::{Candidates, Error, Size, Wordlist, WordlistOptions};
use std::process::Command;

fn words_in(bytes: &[u8]) -> Spelled {
    spell_out(&list(&file(bytes)), 3000)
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
fn pages_that_are_sorted_at_once_keep_their_order() {
    let word = |n: usize| {
        if n.is_multiple_of(7) { String::new() } else { n.to_string().repeat(1 + n % 3) }
    };
    let words = Vec::from_iter((1..300_000).map(word));
    assert!(spell_out(&list(&file(words.join("\n") + "\n")), 200_000) == some(&words));
}

#[test]
fn a_chunk_is_bounded_however_many_words_are_asked_for() {
    let saved = file(format!("{}\n", "x".repeat(499)).repeat(100_000));
    let mut cursor = list(&saved).cursor(0).unwrap();
    let chunks = std::iter::from_fn(|| cursor.next(usize::MAX).unwrap());
    let counts = Vec::from_iter(chunks.map(|chunk| chunk.guesses.count()));
    assert!(counts.len() > 1 && counts.iter().sum::<usize>() == 100_000, "{counts:?}");
}

pub fn packed(program: &str, text: &str) -> Vec<u8> {
    Command::new(program).arg("-c").arg(file(text).path()).output().unwrap().stdout
}

#[test]
fn compression_is_told_by_content_and_joined_streams_are_all_read() {
    let words: Vec<String> = (0..20_000).map(|n| format!("word{n}")).collect();
    for program in ["gzip", "xz", "zstd"] {
        let halves: Vec<_> =
            words.chunks(10_000).map(|half| packed(program, &(half.join("\r\n") + "\n"))).collect();
        assert!(words_in(&halves.concat()) == some(&words), "{program}");
    }
}

#[test]
fn a_cut_archive_is_an_error_and_not_the_end() {
    let read_all = |bytes: &[u8]| -> Result<(), Error> {
        let cut = file(bytes);
        let mut cursor = Wordlist::open(&[&cut], WordlistOptions::default())?.cursor(0)?;
        while cursor.next(100_000)?.is_some() {}
        Ok(())
    };
    for lines in [100, 300_000] {
        let text: String = (0..lines).map(|n| format!("{:020}\n", n % 1000)).collect();
        for program in ["gzip", "xz", "zstd"] {
            let whole = packed(program, &text);
            assert!(read_all(&whole).is_ok());
            for kept in [whole.len() - 1, whole.len() * 9 / 10, 7] {
                assert!(
                    read_all(&whole[..kept]).is_err(),
                    "{program}, {lines} lines, {kept} bytes"
                );
            }
        }
    }
}

#[test]
fn a_folders_files_come_by_name_and_their_last_lines_stay_apart() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("b")).unwrap();
    for (name, bytes) in [
        ("c", b"\xef\xbb\xbf4".to_vec()),
        ("a", b"1\n2".to_vec()),
        ("b/z", packed("gzip", "3")),
        ("b/empty", Vec::new()),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    let words = Wordlist::open(&[&folder], WordlistOptions::default()).unwrap();
    assert_eq!(
        (spell_out(&words, 3), words.size()),
        (some(["1", "2", "3", "4"]), Size::Exact(4.0))
    );
}

#[test]
fn the_lists_encoding_and_the_passwords_are_apart() {
    let words = |bytes: &[u8], list: Option<&str>, password: &str| {
        let options = WordlistOptions {
            list_encoding: list.map(|name| name.parse().unwrap()),
            password_encoding: password.parse().unwrap(),
        };
        let saved = file(bytes);
        spell_out(&Wordlist::open(&[&saved], options).unwrap(), 9)
    };
    assert_eq!(words(b"\xef\xe0\xf0\xee\xeb\xfc", Some("cp1251"), "utf-8"), some(["пароль"]));
    assert_eq!(words(b"\xef\xe0", Some("cp1251"), "koi8-r"), some([b"\xd0\xc1"]));
    let expected = [Some(b"\xe9".to_vec()), None, Some(b"\xc3\xa9".to_vec())];
    assert_eq!(words("é\nя\n$HEX[c3a9]".as_bytes(), None, "latin1"), expected);
}

#[test]
fn a_fingerprint_follows_the_content() {
    let [a, copy, b] =
        ["one\ntwo", "one\ntwo", "one\ntwO"].map(|text| list(&file(text)).fingerprint().unwrap());
    assert!(a == copy && a != b);
}

#[test]
fn lines_that_end_in_cr_alone_are_not_taken_for_one_word() {
    let saved = file("one\rtwo\r");
    assert!(list(&saved).cursor(0).unwrap().next(9).unwrap_err().to_string().contains("CR alone"));
    assert_eq!(words_in(b"one\rtwo\nthree\r"), some(["one\rtwo", "three"]));
}
