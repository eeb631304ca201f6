//! Most walks stay large, and a few find a structure that goes on shrinking. So several start, and
//! after each heat the better half go on for twice as long.

use crate::anneal::Walk;
use crate::circuit::{Circuit, Kind};
use crate::decompose::decompose;
use fastrand::Rng;
use saltmine_core::kdf::des::tables;

const ENTRANTS: usize = 16;

/// The truth tables of an S-box's outputs, the most significant first.
pub fn targets(sbox: usize) -> [u64; 4] {
    [3, 2, 1, 0].map(|bit| {
        (0..64).fold(0, |rows, row| rows | u64::from(tables::sbox(sbox, row) >> bit & 1) << row)
    })
}

/// The winner's circuit, where the first heat has so many `steps`.
pub fn play(sbox: usize, kind: Kind, seed: u64, mut steps: u64) -> Circuit {
    let rng = &mut Rng::with_seed(seed * 8 + sbox as u64);
    let enter = |_| Walk::new(decompose(targets(sbox), kind, rng), kind, rng.fork());
    let mut walks: Vec<Walk> = (0..ENTRANTS).map(enter).collect();
    loop {
        walks.iter_mut().for_each(|walk| walk.go(steps));
        walks.sort_by_key(|walk| (walk.best.gates.len(), walk.bulk));
        if let [winner] = &walks[..] {
            return in_best_order(&winner.best);
        }
        walks.truncate(walks.len() / 2);
        steps *= 2;
    }
}

fn in_best_order(circuit: &Circuit) -> Circuit {
    let orders = (0..256).map(|digits: usize| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
    let orders = orders.filter(|order| (0..4).all(|output| order.contains(&output)));
    orders.map(|order| circuit.swept_in(order)).min_by_key(Circuit::merit).expect("24 orders")
}
