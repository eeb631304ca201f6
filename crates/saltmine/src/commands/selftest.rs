use super::Exit;
use crate::{flags, output};
use anyhow::Result;
use saltmine_devices::{Choice, Error, Options, When};
use saltmine_engine::kernels::{Kernels, selftest};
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
                let searcher = Kernels::of(scheme).on(&device);
                let (result, detail) =
                    match searcher.and_then(|searcher| selftest::check(scheme, &*searcher)) {
                        Ok(found) => ("passed", format!("found all {found} planted passwords")),
                        Err(error @ Error::NoKernel) => ("skipped", error.to_string()),
                        Err(error) => ("failed", error.to_string()),
                    };
                let (device, scheme) = (device.to_string(), scheme.name);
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
