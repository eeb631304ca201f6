use super::Exit;
use super::hash::{new_setting, read_setting};
use crate::{flags, output};
use anyhow::{Context, Result};
use saltmine_candidates::Mask;
use saltmine_devices::gpu::Trial;
use saltmine_devices::{Options, When};
use saltmine_engine::{Attack, Event, Progress, Setup, Store, Target, Work};
use saltmine_schemes::{Hash, MAX_PASSWORD, Scheme, Setting};
use serde::Serialize;
use std::time::Duration;

/// The time that batches are given to grow to their full size.
const WARM_UP: Duration = Duration::from_millis(700);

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
    pub fn run(self) -> Result<Exit> {
        let jobs: Vec<(&'static dyn Scheme, Vec<Setting>)> = match &self.setting {
            Some(text) => {
                let named = if let [only] = self.schemes.list() { Some(*only) } else { None };
                vec![read_setting(named, text).map(|(scheme, setting)| (scheme, vec![setting]))?]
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
            let measurement = self.measure(scheme, settings)?;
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

    /// A real attack by mask, so that every password differs and every stage takes part.
    fn measure(&self, scheme: &'static dyn Scheme, settings: Vec<Setting>) -> Result<Measurement> {
        let template = Hash::new(
            scheme,
            b"",
            new_setting(scheme, scheme.about().costs.as_ref().map(|c| *c.range.start()))?,
        );
        let hashes: Vec<Hash> =
            settings.into_iter().map(|setting| Hash { setting, ..template.clone() }).collect();
        // The places that vary are those that the scheme counts.
        let varying = scheme.about().significant(&vec![0; self.length.into()]).len();
        let mask: Mask =
            ("?a".repeat(varying) + &"x".repeat(usize::from(self.length) - varying)).parse()?;
        let options =
            Options { specialise: When::Upfront, tune: When::Upfront, ..self.devices.options() };
        let setup = Setup { options, ..self.devices.setup(None) };

        let (mut first, mut warm, mut rate): (Option<Duration>, Option<Progress>, _) =
            (None, None, None);
        let listen = |event: Event<'_>| match event {
            Event::Notice(notice) => output::note(format_args!("Note: {notice}.")),
            Event::Progress(now) if now.hashes > 0 && rate.is_none() => match &warm {
                None if now.hashes_at > *first.get_or_insert(now.hashes_at) + WARM_UP => {
                    warm = Some(now.clone())
                }
                Some(then) if now.hashes_at >= then.hashes_at + self.time => {
                    rate = Some(
                        (now.hashes - then.hashes) as f64
                            / (now.hashes_at - then.hashes_at).as_secs_f64(),
                    );
                    setup.stop.request();
                }
                _ => {}
            },
            _ => {}
        };
        let outcome = saltmine_engine::run(
            &hashes,
            &Attack::new(std::sync::Arc::new(mask), ""),
            &setup,
            &mut Store::in_memory()?,
            listen,
        )?;
        if let Target::Refused(cause) = &outcome.targets[0] {
            anyhow::bail!("{}: {cause}", scheme.about().name);
        }
        let detail = |work: Work| DeviceDetail {
            device: work.device,
            variant: work.variant,
            longest_launch_ms: work.longest_launch.map(|time| time.as_secs_f64() * 1e3),
            trials: work.trials,
        };
        Ok(Measurement {
            scheme: scheme.about().name,
            hashes_per_second: rate.context("the passwords ran out; raise --length")?,
            devices: outcome.work.into_iter().map(detail).collect(),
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
                [
                    format!("  {:.1}%", 100.0 * trial.rate / best),
                    registers,
                    spilled,
                    trial.tuning.to_string(),
                ]
            };
            output::table(["  SPEED", "REGISTERS", "SPILLED", "VARIANT"], trials.iter().map(row))?;
        }
        Ok(())
    }
}
