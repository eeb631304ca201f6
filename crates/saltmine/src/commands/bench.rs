use super::Exit;
use crate::measure::Measure;
use crate::setting::{new_setting, read_setting};
use crate::{flags, output};
use anyhow::Result;
use saltmine_devices::gpu::Trial;
use saltmine_engine::Work;
use saltmine_formats::{MAX_PASSWORD, Scheme, Setting};
use serde::Serialize;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    schemes: flags::Schemes,
    /// Measure this scheme, cost and salt instead, such as '$5$saltsalt'
    #[arg(long, conflicts_with_all = ["cost", "salts"])]
    setting: Option<String>,
    /// The cost [default: each scheme's usual one]
    #[arg(long)]
    cost: Option<u32>,
    /// The passwords' length
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u16).range(6..=MAX_PASSWORD as i64))]
    length: u16,
    /// How many salts to attack at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    salts: u32,
    /// How long to measure each scheme
    #[arg(long, default_value = "2s", value_parser = flags::duration)]
    time: Duration,
    /// Also print the variants that tuning tried
    #[arg(long)]
    explain: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    devices: flags::Devices,
}

#[derive(Serialize)]
struct Measurement {
    scheme: &'static str,
    hashes_per_second: f64,
    devices: Vec<DeviceDetail>,
}

#[derive(Serialize)]
struct DeviceDetail {
    device: String,
    variant: String,
    longest_launch_ms: Option<f64>,
    trials: Vec<Trial>,
}

impl Bench {
    pub fn run(mut self) -> Result<Exit> {
        self.devices.prefer_cards();
        let jobs: Vec<(&'static Scheme, Vec<Setting>)> = match &self.setting {
            Some(text) => {
                vec![
                    read_setting(self.schemes.only(), text)
                        .map(|(scheme, setting)| (scheme, vec![setting]))?,
                ]
            }
            None => {
                let settings = |scheme| {
                    (0..self.salts).map(|_| new_setting(scheme, self.cost)).collect::<Result<_>>()
                };
                self.schemes
                    .list()
                    .iter()
                    .map(|&scheme| Ok((scheme, settings(scheme)?)))
                    .collect::<Result<_>>()?
            }
        };
        let mut measurements = Vec::new();
        for (scheme, settings) in jobs {
            let measurement = self.measure(scheme, &settings)?;
            if !self.json {
                self.print(&measurement)?;
            }
            measurements.push(measurement);
        }
        if self.json {
            output::json(&serde_json::json!({ "benchmarks": measurements }))?;
        }
        Ok(Exit::Success)
    }

    fn measure(&self, scheme: &'static Scheme, settings: &[Setting]) -> Result<Measurement> {
        let (setup, length) = (self.devices.setup(None), self.length.into());
        let (hashes_per_second, work) =
            Measure { setup, length, time: self.time }.rate(scheme, settings)?;
        let detail = |work: Work| DeviceDetail {
            device: work.device,
            variant: work.variant,
            longest_launch_ms: work.longest_launch.map(|time| time.as_secs_f64() * 1e3),
            trials: work.trials,
        };
        Ok(Measurement {
            scheme: scheme.name,
            hashes_per_second,
            devices: work.into_iter().map(detail).collect(),
        })
    }

    fn print(&self, measurement: &Measurement) -> Result<()> {
        let describe = |detail: &DeviceDetail| {
            let launch = detail.longest_launch_ms.map(|ms| format!(", launches up to {ms:.0} ms"));
            format!("{}: {}{}", detail.device, detail.variant, launch.unwrap_or_default())
        };
        let devices: Vec<String> = measurement.devices.iter().map(describe).collect();
        let rate = output::rate(measurement.hashes_per_second);
        output::line(format_args!(
            "{:<13} {rate:>10}  {}",
            measurement.scheme,
            devices.join("; ")
        ))?;
        for DeviceDetail { trials, .. } in
            measurement.devices.iter().filter(|detail| self.explain && !detail.trials.is_empty())
        {
            let best = trials.iter().map(|trial| trial.rate).fold(0.0, f64::max);
            let row = |trial: &Trial| {
                let usage = trial
                    .usage
                    .as_ref()
                    .map(|usage| [usage.registers, usage.spilled_bytes].map(|n| n.to_string()));
                let [registers, spilled] = usage.unwrap_or_default();
                let launches = trial.launches.map(|launches| {
                    [
                        format!("{} × {}", launches.groups, launches.threads_per_group),
                        format!("{:.1} ms", launches.milliseconds),
                        format!("{:.2}%", 100.0 * launches.splitting_share),
                    ]
                });
                let [work_size, launch, splitting] = launches.unwrap_or_default();
                [
                    format!("  {:.1}%", 100.0 * trial.rate / best),
                    registers,
                    spilled,
                    work_size,
                    launch,
                    splitting,
                    trial.tuning.to_string(),
                ]
            };
            output::table(
                ["  SPEED", "REGISTERS", "SPILLED", "WORK SIZE", "LAUNCH", "SPLITTING", "VARIANT"],
                trials.iter().map(row),
            )?;
        }
        Ok(())
    }
}
