//! A circuit whose signals keep their numbers, so that a change touches only what depends on it.

use crate::circuit::{Circuit, Gate, INPUTS};

/// Indexed by a signal, with no check of bounds.
type BySignal<T> = [T; 256];

/// A gate as the XOR of some of 1, a, b and ab. Each of those terms is all ones or zero.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub inputs: [u8; 2],
    terms: [i8; 4],
}

impl Node {
    fn new(inputs: [u8; 2], terms: [bool; 4]) -> Self {
        Self { inputs, terms: terms.map(|term| -i8::from(term)) }
    }

    /// Of two signals, each with whether it is inverted.
    pub fn and([(a, not_a), (b, not_b)]: [(u8, bool); 2], inverts: bool) -> Self {
        Self::new([a, b], [not_a & not_b ^ inverts, not_b, not_a, true])
    }

    pub fn xor(inputs: [u8; 2], inverts: bool) -> Self {
        Self::new(inputs, [inverts, true, true, false])
    }

    pub fn is_xor(self) -> bool {
        self.terms[3] == 0
    }

    /// Whether it differs from `other` by inversions at most.
    pub fn is_like(self, other: Self) -> bool {
        self.is_xor() == other.is_xor() && self.inputs.iter().all(|own| other.inputs.contains(own))
    }

    #[inline(always)]
    fn of_values(self, [a, b]: [u64; 2]) -> u64 {
        let [one, by_a, by_b, by_both] = self.terms.map(|term| term as u64);
        one ^ b & by_b ^ a & (by_a ^ b & by_both)
    }

    #[inline(always)]
    fn evaluate(self, values: &BySignal<u64>) -> u64 {
        self.of_values(self.inputs.map(|input| values[usize::from(input)]))
    }
}

/// Some signals, in an order that can be evaluated.
#[derive(Clone)]
pub struct Signals {
    items: BySignal<u8>,
    count: u8,
}

impl Default for Signals {
    fn default() -> Self {
        Self { items: [0; 256], count: 0 }
    }
}

impl Signals {
    /// It takes no branch, since none could be foreseen.
    #[inline(always)]
    fn push_if(&mut self, is_wanted: bool, signal: u8) {
        self.items[usize::from(self.count)] = signal;
        self.count = self.count.wrapping_add(is_wanted.into());
    }

    pub fn all(&self) -> &[u8] {
        &self.items[..self.count.into()]
    }
}

/// A gate that is about to be rebuilt.
pub struct Site {
    pub gate: u8,
    pub value: u64,
    /// The rows in which it decides an output.
    pub care: u64,
    pub independent: Signals,
    dependent: Signals,
    /// Every signal, were the gate inverted.
    flipped: BySignal<u64>,
}

impl Default for Site {
    fn default() -> Self {
        let (independent, dependent) = Default::default();
        Self { gate: 0, value: 0, care: 0, independent, dependent, flipped: [0; 256] }
    }
}

pub struct Network {
    nodes: BySignal<Node>,
    values: BySignal<u64>,
    /// An output counts as one, and the inputs always have one more.
    readers: BySignal<u8>,
    order: Signals,
    /// Each is its target or the inverse.
    outputs: [u8; 4],
}

impl Network {
    pub fn of(circuit: &Circuit) -> Self {
        let mut network = Self {
            nodes: std::array::from_fn(|signal| Node::xor([signal as u8; 2], false)),
            values: std::array::from_fn(|signal| circuit.values.get(signal).copied().unwrap_or(0)),
            readers: std::array::from_fn(|signal| u8::from(signal < INPUTS)),
            order: Signals::default(),
            outputs: circuit.outputs.map(|output| output.inputs[0]),
        };
        for (node, &Gate { table, inputs }) in
            network.nodes[INPUTS..].iter_mut().zip(&circuit.gates)
        {
            let [none, b, a, both] = [0, 3, 4, 7].map(|cell| table >> cell & 1 != 0);
            *node =
                Node::new([inputs[0], inputs[1]], [none, none ^ a, none ^ b, none ^ a ^ b ^ both]);
        }
        (0..circuit.values.len() as u8).for_each(|signal| network.order.push_if(true, signal));
        network.outputs.into_iter().for_each(|output| _ = network.hold(output));
        network
    }

    pub fn circuit(&self, targets: [u64; 4]) -> Circuit {
        let (mut circuit, mut moved) = (Circuit::default(), [0; 256]);
        moved[..INPUTS].copy_from_slice(&[0, 1, 2, 3, 4, 5]);
        for &signal in &self.order.all()[INPUTS..] {
            let node = self.node(signal);
            let [a, b] = node.inputs.map(|input| moved[usize::from(input)]);
            let table = node.of_values([0xf0, 0xcc]) as u8;
            moved[usize::from(signal)] = circuit.push(Gate { table, inputs: [a, b, b] });
        }
        circuit.outputs = std::array::from_fn(|i| Gate {
            table: if self.value(self.outputs[i]) == targets[i] { 0xf0 } else { 0x0f },
            inputs: [moved[usize::from(self.outputs[i])]; 3],
        });
        circuit.swept()
    }

    pub fn gates(&self) -> usize {
        self.order.all().len() - INPUTS
    }

    pub fn node(&self, signal: u8) -> Node {
        self.nodes[usize::from(signal)]
    }

