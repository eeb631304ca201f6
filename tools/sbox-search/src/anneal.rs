//! Shrinks a circuit by a random walk. Each step rebuilds one gate from other signals, free to
//! differ in the rows where no output would notice; gates that nothing reads then fall away.

use crate::circuit::{Circuit, Gate, INPUTS, cell_rows};
use fastrand::Rng;

/// How far the walk may climb above the smallest circuit seen.
const SLACK: usize = 3;
/// The share of steps that try to rebuild a gate as two.
const SPLIT_SHARE: f64 = 0.3;
/// The chance of keeping a step that adds a gate.
const GROWTH_CHANCE: f64 = 0.15;

/// The smallest circuit met in `steps` steps from `circuit`.
pub fn shrink(mut circuit: Circuit, steps: u64, rng: &mut Rng) -> Circuit {
    let mut best = circuit.clone();
    for _ in 0..steps {
        let Some(next) = step(&circuit, rng) else { continue };
        let size = next.gates.len();
        if size <= circuit.gates.len()
            || size <= best.gates.len() + SLACK && rng.f64() < GROWTH_CHANCE
        {
            circuit = next;
        }
        if size < best.gates.len() {
            best = circuit.clone();
        }
    }
    best
}

fn step(circuit: &Circuit, rng: &mut Rng) -> Option<Circuit> {
    let signal = rng.usize(INPUTS..circuit.signals.len());
    let (care, mut usable) = circuit.freedom(signal);
    rng.shuffle(&mut usable);
    let wanted = Wanted { value: circuit.signals[signal], care };
    let mut next = circuit.clone();
    let inputs = if rng.f64() < SPLIT_SHARE {
        let old = circuit.gates[signal - INPUTS].inputs;
        let (a, b) = (if rng.bool() { old[rng.usize(..3)] } else { usable[1] }, usable[0]);
        let third = wanted.third_input(circuit.signals[a], circuit.signals[b], rng);
        let inputs = third.find_inputs(&circuit.signals, &usable)?;
        [a, b, next.push(third.gate(inputs, &circuit.signals, rng))]
    } else {
        wanted.find_inputs(&circuit.signals, &usable)?
    };
    next.gates[signal - INPUTS] = wanted.gate(inputs, &next.signals, rng);
    Some(next.swept())
}

/// A signal that must equal `value` in the rows of `care`.
#[derive(Clone, Copy)]
struct Wanted {
    value: u64,
    care: u64,
}

impl Wanted {
    fn is_mixed(self, rows: u64) -> bool {
        rows & self.value != 0 && rows & !self.value != 0
    }

    /// The rows for each value of `a` and `b`, where those two do not yet decide the result.
    fn undecided(self, a: u64, b: u64) -> [u64; 4] {
        [a & b, a & !b, !a & b, !a & !b]
            .map(|rows| rows & self.care)
            .map(|rows| if self.is_mixed(rows) { rows } else { 0 })
    }

    /// One of the signals that, with `a` and `b`, would decide the result.
    fn third_input(self, a: u64, b: u64, rng: &mut Rng) -> Self {
        self.undecided(a, b).iter().fold(Self { care: 0, ..self }, |third, &rows| Self {
            value: third.value ^ if rng.bool() { rows } else { 0 },
            care: third.care | rows,
        })
    }

    /// The first three of `usable` that decide the result.
    fn find_inputs(self, signals: &[u64], usable: &[usize]) -> Option<[usize; 3]> {
        let errors: Vec<u64> = usable.iter().map(|&signal| signals[signal] ^ self.value).collect();
        for (i, &a) in usable.iter().enumerate() {
            for (j, &b) in usable.iter().enumerate().skip(i + 1) {
                let cells = self.undecided(signals[a], signals[b]);
                let widest = cells.into_iter().max_by_key(|rows| rows.count_ones())?;
                let follows = |error: u64, rows: u64| (error & rows == 0) | (!error & rows == 0);
                let decides = |&error: &u64| {
                    follows(error, widest) && cells.iter().all(|&rows| follows(error, rows))
                };
                if let Some(k) = errors[j + 1..].iter().position(decides) {
                    return Some([a, b, usable[j + 1 + k]]);
                }
            }
        }
        None
    }

    /// The gate over deciding `inputs`, with random entries where the result does not matter.
    fn gate(self, inputs: [usize; 3], signals: &[u64], rng: &mut Rng) -> Gate {
        let table = (0..8).fold(0, |table, cell| {
            let rows = cell_rows(cell, inputs.map(|input| signals[input])) & self.care;
            table | u8::from(if rows == 0 { rng.bool() } else { rows & self.value != 0 }) << cell
        });
        Gate { table, inputs }
    }
}
