//! Random words, masks and rules, with their meanings written apart from saltmine's.

use fastrand::Rng;

/// Lengths at which some hash starts another block, cuts its input, or changes its kernel.
const EDGES: [usize; 14] = [8, 14, 16, 28, 32, 56, 64, 72, 112, 128, 224, 256, 384, 512];
const MOST_BYTES: usize = 1 << 23;
/// The custom set `?1`, of one, two and three bytes a character.
pub const CUSTOM: &str = "qäö€";

/// The choices for one part of a guess.
pub type Choices = Vec<Vec<u8>>;

pub fn length(most: usize, rng: &mut Rng) -> usize {
    let length = match rng.u8(..8) {
        0 => rng.usize(..=most),
        1 => rng.usize(..=130),
        2 => EDGES[rng.usize(..EDGES.len())] + rng.usize(..3) - 1,
        _ => rng.usize(..=20),
    };
    length.min(most)
}

/// Up to `count` words of one length or of many, a few of them outside ASCII.
pub fn list(count: u64, longest: usize, shape: &mut Rng) -> Choices {
    let (only, rng) = (shape.bool().then(|| length(longest, shape)), &mut shape.fork());
    let (mut words, mut bytes) = (Choices::new(), 0);
    while (words.len() as u64) < count.max(1) && bytes < MOST_BYTES {
        let length = only.unwrap_or_else(|| length(longest, rng));
        let mut word = Vec::from_iter((0..length).map(|_| rng.u8(b'%'..=b'~')));
        if length > 2 && rng.u8(..16) == 0 {
            word[rng.usize(..length - 1)..][..2].copy_from_slice("é".as_bytes());
        }
        bytes += length + 8;
        words.push(word);
    }
    words
}

/// A mask of at most `count` strings and about `longest` bytes, and the choices of each place.
pub fn mask(mut count: u64, longest: usize, shape: &mut Rng) -> (String, Vec<Choices>) {
    let bytes = |ranges: &[(u8, u8)]| {
        Choices::from_iter(
            ranges.iter().flat_map(|&(first, last)| first..=last).map(|byte| vec![byte]),
        )
    };
    let sets = [
        ("?d", bytes(&[(b'0', b'9')])),
        ("?l", bytes(&[(b'a', b'z')])),
        (
            "?a",
            bytes(&[
                (b'a', b'z'),
                (b'A', b'Z'),
                (b'0', b'9'),
                (b' ', b'/'),
                (b':', b'@'),
                (b'[', b'`'),
                (b'{', b'~'),
            ]),
        ),
        ("?1", CUSTOM.chars().map(|character| character.to_string().into()).collect()),
    ];
    let sets = &sets[..if shape.u8(..4) == 0 { 4 } else { 3 }];
    let (length, rng) = (length(longest - 64, shape), &mut shape.fork());
    let mut places: Vec<(String, Choices)> = Vec::new();
    while let Some((name, set)) =
        rng.choice(Vec::from_iter(sets.iter().filter(|(_, set)| set.len() as u64 <= count)))
    {
        count /= set.len() as u64;
        places.push((name.to_string(), set.clone()));
    }
    while places.len() < length.max(1) {
        let character = rng.alphanumeric().to_string();
        places.insert(rng.usize(..=places.len()), (character.clone(), vec![character.into()]));
    }
    places.into_iter().unzip()
}

/// A rule that at most doubles a word and adds three bytes.
pub fn rule(rng: &mut Rng) -> Vec<u8> {
    let mut rule = vec![if rng.u8(..16) == 0 { b'd' } else { b':' }];
    for _ in 0..rng.usize(..4) {
        let (function, arguments) =
            [(b'$', 1), (b'$', 1), (b'^', 1), (b's', 2), (b'u', 0), (b'r', 0), (b']', 0)]
                [rng.usize(..7)];
        rule.push(function);
        rule.extend((0..arguments).map(|_| rng.alphanumeric() as u8));
    }
    rule
}

pub fn apply(mut rule: &[u8], word: &mut Vec<u8>) {
    while let Some(function) = rule.split_off_first() {
        let mut argument = || *rule.split_off_first().expect("a rule of ours");
        match function {
            b'd' => word.extend_from_within(..),
            b'$' => word.push(argument()),
            b'^' => word.insert(0, argument()),
            b's' => {
                let (old, new) = (argument(), argument());
                word.iter_mut().filter(|byte| **byte == old).for_each(|byte| *byte = new);
            }
            b'u' => word.make_ascii_uppercase(),
            b'r' => word.reverse(),
            b']' => drop(word.pop()),
            _ => {}
        }
    }
}
