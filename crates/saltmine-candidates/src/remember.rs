//! A password of which only fragments are remembered. They are put together in any order, and each
//! choice costs some levels: another case, a separator, a slip, a fragment left out.

use crate::grammar::{Grammar, Pattern, Table, level};
use crate::keyboard::{on_wrong_layouts, other_case};
use crate::like::slips::Hints;
use crate::spelling::{capital, transliterations, with_lookalikes};
use crate::{BadMask, Candidates, Encoding, Error, Fingerprint, Mask, Policy};
use foldhash::HashSet;

const REASON: &str = "made of remembered fragments";
const MOST_FRAGMENTS: usize = 12;
const LONGEST: usize = 64;
const MOST_STRINGS: f64 = 1e6;
/// Up to so many fragments come in every order. Of more, any four do.
const MOST_PERMUTED: usize = 6;
const REORDERED: i32 = 2;
const LEFT_OUT: i32 = 5;
/// What stands between all fragments, and what that costs.
const SEPARATORS: [(&str, i32); 5] = [("", 0), (" ", 4), ("_", 4), ("-", 4), (".", 5)];
/// What stands between two of them.
const LINKS: [(&str, i32); 4] = [
    ("& + and And @ ! # * _ - .", 7),
    ("$ , / 2 4 n N the The my My is Is love Love loves Loves of Of 1 123", 11),
    ("und et y e en i Und", 12),
    ("? = : ; ~ % ^ 0 3 5 6 7 8 9", 15),
];
const BEGINNINGS: [(&str, i32); 2] = [
    ("my My ILove ilove Ilove iLove the The ! 1 # @", 11),
    ("i I love Love our Our dear go Go $ * 123 mein mon mi", 14),
];
const ENDINGS: [(&str, i32); 4] = [
    ("! 1", 4),
    ("123 1! . ? # * @ $ !! 2", 8),
    ("12 01 1234 123! 3 7 0 s _ +", 10),
    ("4 5 6 8 9 00 11 69 99 007 !!! 4ever forever", 13),
];

/// Why fragments cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum BadFragment {
    /// They are too many, or one is empty or too long.
    #[error("there may be {MOST_FRAGMENTS} fragments, of 1 to {LONGEST} characters each")]
    Size,
    /// The mask at this place, counted from 1, has too many strings.
    #[error("fragment {0} stands for over a million strings; give some of it as --mask")]
    Vague(usize),
    /// That at this place is no sound mask.
    #[error("fragment {0}: {1}")]
    Mask(usize, BadMask),
}

/// Strings by their costs, of which each keeps its lowest.
fn table(mut strings: Vec<(String, i32)>, encoding: Encoding) -> Table {
    let mut seen = HashSet::default();
    strings.sort_by_key(|(_, cost)| *cost);
    let encoded = strings.iter().filter_map(|(string, cost)| {
        Some((encoding.encode(string.as_bytes())?.into_owned(), -cost))
    });
    Table::of_levels(encoded.filter(|(string, _)| seen.insert(string.clone())))
}

fn listed(lists: &[(&str, i32)]) -> Vec<(String, i32)> {
    lists
        .iter()
        .flat_map(|&(list, cost)| list.split(' ').map(move |string| (string.into(), cost)))
        .collect()
}

fn cases(text: &str) -> [(String, i32); 5] {
    let lower = text.to_lowercase();
    [
        (text.into(), 0),
        (capital(&lower), 2),
        (lower, 2),
        (text.to_uppercase(), 6),
        (text.chars().map(other_case).collect(), 9),
    ]
}

/// What may have been typed for `text`.
fn forms(text: &str) -> Vec<(String, i32)> {
    let mut spellings = vec![(text.to_owned(), 0)];
    spellings.extend(
        transliterations(text).into_iter().map(|own| (own, if text.is_ascii() { 6 } else { 2 })),
    );
    let mut forms = Vec::from_iter(
        spellings.iter().flat_map(|(own, cost)| cases(own).map(|(form, more)| (form, cost + more))),
    );
    let hints = Hints::new(&[]);
    for (form, cost) in forms.clone().into_iter().filter(|(_, cost)| *cost <= 4) {
        forms.extend(
            with_lookalikes(&form).into_iter().map(|(own, weight)| (own, cost + 7 - level(weight))),
        );
        forms.extend(on_wrong_layouts(&form).map(|own| (own, cost + 8)));
        for slip in 1..=4 {
            hints.slips(&form, slip, &mut |own| {
                forms.extend((!own.is_empty()).then(|| (own.into(), cost + 4 + 3 * slip as i32)))
            });
        }
    }
    forms
}

