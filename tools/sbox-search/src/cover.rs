//! Finds the few signals from which one gate makes a wanted one. They must tell every row where it is
//! set from every row where it is clear, so a single such pair rules most signals out.

use crate::circuit::{Circuit, Gate};
use arrayvec::ArrayVec;
use fastrand::Rng;

/// The rows in which a signal must be set, and those in which it must be clear.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub set: u64,
    pub clear: u64,
}

/// Stretches of rows that the signals chosen so far do not tell apart, each with work left.
type Cells = ArrayVec<Wanted, 16>;
pub type Inputs = ArrayVec<u8, 3>;

impl Wanted {
    pub fn new(value: u64, care: u64) -> Self {
        Self { set: value & care, clear: !value & care }
    }

    pub fn within(self, rows: u64) -> Self {
        Self { set: self.set & rows, clear: self.clear & rows }
    }

    fn is_mixed(self) -> bool {
        (self.set != 0) & (self.clear != 0)
    }

    pub fn is_met_by(self, value: u64) -> bool {
        self.set & !value | self.clear & value == 0
    }

    /// The entries of a table over `inputs` that must be set, and those that must be clear.
    fn entries(self, inputs: [u8; 3], values: &[u64]) -> (u8, u8) {
        let [a, b, c] = inputs.map(|input| values[usize::from(input)]);
        let pick = |cell: usize, value: u64| if cell != 0 { value } else { !value };
        (0..8).fold((0, 0), |(set, clear), cell| {
            let rows = self.within(pick(cell & 4, a) & pick(cell & 2, b) & pick(cell & 1, c));
            (set | u8::from(rows.set != 0) << cell, clear | u8::from(rows.clear != 0) << cell)
        })
    }

    /// The gate over deciding `inputs`, with random entries where the result does not matter.
    pub fn gate(self, inputs: &[u8], values: &[u64], rng: &mut Rng) -> Gate {
        let inputs = padded(inputs);
        let (set, clear) = self.entries(inputs, values);
        Gate { table: set | rng.u8(..) & !clear, inputs }
    }

    fn left_by(self, inputs: &[u8], values: &[u64]) -> Cells {
        let whole = Cells::from_iter(self.is_mixed().then_some(self));
        inputs.iter().fold(whole, |cells, &input| divided(&cells, values[usize::from(input)]))
    }
}

fn padded(inputs: &[u8]) -> [u8; 3] {
    std::array::from_fn(|i| inputs[i.min(inputs.len() - 1)])
}

#[inline(always)]
fn divided(cells: &[Wanted], value: u64) -> Cells {
    let halves = cells.iter().flat_map(|cell| [cell.within(value), cell.within(!value)]);
    halves.filter(|cell| cell.is_mixed()).collect()
}

/// Up to 64 of a circuit's signals, in random order.
pub struct Pool<'a> {
    values: &'a [u64],
    pub signals: ArrayVec<u8, 64>,
    /// For each row, which of the signals are set.
    rows: [u64; 64],
}

impl<'a> Pool<'a> {
    pub fn new(circuit: &'a Circuit, excluded: u128, rng: &mut Rng) -> Self {
        let all = 0..circuit.values.len() as u8;
        let mut signals: ArrayVec<u8, 64> =
            all.filter(|signal| excluded >> signal & 1 == 0).take(64).collect();
        rng.shuffle(&mut signals);
        let mut rows = [0; 64];
        for (row, &signal) in rows.iter_mut().zip(&signals) {
            *row = circuit.values[usize::from(signal)];
        }
        transpose(&mut rows);
        Self { values: &circuit.values, signals, rows }
    }

    /// At most `count` signals that decide `wanted` and that `accept` takes.
    pub fn inputs_for(
        &self,
        wanted: Wanted,
        count: usize,
        mut accept: impl FnMut(&[u8]) -> bool,
    ) -> Option<Inputs> {
        let (cells, mut chosen) = (wanted.left_by(&[], self.values), Inputs::new());
        self.extend(&cells, (count, u64::MAX), &mut chosen, &mut accept).then_some(chosen)
    }

