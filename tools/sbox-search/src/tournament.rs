//! Most walks stay large, and a few find a structure that goes on shrinking. So several start, and
//! after each heat the better half go on for twice as long.

use crate::circuit::{Circuit, Kind};
use crate::decompose::decompose;
use crate::{anneal, two_input};
use fastrand::Rng;
use saltmine_core::kdf::des::tables;

const ENTRANTS: usize = 16;

/// A walk through circuits.
pub trait Entrant {
    fn go(&mut self, steps: u64);

    fn score(&self) -> &Score;
}

/// How a walk has done.
pub struct Score {
    pub best: Circuit,
    /// The sum of its sizes over the last stretch of steps.
    pub bulk: u64,
}

impl Score {
    pub fn of(best: Circuit) -> Self {
        Self { best, bulk: 0 }
    }

    /// Keeps `circuit` if it is the best.
    pub fn offer(&mut self, circuit: &Circuit) {
        if circuit.gates.len() <= self.best.gates.len() && circuit.merit() < self.best.merit() {
            self.best = circuit.clone();
        }
    }
}

/// The truth tables of an S-box's outputs, the most significant first.
pub fn targets(sbox: usize) -> [u64; 4] {
    [3, 2, 1, 0].map(|bit| {
        (0..64).fold(0, |rows, row| rows | u64::from(tables::sbox(sbox, row) >> bit & 1) << row)
    })
}

/// What decides a tournament.
#[derive(Clone, Copy)]
pub struct Game {
    pub sbox: usize,
    pub kind: Kind,
    pub seed: u64,
    /// Those of a walk in the first heat.
    pub steps: u64,
    /// Whether all walks start from the best two-input circuit, in place of new ones.
    pub widens: bool,
}

/// The winner's circuit. The walks all begin at `start`, if there is one.
pub fn play(Game { sbox, kind, seed, mut steps, .. }: Game, start: Option<&Circuit>) -> Circuit {
    let rng = &mut Rng::with_seed(seed * 8 + sbox as u64);
    let enter = |_| -> Box<dyn Entrant> {
        let first = start.cloned().unwrap_or_else(|| decompose(targets(sbox), kind, rng));
        match kind {
            Kind::TwoInput => Box::new(two_input::Walk::new(first, rng.fork())),
            _ => Box::new(anneal::Walk::new(first, kind, rng.fork())),
        }
    };
    let mut walks = Vec::from_iter((0..ENTRANTS).map(enter));
    loop {
        walks.iter_mut().for_each(|walk| walk.go(steps));
        walks.sort_by_key(|walk| (walk.score().best.gates.len(), walk.score().bulk));
        if let [winner] = &walks[..] {
            return in_best_order(&winner.score().best);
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
