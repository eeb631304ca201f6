use super::Exit;
use crate::{flags, output};
use anyhow::{Result, ensure};
use saltmine_candidates::Rules;
use saltmine_devices::gpu::{Info, Nvrtc, Usage};
use saltmine_devices::{Choice, Device};
use saltmine_engine::kernels::Kernels;
use saltmine_formats::Scheme;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Kernel {
    /// The scheme
    #[arg(value_parser = flags::scheme)]
    scheme: &'static Scheme,
    /// The password length to specialise for
    #[arg(long, default_value_t = 8)]
    length: usize,
    /// Print the source instead, of every program or of the one named
    #[arg(long, value_name = "PROGRAM", num_args = 0..=1, default_missing_value = "")]
    source: Option<String>,
    /// The NVIDIA architecture to compile for when there is no GPU
    #[arg(long, default_value = "sm_90")]
    arch: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

#[derive(Serialize)]
struct Entry {
    program: &'static str,
    #[serde(flatten)]
    usage: Usage,
}

impl Kernel {
    pub fn run(self) -> Result<Exit> {
        let device =
            Choice::open_all(&self.devices.choices, &self.devices.options(), &mut output::note)?
                .remove(0);
        let info = if let Device::Gpu(gpu) = &device { &gpu.info } else { &Info::example() };
        let kernels = Kernels::of(self.scheme);
        let mut programs = kernels.programs(info, self.length);
        programs
            .extend(kernels.rule_program(info, &Rules::default()).map(|rules| ("rules", rules)));
        ensure!(!programs.is_empty(), "{} has no GPU kernel", self.scheme.name);
        if let Some(wanted) = &self.source {
            let names: Vec<&str> = programs.iter().map(|(name, _)| *name).collect();
            programs.retain(|(name, _)| wanted.is_empty() || name == wanted);
            ensure!(!programs.is_empty(), "the programs are {}", names.join(", "));
            for (name, source) in programs {
                output::line(format_args!("// Program: {name}\n{}", source.text()))?;
            }
            return Ok(Exit::Success);
        }

        let mut entries = Vec::new();
        for (program, source) in programs {
            let binary = match &device {
                Device::Gpu(gpu) => gpu.compile(&source)?,
                Device::Cpu(_) => Nvrtc::load()?.compile(&source, &self.arch)?,
            };
            entries.extend(binary.usage().into_iter().map(|usage| Entry { program, usage }));
        }
        let target = if let Device::Gpu(_) = device { device.description() } else { self.arch };
        if self.json {
            output::json(&serde_json::json!({ "target": target, "kernels": entries }))?;
        } else if entries.is_empty() {
            output::line(format_args!(
                "Compiled for {target}, whose compiler does not report registers or spills."
            ))?;
        } else {
            output::note(format_args!(
                "Compiled for {target}, before tuning. --source prints the code."
            ));
            let row = |Entry { program, usage }: Entry| {
                let [registers, spilled, stack] =
                    [usage.registers, usage.spilled_bytes, usage.stack_bytes]
                        .map(|n| n.to_string());
                [program.into(), usage.kernel, registers, spilled, stack]
            };
            output::table(
                ["PROGRAM", "KERNEL", "REGISTERS", "SPILLED BYTES", "STACK BYTES"],
                entries.into_iter().map(row),
            )?;
        }
        Ok(Exit::Success)
    }
}
