use crate::{Spelled, file, list, some, spell_out};
use saltmine_candidates::Rulebook;
use saltmine_candidates::{Candidates, Product, RuleFile, Rules, Size};

fn rules(text: &str) -> Rules {
    let mut rules = Rules::default();
    text.lines().for_each(|line| rules.push(line.as_bytes()).unwrap());
    rules
}

fn product(words: &str, build: impl FnOnce(&mut Product)) -> Spelled {
    let words = file(words);
    let mut product = Product::new(list(&words));
    build(&mut product);
    let all = spell_out(&product, 70_000);
    assert_eq!(product.size(), Size::Exact(all.len() as f64));
    all
}

#[test]
fn rule_files_multiply_and_a_rejected_word_keeps_its_position() {
    let all = product("a\nbc", |product| {
        [":\nu", "$1\n>2"].into_iter().for_each(|text| product.add_rules(rules(text)))
    });
    let expected =
        [Some("a1"), None, Some("A1"), None, Some("bc1"), Some("bc"), Some("BC1"), Some("BC")];
    assert_eq!(all, expected.map(|guess| guess.map(Vec::from)));
}

#[test]
fn masks_go_before_or_after_and_lists_combine() {
    let words: Vec<String> = (0..300).map(|n| "w".repeat(n % 7) + &n.to_string()).collect();
    let each = |spell: fn(&str, usize) -> String| {
        some(words.iter().flat_map(|word| (0..1000).map(move |n| spell(word, n))))
    };
    let (text, mask) = (words.join("\n"), || "é?d?d?d".parse().unwrap());
    assert!(
        product(&text, |product| product.add_suffixes(mask()))
            == each(|word, n| format!("{word}é{n:03}"))
    );
    assert!(
        product(&text, |product| product.add_prefixes(mask()))
            == each(|word, n| format!("é{n:03}{word}"))
    );
    let second = file((0..1000).map(|n| format!("{n}\n")).collect::<String>());
    assert!(
        product(&text, |product| product.add_words(&list(&second)).unwrap())
            == each(|word, n| format!("{word}{n}"))
    );
}

#[test]
fn rules_reach_the_longest_passwords_and_what_is_longer_is_counted() {
    let words = file(["x".repeat(255), "y".repeat(512), "z".repeat(9999)].join("\n"));
    let mut product = Product::new(list(&words));
    product.add_rules(rules("$1\nd $1\n]"));
    let chunk = product.cursor(0).unwrap().next(99).unwrap().unwrap();
    let mut lengths = Vec::new();
    chunk.visit(|_, guess| lengths.push(guess.len()));
    assert_eq!((lengths, chunk.skipped), (vec![256, 511, 254, 511], 5));
}

#[test]
fn a_bad_rule_is_named_and_the_rest_are_kept() {
    let mut warnings = Vec::new();
    let kept =
        RuleFile::read(file("\u{feff}# note\r\nc\r\n\r\nTz\r\n$ \r\n?\r\ns1").path(), |warning| {
            warnings.push(warning)
        });
    assert_eq!(product("ab", |product| product.add_rule_file(kept.unwrap())), some(["Ab", "ab "]));
    for (warning, (line, cause)) in
        warnings.iter().zip([(4, "not 'z'"), (6, "no function"), (7, "lacks an argument")])
    {
        assert!(warning.contains(&format!(":{line}: ")) && warning.contains(cause), "{warning}");
    }
    assert!(warnings.len() == 3 && RuleFile::read(file("# none").path(), drop).is_err());
}

#[test]
fn no_rule_crashes_or_grows_without_bound() {
    let (mut rng, mut rules) = (fastrand::Rng::with_seed(3), Rules::default());
    let alphabet = br":lucCtrdf{}[]qkKEM46QTpD'zZLR+-.,yY<>_xO*X$^@e!/()sio3=%0129AZpahHSBv~?";
    while rules.count() < 50_000 {
        let _ = rules.push(
            &(0..rng.usize(1..9))
                .map(|_| alphabet[rng.usize(..alphabet.len())])
                .collect::<Vec<_>>(),
        );
    }
    for rule in 0..rules.count() {
        for length in [0, 1, 2, 9, 127, 512] {
            let mut word = vec![b'a'; length];
            rules.apply(rule, &mut word);
            assert!(word.len() <= if length < 128 { 255 } else { 2048 });
        }
    }
}
