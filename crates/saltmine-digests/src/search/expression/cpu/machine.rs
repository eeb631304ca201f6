//! Steps through a circuit for many hashes at once. A register is a row, with a lane for each.

use super::Row;
use super::compress::{self, Compress, Operands};
use super::light::Light;
use crate::search::expression::circuit::{Circuit, Input, Step, Work};
use saltmine_core::kdf::digest::Function;
use saltmine_core::kdf::expression::Expression;
use saltmine_devices::Cpu;
use saltmine_lanes::Simd;
use std::collections::BTreeMap;
use std::fmt;

/// The fastest variant for each function of an expression, and for the steps between them.
pub struct Units {
    light: Simd,
    functions: BTreeMap<Function, (Simd, Compress)>,
}

impl Units {
    pub fn new(expression: Expression, cpu: &Cpu) -> Self {
        Self {
            light: cpu.instruction_sets[0].variants::<Light<'_>>()[0],
            functions: expression
                .functions()
                .map(|function| (function, compress::fastest(function, cpu)))
                .collect(),
        }
    }
}

impl fmt::Display for Units {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.functions.values().next().map_or(self.light, |unit| unit.0).fmt(f)
    }
}

/// A circuit and its registers.
pub struct Machine<'a> {
    units: &'a Units,
    circuit: Circuit,
    rows: Vec<Row>,
    /// The inputs that have changed since it ran.
    changed: u64,
}

impl<'a> Machine<'a> {
    pub fn new(units: &'a Units, circuit: Circuit) -> Self {
        let mut machine =
            Self { units, rows: vec![Row::splat(0); circuit.registers()], circuit, changed: 0 };
        machine.run_where(|step| step.needs == 0);
        machine
    }

    /// Lets `fill` change the row of each of those `words` of an `input` that it reads.
    #[inline]
    pub fn load(
        &mut self,
        input: Input,
        words: std::ops::Range<usize>,
        mut fill: impl FnMut(usize, &mut Row),
    ) {
        for step in &self.circuit.steps {
            if let Work::Read(own, word) = step.work
                && own == input
                && words.contains(&word)
            {
                fill(word, &mut self.rows[step.to]);
                self.changed |= step.needs;
            }
        }
    }

    /// Does the steps whose inputs have changed.
    pub fn run(&mut self) {
        let changed = std::mem::take(&mut self.changed);
        self.run_where(|step| step.needs & changed != 0);
    }

    fn run_where(&mut self, is_due: impl Fn(&Step) -> bool) {
        for step in self.circuit.steps.iter().filter(|step| is_due(step)) {
            let (earlier, to) = self.rows.split_at_mut(step.to);
            match &step.work {
                Work::Read(..) => {}
                Work::Compress(function, read) => {
                    let (simd, compress) = self.units.functions[function];
                    compress(simd, Operands { earlier, read, to });
                }
                work => self.units.light.run(Light { work, earlier, to }),
            }
        }
    }

    /// Each word of its value.
    pub fn output(&self) -> impl Iterator<Item = &Row> {
        self.circuit.output.iter().map(|&register| &self.rows[register])
    }
}