    /// A gate of at most `count` inputs that decides `wanted` together with `others`.
    pub fn gate_beside(
        &self,
        wanted: Wanted,
        others: &[u8],
        count: usize,
        rng: &mut Rng,
    ) -> Option<Gate> {
        let (cells, mut gate) = (wanted.left_by(others, self.values), None);
        let mut accept = |inputs: &[u8]| {
            let inputs = padded(if inputs.is_empty() { &[0] } else { inputs });
            let entries: ArrayVec<(u8, u8), 4> =
                cells.iter().map(|cell| cell.entries(inputs, self.values)).collect();
            // In each cell the gate may be the wanted signal or its inverse.
            let first = rng.u8(..);
            gate = (0..1 << entries.len()).find_map(|inverted: u8| {
                let (mut set, mut clear) = (0, 0);
                for (cell, &(a, b)) in entries.iter().enumerate() {
                    let (a, b) = if (inverted ^ first) >> cell & 1 != 0 { (b, a) } else { (a, b) };
                    (set, clear) = (set | a, clear | b);
                }
                (set & clear == 0).then(|| Gate { table: set | rng.u8(..) & !clear, inputs })
            });
            gate.is_some()
        };
        self.extend(&cells, (count, u64::MAX), &mut Inputs::new(), &mut accept);
        gate
    }

    fn extend(
        &self,
        cells: &[Wanted],
        (count, mut allowed): (usize, u64),
        chosen: &mut Inputs,
        accept: &mut impl FnMut(&[u8]) -> bool,
    ) -> bool {
        if cells.is_empty() {
            return accept(chosen);
        }
        let mut choices = match count {
            1 => self.deciding(cells, u64::MAX, allowed),
            _ => self.fewest_telling(cells, allowed),
        };
        while choices != 0 {
            let (signal, rest) = (self.signals[choices.trailing_zeros() as usize], choices - 1);
            (allowed, choices) = (allowed & !(choices & !rest), choices & rest);
            let value = self.values[usize::from(signal)];
            // One signal is always left in, since `value` may decide on its own.
            if count == 2 && self.deciding(cells, value, allowed | 1 << 63) == 0 {
                continue;
            }
            chosen.push(signal);
            let left = if count == 1 { Cells::new() } else { divided(cells, value) };
            if self.extend(&left, (count - 1, allowed), chosen, accept) {
                return true;
            }
            chosen.pop();
        }
        false
    }

    /// The signals that tell one pair of rows apart, for a pair where they are few.
    fn fewest_telling(&self, cells: &[Wanted], allowed: u64) -> u64 {
        let mut fewest = allowed;
        for cell in cells {
            let (set, mut clear) = (self.rows[cell.set.trailing_zeros() as usize], cell.clear);
            while clear != 0 {
                let telling = allowed & (set ^ self.rows[clear.trailing_zeros() as usize]);
                fewest = if telling.count_ones() < fewest.count_ones() { telling } else { fewest };
                clear &= clear - 1;
            }
        }
        fewest
    }

    /// Those of `signals` that decide every cell, once `value` has divided it.
    #[inline(always)]
    fn deciding(&self, cells: &[Wanted], value: u64, mut signals: u64) -> u64 {
        for half in cells.iter().flat_map(|cell| [cell.within(value), cell.within(!value)]) {
            if !half.is_mixed() {
                continue;
            }
            let Wanted { mut set, mut clear } = half;
            let row = |rows: u64| self.rows[rows.trailing_zeros() as usize % 64];
            let (first_set, first_clear) = (row(set), row(clear));
            // Four rows at a time and no branch, since most signals fail at once.
            while set | clear != 0 {
                for _ in 0..4 {
                    signals &= if set == 0 { u64::MAX } else { first_clear ^ row(set) };
                    signals &= if clear == 0 { u64::MAX } else { first_set ^ row(clear) };
                    (set, clear) = (set & set.wrapping_sub(1), clear & clear.wrapping_sub(1));
                }
                if signals == 0 {
                    return 0;
                }
            }
        }
        signals
    }
}

fn transpose(words: &mut [u64; 64]) {
    fn swap<const STEP: usize>(words: &mut [u64; 64]) {
        for block in words.chunks_exact_mut(2 * STEP) {
            let (low, high) = block.split_at_mut(STEP);
            for (a, b) in low.iter_mut().zip(high) {
                let moved = (*a >> STEP ^ *b) & (u64::MAX / ((1 << STEP) + 1));
                (*a, *b) = (*a ^ moved << STEP, *b ^ moved);
            }
        }
    }
    for step in [swap::<32>, swap::<16>, swap::<8>, swap::<4>, swap::<2>, swap::<1>] {
        step(words);
    }
}
