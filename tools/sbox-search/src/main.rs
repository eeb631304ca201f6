//! Finds small circuits for the eight DES S-boxes, and prints them as Rust.

mod anneal;
mod circuit;
mod cover;
mod decompose;
mod found;
mod print;
mod schedule;
mod tournament;
mod two_input;

use anyhow::Result;
use circuit::Kind;
use clap::{Args, Parser, Subcommand, value_parser};
use found::Found;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use tournament::Game;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/found");

/// Finds small circuits for the DES S-boxes
#[derive(Parser)]
struct Arguments {
    /// Where the best circuits are kept
    #[arg(long, default_value = FOLDER, global = true)]
    folder: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play tournaments on all cores, and keep the best circuits. Run it again to go on
    Search(Search),
    /// Print the best circuits as a Rust module
    Print { kind: Kind },
}

#[derive(Args)]
struct Search {
    kind: Kind,
    /// Only these S-boxes
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,5,6,7,8", value_parser = value_parser!(u8).range(1..=8))]
    sbox: Vec<u8>,
    /// The first seed. Equal seeds and steps give equal circuits
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// How many seeds to try
    #[arg(long, default_value_t = 1)]
    seeds: u32,
    /// The steps of a walk in the first heat. A tournament takes 80 times as many
    #[arg(long, default_value_t = 500_000)]
    steps: u32,
    /// Start from the best two-input circuits, whose structure is often better
    #[arg(long)]
    widen: bool,
}

impl Search {
    fn run(&self, folder: &Path) -> Result<()> {
        let (kind, steps, widens) = (self.kind, self.steps.into(), self.widen);
        let (found, narrow) = (Found::read(folder, kind)?, Found::read(folder, Kind::TwoInput)?);
        let game =
            |number: u8, seed| Game { sbox: usize::from(number - 1), kind, seed, steps, widens };
        let seeds = (u64::from(self.seed)..).take(self.seeds as usize);
        let games = seeds.flat_map(|seed| self.sbox.iter().map(move |&number| game(number, seed)));
        let found = Mutex::new(found);
        let left = games.filter(|&game| !found.lock().has_tried(game));
        left.par_bridge().try_for_each(|game @ Game { sbox, seed, .. }| {
            let start = widens.then(|| narrow.circuit(sbox)).transpose()?;
            let circuit = tournament::play(game, start.as_ref());
            let (gates, registers) = circuit.merit();
            eprintln!("S{}, seed {seed}: {gates} gates, {registers} registers", sbox + 1);
            let mut found = found.lock();
            found.add(game, &circuit);
            found.write(folder, kind)
        })
    }
}

fn main() -> Result<()> {
    let Arguments { folder, command } = Arguments::parse();
    match command {
        Command::Search(search) => search.run(&folder)?,
        Command::Print { kind } => print!("{}", print::module(&Found::read(&folder, kind)?, kind)?),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;

    fn widest(gates: &[circuit::Gate]) -> usize {
        let width =
            |gate: &circuit::Gate| 1 + gate.inputs.windows(2).filter(|w| w[0] != w[1]).count();
        gates.iter().map(width).max().unwrap()
    }

    fn assert_is_of(kind: Kind, circuit: &circuit::Circuit) {
        assert!(widest(&circuit.gates) <= kind.gate_inputs());
        assert!(widest(&circuit.outputs) <= kind.output_inputs());
    }

    #[test]
    fn a_search_is_seeded_and_goes_on_where_it_stopped() {
        for &kind in Kind::value_variants() {
            let search = |folder: &Path, seeds| {
                Search { kind, sbox: vec![1, 4], seed: 1, seeds, steps: 100, widen: false }
                    .run(folder)
                    .unwrap();
                Found::read(folder, kind).unwrap()
            };
            let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let first = search(parts.path(), 1);
            let game = |seed| Game { sbox: 3, kind, seed, steps: 100, widens: false };
            assert!(first.has_tried(game(1)) && !first.has_tried(game(2)));
            let [whole, parts] = [whole, parts].map(|folder| search(folder.path(), 3));
            for sbox in [0, 3] {
                let circuit = whole.circuit(sbox).unwrap();
                assert_is_of(kind, &circuit);
                assert_eq!(circuit.merit(), parts.circuit(sbox).unwrap().merit());
            }
        }
    }

    #[test]
    fn a_widened_circuit_is_smaller_than_the_one_that_it_came_from() {
        let folder = tempfile::tempdir().unwrap();
        let gates = [(Kind::TwoInput, false), (Kind::Absorbing, true)].map(|(kind, widen)| {
            let search = Search { kind, sbox: vec![4], seed: 1, seeds: 1, steps: 100, widen };
            search.run(folder.path()).unwrap();
            Found::read(folder.path(), kind).unwrap().circuit(3).unwrap().gates.len()
        });
        assert!(gates[1] < gates[0], "{gates:?}");
    }

    #[test]
    fn every_stored_circuit_gives_its_table_and_is_the_one_in_use() {
        let des = Path::new(FOLDER).join("../../../crates/saltmine-kdf/src/des/rounds");
        for &kind in Kind::value_variants() {
            let found = Found::read(FOLDER.as_ref(), kind).unwrap();
            (0..8).for_each(|sbox| assert_is_of(kind, &found.circuit(sbox).unwrap()));
            if kind != Kind::ThreeInput {
                let module = des.join(format!("{kind}.rs").replace('-', "_"));
                let printed = print::module(&found, kind).unwrap();
                assert_eq!(std::fs::read_to_string(module).unwrap(), printed);
            }
        }
    }
}
