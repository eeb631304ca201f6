//! A circuit over six inputs. A signal's value is its truth table: one bit for each of the 64 *rows*
//! of input values.

use arrayvec::ArrayVec;

/// The number of input signals, which come before the gates.
pub const INPUTS: usize = 6;
pub const MOST_SIGNALS: usize = 128;

/// The instructions that a circuit is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// Three-input gates, as published records count them
    ThreeInput,
    /// The same, where the XOR into the left half also does a last gate of two inputs
    Absorbing,
    /// Two-input gates
    TwoInput,
}

impl Kind {
    /// How many signals a gate reads.
    pub fn gate_inputs(self) -> usize {
        if self == Self::TwoInput { 2 } else { 3 }
    }

    /// How many signals an output reads at no cost.
    pub fn output_inputs(self) -> usize {
        if self == Self::Absorbing { 2 } else { 1 }
    }
}

/// Bit `4a + 2b + c` of `table` is the result for inputs `a`, `b`, `c`. A narrower gate repeats its
/// last input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gate {
    pub table: u8,
    pub inputs: [u8; 3],
}

impl Gate {
    #[inline(always)]
    pub fn evaluate(&self, values: &[u64]) -> u64 {
        let [a, b, c] = self.inputs.map(|input| values[usize::from(input)]);
        let entry = |cell: usize| u64::from(self.table >> cell & 1).wrapping_neg();
        let choose = |by: u64, clear: u64, set: u64| clear ^ by & (clear ^ set);
        let pair = |cell: usize| choose(c, entry(cell), entry(cell + 1));
        choose(a, choose(b, pair(0), pair(2)), choose(b, pair(4), pair(6)))
    }

    /// Reads `new`, or its inverse, in place of `old`.
    pub fn rewire(&mut self, old: u8, new: u8, is_inverse: bool) {
        for (input, (shift, clear)) in self.inputs.iter_mut().zip([(4, 0x0f), (2, 0x33), (1, 0x55)])
        {
            if *input == old {
                *input = new;
                if is_inverse {
                    self.table = (self.table & clear) << shift | self.table >> shift & clear;
                }
            }
        }
    }
}

/// Gates in an order that can be evaluated. Signal `INPUTS + i` is the result of gate `i`.
#[derive(Clone, Debug)]
pub struct Circuit {
    pub gates: ArrayVec<Gate, MOST_SIGNALS>,
    pub values: ArrayVec<u64, MOST_SIGNALS>,
    /// No other gate reads these, and they are not counted.
    pub outputs: [Gate; 4],
}

impl Default for Circuit {
    fn default() -> Self {
        let input = |i: usize| !(u64::MAX / ((1 << (32 >> i)) + 1));
        Self {
            gates: ArrayVec::new(),
            values: (0..INPUTS).map(input).collect(),
            outputs: Default::default(),
        }
    }
}

impl Circuit {
    /// Adds a gate and returns its signal.
    pub fn push(&mut self, gate: Gate) -> u8 {
        self.values.push(gate.evaluate(&self.values));
        self.gates.push(gate);
        self.values.len() as u8 - 1
    }

    pub fn results(&self) -> [u64; 4] {
        self.outputs.map(|output| output.evaluate(&self.values))
    }

    /// The rows in which `signal` decides an output, and the set of signals that depend on it.
    pub fn freedom(&self, signal: usize, results: [u64; 4]) -> (u64, u128) {
        let mut flipped = self.values.clone();
        flipped[signal] = !flipped[signal];
        let mut dependent = 1u128 << signal;
        for (later, gate) in (signal + 1..).zip(&self.gates[signal + 1 - INPUTS..]) {
            let [a, b, c] = gate.inputs.map(|input| dependent >> (input & 127));
            dependent |= ((a | b | c) & 1) << later;
            flipped[later] = gate.evaluate(&flipped);
        }
        let changes = self.outputs.iter().zip(results).map(|(o, was)| o.evaluate(&flipped) ^ was);
        (changes.fold(0, |care, rows| care | rows), dependent)
    }

    /// The same circuit in evaluation order, without the gates that no output needs.
    pub fn swept(&self) -> Self {
        self.swept_in([0, 1, 2, 3])
    }

    /// The same, with the gates of one output after another in `order`.
    pub fn swept_in(&self, order: [usize; 4]) -> Self {
        let (mut swept, mut moved) = (Self::default(), [u8::MAX; MOST_SIGNALS]);
        moved[..INPUTS].copy_from_slice(&[0, 1, 2, 3, 4, 5]);
        for output in order {
            swept.outputs[output] = self.copy(self.outputs[output], &mut swept, &mut moved);
        }
        swept
    }

    /// The most signals that have to be kept at once, if each output is done as soon as it can be.
    pub fn live_registers(&self) -> usize {
        let mut last_use: Vec<usize> = (0..self.values.len()).collect();
        let ready = |output: &Gate| usize::from(*output.inputs.iter().max().expect("three"));
        let outputs = self.outputs.iter().map(|output| (ready(output), output));
        for (time, gate) in (INPUTS..).zip(&self.gates).chain(outputs) {
            for input in gate.inputs.map(usize::from) {
                last_use[input] = last_use[input].max(time);
            }
        }
        let live = |time: usize| 1 + last_use[..time].iter().filter(|&&last| last > time).count();
        (INPUTS..self.values.len()).map(live).max().unwrap_or(INPUTS)
    }

    /// What circuits are compared by; less is better.
    pub fn merit(&self) -> (usize, usize) {
        (self.gates.len(), self.live_registers())
    }

    fn copy(&self, mut gate: Gate, into: &mut Self, moved: &mut [u8; MOST_SIGNALS]) -> Gate {
        for input in &mut gate.inputs {
            let signal = usize::from(*input);
            if moved[signal] == u8::MAX {
                let source = self.copy(self.gates[signal - INPUTS], into, moved);
                moved[signal] = into.push(source);
            }
            *input = moved[signal];
        }
        gate
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(clap::ValueEnum::to_possible_value(self).expect("none is hidden").get_name())
    }
}
