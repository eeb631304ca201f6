use super::Exit;
use crate::{flags, output};
use anyhow::Result;
use saltmine_devices::{Choice, Device, Options, When};
use saltmine_schemes::search::selftest;
use serde::Serialize;

#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 nothing failed, 1 a check failed, 2 error.")]
pub struct Selftest {
    #[command(flatten)]
    schemes: flags::Schemes,
    /// Also compile and check the GPU kernel for each password length, which takes minutes
    #[arg(long)]
    specialised: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

#[derive(Serialize)]
struct Check {
    device: String,
    scheme: &'static str,
    result: &'static str,
    detail: String,
}

impl Selftest {
    pub fn run(mut self) -> Result<Exit> {
        if matches!(self.devices.choices[..], [] | [Choice::Auto]) {
            self.devices.choices = vec![Choice::Cards, Choice::Cpu];
        }
        let specialise = if self.specialised { When::Upfront } else { When::Never };
        let options = Options { specialise, ..self.devices.options() };
        let mut checks = Vec::new();
        for device in Choice::open_all(&self.devices.choices, &options, &mut output::note)? {
            for &scheme in self.schemes.list() {
                let searcher = match &device {
                    Device::Cpu(cpu) => Some(Ok(scheme.on_cpu(cpu))),
                    Device::Gpu(gpu) => scheme.on_gpu(gpu),
                };
                let (result, detail) = match searcher
                    .map(|searcher| selftest::check(scheme, &*searcher?))
                {
                    Some(Ok(found)) => ("passed", format!("found all {found} planted passwords")),
                    Some(Err(error)) => ("failed", error.to_string()),
                    None => ("skipped", "it has no GPU kernel".into()),
                };
                let (device, scheme) = (device.to_string(), scheme.about().name);
                if !self.json {
                    output::line(format_args!("{device:<9} {scheme:<13} {result}: {detail}"))?;
                }
                checks.push(Check { device, scheme, result, detail });
            }
        }
        if self.json {
            output::json(&serde_json::json!({ "checks": checks }))?;
        }
        Ok(if checks.iter().any(|check| check.result == "failed") {
            Exit::Findings
        } else {
            Exit::Success
        })
    }
}
