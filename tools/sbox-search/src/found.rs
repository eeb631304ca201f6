//! The best circuits so far, and the seeds that have been tried, as a file for each kind.

use crate::circuit::{Circuit, Gate, Kind};
use crate::tournament::{Game, targets};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Default, Serialize, Deserialize)]
pub struct Found([Record; 8]);

#[derive(Default, Serialize, Deserialize)]
struct Record {
    /// The arguments that find the circuit again.
    command: String,
    /// Each gate as its table in hex and its three inputs, and last the four outputs likewise.
    circuit: String,
    /// For each [`effort`], the seeds that are done.
    tried: BTreeMap<String, Vec<Range<u64>>>,
}

/// Its arguments besides the S-box and the seed.
fn effort(Game { steps, widens, .. }: Game) -> String {
    format!("{steps}{}", if widens { " --widen" } else { "" })
}

fn file(folder: &Path, kind: Kind) -> PathBuf {
    folder.join(format!("{kind}.json"))
}

impl Found {
    pub fn read(folder: &Path, kind: Kind) -> Result<Self> {
        let path = file(folder, kind);
        if !path.exists() {
            return Ok(Self::default());
        }
        serde_json::from_slice(&fs::read(&path)?).with_context(|| path.display().to_string())
    }

    pub fn write(&self, folder: &Path, kind: Kind) -> Result<()> {
        let (path, draft) = (file(folder, kind), file(folder, kind).with_extension("new"));
        fs::write(&draft, serde_json::to_string_pretty(self)? + "\n")?;
        fs::rename(draft, &path).with_context(|| path.display().to_string())
    }

    pub fn has_tried(&self, game: Game) -> bool {
        let tried = self.0[game.sbox].tried.get(&effort(game));
        tried.into_iter().flatten().any(|seeds| seeds.contains(&game.seed))
    }

    /// Notes a tournament, and keeps its circuit if that is the best.
    pub fn add(&mut self, game: Game, circuit: &Circuit) {
        let (Game { sbox, kind, seed, .. }, steps) = (game, effort(game));
        let is_best = self.circuit(sbox).map_or(true, |best| circuit.merit() < best.merit());
        let record = &mut self.0[sbox];
        if is_best {
            let spelled =
                |Gate { table, inputs: [a, b, c] }: &Gate| format!("{table:02x},{a},{b},{c}");
            record.circuit =
                Vec::from_iter(circuit.gates.iter().chain(&circuit.outputs).map(spelled)).join(" ");
            let number = sbox + 1;
            record.command = format!("search {kind} --sbox {number} --seed {seed} --steps {steps}");
        }
        let tried = record.tried.entry(steps).or_default();
        tried.push(seed..seed + 1);
        tried.sort_by_key(|seeds| seeds.start);
        tried.dedup_by(|next, seeds| {
            let is_joined = next.start == seeds.end;
            seeds.end = if is_joined { next.end } else { seeds.end };
            is_joined
        });
    }

    /// The best circuit, checked on all 64 inputs.
    pub fn circuit(&self, sbox: usize) -> Result<Circuit> {
        let gate = |text: &str| -> Result<Gate> {
            let (table, inputs) = text.split_once(',').context("no inputs")?;
            let inputs: Vec<u8> = inputs.split(',').map(str::parse).collect::<Result<_, _>>()?;
            Ok(Gate { table: u8::from_str_radix(table, 16)?, inputs: inputs[..].try_into()? })
        };
        let read = || {
            let gates: Vec<Gate> =
                self.0[sbox].circuit.split(' ').map(gate).collect::<Result<_>>()?;
            let (gates, &outputs) = gates.split_last_chunk().context("no outputs")?;
            let mut circuit = Circuit { outputs, ..Circuit::default() };
            gates.iter().for_each(|&gate| _ = circuit.push(gate));
            ensure!(circuit.results() == targets(sbox), "it does not give the S-box");
            Ok(circuit)
        };
        read().with_context(|| format!("the circuit of S{}", sbox + 1))
    }

    pub fn command(&self, sbox: usize) -> &str {
        &self.0[sbox].command
    }
}
