use saltmine_candidates::{
    Candidates, Mask, MaskOptions, Product, Rules, Shard, ShardCursor, Wordlist, WordlistOptions,
};

/// Each guess of a shard with its position, read in chunks of any size.
fn read(candidates: &dyn Candidates, shard: Shard, allows_formula: bool) -> Vec<(u64, Vec<u8>)> {
    let (mut rng, mut guesses, mut position) = (fastrand::Rng::with_seed(1), Vec::new(), 0);
    let mut cursor = ShardCursor::new(candidates, shard, 0).unwrap();
    while let Some(chunk) =
        cursor.next(candidates, position..u64::MAX, 1 << rng.u32(..12), allows_formula).unwrap()
    {
        let each = |guess| (chunk.position(guess), chunk.guesses.get(guess));
        guesses.extend((0..chunk.guesses.count()).map(each));
        position = chunk.positions.end;
    }
    guesses
}

#[test]
fn the_shards_of_every_kind_of_attack_have_each_guess_once_and_at_its_position() {
    let words: Vec<String> = (0..2500).map(|n| format!("{}{n}", "w".repeat(n % 7))).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, words.join("\n")).unwrap();
    let list = Wordlist::open(&[&file], WordlistOptions::default()).unwrap();
    let (mut ruled, mut rules) = (Product::new(list.clone()), Rules::default());
    [b"$a", b"$b", b"$c"].iter().for_each(|rule| rules.push(*rule).unwrap());
    ruled.add_rules(rules);
    let options = MaskOptions { increment: Some(3..=4), ..MaskOptions::default() };
    let mask = Mask::new(b"?d?d?d?d", &options).unwrap();
    let suffixed = words.iter().flat_map(|word| ["a", "b", "c"].map(|end| format!("{word}{end}")));
    let digits = (0..1000).map(|n| format!("{n:03}")).chain((0..10_000).map(|n| format!("{n:04}")));
    let attacks: [(&dyn Candidates, Vec<String>); 3] =
        [(&list, words.clone()), (&ruled, suffixed.collect()), (&mask, digits.collect())];
    for (candidates, expected) in attacks {
        let expected = Vec::from_iter((0..).zip(expected.into_iter().map(String::into_bytes)));
        for (count, allows_formula) in [(1, false), (3, false), (4, true), (17, false)] {
            let shards = (1..=count).flat_map(|number| Shard::new(number, count));
            let mut all =
                Vec::from_iter(shards.flat_map(|shard| read(candidates, shard, allows_formula)));
            all.sort_unstable();
            assert!(all == expected, "{count} shards");
        }
    }
}
