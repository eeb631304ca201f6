//! A circuit of three-input gates over six inputs. A signal is its truth table: one bit for
//! each of the 64 input values.

/// The number of input signals, which come before the gates.
pub const INPUTS: usize = 6;

/// One gate: bit `4a + 2b + c` of `table` is its output for inputs `a`, `b`, `c`.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    pub table: u8,
    pub inputs: [usize; 3],
}

/// Gates in an order that can be evaluated. Signal `INPUTS + i` is the output of gate `i`.
#[derive(Clone)]
pub struct Circuit {
    pub gates: Vec<Gate>,
    pub signals: Vec<u64>,
    pub outputs: [usize; 4],
}

/// The rows in which three signals have the values spelled by the bits of `cell`.
pub fn cell_rows(cell: usize, [a, b, c]: [u64; 3]) -> u64 {
    let pick = |bit: usize, signal: u64| if cell & bit != 0 { signal } else { !signal };
    pick(4, a) & pick(2, b) & pick(1, c)
}

impl Gate {
    fn evaluate(&self, signals: &[u64]) -> u64 {
        let inputs = self.inputs.map(|input| signals[input]);
        (0..8).fold(0, |rows, cell| {
            rows | cell_rows(cell, inputs) & u64::from(self.table >> cell & 1).wrapping_neg()
        })
    }
}

impl Circuit {
    /// A large but correct starting point: a tree of multiplexers for each output.
    pub fn multiplexers(targets: [u64; 4]) -> Self {
        let input = |i: usize| (0..64).fold(0, |rows, row: u64| rows | (row >> (5 - i) & 1) << row);
        let signals = (0..INPUTS).map(input).collect();
        let mut circuit = Self { gates: Vec::new(), signals, outputs: [0; 4] };
        circuit.outputs = targets.map(|target| circuit.select(target, 0));
        circuit
    }

    fn select(&mut self, rows: u64, input: usize) -> usize {
        if input == 3 {
            return self.push(Gate { table: rows as u8, inputs: [3, 4, 5] });
        }
        let low = self.select(rows, input + 1);
        let high = self.select(rows >> (32 >> input), input + 1);
        self.push(Gate { table: 0xca, inputs: [input, high, low] })
    }

    /// Adds a gate and returns its signal's number.
    pub fn push(&mut self, gate: Gate) -> usize {
        self.signals.push(gate.evaluate(&self.signals));
        self.gates.push(gate);
        self.signals.len() - 1
    }

    /// The rows in which `signal` decides an output, and the signals that do not depend on it.
    pub fn freedom(&self, signal: usize) -> (u64, Vec<usize>) {
        let mut flipped = self.signals.clone();
        flipped[signal] = !flipped[signal];
        let mut dependent = 1u128 << signal;
        for (later, gate) in (INPUTS..).zip(&self.gates).skip(signal + 1 - INPUTS) {
            if gate.inputs.iter().any(|input| dependent >> input & 1 != 0) {
                dependent |= 1 << later;
                flipped[later] = gate.evaluate(&flipped);
            }
        }
        let care = self.outputs.iter().fold(0, |care, &o| care | flipped[o] ^ self.signals[o]);
        (care, (0..flipped.len()).filter(|other| dependent >> other & 1 == 0).collect())
    }

    /// The same circuit in evaluation order, without the gates that no output needs.
    pub fn swept(&self) -> Self {
        let mut signals = Vec::with_capacity(self.signals.len() + 1);
        signals.extend(&self.signals[..INPUTS]);
        let gates = Vec::with_capacity(self.gates.len() + 1);
        let mut swept = Self { gates, signals, outputs: [0; 4] };
        let mut moved: Vec<Option<usize>> =
            (0..self.signals.len()).map(|signal| (signal < INPUTS).then_some(signal)).collect();
        swept.outputs = self.outputs.map(|output| self.copy(output, &mut swept, &mut moved));
        swept
    }

    fn copy(&self, signal: usize, into: &mut Self, moved: &mut [Option<usize>]) -> usize {
        moved[signal].unwrap_or_else(|| {
            let Gate { table, inputs } = self.gates[signal - INPUTS];
            let inputs = inputs.map(|input| self.copy(input, into, moved));
            *moved[signal].insert(into.push(Gate { table, inputs }))
        })
    }
}
