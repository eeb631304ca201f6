//! The walk for gates of two inputs. Those circuits are twice as long, and shrink only after wide
//! detours, so it may grow without bound and changes a network in place to make many steps.

mod network;
mod pairs;

use crate::circuit::Circuit;
use crate::tournament::{Entrant, Score};
use fastrand::Rng;
use network::{Network, Node, Site};
use pairs::Pool;

/// The share of steps that may add a gate. Walks then stray a dozen gates above their best.
const GROWTH_SHARE: f32 = 0.08;

/// The share of steps that could split a gate, but first look for a single one.
const SINGLE_SHARE: f32 = 0.7;

/// How often a step tries to rebuild its gate as two.
const SPLITS: usize = 3;

/// How often the outer of those reads an input of the old gate, or of one of its inputs.
const NEAR_SHARE: f32 = 0.5;

/// A network has room for a few more.
const MOST_GATES: usize = 100;

pub struct Walk {
    network: Network,
    site: Site,
    pool: Pool,
    score: Score,
    targets: [u64; 4],
    rng: Rng,
}

impl Walk {
    pub fn new(circuit: Circuit, rng: Rng) -> Self {
        let (network, targets) = (Network::of(&circuit), circuit.results());
        let (site, pool) = (Site::default(), Pool::default());
        Self { network, site, pool, score: Score::of(circuit), targets, rng }
    }

    /// A signal for the outer gate of a split to read.
    fn outer_input(&mut self) -> u8 {
        let Self { network, site, pool, rng, .. } = self;
        if rng.f32() < NEAR_SHARE {
            let input = network.node(site.gate).inputs[rng.usize(..2)];
            return if rng.u8(..3) == 0 {
                input
            } else {
                network.node(input).inputs[rng.usize(..2)]
            };
        }
        let settling = if rng.bool() { pool.settling(site.value, site.care) } else { 0 };
        pool.any_of(settling, rng)
    }

    /// Tries to rebuild the gate as two.
    fn split(&mut self, may_grow: bool) -> bool {
        let outer_input = self.outer_input();
        let Self { network, site, pool, rng, .. } = self;
        let (inner, known) = (network.free_signal(), network.value(outer_input));
        let Site { value, care, .. } = *site;
        // An AND serves if one state of the outer input settles the result. An XOR always does.
        let by_and = |is_inverse: bool| {
            let settled = care & if is_inverse { known } else { !known };
            let inverts = value & settled != 0;
            let outer = Node::and([(outer_input, is_inverse), (inner, false)], inverts);
            let wanted = if inverts { !value } else { value };
            (wanted & settled == 0).then_some((outer, wanted, care ^ settled))
        };
        let (outer, wanted, rows) = (rng.u8(..4) > 0)
            .then(|| by_and(true).or_else(|| by_and(false)))
            .flatten()
            .unwrap_or((Node::xor([outer_input, inner], false), value ^ known, care));

        let old = network.node(site.gate);
        let beside = old.inputs.iter().position(|&input| input == outer_input);
        let old_inner = beside.map(|side| network.node(old.inputs[1 - side]));
        let is_new = |node: Node| {
            outer.is_xor() != old.is_xor() || !old_inner.is_some_and(|old| node.is_like(old))
        };
        (pool.gate_for(wanted, rows, rng, is_new))
            .is_some_and(|node| network.replace(site, outer, Some(node), may_grow))
    }

    fn step(&mut self) {
        let Self { network, site, pool, rng, .. } = self;
        network.survey(rng.usize(..network.gates()), site);
        pool.fill(site.independent.all(), |signal| network.value(signal));
        if let Some(same) = pool.equal_to(site.value, site.care) {
            return network.bypass(site, same);
        }
        let may_grow = rng.f32() < GROWTH_SHARE && network.gates() < MOST_GATES;
        let (old, may_split) =
            (network.node(site.gate), may_grow || network.frees_a_gate(site.gate));
        if (!may_split || rng.f32() < SINGLE_SHARE)
            && let Some(node) = pool.gate_for(site.value, site.care, rng, |new| !new.is_like(old))
        {
            network.replace(site, node, None, false);
        } else if may_split {
            (0..SPLITS).any(|_| self.split(may_grow));
        }
    }
}

impl Entrant for Walk {
    fn go(&mut self, steps: u64) {
        self.score.bulk = 0;
        for _ in 0..steps {
            self.step();
            self.score.bulk += self.network.gates() as u64;
            if self.network.gates() <= self.score.best.gates.len() {
                self.score.offer(&self.network.circuit(self.targets));
            }
        }
    }

    fn score(&self) -> &Score {
        &self.score
    }
}
