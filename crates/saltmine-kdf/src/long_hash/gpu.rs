//! The steps on a GPU, for units of all lengths at once. `long_hash.h` is the other side.

#![expect(unsafe_code)]

use super::{Lane, UNITS, digests, numbers};
use saltmine_core::kdf::long_hash::LongHash;
use saltmine_core::{Kdf, Pair};
use saltmine_devices::gpu::{Info, Source};
use saltmine_devices::{Result, Stop};
use saltmine_digests::BlockHash;
use saltmine_digests::plain::State;
use saltmine_lanes::{Scalar, Style};
use saltmine_search::Cores;
use saltmine_search::gpu::{Stepped, Stepper};
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// So many neighbouring lanes have their patterns side by side, word by word.
const ABREAST: usize = 32;
/// The words that follow a lane's state.
const PLACES: usize = 4;

pub struct OnGpu<H>(PhantomData<H>);

/// For each word of a step: the selector that puts a number's bytes into it, and that number's unit.
fn selectors(work: LongHash, unit_bytes: usize) -> Vec<[u64; 2]> {
    let mut words = vec![[0x3210, 0]; UNITS * unit_bytes / 4];
    for (at, unit, byte) in numbers(work, unit_bytes) {
        let ([selector, _], shift) = (words[at / 4], 4 * (3 - at % 4));
        words[at / 4] = [selector & !(15 << shift) | (4 + byte as u64) << shift, unit as u64];
    }
    words
}

fn advance<H: BlockHash>(
    (stepper, work): (&Stepper, LongHash),
    lanes: &[Lane<H>],
    ends: &[usize],
    stop: &Stop,
) -> Result<Vec<Vec<State<H>>>> {
    let (is_numbered, words) = (!matches!(work, LongHash::OpenPgp { .. }), H::IV.len());
    let (mut constants, mut selectors_at) = (Vec::<H::Scalar>::new(), BTreeMap::new());
    for alike in lanes.chunk_by(|a, b| a.unit.len() == b.unit.len()).filter(|_| is_numbered) {
        selectors_at.insert(alike[0].unit.len(), constants.len());
        constants.extend(
            selectors(work, alike[0].unit.len())
                .as_flattened()
                .iter()
                .map(|&word| H::Scalar::truncate(word)),
        );
    }
    let groups = Vec::from_iter(lanes.chunks(ABREAST));
    let size =
        |group: &[Lane<H>]| ABREAST * (15 + group.iter().map(Lane::period).max().unwrap_or(0));
    let starts = groups
        .iter()
        .scan(constants.len(), |next, group| Some(std::mem::replace(next, *next + size(group))));
    let starts = Vec::from_iter(starts);
    constants.append(&mut Cores::All.gather(groups.len(), &|group, patterns| {
        let start = patterns.len();
        patterns.resize(start + size(groups[group]), Default::default());
        for (column, lane) in groups[group].iter().enumerate() {
            patterns[start + column..]
                .iter_mut()
                .step_by(ABREAST)
                .zip(lane.pattern())
                .for_each(|(place, word)| *place = word);
        }
    }));
    let blocks = |lane: &Lane<H>| if is_numbered { lane.unit.len() } else { 1 };
    let states = Cores::All.gather(lanes.len(), &|number, states| {
        let (lane, pattern) = (&lanes[number], starts[number / ABREAST] + number % ABREAST);
        let places: [usize; PLACES] = [
            pattern,
            lane.period(),
            blocks(lane),
            *selectors_at.get(&lane.unit.len()).unwrap_or(&0),
        ];
        states.extend(
            lane.state[..words]
                .iter()
                .copied()
                .chain(places.map(|place| H::Scalar::truncate(place as u64))),
        );
    });
    assert!(u32::try_from(constants.len()).is_ok());
    let work = (lanes.len(), lanes.iter().map(blocks).sum::<usize>().div_ceil(lanes.len()));
    // SAFETY: each lane's places name its own pattern, and the selectors for a step of its length.
    let all = unsafe { stepper.run((&states, &constants), work, ends, stop) }?;
    let own = |state: &[H::Scalar]| std::array::from_fn(|i| state[i % words]);
    Ok(all.iter().map(|states| states.chunks(words + PLACES).map(own).collect()).collect())
}

impl<H: BlockHash> Stepped for OnGpu<H> {
    fn program(family: Kdf, _: &Info) -> Source {
        let is_numbered = !matches!(LongHash::of(family), LongHash::OpenPgp { .. });
        H::traced(Source::default(), Style::default())
            .define("IS_NUMBERED", u8::from(is_numbered))
            .define("ABREAST", ABREAST)
            .define("UNITS", UNITS)
            .code(include_str!("long_hash.h"))
    }

    fn digests(stepper: &Stepper, wave: &[Pair<'_>], stop: &Stop) -> Result<Vec<u8>> {
        let work = LongHash::of(wave[0].setting().kdf);
        digests::<H>(wave, Cores::All, stop, &|lanes, ends| {
            advance((stepper, work), lanes, ends, stop)
        })
    }
}