/// A question mark is itself unless the name of a set follows it.
fn as_mask(text: &str) -> Option<String> {
    let (mut mask, mut has_sets, mut characters) = (String::new(), false, text.chars().peekable());
    while let Some(character) = characters.next() {
        mask.push(character);
        if character == '?' {
            let name = characters.next_if(|&name| "ludsahH?".contains(name));
            has_sets |= name.is_some();
            mask.push(name.unwrap_or('?'));
        }
    }
    has_sets.then_some(mask)
}

fn fragment(place: usize, text: &str) -> Result<Vec<(String, i32)>, BadFragment> {
    let Some(mask) = as_mask(text) else { return Ok(forms(text)) };
    let mask: Mask = mask.parse().map_err(|error| {
        if let Error::Mask(cause) = error {
            BadFragment::Mask(place, cause)
        } else {
            BadFragment::Size
        }
    })?;
    if mask.count() > MOST_STRINGS {
        return Err(BadFragment::Vague(place));
    }
    // Its strings share what one remembered string would have, though leaving it out is no likelier.
    let each = level(mask.count()) / 2;
    let strings = (0..mask.count() as u64).flat_map(|position| {
        let mut string = Vec::new();
        mask.append(position, &mut string);
        let all = cases(&String::from_utf8_lossy(&string));
        all.into_iter()
            .take(if mask.count() > 1e4 { 1 } else { 4 })
            .map(move |(form, cost)| (form, each + cost))
    });
    // It may have been meant as it stands.
    Ok(strings.chain([(text.into(), each + 4)]).collect())
}

/// Passes `visit` each order of up to `most` of so many fragments that begins with `order`.
fn orders(count: usize, most: usize, order: &mut Vec<usize>, visit: &mut impl FnMut(&[usize])) {
    for next in 0..count {
        if !order.contains(&next) && order.len() < most {
            order.push(next);
            visit(order);
            orders(count, most, order, visit);
            order.pop();
        }
    }
}

/// The guesses that are made of `fragments` and that `policy` allows, the nearest first. A fragment
/// may have the sets of a mask, such as `?d`. Some guesses come twice.
pub fn remembered(
    fragments: &[String],
    policy: Policy,
    encoding: Encoding,
) -> Result<impl Candidates + use<>, BadFragment> {
    if fragments.len() > MOST_FRAGMENTS
        || fragments.iter().any(|text| !(1..=LONGEST).contains(&text.chars().count()))
    {
        return Err(BadFragment::Size);
    }
    let tables = (1..)
        .zip(fragments)
        .map(|(place, text)| Ok(table(fragment(place, text)?, encoding)))
        .collect::<Result<Vec<_>, _>>()?;
    let optional =
        |lists: &[(&str, i32)]| table([vec![(String::new(), 0)], listed(lists)].concat(), encoding);
    let (beginnings, endings) = (optional(&BEGINNINGS), optional(&ENDINGS));
    let links = table(
        [
            listed(&LINKS),
            [("", 0), (" ", 7), (" and ", 9), (" & ", 10)]
                .map(|(link, cost)| (link.into(), cost))
                .into(),
        ]
        .concat(),
        encoding,
    );
    let separators = SEPARATORS.map(|(separator, cost)| {
        (if cost == 0 { links.clone() } else { Table::of_levels([(separator, 0)]) }, cost)
    });
    let (count, mut patterns) = (tables.len(), Vec::new());
    let mut add = |order: &[usize]| {
        let cost =
            LEFT_OUT * (count - order.len()) as i32 + if order.is_sorted() { 0 } else { REORDERED };
        for (separator, more) in &separators[..if order.len() == 1 { 1 } else { separators.len() }]
        {
            let middle = order.iter().flat_map(|&place| [separator, &tables[place]]).skip(1);
            let all = Vec::from_iter([&beginnings].into_iter().chain(middle).chain([&endings]));
            patterns.extend(
                Pattern::new(1.0, &all, REASON)
                    .map(|pattern| Pattern { level: -cost - more, ..pattern }),
            );
        }
    };
    orders(count, if count <= MOST_PERMUTED { count } else { 4 }, &mut Vec::new(), &mut add);
    if count > MOST_PERMUTED {
        add(&Vec::from_iter(0..count));
    }
    let fingerprint = fragments
        .iter()
        .fold(Fingerprint::of("remembered 1").and(encoding.name()), Fingerprint::and);
    Ok(Grammar::new(patterns.into(), policy, fingerprint))
}
