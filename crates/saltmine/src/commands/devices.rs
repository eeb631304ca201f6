use super::Exit;
use crate::output;
use anyhow::Result;
use saltmine_devices::gpu::{Api, Gpu, Info, driverless_cards};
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

fn gpu(info: &Info, all: &[Info]) -> Entry {
    let is_twin =
        |other: &&Info| other.api != info.api && other.uuid.is_some() && other.uuid == info.uuid;
    let twin = all
        .iter()
        .find(is_twin)
        .map(|twin| format!("the same card as {}:{}", twin.api, twin.index));
    let opened = Gpu::open(info.api, info.index, &Options::default()).and_then(|gpu| gpu.check());
    Entry {
        device: format!("{}:{}", info.api, info.index),
        units: Some(info.units),
        memory: Some(info.memory),
        usable: opened.is_ok(),
        note: match opened {
            Err(error) => format!("not usable: {error}"),
            Ok(()) if info.is_card => twin.unwrap_or_default(),
            Ok(()) => "a CPU, so used only when named".into(),
        },
        name: info.name.clone(),
    }
}

impl List {
    pub fn run(self) -> Result<Exit> {
        let (mut infos, mut absent) = (Vec::new(), Vec::new());
        for api in Api::ALL {
            match api.list() {
                Ok(listed) => infos.extend(listed),
                Err(error) => absent.push(Entry {
                    device: api.to_string(),
                    note: format!("none: {error}"),
                    ..Entry::default()
                }),
            }
        }
        let driverless = driverless_cards(&infos).into_iter().map(|card| Entry {
            device: format!("pci:{}", card.address),
            name: format!("{} card", card.maker),
            note: format!("not usable: no driver offers it; install {}", card.packages),
            ..Entry::default()
        });
        let gpus = infos.iter().map(|info| gpu(info, &infos));
        let entries =
            Vec::from_iter([cpu()].into_iter().chain(gpus).chain(absent).chain(driverless));
        if self.json {
            output::json(&serde_json::json!({ "devices": entries }))?;
        } else {
            let (entries, problems): (Vec<Entry>, Vec<Entry>) =
                entries.into_iter().partition(|entry| entry.usable);
            let row = |entry: Entry| {
                let units = entry.units.map(|units| units.to_string()).unwrap_or_default();
                let memory = entry.memory.map(|bytes| indicatif::HumanBytes(bytes).to_string());
                [entry.device, entry.name, units, memory.unwrap_or_default(), entry.note]
            };
            output::table(
                ["DEVICE", "NAME", "UNITS", "MEMORY", "NOTE"],
                entries.into_iter().map(row),
            )?;
            for Entry { device, name, note, .. } in problems {
                let name = if name.is_empty() { name } else { format!(" ({name})") };
                output::line(format_args!("\n{device}{name}: {note}."))?;
            }
        }
        Ok(Exit::Success)
    }
}