    pub fn value(&self, signal: u8) -> u64 {
        self.values[usize::from(signal)]
    }

    /// The number that a new gate gets.
    pub fn free_signal(&self) -> u8 {
        self.readers.iter().position(|&readers| readers == 0).expect("far fewer are in use") as u8
    }

    /// Whether `gate` is the only reader of another.
    pub fn frees_a_gate(&self, gate: u8) -> bool {
        self.node(gate).inputs.iter().any(|&input| self.readers[usize::from(input)] == 1)
    }

    /// Makes `site` that of the gate at `place` in the order.
    pub fn survey(&self, place: usize, site: &mut Site) {
        let (gate, mut depends) = (self.order.items[INPUTS + place], [false; 256]);
        depends[usize::from(gate)] = true;
        site.independent = Signals { count: (INPUTS + place) as u8, ..self.order };
        site.dependent.count = 0;
        for &signal in &self.order.all()[INPUTS + place + 1..] {
            let [a, b] = self.node(signal).inputs.map(|input| depends[usize::from(input)]);
            depends[usize::from(signal)] = a | b;
            site.independent.push_if(!(a | b), signal);
            site.dependent.push_if(a | b, signal);
        }
        for &signal in site.independent.all() {
            site.flipped[usize::from(signal)] = self.value(signal);
        }
        site.flipped[usize::from(gate)] = !self.value(gate);
        for &signal in site.dependent.all() {
            site.flipped[usize::from(signal)] = self.node(signal).evaluate(&site.flipped);
        }
        let changes =
            self.outputs.map(|output| self.value(output) ^ site.flipped[usize::from(output)]);
        let care = changes.iter().fold(0, |care, rows| care | rows);
        (site.gate, site.value, site.care) = (gate, self.value(gate), care);
    }

    /// Gives `signal` one more reader, and returns how many gates that brings into use.
    fn hold(&mut self, signal: u8) -> usize {
        self.readers[usize::from(signal)] += 1;
        match self.readers[usize::from(signal)] {
            1 => 1 + self.node(signal).inputs.iter().map(|&input| self.hold(input)).sum::<usize>(),
            _ => 0,
        }
    }

    /// The reverse.
    fn release(&mut self, signal: u8) -> usize {
        self.readers[usize::from(signal)] -= 1;
        match self.readers[usize::from(signal)] {
            0 => {
                1 + self.node(signal).inputs.iter().map(|&input| self.release(input)).sum::<usize>()
            }
            _ => 0,
        }
    }

    /// Moves a reader of each of `old` to one of `new`, and returns whether more gates are in use.
    fn move_readers<const N: usize>(&mut self, old: [u8; N], new: [u8; N]) -> bool {
        let gained: usize = new.iter().map(|&signal| self.hold(signal)).sum();
        gained > old.iter().map(|&signal| self.release(signal)).sum()
    }

    /// Rebuilds the site's gate as `node`, which may read an `inner` one as the free signal. Returns
    /// whether it did.
    pub fn replace(
        &mut self,
        site: &Site,
        node: Node,
        inner: Option<Node>,
        may_grow: bool,
    ) -> bool {
        let (old, added) = (self.node(site.gate), inner.map(|_| node.inputs[1]));
        if let Some((signal, inner)) = added.map(usize::from).zip(inner) {
            (self.nodes[signal], self.values[signal]) = (inner, inner.evaluate(&self.values));
        }
        if self.move_readers(old.inputs, node.inputs) && !may_grow {
            self.move_readers(node.inputs, old.inputs);
            return false;
        }
        self.nodes[usize::from(site.gate)] = node;
        self.settle(site, added, node.evaluate(&self.values));
        true
    }

    /// Drops the site's gate, for which the signal `same` or its inverse serves.
    pub fn bypass(&mut self, site: &Site, same: u8) {
        let is_inverse = (self.value(same) ^ site.value) & site.care != 0;
        for (&reader, side) in site.dependent.all().iter().flat_map(|own| [(own, 0), (own, 1)]) {
            let Node { inputs, terms } = &mut self.nodes[usize::from(reader)];
            if inputs[side] == site.gate {
                inputs[side] = same;
                if is_inverse {
                    terms[0] ^= terms[1 + side];
                    terms[2 - side] ^= terms[3];
                }
                self.move_readers([site.gate], [same]);
            }
        }
        for output in 0..4 {
            if self.outputs[output] == site.gate {
                self.outputs[output] = same;
                self.move_readers([site.gate], [same]);
            }
        }
        self.settle(site, None, self.value(same) ^ u64::from(is_inverse).wrapping_neg());
    }

    /// Passes the site's new `value` on, and puts the gates that are still read in order.
    fn settle(&mut self, site: &Site, added: Option<u8>, value: u64) {
        self.values[usize::from(site.gate)] = value;
        for signal in site.dependent.all().iter().copied().map(usize::from) {
            self.values[signal] ^=
                (self.values[signal] ^ site.flipped[signal]) & (value ^ site.value);
        }
        self.order.count = 0;
        for part in [site.independent.all(), added.as_slice(), &[site.gate], site.dependent.all()] {
            for &signal in part {
                self.order.push_if(self.readers[usize::from(signal)] > 0, signal);
            }
        }
    }
}
