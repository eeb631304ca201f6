//! One digest over a unit that is repeated many times.
//!
//! The message's words repeat too, so each lane reads its blocks from a short *pattern*. Where the
//! units are numbered, a step is 64 of them, which are whole blocks; otherwise it is one block.

mod cpu;
mod gpu;

use saltmine_core::Derivation;
use saltmine_core::Pair;
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::long_hash::{LongHash, NUMBER_BYTES, RAR_TAPS, rar_keys, rar_rewrites};
use saltmine_devices::{Result, Stop};
use saltmine_digests::plain::{self, State};
use saltmine_digests::{BlockHash, Md5, Ripemd160, Sha1, Sha256, Sha512};
use saltmine_lanes::Scalar;
use saltmine_search::gpu::{SteppedKernel, tuned_path};
use saltmine_search::{ByReference, Cores, FastPath};

/// The numbered units of a step.
const UNITS: usize = 64;
/// OpenPGP's least count. A hash of one unit is shorter.
const LEAST_REPEATED_BYTES: u32 = 1024;

/// The kernels of a `family`.
pub fn fast_path(family: LongHash) -> Box<dyn FastPath> {
    fn by<H: BlockHash>(family: LongHash) -> Box<dyn FastPath> {
        tuned_path::<SteppedKernel<gpu::OnGpu<H>>>(family, "loop", |_, cpu| cpu::searcher::<H>(cpu))
    }
    match family.function() {
        Function::Md5 => by::<Md5>(family),
        Function::Sha1 => by::<Sha1>(family),
        Function::Ripemd160 => by::<Ripemd160>(family),
        Function::Sha224 | Function::Sha256 => by::<Sha256>(family),
        Function::Sha384 | Function::Sha512 => by::<Sha512>(family),
        _ => Box::new(ByReference),
    }
}

/// One hash, where its steps begin.
struct Lane<H: BlockHash> {
    place: usize,
    /// The unit, from where the steps begin within it.
    unit: Vec<u8>,
    state: State<H>,
}

impl<H: BlockHash> Lane<H> {
    /// After so many words its pattern repeats.
    fn period(&self) -> usize {
        self.unit.len() >> self.unit.len().trailing_zeros().min(H::Scalar::BYTES.ilog2())
    }

    /// The pattern, and enough of it again that any block lies in one piece.
    fn pattern(&self) -> Vec<H::Scalar> {
        let words = self.period() + 15;
        let bytes = self.unit.repeat((words * H::Scalar::BYTES).div_ceil(self.unit.len()));
        plain::words::<H>(&bytes).take(words).collect()
    }
}

/// For a step of units that have so many `bytes`: each byte of a number, as its place in the step,
/// its unit, and which of the number's bytes it is.
fn numbers(work: LongHash, bytes: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let units =
        work.number_at(bytes).into_iter().flat_map(|at| (0..UNITS).map(move |unit| (at, unit)));
    units.flat_map(move |(at, unit)| {
        (0..NUMBER_BYTES).map(move |byte| (unit * bytes + at + byte, unit, byte))
    })
}

/// Gives the states of some lanes after each of some counts of steps. The lanes are in order of length.
type Advance<'a, H> = &'a dyn Fn(&[Lane<H>], &[usize]) -> Result<Vec<Vec<State<H>>>>;

fn digests<H: BlockHash>(
    wave: &[Pair<'_>],
    cores: Cores,
    stop: &Stop,
    advance: Advance<'_, H>,
) -> Result<Vec<u8>> {
    let work = LongHash::of(wave[0].setting().kdf);
    let (ends, zeros) = match work {
        LongHash::SevenZip(power) => (vec![(1 << power) / UNITS], 0),
        LongHash::Rar3(power) => {
            (Vec::from_iter((1..=RAR_TAPS).map(|tap| (tap << power) / RAR_TAPS / UNITS)), 0)
        }
        LongHash::OpenPgp { bytes: ..LEAST_REPEATED_BYTES, .. } => (vec![0], 0),
        LongHash::OpenPgp { bytes, zeros, .. } => (
            vec![(usize::from(zeros) + bytes as usize) / H::BLOCK_BYTES - usize::from(zeros > 0)],
            zeros.into(),
        ),
    };
    let first_state = plain::first_state::<H>(work.function().bytes());
    let mut lanes = cores.gather(wave.len(), &|place, lanes| {
        let (mut unit, mut state) =
            (work.unit(&wave[place].parts.concat(), &wave[place].setting().salt), first_state);
        let is_for_reference = match work {
            LongHash::SevenZip(_) => false,
            LongHash::Rar3(_) => rar_rewrites(unit.len()),
            LongHash::OpenPgp { bytes, .. } => unit.is_empty() || unit.len() > bytes as usize,
        };
        if ends[0] == 0 || is_for_reference {
            return;
        }
        if zeros > 0 {
            let block = std::iter::repeat_n(0, zeros)
                .chain(unit.iter().copied().cycle())
                .take(H::BLOCK_BYTES);
            state = plain::absorbed::<H>(state, &Vec::from_iter(block));
            let turn = (H::BLOCK_BYTES - zeros) % unit.len();
            unit.rotate_left(turn);
        }
        lanes.push(Lane::<H> { place, unit, state });
    });
    lanes.sort_by_key(|lane| lane.unit.len());
    let states = if lanes.is_empty() { Vec::new() } else { advance(&lanes, &ends)? };

    let digest = |state: State<H>, before: usize, mut rest: Vec<u8>| {
        plain::pad::<H>(&mut rest, before);
        let state = plain::absorbed::<H>(state, &rest);
        rest.clear();
        plain::write::<H>(&state[..work.function().bytes() / H::Scalar::BYTES], &mut rest);
        rest
    };
    let finish = |number: usize| {
        let (unit, last, steps) =
            (&lanes[number].unit, states[ends.len() - 1][number], ends[ends.len() - 1]);
        let whole = || digest(last, steps * UNITS * unit.len(), Vec::new());
        match work {
            LongHash::SevenZip(_) => whole(),
            LongHash::Rar3(_) => {
                let before = [(first_state, 0)]
                    .into_iter()
                    .chain(states.iter().map(|all| all[number]).zip(ends.iter().copied()));
                let tap = |(state, steps): (State<H>, usize)| {
                    let numbered = [
                        &unit[..unit.len() - NUMBER_BYTES],
                        &(steps * UNITS).to_le_bytes()[..NUMBER_BYTES],
                    ];
                    digest(state, steps * UNITS * unit.len(), numbered.concat())
                };
                rar_keys(before.take(RAR_TAPS).map(tap), &whole())
            }
            LongHash::OpenPgp { bytes, .. } => {
                let left = (zeros + bytes as usize) % H::BLOCK_BYTES;
                let rest = unit.iter().cycle().skip(steps * H::BLOCK_BYTES % unit.len()).take(left);
                digest(last, zeros + bytes as usize - left, rest.copied().collect())
            }
        }
    };
    let mut numbers = vec![None; wave.len()];
    lanes.iter().enumerate().for_each(|(number, lane)| numbers[lane.place] = Some(number));
    let digests = cores.gather(wave.len(), &|place, digests| match numbers[place] {
        Some(number) => digests.extend(finish(number)),
        None if stop.check().is_ok() => {
            digests.extend(work.derive(&wave[place].parts.concat(), &wave[place].setting().salt))
        }
        None => {}
    });
    stop.check().map(|()| digests)
}
