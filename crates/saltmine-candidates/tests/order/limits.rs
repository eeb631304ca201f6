//! Files that unpack to far more than their size, and files without an end.

use crate::wordlists::packed;
use crate::{file, list};
use saltmine_candidates::{
    Candidates, Error, Mask, MaskOptions, Product, RuleFile, Wordlist, WordlistOptions, train,
};
use std::path::Path;

/// One line of 260 MiB, and then a cut stream: a reader that goes that far fails for another cause.
fn swollen(program: &str) -> Vec<u8> {
    let stream = packed(program, &"a".repeat(4 << 20));
    [&stream.repeat(65), &stream[..stream.len() / 2]].concat()
}

fn assert_refused<T>(result: Result<T, Error>, path: &Path, cause: &str) {
    let message = result.err().expect("a refusal").to_string();
    assert!(message.starts_with(path.to_str().unwrap()) && message.contains(cause), "{message}");
}

#[test]
fn one_huge_line_is_refused_at_the_limit() {
    for program in ["gzip", "xz", "zstd"] {
        let huge = file(swollen(program));
        assert_refused(train(&list(&huge)), huge.path(), "larger than 256 MiB");
    }
    let huge = file(swollen("zstd"));
    let combined = Product::new(list(&file("word"))).add_words(&list(&huge));
    assert_refused(combined, huge.path(), "larger than 256 MiB");
    assert_refused(list(&huge).cursor(0).unwrap().next(1), huge.path(), "longer than 256 MiB");
}

#[test]
fn skipped_lines_count_towards_a_loaded_lists_limit_but_a_streamed_one_goes_on() {
    let long_lines = packed("zstd", &("a".repeat(4095) + "\n").repeat(1024)).repeat(40);
    let files = [file(&long_lines), file(&long_lines), file("word")];
    let words = Wordlist::open(&files, WordlistOptions::default()).unwrap();
    assert_refused(train(&words), files[1].path(), "larger than 256 MiB");

    let joined = file([&long_lines[..], &long_lines, &packed("zstd", "word")].concat());
    let chunk = list(&joined).cursor(2 * 40 * 1024).unwrap().next(9).unwrap().unwrap();
    assert_eq!(chunk.guesses.get(0), b"word");
}

#[test]
fn rules_and_masks_without_an_end_are_refused_and_not_cut_short() {
    let endless = Path::new("/dev/zero");
    assert_refused(RuleFile::read(endless, drop), endless, "larger than 256 MiB");
    assert_refused(Mask::read(endless, &MaskOptions::default()), endless, "larger than 256 MiB");
}
