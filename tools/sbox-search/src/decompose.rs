//! A first circuit, by recursive decomposition in the manner of Kwan's "Reducing the Gate Count of
//! Bitslice DES". Each output is split on an input until its parts are signals that the circuit has, or
//! are a gate or two away from those. So the outputs share gates.

use crate::circuit::{Circuit, INPUTS, Kind};
use crate::cover::{Pool, Wanted};
use fastrand::Rng;

/// How many inputs are tried for each split.
const SELECTORS: usize = 2;

pub fn decompose(targets: [u64; 4], kind: Kind, rng: &mut Rng) -> Circuit {
    let (mut circuit, mut order) = (Circuit::default(), [0, 1, 2, 3]);
    rng.shuffle(&mut order);
    for output in order {
        let wanted = Wanted::new(targets[output], u64::MAX);
        let signal = build(&mut circuit, wanted, kind, rng);
        circuit.outputs[output] = wanted.gate(&[signal], &circuit.values, rng);
    }
    // A part that is constant gets an input in its place, which may spoil the whole.
    if circuit.results() == targets { circuit.swept() } else { decompose(targets, kind, rng) }
}

/// A signal that is `wanted` or its inverse.
fn build(circuit: &mut Circuit, wanted: Wanted, kind: Kind, rng: &mut Rng) -> u8 {
    let (pool, width) = (Pool::new(circuit, 0, rng), kind.gate_inputs());
    if let Some(inputs) = pool.inputs_for(wanted, 1, |_| true) {
        return inputs.first().copied().unwrap_or(0);
    }
    if let Some(inputs) = pool.inputs_for(wanted, width, |_| true) {
        return circuit.push(wanted.gate(&inputs, &circuit.values, rng));
    }
    let two_gates = pool
        .signals
        .windows(width - 1)
        .find_map(|others| Some((others.to_vec(), pool.gate_beside(wanted, others, width, rng)?)));
    if let Some((mut inputs, inner)) = two_gates {
        inputs.push(circuit.push(inner));
        return circuit.push(wanted.gate(&inputs, &circuit.values, rng));
    }

    let care = wanted.set | wanted.clear;
    let divides = |&input: &u8| ![0, care].contains(&(care & circuit.values[usize::from(input)]));
    let selectors = rng.choose_multiple((0..INPUTS as u8).filter(divides), SELECTORS);
    let attempts = selectors.into_iter().map(|selector| {
        let mut attempt = circuit.clone();
        (split(&mut attempt, wanted, selector, kind, rng), attempt)
    });
    let signal;
    (signal, *circuit) = attempts.min_by_key(|(_, c)| c.gates.len()).expect("an input divides");
    signal
}

/// Builds one half of the rows, and then what the other half differs from it by.
fn split(circuit: &mut Circuit, wanted: Wanted, selector: u8, kind: Kind, rng: &mut Rng) -> u8 {
    let half = circuit.values[usize::from(selector)] ^ u64::from(rng.bool()).wrapping_neg();
    let first = build(circuit, wanted.within(half), kind, rng);
    let value = circuit.values[usize::from(first)];
    let is_inverse = !wanted.within(half).is_met_by(value);
    let errors = wanted.set ^ value ^ u64::from(is_inverse).wrapping_neg();
    let mend = Wanted::new(errors, wanted.set | wanted.clear);
    let second = build(circuit, mend.within(!half), kind, rng);
    let gate = match kind {
        Kind::TwoInput => {
            let masked = circuit.push(mend.gate(&[selector, second], &circuit.values, rng));
            wanted.gate(&[first, masked], &circuit.values, rng)
        }
        _ => wanted.gate(&[selector, first, second], &circuit.values, rng),
    };
    circuit.push(gate)
}
