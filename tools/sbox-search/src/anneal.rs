//! Shrinks a circuit of three-input gates by a random walk. Each step rebuilds one gate from other signals, free to
//! differ in the rows where no output would notice; gates that nothing reads then fall away.

use crate::circuit::{Circuit, Gate, INPUTS, Kind};
use crate::cover::{Inputs, Pool, Wanted};
use crate::tournament::{Entrant, Score};
use fastrand::Rng;

/// How far a walk may climb above the smallest circuit that it has seen.
const SLACK: usize = 6;
/// The share of steps that try to rebuild a gate as two.
const SPLIT_SHARE: f32 = 0.3;
/// The share of steps that may add a gate.
const GROWTH_SHARE: f32 = 0.1;
/// How often a split reads a signal that the old gate did not.
const STRANGER_SHARE: f32 = 0.35;

pub struct Walk {
    circuit: Circuit,
    score: Score,
    kind: Kind,
    results: [u64; 4],
    rng: Rng,
}

impl Walk {
    pub fn new(circuit: Circuit, kind: Kind, rng: Rng) -> Self {
        Self { score: Score::of(circuit.clone()), results: circuit.results(), circuit, kind, rng }
    }

    fn step(&mut self, may_grow: bool) -> Option<Circuit> {
        let Self { circuit, kind, results, rng, .. } = self;
        let place = rng.usize(..circuit.gates.len() + 4);
        let output = place.checked_sub(circuit.gates.len());
        let old = output.map_or_else(|| circuit.gates[place], |output| circuit.outputs[output]);
        let splits = rng.f32() < SPLIT_SHARE;
        if splits && !may_grow && !frees_a_gate(circuit, old) {
            return None;
        }
        let (width, wanted, dependent) = match output {
            Some(output) => (kind.output_inputs(), Wanted::new(results[output], u64::MAX), 0),
            None => {
                let (care, dependent) = circuit.freedom(INPUTS + place, *results);
                (kind.gate_inputs(), Wanted::new(circuit.values[INPUTS + place], care), dependent)
            }
        };
        let pool = Pool::new(circuit, dependent, rng);
        if output.is_none()
            && let Some(same) = pool.inputs_for(wanted, 1, |_| true)
        {
            return Some(bypassed(circuit, place, wanted, same.first().copied()));
        }

        let mut next = circuit.clone();
        let inputs = if splits {
            let other = |_| match rng.f32() < STRANGER_SHARE {
                true => pool.signals[rng.usize(..pool.signals.len())],
                false => old.inputs[rng.usize(..3)],
            };
            let mut inputs: Inputs = (1..width).map(other).collect();
            inputs.push(next.push(pool.gate_beside(wanted, &inputs, kind.gate_inputs(), rng)?));
            inputs
        } else {
            let is_new = |inputs: &[u8]| old.inputs.iter().any(|input| !inputs.contains(input));
            let kept = || old.inputs.into_iter().take(width).collect();
            pool.inputs_for(wanted, width, is_new).unwrap_or_else(kept)
        };
        let gate = wanted.gate(&inputs, &next.values, rng);
        *output.map_or_else(|| &mut next.gates[place], |output| &mut next.outputs[output]) = gate;
        (gate != old).then(|| next.swept())
    }
}

impl Entrant for Walk {
    fn go(&mut self, steps: u64) {
        self.score.bulk = 0;
        for _ in 0..steps {
            let (size, least) = (self.circuit.gates.len(), self.score.best.gates.len());
            self.score.bulk += size as u64;
            let may_grow = size < least + SLACK && self.rng.f32() < GROWTH_SHARE;
            let Some(next) = self.step(may_grow) else { continue };
            self.score.offer(&next);
            if next.gates.len() <= size || may_grow {
                self.circuit = next;
            }
        }
    }

    fn score(&self) -> &Score {
        &self.score
    }
}

/// Whether `gate` is the only reader of another.
fn frees_a_gate(circuit: &Circuit, gate: Gate) -> bool {
    let (mut read, mut read_again) = (0u128, (1 << INPUTS) - 1);
    let set_of = |gate: &Gate| gate.inputs.iter().fold(0, |set, input| set | 1 << (input & 127));
    for inputs in circuit.gates.iter().chain(&circuit.outputs).map(set_of) {
        (read, read_again) = (read | inputs, read_again | read & inputs);
    }
    set_of(&gate) & !read_again != 0
}

/// The circuit without gate `place`, for which another signal serves, or else a constant.
fn bypassed(circuit: &Circuit, place: usize, wanted: Wanted, other: Option<u8>) -> Circuit {
    let mut next = circuit.clone();
    if let Some(other) = other {
        let is_inverse = !wanted.is_met_by(circuit.values[usize::from(other)]);
        for gate in next.gates.iter_mut().chain(&mut next.outputs) {
            gate.rewire((INPUTS + place) as u8, other, is_inverse);
        }
    } else {
        next.gates[place] = Gate { table: if wanted.set == 0 { 0 } else { 0xff }, inputs: [0; 3] };
    }
    next.swept()
}
