use super::Exit;
use crate::output;
use anyhow::Result;
use saltmine_devices::gpu::{Api, Gpu, Info};
use saltmine_devices::{Cpu, Options};
use serde::Serialize;

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Entry {
    device: String,
    name: String,
    units: Option<usize>,
    memory: Option<u64>,
    usable: bool,
    note: String,
}

fn cpu() -> Entry {
    let cpu = Cpu::new(&Options::default());
    let sets: Vec<String> = cpu.instruction_sets.iter().map(ToString::to_string).collect();
    Entry {
        device: "cpu".into(),
        name: Cpu::name(),
        units: Some(cpu.threads),
        memory: Some(Cpu::available_memory()),
        usable: true,
        note: sets.join(" "),
    }
}

fn gpu(info: Info) -> Entry {
    let opened = Gpu::open(info.api, info.index, &Options::default());
    Entry {
        device: format!("{}:{}", info.api, info.index),
        units: Some(info.units),
        memory: Some(info.memory),
        usable: opened.is_ok(),
        note: match opened {
            Err(error) => format!("not usable: {error}"),
            Ok(_) if info.is_card => String::new(),
            Ok(_) => "a CPU, so used only when named".into(),
        },
        name: info.name,
    }
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let mut entries = vec![cpu()];
        for api in Api::ALL {
            match api.list() {
                Ok(infos) => entries.extend(infos.into_iter().map(gpu)),
                Err(error) => entries.push(Entry {
                    device: api.to_string(),
                    note: format!("none: {error}"),
                    ..Entry::default()
                }),
            }
        }
        if self.json {
            output::json(&serde_json::json!({ "devices": entries }))?;
        } else {
            let row = |entry: Entry| {
                let units = entry.units.map(|units| units.to_string()).unwrap_or_default();
                let memory = entry.memory.map(|bytes| indicatif::HumanBytes(bytes).to_string());
                [entry.device, entry.name, units, memory.unwrap_or_default(), entry.note]
            };
            output::table(
                ["DEVICE", "NAME", "UNITS", "MEMORY", "NOTE"],
                entries.into_iter().map(row),
            )?;
        }
        Ok(Exit::Success)
    }
}
